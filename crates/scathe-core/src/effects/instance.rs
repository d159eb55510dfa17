//! An effect on an actor, and how it is read.

use scathe_data::Schema;
use serde::{Deserialize, Serialize};

use super::def::TimerAudience;
use crate::actions::Lineage;
use crate::formulas::{Cast, Frame};
use crate::grants::{GrantId, Held, Origin};
use crate::time::Fine;
use crate::world::View;
use crate::{ActorId, Cause, ClockId, Credit, EffectId, TagQuery};

/// One effect on one actor. An actor's are kept oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Instance {
    pub effect: EffectId,
    pub grant: GrantId,
    pub status: EffectStatus,
    pub stacks: u16,
    /// How many of its charges are gone.
    pub spent: u16,
    pub level: f32,
    pub potency: f32,
    /// The points left in its ward.
    pub ward: f32,
    pub rate: f32,
    pub source: Option<ActorId>,
    pub credit: Option<Credit>,
    /// The zone that keeps it here.
    pub claim: Option<Claim>,
    /// When it was applied, in the unit that the settings choose for triggers.
    pub since: u32,
    /// Whether it was there before that, and was only renewed then.
    pub is_renewed: bool,
    /// Whether it is the cooldown of an ability or a proc.
    pub is_cooldown: bool,
    /// How many procs led to it.
    pub procs: u8,
    /// The clock that its times are on. Without one, they are on the world's.
    pub clock: Option<ClockId>,
    /// On its own clock.
    pub ends: Fine,
    /// How many ticks one stack lasts at a rate of 1, or `u32::MAX` for ever.
    pub ticks: u32,
    /// When it next bites. While it is not active, how long until then.
    pub bites: Fine,
    /// The length of the period under way.
    pub period: Fine,
}

/// A zone's hold on an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub zone: ActorId,
    /// Whether it works beside another zone's claim to the same effect.
    pub stacks: bool,
}

/// Whether an effect is working.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EffectStatus {
    /// It is.
    Active,
    /// Its ongoing condition does not hold.
    Paused,
    /// A more potent one of its group is.
    Dormant,
}

/// Which of an actor's effects a command is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EffectFilter {
    /// Every instance of this effect.
    Effect(EffectId),
    /// Those of this effect that this actor applied.
    From(EffectId, ActorId),
    /// One instance.
    Instance(GrantId),
    /// Those whose asset tags have this tag or one below it.
    Tagged(crate::TagId),
}

impl From<EffectId> for EffectFilter {
    fn from(effect: EffectId) -> Self {
        Self::Effect(effect)
    }
}

impl EffectFilter {
    pub(crate) fn check(self, rules: &crate::Rules) -> Result<(), crate::Refusal> {
        match self {
            Self::Effect(effect) | Self::From(effect, _) => rules.check(effect).map(drop),
            Self::Tagged(tag) => rules.check(tag).map(drop),
            Self::Instance(_) => Ok(()),
        }
    }

    pub(super) fn accepts(self, instance: &Instance, rules: &crate::Rules) -> bool {
        match self {
            Self::Effect(effect) => instance.effect == effect,
            Self::From(effect, source) => {
                (instance.effect, instance.source) == (effect, Some(source))
            }
            Self::Instance(grant) => instance.grant == grant,
            Self::Tagged(tag) => rules[tag].family().is_in(&rules[instance.effect].asset_tags),
        }
    }
}

/// An effect on an actor, as a game shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectInstance {
    /// The effect.
    pub effect: EffectId,
    /// What tells it from the actor's other instances.
    pub id: GrantId,
    /// Who applied it.
    pub source: Option<ActorId>,
    /// Whether it is working.
    pub status: EffectStatus,
    /// Its level.
    pub level: f32,
    /// Its stacks.
    pub stacks: u16,
    /// The charges that it has left, if it has charges.
    pub charges: Option<u16>,
    /// The points left in its ward.
    pub ward: f32,
    /// The ticks, or steps of its clock, until it ends or sheds a stack. An endless one has none.
    pub left: Option<u32>,
    /// How long it lasted in all when it was last applied.
    pub length: Option<u32>,
}

impl Instance {
    #[inline]
    pub(crate) fn cast(&self, holder: ActorId) -> Cast {
        let (level, stacks) = (self.level, f32::from(self.stacks));
        Cast { level, stacks, credit: self.credit, ..Cast::done_to(holder, self.source) }
    }

