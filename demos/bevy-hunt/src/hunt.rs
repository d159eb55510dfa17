//! The game itself: who is there, how they walk, and what follows a round. It draws nothing.

use bevy::prelude::*;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::{self, Placing, Relation};

/// Pixels to a metre.
pub(crate) const METRE: f32 = 40.0;

/// Half the width and depth of the clearing, in metres.
pub(crate) const CLEARING: Vec2 = Vec2::new(15.0, 7.4);

pub(crate) const WEAPONS: [&str; 4] = ["hunt:rifle", "hunt:bow", "hunt:sword", "hunt:staff"];

const YOU: PlayerId = PlayerId(1);

/// The ticks of quiet before a round.
const LULL: u32 = 70;

/// The hunter whom the player steers.
#[derive(Component)]
pub(crate) struct Player;

/// What the player has picked up, by its key.
#[derive(Resource, Default)]
pub(crate) struct Bag(pub Vec<(String, u32)>);

#[derive(Resource, Default)]
pub(crate) struct Round {
    pub number: u32,
    /// How long one side has been down, in ticks.
    lull: u32,
}

#[derive(Component)]
pub(crate) struct Beast;

/// How a fighter walks, in metres. Its archetype's tactics choose its abilities.
#[derive(Component)]
struct Footwork {
    speed: f32,
    range: f32,
}

/// Asks for the player to take up one of the [`WEAPONS`].
#[derive(Event)]
pub(crate) struct Wield(pub &'static str);

/// The folder that holds the example packs.
pub(crate) fn packs() -> String {
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs").to_owned()
}

pub(crate) fn plugin(app: &mut App) {
    let space = CombatSpace::top_down(METRE);
    app.add_plugins(ScathePlugin::new().with_folder("hunt").with_space(space).with_seed(7))
        .init_resource::<Bag>()
        .init_resource::<Round>()
        .add_observer(begin)
        .add_observer(wield)
        .add_systems(Startup, (spawn_party, spawn_walls))
        .add_systems(FixedUpdate, (next_round, walk, gather).chain().in_set(ScatheSystems::Act));
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x * METRE, y * METRE, 0.0)
}

fn fighter(actor: Actor, at: Transform) -> impl Bundle {
    (actor, at, Steering::default(), <(Health, Tags, Effects, Telegraphs)>::default())
}

fn spawn_party(mut commands: Commands) {
    commands.spawn((
        fighter(Actor::new("hunt:hunter").played_by(YOU), at(-8.0, -1.0)),
        (Player, Controls::default(), Cooldowns::default()),
        Stats::of(["core:health", "hunt:stamina", "hunt:mana", "hunt:rounds"]),
    ));
    for (archetype, at, range) in
        [("hunt:warden", at(-5.5, 1.0), 1.5), ("hunt:stormcaller", at(-10.0, 2.5), 9.0)]
    {
        commands.spawn((fighter(Actor::new(archetype), at), Footwork { speed: 3.5, range }));
    }
}

fn spawn_walls(mut commands: Commands) {
    let (rocks, Vec2 { x, y }) = (
        [
            (-2.0, 4.6, 3.2, 1.2),
            (3.5, -4.2, 1.4, 2.4),
            (-11.0, -3.8, 2.2, 1.3),
            (9.5, 4.8, 1.6, 1.5),
        ],
        CLEARING + 1.0,
    );
    let edges = [
        (-x, 0.0, 2.0, y * 2.0),
        (x, 0.0, 2.0, y * 2.0),
        (0.0, -y, x * 2.0, 2.0),
        (0.0, y, x * 2.0, 2.0),
    ];
    for (x, y, width, depth) in rocks.into_iter().chain(edges) {
        commands.spawn((Wall::new(Vec3::new(width, depth, 2.5) * METRE), at(x, y)));
    }
}

fn begin(loaded: On<RulesLoaded>, mut combat: Combat, mut commands: Commands) -> Result {
    if !loaded.is_reload {
        commands.trigger(Wield(WEAPONS[0]));
        for point in [[-4.0, 0.0, 4.4], [5.0, 0.0, -4.6]] {
            combat.run(Placing::new(combat.id("hunt:marsh_vent")?, point))?;
        }
    }
    Ok(())
}

