//! Acting on the fight.

use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use bevy_math::Vec3;
use scathe::{
    Activated, Activation, ActorId, Application, Applied, Command, Contact, Heal, Healed, Hit,
    HitReport, HitTrace, Host, ItemStack, Outcome, Relation,
};

use super::Fight;
use crate::{ActorMap, Aim, ArenaHost, CombatError, CombatReads, CombatSpace, HostParam};

/// Acts on the fight, and has every one of the [`CombatReads`].
///
/// A command is carried out at once and answered. Its events go out later in the same tick or frame.
///
/// A system that takes it is skipped until the rules have loaded. `H` is the plugin's host.
#[derive(SystemParam)]
pub struct Combat<'w, 's, H: HostParam = ArenaHost<'static>> {
    fight: If<ResMut<'w, Fight>>,
    map: Res<'w, ActorMap>,
    space: Res<'w, CombatSpace>,
    #[system_param(validation_message = "give `Combat` the host that `ScathePlugin` was given")]
    host: StaticSystemParam<'w, 's, H>,
}

impl<H: HostParam> Combat<'_, '_, H> {
    /// Lands a hit. That its victim refused it is an answer, in [`HitReport::verdict`].
    ///
    /// # Errors
    /// If an entity is no actor, the key is unknown, or the amount is out of range.
    pub fn hit(
        &mut self,
        by: impl Into<Option<Entity>>,
        target: Entity,
        damage_type: &str,
        amount: f32,
    ) -> Result<HitReport, CombatError> {
        let hit = self.new_hit(by.into(), target, damage_type, amount)?;
        Ok(self.with_host(|world, host| world.hit(hit, host))?)
    }

    /// What that hit would do now, stage by stage. It changes nothing.
    ///
    /// # Errors
    /// As [`Combat::hit`].
    pub fn preview(
        &self,
        by: impl Into<Option<Entity>>,
        target: Entity,
        damage_type: &str,
        amount: f32,
    ) -> Result<HitTrace, CombatError> {
        let hit = self.new_hit(by.into(), target, damage_type, amount)?;
        Ok(self.world().preview(&hit, self.host())?)
    }

    /// Restores health.
    ///
    /// # Errors
    /// If an entity is no actor, or the rules refuse.
    pub fn heal(
        &mut self,
        by: impl Into<Option<Entity>>,
        target: Entity,
        amount: f32,
    ) -> Result<Healed, CombatError> {
        let heal = Heal::new(self.actor(target)?.id(), amount).by(self.optional_actor(by.into())?);
        Ok(self.with_host(|world, host| world.heal(heal, host))?)
    }

    /// Applies one stack of an effect.
    ///
    /// # Errors
    /// If an entity is no actor, the key is unknown, or the rules refuse.
    pub fn apply_effect(
        &mut self,
        by: impl Into<Option<Entity>>,
        target: Entity,
        effect: &str,
    ) -> Result<Applied, CombatError> {
        let application = Application::new(self.actor(target)?.id(), self.id(effect)?);
        let application = application.by(self.optional_actor(by.into())?);
        Ok(self.with_host(|world, host| world.apply(application, host))?)
    }

    /// Removes every instance of an effect.
    ///
    /// # Errors
    /// If the entity is no actor, or the key is unknown.
    pub fn remove_effect(&mut self, entity: Entity, effect: &str) -> Result<(), CombatError> {
        let (actor, which) = (self.actor(entity)?.id(), self.id(effect)?.into());
        self.run(Command::RemoveEffect { actor, which, stacks: None }).map(drop)
    }

    /// Starts an ability with a tap. A player's presses go through [`Controls`](crate::Controls).
    ///
    /// # Errors
    /// If an entity is no actor or the key is unknown, and otherwise the first reason why it cannot start.
    pub fn activate(
        &mut self,
        entity: Entity,
        ability: &str,
        aim: impl Into<Aim>,
    ) -> Result<Activated, CombatError> {
        let activation = self.new_activation(entity, ability, aim.into())?;
        Ok(self.with_host(|world, host| world.activate(activation, host))?)
    }

    /// Whether that ability could start now, or else the first reason why not.
    ///
    /// # Errors
    /// As [`Combat::activate`].
    pub fn can_activate(
        &self,
        entity: Entity,
        ability: &str,
        aim: impl Into<Aim>,
    ) -> Result<(), CombatError> {
        let activation = self.new_activation(entity, ability, aim.into())?;
        Ok(self.world().can_activate(&activation, self.host())?)
    }

