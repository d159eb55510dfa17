//! Which actors have something due, found without looking at the others.

use crate::LoadError;
use crate::keeping::{Column, append, describe};

use super::Tick;

const BUCKETS: usize = 1024;
const NONE: u32 = u32::MAX;

/// One alarm per actor, in lists by due tick.
///
/// An alarm may ring early: the actor finds nothing due and sets it again. The order within a list
/// depends on history and decides nothing, so only the due ticks are serialised.
#[derive(Debug)]
pub(crate) struct Wheel {
    first: Vec<u32>,
    alarms: Vec<Alarm>,
}

#[derive(Clone, Copy, Debug)]
struct Alarm {
    due: Tick,
    previous: u32,
    next: u32,
}

const UNSET: Alarm = Alarm { due: Tick::NEVER, previous: NONE, next: NONE };

fn bucket(tick: Tick) -> usize {
    (tick.0 % BUCKETS as u64) as usize
}

impl Wheel {
    /// Makes the alarm of the actor at `index` ring at `due`, unless it rings sooner.
    #[inline]
    pub(crate) fn wake_by(&mut self, index: usize, due: Tick) {
        if due >= self.alarms.get(index).map_or(Tick::NEVER, |alarm| alarm.due) {
            return;
        }
        if index >= self.alarms.len() {
            self.alarms.resize(index + 1, UNSET);
        }
        self.unset(index);
        let next = std::mem::replace(&mut self.first[bucket(due)], index as u32);
        if let Some(alarm) = self.alarms.get_mut(next as usize) {
            alarm.previous = index as u32;
        }
        self.alarms[index] = Alarm { due, previous: NONE, next };
    }

    pub(crate) fn unset(&mut self, index: usize) {
        let Some(alarm) = self.alarms.get_mut(index) else { return };
        let Alarm { due, previous, next } = std::mem::replace(alarm, UNSET);
        if due == Tick::NEVER {
            return;
        }
        match self.alarms.get_mut(previous as usize) {
            Some(alarm) => alarm.next = next,
            None => self.first[bucket(due)] = next,
        }
        if let Some(alarm) = self.alarms.get_mut(next as usize) {
            alarm.previous = previous;
        }
    }

    /// Unsets the alarms for `now`, and lists their actors' indices in order.
    pub(crate) fn ring(&mut self, now: Tick, woken: &mut Vec<u32>) {
        woken.clear();
        let mut index = self.first[bucket(now)];
        while let Some(&Alarm { due, next, .. }) = self.alarms.get(index as usize) {
            if due <= now {
                self.unset(index as usize);
                woken.push(index);
            }
            index = next;
        }
        woken.sort_unstable();
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.first.clone_from(&other.first);
        self.alarms.clone_from(&other.alarms);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.first[..]) + size_of_val(&self.alarms[..])
    }
}

impl Wheel {
    fn due(&self, index: usize) -> Option<Tick> {
        self.alarms.get(index).map(|alarm| alarm.due).filter(|&due| due != Tick::NEVER)
    }
}

impl Column for Wheel {
    fn write(&self, index: usize, out: &mut Vec<u8>) {
        self.due(index).inspect(|due| append(due, out));
    }

    fn read(&mut self, index: usize, bytes: &[u8]) -> Result<(), LoadError> {
        self.wake_by(index, postcard::from_bytes(bytes).map_err(|_| LoadError::Damaged)?);
        Ok(())
    }

    fn describe(&self, index: usize) -> serde_json::Value {
        describe(&self.due(index))
    }
}

impl Default for Wheel {
    fn default() -> Self {
        Self { first: vec![NONE; BUCKETS], alarms: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_alarm_rings_once_at_the_soonest_tick_asked(
            asked in prop::collection::vec((0..8usize, 1..2500u64), 0..40),
        ) {
            let mut wheel = Wheel::default();
            asked.iter().for_each(|&(index, due)| wheel.wake_by(index, Tick(due)));
            let soonest = |index| asked.iter().filter(|a| a.0 == index as usize).map(|a| a.1).min();
            let mut woken = Vec::new();
            for now in 1..2500 {
                wheel.ring(Tick(now), &mut woken);
                let expected: Vec<u32> = (0..8).filter(|&i| soonest(i) == Some(now)).collect();
                prop_assert_eq!(&woken, &expected);
            }
        }
    }
}
