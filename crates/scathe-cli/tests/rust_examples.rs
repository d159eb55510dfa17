//! The Rust in the README and the manual, word for word, with what each example takes for granted.
//!
//! A test of the manual fails if a page shows Rust that is neither here nor in an example program.
//! The examples that are whole are run, and the fragments are compiled.

#![expect(dead_code, unused_variables, reason = "a fragment has no caller, and stops short")]

use std::time::Duration;

use scathe::aftermath::{Aftermath, Command, PersonId, PlaceId};
use scathe::arena::Arena;
use scathe::net::udp::{UdpClient, UdpServer};
use scathe::net::{ArenaStage, Client, Limits, Server, Steer, Visit};
use scathe::*;

type Fallible = Result<(), Box<dyn std::error::Error>>;

/// The pages name packs from the root of the repository. No test here wants another folder.
fn go_to_the_root() -> std::io::Result<()> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

#[test]
#[rustfmt::skip]
fn the_knight_of_the_readme_hurts_the_boar() -> Fallible {
    go_to_the_root()?;
    use scathe::{Hit, Rules, World};

    let rules = Rules::load(["packs/duel"])?;
    let mut world = World::new(&rules, 7);
    let host = (); // A game with space implements `Host`.
    let knight = world.spawn(rules.id("duel:knight")?, &host)?;
    let boar = world.spawn(rules.id("duel:boar")?, &host)?;

    let report = world.hit(Hit::new(boar, rules.id("duel:cut")?, 12.0).by(knight), &host)?;
    println!("the boar lost {}", report.health_lost);

    let mut events = Vec::new();
    world.step(&host);
    world.take_events(&mut events);
    assert!(report.health_lost > 0.0 && !events.is_empty());
    Ok(())
}

#[test]
#[rustfmt::skip]
fn tam_bears_bram_a_grudge() -> Fallible {
    go_to_the_root()?;
    use scathe::aftermath::{self, Act, Aftermath, Command};
    use scathe::{Extensions, Rules};

    let rules = Rules::load_with(["packs/village"], &aftermath::extend(Extensions::new()))?;
    let mut town = Aftermath::new(&rules, 7);
    town.run(Command::Found(rules.id("village:thornby")?))?;

    let [bram, tam] = ["Bram", "Tam"].map(|name| town.person_called(name).unwrap());
    town.harm(Act::new(tam, 0.3).by(bram).of_kind(rules.id("core:damage.impact")?))?;
    town.advance(8 * 60)?;
    println!("Tam's grudge is {}", town.person(tam)?.regard(bram).grudge);

    let mut events = Vec::new();
    town.take_events(&mut events);
    assert!(town.person(tam)?.regard(bram).grudge > 0.0 && !events.is_empty());
    Ok(())
}

trait Level {
    fn trap_spot(&self, place: PlaceId) -> Option<Vec3>;
}

#[rustfmt::skip]
fn bridging(
    (mut town, mut world, mut events): (Aftermath, World, Vec<Event>),
    (host, level): (Arena, &dyn Level),
    (tam, actor, mill, ford): (PersonId, ActorId, PlaceId, PlaceId),
) -> Fallible {
    // As a person's actor is spawned, and as the player moves about.
    town.run(Command::Embody { who: tam, actor: Some(actor) })?;
    town.run(Command::SetNear(vec![mill, ford]))?;

    // Each tick.
    world.step(&host);
    world.take_events(&mut events);
    town.sync(&mut world, &events, &host, |_, trap| level.trap_spot(trap.place?))?;
    events.clear();

    // As the game's clock runs.
    town.advance(1)?;
    Ok(())
}

#[rustfmt::skip]
fn running_the_arena(mut events: Vec<Event>) -> Fallible {
    let rules = Rules::load_with(["packs/hunt"], &scathe::arena::extend(Extensions::new()))?;
    let (mut world, mut arena) = (World::new(&rules, 7), Arena::new(&rules));
    let boar = world.spawn(rules.id("hunt:boar")?, &arena)?;
    arena.add_body(&world, boar, Vec3::ZERO, Vec3::FORWARD)?;
    loop {
        // The game's commands go here, with `&arena` as their host.
        arena.serve(&mut world);
        arena.step(&mut world);
        world.take_events(&mut events);
    }
}

