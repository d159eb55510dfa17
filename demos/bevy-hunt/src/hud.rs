//! The strips above and below the clearing, the sights, and news of the pack.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_scathe::prelude::*;

use crate::VIEW;
use crate::hunt::{Bag, Player, Round, WEAPONS};
use crate::input::Sights;
use crate::paint::*;

const GAUGE: Vec2 = Vec2::new(104.0, 8.0);
const SLOT: Vec2 = Vec2::new(156.0, 42.0);
const LEFT: f32 = 20.0 - VIEW.x / 2.0;
const TOP: f32 = VIEW.y / 2.0 - 20.0;
const BOTTOM: f32 = 29.0 - VIEW.y / 2.0;

/// Shows one of the player's resources, as a bar or in words.
#[derive(Component, Clone, Copy)]
struct Gauge {
    name: &'static str,
    stat: &'static str,
}

/// Shows the ability that the player has for any of these inputs: its name, or its cooldown.
#[derive(Component, Clone, Copy)]
struct Slot(&'static [&'static str]);

#[derive(Component)]
struct Weapon(&'static str);

#[derive(Component)]
struct Score;

#[derive(Component)]
struct Reticle;

/// News of the pack, which goes when its timer ends.
#[derive(Component)]
struct Notice(Option<Timer>);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, lay_out)
        .add_systems(Update, (gauges, slots, weapons, score, reticle, notices));
}

fn lay_out(mut paint: Paint, mut commands: Commands) {
    let at = |x, y, above: f32| Vec3::new(x, y, layer::HUD + above);
    let left = |x, y, words: &str, size, colour| {
        (label(at(x, y, 3.0), words.to_owned(), size, colour), Anchor::CENTER_LEFT)
    };
    let (well, strip) = (Color::srgb_u8(36, 48, 43), INK.with_alpha(0.96));
    commands.spawn(block(at(0.0, TOP, 0.0), Vec2::new(VIEW.x, 40.0), strip));
    commands.spawn(block(at(0.0, BOTTOM, 0.0), Vec2::new(VIEW.x, 58.0), strip));

    commands.spawn(left(LEFT, TOP, "THE HUNT", 20.0, GOLD));
    commands.spawn((left(LEFT + 116.0, TOP, "", 13.0, PAPER), Score));
    let help = "WASD walk   P pause   Save a file in packs/hunt to change the fight";
    commands.spawn((label(at(-LEFT, TOP, 3.0), help, 13.0, FAINT), Anchor::CENTER_RIGHT));

    let gauges = [
        ("Health", "core:health", LEAF),
        ("Stamina", "hunt:stamina", GOLD),
        ("Mana", "hunt:mana", STORM),
        ("Rounds", "hunt:rounds", PAPER),
    ];
    for (n, (name, stat, colour)) in gauges.into_iter().enumerate() {
        let (x, gauge) = (LEFT + n as f32 * (GAUGE.x + 14.0), Gauge { name, stat });
        commands.spawn((left(x, BOTTOM + 9.0, "", 13.0, PAPER), gauge));
        commands.spawn(bar(at(x, BOTTOM - 9.0, 1.0), GAUGE, well));
        commands.spawn((bar(at(x, BOTTOM - 9.0, 2.0), GAUGE, colour), gauge));
    }

    let slots = [
        ("Left click", Slot(&["hunt:attack", "hunt:cast"])),
        ("Right click", Slot(&["hunt:guard", "hunt:place", "hunt:reload"])),
        ("Space", Slot(&["hunt:dodge"])),
    ];
    for (n, (key, slot)) in slots.into_iter().enumerate() {
        let x = -130.0 + n as f32 * (SLOT.x + 8.0);
        commands.spawn(bar(at(x, BOTTOM, 1.0), SLOT, well));
        commands.spawn((bar(at(x, BOTTOM, 2.0), SLOT, Color::srgb_u8(110, 52, 44)), slot));
        commands.spawn(left(x + 10.0, BOTTOM + 10.0, key, 11.0, FAINT));
        commands.spawn((left(x + 10.0, BOTTOM - 7.0, "", 14.0, PAPER), slot));
    }
    for (n, weapon) in WEAPONS.into_iter().enumerate() {
        let (x, y) = (378.0 + (n / 2) as f32 * 136.0, BOTTOM + 10.0 - (n % 2) as f32 * 20.0);
        commands.spawn((left(x, y, "", 13.0, FAINT), Weapon(weapon)));
    }
    commands
        .spawn((paint.shape(Vec3::ZERO, Annulus::new(0.92, 1.0), PAPER.with_alpha(0.7)), Reticle));
}

fn gauges(
    stats: Single<&Stats, (With<Player>, Changed<Stats>)>,
    mut gauges: Query<(&Gauge, &mut Transform, Option<&mut Text2d>)>,
) {
    for (gauge, mut transform, text) in &mut gauges {
        match text {
            Some(mut text) => {
                say(
                    &mut text,
                    format!("{} {:.0}", gauge.name, stats.get(gauge.stat).unwrap_or(0.0)),
                );
            }
            None => transform.scale.x = stats.fraction(gauge.stat).unwrap_or(0.0),
        }
    }
}

