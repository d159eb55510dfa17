//! Making each actor agree with its person. The world may refuse, as an immune actor does an effect.

use scathe_core::{
    ActorId, Application, Command, EffectFilter, EffectId, Host, ItemId, ItemStack, Relation, World,
};
use scathe_expr::math;

use super::Body;
use crate::state::Sim;
use crate::{PersonId, harm};

/// The least health that somebody comes round with.
const LEAST_HEALTH: f32 = 0.1;

pub(super) fn reconcile(sim: &mut Sim<'_>, world: &mut World, host: &dyn Host) {
    for mut body in std::mem::take(&mut sim.stage.released) {
        body.hold(&[], world, host);
        body.oppose(None, world, host);
        body.draw(None, sim, world, host);
    }
    for (who, mut body) in std::mem::take(&mut sim.stage.bodies) {
        if world.actor(body.actor).is_ok() {
            match_life(sim, who, &mut body, world, host);
            sim.stage.bodies.insert(who, body);
        }
    }
    for (who, mut body) in sim.stage.bodies.clone() {
        let (view, tuning) = (sim.view(), &sim.lore.tuning.bridge);
        let down = tuning.down_effect().filter(|_| view.is_down(who)).map(|effect| (effect, 1.0));
        body.hold(&view.held_effects(who).chain(down).collect::<Vec<_>>(), world, host);

        let enemy = view.opponent(who).and_then(|player| view.stage.actor_of(player));
        body.oppose(enemy, world, host);
        let weapon = enemy.and_then(|_| view.weapon(who).map(|(item, _)| item).or(tuning.fists));
        body.draw(weapon, sim, world, host);
        sim.stage.bodies.insert(who, body);
    }
}

/// Whether somebody lives is the aftermath's to say. An actor that the world kills lies dead only
/// until its person comes round.
fn match_life(
    sim: &mut Sim<'_>,
    who: PersonId,
    body: &mut Body,
    world: &mut World,
    host: &dyn Host,
) {
    let actor = body.actor;
    match (sim.is_alive(who), world.actor(actor).is_ok_and(|actor| actor.is_alive())) {
        (false, true) => _ = world.run(Command::Kill { actor, by: None }, host),
        (true, true) => body.is_felled = false,
        (true, false) if !body.is_felled => {
            body.is_felled = true;
            harm::collapse(sim, who, None, |_| {});
        }
        (true, false) if !sim.is_down(who) => {
            let fraction = math::max(1.0 - sim.view().hurt(who), LEAST_HEALTH);
            body.is_felled = world.run(Command::Revive { actor, fraction }, host).is_err();
        }
        _ => {}
    }
}

impl Body {
    /// Keeps on the actor one instance of each of `wanted`, at its level, and no other of ours.
    fn hold(&mut self, wanted: &[(EffectId, f32)], world: &mut World, host: &dyn Host) {
        let actor = self.actor;
        self.held.retain(|&(effect, level, instance)| {
            let Some(instance) = instance else { return wanted.contains(&(effect, level)) };
            let is_there =
                world.actor(actor).is_ok_and(|it| it.effects().any(|it| it.id == instance));
            if is_there && !wanted.contains(&(effect, level)) {
                let which = EffectFilter::Instance(instance);
                _ = world.run(Command::RemoveEffect { actor, which, stacks: None }, host);
                return false;
            }
            is_there
        });
        for &(effect, level) in wanted {
            let is_held = self.held.iter().any(|held| (held.0, held.1) == (effect, level));
            if !is_held && world.actor(actor).is_ok_and(|actor| actor.is_alive()) {
                let applied = world.apply(Application::new(actor, effect).at_level(level), host);
                self.held.push((effect, level, applied.ok().and_then(|applied| applied.instance)));
            }
        }
    }

    /// Makes the actor hostile to `enemy`, so that its tactics or the game's AI fight in frames.
    fn oppose(&mut self, enemy: Option<ActorId>, world: &mut World, host: &dyn Host) {
        let (actor, old) = (self.actor, std::mem::replace(&mut self.enemy, enemy));
        let changes = [old.zip(Some(None)), enemy.zip(Some(Some(Relation::Hostile)))];
        for (towards, relation) in changes.into_iter().flatten().filter(|_| old != enemy) {
            _ = world.run(Command::SetRelation { actor, towards, relation, ticks: None }, host);
        }
    }

    /// Puts `weapon` in an empty hand, and takes back only what it put there.
    fn draw(&mut self, weapon: Option<ItemId>, sim: &Sim<'_>, world: &mut World, host: &dyn Host) {
        let Some(hand) = sim.lore.tuning.bridge.hand.filter(|_| self.drawn != weapon) else {
            return;
        };
        let actor = self.actor;
        let in_hand = |world: &World| Some(world.actor(actor).ok()?.equipped(hand).ok()??.item());
        if self.drawn.take().is_some_and(|drawn| in_hand(world) == Some(drawn)) {
            _ = world.unequip(actor, hand, host);
        }
        let weapon = weapon.filter(|_| in_hand(world).is_none());
        self.drawn =
            weapon.filter(|&item| world.equip(actor, hand, ItemStack::new(item, 1), host).is_ok());
    }
}
