//! A stage of a pipeline: `Native("threat:record")`.

use scathe::{NativeStage, Number, Passage, Schema, Scope, Sink, Subject};

use crate::ThreatTable;

/// Adds a hit's amount to the attacker's threat to the victim.
#[derive(Schema)]
#[schema(crate = scathe::data)]
pub(crate) struct Record {
    /// The threat for each point of damage.
    #[schema(default = "1", min = 0)]
    factor: Number,
}

impl NativeStage for Record {
    fn land(&self, scope: &Scope<'_>, sink: &mut Sink<'_>) -> Passage {
        let parties = scope.subject(Subject::Target).zip(scope.subject(Subject::Source));
        if let Some((victim, attacker)) = parties {
            let threat = scope.amount() * self.factor.value(scope);
            ThreatTable::add(scope, sink, victim.id(), attacker.id(), threat);
        }
        Passage::Pass
    }
}
