//! The stages that read what actors have been granted: immunity, conversion, resistance and wards.

use scathe_data::{Decoder, Node, Schema};
use scathe_expr::math;
use smallvec::SmallVec;

use super::pipeline::ResistFold;
use super::strike::{Change, Portion, Strike, sane, sum};
use super::{ElementDef, StepResult, Verdict};
use crate::actors::Interest;
use crate::formulas::{Condition, Number, Scope};
use crate::grants::{Held, Immunity, Origin, Passives};
use crate::world::View;
use crate::{ActorId, ElementId, Refusal, TagQuery};

/// Less damage from some hits or, as a vulnerability, more.
#[derive(Debug, Schema)]
#[schema(context = "damage")]
pub(crate) struct Resistance {
    /// The damage's tags must match.
    against: TagQuery,
    /// The percentage. A resistance of 100 refuses the hit.
    #[schema(default = "0", min = 0)]
    percent: Number,
    /// An amount, after the percentage and once for the whole hit.
    #[schema(default = "0", min = 0)]
    flat: Number,
    /// It applies only if this holds.
    when: Option<Condition>,
}

/// Damage of one element that becomes another.
#[derive(Debug, Schema)]
#[schema(context = "damage", check = Self::check)]
pub(crate) struct Conversion {
    /// The element that it is.
    from: ElementId,
    /// The element that it becomes, which must have a higher `order`.
    to: ElementId,
    /// What share of it. Shares that come to more than the whole are scaled down to fit.
    #[schema(min = 0)]
    share: Number,
    /// Whether it is gained as extra, which takes nothing away.
    extra: bool,
}

impl Conversion {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        cx.decode_registry::<ElementDef>();
        if cx
            .record(self.from)
            .zip(cx.record(self.to))
            .is_some_and(|(from, to)| from.order >= to.order)
        {
            let message =
                format!("`{}` does not come after `{}`", cx.key(self.to), cx.key(self.from));
            cx.invalid(
                node.at("to"),
                message,
                "damage converts one way: give this element a higher `order`",
            );
        }
    }
}

/// One of the victim's resistances or vulnerabilities that applies to the damage at hand.
#[derive(Clone, Copy)]
struct Entry {
    /// Its place among all of them, which is the same for each element.
    place: usize,
    percent: f32,
    flat: f32,
    /// Whether it applies by chance.
    is_rolled: bool,
}

/// Picks the resistances or the vulnerabilities.
type List = fn(&Passives) -> &[Resistance];

fn applying(scope: &Scope<'_>, victim: ActorId, list: List) -> SmallVec<[Entry; 4]> {
    let grants = scope.view.passives(victim, Interest::RESISTANCES);
    let written =
        grants.flat_map(|(held, passives)| list(passives).iter().map(move |it| (held, it)));
    let entry = |(place, (held, def)): (usize, (&Held, &Resistance))| {
        let frame = held.within(victim, scope.frame);
        let scope = scope.view.scope(&frame);
        let size = |number: &Number| math::max(number.for_all_stacks(&scope), 0.0);
        let applies = scope.context_matches(&def.against) && scope.allows(&def.when);
        let is_rolled = def.when.as_ref().is_some_and(|when| !when.number().is_pure());
        applies.then(|| Entry {
            place,
            percent: size(&def.percent),
            flat: size(&def.flat),
            is_rolled,
        })
    };
    written.enumerate().filter_map(entry).collect()
}

