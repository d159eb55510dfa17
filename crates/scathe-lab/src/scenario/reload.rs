//! The `Reload` step. The steps after one name the keys of other rules, so a script is read in parts.

use scathe_core::{Pack, Rules};
use scathe_data::{Code, Decoder, Diagnostic, Diagnostics, Map, Node, Schema, Shape, Value};

use super::{Flow, MAX_RELOADS, Names, Step, StepKind};

/// What changes in the content. Records go under the folders of their registries, such as `"effects"`.
#[derive(Debug, Schema)]
#[schema(name = "Reload")]
pub(crate) struct ReloadDef {
    /// New records.
    add: Map<String, Node>,
    /// Patches, as a `.final.ron` file holds them.
    patch: Map<String, Node>,
    /// Old keys, each with its new one.
    redirects: Map<String, String>,
    /// The keys that the state names and the new rules lack. The step fails if they are any others.
    pub drops: Vec<String>,
}

impl ReloadDef {
    /// The changes as a pack, whose files have the lines that they have in the scenario.
    fn pack(&self, scenario: &str, ordinal: usize) -> Pack {
        let redirects: String =
            self.redirects.iter().map(|(old, new)| format!("{old:?}: {new:?},")).collect();
        let manifest = format!(
            r#"(id: "reload-{ordinal}", version: "1.0.0", format: 1, redirects: {{{redirects}}})"#
        );
        let added = self.add.iter().map(|(registry, node)| (registry, node, "ron"));
        let patched = self.patch.iter().map(|(registry, node)| (registry, node, "final.ron"));
        added.chain(patched).fold(
            Pack::new(scenario).with("pack.ron", manifest),
            |pack, (registry, node, ending)| {
                let text = "\n".repeat(node.span.line().saturating_sub(1)) + node.span.text();
                pack.with(&format!("data/{registry}/reload.{ending}"), text)
            },
        )
    }
}

/// The rules that a `Reload` swaps in, and the steps from there to the next one or the end.
#[derive(Debug)]
pub(crate) struct Sequel {
    pub rules: Rules,
    pub script: Vec<Step>,
}

/// The steps of a sequel, read from a list of the whole scenario and a list of them.
struct Part(Vec<Step>);

impl Schema for Part {
    fn shape() -> Shape {
        Vec::<Step>::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        *cx.shared() = Names::declared_in(node.item(0));
        Vec::decode(node.item(1), cx).map(Self)
    }
}

/// A scenario's steps as written, cut after each `Reload`.
fn parts(scenario: &Node) -> impl Iterator<Item = &[Node]> {
    let steps = match scenario.field("script").map(|script| &script.value) {
        Some(Value::List(steps)) => &steps[..],
        _ => &[],
    };
    steps.split_inclusive(|step| step.is_named("Reload"))
}

/// The scenario up to its first `Reload`, unless that is all of it.
pub(super) fn opening(scenario: &Node) -> Option<Node> {
    let mut parts = parts(scenario);
    let (first, _) = parts.next().zip(parts.next())?;
    let mut opening = scenario.clone();
    let Value::Record(_, fields) = &mut opening.value else { return None };
    fields.iter_mut().find(|field| field.name.text == "script")?.value.value =
        Value::List(first.to_vec());
    Some(opening)
}

/// Reads what follows each `Reload`, given the steps of the opening and their rules.
pub(super) fn sequels(
    scenario: &Node,
    names: &Names,
    rules: &Rules,
    opening: &[Step],
) -> Result<Vec<Sequel>, Diagnostics> {
    let (mut sequels, mut rest) = (Vec::<Sequel>::new(), parts(scenario).skip(1));
    loop {
        let (rules, steps) =
            sequels.last().map_or((rules, opening), |it| (&it.rules, &it.script[..]));
        let ordinal = sequels.len() + 1;
        let Some((at, reload, step)) = first_reload(steps) else { return Ok(sequels) };
        if at + 1 < steps.len() {
            let fault =
                Diagnostic::error(Code::Invalid, &step.span, "a script that reloads must be named");
            return Err(fault.help("write `script: [..]`").into());
        }
        if ordinal > MAX_RELOADS {
            let message = format!("this scenario reloads more than {MAX_RELOADS} times");
            return Err(Diagnostic::error(Code::Limit, &step.span, message)
                .help("split it")
                .into());
        }
        let rules = rules.with_pack(reload.pack(scenario.span.source().name(), ordinal))?;
        let list = |items| Node::new(&scenario.span, Value::List(items));
        let written = list(vec![scenario.clone(), list(rest.next().unwrap_or_default().to_vec())]);
        let Part(script) = rules.decode(&written, &names.subjects())?;
        sequels.push(Sequel { rules, script });
    }
}

/// The first `Reload` among `steps`, with its place and its step.
pub(super) fn first_reload(steps: &[Step]) -> Option<(usize, &ReloadDef, &Step)> {
    steps.iter().enumerate().find_map(|(at, step)| match &step.kind {
        StepKind::Flow(Flow::Reload(reload)) => Some((at, reload, step)),
        _ => None,
    })
}
