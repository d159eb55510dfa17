//! Checks on what comes from outside. Past these, ids and numbers are trusted.

use scathe_core::{ItemId, MeansUse};
use scathe_data::{Id, Record};

use crate::people::{MAX_DIAL, is_a_name};
use crate::state::View;
use crate::{Act, Command, Deed, Minute, NewPerson, NewPlace, PersonId, PlaceId, Refusal};

type Checked = Result<(), Refusal>;

fn within(value: f32, least: f32, most: f32) -> Checked {
    Refusal::BadNumber.unless((least..=most).contains(&value))
}

impl View<'_> {
    pub(crate) fn require_person(self, who: PersonId) -> Checked {
        Refusal::Unknown.unless(who.index() < self.people.len())
    }

    pub(crate) fn require_place(self, place: PlaceId) -> Checked {
        Refusal::Unknown.unless(place.index() < self.places.len())
    }

    pub(crate) fn require_people<'p>(self, all: impl IntoIterator<Item = &'p PersonId>) -> Checked {
        all.into_iter().try_for_each(|&who| self.require_person(who))
    }

    pub(crate) fn require_places<'p>(self, all: impl IntoIterator<Item = &'p PlaceId>) -> Checked {
        all.into_iter().try_for_each(|&place| self.require_place(place))
    }

    fn require_living(self, who: PersonId) -> Checked {
        self.require_person(who)?;
        Refusal::Dead.unless(self.is_alive(who))
    }

    fn require_tie(self, who: PersonId, other: PersonId, amount: f32) -> Checked {
        self.require_living(who)?;
        self.require_person(other)?;
        Refusal::IsPlayer.unless(!self.presence[who].is_player)?;
        Refusal::NoTarget.unless(who != other)?;
        within(amount, -1.0, 1.0)
    }

    fn require_ids<T: Record>(self, ids: impl IntoIterator<Item = Id<T>>) -> Checked {
        Refusal::ForeignId.unless(ids.into_iter().all(|id| self.lore.rules.get(id).is_some()))
    }

    fn require_means(self, item: ItemId, wanted: Option<MeansUse>) -> Checked {
        self.require_ids([item])?;
        let usage = self.lore.means_of(item).map(|means| self.lore.rules[means].usage());
        Refusal::WrongUse.unless(usage.is_some() && (wanted.is_none() || usage == wanted))
    }

    pub(crate) fn validate(self, command: &Command) -> Checked {
        match command {
            Command::Advance(minutes) => {
                Refusal::BadNumber.unless(self.now.after(*minutes) <= Minute::LAST)
            }
            Command::Found(village) => self.require_ids([*village]),
            Command::AddPlace(new) => self.validate_place(new),
            Command::AddPerson(new) => self.validate_person(new),
            Command::SetKeeper { place, keeper } => {
                self.require_place(*place).and(self.require_people(keeper))
            }
            Command::SetDial { of, value, .. } => {
                self.require_people(of).and(within(*value, 0.0, MAX_DIAL.into()))
            }
            Command::SetTrait { who, level, .. } => {
                self.require_person(*who).and(within(*level, 0.0, 1.0))
            }
            &Command::SetLiking { who, other, liking } => self.require_tie(who, other, liking),
            &Command::AddGrudge { who, against, amount } => self.require_tie(who, against, amount),
            &Command::SetGoods { who, item, .. } => {
                self.require_living(who).and(self.require_ids([item]))
            }
            Command::Move { who, to } => self.require_living(*who).and(self.require_places(to)),
            Command::Harm(act) => self.validate_act(act),
            Command::Do(doing) => {
                self.require_people([&doing.who].into_iter().chain(&doing.target))?;
                self.require_people(doing.seen_by.iter().flatten())?;
                self.validate_deed(&doing.deed)
            }
            &Command::Spring { trap, victim } => {
                Refusal::Unknown
                    .unless(self.live_hazard(trap).is_some_and(|it| it.trap().is_some()))?;
                self.require_living(victim)
            }
            &Command::Cure { who, course } => {
                self.require_living(who).and(self.require_ids(course))
            }
            &Command::Kill { who } => self.require_living(who),
            &Command::Embody { who, actor } => {
                self.require_person(who)?;
                let holder = actor.and_then(|actor| self.stage.person_of(actor));
                Refusal::Taken.unless(holder.is_none_or(|holder| holder == who))
            }
            Command::SetNear(places) => self.require_places(places),
        }
    }

    fn validate_place(self, new: &NewPlace) -> Checked {
        Refusal::BadName.unless(is_a_name(&new.name))?;
        Refusal::Taken.unless(!self.place_names.contains_key(&new.name))?;
        self.require_ids(new.tags.iter().copied())?;
        self.require_ids(new.stock.iter().map(|&(item, _)| item))
    }

    fn validate_person(self, new: &NewPerson) -> Checked {
        Refusal::BadName.unless(is_a_name(&new.name))?;
        Refusal::Taken.unless(!self.person_names.contains_key(&new.name))?;
        Refusal::IsPlayer.unless(!new.is_player || new.routine.is_none())?;
        self.require_places(new.home.iter().chain(&new.haunts))?;
        self.require_ids(new.routine)?;
        self.require_ids(new.tags.iter().copied())?;
        self.require_ids(new.goods.iter().map(|&(item, _)| item))?;
        new.traits.iter().try_for_each(|&(_, level)| within(level, 0.0, 1.0))?;
        new.dials.iter().try_for_each(|&(_, value)| within(value, 0.0, MAX_DIAL.into()))
    }

    fn validate_act(self, act: &Act) -> Checked {
        self.require_living(act.victim)?;
        self.require_people(act.by.iter().chain(act.seen_by.iter().flatten()))?;
        self.require_ids(act.kinds.iter().copied())?;
        self.require_ids(act.means)?;
        within(act.severity, 0.0, 1.0)
    }

    fn validate_deed(self, deed: &Deed) -> Checked {
        match *deed {
            Deed::Harm { severity, ref kinds, with, .. } => {
                self.require_ids(kinds.iter().copied())?;
                with.into_iter().try_for_each(|item| self.require_means(item, None))?;
                within(severity, 0.0, 1.0)
            }
            Deed::Set(trap) => self.require_ids([trap]),
            Deed::Poison { with, food, .. } => {
                self.require_means(with, Some(MeansUse::Dose)).and(self.require_ids(food))
            }
            Deed::Eat(item) | Deed::Buy { item, .. } | Deed::Gain(item) => self.require_ids([item]),
            Deed::Afflict { course, severity } => {
                self.require_ids([course]).and(within(severity, 0.0, 1.0))
            }
            Deed::Fight | Deed::Quarrel | Deed::Talk | Deed::Disarm | Deed::Tend | Deed::Report => {
                Ok(())
            }
        }
    }
}
