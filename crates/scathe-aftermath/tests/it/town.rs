//! A small town to test in, with ways to call things by name.

use scathe_aftermath::*;
use scathe_core::data::{Id, Record};
use scathe_core::{Diagnostics, Extensions, Pack, Rules};

pub(crate) const HOUR: u32 = 60;
pub(crate) const DAY: u32 = 24 * HOUR;

const BASICS: [(&str, &str); 5] = [
    (
        "items",
        r#"[(id: "t:stew"), (id: "t:coin"),
            (id: "t:club", means: (use: Strike, kinds: ["core:damage.impact"], severity: 0.2)),
            (id: "t:snare", means: (use: Set((shape: Circle(1), bites: OnEnter(once: true), hit: ())),
                kinds: ["core:damage.cut"], severity: 0.3)),
            (id: "t:bane", means: (use: Dose([]), severity: 0.5, course: "t:poisoned"))]"#,
    ),
    (
        "courses",
        r#"[(id: "t:bruised", again: Worsen, phases: [("sore", 60), (name: "stiff", lasts: 600, hurts: 0.5)]),
            (id: "t:poisoned", phases: [(name: "hidden", lasts: 30, quiet: true), ("sick", 300)])]"#,
    ),
    ("wounds", r#"(id: "t:any", course: "t:bruised", from: (priority: -1))"#),
    ("traps", r#"(id: "t:snare", item: "t:snare", catch: 1)"#),
    (
        "crimes",
        r#"[(id: "t:assault", from: (intents: [Meant])), (id: "t:murder", fatal: true, weight: 2)]"#,
    ),
];

pub(crate) fn load(packs: impl IntoIterator<Item = Pack>) -> Result<Rules, Diagnostics> {
    Rules::from_packs_with(packs, &extend(Extensions::new()))
}

/// The basics, and a file more in each of some registries.
pub(crate) fn try_rules(more: &[(&str, &str)]) -> Result<Rules, Diagnostics> {
    let mut pack = Pack::new("t").with("pack.ron", r#"(id: "t", version: "0.1.0", format: 1)"#);
    for (n, (registry, text)) in BASICS.iter().chain(more).enumerate() {
        let (folder, kind) = registry.split_once('.').unwrap_or((registry, "more"));
        pack = pack.with(&format!("data/{folder}/{n}.{kind}.ron"), *text);
    }
    load([pack])
}

#[track_caller]
pub(crate) fn rules(more: &[(&str, &str)]) -> Rules {
    try_rules(more).unwrap()
}

/// The basics under some settings, such as `body: (down_at: 0.5)`.
#[track_caller]
pub(crate) fn tuned(settings: &str) -> Rules {
    rules(&[("aftermath", &format!(r#"(id: "t:settings", {settings})"#))])
}

pub(crate) fn village_pack() -> Pack {
    Pack::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../packs/village")).unwrap()
}

/// An inn and a lane. People are added with homes of their own, and stand in the inn.
pub(crate) struct Town {
    pub it: Aftermath,
    pub inn: PlaceId,
    pub lane: PlaceId,
}

impl Town {
    pub(crate) fn new(rules: &Rules, seed: u64) -> Self {
        let mut it = Aftermath::new(rules, seed);
        let stew = rules.id("t:stew").unwrap();
        let inn = it.add_place(NewPlace::new("inn").stocking(stew, 10)).unwrap();
        let lane = it.add_place(NewPlace::new("lane")).unwrap();
        Self { it, inn, lane }
    }

    pub(crate) fn id<T: Record>(&self, key: &str) -> Id<T> {
        self.it.rules().id(key).unwrap()
    }

    pub(crate) fn admit(&mut self, new: NewPerson) -> PersonId {
        let home = format!("home {}", self.it.people().len());
        let home = self.it.add_place(NewPlace::new(home)).unwrap();
        let who = self.it.add_person(new.living_at(home)).unwrap();
        self.go(who, self.inn);
        who
    }

    pub(crate) fn cast<const N: usize>(&mut self, names: [&str; N]) -> [PersonId; N] {
        names.map(|name| self.admit(NewPerson::new(name)))
    }

    #[track_caller]
    pub(crate) fn run(&mut self, command: impl Into<Command>) -> Outcome {
        self.it.run(command).unwrap()
    }

    pub(crate) fn go(&mut self, who: PersonId, to: PlaceId) {
        self.run(Command::Move { who, to: Some(to) });
    }

    pub(crate) fn wait(&mut self, minutes: u32) {
        self.it.advance(minutes).unwrap();
    }

    pub(crate) fn dial(&mut self, dial: Dial, value: f32) {
        self.run(Command::SetDial { of: None, dial, value });
    }

    pub(crate) fn like(&mut self, who: PersonId, other: PersonId, liking: f32) {
        self.run(Command::SetLiking { who, other, liking });
    }

    #[track_caller]
    pub(crate) fn strike(&mut self, by: PersonId, victim: PersonId, severity: f32) -> HarmReport {
        self.it.harm(Act::new(victim, severity).by(by)).unwrap()
    }

    pub(crate) fn afflict(&mut self, who: PersonId, course: &str, severity: f32) {
        self.run(Doing::new(who, Deed::afflict(self.id(course), severity)));
    }

    /// Poison for `servings` of the stew.
    pub(crate) fn bane(&self, servings: u16) -> Deed {
        Deed::poison(self.id("t:bane"), Some(self.id("t:stew")), servings)
    }

    pub(crate) fn eat(&mut self, who: PersonId) -> Result<Outcome, Refusal> {
        self.it.run(Doing::new(who, Deed::Eat(self.id("t:stew"))))
    }

    pub(crate) fn of(&self, who: PersonId) -> PersonRef<'_> {
        self.it.person(who).unwrap()
    }

    /// The phase and the minutes left of somebody's oldest course.
    pub(crate) fn phase(&self, who: PersonId) -> Option<(&str, u32)> {
        self.of(who).afflictions().next().map(|it| (it.phase, it.left))
    }

    /// Whom somebody blames for the oldest thing that they blame anybody for, and why.
    pub(crate) fn blames(&self, who: PersonId) -> Option<(PersonId, Vec<Evidence>)> {
        self.of(who).beliefs().next().map(|it| (it.suspect, it.evidence.to_vec()))
    }

    /// A formula that calls people by name.
    #[track_caller]
    pub(crate) fn ask(&self, shorthand: &str) -> f32 {
        self.it
            .evaluate(&Formula::compile(self.it.rules(), shorthand).unwrap(), None, None)
            .unwrap()
    }

    pub(crate) fn total(&self, name: &str) -> u64 {
        self.it.totals().get(name).unwrap()
    }

    pub(crate) fn events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.it.take_events(&mut events);
        events
    }
}

/// On how many of 200 seeds `trial` holds.
pub(crate) fn of_200(rules: &Rules, trial: impl Fn(&mut Town) -> bool) -> usize {
    (0..200).filter(|&seed| trial(&mut Town::new(rules, seed))).count()
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}
