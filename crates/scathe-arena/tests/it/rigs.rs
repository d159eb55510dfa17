use scathe_arena::Arena;
use scathe_core::*;

use crate::yard::*;

/// The one fault of a rig whose fields start on the second line of its file.
#[track_caller]
fn fault(fields: &str) -> String {
    let pack = addition("data/rigs/a.ron", &format!("Rig(id: \"more:a\",\n{fields})"));
    let faults = rules_with([pack]).unwrap_err();
    let [fault] = faults.iter().collect::<Vec<_>>()[..] else { panic!("{faults}") };
    let span = fault.span();
    format!("{}:{}: {}", span.line(), span.text(), fault.message())
}

#[test]
fn a_faulty_rig_is_refused_at_the_value_that_is_wrong() {
    let play = |fields: &str| format!("plays: {{\"a\": ({fields})}}");
    let cases = [
        ("radius: 1".to_owned(), "2:1: this capsule is wider than it is tall"),
        ("camera: (0, 0, 900)".to_owned(), "2:(0, 0, 900): this is too far from the body"),
        (play("length: 0"), "2:0: this play takes no time"),
        (play("length: 200000"), "2:200000: this cannot be a time in a play"),
        (
            play(r#"length: 5, windows: {"w": (from: 3, to: 3)}"#),
            "2:(from: 3, to: 3): this stretch is empty",
        ),
        (
            play(r#"length: 5, windows: {"w": (from: 3, to: 6)}"#),
            "2:5: this play is over before its window `w` ends",
        ),
        (
            play(r#"length: 5, sections: {"s": (from: 3, to: 6)}"#),
            "2:5: this play is over before its section `s` ends",
        ),
        (play("length: 5, blade: (keys: [])"), "2:[]: this blade has no keys"),
        (
            play("length: 5, blade: (keys: [(at: 6, reach: 1)])"),
            "2:5: this play is over before its blade's last key",
        ),
        (
            play("length: 5, blade: (keys: [(at: 2, reach: 1), (at: 1, reach: 1)])"),
            "2:(at: 1, reach: 1): this key is out of order",
        ),
    ];
    cases.iter().for_each(|(fields, expected)| assert_eq!(fault(fields), *expected));
}

#[test]
fn an_archetype_has_one_rig() {
    let fault = fault(r#"archetypes: ["yard:ogre"]"#);
    assert!(fault.ends_with("`yard:ogre` has the rig `more:a` already"), "{fault}");
}

#[test]
fn a_rig_can_extend_another() {
    let rig = r#"(id: "more:a", extends: "yard:fencer", archetypes: Replace(["yard:plain"]), radius: 0.5)"#;
    let mut yard = Yard::on(&rules_with([addition("data/rigs/a.ron", rig)]).unwrap());
    let actor = yard.add("plain", Vec3::ZERO);
    assert_eq!((yard.arena.radius(actor), yard.arena.play(actor, "slash")), (Some(0.5), Ok(())));
}

#[test]
fn rules_without_the_registry_give_everybody_the_default_body() {
    let pack = Pack::new("bare")
        .with("pack.ron", r#"(id: "bare", version: "0.1.0", format: 1)"#)
        .with("data/archetypes/a.ron", r#"(id: "bare:a")"#);
    let rules = Rules::from_packs([pack]).unwrap();
    let (mut world, mut arena) = (World::new(&rules, 0), Arena::new(&rules));
    let actor = world.spawn(rules.id("bare:a").unwrap(), &arena).unwrap();
    arena.add_body(&world, actor, Vec3::ZERO, Vec3::ZERO).unwrap();
    let pose = arena.pose(actor, 0).unwrap();
    assert_eq!((arena.radius(actor), pose.aim), (Some(0.3), Vec3::FORWARD));
    assert_near(pose.eye.y, 1.62);
}
