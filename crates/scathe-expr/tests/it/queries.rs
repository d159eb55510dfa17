//! Asking the game: arguments, missing answers, named formulas and predictability.

use crate::game::*;

#[test]
fn arguments_fill_a_querys_fields() {
    check_values(&[
        ("q.health('source')", 80.0),
        ("q.health('Source', true)", 40.0),
        ("q.name_length('Zoë, (the 1st)')", 14.0),
        ("q.knows('last_target')", 1.0),
        ("q.secret + q.secret()", 14.0),
    ]);
}

#[test]
fn a_missing_answer_reads_as_zero() {
    check_values(&[("q.health('last_target') + 1", 1.0)]);
}

#[test]
fn the_fallback_is_used_when_any_query_on_the_left_has_no_answer() {
    check_values(&[
        ("v.absent ?? 9", 9.0),
        ("v.c ?? 9", 0.0),
        ("v.a / v.c ?? 9", 0.0),
        ("v.absent ?? v.absent ?? v.b", 3.0),
        ("v.a + v.b * v.absent ?? 9", 9.0),
        ("v.a ? v.absent : 1 ?? 9", 9.0),
        ("v.c ? v.absent : 1 ?? 9", 1.0),
        ("v.b - (v.a * (v.b - v.absent) ?? 9)", -6.0),
        ("(v.absent ?? 4) + v.a ?? 9", 6.0),
    ]);
}

#[test]
fn an_answer_that_is_not_finite_reads_as_zero() {
    let world = World::with([f32::NAN, f32::INFINITY, 0.0]);
    assert_eq!(program("v.a + (v.b ?? 5) + 1").evaluate(&world), 1.0);
}

#[test]
fn a_branch_that_is_not_taken_asks_nothing() {
    for shorthand in
        ["v.c && q.secret", "!v.c || q.secret", "v.c ? q.secret : 1", "v.c ?? q.secret"]
    {
        let world = World::default();
        program(shorthand).evaluate(&world);
        assert_eq!(world.asked.take(), [Query::Variable(2)], "{shorthand}");
    }
}

#[test]
fn a_program_lists_each_query_once() {
    assert_eq!(program("v.b + v.a * v.b").queries(), [Query::Variable(1), Query::Variable(0)]);
}

#[test]
fn a_named_formula_is_written_out_where_it_is_used() {
    let setting = Setting::with_formulas(
        r#"[Formula(id: "game:twice", value: "2 * q.ref('old:sum')"), (id: "game:sum", value: Sum(["v.a", 1]))]"#,
    );
    for ron in [r#"Ref("game:twice")"#, r#""q.ref('game:twice')""#] {
        assert_eq!(setting.compile(ron).unwrap(), program("2 * (v.a + 1)"));
    }
}

#[test]
fn purity_and_predictability_follow_what_can_run() {
    let cases = [
        ("v.a + 1", true, true),
        ("v.a ? q.secret", true, false),
        ("v.a + math.random(0, 1)", false, false),
        ("q.chance(0.5)", false, false),
        ("v.a + (false ? q.secret * math.random(0, 1))", true, true),
    ];
    for (shorthand, pure, predictable) in cases {
        let program = program(shorthand);
        assert_eq!(
            (program.is_pure(), program.is_predictable()),
            (pure, predictable),
            "{shorthand}"
        );
    }
}

#[test]
fn a_dotted_name_asks_an_extension() {
    let typed = Setting::default().compile(r#"Native("mod:tide", (1, -5))"#).unwrap();
    assert_eq!(program("q.mod.tide(--1, -2 - 3)"), typed);
    assert_eq!(typed.evaluate(&World::default()), 4.0);
}
