//! What a client shows at once, and how it takes that back.

use scathe_core::*;
use scathe_net::*;

use crate::table::*;

fn is_play(notice: &Notice) -> bool {
    matches!(notice, Notice::Request(it) if matches!(it.kind, RequestKind::Play { .. }))
}

fn retractions(player: &Player) -> [usize; 2] {
    [
        player.count(|it| matches!(it, Notice::CueRetracted(_))),
        player.count(|it| matches!(it, Notice::PlayRetracted { .. })),
    ]
}

#[test]
fn a_shot_shows_in_its_own_tick_and_once_though_the_server_puts_a_cue_ahead_of_it() {
    let mut table = Table::new(1, latency(100));
    table.players[0].tap("shoot");
    table.input_tick(0);
    let red = &table.players[0];
    assert_eq!((red.cues("gunshot").len(), red.count(is_play)), (1, 1));
    assert_eq!((red.own().field(id("shots")), red.own().cooldown(id("shoot"))), (Ok(1.0), Ok(9)));

    let (actor, confirmed) = (table.actor(0), red.client.confirmed().tick());
    table.command(Cue::new(id("rattle")).by(actor).on(actor));
    table.run(3);
    let red = &table.players[0];
    assert_eq!(red.client.confirmed().tick(), confirmed.after(3), "each update is a replay");
    assert_eq!(red.fates(), [Fate::Predicted]);
    table.run(40);
    for player in &table.players {
        let shown =
            [player.cues("gunshot").len(), player.cues("rattle").len(), player.count(is_play)];
        assert_eq!((shown, retractions(player)), ([1, 1, 1], [0, 0]));
    }
    assert_eq!(table.players[0].fates(), [Fate::Predicted, Fate::Accepted]);
}

#[test]
fn a_walk_and_a_dash_into_a_wall_are_predicted_to_the_bit() {
    let mut table = Table::new(1, latency(150));
    table.stage.set_speed(&RULES, "q.stat('this', 'skirmish:stamina') / 25").unwrap();
    table.stage.arena_mut().add_wall(Vec3::new(-9.0, 0.0, 4.0), Vec3::new(9.0, 3.0, 5.0)).unwrap();
    table.run(20);
    let (mut predicted, mut served) = (Vec::new(), Vec::new());
    for tick in 0..80 {
        let red = &mut table.players[0];
        red.client.steer(Steer::new(Vec3::FORWARD.turned(tick as f32 * 3.0), Vec3::FORWARD));
        if tick == 10 {
            red.tap("dodge");
        }
        table.input_tick(0);
        let red = &table.players[0];
        if tick == 10 {
            assert_eq!(
                (red.own().has_tag(id("state.dodging")), red.own().stat(id("stamina"))),
                (Ok(true), Ok(60.0))
            );
        }
        predicted.push((red.client.world().tick(), red.position()));
        served.push((table.world.tick(), table.position(0)));
    }
    served.retain(|&(tick, _)| tick >= predicted[0].0);
    assert_eq!(predicted[..served.len()], served);
    assert!(served.len() > 60 && served.iter().any(|(_, at)| at.z == 3.7));
}

#[test]
fn a_rejected_press_is_rolled_back_whole() {
    let mut table = Table::new(1, latency(150));
    table.command(Command::GrantTag { actor: table.actor(0), tag: id("state.jammed") });
    table.players[0].tap("shoot");
    table.players[0].tap("dodge");
    table.input_tick(0);
    assert!(table.players[0].position().z > 0.0);
    table.run(12);
    let (red, blocked) = (&table.players[0], Fate::Rejected(Refusal::Blocked));
    assert_eq!(red.fates(), [Fate::Predicted, Fate::Predicted, blocked, blocked]);
    assert_eq!((retractions(red), red.position()), ([1, 1], Vec3::ZERO));
    assert_eq!(
        (red.own().cooldown(id("dodge")), red.own().stat(id("stamina"))),
        (Ok(0), Ok(100.0))
    );
    assert_eq!(
        (red.own().field(id("shots")), red.own().has_tag(id("state.dodging"))),
        (Ok(0.0), Ok(false))
    );
}

/// Presses while the link is down for some ticks.
fn press_in_an_outage(ticks: u32, press: impl Fn(&mut Player)) -> Table {
    let mut table = Table::new(1, latency(30));
    table.players[0].link.set_conditions(latency(30).loss(1.0));
    press(&mut table.players[0]);
    table.run(ticks);
    table.players[0].link.set_conditions(latency(30));
    table.run(40);
    table
}

#[test]
fn a_tap_outlasts_a_short_outage_and_is_lost_or_timed_out_in_a_longer_one() {
    use Fate::*;
    let cases = [
        (8, &[Predicted, Accepted][..], 1, 0),
        (20, &[Predicted, Lost], 0, 1),
        (60, &[Predicted, TimedOut, Lost], 0, 1),
    ];
    for (ticks, fates, shots, taken_back) in cases {
        let table = press_in_an_outage(ticks, |red| red.tap("shoot"));
        let red = &table.players[0];
        assert_eq!((&red.fates()[..], table.started(0, "shoot").len()), (fates, shots));
        assert_eq!((red.cues("gunshot").len(), retractions(red)), (1, [taken_back; 2]));
        assert_eq!(red.own().field(id("shots")), Ok(shots as f32));
    }
}

