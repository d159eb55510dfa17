//! The one container for state: a short list of plain rows per actor, all in one allocation.

use super::ActorId;

/// Each actor's rows lie side by side in a shared pool, so a copy of the table is two `memcpy`s.
///
/// It looks only at an id's index: callers check that the actor exists. Where rows lie in the pool
/// depends on history, so only their contents and order are serialised.
#[derive(Debug)]
pub(crate) struct PerActor<T> {
    /// As long as the highest index that ever had a row, so an unused table costs nothing.
    spans: Vec<Span>,
    pool: Vec<T>,
    /// How much of the pool was left behind by spans that moved.
    abandoned: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
    capacity: u32,
}

impl Span {
    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl<T: Copy> PerActor<T> {
    #[inline]
    pub(crate) fn rows(&self, actor: ActorId) -> &[T] {
        self.rows_at(actor.index())
    }

    #[inline]
    pub(crate) fn rows_at(&self, index: usize) -> &[T] {
        self.spans.get(index).map_or(&[], |span| &self.pool[span.range()])
    }

    #[inline]
    pub(crate) fn rows_mut(&mut self, actor: ActorId) -> &mut [T] {
        match self.spans.get(actor.index()) {
            Some(span) => &mut self.pool[span.range()],
            None => &mut [],
        }
    }

    /// One more than the highest index that ever had a row.
    pub(crate) fn extent(&self) -> usize {
        self.spans.len()
    }

    /// The row of a table that holds at most one per actor.
    #[inline]
    pub(crate) fn get(&self, actor: ActorId) -> Option<T> {
        self.rows(actor).first().copied()
    }

    pub(crate) fn get_mut(&mut self, actor: ActorId) -> Option<&mut T> {
        self.rows_mut(actor).first_mut()
    }

    /// Makes `row` the actor's only row.
    pub(crate) fn set(&mut self, actor: ActorId, row: T) {
        self.clear(actor);
        self.push(actor, row);
    }

    #[inline]
    pub(crate) fn find(&self, actor: ActorId, wanted: impl Fn(&T) -> bool) -> Option<&T> {
        self.rows(actor).iter().find(|row| wanted(row))
    }

    #[inline]
    pub(crate) fn find_mut(
        &mut self,
        actor: ActorId,
        wanted: impl Fn(&T) -> bool,
    ) -> Option<&mut T> {
        self.rows_mut(actor).iter_mut().find(|row| wanted(row))
    }

    pub(crate) fn find_or_push(
        &mut self,
        actor: ActorId,
        wanted: impl Fn(&T) -> bool,
        new: T,
    ) -> &mut T {
        let at = self.rows(actor).iter().position(wanted).unwrap_or_else(|| {
            self.push(actor, new);
            self.rows(actor).len() - 1
        });
        &mut self.rows_mut(actor)[at]
    }

    #[inline]
    pub(crate) fn push(&mut self, actor: ActorId, row: T) {
        self.push_at(actor.index(), row);
    }

    #[inline]
    pub(crate) fn insert(&mut self, actor: ActorId, at: usize, row: T) {
        self.push(actor, row);
        let rows = self.rows_mut(actor);
        for index in (at..rows.len() - 1).rev() {
            rows[index + 1] = rows[index];
        }
        rows[at] = row;
    }

    /// Removes the first row that is `wanted`, keeping the others in order.
    #[inline]
    pub(crate) fn take(&mut self, actor: ActorId, wanted: impl Fn(&T) -> bool) -> Option<T> {
        let rows = self.rows_mut(actor);
        let at = rows.iter().position(wanted)?;
        let row = rows[at];
        for index in at + 1..rows.len() {
            rows[index - 1] = rows[index];
        }
        self.spans[actor.index()].len -= 1;
        Some(row)
    }

    #[inline]
    pub(crate) fn retain(&mut self, actor: ActorId, keep: impl FnMut(&T) -> bool) {
        self.retain_at(actor.index(), keep);
    }

    /// The same for every actor.
    pub(crate) fn retain_all(&mut self, mut keep: impl FnMut(&T) -> bool) {
        (0..self.spans.len()).for_each(|index| self.retain_at(index, &mut keep));
    }

    #[inline]
    pub(crate) fn retain_at(&mut self, index: usize, mut keep: impl FnMut(&T) -> bool) {
        let Some(span) = self.spans.get_mut(index) else { return };
        let rows = &mut self.pool[span.range()];
        let mut kept = 0;
        for index in 0..rows.len() {
            if keep(&rows[index]) {
                rows[kept] = rows[index];
                kept += 1;
            }
        }
        span.len = kept as u32;
    }

    pub(crate) fn clear(&mut self, actor: ActorId) {
        if let Some(span) = self.spans.get_mut(actor.index()) {
            span.len = 0;
        }
    }

    #[inline]
    pub(crate) fn push_at(&mut self, index: usize, row: T) {
        if self.spans.get(index).is_none_or(|span| span.len == span.capacity) {
            self.grow(index, row);
        }
        let span = &mut self.spans[index];
        self.pool[span.range().end] = row;
        span.len += 1;
    }

    #[cold]
    fn grow(&mut self, index: usize, filler: T) {
        if index >= self.spans.len() {
            self.spans.resize(index + 1, Span::default());
        }
        if self.abandoned > (self.pool.len() + self.spans.len()) / 16 {
            self.compact();
        }
        let span = &mut self.spans[index];
        if span.range().end == self.pool.len() {
            span.capacity += 1;
        } else {
            let start = self.pool.len() as u32;
            self.pool.extend_from_within(span.range());
            self.abandoned += span.capacity as usize;
            *span = Span { start, len: span.len, capacity: span.len + 1 + span.len / 8 };
        }
        self.pool.resize((span.start + span.capacity) as usize, filler);
    }

    /// Closes the gaps, by way of the pool's own spare room, so that a warm world allocates nothing.
    fn compact(&mut self) {
        let end = self.pool.len();
        for span in &mut self.spans {
            let start = std::mem::replace(&mut span.start, (self.pool.len() - end) as u32) as usize;
            self.pool.extend_from_within(start..start + span.capacity as usize);
        }
        self.pool.drain(..end);
        self.abandoned = 0;
    }

    /// Becomes a copy of `other`, in the memory it already has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.spans.clone_from(&other.spans);
        self.pool.clone_from(&other.pool);
        self.abandoned = other.abandoned;
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.spans[..]) + size_of_val(&self.pool[..])
    }
}

impl<T> Default for PerActor<T> {
    fn default() -> Self {
        Self { spans: Vec::new(), pool: Vec::new(), abandoned: 0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_behaves_as_a_list_per_actor(
            edits in prop::collection::vec((0..6u32, 0..12u8, any::<u8>()), 0..600),
        ) {
            let (mut table, mut lists) = (PerActor::default(), vec![Vec::new(); 6]);
            for (index, edit, row) in edits {
                let (actor, list) = (ActorId::first_at(index), &mut lists[index as usize]);
                match edit {
                    0 => {
                        table.retain(actor, |kept| *kept > row / 4);
                        list.retain(|kept| *kept > row / 4);
                    }
                    1 => {
                        let at = list.iter().position(|taken| *taken > row);
                        prop_assert_eq!(table.take(actor, |taken| *taken > row), at.map(|at| list.remove(at)));
                    }
                    _ => {
                        let at = usize::from(row) % (list.len() + 1);
                        table.insert(actor, at, row);
                        list.insert(at, row);
                    }
                }
                for (index, list) in lists.iter().enumerate() {
                    prop_assert_eq!(table.rows(ActorId::first_at(index as u32)), &list[..]);
                }
            }
        }
    }
}
