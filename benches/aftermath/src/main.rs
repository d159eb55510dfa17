//! Runs the village pack's routines and pursuits for a game year, for 1,000 people and for 10,000.

mod town;

use std::error::Error;
use std::time::{Duration, Instant};

use scathe_aftermath::Aftermath;
use scathe_core::{Extensions, Rules};

const SIZES: [usize; 2] = [1_000, 10_000];
const YEAR_IN_DAYS: u32 = 365;

/// The days that one town runs before the other has its turn, so that both meet the same load on the machine.
const TURN_IN_DAYS: u32 = 5;

struct Entrant {
    town: Aftermath,
    spent: Duration,
    /// The size of its save halfway through the year.
    midyear_bytes: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs/village");
    let rules = Rules::load_with([pack], &scathe_aftermath::extend(Extensions::new()))?;
    let mut entrants = Vec::new();
    for people in SIZES {
        entrants.push(Entrant {
            town: town::build(&rules, people)?,
            spent: Duration::ZERO,
            midyear_bytes: 0,
        });
    }

    let (turns, mut events) = (YEAR_IN_DAYS / TURN_IN_DAYS, Vec::new());
    for turn in 0..turns {
        for Entrant { town, spent, midyear_bytes } in &mut entrants {
            let start = Instant::now();
            town.advance(TURN_IN_DAYS * 24 * 60)?;
            town.take_events(&mut events);
            *spent += start.elapsed();
            if turn == turns / 2 {
                *midyear_bytes = town.save().len();
            }
        }
    }

    println!("people  seconds  ratio   harms  fights  rumours  bytes a person, midyear and end");
    for Entrant { town, spent, midyear_bytes } in &entrants {
        let (people, seconds) = (town.people().len(), spent.as_secs_f64());
        let ratio = spent.div_duration_f64(entrants[0].spent);
        let [harms, fights, rumours] =
            ["harms", "fights", "rumours"].map(|name| town.totals().get(name).unwrap_or(0));
        let (midyear, end) = (midyear_bytes / people, town.save().len() / people);
        println!(
            "{people:6}  {seconds:7.2}  {ratio:5.1}  {harms:6}  {fights:6}  {rumours:7}  {midyear}, {end}"
        );
    }
    Ok(())
}
