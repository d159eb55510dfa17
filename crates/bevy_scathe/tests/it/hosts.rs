//! A game's own physics in place of the default host.

use bevy::prelude::*;
use bevy_ecs::system::{RunSystemOnce, SystemParam};
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::{ActorId, Contact, Host, Pose, Ray};

use crate::game::{Game, ahead, assert_near, plugin};

#[derive(Component)]
struct Ball(f32);

#[derive(SystemParam)]
struct Balls<'w, 's> {
    balls: Query<'w, 's, (Entity, &'static Transform, &'static Ball)>,
    map: Res<'w, ActorMap>,
    space: Res<'w, CombatSpace>,
}

impl Host for Balls<'_, '_> {
    fn pose(&self, actor: ActorId, _: u32) -> Option<Pose> {
        let (_, &transform, _) = self.balls.get(self.map.entity(actor)?).ok()?;
        Some(self.space.pose(&transform.into()))
    }

    fn trace(&self, ray: &Ray, _: u32, found: &mut Vec<Contact>) -> Option<f32> {
        for (entity, transform, &Ball(radius)) in &self.balls {
            let centre = self.space.to_rules(transform.translation);
            let along = (centre - ray.origin).dot(ray.direction);
            if (0.0..ray.length).contains(&along) && ray.at(along).distance(centre) <= radius {
                found.extend(self.map.actor(entity).map(|actor| Contact::new(actor, along)));
            }
        }
        None
    }
}

type Fight<'w, 's> = Combat<'w, 's, Balls<'static, 'static>>;

fn activate(game: &mut Game, hero: Entity, ability: &'static str) {
    let activate = move |mut combat: Fight| combat.activate(hero, ability, None);
    game.world().run_system_once::<_, Result<_, _>, _>(activate).unwrap().unwrap();
}

#[test]
fn commands_and_steps_both_ask_the_games_host() {
    let mut game = Game::with(plugin().with_host::<Balls>());
    let hero = game.spawn("t:hero", (Ball(0.5), ahead(0.0)));
    // Too far aside for any body of the default host to be hit.
    let at = Transform::from_xyz(3.0, 0.0, -6.0);
    let dummy = game.spawn("t:dummy", (Ball(4.0), at, Health::default()));
    activate(&mut game, hero, "t:fire");
    game.frames(4);
    assert_eq!(game.get::<Health>(dummy).current(), 90.0);
    activate(&mut game, hero, "t:loose");
    game.frames(10);
    assert_eq!(game.get::<Health>(dummy).current(), 75.0);
}

#[test]
fn the_game_is_asked_to_move_bodies_and_told_where_a_summons_goes() {
    let mut game = Game::with(plugin().with_host::<Balls>());
    let hero = game.listen::<BodyRequest>().spawn("t:hero", (Ball(0.5), ahead(2.0)));
    activate(&mut game, hero, "t:summon");
    activate(&mut game, hero, "t:hop");
    game.frames(1);
    let [place, dash] = &game.heard::<BodyRequest>()[..] else { panic!("two are asked") };
    assert!(matches!(place.action, BodyAction::Place { .. }), "{place:?}");
    assert!(matches!(dash.action, BodyAction::Dash { .. }) && dash.entity == hero, "{dash:?}");
    assert_near(game.position(place.entity), game.position(hero));
}

#[test]
fn a_game_with_no_space_needs_no_host() {
    let mut game = Game::with(plugin().with_host::<()>());
    let dummy = game.spawn("t:dummy", Health::default());
    let hit = move |mut combat: Combat<()>| drop(combat.hit(None, dummy, "t:cut", 8.0).unwrap());
    game.app.add_systems(FixedUpdate, hit.in_set(ScatheSystems::Act));
    game.frames(3);
    assert_eq!(game.get::<Health>(dummy).current(), 76.0);
}

#[test]
fn asking_for_another_host_than_the_plugins_says_so() {
    let mut game = Game::with(plugin().with_host::<Balls>());
    let error = game.world().run_system_once(|_: Combat| ()).unwrap_err().to_string();
    assert!(error.contains("give `Combat` the host that `ScathePlugin` was given"), "{error}");
}

#[test]
fn a_payload_is_the_games_to_move_and_to_deliver() {
    let mut game = Game::new();
    let (hero, dummy) = (game.spawn("t:hero", ahead(0.0)), game.spawn("t:dummy", ahead(9.0)));
    game.listen::<PayloadRequest>().combat(|combat| combat.activate(hero, "t:lob", None).unwrap());
    game.frames(1);
    let [asked] = &game.heard::<PayloadRequest>()[..] else { panic!("one is handed over") };
    *game.edit::<Transform>(asked.entity) = ahead(8.0);
    game.frames(2);
    let point = game.position(asked.entity);
    assert_eq!((asked.by, point), (Some(hero), ahead(8.0).translation));

    game.combat(|combat| combat.deliver(asked.entity, dummy, point).unwrap());
    game.frames(20);
    assert_eq!((game.health(dummy), game.exists(asked.entity)), (94.0, false));
}
