//! Starting a course, and moving it from phase to phase.

use scathe_expr::math;

use super::def::{Again, Branch};
use super::{Ailment, CourseId};
use crate::chance::Site;
use crate::formulas::Scope;
use crate::state::{Sim, View};
use crate::time::Due;
use crate::{Dial, EventKind, Formula, Harm, Minute, PersonId, harm, people};

/// Starts a course, or does what it says of getting it again.
pub(crate) fn afflict(
    sim: &mut Sim<'_>,
    who: PersonId,
    course: CourseId,
    severity: f32,
    from: Option<&Harm>,
) {
    let running = sim[who].ailments.iter().position(|ailment| ailment.course == course);
    let at = running.unwrap_or(sim[who].ailments.len());
    if running.is_none() {
        sim[who].ailments.push(Ailment::new(course, severity));
        people::review_note(sim, who);
    }
    let capacity = sim.lore.tuning.mind.capacity;
    from.into_iter().for_each(|harm| sim[who].ailments[at].trace_to(harm, capacity));

    let old = length(sim.view(), who, &sim[who].ailments[at]);
    let ends = sim[who].ailments[at].ends;
    let share = share_of_its_worst(sim.view(), &sim[who].ailments[at]);
    match running.map_or(Again::Restart, |_| sim.lore.courses[course].again) {
        Again::Ignore => set_end(sim, who, at, ends),
        Again::Extend => set_end(sim, who, at, ends.after(old)),
        Again::Restart => {
            let ailment = &mut sim[who].ailments[at];
            (ailment.severity, ailment.tended, ailment.has_told) = (severity, 0.0, false);
            enter(sim, who, at, 0);
        }
        // A fresh harm opens again what had begun to heal.
        Again::Worsen if share < 1.0 => reopen(sim, who, at, share, severity),
        Again::Worsen => {
            let ailment = &mut sim[who].ailments[at];
            ailment.severity = math::min(ailment.severity + severity, 1.0);
            ailment.is_phase_tended = false;
            if let Some(index) = graver_band(sim, who, at) {
                return begin(sim, who, at, index);
            }
            let new = length(sim.view(), who, &sim[who].ailments[at]);
            set_end(sim, who, at, ends.after(new.saturating_sub(old)));
        }
    }
}

/// The first phase that was passed over, would hurt more than any so far, and holds by now.
fn graver_band(sim: &mut Sim<'_>, who: PersonId, at: usize) -> Option<usize> {
    let Ailment { course, phase, worst, .. } = sim[who].ailments[at];
    let earlier = &sim.lore.courses[course].phases[..usize::from(phase)];
    earlier
        .iter()
        .position(|it| it.hurts() > worst && it.when.is_some() && holds(sim, who, at, &it.when))
}

/// Starts again an ailment that has eased to `share`, from what it still hurts and `more`.
fn reopen(sim: &mut Sim<'_>, who: PersonId, at: usize, share: f32, more: f32) {
    let ailment = &mut sim[who].ailments[at];
    let (old, was) = (ailment.severity, usize::from(ailment.phase));
    ailment.severity = math::min(old * share + more, 1.0);
    (ailment.tended, ailment.has_told) = (0.0, false);
    // The eased severity may fall in a later band, or in none, and more harm must not move it on.
    let index = first_open(sim, who, at, 0).unwrap_or(was).min(was);
    begin(sim, who, at, index);

    // If its worst phase was passed over, the easing must not count twice.
    let band = share_of_its_worst(sim.view(), &sim[who].ailments[at]);
    if band < 1.0 {
        let kept = if share < band { share / band } else { 1.0 };
        sim[who].ailments[at].severity = math::min(old * kept + more, 1.0);
        let ends = sim.now.after(length(sim.view(), who, &sim[who].ailments[at]));
        set_end(sim, who, at, ends);
    }
}

/// How much the present phase hurts, as a share of the worst so far. What is quiet has not eased.
fn share_of_its_worst(view: View<'_>, ailment: &Ailment) -> f32 {
    let phase = view.phase(ailment);
    if phase.quiet || phase.hurts() >= ailment.worst { 1.0 } else { phase.hurts() / ailment.worst }
}

impl Ailment {
    fn new(course: CourseId, severity: f32) -> Self {
        Self {
            course,
            phase: 0,
            severity,
            worst: 0.0,
            drawn: 0,
            ends: Minute::NEVER,
            tended: 0.0,
            is_phase_tended: false,
            has_told: false,
            kinds: Vec::new(),
            incidents: Vec::new(),
        }
    }

    fn trace_to(&mut self, harm: &Harm, capacity: u8) {
        self.kinds.retain(|kind| !harm.kinds.contains(kind));
        self.kinds.extend(&harm.kinds);
        self.incidents.retain(|&incident| incident != harm.incident);
        self.incidents.push(harm.incident);
        self.incidents.drain(..self.incidents.len().saturating_sub(capacity.into()));
    }
}

