//! Handing each command to the part of the rules that carries it out.

use super::{Command, Denial, EventKind, Outcome, Refusal, Sim, despawn, life, summons};
use crate::actions::{Intent, Signal, SignalKind, Topic};
use crate::effects::{self, Manner};
use crate::formulas::{Cast, Frame};
use crate::grants::{self, GrantId, Held, Origin};
use crate::stats::{self, Modifier, Setback, Shift};
use crate::{
    AbilityEnd, AbilityId, ActorId, CuePhase, EffectFilter, FieldId, FieldKind, GameEventId, ModOp,
    Standing, StatId, Values, Vec3, abilities, cues, damage, factions, items, loot, scores, tags,
    time, zones,
};

/// Carries out a command. It is refused, if at all, before anything has changed.
pub(super) fn execute(sim: &mut Sim<'_>, command: &Command) -> Result<Outcome, Denial> {
    sim.view().require_any(command.attempt().map(|(actor, _)| actor))?;
    Ok(match *command {
        Command::Hit(ref hit) => Outcome::Hit(damage::land(sim, hit)?),
        Command::Heal(ref heal) if heal.may_raise(sim.view()) => {
            Outcome::Healed(summons::raise_within_cap(sim, heal.target, |sim| {
                damage::heal(sim, heal)
            })?)
        }
        Command::Heal(ref heal) => Outcome::Healed(damage::heal(sim, heal)?),
        Command::Apply(ref application) => {
            Outcome::Applied(effects::apply(sim, application, Manner::Plain)?)
        }
        Command::Activate(ref activation) => {
            Outcome::Activated(abilities::activate(sim, activation)?)
        }
        Command::Input(ref frame) => Outcome::Pressed(abilities::take_frame(sim, frame)?),
        Command::Impact(ref impact) => {
            damage::impact(sim, impact)?.map_or(Outcome::Done, Outcome::Hit)
        }
        Command::Explode(ref explosion) => Outcome::Count(damage::explode(sim, explosion)?),
        Command::Spawn(ref spawn) => Outcome::Actor(life::spawn(sim, spawn, None)?),
        Command::PlaceZone(ref placing) => Outcome::Actor(zones::place(sim, placing)?),
        Command::DropStack { ref stack, at, ticks } => {
            Outcome::Actor(loot::drop_stack(sim, stack, at, ticks)?)
        }
        Command::AddModifier { actor, stat, op, value } => {
            Outcome::Grant(add_modifier(sim, actor, stat, op, value)?)
        }
        Command::GrantAbility { actor, ability, level } => {
            Outcome::Grant(grant_ability(sim, actor, ability, level)?)
        }
        Command::RemoveEffect { actor, which, stacks } => {
            which.check(sim.rules)?;
            Outcome::Count(effects::remove(sim, actor, which, stacks))
        }
        Command::Equip { actor, slot, ref stack } => {
            Outcome::Items(items::equip(sim, actor, slot, stack)?.into_iter().collect())
        }
        Command::Unequip { actor, slot } => {
            Outcome::Items(items::unequip(sim, actor, slot)?.into_iter().collect())
        }
        Command::PickUp { actor, drop } => Outcome::Items(vec![loot::pick_up(sim, actor, drop)?]),
        Command::Open { actor, container } => Outcome::Items(loot::open(sim, container, actor)?),
        _ => execute_plain(sim, command).map(|()| Outcome::Done)?,
    })
}

