//! The content hash moves with what records say, and with nothing else.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::game::*;

/// Monsters as fields, with `~` wherever space may stand.
const RECORDS: [[&str; 3]; 4] = [
    [r#"id~:~"game:a""#, "size~:~1.5", r#"words~:~[~"x // y"~,~"z"~]"#],
    [r#"id:~"game:b""#, r#"extends:~"game:a""#, r#"stats:~{~"p"~:~1~,~"q":~2~}"#],
    [r#"id:~"game:c""#, "size:~3", "moves:~[~Wait~(~weight:~1,~ticks:~2~)~]"],
    [r#"id:~"game:d""#, "size:~4", r#"fears:~(~any:~[~]~)"#],
];

fn hash_of(records: &str) -> u64 {
    gather(&[pack(&[(MONSTERS, records)])]).hash()
}

fn plain() -> String {
    let records = RECORDS.map(|fields| format!("({})", fields.join(",")));
    format!("[{}]", records.join(",")).replace('~', "")
}

fn space() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &["", " ", "\t", "\n", "\r\n", "// a ) \" note\r\n", "/* [ /* 2 */ */"][..],
    )
}

fn layout() -> impl Strategy<Value = (Vec<usize>, usize, bool)> {
    (Just(vec![0, 1, 2]).prop_shuffle(), 0..3_usize, any::<bool>())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn comments_layout_line_ends_and_order_do_not_move_the_hash(
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        layouts in prop::array::uniform4(layout()),
        spaces in prop::collection::vec(space(), 1..20),
    ) {
        let mut files = [String::new(), String::new(), String::new()];
        for (index, (fields, file, named)) in order.into_iter().zip(layouts) {
            let fields: Vec<_> = fields.into_iter().map(|field| RECORDS[index][field]).collect();
            let name = if named { "Monster" } else { "" };
            files[file] += &format!("~{name}(~{}~,~)~,", fields.join("~,~"));
        }
        let mut spaces = spaces.into_iter().cycle();
        let mut pack = pack(&[]);
        for (name, records) in ["a", "sub/b", "c"].into_iter().zip(files) {
            let text: String = format!("~[{records}~]~").split('~').flat_map(|piece| [piece, spaces.next().unwrap()]).collect();
            pack = pack.with(&format!("data/monsters/{name}.ron"), text);
        }
        let packs = [pack];
        prop_assert!(load(&packs).is_ok());
        prop_assert_eq!(gather(&packs).hash(), hash_of(&plain()));
    }
}

#[test]
fn every_change_of_meaning_moves_the_hash() {
    let changes = [
        ("1.5", "1.25"),
        ("game:d", "game:e"),
        (r#""x // y","z""#, r#""z","x // y""#),
        ("x // y", "x // Y"),
        (r#""p":1,"q":2"#, r#""p":2,"q":1"#),
        (r#""p":1,"q":2"#, r#""q":2,"p":1"#),
        ("weight:1,ticks:2", "weight:2,ticks:1"),
        ("any:", "none:"),
        (r#"extends:"game:a""#, r#"extends:"game:c""#),
    ];
    for (old, new) in changes {
        assert_ne!(hash_of(&plain().replace(old, new)), hash_of(&plain()), "{old} to {new}");
    }
}

#[test]
fn a_patched_record_hashes_as_it_would_written_out() {
    let patch = ("data/monsters/x.update.ron", r#"(id: "game:c", size: 8)"#);
    let patched = gather(&[pack(&[(MONSTERS, &plain()), patch])]);
    assert_eq!(patched.hash(), hash_of(&plain().replace("size:3", "size:8")));
}

#[test]
fn whole_numbers_too_large_for_a_float_hash_apart() {
    let hash = |size: u64| hash_of(&format!(r#"(id: "game:a", size: {size})"#));
    assert_ne!(hash(1 << 53), hash((1 << 53) + 1));
}
