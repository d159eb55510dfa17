//! The made-up game's vocabulary, and ways to compile formulas for it.

use std::cell::RefCell;

use scathe_data::{
    Catalog, Code, Decoder, Diagnostic, Diagnostics, Pack, Registries, Schema, Source, Span, hint,
};
use scathe_expr::{
    CHANCE, Context, CurveDef, Environment, FormulaDef, Limits, Program, Vocabulary,
    check_named_formulas,
};

#[derive(Clone, Copy, Debug, PartialEq, Schema)]
pub(crate) enum Who {
    Source,
    LastTarget,
}

#[derive(Clone, Debug, PartialEq, Schema)]
pub(crate) enum Query {
    /// 80 for the source. There is never a last target.
    Health { of: Who, halved: bool },
    /// The length of a name.
    NameLength(String),
    /// 1 with a subject, and 0 with none.
    Knows(Option<Who>),
    /// 7, which only the server knows.
    Secret,
    /// An extension's query: the length of its key, plus its two numbers.
    Native(String, (i32, i32)),
    #[schema(skip)]
    Variable(usize),
}

pub(crate) const VARIABLES: [&str; 4] = ["a", "b", "c", "absent"];

impl Vocabulary for Query {
    const CONTEXTS: &'static [Context] = &[
        Context::new("hit", "in a hit", &["a subject", "variables", CHANCE]),
        Context::new("stat", "in a stat", &["variables"]),
    ];

    fn variable(name: &str, span: &Span, cx: &mut Decoder<'_>) -> Option<Self> {
        let index = VARIABLES.iter().position(|known| *known == name);
        if index.is_none() {
            let message = format!("no variable is called `{name}`");
            cx.report(
                Diagnostic::error(Code::UnknownName, span, message).help(hint(name, VARIABLES)),
            );
        }
        index.map(Self::Variable)
    }

    fn needs(&self, need: &mut dyn FnMut(&'static str)) {
        match self {
            Self::Health { .. } => need("a subject"),
            Self::Variable(_) => need("variables"),
            _ => {}
        }
    }

    fn is_predictable(&self, _: &Decoder<'_>) -> bool {
        *self != Self::Secret
    }
}

#[derive(Default)]
pub(crate) struct World {
    /// `v.a`, `v.b` and `v.c`.
    pub variables: [f32; 3],
    /// What every die draws.
    pub luck: f32,
    pub asked: RefCell<Vec<Query>>,
    pub sites: RefCell<Vec<u64>>,
}

impl World {
    pub(crate) fn with(variables: [f32; 3]) -> Self {
        Self { variables, ..Self::default() }
    }
}

impl Environment<Query> for World {
    fn answer(&self, query: &Query) -> Option<f32> {
        self.asked.borrow_mut().push(query.clone());
        match query {
            Query::Health { of: Who::Source, halved } => Some(if *halved { 40.0 } else { 80.0 }),
            Query::Health { of: Who::LastTarget, .. } => None,
            Query::NameLength(name) => Some(name.chars().count() as f32),
            Query::Knows(who) => Some(f32::from(who.is_some())),
            Query::Secret => Some(7.0),
            Query::Native(key, (a, b)) => Some((key.len() as i32 + a + b) as f32),
            Query::Variable(index) => self.variables.get(*index).copied(),
        }
    }

    fn draw(&self, site: u64) -> f32 {
        self.sites.borrow_mut().push(site);
        self.luck
    }
}

/// What a formula is compiled against.
pub(crate) struct Setting {
    /// The text of `data/formulas/all.ron`.
    pub formulas: String,
    /// The text of `data/curves/all.ron`.
    pub curves: String,
    pub context: &'static str,
    pub field: &'static str,
    pub limits: Limits,
}

impl Default for Setting {
    fn default() -> Self {
        let (formulas, curves, limits) = Default::default();
        Self { formulas, curves, context: "hit", field: "value", limits }
    }
}

impl Setting {
    pub(crate) fn with_formulas(formulas: impl Into<String>) -> Self {
        Self { formulas: formulas.into(), ..Self::default() }
    }

    pub(crate) fn compile(&self, ron: &str) -> Result<Program<Query>, Diagnostics> {
        let pack = Pack::new("game")
            .with(
                "pack.ron",
                r#"(id: "game", version: "1.0.0", format: 1, redirects: {"old:": "game:"})"#,
            )
            .with("data/formulas/all.ron", &*self.formulas)
            .with("data/curves/all.ron", &*self.curves);
        let registries = Registries::new().with::<CurveDef>().with::<FormulaDef>();
        let catalog = Catalog::gather(&[pack], registries);
        let mut cx = Decoder::loading(&catalog);
        *cx.shared() = self.limits;
        cx.decode_registries();
        check_named_formulas::<Query>(&mut cx);

        let node =
            scathe_data::parse(&Source::new("use.ron", ron))?.expect("there should be a value");
        let program = cx
            .in_context(self.context, |cx| cx.descend(self.field, |cx| Program::decode(&node, cx)));
        cx.finish(program)
    }
}

/// Shorthand as RON.
pub(crate) fn quoted(shorthand: &str) -> String {
    format!("{shorthand:?}")
}

#[track_caller]
pub(crate) fn program(shorthand: &str) -> Program<Query> {
    Setting::default().compile(&quoted(shorthand)).unwrap()
}

/// Checks each shorthand's value, where `v.a`, `v.b` and `v.c` are 2, 3 and 0.
#[track_caller]
pub(crate) fn check_values(cases: &[(&str, f32)]) {
    for (shorthand, expected) in cases {
        let value = program(shorthand).evaluate(&World::with([2.0, 3.0, 0.0]));
        assert_eq!(value.to_bits(), expected.to_bits(), "{shorthand} gave {value}, not {expected}");
    }
}
