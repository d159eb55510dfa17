//! The two handles on a world, and the loop that settles whatever a command or a timer sets off.

use std::collections::BTreeSet;

use super::{Attempt, Cause, Denial, EventKind, Refusal, State, execute, life, step, summons};
use crate::actions::{self, Intent, Lineage, Queued, Signal, SignalKind, Work};
use crate::actors::Interest;
use crate::chance::Draws;
use crate::grants::GrantId;
use crate::{
    ActorId, Affinity, Command, Host, Rules, Tick, abilities, effects, factions, procs, stats,
};

/// A change that is still making others review themselves after this many rounds never will stop.
pub(super) const REVIEW_ROUNDS: u32 = 64;

/// Reads a world. Each part of the rules adds its own questions to it.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub rules: &'a Rules,
    pub state: &'a State,
    pub host: &'a dyn Host,
    /// Without this, a draw is not counted and the next one is the same.
    pub draws: Option<&'a Draws>,
}

/// Changes a world.
pub(crate) struct Sim<'a> {
    pub rules: &'a Rules,
    pub state: &'a mut State,
    pub host: &'a dyn Host,
    pub work: &'a mut Work,
    draws: Draws,
    /// How many reactions the command or timer under way has set off, and whether any was cut.
    reactions: u32,
    is_cut: bool,
    is_restless: bool,
}

impl<'a> Sim<'a> {
    #[inline]
    pub(super) fn new(
        rules: &'a Rules,
        state: &'a mut State,
        host: &'a dyn Host,
        work: &'a mut Work,
    ) -> Self {
        Self {
            rules,
            state,
            host,
            work,
            draws: Draws::default(),
            reactions: 0,
            is_cut: false,
            is_restless: false,
        }
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View { rules: self.rules, state: self.state, host: self.host, draws: Some(&self.draws) }
    }

    /// For reading the world while asking for changes to it.
    #[inline]
    pub(crate) fn split(&mut self) -> (View<'_>, &mut Work) {
        (
            View {
                rules: self.rules,
                state: self.state,
                host: self.host,
                draws: Some(&self.draws),
            },
            self.work,
        )
    }

    /// Runs one of the game's commands. `carry_out` must refuse before it changes anything.
    #[inline]
    pub(super) fn command<T>(
        &mut self,
        attempt: Option<(ActorId, Attempt)>,
        carry_out: impl FnOnce(&mut Self) -> Result<T, Denial>,
    ) -> Result<T, Refusal> {
        self.work.lineage = Lineage::default();
        let result = carry_out(self);
        match (&result, attempt) {
            (Ok(_), _) => self.settle(),
            (&Err(denial), Some((actor, attempt))) => self.note(actor, attempt, Some(denial)),
            (Err(_), None) => {}
        }
        result.map_err(|denial| denial.refusal)
    }

    /// The same for a command on one actor, which must exist.
    #[inline]
    pub(super) fn on<T>(
        &mut self,
        actor: ActorId,
        carry_out: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.view().require(actor)?;
        self.command(Some((actor, Attempt::Other)), |sim| Ok(carry_out(sim)?))
    }

    /// Runs one timer, with budgets of its own. `fire` says whether there was one.
    #[inline]
    pub(crate) fn timer(&mut self, fire: impl FnOnce(&mut Self) -> bool) -> bool {
        self.work.lineage = Lineage { cause: Cause::Time, ..Lineage::default() };
        let has_fired = fire(self);
        if has_fired {
            self.settle();
        }
        has_fired
    }

    /// Carries out a reaction that would have been the next to leave the queue.
    #[inline]
    pub(crate) fn at_once<T>(&mut self, carry_out: impl FnOnce(&mut Self) -> T) {
        self.draws.commit(self.state);
        self.work.lineage.depth = self.work.lineage.depth.saturating_add(1);
        carry_out(self);
    }

    #[inline]
    fn settle(&mut self) {
        self.draws.commit(self.state);
        if !self.work.is_done() {
            self.drain();
        }
        self.work.renewed.clear();
        if self.work.has_many_departed {
            factions::forget_departed_now(self);
        }
        self.state.commands += u64::from(self.rules.settings().triggers_by_command());
    }

