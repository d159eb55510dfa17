//! Running a list of actions, by turning each into commands.

use serde::{Deserialize, Serialize};

use super::{Action, ActionKind, ActionList, Actions, Intent, Lineage, Selector, SpawnSpec, Work};
use crate::chance::{Site, mix};
use crate::formulas::{Moment, Scope, ValueKey};
use crate::grants::{Held, Origin};
use crate::space::{Found, extent};
use crate::world::Sim;
use crate::{
    Activation, ActorId, Application, Cause, Command, Cue, EffectFilter, Explosion, Placing,
    RequestKind, Sink, Spawn, Subject, Tick, Vec3,
};

/// The part of a list that has yet to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Act {
    pub list: scathe_data::Id<ActionList>,
    next: u32,
    pub moment: Moment,
    /// Whether it has waited, and so skips the dead.
    is_late: bool,
    /// Set if a hit has folded in what it could, to whether the holder was its victim.
    pub joined: Option<bool>,
    /// Where its searches start, in place of the occasion's own point.
    pub centre: Option<Vec3>,
}

/// An [`Act`] that waits for its tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Delayed {
    pub due: Tick,
    pub act: Act,
    cause: Cause,
    procs: u8,
    affinity: crate::Affinity,
}

impl Act {
    pub(crate) fn new(actions: Actions, moment: Moment) -> Self {
        Self { list: actions.0, next: 0, moment, is_late: false, joined: None, centre: None }
    }
}

impl Delayed {
    pub(crate) fn lineage(&self) -> Lineage {
        Lineage {
            cause: self.cause,
            procs: self.procs,
            affinity: self.affinity,
            ..Lineage::default()
        }
    }
}

/// Runs the next action, and queues the rest behind what that asks for.
pub(crate) fn perform(sim: &mut Sim<'_>, mut act: Act) {
    let actions = &sim.rules[act.list].actions;
    let Some(action) = actions.get(act.next as usize) else { return };
    act.next += 1;
    let (view, work) = sim.split();
    let frame = act.moment.frame();
    let scope = view.scope(&frame);
    let wait = match &action.kind {
        ActionKind::Wait { ticks: length } if scope.allows(&action.when) => length.ticks(&scope),
        ActionKind::Wait { .. } => 0,
        _ if act.joined.is_some_and(|victim| action.joins_hit(victim)) => 0,
        _ => {
            action.ask(&act, &scope, work);
            0
        }
    };
    if matches!(action.kind, ActionKind::Wait { .. }) {
        act.joined = None;
    }
    if act.next as usize == actions.len() {
        return;
    }
    if wait == 0 {
        return sim.work.once_done(Intent::Act(act));
    }
    // Its doer may be gone when it goes on, and with that the way to its player or its owner.
    let (view, cast) = (sim.view(), act.moment.cast);
    let answerable = view.present(cast.agent).map(|agent| view.credit(agent));
    act.moment.cast.credit = cast.credit.or(answerable.filter(|it| it.actor() != cast.agent));
    let (due, Lineage { cause, procs, affinity, .. }) =
        (sim.state.tick.after(wait), sim.work.lineage);
    let delayed = &mut sim.state.delayed;
    if delayed.len() >= sim.rules.settings().waiting_actions as usize {
        return sim.report_cut();
    }
    let at = delayed.partition_point(|other| other.due <= due);
    delayed.insert(at, Delayed { due, act: Act { is_late: true, ..act }, cause, procs, affinity });
}

impl Action {
    fn ask(&self, act: &Act, scope: &Scope<'_>, work: &mut Work) {
        let view = scope.view;
        let mut ask_for = |target: Option<ActorId>, moment: &Moment| {
            let frame = moment.frame().aimed_at(target);
            let (scope, is_dead) =
                (view.scope(&frame), target.is_some_and(|it| !view.is_alive(it)));

            if (!(act.is_late && is_dead) || self.kind.suits_the_dead()) && scope.allows(&self.when)
            {
                self.kind.lower(&scope, self.site, work);
            }
        };
        match &self.to {
            Selector::One(subject) => ask_for(scope.who(*subject), &act.moment),
            Selector::Many(search) => {
                let (mut found, mut moment) = (Found::new(), act.moment.clone());
                let mut frame = *scope.frame;
                frame.cast.point = act.centre.or(frame.cast.point);
                search.run(&view.scope(&frame), self.site, &mut found);
                for (index, contact) in found.iter().enumerate() {
                    moment.values.set(ValueKey::INDEX, index as f32);
                    ask_for(Some(contact.actor), &moment);
                }
            }
        }
    }
}

impl ActionKind {
    /// Whether it is meant for the dead, or needs only their place.
    fn suits_the_dead(&self) -> bool {
        use ActionKind::*;
        matches!(
            self,
            Revive { .. }
                | Respawn { .. }
                | Despawn
                | Spawn(_)
                | PlaceZone { .. }
                | Explode { .. }
                | DropLoot { .. }
        )
    }

