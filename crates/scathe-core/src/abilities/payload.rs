//! Payloads: hits that outlast the moment that made them, with their numbers and whom they have hit.
//!
//! The world flies a projectile's itself. It hands any other to the host, which says what that touches.

use scathe_data::{Id, Part, Schema};
use serde::{Deserialize, Serialize};

use super::flow::{Pass, Progress, Status};
use super::modifiers::Aspect;
use super::node::{NodeKind, Step};
use super::{Blow, HitDef, Struck, Wielding};
use crate::actions::{Actions, Intent};
use crate::chance::mix;
use crate::formulas::{Captures, Cast, Frame};
use crate::grants::GrantId;
use crate::space::{Found, Placement};
use crate::stats::Fold;
use crate::world::{Sim, View, despawn_at, spawn_placed};
use crate::{
    AbilityId, ActorId, ArchetypeId, Cause, Command, Contact, Duration, Refusal, RequestKind,
    Rules, Vec3,
};

/// A hit for the host to deliver. What it reads of its source is stored now, unless that is `Live(..)`.
#[derive(Debug, Schema)]
#[schema(name = "HandPayload")]
pub(super) struct PayloadDef {
    /// What it is as an actor, by which the host knows what hitbox to give it.
    #[schema(default = r#""core:payload""#)]
    archetype: ArchetypeId,
    /// How long it lasts by itself. Left out, the node runs until it is stopped, and the payload ends with it.
    pub lasts: Option<Duration>,
    /// What a hit does. It reaches each body once.
    #[schema(context = "carried")]
    hit: Part<HitDef>,
    /// What happens where it has reached its `max_targets`, or the host stops it. `target` is its last body.
    #[schema(context = "carried")]
    on_stop: Option<Actions>,
    #[schema(skip)]
    pub captures: Captures,
}

/// What an actor carries beside its stored values.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Payload {
    ability: AbilityId,
    /// The outline of the tree that `node` is a place in.
    outline: u64,
    node: u16,
    level: f32,
    /// How many bodies it has hit, and how many it can in all.
    hits: u32,
    most: u32,
    damage: Fold,
    wielding: Wielding,
    procs: u8,
}

impl Payload {
    /// Whether the node that made it still has its place under `rules`.
    pub(crate) fn fits(&self, rules: &Rules) -> bool {
        self.outline == rules[self.ability].outline()
    }
}

/// A payload that can still do its work.
#[derive(Clone, Copy)]
pub(super) struct Cargo<'a> {
    pub actor: ActorId,
    pub caster: ActorId,
    pub step: &'a Step,
    pub frame: Frame<'static>,
    payload: Payload,
    hit: Id<HitDef>,
    on_stop: Option<Actions>,
    captures: &'a Captures,
}

impl Step {
    fn load(&self) -> Option<(Id<HitDef>, Option<Actions>, &Captures)> {
        match &self.kind {
            NodeKind::SpawnProjectile(def) => Some((def.hit.0, def.on_stop, &def.captures)),
            NodeKind::HandPayload(def) => Some((def.hit.0, def.on_stop, &def.captures)),
            _ => None,
        }
    }
}

impl Pass<'_, '_> {
    /// Spawns an actor that carries the hit of `step`, which reaches `usual` bodies unless it says.
    pub(super) fn send_payload(
        &mut self,
        step: &Step,
        archetype: ArchetypeId,
        place: Placement,
        usual: f32,
    ) -> Option<ActorId> {
        let ((hit, _, captures), caster, run) = (step.load()?, self.caster, self.run);
        let mut values = self.read(|scope| scope.moment().values);
        self.read(|scope| captures.take(scope, &mut values));
        let payload = Payload {
            ability: run.ability,
            outline: run.outline,
            node: step.index,
            level: run.level,
            hits: 0,
            most: u32::try_from(self.most(hit, usual)).unwrap_or(u32::MAX),
            damage: self.sim.view().adjustment(caster, run.ability, Aspect::Damage),
            wielding: run.wielding,
            procs: run.procs,
        };
        let durable = mix(self.sim.view().draw_bits(Some(caster), step.site), step.site.0);
        let actor = spawn_placed(self.sim, archetype, Some(caster), durable, place).ok()?;
        self.sim.state.payloads.set(actor, payload);
        self.sim.state.hold_values(actor, GrantId::BIRTH, &values);
        Some(actor)
    }

    pub(super) fn hand_payload(&mut self, def: &PayloadDef, step: &Step) -> Status {
        let (by, position) = (self.caster, self.sim.view().position(Some(self.caster)));
        let place =
            Placement { position: position.unwrap_or_default(), aim: self.facing(), radius: 0.0 };
        let Some(payload) = self.send_payload(step, def.archetype, place, f32::MAX) else {
            return Status::Failed;
        };
        let (target, point) = (self.sim.view().present(self.run.target), self.run.point);
        self.request(RequestKind::Payload { payload, archetype: def.archetype, by, target, point });
        let Some(lasts) = &def.lasts else {
            self.sim
                .state
                .struck
                .push(by, Struck { grant: self.run.grant, list: step.index, actor: payload });
            return Status::Running;
        };
        despawn_at(self.sim, payload, self.now.after(self.ticks(lasts)));
        Status::Succeeded
    }

    pub(super) fn take_back_payload(&mut self, row: &Progress) {
        if let Some(kept) = self
            .sim
            .state
            .struck
            .take(self.caster, |it| (it.grant, it.list) == (row.grant, row.node))
            && self.sim.view().exists(kept.actor)
        {
            self.sim.work.then(Intent::Do(Command::Despawn { actor: kept.actor }));
        }
    }
}

