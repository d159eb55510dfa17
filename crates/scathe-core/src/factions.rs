//! How actors regard each other: owners, overrides, parties, PvP and the faction matrix.

use scathe_data::{Decoder, Id, Map, Node, Record, Schema, Shape, Value};
use serde::{Deserialize, Serialize};

use crate::formulas::{Cast, Frame};
use crate::world::{Sim, State, View};
use crate::{ActorId, Credit, PlayerId, TagQuery, Tick};

/// Every so many ticks, the sides of the departed that nothing names are forgotten.
const FORGETS_EVERY: u64 = 64;
/// So they are whenever their number doubles, from this many, since a game need not tick.
const FORGETS_FROM: usize = 64;

/// How one actor regards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Relation {
    /// As a friend.
    Friendly,
    /// As neither.
    Neutral,
    /// As an enemy.
    Hostile,
}

/// A set of relations: `Any`, one relation, or a list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Relations(u8);

impl Relations {
    const ANY: Self = Self(0b111);

    fn has(self, relation: Relation) -> bool {
        self.0 & 1 << relation as u8 != 0
    }
}

impl Schema for Relations {
    fn shape() -> Shape {
        let written = "`Any`, one of `Friendly`, `Neutral` and `Hostile`, or a list of those";
        Shape::Form { name: "a set of relations", written }
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let relations = match &node.value {
            _ if node.is_bare("Any") || node.as_str() == Some("any") => return Some(Self::ANY),
            // Shorthand has only text to write a relation with.
            Value::Text(_) if node.as_str() == Some("friendly") => vec![Relation::Friendly],
            Value::Text(_) if node.as_str() == Some("neutral") => vec![Relation::Neutral],
            Value::Text(_) if node.as_str() == Some("hostile") => vec![Relation::Hostile],
            Value::List(_) => Vec::<Relation>::decode(node, cx)?,
            _ => vec![Relation::decode(node, cx)?],
        };
        if relations.is_empty() {
            cx.invalid(node, "nobody has none of the relations", "name one, or write `Any`");
        }
        Some(Self(relations.into_iter().fold(0, |set, relation| set | 1 << relation as u8)))
    }
}

/// A side. How two sides regard each other need only be written on one of them.
#[derive(Debug, Schema)]
pub struct FactionDef {
    /// How it regards other factions. Its own members are friendly unless it is listed here.
    relations: Map<FactionId, Relation>,
    /// How it regards anyone else.
    #[schema(default = "Neutral")]
    default: Relation,
}

/// A faction's id.
pub type FactionId = Id<FactionDef>;

impl Record for FactionDef {
    const REGISTRY: &'static str = "factions";
    const NOUN: &'static str = "faction";
}

/// When players who are not in one party are enemies.
#[derive(Debug, Schema)]
pub(crate) enum Pvp {
    /// When their factions are.
    Off,
    /// When both have `core:state.pvp`. Otherwise they are friends.
    OptIn,
    /// When the tags of both match. Otherwise they are friends.
    Regions(TagQuery),
}

/// How an actor regards one other, whatever their factions.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Attitude {
    towards: Credit,
    relation: Relation,
    until: Tick,
}

