//! How an extension asks for changes.

use crate::actions::{Intent, Work};
use crate::grants::GrantId;
use crate::world::State;
use crate::{ActorId, Command, Scope};

/// Takes what an extension asks for. It is all done afterwards, in order.
pub struct Sink<'a> {
    state: &'a State,
    held: Option<(ActorId, GrantId)>,
    work: &'a mut Work,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(scope: &Scope<'a>, work: &'a mut Work) -> Self {
        Self { state: scope.view.state, held: scope.frame.held, work }
    }

    /// Asks for a command. If it is refused, the log of refusals says so.
    pub fn send(&mut self, command: impl Into<Command>) {
        self.work.react(command.into());
    }

    /// The state of the effect instance or running ability that this belongs to, with the writes that wait.
    pub fn state<T: Copy + 'static>(&self) -> Option<T> {
        self.held.and_then(|(actor, grant)| self.latest(actor, grant))
    }

    /// An actor's own state, with the writes that wait. Read it here when changing it, or one may be lost.
    pub fn actor_state<T: Copy + 'static>(&self, actor: ActorId) -> Option<T> {
        self.state.roster.get(actor).and_then(|_| self.latest(actor, GrantId::GAME))
    }

    fn latest<T: Copy + 'static>(&self, actor: ActorId, grant: GrantId) -> Option<T> {
        let mut own =
            self.work.waiting_writes().rev().filter(|it| (it.actor, it.grant) == (actor, grant));
        let waiting = own.find_map(|staged| self.work.staged.value(staged));
        waiting.unwrap_or_else(|| self.state.extensions.get(actor, grant))
    }

    /// Sets the state of the effect instance or running ability that this belongs to.
    ///
    /// # Panics
    /// If `T` was not added with [`Extensions::state`](crate::Extensions::state).
    pub fn set_state<T: Copy + Send + Sync + 'static>(&mut self, value: T) {
        self.held.inspect(|&(actor, grant)| self.stage(actor, grant, Some(value)));
    }

    /// Sets an actor's own state, or with `None` clears it.
    ///
    /// # Panics
    /// If `T` was not added with [`Extensions::state`](crate::Extensions::state).
    pub fn set_actor_state<T: Copy + Send + Sync + 'static>(
        &mut self,
        actor: ActorId,
        value: Option<T>,
    ) {
        self.stage(actor, GrantId::GAME, value);
    }

    fn stage<T: Copy + Send + Sync + 'static>(
        &mut self,
        actor: ActorId,
        grant: GrantId,
        value: Option<T>,
    ) {
        let staged = self.work.staged.stage(&self.state.extensions, actor, grant, value);
        self.work.then(Intent::Store(staged));
    }
}

impl Scope<'_> {
    /// The state of the effect instance or running ability that this belongs to.
    pub fn state<T: Copy + 'static>(&self) -> Option<T> {
        self.frame.held.and_then(|(actor, grant)| self.view.state.extensions.get(actor, grant))
    }
}
