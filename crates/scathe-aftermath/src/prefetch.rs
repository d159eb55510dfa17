//! Asking the processor for the rows that the next entries of the agenda will read.
//!
//! A large town does not fit its caches, and each choice would wait for one row after another.
//! These are only hints, and change no result.

use crate::PersonId;
use crate::people::Person;
use crate::places::Place;
use crate::state::State;
use crate::time::Due;

const CACHE_LINE: usize = 64;

/// How many entries ahead a person's row is asked for, so that it has come when it is read for more.
const LEAD: usize = 4;

/// To be called before the entry `at` is carried out.
#[inline]
pub(crate) fn ahead_of(state: &State, entries: &[Due], at: usize) {
    let person = |at: usize| entries.get(at).and_then(|due| due.person());
    let first = if at == 0 { 0 } else { at + LEAD };
    for who in (first..=at + LEAD).filter_map(person) {
        fetch_start(&state[who], Person::OFTEN_READ);
        fetch(&state.presence[who]);
    }
    if let Some(who) = person(at + 1) {
        surroundings(state, who);
    }
}

#[inline]
fn surroundings(state: &State, who: PersonId) {
    let person = &state[who];
    person.ties.pressing(state.now).for_each(fetch);
    person.ailments.iter().for_each(fetch);
    person.haunts.iter().for_each(|haunt| fetch(&state.place_tags[haunt.index()]));
    person.home.inspect(|&home| fetch(&state[home].goods));
    state.presence[who].place.inspect(|&here| fetch_start(&state[here], Place::OFTEN_READ));
}

#[inline]
fn fetch<T>(row: &T) {
    fetch_start(row, 1);
}

#[inline]
fn fetch_start<T>(row: &T, bytes: usize) {
    for offset in (0..bytes).step_by(CACHE_LINE) {
        let line = std::ptr::from_ref(row).wrapping_byte_add(offset);
        branches::prefetch_read_data::<T, 0>(line);
    }
}
