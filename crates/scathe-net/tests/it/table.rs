//! A server and its players on seeded links, in the skirmish pack.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use scathe_arena::Arena;
use scathe_core::data::Record;
use scathe_core::*;
use scathe_net::*;

/// Clients update five times in a tick.
pub(crate) const FRAME: Duration = Duration::from_millis(10);

pub(crate) static RULES: LazyLock<Rules> = LazyLock::new(|| rules_with(&[]));

/// The pack, with these files added.
pub(crate) fn rules_with(files: &[(&str, &str)]) -> Rules {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/packs/skirmish");
    let pack = Pack::read_with_dependencies([folder]).unwrap().remove(0);
    let pack = files.iter().fold(pack, |pack, &(path, text)| pack.with(path, text));
    Rules::from_packs_with([pack], &scathe_arena::extend(Extensions::new())).unwrap()
}

pub(crate) fn id<T: Record>(name: &str) -> Id<T> {
    let key = if name.contains(':') { name.to_owned() } else { format!("skirmish:{name}") };
    RULES.id(&key).unwrap()
}

pub(crate) fn stage(rules: &Rules) -> ArenaStage {
    ArenaStage::new(Arena::new(rules))
}

/// One way, in milliseconds.
pub(crate) fn latency(milliseconds: u64) -> Conditions {
    Conditions::new().latency(Duration::from_millis(milliseconds))
}

pub(crate) struct Player {
    pub id: PlayerId,
    pub client: Client<ArenaStage>,
    pub link: Link,
    pub notices: Vec<Notice>,
    pub bot: Option<Bot>,
}

impl Player {
    pub(crate) fn own(&self) -> ActorRef<'_> {
        self.client.world().actor(self.client.actor().unwrap()).unwrap()
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.client.stage().arena().pose(self.own().id(), 0).unwrap().position
    }

    pub(crate) fn tap(&mut self, input: &str) {
        self.client.press(id(input)).unwrap();
        self.client.release(id(input));
    }

    pub(crate) fn fates(&self) -> Vec<Fate> {
        let fate =
            |it: &Notice| if let Notice::Press { fate, .. } = it { Some(*fate) } else { None };
        self.notices.iter().filter_map(fate).collect()
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = &EventKind> {
        self.notices
            .iter()
            .filter_map(|it| if let Notice::Event(it) = it { Some(&it.kind) } else { None })
    }

    pub(crate) fn cues(&self, name: &str) -> Vec<CuePhase> {
        let phase = |kind: &EventKind| match kind {
            EventKind::Cue { cue, phase, .. } if cue.cue == id(name) => Some(*phase),
            _ => None,
        };
        self.events().filter_map(phase).collect()
    }

    pub(crate) fn count(&self, is_wanted: impl Fn(&Notice) -> bool) -> usize {
        self.notices.iter().filter(|notice| is_wanted(notice)).count()
    }
}

pub(crate) struct Table {
    pub world: World,
    pub stage: ArenaStage,
    pub server: Server<ArenaStage>,
    pub players: Vec<Player>,
    pub events: Vec<Event>,
    pub visits: Vec<Visit>,
    own_views: BTreeMap<(PlayerId, Tick), ActorView>,
    frames: u64,
}

impl Table {
    /// Red at the origin and blue 8 m ahead, who have both joined.
    pub(crate) fn new(seed: u64, conditions: Conditions) -> Self {
        let (world, server) = (World::new(&RULES, seed), Server::new(Limits::default()));
        let (players, events, visits, own_views) = Default::default();
        let mut table = Self {
            world,
            stage: stage(&RULES),
            server,
            players,
            events,
            visits,
            own_views,
            frames: 0,
        };
        table.add("red", Vec3::ZERO, Link::new(2 * seed, conditions));
        table.add("blue", Vec3::FORWARD * 8.0, Link::new(2 * seed + 1, conditions));
        table.run(100);
        assert!(table.players.iter().all(|player| player.client.actor().is_some()));
        table.players.iter_mut().for_each(|player| player.notices.clear());
        table
    }

    pub(crate) fn add(&mut self, archetype: &str, at: Vec3, link: Link) {
        let player = PlayerId(self.players.len() as u64);
        let spawn = Spawn::new(id(archetype)).played_by(player).at(at);
        self.world.spawn_with(spawn, self.stage.arena()).unwrap();
        self.server.connect(player).unwrap();
        let client = Client::new(&RULES, stage(&RULES));
        self.players.push(Player { id: player, client, link, notices: Vec::new(), bot: None });
    }

