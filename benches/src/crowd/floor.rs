//! The crowd in plain arrays, which every tick scans from end to end.

use std::hint::black_box;

use super::{BASE, BONUS, Crowd, DOSE, Effect, HEALTH, Kind, Noticed, STATS, Sheet, Simulation};

const NEVER: u32 = u32::MAX;
/// How many actors the scan rules out at once. The compiler does that with vector instructions.
const BLOCK: usize = 32;

pub(crate) struct Floor {
    now: u32,
    period: Option<u32>,
    health: Vec<f32>,
    next_dose: Vec<u32>,
    next_expiry: Vec<u32>,
    actors: Vec<Actor>,
}

/// What only an expiry touches. An effect has the slot of its stat, or the last if it damages.
#[derive(Clone)]
struct Actor {
    stats: [f32; STATS.len()],
    ends: [u32; STATS.len()],
    lasts: [u32; STATS.len()],
}

const DAMAGE_SLOT: usize = STATS.len() - 1;

impl Floor {
    fn deal_doses(&mut self, period: u32) {
        let now = self.now;
        for (health, next_dose) in self.health.iter_mut().zip(&mut self.next_dose) {
            let due = *next_dose == now;
            *health -= if due { DOSE } else { 0.0 };
            *next_dose += if due { period } else { 0 };
        }
    }

    fn renew_expired(&mut self, noticed: &mut Noticed) {
        let (now, damaged) = (self.now, self.period.is_some());
        let blocks = self.next_expiry.chunks_mut(BLOCK).zip(self.actors.chunks_mut(BLOCK));
        for (expiries, actors) in blocks {
            // `any` would stop early, which keeps the loop from being vectorised.
            if !expiries.iter().fold(false, |due, &expiry| due | (expiry == now)) {
                continue;
            }
            for (expiry, actor) in expiries.iter_mut().zip(actors).filter(|(at, _)| **at == now) {
                for slot in 0..STATS.len() {
                    if actor.ends[slot] != now {
                        continue;
                    }
                    noticed.expiries += 1;
                    actor.ends[slot] += actor.lasts[slot];
                    if !(damaged && slot == DAMAGE_SLOT) {
                        for change in [-BONUS, BONUS] {
                            actor.stats[slot] += change;
                            noticed.read(black_box(actor.stats[slot]));
                        }
                    }
                }
                *expiry = actor.ends.into_iter().fold(NEVER, u32::min);
            }
        }
    }
}

impl Simulation for Floor {
    fn new(crowd: &Crowd) -> Self {
        let actor = Actor { stats: [BASE; _], ends: [NEVER; _], lasts: [0; _] };
        Self {
            now: 0,
            period: crowd.period,
            health: vec![HEALTH; crowd.actors],
            next_dose: vec![NEVER; crowd.actors],
            next_expiry: vec![NEVER; crowd.actors],
            actors: vec![actor; crowd.actors],
        }
    }

    fn apply(&mut self, Effect { actor: index, kind, lasts }: Effect) {
        let actor = &mut self.actors[index];
        let slot = match kind {
            Kind::Buff { stat } => {
                actor.stats[stat] += BONUS;
                stat
            }
            Kind::Damage { period } => {
                self.next_dose[index] = self.now + period;
                DAMAGE_SLOT
            }
        };
        (actor.ends[slot], actor.lasts[slot]) = (self.now + lasts, lasts);
        self.next_expiry[index] = self.next_expiry[index].min(actor.ends[slot]);
    }

    fn tick(&mut self, noticed: &mut Noticed) {
        self.now += 1;
        if let Some(period) = self.period {
            self.deal_doses(period);
        }
        self.renew_expired(noticed);
    }

    fn sheets(&mut self) -> Vec<Sheet> {
        let actors = self.actors.iter().zip(&self.health);
        actors.map(|(actor, &health)| Sheet { health, stats: actor.stats }).collect()
    }
}
