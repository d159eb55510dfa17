//! Simulation testing: generated content, a storm of commands, rollbacks, saves and reloads, with every rule
//! that always holds checked on every tick. `cargo xtask soak` runs it for long.

mod invariants;
mod round;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use round::Round;

/// The ticks that are played from one seed, before the next takes over.
const ROUND: u64 = 500;

/// Failed rounds after which a long run gives up.
const PATIENCE: usize = 200;

#[test]
fn every_rule_holds_on_every_tick() {
    for seed in 0..10 {
        println!("cargo xtask soak --seed {seed} --ticks 60");
        let mut round = Round::new(seed);
        (0..60).for_each(|_| round.tick());
        round.finish();
    }
}

/// Where the latest panic was raised, and what it said.
static PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

/// Goes on after a failure, and reports the first at each place in the code, and any that is quicker to reach.
///
/// A run of one round, as a reproduction is, prints all that happens.
#[test]
#[ignore = "`cargo xtask soak` runs it"]
fn long_run() {
    let number = |name| std::env::var(name).map_or(0, |text| text.parse::<u64>().unwrap());
    let (first, ticks) = (number("SOAK_SEED"), number("SOAK_TICKS"));
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|info| {
        let place = info.location().map(ToString::to_string).unwrap_or_default();
        *PANIC.lock().unwrap() = (place, info.payload_as_str().unwrap_or_default().to_owned());
    }));

    let (mut seed, mut played, mut failed, mut quickest) =
        (first, 0, 0, BTreeMap::<String, u64>::new());
    while played < ticks && failed < PATIENCE {
        let (length, mut reached) = (ROUND.min(ticks - played), 0u64);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut round = Round::new(seed);
            round.is_told = ticks <= ROUND;
            while reached < length {
                reached += 1;
                round.tick();
            }
            round.finish();
        }));
        if outcome.is_err() {
            let (place, message) = PANIC.lock().unwrap().clone();
            if quickest.get(&place).is_none_or(|&known| reached * 2 < known) {
                let again = format!("cargo xtask soak --seed {seed} --ticks {}", reached.max(1));
                println!("failed at {place}: {message}\n  to reproduce: {again}\n");
                quickest.insert(place, reached);
            }
            failed += 1;
        }
        (played, seed) = (played + reached.max(1), seed.wrapping_add(1));
        if seed.is_multiple_of(100) {
            println!("{played} ticks, {failed} rounds failed, next seed {seed}");
        }
    }
    panic::set_hook(usual_hook);
    println!("{played} ticks from seed {first}: {failed} rounds failed");
    assert_eq!(failed, 0);
}
