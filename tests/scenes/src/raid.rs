//! Bands of the hunt's hunters and beasts, side by side, who fight by their own tactics and never fall.

use scathe_arena::{Arena, ArenaSnapshot};
use scathe_core::{ActorId, Event, Host, Snapshot, Spawn, Vec3, World};

/// Each hunter of a band, with the beast that it is paired with.
const BAND: [[&str; 2]; 5] = [
    ["hunt:warden", "hunt:boar"],
    ["hunt:ranger", "hunt:wolf"],
    ["hunt:stormcaller", "hunt:wolf"],
    ["hunt:archer", "hunt:bear"],
    ["hunt:warden", "hunt:wolf"],
];
/// The side of the square that one band has, in metres.
const GROUND: f32 = 30.0;
const WARM_UP: usize = 600;

/// A raid that is under way.
pub struct Raid {
    world: World,
    arena: Arena,
    pairs: Vec<[ActorId; 2]>,
    events: Vec<Event>,
}

impl Raid {
    /// A raid of `fighters`, who have fought long enough for every buffer to have grown.
    pub fn new(fighters: usize) -> Self {
        let rules = crate::shipped("hunt");
        let (mut world, mut arena) = (World::new(&rules, 1), Arena::new(&rules));
        let (bands, max_health) =
            (fighters / 10, rules.id("core:max_health").expect("it is built in"));
        let mut pairs = Vec::new();
        for (band, (file, pair)) in
            (0..bands).flat_map(|band| BAND.iter().enumerate().map(move |it| (band, it)))
        {
            let [row, column] =
                [band / bands.isqrt(), band % bands.isqrt()].map(|it| it as f32 * GROUND);
            pairs.push([0, 1].map(|side| {
                let spawn = Spawn::new(rules.id(pair[side]).expect("the hunt has it"))
                    .with_stat(max_health, 1e6);
                let actor = world.spawn_with(spawn, &arena).expect("there is room");
                let place = Vec3::new(column + file as f32 * 2.0, 0.0, row + side as f32 * 10.0);
                arena.add_body(&world, actor, place, Vec3::FORWARD).expect("it is in bounds");
                actor
            }));
        }
        let mut raid = Self { world, arena, pairs, events: Vec::new() };
        (0..WARM_UP).for_each(|_| _ = raid.tick());
        raid
    }

    /// Runs a tick, and gives how many events it had.
    pub fn tick(&mut self) -> usize {
        // Each pair closes in again twice a second.
        for &[hunter, beast] in
            self.pairs.iter().skip(self.world.tick().0 as usize % 10).step_by(10)
        {
            let [from, to] = [beast, hunter]
                .map(|it| self.arena.pose(it, 0).map_or(Vec3::ZERO, |it| it.position));
            let Some(toward) = (to - from).flat().normalized() else { continue };
            let speed = if from.distance(to) > 1.5 { 3.0 } else { 0.0 };
            let steered = self.arena.walk(beast, toward * speed).and(self.arena.aim(beast, toward));
            steered.and(self.arena.aim(hunter, toward * -1.0)).expect("both have bodies");
        }
        self.arena.step(&mut self.world);
        self.world.take_events(&mut self.events);
        self.events.len()
    }

    /// A copy of its state.
    pub fn snapshot(&self) -> (Snapshot, ArenaSnapshot) {
        (self.world.snapshot(), self.arena.snapshot())
    }

    /// The same, in a copy that is no longer needed.
    pub fn snapshot_into(&self, (world, arena): &mut (Snapshot, ArenaSnapshot)) {
        self.world.snapshot_into(world);
        self.arena.snapshot_into(arena);
    }

    /// Goes back to such a copy.
    pub fn restore(&mut self, (world, arena): &(Snapshot, ArenaSnapshot)) {
        self.world.restore(world).expect("it has been filled");
        self.arena.restore(arena);
    }
}
