//! Harm: the one record that every blow, trap, dose and fall ends in.

mod fall;
mod land;
mod table;

use scathe_core::{ItemId, MeansId, TagId};
use scathe_data::Schema;
use serde::{Deserialize, Serialize};

pub(crate) use fall::{buckle, collapse, die, rise, rise_if_due, succumb};
pub(crate) use land::{come_to_light, land, mark_aggressor};
pub(crate) use table::{Fit, first_fit};
pub use table::{WoundDef, WoundId};

use crate::{CourseId, CrimeId, FightId, HarmId, HazardId, Minute, PersonId, PlaceId};

/// What the doer of a harm meant by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Intent {
    /// They meant it.
    Meant,
    /// They should have known better.
    Careless,
    /// They could not have known.
    Accident,
    /// They struck somebody who had just attacked them or another. It is never a crime.
    Defence,
}

/// How a harm came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Via {
    /// In the open. The victim and the onlookers know who did it, if anybody did.
    Blow,
    /// From somebody whom nobody saw.
    Stealth,
    /// From a trap.
    Trap,
    /// In food or drink.
    Dose,
}

/// The act that a harm follows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// The act and the harm were one moment.
    Direct,
    /// A fight by numbers.
    Fight(FightId),
    /// A trap that was set or a poison that was put in food, some time before.
    Hazard(HazardId),
}

/// A harm to do, or to report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub(crate) victim: PersonId,
    pub(crate) severity: f32,
    pub(crate) by: Option<PersonId>,
    pub(crate) kinds: Vec<TagId>,
    pub(crate) means: Option<MeansId>,
    pub(crate) intent: Intent,
    pub(crate) via: Via,
    pub(crate) seen_by: Option<Vec<PersonId>>,
    #[serde(skip, default = "direct")]
    pub(crate) cause: Cause,
}

fn direct() -> Cause {
    Cause::Direct
}

impl Act {
    /// A mishap in the open, of a severity from 0 to 1, which everybody who is there sees.
    pub fn new(victim: PersonId, severity: f32) -> Self {
        Self {
            victim,
            severity,
            by: None,
            kinds: Vec::new(),
            means: None,
            intent: Intent::Meant,
            via: Via::Blow,
            seen_by: None,
            cause: Cause::Direct,
        }
    }

    /// Says who did it.
    #[must_use]
    pub fn by(self, doer: impl Into<Option<PersonId>>) -> Self {
        Self { by: doer.into(), ..self }
    }

    /// Adds a kind of harm, such as `core:damage.cut`.
    #[must_use]
    pub fn of_kind(mut self, kind: TagId) -> Self {
        self.kinds.push(kind);
        self
    }

    /// Says what it was done with, which adds its kinds and may name the course.
    #[must_use]
    pub fn by_means(self, means: impl Into<Option<MeansId>>) -> Self {
        Self { means: means.into(), ..self }
    }

    /// Says what the doer meant. A meant blow at an attacker becomes [`Intent::Defence`] by itself.
    #[must_use]
    pub fn with_intent(self, intent: Intent) -> Self {
        Self { intent, ..self }
    }

    /// Says how it came.
    #[must_use]
    pub fn via(self, via: Via) -> Self {
        Self { via, ..self }
    }

    /// Says who saw it, in place of everybody who is there.
    #[must_use]
    pub fn seen_by(self, witnesses: impl IntoIterator<Item = PersonId>) -> Self {
        Self { seen_by: Some(witnesses.into_iter().collect()), ..self }
    }
}

/// A harm as it truly was, whatever anybody believes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Harm {
    /// Its id.
    pub id: HarmId,
    /// The first of the run of harms that it belongs to, such as one side's blows in a fight.
    pub incident: HarmId,
    /// When.
    pub at: Minute,
    /// Where.
    pub place: Option<PlaceId>,
    /// To whom.
    pub victim: PersonId,
    /// By whom.
    pub by: Option<PersonId>,
    /// Its kinds.
    pub kinds: Vec<TagId>,
    /// How grave it was, from 0 to 1.
    pub severity: f32,
    /// What it was done with.
    pub means: Option<MeansId>,
    /// The item that is that means.
    pub item: Option<ItemId>,
    /// What was meant by it. With no doer, it is an accident.
    pub intent: Intent,
    /// How it came.
    pub via: Via,
    /// The act that it follows from.
    pub cause: Cause,
    /// The row of the wound table that it fitted.
    pub wound: Option<WoundId>,
    /// The course that it started or added to.
    pub course: Option<CourseId>,
}

/// A harm, and how it left its victim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HarmReport {
    /// The harm.
    pub harm: Harm,
    /// Whether anybody knows of it. Nobody knows of a dose until its course tells.
    pub has_shown: bool,
    /// How hurt the victim now is.
    pub hurt: f32,
}

/// A run of harms by one doer to one victim. It is what people remember, believe and report.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Incident {
    /// Its first harm.
    pub first: Harm,
    /// The severities of its harms added up, to 1 at most.
    pub gravity: f32,
    /// Whether the victim died of it.
    pub was_fatal: bool,
    /// The crime that it is, once it has shown.
    pub crime: Option<CrimeId>,
    /// When it came to be known.
    pub shown: Option<Minute>,
    pub(crate) latest: Minute,
    /// The gravity that the victim has felt so far.
    pub(crate) felt: f32,
    /// Who has been named to the watch for it, each with the heat that it has brought them.
    pub(crate) accused: Vec<(PersonId, f32)>,
    /// Who saw a dose given, and so will know whom to blame when it tells.
    pub(crate) watchers: Vec<PersonId>,
    /// Who was about when it was done, until it shows. A trap or a poison in food keeps its own.
    pub(crate) about: Vec<PersonId>,
    /// Who has come to blame somebody for it. They may have forgotten since.
    pub(crate) believers: Vec<PersonId>,
}
