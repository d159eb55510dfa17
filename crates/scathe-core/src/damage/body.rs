//! What an archetype says about being hurt, and about dying.

use scathe_data::{Map, Schema};

use crate::actions::Actions;
use crate::loot::DropMode;
use crate::stats::Resource;
use crate::world::View;
use crate::{ActorId, Duration, LootTableId, PipelineId, StatId, TagId, TagQuery};

/// How an actor takes hits.
#[derive(Debug, Schema)]
pub(crate) struct BodyDef {
    /// The stages that hits on it go through.
    #[schema(default = r#""core:default""#)]
    pub pipeline: PipelineId,
    /// The resource that it dies without. With `None`, hits land and take no health.
    #[schema(default = r#""core:health""#)]
    pub health: Option<Resource>,
    /// Whether it refuses every hit.
    pub invulnerable: bool,
    /// Its parts, by tags such as `core:region.head`.
    pub regions: Map<TagId, Region>,
    /// Whether it keeps a ledger of who has fought it.
    pub track_contributors: bool,
}

/// A part of a body.
#[derive(Debug, Schema)]
pub(crate) struct Region {
    /// The bonus of a hit there. Above 1, it is a weak spot.
    #[schema(default = "1", min = 0)]
    pub multiplier: f32,
    /// What it adds to the body's armour.
    #[schema(default = "0")]
    pub armour: f32,
    /// A resource of its own, which a hit there drains as well as health.
    pub resource: Option<Resource>,
}

/// What follows an actor's death.
#[derive(Debug, Schema)]
pub(crate) struct DeathDef {
    /// What it drops.
    pub loot: Option<LootTableId>,
    /// Who gets that.
    #[schema(default = "Shared")]
    pub drop_mode: DropMode,
    /// What happens. `source` is the killer.
    #[schema(context = "reaction")]
    pub actions: Option<Actions>,
    /// Whether its killer answers for what those do, as for a barrel that blows up.
    pub credits_killer: bool,
    /// How long its corpse stays. Left out, until the game despawns it.
    #[schema(context = "actor")]
    pub corpse_lasts: Option<Duration>,
    /// Its corpse refuses the hits whose tags match.
    #[schema(default = r#""core:damage.poison""#)]
    pub corpse_immune: Option<TagQuery>,
    /// A resource that hits on its corpse drain.
    pub corpse_pool: Option<Resource>,
}

impl View<'_> {
    /// The resource that `actor` dies without.
    #[inline]
    pub(crate) fn health_of(&self, actor: ActorId) -> Option<StatId> {
        Some(self.archetype(actor)?.body.health?.0)
    }
}
