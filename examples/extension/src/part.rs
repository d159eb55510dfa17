//! A part of an effect, with state for each instance: `Native("threat:taunt", (lead: 10))`.

use scathe::{ActorId, NativePart, Number, Schema, Scope, Sink, Subject, math};
use serde::{Deserialize, Serialize};

use crate::ThreatTable;

/// Lends whoever applied the effect enough threat to lead, and takes it back as the effect ends.
#[derive(Schema)]
#[schema(crate = scathe::data)]
pub(crate) struct Taunt {
    /// How far ahead of all others it puts them.
    #[schema(above = 0)]
    lead: Number,
}

/// What a taunt has lent, and to whom.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Loan {
    to: ActorId,
    amount: f32,
}

impl NativePart for Taunt {
    fn on_apply(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {
        let Some(holder) = scope.subject(Subject::This) else { return };
        // An instance that is applied again stays with its first taunter.
        let new = || Some(Loan { to: scope.subject(Subject::Source)?.id(), amount: 0.0 });
        let Some(Loan { to, amount }) = sink.state().or_else(new) else { return };

        let table = ThreatTable::pending(scope, sink, holder.id());
        let rival = table.foes().find(|(foe, _)| *foe != to).map_or(0.0, |(_, threat)| threat);
        let more = math::max(rival + self.lead.value(scope) - table.threat(to), 0.0);
        ThreatTable::add(scope, sink, holder.id(), to, more);
        sink.set_state(Loan { to, amount: amount + more });
    }

    fn on_remove(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {
        if let Some((holder, Loan { to, amount })) = scope.subject(Subject::This).zip(sink.state())
        {
            ThreatTable::add(scope, sink, holder.id(), to, -amount);
            // Another taunt in the same effect shares this loan.
            sink.set_state(Loan { to, amount: 0.0 });
        }
    }
}
