//! What a session's client has to draw.

use std::collections::BTreeMap;

use scathe_core::{ActorId, ActorRef, Host, Relation, StatDef, Tick, Vec3};
use scathe_net::{DamageNumber, Hurt, Marker, Status};
use serde::Serialize;

use super::Session;
use crate::actor::{Actor, Stat};

/// The fight as the player sees it: their own actor as predicted, and the rest as last told.
#[derive(Serialize)]
pub(super) struct Frame<'a> {
    /// The server's tick.
    tick: Tick,
    /// The client's, which runs ahead so that its input arrives in time.
    client_tick: Tick,
    /// Whether the client has shaken hands. Until then it knows of no actors.
    joined: bool,
    player: Option<ActorId>,
    /// What the player's resources hold.
    resources: BTreeMap<&'a str, Stat>,
    actors: Vec<Seen<'a>>,
    marker: Option<Marker>,
    numbers: Vec<ShownNumber>,
    hurts: &'a [Hurt],
    /// How far to move the view across and up, each from -1 to 1.
    shake: (f32, f32),
}

/// An actor as the client knows it, with its pose between ticks.
#[derive(Serialize)]
struct Seen<'a> {
    #[serde(flatten)]
    actor: Actor<'a>,
    /// What the log calls it.
    label: String,
    /// How the player regards it.
    relation: Option<Relation>,
    /// Where the server has its body now, which a real client could not know.
    on_server: Option<Vec3>,
    /// How brightly it flashes, from 1 as it is hit down to 0.
    flash: f32,
    timers: Vec<scathe_net::Timer>,
}

/// A damage number.
#[derive(Serialize)]
struct ShownNumber {
    #[serde(flatten)]
    number: DamageNumber,
    /// Its amount as it is to be written. A blocked hit has none.
    text: Option<String>,
}

impl Session {
    pub(super) fn frame(&self) -> Frame<'_> {
        let (world, feedback) = (self.client.world(), &self.feedback);
        let player = self.client.actor().and_then(|it| world.actor(it).ok());
        let resources = world.rules().declared::<StatDef>();
        let resources = resources.filter(|&(stat, _)| world.rules()[stat].is_resource());
        let shown = |&number: &DamageNumber| ShownNumber { number, text: number.text() };
        Frame {
            tick: self.world.tick(),
            client_tick: world.tick(),
            joined: *self.client.status() == Status::Playing,
            player: player.map(|it| it.id()),
            resources: resources
                .filter_map(|(it, key)| Some((key, Stat::of(player?, it)?)))
                .collect(),
            actors: world.actors().map(|actor| self.seen(actor)).collect(),
            marker: feedback.marker(),
            numbers: feedback.numbers().iter().map(shown).collect(),
            hurts: feedback.hurts(),
            shake: feedback.shake().into(),
        }
    }

    fn seen<'a>(&'a self, actor: ActorRef<'a>) -> Seen<'a> {
        let (world, arena, id) = (self.client.world(), self.client.stage().arena(), actor.id());
        let mut described = Actor::of(actor, world.rules(), arena);
        described.pose = self.client.pose(id).or(described.pose);
        Seen {
            actor: described,
            label: self.director.wording(world.rules()).actor(id),
            relation: self.client.actor().and_then(|own| world.relation(own, id, arena).ok()),
            on_server: self.stage.arena().pose(id, 0).map(|pose| pose.position),
            flash: self.feedback.flash(id),
            timers: self.feedback.timers(world, id).collect(),
        }
    }
}
