//! The Rust in `docs/bevy.md`, built and run.

#![expect(dead_code, reason = "the page shows more than its `main` uses")]

use bevy::prelude::*;
use bevy_scathe::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, ScathePlugin::new().with_folder("hunt")))
        .add_systems(Startup, spawn)
        .add_systems(Update, show_health)
        .run();
}

fn spawn(mut commands: Commands) {
    let wolf = commands
        .spawn((Actor::new("hunt:wolf"), Transform::from_xyz(0.0, 0.0, -9.0), Health::default()))
        .observe(|died: On<ActorDied>| println!("{} is dead", died.entity))
        .id();
    // A ranger has tactics, so it shoots by itself.
    commands.spawn((Actor::new("hunt:ranger"), Steering::default().looking_at(wolf)));
}

fn show_health(hurt: Query<&Health, Changed<Health>>) {
    for health in &hurt {
        println!("{} of {}", health.current(), health.maximum());
    }
}

#[derive(Component)]
struct InLava;

fn scorch(mut combat: Combat, waders: Query<Entity, With<InLava>>) -> Result {
    for entity in &waders {
        if combat.is_alive(entity) && combat.stacks(entity, "hunt:burning")? == 0 {
            combat.hit(None, entity, "hunt:fire", 5.0)?;
            combat.apply_effect(None, entity, "hunt:burning")?;
        }
    }
    Ok(())
}

fn press(controls: &mut Controls, is_firing: bool, is_casting: bool, target: Entity) {
    controls.set("hunt:attack", is_firing);
    controls.set_aimed("hunt:cast", is_casting, target);
}

fn show_timers(actors: Query<&Effects>, clock: Res<CombatClock>) {
    for (key, effect) in actors.iter().flat_map(Effects::iter) {
        if let Some(countdown) = effect.countdown {
            println!("{key}: {:.1} s", clock.seconds_left(countdown));
        }
    }
}

use bevy::ecs::system::SystemParam;
use bevy_scathe::scathe::{ActorId, Host, Pose};

#[derive(SystemParam)]
struct Physics<'w, 's> {
    // Your engine's spatial queries go here, for `trace` and `overlap`.
    transforms: Query<'w, 's, &'static GlobalTransform>,
    map: Res<'w, ActorMap>,
    space: Res<'w, CombatSpace>,
}

impl Host for Physics<'_, '_> {
    fn pose(&self, actor: ActorId, _rewind: u32) -> Option<Pose> {
        let transform = self.transforms.get(self.map.entity(actor)?).ok()?;
        Some(self.space.pose(transform).with_eye_height(1.6))
    }
}

type MyCombat<'w, 's> = Combat<'w, 's, Physics<'static, 'static>>;

fn plugin() -> ScathePlugin {
    ScathePlugin::new().with_folder("hunt").with_host::<Physics>()
}

use bevy_asset::AssetPlugin;

use crate::game::{Game, bare_app};

#[test]
fn the_ranger_kills_the_wolf_and_lava_burns() {
    let mut game = Game { app: bare_app() };
    let assets = AssetPlugin { file_path: crate::hunt::demo::packs(), ..Default::default() };
    game.app.add_plugins((assets, ScathePlugin::new().with_folder("hunt")));
    game.app.add_systems(Startup, spawn).add_systems(Update, (scorch, show_health, show_timers));
    let deer = game.listen::<ActorDied>().spawn("hunt:deer", (InLava, Effects::default()));
    game.until(|game| game.get::<Effects>(deer).get("hunt:burning").is_some());
    assert_eq!(game.health(deer), 45.0);

    let wolf = game.all::<Health>()[0];
    game.frames(100);
    assert!(game.heard::<ActorDied>().iter().any(|died| died.entity == wolf && died.by.is_some()));
}
