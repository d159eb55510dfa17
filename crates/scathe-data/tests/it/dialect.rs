//! The ways one value may be written, and what the derive makes of a type.

use std::fmt::Debug;

use scathe_data::{Code, Decoder, Node, Schema, Shape};

use crate::game::*;

#[track_caller]
fn all_read_as<T: Schema + Debug + PartialEq>(expected: T, spellings: &[&str]) {
    for text in spellings {
        assert_eq!(decode::<T>(text).unwrap(), expected, "{text}");
    }
}

#[track_caller]
fn refusal<T: Schema + Debug>(text: &str) -> Vec<Code> {
    decode::<T>(text).unwrap_err().iter().map(|fault| fault.code()).collect()
}

#[test]
fn record_names_and_some_are_optional() {
    let spellings =
        ["(every: 2)", "Pulse(every: 2.0)", "Some((every: 2))", "Some(Pulse(every: Some(2)))"];
    all_read_as(Some(Pulse { times: 1, every: 2.0 }), &spellings);
    all_read_as(None::<Pulse>, &["None"]);
}

#[test]
fn values_without_names_fill_required_fields_first() {
    all_read_as(Pulse { times: 3, every: 2.0 }, &["(2, 3)", "Pulse(2, 3)", "Pulse((2, 3))"]);
    all_read_as(Pulse { times: 1, every: 2.0 }, &["2", "(2)", "Pulse(2)"]);
    all_read_as(Step::Wait { ticks: 4 }, &["Wait(4)", "Wait(ticks: 4)", "Wait((ticks: 4))"]);
    all_read_as(Step::Turn(1.0, 2.0), &["Turn(1, 2)", "Turn((1, 2))"]);
}

