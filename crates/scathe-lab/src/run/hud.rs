//! Steps that ask what a game's interface would: watches, previews, hotbars and tooltips.

use scathe_core::*;

use super::resolving::with;
use super::{Run, Stop};
use crate::journal::{self, What};
use crate::scenario::{Actor, DescribedDef, Pattern, Place};

impl Run<'_> {
    pub(super) fn watch_stat(&mut self, actor: ActorId, stat: StatId) -> Result<(), Refusal> {
        self.world.watch(actor, stat)?;
        if !self.watched_stats.contains(&(actor, stat)) {
            self.watched_stats.push((actor, stat));
        }
        Ok(())
    }

    pub(super) fn unwatch_stat(&mut self, actor: ActorId, stat: StatId) {
        self.world.unwatch(actor, stat);
        self.watched_stats.retain(|&watched| watched != (actor, stat));
    }

    /// Has a loaded world watch what the saved one did, but for the actors that are gone.
    pub(super) fn watch_stats_again(&mut self) {
        self.watched_stats.retain(|&(actor, stat)| self.world.watch(actor, stat).is_ok());
    }

    pub(super) fn preview_stats(
        &mut self,
        actor: ActorId,
        command: Command,
    ) -> Result<(), Refusal> {
        for change in self.world.preview_stats(actor, command, &self.arena)? {
            self.note(Cause::Command, What::StatPreviewed(change));
        }
        Ok(())
    }

    pub(super) fn expect_ability(
        &self,
        actor: Actor,
        ability: AbilityId,
        (target, point): (Option<Actor>, Option<Place>),
        pattern: &Pattern,
    ) -> Result<(), Stop> {
        let actor = self.present(actor)?;
        let request = Activation::new(actor.id(), ability).at(self.optional(target)?);
        let request = with(request, self.optional_point(point)?, Activation::at_point);
        let refusal = self.world.can_activate(&request, &self.arena).err();
        let fields = journal::ability_fields(actor, ability, refusal, self.rules());
        self.expect_fit(pattern, &fields.map_err(|reason| self.cannot(reason))?)
    }

    pub(super) fn expect_bound(
        &self,
        actor: Actor,
        input: InputId,
        wanted: Option<AbilityId>,
    ) -> Result<(), Stop> {
        let found = self.present(actor)?.bound(input).map_err(|reason| self.cannot(reason))?;
        let key =
            |it: Option<AbilityId>| it.and_then(|it| self.rules().key(it)).unwrap_or("nothing");
        self.demand(
            found == wanted,
            format!("it starts {}, not {}", key(found), key(wanted)),
            || None,
        )
    }

    pub(super) fn expect_tooltip(
        &self,
        actor: Actor,
        of: &DescribedDef,
        language: &str,
        pattern: &Pattern,
    ) -> Result<(), Stop> {
        let (holder, stack) = (self.present(actor)?, |def| self.stack(self.named(actor)?, def));
        let described = match *of {
            DescribedDef::Ability { ability } => Described::Ability(ability),
            DescribedDef::Effect { effect } => Described::Effect(effect),
            DescribedDef::Instance { effect } => {
                let oldest = holder.effects().find(|instance| instance.effect == effect);
                Described::Instance(
                    oldest.ok_or_else(|| self.failure("it has no such effect", None))?.id,
                )
            }
            DescribedDef::Item { stack: ref def } => Described::Item(&stack(def)?),
            DescribedDef::Enchantment { stack: ref def, enchantment } => {
                Described::Enchantment(&stack(def)?, enchantment)
            }
        };
        let tooltip = self.world.tooltip(holder.id(), described, language, &self.arena);
        let tooltip = tooltip
            .map_err(|reason| self.failure(format!("there is no tooltip: {reason}"), None))?;
        let values =
            tooltip.values.iter().fold(Values::new(), |all, (name, it)| all.with(name, *it));
        self.expect_fit(pattern, &journal::tooltip_fields(&tooltip, &values, self.rules()))
    }
}
