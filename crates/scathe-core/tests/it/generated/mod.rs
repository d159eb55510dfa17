//! Random fights: generated rules, a host, and a game that sends whatever comes to mind.

pub(crate) mod content;
mod storm;
mod writer;

use fastrand::Rng;
use scathe_core::data::Record;
use scathe_core::*;

/// Bodies that stand still, a metre apart along the way they all face.
#[derive(Clone, Default)]
pub(crate) struct Queue(pub Vec<ActorId>);

impl Queue {
    fn bodies(&self) -> impl Iterator<Item = (ActorId, Vec3)> {
        self.0.iter().map(|&actor| (actor, Vec3::FORWARD * (actor.index() % 6) as f32))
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
    pub rng: Rng,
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
        Self::under(&rules(seed), seed)
    }

    pub(crate) fn under(rules: &Rules, seed: u64) -> Self {
        let mut fight = Self {
            world: World::new(rules, seed),
            host: Queue::default(),
            rng: Rng::with_seed(seed),
        };
        for player in 0..5 {
            let spawn = Spawn::new(fight.any("k"));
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

    pub(crate) fn play(&mut self, turn: Turn) -> Option<Result<Outcome, Refusal>> {
        let Some(command) = turn else {
            self.world.step(&self.host);
            return None;
        };
        let is_body = matches!(command, Command::Spawn(_));
        let result = self.world.run(command, &self.host);
        if let (Ok(Outcome::Actor(actor)), true) = (&result, is_body) {
            self.host.0.push(*actor);
            // The oldest loses its body, whether or not it is still in the world.
            self.host.0.drain(..self.host.0.len().saturating_sub(12));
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

    /// All that the world has to tell.
    pub(crate) fn output(&mut self) -> (Vec<Event>, Vec<Request>) {
        let mut requests = Vec::new();
        self.world.take_requests(&mut requests);
        (self.events(), requests)
    }

    /// The same with its hash.
    pub(crate) fn news(&mut self) -> (Vec<Event>, Vec<Request>, u64) {
        let (events, requests) = self.output();
        (events, requests, self.world.hash())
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
