//! Keeping things up to date: which changes, to whom, make an actor look at its own again.

use serde::{Deserialize, Serialize};

use super::GrantId;
use crate::actors::Interest;
use crate::formulas::Number;
use crate::world::Sim;
use crate::{ActorId, Subject};

/// What a formula that is kept up to date depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Watch {
    pub holder: bool,
    pub source: bool,
    /// The host or the time.
    pub restless: bool,
}

impl Watch {
    pub(crate) const SOURCE: Self = Self { holder: true, source: true, restless: false };

    pub(crate) fn of(number: &Number) -> Self {
        let one = |query: &crate::formulas::Query| Self {
            holder: true,
            source: query.subjects().any(|of| matches!(of, Subject::Source | Subject::Other)),
            restless: query.is_restless(),
        };
        number.live_queries().map(one).collect()
    }

    #[inline]
    pub(crate) fn interest(self) -> Interest {
        Interest::WATCHES.only_if(self.holder) | Interest::POLLS.only_if(self.restless)
    }
}

impl FromIterator<Self> for Watch {
    fn from_iter<I: IntoIterator<Item = Self>>(watches: I) -> Self {
        watches.into_iter().fold(Self::default(), |a, b| Self {
            holder: a.holder || b.holder,
            source: a.source || b.source,
            restless: a.restless || b.restless,
        })
    }
}

/// An actor that is reviewed whenever the one that has this row changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Follower {
    pub actor: ActorId,
    /// Why. An actor follows its owner under [`GrantId::BIRTH`].
    pub grant: GrantId,
}

pub(crate) fn follow(
    sim: &mut Sim<'_>,
    actor: ActorId,
    grant: GrantId,
    source: Option<ActorId>,
    watch: Watch,
) {
    if let Some(source) = followed(sim, actor, source, watch) {
        sim.state.followers.push(source, Follower { actor, grant });
        sim.take_interest(source, Interest::FOLLOWED);
    }
}

pub(crate) fn unfollow(
    sim: &mut Sim<'_>,
    actor: ActorId,
    grant: GrantId,
    source: Option<ActorId>,
    watch: Watch,
) {
    if let Some(source) = followed(sim, actor, source, watch) {
        sim.state.followers.take(source, |row| *row == Follower { actor, grant });
        if sim.state.followers.rows(source).is_empty() {
            sim.recount_interest(source);
        }
    }
}

fn followed(
    sim: &Sim<'_>,
    actor: ActorId,
    source: Option<ActorId>,
    watch: Watch,
) -> Option<ActorId> {
    sim.view().present(source.filter(|&source| watch.source && source != actor))
}