#[test]
fn a_press_that_is_still_held_after_an_outage_is_rekeyed_and_not_shown_again() {
    let table = press_in_an_outage(16, |red| red.client.press(id("shoot")).unwrap());
    let (red, started) = (&table.players[0], table.started(0, "shoot"));
    assert_eq!((red.fates(), started.len()), (vec![Fate::Predicted, Fate::Rekeyed(started[0])], 1));
    assert_eq!((red.cues("gunshot").len(), red.count(is_play), retractions(red)), (1, 1, [0, 0]));
}

#[test]
fn a_silent_player_stops_and_coming_back_presses_nothing() {
    let mut table = Table::new(1, latency(30));
    table.players[0].client.press(id("burst")).unwrap();
    table.players[0].client.steer(Steer::new(-Vec3::FORWARD, Vec3::UP));
    table.run(10);
    table.players[0].link.set_conditions(latency(30).loss(1.0));
    table.run(20);
    let stopped_at = table.position(0);
    table.run(10);
    assert_eq!(
        (table.position(0), table.world.actor(table.actor(0)).unwrap().running().count()),
        (stopped_at, 0)
    );
    table.players[0].link.set_conditions(latency(30));
    table.run(30);
    assert!(table.position(0) != stopped_at && table.started(0, "burst").len() == 1);
}

#[test]
fn the_shots_of_a_burst_that_the_server_cut_short_are_retracted() {
    let mut table = Table::new(1, latency(200));
    table.players[0].client.press(id("burst")).unwrap();
    table.run(20);
    table.command(Command::GrantTag { actor: table.actor(0), tag: id("state.jammed") });
    table.run(40);
    let [red, blue] = &table.players[..] else { unreachable!() };
    assert_ne!(retractions(red)[0], 0);
    assert_eq!(red.cues("rattle").len() - retractions(red)[0], blue.cues("rattle").len());
}

#[test]
fn the_owners_effect_ends_on_its_tick_before_the_server_can_say_so() {
    let mut table = Table::new(1, latency(200));
    let ends = table.world.tick().after(60);
    table.command(Application::new(table.actor(0), id("slowed")));
    table.run(10);
    while table.players[0].own().has_tag(id("state.slowed")).unwrap() {
        table.input_tick(0);
    }
    assert!(table.players[0].client.world().tick() == ends && table.world.tick() < ends);
}

#[test]
fn knockback_is_predicted_to_its_end_once_it_is_known() {
    let mut table = Table::new(1, latency(200));
    table.command(Hit::new(table.actor(0), id("blow"), 5.0).by(table.actor(1)));
    while table.players[0].position() == Vec3::ZERO {
        table.frame();
    }
    let (foreseen, so_far) = (table.players[0].position(), table.position(0));
    let drawn = table.players[0].client.pose(table.actor(0)).unwrap().position;
    assert!(drawn.length() < foreseen.length() / 2.0, "the correction is smoothed: {drawn:?}");
    table.run(40);
    assert!(foreseen == table.position(0) && foreseen != so_far);
}

#[test]
fn two_taps_within_a_tick_are_two_presses_and_a_repeating_key_is_one() {
    let mut table = Table::new(1, latency(30));
    (0..2).for_each(|_| table.players[0].tap("throw"));
    (0..9).for_each(|_| table.players[1].client.press(id("throw")).unwrap());
    table.run(20);
    assert_eq!(table.players[0].fates(), [Fate::Accepted, Fate::Rejected(Refusal::OnCooldown)]);
    assert_eq!(table.players[1].fates(), [Fate::Accepted]);
    let wrongly_aimed = table.players[0].client.press_at(id("shove"), None, Some(Vec3::UP));
    assert_eq!(wrongly_aimed, Err(Refusal::BadInput));
}

#[test]
fn others_move_smoothly_between_updates_near_or_far() {
    for distance in [8.0, 60.0] {
        let mut table = Table::new(1, latency(50));
        let (blue, across) = (table.actor(1), Vec3::new(1.0, 0.0, 0.0));
        table.stage.arena_mut().teleport(blue, Vec3::new(-5.0, 0.0, distance)).unwrap();
        table.players[1].client.steer(Steer::new(across, across));
        table.run(20);
        for _ in 0..100 {
            let seen = |table: &Table| {
                table
                    .players
                    .iter()
                    .map(|it| it.client.pose(blue).unwrap().position.x)
                    .collect::<Vec<_>>()
            };
            let before = seen(&table);
            table.frame();
            for (after, before) in seen(&table).into_iter().zip(before) {
                assert!(
                    (after - before - 0.05).abs() < 0.01,
                    "{before} to {after} at {distance} m"
                );
            }
        }
    }
}
