//! Hunters, beasts, arrows and drops, with a health bar over each that fights.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_scathe::prelude::*;

use crate::hunt::{Beast, Player};
use crate::paint::*;

const PLATE: Vec2 = Vec2::new(44.0, 5.0);

/// Floats over a fighter without turning with it, and is despawned with it.
#[derive(Component)]
#[relationship(relationship_target = Plates)]
struct PlateOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = PlateOf, linked_spawn)]
struct Plates(Vec<Entity>);

/// A bar of a fighter's health, which closes on the truth at this share a second.
#[derive(Component)]
struct HealthBar(Entity, f32);

#[derive(Component)]
struct EffectList(Entity);

/// A fighter's body, as against its shadow.
#[derive(Component)]
struct Figure;

/// What a hunter has in hand, by the item's key.
#[derive(Component, Default)]
struct Hands(String);

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(draw_fighter)
        .add_observer(draw_arrow)
        .add_observer(draw_drop)
        .add_systems(Update, (follow, fill_bars, list_effects, fell, arm));
}

fn draw_fighter(
    spawned: On<ActorSpawned>,
    fighters: Query<(Has<Player>, Has<Beast>), With<Health>>,
    combat: CombatView,
    mut paint: Paint,
    mut commands: Commands,
) {
    let Ok((is_player, is_beast)) = fighters.get(spawned.entity) else { return };
    let (fighter, key) = (spawned.entity, spawned.archetype.as_str());
    commands.entity(fighter).insert(Visibility::default());
    let figure = (Figure, Transform::from_xyz(0.0, 0.0, layer::BODIES), Visibility::default());
    let figure = commands.spawn((figure, ChildOf(fighter))).id();
    for (n, &(x, y, width, length, colour)) in ovals(key).iter().enumerate() {
        let oval = paint.oval(Vec3::new(x, y, n as f32 / 10.0), Vec2::new(width, length), colour);
        commands.spawn((oval, ChildOf(figure)));
    }
    if !is_beast {
        commands.spawn((
            Hands::default(),
            Transform::default(),
            Visibility::default(),
            ChildOf(figure),
        ));
    }
    if is_player {
        commands.spawn((paint.shape(Vec3::NEG_Z, Annulus::new(21.0, 23.0), GOLD), ChildOf(figure)));
    }

    let name = combat.id(key).ok().and_then(|id| combat.rules().archetype_name("en", id));
    let name = if is_player { "You".to_owned() } else { name.unwrap_or_default() };
    let left = Vec3::new(-PLATE.x / 2.0, 0.0, 0.1);
    commands.spawn((
        (PlateOf(fighter), Transform::default(), Visibility::default()),
        children![
            block(Vec3::ZERO, PLATE + 3.0, INK),
            (bar(left, PLATE, PAPER), HealthBar(fighter, 3.0)),
            (
                bar(left.with_z(0.2), PLATE, if is_beast { BLOOD } else { LEAF }),
                HealthBar(fighter, f32::MAX)
            ),
            label(Vec3::Y * 12.0, name, 12.0, if is_player { GOLD } else { PAPER }),
            (label(Vec3::Y * -58.0, "", 11.0, GOLD), Anchor::TOP_CENTER, EffectList(fighter)),
        ],
    ));
}

/// A figure seen from above and facing +y, from the bottom up: centres, radii and colours.
fn ovals(archetype: &str) -> Vec<(f32, f32, f32, f32, Color)> {
    let rgb = Color::srgb_u8;
    let pair = |x: f32, y, width, length, colour| [-x, x].map(|x| (x, y, width, length, colour));
    match archetype {
        "hunt:boar" => [(0.0, -2.0, 23.0, 31.0, SHADE), (0.0, -4.0, 19.0, 26.0, rgb(112, 76, 54))]
            .into_iter()
            .chain(pair(9.0, 31.0, 2.2, 8.0, PAPER))
            .chain(pair(12.0, 14.0, 5.0, 3.5, rgb(76, 50, 38)))
            .chain([
                (0.0, 19.0, 11.0, 13.0, rgb(134, 94, 66)),
                (0.0, 30.0, 5.5, 3.5, rgb(206, 146, 130)),
            ])
            .chain([(0.0, -4.0, 4.5, 22.0, rgb(66, 44, 34))])
            .collect(),
        "hunt:wolf" => {
            [(0.0, -2.0, 14.0, 25.0, SHADE), (0.0, -23.0, 3.5, 10.0, rgb(128, 134, 144))]
                .into_iter()
                .chain([
                    (0.0, -2.0, 10.0, 18.0, rgb(150, 156, 166)),
                    (0.0, -3.0, 4.0, 13.0, rgb(112, 118, 130)),
                ])
                .chain(pair(6.0, 11.0, 2.8, 4.5, rgb(88, 92, 104)))
                .chain([
                    (0.0, 16.0, 7.0, 8.0, rgb(184, 188, 196)),
                    (0.0, 23.0, 3.2, 5.5, rgb(208, 210, 214)),
                ])
                .chain([(0.0, 27.5, 1.8, 1.6, INK)])
                .collect()
        }
        hunter => {
            let coat = match hunter {
                "hunt:warden" => rgb(92, 150, 178),
                "hunt:stormcaller" => rgb(148, 120, 214),
                _ => rgb(226, 168, 70),
            };
            vec![
                (0.0, -1.0, 18.0, 14.0, SHADE),
                (0.0, 0.0, 15.0, 9.5, coat),
                (0.0, 1.5, 7.0, 7.0, rgb(236, 200, 168)),
                (0.0, -0.5, 7.2, 6.2, coat.darker(0.18)),
            ]
        }
    }
}

