//! `scathe serve`: runs a scenario's world as a dedicated server.

use std::io::{ErrorKind, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use scathe::net::udp::{Key, UdpServer};
use scathe::net::{ArenaStage, Ending, Limits, Permission, Server};
use scathe::{Extensions, PlayerId};
use serde::Serialize;

use super::lobby::{Lobby, Score};
use super::{DEFAULT_ADDRESS, Pace, read_key, seconds};
use crate::console::{Console, Failure, Outcome, Status};
use crate::{files, load};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The scenario whose actors and walls to start from. Its script runs only up to its first wait
    scenario: PathBuf,
    /// The address to listen on. Any but a loopback one needs --key. Port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_ADDRESS)]
    bind: SocketAddr,
    /// Take only clients with connect tokens from this key. The file is made if it is not there
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The address that clients send to, if it is not the bound one
    #[arg(long, value_name = "ADDRESS", requires = "key")]
    public: Option<SocketAddr>,
    /// Stop after this long [default: never]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<Duration>,
    /// The most players at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=1024))]
    players: u16,
    /// What newcomers play [default: what the scenario's players do, in turn]
    #[arg(long, value_name = "KEY")]
    archetype: Option<String>,
    /// How fast players walk, in metres a second, as a formula of `this` [default: 5]
    #[arg(long, value_name = "FORMULA")]
    speed: Option<String>,
    /// Let this player send any command. It can be given again
    #[arg(long, value_name = "PLAYER")]
    admin: Vec<u64>,
    /// Play with this seed in place of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Serialize)]
struct Report<'a> {
    ticks: u64,
    players: Vec<&'a Score>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let scenario = load::scenario(&arguments.scenario, extensions, console)?;
    let (mut world, arena, mut director) = scenario.stage(arguments.seed)?;
    let mut stage = ArenaStage::new(arena);
    let rules = world.rules().clone();
    if let Some(speed) = &arguments.speed {
        stage.set_speed(&rules, speed)?;
    }
    let mut lobby = Lobby::new(&world, stage.arena(), arguments.archetype.as_deref())?;
    let mut limits = Limits::default();
    limits.players = arguments.players.into();
    let mut server = Server::new(limits);
    arguments.admin.iter().for_each(|&it| server.permit(PlayerId(it), Some(Permission::Admin)));

    let tick = Duration::from_secs(1) / u32::from(rules.tick_rate());
    let mut pace = Pace::new(tick, arguments.seconds);
    let mut socket = listen(arguments, pace.now())?;
    console.remark(format_args!("listening on {}", socket.address()));
    while let Some(now) = pace.turn() {
        socket.receive(&mut server, now);
        director.steer(&world, stage.arena_mut()).map_err(|it| Failure::Misuse(it.to_string()))?;
        server.step(&mut world, &mut stage);
        socket.send(&mut server);
        lobby.keep_score(&world, server.events());
        for visit in server.take_visits() {
            lobby.answer(visit, &mut world, stage.arena(), console);
        }
        lobby.raise_dead(&mut world, stage.arena());
    }
    for player in server.players().collect::<Vec<_>>() {
        server.disconnect(player, Ending::Closed("its time is up".into()));
    }
    socket.send(&mut server);

    console.line(format_args!("stopped at tick {}", world.tick().0));
    lobby.scores().for_each(|score| console.line(score));
    console.json(&Report { ticks: world.tick().0, players: lobby.scores().collect() });
    Ok(Status::Success)
}

fn listen(arguments: &Arguments, now: Duration) -> Result<UdpServer, Failure> {
    let Arguments { bind, public, .. } = *arguments;
    let socket = match &arguments.key {
        Some(file) => UdpServer::secure(bind, public, &key_in(file)?, now),
        None if bind.ip().is_loopback() => UdpServer::local(bind, now),
        None => {
            let message =
                format!("{bind} can be reached from other machines; give `--key FILE` too");
            return Err(Failure::Misuse(message));
        }
    };
    socket.map_err(|error| Failure::Misuse(format!("cannot listen on {bind}: {error}")))
}

/// The key that a file holds, or else a new one, in a new file that only its owner can read.
fn key_in(file: &Path) -> Result<Key, Failure> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let (made, key) = (options.write(true).create_new(true).open(file), Key::generate());
    match made.and_then(|mut made| made.write_all(&key.to_bytes())) {
        Ok(()) => Ok(key),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => read_key(file),
        Err(error) => Err(files::unwritable(file, &error)),
    }
}
