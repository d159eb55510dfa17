//! Which stats depend on which: the order of refolding, and the loops that are refused.

use std::collections::BTreeSet;

use scathe_data::{Code, Decoder, Diagnostic, Node, Registry, Span, dependency_order};

use super::def::Maximum;
use super::{StatDef, StatId};
use crate::effects::InEffect;
use crate::formulas::{Number, Query, StatPart};
use crate::grants::Origin;
use crate::world::View;
use crate::{ActorId, ArchetypeId, Subject};

/// The most stats that one is worked out from, directly or not. Each lists it, so a chain costs its square.
const MOST_SOURCES: usize = 1024;

/// A stat's place among the others.
#[derive(Debug, Default)]
pub(super) struct Links {
    /// The derived stats to refold after it, each after all that it reads.
    pub dependants: Vec<StatId>,
    /// The resources whose maximum it is.
    pub maximum_of: Vec<StatId>,
    /// What it may read of the same actor, by any modifier in the content.
    inputs: Vec<StatId>,
    /// What it may read of the owner.
    owner_inputs: Vec<StatId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Via {
    Formula,
    Maximum,
    Modifier,
    Owner,
}

/// Every reading of one stat by another that has been decoded.
#[derive(Default)]
pub(crate) struct StatGraph {
    edges: Vec<(StatId, StatId, Via, Span)>,
    order: Vec<usize>,
    /// For each stat, all that its formula or its maximum leads to.
    sources: Vec<Vec<usize>>,
}

fn stats_read(number: &Number) -> impl Iterator<Item = (Subject, StatId, StatPart)> {
    number.live_queries().filter_map(|query| match *query {
        Query::Stat { of, stat, part } => Some((of, stat, part)),
        _ => None,
    })
}

fn is_source(subject: Subject) -> bool {
    matches!(subject, Subject::Source | Subject::Other)
}

pub(super) fn note_stat(def: &StatDef, node: &Node, cx: &mut Decoder<'_>) {
    let Some(stat) = cx.catalog().keys().id(cx.record_key()) else { return };
    let edges = &mut cx.shared::<StatGraph>().edges;
    for (_, read, _) in def.derived.iter().flat_map(stats_read) {
        edges.push((stat, read, Via::Formula, node.at("derived").span.clone()));
    }
    if let Some(Maximum::Stat(max)) = def.resource.as_ref().map(|resource| resource.max) {
        edges.push((stat, max, Via::Maximum, node.at("resource").at("max").span.clone()));
    }
}

/// Notes that a modifier of `stat` keeps `number` up to date.
pub(super) fn note_modifier(stat: StatId, number: &Number, span: &Span, cx: &mut Decoder<'_>) {
    // The source of an effect or of a pet's grant can be another actor. Such links are checked as they are made.
    let has_source = cx.shared::<InEffect>().0 || cx.path().contains("#owner_grants.");
    let may_be_another = |of| is_source(of) && has_source;
    let edges = &mut cx.shared::<StatGraph>().edges;
    for (of, read, _) in stats_read(number).filter(|(of, ..)| !may_be_another(*of)) {
        let via = if of == Subject::Owner { Via::Owner } else { Via::Modifier };
        edges.push((stat, read, via, span.clone()));
    }
}

impl StatGraph {
    /// Takes the graph of everything decoded, and reports its loops and what is past the limit.
    pub(crate) fn close(cx: &mut Decoder<'_>) -> Self {
        let mut graph = std::mem::take(cx.shared::<Self>());
        let keys: Vec<_> = cx.catalog().keys().declared::<StatDef>().map(|(_, key)| key).collect();
        let own = graph.edges.iter().filter(|edge| edge.2 != Via::Owner);
        let needs: Vec<_> =
            own.map(|(a, b, _, span)| (a.index(), b.index(), span.clone())).collect();
        let loops;
        (graph.order, loops) = dependency_order(keys.len(), &needs);
        for found in loops {
            cx.report(found.diagnostic("stats depend on each other", |index| keys[index]));
        }
        if let Err((stat, span)) = graph.trace_sources() {
            let message =
                format!("`{}` is worked out from more than {MOST_SOURCES} stats", keys[stat]);
            let help = "shorten the chain of derived stats";
            cx.report(Diagnostic::error(Code::Limit, &span, message).help(help));
        }
        graph
    }

