//! The one way into an aftermath, and its answers.

use scathe_core::{ActorId, ItemId};
use serde::{Deserialize, Serialize};

use crate::*;

/// A change to an aftermath. A recording is the seed and the commands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Command {
    /// Lets some game minutes pass. One long step equals many short ones.
    Advance(u32),
    /// Adds the places and people of a village.
    Found(VillageId),
    /// Adds a place. Gives [`Outcome::Place`].
    AddPlace(NewPlace),
    /// Adds a person. Gives [`Outcome::Person`].
    AddPerson(NewPerson),
    /// Says who serves what is eaten at a place.
    SetKeeper { place: PlaceId, keeper: Option<PersonId> },
    /// Sets one of the world's dials, or one of somebody's own.
    SetDial { of: Option<PersonId>, dial: Dial, value: f32 },
    /// Sets a trait, such as a player's might.
    SetTrait { who: PersonId, which: Trait, level: f32 },
    /// Sets how much somebody likes another for good, from -1 to 1.
    SetLiking { who: PersonId, other: PersonId, liking: f32 },
    /// Adds to a grudge, or takes from it, by up to 1.
    AddGrudge { who: PersonId, against: PersonId, amount: f32 },
    /// Sets how many of an item somebody carries.
    SetGoods { who: PersonId, item: ItemId, count: u16 },
    /// Somebody starts something at a place, or away from all. They leave a fight to do so.
    Move { who: PersonId, to: Option<PlaceId> },
    /// Does a harm, wherever its doer is. Gives [`Outcome::Harm`].
    Harm(Act),
    /// Has somebody do a deed. Gives the harm, the fight or the hazard, if it makes one.
    Do(Doing),
    /// Says that the game's own trigger has sprung a trap. Gives [`Outcome::Harm`].
    Spring { trap: HazardId, victim: PersonId },
    /// Ends one course of somebody's, or all.
    Cure { who: PersonId, course: Option<CourseId> },
    /// Kills, whatever the lethality, and with nobody to blame.
    Kill { who: PersonId },
    /// Gives somebody an actor in a world as their body, or takes it away.
    Embody { who: PersonId, actor: Option<ActorId> },
    /// Says which places are near a player. Their traps catch nobody by chance.
    SetNear(Vec<PlaceId>),
}

impl From<Act> for Command {
    fn from(act: Act) -> Self {
        Self::Harm(act)
    }
}

impl From<Doing> for Command {
    fn from(doing: Doing) -> Self {
        Self::Do(doing)
    }
}

/// What a command that was not refused gives back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// Nothing.
    Done,
    /// The place that it added.
    Place(PlaceId),
    /// The person that it added.
    Person(PersonId),
    /// The harm that it did.
    Harm(HarmReport),
    /// The fight by numbers that it started.
    Fight(FightId),
    /// The trap that it set, or the poison that it put in food.
    Hazard(HazardId),
}

/// Why a command was not carried out. It has changed nothing.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, scathe_data::Schema, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum Refusal {
    /// It names a person, a place or a live trap that this aftermath does not have.
    #[error("there is no such person, place or trap")]
    Unknown,
    /// It holds an id or a formula from other rules.
    #[error("this is from other rules")]
    ForeignId,
    /// A number is out of its range, or is not one.
    #[error("a number is out of range")]
    BadNumber,
    /// A name is empty, holds a control character, or is `this`, `target`, `here` or `home`.
    #[error("that cannot be a name")]
    BadName,
    /// Another has that name, or that actor.
    #[error("that name or actor is taken")]
    Taken,
    /// The item is not a means of that use.
    #[error("that item cannot be used in that way")]
    WrongUse,
    /// Somebody in it is dead.
    #[error("somebody is dead")]
    Dead,
    /// Somebody in it is down.
    #[error("somebody is down")]
    Down,
    /// Somebody in it is in a fight.
    #[error("somebody is in a fight")]
    Fighting,
    /// It needs another person as its target.
    #[error("it needs somebody else as its target")]
    NoTarget,
    /// Its target is at another place.
    #[error("they are not at the same place")]
    Apart,
    /// Its doer is at no place.
    #[error("it has to be done at a place")]
    Nowhere,
    /// There are not enough of the goods.
    #[error("there is not enough of it")]
    Lacks,
    /// Its doer knows that the food is poisoned.
    #[error("they know that it is poisoned")]
    KnowsBetter,
    /// There is nothing to poison, disarm, tend or report.
    #[error("there is nothing to do it to")]
    NothingToDo,
    /// It is about the mind of a player, who has none here.
    #[error("a player has no mind here")]
    IsPlayer,
    /// It says who sees a deed other than a harm, the setting of a trap or a poisoning.
    #[error("this deed takes no `seen_by`")]
    TakesNoWitnesses,
}

impl Refusal {
    #[inline]
    pub(crate) fn unless(self, is_fine: bool) -> Result<(), Self> {
        if is_fine { Ok(()) } else { Err(self) }
    }
}
