//! How effects end.

use scathe_data::{Decoder, Node, Schema, Shape};
use scathe_expr::math;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::def::SpreadOn;
use super::{EffectFilter, Instance, bite, stacking, status};
use crate::actions::{Intent, Signal, SignalKind, Topic, Trigger};
use crate::actors::Interest;
use crate::formulas::{Condition, Number, Scope};
use crate::grants::{self, GrantId, Watch};
use crate::world::{Sim, View};
use crate::{ActorId, Cue, CuePhase, EventKind, Sink, TagQuery, cues};

/// What an instance has spent once its last charge is gone.
const ALL_CHARGES: u16 = u16::MAX;

/// Why an effect ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EffectEnd {
    /// Its time ran out.
    Expired,
    /// A command, an action or a cleanse removed it.
    Removed,
    /// Something in its `removal` happened.
    Triggered,
    /// Its charges, its ward or its stacks were used up.
    Spent,
    /// A newer or more potent one took its place.
    Replaced,
    /// Its holder died.
    Died,
    /// Its holder was despawned.
    Despawned,
}

/// What ends an effect early: one of these, or any trigger.
#[derive(Debug)]
pub(crate) struct Removal(Ending);

/// What ends an effect early. Any trigger may stand here too.
#[derive(Debug, Schema)]
#[schema(name = "Removal")]
enum Ending {
    /// Its source dies or is gone.
    SourceDied,
    /// Its source is despawned.
    SourceGone,
    /// Its holder's tags match.
    Tags(TagQuery),
    /// This holds.
    When(#[schema(context = "watched")] Condition),
    /// Its charges are used up.
    Charges {
        /// How many it has.
        #[schema(min = 1, context = "watched")]
        count: Number,
        /// What uses one. A hook that says `spend` uses one too.
        spent_on: Option<Trigger>,
        /// One is used only if this holds.
        #[schema(context = "reaction")]
        when: Option<Condition>,
    },
    /// A trigger is set off.
    On {
        /// The trigger.
        trigger: Trigger,
        /// It counts only if this holds.
        #[schema(context = "reaction")]
        when: Option<Condition>,
    },
}

impl Schema for Removal {
    fn shape() -> Shape {
        Shape::Either(&[Ending::shape, Trigger::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        let ending = match Trigger::shape() {
            Shape::Choice(triggers) if triggers.names().any(|name| node.is_named(name)) => {
                Ending::On { trigger: Trigger::decode(node, cx)?, when: None }
            }
            _ => Ending::decode(node, cx)?,
        };
        if matches!(ending, Ending::Charges { spent_on: None, when: Some(_), .. }) {
            cx.invalid(node.at("when"), "there is no trigger for this to narrow", "add `spent_on`");
        }
        let removal = Self(ending);
        if removal.trigger().is_some_and(|(trigger, _)| matches!(trigger, Trigger::Interval(_))) {
            cx.invalid(node, "an interval cannot end an effect", "give the effect a duration");
        }
        Some(removal)
    }
}

impl Removal {
    fn trigger(&self) -> Option<(&Trigger, &Option<Condition>)> {
        match &self.0 {
            Ending::Charges { spent_on: Some(trigger), when, .. }
            | Ending::On { trigger, when } => Some((trigger, when)),
            _ => None,
        }
    }

    pub(super) fn watch(&self) -> Watch {
        match &self.0 {
            Ending::SourceDied | Ending::SourceGone => Watch::SOURCE,
            Ending::Tags(_) => Watch { holder: true, ..Watch::default() },
            Ending::When(condition) => Watch { holder: true, ..Watch::of(condition.number()) },
            Ending::Charges { .. } | Ending::On { .. } => Watch::default(),
        }
    }

    pub(super) fn interest(&self) -> Interest {
        self.trigger().map_or(Interest::NONE, |(trigger, _)| Interest::signals(trigger.kind()))
    }

    pub(super) fn counts_charges(&self) -> bool {
        matches!(self.0, Ending::Charges { .. })
    }

    pub(super) fn is_spent_only_by_hooks(&self) -> bool {
        matches!(self.0, Ending::Charges { spent_on: None, .. })
    }

    pub(super) fn charges(&self, scope: &Scope<'_>) -> Option<u16> {
        let Ending::Charges { count, .. } = &self.0 else { return None };
        Some(count.value(scope) as u16)
    }

    /// Whether the state of things ends `instance`.
    pub(super) fn is_met(&self, view: View<'_>, holder: ActorId, instance: &Instance) -> bool {
        match &self.0 {
            Ending::SourceDied => instance.source.is_some_and(|source| !view.is_alive(source)),
            Ending::SourceGone => instance.source.is_some_and(|source| !view.exists(source)),
            Ending::Tags(query) => view.matches(holder, query),
            Ending::When(condition) => condition.holds(&view.scope(&instance.frame(holder))),
            Ending::Charges { .. } | Ending::On { .. } => false,
        }
    }
}

/// Lets the effects of an actor answer a signal, by ending or by spending a charge.
pub(crate) fn hear(sim: &mut Sim<'_>, signal: &Signal) {
    let (view, holder, frame) = (sim.view(), signal.to, signal.moment.frame());
    let mut answers = SmallVec::<[(GrantId, bool); 4]>::new();
    for instance in view.state.effects.rows(holder) {
        let def = &view.rules[instance.effect];
        if !def.interest.has(Interest::signals(signal.kind))
            || !instance.is_active()
            || view.is_fresh(holder, instance.grant)
            || sim.work.renewed.contains(&(holder, instance.grant))
        {
            continue;
        }
        let frame = instance.held().within(holder, &frame);
        let scope = view.scope(&frame);
        let is_set_off = |removal: &&Removal| {
            removal.trigger().is_some_and(|(on, when)| {
                on.answers(signal.kind, signal.topic, &scope) && scope.allows(when)
            })
        };
        let set_off = def.removal.iter().filter(is_set_off);
        answers.extend(
            set_off.map(|removal| (instance.grant, matches!(removal.0, Ending::Charges { .. }))),
        );
    }
    for (grant, is_charge) in answers {
        if !is_charge {
            end(sim, holder, grant, EffectEnd::Triggered);
        } else if !spend_spare_charge(sim, holder, grant) {
            end(sim, holder, grant, EffectEnd::Spent);
        }
    }
}

/// Uses one of an instance's charges, and says whether it had one besides its last.
fn spend_spare_charge(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId) -> bool {
    let view = sim.view();
    let spare = view
        .instance(holder, grant)
        .filter(|it| view.describe(holder, it).charges > Some(1))
        .copied();
    spare
        .inspect(|it| status::store(sim, holder, Instance { spent: it.spent + 1, ..*it }))
        .is_some()
}

/// Uses one of an instance's charges. One that has none has only itself to spend.
pub(crate) fn spend_charge(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId) {
    if !spend_spare_charge(sim, holder, grant) {
        let instance = sim.state.effects.find_mut(holder, |it| it.grant == grant);
        instance.into_iter().for_each(|it| it.spent = ALL_CHARGES);
        use_up(sim, holder, grant);
    }
}

/// Ends an instance that was used up, unless what answered that has filled it again.
pub(crate) fn end_if_used_up(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId) {
    let is_used_up = |it: &Instance| {
        it.spent == ALL_CHARGES || (sim.rules[it.effect].ward.is_some() && it.ward <= 0.0)
    };
    if sim.view().instance(holder, grant).is_some_and(is_used_up) {
        end(sim, holder, grant, EffectEnd::Spent);
    }
}

/// Ends an instance that has been used up, once its procs have heard of what used it.
fn use_up(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId) {
    match sim
        .state
        .held
        .find_mut(holder, |held| held.grant == grant && held.interest.has(Interest::SIGNALS))
    {
        Some(held) => {
            held.interest =
                held.interest.only(Interest::SIGNALS | Interest::WATCHES | Interest::AURAS);
            sim.work.then(Intent::Retire(holder, grant));
        }
        None => end(sim, holder, grant, EffectEnd::Spent),
    }
}

/// Takes points from an instance's ward, and ends it if they were its last.
pub(crate) fn soak(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId, points: f32) {
    let Some(instance) = sim.state.effects.find_mut(holder, |it| it.grant == grant) else { return };
    instance.ward -= points;
    if instance.ward <= 0.0 {
        use_up(sim, holder, grant);
    }
    sim.touch(holder);
}

/// Takes stacks from an instance that has more than that.
pub(super) fn shed(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId, stacks: u16) {
    let Some(instance) = status::stand_down(sim, holder, grant) else { return };
    let stacks = instance.stacks - stacks;
    let fewer = Instance { stacks, ..instance };
    let ward = math::min(instance.ward, sim.view().full_ward(holder, &fewer));
    status::take_place(sim, holder, Instance { ward, ..fewer });
    sim.emit(EventKind::EffectShed { actor: holder, effect: instance.effect, stacks });
}

/// The instances on `holder` that `which` accepts, oldest first.
pub(crate) fn chosen(
    view: View<'_>,
    holder: ActorId,
    which: EffectFilter,
) -> SmallVec<[GrantId; 8]> {
    let rows = view.state.effects.rows(holder).iter();
    rows.filter(|instance| which.accepts(instance, view.rules))
        .map(|instance| instance.grant)
        .collect()
}

/// Removes stacks, or all, from the instances that `which` accepts. Gives how many went.
pub(crate) fn remove(
    sim: &mut Sim<'_>,
    holder: ActorId,
    which: EffectFilter,
    stacks: Option<u16>,
) -> u32 {
    let (wanted, mut removed) = (stacks.map_or(u32::MAX, u32::from), 0);
    for grant in chosen(sim.view(), holder, which) {
        let Some(has) = sim.view().instance(holder, grant).map(|it| u32::from(it.stacks)) else {
            continue;
        };
        let taken = has.min(wanted - removed);
        if taken == has {
            end(sim, holder, grant, EffectEnd::Removed);
        } else if taken > 0 {
            shed(sim, holder, grant, taken as u16);
        }
        removed += taken;
    }
    removed
}

/// Ends the effects that death or a despawn takes.
pub(crate) fn end_all(sim: &mut Sim<'_>, holder: ActorId, why: EffectEnd) {
    let rules = sim.rules;
    let goes = |it: &Instance| why != EffectEnd::Died || !rules[it.effect].survives_death;
    while let Some(&instance) = sim.state.effects.find(holder, goes) {
        if why == EffectEnd::Died {
            bite::spread(sim, holder, &instance, SpreadOn::Death);
        }
        end(sim, holder, instance.grant, why);
    }
}

/// Removes each instance whose effect is `unwanted`.
pub(crate) fn end_where(
    sim: &mut Sim<'_>,
    holder: ActorId,
    unwanted: impl Fn(&super::EffectDef) -> bool,
) {
    let rules = sim.rules;
    while let Some(instance) = sim.state.effects.find(holder, |it| unwanted(&rules[it.effect])) {
        end(sim, holder, instance.grant, EffectEnd::Removed);
    }
}

/// Ends an instance. Ending it again does nothing.
pub(crate) fn end(sim: &mut Sim<'_>, holder: ActorId, grant: GrantId, why: EffectEnd) {
    let Some(instance) = sim.state.effects.take(holder, |it| it.grant == grant) else { return };
    let (effect, def) = (instance.effect, &sim.rules[instance.effect]);
    let (view, work) = sim.split();
    let frame = instance.frame(holder);
    let scope = view.scope(&frame);
    work.descended(instance.lineage(work.lineage), |work| {
        def.on_expire
            .filter(|_| why == EffectEnd::Expired)
            .inspect(|&actions| work.act(actions, scope.moment()));
        def.on_remove
            .filter(|_| why != EffectEnd::Despawned)
            .inspect(|&actions| work.act(actions, scope.moment()));
        def.parts.iter().for_each(|part| part.on_remove(&scope, &mut Sink::new(&scope, work)));
    });
    grants::revoke_effect(sim, holder, grant, effect);
    grants::unfollow(sim, holder, grant, instance.source, def.watch);
    sim.state.drop_values(holder, grant);
    sim.state.extensions.drop_grant(holder, grant);
    sim.emit(EventKind::EffectEnded { actor: holder, effect, why });
    if let Some(cue) = def.cue {
        cues::play(sim, Cue::new(cue).by(instance.source).on(holder), CuePhase::Stop);
    }
    def.diminishing.inspect(|&category| stacking::start_reset(sim, holder, category));
    status::rank_rivals(sim, holder, &instance);
    sim.touch(holder);
    if def.interest != Interest::NONE {
        sim.recount_interest(holder);
    }
    if let Some(claim) =
        instance.claim.filter(|_| matches!(why, EffectEnd::Spent | EffectEnd::Triggered))
    {
        super::claim::exhaust(sim, claim.zone, holder, effect);
    }
    if instance.is_cooldown && def.asset_tags.is_empty() {
        return;
    }
    sim.raise(holder, SignalKind::EffectEnded, |kind| {
        Signal::new(kind, holder, instance.cast(holder))
            .about(Topic::Effect(effect))
            .tagged(&def.asset_tags)
    });
}
