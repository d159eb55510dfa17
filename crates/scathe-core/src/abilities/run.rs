//! A running ability, and the ways in which it ends.

use scathe_data::Schema;
use serde::{Deserialize, Serialize};

use super::node::NodeKind;
use super::{ActivationKey, OutcomeBit, Wielding, flow};
use crate::actions::Intent;
use crate::formulas::{Cast, Frame};
use crate::grants::GrantId;
use crate::world::{Sim, View};
use crate::{
    AbilityId, ActorId, Cause, EventKind, FieldId, InputId, Refusal, Tick, Timer, Vec3, cues, items,
};

/// One use of an ability that has started and not ended. Its nodes have rows of their own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    pub ability: AbilityId,
    /// The ability whose grant it lasts by, which differs after a `Next`.
    pub(super) granted_as: AbilityId,
    pub grant: GrantId,
    pub(super) started: Tick,
    pub due: Tick,
    /// When its input is released.
    pub(super) releases: Tick,
    pub(super) target: Option<ActorId>,
    pub(super) point: Option<Vec3>,
    /// The way that `Face` fixed.
    pub(super) facing: Option<Vec3>,
    pub(super) key: Option<ActivationKey>,
    /// The input that started it.
    pub(super) input: Option<InputId>,
    /// How many ticks after its press it started.
    pub(super) late: u32,
    /// For how many ticks its player held its input, once they have let go.
    pub(super) held: Option<u32>,
    /// When its input was last pressed, by its player's reckoning.
    pub(super) pressed: Tick,
    /// How many `Next`s led to it.
    pub(super) link: u16,
    /// The outline of the tree that its rows are of.
    pub outline: u64,
    pub(super) wielding: Wielding,
    pub(super) level: f32,
    pub(super) rewind: u32,
    pub(super) health_lost: f32,
    /// How many bodies it has reached, and how many walls the host has reported.
    pub(super) hits: u32,
    pub(super) walls: u32,
    /// When its dash ends, unless that is stopped.
    pub(super) lands: Tick,
    /// How many elements it has started in a tick.
    pub(super) starts: (Tick, u16),
    pub(super) hops: u8,
    /// How many procs led to it.
    pub(super) procs: u8,
    pub(super) outcome: u8,
    pub(super) phase: Option<MovePhase>,
    pub(super) is_committed: bool,
    /// Whether its end takes what it threw from the stack that it was done with.
    pub(super) throws: bool,
    /// Whether a node waits on its caster's tags.
    pub(super) watches_tags: bool,
    /// Set once its tree has finished, while the last things it asked for are done.
    pub(super) result: Option<AbilityEnd>,
    pub(super) next: Option<AbilityId>,
}

/// How an ability ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AbilityEnd {
    /// It ran to its end.
    Completed,
    /// One of its nodes failed.
    Failed,
    /// A tag, damage, a hit in its wind-up or a command interrupted it.
    Interrupted,
    /// Another ability, a command, death or the loss of its grant cancelled it.
    Cancelled,
}

/// Where a move stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MovePhase {
    /// The tell, which a solid hit breaks off.
    WindUp,
    /// When it can hit.
    Strike,
    /// The opening afterwards.
    Recovery,
}

/// An ability that an actor is running, as a game shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunningAbility {
    /// The ability.
    pub ability: AbilityId,
    /// When it started.
    pub started: Tick,
    /// Its target.
    pub target: Option<ActorId>,
    /// Where its move stands, if it is in one.
    pub phase: Option<MovePhase>,
    /// Whether it has paid.
    pub committed: bool,
    /// The wait, phase, telegraph or dash that it is in, for a cast bar. Of several, the outermost.
    pub timer: Option<Timer>,
}

/// A presentation field that a run has set, and resets when it ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Shown {
    pub grant: GrantId,
    pub field: FieldId,
    pub value: f32,
}

impl Run {
    pub(super) fn new(ability: AbilityId, grant: GrantId, now: Tick, wielding: Wielding) -> Self {
        Self {
            ability,
            granted_as: ability,
            grant,
            started: now,
            due: Tick::NEVER,
            releases: now,
            target: None,
            point: None,
            facing: None,
            key: None,
            input: None,
            late: 0,
            held: None,
            pressed: now,
            link: 0,
            outline: 0,
            wielding,
            level: 1.0,
            rewind: 0,
            health_lost: 0.0,
            hits: 0,
            walls: 0,
            lands: now,
            starts: (now, 0),
            hops: 0,
            procs: 0,
            outcome: 0,
            phase: None,
            is_committed: false,
            throws: false,
            watches_tags: false,
            result: None,
            next: None,
        }
    }

