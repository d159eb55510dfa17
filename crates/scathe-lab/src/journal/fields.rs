//! A happening as a kind and named fields, which patterns match and JSON shows.

use std::fmt::Debug;

use scathe_core::*;
use scathe_data::Record;

use super::{Detail, Entry, Refused, What};

/// The value of one field.
#[derive(Clone, Debug)]
pub(crate) enum Datum<'a> {
    Nothing,
    Actor(ActorId),
    Number(f32),
    Whole(u64),
    Players(Vec<PlayerId>),
    Flag(bool),
    Text(&'a str),
    /// A variant's name.
    Word(String),
    Keys(Vec<&'a str>),
    Amounts(Vec<(&'a str, f32)>),
    Values(&'a Values),
}

pub(crate) type Fields<'a> = Vec<(&'static str, Datum<'a>)>;

/// What can be a field's value.
pub(super) trait ToDatum<'a> {
    fn datum(self, rules: &'a Rules) -> Datum<'a>;
}

macro_rules! data {
    ($($type:ty => $make:expr,)*) => {$(
        impl<'a> ToDatum<'a> for $type {
            fn datum(self, _: &'a Rules) -> Datum<'a> {
                $make(self)
            }
        }
    )*};
}

data! {
    Datum<'a> => std::convert::identity,
    ActorId => Datum::Actor,
    f32 => Datum::Number,
    u32 => |count: u32| Datum::Whole(count.into()),
    u16 => |count: u16| Datum::Whole(count.into()),
    PlayerId => |player: PlayerId| Datum::Whole(player.0),
    bool => Datum::Flag,
    &'a str => Datum::Text,
    &'a Values => Datum::Values,
}

impl<'a, T: Record> ToDatum<'a> for Id<T> {
    fn datum(self, rules: &'a Rules) -> Datum<'a> {
        rules.key(self).datum(rules)
    }
}

impl<'a, T: ToDatum<'a>> ToDatum<'a> for Option<T> {
    fn datum(self, rules: &'a Rules) -> Datum<'a> {
        self.map_or(Datum::Nothing, |value| value.datum(rules))
    }
}

pub(super) fn word(variant: impl Debug) -> Datum<'static> {
    Datum::Word(format!("{variant:?}"))
}

/// `fields!(rules; actor, speed: 2.0)`, with a struct literal's shorthand.
macro_rules! fields {
    ($rules:expr; $($name:ident $(: $value:expr)?),* $(,)?) => {
        vec![$((stringify!($name), fields!(@value $name $($value)?).datum($rules))),*]
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}
pub(super) use fields;

impl Entry {
    /// The name of its kind, and its fields. What this crate does not know of has neither.
    pub(crate) fn fields<'a>(&'a self, rules: &'a Rules) -> Option<(&'static str, Fields<'a>)> {
        let (kind, mut fields) = match &self.what {
            What::Event(event) => event_fields(event, &self.detail, rules)?,
            What::Request(request) => {
                let (kind, mut fields) = request_fields(&request.kind, rules)?;
                fields.push(("affinity", word(request.affinity)));
                (kind, fields)
            }
            What::Refused(refused) => ("Refused", refusal_fields(refused, rules)),
            &What::Deferred(actor, ability, how) => {
                let kind = match how {
                    Activated::Folded => "Folded",
                    Activated::Continued => "Continued",
                    Activated::Stopped => "Stopped",
                    _ => "Buffered",
                };
                (kind, fields!(rules; actor, ability))
            }
            &What::Received(actor, ref stack) => {
                let own = fields!(rules; actor, item: stack.item(), count: stack.count());
                ("Received", [own, stack_fields(stack, rules)].concat())
            }
            &What::StatPreviewed(change) => ("StatPreviewed", change_fields(change, rules)),
            &What::Dodged(actor) => ("Dodged", fields!(rules; actor)),
            What::Previewed(report) => ("Previewed", hit_fields(report, rules)),
        };
        fields.insert(0, ("tick", Datum::Whole(self.tick.0)));
        fields.push(("cause", cause_key(self.cause, rules).datum(rules)));
        Some((kind, fields))
    }
}

/// The key of the record that a cause names. What is written inside another has that one's key.
pub(crate) fn cause_key(cause: Cause, rules: &Rules) -> Option<&str> {
    let key = match cause {
        Cause::Effect(id) | Cause::Hook(Origin::Effect(id)) => rules.key(id),
        Cause::Ability(id) | Cause::Hook(Origin::Passive(id)) => rules.key(id),
        Cause::Item(id) | Cause::Hook(Origin::Item(id, _)) => rules.key(id),
        Cause::Proc(id) => rules.key(id),
        Cause::Zone(id) => rules.key(id),
        Cause::Explosion(id) => rules.key(id),
        _ => None,
    };
    key?.split('#').next()
}

pub(super) fn credit_fields(credit: Option<Credit>, rules: &Rules) -> Fields<'_> {
    fields!(rules; credit: credit.and_then(Credit::actor), player: credit.and_then(Credit::player))
}

fn change_fields(change: StatChange, rules: &Rules) -> Fields<'_> {
    let StatChange { actor, stat, before, after, .. } = change;
    fields!(rules; actor, stat, before, after)
}

/// What was rolled onto a stack.
fn stack_fields<'a>(stack: &ItemStack, rules: &'a Rules) -> Fields<'a> {
    let levels = stack.enchantments().filter_map(|(id, it)| Some((rules.key(id)?, it.into())));
    fields!(rules;
        level: stack.level(),
        enchantments: Datum::Amounts(levels.collect()),
        enchantment_count: stack.enchantments().count() as u32,
    )
}

fn event_fields<'a>(
    event: &'a EventKind,
    detail: &Detail,
    rules: &'a Rules,
) -> Option<(&'static str, Fields<'a>)> {
    use EventKind::*;
    Some(match *event {
        Hit(ref report) => ("Hit", hit_fields(report, rules)),
        Healed(scathe_core::Healed {
            target, by, resource, amount, overheal, cancelled, ..
        }) => ("Healed", fields!(rules; to: target, by, resource, amount, overheal, cancelled)),
        Spawned { actor, archetype, owner, .. } => {
            ("Spawned", fields!(rules; actor, archetype, owner))
        }
        Despawned { actor, .. } => ("Despawned", fields!(rules; actor)),
        Died { actor, by, credit, .. } => {
            ("Died", [fields!(rules; actor, by), credit_fields(credit, rules)].concat())
        }
        Revived { actor, .. } => ("Revived", fields!(rules; actor)),
        ResourceChanged { actor, stat, change, value, .. } => {
            ("ResourceChanged", fields!(rules; actor, stat, change, value))
        }
        StatChanged(change) => ("StatChanged", change_fields(change, rules)),
        ClockAdvanced { actor, clock, now, .. } => {
            ("ClockAdvanced", fields!(rules; actor, clock, now: Datum::Whole(now.0)))
        }
        EffectApplied { actor, by, effect, applied: Applied { how, stacks, left, .. }, .. } => {
            ("EffectApplied", fields!(rules; actor, by, effect, how: word(how), stacks, left))
        }
        EffectChanged { actor, effect, status, .. } => {
            ("EffectChanged", fields!(rules; actor, effect, status: word(status)))
        }
        EffectShed { actor, effect, stacks, .. } => {
            ("EffectShed", fields!(rules; actor, effect, stacks))
        }
        EffectEnded { actor, effect, why, .. } => {
            ("EffectEnded", fields!(rules; actor, effect, why: word(why)))
        }
        AbilityStarted { actor, ability, target, .. } => {
            ("AbilityStarted", fields!(rules; actor, ability, target))
        }
        AbilityEnded { actor, ability, why, .. } => {
            ("AbilityEnded", fields!(rules; actor, ability, why: word(why)))
        }
        MoveTurned { actor, ability, phase, .. } => {
            ("MoveTurned", fields!(rules; actor, ability, phase: word(phase)))
        }
        Telegraphed { actor, telegraph: Telegraph { ability, starts, resolves, .. }, .. } => {
            ("Telegraphed", fields!(rules; actor, ability, ticks: resolves.since(starts)))
        }
        Traced { actor, from, to, .. } => {
            ("Traced", fields!(rules; actor, length: from.distance(to)))
        }
        ProcFired { actor, proc, .. } => ("ProcFired", fields!(rules; actor, proc)),
        ZoneTurned { actor, zone, phase, .. } => {
            ("ZoneTurned", fields!(rules; actor, zone, phase: word(phase)))
        }
        Equipped { actor, slot, item, .. } => ("Equipped", fields!(rules; actor, slot, item)),
        Unequipped { actor, slot, item, .. } => ("Unequipped", fields!(rules; actor, slot, item)),
        ItemResourceChanged { actor, slot, resource, change, value, .. } => {
            ("ItemResourceChanged", fields!(rules; actor, slot, resource, change, value))
        }
        ItemBroke { actor, slot, item, .. } => ("ItemBroke", fields!(rules; actor, slot, item)),
        ItemUsed { actor, item, .. } => ("ItemUsed", fields!(rules; actor, item)),
        Dropped { actor, from, item, count, reserved_for, .. } => {
            let rolled = detail.stack().map(|stack| stack_fields(stack, rules)).unwrap_or_default();
            ("Dropped", [fields!(rules; actor, from, item, count, reserved_for), rolled].concat())
        }
        PickedUp { actor, drop, item, count, .. } => {
            ("PickedUp", fields!(rules; actor, drop, item, count))
        }
        Opened { actor, by, .. } => ("Opened", fields!(rules; actor, by)),
        Cue { cue: scathe_core::Cue { cue, by, on, range, ref values, .. }, phase, .. } => {
            let players = if let Detail::Reaches(all) = detail { all.clone() } else { Vec::new() };
            let reaches = Datum::Players(players);
            ("Cue", fields!(rules; cue, by, on, phase: word(phase), range, values, reaches))
        }
        FieldChanged { actor, field, value, .. } => {
            ("FieldChanged", fields!(rules; actor, field, value))
        }
        Noise { by, loudness, .. } => ("Noise", fields!(rules; by, loudness)),
        Raised { actor, event, by, ref values, .. } => {
            ("Raised", fields!(rules; actor, event, by, values))
        }
        Cut => ("Cut", Vec::new()),
        _ => return None,
    })
}

