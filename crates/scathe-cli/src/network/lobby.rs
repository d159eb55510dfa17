//! The little game that `scathe serve` plays: who gets which actor, respawning, and the score.

use std::collections::BTreeMap;
use std::fmt;

use scathe::arena::Arena;
use scathe::net::Visit;
use scathe::{
    ActorId, ActorRecord, ArchetypeId, Command, Event, EventKind, FactionId, Host, PlayerId,
    Refusal, Spawn, Tick, Vec3, World,
};
use serde::Serialize;

use crate::console::{Console, Failure};

const RESPAWN_SECONDS: u32 = 5;

/// The most absent players who are remembered. Past that, those who have retired are forgotten.
const MOST_PLAYERS: usize = 4096;

/// Where and as what a player begins.
#[derive(Clone, Copy)]
struct Start {
    archetype: ArchetypeId,
    faction: Option<FactionId>,
    at: Vec3,
}

struct Member {
    start: Start,
    /// Their actor, and where it was, if it has been retired.
    kept: Option<(Box<ActorRecord>, Vec3)>,
    /// Whether they are to have an actor, as they are from joining until they retire.
    is_in: bool,
    dead_since: Option<Tick>,
    score: Score,
}

#[derive(Default, Serialize)]
pub(super) struct Score {
    player: u64,
    joins: u32,
    abilities: u32,
    hits: u32,
    kills: u32,
    deaths: u32,
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { player, joins, abilities, hits, kills, deaths } = self;
        write!(f, "player {player}: joins {joins}, abilities {abilities}, hits {hits}, ")?;
        write!(f, "kills {kills}, deaths {deaths}")
    }
}

pub(super) struct Lobby {
    /// The scenario's players.
    seats: BTreeMap<PlayerId, Start>,
    /// What newcomers get, in turn.
    starts: Vec<Start>,
    members: BTreeMap<PlayerId, Member>,
}

impl Lobby {
    pub(super) fn new(
        world: &World,
        arena: &Arena,
        archetype: Option<&str>,
    ) -> Result<Self, Failure> {
        let seats: BTreeMap<_, _> = (world.actors())
            .filter_map(|actor| {
                let at = arena.pose(actor.id(), 0)?.position;
                let start = Start { archetype: actor.archetype(), faction: actor.faction(), at };
                Some((actor.player()?, start))
            })
            .collect();
        let starts = match archetype.map(|key| world.rules().id(key)) {
            Some(Ok(archetype)) => vec![Start { archetype, faction: None, at: Vec3::ZERO }],
            Some(Err(unknown)) => return Err(Failure::Misuse(unknown.to_string())),
            None if seats.is_empty() => {
                let help = "give an actor `player: 1`, or pass `--archetype KEY`";
                return Err(Failure::Misuse(format!("this scenario has nobody to play; {help}")));
            }
            None => seats.values().copied().collect(),
        };
        Ok(Self { seats, starts, members: BTreeMap::new() })
    }

    pub(super) fn scores(&self) -> impl Iterator<Item = &Score> {
        self.members.values().map(|member| &member.score)
    }

    pub(super) fn answer(
        &mut self,
        visit: Visit,
        world: &mut World,
        arena: &Arena,
        console: &mut Console<'_>,
    ) {
        match visit {
            Visit::Joined { player, .. } => match self.admit(player, world, arena) {
                Ok(()) => console.remark(format_args!("player {} joined", player.0)),
                Err(why) => console.remark(format_args!("player {} only watches: {why}", player.0)),
            },
            Visit::Left { player, why, .. } => {
                console.remark(format_args!("player {} is gone: {why}", player.0));
            }
            Visit::Retired { player, .. } if self.members.len() > MOST_PLAYERS => {
                self.members.remove(&player);
            }
            Visit::Retired { player, record, pose, .. } => {
                if let Some(member) = self.members.get_mut(&player) {
                    member.is_in = false;
                    // The dead come back as they would have respawned.
                    let (was_dead, at) =
                        (member.dead_since.take().is_some(), pose.map(|it| it.position));
                    member.kept = record.zip(at).filter(|_| !was_dead);
                }
            }
            _ => {}
        }
    }

