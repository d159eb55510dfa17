//! An index of things on the ground, so that a search costs what is near it and no more.
//!
//! Each thing is in one square cell, at the finest level whose cells are at least as wide as it
//! is. Cells are hashed to buckets, and a bucket is a list threaded through the entries, so
//! moving a thing allocates nothing.

use scathe_core::Vec3;

use crate::snapshot::clone_in_place;

/// The width of a cell at each level, in metres. The last holds anything in the arena.
const WIDTHS: [f64; 7] = [4.0, 16.0, 64.0, 256.0, 1024.0, 4096.0, 32768.0];

/// Covers the rounding of the exact tests that follow a search.
const SLACK: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell {
    level: usize,
    x: i32,
    z: i32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    cell: Option<Cell>,
    next: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Level {
    count: u32,
    /// The greatest girth that it has held since it was last empty.
    girth: f64,
}

/// Things are known by small numbers, their slots.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    entries: Vec<Entry>,
    /// The first slot in each bucket. There are a power of two of them.
    buckets: Vec<Option<u32>>,
    levels: [Level; WIDTHS.len()],
}

clone_in_place!(Grid { entries, buckets, levels });

impl Grid {
    /// Adds or moves a thing that reaches `girth` from its centre along either level axis.
    pub(crate) fn put(&mut self, slot: usize, centre: Vec3, girth: f32) {
        let girth = f64::from(girth);
        let level = WIDTHS.iter().position(|width| girth * 2.0 <= *width);
        let level = level.unwrap_or(WIDTHS.len() - 1);
        let line = |at: f32| line_of(f64::from(at), level);
        let cell = Cell { level, x: line(centre.x), z: line(centre.z) };
        self.make_room(slot);
        if self.entries[slot].cell != Some(cell) {
            self.remove(slot);
            self.link(slot, cell);
            self.levels[level].count += 1;
        }
        self.levels[level].girth = ordered(self.levels[level].girth, girth).1;
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        let entry = self.entries.get_mut(slot).map(std::mem::take);
        let Some(Entry { cell: Some(cell), next }) = entry else { return };
        let bucket = self.bucket(cell);
        let before = self.chain(bucket).find(|&it| self.entries[it].next == Some(slot as u32));
        match before {
            Some(before) => self.entries[before].next = next,
            None => self.buckets[bucket] = next,
        }
        let level = &mut self.levels[cell.level];
        level.count -= 1;
        if level.count == 0 {
            level.girth = 0.0;
        }
    }

    /// Visits, once each and in no fixed order, at least all that are within `margin` of a segment.
    pub(crate) fn near(&self, from: Vec3, to: Vec3, margin: f32, mut visit: impl FnMut(usize)) {
        for (level, held) in self.levels.iter().enumerate().filter(|(_, held)| held.count > 0) {
            let strip = Strip::new(from, to, f64::from(margin) + held.girth + SLACK, level);
            if strip.cells() <= self.entries.len() as f64 {
                strip.each_cell(|cell| {
                    let chain = self.chain(self.bucket(cell));
                    chain.filter(|&it| self.entries[it].cell == Some(cell)).for_each(&mut visit);
                });
            } else {
                let is_here = |&it: &usize| self.entries[it].cell.is_some_and(|c| c.level == level);
                (0..self.entries.len()).filter(is_here).for_each(&mut visit);
            }
        }
    }

    fn chain(&self, bucket: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.buckets[bucket], |&slot| self.entries[slot as usize].next)
            .map(|slot| slot as usize)
    }

    fn bucket(&self, Cell { level, x, z }: Cell) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = (u64::from(x as u32) << 32 | u64::from(z as u32)) ^ (level as u64) << 28;
        (key.wrapping_mul(GOLDEN) >> (64 - self.buckets.len().trailing_zeros())) as usize
    }

    fn link(&mut self, slot: usize, cell: Cell) {
        let bucket = self.bucket(cell);
        let next = self.buckets[bucket].replace(slot as u32);
        self.entries[slot] = Entry { cell: Some(cell), next };
    }

    fn make_room(&mut self, slot: usize) {
        if slot >= self.entries.len() {
            self.entries.resize(slot + 1, Entry::default());
        }
        if self.buckets.len() < self.entries.len() * 2 {
            self.buckets = vec![None; (self.entries.len() * 2).next_power_of_two()];
            for slot in 0..self.entries.len() {
                if let Some(cell) = self.entries[slot].cell {
                    self.link(slot, cell);
                }
            }
        }
    }
}

