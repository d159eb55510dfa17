//! Snapshots, saves, reloads and replays.

mod edited;
mod reloads;
mod replays;
mod saves;

use scathe_core::data::Record;
use scathe_core::*;

const MANIFEST: &str = r#"(id: "p", version: "1.0.0", format: 1)"#;

const FILES: [(&str, &str); 9] = [
    ("stats", r#"[(id: "p:might", base: 100), (id: "p:mana", resource: (max: 30))]"#),
    ("tags", r#"[(id: "p:vow", persist: true), (id: "p:casting")]"#),
    ("facts", r#"(id: "p:wet")"#),
    ("damage_types", r#"(id: "p:cut")"#),
    ("equipment_slots", r#"(id: "p:hand")"#),
    (
        "items",
        r#"(id: "p:sword", grants: (stat_modifiers: [(stat: "p:might", op: Flat, value: 50)]))"#,
    ),
    ("archetypes", r#"(id: "p:man", abilities: ["p:bolt"])"#),
    (
        "effects",
        r#"[
            (id: "p:buff", duration: For(200), persist: true, modifiers: [(stat: "p:might", op: Flat, value: 10)],
                on_apply: [ChangeResource(stat: "p:mana", change: -10)]),
            (id: "p:burn", duration: For(40), period: (every: 10, on_apply: false), stacking: Aggregate(limit: 5),
                damage: (damage_type: "p:cut", base: "1 + q.fact('target', 'p:wet')")),
        ]"#,
    ),
    (
        "abilities",
        r#"(id: "p:bolt", cooldown: 50, owned_tags: ["p:casting"],
            root: Serial([Wait(5), Do([Damage(to: This, damage_type: "p:cut", base: 7)])]))"#,
    ),
];

/// A world of one man, under a small pack.
struct Game {
    world: World,
    man: ActorId,
}

impl Game {
    /// The pack, with each old text replaced by the new in every file.
    #[track_caller]
    fn pack(edits: &[(&str, &str)]) -> Pack {
        for (old, _) in edits {
            assert!(FILES.iter().any(|(_, text)| text.contains(old)), "the pack has no {old}");
        }
        FILES.iter().fold(Pack::new("p").with("pack.ron", MANIFEST), |pack, (registry, text)| {
            let edited =
                edits.iter().fold((*text).to_owned(), |text, (old, new)| text.replace(old, new));
            pack.with(&format!("data/{registry}/a.ron"), edited)
        })
    }

    #[track_caller]
    fn rules(edits: &[(&str, &str)]) -> Rules {
        Rules::from_packs([Self::pack(edits)]).unwrap_or_else(|faults| panic!("{faults}"))
    }

    fn new() -> Self {
        let mut world = World::new(&Self::rules(&[]), 0);
        let man = world.spawn(world.rules().id("p:man").unwrap(), &()).unwrap();
        Self { world, man }
    }

    /// With a sword and a vow, 70 ticks into a buff of 200.
    fn buffed() -> Self {
        let mut game = Self::new();
        let stack = ItemStack::new(game.id("p:sword"), 1).at_level(3.0).with_handle(77);
        game.run(Command::Equip { actor: game.man, slot: game.id("p:hand"), stack });
        game.run(Command::GrantTag { actor: game.man, tag: game.id("p:vow") });
        game.apply("p:buff");
        game.wait(70);
        game
    }

    fn of_record(rules: &Rules, record: ActorRecord) -> Self {
        let mut world = World::new(rules, 1);
        let man = world.spawn_with(Spawn::from_record(record), &()).unwrap();
        Self { world, man }
    }

    fn record(&self) -> Vec<u8> {
        self.man().record().save(self.world.rules()).unwrap()
    }

    fn id<T: Record>(&self, key: &str) -> Id<T> {
        self.world.rules().id(key).unwrap()
    }

    fn man(&self) -> ActorRef<'_> {
        self.world.actor(self.man).unwrap()
    }

    fn stat(&self, key: &str) -> f32 {
        self.man().stat(self.id(key)).unwrap()
    }

    fn left(&self, effect: &str) -> Option<u32> {
        self.man().effects().find(|it| it.effect == self.id(effect))?.left
    }

    #[track_caller]
    fn run(&mut self, command: impl Into<Command>) {
        self.world.run(command, &()).unwrap();
    }

    fn apply(&mut self, effect: &str) {
        self.run(Application::new(self.man, self.id(effect)));
    }

    fn wait(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.world.step(&()));
    }

    #[track_caller]
    fn reload(&mut self, edits: &[(&str, &str)]) -> Vec<Missing> {
        self.world.reload(&Self::rules(edits), &()).unwrap()
    }

    fn events(&mut self) -> Vec<EventKind> {
        let mut events = Vec::new();
        self.world.take_events(&mut events);
        events.into_iter().map(|event| event.kind).collect()
    }
}