/// The commands that give nothing back.
fn execute_plain(sim: &mut Sim<'_>, command: &Command) -> Result<(), Refusal> {
    let rules = sim.rules;
    match *command {
        Command::Despawn { actor } => despawn(sim, actor),
        Command::SetOwner { actor, owner } => summons::set_owner(sim, actor, owner)?,
        Command::SetPlayer { actor, player } => life::set_player(sim, actor, player),
        Command::SetFaction { actor, faction } => {
            rules.check_all(faction).map(|()| sim.state.factions.set(actor, faction))?
        }
        Command::SetRelation { actor, towards, relation, ticks } => {
            sim.view().require(towards)?;
            factions::set_relation(sim, actor, towards, relation, ticks);
        }
        Command::GrantTag { actor, tag } => {
            rules.check(tag).map(|_| tags::grant(sim, actor, tag, GrantId::GAME))?
        }
        Command::RevokeTag { actor, tag } => {
            rules.check(tag)?;
            Refusal::NotHeld.unless(tags::revoke(sim, actor, tag, GrantId::GAME))?;
        }
        Command::SetBase { actor, stat, value } => set_base(sim, actor, stat, value)?,
        Command::ChangeBase { actor, stat, change } => {
            rules.check(stat)?;
            set_base(sim, actor, stat, Some(sim.view().base(actor, stat).0 + change))?;
        }
        Command::SetLevel { actor, level } => {
            set_base(sim, actor, rules.core().level, Some(level))?
        }
        Command::RevokeAbility { actor, ability } => {
            rules.check(ability)?;
            let is_learned = |held: &Held| held.origin == Origin::Learned(ability);
            sim.state.held.find(actor, is_learned).ok_or(Refusal::NotHeld)?;
            grants::revoke_all(sim, actor, is_learned);
        }
        Command::Bind { actor, input, ability } => abilities::bind(sim, actor, input, ability)?,
        Command::ChangeScore { actor, score, towards, change } => {
            scores::set(sim, actor, score, towards, |has| has + change)?
        }
        Command::SetScore { actor, score, towards, value } => {
            scores::set(sim, actor, score, towards, |_| value)?
        }
        Command::Respawn { actor, at } => {
            summons::raise_within_cap(sim, actor, |sim| life::respawn(sim, actor, at))?
        }
        Command::ChangeItemResource { actor, slot, resource, change } => {
            items::change_resource(sim, actor, slot, resource, change)?
        }
        Command::Deliver { payload, contact } => abilities::deliver(sim, payload, contact)?,
        Command::StopPayload { payload, at } => abilities::stop_payload(sim, payload, at)?,
        Command::Revoke { actor, grant } => revoke(sim, actor, grant)?,
        Command::SetResource { actor, stat, value, by } => {
            move_resource(sim, actor, stat, value, |_| value, Shift::by(by, None))?
        }
        Command::ChangeResource { actor, stat, change, by } => {
            move_resource(
                sim,
                actor,
                stat,
                change,
                |has| has + change,
                Shift::by(by, Some(Setback::Spending)),
            )?;
        }
        Command::Shorten { actor, which, ticks } => {
            retime(sim, actor, which, ticks, effects::shorten)?
        }
        Command::Lengthen { actor, which, ticks } => {
            retime(sim, actor, which, ticks, effects::lengthen)?
        }
        Command::AdvanceClock { actor, clock } => {
            rules.check(clock)?;
            time::advance(sim, actor, clock);
            sim.touch(actor);
            sim.work.then(Intent::CatchUp(actor, clock));
        }
        Command::Kill { actor, by } => {
            sim.view().require_any(by).and_then(|()| damage::kill(sim, actor, by))?
        }
        Command::Revive { actor, fraction } => {
            Refusal::unless_finite(fraction)?;
            summons::raise_within_cap(sim, actor, |sim| damage::revive(sim, actor, fraction))?;
        }
        Command::UseItem { actor, item, on } => items::use_item(sim, actor, item, on)?,
        Command::Release { actor, ability } => rules
            .check(ability)
            .map(|_| abilities::release(sim, actor, 0, |it, _| it == ability))?,
        Command::Cancel { actor, ability } => {
            abilities::stop(sim, actor, ability, AbilityEnd::Cancelled)?
        }
        Command::Interrupt { actor, ability } => {
            abilities::stop(sim, actor, ability, AbilityEnd::Interrupted)?
        }
        Command::RefundCooldown { actor, ability, ticks } => {
            abilities::refund(sim, actor, ability, Some(ticks))?
        }
        Command::ResetCooldown { actor, ability } => abilities::refund(sim, actor, ability, None)?,
        Command::ReportWall { actor } => abilities::report_wall(sim, actor),
        Command::Raise { actor, event, by, ref values } => raise(sim, actor, event, by, values)?,
        Command::Cue(ref cue) => {
            cue.check(sim.view()).map(|()| cues::play(sim, cue.clone(), CuePhase::Once))?
        }
        Command::Noise { by, at, loudness } => {
            Refusal::BadNumber
                .unless(at.is_none_or(Vec3::is_sane) && loudness.is_finite() && loudness >= 0.0)?;
            sim.emit(EventKind::Noise { by, at, loudness });
        }
        Command::SetField { actor, field, value } => set_field(sim, actor, field, value)?,
        Command::BumpCounter { actor, field } => {
            Refusal::WrongKind.unless(rules.check(field)?.kind == FieldKind::Counter)?;
            cues::bump(sim, actor, field);
        }
        Command::DropLoot { table, from, by } => {
            rules.check(table)?;
            sim.view().require_any(by)?;
            loot::drop_table(sim, table, from, by);
        }
        Command::SetVisibleTo { drop, player } => loot::set_visible_to(sim, drop, player)?,
        _ => {}
    }
    Ok(())
}

