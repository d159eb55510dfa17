//! Copies actors with six stats and five effects into a reused snapshot. Times are per snapshot,
//! and the results are the stats as the copy has them.

use std::hint::black_box;
use std::rc::Rc;

use harness::{Contender, Contest};
use scathe_core::Snapshot;

use super::{ACTORS, Measured};
use crate::crowd::{AN_HOUR, Crowd, Floor, Ours, Peer, Sheet, Simulation, flatten};

const SNAPSHOTS: usize = 10;
/// What the floor allows for an actor's state.
const ACTOR_BYTES: usize = 512;

pub(super) fn measure() -> Measured {
    let crowd = Crowd::new(ACTORS, AN_HOUR, None);
    let (copier, mut snapshot) = (crowd.start::<Ours>(), Snapshot::new());
    copier.copy_into(&mut snapshot);
    let times =
        Contest::new(SNAPSHOTS, floor(&crowd)).ours(ours(copier)).peer(peer(&crowd)).run()?;
    Ok(times.with("bytes_per_actor", Some(snapshot.bytes() as f64 / ACTORS as f64)))
}

fn copying<'a, S: 'a>(
    snapshot: S,
    mut copy_into: impl FnMut(&mut S) + 'a,
    mut read: impl FnMut(&S) -> Vec<Sheet> + 'a,
) -> Contender<'a> {
    let round = move |snapshot: &mut S| (0..SNAPSHOTS).for_each(|_| copy_into(black_box(snapshot)));
    Contender::new(snapshot, round, move |snapshot| flatten(read(snapshot)))
}

fn floor(crowd: &Crowd) -> Contender<'_> {
    type Row = (Sheet, [u8; ACTOR_BYTES - size_of::<Sheet>()]);

    let sheets = crowd.start::<Floor>().sheets();
    let rows: Vec<Row> = sheets.into_iter().map(|sheet| (sheet, [1; _])).collect();
    let copy_into = move |snapshot: &mut Vec<Row>| {
        snapshot.resize(rows.len(), (Sheet::default(), [0; _]));
        snapshot.copy_from_slice(&rows);
    };
    copying(Vec::new(), copy_into, |snapshot| snapshot.iter().map(|row| row.0).collect())
}

/// All state is copied, the effects and their timers included.
fn ours(copier: Ours) -> Contender<'static> {
    let copier = Rc::new(copier);
    let reader = Rc::clone(&copier);
    copying(
        Snapshot::new(),
        move |snapshot| copier.copy_into(snapshot),
        move |snapshot| reader.sheets_in(snapshot),
    )
}

/// The peer copies attributes with their modifiers, and health. It is spared the effects'
/// entities and timers, which a real rollback would also need.
fn peer(crowd: &Crowd) -> Contender<'_> {
    let mut peer = crowd.start::<Peer>();
    copying(
        Vec::new(),
        move |snapshot| peer.copy_into(snapshot),
        |snapshot| snapshot.iter().map(Peer::sheet).collect(),
    )
}
