//! Deeds: the one vocabulary of what people do, for the game, scenarios and the built-in chooser.

use scathe_core::{ItemId, MeansUse, TagId};
use scathe_data::{Decoder, Node, Schema};
use serde::{Deserialize, Serialize};

use crate::content::require_use;
use crate::hazards::{Dosing, Plot};
use crate::people::Standing;
use crate::state::{Sim, View};
use crate::{
    Act, CourseId, Intent, Outcome, PersonId, Refusal, TrapId, Via, blame, courses, fights, harm,
    hazards,
};

/// Something that a person does where they are, perhaps to a target.
#[derive(Clone, Debug, PartialEq, Schema, Serialize, Deserialize)]
#[schema(check = Self::check)]
#[non_exhaustive]
pub enum Deed {
    /// Harms the target. With no target it is a mishap of the doer's own.
    #[non_exhaustive]
    Harm {
        /// How grave it is, from 0 to 1.
        #[schema(min = 0, max = 1)]
        severity: f32,
        /// Its kinds, besides those of `with`.
        kinds: Vec<TagId>,
        /// What it is done with.
        with: Option<ItemId>,
        /// What is meant by it.
        #[schema(default = "Meant")]
        intent: Intent,
        /// How it comes.
        #[schema(default = "Blow")]
        via: Via,
    },
    /// Starts a fight with the target.
    Fight,
    /// Has words with the target, which may come to blows.
    Quarrel,
    /// Trades news with the target.
    Talk,
    /// Sets a trap. With a target, it catches nobody else.
    Set(TrapId),
    /// Disarms a trap of somebody else's here that the doer knows of.
    Disarm,
    /// Poisons food here. With a target, the servings are kept for them.
    #[non_exhaustive]
    Poison {
        /// The poison, whose means has the use `Dose`.
        with: ItemId,
        /// The food. Left out, it goes in the pot, and is in whatever is eaten here next.
        food: Option<ItemId>,
        /// How many servings, if there are that many.
        #[schema(default = "1", min = 1)]
        servings: u16,
        /// Whether anybody may get one, even if there is a target.
        anybody: bool,
        /// Whether the food is what the target carries.
        carried: bool,
    },
    /// Tends the target, or with none the doer, and helps them up.
    Tend,
    /// Names to the watch whoever the doer blames for the worst recent crime.
    Report,
    /// Eats one serving, of the doer's own or else of the place's.
    Eat(ItemId),
    /// Takes goods from the place to the doer's home.
    #[non_exhaustive]
    Buy {
        /// What.
        item: ItemId,
        /// How many.
        #[schema(default = "1", min = 1)]
        count: u16,
    },
    /// Comes by one of an item.
    Gain(ItemId),
    /// Starts a course that is no harm, such as a cold, in the target or else in the doer.
    #[non_exhaustive]
    Afflict {
        /// The course.
        course: CourseId,
        /// How bad it is, from 0 to 1.
        #[schema(default = "0.5", min = 0, max = 1)]
        severity: f32,
    },
}

impl Deed {
    /// A [`Deed::Harm`] that is meant, in the open, and of no kinds but those of `with`.
    ///
    /// Here and for the other deeds, a pattern reaches the fields that a constructor leaves out:
    ///
    /// ```
    /// use scathe_aftermath::{Deed, Via};
    ///
    /// let mut ambush = Deed::harm(0.4, None);
    /// if let Deed::Harm { via, .. } = &mut ambush {
    ///     *via = Via::Stealth;
    /// }
    /// ```
    pub fn harm(severity: f32, with: impl Into<Option<ItemId>>) -> Self {
        let (with, kinds) = (with.into(), Vec::new());
        Self::Harm { severity, kinds, with, intent: Intent::Meant, via: Via::Blow }
    }

    /// A [`Deed::Poison`] in the food of the place, which is kept for the target if there is one.
    pub fn poison(with: ItemId, food: impl Into<Option<ItemId>>, servings: u16) -> Self {
        Self::Poison { with, food: food.into(), servings, anybody: false, carried: false }
    }

