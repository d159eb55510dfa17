//! Checking expectations, and saying what a failed one compared.

use std::fmt::Display;

use scathe_core::{AbilityId, ActorRef, Credit, EffectId, Formula, ProcId, Refusal, Vec3};
use scathe_data::Code;

use super::search::Search;
use super::{Run, Stop};
use crate::journal::{self, Fields};
use crate::scenario::{Actor, Amount, Claim, CommandDef, Expectation, Pattern};

/// How many of the latest happenings of a kind a failure looks through for the one most like its pattern.
const NEAR: usize = 200;

impl<'s> Run<'s> {
    pub(super) fn expect(&mut self, expectation: &'s Expectation) -> Result<(), Stop> {
        match *expectation {
            Expectation::Expect { ref formula } => self.expect_true(formula, ""),
            Expectation::ExpectNear { ref formula, value, within } => {
                self.expect_near(formula, value, within.unwrap_or(Amount::tolerance(value)))
            }
            Expectation::ExpectRefused { ref command, reason } => {
                self.expect_refused(command, reason)
            }
            Expectation::ExpectHit(ref pattern) => {
                self.expect_latest(pattern, "hit", &["to", "by", "damage_type"])
            }
            Expectation::ExpectApplied(ref pattern) => {
                self.expect_latest(pattern, "application", &["actor", "by", "effect"])
            }
            Expectation::ExpectCount { ref of, count } => {
                if of.kind.name == "Cut" {
                    self.uncounted_cut = None;
                }
                self.expect_count(of, count)
            }
            Expectation::ExpectTotal { ref of, ref field, total } => {
                let sum = self.search(of, Search::Total(field)).total as f32;
                let message = format!("`{field}` adds up to {sum}, not {total}");
                self.demand(total.admits(sum), message, || self.nearest_miss(of))
            }
            Expectation::ExpectWhy { actor, ability, proc, reason, found, limit } => {
                self.expect_why(actor, (ability, proc), reason, [found, limit])
            }
            Expectation::ExpectAt { actor, at, within } => {
                let (found, wanted) = (self.pose(actor)?.position, self.point(at)?);
                let (gap, shown) = (found.distance(wanted), |it: Vec3| (it.x, it.y, it.z));
                let message = format!("it is at {:?}, not {:?}", shown(found), shown(wanted));
                self.demand(gap <= within, message, || Some(format!("that is {gap} m away")))
            }
            Expectation::ExpectEffect { actor, effect, ref instance } => {
                let instances = self.instances(self.present(actor)?, effect);
                self.expect_among(&instance.0, &instances, "it has no such effect")
            }
            Expectation::ExpectLedger { actor, ref row } => {
                let rows = self.present(actor)?.contributors().iter();
                let rows: Vec<_> =
                    rows.map(|row| journal::ledger_fields(row, self.rules())).collect();
                self.expect_among(&row.0, &rows, "its ledger is empty")
            }
            Expectation::ExpectAbility { actor, ability, target, point, ref state } => {
                self.expect_ability(actor, ability, (target, point), &state.0)
            }
            Expectation::ExpectBound { actor, input, ability } => {
                self.expect_bound(actor, input, ability)
            }
            Expectation::ExpectTooltip { actor, ref of, ref language, ref tooltip } => {
                self.expect_tooltip(actor, of, language, &tooltip.0)
            }
        }
    }

    pub(super) fn demand(
        &self,
        holds: bool,
        message: impl Display,
        help: impl FnOnce() -> Option<String>,
    ) -> Result<(), Stop> {
        if holds { Ok(()) } else { Err(self.failure(message, self.if_first(help))) }
    }

    /// Works out `words` unless the step under way has failed before, and so will not be reported again.
    fn if_first(&self, words: impl FnOnce() -> Option<String>) -> Option<String> {
        (!self.failed_steps.contains(&self.step.bytes().start)).then(words)?
    }

    pub(super) fn failure(&self, message: impl Display, help: Option<String>) -> Stop {
        let fault = self.fault(Code::Expectation, message);
        Stop::Fault(help.into_iter().fold(fault, |fault, help| fault.help(help)))
    }

    pub(super) fn value(&self, formula: &Formula) -> f32 {
        let value = self.world.evaluate(formula, self.cast.subjects(), &self.arena);
        value.expect("a scenario's formulas and its world have the same rules")
    }

    /// What a formula asks, with the answers.
    fn readings(&self, formula: &Formula) -> Option<String> {
        let mut shown: Vec<String> = Vec::new();
        for (query, answer) in
            self.world.readings(formula, self.cast.subjects(), &self.arena).ok()?
        {
            let answer = answer.map_or_else(|| "has no answer".to_owned(), |it| format!("is {it}"));
            let reading = format!("{query} {answer}");
            shown.extend((!shown.contains(&reading)).then_some(reading));
        }
        (!shown.is_empty()).then(|| shown.join("; "))
    }

    /// A comparison with each side worked out, such as `60 == 50`.
    fn compared(&self, claim: &Claim) -> Option<String> {
        let (left, operator, right) = scathe_expr::comparison(claim.shorthand.as_deref()?)?;
        Some(format!("{} {operator} {}", self.evaluate(left).ok()?, self.evaluate(right).ok()?))
    }

    pub(super) fn expect_true(&self, claim: &Claim, preamble: &str) -> Result<(), Stop> {
        if self.value(&claim.formula) != 0.0 {
            return Ok(());
        }
        let what = self.if_first(|| self.compared(claim)).unwrap_or_else(|| "this".to_owned());
        Err(self.failure(format!("{preamble}{what} does not hold"), self.readings(&claim.formula)))
    }