    fn admit(&mut self, player: PlayerId, world: &mut World, arena: &Arena) -> Result<(), Refusal> {
        let start = self.seats.get(&player).copied().unwrap_or_else(|| self.next_start());
        let score = Score { player: player.0, ..Score::default() };
        let member = Member { start, kept: None, is_in: true, dead_since: None, score };
        let member = self.members.entry(player).or_insert(member);
        (member.is_in, member.score.joins) = (true, member.score.joins + 1);
        let actor = match world.actor_of(player) {
            Some(actor) => actor,
            None => member.spawn(player, world, arena)?,
        };
        take_over(actor, world, arena)
    }

    /// Each newcomer stands a little further out, on a spiral that leaves room between them.
    fn next_start(&self) -> Start {
        let count = self.members.len();
        let start = self.starts[count % self.starts.len()];
        let aside = Vec3::FORWARD.turned(137.5 * count as f32) * (1.0 + count as f32).sqrt();
        Start { at: start.at + aside, ..start }
    }

    pub(super) fn keep_score(&mut self, world: &World, events: &[Event]) {
        let behind = |actor: Option<ActorId>| world.actor(actor?).ok()?.credit().player();
        let mut count = |player: Option<PlayerId>, tally: fn(&mut Score) -> &mut u32| {
            if let Some(member) = player.and_then(|player| self.members.get_mut(&player)) {
                *tally(&mut member.score) += 1;
            }
        };
        for event in events {
            match event.kind {
                EventKind::AbilityStarted { actor, key: Some(_), .. } => {
                    count(behind(Some(actor)), |score| &mut score.abilities);
                }
                EventKind::Hit(ref hit) => count(behind(hit.by), |score| &mut score.hits),
                EventKind::Died { actor, by, .. } => {
                    count(behind(by.filter(|&it| it != actor)), |it| &mut it.kills)
                }
                _ => {}
            }
        }
    }

    /// Brings back each player who has been dead, or without an actor, for long enough.
    pub(super) fn raise_dead(&mut self, world: &mut World, arena: &Arena) {
        let (now, wait) = (world.tick(), RESPAWN_SECONDS * u32::from(world.rules().tick_rate()));
        for (&player, member) in &mut self.members {
            let actor = world.actor_of(player);
            let is_alive = actor.is_some_and(|it| world.actor(it).is_ok_and(|it| it.is_alive()));
            match member.dead_since {
                _ if is_alive => member.dead_since = None,
                None if member.is_in => {
                    (member.dead_since, member.score.deaths) = (Some(now), member.score.deaths + 1);
                }
                Some(since) if now.since(since) >= wait => {
                    // If the world is full, it is tried again in the next tick.
                    let _ = match actor {
                        Some(actor) => {
                            let respawn = Command::Respawn { actor, at: Some(member.start.at) };
                            world.run(respawn, arena).map(|_| actor)
                        }
                        None => member.spawn(player, world, arena),
                    }
                    .and_then(|actor| take_over(actor, world, arena));
                }
                _ => {}
            }
        }
    }
}

impl Member {
    fn spawn(
        &mut self,
        player: PlayerId,
        world: &mut World,
        arena: &Arena,
    ) -> Result<ActorId, Refusal> {
        let spawn = match self.kept.take() {
            Some((record, at)) => Spawn::from_record(*record).at(at),
            None => Spawn::new(self.start.archetype).at(self.start.at),
        };
        let spawn = self.start.faction.into_iter().fold(spawn, Spawn::in_faction);
        world.spawn_with(spawn.played_by(player), arena)
    }
}

/// Keeps an actor's tactics from choosing for its player.
fn take_over(actor: ActorId, world: &mut World, arena: &Arena) -> Result<(), Refusal> {
    let Ok(tag) = world.rules().id("core:state.passive") else { return Ok(()) };
    if !world.actor(actor)?.has_tag(tag)? {
        world.run(Command::GrantTag { actor, tag }, arena)?;
    }
    Ok(())
}
