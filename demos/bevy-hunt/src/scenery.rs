//! The clearing: grass, rocks and the trees round it.

use bevy::prelude::*;
use bevy_scathe::prelude::*;

use crate::hunt::{CLEARING, METRE};
use crate::paint::{Paint, SHADE, block, layer, stroke};

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(44, 66, 48)))
        .add_systems(Startup, (grow_grass, grow_trees))
        .add_observer(draw_rock);
}

/// Points spread evenly over a square from -1 to 1, with no pattern that the eye finds.
fn scatter(count: u16, seed: u16) -> impl Iterator<Item = Vec2> {
    (seed..seed + count).map(|n| {
        let n = f32::from(n);
        (n * Vec2::new(0.754_877_7, 0.569_840_3) + Vec2::from_angle(n * n) * 0.03).fract() * 2.0
            - 1.0
    })
}

fn grow_grass(mut paint: Paint, mut commands: Commands) {
    let field = CLEARING * METRE;
    for (n, point) in scatter(26, 3).enumerate() {
        let colour = [Color::srgba_u8(58, 82, 52, 110), Color::srgba_u8(70, 76, 50, 80)][n % 2];
        let radii = Vec2::new(70.0 + (n * 37 % 60) as f32, 40.0 + (n * 23 % 35) as f32);
        commands.spawn(paint.oval(
            (point * field).extend(layer::GROUND + n as f32 / 100.0),
            radii,
            colour,
        ));
    }
    for root in scatter(130, 100).map(|point| (point * field).extend(layer::GROUND + 1.0)) {
        for lean in [-4.0, 0.5, 4.0] {
            let (foot, tip) = (Vec3::X * lean / 3.0, Vec3::new(lean, 7.0 - lean.abs() / 2.0, 0.0));
            commands.spawn(stroke(root + foot, root + tip, 1.2, Color::srgb_u8(76, 106, 66)));
        }
    }
}

fn grow_trees(mut paint: Paint, mut commands: Commands) {
    let edge = CLEARING * METRE + 44.0;
    let across = (-13..=13).flat_map(|n| [-edge.y, edge.y].map(|y| Vec2::new(n as f32 * 50.0, y)));
    let down = (-6..=6).flat_map(|n| [-edge.x, edge.x].map(|x| Vec2::new(x, n as f32 * 52.0)));
    for (n, (point, jitter)) in across.chain(down).zip(scatter(100, 7)).enumerate() {
        let at = (point + jitter * 8.0).extend(layer::TREES + (n * 7 % 23) as f32 / 4.0);
        let radius = 42.0 + jitter.perp().x * 7.0;
        commands.spawn(paint.disc(
            at.with_z(layer::TREES - 1.0) + Vec3::new(6.0, -8.0, 0.0),
            radius,
            SHADE,
        ));
        commands.spawn(paint.disc(at, radius, Color::srgb_u8(22, 44, 34)));
        commands.spawn(paint.disc(
            at + Vec3::new(-5.0, 6.0, 0.1),
            radius * 0.7,
            Color::srgb_u8(28, 55, 40),
        ));
    }
    // The forest goes on, for a window of any shape.
    for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let at = (side * (edge + 2000.0)).extend(layer::TREES - 0.5);
        commands.spawn(block(at, Vec2::splat(4000.0), Color::srgb_u8(18, 36, 29)));
    }
}

fn draw_rock(
    added: On<Add, Wall>,
    walls: Query<(&Wall, &Transform)>,
    mut paint: Paint,
    mut commands: Commands,
) -> Result {
    let (wall, at) = walls.get(added.entity)?;
    if at.translation.xy().abs().cmplt(CLEARING * METRE).all() {
        // The wall's box, with its corners chipped.
        let mut slab = |at, inset: f32, colour| {
            let Vec2 { x, y } = wall.size().xy() / 2.0 - inset;
            let corners = [(x, y - 12.0), (x - 9.0, y), (14.0 - x, y), (-x, y - 8.0)];
            let corners = corners.into_iter().chain(corners.map(|(x, y)| (-x, -y))).map(Vec2::from);
            paint.shape(at, ConvexPolygon::new_unchecked(corners), colour)
        };
        let shadow = slab(Vec3::new(6.0, -7.0, layer::MARKS - 1.0), -2.0, SHADE);
        let side = slab(Vec3::Z * layer::ROCKS, -2.0, Color::srgb_u8(78, 88, 90));
        let top =
            slab(Vec3::new(-2.0, 4.0, layer::ROCKS + 1.0), 4.0, Color::srgb_u8(112, 122, 120));
        commands.entity(added.entity).insert((Visibility::default(), children![shadow, side, top]));
    }
    Ok(())
}
