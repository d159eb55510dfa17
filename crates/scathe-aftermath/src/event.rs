//! What an aftermath says has happened.

use scathe_core::ItemId;
use serde::{Deserialize, Serialize};

use crate::*;

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub at: Minute,
    /// Where.
    pub place: Option<PlaceId>,
    /// What.
    pub kind: EventKind,
}

/// What an [`Event`] is. Events tell the truth, so a game shows a player only what they could know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum EventKind {
    /// A harm was done. A dose has not shown yet.
    Harmed(Harm),
    /// A harm that was hidden has shown.
    #[non_exhaustive]
    Showed { incident: HarmId, victim: PersonId },
    /// A course came to a phase, its first included.
    #[non_exhaustive]
    PhaseBegan { who: PersonId, course: CourseId, phase: u16 },
    /// A course ended.
    #[non_exhaustive]
    Recovered { who: PersonId, course: CourseId },
    /// A fatal phase ran out, and did not kill.
    #[non_exhaustive]
    PulledThrough { who: PersonId, course: CourseId },
    /// Somebody was tended, with a quality from 0 to 1.
    #[non_exhaustive]
    Tended { who: PersonId, by: PersonId, quality: f32 },
    /// Somebody went down.
    #[non_exhaustive]
    WentDown { who: PersonId },
    /// Somebody came round, or was helped up.
    #[non_exhaustive]
    GotUp { who: PersonId, helped_by: Option<PersonId> },
    /// Somebody died, of an incident or of an illness.
    #[non_exhaustive]
    Died { who: PersonId, incident: Option<HarmId> },
    /// Somebody began to grieve.
    #[non_exhaustive]
    Mourned { who: PersonId, dead: PersonId },
    /// The goods of the dead passed on.
    #[non_exhaustive]
    Inherited { heir: PersonId, from: PersonId },
    /// A feeling began.
    #[non_exhaustive]
    Felt { who: PersonId, feeling: Feeling },
    /// Somebody came to blame a suspect, rightly or not.
    #[non_exhaustive]
    Believed {
        who: PersonId,
        suspect: PersonId,
        incident: HarmId,
        strength: f32,
        evidence: Vec<Evidence>,
        is_right: bool,
    },
    /// A grudge began.
    #[non_exhaustive]
    Resented { who: PersonId, against: PersonId },
    /// A fear began.
    #[non_exhaustive]
    Feared { who: PersonId, of: PersonId },
    /// Somebody took flight on meeting one whom they fear.
    #[non_exhaustive]
    Fled { who: PersonId, from: PersonId },
    /// The households of two homes began to feud.
    #[non_exhaustive]
    FeudBegan { wronged: PlaceId, other: PlaceId },
    /// An incident became a crime, or another crime than it `was`. `by` truly did it.
    #[non_exhaustive]
    Crime { incident: HarmId, crime: CrimeId, by: PersonId, was: Option<CrimeId> },
    /// A suspect was named to the watch, perhaps by one of its own.
    #[non_exhaustive]
    Reported { who: PersonId, suspect: PersonId, incident: HarmId, crime: CrimeId, is_watch: bool },
    /// A trap was set, or food was poisoned.
    #[non_exhaustive]
    Laid { hazard: HazardId, kind: HazardKind, by: PersonId, aimed_at: Option<PersonId> },
    /// Somebody saw that done, or was told of it. If it is meant for them, that was a warning.
    #[non_exhaustive]
    Learned { who: PersonId, hazard: HazardId, told_by: Option<PersonId>, is_target: bool },
    /// A poisoned serving was bought.
    #[non_exhaustive]
    Carried { who: PersonId, hazard: HazardId, item: ItemId },
    /// A trap was disarmed.
    #[non_exhaustive]
    Disarmed { hazard: HazardId, by: PersonId },
    /// A trap or a poison lost its power with time.
    #[non_exhaustive]
    Lapsed { hazard: HazardId, kind: HazardKind },
    /// Two people had words.
    #[non_exhaustive]
    Quarrelled { who: PersonId, with: PersonId },
    /// Two people squared up for a fight by numbers.
    #[non_exhaustive]
    FightBegan { fight: FightId, starter: PersonId, other: PersonId },
    /// One swung at the other, and landed or was countered. The blow's `Harmed` comes next.
    #[non_exhaustive]
    Beat { fight: FightId, swings: PersonId, at: PersonId, lands: bool, severity: f32 },
    /// A fight by numbers ended.
    #[non_exhaustive]
    FightEnded { fight: FightId, starter: PersonId, other: PersonId, ending: Ending },
    /// A character answered a player. `weapon` is what they would fight with.
    #[non_exhaustive]
    Answered { who: PersonId, to: PersonId, answer: Answer, weapon: Option<ItemId> },
    /// Somebody started a pursuit that content has words for.
    #[non_exhaustive]
    Pursued { who: PersonId, pursuit: PursuitId, target: Option<PersonId> },
}
