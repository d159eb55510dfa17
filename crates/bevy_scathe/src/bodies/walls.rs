//! Entities as walls.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use scathe::arena::WallId;

use super::Bodies;
use crate::CombatSpace;
use crate::space::Placement;

/// A solid box round an entity's `Transform`, which stops steered bodies, shots and sight.
///
/// The default host's walls are square to the axes, so one that is turned counts as its bounds.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct Wall {
    size: Vec3,
}

impl Wall {
    /// A wall of this size, in the game's units. Seen from above, z is its height from the ground.
    pub fn new(size: Vec3) -> Self {
        Self { size }
    }

    /// Its size.
    pub fn size(&self) -> Vec3 {
        self.size
    }

    /// Its least and its greatest corner, as the rules have them.
    fn bounds(&self, at: &GlobalTransform, space: CombatSpace) -> Bounds {
        let half = Vec3::from(at.affine().matrix3.abs() * (self.size / 2.0).to_vec3a());
        let [one, other] = [at.translation() - half, at.translation() + half]
            .map(|corner| Vec3::from_array(space.to_rules(corner).into()));
        let (min, max) = (one.min(other), one.max(other));
        match space.is_flat() {
            true => [min, max.with_y(self.size.z / space.units_per_metre())],
            false => [min, max],
        }
    }
}

type Bounds = [Vec3; 2];

/// Each wall as the arena was last given it. One that it refused has no id.
pub(super) type Built = BTreeMap<Entity, (Bounds, Option<WallId>)>;

pub(super) fn sync(
    walls: Query<(Entity, &Wall)>,
    placement: Placement,
    mut bodies: ResMut<Bodies>,
) {
    let Bodies { arena, walls: built } = &mut *bodies;
    let bounds =
        |entity, wall: &Wall| Some(wall.bounds(&placement.global(entity)?, *placement.space));
    // By bits, or a wall that is not a number would be built and reported again and again.
    let bits = |bounds: Bounds| bounds.map(|corner| corner.to_array().map(f32::to_bits));
    built.retain(|&entity, &mut (old, id)| {
        let now = walls.get(entity).ok().and_then(|(_, wall)| bounds(entity, wall));
        let stands = now.map(bits) == Some(bits(old));
        id.filter(|_| !stands).into_iter().for_each(|id| arena.remove_wall(id));
        stands
    });
    if built.len() == walls.count() {
        return;
    }
    for (entity, wall) in &walls {
        if !built.contains_key(&entity)
            && let Some([min, max]) = bounds(entity, wall)
        {
            let added = arena.add_wall(min.to_array().into(), max.to_array().into());
            let added = added.inspect_err(|error| log::error!("{entity} is no wall: {error}"));
            built.insert(entity, ([min, max], added.ok()));
        }
    }
}
