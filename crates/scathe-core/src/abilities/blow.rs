//! What happens to each body that an area, a trace, a projectile or a zone reaches.

use scathe_data::{Id, Inline, Record, Schema};
use serde::{Deserialize, Serialize};

use crate::actions::{Actions, Signal, SignalKind};
use crate::damage::{self, DamageSpec};
use crate::factions::Relations;
use crate::formulas::{Cast, Moment, Number, Scope, ValueKey};
use crate::grants::GrantId;
use crate::stats::Fold;
use crate::world::{Sim, View};
use crate::{
    ActorId, Application, Contact, Cue, CueId, Delivery, Duration, EffectDef, MeansId, SlotId,
    TagQuery, Tick, Vec3, Verdict, items,
};

/// What reaching a body does. The rest is done only if its damage lands. `v.distance` is how far it was.
#[derive(Debug, Schema)]
pub(crate) struct HitDef {
    /// Its damage.
    damage: Option<DamageSpec>,
    /// Effects that it applies.
    effects: Vec<Inline<EffectDef>>,
    /// What else it does.
    actions: Option<Actions>,
    /// A cue that plays on the body.
    cue: Option<CueId>,
    /// How its doer regards those that it can reach.
    #[schema(default = "Any")]
    filter: Relations,
    /// Their tags must match.
    tags: Option<TagQuery>,
    /// How many it reaches at most, nearest first. Left out, one for a trace or a projectile, or else all.
    #[schema(min = 1)]
    pub(super) max_targets: Option<Number>,
    /// Lets it reach one body again after this long, and no sooner, whatever carries it for one doer.
    rehit: Option<Duration>,
    /// Whether walls hide bodies from it, as they always do from a trace or a projectile.
    requires_sight: bool,
    /// Whether it can reach its own doer.
    includes_self: bool,
    /// Whether it can reach corpses.
    includes_dead: bool,
}

impl Record for HitDef {
    const REGISTRY: &'static str = "hits";
    const NOUN: &'static str = "hit";
    const IN_FILES: bool = false;
}

impl HitDef {
    /// Whether what carries it must remember whom it has reached, to spare them.
    pub(crate) fn is_once(&self) -> bool {
        self.rehit.is_none()
    }

    fn is_spared(&self, id: Id<Self>, scope: &Scope<'_>, actor: ActorId) -> bool {
        let (by, now) = (scope.frame.cast.agent, scope.tick());
        self.rehit.is_some()
            && scope
                .view
                .state
                .spared
                .find(actor, |it| (it.hit, it.by) == (id, by) && it.until > now)
                .is_some()
    }

    /// Whether it, which is `id`, can reach `actor` on behalf of the doer of `scope`.
    pub(crate) fn can_reach(&self, id: Id<Self>, scope: &Scope<'_>, actor: ActorId) -> bool {
        self.can_reach_from(None, id, scope, actor)
    }

    /// The same for one that looks from a place other than where its doer or its carrier is.
    pub(super) fn can_reach_from(
        &self,
        place: Option<Vec3>,
        id: Id<Self>,
        scope: &Scope<'_>,
        actor: ActorId,
    ) -> bool {
        let (view, cast) = (scope.view, &scope.frame.cast);
        let is_own = cast.agent == Some(actor)
            || (view.is_placed(actor) && view.last_owner(actor) == cast.agent)
            || cast.agent.is_some_and(|it| view.is_placed(it) && view.owner(it) == Some(actor));
        let is_seen =
            || view.is_in_sight(place.or_else(|| view.position(cast.direct.or(cast.agent))), actor);
        cast.direct != Some(actor)
            && (self.includes_self || !is_own)
            && (self.includes_dead || view.is_alive(actor))
            && view.passes(scope.agent().or(cast.direct), actor, self.filter)
            && self.tags.as_ref().is_none_or(|tags| view.matches(actor, tags))
            && !self.is_spared(id, scope, actor)
            && (!self.requires_sight || is_seen())
    }

    pub(crate) fn most(&self, scope: &Scope<'_>) -> Option<f32> {
        self.max_targets.as_ref().map(|most| most.value(scope))
    }
}

/// What a blow is struck with.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wielding {
    pub means: Option<MeansId>,
    pub slot: Option<SlotId>,
}

