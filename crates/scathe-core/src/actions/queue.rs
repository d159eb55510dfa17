//! The work that a command or a timer sets off. None of it is state: it is empty between calls.

use std::collections::VecDeque;

use super::{Act, Actions, Signal};
use crate::abilities::Blow;
use crate::extensions::Staged;
use crate::formulas::Moment;
use crate::grants::GrantId;
use crate::procs::Firing;
use crate::stats::Resized;
use crate::world::Reports;
use crate::{ActorId, Affinity, Cause, Command, Request, RequestKind};

/// Something that one part of the rules asks of another.
#[derive(Debug)]
pub(crate) enum Intent {
    Do(Command),
    Act(Act),
    Hear(Signal),
    /// Pay for a proc that was judged inside a hit, or note why it did not fire.
    Fire(Firing),
    /// Go on with a running ability.
    Resume(ActorId, GrantId),
    /// Break off the moves that an actor is winding up.
    BreakWindUp(ActorId),
    /// Match an actor's auras and interval procs to its grants.
    Regrant(ActorId),
    Blow(Blow),
    /// End an instance that is used up, behind the signals that wait.
    Retire(ActorId, GrantId),
    End(ActorId, GrantId),
    /// Run the next thing that is due now that this clock of an actor's has moved.
    CatchUp(ActorId, crate::ClockId),
    /// Clear up after a death, once those who listen have heard of it.
    Bury(Moment),
    /// Give back what a revived actor lost with its life.
    Raised(ActorId, Option<f32>),
    /// Despawn a corpse, unless it has come back to life.
    Decay(ActorId),
    /// Make the nth write that an extension has staged.
    Store(Staged),
    Request(RequestKind),
}

/// How something came to be done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lineage {
    pub cause: Cause,
    /// How many reactions deep it is.
    pub depth: u16,
    /// How many procs deep.
    pub procs: u8,
    /// How many reflections deep.
    pub echoes: u8,
    /// The least affinity of its requests.
    pub affinity: Affinity,
}

#[derive(Debug)]
pub(crate) struct Queued {
    pub intent: Intent,
    pub lineage: Lineage,
    /// Whether a budget may cut it.
    pub is_reaction: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Work {
    /// First in, first out.
    now: VecDeque<Queued>,
    /// What waits until `now` is empty: abilities and lists of actions that go on, deepest first.
    soon: VecDeque<Queued>,
    /// What waits until that is empty too.
    later: VecDeque<Queued>,
    /// That of what is being done.
    pub lineage: Lineage,
    /// The actors to review.
    touched: VecDeque<ActorId>,
    /// For each actor's index, the actor if it is among those.
    is_touched: Vec<Option<ActorId>>,
    pub resized: Vec<Resized>,
    /// The instances with triggers that have been renewed, which what renewed them is not to end.
    pub renewed: Vec<(ActorId, GrantId)>,
    /// For each actor's index, how many of its deaths wait to be cleared up after.
    burials: Vec<u32>,
    /// For each of the departed, whether anything still names it.
    pub is_named: Vec<bool>,
    /// Whether those are to be looked through once the command or timer under way has settled.
    pub has_many_departed: bool,
    /// The procs judged inside the hit that is under way.
    pub firings: Vec<Firing>,
    pub staged: crate::extensions::Staging,
    pub reports: Reports,
}

impl Work {
    #[inline]
    pub(crate) fn next(&mut self) -> Option<Queued> {
        self.now.pop_front().or_else(|| self.soon.pop_front()).or_else(|| self.later.pop_front())
    }

    #[inline]
    pub(crate) fn is_done(&self) -> bool {
        self.now.len()
            | self.soon.len()
            | self.later.len()
            | self.touched.len()
            | self.resized.len()
            == 0
    }

    #[inline]
    fn queued(&self, intent: Intent, is_reaction: bool) -> Queued {
        let depth = self.lineage.depth.saturating_add(is_reaction.into());
        Queued { intent, lineage: Lineage { depth, ..self.lineage }, is_reaction }
    }

    /// Asks for a command on behalf of content.
    #[inline]
    pub(crate) fn react(&mut self, command: Command) {
        self.now.push_back(self.queued(Intent::Do(command), true));
    }

    /// Asks for a blow, which a budget may cut as it may a command.
    pub(crate) fn strike(&mut self, blow: Blow) {
        self.now.push_back(self.queued(Intent::Blow(blow), true));
    }