/// How long the phase of `ailment` lasts in all.
fn length(view: View<'_>, who: PersonId, ailment: &Ailment) -> u32 {
    let phase = view.phase(ailment);
    // Faster healing must not bring a poison on sooner, nor a death.
    let is_healing = !(ailment.incidents.is_empty() || phase.quiet || phase.dies);
    let pace = if is_healing { math::max(view.dial(who, Dial::Healing), 0.01) } else { 1.0 };
    let stretch = view.lore.courses[ailment.course].severity.stretch(ailment.severity);
    ((f64::from(ailment.drawn) * f64::from(stretch / pace)).round() as u32).max(1)
}

pub(super) fn set_end(sim: &mut Sim<'_>, who: PersonId, at: usize, ends: Minute) {
    if std::mem::replace(&mut sim[who].ailments[at].ends, ends) != ends {
        sim.agenda.add(ends, Due::Phase(who));
    }
}

fn holds(sim: &mut Sim<'_>, who: PersonId, at: usize, condition: &Option<Formula>) -> bool {
    condition.as_ref().is_none_or(|condition| {
        let dice = sim.dice(who, Site::Formula);
        let scope = Scope::of(sim.view(), who, dice).running(&sim[who].ailments[at]);
        scope.holds(condition)
    })
}

/// Begins the first phase from `from` on whose condition holds, or else ends the course.
fn enter(sim: &mut Sim<'_>, who: PersonId, at: usize, from: usize) {
    match first_open(sim, who, at, from) {
        Some(index) => begin(sim, who, at, index),
        None => end(sim, who, at),
    }
}

fn first_open(sim: &mut Sim<'_>, who: PersonId, at: usize, from: usize) -> Option<usize> {
    let course = sim[who].ailments[at].course;
    let mut phases = sim.lore.courses[course].phases.iter().enumerate().skip(from);
    phases.find(|(_, phase)| holds(sim, who, at, &phase.when)).map(|(index, _)| index)
}

fn begin(sim: &mut Sim<'_>, who: PersonId, at: usize, index: usize) {
    let course = sim[who].ailments[at].course;
    let phase = &sim.lore.courses[course].phases[index];
    let drawn = phase.lasts.draw(&mut sim.dice(who, Site::Phase));
    let ailment = &mut sim[who].ailments[at];
    (ailment.phase, ailment.drawn, ailment.is_phase_tended) = (index as u16, drawn, false);
    ailment.has_told |= phase.tells;
    ailment.worst = math::max(ailment.worst, phase.hurts());
    let ends = sim.now.after(length(sim.view(), who, &sim[who].ailments[at]));
    set_end(sim, who, at, ends);
    sim.emit(who, EventKind::PhaseBegan { who, course, phase: index as u16 });
}

fn end(sim: &mut Sim<'_>, who: PersonId, at: usize) {
    let ailment = sim[who].ailments.remove(at);
    // One that was passed over whole never began.
    if ailment.drawn > 0 {
        sim.emit(who, EventKind::Recovered { who, course: ailment.course });
    }
}

/// Ends one course of `who`, or all.
pub(crate) fn cure(sim: &mut Sim<'_>, who: PersonId, course: Option<CourseId>) {
    let is_cured = |ailment: &Ailment| course.is_none_or(|course| course == ailment.course);
    while let Some(at) = sim[who].ailments.iter().position(is_cured) {
        end(sim, who, at);
    }
}

/// Moves on each course of `who` whose phase has run out.
pub(crate) fn turn_phases(sim: &mut Sim<'_>, who: PersonId) {
    while let Some(at) = sim[who].ailments.iter().position(|ailment| ailment.ends <= sim.now) {
        let ailment = sim[who].ailments[at].clone();
        let (course, before) = (&sim.lore.courses[ailment.course], sim.view().hurt(who));
        let phase = &course.phases[usize::from(ailment.phase)];
        if phase.dies && harm::succumb(sim, who, &ailment) {
            return;
        }
        let branch = phase.next.iter().find_map(|branch| match branch {
            Branch::To { phase, when } => {
                holds(sim, who, at, when).then(|| course.position(phase))?
            }
            Branch::End { when } => holds(sim, who, at, when).then_some(course.phases.len()),
        });
        enter(sim, who, at, branch.unwrap_or(usize::from(ailment.phase) + 1));

        let has_told = sim.view().ailment(who, ailment.course).is_some_and(|it| it.has_told);
        let told = ailment.incidents.iter().filter(|_| has_told);
        let show = |sim: &mut Sim<'_>| told.for_each(|&it| harm::come_to_light(sim, it));
        if sim.view().hurt(who) > before {
            harm::buckle(sim, who, sim.view().origin(&ailment), show);
        } else {
            show(sim);
        }
    }
}
