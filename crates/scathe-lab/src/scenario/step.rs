//! A script's steps, and those that order the others.

use scathe_core::Duration;
use scathe_data::{Code, Decoder, Diagnostic, Node, Schema, Shape, Span, hint};

use super::{
    Claim, CommandDef, Expectation, MAX_STEPS, MAX_TICKS, NameDef, ReloadDef, Staging, reload,
};

/// One step, and where it was written.
#[derive(Debug)]
pub(crate) struct Step {
    pub span: Span,
    pub kind: StepKind,
}

#[derive(Debug)]
pub(crate) enum StepKind {
    Command(Box<CommandDef>),
    Staging(Staging),
    Flow(Flow),
    Expectation(Box<Expectation>),
}

/// A step about the script itself.
#[derive(Debug, Schema)]
pub(crate) enum Flow {
    /// Steps the arena and the world.
    Wait { ticks: Ticks },
    /// Steps until the condition holds, and fails if the time runs out first.
    WaitUntil { condition: Claim, timeout: Ticks },
    /// Runs the steps that many times.
    Repeat {
        count: u32,
        #[schema(required)]
        steps: Vec<Step>,
    },
    /// Passes the world and the arena through the save format.
    SaveAndLoad,
    /// Swaps in changed content under the live world. Later expectations forget what came before.
    Reload(ReloadDef),
    /// Makes later expectations forget what has happened so far.
    Mark,
    /// Names an actor that content spawned.
    Name(NameDef),
}

/// The names of the variants of `T`.
fn variants<T: Schema>() -> impl Iterator<Item = &'static str> {
    let choice = if let Shape::Choice(choice) = T::shape() { Some(choice) } else { None };
    choice.into_iter().flat_map(|choice| choice.names())
}

impl Schema for Step {
    fn shape() -> Shape {
        Shape::Either(&[CommandDef::shape, Staging::shape, Flow::shape, Expectation::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        fn is_among<T: Schema>(node: &Node) -> bool {
            variants::<T>().any(|name| node.is_named(name))
        }

        let written = "a step such as `Wait(\"1s\")` or `Kill(\"boar\")`";
        let form = Shape::Form { name: "a step", written };
        let Some(name) = node.name() else { return cx.wrong_type(node, &form) };
        let kind = if is_among::<CommandDef>(node) {
            StepKind::Command(Box::decode(node, cx)?)
        } else if is_among::<Staging>(node) {
            StepKind::Staging(Staging::decode(node, cx)?)
        } else if is_among::<Flow>(node) {
            StepKind::Flow(Flow::decode(node, cx)?)
        } else if is_among::<Expectation>(node) {
            StepKind::Expectation(Box::decode(node, cx)?)
        } else {
            let known = variants::<Flow>().chain(variants::<Expectation>());
            let known = known.chain(variants::<CommandDef>()).chain(variants::<Staging>());
            let message = format!("no step is called `{}`", name.text);
            let fault = Diagnostic::error(Code::UnknownVariant, &name.span, message);
            cx.report(fault.help(hint(&name.text, known)));
            return None;
        };
        if let StepKind::Flow(Flow::Repeat { steps, .. }) = &kind
            && let Some((.., step)) = reload::first_reload(steps)
        {
            let fault = Diagnostic::error(Code::Invalid, &step.span, "a reload cannot be repeated");
            cx.report(fault.help("put it in the script itself"));
        }
        Some(Self { span: node.span.clone(), kind })
    }
}

/// The most that some steps can come to.
#[derive(Clone, Copy, Default)]
struct Length {
    steps: u64,
    ticks: u64,
}

impl Length {
    fn of(step: &Step) -> Self {
        match &step.kind {
            StepKind::Flow(Flow::Wait { ticks } | Flow::WaitUntil { timeout: ticks, .. }) => {
                Self { steps: 1, ticks: ticks.0.into() }
            }
            StepKind::Flow(Flow::Repeat { count, steps }) => {
                let once = steps.iter().map(Self::of).fold(Self::default(), Self::plus);
                let times = |each: u64| each.saturating_mul((*count).into());
                // One that repeats nothing still takes a step to pass over.
                Self { steps: times(once.steps.max(1)).max(1), ticks: times(once.ticks) }
            }
            _ => Self { steps: 1, ticks: 0 },
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            steps: self.steps.saturating_add(other.steps),
            ticks: self.ticks.saturating_add(other.ticks),
        }
    }
}

/// The fault of the step that takes a script past a limit, if any does.
pub(super) fn excess<'a>(script: impl IntoIterator<Item = &'a Step>) -> Option<Diagnostic> {
    let mut length = Length::default();
    for step in script {
        length = length.plus(Length::of(step));
        let (limit, unit) = match length {
            Length { ticks, .. } if ticks > MAX_TICKS => (MAX_TICKS, "ticks"),
            Length { steps, .. } if steps > MAX_STEPS => (MAX_STEPS, "steps"),
            _ => continue,
        };
        let message = format!("this can take the scenario past {limit} {unit}");
        let help = "wait or repeat less, or split the scenario";
        return Some(Diagnostic::error(Code::Limit, &step.span, message).help(help));
    }
    None
}

/// A length of time that is known at load.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticks(pub u32);

impl Schema for Ticks {
    fn shape() -> Shape {
        Duration::shape()
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let duration = cx.in_context("constant", |cx| Duration::decode(node, cx))?;
        duration.fixed().map(Self).or_else(|| {
            let help = "write ticks such as 20, or text such as \"1s\"";
            cx.fail(Code::Invalid, node, "a scenario's times are fixed", help)
        })
    }
}
