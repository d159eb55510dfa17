//! Hooks: what either side of a hit or a heal has to say about it.

use scathe_data::{Decoder, Id, Node, Record, Schema, Shape};
use scathe_expr::math;
use smallvec::SmallVec;

use super::strike::{Change, Portion, Strike};
use super::{Heal, Hit, StepResult};
use crate::actions::{Actions, Lineage, Work};
use crate::actors::Interest;
use crate::effects::Decode;
use crate::formulas::{Condition, Defaults, Number, Scope, declaring};
use crate::grants::{Held, Origin};
use crate::stats::Resource;
use crate::world::View;
use crate::{ActorId, Cause, DamageTypeId, Rules, TagId};

/// Hooks that several records share.
#[derive(Debug, Schema)]
#[schema(name = "DamageHooks", around = Self::around)]
pub(crate) struct HookSetDef {
    /// The values that they read from hits, each with its default.
    #[schema(name = "values")]
    _values: Defaults,
    /// The hooks.
    #[schema(required)]
    hooks: Vec<HookDef>,
}

impl Record for HookSetDef {
    const REGISTRY: &'static str = "damage_hooks";
    const NOUN: &'static str = "set of damage hooks";
}

impl HookSetDef {
    fn around(node: &Node, cx: &mut Decoder<'_>, decode: Decode<Self>) -> Option<Self> {
        declaring(node, cx, decode)
    }
}

/// One hook written in place, or the key of a set.
#[derive(Debug)]
pub(crate) enum HookSet {
    One(Box<HookDef>),
    Named(Id<HookSetDef>),
}

impl Schema for HookSet {
    fn shape() -> Shape {
        Shape::Either(&[Id::<HookSetDef>::shape, HookDef::shape])
    }

    fn decode(node: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        match node.as_str() {
            Some(_) => Id::decode(node, cx).map(Self::Named),
            None => Box::decode(node, cx).map(Self::One),
        }
    }
}

impl HookSet {
    /// Only a hook that is written inside its effect can.
    pub(crate) fn spends(&self) -> bool {
        matches!(self, Self::One(hook) if hook.spend)
    }

    pub(crate) fn hooks<'a>(&'a self, rules: &'a Rules) -> &'a [HookDef] {
        match self {
            Self::One(hook) => std::slice::from_ref(hook),
            Self::Named(set) => &rules[*set].hooks,
        }
    }
}

/// Something that its holder does to a hit or a heal. `v.level` and `v.stacks` are its giver's.
#[derive(Debug, Schema)]
#[schema(name = "DamageHook", context = "damage", check = Self::check)]
pub(crate) struct HookDef {
    /// When it runs.
    pub stage: HookStage,
    /// Higher ones run first. Equals go by side, then archetype, effects and equipment, then as written.
    #[schema(default = "0")]
    priority: i32,
    /// The part that its holder must play.
    side: Side,
    /// It acts on the elements for which this holds.
    when: Option<Condition>,
    /// What it does.
    #[schema(default = "Nothing")]
    action: HookAction,
    /// Whether acting uses a charge of the effect that gives it, or ends one that has none.
    spend: bool,
    /// What its holder does when it has acted.
    #[schema(context = "reaction")]
    then: Option<Actions>,
}

/// When a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema)]
pub(crate) enum HookStage {
    /// As damage is built up.
    Gather,
    /// As it is cut down.
    Mitigate,
    /// Before wards and health.
    PreApply,
    /// When it is about to kill.
    PreDeath,
    /// After it has landed. `v.damage_amount` is the health lost.
    PostHit,
    /// After it has killed.
    PostKill,
    /// Before a heal. The healer is its attacker.
    PreHeal,
    /// After a heal. `v.amount` is what was restored.
    PostHeal,
}

/// The part that a hook's holder plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Schema)]
enum Side {
    /// It attacks.
    Attacker,
    /// It carries the hit, as a projectile does.
    Direct,
    /// It is at the top of the attacker's chain of owners.
    Owner,
    /// It is hit.
    Victim,
}