    /// Fills in `sources`, or stops at the first stat that has too many.
    fn trace_sources(&mut self) -> Result<(), (usize, Span)> {
        let mut reads = vec![Vec::new(); self.order.len()];
        for (stat, read, via, span) in &self.edges {
            if matches!(via, Via::Formula | Via::Maximum) {
                reads[stat.index()].push((read.index(), span));
            }
        }
        self.sources = vec![Vec::new(); self.order.len()];
        for &stat in &self.order {
            let mut all = Vec::new();
            for &(read, span) in &reads[stat] {
                all.extend(self.sources[read].iter().chain([&read]));
                all.sort();
                all.dedup();
                if all.len() > MOST_SOURCES {
                    return Err((stat, span.clone()));
                }
            }
            self.sources[stat] = all;
        }
        Ok(())
    }

    /// Fills in each stat's links, and gives the stats in an order where each follows what it reads.
    pub(crate) fn link(self, stats: &mut Registry<StatDef>) -> Vec<StatId> {
        let order: Vec<_> = self.order.iter().filter_map(|&index| stats.id_at(index)).collect();
        for &(stat, read, via, _) in &self.edges {
            let links = &mut stats[stat].links;
            if via == Via::Owner { &mut links.owner_inputs } else { &mut links.inputs }.push(read);
            if via == Via::Maximum {
                stats[read].links.maximum_of.push(stat);
                let is_public = stats[stat].public;
                stats[read].public |= is_public;
            }
        }
        for &stat in &order {
            for &source in &self.sources[stat.index()] {
                if let Some(source) = stats.id_at(source).filter(|_| stats[stat].resource.is_none())
                {
                    stats[source].links.dependants.push(stat);
                }
            }
        }
        order
    }
}

impl View<'_> {
    /// Whether giving `origin` to `holder` would make a stat depend on itself through `source`.
    pub(crate) fn would_loop(&self, holder: ActorId, origin: Origin, source: ActorId) -> bool {
        self.closes_loop(&self.source_links(holder, origin, source).collect::<Vec<_>>())
    }

    /// Whether making `owner` the owner of `pet`, which need not exist yet, would do so.
    pub(crate) fn owner_would_loop(
        &self,
        pet: ActorId,
        archetype: ArchetypeId,
        owner: ActorId,
    ) -> bool {
        let mut links: Vec<_> = self.source_links(owner, Origin::Pet(archetype), pet).collect();
        // Nothing else can be reading an actor that is only about to be spawned.
        if !links.is_empty() || self.exists(pet) {
            for (stat, def) in self.rules.all::<StatDef>().iter() {
                links.extend(
                    def.links.owner_inputs.iter().map(|&read| ((pet, stat), (owner, read))),
                );
            }
        }
        self.closes_loop(&links)
    }

    fn closes_loop(&self, planned: &[(Place, Place)]) -> bool {
        planned.iter().any(|&(stat, read)| self.depends(read, stat, planned))
    }

    /// Each stat of `holder` that `origin` keeps up to date from one of `source`, with that one.
    fn source_links(
        &self,
        holder: ActorId,
        origin: Origin,
        source: ActorId,
    ) -> impl Iterator<Item = (Place, Place)> {
        let modifiers = origin.grants(self.rules).modifiers.iter().map(|part| &self.rules[part.0]);
        modifiers.flat_map(move |def| {
            source_inputs(def).map(move |read| ((holder, def.stat.0), (source, read)))
        })
    }

    /// Whether `from` reads `goal` by any path, were the links in `planned` made too.
    fn depends(&self, from: Place, goal: Place, planned: &[(Place, Place)]) -> bool {
        let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(place @ (actor, stat)) = open.pop() {
            if place == goal {
                return true;
            }
            if !seen.insert(place) {
                continue;
            }
            let links = &self.rules[stat].links;
            open.extend(links.inputs.iter().map(|&read| (actor, read)));
            if let Some(owner) = self.owner(actor) {
                open.extend(links.owner_inputs.iter().map(|&read| (owner, read)));
            }
            open.extend(planned.iter().filter(|link| link.0 == place).map(|link| link.1));
            // Paused effects count, since they may resume.
            let effects = self
                .state
                .effects
                .rows(actor)
                .iter()
                .map(|it| (Origin::Effect(it.effect), it.source));
            let pets =
                self.state.held.rows(actor).iter().filter(|it| matches!(it.origin, Origin::Pet(_)));
            for (origin, source) in effects.chain(pets.map(|it| (it.origin, it.source))) {
                let links = self
                    .present(source)
                    .into_iter()
                    .flat_map(|it| self.source_links(actor, origin, it));
                open.extend(links.filter(|link| link.0 == place).map(|link| link.1));
            }
        }
        false
    }
}

/// One stat of one actor.
type Place = (ActorId, StatId);

fn source_inputs(def: &super::ModifierDef) -> impl Iterator<Item = StatId> {
    def.watched().flat_map(stats_read).filter(|(of, ..)| is_source(*of)).map(|(_, stat, _)| stat)
}