    /// Whether it is `ability`, or one that `Next` led to from that.
    pub(super) fn is_of(&self, ability: AbilityId) -> bool {
        self.ability == ability || self.granted_as == ability
    }

    pub(super) fn held_ticks(&self, now: Tick) -> u32 {
        self.held.unwrap_or(self.releases.min(now).before(self.late).since(self.pressed))
    }

    pub(super) fn frame(&self, caster: ActorId) -> Frame<'static> {
        let cast = Cast {
            target: self.target,
            point: self.point,
            level: self.level,
            means: self.wielding.means,
            slot: self.wielding.slot,
            ..Cast::alone(caster)
        };
        Frame { outcome: self.outcome, ..Frame::of(cast).holding(caster, self.grant) }
    }
}

impl View<'_> {
    pub(crate) fn describe_run(&self, actor: ActorId, run: &Run) -> RunningAbility {
        let (Run { ability, started, target, phase, is_committed, .. }, now) =
            (*run, self.state.tick);
        let timed = self.running_nodes(actor).filter(|(own, row, step)| {
            let is_polled = matches!(
                step.kind,
                NodeKind::Native(_) | NodeKind::WaitWindow { .. } | NodeKind::SweepVolume(_)
            );
            own.grant == run.grant && !is_polled && now < row.until && row.until != Tick::NEVER
        });
        let timer = timed.min_by_key(|(_, row, _)| row.node).map(|(_, row, _)| Timer {
            left: row.until.since(now),
            length: row.until.since(row.started),
        });
        RunningAbility { ability, started, target, phase, committed: is_committed, timer }
    }

    /// The runs that keep `actor` busy, as toggles and automatic abilities do not.
    pub(super) fn foreground(&self, actor: ActorId) -> impl Iterator<Item = &Run> + Clone {
        let is_background = |run: &Run| {
            [run.ability, run.granted_as].iter().any(|&it| self.rules[it].is_background())
        };
        self.state.runs.rows(actor).iter().filter(move |run| !is_background(run))
    }

    pub(crate) fn is_using(&self, actor: ActorId, ability: AbilityId) -> bool {
        self.state.runs.find(actor, |run| run.is_of(ability)).is_some()
    }

    /// Why a run must end now, if it must.
    fn cut_short(&self, actor: ActorId, run: &Run) -> Option<AbilityEnd> {
        if !self.is_alive(actor) || self.ability_level(actor, run.granted_as).is_none() {
            return Some(AbilityEnd::Cancelled);
        }
        let (rule, frame) = (&self.rules[run.ability].interrupt, run.frame(actor));
        let by_tags = rule.on_tags.as_ref().is_some_and(|tags| self.matches(actor, tags));
        let by_damage = rule.on_damage_fraction.as_ref().zip(self.health_of(actor)).is_some_and(
            |(share, health)| {
                run.health_lost > 0.0
                    && run.health_lost
                        >= share.value(&self.scope(&frame)) * self.maximum(actor, health)
            },
        );
        let is_open = run.result.is_none() && !(rule.before_commit_only && run.is_committed);
        (is_open && (by_tags || by_damage)).then_some(AbilityEnd::Interrupted)
    }
}

/// Ends the runs that a change to their caster cuts short, and wakes those that wait on its tags.
pub(crate) fn review(sim: &mut Sim<'_>, actor: ActorId) {
    loop {
        let view = sim.view();
        let over = view
            .state
            .runs
            .rows(actor)
            .iter()
            .find_map(|run| Some((run.grant, view.cut_short(actor, run)?)));
        let Some((grant, why)) = over else { break };
        end(sim, actor, grant, why);
    }
    for run in sim.state.runs.rows_mut(actor).iter_mut().filter(|run| run.watches_tags) {
        run.watches_tags = false;
        sim.work.then(Intent::Resume(actor, run.grant));
    }
}

#[inline]
pub(crate) fn note_damage(sim: &mut Sim<'_>, actor: ActorId, health_lost: f32) {
    for run in sim.state.runs.rows_mut(actor) {
        run.health_lost = scathe_expr::math::finite(run.health_lost + health_lost);
    }
}

