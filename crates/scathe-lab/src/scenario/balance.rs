//! What a scenario asks of many runs together.

use scathe_data::{Code, Decoder, Map, Node, Schema};

use super::amount::Range;
use crate::batch::{Family, Glossary, Threshold};
use crate::hints::Hints;

/// Bounds on the means of measures, which `scathe test` checks over many seeds.
#[derive(Debug, Schema)]
pub(crate) struct BalanceDef {
    /// How many seeds to play, from the scenario's own.
    #[schema(default = "1000", min = 1, max = 1_000_000)]
    pub runs: u64,
    /// Where each measure's mean must lie.
    #[schema(required)]
    expect: Map<String, Range>,
    #[schema(skip)]
    pub thresholds: Vec<Threshold>,
}

impl BalanceDef {
    /// Finds its measures among those that a scenario has.
    pub(crate) fn link(
        &mut self,
        node: &Node,
        cast: &[String],
        families: &[Family],
        cx: &mut Decoder<'_>,
    ) {
        if self.expect.is_empty() {
            let help = "add a threshold such as `\"knight.win\": (min: 0.45, max: 0.55)`";
            cx.invalid(node, "this expects nothing", help);
        }
        let glossary = Glossary::new(cast, families);
        for (at, &(ref name, Range { min, max })) in self.expect.iter().enumerate() {
            let key = node.at("expect").item(at);
            let Some((measure, family)) = glossary.find(name) else {
                let help = glossary.hint(name, cx.shared::<Hints>().spend());
                cx.fail::<()>(
                    Code::UnknownName,
                    key,
                    format!("no measure is called `{name}`"),
                    help,
                );
                continue;
            };
            let is_share = family.unit.is_percentage();
            if is_share && [min, max].iter().flatten().any(|it| !(0.0..=1.0).contains(it)) {
                let message = format!("`{name}` is from 0 to 1");
                cx.fail::<()>(Code::OutOfRange, key, message, "write 45% as 0.45");
            }
            self.thresholds.push(Threshold { measure, min, max, span: Some(key.span.clone()) });
        }
    }
}

/// Checks that a scenario's own measures have plain names, which none of `built_in` has.
pub(crate) fn check_own_measures<T>(
    own: &Map<String, T>,
    node: &Node,
    built_in: &[Family],
    cx: &mut Decoder<'_>,
) {
    for (at, (name, _)) in own.iter().enumerate() {
        if built_in.iter().any(|family| family.name == *name) {
            let message = format!("a measure is already called `{name}`");
            cx.fail::<()>(Code::Duplicate, node.item(at), message, "rename this one");
        } else if name.is_empty() || name.contains('.') {
            let message = "a measure's name cannot be empty or hold a dot";
            cx.invalid(node.item(at), message, "write a word such as `mana_left`");
        }
    }
}