    /// Puts one item of a kind in a slot, or with `None` empties it. Gives what was there.
    ///
    /// # Errors
    /// If the entity is no actor, a key is unknown, or the rules refuse.
    pub fn equip<'a>(
        &mut self,
        entity: Entity,
        slot: &str,
        item: impl Into<Option<&'a str>>,
    ) -> Result<Option<ItemStack>, CombatError> {
        let (actor, slot) = (self.actor(entity)?.id(), self.id(slot)?);
        let item = item.into().map(|item| self.id(item)).transpose()?;
        Ok(self.with_host(|world, host| match item {
            Some(item) => world.equip(actor, slot, ItemStack::new(item, 1), host),
            None => world.unequip(actor, slot, host),
        })?)
    }

    /// Takes a drop out of the fight, and gives its stack for the game's inventory.
    ///
    /// # Errors
    /// If an entity is no actor, or the rules refuse, as when the drop is reserved for another.
    pub fn pick_up(&mut self, entity: Entity, drop: Entity) -> Result<ItemStack, CombatError> {
        let (actor, drop) = (self.actor(entity)?.id(), self.actor(drop)?.id());
        Ok(self.with_host(|world, host| world.pick_up(actor, drop, host))?)
    }

    /// Says that a payload has touched a body: see [`PayloadRequest`](crate::events::PayloadRequest).
    ///
    /// # Errors
    /// If an entity is no actor, or the rules refuse.
    pub fn deliver(&mut self, payload: Entity, to: Entity, point: Vec3) -> Result<(), CombatError> {
        let contact = Contact::new(self.actor(to)?.id(), 0.0).at(self.space.to_rules(point));
        self.run(Command::Deliver { payload: self.actor(payload)?.id(), contact }).map(drop)
    }

    /// How one actor regards another.
    ///
    /// # Errors
    /// If an entity is no actor.
    pub fn relation(&self, entity: Entity, other: Entity) -> Result<Relation, CombatError> {
        let (actor, other) = (self.actor(entity)?.id(), self.actor(other)?.id());
        Ok(self.world().relation(actor, other, self.host())?)
    }

    /// Carries out any command. It names things as the rules do: see [`CombatReads::actor`],
    /// [`CombatReads::id`] and [`CombatSpace::to_rules`].
    ///
    /// # Errors
    /// If the rules refuse.
    pub fn run(&mut self, command: impl Into<Command>) -> Result<Outcome, CombatError> {
        Ok(self.with_host(|world, host| world.run(command, host))?)
    }

    /// Lends the world itself, to trace it or to restore a snapshot.
    ///
    /// Afterwards each actor with no entity gets one, and each entity whose actor is gone is despawned.
    pub fn with_world<R>(&mut self, work: impl FnOnce(&mut scathe::World, &dyn Host) -> R) -> R {
        self.fight.needs_audit = true;
        self.with_host(work)
    }

    /// The host, for those questions to [`CombatReads::world`] that take one.
    pub fn host(&self) -> &dyn Host {
        H::as_host(&self.host)
    }

    pub(crate) fn with_host<R>(
        &mut self,
        work: impl FnOnce(&mut scathe::World, &dyn Host) -> R,
    ) -> R {
        work(&mut self.fight.world, H::as_host(&self.host))
    }

    pub(crate) fn needs_audit(&self) -> bool {
        self.fight.needs_audit
    }

    pub(crate) fn space(&self) -> CombatSpace {
        *self.space
    }

    pub(crate) fn optional_actor(
        &self,
        entity: Option<Entity>,
    ) -> Result<Option<ActorId>, CombatError> {
        entity.map(|entity| Ok(self.actor(entity)?.id())).transpose()
    }

    fn new_hit(
        &self,
        by: Option<Entity>,
        target: Entity,
        damage_type: &str,
        amount: f32,
    ) -> Result<Hit, CombatError> {
        let hit = Hit::new(self.actor(target)?.id(), self.id(damage_type)?, amount);
        Ok(hit.by(self.optional_actor(by)?))
    }

    fn new_activation(
        &self,
        entity: Entity,
        ability: &str,
        aim: Aim,
    ) -> Result<Activation, CombatError> {
        let activation = Activation::new(self.actor(entity)?.id(), self.id(ability)?);
        Ok(match aim {
            Aim::Ahead => activation,
            Aim::Entity(target) => activation.at(self.actor(target)?.id()),
            Aim::Point(point) => activation.at_point(self.space.to_rules(point)),
        })
    }
}

impl<H: HostParam> CombatReads for Combat<'_, '_, H> {
    fn world(&self) -> &scathe::World {
        &self.fight.world
    }

    fn map(&self) -> &ActorMap {
        &self.map
    }
}