    /// A [`Deed::Buy`].
    pub fn buy(item: ItemId, count: u16) -> Self {
        Self::Buy { item, count }
    }

    /// A [`Deed::Afflict`].
    pub fn afflict(course: CourseId, severity: f32) -> Self {
        Self::Afflict { course, severity }
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        match *self {
            Self::Poison { carried: true, food: None, .. } => {
                cx.invalid(node, "nobody carries a pot", "say which `food`");
            }
            Self::Poison { with, .. } => require_use(with, MeansUse::Dose, node.at("with"), cx),
            Self::Harm { with: Some(item), .. }
                if cx.record(item).is_some_and(|item| item.means().is_none()) =>
            {
                cx.invalid(node.at("with"), "this item is no means of harm", "give it `means`");
            }
            _ => {}
        }
    }

    pub(crate) fn needs_a_target(&self) -> bool {
        matches!(
            self,
            Self::Fight | Self::Quarrel | Self::Talk | Self::Poison { carried: true, .. }
        )
    }

    /// Whether to do it, at a target or not, is to choose harm.
    pub(crate) fn is_violent(&self, has_target: bool) -> bool {
        match self {
            Self::Harm { intent, .. } => {
                has_target && matches!(intent, Intent::Meant | Intent::Defence)
            }
            Self::Fight | Self::Set(_) | Self::Poison { .. } => true,
            _ => false,
        }
    }
}

/// A deed, with who does it and to whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doing {
    pub(crate) who: PersonId,
    pub(crate) deed: Deed,
    pub(crate) target: Option<PersonId>,
    pub(crate) seen_by: Option<Vec<PersonId>>,
}

impl Doing {
    /// A deed with no target.
    pub fn new(who: PersonId, deed: Deed) -> Self {
        Self { who, deed, target: None, seen_by: None }
    }

    /// Gives it a target.
    #[must_use]
    pub fn to(self, target: impl Into<Option<PersonId>>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Says who sees a harm done, a trap set or food dosed, in place of leaving it to who is there.
    #[must_use]
    pub fn seen_by(self, witnesses: impl IntoIterator<Item = PersonId>) -> Self {
        Self { seen_by: Some(witnesses.into_iter().collect()), ..self }
    }

    pub(crate) fn parts(&self) -> Parts<'_> {
        Parts { who: self.who, target: self.target, seen_by: self.seen_by.as_deref() }
    }
}

/// Who has which part in a deed.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub who: PersonId,
    pub target: Option<PersonId>,
    pub seen_by: Option<&'a [PersonId]>,
}

impl<'a> Parts<'a> {
    fn patient(self) -> PersonId {
        self.target.unwrap_or(self.who)
    }

    fn plot(self, aimed_at: Option<PersonId>) -> Plot<'a> {
        Plot { by: self.who, aimed_at, seen_by: self.seen_by }
    }

    fn dosing(self, deed: &Deed) -> Option<Dosing> {
        let &Deed::Poison { with, food, servings, carried, .. } = deed else { return None };
        Some(Dosing { poison: with, food, servings, carrier: self.target.filter(|_| carried) })
    }
}