#[inline]
pub(super) fn add_modifier(
    sim: &mut Sim<'_>,
    actor: ActorId,
    stat: StatId,
    op: ModOp,
    value: f32,
) -> Result<GrantId, Refusal> {
    sim.rules.check_plain_stat(stat)?;
    Refusal::unless_finite(value)?;
    let (grant, value) = (grants::issue(sim, actor), value + 0.0);
    stats::add(
        sim,
        actor,
        Modifier { stat, op, standing: Standing::Counts, value, grant, def: None },
    );
    Ok(grant)
}

fn set_base(
    sim: &mut Sim<'_>,
    actor: ActorId,
    stat: StatId,
    value: Option<f32>,
) -> Result<(), Refusal> {
    sim.rules.check_plain_stat(stat)?;
    Refusal::unless_finite(value.unwrap_or(0.0))?;
    stats::set_base(sim, actor, stat, value);
    Ok(())
}

fn grant_ability(
    sim: &mut Sim<'_>,
    actor: ActorId,
    ability: AbilityId,
    level: f32,
) -> Result<GrantId, Refusal> {
    sim.rules.check(ability)?;
    Refusal::unless_finite(level)?;
    let grant = grants::issue(sim, actor);
    grants::give(sim, actor, Held::new(grant, Origin::Learned(ability), Some(actor), level));
    Ok(grant)
}

#[inline]
pub(super) fn revoke(sim: &mut Sim<'_>, actor: ActorId, grant: GrantId) -> Result<(), Refusal> {
    if let Some(row) =
        sim.state.modifiers.take(actor, |row| row.grant == grant && row.def.is_none())
    {
        stats::refold(sim, actor, row.stat);
        return Ok(());
    }
    let is_learned =
        sim.view().held(actor, grant).is_some_and(|held| matches!(held.origin, Origin::Learned(_)));
    Refusal::NotHeld.unless(is_learned && grants::revoke(sim, actor, grant))
}

fn move_resource(
    sim: &mut Sim<'_>,
    actor: ActorId,
    stat: StatId,
    number: f32,
    value: impl Fn(f32) -> f32,
    why: Shift,
) -> Result<(), Refusal> {
    let view = sim.view();
    view.rules.check_resource(stat)?;
    view.require_any(why.by)?;
    Refusal::unless_finite(number)?;
    Refusal::Dead.unless(view.is_alive(actor) || view.health_of(actor) != Some(stat))?;
    let (before, is_health) = (view.stat(actor, stat), view.health_of(actor) == Some(stat));
    stats::move_openly(sim, actor, stat, value(before), why);
    why.by
        .filter(|_| is_health)
        .inspect(|&by| damage::note_drain(sim, actor, by, before - sim.view().stat(actor, stat)));
    Ok(())
}

fn retime(
    sim: &mut Sim<'_>,
    actor: ActorId,
    which: EffectFilter,
    ticks: u32,
    change: fn(&mut Sim<'_>, ActorId, GrantId, u32),
) -> Result<(), Refusal> {
    which.check(sim.rules)?;
    effects::chosen(sim.view(), actor, which)
        .into_iter()
        .for_each(|grant| change(sim, actor, grant, ticks));
    Ok(())
}

fn raise(
    sim: &mut Sim<'_>,
    actor: ActorId,
    event: GameEventId,
    by: Option<ActorId>,
    given: &Values,
) -> Result<(), Refusal> {
    let (declared, cast) = (&sim.rules.check(event)?.values, Cast::done_to(actor, by));
    sim.view().require_any(by)?;
    declared.admit(given)?;
    let values = declared.complete(given, &sim.view().scope(&Frame::of(cast)));
    sim.raise(actor, SignalKind::Event, |kind| {
        Signal::new(kind, actor, cast).about(Topic::Event(event)).with(values.clone())
    });
    abilities::hear_event(sim, actor, event, &values);
    sim.emit(EventKind::Raised { actor, event, by, values });
    Ok(())
}

fn set_field(
    sim: &mut Sim<'_>,
    actor: ActorId,
    field: FieldId,
    value: Option<f32>,
) -> Result<(), Refusal> {
    let is_settable =
        sim.rules.check(field)?.kind != FieldKind::Counter && field != sim.rules.core().dead_field;
    Refusal::WrongKind.unless(is_settable)?;
    match value {
        Some(value) => {
            Refusal::unless_finite(value).map(|()| cues::set_field(sim, actor, field, value))?
        }
        None => cues::reset_field(sim, actor, field),
    }
    Ok(())
}
