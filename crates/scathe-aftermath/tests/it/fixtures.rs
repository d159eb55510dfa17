//! A save of each released format, which every later build must load.

use std::path::PathBuf;

use scathe_aftermath::*;
use scathe_core::{Pack, Rules};

use crate::town::*;

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../tests/fixtures/format-1", name].iter().collect()
}

fn fixed_rules() -> Rules {
    load([Pack::read(path("town")).unwrap()]).unwrap()
}

/// A morning with a reported assault, a trap, a poisoning that has yet to tell and a fight under way.
fn morning(rules: &Rules) -> Aftermath {
    let mut town = Town::new(rules, 1);
    let [ada, bert, cal] = town.cast(["Ada", "Bert", "Cal"]);
    town.admit(NewPerson::new("Guard").of_the_watch());
    town.admit(NewPerson::new("Dot").following(town.id("t:day"), [town.inn]));
    town.wait(9 * HOUR);
    town.strike(ada, bert, 0.3);
    town.run(Doing::new(bert, Deed::Set(town.id("t:snare"))).to(ada).seen_by([cal]));
    town.run(Doing::new(bert, town.bane(2)).to(cal).seen_by([]));
    town.eat(cal).unwrap();
    town.run(Doing::new(ada, Deed::Fight).to(cal));
    town.it
}

#[test]
#[ignore = "it writes the fixture of a new format"]
fn write_the_fixture() {
    // That of a released format is never written over.
    let mut file = std::fs::File::create_new(path("aftermath.save")).unwrap();
    std::io::Write::write_all(&mut file, &morning(&fixed_rules()).save()).unwrap();
}

#[test]
fn an_aftermath_of_format_1_loads_as_it_was_and_goes_on() {
    let rules = fixed_rules();
    let save = std::fs::read(path("aftermath.save")).unwrap();
    let (mut loaded, mut steady) = (Aftermath::load(&rules, &save).unwrap(), morning(&rules));
    for name in ["harms", "reports", "traps_set", "doses", "fights"] {
        assert!(loaded.totals().get(name) > Some(0), "{name}");
    }
    for _ in 0..48 {
        assert_eq!(loaded.hash(), steady.hash());
        [&mut loaded, &mut steady].into_iter().for_each(|it| it.advance(HOUR).unwrap());
    }
}
