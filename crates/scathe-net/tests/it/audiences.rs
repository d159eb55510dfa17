//! Each player gets what is theirs to know, and can do only what is theirs to do.

use scathe_core::*;
use scathe_net::*;

use crate::table::*;

fn knows(player: &Player, actor: ActorId) -> bool {
    player.notices.contains(&Notice::Appeared(actor))
}

#[test]
fn the_owner_gets_its_whole_actor_and_others_get_what_shows() {
    let mut table = Table::new(1, latency(30));
    let actor = table.actor(0);
    table.command(Command::Equip {
        actor,
        slot: id("head"),
        stack: id::<ItemDef>("helmet").into(),
    });
    table.command(Hit::new(actor, id("bullet"), 25.0));
    table.players[0].tap("dodge");
    table.players[0].tap("shoot");
    table.run(6);
    let [own, seen] = [0, 1].map(|at| table.players[at].client.confirmed().actor(actor).unwrap());
    for view in [own, seen] {
        assert_eq!(view.equipment().collect::<Vec<_>>(), [(id("head"), id("helmet"))]);
        assert_eq!((view.stat(id("core:health")), view.field(id("shots"))), (Ok(80.0), Ok(1.0)));
    }
    let secrets =
        |it: ActorRef<'_>| (it.stat(id("stamina")) == Ok(60.0), it.cooldown(id("dodge")) != Ok(0));
    assert_eq!([secrets(own), secrets(seen)], [(true, true), (false, false)]);
    let hits_on_red = |it: &Player| {
        it.events().filter(|it| matches!(it, EventKind::Hit(it) if it.target == actor)).count()
    };
    assert_eq!([0, 1].map(|at| hits_on_red(&table.players[at])), [1, 0]);
}

#[test]
fn a_hidden_trap_and_a_players_own_drop_add_not_one_byte_to_what_another_is_sent() {
    let blue_is_sent = |has_secrets: bool| {
        let mut table = Table::new(1, latency(30));
        if has_secrets {
            let at = Vec3::new(3.0, 0.0, 5.0);
            table.players[0].client.press_at(id("trap"), None, Some(at)).unwrap();
            let stack = id::<ItemDef>("helmet").into();
            let Outcome::Actor(drop) =
                table.command(Command::DropStack { stack, at, ticks: Some(30) })
            else {
                panic!()
            };
            table.command(Command::SetVisibleTo { drop, player: Some(PlayerId(0)) });
        }
        table.run(440);
        let [red, blue] = &table.players[..] else { unreachable!() };
        let comings = red.count(|it| matches!(it, Notice::Appeared(_) | Notice::Vanished(_)));
        assert_eq!((comings, red.cues("ticking").len()), if has_secrets { (4, 2) } else { (0, 0) });
        assert_eq!(blue.notices, []);
        blue.client.traffic().bytes_received
    };
    assert_eq!(blue_is_sent(true), blue_is_sent(false));
}

#[test]
fn aiming_at_a_hidden_actor_is_answered_as_if_there_were_none() {
    let mut table = Table::new(1, latency(30));
    table.players[0].client.press_at(id("trap"), None, Some(Vec3::new(5.0, 0.0, 0.0))).unwrap();
    table.run(10);
    let trap = table.world.actors().find(|it| it.is_placed()).unwrap().id();
    table.players[1].client.press_at(id("shove"), Some(trap), None).unwrap();
    table.run(10);
    assert_eq!(table.players[1].fates(), [Fate::Rejected(Refusal::NoTarget)]);
}

#[test]
fn a_hit_through_a_hidden_trap_does_not_give_the_trap_away() {
    let mut table = Table::new(1, latency(30));
    table.players[0].client.press_at(id("trap"), None, Some(Vec3::new(5.0, 0.0, 0.0))).unwrap();
    table.run(10);
    let trap = table.world.actors().find(|it| it.is_placed()).unwrap().id();
    table.command(Hit::new(table.actor(1), id("bullet"), 5.0).by(table.actor(0)).through(trap));
    table.run(10);
    let through = |player: &Player| {
        player
            .events()
            .find_map(|it| if let EventKind::Hit(it) = it { Some(it.through) } else { None })
    };
    assert_eq!([0, 1].map(|at| through(&table.players[at])), [Some(Some(trap)), Some(None)]);
}

#[test]
fn an_owner_hears_of_a_hit_on_a_pet_that_is_gone_within_the_tick() {
    let mut table = Table::new(1, latency(30));
    let Outcome::Actor(pet) = table.command(Spawn::new(id("red")).owned_by(table.actor(0))) else {
        panic!()
    };
    table.run(10);
    table.command(Hit::new(pet, id("bullet"), 5.0));
    table.command(Command::Despawn { actor: pet });
    table.run(10);
    let hits = |it: &Player| it.events().filter(|it| matches!(it, EventKind::Hit(_))).count();
    assert_eq!([0, 1].map(|at| hits(&table.players[at])), [1, 0]);
}

#[test]
fn a_party_cue_reaches_the_party_alone() {
    let mut table = Table::new(1, latency(30));
    table.add("red", Vec3::FORWARD, Link::new(7, latency(30)));
    [0, 2].into_iter().for_each(|it| table.stage.arena_mut().set_party(PlayerId(it), Some(1)));
    table.run(10);
    table.command(Cue::new(id("rally")).by(table.actor(0)));
    table.run(10);
    assert_eq!([0, 1, 2].map(|at| table.players[at].cues("rally").len()), [1, 0, 1]);
}

