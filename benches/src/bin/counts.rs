//! Prints one count of memory. It is a program of its own, so that counting slows nothing that is timed.

use scathe_core::Rules;
use scenes::{Raid, definitions};

const TICKS: usize = 200;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let size = arguments.get(1).and_then(|size| size.parse().ok());
    let count = match (arguments.first().map(String::as_str), size) {
        (Some("allocations-in-a-tick"), Some(fighters)) => {
            let mut raid = Raid::new(fighters);
            let counted = allocation_counter::measure(|| (0..TICKS).for_each(|_| _ = raid.tick()));
            counted.count_total as f64 / TICKS as f64
        }
        (Some("bytes-to-check"), Some(count)) => {
            let pack = definitions(count);
            allocation_counter::measure(|| drop(Rules::from_packs([pack]))).bytes_max as f64
        }
        _ => panic!("usage: counts allocations-in-a-tick|bytes-to-check SIZE"),
    };
    println!("{count}");
}