    fn expect_near(&self, claim: &Claim, value: f32, within: f32) -> Result<(), Stop> {
        let found = self.value(&claim.formula);
        let message = format_args!("this is {found}, not {value}");
        self.demand((found - value).abs() <= within, message, || self.readings(&claim.formula))
    }

    fn expect_refused(&mut self, def: &'s CommandDef, wanted: Option<Refusal>) -> Result<(), Stop> {
        let reasons = self.command(def)?;
        match (reasons.first(), wanted) {
            (None, _) => Err(self.failure("the command is not refused", None)),
            (Some(found), Some(wanted)) if !reasons.contains(&wanted) => {
                let message = format!("the command is refused as {found:?}, not {wanted:?}");
                Err(self.failure(message, Some(found.to_string())))
            }
            _ => Ok(()),
        }
    }

    /// How the recent happening that is most like the pattern, but does not fit it, differs.
    fn nearest_miss(&self, pattern: &Pattern) -> Option<String> {
        let recent = self.searches.of_kind(pattern.kind.name).iter().rev().take(NEAR);
        let all = recent.map(|&at| (at, self.differences(pattern, &self.fields_at(at))));
        let (at, differences) =
            all.filter(|(_, it)| !it.is_empty()).min_by_key(|(_, it)| it.len())?;
        Some(format!("in one at tick {}, {}", self.journal[at].tick.0, differences.join(" and ")))
    }

    fn expect_count(&mut self, pattern: &Pattern, count: Amount) -> Result<(), Stop> {
        let found = self.search(pattern, Search::Count);
        let message = format_args!("the count is {}, not {count}", found.count);
        self.demand(count.admits_count(found.count), message, || {
            let ticks: Vec<_> =
                found.first.iter().map(|&at| self.journal[at].tick.0.to_string()).collect();
            let more = if ticks.len() < found.count { " and later" } else { "" };
            let when = (!ticks.is_empty()).then(|| format!("at tick {}{more}", ticks.join(", ")));
            when.or_else(|| self.nearest_miss(pattern))
        })
    }

    fn expect_latest(
        &mut self,
        pattern: &Pattern,
        noun: &str,
        selectors: &[&str],
    ) -> Result<(), Stop> {
        let Some(at) = self.search(pattern, Search::Selecting(selectors)).last else {
            let help = self.if_first(|| self.nearest_miss(pattern));
            return Err(self.failure(format!("there is no such {noun}"), help));
        };
        let (entry, fields) = (&self.journal[at], self.fields_at(at));
        let differences = self.differences(pattern, &fields);
        self.demand(differences.is_empty(), differences.join(" and "), || {
            let line = journal::line(entry, self.wording())?;
            Some(format!("the {noun} was at tick {}: {}", line.tick.0, line.text))
        })
    }

    fn expect_why(
        &self,
        actor: Actor,
        (ability, proc): (Option<AbilityId>, Option<ProcId>),
        reason: Option<Refusal>,
        numbers: [Option<Amount>; 2],
    ) -> Result<(), Stop> {
        let latest = self.latest_attempts.get(&(self.named(actor)?, ability, proc));
        let latest = latest.map(|&at| &self.attempts[at]);
        let why = latest.ok_or_else(|| self.failure("it has made no such attempt", None))?;
        let help = || {
            let outcome = why.refusal.map(|reason| self.wording().refusal(reason, why.numbers));
            let outcome = outcome.unwrap_or_else(|| "it passed".to_owned());
            Some(format!("the attempt was at tick {}: {outcome}", why.tick.0))
        };
        let shown = |it: Option<Refusal>| it.map_or("None".to_owned(), |it| format!("{it:?}"));
        let message = format!("`reason` is {}, not {}", shown(why.refusal), shown(reason));
        self.demand(why.refusal == reason, message, help)?;

        let (found, limit) = why.numbers.unzip();
        for ((name, number), wanted) in
            [("found", found), ("limit", limit)].into_iter().zip(numbers)
        {
            let Some(wanted) = wanted else { continue };
            let shown = number.map_or("None".to_owned(), |number| number.to_string());
            let message = format!("`{name}` is {shown}, not {wanted}");
            self.demand(number.is_some_and(|number| wanted.admits(number)), message, help)?;
        }
        Ok(())
    }

    pub(super) fn present(&self, name: Actor) -> Result<ActorRef<'_>, Stop> {
        self.world.actor(self.named(name)?).map_err(|_| self.failure("the actor is gone", None))
    }

    fn instances(&self, actor: ActorRef<'_>, effect: EffectId) -> Vec<Fields<'s>> {
        let instances = actor.effects().filter(|instance| instance.effect == effect);
        let describe = |instance: scathe_core::EffectInstance| {
            let sees =
                |&player: &_| actor.timers(Credit::Player(player)).any(|it| it.id == instance.id);
            let viewers = self.cast.players.iter().copied().filter(sees).collect();
            journal::instance_fields(&instance, viewers, self.rules())
        };
        instances.map(describe).collect()
    }

    pub(super) fn expect_fit(&self, pattern: &Pattern, fields: &Fields<'_>) -> Result<(), Stop> {
        let differences = self.differences(pattern, fields);
        self.demand(differences.is_empty(), differences.join(" and "), || None)
    }

    /// Demands that one of `all` fits, and otherwise shows the one that comes nearest.
    fn expect_among(
        &self,
        pattern: &Pattern,
        all: &[Fields<'_>],
        if_none: &str,
    ) -> Result<(), Stop> {
        let nearest = all.iter().min_by_key(|it| self.differences(pattern, it).len());
        self.expect_fit(pattern, nearest.ok_or_else(|| self.failure(if_none, None))?)
    }
}
