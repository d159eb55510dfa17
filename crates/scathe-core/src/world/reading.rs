//! Questions to a world. None of them changes it.

use super::{View, World};
use crate::chance::Draws;
use crate::*;

impl World {
    #[inline]
    pub(crate) fn view<'a>(&'a self, host: &'a dyn Host) -> View<'a> {
        View { rules: &self.rules, state: &self.state, host, draws: None }
    }

    /// Runs `ask` with draws that differ as a command's would, and are then forgotten.
    fn rehearse<T>(&self, host: &dyn Host, ask: impl FnOnce(View<'_>) -> T) -> T {
        ask(View { draws: Some(&Draws::default()), ..self.view(host) })
    }

    /// The rules that it runs.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// An actor, to read.
    ///
    /// # Errors
    /// If it is gone.
    #[inline]
    pub fn actor(&self, actor: ActorId) -> Result<ActorRef<'_>, Refusal> {
        ActorRef::new(self.view(&()), actor).ok_or(Refusal::UnknownActor)
    }

    /// Every actor, in order of [`ActorId::index`].
    pub fn actors(&self) -> impl Iterator<Item = ActorRef<'_>> {
        self.state.roster.ids().filter_map(|actor| self.actor(actor).ok())
    }

    /// A player's own actor.
    pub fn actor_of(&self, player: PlayerId) -> Option<ActorId> {
        self.view(&()).credited(Credit::Player(player))
    }

    /// How `actor` regards `other`.
    ///
    /// # Errors
    /// If either is gone.
    pub fn relation(
        &self,
        actor: ActorId,
        other: ActorId,
        host: &dyn Host,
    ) -> Result<Relation, Refusal> {
        let view = self.view(host);
        view.require(actor).and(view.require(other)).map(|()| view.relation(actor, other))
    }

    /// The same by their players and factions alone, for a tool that takes an actor to speak for its side.
    ///
    /// # Errors
    /// If either is gone.
    #[doc(hidden)]
    pub fn usual_relation(
        &self,
        actor: ActorId,
        other: ActorId,
        host: &dyn Host,
    ) -> Result<Relation, Refusal> {
        let view = self.view(host);
        view.require(actor).and(view.require(other)).map(|()| view.usual_relation(actor, other))
    }

    /// Whether the setting `targetable` lets `actor` single out `other`.
    ///
    /// # Errors
    /// If either is gone.
    pub fn can_target(
        &self,
        actor: ActorId,
        other: ActorId,
        host: &dyn Host,
    ) -> Result<bool, Refusal> {
        let view = self.view(host);
        view.require(actor).and(view.require(other)).map(|()| view.can_target(Some(actor), other))
    }

    /// Whether `viewer` may know of `actor`, as they may not of a hidden trap or of another player's drop.
    pub fn is_visible(&self, actor: ActorId, viewer: Credit, host: &dyn Host) -> bool {
        let view = self.view(host);
        view.exists(actor)
            && !view.is_drop_hidden_from(actor, viewer)
            && (view.credit(actor) == viewer
                || !view.is_zone_hidden_from(actor, view.credited(viewer)))
    }

    /// Whether a cue that was played is for `player`: they are in its audience and in its range.
    pub fn reaches(&self, cue: &Cue, player: PlayerId, host: &dyn Host) -> bool {
        self.view(host).reaches(cue, player)
    }

    /// A start, as of now, for the cue of each effect, zone and telegraph that there is.
    #[doc(hidden)]
    pub fn lasting_cues(&self) -> Vec<Event> {
        let (view, rules, state) = (self.view(&()), &self.rules, &self.state);
        let mut cues = Vec::new();
        for actor in state.roster.ids() {
            for instance in state.effects.rows(actor) {
                let cue = rules[instance.effect].cue;
                cues.extend(cue.map(|cue| Cue::new(cue).by(instance.source).on(actor)));
            }
            let cue = view.zone(actor).and_then(|it| rules[it.zone].cue);
            cues.extend(cue.map(|cue| Cue::new(cue).by(view.owner(actor)).on(actor)));
            for tell in state.tells.rows(actor).iter().filter(|tell| tell.is_showing) {
                let origin = tell.telegraph.area.origin;
                cues.extend(tell.cue.map(|cue| Cue::new(cue).by(actor).at(origin)));
            }
        }
        let start = |cue: Cue| Event {
            tick: state.tick,
            cause: Cause::Time,
            kind: EventKind::Cue { cue: view.with_defaults(cue), phase: CuePhase::Start },
        };
        cues.into_iter().map(start).collect()
    }

    /// What a hit would do now, stage by stage, with the rolls that it would get.
    ///
    /// # Errors
    /// As [`World::hit`].
    pub fn preview(&self, hit: &Hit, host: &dyn Host) -> Result<HitTrace, Refusal> {
        self.rehearse(host, |view| damage::preview(view, hit))
    }

    /// Whether an ability could start now.
    ///
    /// # Errors
    /// The first reason why not.
    pub fn can_activate(&self, activation: &Activation, host: &dyn Host) -> Result<(), Refusal> {
        self.rehearse(host, |view| view.would_activate(activation).map_err(|denial| denial.refusal))
    }

    /// Whether an actor has the right to a drop. How near it must be is for the game to say.
    ///
    /// # Errors
    /// Why not.
    pub fn can_pick_up(&self, actor: ActorId, drop: ActorId) -> Result<(), Refusal> {
        self.view(&()).may_take(actor, drop).map(|_| ())
    }

    /// Rolls a loot table.
    ///
    /// # Errors
    /// If the roll names something unknown, or a number in it is not finite.
    pub fn roll(&self, roll: &LootRoll, host: &dyn Host) -> Result<Vec<ItemStack>, Refusal> {
        self.view(host).roll(roll)
    }

    /// The value of a formula, whose names stand for `actors` in order.
    ///
    /// # Errors
    /// If it was compiled by other rules.
    #[inline]
    pub fn evaluate(
        &self,
        formula: &Formula,
        actors: &[ActorId],
        host: &dyn Host,
    ) -> Result<f32, Refusal> {
        formula.evaluate(self.view(host), actors)
    }

    /// Each thing that a formula asks, as it was written, with its answer now.
    ///
    /// # Errors
    /// If it was compiled by other rules.
    pub fn readings<'f>(
        &self,
        formula: &'f Formula,
        actors: &[ActorId],
        host: &dyn Host,
    ) -> Result<Vec<(&'f str, Option<f32>)>, Refusal> {
        formula.readings(self.view(host), actors)
    }
}
