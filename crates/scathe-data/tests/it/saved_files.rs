//! Files as editors and operating systems save them.

use scathe_data::Pack;

use crate::game::*;

const CLEAN: &str =
    "// Sorts\n[\n    (id: \"game:a\", power: 1.5, title: \"Éclair ⚡\nà deux\")\n]\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn encodings(text: &str) -> [Vec<u8>; 7] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace("    ", "\t").into(),
        text.trim_end().into(),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ]
}

#[track_caller]
fn is_as_clean(saved: Pack) {
    let (saved, clean) = ([saved], [pack(&[(SPELLS, CLEAN)])]);
    assert_eq!(shown::<SpellDef>(&saved, "game:a"), shown::<SpellDef>(&clean, "game:a"));
    assert_eq!(gather(&saved).hash(), gather(&clean).hash());
    assert!(load(&saved).unwrap().warnings().is_empty());
}

#[test]
fn line_ends_marks_and_utf16_change_nothing() {
    for bytes in encodings(CLEAN) {
        is_as_clean(pack(&[]).with(SPELLS, bytes));
    }
    for bytes in encodings("// Ours\n(id: \"game\", version: \"1.0.0\", format: 1)\n") {
        is_as_clean(pack(&[(SPELLS, CLEAN)]).with("pack.ron", bytes));
    }
}

#[test]
fn a_fault_is_on_the_same_line_and_column_in_every_encoding() {
    for bytes in encodings("\n// é\n(title: \"é⚡\", id: \"game:a\", power: -1)") {
        let faults = faults(&[pack(&[]).with(SPELLS, bytes)]);
        assert_eq!(places(&faults), ["out-of-range game/data/spells/all.ron:3:36"]);
    }
}

#[test]
fn trailing_commas_and_ron_attributes_change_nothing() {
    is_as_clean(pack(&[(SPELLS, &CLEAN.replace("\")", "\",),"))]));
    is_as_clean(pack(&[(SPELLS, &format!("#![enable(implicit_some)]\n{CLEAN}"))]));
}

#[test]
fn a_files_name_does_not_matter() {
    for path in [
        "data/spells/ALL.RON",
        "data/spells/été 2/a.b.ron",
        r"data\spells\a.ron",
        "./data/spells/a.ron",
    ] {
        is_as_clean(pack(&[(path, CLEAN)]));
    }
    let weak = CLEAN.replace("1.5", "0");
    is_as_clean(pack(&[
        (SPELLS, &weak),
        ("data/spells/A.Update.RON", r#"(id: "game:a", power: 1.5)"#),
    ]));
}

#[test]
fn empty_files_hold_no_records() {
    for text in ["", "\n", "\u{feff}", "// Later.", "[]", "[\n// None yet.\n]"] {
        is_as_clean(pack(&[
            (SPELLS, CLEAN),
            ("data/spells/empty.ron", text),
            ("data/spells/e.update.ron", text),
        ]));
    }
}

#[test]
fn backups_and_hidden_files_are_not_read() {
    let names = [
        "all.ron~",
        "all.ron.bak",
        "all.ron.orig",
        "#all.ron#",
        ".all.ron.swp",
        "._all.ron",
        ".DS_Store",
        ".old/all.ron",
        "notes.txt",
    ];
    for name in names {
        is_as_clean(pack(&[(SPELLS, CLEAN), (&format!("data/spells/{name}"), CLEAN)]));
    }
}

#[test]
fn a_file_that_nothing_reads_gets_a_warning() {
    let content = load(&[pack(&[("data/spells/a.ron.txt", CLEAN), ("spell.ron", CLEAN)])]).unwrap();
    insta::assert_snapshot!(content.warnings());
}

#[test]
fn another_encoding_is_one_fault_and_keeps_its_keys() {
    let user = (MONSTERS, r#"(id: "game:m", size: 1, spells: ["game:a"])"#);
    let windows_1252 = b"(id: \"game:a\", power: 1,\n title: \x93caf\xe9\x94)".to_vec();
    let unmarked = utf16(r#"(id: "game:a", power: 1)"#, u16::to_le_bytes);
    let reports = [windows_1252, unmarked]
        .map(|bytes| faults(&[pack(&[user]).with(SPELLS, bytes)]).to_string());
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn a_catalogue_saved_as_txt_gets_a_warning() {
    let content = load(&[pack(&[("locales/en/a.ftl.txt", "a = A")])]).unwrap();
    assert!(content.warnings().to_string().contains("take `.txt` off"));
}
