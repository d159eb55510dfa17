//! A random actor hits another: a critical roll, the damage formula, armour, a resistance, health
//! and one event. Times are per hit. No peer has a damage pipeline.

use fastrand::Rng;
use harness::{Contender, Contest};
use scathe_core::{EventKind, Hit, World};

use super::{ACTORS, Measured, formula};
use crate::stage::{id, read, set_base, world_of};

const HITS: usize = 50_000;
/// Ours steps and takes its events after this many, as a game would.
const HITS_IN_A_TICK: usize = 100;
/// Enough that nobody dies.
const HEALTH: f32 = 50_000.0;
const CRITICAL_CHANCE: f32 = 0.25;

pub(super) fn measure() -> Measured {
    let inputs = Inputs::new();
    Contest::new(HITS, floor(&inputs)).ours(ours(&inputs)).within(1e-5).run()
}

struct Inputs {
    fighters: Vec<Fighter>,
    swings: Vec<Swing>,
}

#[derive(Clone, Copy)]
struct Fighter {
    damage: f32,
    strength: f32,
    /// What a critical hit adds, in percent.
    critical_damage: f32,
    /// Scales damage taken by 100 / (100 + armour).
    armour: f32,
    /// The fraction of damage taken that is then resisted.
    resistance: f32,
}

#[derive(Clone, Copy)]
struct Swing {
    attacker: usize,
    victim: usize,
}

/// What a hit's event tells the game.
struct Landed {
    amount: f32,
    critical: bool,
}

/// What a contender's rounds leave to be checked.
#[derive(Default)]
struct Log {
    /// One for each swing of the latest round, in order.
    landed: Vec<Landed>,
    dealt_in_all_rounds: f64,
}

impl Inputs {
    fn new() -> Self {
        let mut rng = Rng::with_seed(3);
        let fighter = |_| Fighter {
            damage: rng.u8(5..50).into(),
            strength: rng.u8(0..100).into(),
            critical_damage: rng.u8(50..150).into(),
            armour: rng.u8(0..200).into(),
            resistance: f32::from(rng.u8(0..50)) / 100.0,
        };
        let fighters = (0..ACTORS).map(fighter).collect();
        let swing = |_| {
            let attacker = rng.usize(..ACTORS);
            Swing { attacker, victim: (attacker + rng.usize(1..ACTORS)) % ACTORS }
        };
        Self { fighters, swings: (0..HITS).map(swing).collect() }
    }

    /// Each contender rolls its own dice, so the results are what luck does not change: every
    /// amount without its critical bonus, the share of critical hits to the nearest 5%, and the
    /// health that was lost for each point that events reported.
    fn results(&self, log: &mut Log, healths: impl Iterator<Item = f32>) -> Vec<f64> {
        let criticals = log.landed.iter().filter(|hit| hit.critical).count();
        log.dealt_in_all_rounds += log.landed.iter().map(|hit| f64::from(hit.amount)).sum::<f64>();
        let lost: f64 = healths.map(|health| f64::from(HEALTH - health)).sum();
        let totals = [
            (criticals as f64 / HITS as f64 * 20.0).round() / 20.0,
            lost / log.dealt_in_all_rounds,
        ];

        let plain = |(hit, swing): (Landed, &Swing)| {
            let bonus = self.fighters[swing.attacker].critical_damage / 100.0;
            f64::from(if hit.critical { hit.amount / (1.0 + bonus) } else { hit.amount })
        };
        log.landed.drain(..).zip(&self.swings).map(plain).chain(totals).collect()
    }
}

fn floor(inputs: &Inputs) -> Contender<'_> {
    struct Actor {
        stats: Fighter,
        health: f32,
    }

    let actors = inputs.fighters.iter().map(|&stats| Actor { stats, health: HEALTH }).collect();
    let mut rng = Rng::with_seed(4);
    let round = move |(actors, log): &mut (Vec<Actor>, Log)| {
        for &Swing { attacker, victim } in &inputs.swings {
            let Fighter { damage, strength, critical_damage, .. } = actors[attacker].stats;
            let critical = rng.f32() < CRITICAL_CHANCE;
            let raw = formula::hard_coded(&[damage, strength, critical.into(), critical_damage]);
            let Actor { stats, health } = &mut actors[victim];
            let amount = raw * (100.0 / (100.0 + stats.armour)) * (1.0 - stats.resistance);
            *health = (*health - amount).max(0.0);
            log.landed.push(Landed { amount, critical });
        }
    };
    Contender::new((actors, Log::default()), round, |(actors, log)| {
        inputs.results(log, actors.iter().map(|actor| actor.health))
    })
}

/// Each hit goes through the whole default pipeline.
fn ours(inputs: &Inputs) -> Contender<'_> {
    let (mut world, actors) = world_of("bench:fighter", ACTORS);
    for (&actor, fighter) in actors.iter().zip(&inputs.fighters) {
        set_base(&mut world, actor, "bench:damage", fighter.damage);
        set_base(&mut world, actor, "bench:strength", fighter.strength);
        set_base(&mut world, actor, "bench:critical_damage", fighter.critical_damage);
        set_base(&mut world, actor, "core:armour", fighter.armour);
        set_base(&mut world, actor, "bench:resistance", fighter.resistance);
    }
    let (swing, health) = (id(&world, "bench:swing"), id(&world, "core:health"));
    let (fighters, mut events) = (actors.clone(), Vec::new());
    let round = move |(world, log): &mut (World, Log)| {
        for swings in inputs.swings.chunks(HITS_IN_A_TICK) {
            for &Swing { attacker, victim } in swings {
                let hit = Hit::new(fighters[victim], swing, 0.0).by(fighters[attacker]);
                world.hit(hit, &()).expect("both are here");
            }
            world.step(&());
            world.take_events(&mut events);
            log.landed.extend(events.iter().filter_map(|event| match &event.kind {
                EventKind::Hit(hit) => Some(Landed { amount: hit.amount, critical: hit.critical }),
                _ => None,
            }));
        }
    };
    Contender::new((world, Log::default()), round, move |(world, log)| {
        inputs.results(log, actors.iter().map(|&actor| read(world, actor, health)))
    })
}
