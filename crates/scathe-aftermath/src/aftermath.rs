//! The facade. It owns the state and holds no rules.

use std::sync::Arc;

use scathe_core::Rules;

use crate::chance::{Dice, Site};
use crate::content::Lore;
use crate::execute::execute;
use crate::formulas::Scope;
use crate::people::Dials;
use crate::state::{Sim, State, View};
use crate::time::{DAY, Due};
use crate::*;

/// People and places, and all that follows when one of them is harmed.
///
/// A clone shares the rules and copies the state, so it serves as a snapshot.
#[derive(Clone)]
pub struct Aftermath {
    pub(crate) lore: Arc<Lore>,
    pub(crate) state: State,
    events: Vec<Event>,
}

impl Aftermath {
    /// An empty one at the first midnight. All its chance derives from `seed`.
    ///
    /// The rules have the aftermath's records only if they were loaded with [`extend`].
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let lore = Lore::new(rules);
        let dials = Dials::default().with([(Dial::Lethality, 0.0)]).with(lore.tuning.dials.iter());
        let mut state = State { seed, dials, ..State::default() };
        state.agenda.add(Minute(DAY), Due::Midnight);
        Self::with_state(lore, state)
    }

    pub(crate) fn with_state(lore: Lore, state: State) -> Self {
        Self { lore: Arc::new(lore), state, events: Vec::new() }
    }

    pub(crate) fn view(&self) -> View<'_> {
        View { lore: &self.lore, state: &self.state }
    }

    pub(crate) fn sim(&mut self) -> Sim<'_> {
        Sim { lore: &self.lore, state: &mut self.state, events: &mut self.events }
    }

    /// Carries out a command at once.
    ///
    /// # Errors
    /// Why it was refused, in which case nothing has changed.
    pub fn run(&mut self, command: impl Into<Command>) -> Result<Outcome, Refusal> {
        execute(&mut self.sim(), command.into())
    }

    /// Lets game minutes pass.
    ///
    /// # Errors
    /// If that would go past [`Minute::LAST`].
    pub fn advance(&mut self, minutes: u32) -> Result<(), Refusal> {
        self.run(Command::Advance(minutes)).map(drop)
    }

    /// Does what [`Command::Found`] does, for a village that was read with [`Rules::decode`].
    ///
    /// # Errors
    /// If it is from other rules, or one of its names is taken.
    #[doc(hidden)]
    pub fn found(&mut self, village: &VillageDef) -> Result<(), Refusal> {
        village.found(&mut self.sim())
    }

    /// Adds a place.
    ///
    /// # Errors
    /// If its name is taken, or it holds an id from other rules.
    pub fn add_place(&mut self, new: NewPlace) -> Result<PlaceId, Refusal> {
        let id = PlaceId(self.state.places.len() as u32);
        self.run(Command::AddPlace(new)).map(|_| id)
    }

    /// Adds a person.
    ///
    /// # Errors
    /// If their name is taken, a number is out of range, or an id is unknown.
    pub fn add_person(&mut self, new: NewPerson) -> Result<PersonId, Refusal> {
        let id = PersonId(self.state.people.len() as u32);
        self.run(Command::AddPerson(new)).map(|_| id)
    }

    /// Does a harm, and says how it stands.
    ///
    /// # Errors
    /// If the victim is dead, the severity is out of range, or an id is unknown.
    pub fn harm(&mut self, act: Act) -> Result<HarmReport, Refusal> {
        match self.run(act)? {
            Outcome::Harm(report) => Ok(report),
            _ => unreachable!("a harm that is not refused is reported"),
        }
    }

    /// Replaces what `events` holds with what has happened since the last call, in order.
    pub fn take_events(&mut self, events: &mut Vec<Event>) {
        events.clear();
        std::mem::swap(events, &mut self.events);
    }

    /// The rules that it runs.
    pub fn rules(&self) -> &Rules {
        &self.lore.rules
    }

    /// The time.
    pub fn now(&self) -> Minute {
        self.state.now
    }

    /// One of the world's dials.
    pub fn dial(&self, dial: Dial) -> f32 {
        self.state.dials[dial]
    }

    /// How often things have happened.
    pub fn totals(&self) -> Totals {
        self.state.totals
    }

    /// Reads a person.
    ///
    /// # Errors
    /// If there is no such person.
    pub fn person(&self, id: PersonId) -> Result<PersonRef<'_>, Refusal> {
        self.view().require_person(id).map(|()| PersonRef { view: self.view(), id })
    }

    /// Everybody, the dead included, in the order in which they were added.
    pub fn people(&self) -> impl ExactSizeIterator<Item = PersonRef<'_>> {
        self.state.everybody().map(|id| PersonRef { view: self.view(), id })
    }

    /// The person called `name`.
    pub fn person_called(&self, name: &str) -> Option<PersonId> {
        self.state.person_names.get(name).copied()
    }

    /// Reads a place.
    ///
    /// # Errors
    /// If there is no such place.
    pub fn place(&self, id: PlaceId) -> Result<PlaceRef<'_>, Refusal> {
        self.state.places.get(id.index()).map(|row| PlaceRef { id, row }).ok_or(Refusal::Unknown)
    }

    /// Every place, in the order in which they were added.
    pub fn places(&self) -> impl Iterator<Item = PlaceRef<'_>> {
        (0..).zip(&self.state.places).map(|(id, row)| PlaceRef { id: PlaceId(id), row })
    }

    /// The place called `name`.
    pub fn place_called(&self, name: &str) -> Option<PlaceId> {
        self.state.place_names.get(name).copied()
    }

    /// The truth of an incident, for as long as anybody remembers, believes or suffers from it.
    pub fn incident(&self, id: HarmId) -> Option<&Incident> {
        self.state.incidents.get(&id)
    }

    /// The traps and poisons that are live, or behind an incident that is remembered, oldest first.
    pub fn hazards(&self) -> impl Iterator<Item = (HazardId, &Hazard)> {
        self.state.hazards.iter().map(|(&id, hazard)| (id, hazard))
    }

    /// The fights by numbers that are going on. A game that shows these has nothing stale after a load.
    pub fn fights(&self) -> impl Iterator<Item = (FightId, Fight)> {
        self.state.fights.iter().map(|(&id, &fight)| (id, fight))
    }

    /// Whether a deed could be done now. It changes nothing.
    ///
    /// # Errors
    /// The first reason why not.
    pub fn can(&self, doing: &Doing) -> Result<(), Refusal> {
        self.view().validate(&Command::Do(doing.clone()))?;
        deed::admit(self.view(), &doing.deed, doing.parts())
    }

    /// The value of a formula, which comes from [`Rules::decode`] or [`Formula::compile`].
    ///
    /// It changes nothing, so one that draws gives the same until time passes.
    ///
    /// # Errors
    /// If the formula is from other rules, or a person is unknown.
    pub fn evaluate(
        &self,
        formula: &Formula,
        this: Option<PersonId>,
        target: Option<PersonId>,
    ) -> Result<f32, Refusal> {
        let view = self.view();
        Refusal::ForeignId.unless(formula.rules == self.rules().hash())?;
        view.require_people(this.iter().chain(&target))?;
        let dice =
            Dice::new(view.seed, this.map_or(0, |it| view[it].durable), Site::Formula, view.now, 0);
        Ok(Scope::of(view, this, dice).aimed_at(target).value(formula))
    }
}

impl std::fmt::Debug for Aftermath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Aftermath({} people on {})", self.state.people.len(), self.now())
    }
}
