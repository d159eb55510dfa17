//! Playing a village scenario.

use scathe_aftermath::{
    Aftermath, Command, Dial, Doing, Event, Formula, Minute, PersonId, Refusal, Totals,
};
use scathe_data::{Code, Diagnostic, Diagnostics, Span};

use super::VillageScenario;
use super::names::{Person, Village};
use super::script::{Claim, Step, StepKind};
use super::twins::Twins;

/// How to play a village scenario.
#[derive(Clone, Debug, Default)]
pub struct VillageOptions {
    pub(crate) seed: Option<u64>,
    until: Option<Minute>,
    dials: Vec<(Dial, f32)>,
    hashes: bool,
    sync: bool,
}

impl VillageOptions {
    /// As it is written, to its end.
    pub fn new() -> Self {
        Self::default()
    }

    /// With this seed in place of its own.
    #[must_use]
    pub fn seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Stops once the steps of this minute have run.
    #[must_use]
    pub fn until(self, minute: impl Into<Option<Minute>>) -> Self {
        Self { until: minute.into(), ..self }
    }

    /// Whether to keep [`VillageRun::hourly_hashes`].
    #[must_use]
    pub fn hashes(self, hashes: bool) -> Self {
        Self { hashes, ..self }
    }

    /// Failing unless every command and every hour come out the same after a rewind and after a save.
    #[must_use]
    pub fn sync(self) -> Self {
        Self { sync: true, ..self }
    }

    /// Starts with one of the world's dials here. A value out of its range fails the run.
    #[must_use]
    pub fn dial(mut self, dial: Dial, value: f32) -> Self {
        self.dials.push((dial, value));
        self
    }
}

/// Something for the chronicle.
#[derive(Debug)]
pub(super) enum Entry {
    Event(Event),
    Note(Minute, String),
}

/// A village scenario that has been played.
#[derive(Debug)]
pub struct VillageRun {
    aftermath: Aftermath,
    pub(super) entries: Vec<Entry>,
    faults: Vec<Diagnostic>,
    until: Minute,
    /// The hash on each hour that has struck, if those are kept.
    hashes: Option<Vec<u64>>,
    /// Whether sync is checked, which it is only until it fails: all that follows would differ too.
    sync: bool,
    /// The step under way.
    step: Span,
}

/// The script has reached the minute at which it was to stop.
struct Stopped;

impl VillageRun {
    pub(super) fn play(scenario: &VillageScenario, options: VillageOptions) -> Self {
        let def = &scenario.def;
        let aftermath = Aftermath::new(&scenario.rules, options.seed.unwrap_or(def.seed));
        let until = options.until.unwrap_or(Minute::LAST);
        let mut run = Self {
            aftermath,
            entries: Vec::new(),
            faults: Vec::new(),
            until,
            hashes: options.hashes.then(Vec::new),
            sync: options.sync,
            step: scenario.span.clone(),
        };
        let dials = def.dials.iter().chain(options.dials);
        let founded = (dials.map(|(dial, value)| Command::SetDial { of: None, dial, value }))
            .chain([Command::Advance(def.start.minutes())])
            .try_for_each(|command| run.aftermath.run(command).map(drop))
            .and_then(|()| match &def.village {
                Village::Declared(village) => run.aftermath.run(Command::Found(*village)).map(drop),
                Village::Written(village) => run.aftermath.found(village),
            });
        // The grudges that people start with are the setting, and not the story.
        run.aftermath.take_events(&mut Vec::new());
        match founded {
            Ok(()) => _ = def.script.iter().try_for_each(|step| run.step(step)),
            Err(refusal) => {
                run.fail(&scenario.span, format!("the village cannot start: {refusal}"))
            }
        }
        run
    }

    /// Whether every expectation held.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    /// The expectations that did not hold.
    pub fn diagnostics(&self) -> Diagnostics {
        self.faults.iter().cloned().collect()
    }

    /// The aftermath as the script left it.
    pub fn aftermath(&self) -> &Aftermath {
        &self.aftermath
    }

    /// A hash of that.
    pub fn hash(&self) -> u64 {
        self.aftermath.hash()
    }

    /// The hash as each hour struck and then at the end, if the options asked for that.
    pub fn hourly_hashes(&self) -> impl Iterator<Item = u64> {
        self.hashes.iter().flat_map(|past| past.iter().copied().chain([self.hash()]))
    }

    /// How often things happened, by names such as `harms`, `deaths` and `grudges`.
    pub fn totals(&self) -> Totals {
        self.aftermath.totals()
    }

