//! The crowd in Bevy: `bevy_alchemy` times the effects and `bevy_gauge` holds the stats.
//!
//! This is the quickest form that their sources allow:
//!
//! - Only the schedule with alchemy's timers runs, on one thread. There is no `App::update`.
//! - Effects are spawned directly, which skips the bundle inspection of `with_effect`.
//! - A component hook reports expiries, which costs less than an observer.
//! - A stat is one summed attribute, read from its cache by id.
//! - Health is a plain component, and damage is a subtraction with no event.
//! - Damage on every tick has no `Delay` timer.

use std::time::Duration;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::system::SystemState;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectTimer, Effecting, Lifetime};
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::prelude::{Attributes, AttributesMut, AttributesPlugin, Modifier};

use super::{
    BASE, BONUS, Crowd, DOSE, Effect, HEALTH, Kind, Noticed, SECOND, STATS, Sheet, Simulation,
};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / SECOND as u64);

pub(crate) struct Peer {
    world: World,
    actors: Vec<Entity>,
    stats: [AttributeId; STATS.len()],
    attributes: SystemState<AttributesMut<'static, 'static>>,
    doses: SystemState<Doses<'static, 'static>>,
    states: QueryState<(&'static Attributes, &'static Health)>,
}

type Doses<'w, 's> = (
    Query<'w, 's, (&'static Effecting, Option<&'static Delay>), With<Damaging>>,
    Query<'w, 's, &'static mut Health>,
);

#[derive(Clone, Component)]
pub(crate) struct Health(f32);

#[derive(Component)]
struct Damaging;

/// What an effect's entity was spawned from.
#[derive(Component)]
#[component(on_remove = report_expiry)]
struct Applied(Effect);

#[derive(Default, Resource)]
struct Expired(Vec<Effect>);

fn report_expiry(mut world: DeferredWorld, context: HookContext) {
    let effect = world.get::<Applied>(context.entity).expect("the hook runs before removal").0;
    world.resource_mut::<Expired>().0.push(effect);
}

impl Peer {
    /// Replaces `snapshot` with every actor's state.
    pub(crate) fn copy_into(&mut self, snapshot: &mut Vec<(Attributes, Health)>) {
        let states = self.states.iter_many(&self.world, &self.actors);
        for (index, (attributes, health)) in states.enumerate() {
            // Freeing one actor's old copy at a time lets the next reuse memory that is in cache.
            let copy = (attributes.clone(), health.clone());
            match snapshot.get_mut(index) {
                Some(old) => *old = copy,
                None => snapshot.push(copy),
            }
        }
    }

    pub(crate) fn sheet((attributes, health): &(Attributes, Health)) -> Sheet {
        Sheet { health: health.0, stats: STATS.map(|stat| attributes.value(stat)) }
    }

    fn attributes(&mut self) -> AttributesMut<'_, '_> {
        self.attributes.get_mut(&mut self.world).expect("the plugin added its resources")
    }

    fn stat(&self, actor: Entity, stat: usize) -> f32 {
        self.world.get::<Attributes>(actor).expect("it is an actor").get(self.stats[stat])
    }

    fn deal_doses(&mut self) {
        let (effects, mut healths) = self.doses.get_mut(&mut self.world).expect("only queries");
        effects.iter().for_each(|(target, delay)| {
            if delay.is_none_or(|delay| delay.timer.just_finished()) {
                healths.get_mut(target.0).expect("it is an actor").0 -= DOSE;
            }
        });
    }

    fn renew(&mut self, effect: Effect, noticed: &mut Noticed) {
        let actor = self.actors[effect.actor];
        noticed.expiries += 1;
        match effect.kind {
            Kind::Buff { stat } => {
                self.attributes().remove_modifier(actor, STATS[stat], &Modifier::Flat(BONUS));
                noticed.read(self.stat(actor, stat));
                self.apply(effect);
                noticed.read(self.stat(actor, stat));
            }
            Kind::Damage { .. } => {
                // Alchemy despawns an effect before the period that ends with it can fire.
                self.world.get_mut::<Health>(actor).expect("it is an actor").0 -= DOSE;
                self.apply(effect);
            }
        }
    }
}

impl Simulation for Peer {
    fn new(crowd: &Crowd) -> Self {
        let mut app = App::new();
        app.add_plugins((AttributesPlugin, AlchemyPlugin));
        app.init_resource::<Time>().init_resource::<Expired>();
        let mut world = std::mem::take(app.world_mut());
        let bundles = vec![(Attributes::new(), Health(HEALTH)); crowd.actors];
        let mut peer = Self {
            actors: world.spawn_batch(bundles).collect(),
            stats: STATS.map(|stat| Interner::global().get_or_intern(stat)),
            attributes: SystemState::new(&mut world),
            doses: SystemState::new(&mut world),
            states: world.query(),
            world,
        };
        for actor in peer.actors.clone() {
            for stat in STATS {
                peer.attributes().flat_attribute(actor, stat, BASE);
            }
        }
        peer
    }

    fn apply(&mut self, effect: Effect) {
        let actor = self.actors[effect.actor];
        let timed = (Effecting(actor), Lifetime::new(TICK * effect.lasts), Applied(effect));
        match effect.kind {
            Kind::Buff { stat } => {
                self.attributes().add_modifier(actor, STATS[stat], BONUS);
                self.world.spawn(timed)
            }
            Kind::Damage { period: 1 } => self.world.spawn((timed, Damaging)),
            Kind::Damage { period } => {
                self.world.spawn((timed, Damaging, Delay::new(TICK * period)))
            }
        };
    }

    fn tick(&mut self, noticed: &mut Noticed) {
        self.world.resource_mut::<Time>().advance_by(TICK);
        self.world.run_schedule(PreUpdate);
        self.deal_doses();
        while let Some(effect) = self.world.resource_mut::<Expired>().0.pop() {
            self.renew(effect, noticed);
        }
        // Bevy keeps a message for each removed component until it is told that a frame is over.
        self.world.clear_trackers();
    }

    fn sheets(&mut self) -> Vec<Sheet> {
        let mut states = Vec::new();
        self.copy_into(&mut states);
        states.iter().map(Self::sheet).collect()
    }
}
