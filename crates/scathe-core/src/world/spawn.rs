//! The command that spawns an actor.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ActorRecord, Refusal, View};
use crate::actors::MAX_OWNERS;
use crate::chance::mix;
use crate::formulas::{Cast, Frame};
use crate::tags::TagSet;
use crate::{ActorId, ArchetypeId, FactionId, PlayerId, StatId, TagId, Vec3};

/// An actor to spawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    pub(super) archetype: ArchetypeId,
    pub(super) owner: Option<ActorId>,
    pub(super) player: Option<PlayerId>,
    pub(super) faction: Option<FactionId>,
    pub(crate) durable: Option<u64>,
    pub(crate) lasts: Option<u32>,
    pub(crate) place: Option<Vec3>,
    pub(super) level: Option<f32>,
    pub(super) stats: SmallVec<[(StatId, f32); 4]>,
    tags: TagSet,
    pub(super) record: Option<Box<ActorRecord>>,
}

impl Spawn {
    /// An actor that is only what its archetype says.
    pub fn new(archetype: ArchetypeId) -> Self {
        let (tags, record) = (TagSet::new(), None);
        Self {
            archetype,
            owner: None,
            player: None,
            faction: None,
            durable: None,
            lasts: None,
            place: None,
            level: None,
            stats: SmallVec::new(),
            tags,
            record,
        }
    }

    /// An actor that goes on from its record, in place of its archetype's loadout.
    pub fn from_record(record: ActorRecord) -> Self {
        Self { record: Some(Box::new(record.clone())), ..Self::new(record.archetype()) }
    }

    /// Says who owns it, and so answers for what it does.
    #[must_use]
    pub fn owned_by(self, owner: impl Into<Option<ActorId>>) -> Self {
        Self { owner: owner.into(), ..self }
    }

    /// Makes it a player's own actor, in place of any that they had.
    #[must_use]
    pub fn played_by(self, player: PlayerId) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Puts it in this faction, in place of its archetype's.
    #[must_use]
    pub fn in_faction(self, faction: FactionId) -> Self {
        Self { faction: Some(faction), ..self }
    }

    /// Sets its `core:level`.
    #[must_use]
    pub fn at_level(self, level: f32) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Sets a stat's base, or what a resource starts at, in place of its archetype's or its record's.
    #[must_use]
    pub fn with_stat(mut self, stat: StatId, value: f32) -> Self {
        self.stats.retain(|(own, _)| *own != stat);
        self.stats.push((stat, value));
        self
    }

    /// Gives it the number that all its chance derives from, such as its place on a map.
    ///
    /// By default that comes from its archetype and from how many of those were spawned before.
    #[must_use]
    pub fn with_durable_id(self, id: u64) -> Self {
        Self { durable: Some(id), ..self }
    }

    /// Despawns it after some ticks.
    #[must_use]
    pub fn lasting(self, ticks: u32) -> Self {
        Self { lasts: Some(ticks), ..self }
    }

    /// Asks the host to give it a body at or near this point. If the host has no room, it is refused.
    #[must_use]
    pub fn at(self, point: impl Into<Vec3>) -> Self {
        Self { place: Some(point.into()), ..self }
    }

    /// Adds a context tag for its archetype's variants to read, such as a biome.
    #[must_use]
    pub fn tagged(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    pub(super) fn check(&self, view: View<'_>) -> Result<(), Refusal> {
        view.rules.check(self.archetype)?;
        view.rules.check_all(self.faction)?;
        view.rules.check_all(self.tags.iter().copied())?;
        view.require_any(self.owner)?;
        view.rules.check_all(self.stats.iter().map(|&(stat, _)| stat))?;
        self.stats
            .iter()
            .map(|&(_, value)| value)
            .chain(self.level)
            .try_for_each(Refusal::unless_finite)?;
        Refusal::BadNumber.unless(self.place.is_none_or(Vec3::is_sane))?;
        self.record.as_ref().map_or(Ok(()), |record| record.check(view.rules))?;
        let variants = view.rules[self.archetype].variants.iter().map(|variant| variant.archetype);
        let would_loop =
            |it| self.owner.is_some_and(|owner| view.owner_would_loop(ActorId::NOBODY, it, owner));
        Refusal::Loop.unless(!variants.chain([self.archetype]).any(would_loop))?;
        let has_room = view.state.roster.len() < view.rules.settings().actors as usize;
        Refusal::TooMany.unless(
            has_room && self.owner.is_none_or(|owner| view.owners(owner).count() < MAX_OWNERS),
        )
    }

    /// Its archetype, or the first of that one's variants whose condition holds.
    pub(super) fn variant(&self, view: View<'_>, durable: u64) -> ArchetypeId {
        let cast = Cast { source: self.owner, ..Cast::NOBODY };
        let frame = Frame {
            tags: &self.tags,
            seed: Some(mix(view.state.seed, durable)),
            ..Frame::of(cast)
        };
        let mut variants =
            view.rules[self.archetype].variants.iter().filter(|_| self.record.is_none());
        variants
            .find(|variant| variant.when.holds(&view.scope(&frame)))
            .map_or(self.archetype, |it| it.archetype)
    }
}
