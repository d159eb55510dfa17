//! Answering a formula's queries.

use scathe_core::TagQuery;
use scathe_expr::Environment;

use super::{Formula, Query, Where, Who};
use crate::chance::Dice;
use crate::courses::Ailment;
use crate::people::Standing;
use crate::state::View;
use crate::{PersonId, PlaceId};

/// Whom a formula is about.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub view: View<'a>,
    pub this: Option<PersonId>,
    pub target: Option<PersonId>,
    ailment: Option<&'a Ailment>,
    dice: Dice,
}

impl<'a> Scope<'a> {
    pub(crate) fn of(view: View<'a>, this: impl Into<Option<PersonId>>, dice: Dice) -> Self {
        Self { view, this: this.into(), target: None, ailment: None, dice }
    }

    pub(crate) fn aimed_at(self, target: Option<PersonId>) -> Self {
        Self { target, ..self }
    }

    pub(crate) fn running(self, ailment: &'a Ailment) -> Self {
        Self { ailment: Some(ailment), ..self }
    }

    #[inline]
    pub(crate) fn value(&self, formula: &Formula) -> f32 {
        formula.program.evaluate(self)
    }

    pub(crate) fn holds(&self, formula: &Formula) -> bool {
        self.value(formula) != 0.0
    }

    #[inline]
    fn person(&self, who: &Who) -> Option<PersonId> {
        match who {
            Who::This => self.this,
            Who::Target => self.target,
            Who::Named(name) => self.view.person_names.get(name).copied(),
        }
    }

    /// `here` and `home` are those of `of`.
    fn place(&self, place: &Where, of: Option<PersonId>) -> Option<PlaceId> {
        match place {
            Where::Here => self.view.presence[of?].place,
            Where::Home => self.view[of?].home,
            Where::Named(name) => self.view.place_names.get(name).copied(),
        }
    }

    fn has_tag(&self, who: PersonId, wanted: &TagQuery) -> bool {
        let ailments = self.view[who].ailments.iter();
        let phases = ailments.flat_map(|ailment| &self.view.phase(ailment).tags);
        let tags: smallvec::SmallVec<[_; 8]> =
            self.view[who].tags.iter().chain(phases).copied().collect();
        wanted.accepts(&tags)
    }
}

impl Environment<Query> for Scope<'_> {
    fn answer(&self, query: &Query) -> Option<f32> {
        let (view, id) = (self.view, |who| self.person(who));
        let row = |who| Some(&view.state[id(who)?]);
        Some(match query {
            Query::Hurt(who) => view.hurt(id(who)?),
            Query::Wounded(who, kinds) => {
                view.hurt_of(row(who)?.ailments.iter().filter(|it| kinds.accepts(&it.kinds)))
            }
            Query::NeedsCare(who) => view.need_of_care(id(who)?),
            Query::Under(who, course) => view.felt(id(who)?).any(|it| it.course == *course).into(),
            Query::Severity(who, course) => view.ailment(id(who)?, *course)?.severity,
            Query::Tended(who, course) => view.ailment(id(who)?, *course)?.tended,
            Query::Down(who) => view.is_down(id(who)?).into(),
            Query::Alive(who) => view.is_alive(id(who)?).into(),
            Query::Fighting(who) => {
                let by_numbers = matches!(view.presence[id(who)?].standing, Standing::Fighting(_));
                (by_numbers || view.opponent(id(who)?).is_some()).into()
            }
            Query::Fleeing(who) => view.is_fleeing(id(who)?).into(),
            Query::Armed(who) => view.weapon(id(who)?).map_or(0.0, |(_, severity)| severity),
            Query::Odds(a, b) => view.odds(id(a)?, id(b)?),
            Query::Likes(a, b) => view.liking(id(a)?, id(b)?),
            Query::Grudge(a, b) => view.grudge(id(a)?, id(b)?),
            Query::HurtBy(a, b) => view.hurt_by(id(a)?, id(b)?),
            Query::Vengeance(a, b) => view.vengeance(id(a)?, id(b)?),
            Query::AfraidOf(a, b) => view.fear(id(a)?, id(b)?),
            Query::Suspects(a, b) => view.suspects(id(a)?, id(b)?),
            Query::Feuding(a, b) => view.feud(id(a)?, id(b)?),
            Query::Together(a, b) => view.are_together(id(a)?, id(b)?).into(),
            Query::Danger(who, place) => view.danger(id(who)?, self.place(place, id(who))?),
            Query::At(who, place) => {
                (view.presence[id(who)?].place == Some(self.place(place, id(who))?)).into()
            }
            Query::Onlookers(who) => view.onlookers(id(who)?).count() as f32,
            Query::Feels(who, feeling) => view.feeling(id(who)?, *feeling),
            Query::Trait(who, which) => row(who)?.traits[*which],
            Query::Dial(who, dial) => view.dial(id(who)?, *dial),
            Query::HasTag(who, tags) => self.has_tag(id(who)?, tags).into(),
            Query::IsWatch(who) => row(who)?.is_watch.into(),
            Query::Heat(who) => row(who)?.heat.at(view.now),
            Query::Infamy(who) => row(who)?.infamy.at(view.now),
            Query::Has(who, item) => row(who)?.goods.count(*item) as f32,
            Query::Stock(place, item) => {
                view[self.place(place, self.this)?].goods.count(*item) as f32
            }
            Query::Hour => view.now.time_of_day().minutes() as f32 / 60.0,
            Query::Total(name) => view.totals.get(name.0)? as f32,
            Query::OwnSeverity => self.ailment?.severity,
            Query::OwnTended => self.ailment?.tended,
        })
    }

    fn draw(&self, site: u64) -> f32 {
        self.dice.with(site).with(self.target.map_or(0, |it| self.view[it].durable)).unit()
    }
}
