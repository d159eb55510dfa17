//! Random fights: generated rules, a host, and a game that sends whatever comes to mind.

pub(crate) mod content;

use fastrand::Rng;
use scathe_core::data::Record;
use scathe_core::*;

use content::{ABILITIES, EFFECTS, ITEMS, PLAIN_STATS, RESOURCES, TAGS};

/// Bodies that stand still, a metre apart along the way they all face.
#[derive(Clone, Default)]
pub(crate) struct Queue(pub Vec<ActorId>);

impl Queue {
    fn bodies(&self) -> impl Iterator<Item = (ActorId, Vec3)> {
        self.0.iter().zip(0..).map(|(&actor, place)| (actor, Vec3::FORWARD * (place % 6) as f32))
    }
}

impl Host for Queue {
    fn pose(&self, actor: ActorId, _: u32) -> Option<Pose> {
        let (_, position) = self.bodies().find(|(body, _)| *body == actor)?;
        Some(Pose::new(position, Vec3::FORWARD).with_eye_height(1.5))
    }

    fn overlap(&self, area: &Area, _: u32, found: &mut Vec<Contact>) {
        let touched = self.bodies().filter(|(_, feet)| area.touches(*feet, 0.3, 1.8));
        found.extend(touched.map(|(actor, feet)| Contact::new(actor, feet.distance(area.origin))));
    }

    fn trace(&self, ray: &Ray, _: u32, found: &mut Vec<Contact>) -> Option<f32> {
        let along =
            self.bodies().map(|(actor, feet)| (actor, (feet - ray.origin).dot(ray.direction)));
        found.extend(
            along
                .filter(|(_, along)| *along > 0.0)
                .map(|(actor, along)| Contact::new(actor, along)),
        );
        None
    }
}

/// One turn of a game: a command, or with `None` a step.
pub(crate) type Turn = Option<Command>;

#[derive(Clone)]
pub(crate) struct Fight {
    pub world: World,
    pub host: Queue,
    rng: Rng,
}

/// Runs `check` on a fresh fight for each seed. `SEEDS` in the environment asks for more.
pub(crate) fn for_each_fight(seeds: u64, check: impl Fn(Fight)) {
    let seeds = std::env::var("SEEDS").map_or(seeds, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        check(Fight::new(seed));
    }
}

pub(crate) fn rules(seed: u64) -> Rules {
    Rules::from_packs([content::pack(seed)]).unwrap_or_else(|faults| panic!("{faults}"))
}

impl Fight {
    pub(crate) fn new(seed: u64) -> Self {
        let mut fight = Self {
            world: World::new(&rules(seed), seed),
            host: Queue::default(),
            rng: Rng::with_seed(seed),
        };
        for player in 0..5 {
            let spawn = Spawn::new(fight.any("k", 3));
            fight.play(Some(
                if player < 2 { spawn.played_by(PlayerId(player)) } else { spawn }.into(),
            ));
        }
        fight.events();
        fight
    }

    pub(crate) fn id<T: Record>(&self, key: &str) -> Id<T> {
        self.world.rules().id(key).unwrap()
    }

    fn any<T: Record>(&mut self, letter: &str, count: usize) -> Id<T> {
        let key = format!("g:{letter}{}", self.rng.usize(..count));
        self.id(&key)
    }

    fn stat(&mut self, keys: &[&str]) -> StatId {
        let key = keys[self.rng.usize(..keys.len())];
        self.id(key)
    }

    /// One of the latest bodies, which may be dead or gone.
    pub(crate) fn actor(&mut self) -> ActorId {
        *self.rng.choice(self.host.0.iter().rev().take(7)).unwrap()
    }

    fn number(&mut self) -> f32 {
        match self.rng.u8(..40) {
            0 => {
                self.rng.choice([f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, -0.0, 1e-40]).unwrap()
            }
            _ => self.rng.f32() * 24.0 - 4.0,
        }
    }

    pub(crate) fn hit(&mut self) -> Hit {
        let key = self.rng.choice(["g:cut", "g:burn"]).unwrap();
        Hit::new(self.actor(), self.id(key), self.number()).by(self.actor())
    }

    pub(crate) fn next_turn(&mut self) -> Turn {
        let (actor, other, ticks) = (self.actor(), self.actor(), self.rng.u32(..9));
        let (effect, ability): (EffectId, AbilityId) =
            (self.any("e", EFFECTS), self.any("a", ABILITIES));
        Some(match self.rng.u8(..48) {
            0..14 => return None,
            14..19 => self.hit().into(),
            19..25 => Application::new(actor, effect).by(other).at_level(self.number()).into(),
            25..30 => Activation::new(actor, ability).at(other).held_for(ticks).into(),
            30 | 31 => Command::Equip {
                actor,
                slot: self.any("s", 2),
                stack: self.any::<ItemDef>("i", ITEMS).into(),
            },
            32 => Command::Unequip { actor, slot: self.any("s", 2) },
            33 => Heal::new(actor, self.number()).by(other).into(),
            34 => Command::RemoveEffect { actor, which: effect.into(), stacks: None },
            35 => Command::GrantTag { actor, tag: self.any("t.n", TAGS) },
            36 | 37 => Command::RevokeTag { actor, tag: self.any("t.n", TAGS) },
            38 => Command::SetBase {
                actor,
                stat: self.stat(&PLAIN_STATS[..3]),
                value: Some(self.number()),
            },
            39 => Command::ChangeResource {
                actor,
                stat: self.stat(&RESOURCES),
                change: -self.number(),
                by: Some(other),
            },
            40 | 41 => Command::Revive { actor, fraction: 1.0 },
            42 => Command::AdvanceClock { actor, clock: self.id("g:turn") },
            43 => Command::SetOwner { actor, owner: self.rng.bool().then_some(other) },
            44 => Command::RefundCooldown { actor, ability, ticks },
            45 => Command::ReportWall { actor },
            46 => Spawn::new(self.any("k", 3)).into(),
            _ if self.rng.u8(..4) == 0 => Command::Despawn { actor },
            _ => Placing::new(self.any("z", 2), Vec3::FORWARD).by(actor).into(),
        })
    }

    pub(crate) fn play(&mut self, turn: Turn) -> Option<Result<Outcome, Refusal>> {
        let Some(command) = turn else {
            self.world.step(&self.host);
            return None;
        };
        let is_body = matches!(command, Command::Spawn(_));
        let result = self.world.run(command, &self.host);
        if let (Ok(Outcome::Actor(actor)), true) = (&result, is_body) {
            self.host.0.push(*actor);
        }
        Some(result)
    }

    pub(crate) fn play_on(&mut self, turns: usize) {
        for _ in 0..turns {
            let turn = self.next_turn();
            self.play(turn);
        }
    }

    pub(crate) fn events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.world.take_events(&mut events);
        events
    }

    /// All that the world has to tell, and its hash.
    pub(crate) fn news(&mut self) -> (Vec<Event>, Vec<Request>, u64) {
        let mut requests = Vec::new();
        self.world.take_requests(&mut requests);
        (self.events(), requests, self.world.hash())
    }

    /// Every stat of every actor.
    pub(crate) fn stats(&self) -> impl Iterator<Item = (ActorRef<'_>, StatId, f32)> {
        self.world.actors().flat_map(|actor| {
            self.world
                .rules()
                .declared()
                .map(move |(stat, _)| (actor, stat, actor.stat(stat).unwrap()))
        })
    }
}
