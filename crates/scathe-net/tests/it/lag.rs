//! Latency, jitter, loss, reordering and duplicates cost a player nothing.

use std::time::Duration;

use scathe_core::*;
use scathe_net::*;

use crate::table::*;

/// Jitter of more than a tick reorders datagrams.
fn bad(milliseconds: u64) -> Conditions {
    latency(milliseconds).jitter(Duration::from_millis(80)).loss(0.2).duplicates(0.1)
}

fn links() -> impl Iterator<Item = (u64, Conditions)> {
    let rounds = std::env::var("SEEDS").map_or(2, |it| it.parse().unwrap());
    let kinds = [Conditions::new(), bad(0), bad(50), bad(150), bad(300)];
    (0..).zip(std::iter::repeat_n(kinds, rounds).flatten())
}

fn toughen(table: &mut Table) {
    for actor in [table.actor(0), table.actor(1)] {
        table.command(Command::SetBase { actor, stat: id("core:armour"), value: Some(9900.0) });
    }
}

#[test]
fn no_legal_press_is_lost_or_repeated_and_each_cue_plays_once() {
    for (seed, conditions) in links() {
        let mut table = Table::new(seed, conditions);
        toughen(&mut table);
        let mut presses = [0; 2];
        // Each fires on the very tick that its own client says the cooldown is over.
        for _ in 0..2000 {
            for (player, presses) in table.players.iter_mut().zip(&mut presses) {
                let predicted = player.fates().iter().filter(|it| **it == Fate::Predicted).count();
                if predicted == *presses && player.own().cooldown(id("shoot")) == Ok(0) {
                    player.tap("shoot");
                    *presses += 1;
                }
            }
            table.frame();
        }
        table.run(80);
        for (at, player) in table.players.iter().enumerate() {
            let count = |fate| player.fates().iter().filter(|it| **it == fate).count();
            let counts =
                [count(Fate::Predicted), count(Fate::Accepted), table.started(at, "shoot").len()];
            assert!(presses[at] >= 39, "seed {seed}: only {presses:?} in 400 ticks");
            assert_eq!(counts, [presses[at]; 3], "seed {seed}: {:?}", player.fates());
            assert_eq!(player.fates().len(), 2 * presses[at], "seed {seed}");
            assert_eq!(player.cues("gunshot").len(), presses[0] + presses[1], "seed {seed}");
            assert_eq!(player.count(|it| matches!(it, Notice::CueRetracted(_))), 0, "seed {seed}");
            assert_eq!(player.own().field(id("shots")), Ok(presses[at] as f32), "seed {seed}");
        }
        table.assert_clients_agree();
    }
}

#[test]
fn after_a_whole_fight_each_client_equals_the_servers_view_of_it() {
    for (seed, conditions) in links() {
        let mut table = Table::new(seed, conditions);
        table.players.iter_mut().for_each(|it| it.bot = Some(Bot::new(seed + 100 * it.id.0)));
        table.run(300);
        for player in &mut table.players {
            player.bot = None;
            player.client.steer(Steer::default());
            RULES.declared::<InputDef>().for_each(|(input, _)| player.client.release(input));
        }
        table.run(200);
        table.assert_clients_agree();
        for (at, player) in table.players.iter().enumerate() {
            let is_own =
                |hit: &HitReport| [hit.by, Some(hit.target)].contains(&Some(table.actor(at)));
            let hit = |kind: &EventKind| matches!(kind, EventKind::Hit(hit) if is_own(hit));
            let served: Vec<_> =
                table.events.iter().map(|it| &it.kind).filter(|it| hit(it)).collect();
            assert!(!served.is_empty(), "seed {seed}");
            assert_eq!(
                player.events().filter(|it| hit(it)).collect::<Vec<_>>(),
                served,
                "seed {seed}"
            );
            assert!(!player.fates().contains(&Fate::Lost), "seed {seed}");
        }
    }
}

#[test]
fn a_sudden_rise_in_latency_loses_no_press() {
    let mut table = Table::new(1, Conditions::new());
    for round in 0..20 {
        table.players[0].link.set_conditions(latency(if (5..12).contains(&round) {
            300
        } else {
            0
        }));
        table.players[0].tap("burst");
        (0..12).for_each(|_| table.input_tick(0));
    }
    table.run(40);
    assert_eq!(table.started(0, "burst").len(), 20, "{:?}", table.players[0].fates());
}

/// How many of five shots hit a runner, each aimed where its shooter sees it.
fn hits_on_a_runner(one_way: u64, input: &str, lead: f32) -> usize {
    let mut table = Table::new(1, latency(one_way));
    let (shooter, runner) = (table.actor(0), table.actor(1));
    for shot in 0..5 {
        let way = Vec3::new(if shot % 2 == 0 { 1.0 } else { -1.0 }, 0.0, 0.0);
        table.players[1].client.steer(Steer::new(way, way));
        table.command(Command::ResetCooldown { actor: shooter, ability: id(input) });
        table.run(10);
        table.stage.arena_mut().teleport(runner, Vec3::FORWARD * 8.7 - way * 6.0).unwrap();
        table.run(20);
        table.input_tick(0);
        (0..4).for_each(|_| table.frame());
        let client = &mut table.players[0].client;
        let aim =
            client.pose(runner).unwrap().centre() + way * lead - client.pose(shooter).unwrap().eye;
        client.steer(Steer::new(Vec3::ZERO, aim));
        table.players[0].tap(input);
        table.run(30);
    }
    table.events.iter().filter(|it| matches!(it.kind, EventKind::Hit(_))).count()
}

#[test]
fn a_trace_meets_a_runner_where_its_shooter_saw_it_as_far_back_as_the_bound() {
    assert_eq!([0, 50, 120].map(|one_way| hits_on_a_runner(one_way, "shoot", 0.0)), [5; 3]);
    assert_eq!(hits_on_a_runner(120, "shoot", 1.5), 0, "where it really was is a miss");
    assert_eq!(hits_on_a_runner(400, "shoot", 0.0), 0, "nobody is hit a second in the past");
}

#[test]
fn a_projectiles_rewind_fades_as_it_flies() {
    // In its sixth tick, it meets a runner who is 11 strides on from where they were seen. With a
    // rewind that did not fade that would be 6, and with none about 15.
    let hits = |strides: f32| hits_on_a_runner(120, "throw", 0.25 * strides);
    assert_eq!([hits(6.0), hits(11.0), hits(15.0)], [0, 5, 0]);
}

#[test]
fn news_that_is_not_lost_goes_once_however_long_the_ping() {
    let bytes = |one_way| {
        let mut table = Table::new(1, latency(one_way));
        let sent = |table: &Table| table.server.traffic(table.players[0].id).unwrap().bytes_sent;
        let before = sent(&table);
        for tick in 0..40 {
            for step in 0..20 {
                let point = Vec3::new(0.37, 0.11, 0.23) * (tick + step) as f32;
                table.command(Command::Cue(Cue::new(id("gunshot")).at(point)));
            }
            table.run(1);
        }
        table.run(20);
        assert_eq!(table.players[0].cues("gunshot").len(), 800);
        sent(&table) - before
    };
    let (near, far) = (bytes(10), bytes(150));
    assert!(far < near * 11 / 10, "{near} bytes go to a near client, and {far} to a far one");
}
