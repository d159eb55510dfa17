//! Literals, operators and `math.*` functions.

use std::f32::consts::{E, LN_2, PI};

use crate::game::*;

#[test]
fn literals() {
    check_values(&[
        ("12", 12.0),
        ("0.25", 0.25),
        (".5", 0.5),
        ("3.", 3.0),
        ("4f", 4.0),
        ("2e3", 2000.0),
        ("5E-1", 0.5),
        ("true", 1.0),
        ("false", 0.0),
    ]);
}

#[test]
fn each_operator_binds_tighter_than_the_next() {
    check_values(&[
        ("!0 * 4", 4.0),
        ("-v.a + 5", 3.0),
        ("4 + 6 / 2", 7.0),
        ("4 < 2 + 3", 1.0),
        ("0 == 4 > 9", 1.0),
        ("0 && 0 == 0", 0.0),
        ("1 || 0 && 0", 1.0),
        ("1 || 0 ? 8 : 9", 8.0),
        ("v.a ?? 0 ? 8 : 9", 2.0),
    ]);
}

#[test]
fn operators_group_to_the_left_and_conditionals_to_the_right() {
    check_values(&[
        ("9 - 4 - 3", 2.0),
        ("24 / 4 / 2", 3.0),
        ("5 > 4 > 3", 0.0),
        ("1 ? 6 : 0 ? 7 : 8", 6.0),
        ("1 ? 0 ? 6 : 7 : 8", 7.0),
    ]);
}

#[test]
fn logic_gives_zero_or_one() {
    check_values(&[
        ("v.a && v.b", 1.0),
        ("v.c || -v.b", 1.0),
        ("v.c || v.c", 0.0),
        ("!v.a", 0.0),
        ("!!v.b", 1.0),
        ("v.c ? 9", 0.0),
    ]);
}

#[test]
fn a_step_that_is_not_finite_gives_zero() {
    let steps = [
        "v.a / v.c",
        "v.c / 0",
        "3e38 * v.a",
        "math.sqrt(-v.a)",
        "math.ln(v.c)",
        "math.mod(v.a, 0)",
        "math.asin(v.a)",
        "math.exp(v.a * 99)",
        "math.pow(-v.a, 0.5)",
    ];
    for step in steps {
        check_values(&[(&format!("{step} + 6"), 6.0)]);
    }
}

#[test]
fn a_zero_has_no_sign() {
    check_values(&[
        ("-v.c", 0.0),
        ("-0", 0.0),
        ("math.copy_sign(4, -v.c)", 4.0),
        ("math.atan2(-v.c, -1)", 180.0),
    ]);
}

#[test]
fn case_and_space_do_not_matter() {
    check_values(&[("Math.MAX (\tV.A,\n Variable.b ) + QUERY.Secret", 10.0)]);
}

#[test]
fn every_math_function() {
    check_values(&[
        ("math.abs(-8)", 8.0),
        ("math.acos(0.5)", 60.0),
        ("math.asin(1)", 90.0),
        ("math.atan(-1)", -45.0),
        ("math.atan2(2, -2)", 135.0),
        ("math.ceil(-2.5)", -2.0),
        ("math.clamp(9, 2, 6)", 6.0),
        ("math.clamp(1, 2, 6)", 2.0),
        ("math.clamp(4, 6, 2)", 2.0),
        ("math.copy_sign(4, -9)", -4.0),
        ("math.cos(270)", 0.0),
        ("math.cos(120)", -0.5),
        ("math.exp(1)", E),
        ("math.floor(-2.5)", -3.0),
        ("math.hermite_blend(0.25)", 0.15625),
        ("math.lerp(4, 8, 1.5)", 10.0),
        ("math.lerprotate(340, 20, 0.25)", 350.0),
        ("math.ln(2)", LN_2),
        ("math.max(4, 9)", 9.0),
        ("math.min(4, 9)", 4.0),
        ("math.min_angle(180)", -180.0),
        ("math.min_angle(-560)", 160.0),
        ("math.mod(-9, 4)", -1.0),
        ("math.pi", PI),
        ("math.pow(3, 4)", 81.0),
        ("math.round(-4.5)", -5.0),
        ("math.round(4.5)", 5.0),
        ("math.sign(-4)", -1.0),
        ("math.sign(0)", 0.0),
        ("math.sin(150)", 0.5),
        ("math.sin(-540)", 0.0),
        ("math.sqrt(49)", 7.0),
        ("math.trunc(-2.5)", -2.0),
    ]);
}

#[test]
fn constants_are_folded() {
    assert_eq!(program("math.floor(7 / 2) > 2 ? 4 : v.a").as_constant(), Some(4.0));
    assert_eq!(program("v.a * (2 + 3)"), program("v.a * 5"));
    assert_eq!(program("v.a").as_constant(), None);
}
