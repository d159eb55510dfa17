//! Smooth transforms for what the rules move only once a tick.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use scathe::Tick;

use crate::space::Placement;
use crate::{CombatClock, clock};

/// On each entity whose `Transform` the plugin writes.
///
/// In a tick the transform is the true one. Between ticks it is on its way there from the one before.
#[derive(Component, Debug)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Glide {
    from: Transform,
    to: Transform,
    tick: Tick,
    /// How far along the way it is shown.
    share: f32,
    /// What the plugin last wrote, by which it tells that the game has written since.
    written: Transform,
}

impl Glide {
    /// At rest at `global`, with `local` as its entity's transform.
    pub(crate) fn new(global: Transform, local: Transform, tick: Tick) -> Self {
        Self { from: global, to: global, tick, share: 1.0, written: local }
    }

    /// Whether the game has moved the entity since the plugin did, and whether it has turned it.
    pub(crate) fn overwritten(&self, entity: Entity, at: &Placement) -> (bool, bool) {
        let local = at.local(entity).unwrap_or(self.written);
        let point = |transform: Transform| at.space.to_rules(transform.translation);
        (point(local) != point(self.written), local.rotation != self.written.rotation)
    }

    /// Takes the true transform. Only a new tick starts a new stretch.
    pub(crate) fn reach(&mut self, to: Transform, tick: Tick, entity: Entity, at: &mut Placement) {
        self.from = if tick == self.tick { self.from } else { self.to };
        (self.to, self.tick) = (to, tick);
        self.write(entity, at);
    }

    fn show(&mut self, share: f32, entity: Entity, at: &mut Placement) {
        self.share = share;
        // What the game wrote stays until the next exchange, which may take it as a teleport.
        if self.overwritten(entity, at) == (false, false) {
            self.write(entity, at);
        }
    }

    fn write(&mut self, entity: Entity, at: &mut Placement) {
        let Self { from, to, share, .. } = *self;
        let shown = match from == to || share >= 1.0 {
            true => to,
            false => Transform::from_translation(from.translation.lerp(to.translation, share))
                .with_rotation(from.rotation.slerp(to.rotation, share)),
        };
        self.written = at.put(entity, shown).unwrap_or(self.written);
    }
}

pub(crate) fn plugin(app: &mut App) {
    let after_ticks = RunFixedMainLoopSystems::AfterFixedMainLoop;
    app.add_systems(FixedPreUpdate, arrive.run_if(clock::tick_is_due))
        .add_systems(RunFixedMainLoop, glide.in_set(after_ticks).after(clock::note_frame));
}

fn arrive(mut gliding: Query<(Entity, &mut Glide)>, mut placement: Placement) {
    for (entity, mut glide) in &mut gliding {
        glide.show(1.0, entity, &mut placement);
    }
}

fn glide(
    clock: Res<CombatClock>,
    mut gliding: Query<(Entity, &mut Glide)>,
    mut placement: Placement,
) {
    for (entity, mut glide) in &mut gliding {
        glide.show(clock.overstep(), entity, &mut placement);
    }
}
