//! What a flattened value knows of the record whose brackets it shares.

use crate::RecordShape;

/// The records around a flattened value. Content sees them and the value as one record.
#[derive(Clone, Default)]
pub(super) struct Outer {
    /// Outermost first. There are none around a value with brackets of its own.
    records: Vec<&'static RecordShape>,
    /// The variant that the flattened value is, which decides its fields.
    pub variant: Option<&'static str>,
}

impl Outer {
    /// What is around the value that is flattened into `record`.
    pub(super) fn and(&self, record: &'static RecordShape) -> Self {
        Self { records: [&self.records[..], &[record]].concat(), ..*self }
    }

    pub(super) fn outermost(&self) -> Option<&'static RecordShape> {
        self.records.first().copied()
    }

    pub(super) fn field_names(&self) -> impl Iterator<Item = &'static str> {
        self.records.iter().flat_map(|record| record.fields).map(|field| field.name)
    }

    /// Says that the record called `own` has or lacks something, under the name that content knows.
    pub(super) fn message(&self, own: &str, predicate: &str) -> String {
        match (self.outermost(), self.variant) {
            (None, _) => format!("`{own}` {predicate}"),
            (Some(outer), None) => format!("`{}` {predicate}", outer.name),
            (Some(outer), Some(variant)) => {
                format!("`{}` {predicate} when it is `{variant}`", outer.name)
            }
        }
    }
}
