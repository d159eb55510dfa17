//! Zones: actors that the world places itself, and that act on the bodies in an area.

mod def;
mod placing;
mod watch;

use scathe_data::Schema;
use serde::{Deserialize, Serialize};

pub use def::{ZoneDef, ZoneId};
pub use placing::Placing;
pub(crate) use placing::{close, match_auras, place};
pub(crate) use watch::{look, refit, rouse};

use crate::formulas::{Cast, Frame};
use crate::grants::GrantId;
use crate::time::Fine;
use crate::world::View;
use crate::{ActorId, Area, Figure, MeansId, Relation, Tick};

/// What a zone has beside its place and its stored values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Zone {
    def: ZoneId,
    figure: Figure,
    level: f32,
    means: Option<MeansId>,
    /// The grant of its owner's that it is an aura of.
    aura_of: Option<GrantId>,
    phase: ZonePhase,
    /// When its phase ends, or a cloud next bites.
    turns: Tick,
    ends: Tick,
    /// When it next looks at its area.
    pub looks: Tick,
    is_hidden: bool,
    /// The exact moment of a cloud's next bite.
    bites: Fine,
    /// How many procs led to it.
    procs: u8,
}

/// Where a zone stands in its round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ZonePhase {
    /// It is harmless, or not yet armed.
    Rest,
    /// It shows that it is about to bite.
    Tell,
    /// It bites.
    Bite,
}

/// A zone, as a game shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ZoneInstance {
    /// What it is.
    pub zone: ZoneId,
    /// What it covers.
    pub area: Area,
    /// Where it stands in its round.
    pub phase: ZonePhase,
    /// When that phase ends or it next bites, if that is known.
    pub turns: Option<Tick>,
    /// Whether only its owner's friends can see it.
    pub hidden: bool,
}

/// An aura that an actor carries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Carried {
    grant: GrantId,
    def: ZoneId,
    level: f32,
    pub zone: ActorId,
}

impl View<'_> {
    fn zone_frame(&self, actor: ActorId, zone: &Zone) -> Frame<'static> {
        let (owner, this) = (self.last_owner(actor), Some(actor));
        let (credit, point) = (Some(self.credit(actor)), self.position(this));
        // With no owner there is nobody to credit, unless a player left it behind.
        let credit = credit.filter(|&credit| credit != crate::Credit::Actor(actor));
        let cast = Cast {
            this,
            direct: this,
            holder: this,
            source: owner,
            agent: owner,
            credit,
            point,
            ..Cast::NOBODY
        };
        Frame::of(Cast { level: zone.level, means: zone.means, ..cast })
            .holding(actor, GrantId::BIRTH)
    }

    pub(crate) fn zone(&self, actor: ActorId) -> Option<ZoneInstance> {
        let (zone, place) = self.state.zones.get(actor).zip(self.state.placements.get(actor))?;
        let (area, turns) = (
            Area::new(zone.figure, place.position, place.aim),
            Some(zone.turns).filter(|&it| it != Tick::NEVER),
        );
        Some(ZoneInstance {
            zone: zone.def,
            area,
            phase: zone.phase,
            turns,
            hidden: zone.is_hidden,
        })
    }

    pub(crate) fn is_zone_hidden_from(&self, actor: ActorId, viewer: Option<ActorId>) -> bool {
        self.state.zones.get(actor).is_some_and(|zone| zone.is_hidden)
            && viewer.is_none_or(|viewer| self.relation(actor, viewer) != Relation::Friendly)
    }
}
