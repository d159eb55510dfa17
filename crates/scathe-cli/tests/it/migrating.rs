//! `scathe migrate` changes old keys, and no other byte.

use crate::shell::{Desk, SCENARIO};

const EFFECT: &str = "game/data/effects/bleeding.ron";
const ABILITY: &str = "game/data/abilities/strike.ron";

fn redirect(desk: &Desk, redirects: &str) {
    desk.edit("game/pack.ron", "format: 1", &format!("format: 1, redirects: {{{redirects}}}"));
}

/// A pack in which the effect has been renamed twice, and the ability still uses the first name.
fn renamed() -> Desk {
    let desk = Desk::new();
    desk.edit(EFFECT, "game:bleeding", "game:wound");
    redirect(&desk, r#""game:bleeding": "game:gash", "game:gash": "game:wound""#);
    desk
}

#[test]
fn only_keys_change_in_any_encoding_and_with_any_line_ends() {
    let text = |key: &str, end: &str| {
        let lines = [
            "// Épée \"game:bleeding\" 剣 🗡".to_owned(),
            format!("[(id: \"game:rat\",\teffects: [ \"{key}\", ], model: \"game:bleeding\","),
            format!("/* é */ on_spawn: [Kill(when: \"q.stacks('this', '{key}') > 9\")])]"),
        ];
        lines.join(end)
    };
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        String::into_bytes,
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (encode, end) in encodings.into_iter().zip(["\r", "\r\n", "\r\n", "\n"]) {
        let (desk, file) = (renamed(), "game/data/archetypes/rät.RON");
        desk.write(file, encode(text("game:bleeding", end)));
        let output = desk.scathe(&["migrate", "game"]);
        assert!(output.out.ends_with("renamed 3 keys in 2 files\n"), "{}", output.err);
        assert_eq!(std::fs::read(desk.path().join(file)).unwrap(), encode(text("game:wound", end)));
    }
}

#[test]
fn a_pack_that_has_moved_namespace_passes_without_its_redirect() {
    let desk = Desk::new();
    let manifest = desk.read("game/pack.ron");
    redirect(&desk, r#""game:": "saga:""#);
    assert_eq!(desk.scathe(&["migrate", "game"]).code, 0);
    desk.write("game/pack.ron", manifest);
    assert!(desk.read(SCENARIO).contains("saga:hero") && !desk.read(ABILITY).contains("game:"));
    assert_eq!(desk.scathe(&["test", "game"]).code, 0);
}

#[test]
fn a_mod_follows_its_dependency_and_leaves_that_alone() {
    let desk = renamed();
    let before = desk.read(ABILITY);
    desk.write(
        "mod/pack.ron",
        r#"(id: "mod", version: "1.0.0", format: 1, dependencies: ["game"])"#,
    );
    desk.write("mod/data/effects/a.update.ron", r#"(id: "game:gash", duration: "9s")"#);
    assert_eq!(desk.scathe(&["migrate", "mod"]).code, 0);
    assert_eq!(desk.read("mod/data/effects/a.update.ron"), r#"(id: "game:wound", duration: "9s")"#);
    assert_eq!(desk.read(ABILITY), before);
}

#[test]
fn checking_changes_nothing_and_fails_until_the_pack_is_migrated() {
    let desk = renamed();
    let before = desk.read(ABILITY);
    let output = desk.scathe(&["migrate", "game", "--check", "--format", "json"]);
    assert_eq!((output.code, desk.read(ABILITY)), (1, before));
    assert_eq!(output.json()["renames"][0]["new"], "game:wound");
    desk.scathe(&["migrate", "game"]);
    assert_eq!(desk.scathe(&["migrate", "game", "--check"]).code, 0);
}

#[test]
fn a_key_that_another_kind_of_record_still_has_is_left_with_a_warning() {
    let desk = renamed();
    desk.write("game/data/cues/drip.ron", r#"(id: "game:bleeding")"#);
    let output = desk.scathe(&["migrate", "game"]);
    assert_eq!(output.err.matches("is left").count(), 1, "{}", output.err);
    assert!(desk.read(ABILITY).contains("game:bleeding"));
}

#[test]
fn no_file_changes_if_one_cannot() {
    let desk = renamed();
    desk.edit(SCENARIO, "script: [", r#"script: [ApplyEffect("hero", "game:gash"),"#);
    let (before, locked) = (desk.read(ABILITY), desk.path().join(SCENARIO));
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(locked, permissions).unwrap();

    let output = desk.scathe(&["migrate", "game"]);
    assert!(output.code == 2 && output.err.contains("read-only"), "{}", output.err);
    assert_eq!(desk.read(ABILITY), before);
    assert_eq!(desk.path().join("game/data/abilities").read_dir().unwrap().count(), 1);
}

#[test]
fn a_message_that_is_named_after_an_old_key_is_pointed_out() {
    let desk = renamed();
    desk.write(
        "game/locales/en/a.ftl",
        "game-effect-bleeding-name = Gore\ngame-ability-strike-name = Hew\n",
    );
    let output = desk.scathe(&["migrate", "game"]);
    assert!(output.err.contains("call it `game-effect-wound-name`"), "{}", output.err);
    assert_eq!(output.err.matches("warning").count(), 1);
}
