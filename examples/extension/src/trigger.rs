//! A trigger: `Native("threat:hit_by_rival")`.

use scathe::{NativeTrigger, Schema, Scope, SignalKind, Subject};

use crate::ThreatTable;

/// A hit lands on the holder from somebody who, even so, does not lead its table.
#[derive(Schema)]
#[schema(crate = scathe::data)]
pub(crate) struct HitByRival {}

impl NativeTrigger for HitByRival {
    fn listens_to(&self) -> SignalKind {
        SignalKind::HitTaken
    }

    fn accepts(&self, scope: &Scope<'_>) -> bool {
        let parties = scope.subject(Subject::Holder).zip(scope.subject(Subject::Source));
        parties.is_some_and(|(holder, attacker)| {
            let leader = ThreatTable::read(scope, holder.id()).leader();
            leader.is_some_and(|(leader, _)| leader != attacker.id())
        })
    }
}
