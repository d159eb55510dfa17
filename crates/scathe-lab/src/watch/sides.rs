//! Who is against whom in a fight, and who has won.
//!
//! Relations are asked between sides and not between members, of whom there may be thousands.

use std::collections::BTreeMap;

use scathe_core::{ActorId, ActorRef, Credit, FactionId, Host, PlayerId, Relation};

use crate::Run;

/// The side of every body that the members of a [`Roster`](super::roster::Roster) have had.
#[derive(Debug, Default)]
pub(super) struct Sides {
    /// Each body's member and side.
    bodies: BTreeMap<ActorId, (usize, Side)>,
    /// The body that each member last enlisted.
    latest: BTreeMap<usize, ActorId>,
    /// Those that have joined each side, oldest first. Some may have left it.
    ranks: BTreeMap<Side, Vec<ActorId>>,
    /// How two sides stood when they met, in both orders.
    terms: BTreeMap<(Side, Side), Terms>,
    /// Who answers for each member. Those who share that are never foes.
    credits: BTreeMap<usize, Credit>,
    /// The bodies that each answers for.
    households: BTreeMap<Credit, Vec<ActorId>>,
}

/// Everybody regards all of one side alike, but for their own household and for `SetRelation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    faction: Option<FactionId>,
    player: Option<PlayerId>,
    party: Option<u64>,
}

impl Side {
    fn of(actor: ActorRef<'_>, run: &Run<'_>) -> Self {
        let player = actor.credit().player();
        Self {
            faction: actor.faction(),
            player,
            party: player.and_then(|it| run.arena().party(it)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Terms {
    Friends,
    Strangers,
    Enemies,
}

/// Up to two different credits of many, which is enough to say if any is not a given one.
#[derive(Default)]
struct Witnesses(Vec<Credit>);

impl Witnesses {
    fn add(&mut self, credit: Credit) {
        if self.0.len() < 2 && !self.0.contains(&credit) {
            self.0.push(credit);
        }
    }
}

impl Sides {
    /// Puts one of a member's bodies on the side that it now has.
    pub(super) fn enlist(&mut self, run: &Run<'_>, member: usize, actor: ActorId) {
        let world = run.world();
        let Ok(body) = world.actor(actor) else { return };
        let (own, credit) = (Side::of(body, run), body.credit());
        let was = self.bodies.insert(actor, (member, own)).map(|(_, side)| side);
        // It takes over from one that is gone, as in a transfer, which would else stay on this side for good.
        if let Some(last) = self.latest.insert(member, actor)
            && world.actor(last).is_err()
            && self.bodies.get(&last) == Some(&(member, own))
        {
            self.bodies.remove(&last);
        }
        for (&side, ranks) in &mut self.ranks {
            let has_left = |it: &mut ActorId| {
                *it == actor || world.actor(*it).is_err() || self.bodies[it].1 != side
            };
            while ranks.pop_if(has_left).is_some() {}
            // One that has changed sides with its owner does not speak for its old one.
            let mut present = ranks.iter().rev().filter_map(|&it| world.actor(it).ok());
            let other = present.find(|&it| Side::of(it, run) == side);
            // Those who are gone cannot be asked, and stay as they stood with the actor's faction.
            if let Some(was) = was.filter(|was| other.is_none() && was.faction == own.faction)
                && let Some(&terms) = self.terms.get(&(was, side))
                && !self.terms.contains_key(&(own, side))
            {
                self.terms.extend([((own, side), terms), ((side, own), terms)]);
            }
            let Some(other) = other.filter(|it| side != own || it.credit() != credit) else {
                continue;
            };
            // Tags can change how two players stand, and the worst counts.
            let known = self.terms.get(&(own, side)).copied();
            if known.is_none() || own.player.and(side.player).is_some() {
                let regard = |one, other| match world.usual_relation(one, other, run.arena()) {
                    Ok(Relation::Hostile) => Terms::Enemies,
                    Ok(Relation::Neutral) => Terms::Strangers,
                    _ => Terms::Friends,
                };
                let now = regard(actor, other.id()).max(regard(other.id(), actor));
                let terms = known.map_or(now, |known| known.max(now));
                self.terms.extend([((own, side), terms), ((side, own), terms)]);
            }
        }
        self.ranks.entry(own).or_default().push(actor);
        self.credits.insert(member, credit);
        self.households.entry(credit).or_default().push(actor);
    }

    /// Moves an actor whose faction, player, party or owner has been set, with whatever it owns.
    pub(super) fn reconsider(&mut self, run: &Run<'_>, actor: ActorId) {
        let Some((member, _)) = self.bodies.get(&actor) else { return };
        let mut household = self.households.remove(&self.credits[member]).unwrap_or_default();
        if !household.contains(&actor) {
            household.push(actor);
        }
        for body in household {
            if let Some(&(member, _)) = self.bodies.get(&body) {
                self.enlist(run, member, body);
            }
        }
    }

    /// Whether each member has won, for those that have foes: all of those are down, and it or
    /// another of their foes still `stands`. In a fight with no enemies, strangers are foes.
    pub(super) fn wins(&self, stands: &[bool]) -> Vec<Option<bool>> {
        let everybody = vec![true; stands.len()];
        let has_enemies = self.faces(Terms::Enemies, &everybody).contains(&true);
        let enmity = if has_enemies { Terms::Enemies } else { Terms::Strangers };
        let outlived = self.faces(enmity, stands).into_iter().zip(stands);
        let unbeaten: Vec<_> =
            outlived.map(|(is_outlived, &stands)| stands || !is_outlived).collect();
        let foes = self.faces(enmity, &everybody).into_iter().zip(self.faces(enmity, &unbeaten));
        foes.map(|(has_any, has_unbeaten)| has_any.then_some(!has_unbeaten)).collect()
    }

    /// Whether each member is on those terms with any of the `chosen` members.
    fn faces(&self, enmity: Terms, chosen: &[bool]) -> Vec<bool> {
        let mut on = BTreeMap::<Side, Witnesses>::new();
        for (member, side) in self.bodies.values().filter(|(member, _)| chosen[*member]) {
            on.entry(*side).or_default().add(self.credits[member]);
        }
        let mut against = BTreeMap::<Side, Witnesses>::new();
        for ((side, other), _) in self.terms.iter().filter(|(_, terms)| **terms == enmity) {
            for &credit in on.get(other).iter().flat_map(|it| &it.0) {
                against.entry(*side).or_default().add(credit);
            }
        }
        let mut faces = vec![false; chosen.len()];
        for (member, side) in self.bodies.values() {
            let is_foe = |credit: &Credit| *credit != self.credits[member];
            faces[*member] |= against.get(side).is_some_and(|it| it.0.iter().any(is_foe));
        }
        faces
    }
}
