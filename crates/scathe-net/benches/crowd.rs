//! The server's tick time and each client's bytes, with 64 bots in two teams.
#![expect(clippy::disallowed_types, reason = "a benchmark reads the clock")]

use std::error::Error;
use std::time::{Duration, Instant};

use scathe_arena::Arena;
use scathe_core::{Command, EventKind, Extensions, PlayerId, Rules, Spawn, Vec3, World};
use scathe_net::{ArenaStage, Bot, Client, Conditions, Limits, Link, Server, Status, Traffic};

const BOTS: u64 = 64;
const TICK: Duration = Duration::from_millis(50);
const WARM_UP: u32 = 100;
const TICKS: u32 = 1200;

/// IPv4 and UDP take 28 bytes of each datagram, and netcode 19.
const HEADERS: u64 = 47;

struct Player {
    id: PlayerId,
    home: Vec3,
    client: Client<ArenaStage>,
    link: Link,
    bot: Bot,
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/packs/skirmish");
    let rules = Rules::load_with([folder], &scathe_arena::extend(Extensions::new()))?;
    println!(
        "{BOTS} bots for {TICKS} ticks at 20 Hz, on a ping of 100 ms with 20 ms of jitter and 2% loss\n"
    );
    println!(
        "| Field | Hits a second | Server tick, median | 99th centile | Share of a tick | Client tick | Down, mean | Down, worst | With headers | Up, with headers |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    [300.0, 100.0, 30.0].into_iter().try_for_each(|width| measure(&rules, width))
}

fn measure(rules: &Rules, width: f32) -> Result<(), Box<dyn Error>> {
    let (mut world, mut stage) = (World::new(rules, 1), ArenaStage::new(Arena::new(rules)));
    let (mut server, mut players) = (Server::new(Limits::default()), Vec::new());
    let conditions = Conditions::new().latency(TICK).jitter(Duration::from_millis(20)).loss(0.02);
    for number in 0..BOTS {
        let (id, column, row) = (PlayerId(number), number % 8, number / 8);
        let home = Vec3::new(column as f32, 0.0, row as f32) * (width / 7.0);
        let team =
            rules.id(if (column + row) % 2 == 0 { "skirmish:red" } else { "skirmish:blue" })?;
        world.spawn_with(Spawn::new(team).played_by(id).at(home), stage.arena())?;
        server.connect(id)?;
        let client = Client::new(rules, ArenaStage::new(Arena::new(rules)));
        players.push(Player {
            id,
            home,
            client,
            link: Link::new(number, conditions),
            bot: Bot::new(number),
        });
    }

    let (mut steps, mut updating, mut hits) = (Vec::new(), Duration::ZERO, 0);
    let mut before = Vec::new();
    for tick in 0..WARM_UP + TICKS {
        if tick == WARM_UP {
            (steps, updating, hits) = Default::default();
            before = players.iter().filter_map(|player| server.traffic(player.id)).collect();
        }
        let start = Instant::now();
        server.step(&mut world, &mut stage);
        steps.push(start.elapsed());
        hits += server.events().iter().filter(|it| matches!(it.kind, EventKind::Hit(_))).count();
        for Player { id, home, client, link, bot } in &mut players {
            // The dead come back at once, so that all of them are fighting all the time.
            let actor = world.actor_of(*id).ok_or("a bot has lost its actor")?;
            if !world.actor(actor)?.is_alive() {
                world.run(Command::Respawn { actor, at: Some(*home) }, stage.arena())?;
            }
            for _ in 0..2 {
                link.carry(TICK / 2, &mut server, *id, client);
                bot.play(client, TICK / 2);
                let start = Instant::now();
                client.update(TICK / 2);
                updating += start.elapsed();
            }
            client.take_notices();
        }
    }
    if players.iter().any(|player| player.client.status() != &Status::Playing) {
        return Err("a bot was disconnected".into());
    }

    let after: Vec<_> = players.iter().filter_map(|player| server.traffic(player.id)).collect();
    let rates = |bytes: fn(&Traffic) -> u64| -> Vec<f64> {
        let per_second =
            |(a, b)| (bytes(a) - bytes(b)) as f64 / 1000.0 / (TICK * TICKS).as_secs_f64();
        after.iter().zip(&before).map(per_second).collect()
    };
    let mean = |rates: Vec<f64>| rates.iter().sum::<f64>() / rates.len() as f64;
    steps.sort();
    let (median, slow) = (steps[steps.len() / 2], steps[steps.len() * 99 / 100]);
    println!(
        "| {width} m | {} | {median:.2?} | {slow:.2?} | {:.1}% | {:.0?} | {:.1} KB/s | {:.1} KB/s | {:.1} KB/s | {:.1} KB/s |",
        hits * 20 / TICKS as usize,
        100.0 * median.div_duration_f64(TICK),
        updating / (TICKS * BOTS as u32),
        mean(rates(|it| it.bytes_sent)),
        rates(|it| it.bytes_sent).into_iter().max_by(f64::total_cmp).unwrap_or_default(),
        mean(rates(|it| it.bytes_sent + HEADERS * it.datagrams_sent)),
        mean(rates(|it| it.bytes_received + HEADERS * it.datagrams_received)),
    );
    Ok(())
}