fn hit_fields<'a>(report: &HitReport, rules: &'a Rules) -> Fields<'a> {
    let HitReport { target, by, damage_type, amount, health_lost, overkill, verdict, .. } = *report;
    let HitReport { critical, killed, revived, announced, region, means, .. } = *report;
    let mut pools: Vec<(&str, f32)> = Vec::new();
    for absorbed in report.absorbed() {
        let key = pool_key(absorbed.pool, rules);
        match pools.iter_mut().find(|(own, _)| *own == key) {
            Some((_, amount)) => *amount += absorbed.amount,
            None => pools.push((key, absorbed.amount)),
        }
    }
    let elements = report.elements().iter().filter_map(|&(id, it)| Some((rules.key(id)?, it)));
    fields!(rules;
        to: target, by, damage_type, amount, health_lost, overkill,
        absorbed: pools.iter().fold(0.0_f32, |sum, (_, amount)| sum + amount),
        pools: Datum::Amounts(pools),
        elements: Datum::Amounts(elements.collect()),
        critical, killed, revived,
        cancelled: verdict == Verdict::Cancelled,
        announced, region, means,
        marks: Datum::Keys(report.marks().iter().filter_map(|&tag| rules.key(tag)).collect()),
        refused: if let Verdict::Refused(reason) = verdict { Some(word(reason)) } else { None },
    )
}

