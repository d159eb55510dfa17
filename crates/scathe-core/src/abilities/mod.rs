//! Abilities: what actors do, as trees of nodes that run over ticks.

mod activate;
mod admit;
mod blow;
mod buffer;
mod check;
mod def;
mod elements;
mod flow;
mod input;
mod modifiers;
mod motion;
mod node;
mod payload;
mod predict;
mod projectile;
mod reach;
mod reach_def;
mod run;
mod tactics;
mod waits;

pub use activate::{Activated, Activation, ActivationKey};
pub(crate) use activate::{activate, refund};
pub use admit::Readiness;
pub(crate) use blow::{Blow, HitDef, Spared, Struck, Wielding, land_blow};
pub(crate) use buffer::{Buffered, retry_buffered};
pub use def::{AbilityDef, AbilityId, Predict};
pub(crate) use flow::{Progress, resume, resume_due};
pub(crate) use input::{Binding, InputState, bind, check_binding, take_frame};
pub use input::{InputDef, InputFrame, InputId, Press};
pub(crate) use modifiers::AbilityModifier;
pub(crate) use motion::report_wall;
pub(crate) use node::OutcomeBit;
pub use node::{PlayDef, PlayId};
pub(crate) use payload::{Payload, deliver, stop_payload};
pub use predict::Beat;
pub(crate) use predict::Beats;
pub(crate) use projectile::{Projectile, fly};
pub use reach::Telegraph;
pub(crate) use reach::Tell;
pub use run::{AbilityEnd, MovePhase, RunningAbility};
pub(crate) use run::{
    Run, Shown, break_wind_up, cancel_outdated, end_all, note_damage, release, review, stop,
};
pub(crate) use tactics::{Tactic, automatic, fire_automatic, think};
pub(crate) use waits::hear_event;
