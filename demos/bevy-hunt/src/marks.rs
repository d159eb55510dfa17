//! What is drawn on the ground: telegraphs that fill as they come due, and zones.

use bevy::prelude::*;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::{Figure, ZonePhase};
use bevy_scathe::{Countdown, Footprint};

use crate::paint::{BLOOD, EMBER, Paint, STORM, layer, stroke};

/// The width of an outline, in metres.
const LINE: f32 = 0.045;

/// A drawing of one of an actor's telegraphs, or of the zone that it is.
#[derive(Component)]
#[relationship(relationship_target = Marks)]
struct MarkOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = MarkOf, linked_spawn)]
struct Marks(Vec<Entity>);

/// Grows along these axes until its countdown is over.
#[derive(Component)]
struct Fill(Countdown, BVec3);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (draw_telegraphs, draw_zones, fill, carry_auras).chain());
}

fn draw_telegraphs(
    casters: Query<(Entity, &Telegraphs), Changed<Telegraphs>>,
    mut paint: Paint,
    mut commands: Commands,
) {
    for (caster, telegraphs) in &casters {
        commands.entity(caster).despawn_related::<Marks>();
        for (_, it) in telegraphs.iter() {
            let look = Look { colour: BLOOD, strength: 1.0, fills: Some(it.countdown) };
            draw(caster, it.footprint, look, &mut paint, &mut commands);
        }
    }
}

/// How a zone was last drawn. An aura changes with each step that its holder takes.
#[derive(Component, PartialEq)]
struct Drawn(Figure, Look);

#[derive(Clone, Copy, PartialEq)]
struct Look {
    colour: Color,
    strength: f32,
    fills: Option<Countdown>,
}

fn draw_zones(
    zones: Query<(Entity, &Zone, Option<&Drawn>), Changed<Zone>>,
    mut paint: Paint,
    mut commands: Commands,
) {
    for (entity, zone, drawn) in &zones {
        let colour = if zone.key() == "hunt:marsh_vent" { EMBER } else { STORM };
        let look = match zone.phase() {
            _ if zone.key() == "hunt:warding_circle" => {
                Look { colour, strength: 0.12, fills: None }
            }
            ZonePhase::Tell => Look { colour, strength: 1.0, fills: zone.countdown() },
            ZonePhase::Bite => Look { colour, strength: 6.0, fills: None },
            _ => Look { colour, strength: 0.3, fills: None },
        };
        let now = Drawn(zone.footprint().figure, look);
        if drawn != Some(&now) {
            commands.entity(entity).despawn_related::<Marks>().insert(now);
            draw(entity, zone.footprint(), look, &mut paint, &mut commands);
        }
    }
}

fn draw(of: Entity, footprint: Footprint, look: Look, paint: &mut Paint, commands: &mut Commands) {
    let corners = outline(footprint.figure);
    if corners.is_empty() {
        return;
    }
    // It is meshed as a fan from its first corner, which also suits a cone of over 180 degrees.
    let polygon = ConvexPolygon::new_unchecked(corners.clone());
    let mut transform = footprint.transform;
    (transform.translation.z, transform.scale.z) = (layer::MARKS, 1.0);
    let mark = commands.spawn((MarkOf(of), transform, Visibility::default())).id();
    let tint = |alpha: f32| look.colour.with_alpha((alpha * look.strength).min(1.0));

    commands.spawn((paint.shape(Vec3::ZERO, polygon.clone(), tint(0.09)), ChildOf(mark)));
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        commands.spawn((stroke(from.extend(0.2), to.extend(0.2), LINE, tint(0.8)), ChildOf(mark)));
    }
    if let Some(countdown) = look.fills {
        let is_lane = matches!(footprint.figure, Figure::Rect { .. } | Figure::Box { .. });
        let fill = Fill(countdown, BVec3::new(!is_lane, true, false));
        commands.spawn((paint.shape(Vec3::Z * 0.1, polygon, tint(0.28)), fill, ChildOf(mark)));
    }
}

/// The corners of a figure that faces +y, anticlockwise.
fn outline(figure: Figure) -> Vec<Vec2> {
    let lane = |half: f32, length| {
        vec![vec2(-half, 0.0), vec2(half, 0.0), vec2(half, length), vec2(-half, length)]
    };
    let arc = |radius: f32, degrees: f32, steps: u16| {
        let angle =
            move |step| (90.0 + degrees * (f32::from(step) / f32::from(steps) - 0.5)).to_radians();
        (0..=steps).map(move |step| Vec2::from_angle(angle(step)) * radius)
    };
    match figure {
        Figure::Rect { width, length } => lane(width / 2.0, length),
        Figure::Box { half } => lane(half.x, half.z * 2.0),
        Figure::Cone { radius, angle_deg } if angle_deg < 360.0 => {
            [Vec2::ZERO].into_iter().chain(arc(radius, angle_deg, 16)).collect()
        }
        Figure::Circle { radius } | Figure::Sphere { radius } | Figure::Cone { radius, .. } => {
            arc(radius, 360.0, 56).skip(1).collect()
        }
        _ => Vec::new(),
    }
}

fn fill(mut fills: Query<(&Fill, &mut Transform)>, clock: Res<CombatClock>) {
    for (&Fill(countdown, axes), mut transform) in &mut fills {
        transform.scale = Vec3::select(axes, Vec3::splat(clock.fraction(countdown)), Vec3::ONE);
    }
}

fn carry_auras(
    mut marks: Query<(&MarkOf, &mut Transform), Without<Zone>>,
    zones: Query<&Transform, With<Zone>>,
) {
    for (of, mut transform) in &mut marks {
        if let Ok(zone) = zones.get(of.0) {
            transform.translation = zone.translation.with_z(layer::MARKS);
        }
    }
}