/// What a hook does.
#[derive(Debug, Schema)]
enum HookAction {
    /// Nothing but its `then`.
    Nothing,
    /// Adds to the amount.
    Add {
        /// How much.
        value: Number,
    },
    /// Multiplies by 1 + `value`.
    More {
        /// The share to add: -0.8 leaves a fifth.
        value: Number,
    },
    /// The same as `More`.
    Multiply {
        /// The share to add.
        value: Number,
    },
    /// Multiplies by `factor`.
    Scale {
        /// The factor.
        factor: Number,
    },
    /// Lowers the amount to at most `value`.
    Cap {
        /// The most.
        value: Number,
    },
    /// Cancels it.
    Cancel,
    /// Takes a share away, and marks the hit `core:hit.blocked`.
    Block {
        /// The share.
        #[schema(default = "1", min = 0, max = 1)]
        fraction: Number,
        /// It works only if its holder faces the hit to within this angle.
        #[schema(min = 0, max = 180)]
        max_degrees: Option<Number>,
    },
    /// Cancels the hit, and marks it `core:hit.parried`.
    Parry {
        /// It works only if its holder faces the hit to within this angle.
        #[schema(min = 0, max = 180)]
        max_degrees: Option<Number>,
    },
    /// Gives the hit a tag.
    Mark(TagId),
    /// Hits the attacker with a share of the amount. A reflection of a reflection goes no further.
    Reflect {
        /// The share.
        #[schema(min = 0)]
        fraction: Number,
        /// Its type. Left out, the hit's.
        damage_type: Option<DamageTypeId>,
    },
    /// Heals its holder by a share of the amount.
    Leech {
        /// The share.
        #[schema(min = 0)]
        fraction: Number,
        /// What it heals. Left out, health.
        resource: Option<Resource>,
    },
    /// Keeps the victim alive.
    Revive {
        /// With how much health.
        #[schema(above = 0)]
        health: Number,
    },
}

impl HookDef {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        use HookStage::*;
        let (stages, help): (&[_], _) = match self.action {
            HookAction::Nothing | HookAction::Leech { .. } => (&[self.stage], ""),
            HookAction::Revive { .. } => (&[PreDeath], "use `PreDeath`"),
            HookAction::Reflect { .. } => {
                (&[Gather, Mitigate, PreApply, PostHit, PostKill], "use `PostHit`")
            }
            HookAction::Block { .. } | HookAction::Parry { .. } => {
                (&[Gather, Mitigate, PreApply], "use `PreApply`")
            }
            _ => (
                &[Gather, Mitigate, PreApply, PreHeal],
                "use `Gather`, `Mitigate`, `PreApply` or `PreHeal`",
            ),
        };
        if !stages.contains(&self.stage) {
            cx.invalid(node.at("stage"), "this action does nothing at this stage", help);
        }
        if matches!(self.action, HookAction::Block { .. } | HookAction::Parry { .. })
            && self.side != Side::Victim
        {
            cx.invalid(node.at("side"), "only a victim can block or parry", "write `side: Victim`");
        }
        if matches!(self.action, HookAction::Nothing) && self.then.is_none() && !self.spend {
            cx.invalid(node, "this hook does nothing", "give it an `action` or a `then`");
        }
        if self.spend && !cx.shared::<crate::effects::InEffect>().0 {
            cx.invalid(
                node.at("spend"),
                "only an effect has charges to spend",
                "write this hook in an effect",
            );
        }
    }
}

/// A hook with its holder.
type Call<'a> = (&'a HookDef, ActorId, &'a Held);

