//! What loading checks of an ability beyond the types of its fields.

use scathe_data::{Code, Decoder, Diagnostic, Node};

use super::motion::DashStop;
use super::node::{NodeKind, Step, Until};
use super::reach_def::{Anchor, HitArea, SweepTime};
use super::{AbilityDef, Predict};
use crate::effects::Lifetime;
use crate::formulas::Assignments;
use crate::rules::Settings;
use crate::{FieldKind, MeansDef, MeansUse, StatDef};

pub(super) fn ability(def: &mut AbilityDef, node: &Node, cx: &mut Decoder<'_>) {
    def.own_id = cx.catalog().keys().id(cx.record_key());
    if def.toggle {
        stay_on(&mut def.root);
    }
    if def.toggle && def.auto.is_some() {
        cx.invalid(node.at("auto"), "a toggle is turned on by a press", "drop one of the two");
    }
    def.has_commit = def.root.any(&|kind| matches!(kind, NodeKind::Commit));
    def.is_channel = def.root.any(&NodeKind::is_channel);
    number_nodes(&mut def.root, node.at("root"), cx);
    if !next_comes_last(&def.root, true) {
        let help =
            "put it at the end of the root, or of a `Serial` or a `Select` that is at the end";
        cx.invalid(node.at("root"), "`Next` must come last", help);
    }
    match (def.cooldown, def.charges) {
        (Some(cooldown), charges) => cooldown.check(charges.unwrap_or(1), node.at("cooldown"), cx),
        (None, Some(2..)) => {
            cx.invalid(node.at("charges"), "charges need a cooldown", "add `cooldown`")
        }
        (None, _) => {}
    }
    for (at, shared) in def.shared_cooldowns.iter().enumerate() {
        let written = node.at("shared_cooldowns").item(at);
        shared.check(1, written, cx);
        if cx.key(shared.0).contains('#') {
            cx.invalid(
                written,
                "nothing else can share this cooldown",
                "declare it as an effect, and write its key",
            );
        }
    }
    if def.interrupt.before_commit_only && !def.has_commit {
        cx.invalid(
            node.at("interrupt"),
            "it pays as it starts, so nothing could interrupt it",
            "add a `Commit`, or drop `before_commit_only`",
        );
    }
    if matches!(def.targeting, super::def::Targeting::Aim)
        && def.root.any(&|kind| matches!(kind, NodeKind::Face { .. }))
    {
        let fault = Diagnostic::warning(
            Code::Invalid,
            &node.at("targeting").span,
            "with this, `Face` has nothing to face",
        );
        cx.report(fault.help("aim at a `Target` or a `Point`"));
    }
    check_input(def, node, cx);
    check_means(def, node, cx);
    if def.blocked.is_none() && def.root.any(&NodeKind::stops_on_blocking_tags) {
        let fault =
            Diagnostic::warning(Code::Invalid, &node.at("root").span, "no tags can stop this dash");
        cx.report(fault.help("give `TagMatch` some `stop_tags`, or the ability `blocked`"));
    }
    if def.predict == Some(Predict::Local) {
        check_predictable(def, node, cx);
    }
}

/// Has a tree end in a wait for the press that turns it off.
fn stay_on(root: &mut Step) {
    let wait = || NodeKind::WaitPress { of: None, patience: Default::default() };
    let site = root.site;
    let work = std::mem::replace(root, Step::new(wait(), "", site));
    *root = Step::new(
        NodeKind::Serial(vec![work, Step::new(wait(), "WaitPress", site)]),
        "Serial",
        site,
    );
}

