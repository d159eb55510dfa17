//! How things stand now, as fields that patterns match.

use scathe_core::*;

use super::fields::{ToDatum, credit_fields, fields, word};
use super::{Datum, Fields};

pub(crate) fn instance_fields<'a>(
    instance: &EffectInstance,
    timer_shown_to: Vec<PlayerId>,
    rules: &'a Rules,
) -> Fields<'a> {
    let EffectInstance { source, status, level, stacks, charges, ward, left, length, .. } =
        *instance;
    fields!(rules;
        by: source, status: word(status), level, stacks, charges, ward, left, length,
        timer_shown_to: Datum::Players(timer_shown_to),
    )
}

pub(crate) fn ledger_fields<'a>(row: &Contribution, rules: &'a Rules) -> Fields<'a> {
    let Contribution { credit, damage, healing, blocked, .. } = *row;
    [credit_fields(Some(credit), rules), fields!(rules; damage, healing, blocked)].concat()
}

/// What a hotbar shows of an ability, which cannot start now if there is a `refusal`.
pub(crate) fn ability_fields<'a>(
    actor: ActorRef<'_>,
    ability: AbilityId,
    refusal: Option<Refusal>,
    rules: &'a Rules,
) -> Result<Fields<'a>, Refusal> {
    let Readiness { charges, max_charges, recharge, blocked, .. } = actor.readiness(ability)?;
    let run = actor.running().find(|run| run.ability == ability);
    let timer = run.and_then(|run| run.timer);
    Ok(fields!(rules;
        refused: refusal.map(word),
        level: actor.ability_level(ability)?,
        charges, max_charges,
        recharge_left: recharge.map(|it| it.left),
        recharge_length: recharge.map(|it| it.length),
        blocked_left: blocked.map(|it| it.left),
        blocked_length: blocked.map(|it| it.length),
        running: run.is_some(),
        phase: run.and_then(|run| run.phase).map(word),
        timer_left: timer.map(|it| it.left),
        timer_length: timer.map(|it| it.length),
        progress: timer.map(Timer::progress),
    ))
}

/// A tooltip, whose own values are `values`.
pub(crate) fn tooltip_fields<'a>(
    tooltip: &'a Tooltip,
    values: &'a Values,
    rules: &'a Rules,
) -> Fields<'a> {
    fields!(rules; name: tooltip.name.as_str(), description: tooltip.description.as_deref(), values)
}
