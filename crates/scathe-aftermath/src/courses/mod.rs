//! Courses: how wounds, poisonings and illnesses run, the player's too.

mod care;
mod def;
mod run;

use scathe_core::{EffectId, TagId};
use scathe_expr::math;
use serde::{Deserialize, Serialize};

pub(crate) use care::tend;
pub(crate) use def::PhaseDef;
pub use def::{CourseDef, CourseId};
pub(crate) use run::{afflict, cure, turn_phases};

use crate::state::View;
use crate::{HarmId, Minute, PersonId};

/// A course that somebody is running. Nobody runs one course twice at once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ailment {
    pub course: CourseId,
    pub phase: u16,
    pub severity: f32,
    /// The greatest `hurts` of the phases that it has been in.
    pub worst: f32,
    /// The minutes that were drawn for the phase, before severity and healing.
    pub drawn: u32,
    pub ends: Minute,
    /// The best care that it has had, from 0 to 1.
    pub tended: f32,
    pub is_phase_tended: bool,
    pub has_told: bool,
    /// The kinds of the harms that it came of.
    pub kinds: Vec<TagId>,
    /// Their incidents, oldest first. An illness has none.
    pub incidents: Vec<HarmId>,
}

/// A course that somebody is running, as a game shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Affliction<'a> {
    /// The course.
    pub course: CourseId,
    /// The name of the phase that it is in.
    pub phase: &'a str,
    /// How bad it is, from 0 to 1.
    pub severity: f32,
    /// The minutes until that phase ends.
    pub left: u32,
    /// The best care that it has had, from 0 to 1.
    pub tended: f32,
    /// Whether nobody notices it.
    pub is_quiet: bool,
}

impl Ailment {
    pub(crate) fn describe<'a>(&self, view: View<'a>) -> Affliction<'a> {
        let phase = view.phase(self);
        Affliction {
            course: self.course,
            phase: &phase.name,
            severity: self.severity,
            left: self.ends.since(view.now),
            tended: self.tended,
            is_quiet: phase.quiet,
        }
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn phase(self, ailment: &Ailment) -> &'a PhaseDef {
        &self.lore.courses[ailment.course].phases[usize::from(ailment.phase)]
    }

    fn depth(self, ailment: &Ailment) -> f32 {
        self.lore.courses[ailment.course].severity.depth(ailment.severity)
    }

    pub(crate) fn ailment(self, who: PersonId, course: CourseId) -> Option<&'a Ailment> {
        self.state[who].ailments.iter().find(|ailment| ailment.course == course)
    }

    /// The incident that answers for what an ailment does: its gravest, and of equals the latest.
    pub(crate) fn origin(self, ailment: &Ailment) -> Option<HarmId> {
        let gravity = |id| self.incidents.get(id).map_or(0.0, |incident| incident.gravity);
        ailment.incidents.iter().max_by(|a, b| gravity(a).total_cmp(&gravity(b))).copied()
    }

    /// The ailments of `who` that can be noticed.
    #[inline]
    pub(crate) fn felt(self, who: PersonId) -> impl Iterator<Item = &'a Ailment> {
        self.state[who].ailments.iter().filter(move |ailment| !self.phase(ailment).quiet)
    }

    pub(crate) fn hurt_of(self, ailments: impl Iterator<Item = &'a Ailment>) -> f32 {
        ailments.fold(0.0, |sum, ailment| sum + ailment.severity * self.phase(ailment).hurts())
    }

    #[inline]
    pub(crate) fn hurt(self, who: PersonId) -> f32 {
        self.hurt_of(self.state[who].ailments.iter())
    }

    /// What the ailments of `who` multiply something with `tags` by.
    #[inline]
    pub(crate) fn factor(self, who: PersonId, tags: &[TagId]) -> f32 {
        let applies = |own: TagId| tags.iter().any(|&tag| self.lore.rules[own].covers(tag));
        let mut product = 1.0;
        for ailment in &self[who].ailments {
            for (_, factor) in self.phase(ailment).factors.iter().filter(|it| applies(it.0)) {
                product *= math::pow(factor.0, self.depth(ailment));
            }
        }
        math::finite(product)
    }

    /// The effects that the phases of `who` hold on their actor, each with its level.
    pub(crate) fn held_effects(self, who: PersonId) -> impl Iterator<Item = (EffectId, f32)> {
        let held = move |ailment| Some((self.phase(ailment).effect?.0, self.depth(ailment)));
        self.state[who].ailments.iter().filter_map(held)
    }
}
