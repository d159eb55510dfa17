//! Dense ids: their order, their stamp, and how they are saved.

use scathe_data::Id;

use crate::game::*;

const TWO: &str =
    r#"[(id: "game:b", power: 1, then: (power: 3)), (id: "game:a", power: 2, then: "game:b")]"#;

#[test]
fn ids_follow_the_order_of_keys_and_parts_come_last() {
    let mut content = load(&[pack(&[(SPELLS, TWO)])]).unwrap();
    let spells = content.take::<SpellDef>();
    let listed: Vec<_> =
        spells.iter().map(|(id, s)| (content.keys().key(id).unwrap(), s.power)).collect();
    assert_eq!(listed, [("game:a", 2.0), ("game:b", 1.0), ("game:b#then", 3.0)]);
}

#[test]
fn an_id_from_other_content_finds_nothing() {
    let mut ours = load(&[pack(&[(SPELLS, TWO)])]).unwrap();
    let theirs = load(&[pack(&[(SPELLS, r#"(id: "game:a", power: 9)"#)])]).unwrap();
    let id = theirs.keys().id::<SpellDef>("game:a").unwrap();
    assert!(ours.take::<SpellDef>().get(id).is_none());
    assert_eq!(ours.keys().key(id), None);
}

#[test]
fn an_id_saved_by_name_follows_redirects_into_later_content() {
    let old = load(&[pack(&[(SPELLS, TWO)])]).unwrap();
    let id = old.keys().id::<SpellDef>("game:b#then").unwrap();
    let saved = old.keys().by_name(|| serde_json::to_string(&id)).unwrap();

    let renamed = pack_with("game", r#"redirects: {"game:b": "game:c"}"#);
    let new =
        load(&[renamed.with(SPELLS, r#"(id: "game:c", power: 1, then: (power: 3))"#)]).unwrap();
    let read = |text| new.keys().by_name(|| serde_json::from_str::<Id<SpellDef>>(text));
    assert_eq!(new.keys().key(read(&saved).unwrap()), Some("game:c#then"));
    assert_eq!(read(r#""game:a""#).unwrap_err().to_string(), "no spell is called `game:a`");
}