#[rustfmt::skip]
fn rolling_back(mut world: World, mut arena: Arena) -> Fallible {
    let (mut kept, mut bodies) = (world.snapshot(), arena.snapshot());

    // On each confirmed tick:
    world.snapshot_into(&mut kept);
    arena.snapshot_into(&mut bodies);

    // When a late input arrives:
    world.restore(&kept)?;
    arena.restore(&bodies);
    Ok(())
}

#[rustfmt::skip]
fn saving(rules: Rules, world: World, player_accepts: fn(&[Missing]) -> bool) -> Fallible {
    let bytes = world.save();

    let world = match World::load(&rules, &bytes) {
        Err(LoadError::Missing(gone)) if player_accepts(&gone) => World::salvage(&rules, &bytes)?.0,
        loaded => loaded?,
    };
    Ok(())
}

#[rustfmt::skip]
fn reloading(mut world: World, mut arena: Arena, extensions: Extensions) -> Fallible {
    match Rules::load_with(["packs/game"], &extensions) {
        Ok(rules) => {
            arena.reload(&rules);
            let dropped = world.reload(&rules, &arena)?;
        }
        Err(faults) => eprintln!("{faults}"), // The old rules go on running.
    }
    Ok(())
}

#[rustfmt::skip]
fn recording(mut world: World) -> Fallible {
    world.start_recording(Detail::State);
    // Play.
    if let Some(replay) = world.take_replay() {
        std::fs::write("fight.replay", replay.save())?;
    }
    Ok(())
}

#[rustfmt::skip]
fn replaying(
    (bytes, extensions, mut events): (Vec<u8>, Extensions, Vec<Event>),
    draw: fn(&World, &[Event]),
) -> Fallible {
    let replay = Replay::load(&bytes)?;
    let mut playback = replay.play(&extensions)?;
    while playback.step()? {
        playback.take_events(&mut events);
        draw(playback.world(), &events);
    }
    Ok(())
}

#[rustfmt::skip]
fn serving(
    (rules, mut world, hunter): (Rules, World, ArchetypeId),
    (now, wait_for_the_next_tick): (fn() -> Duration, fn()),
) -> Fallible {
    let mut server = Server::new(Limits::default());
    let mut stage = ArenaStage::new(Arena::new(&rules));
    let mut socket = UdpServer::local("127.0.0.1:7878".parse()?, now())?;
    loop {
        socket.receive(&mut server, now());
        server.step(&mut world, &mut stage); // in place of `World::step`; `server.events()` says what happened
        socket.send(&mut server);
        for visit in server.take_visits() {
            if let Visit::Joined { player, .. } = visit && world.actor_of(player).is_none() {
                world.spawn_with(Spawn::new(hunter).played_by(player).at(Vec3::ZERO), stage.arena())?;
            }
        }
        wait_for_the_next_tick();
    }
}

#[rustfmt::skip]
fn joining(
    (rules, mut socket): (Rules, UdpClient),
    (walk, aim, attack, elapsed): (Vec3, Vec3, InputId, Duration),
    now: fn() -> Duration,
    draw: fn(ActorRef<'_>, Option<Pose>),
) -> Fallible {
    let mut client = Client::new(&rules, ArenaStage::new(Arena::new(&rules)));
    // In each frame:
    socket.receive(&mut client, now());
    client.steer(Steer::new(walk, aim));
    client.press(attack)?; // and `release`, or `press_at` a target or a point
    client.update(elapsed);
    socket.send(&mut client);
    for notice in client.take_notices() { /* play cues, feed a `Feedback` */ }
    for actor in client.world().actors() { draw(actor, client.pose(actor.id())); }
    Ok(())
}

mod own_command {
    mod my_game {
        pub(super) fn extensions() -> scathe::Extensions {
            scathe::Extensions::new()
        }
    }

    fn main() -> std::process::ExitCode {
        scathe_cli::main(my_game::extensions())
    }
}
