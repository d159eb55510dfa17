//! A world and an arena on the pack in `tests/pack`, at 20 ticks a second.

use std::sync::LazyLock;

use scathe_arena::{Arena, WallId};
use scathe_core::*;

pub(crate) fn rules_with(more: impl IntoIterator<Item = Pack>) -> Result<Rules, Diagnostics> {
    let pack = Pack::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pack")).unwrap();
    Rules::from_packs_with([pack].into_iter().chain(more), &scathe_arena::extend(Extensions::new()))
}

/// A pack of one file that builds on the yard.
pub(crate) fn addition(path: &str, text: &str) -> Pack {
    let manifest = r#"(id: "more", version: "0.1.0", format: 1, dependencies: ["yard"])"#;
    Pack::new("more").with("pack.ron", manifest).with(path, text)
}

pub(crate) static RULES: LazyLock<Rules> =
    LazyLock::new(|| rules_with([]).unwrap_or_else(|faults| panic!("{faults}")));

pub(crate) fn v(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(x.into() as f32, y.into() as f32, z.into() as f32)
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-4 * (1.0 + expected.abs()), "{found} is not {expected}");
}

/// A hit: the name of its damage type, its amount and its doer.
pub(crate) type Hurt = (String, f32, Option<ActorId>);

#[derive(Clone)]
pub(crate) struct Yard {
    pub world: World,
    pub arena: Arena,
}

impl Yard {
    pub(crate) fn new() -> Self {
        Self::on(&RULES)
    }

    pub(crate) fn on(rules: &Rules) -> Self {
        Self { world: World::new(rules, 1), arena: Arena::new(rules) }
    }

    pub(crate) fn id<T: data::Record>(&self, name: &str) -> Id<T> {
        self.world.rules().id(&format!("yard:{name}")).unwrap()
    }

    /// Spawns an actor whose body faces +z.
    pub(crate) fn add(&mut self, archetype: &str, at: Vec3) -> ActorId {
        let actor = self.world.spawn(self.id(archetype), &self.arena).unwrap();
        self.arena.add_body(&self.world, actor, at, Vec3::FORWARD).unwrap();
        actor
    }

    /// A wall a metre thick and three high, across the way at `z`.
    pub(crate) fn wall_at(&mut self, z: f32) -> WallId {
        self.arena.add_wall(v(-50, 0, z), v(50, 3, z + 1.0)).unwrap()
    }

    pub(crate) fn run(&mut self, command: impl Into<Command>) {
        self.world.run(command, &self.arena).unwrap();
        self.arena.serve(&mut self.world);
    }

    pub(crate) fn cast(&mut self, actor: ActorId, name: &str, at: impl Into<Option<ActorId>>) {
        self.run(Activation::new(actor, self.id(name)).at(at));
    }

    pub(crate) fn wait(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.arena.step(&mut self.world));
    }

    pub(crate) fn pose(&self, actor: ActorId) -> Pose {
        self.arena.pose(actor, 0).unwrap()
    }

    pub(crate) fn is_busy(&self, actor: ActorId) -> bool {
        self.world.actor(actor).unwrap().running().next().is_some()
    }

    #[track_caller]
    pub(crate) fn assert_at(&self, actor: ActorId, expected: Vec3) {
        let found = self.pose(actor).position;
        assert!(found.distance(expected) < 1e-3, "{found:?} is not {expected:?}");
    }

    /// The hits since the last call, on anybody.
    pub(crate) fn hits(&mut self) -> Vec<HitReport> {
        let mut events = Vec::new();
        self.world.take_events(&mut events);
        let hits = events.into_iter().filter_map(|event| match event.kind {
            EventKind::Hit(hit) => Some(hit),
            _ => None,
        });
        hits.collect()
    }

    #[track_caller]
    pub(crate) fn assert_hurts(&mut self, expected: &[(&str, f32, Option<ActorId>)]) {
        let rules = self.world.rules().clone();
        let name = |hit: &HitReport| rules.key(hit.damage_type).unwrap().replace("yard:", "");
        let found: Vec<Hurt> = self.hits().iter().map(|it| (name(it), it.amount, it.by)).collect();
        let agree = |(a, b): (&Hurt, &(&str, f32, _))| {
            a.0 == b.0 && (a.1 - b.1).abs() <= 1e-3 * b.1 && a.2 == b.2
        };
        let is_same = found.len() == expected.len() && found.iter().zip(expected).all(agree);
        assert!(is_same, "{found:?} is not {expected:?}");
    }

    pub(crate) fn trace(&self, ray: Ray, rewind: u32) -> (Vec<Contact>, Option<f32>) {
        let mut found = Vec::new();
        let wall = self.arena.trace(&ray, rewind, &mut found);
        found.sort_by_key(|contact| contact.actor);
        (found, wall)
    }

    pub(crate) fn overlap(&self, area: &Area, rewind: u32) -> Vec<Contact> {
        let mut found = Vec::new();
        self.arena.overlap(area, rewind, &mut found);
        found.sort_by_key(|contact| contact.actor);
        found
    }

    pub(crate) fn reloaded(&self, rules: &Rules) -> Self {
        let world = World::load(rules, &self.world.save()).unwrap();
        Self { world, arena: Arena::load(rules, &self.arena.save()).unwrap() }
    }
}
