//! Abilities: what actors do, as trees of nodes that run over ticks.

mod activate;
mod admit;
mod blow;
mod check;
mod def;
mod elements;
mod flow;
mod input;
mod modifiers;
mod motion;
mod node;
mod projectile;
mod reach;
mod run;
mod tactics;

pub use activate::{Activated, Activation, ActivationKey};
pub(crate) use activate::{Buffered, activate, refund, retry_buffered};
pub(crate) use blow::{Blow, HitDef, Struck, Wielding, land_blow};
pub use def::{AbilityDef, AbilityId, Predict};
pub(crate) use flow::{Progress, resume, resume_due};
pub use input::{InputDef, InputFrame, InputId, Press};
pub(crate) use input::{InputState, take_frame};
pub(crate) use modifiers::AbilityModifier;
pub(crate) use motion::report_wall;
pub(crate) use node::OutcomeBit;
pub use node::{PlayDef, PlayId};
pub(crate) use projectile::{Projectile, fly};
pub use reach::Telegraph;
pub(crate) use reach::Tell;
pub use run::{AbilityEnd, MovePhase, RunningAbility};
pub(crate) use run::{Run, Shown, break_wind_up, end_all, note_damage, release, review, stop};
pub(crate) use tactics::{Tactic, think};