impl Strike<'_> {
    /// Drops each portion that the victim refuses, and refuses the hit if that is all of it.
    #[inline(never)]
    pub(super) fn immunity(&mut self, view: View<'_>) {
        let (victim, is_corpse) = (self.victim, !view.is_alive(self.victim));
        if !is_corpse && !view.interest(victim).has(Interest::IMMUNITIES | Interest::RESISTANCES) {
            return;
        }
        self.has_met_immunity = true;
        let remains = view
            .archetype(victim)
            .and_then(|def| def.death.corpse_immune.as_ref())
            .filter(|_| is_corpse);
        for at in (0..self.portions.len()).rev() {
            let frame = self.frame_of(&self.portions[at..=at]);
            let scope = view.scope(&frame);
            let granted =
                view.passives(victim, Interest::IMMUNITIES).flat_map(|(_, it)| &it.immunities);
            let granted = granted
                .filter_map(|it| if let Immunity::Damage(tags) = it { Some(tags) } else { None });
            let is_immune = granted.chain(remains).any(|tags| scope.context_matches(tags))
                || applying(&scope, victim, |it| &it.resistances)
                    .iter()
                    .any(|it| it.percent >= 100.0);
            if is_immune {
                self.portions.remove(at);
            }
        }
        if self.portions.is_empty() {
            self.end = Some(Verdict::Refused(Refusal::Immune));
        }
    }

    #[inline(never)]
    pub(super) fn resist(&mut self, view: View<'_>, fold: ResistFold) {
        if !view.interest(self.victim).has(Interest::RESISTANCES) {
            return;
        }
        let victim = self.victim;
        let core = view.rules.core();
        let lists: [(f32, List, _); 2] = [
            (1.0, |it| &it.vulnerabilities, core.vulnerable),
            (-1.0, |it| &it.resistances, core.resisted),
        ];
        for (sign, list, mark) in lists {
            let (mut used, before) = (FlatsUsed::new(), self.total());
            self.each_element(|strike, portions| {
                let mut entries = applying(&view.scope(&strike.frame_of(portions)), victim, list);
                let is_judged = sign < 0.0 && strike.has_met_immunity;
                entries.retain(|it| !(is_judged && it.is_rolled && it.percent >= 100.0));
                fold.apply(sum(portions), sign, entries, &mut used)
            });
            if (self.total() - before) * sign > 0.0 {
                self.mark(mark);
            }
        }
    }

    #[inline(never)]
    pub(super) fn convert(&mut self, view: View<'_>) {
        let own = self.damage_type.map_or(&[][..], |kind| &view.rules[kind].conversions);
        let attacker =
            self.cast.source.filter(|&attacker| view.interest(attacker).has(Interest::CONVERSIONS));
        if own.is_empty() && attacker.is_none() {
            return;
        }
        let (mut rules, frame) = (SmallVec::<[(&Conversion, bool, f32); 8]>::new(), self.frame());
        rules.extend(own.iter().map(|rule| (rule, true, rule.share.value(&view.scope(&frame)))));
        for attacker in attacker.into_iter() {
            for (held, passives) in view.passives(attacker, Interest::CONVERSIONS) {
                let frame = held.within(attacker, &frame);
                let share = |rule: &Conversion| rule.share.for_all_stacks(&view.scope(&frame));
                rules.extend(passives.conversions.iter().map(|rule| (rule, false, share(rule))));
            }
        }
        rules.retain(|(.., share)| *share > 0.0);
        // Conversion goes one way, so what is made here is always met later in this loop.
        let mut at = 0;
        while at < self.portions.len().min(MOST_PORTIONS) {
            self.convert_portion(at, &rules);
            self.sort(view);
            at += 1;
        }
        if self.total() > 0.0 {
            self.portions.retain(|portion| portion.amount > 0.0);
        }
    }

    fn convert_portion(&mut self, at: usize, rules: &[(&Conversion, bool, f32)]) {
        let portion = self.portions[at];
        let rules = rules.iter().filter(|(rule, ..)| rule.from == portion.element);
        let wanted = |own| {
            rules.clone().filter(|it| it.1 == own && !it.0.extra).fold(0.0, |sum, it| sum + it.2)
        };
        let by_type = math::min(wanted(true), 1.0);
        let by_grants = math::min(wanted(false), 1.0 - by_type);
        for &(rule, is_own, share) in rules.clone() {
            let room = if is_own { by_type } else { by_grants };
            let share = if rule.extra { share } else { share * room / wanted(is_own) };
            let mut made = Portion::new(rule.to, portion.amount * share);
            made.been |= portion.been;
            match self
                .portions
                .iter_mut()
                .find(|it| (it.element, it.been) == (made.element, made.been))
            {
                Some(same) => same.amount = sane(same.amount + made.amount),
                None => self.portions.push(made),
            }
        }
        self.portions[at].amount = sane(portion.amount * (1.0 - by_type - by_grants));
    }

    #[inline(never)]
    pub(super) fn wards(&mut self, view: View<'_>) {
        if !view.interest(self.victim).has(Interest::WARDS) {
            return;
        }
        let instances = view.state.effects.rows(self.victim).iter().filter(|it| it.is_active());
        let mut wards: SmallVec<[_; 4]> =
            instances.filter_map(|it| Some((it, view.rules[it.effect].ward.as_deref()?))).collect();
        wards.sort_by_key(|(_, def)| std::cmp::Reverse(def.priority));
        for (instance, def) in wards {
            let (before, held) = (self.total(), instance.held());
            let (chosen, open) = self.chosen(view, &def.absorbs, self.victim, &held);
            let points = math::min(open * def.share, instance.ward);
            if open > 0.0 {
                self.set_part(|at| chosen.contains(&at), open - points);
                self.changes.push(Change::Ward { grant: instance.grant, points });
                self.note("ward", Some(Origin::Effect(instance.effect)), StepResult::Ran, before);
            }
        }
    }
}

/// Past this many, the portions that conversion makes are not converted again.
const MOST_PORTIONS: usize = 256;

/// How much of each entry's flat amount earlier elements have used, since a hit gets it once.
type FlatsUsed = SmallVec<[(usize, f32); 4]>;

impl ResistFold {
    /// `amount` raised, with a `sign` of 1, or lowered, with -1.
    fn apply(
        self,
        amount: f32,
        sign: f32,
        mut entries: SmallVec<[Entry; 4]>,
        used: &mut FlatsUsed,
    ) -> f32 {
        // Dividing last keeps whole percentages of whole amounts exact.
        let scaled = |amount: f32, entry: &Entry| {
            amount * math::max(100.0 + sign * entry.percent, 0.0) / 100.0
        };
        for entry in &mut entries {
            used.iter().filter(|it| it.0 == entry.place).for_each(|it| entry.flat -= it.1);
        }
        entries.sort_by(|a, b| a.percent.total_cmp(&b.percent).then(a.flat.total_cmp(&b.flat)));
        if matches!(self, Self::Strongest) {
            let change = |entry: &Entry| sign * scaled(amount, entry) + entry.flat;
            entries = entries
                .iter()
                .copied()
                .max_by(|a, b| change(a).total_cmp(&change(b)))
                .into_iter()
                .collect();
        }
        entries.iter().fold(entries.iter().fold(amount, scaled), |amount, entry| {
            // What has been stopped whole is not started again.
            let after = if amount > 0.0 { sane(amount + sign * entry.flat) } else { 0.0 };
            used.push((entry.place, (after - amount).abs()));
            after
        })
    }
}