    pub(crate) fn reconnect(&mut self, at: usize, rules: &Rules) {
        let player = &mut self.players[at];
        self.server.connect(player.id).unwrap();
        (player.client, player.link) =
            (Client::new(rules, stage(rules)), Link::new(9, latency(30)));
    }

    pub(crate) fn actor(&self, at: usize) -> ActorId {
        self.world.actor_of(self.players[at].id).unwrap()
    }

    pub(crate) fn position(&self, at: usize) -> Vec3 {
        self.stage.arena().pose(self.actor(at), 0).unwrap().position
    }

    pub(crate) fn command(&mut self, command: impl Into<Command>) -> Outcome {
        self.world.run(command, self.stage.arena()).unwrap()
    }

    pub(crate) fn frame(&mut self) {
        if self.frames.is_multiple_of(5) {
            self.server.step(&mut self.world, &mut self.stage);
            self.events.extend_from_slice(self.server.events());
            self.visits.extend(self.server.take_visits());
            for (player, actor) in
                self.players.iter().filter_map(|it| Some((it.id, self.world.actor_of(it.id)?)))
            {
                self.own_views
                    .insert((player, self.world.tick()), view(&self.world, actor, Sight::Owner));
            }
        }
        self.frames += 1;
        for Player { id, client, link, notices, bot } in &mut self.players {
            link.carry(FRAME, &mut self.server, *id, client);
            bot.iter_mut().for_each(|bot| bot.play(client, FRAME));
            client.update(FRAME);
            notices.extend(client.take_notices());
        }
    }

    pub(crate) fn run(&mut self, ticks: u32) {
        (0..ticks * 5).for_each(|_| self.frame());
    }

    /// Runs until a player's client has made its next frame of input.
    pub(crate) fn input_tick(&mut self, at: usize) {
        let tick = self.players[at].client.world().tick();
        for _ in 0..200 {
            self.frame();
            if self.players[at].client.world().tick() != tick {
                return;
            }
        }
        panic!("the client has stopped");
    }

    /// The keys of a player's presses that have started an ability on the server.
    pub(crate) fn started(&self, at: usize, name: &str) -> Vec<ActivationKey> {
        let key = |event: &Event| match event.kind {
            EventKind::AbilityStarted { actor, ability, key, .. } => {
                key.filter(|_| actor == self.actor(at) && ability == id(name))
            }
            _ => None,
        };
        self.events.iter().filter_map(key).collect()
    }

    /// Once nothing more is happening, each client has exactly what the server would show it.
    #[track_caller]
    pub(crate) fn assert_clients_agree(&self) {
        let (world, arena) = (&self.world, self.stage.arena());
        for Player { id: player, client, .. } in &self.players {
            let is_visible =
                |actor: &ActorId| world.is_visible(*actor, Credit::Player(*player), arena);
            let visible: Vec<_> = world.actors().map(|it| it.id()).filter(is_visible).collect();
            assert_eq!(client.confirmed().actors().map(|it| it.id()).collect::<Vec<_>>(), visible);
            for actor in visible {
                let is_own = world.actor_of(*player) == Some(actor);
                let (theirs, then) = (client.confirmed(), client.confirmed().tick());
                match is_own {
                    // An owner's view changes with each frame, so it is held to that of its own tick.
                    true => assert_eq!(
                        view(theirs, actor, Sight::Owner),
                        self.own_views[&(*player, then)]
                    ),
                    false => assert_eq!(
                        view(theirs, actor, Sight::Player(*player)),
                        view(world, actor, Sight::Player(*player))
                    ),
                }
                if let Some(pose) = arena.pose(actor, 0) {
                    let error = client
                        .stage()
                        .arena()
                        .pose(actor, 0)
                        .unwrap()
                        .position
                        .distance(pose.position);
                    assert!(error <= if is_own { 0.0 } else { 0.014 }, "{actor} is {error} m off");
                }
            }
        }
    }
}

fn view(world: &World, actor: ActorId, sight: Sight) -> ActorView {
    let mut view = ActorView::default();
    world.export(actor, sight, &mut view).unwrap();
    view
}
