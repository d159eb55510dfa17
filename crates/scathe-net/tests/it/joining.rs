//! Joining, leaving, coming back, and changing the rules under way.

use scathe_core::*;
use scathe_net::*;

use crate::table::*;

fn changed_rules() -> Rules {
    rules_with(&[
        ("data/abilities/slow.update.ron", r#"(id: "skirmish:shoot", cooldown: 30)"#),
        ("data/cues/more.ron", r#"(id: "skirmish:alarm")"#),
    ])
}

#[test]
fn other_content_is_told_which_records_differ_and_never_joins() {
    let mut table = Table::new(1, latency(30));
    table.reconnect(0, &changed_rules());
    table.visits.clear();
    table.run(10);
    let Status::Mismatched(mismatch) = table.players[0].client.status() else { panic!() };
    let words = "; changed: `abilities/skirmish:shoot`; only on the client: `cues/skirmish:alarm`";
    assert!(mismatch.to_string().ends_with(words) && mismatch.server == RULES.hash(), "{mismatch}");
    table.run(220);
    assert_eq!(table.players[0].client.status(), &Status::Ended(Ending::TimedOut));
    assert!(!table.visits.iter().any(|visit| matches!(visit, Visit::Joined { .. })));
}

#[test]
fn a_client_with_other_content_waits_for_as_long_as_the_server_allows() {
    let (mut table, mut limits) = (Table::new(1, latency(30)), Limits::default());
    limits.timeout = std::time::Duration::from_secs(20);
    table.server = Server::new(limits);
    table.reconnect(0, &changed_rules());
    table.run(300);
    assert!(matches!(table.players[0].client.status(), Status::Mismatched(_)));
    table.run(120);
    assert_eq!(table.players[0].client.status(), &Status::Ended(Ending::TimedOut));
}

#[test]
fn whoever_joins_in_the_middle_of_a_fight_sees_it_as_it_stands() {
    let mut table = Table::new(1, latency(30));
    table.command(Hit::new(table.actor(1), id("bullet"), 30.0));
    table.command(Application::new(table.actor(1), id("slowed")));
    table.run(10);
    table.add("red", Vec3::FORWARD, Link::new(5, latency(100).loss(0.2)));
    table.run(30);
    table.assert_clients_agree();
    assert_eq!(table.players[2].cues("mire"), [CuePhase::Start]);
}

#[test]
fn the_cue_of_an_effect_that_another_renewed_is_over_for_whoever_joins_after_its_end() {
    let mut table = Table::new(1, latency(30));
    for by in [table.actor(0), table.actor(1)] {
        table.command(Application::new(table.actor(1), id("slowed")).by(by));
    }
    table.run(70);
    table.add("red", Vec3::FORWARD, Link::new(5, latency(30)));
    table.run(30);
    assert_eq!([0, 2].map(|at| table.players[at].cues("mire").len()), [2, 0]);
}

#[test]
fn a_quick_return_finds_the_same_actor_with_its_cooldown_still_running() {
    let mut table = Table::new(1, latency(30));
    let actor = table.actor(0);
    table.players[0].tap("throw");
    table.run(10);
    table.players[0].client.leave();
    table.run(20);
    assert!(matches!(table.visits.last(), Some(Visit::Left { why: Ending::Left, .. })));
    table.reconnect(0, &RULES);
    table.run(20);
    table.players[0].tap("throw");
    table.run(10);
    assert_eq!(table.players[0].client.actor(), Some(actor));
    assert_eq!(table.players[0].fates(), [Fate::Accepted, Fate::Rejected(Refusal::OnCooldown)]);
}

#[test]
fn a_late_return_goes_on_from_the_actors_record() {
    let mut table = Table::new(1, latency(30));
    let actor = table.actor(0);
    table.command(Command::Equip {
        actor,
        slot: id("head"),
        stack: id::<ItemDef>("helmet").into(),
    });
    table.command(Hit::new(actor, id("bullet"), 50.0));
    table.players[0].link.set_conditions(latency(30).loss(1.0));
    table.run(420);
    assert_eq!(table.players[0].client.status(), &Status::Ended(Ending::TimedOut));
    assert!(table.players[1].notices.contains(&Notice::Vanished(actor)));
    let Some(Visit::Retired { player, record: Some(record), pose: Some(pose), .. }) =
        table.visits.pop()
    else {
        panic!("{:?}", table.visits)
    };
    table.reconnect(0, &RULES);
    table.run(10);
    assert!(
        matches!(table.visits.pop(), Some(Visit::Joined { player: joined, .. }) if joined == player)
    );
    table.command(Spawn::from_record(*record).played_by(player).at(pose.position));
    table.run(10);
    let own = table.players[0].own();
    assert_eq!((own.stat(id("core:health")), own.stat(id("core:armour"))), (Ok(60.0), Ok(25.0)));
    table.assert_clients_agree();
}

#[test]
fn an_actor_whose_player_is_given_another_stops_walking_and_firing() {
    let mut table = Table::new(1, latency(30));
    let old = table.actor(0);
    table.players[0].client.press(id("burst")).unwrap();
    table.players[0].client.steer(Steer::new(-Vec3::FORWARD, Vec3::UP));
    table.run(10);
    let left_at = table.position(0);
    table.command(Spawn::new(id("red")).played_by(PlayerId(0)).at(Vec3::ZERO));
    table.run(20);
    let running = table.world.actor(old).unwrap().running().count();
    assert_eq!((table.stage.arena().pose(old, 0).unwrap().position, running), (left_at, 0));
}

#[test]
fn a_full_server_refuses_and_a_closed_connection_is_told_why() {
    let mut table = Table::new(1, latency(30));
    let joined = (2..99).take_while(|&player| table.server.connect(PlayerId(player)).is_ok());
    assert_eq!(joined.count(), 62);
    let why = Ending::Closed("the round is over".into());
    table.server.disconnect(PlayerId(0), why.clone());
    table.run(4);
    assert_eq!(table.players[0].client.status(), &Status::Ended(why));
    assert_eq!(table.server.connect(PlayerId(99)), Ok(()));
}

#[test]
fn the_rules_can_be_reloaded_at_either_end_first() {
    let (mut table, rules) = (Table::new(1, latency(60).loss(0.1)), changed_rules());
    table.command(Hit::new(table.actor(1), id("bullet"), 30.0));
    table.players[0].client.reload(&rules, stage(&rules));
    table.run(20);
    assert!(table.stage.arena_mut().reload(&rules).is_empty());
    table.world.reload(&rules, table.stage.arena()).unwrap();
    table.run(30);
    assert!(matches!(table.players[1].client.status(), Status::Mismatched(_)));
    table.players[1].client.reload(&rules, stage(&rules));
    table.run(40);
    table.assert_clients_agree();

    table.players[0].client.press(rules.id("skirmish:shoot").unwrap()).unwrap();
    table.input_tick(0);
    assert_eq!(table.players[0].own().cooldown(rules.id("skirmish:shoot").unwrap()), Ok(29));
    table.run(20);
    assert_eq!(table.players[0].fates(), [Fate::Predicted, Fate::Accepted]);
    assert_eq!(table.visits.len(), 2, "nobody left or joined again: {:?}", table.visits);
}

#[test]
fn a_player_who_is_left_behind_by_a_reload_stops_walking_and_firing() {
    let (mut table, rules) = (Table::new(1, latency(30)), changed_rules());
    table.players[0].client.press(id("burst")).unwrap();
    table.players[0].client.steer(Steer::new(-Vec3::FORWARD, Vec3::UP));
    table.run(10);
    assert!(table.stage.arena_mut().reload(&rules).is_empty());
    table.world.reload(&rules, table.stage.arena()).unwrap();
    table.run(20);
    let stopped_at = table.position(0);
    table.run(10);
    let running = table.world.actor(table.actor(0)).unwrap().running().count();
    assert_eq!((table.position(0), running), (stopped_at, 0));
}

#[test]
fn clients_follow_a_world_that_goes_back_in_time() {
    let mut table = Table::new(1, latency(60));
    let (world, stage) = (table.world.clone(), table.stage.clone());
    table.players[0].tap("throw");
    table.run(100);
    (table.world, table.stage) = (world, stage);
    table.run(30);
    table.players[0].tap("throw");
    table.run(60);
    assert_eq!(table.players[0].fates(), [Fate::Accepted; 2]);
    table.assert_clients_agree();
}

#[test]
fn after_going_back_in_time_the_cues_that_last_are_those_of_then() {
    let mut table = Table::new(1, latency(30));
    let (red, blue) = (table.actor(0), table.actor(1));
    table.command(Application::new(blue, id("slowed")));
    table.run(5);
    let (world, stage) = (table.world.clone(), table.stage.clone());
    table.run(70);
    table.command(Application::new(red, id("slowed")));
    table.run(10);
    (table.world, table.stage) = (world, stage);
    table.players[0].notices.clear();
    table.run(30);
    let holder = |kind: &EventKind| match kind {
        EventKind::Cue { cue, phase: CuePhase::Start, .. } => cue.on,
        _ => None,
    };
    assert_eq!(table.players[0].events().filter_map(holder).collect::<Vec<_>>(), [blue]);
}

#[test]
fn going_back_in_time_does_not_stop_whoever_has_the_id_of_a_players_later_actor() {
    let mut table = Table::new(1, latency(30));
    let (mut world, mut stage) = (table.world.clone(), table.stage.clone());
    let spawn = || Spawn::new(id("red")).at(Vec3::FORWARD * 4.0);
    let other = world.spawn_with(spawn(), stage.arena()).unwrap();
    stage.step(&mut world, &mut Vec::new());
    world.run(Activation::new(other, id("burst")).held(), stage.arena()).unwrap();

    table.command(spawn().played_by(PlayerId(0)));
    table.run(10);
    assert_eq!(table.actor(0), other);
    (table.world, table.stage) = (world, stage);
    table.run(2);
    assert_eq!(table.world.actor(other).unwrap().running().count(), 1);
}

#[test]
fn no_mangled_datagram_panics_a_client() {
    let mut chance = fastrand::Rng::with_seed(1);
    let mut table = Table::new(1, latency(0));
    table.players.iter_mut().for_each(|it| it.bot = Some(Bot::new(it.id.0)));
    let (mut endings, rounds) = (0, std::env::var("SEEDS").map_or(2, |it| it.parse().unwrap()));
    for _ in 0..1500 * rounds {
        table.server.step(&mut table.world, &mut table.stage);
        let red = &mut table.players[0];
        for mut datagram in table.server.take_datagrams(red.id) {
            let at = chance.usize(..datagram.len() * 3);
            datagram
                .get_mut(at)
                .into_iter()
                .for_each(|it| *it = [chance.u8(..), 0xff, 0x7f][at % 3]);
            red.client.receive(&datagram);
        }
        table.frame();
        if matches!(table.players[0].client.status(), Status::Ended(_)) || chance.u8(..) < 8 {
            table.reconnect(0, &RULES);
            endings += 1;
        }
    }
    assert!(endings > 0 && table.players[1].client.status() == &Status::Playing);
}