impl Strike<'_> {
    #[inline]
    pub(super) fn hooks(&mut self, view: View<'_>, stage: HookStage, work: &mut Work) {
        if self.interest.has(Interest::hooks(stage)) {
            self.run_hooks(view, stage, work);
        }
    }

    /// Each actor whose hooks count, with the part that it plays.
    #[inline]
    fn sides(&self, view: View<'_>) -> [(Side, Option<ActorId>); 4] {
        let attacker = self.cast.source;
        let owner =
            attacker.and_then(|attacker| view.owner(attacker)).map(|owner| view.root(owner));
        [
            (Side::Attacker, attacker),
            (Side::Direct, self.cast.direct),
            (Side::Owner, owner),
            (Side::Victim, Some(self.victim)),
        ]
    }

    /// What any of the actors in it have that could concern it.
    #[inline]
    pub(super) fn gather_interest(&mut self, view: View<'_>) {
        for (_, actor) in self.sides(view) {
            self.interest |= actor.map_or(Interest::NONE, |actor| view.interest(actor));
        }
    }

    #[inline(never)]
    fn run_hooks(&mut self, view: View<'_>, stage: HookStage, work: &mut Work) {
        let no_hooks = view.rules.core().no_hooks;
        let is_hookless =
            |it: &Portion| view.rules[no_hooks].family().is_in(&view.rules[it.element].tags);
        if self.has(view, no_hooks)
            || (self.damage_type.is_some() && self.portions.iter().any(is_hookless))
        {
            return;
        }
        let mut calls = SmallVec::<[Call<'_>; 8]>::new();
        for (side, holder) in
            self.sides(view).into_iter().filter_map(|(side, actor)| Some((side, actor?)))
        {
            for (held, passives) in view.passives(holder, Interest::hooks(stage)) {
                let hooks = passives.damage_hooks.iter().flat_map(|set| set.hooks(view.rules));
                calls.extend(
                    hooks
                        .filter(|hook| (hook.stage, hook.side) == (stage, side))
                        .map(|hook| (hook, holder, held)),
                );
            }
        }
        calls.sort_by_key(|(hook, ..)| std::cmp::Reverse(hook.priority));
        for call @ (_, _, held) in calls {
            let before = self.total();
            let acted = work.because(Cause::Hook(held.origin), |work| self.call(view, call, work));
            self.note(
                "hook",
                Some(held.origin),
                if acted { StepResult::Ran } else { StepResult::Unmet },
                before,
            );
            if self.end.is_some() || self.revived.is_some() {
                break;
            }
        }
    }

    /// The places of the portions for which a condition of `holder`'s holds, and their sum.
    pub(super) fn chosen(
        &self,
        view: View<'_>,
        when: &Option<Condition>,
        holder: ActorId,
        held: &Held,
    ) -> (SmallVec<[usize; 4]>, f32) {
        let holds =
            |portions| view.scope(&held.within(holder, &self.frame_of(portions))).allows(when);
        // A roll is made once for the whole hit.
        let rolled =
            when.as_ref().filter(|when| !when.number().is_pure()).map(|_| holds(&self.portions));
        let places = (0..self.portions.len())
            .filter(|&at| rolled.unwrap_or_else(|| holds(&self.portions[at..=at])));
        let places: SmallVec<[usize; 4]> = places.collect();
        let amount = places.iter().fold(0.0, |sum, &at| sum + self.portions[at].amount);
        (places, amount)
    }

    /// Runs one hook, and says whether it acted.
    fn call(&mut self, view: View<'_>, (hook, holder, held): Call<'_>, work: &mut Work) -> bool {
        let (chosen, amount) = self.chosen(view, &hook.when, holder, held);
        let portions: SmallVec<[Portion; 4]> = chosen.iter().map(|&at| self.portions[at]).collect();
        let frame = held.within(holder, &self.frame_of(&portions));
        let scope = view.scope(&frame);
        let Some(effect) = (!chosen.is_empty()).then(|| hook.action.decide(&scope, work)).flatten()
        else {
            return false;
        };
        hook.then.inspect(|&actions| work.act(actions, scope.moment()));

        let before = self.total();
        effect.amount.inspect(|&amount| self.set_part(|at| chosen.contains(&at), amount));
        effect.mark.inspect(|&tag| self.mark(tag));
        self.revived = effect.revive;
        if effect.cancels {
            self.cancel();
        }
        let is_block = effect.cancels || matches!(hook.action, HookAction::Block { .. });
        let has_lowered =
            hook.stage == HookStage::PreApply && effect.amount.is_some_and(|after| after < amount);
        if hook.side == Side::Victim && (is_block || has_lowered) {
            let giver =
                view.present(held.source).filter(|_| matches!(held.origin, Origin::Effect(_)));
            let (credit, amount) = (view.credit(giver.unwrap_or(holder)), before - self.total());
            self.changes.push(Change::Thwarted { holder, credit, amount, is_block });
        }
        if hook.spend {
            self.changes.push(Change::SpendCharge { holder, grant: held.grant });
        }
        true
    }
}