    #[inline]
    pub(crate) fn frame(&self, holder: ActorId) -> Frame<'static> {
        Frame::of(self.cast(holder)).holding(holder, self.grant)
    }

    /// Puts what it asks for in the course of `outer` down to it, and to the procs that led to it.
    #[inline]
    pub(super) fn lineage(&self, outer: Lineage) -> Lineage {
        Lineage { cause: Cause::Effect(self.effect), procs: outer.procs.max(self.procs), ..outer }
    }

    /// Whether its time is up, or it has a bite to make, at the world's `now`. If not, nothing of it is due.
    #[inline]
    pub(super) fn may_be_due(&self, now: Fine) -> bool {
        self.ends <= now || self.bites <= now || self.clock.is_some()
    }

    #[inline]
    pub(crate) fn held(&self) -> Held {
        let held = Held::new(self.grant, Origin::Effect(self.effect), self.source, self.level);
        Held { stacks: self.stacks, ..held }
    }

    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.status == EffectStatus::Active
    }

    /// Whether its numbers are such as the rules could have given it.
    pub(crate) fn is_sound(&self) -> bool {
        let are_finite =
            [self.level, self.potency, self.ward, self.rate].into_iter().all(f32::is_finite);
        are_finite
            && self.rate > 0.0
            && self.ward >= 0.0
            && self.stacks > 0
            && self.period > Fine::ZERO
    }

    pub(super) fn length(&self) -> Fine {
        if self.ticks == u32::MAX { Fine::NEVER } else { Fine::whole(self.ticks) }
    }

    /// `length` of its own time, as time on its clock.
    #[inline]
    pub(super) fn hurried(&self, length: Fine) -> Fine {
        if self.rate == 1.0 { length } else { length.hurried(f64::from(self.rate)) }
    }

    /// The moment on its clock at which something about it is next due.
    #[inline]
    pub(crate) fn due(&self) -> Fine {
        if self.is_active() { self.ends.min(self.bites) } else { self.ends }
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn instance(&self, actor: ActorId, grant: GrantId) -> Option<&'a Instance> {
        self.state.effects.find(actor, |instance| instance.grant == grant)
    }

    pub(crate) fn instances(
        &self,
        actor: ActorId,
        effect: EffectId,
    ) -> impl Iterator<Item = &'a Instance> + use<'a> {
        self.state.effects.rows(actor).iter().filter(move |instance| instance.effect == effect)
    }

    #[inline]
    pub(crate) fn stacks(&self, actor: ActorId, effect: EffectId) -> u32 {
        self.instances(actor, effect).map(|instance| u32::from(instance.stacks)).sum()
    }

    pub(crate) fn ticks_left(&self, actor: ActorId, effect: EffectId) -> Option<u32> {
        let ends = self.instances(actor, effect).map(|instance| instance.ends).max()?;
        Some(ends.due().since(self.now_on(actor, self.rules[effect].clock)))
    }

    pub(crate) fn charges_left(&self, actor: ActorId, effect: EffectId) -> u32 {
        self.instances(actor, effect)
            .filter_map(|it| self.describe(actor, it).charges)
            .map(u32::from)
            .sum()
    }

    /// The points of an instance's ward before it has soaked any.
    #[inline]
    pub(super) fn full_ward(&self, holder: ActorId, instance: &Instance) -> f32 {
        let Some(ward) = &self.rules[instance.effect].ward else { return 0.0 };
        scathe_expr::math::clamp(
            ward.amount.for_all_stacks(&self.scope(&instance.frame(holder))),
            0.0,
            1e30,
        )
    }

    pub(crate) fn ward(&self, actor: ActorId) -> f32 {
        let active = self.state.effects.rows(actor).iter().filter(|instance| instance.is_active());
        active.fold(0.0, |points, instance| points + instance.ward)
    }

    /// The instances that a cleanse of `tags` removes.
    pub(crate) fn cleansed<'q>(
        &self,
        actor: ActorId,
        tags: &'q TagQuery,
    ) -> impl Iterator<Item = GrantId> + use<'a, 'q> {
        let (rules, rows) = (self.rules, self.state.effects.rows(actor).iter());
        // An effect with no tags is not described, so not even `none: [..]` can mean it.
        let matches = move |own: &[_]| !own.is_empty() && tags.accepts(own);
        rows.filter(move |it| matches(&rules[it.effect].asset_tags)).map(|instance| instance.grant)
    }

    /// What triggers compare to ignore the tick or the command that applied an instance.
    #[inline]
    pub(crate) fn stamp(&self) -> u32 {
        (if self.rules.settings().triggers_by_command() {
            self.state.commands
        } else {
            self.state.tick.0
        }) as u32
    }

    /// Whether `grant` is an instance that is too new to answer what is happening.
    pub(crate) fn is_fresh(&self, actor: ActorId, grant: GrantId) -> bool {
        self.instance(actor, grant)
            .is_some_and(|instance| instance.since == self.stamp() && !instance.is_renewed)
    }

    pub(crate) fn describe(&self, actor: ActorId, instance: &Instance) -> EffectInstance {
        let Instance { effect, source, status, level, stacks, ward, .. } = *instance;
        let (def, is_timed) = (&self.rules[effect], instance.ends != Fine::NEVER);
        let frame = instance.frame(actor);
        let charges = def.removal.iter().find_map(|removal| removal.charges(&self.scope(&frame)));
        EffectInstance {
            effect,
            id: instance.grant,
            source,
            status,
            level,
            stacks,
            charges: charges.map(|count| count.saturating_sub(instance.spent)),
            ward,
            left: is_timed.then(|| instance.ends.due().since(self.now_on(actor, def.clock))),
            length: (instance.length() != Fine::NEVER)
                .then(|| instance.hurried(instance.length()).rounded()),
        }
    }

    pub(crate) fn shows_timer(&self, actor: ActorId, instance: &Instance, viewer: Credit) -> bool {
        match self.rules[instance.effect].ui.as_ref().map(|ui| ui.timer) {
            None | Some(TimerAudience::Nobody) => false,
            Some(TimerAudience::Everyone) => true,
            Some(TimerAudience::SourceOwner) if instance.credit == Some(viewer) => true,
            Some(_) => self.credit(actor) == viewer,
        }
    }
}
