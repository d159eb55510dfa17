//! One fight, and all that can happen to it. Rules are numbered as in `docs/architecture.md`.

use scathe_core::*;

use super::invariants::{self, Census};
use crate::generated::{self, Fight, Turn};

pub(super) struct Round {
    fight: Fight,
    /// A traced copy, made afresh for each tick.
    twin: Fight,
    /// The two contents that it goes back and forth between.
    rules: [Rules; 2],
    /// How many actors it has before it starts to send them away.
    crowd: usize,
    /// Whether it prints all that happens.
    pub is_told: bool,
    snapshot: Snapshot,
    /// A client's world, which is kept from tick to tick.
    replica: World,
}

impl Round {
    pub(super) fn new(seed: u64) -> Self {
        let rules = [generated::rules(seed), generated::rules(!seed)];
        let mut fight = Fight::under(&rules[0], seed);
        if seed.is_multiple_of(16) {
            fight.world.start_recording(Detail::State);
        }
        fight.output();
        // Most faults need few actors, and a tick costs as much as it has.
        let crowd = if seed % 32 == 1 { usize::MAX } else { 8 };
        let (replica, snapshot) = (World::replica(&rules[0], seed), Snapshot::new());
        Self { twin: fight.clone(), fight, rules, crowd, is_told: false, snapshot, replica }
    }

    fn tell(&self, what: std::fmt::Arguments<'_>) {
        if self.is_told {
            println!("{}: {what}", self.fight.world.tick().0);
        }
    }

    pub(super) fn tick(&mut self) {
        match self.fight.rng.u8(..60) {
            0 => self.reload(),
            1..5 => self.roll_back(),
            _ => {}
        }
        self.make_twin();
        if self.fight.world.actors().count() > self.crowd {
            let actor = self.fight.bystander();
            self.play(&Some(Command::Despawn { actor }));
        }
        loop {
            let turn = self.fight.next_turn();
            self.play(&turn);
            if turn.is_none() {
                break;
            }
        }
        invariants::hold(&self.fight);
        self.refuse_foreign_ids();
        if self.fight.rng.u8(..4) == 0 {
            self.replicate();
        }

        // Rules 1, 2, 4 and 8: each has been read and refused in its own way, and they are still equal.
        // Rule 7: `hash` asserts that every number in the state is finite.
        let (twin, world) = (&mut self.twin, &self.fight.world);
        let hit = twin.hit();
        let preview = twin.world.preview(&hit, &twin.host);
        assert!(twin.world.hash() == world.hash(), "{:?}", twin.world.difference(world));
        invariants::previews_come_true(twin, hit, preview);
        invariants::modifiers_come_off_exactly(twin);
    }

    /// Rule 1: the recording plays the same with no host, across its reloads and restores.
    pub(super) fn finish(mut self) {
        let Some(replay) = self.fight.world.take_replay() else { return };
        let replay = Replay::load(&replay.save()).unwrap();
        let mut playback = replay.play(&Extensions::new()).unwrap();
        while playback.step().unwrap_or_else(|error| panic!("{error}")) {}
        assert_eq!(playback.world().hash(), self.fight.world.hash());
    }

    fn other_rules(&self) -> Rules {
        self.rules[usize::from(self.fight.world.rules().hash() == self.rules[0].hash())].clone()
    }

    /// By way of a save, or else of a snapshot that is restored over what the last tick left.
    fn make_twin(&mut self) {
        let (Fight { world, host, rng }, twin) = (&mut self.fight, &mut self.twin);
        if rng.u8(..10) == 0 {
            twin.world = World::load(world.rules(), &world.save()).unwrap();
        } else {
            world.snapshot_into(&mut self.snapshot);
            twin.world.restore(&self.snapshot).unwrap();
        }
        twin.world.start_tracing();
        (twin.host, twin.rng) = (host.clone(), rng.fork());
    }

