//! Scenarios as they are written.

mod actor;
mod amount;
mod balance;
mod command;
mod expectation;
mod names;
mod operands;
mod pattern;
mod reload;
mod staging;
mod step;

use scathe_core::{Extensions, Formula, Pack, Rules};
use scathe_data::{Code, Decoder, Diagnostic, Diagnostics, Map, Node, Schema, Source, Span};

pub(crate) use actor::{ActorDef, Gait, NameDef};
pub(crate) use amount::{Amount, Range};
pub(crate) use balance::{BalanceDef, check_own_measures};
pub(crate) use command::CommandDef;
pub(crate) use expectation::{Claim, DescribedDef, Expectation};
pub(crate) use names::{Actor, Label, Names, Place, Wall};
pub(crate) use operands::{HitDef, ItemUseDef, PressDef, StackDef};
pub(crate) use pattern::{Pattern, Want};
pub(crate) use reload::{ReloadDef, Sequel};
pub(crate) use staging::{PermitDef, Staging, WallDef};
pub(crate) use step::{Flow, Step, StepKind, Ticks};

use crate::hints::Hints;
use crate::watch::families;
use crate::{Options, Run};

/// The most ticks that a scenario may wait for, with every timeout counted in full.
const MAX_TICKS: u64 = 1_000_000;

/// The most steps that a scenario may run, with every repeat counted.
const MAX_STEPS: u64 = 1_000_000;

/// The most names that a scenario may give to actors, to walls, or to grants.
const MAX_NAMES: usize = 4096;

/// The most times that a scenario may reload its rules.
const MAX_RELOADS: usize = 16;

/// A checked scenario, with the rules that it runs under.
#[derive(Debug)]
pub struct Scenario {
    pub(crate) rules: Rules,
    pub(crate) names: Names,
    pub(crate) def: ScenarioDef,
    pub(crate) sequels: Vec<Sequel>,
    pub(crate) span: Span,
}

/// Actors in the arena, and a script.
#[derive(Debug, Schema)]
#[schema(around = Self::around, check = Self::check)]
pub(crate) struct ScenarioDef {
    /// Where all chance comes from.
    #[schema(default = "0")]
    pub seed: u64,
    /// Spawned in order at tick 0.
    pub actors: Vec<ActorDef>,
    /// Boxes that stop bodies, traces and sight.
    pub walls: Vec<WallDef>,
    /// Run in order.
    #[schema(required)]
    pub script: Vec<Step>,
    /// Numbers of its own to measure at the end of each run.
    pub measures: Map<String, Formula>,
    /// Thresholds on many runs together.
    pub balance: Option<BalanceDef>,
}

impl ScenarioDef {
    /// The opening actor with a name. Theirs are the first names, and no two share one.
    pub(crate) fn opening(&self, name: Actor) -> Option<&ActorDef> {
        self.actors.get(name.0)
    }

    fn around(
        node: &Node,
        cx: &mut Decoder<'_>,
        decode: fn(&Node, &mut Decoder<'_>) -> Option<Self>,
    ) -> Option<Self> {
        *cx.shared() = Hints::default();
        *cx.shared() = Names::declared_in(node);
        decode(reload::opening(node).as_ref().unwrap_or(node), cx)
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        actor::check_cast(&self.actors, cx);
        step::excess(&self.script).into_iter().for_each(|fault| cx.report(fault));
        check_own_measures(&self.measures, node.at("measures"), &families([]), cx);
        if let Some(balance) = &mut self.balance {
            let cast = cx.shared::<Names>().actors.to_vec();
            let families = families(self.measures.iter().map(|(name, _)| name.as_str()));
            balance.link(node.at("balance"), &cast, &families, cx);
        }
    }
}

fn parse(source: &Source) -> Result<(Node, Names), Diagnostic> {
    let node = scathe_data::parse(source)?.ok_or_else(|| {
        Diagnostic::error(Code::Syntax, &source.span(0..0), "this file holds no scenario")
            .help("write `Scenario(actors: [..], script: [..])`")
    })?;
    let names = Names::declared_in(&node);
    if names.are_too_many() {
        let message = format!("this scenario has more than {MAX_NAMES} names of one kind");
        return Err(Diagnostic::error(Code::Limit, &node.span, message).help("use a name again"));
    }
    Ok((node, names))
}

impl Scenario {
    /// Reads a scenario that names the keys of `rules`.
    ///
    /// # Errors
    /// Every fault in it.
    pub fn read(rules: &Rules, source: &Source) -> Result<Self, Diagnostics> {
        let (node, names) = parse(source)?;
        let def: ScenarioDef = rules.decode(&node, &names.subjects())?;
        let sequels = reload::sequels(&node, &names, rules, &def.script)?;
        let steps = def.script.iter().chain(sequels.iter().flat_map(|it| &it.script));
        step::excess(steps).map_or(Ok(()), Err)?;
        if let Some(balance) = node.field("balance").filter(|_| !sequels.is_empty()) {
            let message = "a scenario that reloads cannot have thresholds";
            let fault = Diagnostic::error(Code::Invalid, &balance.span, message);
            return Err(fault.help("move the `Reload` to a scenario of its own").into());
        }
        Ok(Self { rules: rules.clone(), names, def, sequels, span: node.span })
    }

    /// Every fault in some packs and in scenarios for them, even if the packs do not load.
    pub(crate) fn faults<'a>(
        packs: impl IntoIterator<Item = Pack>,
        extensions: &Extensions,
        sources: impl IntoIterator<Item = &'a Source>,
    ) -> Diagnostics {
        let parsed: Vec<_> = sources.into_iter().map(parse).collect();
        let values = parsed.iter().flatten().map(|(node, names)| (node, &names.actors[..]));
        let faults = Rules::from_packs_checking::<ScenarioDef>(packs, extensions, values)
            .map_or_else(|faults| faults, |rules| rules.warnings().clone());
        faults.into_iter().chain(parsed.into_iter().filter_map(Result::err)).collect()
    }

    /// The files of a pack's scenarios, in order of path.
    pub fn sources(pack: &Pack) -> impl Iterator<Item = Result<Source, Diagnostic>> {
        pack.sources("scenarios", "ron").map(|(_, source)| source)
    }

    /// What may be written in one, for tools that document or complete content.
    #[doc(hidden)]
    pub fn shape() -> scathe_data::Shape {
        ScenarioDef::shape()
    }

    /// The file that it was read from.
    pub fn file(&self) -> &str {
        self.span.source().name()
    }

    /// Whether it changes its rules as it goes. Such a one cannot be studied or drawn: each of those runs fails.
    pub fn reloads(&self) -> bool {
        !self.sequels.is_empty()
    }

    /// Plays it to its end.
    pub fn run(&self) -> Run<'_> {
        self.run_with(Options::new())
    }

    /// Plays it with another seed, or only as far as some tick.
    pub fn run_with(&self, options: Options) -> Run<'_> {
        Run::play(self, options)
    }
}