fn arm(
    combat: CombatView,
    mut hands: Query<(Entity, &mut Hands)>,
    parents: Query<&ChildOf>,
    mut paint: Paint,
    mut commands: Commands,
) {
    let (wood, steel) = (Color::srgb_u8(150, 104, 62), Color::srgb_u8(208, 216, 222));
    for (entity, mut hands) in &mut hands {
        let Ok(hunter) = combat.actor(parents.root_ancestor(entity)) else { continue };
        let held: Vec<_> =
            hunter.equipment().filter_map(|(_, it)| combat.rules().key(it)).collect();
        if hands.0 == held.concat() {
            continue;
        }
        hands.0 = held.concat();
        let line = |x, from, to, width, colour| {
            (
                stroke(Vec3::new(x, from, 0.05), Vec3::new(x, to, 0.05), width, colour),
                ChildOf(entity),
            )
        };
        commands.entity(entity).despawn_children();
        for item in held {
            let tip = match item {
                "hunt:rifle" => commands.spawn(line(7.0, 0.0, 32.0, 3.5, steel.darker(0.3))),
                "hunt:sword" => commands.spawn(line(12.0, 2.0, 34.0, 3.0, steel)),
                "hunt:shield" => commands.spawn(paint.oval(
                    Vec3::new(-9.0, 12.0, 1.0),
                    Vec2::new(10.0, 3.5),
                    wood,
                )),
                "hunt:bow" => commands.spawn(paint.oval(
                    Vec3::new(0.0, 16.0, 1.0),
                    Vec2::new(17.0, 2.2),
                    wood,
                )),
                _ => {
                    commands.spawn(line(13.0, -10.0, 24.0, 2.5, wood));
                    commands.spawn(paint.disc(Vec3::new(13.0, 25.0, 1.0), 4.5, STORM))
                }
            }
            .id();
            commands.entity(entity).add_child(tip);
        }
    }
}

fn draw_arrow(added: On<Add, Projectile>, mut commands: Commands) {
    let shaft = stroke(Vec3::new(0.0, -22.0, layer::SPARKS), Vec3::Z * layer::SPARKS, 2.0, PAPER);
    commands.entity(added.entity).insert((Visibility::default(), children![shaft]));
}

fn draw_drop(added: On<Add, Loot>, mut paint: Paint, mut commands: Commands) {
    let glow = paint.disc(Vec3::Z * 2.0, 12.0, GOLD.with_alpha(0.15));
    let gem = paint.shape(Vec3::Z * 3.0, Rhombus::new(11.0, 14.0), GOLD);
    commands.entity(added.entity).insert((Visibility::default(), children![glow, gem]));
}

fn follow(
    mut plates: Query<(&PlateOf, &mut Transform, &mut Visibility)>,
    fighters: Query<(&Transform, &Health), Without<PlateOf>>,
) {
    for (of, mut transform, mut visibility) in &mut plates {
        let Ok((at, health)) = fighters.get(of.0) else { continue };
        let depth = layer::PLATES - at.translation.y / 100.0;
        transform.translation = (at.translation.xy() + Vec2::Y * 34.0).round().extend(depth);
        *visibility = if health.is_alive() { Visibility::Inherited } else { Visibility::Hidden };
    }
}

fn fill_bars(
    mut bars: Query<(&HealthBar, &mut Transform)>,
    health: Query<&Health>,
    time: Res<Time>,
) {
    for (&HealthBar(fighter, rate), mut transform) in &mut bars {
        let truth = health.get(fighter).map_or(0.0, Health::fraction);
        transform.scale.x.smooth_nudge(&truth, rate, time.delta_secs());
    }
}

fn list_effects(
    mut lists: Query<(&EffectList, &mut Text2d)>,
    effects: Query<&Effects>,
    combat: CombatView,
    clock: Res<CombatClock>,
) {
    for (list, mut text) in &mut lists {
        let Ok(effects) = effects.get(list.0) else { continue };
        // Of an effect's instances, the newest stands for all.
        let newest: BTreeMap<_, _> = effects.iter().collect();
        let lines = newest.into_iter().filter_map(|(key, it)| {
            let name = combat.rules().effect_name("en", combat.id(key).ok()?)?;
            let left = it.countdown.map(|it| format!(" {:.1}", clock.seconds_left(it)));
            Some(name + &left.unwrap_or_default())
        });
        say(&mut text, lines.collect::<Vec<_>>().join("\n"));
    }
}

/// The dead lie flat and under the living.
fn fell(
    fighters: Query<&Health, Changed<Health>>,
    mut figures: Query<(&ChildOf, &mut Transform), With<Figure>>,
) {
    for (child, mut transform) in &mut figures {
        if let Ok(health) = fighters.get(child.parent()) {
            *transform = match health.is_alive() {
                true => Transform::from_xyz(0.0, 0.0, layer::BODIES),
                false => Transform::from_xyz(0.0, 0.0, layer::MARKS - 5.0)
                    .with_rotation(Quat::from_rotation_z(1.2))
                    .with_scale(Vec3::new(0.6, 0.9, 1.0)),
            };
        }
    }
}
