//! Likely fixes for unknown names, as long as there are few of those.

/// Each hint compares its name with every known one, so a file full of unknown names gets only these.
const MAX_HINTS: u32 = 64;

/// How many hints one scenario or report has asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints(u32);

impl Hints {
    /// Counts one more, and gives a copy to word it with, which borrows nothing from a decoder.
    pub(crate) fn spend(&mut self) -> Self {
        self.0 = self.0.saturating_add(1);
        *self
    }

    /// The fix for `written`. Past the limit, `known` is not read.
    pub(crate) fn word(
        self,
        written: &str,
        known: impl Iterator<Item = impl AsRef<str>>,
    ) -> String {
        if self.0 > MAX_HINTS {
            return "mend the other unknown names to get a hint for this one".to_owned();
        }
        let known: Vec<_> = known.collect();
        scathe_data::hint(written, known.iter().map(AsRef::as_ref))
    }
}
