//! Presses made in frames reach the rules in ticks.

use bevy::prelude::*;
use bevy_scathe::prelude::*;
use bevy_scathe::scathe::Refusal;

use crate::game::{Game, ahead};

fn range() -> (Game, Entity, Entity) {
    let mut game = Game::new();
    game.listen::<PressRefused>().listen::<AbilityStarted>();
    let hero = game.spawn("t:hero", (Controls::default(), ahead(0.0)));
    let dummy = game.spawn("t:dummy", ahead(4.0));
    (game, hero, dummy)
}

#[test]
fn a_held_input_fires_until_it_is_let_go() {
    let (mut game, hero, dummy) = range();
    for is_held in [true; 6].into_iter().chain([false; 6]) {
        game.edit::<Controls>(hero).set("t:fire", is_held);
        game.frames(1);
    }
    assert_eq!((game.heard::<AbilityStarted>().len(), game.health(dummy)), (1, 60.0));
}

#[test]
fn a_press_that_is_over_before_the_next_tick_is_not_lost() {
    let (mut game, hero, dummy) = range();
    game.edit::<Controls>(hero).set("t:fire", true);
    game.edit::<Controls>(hero).set("t:fire", false);
    game.frames(6);
    assert_eq!(game.health(dummy), 90.0);
}

#[test]
fn a_release_and_a_press_between_two_ticks_are_a_second_press() {
    let (mut game, hero, dummy) = range();
    for _ in 0..2 {
        game.edit::<Controls>(hero).set("t:smite", false);
        game.edit::<Controls>(hero).set_aimed("t:smite", true, dummy);
        game.frames(3);
    }
    assert_eq!(game.health(dummy), 90.0);
}

#[test]
fn taking_the_controls_away_lets_go_of_what_was_held() {
    let (mut game, hero, _) = range();
    game.edit::<Controls>(hero).set("t:fire", true);
    game.frames(1);
    game.world().entity_mut(hero).remove::<Controls>();
    game.frames(4);
    assert_eq!(game.combat(|combat| combat.actor(hero).unwrap().running().count()), 0);
}

#[test]
fn a_refused_press_says_which_ability_and_why() {
    let (mut game, hero, _) = range();
    for _ in 0..2 {
        game.edit::<Controls>(hero).tap("t:hop", None);
        game.frames(6);
    }
    let [refused] = &game.heard::<PressRefused>()[..] else { panic!("only the second is") };
    assert_eq!((refused.entity, refused.ability.as_deref()), (hero, Some("t:hop")));
    assert_eq!(refused.error, Refusal::OnCooldown.into());
}

#[test]
fn a_faulty_press_is_told_once_and_does_not_cost_the_others() {
    let (mut game, hero, dummy) = range();
    let mut controls = game.edit::<Controls>(hero);
    controls.set("t:frie", true);
    controls.set_aimed("t:hop", true, dummy);
    controls.tap("t:smite", dummy);
    game.frames(4);
    let refused = game.heard::<PressRefused>();
    assert_eq!(Vec::from_iter(refused.iter().map(|it| it.input.as_str())), ["t:frie", "t:hop"]);
    assert_eq!((&refused[1].error, game.health(dummy)), (&Refusal::BadInput.into(), 95.0));
}