    /// Everything that happened, in order.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Event(event) => Some(event),
            Entry::Note(..) => None,
        })
    }

    fn fail(&mut self, span: &Span, message: String) {
        let message = format!("on {}, {message}", self.aftermath.now());
        self.faults.push(Diagnostic::error(Code::Expectation, span, message));
    }

    fn note(&mut self, text: String) {
        self.entries.push(Entry::Note(self.aftermath.now(), text));
    }

    fn send(&mut self, command: Command) -> Result<(), Refusal> {
        let twins = self.sync.then(|| (Twins::of(&self.aftermath), command.clone()));
        let (outcome, mut events) = (self.aftermath.run(command).map(drop), Vec::new());
        self.aftermath.take_events(&mut events);
        if let Some((twins, command)) = twins
            && let Err(how) =
                twins.and_then(|it| it.follow(&command, (&self.aftermath, outcome, &events)))
        {
            self.sync = false;
            self.fail(&self.step.clone(), how);
        }
        self.entries.extend(events.into_iter().map(Entry::Event));
        outcome
    }

    fn wait(&mut self, minutes: u32) -> Result<(), Stopped> {
        let left = self.until.since(self.aftermath.now());
        let mut rest = minutes.min(left);
        while rest > 0 {
            let to_the_hour = 60 - self.aftermath.now().0 % 60;
            let stride =
                if self.sync || self.hashes.is_some() { rest.min(to_the_hour) } else { rest };
            self.send(Command::Advance(stride)).map_err(|_| Stopped)?;
            if let Some(hashes) = self.hashes.as_mut().filter(|_| stride == to_the_hour) {
                hashes.push(self.aftermath.hash());
            }
            rest -= stride;
        }
        if minutes <= left { Ok(()) } else { Err(Stopped) }
    }

    fn step(&mut self, Step { kind, span }: &Step) -> Result<(), Stopped> {
        self.step = span.clone();
        match kind {
            StepKind::Wait(time) => self.wait(time.0)?,
            StepKind::WaitUntil { condition, within } => {
                for _ in 0..within.0 {
                    if self.value(&condition.formula) != 0.0 {
                        break;
                    }
                    self.wait(1)?;
                }
                self.expect(condition, span);
            }
            StepKind::Say(text) => self.note(text.clone()),
            StepKind::Expect(claim) => self.expect(claim, span),
            StepKind::ExpectRefused { command, why } => match self.command(&command.kind) {
                Err(found) if why.is_none_or(|why| why == found) => {}
                Err(found) => self.fail(span, format!("this was refused with `{found:?}`")),
                Ok(()) => self.fail(span, "this was not refused".to_owned()),
            },
            StepKind::SaveAndLoad => {
                match Aftermath::load(self.aftermath.rules(), &self.aftermath.save()) {
                    Ok(loaded) => self.aftermath = loaded,
                    Err(error) => self.fail(span, error.to_string()),
                }
            }
            command => {
                if let Err(refusal) = self.command(command) {
                    self.note(format!("(Line {} was refused: {refusal}.)", span.line()));
                }
            }
        }
        Ok(())
    }

    fn value(&self, formula: &Formula) -> f32 {
        self.aftermath.evaluate(formula, None, None).unwrap_or_default()
    }

    fn expect(&mut self, claim: &Claim, span: &Span) {
        if self.value(&claim.formula) == 0.0 {
            let sides = claim.sides.as_deref();
            let found = sides.map(|(a, op, b)| format!("{} {op} {}", self.value(a), self.value(b)));
            self.fail(span, format!("{} does not hold", found.as_deref().unwrap_or("this")));
        }
    }

    fn person(&self, name: &Person) -> Result<PersonId, Refusal> {
        self.aftermath.person_called(&name.0).ok_or(Refusal::Unknown)
    }

    /// Carries out a step that is a command. Any other step is never refused, and does nothing.
    fn command(&mut self, step: &StepKind) -> Result<(), Refusal> {
        let id = |name| self.person(name);
        let maybe = |name: &Option<Person>| name.as_ref().map(|it| self.person(it)).transpose();
        let command = match *step {
            StepKind::Move { ref who, ref to } => {
                let to = to.as_ref().and_then(|place| self.aftermath.place_called(&place.0));
                let go = |name| self.send(Command::Move { who: self.person(name)?, to });
                return who.iter().map(go).fold(Ok(()), Result::and);
            }
            StepKind::Do { ref who, ref deed, ref to, ref seen_by } => {
                let doing = Doing::new(id(who)?, deed.clone()).to(maybe(to)?);
                Command::Do(match seen_by {
                    Some(names) => {
                        doing.seen_by(names.iter().map(id).collect::<Result<Vec<_>, _>>()?)
                    }
                    None => doing,
                })
            }
            StepKind::SetDial { dial, value, ref of } => {
                Command::SetDial { of: maybe(of)?, dial, value }
            }
            StepKind::SetTrait { ref who, which, level } => {
                Command::SetTrait { who: id(who)?, which, level }
            }
            StepKind::SetLiking { ref who, ref other, liking } => {
                Command::SetLiking { who: id(who)?, other: id(other)?, liking }
            }
            StepKind::AddGrudge { ref who, ref against, amount } => {
                Command::AddGrudge { who: id(who)?, against: id(against)?, amount }
            }
            StepKind::SetGoods { ref who, item, count } => {
                Command::SetGoods { who: id(who)?, item, count }
            }
            StepKind::Cure { ref who, course } => Command::Cure { who: id(who)?, course },
            StepKind::Kill(ref who) => Command::Kill { who: id(who)? },
            _ => return Ok(()),
        };
        self.send(command)
    }
}
