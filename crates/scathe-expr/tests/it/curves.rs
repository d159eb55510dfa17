//! Reading a table of points.

use crate::game::*;

const INPUTS: [f32; 7] = [-1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 6.0];

fn readings(fields: &str) -> [f32; 7] {
    let setting =
        Setting { curves: format!(r#"Curve(id: "game:c", {fields})"#), ..Setting::default() };
    let program = setting.compile(r#"Curve(curve: "game:c", at: "v.a")"#).unwrap();
    assert_eq!(program, setting.compile(r#""q.curve('game:c', v.a)""#).unwrap());
    INPUTS.map(|at| {
        let value = program.evaluate(&World::with([at, 0.0, 0.0]));
        let folded = setting.compile(&format!(r#"Curve("game:c", {at})"#)).unwrap();
        assert_eq!(folded.as_constant(), Some(value));
        value
    })
}

const POINTS: &str = "points: [(0, 10), (2, 20), (4, 16)]";

#[test]
fn a_curve_joins_its_points_and_holds_its_ends() {
    assert_eq!(readings(POINTS), [10.0, 10.0, 15.0, 20.0, 18.0, 16.0, 16.0]);
}

#[test]
fn a_stepped_curve_reads_as_the_earlier_point() {
    assert_eq!(
        readings(&format!("{POINTS}, between: Step")),
        [10.0, 10.0, 10.0, 20.0, 20.0, 16.0, 16.0]
    );
}

#[test]
fn an_extended_curve_keeps_its_slope_at_each_end() {
    assert_eq!(
        readings(&format!("{POINTS}, beyond: Extend")),
        [5.0, 10.0, 15.0, 20.0, 18.0, 16.0, 12.0]
    );
}

#[test]
fn one_point_is_a_constant() {
    assert_eq!(readings("points: [(1, 8)], beyond: Extend"), [8.0; 7]);
}