fn wield(weapon: On<Wield>, mut combat: Combat, player: Single<Entity, With<Player>>) {
    let shield = (weapon.0 == "hunt:sword").then_some("hunt:shield");
    for (slot, item) in [("hunt:main_hand", Some(weapon.0)), ("hunt:off_hand", shield)] {
        // An edit to the pack may have taken it away.
        if let Err(error) = combat.equip(*player, slot, item) {
            eprintln!("{error}");
        }
    }
}

/// Once either side is down, rests the party and lets more beasts in.
fn next_round(
    mut round: ResMut<Round>,
    mut combat: Combat,
    fighters: Query<(Entity, &Health, Has<Beast>)>,
    mut commands: Commands,
) {
    let stands = |side| fighters.iter().any(|(_, it, is_beast)| is_beast == side && it.is_alive());
    round.lull = if stands(true) && stands(false) { 0 } else { round.lull + 1 };
    if round.lull < LULL {
        return;
    }
    *round = Round { number: if stands(false) { round.number + 1 } else { 1 }, lull: 0 };

    for (entity, _, is_beast) in &fighters {
        if is_beast {
            commands.entity(entity).despawn();
        } else if let Err(error) = rest(&mut combat, entity) {
            eprintln!("{error}");
        }
    }
    let boars = (0..round.number.div_ceil(2).min(3)).map(|n| ("hunt:boar", 10.0, n, 2.5, 2.0));
    let wolves = (1..=(round.number + 1).min(6)).map(|n| ("hunt:wolf", 13.0, n, 4.5, 1.6));
    for (archetype, x, n, speed, range) in boars.chain(wolves) {
        let y = n.div_ceil(2) as f32 * if n % 2 == 0 { 2.2 } else { -2.2 };
        let body = fighter(Actor::new(archetype), at(x, y));
        commands.spawn((body, Beast, Footwork { speed, range }));
    }
}

fn rest(combat: &mut Combat, hunter: Entity) -> Result<(), CombatError> {
    let actor = combat.actor(hunter)?.id();
    if !combat.is_alive(hunter) {
        combat.run(scathe::Command::Revive { actor, fraction: 1.0 })?;
    }
    for stat in ["core:health", "hunt:mana"] {
        let stat = combat.id(stat)?;
        let value = combat.actor(hunter)?.maximum(stat)?;
        combat.run(scathe::Command::SetResource { actor, stat, value, by: None })?;
    }
    Ok(())
}

/// Each fighter closes on its nearest enemy, and keeps out of its friends' way.
fn walk(
    combat: Combat,
    mut fighters: Query<(Entity, &Transform, &Footwork, &Tags, &mut Steering)>,
    bodies: Query<(Entity, &Transform, &Health)>,
) {
    for (entity, transform, footwork, tags, mut steering) in &mut fighters {
        let others =
            bodies.iter().filter(|(other, _, health)| *other != entity && health.is_alive());
        let others =
            others.map(|(it, at, _)| (it, (at.translation - transform.translation).xy() / METRE));
        let enemy = (others.clone())
            .filter(|&(other, _)| combat.relation(entity, other) == Ok(Relation::Hostile))
            .min_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        let is_busy = combat.actor(entity).is_ok_and(|it| it.running().next().is_some());

        *steering = Steering::default();
        if let Some((enemy, offset)) = enemy.filter(|_| !is_busy && !tags.has("hunt:state.held")) {
            let closing =
                offset.normalize_or_zero() * (offset.length() - footwork.range).clamp(0.0, 1.0);
            let crowding: Vec2 =
                others.map(|(_, it)| it.normalize_or_zero() * (1.4 - it.length()).max(0.0)).sum();
            let heading = (closing - crowding * 2.0).clamp_length_max(1.0);
            let velocity = (heading * footwork.speed * METRE).extend(0.0);
            *steering = steering.walking(velocity).looking_at(enemy);
        }
    }
}

fn gather(
    mut combat: Combat,
    mut bag: ResMut<Bag>,
    player: Single<(Entity, &Transform), With<Player>>,
    drops: Query<(Entity, &Transform, &Loot)>,
) {
    let (player, own) = *player;
    for (drop, at, loot) in &drops {
        let is_near = at.translation.xy().distance(own.translation.xy()) < METRE;
        if is_near && let Ok(stack) = combat.pick_up(player, drop) {
            match bag.0.iter_mut().find(|(item, _)| item == loot.item()) {
                Some((_, count)) => *count += stack.count(),
                None => bag.0.push((loot.item().to_owned(), stack.count())),
            }
        }
    }
}