    fn lower(&self, scope: &Scope<'_>, site: Site, work: &mut Work) {
        let command = match scope.who(Subject::Target) {
            Some(target) => self.done_to(target, scope, work),
            None => None,
        };
        if let Some(command) = command.or_else(|| self.done_at(scope, site, work)) {
            work.react(command);
        }
    }

    /// The command for an action that needs somebody to be done to.
    fn done_to(&self, actor: ActorId, scope: &Scope<'_>, work: &mut Work) -> Option<Command> {
        let (view, by) = (scope.view, scope.agent());
        // A command that carries no credit names whoever answers for it, if that is not its doer.
        let credit =
            scope.frame.cast.credit.filter(|&it| by.is_none_or(|by| view.credit(by) != it));
        let answerable = credit.and_then(|credit| view.credited(credit)).or(by);
        let whole = |number: &crate::formulas::Number| number.value(scope) as u16;
        Some(match self {
            Self::Damage(spec) => spec.hit(actor, scope).into(),
            Self::Heal(spec) => spec.heal(actor, scope).into(),
            Self::ApplyEffect { effect, level, stacks, values } => {
                let level = level.as_ref().map_or(scope.level(), |level| level.value(scope));
                let application = Application::from_scope(actor, effect.0, scope).at_level(level);
                application
                    .stacks(Some(whole(stacks)).filter(|&it| it > 0)?)
                    .with_values(values.evaluate(scope))
                    .into()
            }
            Self::RemoveEffect { effect, stacks, own } => {
                let from = if *own { Some(scope.frame.cast.agent?) } else { None };
                let which = from
                    .map_or(EffectFilter::Effect(*effect), |by| EffectFilter::From(*effect, by));
                Command::RemoveEffect { actor, which, stacks: stacks.as_ref().map(whole) }
            }
            Self::Cleanse { tags, count } => {
                let most = count.as_ref().map_or(usize::MAX, |count| whole(count).into());
                view.cleansed(actor, tags).take(most).for_each(|grant| {
                    work.react(Command::RemoveEffect {
                        actor,
                        which: EffectFilter::Instance(grant),
                        stacks: None,
                    });
                });
                return None;
            }
            Self::Shorten { effect, by } => {
                Command::Shorten { actor, which: (*effect).into(), ticks: by.ticks(scope) }
            }
            Self::Lengthen { effect, by } => {
                Command::Lengthen { actor, which: (*effect).into(), ticks: by.ticks(scope) }
            }
            Self::ChangeResource(change) => Command::ChangeResource {
                actor,
                stat: change.stat.0,
                change: change.change.value(scope),
                by: answerable,
            },
            Self::SetResource { stat, value } => Command::SetResource {
                actor,
                stat: stat.0,
                value: value.value(scope),
                by: answerable,
            },
            Self::ChangeBase { stat, change } => {
                Command::ChangeBase { actor, stat: stat.0, change: change.value(scope) }
            }
            Self::Kill => Command::Kill { actor, by: answerable },
            Self::Revive { fraction } => Command::Revive { actor, fraction: fraction.value(scope) },
            Self::Respawn { near } => {
                Command::Respawn { actor, at: view.position(near.and_then(|it| scope.who(it))) }
            }
            Self::GrantAbility { ability, level } => {
                let (ability, level) = (*ability, level.value(scope));
                let is_known =
                    |held: &Held| held.origin == Origin::Learned(ability) && held.level >= level;
                view.state
                    .held
                    .find(actor, is_known)
                    .is_none()
                    .then_some(Command::GrantAbility { actor, ability, level })?
            }
            Self::RevokeAbility { ability } => Command::RevokeAbility { actor, ability: *ability },
            Self::Bind { input, ability } => {
                Command::Bind { actor, input: *input, ability: *ability }
            }
            Self::AdvanceClock { clock } => Command::AdvanceClock { actor, clock: *clock },
            Self::ChangeItemResource { resource, change, slot } => {
                let slot = scope.slot_with(actor, *resource, *slot)?;
                Command::ChangeItemResource {
                    actor,
                    slot,
                    resource: *resource,
                    change: change.value(scope),
                }
            }
            Self::ChangeScore { score, change, towards } => {
                let towards = towards.map_or(by, |it| scope.who(it))?;
                Command::ChangeScore { actor, score: *score, towards, change: change.value(scope) }
            }
            Self::SetScore { score, value, towards } => {
                let towards = towards.map_or(by, |it| scope.who(it))?;
                Command::SetScore { actor, score: *score, towards, value: value.value(scope) }
            }
            Self::Despawn => Command::Despawn { actor },
            Self::Knockback { speed, lift } => {
                let from = view.position(scope.who(Subject::Direct).or(by));
                let push = view.push(actor, from, speed.value(scope), lift.value(scope))?;
                work.then(Intent::Request(RequestKind::Knockback {
                    actor,
                    velocity: push,
                    by,
                    blast: false,
                }));
                return None;
            }
            Self::Activate { ability } => Activation::new(by?, *ability).at(actor).into(),
            Self::Interrupt { tags } => {
                let runs = view.state.runs.rows(actor).iter();
                runs.filter(|run| tags.accepts(&view.rules[run.ability].tags))
                    .for_each(|run| work.react(Command::Interrupt { actor, ability: run.ability }));
                return None;
            }
            Self::RefundCooldown { ability, by } => {
                Command::RefundCooldown { actor, ability: *ability, ticks: by.ticks(scope) }
            }
            Self::ResetCooldown { ability } => Command::ResetCooldown { actor, ability: *ability },
            Self::SetRelation { relation, lasts } => {
                let ticks = lasts.as_ref().map(|lasts| lasts.ticks(scope));
                Command::SetRelation { actor, towards: by?, relation: Some(*relation), ticks }
            }
            Self::DropLoot { table } => {
                Command::DropLoot { table: *table, from: actor, by: answerable }
            }
            Self::Raise { event, values } => {
                Command::Raise { actor, event: *event, by, values: values.evaluate(scope) }
            }
            _ => return None,
        })
    }