impl View<'_> {
    /// How `a` regards `b`. The first rule that applies decides.
    pub(crate) fn relation(&self, a: ActorId, b: ActorId) -> Relation {
        let (own, other) = (self.credit(a), self.credit(b));
        if own == other {
            return Relation::Friendly;
        }
        let holds = |it: &Attitude| it.towards == other && it.until > self.state.tick;
        if let Some(attitude) =
            self.owners(a).find_map(|actor| self.state.attitudes.find(actor, holds))
        {
            return attitude.relation;
        }
        if let (Credit::Player(own), Credit::Player(other)) = (own, other)
            && let Some(relation) = self.between_players((own, a), (other, b))
        {
            return relation;
        }
        self.between_factions(self.faction(a), self.faction(b))
    }

    /// How `a` regards `b` by their players and factions alone.
    pub(crate) fn usual_relation(&self, a: ActorId, b: ActorId) -> Relation {
        let players = self.credit(a).player().zip(self.credit(b).player());
        let between = players.and_then(|(own, other)| self.between_players((own, a), (other, b)));
        between.unwrap_or_else(|| self.between_factions(self.faction(a), self.faction(b)))
    }

    fn between_players(&self, a: (PlayerId, ActorId), b: (PlayerId, ActorId)) -> Option<Relation> {
        if self.are_partners(a.0, b.0) {
            return Some(Relation::Friendly);
        }
        let body =
            |(player, actor)| self.credited(Credit::Player(player)).unwrap_or(self.root(actor));
        let mut bodies = [body(a), body(b)].into_iter();
        let fight = match &self.rules.settings().pvp {
            Pvp::Off => return None,
            Pvp::OptIn => bodies.all(|body| self.has_tag(body, self.rules.core().pvp)),
            Pvp::Regions(query) => bodies.all(|body| self.matches(body, query)),
        };
        Some(if fight { Relation::Hostile } else { Relation::Friendly })
    }

    fn between_factions(&self, own: Option<FactionId>, other: Option<FactionId>) -> Relation {
        let Some(own) = own else { return Relation::Neutral };
        let listed = |a: FactionId, b| self.rules[a].relations.get(&b).copied();
        let written = other.and_then(|other| listed(own, other).or_else(|| listed(other, own)));
        written.unwrap_or(if other == Some(own) {
            Relation::Friendly
        } else {
            self.rules[own].default
        })
    }

    pub(crate) fn are_partners(&self, a: PlayerId, b: PlayerId) -> bool {
        a == b || self.host.party(a).is_some_and(|party| self.host.party(b) == Some(party))
    }

    /// The faction of the highest of an actor's owners that has one, or else its own.
    pub(crate) fn faction(&self, actor: ActorId) -> Option<FactionId> {
        let own = |actor| {
            self.state.factions.get(actor).unwrap_or_else(|| self.archetype(actor)?.faction)
        };
        self.owners(actor).filter_map(own).last()
    }

    #[inline]
    pub(crate) fn regards(&self, a: ActorId, b: ActorId, relations: Relations) -> bool {
        relations == Relations::ANY || relations.has(self.relation(a, b))
    }

    /// Whether `target` passes a filter of `doer`'s. What nobody does regards everybody as an enemy.
    #[inline]
    pub(crate) fn passes(&self, doer: Option<ActorId>, target: ActorId, filter: Relations) -> bool {
        match self.present(doer).filter(|&doer| !self.is_nobodys(doer)) {
            Some(doer) => self.regards(doer, target, filter),
            None => filter.has(Relation::Hostile),
        }
    }

    /// The same for what may have been left behind, which keeps its side and spares a player's party.
    pub(crate) fn passes_for(
        &self,
        doer: Option<ActorId>,
        credit: Option<Credit>,
        target: ActorId,
        filter: Relations,
    ) -> bool {
        let doer = self.present(doer).or_else(|| self.credited(credit?));
        let Some(gone) = credit.filter(|_| doer.is_none()) else {
            return self.passes(doer, target, filter);
        };
        let players = gone.player().zip(self.credit(target).player());
        filter.has(match self.side(gone) {
            _ if players.is_some_and(|(own, other)| self.are_partners(own, other)) => {
                Relation::Friendly
            }
            Some(side) => self.between_factions(Some(side), self.faction(target)),
            None => Relation::Hostile,
        })
    }

    /// The faction that `credit` is in, or was in as it left.
    pub(crate) fn side(&self, credit: Credit) -> Option<FactionId> {
        match self.credited(credit) {
            Some(actor) => self.faction(actor),
            None => find_departed(self.state, credit).ok().map(|at| self.state.departed[at].1),
        }
    }

    /// Calls `each` with whoever is behind an effect, a zone or a waiting action, present or not.
    pub(crate) fn each_answerable(&self, mut each: impl FnMut(Credit)) {
        let mut name = |doer: Option<ActorId>, credit: Option<Credit>| {
            doer.map(Credit::Actor).into_iter().chain(credit).for_each(&mut each)
        };
        for actor in self.state.roster.ids() {
            self.state.effects.rows(actor).iter().for_each(|it| name(it.source, it.credit));
            if self.state.zones.get(actor).is_some() {
                name(self.last_owner(actor), Some(self.credit(actor)));
            }
        }
        for cast in self.state.delayed.iter().map(|it| &it.act.moment.cast) {
            name(cast.agent, cast.credit);
        }
    }

    /// Whether `doer` can single `target` out. Anybody can themselves.
    #[inline]
    pub(crate) fn can_target(&self, doer: Option<ActorId>, target: ActorId) -> bool {
        let rule = self.rules.settings().targetable.as_ref().filter(|_| doer != Some(target));
        rule.is_none_or(|rule| rule.holds(&self.scope(&Frame::of(Cast::done_to(target, doer)))))
    }

    /// Whether `actor` is a zone or the like that takes no side.
    fn is_nobodys(&self, actor: ActorId) -> bool {
        self.is_placed(actor)
            && self.credit(actor) == Credit::Actor(actor)
            && self.faction(actor).is_none()
    }
}

