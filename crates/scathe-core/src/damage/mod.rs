//! The one door that every hurt goes through, its mirror for healing, and death.
//!
//! A hit is worked out in a scratch [`Strike`](strike::Strike), stage by stage, and then committed
//! whole. A preview or a refusal throws the scratch away.

mod body;
mod death;
mod defences;
mod door;
mod heal;
mod hit;
mod hooks;
mod kinds;
mod ledger;
mod pipeline;
mod sources;
mod stages;
mod strike;
mod trace;

pub(crate) use body::{BodyDef, DeathDef};
pub(crate) use death::{kill, lie_dead, revive, rise};
pub(crate) use defences::{Conversion, Resistance};
pub(crate) use door::{HurtWindow, deal, land, preview};
pub use heal::{Heal, Healed};
pub(crate) use heal::{HealSpec, heal};
pub(crate) use hit::DamageSpec;
pub use hit::{Absorbed, Delivery, Hit, HitReport, Pool, Verdict};
pub(crate) use hooks::{HookSet, HookSetDef, HookStage};
pub(crate) use kinds::DamageFormulaDef;
pub use kinds::{DamageTypeDef, DamageTypeId, ElementDef, ElementId};
pub use ledger::Contribution;
pub(crate) use ledger::{LedgerPart, clear as clear_ledger, note_drain, rejoin_fights};
pub use pipeline::{PipelineDef, PipelineId};
pub use sources::{Explosion, ExplosionDef, ExplosionId, Impact, ImpactKind};
pub(crate) use sources::{ImpactDef, explode, impact};
pub(crate) use strike::HitFacts;
pub use trace::{HitTrace, StepResult, TraceStep};
