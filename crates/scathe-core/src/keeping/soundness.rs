//! Whether state that was read is such as the rules could have left, as far as running it depends on that.
//!
//! A checksum does not show that it is, since whoever edits a save can mend it.

use crate::effects::Instance;
use crate::time::Fine;
use crate::world::State;
use crate::{ActorId, ClockDef, Rules, Tick};

/// Past this, a moment in fixed point would be "never", and whatever recurs would always be due.
pub(super) const LAST_TICK: Tick = Tick(1 << 47);

pub(super) fn is_sound(state: &State, rules: &Rules) -> bool {
    state.tick < LAST_TICK
        && state.commands < 1 << 63
        && state.is_finite()
        && state.roster.ids().all(|actor| can_go_on(state, rules, actor))
}

pub(super) fn is_sound_actor(state: &State, rules: &Rules, actor: ActorId) -> bool {
    state.has_finite_rows(actor) && can_go_on(state, rules, actor)
}

fn can_go_on(state: &State, rules: &Rules, actor: ActorId) -> bool {
    let now = |clock| state.now_on(actor, clock);
    // A timer that is long overdue would run until it had caught up.
    let is_timely = |due: Fine, now: Tick| due.due().after(1) >= now;
    let bites_in_time =
        |it: &Instance| state.is_replica || !it.is_active() || is_timely(it.bites, now(it.clock));
    rules.all::<ClockDef>().iter().all(|(clock, _)| now(Some(clock)) < LAST_TICK)
        && state.effects.rows(actor).iter().all(|it| it.is_sound() && bites_in_time(it))
        && state.intervals.rows(actor).iter().all(|it| is_timely(it.due, state.tick))
}

/// What refitting would see to, in state that claims to need none.
pub(super) fn fits(state: &State, rules: &Rules) -> bool {
    let mut effects = state.roster.ids().flat_map(|actor| state.effects.rows(actor));
    // Nothing would put off the next bite of an effect that has no period.
    effects.all(|it| it.period == Fine::NEVER || rules[it.effect].period.is_some())
}
