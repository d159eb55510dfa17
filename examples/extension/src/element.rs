//! An element of an ability, with state for each run: `Native("threat:goad", (per_second: 40))`.

use scathe::{
    ActorId, Duration, ElementStatus, NativeElement, Number, Schema, Scope, Sink, Subject,
};
use serde::{Deserialize, Serialize};

use crate::ThreatTable;

/// Raises the caster's threat to the target until the caster leads. Cut short, it raises none.
#[derive(Schema)]
#[schema(crate = scathe::data)]
pub(crate) struct Goad {
    /// How fast.
    #[schema(above = 0)]
    per_second: Number,
    /// It fails after this long, and keeps what it has raised.
    #[schema(default = r#""3s""#)]
    timeout: Duration,
}

/// What a goad has added so far.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Raised(f32);

impl NativeElement for Goad {
    fn poll(&self, scope: &Scope<'_>, ticks: u32, sink: &mut Sink<'_>) -> ElementStatus {
        let Some((caster, target)) = parties(scope) else { return ElementStatus::Failed };
        if ThreatTable::read(scope, target).leader().is_some_and(|(leader, _)| leader == caster) {
            return ElementStatus::Succeeded;
        }
        if ticks >= self.timeout.ticks(scope) {
            return ElementStatus::Failed;
        }
        // The state is the whole run's, so an earlier goad in the same ability may have left some.
        let Raised(so_far) = scope.state().filter(|_| ticks > 0).unwrap_or_default();
        let more = self.per_second.value(scope) / f32::from(scope.rules().tick_rate());
        ThreatTable::add(scope, sink, target, caster, more);
        sink.set_state(Raised(so_far + more));
        ElementStatus::Running
    }

    fn stop(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {
        if let Some(((caster, target), Raised(so_far))) = parties(scope).zip(scope.state()) {
            ThreatTable::add(scope, sink, target, caster, -so_far);
        }
    }
}

fn parties(scope: &Scope<'_>) -> Option<(ActorId, ActorId)> {
    Some((scope.subject(Subject::This)?.id(), scope.subject(Subject::Target)?.id()))
}