/// The ground within a margin of a segment, which runs from west to east.
struct Strip {
    west: (f64, f64),
    east: (f64, f64),
    margin: f64,
    level: usize,
}

impl Strip {
    fn new(from: Vec3, to: Vec3, margin: f64, level: usize) -> Self {
        let [from, to] = [from, to].map(|end| (f64::from(end.x), f64::from(end.z)));
        let (west, east) = ordered(from, to);
        Self { west, east, margin, level }
    }

    /// About how many cells it covers. It is not a number if the strip's are not.
    fn cells(&self) -> f64 {
        let length = (self.east.0 - self.west.0) + (self.east.1 - self.west.1).abs();
        let across = self.margin.abs() * 2.0 / WIDTHS[self.level] + 1.0;
        (length / WIDTHS[self.level] + across) * across
    }

    fn each_cell(&self, mut visit: impl FnMut(Cell)) {
        let Self { west, east, margin, level } = *self;
        for x in line_of(west.0 - margin, level)..=line_of(east.0 + margin, level) {
            let edge = f64::from(x) * WIDTHS[level];
            let (south, north) = ordered(
                self.z_at(edge - margin).unwrap_or(west.1),
                self.z_at(edge + WIDTHS[level] + margin).unwrap_or(east.1),
            );
            for z in line_of(south - margin, level)..=line_of(north + margin, level) {
                visit(Cell { level, x, z });
            }
        }
    }

    /// Where the segment crosses `x`, if it does so between its ends.
    fn z_at(&self, x: f64) -> Option<f64> {
        let Self { west, east, .. } = *self;
        (west.0 < x && x < east.0)
            .then(|| west.1 + (east.1 - west.1) * (x - west.0) / (east.0 - west.0))
    }
}

fn line_of(coordinate: f64, level: usize) -> i32 {
    (coordinate / WIDTHS[level]).floor() as i32
}

fn ordered<T: PartialOrd>(a: T, b: T) -> (T, T) {
    if a <= b { (a, b) } else { (b, a) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The things visited by a search round each of `side` × `side` things, three metres apart.
    fn visits_each(side: usize) -> usize {
        let place = |slot| Vec3::new((slot % side) as f32, 0.0, (slot / side) as f32) * 3.0;
        let (mut grid, mut visits) = (Grid::default(), 0);
        (0..side * side).for_each(|slot| grid.put(slot, place(slot), 0.3));
        // One giant must not widen the search among the small.
        grid.put(side * side, Vec3::ZERO, 500.0);
        for from in (0..side * side).map(place) {
            grid.near(from, from + Vec3::new(4.0, 0.0, 3.0), 2.0, |_| visits += 1);
        }
        visits / (side * side)
    }

    #[test]
    fn a_search_visits_no_more_in_a_larger_crowd_of_equal_density() {
        let (small, large) = (visits_each(20), visits_each(100));
        assert!(large <= 20 && large * 4 <= small * 5, "{small} and {large}");
    }

    #[test]
    fn a_crowd_in_rows_spreads_over_the_buckets() {
        let mut grid = Grid::default();
        for slot in 0..10_000 {
            grid.put(slot, Vec3::new((slot % 100) as f32, 0.0, (slot / 100) as f32) * 4.0, 0.3);
        }
        let longest = (0..grid.buckets.len()).map(|bucket| grid.chain(bucket).count()).max();
        assert!(longest <= Some(8), "{longest:?}");
    }
}