/// Numbers the nodes and the telegraphs, gives a hit on a telegraph its anchor, and checks the tree's size.
fn number_nodes(root: &mut Step, node: &Node, cx: &mut Decoder<'_>) {
    let (mut nodes, mut anchors, mut unknown) = (0_usize, Vec::<Anchor>::new(), None);
    root.visit_mut(&mut |step| {
        step.index = nodes as u16;
        nodes += 1;
        match &mut step.kind {
            NodeKind::Telegraph(telegraph) => {
                telegraph.ordinal = u8::try_from(anchors.len()).unwrap_or(u8::MAX);
                anchors.push(telegraph.anchor);
            }
            NodeKind::AreaHit { shape: HitArea::Telegraph(wanted), anchor, .. } => {
                match anchors.get(usize::from(*wanted)) {
                    Some(&shown) => *anchor = shown,
                    None => unknown = Some(*wanted),
                }
            }
            _ => {}
        }
    });
    if let Some(wanted) = unknown {
        cx.invalid(
            node,
            format!("`Telegraph({wanted})` is hit before it is shown"),
            "telegraphs count from 0, as written",
        );
    }
    let limits = Settings::sizes(cx);
    let sizes =
        [(nodes, limits.ability_nodes, "nodes"), (depth(root), limits.ability_depth, "levels")];
    for (_, most, what) in sizes.into_iter().filter(|&(size, most, _)| size > most.into()) {
        let help = "split it with `Next`, or raise the limit in the settings";
        cx.fail::<()>(Code::Limit, node, format!("this ability has more than {most} {what}"), help);
    }
}

fn depth(step: &Step) -> usize {
    1 + step.children().map(depth).max().unwrap_or(0)
}

fn next_comes_last(step: &Step, is_last: bool) -> bool {
    match &step.kind {
        NodeKind::Next(_) => is_last,
        NodeKind::Serial(steps) => steps
            .iter()
            .enumerate()
            .all(|(at, it)| next_comes_last(it, is_last && at + 1 == steps.len())),
        NodeKind::Select(_) => step.children().all(|child| next_comes_last(child, is_last)),
        _ => step.children().all(|child| next_comes_last(child, false)),
    }
}

fn check_input(def: &AbilityDef, node: &Node, cx: &mut Decoder<'_>) {
    let Some(input) = def.input.and_then(|input| cx.record(input)) else { return };
    let needs = def.aims_at();
    if !input.is_button() {
        cx.invalid(
            node.at("input"),
            "only a button can start an ability",
            "declare it with `kind: Button`",
        );
    } else if let Some(needs) = needs.filter(|&needs| !input.carries(needs)) {
        let help = format!("declare the input with `command: {needs:?}`");
        cx.invalid(node.at("input"), "this input cannot say what the ability aims at", help);
    }
}

fn check_means(def: &AbilityDef, node: &Node, cx: &mut Decoder<'_>) {
    let usage = def.means().and_then(|means| cx.record(means)).map(MeansDef::usage);
    if matches!(usage, Some(MeansUse::Coat | MeansUse::Dose | MeansUse::Set)) {
        let help = "put this means on an item, or use `Strike`, `Throw`, `Shoot` or `Cast`";
        cx.invalid(node.at("means").at("use"), "only an item can be used in this way", help);
    }
}

fn check_predictable(def: &AbilityDef, node: &Node, cx: &mut Decoder<'_>) {
    let lengths = def.cooldown.iter().chain(&def.shared_cooldowns).filter_map(|it| cx.record(it.0));
    if lengths
        .into_iter()
        .any(|it| matches!(&it.duration, Lifetime::For(length) if length.fixed().is_none()))
    {
        cx.invalid(
            node.at("predict"),
            "a client cannot predict this cooldown",
            "give it a constant duration",
        );
    }
    let mut changes =
        def.costs.iter().filter_map(|cost| cx.record(cost.0)).flat_map(|cost| &cost.resources);
    if !changes
        .all(|it| it.change.as_constant().is_some() && StatDef::is_written_predicted(it.stat.0, cx))
    {
        let help = "make each a constant, of a stat with `predict: true`";
        cx.invalid(node.at("predict"), "a client cannot predict these costs", help);
    }
}

