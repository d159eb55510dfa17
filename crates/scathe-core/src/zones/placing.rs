//! Placing zones and ending them, and the auras that actors carry.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::def::Bites;
use super::{Carried, Zone, ZoneId, ZonePhase, watch};
use crate::actions::Intent;
use crate::actors::Interest;
use crate::chance::mix;
use crate::formulas::{Cast, Frame, Scope};
use crate::grants::GrantId;
use crate::space::Placement;
use crate::time::Fine;
use crate::world::{Sim, spawn_placed};
use crate::{ActorId, Command, Credit, Cue, CuePhase, MeansId, Refusal, Tick, Values, Vec3, cues};

/// A zone to place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placing {
    zone: ZoneId,
    point: Vec3,
    facing: Vec3,
    pub(crate) by: Option<ActorId>,
    level: f32,
    values: Values,
    pub(crate) means: Option<MeansId>,
    #[serde(skip)]
    aura_of: Option<GrantId>,
    #[serde(skip)]
    borrowed: Values,
    /// Whose side it is on if its doer is gone.
    #[serde(skip)]
    left_by: Option<Credit>,
}

impl Placing {
    /// A zone that nobody owns.
    pub fn new(zone: ZoneId, point: impl Into<Vec3>) -> Self {
        let (point, values) = (point.into(), Values::new());
        Self {
            zone,
            point,
            facing: Vec3::FORWARD,
            by: None,
            level: 1.0,
            values,
            means: None,
            aura_of: None,
            borrowed: Values::new(),
            left_by: None,
        }
    }

    /// A zone of the doer of `scope`, at its level.
    pub(crate) fn from_scope(zone: ZoneId, point: Vec3, scope: &Scope<'_>) -> Self {
        let borrowed = scope.rules()[zone].borrowed.take(scope);
        let left_by = scope.frame.cast.on_behalf_of();
        Self {
            borrowed,
            left_by,
            ..Self::new(zone, point).by(scope.agent()).at_level(scope.level())
        }
    }

    /// Says who owns it.
    #[must_use]
    pub fn by(self, owner: impl Into<Option<ActorId>>) -> Self {
        Self { by: owner.into(), ..self }
    }

    /// Turns it this way.
    #[must_use]
    pub fn facing(self, direction: impl Into<Vec3>) -> Self {
        Self { facing: direction.into(), ..self }
    }

    /// Sets what its formulas read as `v.level`.
    #[must_use]
    pub fn at_level(self, level: f32) -> Self {
        Self { level, ..self }
    }

    /// Sets values that the zone declares.
    #[must_use]
    pub fn with_values(self, values: Values) -> Self {
        Self { values, ..self }
    }
}

