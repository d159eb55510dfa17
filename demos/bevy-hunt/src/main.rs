//! The hunt in a window. Edit `packs/hunt` while it runs, and the fight changes.

mod figures;
mod hud;
mod hunt;
mod input;
mod marks;
mod paint;
mod scenery;
mod sparks;

use bevy::camera::ScalingMode;
use bevy::prelude::*;

/// What the camera shows at least, in pixels.
const VIEW: Vec2 = Vec2::new(1280.0, 720.0);

fn main() -> AppExit {
    let window = Window { title: "Scathe: the hunt".to_owned(), ..default() };
    App::new()
        .add_plugins(
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                .set(AssetPlugin { file_path: hunt::packs(), ..default() }),
        )
        .add_plugins((hunt::plugin, input::plugin, paint::plugin, scenery::plugin))
        .add_plugins((figures::plugin, marks::plugin, sparks::plugin, hud::plugin))
        .add_systems(Startup, spawn_camera)
        .run()
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: VIEW.x, min_height: VIEW.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(projection)));
}
