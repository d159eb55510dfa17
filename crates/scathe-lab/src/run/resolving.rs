//! From a step, which has names, to the world's command, which has ids.

use scathe_core::*;

use super::{Run, Stop};
use crate::scenario::{Actor, CommandDef, HitDef, ItemUseDef, StackDef};

/// `builder`, with `set` applied if there is a value.
pub(super) fn with<B, T>(builder: B, value: Option<T>, set: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => set(builder, value),
        None => builder,
    }
}

fn credit(player: Option<u64>) -> Option<Credit> {
    player.map(|player| Credit::Player(PlayerId(player)))
}

impl Run<'_> {
    pub(super) fn stack(&self, actor: ActorId, def: &StackDef) -> Result<ItemStack, Stop> {
        match def {
            StackDef::Written(stack) => Ok(stack.clone()),
            StackDef::Received => {
                let latest = self.received.get(&actor).cloned();
                latest.ok_or_else(|| self.cannot("it has received no stack"))
            }
            &StackDef::Worn(slot) => {
                let worn = self.world.actor(actor).and_then(|it| it.equipped(slot));
                worn.ok().flatten().ok_or_else(|| self.cannot("it has nothing in this slot"))
            }
        }
    }

    pub(super) fn hit(&self, def: &HitDef) -> Result<Hit, Stop> {
        let damage = &def.damage;
        let mut hit = Hit::new(self.named(def.to)?, damage.damage_type, damage.base)
            .by(self.optional(def.by)?)
            .at_level(def.level)
            .delivered(damage.delivery)
            .with_weak_spot_bonus(damage.weak_spot_bonus);
        hit = with(hit, self.optional(def.through)?, Hit::through);
        hit = with(hit, credit(def.credit), Hit::credited_to);
        hit = with(hit, self.optional_point(def.at)?, Hit::at);
        hit = with(hit, def.region, Hit::on);
        hit = with(hit, def.means, Hit::by_means);
        hit = with(hit, damage.element, Hit::of_element);
        hit = with(hit, damage.knockback, Hit::with_knockback);
        hit = with(hit, damage.pipeline, Hit::through_pipeline);
        hit = damage.context_tags.iter().copied().fold(hit, Hit::tagged);
        hit = damage.elements.iter().fold(hit, |hit, &(element, it)| hit.plus(element, it));
        hit = damage.meters.iter().fold(hit, |hit, &(meter, charge)| hit.charging(meter, charge));
        hit = damage.values.iter().fold(hit, |hit, (name, value)| hit.with(name, *value));
        if def.always_announced {
            hit = hit.always_announced();
        }
        Ok(match (def.critical, damage.can_crit) {
            (true, _) => hit.critical(),
            (_, false) => hit.never_critical(),
            _ => hit,
        })
    }

    fn effects(
        &self,
        effect: Option<EffectId>,
        by: Option<Actor>,
        tag: Option<TagId>,
    ) -> Result<EffectFilter, Stop> {
        Ok(match (effect, self.optional(by)?) {
            (Some(effect), None) => EffectFilter::Effect(effect),
            (Some(effect), Some(by)) => EffectFilter::From(effect, by),
            (None, _) => EffectFilter::Tagged(tag.expect("reading demands an effect or a tag")),
        })
    }

    /// The world's command for a step that is one.
    pub(super) fn resolve(&self, def: &CommandDef) -> Result<Command, Stop> {
        use CommandDef as Def;
        let (id, maybe) = (|name| self.named(name), |name| self.optional(name));
        Ok(match *def {
            Def::Despawn { actor } => Command::Despawn { actor: id(actor)? },
            Def::SetOwner { actor, owner } => {
                Command::SetOwner { actor: id(actor)?, owner: maybe(owner)? }
            }
            Def::SetPlayer { actor, player } => {
                Command::SetPlayer { actor: id(actor)?, player: player.map(PlayerId) }
            }
            Def::SetFaction { actor, faction } => {
                Command::SetFaction { actor: id(actor)?, faction }
            }
            Def::SetRelation { actor, towards, relation, ticks } => {
                let (actor, towards, ticks) = (id(actor)?, id(towards)?, ticks.map(|it| it.0));
                Command::SetRelation { actor, towards, relation, ticks }
            }
            Def::GrantTag { actor, tag } => Command::GrantTag { actor: id(actor)?, tag },
            Def::RevokeTag { actor, tag } => Command::RevokeTag { actor: id(actor)?, tag },
            Def::SetBase { actor, stat, value } => {
                Command::SetBase { actor: id(actor)?, stat, value }
            }
            Def::AddModifier { actor, stat, op, value, .. } => {
                Command::AddModifier { actor: id(actor)?, stat, op, value }
            }
            Def::GrantAbility { actor, ability, level, .. } => {
                Command::GrantAbility { actor: id(actor)?, ability, level }
            }
            Def::Revoke { label } => {
                let unused = || self.cannot("nothing has been given this label yet");
                let (actor, grant) = self.grants[label.0].ok_or_else(unused)?;
                Command::Revoke { actor, grant }
            }
            Def::RevokeAbility { actor, ability } => {
                Command::RevokeAbility { actor: id(actor)?, ability }
            }
            Def::Bind { actor, input, ability } => {
                Command::Bind { actor: id(actor)?, input, ability }
            }
            Def::ChangeScore { actor, score, towards, change } => {
                Command::ChangeScore { actor: id(actor)?, score, towards: id(towards)?, change }
            }
            Def::SetScore { actor, score, towards, value } => {
                Command::SetScore { actor: id(actor)?, score, towards: id(towards)?, value }
            }
            Def::SetLevel { actor, level } => Command::SetLevel { actor: id(actor)?, level },
            Def::ChangeBase { actor, stat, change } => {
                Command::ChangeBase { actor: id(actor)?, stat, change }
            }
            Def::SetResource { actor, stat, value, by } => {
                Command::SetResource { actor: id(actor)?, stat, value, by: maybe(by)? }
            }
            Def::ChangeResource { actor, stat, change, by } => {
                Command::ChangeResource { actor: id(actor)?, stat, change, by: maybe(by)? }
            }
            Def::ApplyEffect { to, effect, by, level, stacks, ticks, ref values } => {
                let application = Application::new(id(to)?, effect).by(maybe(by)?);
                let application = application.at_level(level).stacks(stacks);
                with(application, ticks.map(|it| it.0), Application::lasting)
                    .with_values(values.values())
                    .into()
            }
            Def::RemoveEffect { from, stacks, effect, by, tag } => Command::RemoveEffect {
                actor: id(from)?,
                which: self.effects(effect, by, tag)?,
                stacks,
            },
            Def::Shorten { actor, ticks, effect, by, tag } => Command::Shorten {
                actor: id(actor)?,
                which: self.effects(effect, by, tag)?,
                ticks: ticks.0,
            },
            Def::Lengthen { actor, ticks, effect, by, tag } => Command::Lengthen {
                actor: id(actor)?,
                which: self.effects(effect, by, tag)?,
                ticks: ticks.0,
            },
            Def::AdvanceClock { actor, clock } => {
                Command::AdvanceClock { actor: id(actor)?, clock }
            }
            Def::Hit(ref hit) => self.hit(hit)?.into(),
            Def::Heal { to, amount, by, resource, ref tags } => {
                let heal =
                    with(Heal::new(id(to)?, amount).by(maybe(by)?), resource, Heal::restoring);
                tags.iter().copied().fold(heal, Heal::tagged).into()
            }
            Def::Kill { actor, by } => Command::Kill { actor: id(actor)?, by: maybe(by)? },
            Def::Revive { actor, fraction } => Command::Revive { actor: id(actor)?, fraction },
            Def::Respawn { actor, at } => {
                Command::Respawn { actor: id(actor)?, at: self.optional_point(at)? }
            }
            Def::Impact { actor, kind, speed, energy, by, from_blast } => {
                let impact = Impact::new(id(actor)?, kind, speed).by(maybe(by)?);
                let impact = with(impact, energy, Impact::with_energy);
                if from_blast { impact.from_blast() } else { impact }.into()
            }
            Def::Explode { explosion, at, by, credit: player, spares, level } => {
                let blast =
                    Explosion::new(explosion, self.point(at)?).by(maybe(by)?).at_level(level);
                with(blast, credit(player), Explosion::credited_to).sparing(maybe(spares)?).into()
            }
            Def::Equip { actor, slot, ref item } => {
                Command::Equip { actor: id(actor)?, slot, stack: self.stack(id(actor)?, item)? }
            }
            Def::ChangeItemResource { actor, slot, resource, change } => {
                Command::ChangeItemResource { actor: id(actor)?, slot, resource, change }
            }
            Def::Unequip { actor, slot } => Command::Unequip { actor: id(actor)?, slot },
            Def::UseItem { actor, item, on } => {
                let on = match on {
                    ItemUseDef::Coat(slot) => ItemUse::Coat(slot),
                    ItemUseDef::Dose(taker) => ItemUse::Dose(id(taker)?),
                    ItemUseDef::Set(place) => ItemUse::Set(self.point(place)?),
                };
                Command::UseItem { actor: id(actor)?, item, on }
            }
            Def::Activate { by, ability, target, point, held, hold, rewind, ref values } => {
                let mut request = Activation::new(id(by)?, ability).at(maybe(target)?);
                request = with(request, self.optional_point(point)?, Activation::at_point);
                request = with(request, hold.map(|it| it.0), Activation::held_for);
                request = with(request, rewind.map(|it| it.0), Activation::rewound);
                request = values.entries().fold(request, |it, (name, value)| it.with(name, value));
                if held { request.held() } else { request }.into()
            }
            Def::Release { actor, ability } => Command::Release { actor: id(actor)?, ability },
            Def::Cancel { actor, ability } => Command::Cancel { actor: id(actor)?, ability },
            Def::Interrupt { actor, ability } => Command::Interrupt { actor: id(actor)?, ability },
            Def::RefundCooldown { actor, ability, ticks } => {
                Command::RefundCooldown { actor: id(actor)?, ability, ticks: ticks.0 }
            }
            Def::ResetCooldown { actor, ability } => {
                Command::ResetCooldown { actor: id(actor)?, ability }
            }
            Def::ReportWall { actor } => Command::ReportWall { actor: id(actor)? },
            Def::Deliver { payload, to, distance, at, region, critical } => {
                let contact = with(Contact::new(id(to)?, distance), region, Contact::on);
                let contact = with(contact, self.optional_point(at)?, Contact::at);
                let contact = if critical { contact.critical() } else { contact };
                Command::Deliver { payload: id(payload)?, contact }
            }
            Def::StopPayload { payload, at } => {
                Command::StopPayload { payload: id(payload)?, at: self.point(at)? }
            }
            Def::PlaceZone { zone, at, by, facing, level, ref values } => {
                let placing = Placing::new(zone, self.point(at)?).by(maybe(by)?).at_level(level);
                with(placing, facing, Placing::facing).with_values(values.values()).into()
            }
            Def::Raise { actor, event, by, ref values } => {
                Command::Raise { actor: id(actor)?, event, by: maybe(by)?, values: values.values() }
            }
            Def::Cue { cue, by, on, at, range, ref values } => {
                let cue = Cue::new(cue).by(maybe(by)?).on(maybe(on)?).with_values(values.values());
                with(with(cue, self.optional_point(at)?, Cue::at), range, Cue::within).into()
            }
            Def::Noise { loudness, by, at } => {
                Command::Noise { by: maybe(by)?, at: self.optional_point(at)?, loudness }
            }
            Def::SetField { actor, field, value } => {
                Command::SetField { actor: id(actor)?, field, value }
            }
            Def::BumpCounter { actor, field } => Command::BumpCounter { actor: id(actor)?, field },
            Def::DropLoot { table, from, by } => {
                Command::DropLoot { table, from: id(from)?, by: maybe(by)? }
            }
            Def::DropStack { ref item, at, ticks } => {
                let (at, ticks) = (self.point(at)?, ticks.map(|it| it.0));
                Command::DropStack { stack: item.clone(), at, ticks }
            }
            Def::SetVisibleTo { drop, player } => {
                Command::SetVisibleTo { drop: id(drop)?, player: player.map(PlayerId) }
            }
            Def::PickUp { actor, drop } => Command::PickUp { actor: id(actor)?, drop: id(drop)? },
            Def::Open { actor, container } => {
                Command::Open { actor: id(actor)?, container: id(container)? }
            }
            Def::Spawn(_)
            | Def::Transfer { .. }
            | Def::Watch { .. }
            | Def::Unwatch { .. }
            | Def::PreviewStats { .. }
            | Def::Preview(_)
            | Def::Press(_)
            | Def::Lift { .. }
            | Def::Tap(_) => unreachable!("`Run::command` carries these out itself"),
        })
    }
}
