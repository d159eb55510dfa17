//! A press that came a little early, and waits to be tried again.

use serde::{Deserialize, Serialize};

use super::activate::activate_now;
use super::admit::Link;
use super::{Activated, Activation, ActivationKey};
use crate::grants::GrantId;
use crate::world::{Attempt, Denial, Sim};
use crate::{AbilityId, ActorId, InputId, Refusal, Tick, Vec3};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Buffered {
    pub(super) ability: AbilityId,
    target: Option<ActorId>,
    point: Option<Vec3>,
    pub(super) hold: u32,
    rewind: u32,
    key: Option<ActivationKey>,
    pub(super) input: Option<InputId>,
    late: u32,
    /// How much of its wait is owed to a running ability whose own press came later than this did.
    lag: u32,
    since: Tick,
    expires: Tick,
}

/// Keeps a request that was refused for being early, if it was early by little enough.
pub(super) fn keep(
    sim: &mut Sim<'_>,
    request: &Activation,
    denial: Denial,
) -> Result<Activated, Denial> {
    let Activation { actor, ability, target, point, hold, rewind, key, input, late, .. } = *request;
    if !matches!(denial.refusal, Refusal::OnCooldown | Refusal::Busy | Refusal::Blocked)
        || request.follows.is_some()
    {
        return Err(denial);
    }
    let view = sim.view();
    let lag = view.foreground(actor).map(|run| run.late.saturating_sub(late)).max();
    let lag = lag.filter(|_| denial.refusal != Refusal::OnCooldown).unwrap_or(0);
    let window = view.rules[ability].buffer.as_ref().unwrap_or(&view.rules.settings().input_buffer);
    // Only a block that may lift as an ability ends is a matter of time.
    let is_passing = denial.refusal != Refusal::Blocked || view.foreground(actor).next().is_some();
    let window = window.fixed().filter(|_| is_passing).unwrap_or(0);
    let left = view.wait_left(actor, ability, Link::First, late);
    let is_far_off = left.unwrap_or(0) > window || view.waits_for_a_clock(actor, ability);
    // A press that a running ability takes starts nothing, so no cooldown stands in its way.
    if window.max(lag) == 0 || (is_far_off && !view.expects_press(actor, ability)) {
        return Err(denial);
    }
    let (since, expires) = (sim.state.tick, sim.state.tick.after(window).after(lag));
    let press =
        Buffered { ability, target, point, hold, rewind, key, input, late, lag, since, expires };
    sim.state.buffered.set(actor, press);
    sim.state.drop_values(actor, GrantId::GAME);
    sim.state.hold_values(actor, GrantId::GAME, &request.values);
    sim.wake(actor, since.after(1));
    Ok(Activated::Buffered)
}

/// Starts the press that waits, if it now can, and drops it if it never will.
pub(crate) fn retry_buffered(sim: &mut Sim<'_>, actor: ActorId) {
    let (view, now) = (sim.view(), sim.state.tick);
    let Some(press) = view.state.buffered.get(actor) else { return };
    let Buffered { ability, target, point, hold, rewind, key, input, .. } = press;
    let (values, waited) =
        (view.held_values(actor, GrantId::GAME).collect(), now.since(press.since));
    let late = press.late.saturating_add(waited.min(press.lag));
    let request = Activation {
        actor,
        ability,
        target,
        point,
        hold,
        rewind,
        key,
        values,
        input,
        late,
        follows: None,
    };
    match activate_now(sim, &request).map_err(|denial| (denial, denial.refusal)) {
        Ok(_) => forget(sim, actor),
        Err((_, Refusal::OnCooldown | Refusal::Busy | Refusal::Blocked)) if now < press.expires => {
        }
        Err((denial, _)) => {
            forget(sim, actor);
            sim.note(actor, Attempt::Ability(ability), Some(denial));
        }
    }
}

pub(super) fn forget(sim: &mut Sim<'_>, actor: ActorId) {
    if sim.state.buffered.take(actor, |_| true).is_some() {
        sim.state.drop_values(actor, GrantId::GAME);
    }
}
