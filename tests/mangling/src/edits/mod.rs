//! Reading an input as edits.

mod binary;
mod text;

use fastrand::Rng;

pub(crate) use text::strings;

/// More edits than this leave nothing that loads.
const MOST_EDITS: usize = 8;

/// What an input asks for. Any bytes are one.
pub(crate) struct Recipe {
    /// Which of the seeds to start from.
    pub seed: usize,
    /// The choices of whoever plays with the result.
    pub chance: Rng,
    pub edits: Vec<Edit>,
}

/// One change. Each number is taken modulo however many there are to choose from.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    kind: u8,
    /// Which file, table or message.
    pub part: usize,
    /// Which cell of that table.
    pub cell: usize,
    at: usize,
    value: u16,
}

impl Recipe {
    pub(crate) fn read(input: &[u8]) -> Self {
        let (&[seed, low, high], rest) = input.split_first_chunk().unwrap_or((&[0; 3], &[]));
        let edits = rest.as_chunks().0.iter().take(MOST_EDITS).map(Edit::read).collect();
        let chance = Rng::with_seed(u16::from_le_bytes([low, high]).into());
        Self { seed: seed.into(), chance, edits }
    }
}

impl Edit {
    fn read(&[kind, part, cell, a, b, c, d]: &[u8; 7]) -> Self {
        let (at, value) = (u16::from_le_bytes([a, b]).into(), u16::from_le_bytes([c, d]));
        Self { kind, part: part.into(), cell: cell.into(), at, value }
    }

    /// One in eight is for the wrapping around the parts: their lengths, names and order.
    pub(crate) fn is_for_wrapping(self) -> bool {
        self.kind >= 224
    }

    pub(crate) fn choose<T>(self, choices: &[T]) -> Option<&T> {
        choices.get(usize::from(self.value) % choices.len().max(1))
    }
}

/// One of `items`, unless there are none.
pub(crate) fn nth<T>(items: impl IntoIterator<Item = T>, number: usize) -> Option<T> {
    let items: Vec<_> = items.into_iter().collect();
    let at = number % items.len().max(1);
    items.into_iter().nth(at)
}
