//! A short, seeded run of each target, which shows that it still reaches what it is for.

use fastrand::Rng;

/// Some inputs with one edit must be accepted, and some with many must be refused.
fn try_out(target: fn(&[u8]) -> bool) {
    let mut chance = Rng::with_seed(1);
    let mut accepted = |edits: usize| {
        let mut input = vec![0; 3 + 7 * edits];
        (0..16)
            .filter(|_| {
                chance.fill(&mut input);
                // A few packs, since each takes a while to load.
                input[0] = chance.choice([0, 0, 3, 7]).unwrap();
                target(&input)
            })
            .count()
    };
    let (with_one, with_many) = (accepted(1), accepted(8));
    assert!(with_one > 0 && with_many < 16, "{with_one} and {with_many} of 16");
}

macro_rules! targets {
    ($($target:ident),*) => {
        mod accepts_some_edits_and_refuses_others {
            $(#[test]
            fn $target() {
                super::try_out(crate::$target);
            })*
        }
    };
}

targets!(aftermath, arena, client, formula, pack, record, replay, replica, server, world);
