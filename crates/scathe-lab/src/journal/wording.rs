//! Words for the things in a run.

use std::fmt::Debug;

use scathe_core::*;
use scathe_data::Record;

use super::fields::pool_key;
use crate::run::Cast;

/// Puts a run's actors, records and numbers into the words of its log.
#[derive(Clone, Copy, Debug)]
pub struct Wording<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) cast: &'a Cast,
}

impl<'a> Wording<'a> {
    /// Its name in the scenario, or else what it is and a number, such as `arrow#2`.
    pub fn actor(&self, actor: ActorId) -> String {
        self.cast.label(actor)
    }

    /// A record's key without its namespace. One that is written inside another is called as that is.
    pub fn record<T: Record>(&self, id: Id<T>) -> &'a str {
        self.record_in_full(id).split('#').next().unwrap_or_default()
    }

    /// The same, but with any path inside the other, such as `slash#cooldown`.
    pub(super) fn record_in_full<T: Record>(&self, id: Id<T>) -> &'a str {
        without_namespace(self.rules.key(id).unwrap_or_default())
    }

    /// A number to at most two decimals, or to two digits if it is smaller than they can show.
    pub fn number(&self, number: f32) -> String {
        let text = match number.abs() {
            0.0 => return "0".to_owned(),
            size if size < 0.01 => format!("{number:.1e}").parse().unwrap_or(number).to_string(),
            _ => format!("{number:.2}"),
        };
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// A number of ticks in seconds, such as `1.25s`.
    pub fn time(&self, ticks: u32) -> String {
        format!("{}s", self.number(ticks as f32 / f32::from(self.rules.tick_rate())))
    }

    /// A length of time on a clock, such as `2 steps of turn`, or with none in ticks.
    pub(super) fn time_on(&self, clock: Option<ClockId>, length: u32) -> String {
        let Some(clock) = clock else { return self.time(length) };
        format!("{length} step{} of {}", if length == 1 { "" } else { "s" }, self.record(clock))
    }

    /// What gives a modifier or a hook.
    pub fn origin(&self, origin: Origin) -> String {
        match origin {
            Origin::Archetype(id) => format!("archetype {}", self.record(id)),
            Origin::Effect(id) => format!("effect {}", self.record(id)),
            Origin::Item(id, slot) => format!("item {} in {}", self.record(id), self.record(slot)),
            Origin::Enchantment(id, slot) => {
                format!("enchantment {} in {}", self.record(id), self.record(slot))
            }
            Origin::SetBonus(id, at) => {
                format!("bonus {} of set {}", u16::from(at) + 1, self.record(id))
            }
            Origin::Passive(id) | Origin::Learned(id) => format!("ability {}", self.record(id)),
            Origin::Pet(id) => format!("pet {}", self.record(id)),
            _ => "the game".to_owned(),
        }
    }

    /// What was tried, such as `ability slash`.
    pub fn attempt(&self, attempt: Attempt) -> String {
        match attempt {
            Attempt::Ability(id) => format!("ability {}", self.record(id)),
            Attempt::Proc(id) => format!("proc {}", self.record_in_full(id)),
            Attempt::Effect(id) => format!("effect {}", self.record_in_full(id)),
            Attempt::Hit(id) => format!("hit of {}", self.record(id)),
            Attempt::Heal => "heal".to_owned(),
            _ => "command".to_owned(),
        }
    }

    /// Why something was stopped, with the numbers that decided it.
    pub fn refusal(&self, reason: Refusal, numbers: Option<(f32, f32)>) -> String {
        let Some((found, limit)) = numbers.filter(|it| !is_endless_wait(reason, it.0)) else {
            return reason.to_string();
        };
        let (left, found, limit) =
            (self.time(found as u32), self.number(found), self.number(limit));
        match reason {
            Refusal::OnCooldown => format!("{reason} ({left} left)"),
            Refusal::CannotAfford => format!("{reason} (has {found}, needs {limit})"),
            Refusal::Roll => format!("{reason} (drew {found}, needed under {limit})"),
            _ => format!("{reason} ({found} against a limit of {limit})"),
        }
    }

    /// A hit as a sentence, such as `knight hits boar for 20 cut, critical`.
    pub fn hit(&self, report: &HitReport) -> String {
        let (target, kind) = (self.actor(report.target), self.record(report.damage_type));
        let by = report.by.map(|by| self.actor(by));
        let whose = by.as_ref().map_or_else(String::new, |by| format!("{by}'s "));
        let amount = self.number(report.amount);
        let opening = match (report.verdict, by) {
            (Verdict::Refused(reason), _) => {
                return format!("{target} takes no {kind}{}: {reason}", self.from(report.by));
            }
            (Verdict::Cancelled, _) => format!("{target} stops {whose}{kind}"),
            (_, Some(by)) => format!("{by} hits {target} for {amount} {kind}"),
            (_, None) => format!("{target} takes {amount} {kind}"),
        };
        let mut parts = vec![opening];
        let leaf = |tag| self.record(tag).rsplit('.').next().unwrap_or_default().replace('_', " ");
        parts.extend(report.region.map(|region| format!("on the {}", leaf(region))));
        parts.extend(report.marks().iter().map(|&mark| leaf(mark)));
        if report.critical && !parts.iter().any(|part| part == "critical") {
            parts.push("critical".to_owned());
        }
        parts.extend(report.absorbed().iter().map(|absorbed| {
            let pool = without_namespace(pool_key(absorbed.pool, self.rules));
            format!("{} taken by {pool}", self.number(absorbed.amount))
        }));
        if report.overkill > 0.0 {
            parts.push(format!("{} overkill", self.number(report.overkill)));
        }
        parts.extend(report.revived.then(|| "saved from death".to_owned()));
        parts.join(", ")
    }

    /// Whether an effect is only a cost or a cooldown.
    pub(crate) fn is_payment(&self, effect: EffectId) -> bool {
        let mut abilities = self.rules.declared::<AbilityDef>().map(|(id, _)| &self.rules[id]);
        let path = self.record_in_full(effect).split_once('#').map_or("", |(_, path)| path);
        path.split('.').any(|field| field.ends_with("cooldown") || field == "costs")
            || abilities.any(|ability| ability.payments().any(|own| own == effect))
    }

    /// ` from knight`, or nothing.
    pub(super) fn from(&self, by: Option<ActorId>) -> String {
        by.map_or_else(String::new, |by| format!(" from {}", self.actor(by)))
    }

    pub(super) fn credit(&self, credit: Credit) -> String {
        match credit {
            Credit::Player(player) => format!("player {}", player.0),
            Credit::Actor(actor) => self.actor(actor),
            other => format!("{other:?}"),
        }
    }
}

pub(super) fn without_namespace(key: &str) -> &str {
    key.split_once(':').map_or(key, |(_, name)| name)
}

pub(super) fn lower_case(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// Whether a refusal's first number says that no wait would help.
pub(super) fn is_endless_wait(reason: Refusal, left: f32) -> bool {
    reason == Refusal::OnCooldown && left as u32 == u32::MAX
}
