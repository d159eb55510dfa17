//! The scratch in which a hit or a heal is worked out.

use std::ops::Range;

use scathe_expr::{Environment, math};
use smallvec::SmallVec;

use super::{StepResult, TraceStep, Verdict};
use crate::actors::Interest;
use crate::formulas::{Cast, Frame, Number, Query, Scope, StatPart, Variable};
use crate::grants::{GrantId, Origin};
use crate::world::View;
use crate::{
    ActorId, Credit, DamageTypeId, ElementId, Refusal, StatId, Subject, TagId, TagQuery, Tick,
    Values,
};

/// The part of a hit that is of one element, and came to be so in one way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portion {
    pub element: ElementId,
    /// A bit for each element that it is or was.
    pub been: u64,
    pub amount: f32,
}

impl Portion {
    #[inline]
    pub(super) fn new(element: ElementId, amount: f32) -> Self {
        Self { element, been: 1 << element.index(), amount: sane(amount) }
    }

    pub(crate) fn has_been(&self, element: ElementId) -> bool {
        self.been & 1 << element.index() != 0
    }
}

/// `amount` as damage: never negative, so that it never heals, and small enough to be summed.
#[inline]
pub(super) fn sane(amount: f32) -> f32 {
    if amount > 0.0 { math::min(amount, 1e30) } else { 0.0 }
}

/// What formulas can read of a hit or a heal, beside its tags.
#[derive(Clone, Copy)]
pub(crate) struct HitFacts<'a> {
    /// A heal has none.
    pub damage_type: Option<DamageTypeId>,
    pub portions: &'a [Portion],
    pub base: f32,
    /// Whether stats are read with their scoped modifiers.
    pub scopes: bool,
}

/// Something that is done if the hit stands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Pool {
        stat: StatId,
        points: f32,
    },
    Ward {
        grant: GrantId,
        points: f32,
    },
    /// Drains a limb or charges a meter, which takes nothing from the hit.
    Shift {
        stat: StatId,
        change: f32,
    },
    SpendCharge {
        holder: ActorId,
        grant: GrantId,
    },
    Consume {
        grant: GrantId,
    },
    Window {
        amount: f32,
        until: Tick,
    },
    /// `holder` took this much out of the hit, for which `credit` is thanked.
    Thwarted {
        holder: ActorId,
        credit: Credit,
        amount: f32,
        is_block: bool,
    },
}

pub(super) struct Strike<'h> {
    pub victim: ActorId,
    pub cast: Cast,
    pub damage_type: Option<DamageTypeId>,
    pub values: &'h Values,
    pub base: f32,
    pub portions: SmallVec<[Portion; 4]>,
    pub tags: SmallVec<[TagId; 12]>,
    /// Where in `tags` the marks start.
    pub first_mark: usize,
    /// That of everybody in it.
    pub interest: Interest,
    /// Set once it goes no further.
    pub end: Option<Verdict>,
    pub changes: SmallVec<[Change; 4]>,
    /// The health that a revive leaves.
    pub revived: Option<f32>,
    /// Whether the resistances of 100% have been judged, and so have had their rolls.
    pub has_met_immunity: bool,
    pub steps: Option<Vec<TraceStep>>,
}

impl<'h> Strike<'h> {
    #[inline]
    pub(super) fn new(
        victim: ActorId,
        cast: Cast,
        damage_type: Option<DamageTypeId>,
        values: &'h Values,
    ) -> Self {
        Self {
            victim,
            cast,
            damage_type,
            values,
            base: 0.0,
            portions: SmallVec::new(),
            tags: SmallVec::new(),
            first_mark: 0,
            interest: Interest::NONE,
            end: None,
            changes: SmallVec::new(),
            revived: None,
            has_met_immunity: false,
            steps: None,
        }
    }

    #[inline]
    pub(super) fn total(&self) -> f32 {
        sum(&self.portions)
    }

