//! Hurts that physics reports: impacts and explosions.

use scathe_data::{Id, Record, Schema};
use scathe_expr::math;
use serde::{Deserialize, Serialize};

use super::{DamageTypeId, Delivery, Hit, HitReport, door};
use crate::actions::Intent;
use crate::factions::Relations;
use crate::formulas::{Cast, Condition, Frame, Number, ValueKey};
use crate::space::{Found, extent};
use crate::world::Sim;
use crate::{ActorId, Area, Cause, Credit, Cue, CueId, Figure, Refusal, RequestKind, Values, Vec3};

/// Rules for what impacts do. An impact takes the first that fits, over all these records in order of key.
#[derive(Debug, Schema)]
#[schema(name = "ImpactDamage", context = "impact")]
pub(crate) struct ImpactDef {
    /// The rules.
    #[schema(required)]
    rules: Vec<ImpactRule>,
}

impl Record for ImpactDef {
    const REGISTRY: &'static str = "impact_damage";
    const NOUN: &'static str = "set of impact rules";
}

/// What some impacts do.
#[derive(Debug, Schema)]
#[schema(name = "Rule")]
struct ImpactRule {
    /// The kinds that it fits.
    #[schema(required)]
    kinds: Vec<ImpactKind>,
    /// It fits only if this holds.
    when: Option<Condition>,
    /// The type of its damage.
    damage_type: DamageTypeId,
    /// How much, from `v.impact_speed` and `v.impact_energy`. At 0 or less there is no hit.
    amount: Number,
}

/// How a body met something hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Schema, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ImpactKind {
    /// It landed.
    Landing,
    /// It ran or was thrown into a wall.
    Wall,
    /// Something moving struck it.
    Struck,
    /// It was caught between two things.
    Crush,
}

/// An impact that the host reports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    actor: ActorId,
    kind: ImpactKind,
    speed: f32,
    energy: f32,
    other: Option<ActorId>,
    from_blast: bool,
}

impl Impact {
    /// An impact at this speed in m/s, with the energy of one kilogram.
    pub fn new(actor: ActorId, kind: ImpactKind, speed: f32) -> Self {
        Self { actor, kind, speed, energy: speed * speed / 2.0, other: None, from_blast: false }
    }

    /// Sets its energy in joules.
    #[must_use]
    pub fn with_energy(self, energy: f32) -> Self {
        Self { energy, ..self }
    }

    /// Says who struck or pushed the body, whose owners are then credited.
    #[must_use]
    pub fn by(self, other: impl Into<Option<ActorId>>) -> Self {
        Self { other: other.into(), ..self }
    }

    /// Says that what struck was a blast, which has done its own damage and does none again.
    #[must_use]
    pub fn from_blast(self) -> Self {
        Self { from_blast: true, ..self }
    }

    pub(crate) fn actor(&self) -> ActorId {
        self.actor
    }
}

pub(crate) fn impact(sim: &mut Sim<'_>, impact: &Impact) -> Result<Option<HitReport>, Refusal> {
    let (view, Impact { actor, kind, speed, energy, other, from_blast }) = (sim.view(), *impact);
    view.require(actor)?;
    view.require_any(other)?;
    let values =
        Values::from_iter([(ValueKey::IMPACT_SPEED, speed), (ValueKey::IMPACT_ENERGY, energy)]);
    values.check()?;
    let frame = Frame::of(Cast::done_to(actor, other)).with(&values);
    let scope = view.scope(&frame);
    let mut rules = sim.rules.all::<ImpactDef>().iter().flat_map(|(_, def)| &def.rules);
    let rule = rules.find(|rule| rule.kinds.contains(&kind) && scope.allows(&rule.when));
    let rule = rule.filter(|_| !(from_blast && kind == ImpactKind::Struck));
    let hit = rule.map(|rule| Hit::new(actor, rule.damage_type, rule.amount.value(&scope)));
    let hit = hit.filter(|hit| hit.amount > 0.0).map(|hit| hit.by(other).never_critical());
    let Some(hit) = hit else { return Ok(None) };
    door::land(sim, &hit.delivered(Delivery::Environment).always_announced()).map(Some)
}

