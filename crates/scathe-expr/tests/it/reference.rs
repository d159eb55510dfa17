//! Compiled programs agree, bit for bit, with a plain walk of the tree they were printed from.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::game::*;

#[derive(Clone, Debug)]
enum Expr {
    Number(f32),
    Variable(usize),
    Prefix(&'static str, Box<Expr>),
    Infix(&'static str, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Call(&'static str, Vec<Expr>),
}

/// Loosest first.
const LEVELS: [&[&str]; 8] = [
    &["??"],
    &["?"],
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/"],
];

fn level_of(symbol: &str) -> usize {
    LEVELS.iter().position(|level| level.contains(&symbol)).unwrap()
}

impl Expr {
    /// Shorthand with only the brackets that a place of this `level` needs.
    fn print(&self, level: usize) -> String {
        let (own, text) = match self {
            Self::Number(value) => return format!("{value:?}"),
            Self::Variable(index) => return format!("v.{}", VARIABLES[*index]),
            Self::Prefix(symbol, x) => return format!("{symbol}{}", x.print(LEVELS.len())),
            Self::Call(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|x| x.print(0)).collect();
                return format!("math.{name}({})", arguments.join(", "));
            }
            Self::Infix(symbol, x) => {
                let own = level_of(symbol);
                (own, format!("{} {symbol} {}", x[0].print(own), x[1].print(own + 1)))
            }
            Self::If(x) => {
                (1, format!("{} ? {} : {}", x[0].print(2), x[1].print(1), x[2].print(1)))
            }
        };
        if own < level { format!("({text})") } else { text }
    }

    /// `None` is a missing answer on its way to the `??` that guards it.
    fn value(&self, variables: [f32; 3], guarded: bool) -> Option<f32> {
        let of = |x: &Self| x.value(variables, guarded);
        let value = match self {
            Self::Number(value) => *value,
            Self::Variable(index) => variables.get(*index).copied().or((!guarded).then_some(0.0))?,
            Self::Prefix("-", x) => -of(x)?,
            Self::Prefix(_, x) => f32::from(of(x)? == 0.0),
            Self::If(x) => of(&x[if of(&x[0])? != 0.0 { 1 } else { 2 }])?,
            Self::Infix("??", x) => x[0].value(variables, true).or_else(|| of(&x[1]))?,
            Self::Infix("&&", x) => f32::from(of(&x[0])? != 0.0 && of(&x[1])? != 0.0),
            Self::Infix("||", x) => f32::from(of(&x[0])? != 0.0 || of(&x[1])? != 0.0),
            Self::Infix(symbol, x) => apply(symbol, &[of(&x[0])?, of(&x[1])?]),
            Self::Call(name, x) => apply(name, &x.iter().map(of).collect::<Option<Vec<_>>>()?),
        };
        Some(if value.is_finite() { value + 0.0 } else { 0.0 })
    }
}

fn apply(name: &str, values: &[f32]) -> f32 {
    match (name, values) {
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*", [a, b]) => a * b,
        ("/", [a, b]) => a / b,
        ("<", [a, b]) => f32::from(a < b),
        ("<=", [a, b]) => f32::from(a <= b),
        (">", [a, b]) => f32::from(a > b),
        (">=", [a, b]) => f32::from(a >= b),
        ("==", [a, b]) => f32::from(a == b),
        ("!=", [a, b]) => f32::from(a != b),
        ("floor", [x]) => x.floor(),
        ("sqrt", [x]) => x.sqrt(),
        ("mod", [a, b]) => a % b,
        ("copy_sign", [a, b]) => a.copysign(*b),
        ("lerp", [a, b, t]) => a + (b - a) * t,
        _ => unreachable!("{name} is not generated"),
    }
}

fn number() -> impl Strategy<Value = f32> {
    prop_oneof![3 => select(&[0.0, 1.0, 2.0, 0.1, 3e38, 1e-40][..]), 1 => 0.0..100.0_f32]
}

fn expr() -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![number().prop_map(Expr::Number), (0..4_usize).prop_map(Expr::Variable)];
    leaf.prop_recursive(5, 64, 2, |inner| {
        let symbols: Vec<_> = LEVELS.concat().into_iter().filter(|&symbol| symbol != "?").chain(["??"; 2]).collect();
        let calls = &[("floor", 1), ("sqrt", 1), ("mod", 2), ("copy_sign", 2), ("lerp", 3)][..];
        let three = || prop::array::uniform3(inner.clone());
        prop_oneof![
            1 => (select(&["-", "!"][..]), inner.clone()).prop_map(|(op, x)| Expr::Prefix(op, x.into())),
            6 => (select(symbols), prop::array::uniform2(inner.clone())).prop_map(|(op, x)| Expr::Infix(op, x.into())),
            1 => three().prop_map(|x| Expr::If(x.into())),
            2 => (select(calls), three()).prop_map(|((name, arity), x)| Expr::Call(name, x[..arity].to_vec())),
        ]
    })
}

const PIECES: &[&str] = &[
    "1", ".", "e", "f", " ", "(", ")", ",", "'", "'source'", "?", ":", "??", "-", "!", "&&", "é",
    "\\", "\n", "v.a", "v.", "q.health", "q.ref", "q.curve", "q.a.b", "math.max", "math.pi",
    "true",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_program_gives_what_its_tree_does(
        expr in expr(),
        worlds in prop::array::uniform8(prop::array::uniform3(prop_oneof![number(), number().prop_map(|x| -x)])),
    ) {
        let shorthand = expr.print(0);
        let program = program(&shorthand);
        for variables in worlds {
            let value = program.evaluate(&World::with(variables));
            let expected = expr.value(variables, false);
            prop_assert_eq!(Some(value.to_bits()), expected.map(f32::to_bits), "{} at {:?}", shorthand, variables);
        }
    }

    #[test]
    fn any_text_runs_or_is_refused_with_a_reason(pieces in prop::collection::vec(select(PIECES), 0..8)) {
        match Setting::default().compile(&quoted(&pieces.concat())) {
            Ok(program) => prop_assert!(program.evaluate(&World::default()).is_finite()),
            Err(faults) => prop_assert!(faults.to_string().contains("use.ron:1:"), "{faults:?}"),
        }
    }
}
