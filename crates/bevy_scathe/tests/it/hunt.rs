//! The windowed hunt, played with no window from the pack on disk.

use bevy::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_scathe::prelude::*;

use crate::game::{Game, bare_app};

#[path = "../../../../demos/bevy-hunt/src/hunt.rs"]
pub(crate) mod demo;

use demo::{Bag, Beast, METRE, Player, Round};

/// Shoots at the nearest beast, and walks to any drop.
fn play(
    player: Single<(&Transform, &Stats, &mut Controls, &mut Steering), With<Player>>,
    beasts: Query<(Entity, &Transform, &Health), With<Beast>>,
    drops: Query<&Transform, With<Loot>>,
) {
    let (own, stats, mut controls, mut steering) = player.into_inner();
    let distance = |at: &Transform| at.translation.distance(own.translation) as u32;
    let living = beasts.iter().filter(|(.., health)| health.is_alive());
    let target = living.min_by_key(|(_, at, _)| distance(at)).map(|(beast, ..)| beast);
    let is_loaded = stats.get("hunt:rounds") > Some(0.0);
    controls.set("hunt:attack", is_loaded && target.is_some());
    controls.set("hunt:reload", !is_loaded);
    steering.look_at = target.into();
    let way = drops.iter().min_by_key(|at| distance(at)).map(|at| at.translation - own.translation);
    steering.velocity = way.unwrap_or_default().normalize_or_zero() * 5.0 * METRE;
}

/// Plays until the second round, and gives the world's hash.
fn first_round(frames_to_a_tick: u32) -> (Game, u64) {
    let mut game = Game { app: bare_app() };
    let frame = bevy_time::TimeUpdateStrategy::ManualDuration(crate::game::TICK / frames_to_a_tick);
    game.app
        .add_plugins((AssetPlugin { file_path: demo::packs(), ..Default::default() }, demo::plugin))
        .insert_resource(frame)
        .add_systems(FixedUpdate, play.after(ScatheSystems::Publish).run_if(rules_loaded));
    game.listen::<HitLanded>().listen::<SpawnRefused>();
    game.until(|game| game.world().resource::<Round>().number == 2);
    let hash = game.combat(|combat| combat.world().hash());
    (game, hash)
}

#[test]
fn the_party_wins_the_first_round_alike_at_any_frame_rate() {
    let (mut game, hash) = first_round(1);
    let (player, hits) = (game.all::<Player>()[0], game.heard::<HitLanded>());
    assert!(hits.iter().any(|hit| hit.by == Some(player) && hit.damage_type == "hunt:bullet"));
    for damage_type in ["hunt:cut", "hunt:lightning", "hunt:tusk"] {
        assert!(hits.iter().any(|hit| hit.damage_type == damage_type), "{damage_type}");
    }
    assert!(game.world().resource::<Bag>().0.iter().any(|(item, _)| item == "hunt:boar_meat"));
    assert!(game.heard::<SpawnRefused>().is_empty());
    assert_eq!(first_round(4).1, hash);
}