/// Decides whether a deed can be done now. Changes nothing.
pub(crate) fn admit(view: View<'_>, deed: &Deed, parts: Parts<'_>) -> Result<(), Refusal> {
    let Parts { who, target, .. } = parts;
    view.require_free(who)?;
    Refusal::NoTarget
        .unless(target != Some(who) && (target.is_some() || !deed.needs_a_target()))?;
    let takes_witnesses = matches!(deed, Deed::Harm { .. } | Deed::Set(_) | Deed::Poison { .. });
    Refusal::TakesNoWitnesses.unless(parts.seen_by.is_none() || takes_witnesses)?;
    let is_from_afar = matches!(deed, Deed::Set(_) | Deed::Poison { carried: false, .. });
    if let Some(target) = target {
        Refusal::Dead.unless(view.is_alive(target))?;
        let is_touched = deed.needs_a_target()
            || matches!(deed, Deed::Harm { .. } | Deed::Tend | Deed::Afflict { .. });
        Refusal::Apart
            .unless(!is_touched || view.presence[who].place == view.presence[target].place)?;
    }
    Refusal::Nowhere.unless(!is_from_afar || view.presence[who].place.is_some())?;
    let is_possible = match *deed {
        Deed::Fight | Deed::Quarrel | Deed::Talk => return view.require_free(parts.patient()),
        Deed::Eat(food) => return view.can_eat(who, food),
        Deed::Buy { item, count } => return view.can_buy(who, item, count),
        Deed::Poison { .. } => parts.dosing(deed).is_some_and(|it| it.reach(view, who) > 0),
        Deed::Disarm => view.trap_to_disarm(who).is_some(),
        Deed::Tend => view.need_of_care(parts.patient()) > 0.0,
        Deed::Report => view.to_report(who).is_some(),
        Deed::Harm { .. } | Deed::Set(_) | Deed::Gain(_) | Deed::Afflict { .. } => true,
    };
    Refusal::NothingToDo.unless(is_possible)
}

impl View<'_> {
    #[inline]
    fn require_free(self, who: PersonId) -> Result<(), Refusal> {
        match self.presence[who].standing {
            Standing::Up => Ok(()),
            Standing::Fighting(_) => Err(Refusal::Fighting),
            Standing::Down { .. } => Err(Refusal::Down),
            Standing::Dead => Err(Refusal::Dead),
        }
    }
}

/// Does a deed that has been admitted.
pub(crate) fn perform(sim: &mut Sim<'_>, deed: &Deed, parts: Parts<'_>) -> Outcome {
    let (Parts { who, target, .. }, patient) = (parts, parts.patient());
    if matches!(deed, Deed::Fight | Deed::Quarrel | Deed::Talk) {
        sim.presence[patient].is_asleep = false;
    }
    match *deed {
        Deed::Harm { severity, ref kinds, with, intent, via } => {
            let means = with.and_then(|item| sim.lore.means_of(item));
            let act =
                Act::new(patient, severity).by(who).by_means(means).with_intent(intent).via(via);
            let seen_by = parts.seen_by.map(<[_]>::to_vec);
            return Outcome::Harm(harm::land(sim, Act { kinds: kinds.clone(), seen_by, ..act }));
        }
        Deed::Fight => {
            return fights::begin(sim, who, patient).map_or(Outcome::Done, Outcome::Fight);
        }
        Deed::Set(trap) => return Outcome::Hazard(hazards::set(sim, trap, parts.plot(target))),
        Deed::Poison { anybody, .. } => {
            let plot = parts.plot(target.filter(|_| !anybody));
            let laid = parts.dosing(deed).and_then(|dosing| hazards::dose(sim, dosing, plot));
            return laid.map_or(Outcome::Done, Outcome::Hazard);
        }
        Deed::Quarrel => fights::quarrel(sim, who, patient),
        Deed::Talk => blame::talk(sim, who, patient),
        Deed::Disarm => {
            sim.view().trap_to_disarm(who).into_iter().for_each(|it| hazards::disarm(sim, it, who));
        }
        Deed::Tend => courses::tend(sim, patient, who),
        Deed::Report => {
            sim.view().to_report(who).into_iter().for_each(|it| blame::report(sim, who, it))
        }
        Deed::Eat(food) => hazards::eat(sim, who, food),
        Deed::Buy { item, count } => hazards::buy(sim, who, item, count),
        Deed::Gain(item) => sim[who].goods.add(item, 1),
        Deed::Afflict { course, severity } => {
            let before = sim.view().hurt(patient);
            courses::afflict(sim, patient, course, severity, None);
            if sim.view().hurt(patient) > before {
                harm::buckle(sim, patient, None, |_| {});
            }
        }
    }
    Outcome::Done
}
