//! A selector: `Native("threat:top")`.

use scathe::{ActorId, NativeSelector, Schema, Scope, Subject};

use crate::ThreatTable;

/// Those with the most threat to `this`, greatest first.
#[derive(Schema)]
#[schema(crate = scathe::data)]
pub(crate) struct Top {
    /// How many.
    #[schema(default = "1", min = 1)]
    count: u8,
}

impl NativeSelector for Top {
    fn select(&self, scope: &Scope<'_>, found: &mut dyn FnMut(ActorId)) {
        let Some(owner) = scope.subject(Subject::This) else { return };
        let foes = ThreatTable::read(scope, owner.id()).foes();
        foes.take(usize::from(self.count)).for_each(|(foe, _)| found(foe));
    }
}
