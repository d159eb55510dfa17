//! Formulas written as Molang text: what each name stands for.

use heck::ToSnakeCase;
use scathe_data::{Body, Code, Name, Node, RecordShape, Shape, Span, Text, Value, closest, hint};

use super::{Parser, symbol_for};
use crate::Vocabulary;
use crate::lexer::Token;
use crate::operators::{FUNCTIONS, Function};
use crate::tree::Tree;
use crate::typed::variant_names;

/// The queries that every vocabulary has.
const BUILT_IN: [&str; 3] = ["chance", "curve", "ref"];

impl<Q: Vocabulary> Parser<'_, '_, '_, Q> {
    /// Reads the name at the current token, and its arguments.
    pub(super) fn named(&mut self, written: &str) -> Option<Tree<Q>> {
        let (start, span) = (self.at.start, self.span());
        self.advance();
        let name = written.to_ascii_lowercase();
        match name.split_once('.').unwrap_or((&name, "")) {
            ("true", "") => Some(Tree::TRUE),
            ("false", "") => Some(Tree::FALSE),
            ("math", function) => self.function(function, &span),
            ("q" | "query", query) => self.query(query, start, &span),
            ("v" | "variable", variable) => {
                let query = Q::variable(variable, &span, self.lowering.cx);
                Some(self.lowering.query(query, &span))
            }
            _ if let Some(symbol) = symbol_for(&name) => {
                let message = format!("formulas know nothing called `{written}`");
                self.lowering.fail(Code::UnknownName, &span, message, &format!("write `{symbol}`"))
            }
            _ => {
                let known: Vec<_> = function_names().chain(query_names::<Q>()).collect();
                let meant = (known.iter().map(String::as_str))
                    .find(|known| known.split_once('.').is_some_and(|(_, own)| own == name))
                    .or(closest(&name, known.iter().map(String::as_str)));
                let help = match meant {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None if name.contains('.') => "a name starts with `math.`, `q.` or `v.`".into(),
                    None => format!("a name starts with `math.`, `q.` or `v.`, as in `v.{name}`"),
                };
                self.unknown(&span, &help)
            }
        }
    }

    /// Reports a name, and skips its arguments so that the rest of the formula is still checked.
    fn unknown(&mut self, span: &Span, help: &str) -> Option<Tree<Q>> {
        let message = format!("formulas know nothing called `{}`", span.text());
        self.lowering.fail::<()>(Code::UnknownName, span, message, help);
        let mut open = usize::from(self.eat("("));
        while open > 0 && self.token != Token::End {
            open += usize::from(self.token == Token::Symbol("("));
            open -= usize::from(self.token == Token::Symbol(")"));
            self.advance();
        }
        Some(self.lowering.or_placeholder(None))
    }

    fn arguments<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut arguments = Vec::new();
        if !self.eat("(") || self.eat(")") {
            return Some(arguments);
        }
        loop {
            arguments.push(read(self)?);
            if !self.eat(",") {
                return self.expect(")").map(|()| arguments);
            }
        }
    }

    fn function(&mut self, name: &str, span: &Span) -> Option<Tree<Q>> {
        let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            let known: Vec<_> = function_names().collect();
            return self
                .unknown(span, &hint(&format!("math.{name}"), known.iter().map(String::as_str)));
        };
        let arguments = self.arguments(|parser| parser.nested(Self::expression))?;
        if arguments.len() != function.arity() {
            let help = if arguments.len() > function.arity() {
                "check its brackets, and that no number has a decimal comma"
            } else {
                "check its commas and brackets"
            };
            return self.miscounted(span, &values(function.arity()), arguments.len(), help);
        }
        let mut arguments = arguments.into_iter();
        let mut next = || arguments.next();
        Some(match function {
            Function::Pi => Tree::Constant(std::f32::consts::PI),
            Function::Unary(op) => Tree::unary(op, next()?),
            Function::Binary(op) => Tree::binary(op, next()?, next()?),
            Function::Ternary(op) => Tree::ternary(op, [next()?, next()?, next()?]),
            Function::Random(die) => self.lowering.roll(die, [Tree::TRUE, next()?, next()?], span),
            Function::Dice(die) => self.lowering.roll(die, [next()?, next()?, next()?], span),
        })
    }

    fn miscounted(
        &mut self,
        name: &Span,
        wanted: &str,
        given: usize,
        help: &str,
    ) -> Option<Tree<Q>> {
        let message = format!("`{}` takes {wanted}, not {given}", name.text());
        self.lowering.fail::<()>(Code::WrongType, name, message, help);
        Some(self.lowering.or_placeholder(None))
    }

    fn query(&mut self, name: &str, start: usize, span: &Span) -> Option<Tree<Q>> {
        if BUILT_IN.contains(&name) {
            return self.built_in(name, span);
        }
        let Shape::Choice(queries) = Q::shape() else { return self.unknown(span, "remove it") };
        // `q.space.name(..)` is the extension's query `Native("space:name", (..))`.
        let wanted = if name.contains('.') { "native" } else { name };
        let Some(variant) = queries.variants.iter().find(|v| v.name.to_snake_case() == wanted)
        else {
            let known: Vec<_> = query_names::<Q>().collect();
            return self
                .unknown(span, &hint(&format!("q.{name}"), known.iter().map(String::as_str)));
        };

        let mut arguments = self.arguments(Self::constant)?;
        let call = self.text.span(start..self.passed);
        if let Some(record) = record_of(&variant.body).filter(|_| !name.contains('.')) {
            let least = record.fields.iter().filter(|field| field.required).count();
            let most = record.fields.len();
            if !(least..=most).contains(&arguments.len()) {
                let from = if least < most { format!("{least} to ") } else { String::new() };
                let names: Vec<_> =
                    record.required_first().map(|n| record.fields[n].name).collect();
                let help = format!("write `q.{name}({})`", names.join(", "));
                return self.miscounted(span, &(from + &values(most)), arguments.len(), &help);
            }
        }
        if name.contains('.') {
            let key = Value::Text(Text::new(name.replacen('.', ":", 1), span.clone()));
            arguments = vec![Node::new(span, key), Node::new(&call, Value::Tuple(None, arguments))];
        }
        for (argument, shape) in arguments.iter_mut().zip(parameters(&variant.body)) {
            name_variant(argument, shape);
        }
        let record = Name::new(variant.name, span);
        let query =
            Q::decode(&Node::new(&call, Value::Tuple(Some(record), arguments)), self.lowering.cx);
        Some(self.lowering.query(query, &call))
    }

    fn built_in(&mut self, name: &str, span: &Span) -> Option<Tree<Q>> {
        self.expect("(")?;
        let tree = match name {
            "ref" => {
                let key = self.constant()?;
                self.lowering.reference(&key)?
            }
            "curve" => {
                let key = self.constant()?;
                self.expect(",")?;
                let at = self.nested(Self::expression)?;
                self.lowering.curve(&key, at)
            }
            _ => {
                let probability = self.nested(Self::expression)?;
                self.lowering.chance(probability, span)
            }
        };
        self.expect(")").map(|()| tree)
    }

    /// An argument that is fixed at load: text, or a formula that folds to a number.
    fn constant(&mut self) -> Option<Node> {
        let (start, span) = (self.at.start, self.span());
        if let Token::Text(text) = self.token {
            let inside = self.text.span(start + 1..self.at.end - 1);
            self.advance();
            return Some(Node::new(&span, Value::Text(Text::new(text, inside))));
        }
        if let Token::Name(name) = self.token
            && !name.contains('.')
        {
            if let Ok(value) = name.to_ascii_lowercase().parse() {
                self.advance();
                return Some(Node::new(&span, Value::Bool(value)));
            }
            let message = format!("`{name}` needs quotes");
            return self.lowering.fail(Code::Syntax, &span, message, &format!("write '{name}'"));
        }
        let tree = self.nested(Self::expression)?;
        let span = self.text.span(start..self.passed);
        match tree {
            Tree::Constant(value) => Some(Node::new(&span, Value::Number(f64::from(value)))),
            _ => {
                let message = "a query's argument must be a constant".to_owned();
                self.lowering.fail(Code::WrongType, &span, message, "write a number or 'text'")
            }
        }
    }
}

