//! Hierarchical tags. An actor holds one row per grant, so a tag lasts until its last grant ends.

mod query;

use scathe_data::{Decoder, Id, Node, Record, Schema};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use query::TagMatch;
pub use query::TagQuery;

use crate::ActorId;
use crate::grants::GrantId;
use crate::world::{Sim, View};

/// A dotted name, such as `duel:state.stunned`. Whatever has it also has `duel:state`.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub struct TagDef {
    /// Whether an actor's record keeps it, when the game granted it.
    pub(crate) persist: bool,
    /// It and its descendants.
    #[schema(skip)]
    family: TagMatch,
}

/// A tag's id.
pub type TagId = Id<TagDef>;

impl Record for TagDef {
    const REGISTRY: &'static str = "tags";
    const NOUN: &'static str = "tag";
    const HIERARCHICAL: bool = true;
}

impl TagDef {
    fn check(&mut self, _: &Node, cx: &mut Decoder<'_>) {
        if let Some(tag) = cx.catalog().keys().id(cx.record_key()) {
            self.family = TagMatch::family(tag, cx);
        }
    }

    /// Whether `tag` is this one or a descendant of it.
    #[inline]
    pub fn covers(&self, tag: TagId) -> bool {
        self.family.covers(tag)
    }

    pub(crate) fn family(&self) -> TagMatch {
        self.family
    }
}

/// The tags that a hit, a heal or a roll carries.
pub(crate) type TagSet = SmallVec<[TagId; 6]>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct HeldTag {
    pub tag: TagId,
    pub grant: GrantId,
}

impl View<'_> {
    #[inline]
    pub(crate) fn holds(&self, actor: ActorId, wanted: TagMatch) -> bool {
        self.state.tags.rows(actor).iter().any(|held| wanted.covers(held.tag))
    }

    /// Whether `actor` has `tag` or a descendant of it.
    #[inline]
    pub(crate) fn has_tag(&self, actor: ActorId, tag: TagId) -> bool {
        self.holds(actor, self.rules[tag].family)
    }

    pub(crate) fn tag_count(&self, actor: ActorId, wanted: TagMatch) -> usize {
        self.state.tags.rows(actor).iter().filter(|held| wanted.covers(held.tag)).count()
    }

    #[inline]
    pub(crate) fn matches(&self, actor: ActorId, query: &TagQuery) -> bool {
        query.test(&|wanted| self.holds(actor, wanted))
    }
}

pub(crate) fn grant(sim: &mut Sim<'_>, actor: ActorId, tag: TagId, grant: GrantId) {
    sim.state.tags.push(actor, HeldTag { tag, grant });
    sim.touch(actor);
}

/// Takes back one count of `tag`, and says whether `grant` had given any.
pub(crate) fn revoke(sim: &mut Sim<'_>, actor: ActorId, tag: TagId, grant: GrantId) -> bool {
    let taken = sim.state.tags.take(actor, |held| (held.tag, held.grant) == (tag, grant)).is_some();
    if taken {
        sim.touch(actor);
    }
    taken
}