/// A body that something has reached, and is not to reach again for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Struck {
    pub grant: GrantId,
    /// Which of that grant's lists it is in.
    pub list: u16,
    pub actor: ActorId,
}

/// A hit that is not to reach an actor again for a while.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Spared {
    hit: Id<HitDef>,
    by: Option<ActorId>,
    until: Tick,
}

/// One body reached.
#[derive(Debug)]
pub(crate) struct Blow {
    def: Id<HitDef>,
    moment: Moment,
    contact: Contact,
    pub damage: Fold,
    pub delivery: Delivery,
}

impl Blow {
    /// The blow on the body that is number `index` of those reached.
    pub(crate) fn new(def: Id<HitDef>, scope: &Scope<'_>, contact: Contact, index: usize) -> Self {
        let mut moment = scope.moment();
        moment.cast = Cast {
            target: Some(contact.actor),
            point: contact.point.or(moment.cast.point),
            ..moment.cast
        };
        moment.values.set(ValueKey::DISTANCE, contact.distance);
        moment.values.set(ValueKey::INDEX, index as f32);
        Self { def, moment, contact, damage: Fold::EMPTY, delivery: Delivery::Direct }
    }
}

pub(crate) fn land_blow(sim: &mut Sim<'_>, blow: &Blow) {
    let (def, frame, victim) = (&sim.rules[blow.def], blow.moment.frame(), blow.contact.actor);
    let coated = sim.view().present(frame.cast.agent).zip(frame.cast.slot);
    if !sim.view().exists(victim) || def.is_spared(blow.def, &sim.view().scope(&frame), victim) {
        return;
    }
    if let Some(rehit) = &def.rehit {
        let (now, ticks) = (sim.state.tick, rehit.ticks(&sim.view().scope(&frame)).max(1));
        sim.state.spared.retain(victim, |it| it.until > now);
        sim.state
            .spared
            .push(victim, Spared { hit: blow.def, by: frame.cast.agent, until: now.after(ticks) });
    }
    if let Some(spec) = &def.damage {
        let view = sim.view();
        let mut hit = spec.hit(victim, &view.scope(&frame));
        hit.amount = blow.damage.over(hit.amount);
        let factor = Fold { flat: 0.0, last: 0.0, replaced: None, ..blow.damage };
        hit.elements.iter_mut().for_each(|(_, amount)| *amount = factor.over(*amount));
        (hit.point, hit.region, hit.critical) =
            (blow.contact.point, blow.contact.region, blow.contact.critical);
        (hit.direct, hit.delivery) =
            (view.present(hit.direct), spec.delivery.unwrap_or(blow.delivery));
        let coating = coated
            .and_then(|(wielder, slot)| view.state.coatings.find(wielder, |it| it.slot == slot));
        coating.inspect(|coating| hit.tags.extend_from_slice(view.rules[coating.means].kinds()));
        if damage::deal(sim, &hit) != Ok(Verdict::Landed) {
            return;
        }
    } else if sim.view().dodges(victim, frame.cast.agent) {
        return sim
            .raise(victim, SignalKind::Avoided, |kind| Signal::new(kind, victim, frame.cast));
    }
    let (view, work) = sim.split();
    let scope = view.scope(&frame);
    let takes =
        |effect: &&Inline<EffectDef>| view.is_alive(victim) || view.rules[effect.0].applies_to_dead;
    def.effects
        .iter()
        .filter(takes)
        .for_each(|it| work.react(Application::from_scope(victim, it.0, &scope).into()));
    if let Some(cue) = def.cue {
        work.react(
            Cue { point: blow.contact.point, ..Cue::new(cue).by(scope.agent()).on(victim) }.into(),
        );
    }
    def.actions.inspect(|&actions| work.act(actions, blow.moment.clone()));
    coated.inspect(|&(wielder, slot)| items::wear_coating(sim, wielder, slot, victim));
}

impl View<'_> {
    /// Whether a blow with no damage misses `victim`, as one with damage would. A friend's never does.
    fn dodges(&self, victim: ActorId, doer: Option<ActorId>) -> bool {
        self.has_tag(victim, self.rules.core().invulnerable)
            && self
                .present(doer)
                .is_none_or(|doer| self.relation(doer, victim) != crate::Relation::Friendly)
    }
}
