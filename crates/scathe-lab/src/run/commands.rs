//! Steps that are commands: from names to ids, and from outcomes to the journal.

use scathe_core::*;

use super::{Run, Stop};
use crate::journal::{Refused, What};
use crate::scenario::{Actor, CommandDef, HitDef, ItemUseDef, PressDef};

/// `builder`, with `set` applied if there is a value.
fn with<B, T>(builder: B, value: Option<T>, set: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => set(builder, value),
        None => builder,
    }
}

fn credit(player: Option<u64>) -> Option<Credit> {
    player.map(|player| Credit::Player(PlayerId(player)))
}

impl<'s> Run<'s> {
    /// Carries out a command, and gives every reason for which it or a press in it was refused.
    pub(super) fn command(&mut self, def: &'s CommandDef) -> Result<Vec<Refusal>, Stop> {
        let start = self.journal.len();
        let answer = match def {
            CommandDef::Spawn(actor) => self.spawn(actor)?.map(|()| Vec::new()),
            CommandDef::Respawn { actor } => self.respawn(*actor)?.map(|()| Vec::new()),
            CommandDef::Preview(hit) => self.preview(&self.hit(hit)?),
            CommandDef::Press(press) => self.press(press)?,
            CommandDef::Lift { actor, input } => self.lift(*actor, &input.0)?,
            CommandDef::Tap(press) => {
                let pressed = self.press(press)?;
                self.lift(press.actor, &press.input.0)?.and(pressed)
            }
            _ => {
                let command = self.resolve(def)?;
                let outcome = self.world.run(command.clone(), &self.arena);
                self.settle();
                outcome.map(|outcome| self.take_outcome(def, &command, outcome))
            }
        };
        Ok(answer.unwrap_or_else(|reason| {
            self.note_refusal(reason, start);
            vec![reason]
        }))
    }

    /// Marks the world's own record of a refusal as the step's, or makes one if it kept none.
    fn note_refusal(&mut self, reason: Refusal, start: usize) {
        let step = Some(self.step.clone());
        match self.journal[start..].last_mut().map(|entry| &mut entry.what) {
            Some(What::Refused(refused)) if refused.reason == reason => refused.step = step,
            _ => {
                let (actor, attempt, numbers) = (None, Attempt::Other, None);
                let refused = Refused { actor, attempt, reason, numbers, step };
                self.note(Cause::Command, What::Refused(refused));
            }
        }
    }

    fn take_outcome(&mut self, def: &CommandDef, sent: &Command, outcome: Outcome) -> Vec<Refusal> {
        use Command::*;
        match (outcome, sent, def) {
            (Outcome::Hit(HitReport { verdict: Verdict::Refused(reason), .. }), ..) => {
                return vec![reason];
            }
            (
                Outcome::Grant(grant),
                &(AddModifier { actor, .. } | GrantAbility { actor, .. }),
                CommandDef::AddModifier { label: Some(label), .. }
                | CommandDef::GrantAbility { label: Some(label), .. },
            ) => self.grants[label.0] = Some((actor, grant)),
            (Outcome::Activated(how), _, &CommandDef::Activate { by, ability, .. }) => {
                self.cast.actor(by).inspect(|&actor| self.note_activated(actor, ability, how));
            }
            (
                Outcome::Items(stacks),
                &(Equip { actor, .. }
                | Unequip { actor, .. }
                | PickUp { actor, .. }
                | Open { actor, .. }),
                _,
            ) => {
                for stack in stacks {
                    self.note(Cause::Command, What::Received(actor, stack));
                }
            }
            (_, &SetPlayer { player: Some(player), .. }, _) => self.cast.add_player(player),
            _ => {}
        }
        Vec::new()
    }

    fn note_activated(&mut self, actor: ActorId, ability: AbilityId, how: Activated) {
        if how != Activated::Started {
            self.note(Cause::Command, What::Deferred(actor, ability, how));
        }
    }

    fn preview(&mut self, hit: &Hit) -> Result<Vec<Refusal>, Refusal> {
        let report = self.world.preview(hit, &self.arena)?.report;
        let refusal = if let Verdict::Refused(it) = report.verdict { vec![it] } else { Vec::new() };
        self.note(Cause::Command, What::Previewed(report));
        Ok(refusal)
    }

    fn press(&mut self, def: &PressDef) -> Result<Result<Vec<Refusal>, Refusal>, Stop> {
        let actor = self.named(def.actor)?;
        let (target, point) = (self.optional(def.target)?, self.optional_point(def.point)?);
        let mut held = self.hands.entry(actor).or_default().held.clone();
        held.retain(|input| !def.input.0.contains(input));
        held.extend(&def.input.0);
        Ok(self.send_frame(actor, held, |frame| {
            let aimed = def.input.0.iter().filter(|_| target.is_some() || point.is_some());
            let frame = aimed.fold(frame, |frame, &input| frame.aiming(input, target, point));
            with(frame, def.rewind, |frame, ticks| frame.rewound(ticks.0))
        }))
    }

    fn lift(
        &mut self,
        actor: Actor,
        inputs: &[InputId],
    ) -> Result<Result<Vec<Refusal>, Refusal>, Stop> {
        let actor = self.named(actor)?;
        let mut held = self.hands.entry(actor).or_default().held.clone();
        held.retain(|input| !inputs.contains(input));
        Ok(self.send_frame(actor, held, |frame| frame))
    }

    fn send_frame(
        &mut self,
        actor: ActorId,
        held: Vec<InputId>,
        aim: impl FnOnce(InputFrame) -> InputFrame,
    ) -> Result<Vec<Refusal>, Refusal> {
        let (hand, now) = (self.hands.entry(actor).or_default(), self.world.tick());
        // A frame must be later than the last, and a script may send several in one tick.
        let tick = hand.last_frame.map_or(now, |last| now.max(last.after(1)));
        let frame = held.iter().copied().fold(InputFrame::new(actor, tick), InputFrame::holding);
        let presses = self.world.input(aim(frame), &self.arena);
        if presses.is_ok() {
            (hand.last_frame, hand.held) = (Some(tick), held);
        }
        self.settle();
        let mut refusals = Vec::new();
        for press in presses? {
            match press.result {
                Ok(how) => self.note_activated(actor, press.ability, how),
                Err(reason) => refusals.push(reason),
            }
        }
        Ok(refusals)
    }

    fn hit(&self, def: &HitDef) -> Result<Hit, Stop> {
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
    fn resolve(&self, def: &CommandDef) -> Result<Command, Stop> {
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
                Command::Equip { actor: id(actor)?, slot, stack: item.clone() }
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
            | Def::Respawn { .. }
            | Def::Preview(_)
            | Def::Press(_)
            | Def::Lift { .. }
            | Def::Tap(_) => unreachable!("`Run::command` carries these out itself"),
        })
    }
}
