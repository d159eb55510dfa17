//! The state that everything else here reads and writes.

use scathe::{ActorId, Scope, Sink, math};
use serde::{Deserialize, Serialize};

/// The most foes that one actor keeps track of. State is `Copy`, so its size is fixed.
const FOES: usize = 8;

/// Who has angered an actor, and how much. Read it with [`ActorRef::state`](scathe::ActorRef::state).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ThreatTable([Option<(ActorId, f32)>; FOES]);

impl ThreatTable {
    /// Each foe with its threat, greatest first. Of equals, the one who got there first leads.
    ///
    /// It may name foes that have died or gone since it last changed.
    pub fn foes(self) -> impl Iterator<Item = (ActorId, f32)> {
        self.0.into_iter().flatten()
    }

    /// The threat of one foe.
    pub fn threat(self, foe: ActorId) -> f32 {
        self.foes().find(|(known, _)| *known == foe).map_or(0.0, |(_, threat)| threat)
    }

    /// The table of `owner`, less the dead and the gone.
    pub(crate) fn read(scope: &Scope<'_>, owner: ActorId) -> Self {
        Self::living(scope, scope.actor(owner).and_then(|owner| owner.state()))
    }

    /// The same with the changes that have been asked for, which a further change must build on.
    pub(crate) fn pending(scope: &Scope<'_>, sink: &Sink<'_>, owner: ActorId) -> Self {
        Self::living(scope, sink.actor_state(owner))
    }

    fn living(scope: &Scope<'_>, table: Option<Self>) -> Self {
        let foes = table.unwrap_or_default().foes();
        Self::of(foes.filter(|(foe, _)| scope.actor(*foe).is_some_and(|it| it.is_alive())))
    }

    /// Asks for `change` in the threat of `foe` to `owner`. Nobody threatens themselves.
    pub(crate) fn add(
        scope: &Scope<'_>,
        sink: &mut Sink<'_>,
        owner: ActorId,
        foe: ActorId,
        change: f32,
    ) {
        if owner != foe && change != 0.0 {
            let table = Self::pending(scope, sink, owner);
            let table = table.with(foe, math::min(table.threat(foe) + change, f32::MAX));
            sink.set_actor_state(owner, table.leader().map(|_| table));
        }
    }

    pub(crate) fn leader(self) -> Option<(ActorId, f32)> {
        self.foes().next()
    }

    /// A foe with no threat leaves the table, as does the least of too many.
    fn with(self, foe: ActorId, threat: f32) -> Self {
        let others = || self.foes().filter(|(other, _)| *other != foe);
        let ahead = others().filter(|(_, theirs)| *theirs >= threat);
        let behind = others().filter(|(_, theirs)| *theirs < threat);
        Self::of(ahead.chain((threat > 0.0).then_some((foe, threat))).chain(behind))
    }

    fn of(mut foes: impl Iterator<Item = (ActorId, f32)>) -> Self {
        Self(std::array::from_fn(|_| foes.next()))
    }
}
