//! The actors of a scenario.

use std::collections::BTreeSet;

use scathe_core::{ArchetypeId, FactionId, Formula, ItemId, StatId, TagId, Vec3, ZoneId};
use scathe_data::{Code, Decoder, Diagnostic, Map, Node, Schema, Span};

use super::amount::Range;
use super::{Actor, Names, Place, Ticks};

/// An actor to spawn.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct ActorDef {
    /// What steps, formulas and the log call it.
    pub name: Actor,
    /// What it is.
    pub archetype: ArchetypeId,
    /// Its feet.
    #[schema(default)]
    pub at: Vec3,
    /// What it faces. Left out, +z.
    pub faces: Option<Place>,
    /// Its owner.
    pub owner: Option<Actor>,
    /// The player whose own actor it is.
    pub player: Option<u64>,
    /// Its faction, in place of its archetype's.
    pub faction: Option<FactionId>,
    /// Its `core:level`.
    pub level: Option<f32>,
    /// Its stats' bases, and what its resources start at.
    pub stats: Map<StatId, f32>,
    /// Tags that the game grants it.
    pub tags: Vec<TagId>,
    /// Tags for its archetype's variants to read, such as a biome.
    pub context_tags: Vec<TagId>,
    /// The game's lasting number for it.
    pub durable_id: Option<u64>,
    /// How long until it is despawned.
    pub lasts: Option<Ticks>,
    /// How fast it walks as a fighter, in metres a second.
    #[schema(min = 0)]
    speed: Option<Formula>,
    /// How far from its enemy it keeps as a fighter.
    range: Option<Range>,
    /// A flat bonus to a stat that is being weighed.
    #[schema(skip)]
    pub bonus: Option<(StatId, f32)>,
    #[schema(skip)]
    pub span: Option<Span>,
}

/// How a fighter moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait<'s> {
    pub speed: Option<&'s Formula>,
    /// What that came to, once a reload has left the formula behind.
    pub last_speed: Option<f32>,
    pub range: Option<Range>,
}

impl ActorDef {
    fn check(&mut self, node: &Node, _: &mut Decoder<'_>) {
        self.span = Some(node.span.clone());
    }

    pub(crate) fn gait(&self) -> Gait<'_> {
        Gait { speed: self.speed.as_ref(), last_speed: None, range: self.range }
    }
}

/// Checks that the opening actors have names of their own, and come after their owners.
pub(super) fn check_cast(actors: &[ActorDef], cx: &mut Decoder<'_>) {
    let mut earlier = BTreeSet::new();
    for actor in actors {
        let Some(span) = &actor.span else { continue };
        let name = cx.shared::<Names>().actors[actor.name.0].clone();
        if earlier.contains(&actor.name) {
            let message = format!("two actors are called `{name}`");
            cx.report(Diagnostic::error(Code::Duplicate, span, message).help("rename one"));
        }
        if actor.owner.is_some_and(|owner| !earlier.contains(&owner)) {
            let message = format!("`{name}` is spawned before its owner");
            cx.report(Diagnostic::error(Code::Invalid, span, message).help("list the owner first"));
        }
        earlier.insert(actor.name);
    }
}

/// A name for the newest unnamed actor that fits.
#[derive(Debug, Schema)]
pub(crate) struct NameDef {
    /// The name.
    pub name: Actor,
    /// Its archetype.
    pub archetype: Option<ArchetypeId>,
    /// Its owner.
    pub owner: Option<Actor>,
    /// The zone that it is.
    pub zone: Option<ZoneId>,
    /// The item that it is a drop of.
    pub item: Option<ItemId>,
    /// Whether it is a projectile.
    pub projectile: Option<bool>,
}