#[test]
fn a_variant_that_wraps_a_record_takes_one_pair_of_brackets_or_two() {
    let filter = Filter { any: vec!["a".into()], none: vec![] };
    let spellings = [r#"Only(any: ["a"])"#, r#"Only((any: ["a"]))"#, r#"Only(Filter(any: ["a"]))"#];
    all_read_as(Step::Only(filter), &spellings);
    all_read_as(Step::Only(Filter { any: vec![], none: vec![] }), &["Only", "Only()", "Only(())"]);
    let spellings = ["Throb(2)", "Throb(2, 1)", "Throb((2, 1))", "Throb(every: 2)"];
    all_read_as(Step::Throb(Pulse { times: 1, every: 2.0 }), &spellings);
}

#[test]
fn inner_brackets_belong_to_a_first_field_that_needs_them() {
    let spellings = ["Go((1, 2))", "Go(at: (1, 2))", "Go((at: (1, 2)))"];
    all_read_as(Step::Go(Spot { at: (1.0, 2.0) }), &spellings);
}

#[test]
fn a_variant_may_hold_itself() {
    let repeat = |body| Step::Repeat { body: Box::new(body) };
    all_read_as(
        repeat(repeat(Step::Shout)),
        &["Repeat(Repeat(Shout))", "Repeat(body: Repeat(Shout))"],
    );
}

#[test]
fn a_flattened_value_shares_the_brackets() {
    let spellings =
        ["Wait(weight: 2, ticks: 4)", "Wait(ticks: 4, weight: 2)", "Wait((weight: 2, ticks: 4))"];
    all_read_as(Weighted { weight: 2, step: Step::Wait { ticks: 4 } }, &spellings);
    all_read_as(Weighted { weight: 2, step: Step::Shout }, &["Shout(weight: 2)"]);
    let step = Step::Throb(Pulse { times: 1, every: 3.0 });
    all_read_as(Weighted { weight: 2, step }, &["Throb(every: 3, weight: 2)"]);
}

#[test]
fn a_misspelt_field_beside_a_flattened_value_is_one_fault() {
    for text in ["Wait(wieght: 2, ticks: 4)", "Shout(wieght: 2)", "Wait(weight: 2, tiks: 4)"] {
        assert_eq!(refusal::<Weighted>(text), [Code::UnknownField], "{text}");
    }
}

#[derive(Debug, PartialEq, Schema)]
struct Ward {
    #[schema(default = "1")]
    radius: f32,
    #[schema(flatten)]
    pulse: Pulse,
}

#[track_caller]
fn advice<T: Schema + Debug>(text: &str) -> String {
    let faults = decode::<T>(text).unwrap_err();
    let said = faults.iter().map(|fault| format!("{}: {}", fault.message(), fault.fix().unwrap()));
    said.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_fault_in_a_flattened_value_names_the_outer_record_and_both_sets_of_fields() {
    for (text, expected) in [
        ("(evry: 1)", "`Ward` has no field `evry`: did you mean `every`?"),
        ("(every: 1, radios: 1)", "`Ward` has no field `radios`: did you mean `radius`?"),
        ("(every: 1, x: 1)", "`Ward` has no field `x`: expected one of `times`, `every`, `radius`"),
        ("(radius: 1)", "`Ward` needs the field `every`: add `every:` with a number"),
        ("Wart(every: 1)", "expected the record `Ward`, found `Wart`: did you mean `Ward`?"),
    ] {
        assert_eq!(advice::<Ward>(text), expected);
    }
    for kind in ["Shout", "Only"] {
        assert_eq!(
            advice::<Weighted>(&format!("{kind}(wieght: 2)")),
            format!("`Weighted` has no field `wieght` when it is `{kind}`: did you mean `weight`?")
        );
    }
}

#[test]
fn a_value_inside_a_flattened_one_does_not_share_the_outer_fields() {
    let advice = advice::<Weighted>("Serial([Wait(ticks: 1, weight: 2)])");
    assert!(advice.contains("`Wait` has no field `weight`: expected one of `ticks`"), "{advice}");
}

#[derive(Debug, PartialEq, Schema)]
struct Link {
    #[schema(required)]
    next: Option<Box<Self>>,
}

#[test]
fn a_bare_value_that_only_leads_back_to_its_record_is_refused() {
    assert_eq!(refusal::<Link>("2"), [Code::Limit]);
}

#[test]
fn numbers_take_every_form_of_ron() {
    all_read_as(1000.0_f32, &["1000", "1000.0", "1e3", "1_000", "+1000", "0x3e8", "1000f32"]);
    all_read_as(-0.5_f32, &["-0.5", "-.5", "-5e-1"]);
    all_read_as((0.5_f32, "-.5".to_owned()), &[r#"(+.5, "-.5")"#]);
    all_read_as(0.1_f64, &["0.1"]);
    all_read_as(7_u8, &["7", "7.0", "007", "0b111", "7u8", "0o7"]);
    all_read_as(u64::MAX, &["18446744073709551615", "0xffffffffffffffff"]);
}

#[test]
fn a_number_that_does_not_fit_is_refused() {
    assert_eq!(refusal::<u8>("256"), [Code::OutOfRange]);
    assert_eq!(refusal::<u32>("-1"), [Code::OutOfRange]);
    assert_eq!(refusal::<u32>("1.5"), [Code::WrongType]);
    for text in ["1e39", "1e-60", "1e999", "inf", "NaN"] {
        assert_eq!(refusal::<f32>(text), [Code::OutOfRange], "{text}");
    }
    assert_eq!(refusal::<f32>("1-.5"), [Code::Syntax]);
    assert_eq!(refusal::<Lasts>("For(0)"), [Code::OutOfRange]);
}

#[test]
fn text_keeps_its_characters() {
    let spellings = [r#""é \"(x\" // y""#, r##"r#"é "(x" // y"#"##, r#""\u{e9} \"\x28x\" // y""#];
    all_read_as("é \"(x\" // y".to_owned(), &spellings);
}

#[derive(Debug, PartialEq, Schema)]
struct Options {
    #[schema(name = "type")]
    kind: Option<u8>,
    #[schema(default)]
    count: u32,
    #[schema(required)]
    list: Vec<u8>,
    #[schema(skip)]
    cached: u8,
}

#[test]
fn field_options_decide_what_may_be_left_out() {
    all_read_as(
        Options { kind: Some(1), count: 0, list: vec![], cached: 0 },
        &["(type: 1, list: [])"],
    );
    assert_eq!(refusal::<Options>("()"), [Code::MissingField]);
    assert_eq!(refusal::<Options>("(list: [], cached: 1)"), [Code::UnknownField]);
}

/// Remembers the context and the path it was decoded in.
#[derive(Debug, PartialEq)]
struct Witness(String);

impl Schema for Witness {
    fn shape() -> Shape {
        Shape::Number
    }

    fn decode(_: &Node, cx: &mut Decoder<'_>) -> Option<Self> {
        Some(Self(format!("{} {}", cx.context(), cx.path())))
    }
}

#[derive(Debug, PartialEq, Schema)]
#[schema(context = "type")]
enum Places {
    Plain(Witness),
    #[schema(context = "variant")]
    Variant(Vec<Witness>),
    Unnamed(#[schema(context = "unnamed")] Witness),
    Named {
        #[schema(context = "field")]
        value: Witness,
    },
}

#[test]
fn the_innermost_context_applies() {
    let witness = |seen: &str| Witness(seen.to_owned());
    all_read_as(Places::Plain(witness("type ")), &["Plain(0)"]);
    all_read_as(Places::Variant(vec![witness("variant .0")]), &["Variant([0])"]);
    all_read_as(Places::Unnamed(witness("unnamed ")), &["Unnamed(0)"]);
    all_read_as(Places::Named { value: witness("field .value") }, &["Named(0)"]);
}

#[test]
fn the_shape_carries_names_docs_and_bounds() {
    let Shape::Record(spell) = SpellDef::shape() else { panic!("a struct is a record") };
    assert_eq!((spell.name, spell.doc), ("Spell", "Something to cast."));
    let power = &spell.fields[0];
    assert_eq!((power.name, power.doc, power.required), ("power", "How hard it hits.", true));
    assert_eq!((power.bounds.min, power.bounds.max), (Some(0.0), Some(100.0)));
}
