//! From the rules' events and requests to Bevy's.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use scathe::data::Record;
use scathe::{ActorId, EventKind, Id, RequestKind};

use super::*;
use crate::exchange::News;
use crate::space::Placement;
use crate::{ActorMap, CombatReads, CombatView};

/// Puts the news into the game's terms.
#[derive(SystemParam)]
pub(crate) struct Herald<'w, 's> {
    combat: CombatView<'w>,
    placement: Placement<'w, 's>,
    commands: Commands<'w, 's>,
}

pub(crate) fn announce(mut news: ResMut<News>, mut herald: Herald) {
    let News { events, requests, found, lost, was_told } = &mut *news;
    *was_told = events.len() + requests.len() + found.len() + lost.len() > 0;

    for actor in found.drain(..) {
        herald.found(actor);
    }
    let mut gone = Vec::new();
    for event in events.drain(..) {
        herald.event(&event.kind);
        if let EventKind::Despawned { actor, .. } = event.kind {
            gone.push(actor);
        }
        herald.tell(RawEvent { event });
    }
    for request in requests.drain(..) {
        herald.request(request.kind);
    }
    for actor in lost.drain(..) {
        if !gone.contains(&actor) {
            herald.despawned(actor);
            gone.push(actor);
        }
    }

    // Last, since a later event of the same round may name one of these.
    for actor in gone {
        herald.commands.queue(move |world: &mut World| {
            if let Some(entity) = world.resource_mut::<ActorMap>().unlink(actor) {
                world.despawn(entity);
            }
        });
    }
}

impl Herald<'_, '_> {
    /// Gives `None` for an event that has no type here, or whose actor has no entity.
    fn event(&mut self, kind: &EventKind) -> Option<()> {
        match *kind {
            EventKind::Spawned { actor, archetype, owner, .. } => self.tell(ActorSpawned {
                entity: self.entity(actor)?,
                archetype: self.key(archetype),
                owner: self.entity(owner),
            }),
            EventKind::Despawned { actor, .. } => self.despawned(actor)?,
            EventKind::Died { actor, by, .. } => {
                self.tell(ActorDied { entity: self.entity(actor)?, by: self.entity(by) });
            }
            EventKind::Revived { actor, .. } => {
                self.tell(ActorRevived { entity: self.entity(actor)? });
            }
            EventKind::Hit(ref report) => self.tell(HitLanded {
                entity: self.entity(report.target)?,
                by: self.entity(report.by),
                damage_type: self.key(report.damage_type),
                point: self.point(report.point, Some(report.target)),
                report: report.clone(),
            }),
            EventKind::Healed(report) => self.tell(HealLanded {
                entity: self.entity(report.target)?,
                by: self.entity(report.by),
                report,
            }),
            EventKind::EffectApplied { actor, by, effect, applied, .. } => {
                self.tell(EffectApplied {
                    entity: self.entity(actor)?,
                    by: self.entity(by),
                    effect: self.key(effect),
                    report: applied,
                })
            }
            EventKind::EffectEnded { actor, effect, why, .. } => {
                self.tell(EffectEnded {
                    entity: self.entity(actor)?,
                    effect: self.key(effect),
                    why,
                });
            }
            EventKind::AbilityStarted { actor, ability, target, .. } => self.tell(AbilityStarted {
                entity: self.entity(actor)?,
                ability: self.key(ability),
                target: self.entity(target),
            }),
            EventKind::AbilityEnded { actor, ability, why, .. } => self.tell(AbilityEnded {
                entity: self.entity(actor)?,
                ability: self.key(ability),
                why,
            }),
            EventKind::Traced { actor, from, to, .. } => self.tell(LineTraced {
                entity: self.entity(actor)?,
                from: self.vector(from),
                to: self.vector(to),
            }),
            EventKind::Cue { ref cue, phase, .. } => self.tell(CuePlayed {
                cue: self.key(cue.cue),
                phase,
                by: self.entity(cue.by),
                on: self.entity(cue.on),
                point: self.point(cue.point, cue.on),
                values: cue.values.clone(),
            }),
            EventKind::Cut => log::warn!("content fed on itself until a budget cut it short"),
            _ => return None,
        }
        Some(())
    }