pub(super) fn pool_key(pool: Pool, rules: &Rules) -> &str {
    let key = match pool {
        Pool::Resource(stat) => rules.key(stat),
        Pool::Ward(effect) => rules.key(effect),
        _ => None,
    };
    key.unwrap_or_default()
}

fn request_fields<'a>(
    request: &'a RequestKind,
    rules: &'a Rules,
) -> Option<(&'static str, Fields<'a>)> {
    use RequestKind::*;
    Some(match *request {
        Knockback { actor, velocity, by, blast, .. } => {
            ("Knockback", fields!(rules; actor, by, speed: velocity.length(), blast))
        }
        HitStop { actor, ticks, .. } => ("HitStop", fields!(rules; actor, ticks)),
        Dash { actor, velocity, lift, ticks, .. } => {
            ("Dash", fields!(rules; actor, speed: velocity.length(), lift, ticks))
        }
        StopDash { actor, .. } => ("StopDash", fields!(rules; actor)),
        Play { actor, play, rate, .. } => {
            let def = rules.get(play)?;
            ("Play", fields!(rules; actor, play: def.name(), section: def.section(), rate))
        }
        StopPlay { actor, play, .. } => {
            ("StopPlay", fields!(rules; actor, play: rules.get(play)?.name()))
        }
        Face { actor, .. } => ("Face", fields!(rules; actor)),
        Place { actor, .. } => ("Place", fields!(rules; actor)),
        OfferToLiquid { actor, by, damage_type, amount, .. } => {
            ("OfferToLiquid", fields!(rules; actor, by, damage_type, amount))
        }
        Payload { payload, archetype, by, target, .. } => {
            ("Payload", fields!(rules; payload, archetype, by, target))
        }
        Custom { request, by, to, ref values, .. } => {
            ("Custom", fields!(rules; request, by, to, values))
        }
        _ => return None,
    })
}

fn refusal_fields<'a>(refused: &Refused, rules: &'a Rules) -> Fields<'a> {
    let attempted = match refused.attempt {
        Attempt::Ability(ability) => fields!(rules; ability),
        Attempt::Proc(proc) => fields!(rules; proc),
        Attempt::Effect(effect) => fields!(rules; effect),
        _ => Vec::new(),
    };
    [fields!(rules; actor: refused.actor, reason: word(refused.reason)), attempted].concat()
}
