//! The record of a hit's way through its pipeline, written by the code that works it out.

use serde::Serialize;

use super::HitReport;
use crate::grants::Origin;
use crate::{ElementId, PipelineId, Tick};

/// A hit, stage by stage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HitTrace {
    /// When it was.
    pub tick: Tick,
    /// The pipeline that it went through.
    pub pipeline: PipelineId,
    /// Its amount on arrival.
    pub base: f32,
    /// Each stage that it came to, with what happened inside one listed before it.
    pub steps: Vec<TraceStep>,
    /// What it did.
    pub report: HitReport,
}

/// One stage of a [`HitTrace`], or one thing inside a stage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TraceStep {
    /// The stage's name, or the kind of thing, such as `hook`.
    pub name: String,
    /// What gave that thing. A stage has none.
    pub origin: Option<Origin>,
    /// Whether it ran.
    pub result: StepResult,
    /// The amount before.
    pub before: f32,
    /// The amount after.
    pub after: f32,
    /// The amount after, by element.
    pub elements: Vec<(ElementId, f32)>,
}

/// Whether a step of a trace ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum StepResult {
    /// It did.
    Ran,
    /// The hit's tags took it round.
    Bypassed,
    /// Its condition did not hold.
    Unmet,
    /// It did, and the hit went no further.
    Ended,
}
