//! The game's side: it builds towers, walks creeps and steps the world. The pack does the fighting.

use std::collections::BTreeMap;
use std::error::Error;

use scathe::{
    AbilityId, Activation, ActorId, Event, EventKind, PlayerId, Refusal, Request, RequestKind,
    Rules, Spawn, StatId, Vec3, World,
};

use crate::field::{Field, KEEP, along_road};

pub(crate) type Outcome<T> = Result<T, Box<dyn Error>>;

pub(crate) struct Game {
    pub world: World,
    pub kills: u32,
    field: Field,
    keep: ActorId,
    /// How many metres each creep has walked.
    creeps: BTreeMap<ActorId, f32>,
    speed: StatId,
    breach: AbilityId,
    events: Vec<Event>,
    requests: Vec<Request>,
}

impl Game {
    pub(crate) fn new(rules: &Rules, seed: u64) -> Outcome<Self> {
        let (mut world, mut field) = (World::new(rules, seed), Field::default());
        let keep = world
            .spawn_with(Spawn::new(rules.id("towers:keep")?).played_by(PlayerId(1)), &field)?;
        field.places.insert(keep, KEEP);
        Ok(Self {
            world,
            kills: 0,
            field,
            keep,
            creeps: BTreeMap::new(),
            speed: rules.id("towers:speed")?,
            breach: rules.id("towers:breach")?,
            events: Vec::new(),
            requests: Vec::new(),
        })
    }

    /// One of the keep's stats.
    pub(crate) fn keeps(&self, stat: &str) -> Outcome<f32> {
        Ok(self.world.actor(self.keep)?.stat(self.world.rules().id(stat)?)?)
    }

    pub(crate) fn is_wave_over(&self) -> bool {
        self.creeps.is_empty()
    }

    /// Builds a tower if the keep can pay for it, and says whether it could.
    ///
    /// The price is the cost of the keep's ability that has the tower's key.
    pub(crate) fn build(&mut self, tower: &str, at: Vec3) -> Outcome<bool> {
        let rules = self.world.rules();
        let purchase = Activation::new(self.keep, rules.id(tower)?);
        let spawn = Spawn::new(rules.id(tower)?).owned_by(self.keep);
        match self.world.activate(purchase, &self.field) {
            Err(Refusal::CannotAfford | Refusal::Dead) => return Ok(false),
            other => other?,
        };
        let tower = self.world.spawn_with(spawn, &self.field)?;
        self.field.places.insert(tower, at);
        Ok(true)
    }

    /// Lets a creep in at the gate.
    pub(crate) fn send(&mut self, creep: &str, level: f32) -> Outcome<()> {
        let spawn = Spawn::new(self.world.rules().id(creep)?).at_level(level);
        let creep = self.world.spawn_with(spawn, &self.field)?;
        self.creeps.insert(creep, 0.0);
        Ok(())
    }

    pub(crate) fn tick(&mut self) -> Outcome<()> {
        self.walk()?;
        self.world.step(&self.field);

        self.world.take_requests(&mut self.requests);
        for request in &self.requests {
            if let RequestKind::Custom { to: Some(creep), values, .. } = &request.kind
                && let Some(walked) = self.creeps.get_mut(creep)
            {
                // The pack's one request is `towers:push_back`.
                let metres = values.get("metres").unwrap_or(0.0);
                *walked = scathe::math::max(*walked - metres, 0.0);
            }
        }

        self.world.take_events(&mut self.events);
        for event in &self.events {
            match &event.kind {
                EventKind::Died { actor, .. } if self.creeps.contains_key(actor) => self.kills += 1,
                EventKind::Despawned { actor, .. } => {
                    self.creeps.remove(actor);
                    self.field.places.remove(actor);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn walk(&mut self) -> Outcome<()> {
        let tick_rate = f32::from(self.world.rules().tick_rate());
        for (&creep, walked) in &mut self.creeps {
            *walked += self.world.actor(creep)?.stat(self.speed)? / tick_rate;
            if let Some(place) = along_road(*walked) {
                self.field.places.insert(creep, place);
            } else {
                let breach = Activation::new(creep, self.breach).at(self.keep);
                self.world.activate(breach, &self.field)?;
            }
        }
        Ok(())
    }
}