impl<'r> Cargo<'r> {
    /// What `actor` carries, unless it is dead, its caster is gone or the rules no longer have its node.
    pub(super) fn of(sim: &Sim<'r>, actor: ActorId) -> Option<Self> {
        let view = sim.view();
        let payload = view.state.payloads.get(actor).filter(|_| view.is_alive(actor))?;
        let (step, caster) =
            (sim.rules[payload.ability].root.at(payload.node)?, view.owner(actor)?);
        let (hit, on_stop, captures) = step.load()?;
        let (level, Wielding { means, slot }) = (payload.level, payload.wielding);
        let cast =
            Cast { direct: Some(actor), target: None, level, means, slot, ..Cast::alone(caster) };
        let frame = Frame::of(cast).holding(actor, GrantId::BIRTH);
        Some(Self { actor, caster, step, frame, payload, hit, on_stop, captures })
    }

    /// Puts what follows down to it.
    pub(super) fn take_over(&self, sim: &mut Sim<'_>) {
        (sim.work.lineage.cause, sim.work.lineage.procs) =
            (Cause::Ability(self.payload.ability), self.payload.procs);
    }

    pub(super) fn can_reach(&self, view: View<'_>, body: ActorId) -> bool {
        view.rules[self.hit].can_reach(self.hit, &view.scope(&self.frame), body)
            && view.state.struck.find(self.actor, |done| done.actor == body).is_none()
    }

    /// Asks for a blow on each that it can reach, and leaves those in `found`. Says whether it is spent.
    pub(super) fn strike(&self, sim: &mut Sim<'_>, found: &mut Vec<Contact>, flown: f32) -> bool {
        let ((view, work), Payload { hits, most, damage, .. }) = (sim.split(), self.payload);
        let scope = view.scope(&self.frame);
        found.retain(|contact| self.can_reach(view, contact.actor));
        found.truncate(most.saturating_sub(hits) as usize);
        for (index, mut contact) in found.iter().copied().enumerate() {
            contact.distance += flown;
            let mut blow = Blow::new(self.hit, &scope, contact, hits as usize + index);
            blow.damage = damage;
            work.strike(blow);
        }
        let (seen, hits) = (self.captures.last_seen(&scope), hits + found.len() as u32);
        sim.state.hold_values(self.actor, GrantId::BIRTH, &seen);
        sim.state.payloads.set(self.actor, Payload { hits, ..self.payload });
        for contact in found.iter().filter(|_| sim.rules[self.hit].is_once()) {
            sim.state
                .struck
                .push(self.actor, Struck { grant: GrantId::BIRTH, list: 0, actor: contact.actor });
        }
        !found.is_empty() && hits >= most
    }

    /// Runs what it does where it stops, and then despawns it.
    pub(super) fn stop(&self, sim: &mut Sim<'_>, target: Option<ActorId>, point: Option<Vec3>) {
        let (view, work) = sim.split();
        if let Some(actions) = self.on_stop {
            let frame = Frame { cast: Cast { target, point, ..self.frame.cast }, ..self.frame };
            work.act(actions, view.scope(&frame).moment());
        }
        work.finally(Intent::Do(Command::Despawn { actor: self.actor }));
    }
}

fn handed<'r>(sim: &Sim<'r>, payload: ActorId) -> Result<Cargo<'r>, Refusal> {
    let is_handed =
        sim.state.payloads.get(payload).is_some() && sim.state.projectiles.get(payload).is_none();
    Refusal::WrongKind.unless(is_handed)?;
    // Like a projectile, it does nothing once its caster is gone.
    Cargo::of(sim, payload).ok_or(Refusal::UnknownActor)
}

/// Lands a payload on a body that the host says it has touched.
pub(crate) fn deliver(
    sim: &mut Sim<'_>,
    payload: ActorId,
    contact: Contact,
) -> Result<(), Refusal> {
    let (view, cargo) = (sim.view(), handed(sim, payload)?);
    view.require(contact.actor)?;
    view.rules.check_all(contact.region)?;
    Refusal::BadNumber.unless(
        contact.point.is_none_or(Vec3::is_sane) && (0.0..1e9).contains(&contact.distance),
    )?;
    Refusal::Spared.unless(cargo.can_reach(view, contact.actor))?;

    // One that ends with its node is in its caster's hand, which is where blocks and knockback reckon from.
    let is_held = matches!(&cargo.step.kind, NodeKind::HandPayload(def) if def.lasts.is_none());
    let hand = view.position(Some(cargo.caster)).filter(|_| is_held);
    if let Some((place, position)) = sim.state.placements.get_mut(payload).zip(hand) {
        place.position = position;
    }
    cargo.take_over(sim);
    let mut found = Found::new();
    found.push(contact);
    if cargo.strike(sim, &mut found, 0.0) {
        cargo.stop(sim, Some(contact.actor), contact.point);
    }
    Ok(())
}

/// Ends a payload where the host says it has come to rest.
pub(crate) fn stop_payload(sim: &mut Sim<'_>, payload: ActorId, at: Vec3) -> Result<(), Refusal> {
    let cargo = handed(sim, payload)?;
    Refusal::BadNumber.unless(at.is_sane())?;
    cargo.take_over(sim);
    cargo.stop(sim, None, Some(at));
    Ok(())
}
