//! An action: `Native("threat:add", (amount: 10))`.

use scathe::{NativeAction, Number, Schema, Scope, Sink, Subject};

use crate::ThreatTable;

/// Adds to the doer's threat to the target.
#[derive(Schema)]
#[schema(crate = scathe::data)]
pub(crate) struct Add {
    /// How much. Below zero, it takes threat away.
    amount: Number,
}

impl NativeAction for Add {
    fn run(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) {
        if let Some((target, doer)) = scope.subject(Subject::Target).zip(scope.agent()) {
            ThreatTable::add(scope, sink, target.id(), doer, self.amount.value(scope));
        }
    }
}
