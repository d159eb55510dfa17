//! Between the game's coordinates and those of the rules.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use scathe::{Area, Figure, Pose};

/// How the game's coordinates stand to those of the rules, which are in metres with y up.
///
/// Whatever this crate takes or gives as Bevy's `Vec3` is in the game's.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct CombatSpace {
    units_per_metre: f32,
    is_flat: bool,
}

impl CombatSpace {
    /// Bevy's 3D convention, and the default: a unit is a metre, y is up, and an entity faces its −z.
    pub const SOLID: Self = Self { units_per_metre: 1.0, is_flat: false };

    /// A 2D game seen from above. The ground is the xy plane, and an entity faces its +y.
    ///
    /// Height is not shown, and z is left to the game for its layers.
    ///
    /// # Panics
    /// Unless the scale is a number above zero.
    pub const fn top_down(units_per_metre: f32) -> Self {
        assert!(units_per_metre.is_normal() && units_per_metre > 0.0, "give a scale above zero");
        Self { units_per_metre, is_flat: true }
    }

    /// How many of the game's units make a metre.
    pub fn units_per_metre(self) -> f32 {
        self.units_per_metre
    }

    /// A point, a velocity or a direction of the game's, as the rules have it.
    pub fn to_rules(self, vector: Vec3) -> scathe::Vec3 {
        let Vec3 { x, y, z } = vector / self.units_per_metre;
        if self.is_flat { [x, 0.0, -y] } else { [x, y, z] }.into()
    }

    /// One of the rules', as the game has it.
    pub fn to_game(self, vector: scathe::Vec3) -> Vec3 {
        let scathe::Vec3 { x, y, z } = vector * self.units_per_metre;
        if self.is_flat { Vec3::new(x, -z, 0.0) } else { Vec3::new(x, y, z) }
    }

    /// The pose of a body whose feet are at `transform`, for [`Host::pose`](scathe::Host::pose).
    pub fn pose(self, transform: &GlobalTransform) -> Pose {
        let ahead = transform.affine().transform_vector3(self.ahead());
        let aim = self.to_rules(ahead).normalized().unwrap_or(scathe::Vec3::FORWARD);
        Pose::new(self.to_rules(transform.translation()), aim)
    }

    /// The transform of what is at `position` and points along `aim`, both as the rules have them.
    pub(crate) fn transform(self, position: scathe::Vec3, aim: scathe::Vec3) -> Transform {
        let (placed, aim) =
            (Transform::from_translation(self.to_game(position)), self.to_game(aim));
        match self.is_flat {
            true => placed.with_rotation(Quat::from_rotation_z((-aim.x).atan2(aim.y))),
            false => placed.looking_to(aim, Vec3::Y),
        }
    }

    /// The transform of a body, which turns with its aim but does not tilt.
    pub(crate) fn upright(self, pose: Pose) -> Transform {
        self.transform(pose.position, pose.facing())
    }

    pub(crate) fn footprint(self, area: Area) -> Footprint {
        let transform = self.transform(area.origin, area.facing);
        let transform = transform.with_scale(Vec3::splat(self.units_per_metre));
        Footprint { figure: area.figure, transform }
    }

    pub(crate) fn is_flat(self) -> bool {
        self.is_flat
    }

    fn ahead(self) -> Vec3 {
        if self.is_flat { Vec3::Y } else { Vec3::NEG_Z }
    }
}

impl Default for CombatSpace {
    fn default() -> Self {
        Self::SOLID
    }
}

/// The ground that a telegraph or a zone covers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    /// Its form, in metres.
    pub figure: Figure,
    /// Where that stands and which way it faces, with a scale that turns metres into the game's units.
    pub transform: Transform,
}

/// Transforms as the world sees them now. Bevy's own `GlobalTransform` is a frame old in a tick.
#[derive(SystemParam)]
pub(crate) struct Placement<'w, 's> {
    pub space: Res<'w, CombatSpace>,
    transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Placement<'_, '_> {
    pub(crate) fn local(&self, entity: Entity) -> Option<Transform> {
        self.transforms.get(entity).ok().copied()
    }

    pub(crate) fn global(&self, entity: Entity) -> Option<GlobalTransform> {
        let own = GlobalTransform::from(self.local(entity)?);
        Some(self.above(entity).map_or(own, |above| above * own))
    }

    /// Moves and turns an entity, and gives its transform. Its scale and its layer are the game's.
    pub(crate) fn put(&mut self, entity: Entity, global: Transform) -> Option<Transform> {
        let above = self.above(entity);
        let local = above.map_or(global, |it| GlobalTransform::from(global).reparented_to(&it));
        let mut transform = self.transforms.get_mut(entity).ok()?;
        let z = if self.space.is_flat { transform.translation.z } else { local.translation.z };
        let translation = local.translation.with_z(z);
        transform.set_if_neq(Transform { translation, scale: transform.scale, ..local });
        Some(*transform)
    }

    fn above(&self, entity: Entity) -> Option<GlobalTransform> {
        let ancestors = self.parents.iter_ancestors(entity).map_while(|it| self.local(it));
        ancestors.map(GlobalTransform::from).reduce(|below, above| above * below)
    }
}