pub(super) fn node(kind: &NodeKind, node: &Node, cx: &mut Decoder<'_>) {
    let is_counter = |field, cx: &Decoder<'_>| {
        cx.record(field).map(|def: &crate::FieldDef| def.kind == FieldKind::Counter)
    };
    let widest = usize::from(Settings::sizes(cx).parallel_children);
    let (message, help) = match kind {
        NodeKind::Parallel { children, .. } if children.is_empty() || children.len() > widest => {
            let message = format!("a `Parallel` has from 1 to {widest} children");
            return cx.invalid(node, message, "nest them, or raise the limit in the settings");
        }
        NodeKind::Parallel { until: Until::First(at), children }
            if usize::from(*at) >= children.len() =>
        {
            ("there is no such child", "children count from 0")
        }
        NodeKind::Repeat { until: Some(Until::First(_)), .. } => {
            ("a `Repeat` has no first child", "write `All`, `Any` or `Released`")
        }
        NodeKind::Repeat { count: None, body, .. } if !body.any(&|it| it.takes_time(cx)) => {
            ("a `Repeat` with no count must wait", "add a `Wait` to its body, or give it a `count`")
        }
        NodeKind::WaitTags { query, .. } if query.is_empty() => {
            ("this waits for nothing", "name some tags")
        }
        NodeKind::BumpCounter(field) if is_counter(*field, cx) == Some(false) => (
            "this field is not a counter",
            "declare it with `kind: Counter`, or use `SetPresentation`",
        ),
        NodeKind::SetPresentation { field, .. } if cx.key(*field) == "core:dead" => {
            ("this field follows life and death", "declare a field of your own")
        }
        NodeKind::SetPresentation { field, .. } if is_counter(*field, cx) == Some(true) => {
            ("a counter cannot be set", "use `BumpCounter`")
        }
        NodeKind::AreaHit { shape: HitArea::Telegraph(_), .. }
            if node.field("anchor").is_some() =>
        {
            ("a telegraph has its own place", "drop `anchor`")
        }
        NodeKind::SweepVolume(sweep)
            if matches!(sweep.ticks, SweepTime::For(_)) && sweep.shape.is_none() =>
        {
            (
                "only a windowed sweep can use the blade",
                "give it a `shape`, or write `ticks: Window(\"name\")`",
            )
        }
        NodeKind::SweepVolume(sweep)
            if matches!(sweep.ticks, SweepTime::For(_)) && node.field("timeout").is_some() =>
        {
            ("only a windowed sweep waits", "drop `timeout`")
        }
        NodeKind::Dash(dash) if dash.vertical.is_some() => {
            ("a dash stays on the ground", "write `Leap`")
        }
        NodeKind::Leap(leap) if leap.vertical.is_none() => {
            ("a leap needs `vertical`", "add it, or write `Dash`")
        }
        NodeKind::Dash(dash) | NodeKind::Leap(dash)
            if dash.stop_tags.is_some() && !dash.stop.contains(&DashStop::TagMatch) =>
        {
            ("nothing reads `stop_tags`", "add `TagMatch` to `stop`")
        }
        NodeKind::ApplyEffect { effect, .. } => {
            return Assignments::check_given_to(node, "effect", effect.0, cx);
        }
        NodeKind::SetValues(values) => return values.check_in_scope(node, cx),
        NodeKind::WaitPress { patience, .. }
        | NodeKind::WaitRelease(patience)
        | NodeKind::WaitEvent { patience, .. }
            if patience.timeout.is_none() && node.field("on_timeout").is_some() =>
        {
            ("this wait never runs out", "give it a `timeout`")
        }
        NodeKind::EmitCue { cue, .. } => return Assignments::check_given_to(node, "cue", *cue, cx),
        _ => return,
    };
    cx.invalid(node, message, help);
}

impl NodeKind {
    fn stops_on_blocking_tags(&self) -> bool {
        let (Self::Dash(dash) | Self::Leap(dash)) = self else { return false };
        dash.stop.contains(&DashStop::TagMatch) && dash.stop_tags.is_none()
    }

    /// Whether it can be still running on a later tick.
    fn takes_time(&self, cx: &Decoder<'_>) -> bool {
        match self {
            Self::Wait { ticks } => ticks.fixed() != Some(0),
            Self::OneShot(play) => cx.record(play.0).is_none_or(|play| play.stop_on_end),
            Self::HandPayload(def) => def.lasts.is_none(),
            Self::Move { .. }
            | Self::WaitPress { .. }
            | Self::WaitRelease(_)
            | Self::WaitEvent { .. }
            | Self::WaitTags { .. }
            | Self::WaitWindow { .. }
            | Self::Telegraph(_)
            | Self::SweepVolume(_)
            | Self::Dash(_)
            | Self::Leap(_)
            | Self::Native(_) => true,
            _ => false,
        }
    }
}