#[test]
fn an_actor_past_the_view_distance_vanishes_and_a_lasting_cue_starts_for_whoever_comes_near() {
    let mut table = Table::new(1, latency(30));
    let blue = table.actor(1);
    let put_blue = |table: &mut Table, distance: f32, ticks| {
        table.stage.arena_mut().teleport(blue, Vec3::FORWARD * distance).unwrap();
        table.run(ticks);
    };
    put_blue(&mut table, 200.0, 10);
    table.command(Application::new(blue, id("slowed")));
    table.run(10);
    assert_eq!(table.players[0].notices, [Notice::Vanished(blue)]);
    put_blue(&mut table, 10.0, 10);
    assert!(knows(&table.players[0], blue) && table.players[0].cues("mire") == [CuePhase::Start]);
    put_blue(&mut table, 100.0, 60);
    assert_eq!(table.players[0].cues("mire"), [CuePhase::Start, CuePhase::Stop]);
}

#[test]
fn a_lasting_cue_stops_as_its_actor_vanishes_and_starts_again_when_it_is_back() {
    let mut table = Table::new(1, latency(30));
    let blue = table.actor(1);
    table.command(Application::new(blue, id("slowed")));
    for distance in [10.0, 200.0, 10.0] {
        table.stage.arena_mut().teleport(blue, Vec3::FORWARD * distance).unwrap();
        table.run(10);
    }
    assert_eq!(table.players[0].cues("mire"), [CuePhase::Start, CuePhase::Stop, CuePhase::Start]);
}

#[test]
fn a_lasting_cue_that_carries_past_the_view_distance_waits_for_its_actor_to_be_back() {
    let (mut table, mut limits) = (Table::new(1, latency(30)), Limits::default());
    limits.view_distance = 20.0;
    table.server = Server::new(limits);
    table.reconnect(0, &RULES);
    table.run(30);
    let blue = table.actor(1);
    table.command(Application::new(blue, id("slowed")));
    let heard = [10.0, 25.0, 10.0].map(|distance| {
        table.stage.arena_mut().teleport(blue, Vec3::FORWARD * distance).unwrap();
        table.run(10);
        table.players[0].cues("mire").len()
    });
    assert_eq!(heard, [1, 2, 3]);
}

#[test]
fn a_crowd_that_fills_many_datagrams_arrives_whole_over_a_lossy_link() {
    let mut table = Table::new(1, latency(80).loss(0.3));
    for at in 0..400 {
        let spot = Vec3::FORWARD.turned(at as f32) * 20.0;
        table.command(Spawn::new(id("blue")).at(spot));
        table
            .stage
            .arena_mut()
            .add_wall(spot * 2.0, spot * 2.0 + Vec3::new(1.0, 1.0, 1.0))
            .unwrap();
    }
    table.run(100);
    table.assert_clients_agree();
    let arena = table.players[0].client.stage().arena();
    assert!(!arena.line_of_sight(Vec3::UP * 0.5, Vec3::new(0.5, 0.5, 50.0)));
}

#[test]
fn a_command_needs_a_permission_that_covers_it_and_runs_once() {
    let mut table = Table::new(1, latency(50).loss(0.3).duplicates(0.5));
    let (red, blue) = (table.actor(0), table.actor(1));
    let equip =
        |actor| Command::Equip { actor, slot: id("head"), stack: id::<ItemDef>("helmet").into() };
    let no = Err(Denied::NoPermission);
    let not_dead = Err(Denied::Refused(Refusal::NotDead));
    for (permission, expected) in [
        (None, [no, no, no, no]),
        (Some(Permission::Equip), [Ok(()), no, no, no]),
        (Some(Permission::Admin), [Ok(()), Ok(()), Ok(()), not_dead]),
    ] {
        table.server.permit(PlayerId(0), permission);
        let (hit, revive) =
            (Hit::new(blue, id("bullet"), 25.0), Command::Revive { actor: red, fraction: 1.0 });
        for command in [equip(red), equip(blue), hit.into(), revive] {
            table.players[0].client.command(command).unwrap();
        }
        table.run(40);
        let notices = std::mem::take(&mut table.players[0].notices).into_iter();
        let answers =
            notices.filter_map(|it| if let Notice::Answer(it) = it { Some(it) } else { None });
        assert_eq!(answers.collect::<Vec<_>>(), expected);
    }
    assert_eq!(table.world.actor(blue).unwrap().stat(id("core:health")), Ok(80.0));
}

#[test]
fn messages_reach_the_game_once_and_in_order_up_to_their_limits() {
    let mut table = Table::new(1, latency(50).loss(0.3).duplicates(0.5));
    let client = &mut table.players[0].client;
    assert_eq!(client.message(&[0; 510]), Err(SendError::TooLong));
    let sent: Vec<_> = (0..64).map(|it| vec![it; if it == 9 { 509 } else { it.into() }]).collect();
    sent.iter().for_each(|bytes| client.message(bytes).unwrap());
    assert_eq!(client.message(&[]), Err(SendError::TooMany));
    table.run(200);
    let bytes = |visit| if let Visit::Message { bytes, .. } = visit { Some(bytes) } else { None };
    assert_eq!(table.visits.into_iter().filter_map(bytes).collect::<Vec<_>>(), sent);
}

#[test]
fn a_timer_for_its_source_reaches_the_source_and_no_bystander() {
    let mut table = Table::new(1, latency(30));
    table.add("red", Vec3::FORWARD, Link::new(7, latency(30)));
    table.run(20);
    let (red, blue) = (table.actor(0), table.actor(1));
    let seen = |table: &Table| {
        [0, 1, 2].map(|at| table.players[at].client.world().actor(blue).unwrap().effects().count())
    };
    table.command(Application::new(blue, id("marked")).by(red));
    table.run(10);
    assert_eq!(seen(&table), [1, 1, 0]);
    table.assert_clients_agree();
    table.run(70);
    assert_eq!(seen(&table), [0, 0, 0]);
}