    fn request(&mut self, kind: RequestKind) -> Option<()> {
        let rules = self.combat.rules();
        let (actor, action) = match kind {
            RequestKind::Place { actor, pose, .. } => {
                (actor, BodyAction::Place { transform: self.placement.space.upright(pose) })
            }
            RequestKind::Play { actor, play, rate, .. } => {
                let play = rules.get(play)?;
                let section = play.section().map(str::to_owned);
                (actor, BodyAction::Play { name: play.name().to_owned(), section, rate })
            }
            RequestKind::StopPlay { actor, play, .. } => {
                (actor, BodyAction::StopPlay { name: rules.get(play)?.name().to_owned() })
            }
            RequestKind::Face { actor, direction, turn_rate, .. } => {
                let direction = self.vector(direction).try_normalize()?;
                let rate = (turn_rate > 0.0).then(|| turn_rate.to_radians());
                (actor, BodyAction::Face { direction, rate })
            }
            RequestKind::Dash { actor, velocity, lift, ticks, .. } => {
                let lift = lift * self.placement.space.units_per_metre();
                (actor, BodyAction::Dash { velocity: self.vector(velocity), lift, ticks })
            }
            RequestKind::StopDash { actor, .. } => (actor, BodyAction::StopDash),
            RequestKind::Knockback { actor, velocity, by, blast, .. } => {
                let resistance = self.combat.stat(self.entity(actor)?, "core:knockback_resistance");
                let velocity = self.vector(velocity) * (1.0 - resistance.ok()?).max(0.0);
                (actor, BodyAction::Knockback { velocity, by: self.entity(by), is_blast: blast })
            }
            RequestKind::HitStop { actor, ticks, .. } => (actor, BodyAction::HitStop { ticks }),
            RequestKind::OfferToLiquid { actor, by, damage_type, amount, .. } => {
                let (by, damage_type) = (self.entity(by), self.key(damage_type));
                (actor, BodyAction::OfferToLiquid { by, damage_type, amount })
            }
            RequestKind::Custom { request, by, to, at, values, .. } => {
                let (by, to, point) = (self.entity(by), self.entity(to), self.point(at, None));
                self.tell(GameRequest { request: self.key(request), by, to, point, values });
                return Some(());
            }
            RequestKind::Payload { payload, archetype, by, target, point, .. } => {
                let (entity, archetype) = (self.entity(payload)?, self.key(archetype));
                let (by, target, point) =
                    (self.entity(by), self.entity(target), self.point(point, None));
                self.tell(PayloadRequest { entity, archetype, by, target, point });
                return Some(());
            }
            _ => return None,
        };
        self.tell(BodyRequest { entity: self.entity(actor)?, action });
        Some(())
    }

    fn found(&mut self, actor: ActorId) -> Option<()> {
        let found = self.combat.world().actor(actor).ok()?;
        let (archetype, owner) = (self.key(found.archetype()), self.entity(found.owner()));
        self.tell(ActorSpawned { entity: self.entity(actor)?, archetype, owner });
        Some(())
    }

    fn despawned(&mut self, actor: ActorId) -> Option<()> {
        self.tell(ActorDespawned { entity: self.entity(actor)? });
        Some(())
    }

    fn tell(&mut self, event: impl Told) {
        self.commands.queue(telling(event));
    }

    fn entity(&self, actor: impl Into<Option<ActorId>>) -> Option<Entity> {
        self.combat.map().entity(actor.into()?)
    }

    fn key<T: Record>(&self, id: Id<T>) -> String {
        self.combat.rules().key(id).unwrap_or_default().to_owned()
    }

    fn vector(&self, vector: scathe::Vec3) -> Vec3 {
        self.placement.space.to_game(vector)
    }

    /// A point, or else where an actor stands.
    fn point(&self, point: Option<scathe::Vec3>, actor: Option<ActorId>) -> Option<Vec3> {
        let stands = || Some(self.placement.global(self.entity(actor)?)?.translation());
        point.map(|point| self.vector(point)).or_else(stands)
    }
}
