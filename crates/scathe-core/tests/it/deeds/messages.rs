use scathe_core::Pack;

use super::{fault, load};

const ITEMS: &str = r#"[
    (id: "p:axe", name: Key("p.tools.chopper")),
    (id: "p:bow"),
    (id: "p:gems/fire_opal"),
]"#;

#[test]
fn a_name_is_its_own_message_or_the_usual_one_or_its_key_in_words() {
    let rules = load(&[
        ("data/items/a.ron", ITEMS),
        ("locales/en/a.ftl", "p-tools-chopper = Old Chopper\np-item-bow-name = Armor Piercer\n"),
        ("locales/en-GB/a.ftl", "p-item-bow-name = Armour Piercer\n"),
    ])
    .unwrap();
    let names = |language| {
        ["p:axe", "p:bow", "p:gems/fire_opal"]
            .map(|key| rules.item_name(language, rules.id(key).unwrap()).unwrap())
    };
    assert_eq!(names("en"), ["Old Chopper", "Armor Piercer", "Fire opal"]);
    assert_eq!(names("en-GB"), ["Old Chopper", "Armour Piercer", "Fire opal"]);
    assert_eq!(names("fi"), ["Axe", "Bow", "Fire opal"]);
}

#[test]
fn a_written_key_is_checked_once_there_are_catalogues() {
    assert!(load(&[("data/items/a.ron", ITEMS)]).is_ok());
    assert_eq!(
        fault(&[("data/items/a.ron", ITEMS), ("locales/en/a.ftl", "p-tools-choper = Chopper\n")]),
        "no catalogue has the message `p-tools-chopper`"
    );
}

#[test]
fn a_language_is_the_same_in_any_case_and_with_either_mark() {
    let rules = load(&[
        ("data/items/a.ron", r#"[(id: "p:axe"), (id: "p:bow")]"#),
        ("locales/PT/a.ftl", "p-item-axe-name = Machado\n"),
        ("locales/pt_BR/a.ftl", "p-item-bow-name = Arco\n"),
    ])
    .unwrap();
    for language in ["pt-BR", "pt_BR", "pt-br"] {
        let names = ["p:axe", "p:bow"]
            .map(|key| rules.item_name(language, rules.id(key).unwrap()).unwrap());
        assert_eq!(names, ["Machado", "Arco"], "{language}");
    }
}

#[test]
fn a_catalogue_may_be_aligned_and_indented_with_tabs() {
    let rules = load(&[("locales/en/a.ftl", "a\t=\tOne\t\nb =\n\tTwo\n\tlines\n")]).unwrap();
    assert_eq!(["a", "b"].map(|key| rules.message("en", key).unwrap()), ["One", "Two\nlines"]);
}

#[test]
fn only_a_later_pack_may_write_a_message_again() {
    let first = ("locales/en/a.ftl", "a = New\n");
    let faults = load(&[first, ("locales/en/a_old.ftl", "b = B\na = Old\n")]).unwrap_err();
    assert_eq!(faults.len(), 1);
    assert_eq!(faults[0].message(), "the message `a` is written twice");
    assert_eq!(faults[0].span().to_string(), "p/locales/en/a_old.ftl:2:1");

    let later = Pack::new("q")
        .with("pack.ron", r#"(id: "q", version: "1.0.0", format: 1)"#)
        .with("locales/en/a.ftl", "a = Newer\n");
    let rules = load(&[first]).unwrap().with_pack(later).unwrap();
    assert_eq!(rules.message("en", "a").unwrap(), "Newer");
}

#[test]
fn the_search_for_likely_messages_is_bounded() {
    let items: Vec<_> = (0..1000).map(|n| format!(r#"(id: "p:i{n}", name: "m{n}")"#)).collect();
    let lines: Vec<_> = (0..1000).map(|n| format!("another-message-{n} = Text")).collect();
    let (items, lines) = (format!("[{}]", items.join(",\n")), lines.join("\n"));
    let faults = load(&[("data/items/a.ron", &items), ("locales/en/a.ftl", &lines)]).unwrap_err();
    let searched = faults.iter().filter(|it| it.fix().unwrap().starts_with("expected one of"));
    assert_eq!((faults.len(), searched.count()), (1000, 200));
}
