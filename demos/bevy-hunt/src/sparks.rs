//! What flashes up and fades: damage numbers, tracers, cues and refusals.

use bevy::prelude::*;
use bevy::sprite::Text2dShadow;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::Refusal;

use crate::hunt::{Beast, METRE, Player};
use crate::paint::*;

/// Drifts, fades and is despawned.
#[derive(Component)]
struct Spark {
    life: Timer,
    velocity: Vec2,
}

fn spark(seconds: f32, velocity: Vec2) -> Spark {
    Spark { life: Timer::from_seconds(seconds, TimerMode::Once), velocity }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (numbers, tracers, swings, cues, refusals, fade));
}

fn numbers(
    mut hits: MessageReader<HitLanded>,
    victims: Query<(&Transform, Has<Beast>)>,
    mut count: Local<u16>,
    mut commands: Commands,
) {
    for hit in hits.read().filter(|hit| hit.report.announced) {
        let Ok((victim, is_beast)) = victims.get(hit.entity) else { continue };
        let (taken, at) = (hit.report.taken(), victim.translation.with_z(layer::SPARKS));
        let colour = match hit.damage_type.as_str() {
            _ if !is_beast => BLOOD.lighter(0.1),
            _ if hit.report.critical => GOLD,
            "hunt:lightning" => STORM,
            "hunt:fire" => EMBER,
            _ => PAPER,
        };
        let words = match taken {
            0.0 => "blocked".to_owned(),
            _ => format!("{taken:.0}{}", if hit.report.critical { "!" } else { "" }),
        };
        // Numbers take turns round their victim, so that a burst can be read.
        *count = count.wrapping_add(1);
        let way = Vec2::from_angle([0.35, 2.8, -0.45, 3.6][usize::from(*count % 4)]);
        let size = if taken >= 20.0 { 28.0 } else { 21.0 };
        let number = label(at + (way * 48.0).extend(5.0), words, size, colour);
        commands.spawn((number, spark(0.9, way * 45.0 + Vec2::Y * 15.0)));

        for n in 0..7_u8 {
            let way = Vec2::from_angle(f32::from(n) * 0.9 + f32::from(*count));
            let splinter =
                stroke(at + way.extend(0.0) * 10.0, at + way.extend(0.0) * 18.0, 2.0, colour);
            commands.spawn((splinter, spark(0.25, way * 80.0)));
        }
        if hit.damage_type == "hunt:lightning"
            && let Some((caster, _)) = hit.by.and_then(|by| victims.get(by).ok())
        {
            bolt(caster.translation.with_z(layer::SPARKS), at, &mut commands);
        }
    }
}

fn bolt(from: Vec3, to: Vec3, commands: &mut Commands) {
    let aside = (to - from).xy().perp().normalize_or_zero().extend(0.0);
    let kinks = [0.0, 9.0, -7.0, 12.0, -4.0, 8.0, -11.0, 5.0, 0.0];
    let point = |n: usize| from.lerp(to, n as f32 / 8.0) + aside * kinks[n];
    for n in 0..8 {
        commands.spawn((stroke(point(n), point(n + 1), 2.5, STORM), spark(0.35, Vec2::ZERO)));
    }
}

fn tracers(mut lines: MessageReader<LineTraced>, mut commands: Commands) {
    for line in lines.read() {
        let [from, to] = [line.from, line.to].map(|end| end.with_z(layer::ROCKS - 1.0));
        let muzzle = from.move_towards(to, 0.8 * METRE);
        commands.spawn((stroke(muzzle, to, 2.0, GOLD), spark(0.2, Vec2::ZERO)));
    }
}

/// The rules ask for an animation by name, and showing it is the game's part.
fn swings(mut requests: MessageReader<BodyRequest>, mut commands: Commands) {
    for request in requests.read() {
        if matches!(&request.action, BodyAction::Play { name, .. } if name == "swing")
            && let Ok(mut hunter) = commands.get_entity(request.entity)
        {
            let point =
                |n: i8| (Vec2::from_angle(f32::from(n) * 0.2).perp() * 1.7 * METRE).extend(2.0);
            for n in -5..5 {
                let edge = stroke(point(n), point(n + 1), f32::from(n + 6) * 0.5, PAPER);
                hunter.with_child((edge, spark(0.45, Vec2::ZERO)));
            }
        }
    }
}

fn cues(mut cues: MessageReader<CuePlayed>, mut commands: Commands) {
    for cue in cues.read() {
        let words = match cue.cue.as_str() {
            "hunt:clang" => "Parried!",
            "hunt:fizzle" => "Fizzled",
            _ => continue,
        };
        if let Some(point) = cue.point {
            let at = point.with_z(layer::SPARKS) + Vec3::Y * 64.0;
            commands.spawn((label(at, words, 15.0, GOLD), spark(1.0, Vec2::Y * 20.0)));
        }
    }
}

fn refusals(
    mut refused: MessageReader<PressRefused>,
    player: Single<&Transform, With<Player>>,
    mut commands: Commands,
) {
    let Some(press) = refused.read().last() else { return };
    let words = match &press.error {
        CombatError::Refused(Refusal::CannotAfford) => "Not enough left".to_owned(),
        CombatError::Refused(Refusal::OnCooldown | Refusal::Busy) => "Not ready".to_owned(),
        error => error.to_string(),
    };
    let at = player.translation.with_z(layer::SPARKS) + Vec3::Y * 64.0;
    commands.spawn((label(at, words, 13.0, PAPER), spark(1.0, Vec2::Y * 20.0)));
}

type Paintwork<'a> = AnyOf<(&'a mut Sprite, &'a mut TextColor, &'a mut Text2dShadow)>;

fn fade(
    mut sparks: Query<(Entity, &mut Spark, &mut Transform, Paintwork)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut spark, mut transform, (sprite, text, shadow)) in &mut sparks {
        transform.translation += (spark.velocity * time.delta_secs()).extend(0.0);
        let alpha = (spark.life.tick(time.delta()).fraction_remaining() * 2.5).min(1.0);
        sprite.into_iter().for_each(|mut it| it.color.set_alpha(alpha));
        text.into_iter().for_each(|mut it| it.0.set_alpha(alpha));
        shadow.into_iter().for_each(|mut it| it.color.set_alpha(alpha));
        if spark.life.is_finished() {
            commands.entity(entity).try_despawn();
        }
    }
}
