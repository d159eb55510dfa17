//! Typed records and shorthand compile to equal programs.

use crate::game::*;

#[test]
fn each_typed_record_equals_its_shorthand() {
    let pairs = [
        ("2.5", "2.5"),
        ("true", "1"),
        ("Always", "true"),
        ("Never", "false"),
        ("Const(4)", "4"),
        (r#"SetByCaller("a")"#, "v.a"),
        (r#"Sum(["v.a", 2, "v.b"])"#, "v.a + 2 + v.b"),
        (r#"Product(["v.a", Sum([1, "v.b"])])"#, "v.a * (1 + v.b)"),
        (r#"Min(["v.a", 2, "v.b"])"#, "math.min(math.min(v.a, 2), v.b)"),
        (r#"Max(["v.a", 2])"#, "math.max(v.a, 2)"),
        (r#"Clamp(value: "v.a", min: 0, max: "v.b")"#, "math.clamp(v.a, 0, v.b)"),
        (r#"All(["v.a", "v.b > 1", "v.c"])"#, "v.a && v.b > 1 && v.c"),
        (r#"Any(["v.a", "v.b > 1", "v.c"])"#, "v.a || v.b > 1 || v.c"),
        (r#"Not(All(["v.a"]))"#, "!v.a"),
        (r#"If(when: "v.a", then: 1, otherwise: "v.b")"#, "v.a ? 1 : v.b"),
        (r#"If("v.a", 5)"#, "v.a ? 5"),
        (r#"Chance("v.a / 10")"#, "q.chance(v.a / 10)"),
        ("Uniform(min: 1, max: 6)", "math.random(1, 6)"),
        ("Uniform(min: 1, max: 6, whole: true)", "math.random_integer(1, 6)"),
        ("Health(of: LastTarget, halved: true)", "q.health('last_target', true)"),
        ("Health(Source)", "q.health('source')"),
        ("Secret", "q.secret"),
        ("Sum([])", "0"),
        ("Product([])", "1"),
        ("All([])", "true"),
        ("Any([])", "false"),
    ];
    for (typed, shorthand) in pairs {
        assert_eq!(Setting::default().compile(typed).unwrap(), program(shorthand), "{typed}");
    }
}

#[test]
fn each_comparison_equals_its_operator() {
    let names = ["Less", "LessOrEqual", "Equal", "NotEqual", "GreaterOrEqual", "Greater"];
    for (name, symbol) in names.into_iter().zip(["<", "<=", "==", "!=", ">=", ">"]) {
        let typed = Setting::default().compile(&format!(r#"Compare("v.a", {name}, 2)"#));
        assert_eq!(typed.unwrap(), program(&format!("v.a {symbol} 2")));
    }
}