/// Sets how `actor` regards whoever answers for `towards`, or with `None` leaves it to the usual rules.
pub(crate) fn set_relation(
    sim: &mut Sim<'_>,
    actor: ActorId,
    towards: ActorId,
    relation: Option<Relation>,
    ticks: Option<u32>,
) {
    let (towards, now) = (sim.view().credit(towards), sim.state.tick);
    sim.state
        .attitudes
        .retain(actor, |attitude| attitude.towards != towards && attitude.until > now);
    if let Some(relation) = relation {
        let until = ticks.map_or(Tick::NEVER, |ticks| now.after(ticks));
        sim.state.attitudes.push(actor, Attitude { towards, relation, until });
    }
}

fn find_departed(state: &State, credit: Credit) -> Result<usize, usize> {
    state.departed.binary_search_by_key(&credit, |&(own, _)| own)
}

/// Notes the side of an actor that is leaving, for what it leaves behind.
pub(crate) fn note_departure(sim: &mut Sim<'_>, actor: ActorId) {
    let view = sim.view();
    // One that the world places itself does nothing in its own name until it is killed.
    if view.is_placed(actor) && view.is_alive(actor) {
        return;
    }
    let Some(faction) = view.faction(actor) else { return };
    // The side of a player who left earlier may have been forgotten since.
    let credit = Some(view.credit(actor))
        .filter(|&credit| view.credited(credit).is_none_or(|it| it == actor));
    for credit in credit.into_iter().chain([Credit::Actor(actor)]) {
        match find_departed(sim.state, credit) {
            Ok(at) => sim.state.departed[at].1 = faction,
            Err(at) => {
                sim.state.departed.insert(at, (credit, faction));
                let count = sim.state.departed.len();
                // Fewer than there are actors are not worth a look at every one of those.
                sim.work.has_many_departed |=
                    count.is_power_of_two() && count >= FORGETS_FROM.max(sim.state.roster.extent());
            }
        }
    }
}

/// Forgets, now and then, the departed who have no effect, waiting action or zone left in the world.
pub(crate) fn forget_departed(sim: &mut Sim<'_>) {
    if !sim.state.departed.is_empty() && sim.state.tick.0.is_multiple_of(FORGETS_EVERY) {
        forget_departed_now(sim);
    }
}

/// Nothing may be queued, since that might name one of them.
#[cold]
pub(crate) fn forget_departed_now(sim: &mut Sim<'_>) {
    sim.work.has_many_departed = false;
    let (view, work) = sim.split();
    let state = view.state;
    work.is_named.clear();
    work.is_named.resize(state.departed.len(), false);
    view.each_answerable(|credit| {
        if let Ok(at) = find_departed(state, credit) {
            work.is_named[at] = true;
        }
    });
    let mut is_named = sim.work.is_named.iter();
    sim.state.departed.retain(|_| is_named.next() == Some(&true));
}
