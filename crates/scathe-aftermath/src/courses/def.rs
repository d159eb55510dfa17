//! Courses as content writes them.

use scathe_core::{EffectDef, ItemDef, TagId};
use scathe_data::{Code, Decoder, Id, Inline, Map, Node, Record, Schema, hint};
use scathe_expr::math;

use crate::Formula;
use crate::content::{Saying, UpTo, name_or_key};
use crate::time::Lasting;

/// How a wound, a poisoning or an illness runs.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub struct CourseDef {
    /// What it is called in a sentence, such as `"a black eye"`. Left out, its key in words.
    #[schema(default)]
    name: String,
    /// Its phases, in order.
    #[schema(required)]
    pub(crate) phases: Vec<PhaseDef>,
    /// What happens when somebody who has it gets it again.
    #[schema(default = "Ignore")]
    pub(crate) again: Again,
    /// How severity changes it.
    #[schema(default = "()")]
    pub(crate) severity: Scaling,
}

/// A course's id.
pub type CourseId = Id<CourseDef>;

impl Record for CourseDef {
    const REGISTRY: &'static str = "courses";
    const NOUN: &'static str = "course";
    const EXTENDS: bool = true;
}

/// What a second helping of a course does.
#[derive(Clone, Copy, Debug, Schema)]
pub(crate) enum Again {
    /// Nothing.
    Ignore,
    /// The phase runs on for as long again.
    Extend,
    /// It starts over, at the new severity.
    Restart,
    /// The severities add up, to 1 at most, and the phase lasts as it would at the sum.
    Worsen,
}

/// How severity changes a course.
#[derive(Clone, Copy, Debug, Schema)]
pub(crate) struct Scaling {
    /// The severity that it is written for.
    #[schema(default = "0.5", above = 0, max = 1)]
    pub at: f32,
    /// How many times as long a phase lasts for each 0.5 of severity above that.
    #[schema(default = "2", min = 1, max = 100)]
    stretch: f32,
    /// How much deeper its factors and effects go at twice that severity.
    #[schema(default = "1", min = 0, max = 10)]
    depth: f32,
}

impl Scaling {
    pub(crate) fn stretch(self, severity: f32) -> f32 {
        math::pow(self.stretch, (severity - self.at) * 2.0)
    }

    pub(crate) fn depth(self, severity: f32) -> f32 {
        math::clamp(1.0 + self.depth * (severity - self.at) / self.at, 0.0, 100.0)
    }
}

/// One stretch of a course.
#[derive(Clone, Debug, Schema)]
#[schema(context = "course")]
pub(crate) struct PhaseDef {
    /// What it is called.
    pub name: String,
    /// How long it lasts.
    pub lasts: Lasting,
    /// It is passed over unless this holds.
    pub when: Option<Formula>,
    /// The share of the severity that counts as hurt. Left out, 1, or 0 if it is quiet.
    #[schema(min = 0, max = 1)]
    hurts: Option<f32>,
    /// Whether nobody notices it, not even the sufferer. Its factors and its effect still work.
    pub quiet: bool,
    /// Whether a hidden harm shows here. If no phase says so, the first that is not quiet does.
    pub tells: bool,
    /// Whether it ends in death. A course that came of harm does so only as lethality says.
    pub dies: bool,
    /// Where it leads: the first that holds, or else the next phase.
    pub next: Vec<Branch>,
    /// What the sufferer has meanwhile, for formulas.
    pub tags: Vec<TagId>,
    /// What it multiplies by: the weights of pursuits with these tags, and whatever a game reads.
    pub factors: Map<TagId, UpTo<100>>,
    /// Held on the sufferer's actor meanwhile. Its level is the course's depth.
    pub effect: Option<Inline<EffectDef>>,
    /// What a chronicle says as it begins.
    says: Option<Saying>,
}

impl PhaseDef {
    pub(crate) fn hurts(&self) -> f32 {
        self.hurts.unwrap_or(f32::from(!self.quiet))
    }
}

/// Where a phase leads.
#[derive(Clone, Debug, Schema)]
pub(crate) enum Branch {
    /// To another phase.
    To {
        /// Its name.
        phase: String,
        /// Left out, always.
        when: Option<Formula>,
    },
    /// To the end of the course.
    End {
        /// Left out, always.
        when: Option<Formula>,
    },
}

impl CourseDef {
    /// What it is called in a sentence.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of one of its phases.
    pub fn phase_name(&self, phase: u16) -> Option<&str> {
        self.phases.get(usize::from(phase)).map(|phase| phase.name.as_str())
    }

    /// What content says as `who` comes to one of its phases at `place`.
    pub fn says(&self, phase: u16, who: &str, place: &str) -> Option<String> {
        Some(self.phases.get(usize::from(phase))?.says.as_ref()?.filled([who, "", place]))
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.phases.iter().position(|phase| phase.name == name)
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        const MAX_PHASES: usize = 256;
        name_or_key(&mut self.name, cx);
        check_means_once(cx);
        if !(1..=MAX_PHASES).contains(&self.phases.len()) {
            let message = format!("a course has from 1 to {MAX_PHASES} phases");
            return cx.invalid(node.at("phases"), message, "add or remove some");
        }
        for (n, phase) in self.phases.iter().enumerate() {
            let node = node.at("phases").item(n);
            if self.position(&phase.name) != Some(n) {
                let message = format!("another phase is called `{}`", phase.name);
                cx.fail::<()>(Code::Duplicate, node.at("name"), message, "rename one");
            }
            if phase.quiet && (phase.tells || phase.hurts() > 0.0) {
                cx.invalid(node.at("quiet"), "a quiet phase cannot tell or hurt", "remove one");
            }
            if phase.says.as_ref().is_some_and(Saying::names_a_target) {
                cx.invalid(node.at("says"), "a phase has no target", "use `{who}` and `{place}`");
            }
            for (n, branch) in phase.next.iter().enumerate() {
                if let Branch::To { phase: name, .. } = branch
                    && self.position(name).is_none()
                {
                    let help = hint(name, self.phases.iter().map(|phase| phase.name.as_str()));
                    let message = format!("no phase is called `{name}`");
                    cx.fail::<()>(Code::UnknownName, node.at("next").item(n), message, help);
                }
            }
        }
        // Those after it tell too, in case it is passed over.
        let first = self.phases.iter().position(|phase| phase.tells).unwrap_or(0);
        self.phases[first..].iter_mut().for_each(|phase| phase.tells = !phase.quiet);
    }
}

/// A means names its course as plain text, since the core knows no courses. Where there are any,
/// the text must be one.
fn check_means_once(cx: &mut Decoder<'_>) {
    #[derive(Default)]
    struct Checked(bool);
    if !std::mem::replace(&mut cx.shared::<Checked>().0, true) {
        check_means_of::<ItemDef>(cx);
        check_means_of::<scathe_core::AbilityDef>(cx);
    }
}

fn check_means_of<T: Record>(cx: &mut Decoder<'_>) {
    let catalog = cx.catalog();
    let records = catalog.keys().declared::<T>().filter_map(|(id, _)| catalog.node(id));
    for course in records.filter_map(|record| record.field("means")?.field("course")) {
        course.as_str().and_then(|key| cx.resolve::<CourseDef>(key, &course.span));
    }
}
