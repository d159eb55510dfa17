//! A damage formula, compiled once and evaluated over rows of inputs. Times are per row.

use std::hint::black_box;

use fasteval::{Compiler, Evaler};
use fastrand::Rng;
use harness::{Contender, Contest};
use scathe_data::{Catalog, Code, Decoder, Diagnostic, Pack, Record, Registries, Schema, Span};
use scathe_expr::{Context, Environment, Program, Vocabulary};

use super::Measured;

const ROWS: usize = 1024;
const PASSES: usize = 200;

pub(super) fn measure() -> Measured {
    let mut rng = Rng::with_seed(1);
    let rows: Vec<_> = (0..ROWS).map(|_| random_row(&mut rng)).collect();
    // The peer computes in `f64`.
    Contest::new(ROWS * PASSES, floor(&rows)).ours(ours(&rows)).peer(peer(&rows)).within(1e-5).run()
}

/// A value for each [`Input`].
type Row = [f32; 4];

/// A column of a row.
#[derive(Clone, Copy, PartialEq, Schema)]
enum Input {
    /// The weapon's damage.
    Damage,
    /// The attacker's strength.
    Strength,
    /// 1 for a critical hit, or else 0.
    Critical,
    /// What a critical hit adds, in percent.
    CriticalDamage,
}

fn random_row(rng: &mut Rng) -> Row {
    [rng.u8(5..50), rng.u8(0..100), u8::from(rng.u8(0..4) == 0), rng.u8(50..150)].map(f32::from)
}

/// Hides each row from the optimiser, since a game evaluates a formula for one hit at a time.
fn over_rows<'a>(rows: &'a [Row], evaluate: impl Fn(&Row) -> f32 + 'a) -> Contender<'a> {
    let round = move |values: &mut Vec<f32>| {
        for _ in 0..PASSES {
            values.clear();
            values.extend(rows.iter().map(|row| evaluate(black_box(row))));
            black_box(&values);
        }
    };
    Contender::new(Vec::new(), round, |values| values.iter().copied().map(f64::from).collect())
}

/// The formula in plain Rust.
pub(super) fn hard_coded(&[damage, strength, critical, critical_damage]: &Row) -> f32 {
    let bonus = if critical > 0.0 { 1.0 + critical_damage / 100.0 } else { 1.0 };
    (5.0 + damage) * (1.0 + strength / 100.0) * bonus
}

fn floor(rows: &[Row]) -> Contender<'_> {
    over_rows(rows, hard_coded)
}

/// `fasteval` has no `?:`, so its short-circuiting `&&` stands in. It looks variables up by name
/// as it runs, which is quickest with one-letter names and a closure. Its `unsafe-vars` feature
/// skips the lookup and saves about a quarter of the time, but the caller must write `unsafe`.
fn peer(rows: &[Row]) -> Contender<'_> {
    let text = "(5 + a) * (1 + b / 100) * (1 + (c > 0 && d / 100))";
    let mut slab = fasteval::Slab::new();
    let parsed = fasteval::Parser::new().parse(text, &mut slab.ps).expect("the formula parses");
    let compiled = parsed.from(&slab.ps).compile(&slab.ps, &mut slab.cs);
    over_rows(rows, move |row| {
        let mut variables =
            |name: &str, _: Vec<f64>| Some(f64::from(row[usize::from(name.as_bytes()[0] - b'a')]));
        compiled.eval(&slab, &mut variables).expect("every variable has a value") as f32
    })
}

fn ours(rows: &[Row]) -> Contender<'_> {
    let record = r#"(
        id: "bench:strike",
        damage: "(5 + q.damage) * (1 + q.strength / 100) * (q.critical > 0 ? 1 + q.critical_damage / 100 : 1)",
    )"#;
    let pack = Pack::new("bench")
        .with("pack.ron", r#"(id: "bench", version: "1.0.0", format: 1)"#)
        .with("data/strikes/strike.ron", record);
    let catalog = Catalog::gather(&[pack], Registries::new().with::<StrikeDef>());
    let mut content = Decoder::loading(&catalog).finish_loading().expect("the pack loads");
    let id = content.keys().id("bench:strike").expect("the pack declares it");
    let program = content.take::<StrikeDef>()[id].damage.clone();
    over_rows(rows, move |row| program.evaluate(&Answers(row)))
}

/// A record that holds the formula.
#[derive(Schema)]
struct StrikeDef {
    /// The formula.
    damage: Program<Input>,
}

impl Record for StrikeDef {
    const REGISTRY: &'static str = "strikes";
    const NOUN: &'static str = "strike";
}

impl Vocabulary for Input {
    const CONTEXTS: &'static [Context] = &[];

    fn variable(name: &str, span: &Span, cx: &mut Decoder<'_>) -> Option<Self> {
        cx.report(Diagnostic::error(Code::UnknownName, span, format!("no variable `{name}`")));
        None
    }

    fn needs(&self, _: &mut dyn FnMut(&'static str)) {}

    fn is_predictable(&self, _: &Decoder<'_>) -> bool {
        true
    }
}

struct Answers<'a>(&'a Row);

impl Environment<Input> for Answers<'_> {
    fn answer(&self, input: &Input) -> Option<f32> {
        Some(self.0[*input as usize])
    }

    fn draw(&self, _: u64) -> f32 {
        unreachable!("the formula draws no random number")
    }
}