/// What a hook does to the hit itself.
#[derive(Default)]
struct HookEffect {
    amount: Option<f32>,
    mark: Option<TagId>,
    cancels: bool,
    revive: Option<f32>,
}

impl HookAction {
    /// What it does, unless it cannot act.
    fn decide(&self, scope: &Scope<'_>, work: &mut Work) -> Option<HookEffect> {
        let (view, cast, nothing) = (scope.view, &scope.frame.cast, HookEffect::default());
        let (amount, holder, core) = (cast.amount, cast.holder?, view.rules.core());
        let becomes = |amount| HookEffect { amount: Some(amount), ..HookEffect::default() };
        let faces = |limit: &Option<Number>| {
            let Some(limit) = limit else { return Some(()) };
            // A blast comes from where it went off, wherever its thrower stands.
            let blast = cast.point.filter(|_| scope.tags().contains(&core.splash));
            let from = blast.or_else(|| view.position(scope.who(crate::Subject::Direct)))?;
            view.faces_point(holder, from, limit.value(scope))?.then_some(())
        };
        Some(match self {
            Self::Nothing => nothing,
            Self::Add { value } => becomes(amount + value.for_all_stacks(scope)),
            Self::More { value } | Self::Multiply { value } => {
                becomes(amount * (1.0 + value.for_all_stacks(scope)))
            }
            Self::Scale { factor } => becomes(amount * factor.value(scope)),
            Self::Cap { value } => becomes(math::min(amount, value.value(scope))),
            Self::Cancel => HookEffect { cancels: true, ..nothing },
            Self::Mark(tag) => HookEffect { mark: Some(*tag), ..nothing },
            Self::Block { fraction, max_degrees } => {
                faces(max_degrees)?;
                let kept = amount - amount * math::clamp(fraction.value(scope), 0.0, 1.0);
                HookEffect { mark: Some(core.blocked), ..becomes(kept) }
            }
            Self::Parry { max_degrees } => {
                faces(max_degrees)?;
                HookEffect { mark: Some(core.parried), cancels: true, ..nothing }
            }
            Self::Revive { health } => {
                let (victim, health) = (cast.target?, health.value(scope));
                let stat = view.health_of(victim)?;
                let is_enough = view.would_hold(victim, stat, health) > view.rules[stat].floor();
                HookEffect { revive: Some(is_enough.then_some(health)?), ..nothing }
            }
            Self::Reflect { fraction, damage_type } => {
                let attacker =
                    scope.who(crate::Subject::Source).filter(|&it| Some(it) != cast.target)?;
                let amount = Some(math::finite(amount * fraction.for_all_stacks(scope)))
                    .filter(|it| *it > 0.0)?;
                let hit = Hit::new(attacker, damage_type.or(scope.frame.hit?.damage_type)?, amount);
                let lineage = Lineage { echoes: work.lineage.echoes + 1, ..work.lineage };
                (lineage.echoes <= super::door::MOST_ECHOES).then_some(())?;
                work.descended(lineage, |work| {
                    work.react(hit.by(holder).tagged(core.reflected).never_critical().into())
                });
                nothing
            }
            Self::Leech { .. } if scope.frame.cast.source == scope.frame.cast.target => {
                return None;
            }
            Self::Leech { fraction, resource } => {
                let amount = Some(math::finite(amount * fraction.for_all_stacks(scope)))
                    .filter(|it| *it > 0.0)?;
                let heal = Heal {
                    resource: resource.map(|it| it.0),
                    ..Heal::new(holder, amount).by(holder)
                };
                work.react(heal.tagged(core.leech).into());
                nothing
            }
        })
    }
}
