//! The keyboard and the mouse.

use bevy::prelude::*;
use bevy_scathe::prelude::*;

use crate::hunt::{Beast, METRE, Player, WEAPONS, Wield};

const WALK: f32 = 5.0 * METRE;

/// How near to the line of aim a beast must be for the player to aim at it.
const ASSIST: f32 = 0.9 * METRE;

/// Where the pointer is, and the beast that the player aims at.
#[derive(Resource, Default)]
pub(crate) struct Sights {
    pub point: Vec2,
    pub target: Option<Entity>,
}

pub(crate) fn plugin(app: &mut App) {
    // Before the ticks of this frame, so that a press does not wait for the next.
    let before_ticks = RunFixedMainLoopSystems::BeforeFixedMainLoop;
    app.init_resource::<Sights>()
        .add_systems(RunFixedMainLoop, (sight, control).chain().in_set(before_ticks))
        .add_systems(Update, (choose_weapon, pause));
}

/// Beasts are lower than a hunter's eye, so a level shot would pass over them.
fn sight(
    mut sights: ResMut<Sights>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    player: Single<&Transform, With<Player>>,
    beasts: Query<(Entity, &Transform, &Health), With<Beast>>,
) {
    let (camera, lens) = *camera;
    let pointer =
        window.cursor_position().and_then(|it| camera.viewport_to_world_2d(lens, it).ok());
    let (point, own) = (pointer.unwrap_or(sights.point), player.translation.xy());
    let line = (point - own).normalize_or_zero();
    let target = (beasts.iter().filter(|(.., health)| health.is_alive()))
        .map(|(beast, at, _)| (beast, at.translation.xy() - own))
        .filter(|(_, offset)| offset.dot(line) > 0.0 && offset.perp_dot(line).abs() < ASSIST)
        .min_by(|a, b| a.1.distance(point - own).total_cmp(&b.1.distance(point - own)));
    *sights = Sights { point, target: target.map(|(beast, _)| beast) };
}

fn control(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    sights: Res<Sights>,
    player: Single<(&mut Controls, &mut Steering, &Tags), With<Player>>,
) {
    let (mut controls, mut steering, tags) = player.into_inner();
    let key = |key| keys.pressed(key) || keys.just_pressed(key);
    let button = |button| mouse.pressed(button) || mouse.just_pressed(button);
    let (left, right) = (button(MouseButton::Left), button(MouseButton::Right));
    let point = sights.point.extend(0.0);

    // An input starts only those of its abilities that the weapon in hand grants.
    controls.set("hunt:attack", left);
    controls.set_aimed("hunt:cast", left, sights.target);
    controls.set("hunt:guard", right);
    controls.set_aimed("hunt:place", right, point);
    controls.set("hunt:reload", right || key(KeyCode::KeyR));
    controls.set("hunt:dodge", key(KeyCode::Space));

    let axis = |less, more| f32::from(key(more)) - f32::from(key(less));
    let heading = Vec2::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW));
    let speed = if tags.has("hunt:state.held") { 0.0 } else { WALK };
    steering.velocity = (heading.normalize_or_zero() * speed).extend(0.0);
    steering.look_at = sights.target.map_or(Aim::Point(point), Aim::Entity);
}

fn choose_weapon(keys: Res<ButtonInput<KeyCode>>, mut commands: Commands) {
    let digits = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4];
    for (key, weapon) in digits.into_iter().zip(WEAPONS) {
        if keys.just_pressed(key) {
            commands.trigger(Wield(weapon));
        }
    }
}

fn pause(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>) {
    if keys.just_pressed(KeyCode::KeyP) {
        time.toggle();
    }
}
