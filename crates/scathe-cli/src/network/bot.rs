//! `scathe bot`: joins a server and fights.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use scathe::arena::Arena;
use scathe::net::udp::UdpClient;
use scathe::net::{self, ArenaStage, Bot, Client, Ending, Fate, Notice};
use scathe::{EventKind, Extensions, PlayerId};
use serde::Serialize;

use super::{DEFAULT_ADDRESS, Pace, read_key, seconds};
use crate::console::{Console, Failure, Outcome, Status};
use crate::{files, load};

/// It updates this many times in a tick, as a game that draws would.
const FRAMES_PER_TICK: u32 = 3;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The pack's folder, which must have the server's content
    pack: PathBuf,
    /// The server's address. Any but a loopback one needs --key
    #[arg(long, value_name = "ADDRESS", default_value = DEFAULT_ADDRESS)]
    server: SocketAddr,
    /// Which player to be
    #[arg(long, value_name = "N", default_value_t = 1)]
    player: u64,
    /// The server's key, from which to make a connect token
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// A connect token, which names the server and the player
    #[arg(long, value_name = "FILE", conflicts_with_all = ["server", "player", "key"])]
    token: Option<PathBuf>,
    /// Leave after this long [default: when the server stops]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<Duration>,
}

#[derive(Default, Serialize)]
struct Report {
    player: u64,
    accepted: u32,
    rejected: u32,
    lost: u32,
    hits: u32,
    bytes_sent: u64,
    bytes_received: u64,
}

impl Report {
    fn hear(&mut self, notice: &Notice, client: &Client<ArenaStage>) {
        match notice {
            Notice::Press { fate: Fate::Accepted | Fate::Rekeyed(_), .. } => self.accepted += 1,
            Notice::Press { fate: Fate::Rejected(_), .. } => self.rejected += 1,
            Notice::Press { fate: Fate::Lost, .. } => self.lost += 1,
            Notice::Event(event) => {
                let is_own = |by: Option<_>| by.is_some() && by == client.actor();
                self.hits +=
                    u32::from(matches!(&event.kind, EventKind::Hit(hit) if is_own(hit.by)));
            }
            _ => {}
        }
    }
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let rules = load::rules(&arguments.pack, extensions, console)?;
    let frame = Duration::from_secs(1) / (FRAMES_PER_TICK * u32::from(rules.tick_rate()));
    let mut pace = Pace::new(frame, arguments.seconds);
    let mut last = pace.now();
    let mut socket = connect(arguments, last)?;
    let mut client = Client::new(&rules, ArenaStage::new(Arena::new(&rules)));
    let (mut bot, mut report) = (None, Report::default());

    let is_on =
        |client: &Client<_>| matches!(client.status(), net::Status::Joining | net::Status::Playing);
    while let Some(now) = pace.turn().filter(|_| is_on(&client)) {
        let elapsed = now - std::mem::replace(&mut last, now);
        socket.receive(&mut client, now);
        if let Some(PlayerId(player)) = client.player() {
            report.player = player;
            bot.get_or_insert_with(|| Bot::new(player)).play(&mut client, elapsed);
        }
        client.update(elapsed);
        socket.send(&mut client);
        client.take_notices().iter().for_each(|notice| report.hear(notice, &client));
    }
    let status = client.status().clone();
    client.leave();
    socket.send(&mut client);

    let silence = "nothing answered; check the address and the key";
    match (status, bot) {
        (net::Status::Mismatched(mismatch), _) => {
            console.remark(format_args!("error: {mismatch}"));
            console.json(&serde_json::json!({ "mismatch": mismatch.to_string() }));
            return Ok(Status::Fault);
        }
        (net::Status::Ended(why), None) if why != Ending::TimedOut => {
            return Err(Failure::Misuse(format!("cannot join: {why}")));
        }
        (_, None) => return Err(Failure::Misuse(format!("cannot join: {silence}"))),
        (net::Status::Ended(why), _) => console.remark(why),
        _ => {}
    }
    let traffic = client.traffic();
    (report.bytes_sent, report.bytes_received) = (traffic.bytes_sent, traffic.bytes_received);
    let Report { player, accepted, rejected, lost, hits, bytes_sent, bytes_received } = report;
    console.line(format_args!(
        "player {player}: presses accepted {accepted}, rejected {rejected}, lost {lost}; \
         hits {hits}; bytes sent {bytes_sent}, received {bytes_received}"
    ));
    console.json(&report);
    Ok(Status::Success)
}

fn connect(arguments: &Arguments, now: Duration) -> Result<UdpClient, Failure> {
    let (server, player) = (arguments.server, PlayerId(arguments.player));
    let socket = match (&arguments.token, &arguments.key) {
        (Some(token), _) => UdpClient::secure(&files::read(token)?, now),
        (None, Some(key)) => read_key(key)?
            .token(player, server, now)
            .and_then(|token| UdpClient::secure(&token, now)),
        (None, None) => UdpClient::local(server, player, now),
    };
    socket.map_err(|error| Failure::Misuse(format!("cannot join: {error}")))
}
