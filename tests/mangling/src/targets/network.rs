//! A server and a client in one process, with something between them that edits what passes.

use std::time::Duration;

use renet2::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use scathe_arena::Arena;
use scathe_core::*;
use scathe_net::{ArenaStage, Bot, Client, Limits, Permission, Server, Status};

use crate::edits::{Edit, Recipe, nth};
use crate::fight::Fight;
use crate::reading;
use crate::seeds::Seed;

const PLAYER: PlayerId = PlayerId(1);
const TICKS: usize = 24;

/// One end's peer. It unpacks datagrams, so that an edited message is sent on with its true length.
struct Tap(RenetClient);

impl Tap {
    fn new() -> Self {
        let kinds = [
            SendType::Unreliable { ordered_reliable_substrate: false },
            SendType::ReliableOrdered { resend_time: Duration::from_millis(200) },
        ];
        let channel = |(channel_id, send_type)| ChannelConfig {
            channel_id,
            max_memory_usage_bytes: 1 << 20,
            send_type,
        };
        let channels: Vec<_> = (0..).zip(kinds).map(channel).collect();
        let mut renet =
            RenetClient::new(ConnectionConfig::from_channels(channels.clone(), channels), false);
        renet.set_connected();
        Self(renet)
    }

    /// Takes datagrams, and gives those that `onward` makes of their messages.
    fn relay(
        &mut self,
        datagrams: impl Iterator<Item = Vec<u8>>,
        onward: &mut Self,
        edits: &[Edit],
        rules: &Rules,
    ) -> Vec<Vec<u8>> {
        let change = |all: Vec<&mut Vec<u8>>, is_wrapping| {
            let (mut all, own) =
                (all, edits.iter().filter(|it| it.is_for_wrapping() == is_wrapping));
            own.for_each(|edit| {
                nth(&mut all, edit.cell).into_iter().for_each(|it| edit.change_bytes(it, rules))
            });
        };
        datagrams.for_each(|datagram| self.0.process_packet(&datagram));
        let mut messages = Vec::new();
        for channel in 0..2 {
            let taken = std::iter::from_fn(|| self.0.receive_message(channel));
            messages.extend(taken.map(|message| (channel, message.to_vec())));
        }
        change(messages.iter_mut().map(|it| &mut it.1).collect(), false);
        messages.into_iter().for_each(|(channel, message)| onward.0.send_message(channel, message));
        let mut datagrams = onward.0.get_packets_to_send().to_vec();
        change(datagrams.iter_mut().collect(), true);
        datagrams
    }
}

/// Edits what a client sends, which may send any command, and saves the server's world afterwards.
pub fn server(input: &[u8]) -> bool {
    let Recipe { seed, chance, edits } = Recipe::read(input);
    session(Seed::numbered(seed).fight(chance), &edits, &[])
}

/// Edits what a server sends, and reads the client's world afterwards.
pub fn client(input: &[u8]) -> bool {
    let Recipe { seed, chance, edits } = Recipe::read(input);
    session(Seed::numbered(seed).fight(chance), &[], &edits)
}

/// Gives whether the client is still playing at the end.
fn session(mut fight: Fight, up: &[Edit], down: &[Edit]) -> bool {
    let rules = &fight.world.rules().clone();
    let (mut stage, mut server) =
        (ArenaStage::new(fight.arena.clone()), Server::new(Limits::default()));
    let mut client = Client::new(rules, ArenaStage::new(Arena::new(rules)));
    let (mut bot, mut clients, mut servers) =
        (Bot::new(fight.chance.u64(..)), Tap::new(), Tap::new());
    let elapsed = Duration::from_secs(1) / rules.tick_rate().into();
    server.connect(PLAYER).unwrap();
    server.permit(PLAYER, Some(Permission::Admin));
    for tick in 0..TICKS {
        let due = |edits: &[Edit]| -> Vec<_> {
            edits.iter().copied().filter(|edit| edit.part % (TICKS - 4) == tick).collect()
        };
        fight.next_command().map(|command| client.command(command));
        bot.play(&mut client, elapsed);
        client.update(elapsed);
        client.take_notices();
        for datagram in clients.relay(client.take_datagrams(), &mut servers, &due(up), rules) {
            server.receive(PLAYER, &datagram);
        }
        server.step(&mut fight.world, &mut stage);
        let sent = server.take_datagrams(PLAYER);
        for datagram in servers.relay(sent, &mut clients, &due(down), rules) {
            client.receive(&datagram);
        }
    }
    reading::read_all(client.world(), client.stage().arena());
    client.world().actors().for_each(|actor| _ = client.pose(actor.id()));
    assert!(
        World::load(rules, &fight.world.save()).is_ok(),
        "a client has spoilt the server's save"
    );
    client.status() == &Status::Playing
}

/// Gives a replica edited views of actors, bodies and walls, as if a server had sent them, and predicts from those.
pub fn replica(input: &[u8]) -> bool {
    let Recipe { seed, chance, edits } = Recipe::read(input);
    let Fight { world: source, arena: bodies, chance } = Seed::numbered(seed).fight(chance);
    let rules = source.rules();
    let (mut world, mut arena) = (World::replica(rules, 7), Arena::new(rules));
    world.set_tick(source.tick());
    let (mut is_accepted, count) = (true, source.actors().count());
    for (number, actor) in source.actors().map(|it| it.id()).enumerate() {
        let (mut view, mut body, mut walls) = (ActorView::default(), Vec::new(), Vec::new());
        source.export(actor, Sight::Owner, &mut view).unwrap();
        bodies.export_body(actor, &mut body);
        bodies.export_walls(&mut walls);
        let mut parts: Vec<_> = (0..ActorView::PARTS).map(|it| view.part(it).to_vec()).collect();
        for edit in edits.iter().filter(|edit| edit.cell % count == number) {
            let all = parts.iter_mut().chain([&mut body, &mut walls]);
            edit.change_bytes(nth(all.filter(|it| !it.is_empty()), edit.part).unwrap(), rules);
        }
        parts.iter().enumerate().for_each(|(index, part)| view.set_part(index, part));
        is_accepted &= world.import(actor, &view).is_ok() & arena.import_walls(&walls).is_ok();
        is_accepted &= body.is_empty() || arena.import_body(&world, actor, &body).is_ok();
    }
    Fight { world, arena, chance }.exercise();
    is_accepted
}