/// A blast that hurts and pushes whatever it reaches, whoever set it off included.
#[derive(Debug, Schema)]
#[schema(name = "ExplosionDamage", context = "explosion")]
pub struct ExplosionDef {
    /// The type of its damage.
    damage_type: DamageTypeId,
    /// How much, from `v.distance` to the victim's surface. Cover takes its share away.
    amount: Number,
    /// Nothing at or beyond this distance is hit.
    #[schema(above = 0)]
    radius: Number,
    /// The speed in m/s at which it pushes a body of weight 1. With this, its hits have no knockback.
    push: Option<Number>,
    /// How whoever set it off regards those that it reaches.
    #[schema(default = "Any")]
    filter: Relations,
    /// A cue to play where it goes off.
    cue: Option<CueId>,
}

/// An explosion's id.
pub type ExplosionId = Id<ExplosionDef>;

impl Record for ExplosionDef {
    const REGISTRY: &'static str = "explosion_damage";
    const NOUN: &'static str = "explosion";
}

/// An explosion to set off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explosion {
    explosion: ExplosionId,
    point: Vec3,
    pub(crate) by: Option<ActorId>,
    pub(crate) credit: Option<Credit>,
    pub(crate) level: f32,
    spares: Option<ActorId>,
}

impl Explosion {
    /// An explosion that nobody set off.
    pub fn new(explosion: ExplosionId, point: impl Into<Vec3>) -> Self {
        Self { explosion, point: point.into(), by: None, credit: None, level: 1.0, spares: None }
    }

    /// Says who set it off.
    #[must_use]
    pub fn by(self, source: impl Into<Option<ActorId>>) -> Self {
        Self { by: source.into(), ..self }
    }

    /// Says who answers for it, such as a player who has left.
    #[must_use]
    pub fn credited_to(self, credit: Credit) -> Self {
        Self { credit: Some(credit), ..self }
    }

    /// Sets what its formulas read as `v.level`.
    #[must_use]
    pub fn at_level(self, level: f32) -> Self {
        Self { level, ..self }
    }

    /// Leaves out one actor, such as the one that a rocket struck directly.
    #[must_use]
    pub fn sparing(self, actor: impl Into<Option<ActorId>>) -> Self {
        Self { spares: actor.into(), ..self }
    }
}

/// Asks for a hit on each body in the blast, nearest first, and says how many.
pub(crate) fn explode(sim: &mut Sim<'_>, explosion: &Explosion) -> Result<u32, Refusal> {
    let Explosion { point, by, credit, level, spares, .. } = *explosion;
    let (view, work) = sim.split();
    let def = view.rules.check(explosion.explosion)?;
    view.require_any(by)?;
    Refusal::BadNumber.unless(point.is_sane() && level.is_finite())?;
    work.lineage.cause = Cause::Explosion(explosion.explosion);
    let cast = Cast { this: by, source: by, agent: by, level, ..Cast::NOBODY };
    let (radius, mut found) =
        (extent(def.radius.value(&view.scope(&Frame::of(cast)))), Found::new());
    view.overlap(&Area::new(Figure::Sphere { radius }, point, Vec3::FORWARD), 0, &mut found);
    found.retain(|it| {
        it.distance < radius
            && Some(it.actor) != spares
            && view.passes_for(by, credit, it.actor, def.filter)
    });
    def.cue.inspect(|&cue| work.react(Cue::new(cue).by(by).at(point).into()));
    let mut hits = 0;
    for contact in found.iter() {
        let (actor, exposure) = (
            contact.actor,
            math::clamp(math::finite(view.host.exposure(point, contact.actor)), 0.0, 1.0),
        );
        if exposure == 0.0 {
            continue;
        }
        let values = Values::from_iter([(ValueKey::DISTANCE, contact.distance)]);
        let frame = Frame::of(Cast { level, ..Cast::done_to(actor, by) }).with(&values);
        let scope = view.scope(&frame);
        let hit =
            Hit::new(actor, def.damage_type, def.amount.value(&scope) * exposure).by(by).at(point);
        work.react(
            Hit {
                credit,
                level,
                knockback: def.push.as_ref().map(|_| 0.0),
                ..hit.delivered(Delivery::Splash)
            }
            .into(),
        );
        let speed = def.push.as_ref().map(|push| push.value(&scope) * exposure);
        if let Some(velocity) =
            speed.and_then(|speed| view.push(actor, Some(point), speed, speed / 2.0))
        {
            work.then(Intent::Request(RequestKind::Knockback { actor, velocity, by, blast: true }));
        }
        hits += 1;
    }
    Ok(hits)
}
