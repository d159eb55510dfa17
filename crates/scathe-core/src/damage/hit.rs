//! A hit: as content writes it, as it arrives at the door, and the door's answer.

use scathe_data::{Decoder, Map, Node, Record, Schema};
use scathe_expr::math;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{DamageFormulaDef, HookSetDef, PipelineDef};
use crate::formulas::{Assignments, Number, Scope};
use crate::stats::Resource;
use crate::tags::TagSet;
use crate::world::View;
use crate::{
    ActorId, Credit, DamageTypeId, EffectId, ElementId, LootTableDef, MeansId, PipelineId, ProcDef,
    Refusal, StatId, TagId, Values, Vec3,
};

/// How a hit arrives. It has the tag `core:delivery.direct`, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Delivery {
    /// By contact. Only such a hit can find a weak spot.
    #[default]
    Direct,
    /// From every side at once.
    Splash,
    /// As the bite of an effect.
    Periodic,
    /// From the surroundings.
    Environment,
}

/// Damage to deal.
#[derive(Debug, Schema)]
#[schema(check = Self::check)]
pub(crate) struct DamageSpec {
    /// Its type.
    pub damage_type: DamageTypeId,
    /// How much, before the victim's pipeline.
    pub base: Number,
    /// The element of `base`. Left out, its type's.
    element: Option<ElementId>,
    /// Amounts of other elements.
    elements: Map<ElementId, Number>,
    /// Tags that it has beside its type's.
    context_tags: Vec<TagId>,
    /// Whether it can be critical.
    #[schema(default = "true")]
    can_crit: bool,
    /// How it arrives. Left out, that follows from what deals it.
    pub delivery: Option<Delivery>,
    /// What it adds to the multiplier of a weak spot that it finds.
    weak_spot_bonus: Option<Number>,
    /// Its knockback speed, in place of its type's.
    knockback: Option<Number>,
    /// The charge that it puts on the victim's meters.
    meters: Map<Resource, Number>,
    /// The pipeline that it goes through, in place of the victim's.
    pipeline: Option<PipelineId>,
    /// Values that a pipeline, a damage formula, a set of hooks, a proc or a loot table declares.
    values: Assignments,
}

impl DamageSpec {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        fn records<'a, T: Record>(cx: &Decoder<'a>) -> impl Iterator<Item = &'a Node> + use<'a, T> {
            let catalog = cx.catalog();
            catalog.keys().declared::<T>().filter_map(|(id, _)| catalog.node(id))
        }
        if node.field("values").is_some() {
            let readers = records::<PipelineDef>(cx).chain(records::<DamageFormulaDef>(cx));
            let readers = readers.chain(records::<HookSetDef>(cx)).chain(records::<ProcDef>(cx));
            let readers = readers.chain(records::<LootTableDef>(cx));
            Assignments::check_among(node, readers.flat_map(Assignments::written_in), "a hit", cx);
        }
    }

    pub(crate) fn hit(&self, target: ActorId, scope: &Scope<'_>) -> Hit {
        self.sized(target, scope, |amount| amount.value(scope))
    }

    /// The hit, with each of its amounts worked out by `size`.
    #[inline]
    pub(crate) fn sized(
        &self,
        target: ActorId,
        scope: &Scope<'_>,
        size: impl Fn(&Number) -> f32,
    ) -> Hit {
        let (cast, size) = (&scope.frame.cast, |amount| math::finite(size(amount)));
        let by = scope.agent();
        let mut hit = Hit {
            by,
            // A reaction to a projectile is not carried by it.
            direct: cast.direct.filter(|_| cast.agent == cast.source),
            credit: if by.is_some() { cast.credit } else { cast.on_behalf_of() },
            means: cast.means,
            level: cast.level,
            delivery: self.delivery.unwrap_or_default(),
            element: self.element,
            can_crit: self.can_crit,
            weak_spot_bonus: self.weak_spot_bonus.as_ref().map_or(0.0, |bonus| bonus.value(scope)),
            knockback: self.knockback.as_ref().map(|speed| speed.value(scope)),
            pipeline: self.pipeline,
            ..Hit::new(target, self.damage_type, size(&self.base))
        };
        self.elements
            .iter()
            .for_each(|(element, amount)| hit.elements.push((*element, size(amount))));
        self.meters.iter().for_each(|(meter, charge)| hit.meters.push((meter.0, size(charge))));
        self.context_tags.iter().for_each(|&tag| hit.tags.push(tag));
        self.values.assign(scope, &mut hit.values);
        hit
    }
}

