//! Effects: whatever is done to an actor for a while, from poison to a cooldown.

mod application;
mod apply;
mod bite;
mod claim;
mod def;
mod instance;
mod price;
mod removal;
mod stacking;
mod status;

pub use application::{Application, Applied, AppliedAs};
pub(crate) use apply::{Manner, apply, install};
pub(crate) use bite::{bite_next, expire_next, lengthen, shorten};
pub(crate) use claim::{claim, release};
pub(crate) use def::{Decode, InEffect, Lifetime};
pub use def::{EffectDef, EffectId};
pub(crate) use instance::{Claim, Instance};
pub use instance::{EffectFilter, EffectInstance, EffectStatus};
pub(crate) use price::{Bill, Cooldown, Cost, Recovery, arm, pay};
pub use removal::EffectEnd;
pub(crate) use removal::{
    Removal, chosen, end, end_all, end_if_used_up, end_where, hear, remove, soak, spend_charge,
};
pub(crate) use stacking::{
    Diminished, DiminishingDef, DiminishingId, EffectGroupDef, EffectGroupId, Stacking,
};
pub(crate) use status::{refit, review, with_period};
