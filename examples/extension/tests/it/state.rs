use scathe::*;
use scathe_threat::ThreatTable;

use crate::rules_with;

/// A dragon that the mage has hit for 50. There is no space, so everybody is in range.
#[derive(Clone)]
struct Lair {
    world: World,
    dragon: ActorId,
    knight: ActorId,
    mage: ActorId,
}

impl Lair {
    fn new() -> Self {
        Self::on(&rules_with(&[]).unwrap_or_else(|faults| panic!("{faults}")))
    }

    fn on(rules: &Rules) -> Self {
        let mut world = World::new(rules, 1);
        let [dragon, knight, mage] = ["lair:dragon", "lair:knight", "lair:mage"]
            .map(|key| world.spawn(rules.id(key).unwrap(), &()).unwrap());
        let mut lair = Self { world, dragon, knight, mage };
        lair.strike(mage, 50.0);
        lair
    }

    fn blow(&self, by: ActorId, amount: f32) -> Hit {
        Hit::new(self.dragon, self.world.rules().id("lair:blow").unwrap(), amount).by(by)
    }

    fn strike(&mut self, by: ActorId, amount: f32) {
        self.world.hit(self.blow(by, amount), &()).unwrap();
    }

    fn cast(&mut self, key: &str) {
        let ability = self.world.rules().id(key).unwrap();
        self.world.activate(Activation::new(self.knight, ability).at(self.dragon), &()).unwrap();
    }

    fn wait(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.world.step(&()));
    }

    fn foes(&self) -> Vec<(ActorId, f32)> {
        let table = self.world.actor(self.dragon).unwrap().state::<ThreatTable>();
        table.unwrap_or_default().foes().collect()
    }

    /// A fight that uses the actor's, the instance's and the run's state, one tick at a time.
    fn play(&mut self, ticks: std::ops::Range<u32>) {
        for tick in ticks {
            match tick {
                0 => self.cast("lair:goad"),
                8 => self.cast("lair:taunt"),
                30 => self.strike(self.mage, 90.0),
                40 => self.cast("lair:goad"),
                50 => {
                    let ability = self.world.rules().id("lair:goad").unwrap();
                    self.world.run(Command::Cancel { actor: self.knight, ability }, &()).unwrap();
                }
                _ => {}
            }
            self.wait(1);
        }
    }
}

#[test]
fn saving_and_loading_at_any_tick_equals_never_stopping() {
    let start = Lair::new();
    let mut whole = start.clone();
    whole.play(0..80);
    assert_eq!(whole.foes(), [(whole.mage, 140.0), (whole.knight, 18.0)]);
    for stop in 0..80 {
        let mut lair = start.clone();
        lair.play(0..stop);
        lair.world = World::load(start.world.rules(), &lair.world.save()).unwrap();
        lair.play(stop..80);
        assert_eq!(lair.world.hash(), whole.world.hash(), "saved at {stop}");
    }
}

#[test]
fn a_snapshot_takes_all_the_state_back() {
    let mut lair = Lair::new();
    lair.play(0..45);
    let (snapshot, before) = (lair.world.snapshot(), lair.foes());
    lair.play(45..80);
    let after = (lair.foes(), lair.world.hash());
    assert_ne!(before, after.0);

    lair.world.restore(&snapshot).unwrap();
    assert_eq!(lair.foes(), before);
    lair.play(45..80);
    assert_eq!((lair.foes(), lair.world.hash()), after);
}

#[test]
fn worlds_that_differ_only_in_threat_have_different_hashes() {
    let nudge = r#"(id: "more:nudge", duration: Instant, on_apply: [Native("threat:add", (amount: "v.level"))])"#;
    let rules = rules_with(&[("data/effects/a.ron", nudge)]).unwrap();
    let hash = |level: f32| {
        let Lair { mut world, dragon, knight, .. } = Lair::on(&rules);
        let nudge = Application::new(dragon, rules.id("more:nudge").unwrap()).by(knight);
        world.apply(nudge.at_level(level), &()).unwrap();
        world.hash()
    };
    assert_eq!(hash(1.0), hash(1.0));
    assert_ne!(hash(1.0), hash(2.0));
}

#[test]
fn two_additions_in_one_hit_both_count() {
    let twice = r#"(id: "core:default", stages: Add([Native("threat:record", (factor: 2))]))"#;
    let lair = Lair::on(&rules_with(&[("data/pipelines/a.update.ron", twice)]).unwrap());
    assert_eq!(lair.foes(), [(lair.mage, 150.0)]);
}

#[test]
fn two_taunts_in_one_effect_take_back_all_that_they_lent() {
    let parts = r#"[Native("threat:taunt", (lead: 10)), Native("threat:taunt", (lead: 25))]"#;
    let effect = format!(r#"(id: "more:jeer", duration: 5, parts: {parts})"#);
    let rules = rules_with(&[("data/effects/a.ron", &effect)]).unwrap();
    let mut lair = Lair::on(&rules);
    lair.strike(lair.knight, 30.0);
    let jeer = Application::new(lair.dragon, rules.id("more:jeer").unwrap()).by(lair.knight);
    lair.world.apply(jeer, &()).unwrap();
    assert_eq!(lair.foes(), [(lair.knight, 75.0), (lair.mage, 50.0)]);
    lair.wait(5);
    assert_eq!(lair.foes(), [(lair.mage, 50.0), (lair.knight, 30.0)]);
}

#[test]
fn a_save_names_the_state_that_it_needs() {
    let mut lair = Lair::new();
    lair.strike(lair.knight, 1.0);
    let plain =
        Pack::new("lair").with("pack.ron", r#"(id: "lair", version: "0.1.0", format: 1)"#).with(
            "data/archetypes/a.ron",
            r#"[(id: "lair:dragon"), (id: "lair:knight"), (id: "lair:mage")]"#,
        );
    let fault = World::load(&Rules::from_packs([plain]).unwrap(), &lair.world.save()).unwrap_err();
    assert!(fault.to_string().contains("`threat:table`"), "{fault}");
}

#[test]
fn a_renewed_taunt_tops_up_its_loan_and_takes_all_of_it_back() {
    let mut lair = Lair::new();
    lair.cast("lair:taunt");
    lair.strike(lair.mage, 30.0);
    lair.cast("lair:taunt");
    assert_eq!(lair.foes(), [(lair.knight, 90.0), (lair.mage, 80.0)]);
    lair.wait(60);
    assert_eq!(lair.foes(), [(lair.mage, 80.0)]);
}

#[test]
fn a_full_table_drops_its_least_foe() {
    let mut lair = Lair::new();
    for amount in 1..=8_u8 {
        let foe = lair.world.spawn(lair.world.rules().id("lair:mage").unwrap(), &()).unwrap();
        lair.strike(foe, f32::from(amount));
    }
    let threats: Vec<_> = lair.foes().iter().map(|(_, threat)| *threat).collect();
    assert_eq!(threats, [50.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0]);
}

#[test]
fn an_actor_does_not_inherit_the_table_of_one_that_was_despawned() {
    let mut lair = Lair::new();
    lair.cast("lair:taunt");
    lair.world.despawn(lair.dragon, &()).unwrap();
    lair.dragon = lair.world.spawn(lair.world.rules().id("lair:dragon").unwrap(), &()).unwrap();
    assert_eq!(lair.foes(), []);
}