    #[inline]
    pub(super) fn frame(&self) -> Frame<'_> {
        self.frame_of(&self.portions)
    }

    /// The frame in which only some of its portions are at hand.
    #[inline]
    pub(super) fn frame_of<'a>(&'a self, portions: &'a [Portion]) -> Frame<'a> {
        let (damage_type, base) = (self.damage_type, self.base);
        let amount = sum(portions);
        let portions = if damage_type.is_some() { portions } else { &[] };
        let hit = Some(HitFacts { damage_type, portions, base, scopes: true });
        Frame { hit, tags: &self.tags, ..Frame::of(Cast { amount, ..self.cast }).with(self.values) }
    }

    #[inline]
    pub(super) fn read<T>(&self, view: View<'_>, read: impl FnOnce(&Scope<'_>) -> T) -> T {
        read(&view.scope(&self.frame()))
    }

    /// The value of `number` for the whole hit.
    #[inline]
    pub(super) fn value(&self, view: View<'_>, number: &Number) -> f32 {
        self.value_for(&view, number, &self.portions)
    }

    /// The same with only some of its portions at hand.
    #[inline]
    pub(super) fn value_for(&self, view: &View<'_>, number: &Number, portions: &[Portion]) -> f32 {
        number.value_in(&Reading { strike: self, view, portions })
    }

    /// Whether its tags match, with those of its elements.
    #[inline]
    pub(super) fn matches(&self, view: View<'_>, query: &TagQuery) -> bool {
        query.test(&|wanted| {
            wanted.is_in(&self.tags)
                || self.portions.iter().any(|it| wanted.is_in(&view.rules[it.element].tags))
        })
    }

    /// A stat as the portions in `range` see it.
    #[inline]
    pub(super) fn stat(
        &self,
        view: View<'_>,
        actor: ActorId,
        stat: StatId,
        range: Range<usize>,
    ) -> f32 {
        if !self.interest.has(Interest::SCOPED_MODIFIERS) {
            return view.stat(actor, stat);
        }
        view.scope(&self.frame_of(&self.portions[range])).stat(actor, stat)
    }

    /// What earlier stages have taken from a pool.
    pub(super) fn drawn_from(&self, pool: StatId) -> f32 {
        let points = |change: &Change| match *change {
            Change::Pool { stat, points } if stat == pool => points,
            _ => 0.0,
        };
        self.changes.iter().map(points).fold(0.0, |sum, points| sum + points)
    }

    /// Takes out the portions whose tags match, which go round a stage.
    pub(super) fn set_aside(
        &mut self,
        view: View<'_>,
        tags: Option<&TagQuery>,
    ) -> SmallVec<[Portion; 4]> {
        let Some(tags) = tags else { return SmallVec::new() };
        let goes_round =
            |portion: &Portion| view.scope(&self.frame_of(&[*portion])).context_matches(tags);
        let (around, through) = self.portions.iter().copied().partition(goes_round);
        self.portions = through;
        around
    }

    pub(super) fn take_back(&mut self, view: View<'_>, around: &[Portion]) {
        if around.is_empty() {
            return;
        }
        if self.end.take_if(|end| *end == Verdict::Refused(Refusal::Invulnerable)).is_some() {
            self.portions.clear();
        }
        self.portions.extend_from_slice(around);
        self.sort(view);
        match self.end {
            Some(Verdict::Cancelled) => self.cancel(),
            // What went round was not what the victim is immune to.
            Some(Verdict::Refused(Refusal::Immune)) => self.end = None,
            _ => {}
        }
    }

    pub(super) fn cancel(&mut self) {
        self.set_total(0.0);
        self.end = Some(Verdict::Cancelled);
    }

    /// The places of each element's portions, which lie side by side.
    pub(super) fn element_ranges(&self) -> SmallVec<[Range<usize>; 4]> {
        let mut end = 0;
        let runs = self.portions.chunk_by(|a, b| a.element == b.element);
        runs.map(|run| {
            end += run.len();
            end - run.len()..end
        })
        .collect()
    }

    /// Gives each element the amount that `amount` works out with only it at hand.
    #[inline]
    pub(super) fn each_element(&mut self, mut amount: impl FnMut(&Self, &[Portion]) -> f32) {
        if self.portions.len() == 1 {
            self.portions[0].amount = sane(amount(self, &self.portions));
        } else {
            self.each_of_several(&mut amount);
        }
    }

    fn each_of_several(&mut self, amount: &mut dyn FnMut(&Self, &[Portion]) -> f32) {
        for range in self.element_ranges() {
            let total = amount(self, &self.portions[range.clone()]);
            self.set_part(|at| range.contains(&at), total);
        }
    }

    /// Multiplies each portion by what `factor` comes to with only that at hand. A roll is made once for all.
    #[inline]
    pub(super) fn scale_each(&mut self, view: &View<'_>, factor: &Number) {
        if self.portions.len() == 1 || !factor.is_pure() {
            return self.scale(self.value_for(view, factor, &self.portions));
        }
        for at in 0..self.portions.len() {
            self.portions[at].amount = sane(
                self.portions[at].amount * self.value_for(view, factor, &self.portions[at..=at]),
            );
        }
    }

    #[inline]
    pub(super) fn scale(&mut self, factor: f32) {
        self.portions.iter_mut().for_each(|portion| portion.amount = sane(portion.amount * factor));
    }

    /// Makes the amount `total`, shared among the portions as it is now.
    #[inline]
    pub(super) fn set_total(&mut self, total: f32) {
        match &mut *self.portions {
            [only] => only.amount = sane(total),
            _ => self.set_part(|_| true, total),
        }
    }

    /// The same for the portions at the `chosen` places.
    #[inline(never)]
    pub(super) fn set_part(&mut self, chosen: impl Fn(usize) -> bool, total: f32) {
        let (mut old, mut left) = (0.0, sane(total));
        self.portions
            .iter()
            .enumerate()
            .filter(|(at, _)| chosen(*at))
            .for_each(|(_, it)| old += it.amount);
        let mut parts =
            self.portions.iter_mut().enumerate().filter(|(at, _)| chosen(*at)).map(|(_, it)| it);
        let Some(first) = parts.next() else { return };
        for part in parts {
            part.amount =
                sane((f64::from(part.amount) * f64::from(sane(total)) / f64::from(old)) as f32);
            left -= part.amount;
        }
        // The first takes what is left, so that one portion gets the total exactly.
        first.amount = sane(left);
    }

    #[inline]
    pub(super) fn has(&self, view: View<'_>, tag: TagId) -> bool {
        view.rules[tag].family().is_in(&self.tags)
    }

    pub(super) fn mark(&mut self, tag: TagId) {
        if !self.tags.contains(&tag) {
            self.tags.push(tag);
        }
    }

    /// Adds a step to the trace, if there is one.
    #[inline]
    pub(super) fn note(
        &mut self,
        name: &str,
        origin: Option<Origin>,
        result: StepResult,
        before: f32,
    ) {
        if self.steps.is_some() {
            self.add_step(name, origin, result, before);
        }
    }

    #[cold]
    fn add_step(&mut self, name: &str, origin: Option<Origin>, result: StepResult, before: f32) {
        let result = if self.end.is_some() { StepResult::Ended } else { result };
        let (after, mut elements) = (self.total(), Vec::new());
        self.by_element(|element| elements.push(element));
        let step = TraceStep { name: name.to_owned(), origin, result, before, after, elements };
        self.steps.get_or_insert_default().push(step);
    }

    /// Calls `each` with each element and its amount, in order.
    #[inline]
    pub(super) fn by_element(&self, mut each: impl FnMut((ElementId, f32))) {
        match &*self.portions {
            [only] => each((only.element, only.amount)),
            all => all
                .chunk_by(|a, b| a.element == b.element)
                .for_each(|run| each((run[0].element, sum(run)))),
        }
    }

    /// Puts the portions in the order of their elements, which is the order in which they are summed.
    pub(super) fn sort(&mut self, view: View<'_>) {
        self.portions.sort_by_key(|portion| (view.rules[portion.element].order, portion.element));
    }
}

