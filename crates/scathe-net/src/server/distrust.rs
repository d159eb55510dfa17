//! What a server does with messages that its own client would never write.

use std::time::Duration;

use scathe_core::*;

use super::*;
use crate::timeline::{Aim, Frame};
use crate::wire::{self, Channel, Down, Input, Item, Order, Phrasebook, Up, patch};
use crate::{Client, Conditions, Link, PROTOCOL, Status};

const TICK: Duration = Duration::from_millis(50);
const FORGER: PlayerId = PlayerId(1);
const HONEST: PlayerId = PlayerId(2);

/// A server with one client whose every byte a test chooses, and one honest client.
struct Trial {
    world: World,
    server: Server<()>,
    channel: Channel,
    phrasebook: Phrasebook,
    honest: (Client<()>, Link),
    presses: Vec<Press>,
    endings: Vec<Ending>,
}

fn rules() -> Rules {
    rules_with("cooldown: 10")
}

/// `price` is what limits the one ability.
fn rules_with(price: &str) -> Rules {
    let pack = Pack::new("t")
        .with("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#)
        .with("data/inputs/a.ron", r#"(id: "t:fire", command: TargetPoint)"#)
        .with(
            "data/abilities/a.ron",
            format!(r#"(id: "t:fire", input: "t:fire", {price}, root: Commit)"#),
        )
        .with("data/archetypes/a.ron", r#"(id: "t:gunner", abilities: ["t:fire"])"#);
    Rules::from_packs([pack]).unwrap()
}

impl Trial {
    /// Both have joined, and the world is at tick 100.
    fn new(rules: &Rules) -> Self {
        let (mut world, mut server) = (World::new(rules, 1), Server::new(Limits::default()));
        for player in [FORGER, HONEST] {
            let gunner = Spawn::new(rules.id("t:gunner").unwrap()).played_by(player);
            world.spawn_with(gunner, &()).unwrap();
            server.connect(player).unwrap();
        }
        let honest = (Client::new(rules, ()), Link::new(0, Conditions::new()));
        let (channel, presses, endings) = (Channel::of_client(), Vec::new(), Vec::new());
        let phrasebook = Phrasebook::default();
        let mut trial = Self { world, server, channel, phrasebook, honest, presses, endings };
        trial.say(wire::spelt(&(Up::Hello { protocol: PROTOCOL }, 1_u32, rules.hash())));
        trial.run_to(100);
        trial
    }

    fn say(&mut self, message: Vec<u8>) {
        self.channel.send(message);
        self.channel.flush();
        self.channel.take_datagrams().for_each(|it| self.server.receive(FORGER, &it));
    }

    fn frame(&self, tick: u64, is_held: bool) -> Frame<()> {
        let held = is_held.then(|| self.world.rules().id("t:fire").unwrap()).into_iter().collect();
        Frame { tick: Tick(tick), steer: (), behind: 0, held, aims: Default::default() }
    }

    fn input(&self, frames: &[Frame<()>], orders: Vec<Order>) -> Vec<u8> {
        let input = Input { attempt: 1, stamp: 0, seen: Default::default(), answered: 0, orders };
        let (mut message, mut later) = (wire::spelt(&Up::Input(input)), Vec::new());
        for frame in frames.iter().rev() {
            let bytes = self.world.rules().by_index(|| wire::spelt(frame));
            patch::write(&mut message, &later, &bytes);
            later = bytes;
        }
        message
    }

    /// A frame with the input at `tick`, and then one without it.
    fn tap(&self, tick: u64) -> Vec<u8> {
        self.input(&[self.frame(tick, true), self.frame(tick + 1, false)], Vec::new())
    }

    fn run_to(&mut self, tick: u64) {
        while self.world.tick().0 < tick {
            self.server.step(&mut self.world, &mut ());
            let (client, link) = &mut self.honest;
            link.carry(TICK, &mut self.server, HONEST, client);
            client.update(TICK);
            self.server.take_datagrams(FORGER).for_each(|it| self.channel.receive(&it));
            while let Some(message) = self.channel.next_reliable() {
                let mut rest = &message[..];
                if !matches!(wire::take(&mut rest), Some(Down::News(_))) {
                    self.phrasebook = Phrasebook::default();
                    continue;
                }
                while let Some(item) =
                    self.world.rules().by_index(|| self.phrasebook.take(&mut rest))
                {
                    if let Item::Press(press) = item {
                        self.presses.push(press);
                    }
                }
            }
            for visit in self.server.take_visits() {
                if let Visit::Left { player, why } = visit {
                    assert_eq!(player, FORGER, "{why}");
                    self.endings.push(why);
                }
            }
        }
    }

    fn started(&self) -> Vec<u64> {
        let started = self.presses.iter().filter(|it| it.result == Ok(Activated::Started));
        started.map(|press| press.key.input_tick.0).collect()
    }

    fn assert_honest_client_plays(&mut self) {
        let (fire, actor) = (self.world.rules().id("t:fire").unwrap(), self.world.actor_of(HONEST));
        self.honest.0.press(fire).unwrap();
        self.run_to(self.world.tick().0 + 6);
        let ability = self.world.rules().id("t:fire").unwrap();
        assert_eq!(self.honest.0.status(), &Status::Playing);
        assert_ne!(self.world.actor(actor.unwrap()).unwrap().cooldown(ability), Ok(0));
    }
}

#[test]
fn presses_a_cooldown_apart_are_all_accepted_however_each_is_delayed() {
    let rules = rules();
    for seed in 0..40 {
        let (mut trial, mut chance) = (Trial::new(&rules), fastrand::Rng::with_seed(seed));
        let ticks: Vec<u64> = (110..210).step_by(10).collect();
        for &tick in &ticks {
            trial.run_to(tick + chance.u64(0..=6));
            trial.say(trial.tap(tick));
        }
        trial.run_to(220);
        assert_eq!(trial.started(), ticks, "seed {seed}");
    }
}

#[test]
fn late_frames_bring_no_charge_back_sooner() {
    let shots = |delay| {
        let mut trial = Trial::new(&rules_with("cooldown: 15, charges: 2"));
        for tick in (110..260).step_by(5) {
            trial.run_to(tick + delay);
            trial.say(trial.tap(tick));
        }
        trial.run_to(280);
        trial.started().len()
    };
    // Two in hand, and one for each 15 ticks that the server has seen pass.
    assert_eq!(shots(0), 2 + 145 / 15);
    assert!(shots(10) <= 2 + 155 / 15, "{}", shots(10));
}

#[test]
fn a_press_a_tick_too_soon_is_refused_however_late_it_arrives() {
    let rules = rules();
    for (first_delay, delay) in (0..=6).flat_map(|first| (0..40).map(move |delay| (first, delay))) {
        let mut trial = Trial::new(&rules);
        trial.run_to(110 + first_delay);
        trial.say(trial.tap(110));
        trial.run_to(119 + delay);
        trial.say(trial.tap(119));
        trial.run_to(170);
        assert_eq!(trial.started(), [110], "delayed by {first_delay} and {delay}");
        let answer = trial.presses.get(1).map(|press| press.result);
        assert_eq!(answer, (delay <= 10).then_some(Err(Refusal::OnCooldown)), "{delay}");
    }
}

#[test]
fn frames_from_the_future_wait_for_their_ticks_or_are_dropped() {
    let mut trial = Trial::new(&rules());
    let frames: Vec<_> = (11..30).flat_map(|it| [(it * 10 - 1, false), (it * 10, true)]).collect();
    let frames: Vec<_> =
        frames.into_iter().map(|(tick, is_held)| trial.frame(tick, is_held)).collect();
    trial.say(trial.input(&frames, Vec::new()));
    trial.run_to(120);
    assert_eq!(trial.started(), [110]);
    trial.run_to(200);
    assert_eq!(trial.started(), [110, 120, 130, 140]);
}

#[test]
fn a_replayed_message_presses_nothing_and_orders_nothing() {
    let mut trial = Trial::new(&rules());
    trial.server.permit(FORGER, Some(Permission::Admin));
    let (actor, stat) = (trial.world.actor_of(FORGER).unwrap(), rules().id("core:health").unwrap());
    let hurt = Command::ChangeResource { actor, stat, change: -1.0, by: None };
    let order = Order::Command(trial.world.rules().by_index(|| wire::spelt(&hurt)));
    let message = trial.input(&[trial.frame(101, true), trial.frame(102, false)], vec![order]);
    for tick in 101..160 {
        trial.say(message.clone());
        trial.run_to(tick);
    }
    assert_eq!((trial.started(), trial.presses.len()), (vec![101], 1));
    assert_eq!(trial.world.actor(actor).unwrap().stat(stat), Ok(99.0));
}

#[test]
fn another_version_is_told_both_numbers() {
    let mut trial = Trial::new(&rules());
    trial.say(vec![0, 99, 1, 2, 3]);
    trial.run_to(101);
    assert_eq!(trial.endings, [Ending::Version { server: PROTOCOL, client: 99 }]);
    let told = std::iter::from_fn(|| trial.channel.next_unreliable()).last().unwrap();
    assert_eq!(told[..], [0, 0, PROTOCOL as u8, 99], "every version must be able to read this");
}

#[test]
fn what_is_malformed_or_oversized_ends_only_its_senders_connection() {
    let rules = rules();
    // The third is a slice whose number is past its count, on which `renet2` itself panics.
    let slice = [&[3, 0, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    for datagram in [vec![], vec![1; 1301], slice, vec![0, 0, 1, 0, 0], vec![1, 0, 0, 1, 1, 200]] {
        let mut trial = Trial::new(&rules);
        trial.server.receive(FORGER, &datagram);
        trial.assert_honest_client_plays();
        assert_eq!(trial.endings, [Ending::Malformed], "{datagram:?}");
    }
    let mut trial = Trial::new(&rules);
    let mut frame = trial.frame(101, true);
    frame.held = std::iter::repeat_n(frame.held[0], 17).collect();
    trial.say(trial.input(&[frame], Vec::new()));
    trial.assert_honest_client_plays();
    assert_eq!(trial.endings, [Ending::Malformed]);
}

#[test]
fn a_flood_is_cut_down_to_its_allowance() {
    let mut trial = Trial::new(&rules());
    let before = trial.server.traffic(FORGER).unwrap().datagrams_received;
    for tick in 101..=120 {
        (0..500).for_each(|_| trial.say(trial.tap(tick)));
        trial.run_to(tick);
    }
    assert_eq!(trial.server.traffic(FORGER).unwrap().datagrams_received - before, 32 + 19 * 4);
    trial.assert_honest_client_plays();
}

#[test]
fn no_mangled_message_or_datagram_panics_the_server_or_troubles_another_player() {
    let (rules, mut chance) = (rules(), fastrand::Rng::with_seed(3));
    let mut trial = Trial::new(&rules);
    let (actor, fire) = (trial.world.actor_of(FORGER).unwrap(), rules.id("t:fire").unwrap());
    trial.server.permit(FORGER, Some(Permission::Equip));
    for _ in 0..3000 {
        let now = trial.world.tick().0;
        if trial.endings.pop().is_some() {
            (trial.channel, _) = (Channel::of_client(), trial.server.connect(FORGER));
            trial.say(wire::spelt(&(Up::Hello { protocol: PROTOCOL }, 1_u32, rules.hash())));
        }
        let mut frame = trial.frame(now + 1, true);
        frame.aims.push(Aim { input: fire, target: Some(actor), point: Some(Vec3::UP * f32::MAX) });
        let order = Order::Command(rules.by_index(|| wire::spelt(&Command::Despawn { actor })));
        trial.channel.send(trial.input(&[trial.frame(now, false), frame], vec![order]));
        trial.channel.flush();
        for mut datagram in trial.channel.take_datagrams() {
            for _ in 0..chance.u8(..3) {
                let at = chance.usize(..datagram.len());
                datagram[at] = [chance.u8(..), 0xff, chance.u8(..6)][chance.usize(..3)];
            }
            trial.server.receive(FORGER, &datagram);
        }
        trial.run_to(now + 1);
    }
    assert!(trial.presses.len() > 100, "too little got through to prove anything");
    trial.assert_honest_client_plays();
}
