//! What a game's interface asks: tooltips, previews, and word of stats that change.

use serde::{Deserialize, Serialize};

use super::{Cause, Event, EventKind, World};
use crate::formulas::{Cast, Declarations, Frame};
use crate::{
    AbilityId, ActorId, Command, EffectId, EnchantmentId, GrantId, Host, ItemStack, Refusal,
    StatDef, StatId, Ui, Values,
};

/// A stat that is not what it was.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatChange {
    /// Whose.
    pub actor: ActorId,
    /// The stat.
    pub stat: StatId,
    /// What it was.
    pub before: f32,
    /// What it is, or would be.
    pub after: f32,
}

/// What a tooltip is for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Described<'a> {
    /// An ability, as the actor would use it.
    Ability(AbilityId),
    /// An effect, as the actor would apply it to themselves at level 1.
    Effect(EffectId),
    /// One of the actor's effect instances, with the numbers that it was given.
    Instance(GrantId),
    /// A stack.
    Item(&'a ItemStack),
    /// One enchantment of a stack, as the actor would wear it.
    Enchantment(&'a ItemStack, EnchantmentId),
}

/// What players are told of something, with its numbers worked out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tooltip {
    /// Its name.
    pub name: String,
    /// Its description, if it has one in this language.
    pub description: Option<String>,
    /// What the description can read: each value that it declares, `level` and `stacks`.
    pub values: Vec<(String, f32)>,
}

impl World {
    /// The tooltip of something for an actor, in a language such as `en-GB`. It needs no target.
    ///
    /// # Errors
    /// If the actor is gone, or what is described is from other rules or not there.
    pub fn tooltip(
        &self,
        actor: ActorId,
        described: Described<'_>,
        language: &str,
        host: &dyn Host,
    ) -> Result<Tooltip, Refusal> {
        let (view, rules) = (self.view(host), &self.rules);
        view.require(actor)?;
        let tooltip = |name: Option<String>,
                       text: Option<&str>,
                       declared: &Declarations,
                       values: Values,
                       cast: Cast| {
            let declared = declared.names().map(|name| (name, values.get(name).unwrap_or(0.0)));
            let all = declared.chain([("level", cast.level), ("stacks", cast.stacks)]);
            let values: Vec<_> = all.map(|(name, value)| (name.to_owned(), value)).collect();
            let description = text.and_then(|key| rules.message_with(language, key, &values));
            Tooltip { name: name.unwrap_or_default(), description, values }
        };
        let of_effect = |effect: EffectId, values, cast| {
            let (def, name) = (&rules[effect], rules.effect_name(language, effect));
            tooltip(name, def.ui().and_then(Ui::description), &def.values, values, cast)
        };
        let own = Cast::alone(actor);
        Ok(match described {
            Described::Ability(ability) => {
                let (def, level) =
                    (rules.check(ability)?, view.level_of(actor, ability).unwrap_or(1.0));
                let cast = Cast {
                    level,
                    target: None,
                    slot: view.wielding(actor, ability, ability).slot,
                    ..own
                };
                let (name, values) = (
                    rules.ability_name(language, ability),
                    view.ability_values(ability, cast, &Values::new()),
                );
                tooltip(name, def.ui().and_then(Ui::description), &def.values, values, cast)
            }
            Described::Effect(effect) => of_effect(
                effect,
                rules.check(effect)?.values.evaluate(&view.scope(&Frame::of(own))),
                own,
            ),
            Described::Instance(grant) => {
                let instance = view.instance(actor, grant).ok_or(Refusal::NotHeld)?;
                of_effect(
                    instance.effect,
                    view.held_values(actor, grant).collect(),
                    instance.cast(actor),
                )
            }
            Described::Item(stack) => {
                stack.check(rules)?;
                let (def, cast) = (&rules[stack.item], Cast { level: stack.level(), ..own });
                let values = def.values.complete(&stack.values(), &view.scope(&Frame::of(cast)));
                tooltip(
                    rules.item_name(language, stack.item),
                    def.description(),
                    &def.values,
                    values,
                    cast,
                )
            }
            Described::Enchantment(stack, id) => {
                stack.check(rules)?;
                let (_, level) =
                    stack.enchantments().find(|(own, _)| *own == id).ok_or(Refusal::NotHeld)?;
                let (def, values) = (&rules[id], view.enchantment_values(actor, stack, id, level));
                let cast = Cast { level: level.into(), ..own };
                tooltip(
                    rules.enchantment_name(language, id),
                    def.ui().description(),
                    &def.values,
                    values,
                    cast,
                )
            }
        })
    }

    /// The stats of `actor` that a command would change, such as equipping an item.
    ///
    /// It runs the command on a copy of the world, so ask when the pointer moves and not on every frame.
    ///
    /// # Errors
    /// If the actor is gone or would be, or why the command would be refused.
    pub fn preview_stats(
        &self,
        actor: ActorId,
        command: impl Into<Command>,
        host: &dyn Host,
    ) -> Result<Vec<StatChange>, Refusal> {
        let mut copy = self.clone();
        copy.run(command, host)?;
        let (now, then) = (self.view(host), copy.view(host));
        now.require(actor).and(then.require(actor))?;
        let stats = self.rules.all::<StatDef>().iter();
        let changes = stats.map(|(stat, _)| StatChange {
            actor,
            stat,
            before: now.stat(actor, stat),
            after: then.stat(actor, stat),
        });
        Ok(changes.filter(|change| change.before != change.after).collect())
    }

    /// Has [`World::take_events`] end with an [`EventKind::StatChanged`] whenever this stat has changed.
    ///
    /// Watching is not state: it moves no hash, and a save does not hold it. It ends with the actor.
    ///
    /// # Errors
    /// If the actor is gone, or the stat is from other rules.
    pub fn watch(&mut self, actor: ActorId, stat: StatId) -> Result<(), Refusal> {
        let value = self.actor(actor)?.stat(stat)?;
        let watched = &mut self.work.reports.watched;
        if watched.iter().all(|it| (it.0, it.1) != (actor, stat)) {
            watched.push((actor, stat, value));
        }
        Ok(())
    }

    /// Stops that.
    pub fn unwatch(&mut self, actor: ActorId, stat: StatId) {
        self.work.reports.watched.retain(|it| (it.0, it.1) != (actor, stat));
    }

    #[cold]
    pub(super) fn report_watched(&mut self, events: &mut Vec<Event>) {
        let mut watched = std::mem::take(&mut self.work.reports.watched);
        let view = self.view(&());
        watched.retain(|&(actor, ..)| view.exists(actor));
        for &mut (actor, stat, ref mut last) in &mut watched {
            let after = view.stat(actor, stat);
            let before = std::mem::replace(last, after);
            if before != after {
                let kind = EventKind::StatChanged(StatChange { actor, stat, before, after });
                events.push(Event { tick: self.state.tick, cause: Cause::Watch, kind });
            }
        }
        self.work.reports.watched = watched;
    }
}