#[inline]
pub(super) fn sum(portions: &[Portion]) -> f32 {
    match portions {
        [only] => only.amount,
        _ => portions.iter().fold(0.0, |sum, portion| sum + portion.amount),
    }
}

/// What a stage's formulas read. The commonest queries are answered here, and only the rest make a frame.
struct Reading<'a> {
    strike: &'a Strike<'a>,
    view: &'a View<'a>,
    portions: &'a [Portion],
}

impl Reading<'_> {
    #[inline(never)]
    fn in_scope<T>(&self, read: impl FnOnce(&Scope<'_>) -> T) -> T {
        read(&self.view.scope(&self.strike.frame_of(self.portions)))
    }
}

impl Environment<Query> for Reading<'_> {
    #[inline(always)]
    fn answer(&self, query: &Query) -> Option<f32> {
        let Self { strike, view, portions } = *self;
        let is_plain = !strike.interest.has(Interest::SCOPED_MODIFIERS);
        match *query {
            Query::Stat { of: Subject::Source, stat, part: StatPart::Value } if is_plain => {
                Some(view.stat(strike.cast.source?, stat))
            }
            Query::Stat { of: Subject::This | Subject::Target, stat, part: StatPart::Value }
                if is_plain =>
            {
                Some(view.stat(strike.victim, stat))
            }
            Query::Variable(Variable::Amount) => Some(sum(portions)),
            Query::Variable(Variable::Critical) => {
                Some(strike.tags.contains(&view.rules.core().critical).into())
            }
            _ => self.in_scope(|scope| scope.answer(query)),
        }
    }

    fn draw(&self, site: u64) -> f32 {
        self.in_scope(|scope| scope.draw(site))
    }
}
