//! Colours, layers and the few shapes that everything is drawn with.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite::{Anchor, Text2dShadow};
use bevy::sprite_render::AlphaMode2d;

pub(crate) const INK: Color = Color::srgb_u8(14, 20, 18);
pub(crate) const PAPER: Color = Color::srgb_u8(238, 234, 220);
pub(crate) const FAINT: Color = Color::srgb_u8(150, 163, 150);
pub(crate) const GOLD: Color = Color::srgb_u8(250, 200, 84);
pub(crate) const BLOOD: Color = Color::srgb_u8(236, 84, 66);
pub(crate) const LEAF: Color = Color::srgb_u8(126, 204, 112);
pub(crate) const STORM: Color = Color::srgb_u8(134, 190, 255);
pub(crate) const EMBER: Color = Color::srgb_u8(255, 150, 60);
pub(crate) const SHADE: Color = Color::srgba(0.0, 0.0, 0.0, 0.35);

/// Depths, from the ground up.
pub(crate) mod layer {
    pub(crate) const GROUND: f32 = -100.0;
    pub(crate) const MARKS: f32 = -20.0;
    pub(crate) const BODIES: f32 = 0.0;
    pub(crate) const ROCKS: f32 = 20.0;
    pub(crate) const TREES: f32 = 30.0;
    pub(crate) const PLATES: f32 = 50.0;
    pub(crate) const SPARKS: f32 = 60.0;
    pub(crate) const HUD: f32 = 100.0;
}

#[derive(Resource)]
struct Kit {
    disc: Handle<Mesh>,
    colours: HashMap<[u8; 4], Handle<ColorMaterial>>,
}

/// Makes shapes, which share their meshes and materials where they can.
#[derive(SystemParam)]
pub(crate) struct Paint<'w> {
    kit: ResMut<'w, Kit>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

pub(crate) type Shape = (Mesh2d, MeshMaterial2d<ColorMaterial>, Transform);

impl Paint<'_> {
    pub(crate) fn oval(&mut self, at: Vec3, radii: Vec2, colour: Color) -> Shape {
        let transform = Transform::from_translation(at).with_scale(radii.extend(1.0));
        (Mesh2d(self.kit.disc.clone()), self.colour(colour), transform)
    }

    pub(crate) fn disc(&mut self, at: Vec3, radius: f32, colour: Color) -> Shape {
        self.oval(at, Vec2::splat(radius), colour)
    }

    pub(crate) fn shape(&mut self, at: Vec3, mesh: impl Into<Mesh>, colour: Color) -> Shape {
        (Mesh2d(self.meshes.add(mesh)), self.colour(colour), Transform::from_translation(at))
    }

    fn colour(&mut self, color: Color) -> MeshMaterial2d<ColorMaterial> {
        let material = ColorMaterial { color, alpha_mode: AlphaMode2d::Blend, ..default() };
        let known = self.kit.colours.entry(color.to_srgba().to_u8_array());
        MeshMaterial2d(known.or_insert_with(|| self.materials.add(material)).clone())
    }
}

pub(crate) fn plugin(app: &mut App) {
    let disc = Circle::new(1.0).mesh().resolution(40).build();
    let disc = app.world_mut().resource_mut::<Assets<Mesh>>().add(disc);
    app.insert_resource(Kit { disc, colours: HashMap::new() });
}

pub(crate) fn block(at: Vec3, size: Vec2, colour: Color) -> (Sprite, Transform) {
    (Sprite::from_color(colour, size), Transform::from_translation(at))
}

/// A block whose left end is at `at`, so that its scale along x is how full it is.
pub(crate) fn bar(at: Vec3, size: Vec2, colour: Color) -> impl Bundle {
    (block(at, size, colour), Anchor::CENTER_LEFT)
}

pub(crate) fn stroke(from: Vec3, to: Vec3, width: f32, colour: Color) -> (Sprite, Transform) {
    let along = (to - from).xy();
    let (sprite, transform) = block(from.midpoint(to), Vec2::new(along.length(), width), colour);
    (sprite, transform.with_rotation(Quat::from_rotation_z(along.to_angle())))
}

pub(crate) fn label(at: Vec3, text: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    let shadow = Text2dShadow { offset: Vec2::new(1.0, -1.0), color: INK };
    let words = (Text2d::new(text), TextFont::from_font_size(size), TextColor(colour), shadow);
    (words, Transform::from_translation(at))
}

/// Sets a label's words. Unchanged words are not laid out again.
pub(crate) fn say(label: &mut Mut<Text2d>, words: impl AsRef<str>) {
    if label.0 != words.as_ref() {
        words.as_ref().clone_into(&mut label.0);
    }
}
