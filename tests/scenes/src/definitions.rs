//! A pack of any size.

use scathe_core::Pack;

/// A pack of `count` records that name each other, in files of twenty: stats, effects, abilities and archetypes alike.
pub fn definitions(count: usize) -> Pack {
    let pack = Pack::new("big")
        .with("pack.ron", r#"(id: "big", version: "1.0.0", format: 1)"#)
        .with("data/damage_types/cut.ron", r#"(id: "big:cut")"#);
    let kinds = [
        ("stats", r#"(id: "big:s#", derived: "q.stat('this', 'core:level') * # + 1")"#),
        (
            "effects",
            r#"(id: "big:e#", duration: "5s", modifiers: [(stat: "big:s#", op: More, value: 0.1)])"#,
        ),
        (
            "abilities",
            r#"(id: "big:a#", cooldown: "2s", root: Serial([Wait(3), AreaHit(shape: Circle(3), hit: (
                damage: (damage_type: "big:cut", base: "5 + q.stat('source', 'big:s#')"), effects: ["big:e#"]))]))"#,
        ),
        (
            "archetypes",
            r#"(id: "big:k#", stats: {"core:max_health": 80}, abilities: ["big:a#"], tactics: [(ability: "big:a#")])"#,
        ),
    ];
    let numbers: Vec<_> = (0..count / kinds.len()).map(|number| number.to_string()).collect();
    let files = kinds.iter().flat_map(|kind| numbers.chunks(20).map(move |file| (kind, file)));
    files.fold(pack, |pack, ((registry, record), file)| {
        let records: Vec<_> = file.iter().map(|number| record.replace('#', number)).collect();
        pack.with(&format!("data/{registry}/{}.ron", file[0]), format!("[{}]", records.join(",\n")))
    })
}
