use scathe_core::*;

use crate::generated::{Fight, for_each_fight};

#[test]
fn loading_a_save_at_any_moment_equals_never_having_stopped() {
    for_each_fight(6, |mut steady| {
        steady.news();
        let mut broken = steady.clone();
        for turn in 0..150 {
            broken.world = World::load(steady.world.rules(), &broken.world.save()).unwrap();
            steady.play_on(2);
            broken.play_on(2);
            assert_eq!(steady.news(), broken.news(), "turn {turn}");
        }
    });
}

#[test]
fn restoring_a_snapshot_equals_never_having_gone_on() {
    for_each_fight(6, |mut fight| {
        let mut snapshot = Snapshot::new();
        for _ in 0..12 {
            fight.world.snapshot_into(&mut snapshot);
            let mut again = fight.clone();
            again.detour_and_restore(&snapshot);
            fight.news();
            fight.play_on(25);
            again.play_on(25);
            assert_eq!(fight.news(), again.news());
        }
    });
}

impl Fight {
    /// Lets the world run on by itself, and then takes it back.
    fn detour_and_restore(&mut self, snapshot: &Snapshot) {
        let mut detour = self.clone();
        detour.play_on(30);
        detour.world.restore(snapshot).unwrap();
        detour.news();
        self.world = detour.world;
    }
}

#[test]
fn a_damaged_save_is_refused() {
    let mut fight = Fight::new(3);
    fight.play_on(100);
    let (rules, save) = (fight.world.rules(), fight.world.save());
    for at in (8..save.len()).step_by(7) {
        let mut flipped = save.clone();
        flipped[at] ^= 0x10;
        assert_eq!(World::load(rules, &flipped).err(), Some(LoadError::Damaged));
        assert_eq!(World::load(rules, &save[..at]).err(), Some(LoadError::Damaged));
    }
    assert_eq!(World::load(rules, b"Scenario()").err(), Some(LoadError::NotASave));
    let later = [b"SCATHE\x02\x00", &save[8..]].concat();
    assert_eq!(World::load(rules, &later).err(), Some(LoadError::TooNew(2)));
}

fn rules(stats: &str, effects: &str) -> Rules {
    let pack = Pack::new("p")
        .with("pack.ron", r#"(id: "p", version: "1.0.0", format: 1)"#)
        .with("data/archetypes/a.ron", r#"(id: "p:man")"#)
        .with("data/stats/a.ron", stats)
        .with("data/effects/a.ron", effects);
    Rules::from_packs([pack]).unwrap()
}

const MIGHT: &str = r#"(id: "p:might", base: 100)"#;
const BUFFS: &str = r#"[
    (id: "p:kept", duration: For(200), persist: true, modifiers: [(stat: "p:might", op: Flat, value: 10)],
        on_apply: [ChangeBase(stat: "p:might", change: 1)]),
    (id: "p:lost", duration: For(200), modifiers: [(stat: "p:might", op: Flat, value: 1000)]),
]"#;

fn buffed_man(rules: &Rules) -> (World, ActorId) {
    let mut world = World::new(rules, 0);
    let man = world.spawn(rules.id("p:man").unwrap(), &()).unwrap();
    for effect in ["p:kept", "p:lost"] {
        world.apply(Application::new(man, rules.id(effect).unwrap()), &()).unwrap();
    }
    (0..70).for_each(|_| world.step(&()));
    (world, man)
}

fn stat(world: &World, actor: ActorId, key: &str) -> f32 {
    world.actor(actor).unwrap().stat(world.rules().id(key).unwrap()).unwrap()
}

#[test]
fn a_save_loads_under_content_that_has_grown() {
    let (world, man) = buffed_man(&rules(MIGHT, BUFFS));
    let grown = rules(
        r#"[(id: "p:might"), (id: "p:aim", derived: "q.stat('this', 'p:might') * 2"), (id: "p:breath", resource: (max: 7))]"#,
        BUFFS,
    );
    let loaded = World::load(&grown, &world.save()).unwrap();
    assert_eq!(
        ["p:might", "p:aim", "p:breath", "core:health"].map(|key| stat(&loaded, man, key)),
        [1111.0, 2222.0, 7.0, 100.0]
    );
}

#[test]
fn a_save_names_the_record_that_the_rules_lack() {
    let (world, _) = buffed_man(&rules(MIGHT, BUFFS));
    let error =
        World::load(&rules(MIGHT, &BUFFS.replace("p:lost", "p:other")), &world.save()).unwrap_err();
    assert!(matches!(&error, LoadError::Missing(what) if what[0].key == "p:lost"), "{error}");
}

#[test]
fn an_actors_record_keeps_what_persists_and_applies_nothing_again() {
    let rules = rules(MIGHT, BUFFS);
    let (world, man) = buffed_man(&rules);
    let json =
        rules.by_name(|| serde_json::to_string(&world.actor(man).unwrap().record())).unwrap();

    let mut next = World::new(&rules, 1);
    let record = rules.by_name(|| serde_json::from_str(&json)).unwrap();
    let man = next.spawn_with(Spawn::from_record(record), &()).unwrap();
    assert_eq!(stat(&next, man, "p:might"), 111.0);
    assert_eq!(
        next.actor(man).unwrap().effects().map(|effect| effect.left).collect::<Vec<_>>(),
        [Some(130)]
    );
    (0..130).for_each(|_| next.step(&()));
    assert_eq!(stat(&next, man, "p:might"), 101.0);
}