    /// Asks for a list of actions.
    pub(crate) fn act(&mut self, actions: Actions, moment: Moment) {
        let mut queued = self.queued(Intent::Act(Act::new(actions, moment)), true);
        // What it asks for can be cut. It is only counted as deeper, so that it finishes first.
        queued.is_reaction = false;
        self.now.push_back(queued);
    }

    /// Asks for something that no budget cuts.
    #[inline]
    pub(crate) fn then(&mut self, intent: Intent) {
        self.now.push_back(self.queued(intent, false));
    }

    /// The same, ahead of everything that waits.
    pub(crate) fn first(&mut self, intent: Intent) {
        self.now.push_front(self.queued(intent, false));
    }

    /// The same, once what has been asked for is done, with all that it leads to but signals.
    pub(crate) fn once_done(&mut self, intent: Intent) {
        let at = self.soon.partition_point(|other| other.lineage.depth >= self.lineage.depth);
        self.soon.insert(at, self.queued(intent, false));
    }

    /// The same, once everything else has settled.
    pub(crate) fn finally(&mut self, intent: Intent) {
        self.later.push_back(self.queued(intent, false));
    }

    /// Tells an actor of something, once everything else has settled.
    pub(crate) fn tell(&mut self, signal: Signal) {
        self.later.push_back(self.queued(Intent::Hear(signal), true));
    }

    /// Runs `ask` with what it asks for put down to `lineage`.
    #[inline]
    pub(crate) fn descended<R>(&mut self, lineage: Lineage, ask: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.lineage, lineage);
        let result = ask(self);
        self.lineage = outer;
        result
    }

    /// Runs `ask` with what it asks for put down to `cause`.
    #[inline]
    pub(crate) fn because<R>(&mut self, cause: Cause, ask: impl FnOnce(&mut Self) -> R) -> R {
        self.descended(Lineage { cause, ..self.lineage }, ask)
    }

    /// How much has been asked for, to tell later whether more was or to take it back.
    #[inline]
    pub(crate) fn mark(&self) -> usize {
        self.now.len()
    }

    #[inline]
    pub(crate) fn discard_since(&mut self, mark: usize) {
        self.now.truncate(mark);
    }

    /// Has `actor` reviewed, unless it is waiting for that already.
    #[inline]
    pub(crate) fn ask_review(&mut self, actor: ActorId) {
        self.is_touched.resize(self.is_touched.len().max(actor.index() + 1), None);
        if self.is_touched[actor.index()].replace(actor) != Some(actor) {
            self.touched.push_back(actor);
        }
    }

    #[inline]
    pub(crate) fn next_review(&mut self) -> Option<ActorId> {
        let actor = self.touched.pop_front()?;
        self.is_touched[actor.index()].take_if(|waiting| *waiting == actor);
        Some(actor)
    }

    /// Whether `actor` was waiting for a review, which it no longer is.
    pub(crate) fn take_review(&mut self, actor: ActorId) -> bool {
        if self.is_touched.get(actor.index()) != Some(&Some(actor)) {
            return false;
        }
        self.is_touched[actor.index()] = None;
        // It has only just joined, so it is near the back.
        if let Some(at) = self.touched.iter().rposition(|&it| it == actor) {
            self.touched.remove(at);
        }
        true
    }

    #[inline]
    pub(crate) fn reviews(&self) -> usize {
        self.touched.len()
    }

    pub(crate) fn burials_of(&mut self, actor: ActorId) -> &mut u32 {
        self.burials.resize(self.burials.len().max(actor.index() + 1), 0);
        &mut self.burials[actor.index()]
    }

    pub(crate) fn awaits_burial(&self, actor: ActorId) -> bool {
        self.burials.get(actor.index()).is_some_and(|&count| count > 0)
    }

    /// The writes of extensions that have yet to be made, in order.
    pub(crate) fn waiting_writes(&self) -> impl DoubleEndedIterator<Item = Staged> {
        self.now.iter().filter_map(|it| {
            if let Intent::Store(staged) = it.intent { Some(staged) } else { None }
        })
    }

    /// Sends a request to the host.
    pub(crate) fn request(&mut self, affinity: Affinity, kind: RequestKind) {
        let Lineage { cause, affinity: least, .. } = self.lineage;
        self.reports.requests.push(Request { cause, affinity: affinity.max(least), kind });
    }
}