    #[inline(never)]
    fn drain(&mut self) {
        loop {
            self.finish_change();
            let Some(Queued { intent, lineage, is_reaction }) = self.work.next() else { break };
            self.work.lineage = lineage;
            self.reactions = self.reactions.saturating_add(is_reaction.into());
            let settings = self.rules.settings();
            if is_reaction
                && (lineage.depth > settings.reaction_depth || self.reactions > settings.reactions)
            {
                self.report_cut();
                // The end of an effect is never cut, though the procs that would answer are.
                if let Intent::Hear(signal) = intent {
                    effects::hear(self, &signal);
                }
            } else {
                self.perform(intent);
            }
            self.draws.commit(self.state);
        }
        self.work.staged.clear();
        (self.reactions, self.is_cut, self.is_restless) = (0, false, false);
    }

    /// Brings up to date all that follows from a change, now that it is whole.
    #[inline]
    fn finish_change(&mut self) {
        // Once something is known to flip for ever, the rest of this command need not wait for it.
        let rounds = if self.is_restless { 4 } else { REVIEW_ROUNDS };
        for _ in 0..rounds {
            match (self.work.reviews(), self.work.resized.len()) {
                (0, 0) => return,
                (0, _) => self.settle_resized(),
                (touched, _) => (0..touched).for_each(|_| self.review_next()),
            }
        }
        self.give_up_change(rounds);
    }

    /// Leaves those who flip for ever as they stand, and brings those who follow them up to date.
    #[cold]
    fn give_up_change(&mut self, rounds: u32) {
        let mut flipping = BTreeSet::new();
        for _ in 0..rounds {
            for _ in 0..self.work.reviews() {
                let Some(actor) = self.work.next_review() else { break };
                if !flipping.contains(&actor) && (0..rounds).all(|_| self.touches_itself(actor)) {
                    flipping.insert(actor);
                }
            }
            self.settle_resized();
        }
        while self.work.next_review().is_some() {}
        self.is_restless = true;
        self.report_cut();
    }

    fn settle_resized(&mut self) {
        while let Some(resized) = self.work.resized.pop() {
            stats::settle_resized(self, resized);
        }
    }

    fn review_next(&mut self) {
        if let Some(actor) = self.work.next_review() {
            self.review(actor);
        }
    }

    /// Reviews `actor`, and says whether that calls for another review of it.
    fn touches_itself(&mut self, actor: ActorId) -> bool {
        self.review(actor);
        self.work.take_review(actor)
    }

    fn review(&mut self, actor: ActorId) {
        if self.view().interest(actor).has(Interest::WATCHES) {
            abilities::review(self, actor);
            effects::review(self, actor);
            stats::review(self, actor);
        }
    }

    fn perform(&mut self, intent: Intent) {
        let is_predicted = matches!(intent, Intent::Resume(..) | Intent::Do(Command::Cue(_)));
        match intent {
            _ if self.state.is_replica && !is_predicted => {}
            // Or its loot and its last deed would go with it.
            Intent::Do(Command::Despawn { actor }) if self.work.awaits_burial(actor) => {
                self.work.finally(intent)
            }
            Intent::Do(mut command) => {
                command.forget_absent(self.view());
                if let (Err(denial), Some((actor, attempt))) =
                    (execute::execute(self, &command), command.attempt())
                {
                    self.note(actor, attempt, Some(denial));
                }
            }
            Intent::Act(act) => actions::perform(self, act),
            Intent::Blow(blow) => abilities::land_blow(self, &blow),
            Intent::Hear(signal) => {
                procs::hear(self, &signal);
                effects::hear(self, &signal);
            }
            Intent::Retire(actor, grant) => self.work.finally(Intent::End(actor, grant)),
            Intent::End(actor, grant) => effects::end_if_used_up(self, actor, grant),
            Intent::Fire(firing) => procs::fire(self, firing),
            Intent::Resume(actor, run) => abilities::resume(self, actor, run),
            Intent::BreakWindUp(actor) => abilities::break_wind_up(self, actor),
            Intent::Regrant(actor) => life::regrant(self, actor),
            Intent::CatchUp(actor, clock) => step::catch_up(self, actor, clock),
            Intent::Bury(moment) => life::bury(self, &moment),
            Intent::Raised(actor, share) => life::raise(self, actor, share),
            Intent::Decay(actor) => life::decay(self, actor),
            Intent::Store(staged) if self.is_in_force(staged.actor, staged.grant) => {
                self.state.extensions.store(staged, &self.work.staged);
                self.touch(staged.actor);
            }
            Intent::Store(_) => {}
            Intent::Request(kind) => self.work.request(Affinity::Local, kind),
        }
    }