/// Damage on its way to a victim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub(crate) target: ActorId,
    pub(crate) damage_type: DamageTypeId,
    pub(crate) amount: f32,
    pub(crate) by: Option<ActorId>,
    pub(crate) direct: Option<ActorId>,
    pub(crate) credit: Option<Credit>,
    pub(crate) level: f32,
    pub(crate) delivery: Delivery,
    pub(crate) element: Option<ElementId>,
    pub(crate) elements: SmallVec<[(ElementId, f32); 2]>,
    pub(crate) tags: TagSet,
    pub(crate) point: Option<Vec3>,
    pub(crate) region: Option<TagId>,
    pub(crate) can_crit: bool,
    pub(crate) critical: bool,
    pub(crate) always_announced: bool,
    pub(crate) weak_spot_bonus: f32,
    pub(crate) knockback: Option<f32>,
    pub(crate) meters: SmallVec<[(StatId, f32); 1]>,
    pub(crate) pipeline: Option<PipelineId>,
    pub(crate) values: Values,
    pub(crate) means: Option<MeansId>,
}

impl Hit {
    /// A direct hit from nobody. An amount below 0 counts as 0.
    #[inline]
    pub fn new(target: ActorId, damage_type: DamageTypeId, amount: f32) -> Self {
        Self {
            target,
            damage_type,
            amount,
            by: None,
            direct: None,
            credit: None,
            level: 1.0,
            delivery: Delivery::Direct,
            element: None,
            elements: SmallVec::new(),
            tags: TagSet::new(),
            point: None,
            region: None,
            can_crit: true,
            critical: false,
            always_announced: false,
            weak_spot_bonus: 0.0,
            knockback: None,
            meters: SmallVec::new(),
            pipeline: None,
            values: Values::new(),
            means: None,
        }
    }

    /// Says who attacks.
    #[must_use]
    #[inline]
    pub fn by(mut self, attacker: impl Into<Option<ActorId>>) -> Self {
        self.by = attacker.into();
        self
    }

    /// Says what carries it, such as a projectile.
    #[must_use]
    pub fn through(mut self, direct: ActorId) -> Self {
        self.direct = Some(direct);
        self
    }

    /// Says who answers for it, such as a player who has left. By default the attacker's owners do.
    #[must_use]
    pub fn credited_to(mut self, credit: Credit) -> Self {
        self.credit = Some(credit);
        self
    }

    /// Says how it arrives.
    #[must_use]
    pub fn delivered(mut self, delivery: Delivery) -> Self {
        self.delivery = delivery;
        self
    }

    /// Sets what its pipeline reads as `v.level`.
    #[must_use]
    pub fn at_level(mut self, level: f32) -> Self {
        self.level = level;
        self
    }

    /// Makes its amount of this element, in place of its type's.
    #[must_use]
    pub fn of_element(mut self, element: ElementId) -> Self {
        self.element = Some(element);
        self
    }

    /// Adds an amount of another element.
    #[must_use]
    pub fn plus(mut self, element: ElementId, amount: f32) -> Self {
        self.elements.push((element, amount));
        self
    }