    /// Rules 1 and 2: the twin does the same. Rules 6 and 7, of events.
    ///
    /// Rule 4: only the twin gets a command that it refuses, so any trace of that parts the two.
    fn play(&mut self, turn: &Turn) {
        let (twins, told) = (self.twin.play(turn.clone()), self.twin.output());
        self.tell(format_args!("{turn:?} gives {twins:?}"));
        told.0.iter().for_each(|event| self.tell(format_args!("    {event:?}")));
        if let Some(Err(refusal)) = twins {
            return assert_eq!(told, (vec![], vec![]), "{turn:?} was refused as {refusal:?}");
        }
        let mut census = Census::of(&self.fight.world);
        let (result, news) = (self.fight.play(turn.clone()), self.fight.output());
        assert!(
            (&result, &news) == (&twins, &told),
            "in a copy, {turn:?} does not give {result:?} and {news:?}: {:?}",
            self.twin.world.difference(&self.fight.world),
        );
        news.0.iter().for_each(invariants::has_sound_numbers);
        news.0.iter().for_each(|event| census.hear(event));
        census.check(&self.fight.world, turn);
    }

    /// Rule 2: nothing is left of a detour, even one under other rules.
    fn roll_back(&mut self) {
        self.tell(format_args!("a rollback"));
        let (hash, host, other) =
            (self.fight.world.hash(), self.fight.host.clone(), self.other_rules());
        self.fight.world.snapshot_into(&mut self.snapshot);
        self.fight.play_on(10);
        if self.fight.rng.u8(..8) == 0 {
            self.fight.world.reload(&other, &self.fight.host).unwrap();
        }
        self.fight.world.restore(&self.snapshot).unwrap();
        self.fight.host = host;
        assert_eq!(self.fight.news(), (vec![], vec![], hash));
    }

    /// Swaps in the other content, by a reload or else by salvaging a save, which loses the same records.
    fn reload(&mut self) {
        self.tell(format_args!("a reload"));
        let other = self.other_rules();
        let Fight { world, host, rng } = &mut self.fight;
        let (salvaged, lost) = World::salvage(&other, &world.save()).unwrap();
        assert_eq!(World::load(&other, &world.save()).is_ok(), lost.is_empty());
        assert_eq!(world.reload(&other, host), Ok(lost));
        if rng.bool() {
            world.restore(&salvaged.snapshot()).unwrap();
        }
        self.fight.news().0.iter().for_each(invariants::has_sound_numbers);
        invariants::hold(&self.fight);
        self.replica = World::replica(&other, 0);
    }

    /// Rule 9: a command that was made for the other content is refused.
    fn refuse_foreign_ids(&mut self) {
        let (world, host) = (World::new(&self.other_rules(), 0), self.fight.host.clone());
        let turn = Fight { world, host, rng: self.fight.rng.fork() }.next_turn();
        let has_no_keys =
            |it: &Command| self.fight.world.rules().by_name(|| postcard::to_allocvec(it)).is_err();
        if let Some(command) = turn.filter(has_no_keys) {
            assert!(
                self.fight.world.run(command.clone(), &self.fight.host).is_err(),
                "{command:?}"
            );
            assert_eq!(self.fight.output(), (vec![], vec![]), "{command:?}");
        }
    }

    /// A view comes out of a replica as it went in, and the replica can run on from it.
    fn replicate(&mut self) {
        let (own, world, replica) = (self.fight.actor(), &self.fight.world, &mut self.replica);
        let (mut sent, mut held) = (ActorView::default(), ActorView::default());
        let gone = replica.actors().map(|it| it.id()).filter(|&it| world.actor(it).is_err());
        gone.collect::<Vec<_>>().into_iter().for_each(|actor| replica.forget(actor));
        replica.set_tick(world.tick());
        for actor in world.actors().map(|it| it.id()) {
            let sight = if actor == own { Sight::Owner } else { Sight::Everyone };
            world.export(actor, sight, &mut sent).unwrap();
            replica.import(actor, &sent).unwrap();
            replica.export(actor, sight, &mut held).unwrap();
            assert_eq!(sent, held, "{actor} as {sight:?} sees it");
        }
        let input = InputFrame::new(own, world.tick().after(1)).holding(self.fight.any("b"));
        let _ = self.replica.input(input, &self.fight.host);
        self.replica.step(&self.fight.host);
        self.replica.take_events(&mut Vec::new());
        self.replica.take_requests(&mut Vec::new());
    }
}
