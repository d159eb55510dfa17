//! A query: `q.threat.of('source', 'target')`.

use scathe::{NativeQuery, Schema, Scope, Subject};

use crate::ThreatTable;

/// One actor's threat to another. There is no answer if either is missing.
#[derive(Schema)]
#[schema(crate = scathe::data)]
pub(crate) struct Of {
    /// Whose threat.
    foe: Subject,
    /// Who feels it.
    to: Subject,
}

impl NativeQuery for Of {
    fn answer(&self, scope: &Scope<'_>) -> Option<f32> {
        let (foe, owner) = (scope.subject(self.foe)?, scope.subject(self.to)?);
        Some(ThreatTable::read(scope, owner.id()).threat(foe.id()))
    }
}