fn slots(
    combat: CombatView,
    clock: Res<CombatClock>,
    cooldowns: Single<&Cooldowns, With<Player>>,
    mut slots: Query<(&Slot, &mut Transform, Option<&mut Text2d>)>,
) {
    let rules = combat.rules();
    for (slot, mut transform, text) in &mut slots {
        let bound = cooldowns.iter().find_map(|(key, cooldown)| {
            let ability = rules.id(key).ok()?;
            let name = rules.ability_name("en", ability)?;
            slot.0.contains(&rules.key(rules[ability].input()?)?).then_some((name, cooldown))
        });
        match (text, bound) {
            (Some(mut text), None) => say(&mut text, "-"),
            (Some(mut text), Some((name, cooldown))) if cooldown.charges > 1 => {
                say(&mut text, format!("{name} x{}", cooldown.charges));
            }
            (Some(mut text), Some((name, _))) => say(&mut text, name),
            (None, bound) => {
                let blocked = bound.and_then(|(_, cooldown)| cooldown.blocked);
                transform.scale.x = blocked.map_or(0.0, |it| 1.0 - clock.fraction(it));
            }
        }
    }
}

fn weapons(
    combat: CombatView,
    player: Single<Entity, With<Player>>,
    mut labels: Query<(&Weapon, &mut Text2d, &mut TextColor)>,
) {
    let Ok(hunter) = combat.actor(*player) else { return };
    for (weapon, mut text, mut colour) in &mut labels {
        let Ok(item) = combat.id(weapon.0) else { continue };
        let digit = WEAPONS.iter().take_while(|it| **it != weapon.0).count() + 1;
        say(
            &mut text,
            format!("{digit} {}", combat.rules().item_name("en", item).unwrap_or_default()),
        );
        colour.0 = if hunter.equipment().any(|(_, held)| held == item) { GOLD } else { FAINT };
    }
}

fn score(
    combat: CombatView,
    round: Res<Round>,
    bag: Res<Bag>,
    score: Single<&mut Text2d, With<Score>>,
) {
    let spoils = bag.0.iter().take(3).filter_map(|(item, count)| {
        Some(format!("   {} x{count}", combat.rules().item_name("en", combat.id(item).ok()?)?))
    });
    say(
        &mut score.into_inner(),
        format!("Round {}{}", round.number.max(1), spoils.collect::<String>()),
    );
}

fn reticle(
    sights: Res<Sights>,
    mut reticle: Single<&mut Transform, With<Reticle>>,
    bodies: Query<&Transform, Without<Reticle>>,
) {
    let target = sights.target.and_then(|target| bodies.get(target).ok());
    let (at, radius) = target.map_or((sights.point, 12.0), |it| (it.translation.xy(), 30.0));
    **reticle = Transform::from_translation(at.extend(layer::PLATES - 9.0))
        .with_scale(Vec3::new(radius, radius, 1.0));
}

fn notices(
    mut loaded: MessageReader<RulesLoaded>,
    mut rejected: MessageReader<RulesRejected>,
    mut notices: Query<(Entity, &mut Notice)>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    let news = match (rejected.read().last(), loaded.read().last()) {
        (Some(it), _) => Some((it.diagnostics.to_string(), BLOOD, None)),
        (_, Some(it)) => {
            let words = if it.is_reload {
                "The pack has been reloaded."
            } else {
                "Something is coming through the trees."
            };
            Some((words.to_owned(), LEAF, Some(Timer::from_seconds(3.0, TimerMode::Once))))
        }
        _ => None,
    };
    for (entity, mut notice) in &mut notices {
        if news.is_some() || notice.0.as_mut().is_some_and(|it| it.tick(time.delta()).is_finished())
        {
            commands.entity(entity).despawn();
        }
    }

    let Some((words, colour, timer)) = news else { return };
    let lines: Vec<String> =
        words.lines().take(12).map(|it| it.chars().take(150).collect()).collect();
    let columns = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    // The default font is of one width.
    let size = Vec2::new(columns as f32 * 7.8, lines.len() as f32 * 15.6) + Vec2::new(32.0, 20.0);
    commands.spawn((
        (Notice(timer), Transform::from_xyz(LEFT, TOP - 34.0, layer::HUD), Visibility::default()),
        children![
            (block(Vec3::ZERO, size, INK.with_alpha(0.96)), Anchor::TOP_LEFT),
            (block(Vec3::Z, size.with_x(4.0), colour), Anchor::TOP_LEFT),
            (label(Vec3::new(18.0, -10.0, 1.0), lines.join("\n"), 13.0, PAPER), Anchor::TOP_LEFT),
        ],
    ));
}