/// Lets go, as of `late` ticks ago, of the runs and the waiting press whose ability and input are `wanted`.
pub(crate) fn release(
    sim: &mut Sim<'_>,
    actor: ActorId,
    late: u32,
    wanted: impl Fn(AbilityId, Option<InputId>) -> bool,
) {
    let now = sim.state.tick;
    for run in sim.state.runs.rows_mut(actor) {
        if wanted(run.granted_as, run.input) || wanted(run.ability, run.input) {
            if run.releases > now {
                (run.releases, run.held) = (now, Some(now.before(late).since(run.pressed)));
            }
            sim.work.then(Intent::Resume(actor, run.grant));
        }
    }
    if let Some(press) =
        sim.state.buffered.find_mut(actor, |press| wanted(press.ability, press.input))
    {
        press.hold = 0;
    }
}

pub(crate) fn break_wind_up(sim: &mut Sim<'_>, actor: ActorId) {
    end_all(sim, actor, |run| run.phase == Some(MovePhase::WindUp), AbilityEnd::Interrupted);
}

pub(crate) fn stop(
    sim: &mut Sim<'_>,
    actor: ActorId,
    ability: AbilityId,
    why: AbilityEnd,
) -> Result<(), Refusal> {
    sim.rules.check(ability)?;
    Refusal::NotHeld.unless(sim.view().is_using(actor, ability))?;
    end_all(sim, actor, |run| run.is_of(ability), why);
    Ok(())
}

pub(crate) fn end_all(
    sim: &mut Sim<'_>,
    actor: ActorId,
    wanted: impl Fn(&Run) -> bool,
    why: AbilityEnd,
) {
    while let Some(run) = sim.state.runs.find(actor, &wanted) {
        end(sim, actor, run.grant, why);
    }
}

/// Cancels the runs whose trees have changed shape. With no nodes to go by, it undoes what the run has noted.
pub(crate) fn cancel_outdated(sim: &mut Sim<'_>, actor: ActorId) {
    let rules = sim.rules;
    let is_outdated = |run: &Run| run.outline != rules[run.ability].outline();
    while let Some(&run) = sim.state.runs.find(actor, is_outdated) {
        sim.state.progress.retain(actor, |row| row.grant != run.grant);
        let mut pass = flow::Pass::new(sim, actor, run);
        pass.stop_dash();
        pass.hide_telegraphs();
        end(sim, actor, run.grant, AbilityEnd::Cancelled);
    }
}

/// Ends a run and undoes all that it has under way. Every way of ending comes through here.
pub(super) fn end(sim: &mut Sim<'_>, actor: ActorId, grant: GrantId, why: AbilityEnd) {
    let Some(mut run) = sim.state.runs.take(actor, |run| run.grant == grant) else { return };
    let (ability, def) = (run.ability, &sim.rules[run.ability]);
    let outer = std::mem::replace(&mut sim.work.lineage.cause, Cause::Ability(ability));
    if why == AbilityEnd::Interrupted {
        run.outcome |= OutcomeBit::Interrupted.mask();
    }
    flow::Pass::new(sim, actor, run).halt(&def.root);
    if let Some(actions) = def.on_end.filter(|_| sim.view().is_alive(actor)) {
        let moment = sim.view().scope(&run.frame(actor)).moment();
        sim.work.act(actions, moment);
    }
    while let Some(shown) = sim.state.shown.take(actor, |shown| shown.grant == grant) {
        match sim.state.shown.rows(actor).iter().rfind(|other| other.field == shown.field) {
            Some(other) => cues::set_field(sim, actor, other.field, other.value),
            None => cues::reset_field(sim, actor, shown.field),
        }
    }
    sim.state.tells.retain(actor, |tell| tell.grant != grant);
    sim.state.beats.retain(actor, |beats| beats.grant != grant);
    sim.state.tags.retain(actor, |held| held.grant != grant);
    sim.state.drop_values(actor, grant);
    sim.state.extensions.drop_grant(actor, grant);
    sim.emit(EventKind::AbilityEnded { actor, ability, why });
    // Not before now, since the last of a stack takes the ability's grant with it.
    run.wielding.slot.filter(|_| run.throws).inspect(|&slot| items::use_up(sim, actor, slot));
    if !def.item_costs.is_empty() {
        items::match_wear(sim, actor);
    }
    sim.touch(actor);
    sim.recount_interest(actor);
    sim.work.lineage.cause = outer;
}