pub(crate) fn place(sim: &mut Sim<'_>, placing: &Placing) -> Result<ActorId, Refusal> {
    let Placing { zone: id, point, by, level, means, aura_of, .. } = *placing;
    let (view, def, now) = (sim.view(), sim.rules.check(id)?, sim.state.tick);
    view.require_any(by)?;
    view.rules.check_all(means)?;
    def.values.admit(&placing.values)?;
    Refusal::BadNumber.unless(point.is_sane() && placing.facing.is_sane() && level.is_finite())?;

    let cast = Cast { this: by, source: by, agent: by, level, ..Cast::NOBODY };
    let mut values = placing.values.clone();
    values.set_all(&placing.borrowed);
    let declared = def.values.complete(&values, &view.scope(&Frame::of(cast).with(&values)));
    values.set_all(&declared);
    let given = values.clone();
    let frame = Frame::of(cast).with(&given);
    let scope = view.scope(&frame);
    def.captures.take(&scope, &mut values);
    let mut bites = Fine::from(now);
    let (phase, wait) = match &def.bites {
        None => (ZonePhase::Rest, None),
        Some(Bites::OnEnter { arms_after, .. }) => {
            (ZonePhase::Rest, Some(arms_after.ticks(&scope)))
        }
        Some(Bites::Cycle { rest, offset, .. }) => {
            (ZonePhase::Rest, Some(rest.ticks(&scope).saturating_sub(offset.ticks(&scope))))
        }
        Some(Bites::Mark { tell }) => (ZonePhase::Tell, Some(tell.ticks(&scope))),
        Some(Bites::Every(period)) => {
            bites = bites.plus(period.length(&scope).max(Fine::whole(1)));
            (ZonePhase::Bite, Some(bites.due().since(now)))
        }
    };
    let turns = wait.map_or(Tick::NEVER, |wait| now.after(wait));
    let ends = def.lasts.as_ref().map_or(Tick::NEVER, |lasts| now.after(lasts.ticks(&scope)));
    let figure = def.shape.figure(&scope);
    let zone = Zone {
        def: id,
        figure,
        level,
        means,
        aura_of,
        phase,
        turns,
        ends,
        looks: now,
        is_hidden: def.hidden,
        bites,
        procs: sim.work.lineage.procs,
    };

    let site = crate::chance::Site::named(view.rules.key(id).unwrap_or_default());
    let durable = mix(view.draw_bits(by, site), site.0);
    let placement = Placement {
        position: point,
        aim: placing.facing.normalized().unwrap_or(Vec3::FORWARD),
        radius: 0.0,
    };
    let left_by = placing.left_by.filter(|_| by.is_none());
    // With no owner at all, what it applies or sets off would have no side.
    let owner = by.or(view.present(left_by.and_then(Credit::actor)));
    let actor = spawn_placed(sim, def.archetype, owner, durable, placement)?;
    sim.state.zones.set(actor, zone);
    // It stays on its owner's side once that is gone.
    let faction = left_by.and_then(|it| sim.view().side(it)).or(sim.view().faction(actor));
    if let Some(faction) = faction {
        sim.state.factions.set(actor, Some(faction));
    }
    if let Some(player) = left_by.and_then(Credit::player) {
        sim.state.players.set(actor, player);
    }
    // What it sets off then takes that side too, as if it had outlasted its owner.
    if let Some(gone) = left_by.and_then(Credit::actor).filter(|&it| !sim.view().exists(it)) {
        sim.state.roster.get_mut(actor).into_iter().for_each(|row| row.owner = Some(gone));
    }
    sim.state.hold_values(actor, GrantId::BIRTH, &values);
    def.cue.inspect(|&cue| cues::play(sim, Cue::new(cue).by(owner).on(actor), CuePhase::Start));
    watch::look(sim, actor);
    Ok(actor)
}

/// Ends what `actor` does as a zone, and lets go of what it keeps.
pub(crate) fn close(sim: &mut Sim<'_>, actor: ActorId) {
    let Some(zone) = sim.state.zones.get(actor) else { return };
    watch::keep_aura(sim, actor, &zone, &[]);
    let by = sim.view().owner(actor);
    sim.rules[zone.def]
        .cue
        .inspect(|&cue| cues::play(sim, Cue::new(cue).by(by).on(actor), CuePhase::Stop));
    sim.state.zones.clear(actor);
}

/// Gives `holder` a zone for each aura that it is granted while it lives, and no others.
pub(crate) fn match_auras(sim: &mut Sim<'_>, holder: ActorId) {
    let view = sim.view();
    let granted = view.passives(holder, Interest::AURAS).filter(|_| view.is_alive(holder));
    let granted: SmallVec<[_; 4]> =
        granted.flat_map(|(held, it)| it.auras.iter().map(|def| (*held, def.0))).collect();
    let is_granted = |it: &Carried| {
        granted
            .iter()
            .any(|(held, def)| (held.grant, *def, held.level) == (it.grant, it.def, it.level))
    };
    while let Some(lost) = sim.state.auras.take(holder, |carried| !is_granted(carried)) {
        sim.work.then(Intent::Do(Command::Despawn { actor: lost.zone }));
    }
    for (held, def) in granted {
        // A zone cannot carry another, or auras could beget auras for ever.
        let is_known =
            sim.state.auras.find(holder, |it| (it.grant, it.def) == (held.grant, def)).is_some();
        if is_known || sim.state.zones.get(holder).is_some() {
            continue;
        }
        let point = sim.view().position(Some(holder)).unwrap_or_default();
        let placing = Placing {
            aura_of: Some(held.grant),
            ..Placing::from_scope(
                def,
                point,
                &sim.view().scope(&held.within(holder, &Frame::of(Cast::alone(holder)))),
            )
        };
        place(sim, &placing).into_iter().for_each(|zone| {
            sim.state
                .auras
                .push(holder, Carried { grant: held.grant, def, level: held.level, zone })
        });
    }
}