    fn is_in_force(&self, actor: ActorId, grant: GrantId) -> bool {
        let view = self.view();
        view.exists(actor)
            && (grant == GrantId::GAME
                || view.held(actor, grant).is_some()
                || view.instance(actor, grant).is_some()
                || view.state.runs.find(actor, |run| run.grant == grant).is_some())
    }

    /// Says that something about `actor` has changed, for whatever is kept up to date from it.
    #[inline]
    pub(crate) fn touch(&mut self, actor: ActorId) {
        let interest = self.view().interest(actor);
        if interest.has(Interest::WATCHES | Interest::FOLLOWED) {
            self.queue_reviews(actor, interest);
        }
    }

    #[inline(never)]
    fn queue_reviews(&mut self, actor: ActorId, interest: Interest) {
        let followers = self.state.followers.rows(actor).iter().map(|follower| follower.actor);
        for actor in interest.has(Interest::WATCHES).then_some(actor).into_iter().chain(followers) {
            let watches =
                self.state.roster.get(actor).is_some_and(|it| it.interest.has(Interest::WATCHES));
            if watches {
                self.work.ask_review(actor);
            }
        }
    }

    /// Tells `actor` of something once all else has settled, if anything of its own listens.
    #[inline]
    pub(crate) fn raise(
        &mut self,
        actor: ActorId,
        kind: SignalKind,
        signal: impl FnOnce(SignalKind) -> Signal,
    ) {
        if self.view().interest(actor).has(Interest::signals(kind)) {
            self.work.tell(signal(kind));
        }
    }

    /// Sees that `actor` is looked at on the tick `due`, or on the next if that has come.
    #[inline]
    pub(crate) fn wake(&mut self, actor: ActorId, due: Tick) {
        self.state.wheel.wake_by(actor.index(), due.max(self.state.tick.after(1)));
    }

    #[inline]
    pub(crate) fn take_interest(&mut self, actor: ActorId, interest: Interest) {
        self.state.roster.get_mut(actor).into_iter().for_each(|actor| actor.interest |= interest);
        if interest.has(Interest::POLLS | Interest::AUTOMATIC) {
            self.wake(actor, self.state.tick);
        }
        if interest.has(Interest::WATCHES) && self.view().is_placed(actor) {
            summons::follow_owner(self, actor);
        }
    }

    /// Works out an actor's interest afresh, once it has lost something that had any.
    pub(crate) fn recount_interest(&mut self, actor: ActorId) {
        let (rules, state) = (self.rules, &*self.state);
        let granted = state.held.rows(actor).iter().map(|held| held.interest);
        let effects =
            state.effects.rows(actor).iter().map(|instance| rules[instance.effect].interest);
        let interest = granted.chain(effects).collect::<Interest>()
            | Interest::WATCHES.only_if(!state.runs.rows(actor).is_empty())
            | Interest::FOLLOWED.only_if(!state.followers.rows(actor).is_empty());
        self.state.roster.get_mut(actor).into_iter().for_each(|actor| actor.interest = interest);
    }

    /// Reports that a budget has cut something, once for each command or timer.
    #[cold]
    pub(crate) fn report_cut(&mut self) {
        if !std::mem::replace(&mut self.is_cut, true) {
            self.emit(EventKind::Cut);
        }
    }
}
