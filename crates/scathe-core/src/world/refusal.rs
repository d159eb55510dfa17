//! Why something did not happen.

use scathe_data::Schema;
use serde::{Deserialize, Serialize};

/// Why a command was refused, a hit did not happen, or a proc did not fire.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Schema, Serialize, Deserialize, thiserror::Error,
)]
#[non_exhaustive]
pub enum Refusal {
    /// It names an actor that is gone, or never was.
    #[error("it names an actor that is not in this world")]
    UnknownActor,
    /// It names a record by an id from other rules.
    #[error("it has an id from other rules; look the key up in this world's rules")]
    ForeignId,
    /// A number in it is not finite, or makes no sense there.
    #[error("a number in it is not finite or is out of range")]
    BadNumber,
    /// It sets a value that the record does not declare.
    #[error("it sets a value that the record does not declare in `values`")]
    UnknownValue,
    /// It names a resource where a plain stat belongs, or the like.
    #[error("it names the wrong kind of record, such as a resource for a plain stat")]
    WrongKind,
    /// The actor does not have what it would take away.
    #[error("the actor has nothing of the kind")]
    NotHeld,
    /// A limit on how many there can be has been reached.
    #[error("there are too many already")]
    TooMany,
    /// It would make an actor its own owner, or a stat depend on itself.
    #[error("it would close a loop of owners or of stats")]
    Loop,
    /// The actor is dead.
    #[error("dead")]
    Dead,
    /// The actor is alive.
    #[error("not dead")]
    NotDead,
    /// The actor has no health to heal.
    #[error("it has no health")]
    NoHealth,
    /// The victim cannot be hurt.
    #[error("invulnerable")]
    Invulnerable,
    /// The target is immune.
    #[error("immune")]
    Immune,
    /// The victim has lately had a hit at least as big.
    #[error("still inside the hurt window of a hit as big")]
    HurtWindow,
    /// A stage of the pipeline refused the hit.
    #[error("a stage refused it")]
    Gated,
    /// A condition does not hold.
    #[error("its condition does not hold")]
    Condition,
    /// A more potent effect of its group is there.
    #[error("a stronger effect of its group is there")]
    Outranked,
    /// Diminishing returns have run out.
    #[error("its returns have diminished to nothing")]
    Diminished,
    /// The effect would last no time.
    #[error("it would last no time")]
    NoTime,
    /// Nothing grants the actor the ability.
    #[error("not granted")]
    NotGranted,
    /// The caster lacks the ability's required tags.
    #[error("its required tags are missing")]
    MissingTags,
    /// A tag or a running ability blocks it.
    #[error("blocked")]
    Blocked,
    /// The caster is running it already, or too many others.
    #[error("busy")]
    Busy,
    /// A cooldown has not run out.
    #[error("on cooldown")]
    OnCooldown,
    /// A resource is short.
    #[error("cannot afford it")]
    CannotAfford,
    /// It needs a target, or one of another kind.
    #[error("no fitting target")]
    NoTarget,
    /// It needs a point.
    #[error("no point to aim at")]
    NoPoint,
    /// Its target or point is too far.
    #[error("out of range")]
    OutOfRange,
    /// The caster does not regard its target as it must.
    #[error("the target is on the wrong side")]
    WrongRelation,
    /// Its target cannot be seen.
    #[error("out of sight")]
    NoSight,
    /// The setting `targetable` does not hold of its target.
    #[error("it cannot be targeted")]
    Untargetable,
    /// A payload has hit that body already, or its hit cannot reach it.
    #[error("it does not reach that body, or not again")]
    Spared,
    /// The host has no place for it there.
    #[error("there is no room for it")]
    NoRoom,
    /// A replica leaves it to the server.
    #[error("only the server can do it")]
    NotPredicted,
    /// Too many abilities have started in too short a time.
    #[error("too fast")]
    TooFast,
    /// An input frame aims an input that is not declared to be aimed so, or too many.
    #[error("the frame aims an input in a way that it does not declare")]
    BadInput,
    /// An input frame is no later than the last.
    #[error("the frame is no later than the last")]
    StaleInput,
    /// The item does not go in that slot, with that enchantment or to that use.
    #[error("the item does not fit")]
    DoesNotFit,
    /// The loot is somebody else's.
    #[error("reserved for somebody else")]
    Reserved,
    /// The container has given what it has.
    #[error("opened already")]
    Opened,
    /// The host allows no procs where its holder is.
    #[error("procs do not work in this place")]
    Place,
    /// The host protects the other party from procs.
    #[error("the other party is protected")]
    Protection,
    /// What happened is not quite the proc's trigger.
    #[error("its trigger does not match")]
    Trigger,
    /// The proc's item is in the wrong slot.
    #[error("its item is in the wrong slot")]
    Slot,
    /// Another proc caused what happened.
    #[error("another proc set it off")]
    Chained,
    /// What gives the proc is of too low a level.
    #[error("its level is too low")]
    Level,
    /// One of the proc's groups is suppressed.
    #[error("suppressed")]
    Suppressed,
    /// The proc lost its roll.
    #[error("it lost its roll")]
    Roll,
    /// The host had the last word against the proc.
    #[error("the host's guard stopped it")]
    Guard,
}

/// A refusal with the two numbers that decided it, if numbers did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Denial {
    pub refusal: Refusal,
    pub numbers: Option<(f32, f32)>,
}

impl From<Refusal> for Denial {
    #[inline]
    fn from(refusal: Refusal) -> Self {
        Self { refusal, numbers: None }
    }
}

impl Refusal {
    #[inline]
    pub(crate) fn unless(self, is_fine: bool) -> Result<(), Self> {
        if is_fine { Ok(()) } else { Err(self) }
    }

    #[inline]
    pub(crate) fn unless_finite(number: f32) -> Result<(), Self> {
        Self::BadNumber.unless(number.is_finite())
    }

    /// With what was `found`, against the `limit` that it had to meet.
    pub(crate) fn with(self, found: f32, limit: f32) -> Denial {
        Denial { refusal: self, numbers: Some((found, limit)) }
    }
}
