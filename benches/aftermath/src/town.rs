//! One connected town of any size: a ring of quarters, whose people work and drink next door too,
//! so that news and grudges can travel all the way round.

use std::error::Error;

use scathe_aftermath::{Aftermath, Command, NewPerson, NewPlace, PersonId, PlaceId, Trait};
use scathe_core::Rules;

type Built<T> = Result<T, Box<dyn Error>>;

const QUARTER: usize = 20;
const HOUSEHOLD: usize = 4;

struct Quarter {
    inn: PlaceId,
    path: PlaceId,
    wood: PlaceId,
    /// The first is a bakehouse.
    work: [PlaceId; 3],
}

pub(crate) fn build(rules: &Rules, people: usize) -> Built<Aftermath> {
    let (mut town, mut rng) = (Aftermath::new(rules, 1), fastrand::Rng::with_seed(1));
    let quarters =
        (0..people / QUARTER).map(|n| quarter(&mut town, n)).collect::<Built<Vec<_>>>()?;

    let mut folk = Vec::new();
    for household in 0..people / HOUSEHOLD {
        let home = place(&mut town, format!("house {household}"), &["home"], &[])?;
        for n in household * HOUSEHOLD..(household + 1) * HOUSEHOLD {
            let mut nearby = || &quarters[(n / QUARTER + rng.usize(..2)) % quarters.len()];
            let (own, job, local) = (&quarters[n / QUARTER], nearby(), nearby());
            let haunts = [own.path, job.work[n % 3], own.work[0], local.inn, own.wood];
            folk.push(town.add_person(person(rules, n, haunts, &mut rng)?.living_at(home))?);
        }
    }
    acquaint(&mut town, &folk, &mut rng)?;
    Ok(town)
}

fn place(town: &mut Aftermath, name: String, kinds: &[&str], stock: &[&str]) -> Built<PlaceId> {
    let mut new = NewPlace::new(name);
    for kind in kinds {
        new = new.tagged(town.rules().id(&format!("village:place.{kind}"))?);
    }
    for item in stock {
        new = new.stocking(town.rules().id(&format!("village:{item}"))?, 2 * QUARTER as u16);
    }
    Ok(town.add_place(new)?)
}

fn quarter(town: &mut Aftermath, n: usize) -> Built<Quarter> {
    let mut add =
        |name, kinds: &[&str], stock: &[&str]| place(town, format!("{name} {n}"), kinds, stock);
    Ok(Quarter {
        inn: add("inn", &["inn"], &["stew", "ale"])?,
        path: add("path", &["path"], &[])?,
        wood: add("wood", &["wild"], &[])?,
        work: [
            add("bakehouse", &["work", "bakehouse"], &["bread"])?,
            add("mill", &["work"], &[])?,
            add("field", &["work"], &[])?,
        ],
    })
}

/// One in four keeps to the house of an evening, one in seven is sly, and each quarter has one of the watch.
fn person(
    rules: &Rules,
    n: usize,
    haunts: [PlaceId; 5],
    rng: &mut fastrand::Rng,
) -> Built<NewPerson> {
    use Trait::*;
    let routine = rules.id(if n % 4 == 1 { "village:homebody" } else { "village:worker" })?;
    let mut new = NewPerson::new(format!("person {n}")).following(routine, haunts);
    for which in [Temper, Nerve, Might, Forgiveness, Wariness, Skill] {
        new = new.with_trait(which, rng.f32());
    }
    Ok(match n {
        _ if n.is_multiple_of(QUARTER) => new.of_the_watch(),
        _ if n.is_multiple_of(7) => new.tagged(rules.id("village:sly")?),
        _ => new,
    })
}

/// Everybody is fond of their household, and dislikes two neighbours.
fn acquaint(town: &mut Aftermath, folk: &[PersonId], rng: &mut fastrand::Rng) -> Built<()> {
    for (n, &who) in folk.iter().enumerate() {
        let rivals = [(); 2].map(|()| (folk[(n + rng.usize(1..QUARTER)) % folk.len()], -0.4));
        let kin = folk[n - n % HOUSEHOLD..][..HOUSEHOLD].iter().map(|&other| (other, 0.7));
        for (other, liking) in rivals.into_iter().chain(kin).filter(|&(other, _)| other != who) {
            town.run(Command::SetLiking { who, other, liking })?;
        }
    }
    Ok(())
}