    /// The command for an action that a place is enough for.
    fn done_at(&self, scope: &Scope<'_>, site: Site, work: &mut Work) -> Option<Command> {
        let (view, by, target) = (scope.view, scope.agent(), scope.who(Subject::Target));
        let place = |at_point: bool| match at_point {
            true => scope.point().or_else(|| view.position(target)),
            false => view.position(target).or(scope.point()),
        };
        Some(match self {
            Self::Spawn(spec) => {
                spec.ask(scope, place(spec.at_point), site, work);
                return None;
            }
            Self::PlaceZone { zone, at_point, values } => {
                let facing = by.and_then(|by| view.pose(by)).map(|pose| pose.facing());
                let placing = Placing::from_scope(zone.0, place(*at_point)?, scope);
                let placing = placing.facing(facing.unwrap_or(crate::Vec3::FORWARD));
                placing.with_values(values.evaluate(scope)).into()
            }
            Self::Explode { explosion, at_point, spares_target } => {
                let mut explosion = Explosion::new(*explosion, place(*at_point)?).by(by);
                (explosion.credit, explosion.level) = (scope.credit(), scope.level());
                explosion.sparing(target.filter(|_| *spares_target)).into()
            }
            Self::Cue { cue, values, range } => {
                let mut cue = Cue::new(*cue).by(by).on(target).with_values(values.evaluate(scope));
                cue.range = range.as_ref().map(|range| range.value(scope));
                cue.point = scope.point().filter(|_| target.is_none());
                cue.into()
            }
            Self::Noise { loudness } => {
                Command::Noise { by, at: place(false), loudness: extent(loudness.value(scope)) }
            }
            Self::Request { request, values } => {
                let values = view.rules[*request].values.complete(&values.evaluate(scope), scope);
                let kind = RequestKind::Custom {
                    request: *request,
                    by,
                    to: target,
                    at: place(true),
                    values,
                };
                work.request(view.rules[*request].affinity, kind);
                return None;
            }
            Self::Native(native) => {
                native.run(scope, &mut Sink::new(scope, work));
                return None;
            }
            _ => return None,
        })
    }
}

impl SpawnSpec {
    fn ask(&self, scope: &Scope<'_>, centre: Option<Vec3>, site: Site, work: &mut Work) {
        let (view, by, count) =
            (scope.view, scope.agent(), (self.count.value(scope) as usize).min(1024));
        let cast = &scope.frame.cast;
        let owner = cast.agent.filter(|_| self.owned);
        // What a leftover has applied or placed names no doer, only whose side it is on.
        let left_by = cast.credit.filter(|_| self.owned && owner.is_none());
        let faction = left_by.and_then(|it| view.side(it)).or(self.faction);
        let pose = scope.who(Subject::Target).and_then(|target| view.pose(target));
        let (facing, mut moment) =
            (pose.map_or(Vec3::FORWARD, |pose| pose.facing()), scope.moment());
        for index in 0..count {
            moment.values.set(ValueKey::INDEX, index as f32);
            let frame = moment.frame();
            let scope = &view.scope(&frame);
            let spawn = Spawn::new(self.archetype).owned_by(owner);
            let spawn = faction.into_iter().fold(spawn, Spawn::in_faction);
            let spawn =
                self.level.iter().fold(spawn, |spawn, level| spawn.at_level(level.value(scope)));
            let mut spawn = self
                .stats
                .iter()
                .fold(spawn, |spawn, (stat, it)| spawn.with_stat(*stat, it.value(scope)));
            let out =
                facing.turned(self.angle_deg.value(scope) + 360.0 * index as f32 / count as f32);
            spawn.place = centre.map(|centre| centre + out * extent(self.distance.value(scope)));
            spawn.durable = Some(mix(view.draw_bits(by, site), site.0));
            spawn.lasts = self.lasts.as_ref().map(|lasts| lasts.ticks(scope));
            work.react(spawn.into());
        }
    }
}