fn values(count: usize) -> String {
    if count == 1 { "1 value".to_owned() } else { format!("{count} values") }
}

fn function_names() -> impl Iterator<Item = String> {
    FUNCTIONS.iter().map(|(name, _)| format!("math.{name}"))
}

fn query_names<Q: Vocabulary>() -> impl Iterator<Item = String> {
    let names = variant_names(Q::shape()).chain(BUILT_IN);
    names.map(|name| format!("q.{}", name.to_snake_case()))
}

/// The record that a query's arguments fill, if they fill one.
fn record_of(body: &'static Body) -> Option<&'static RecordShape> {
    let record = match body {
        Body::Record(record) => record,
        Body::Wraps(shape) if let Shape::Record(record) = shape() => record,
        _ => return None,
    };
    record.rest.is_none().then_some(record)
}

/// The shapes of a query's arguments, in the order that they are written.
fn parameters(body: &'static Body) -> Vec<Shape> {
    if let Some(record) = record_of(body) {
        return record.required_first().map(|n| (record.fields[n].shape)()).collect();
    }
    let Body::Wraps(shape) = body else { return Vec::new() };
    match shape() {
        Shape::Tuple(items) => items.iter().map(|item| item()).collect(),
        shape => vec![shape],
    }
}

/// Shorthand writes the variant `HitAny` as the text `'hit_any'`.
fn name_variant(argument: &mut Node, shape: Shape) {
    let shape = if let Shape::Optional(inner) = shape { inner() } else { shape };
    let (Some(text), Shape::Choice(choice)) = (argument.as_str(), shape) else { return };
    let known = choice.names().find(|name| name.to_snake_case() == text.to_snake_case());
    let name = Name::new(known.unwrap_or(text), &argument.span);
    argument.value = Value::Tuple(Some(name), Vec::new());
}