    /// Adds a tag.
    #[must_use]
    pub fn tagged(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    /// Says where it lands, or where a blast comes from.
    #[must_use]
    pub fn at(mut self, point: impl Into<Vec3>) -> Self {
        self.point = Some(point.into());
        self
    }

    /// Says which part of the body it touches, such as `core:region.head`.
    #[must_use]
    pub fn on(mut self, region: TagId) -> Self {
        self.region = Some(region);
        self
    }

    /// Makes it critical, with no roll.
    #[must_use]
    pub fn critical(mut self) -> Self {
        (self.can_crit, self.critical) = (true, true);
        self
    }

    /// Keeps it from being critical.
    #[must_use]
    pub fn never_critical(mut self) -> Self {
        (self.can_crit, self.critical) = (false, false);
        self
    }

    /// Has it announced even if the environment delivers it, as a fall is and a step in lava is not.
    #[must_use]
    pub fn always_announced(mut self) -> Self {
        self.always_announced = true;
        self
    }

    /// Adds this to the multiplier of a weak spot that it finds.
    #[must_use]
    pub fn with_weak_spot_bonus(mut self, bonus: f32) -> Self {
        self.weak_spot_bonus = bonus;
        self
    }

    /// Sets its knockback speed, in place of its type's.
    #[must_use]
    pub fn with_knockback(mut self, speed: f32) -> Self {
        self.knockback = Some(speed);
        self
    }

    /// Adds charge for one of the victim's meters.
    #[must_use]
    pub fn charging(mut self, meter: StatId, charge: f32) -> Self {
        self.meters.push((meter, charge));
        self
    }

    /// Sends it through this pipeline, in place of the victim's.
    #[must_use]
    pub fn through_pipeline(mut self, pipeline: PipelineId) -> Self {
        self.pipeline = Some(pipeline);
        self
    }

    /// Says what it is done with, whose kinds it then has.
    #[must_use]
    pub fn by_means(mut self, means: MeansId) -> Self {
        self.means = Some(means);
        self
    }

    /// Sets a value that its pipeline, formula, hooks or procs declare.
    #[must_use]
    pub fn with(mut self, name: &str, value: f32) -> Self {
        self.values = self.values.with(name, value);
        self
    }

    #[inline]
    pub(super) fn check(&self, view: View<'_>) -> Result<(), Refusal> {
        let rules = view.rules;
        view.require(self.target)?;
        view.require_any(self.by)?;
        view.require_any(self.direct)?;
        rules.check(self.damage_type)?;
        rules.check_all(self.element)?;
        rules.check_all(self.region)?;
        rules.check_all(self.tags.iter().copied())?;
        rules.check_all(self.pipeline)?;
        rules.check_all(self.means)?;
        self.elements.iter().try_for_each(|&(element, amount)| {
            rules.check(element).and_then(|_| Refusal::unless_finite(amount))
        })?;
        self.meters.iter().try_for_each(|&(meter, charge)| {
            rules.check_resource(meter).and(Refusal::unless_finite(charge))
        })?;
        let numbers =
            [self.amount, self.level, self.weak_spot_bonus, self.knockback.unwrap_or(0.0)];
        Refusal::BadNumber.unless(
            numbers.iter().all(|it| it.is_finite()) && self.point.is_none_or(Vec3::is_sane),
        )?;
        self.values.check()
    }
}

/// What became of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// It happened, even if it took nothing.
    Landed,
    /// It happened and is shown, but a hook or a stage stopped it.
    Cancelled,
    /// It did not happen.
    Refused(Refusal),
}

/// What a hit did.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitReport {
    /// The victim.
    pub target: ActorId,
    /// The attacker.
    pub by: Option<ActorId>,
    /// Its type.
    pub damage_type: DamageTypeId,
    /// What became of it.
    pub verdict: Verdict,
    /// What it came to once every stage had its say, before pools and wards took theirs.
    pub amount: f32,
    /// The health that it took.
    pub health_lost: f32,
    /// What was left of it when health ran out.
    pub overkill: f32,
    /// Whether it was critical.
    pub critical: bool,
    /// Whether it killed.
    pub killed: bool,
    /// Whether it would have killed, but for a revive.
    pub revived: bool,
    /// Whether to show it. A steady hazard's hits are shown only now and then.
    pub announced: bool,
    /// The part of the body that it touched.
    pub region: Option<TagId>,
    /// Where it landed.
    pub point: Option<Vec3>,
    /// What it was done with.
    pub means: Option<MeansId>,
    /// How it arrived.
    pub delivery: Delivery,
    /// The projectile, payload or zone that carried it.
    pub through: Option<ActorId>,
    pub(crate) absorbed: SmallVec<[Absorbed; 2]>,
    pub(crate) marks: SmallVec<[TagId; 2]>,
    pub(crate) elements: SmallVec<[(ElementId, f32); 2]>,
}

impl Clone for HitReport {
    // A derived one would copy the three lists item by item.
    #[inline]
    fn clone(&self) -> Self {
        let (absorbed, marks) =
            (SmallVec::from_slice(&self.absorbed), SmallVec::from_slice(&self.marks));
        Self { absorbed, marks, elements: SmallVec::from_slice(&self.elements), ..*self }
    }
}

impl HitReport {
    /// What each pool and ward took, in order.
    pub fn absorbed(&self) -> &[Absorbed] {
        &self.absorbed
    }

    /// The tags that stages and hooks gave it, such as `core:hit.blocked`.
    pub fn marks(&self) -> &[TagId] {
        &self.marks
    }

    /// What reached the victim's health of each element, in their order.
    pub fn elements(&self) -> &[(ElementId, f32)] {
        &self.elements
    }

    /// What it took from pools, wards and health together.
    pub fn taken(&self) -> f32 {
        self.absorbed.iter().fold(self.health_lost, |sum, absorbed| sum + absorbed.amount)
    }
}

/// What something other than health took of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Absorbed {
    /// What took it.
    pub pool: Pool,
    /// How much.
    pub amount: f32,
}

/// Something that takes damage in place of health.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pool {
    /// A resource, such as a suit of armour or a corpse's integrity.
    Resource(StatId),
    /// The ward of an effect.
    Ward(EffectId),
}
