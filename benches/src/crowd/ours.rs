//! The crowd in Scathe. Its doses go through the whole default pipeline.

use scathe_core::{ActorId, Application, EffectId, Event, EventKind, Snapshot, StatId, World};

use super::{Crowd, Effect, Kind, Noticed, STATS, Sheet, Simulation};
use crate::stage::{id, read, world_of};

pub(crate) struct Ours {
    world: World,
    actors: Vec<ActorId>,
    events: Vec<Event>,
    health: StatId,
    stats: [StatId; STATS.len()],
    buffs: [EffectId; STATS.len()],
    dose: Option<EffectId>,
    /// How long each actor's effects last, in the order of [`STATS`].
    lasts: Vec<[u32; STATS.len()]>,
}

const DOSE_SLOT: usize = STATS.len() - 1;

impl Ours {
    fn start(&mut self, actor: ActorId, effect: EffectId, slot: usize) {
        let application = Application::new(actor, effect).lasting(self.lasts[actor.index()][slot]);
        self.world.apply(application, &()).expect("nothing refuses it");
    }

    pub(crate) fn copy_into(&self, snapshot: &mut Snapshot) {
        self.world.snapshot_into(snapshot);
    }

    /// The stats as `snapshot` has them.
    pub(crate) fn sheets_in(&self, snapshot: &Snapshot) -> Vec<Sheet> {
        let mut world = World::new(self.world.rules(), 0);
        world.restore(snapshot).expect("it is of the same rules");
        self.sheets_of(&world)
    }

    fn sheets_of(&self, world: &World) -> Vec<Sheet> {
        let sheet = |&actor: &ActorId| Sheet {
            health: read(world, actor, self.health),
            stats: self.stats.map(|stat| read(world, actor, stat)),
        };
        self.actors.iter().map(sheet).collect()
    }
}

impl Simulation for Ours {
    fn new(crowd: &Crowd) -> Self {
        let (world, actors) = world_of("bench:bystander", crowd.actors);
        Self {
            health: id(&world, "core:health"),
            stats: STATS.map(|name| id(&world, &format!("bench:{name}"))),
            buffs: STATS.map(|name| id(&world, &format!("bench:{name}"))),
            dose: crowd.period.map(|period| id(&world, &format!("bench:dose_every_{period}"))),
            lasts: vec![[0; _]; crowd.actors],
            events: Vec::new(),
            world,
            actors,
        }
    }

    fn apply(&mut self, Effect { actor, kind, lasts }: Effect) {
        let (effect, slot) = match kind {
            Kind::Buff { stat } => (self.buffs[stat], stat),
            Kind::Damage { .. } => (self.dose.expect("the crowd has a period"), DOSE_SLOT),
        };
        self.lasts[actor][slot] = lasts;
        self.start(self.actors[actor], effect, slot);
    }

    fn tick(&mut self, noticed: &mut Noticed) {
        self.world.step(&());
        let mut events = std::mem::take(&mut self.events);
        self.world.take_events(&mut events);
        for event in &events {
            let EventKind::EffectEnded { actor, effect, .. } = event.kind else { continue };
            noticed.expiries += 1;
            match self.buffs.iter().position(|&buff| buff == effect) {
                Some(slot) => {
                    noticed.read(read(&self.world, actor, self.stats[slot]));
                    self.start(actor, effect, slot);
                    noticed.read(read(&self.world, actor, self.stats[slot]));
                }
                None => self.start(actor, effect, DOSE_SLOT),
            }
        }
        self.events = events;
    }

    fn sheets(&mut self) -> Vec<Sheet> {
        self.sheets_of(&self.world)
    }
}
