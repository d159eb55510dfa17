//! Formulas written as Molang text: the grammar.

mod names;

use std::ops::Range;

use scathe_data::{Code, Span, Text};

use crate::Vocabulary;
use crate::lexer::{Token, next_token};
use crate::lower::Lowering;
use crate::operators::{Binary, Unary};
use crate::tree::Tree;

#[derive(Clone, Copy)]
enum Infix {
    Or,
    And,
    Binary(Binary),
}

/// The operators that bind tighter than `?:`, with their precedence. All group to the left.
const INFIX: &[(&str, u8, Infix)] = &[
    ("||", 1, Infix::Or),
    ("&&", 2, Infix::And),
    ("==", 3, Infix::Binary(Binary::Equal)),
    ("!=", 3, Infix::Binary(Binary::NotEqual)),
    ("<", 4, Infix::Binary(Binary::Less)),
    ("<=", 4, Infix::Binary(Binary::LessOrEqual)),
    (">", 4, Infix::Binary(Binary::Greater)),
    (">=", 4, Infix::Binary(Binary::GreaterOrEqual)),
    ("+", 5, Infix::Binary(Binary::Add)),
    ("-", 5, Infix::Binary(Binary::Subtract)),
    ("*", 6, Infix::Binary(Binary::Multiply)),
    ("/", 6, Infix::Binary(Binary::Divide)),
];

impl<Q: Vocabulary> Lowering<'_, '_, Q> {
    pub(crate) fn shorthand(&mut self, text: &Text) -> Option<Tree<Q>> {
        let (token, at) = next_token(text.as_str(), 0);
        let mut parser = Parser { lowering: self, text, token, at, passed: 0 };
        let tree = parser.expression()?;
        if parser.token == Token::End { Some(tree) } else { parser.unexpected("an operator") }
    }
}

/// The operator that other languages write as `word`.
fn symbol_for(word: &str) -> Option<&'static str> {
    let words = [("and", "&&"), ("or", "||"), ("not", "!")];
    words.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(word)).map(|(_, symbol)| symbol)
}

struct Parser<'p, 'c, 'a, Q> {
    lowering: &'p mut Lowering<'c, 'a, Q>,
    text: &'p Text,
    /// The next token, and where it lies.
    token: Token<'p>,
    at: Range<usize>,
    /// Where the last token ended.
    passed: usize,
}

impl<Q: Vocabulary> Parser<'_, '_, '_, Q> {
    fn expression(&mut self) -> Option<Tree<Q>> {
        let mut tree = self.conditional()?;
        while self.eat("??") {
            tree = Tree::coalesce(tree, self.conditional()?);
        }
        Some(tree)
    }

    fn conditional(&mut self) -> Option<Tree<Q>> {
        let condition = self.infix(0)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let then = self.nested(Self::conditional)?;
        let otherwise = if self.eat(":") { self.nested(Self::conditional)? } else { Tree::FALSE };
        Some(Tree::choose(condition, then, otherwise))
    }

    /// Operands joined by operators that bind tighter than `above`.
    fn infix(&mut self, above: u8) -> Option<Tree<Q>> {
        let mut left = self.operand()?;
        while let Some(&(_, precedence, op)) = (INFIX.iter()).find(|(symbol, precedence, _)| {
            self.token == Token::Symbol(symbol) && *precedence > above
        }) {
            self.lowering.count(&self.span())?;
            self.advance();
            let right = self.infix(precedence)?;
            left = match op {
                Infix::Or => Tree::or(left, right),
                Infix::And => Tree::and(left, right),
                Infix::Binary(op) => Tree::binary(op, left, right),
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Tree<Q>> {
        self.lowering.count(&self.span())?;
        let token = self.token;
        match token {
            Token::Number(value) => {
                self.advance();
                Some(Tree::Constant(value))
            }
            Token::Name(name) => self.named(name),
            _ if self.eat("-") => Some(Tree::unary(Unary::Negate, self.nested(Self::operand)?)),
            _ if self.eat("!") => Some(Tree::unary(Unary::Not, self.nested(Self::operand)?)),
            _ if self.eat("(") => {
                let tree = self.nested(Self::expression)?;
                self.expect(")")?;
                Some(tree)
            }
            _ => self.unexpected("a value"),
        }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<Tree<Q>>) -> Option<Tree<Q>> {
        self.lowering.descend(&self.span())?;
        let tree = parse(self);
        self.lowering.ascend();
        tree
    }

    fn advance(&mut self) {
        self.passed = self.at.end;
        (self.token, self.at) = next_token(self.text.as_str(), self.passed);
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = self.token == Token::Symbol(symbol);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Option<()> {
        if self.eat(symbol) { Some(()) } else { self.unexpected(&format!("`{symbol}`")) }
    }

    fn span(&self) -> Span {
        self.text.span(self.at.clone())
    }

    fn unexpected<T>(&mut self, wanted: &str) -> Option<T> {
        let written = &self.text.as_str()[self.at.clone()];
        let (found, help) = match self.token {
            Token::End => ("the end of the formula".to_owned(), format!("add {wanted}")),
            Token::Stray(help) => (format!("`{written}`"), help.to_owned()),
            Token::Symbol(",") => {
                ("`,`".to_owned(), "if this is a decimal comma, write a point, as in 1.5".into())
            }
            Token::Name(word) if let Some(symbol) = symbol_for(word) => {
                (format!("`{written}`"), format!("write `{symbol}`"))
            }
            Token::Text(_) => ("text".to_owned(), "text can only be an argument of a query".into()),
            Token::Symbol(")") if wanted == "an operator" => {
                ("`)`".to_owned(), "remove it, or add its `(`".to_owned())
            }
            _ => (format!("`{written}`"), format!("put {wanted} before it")),
        };
        let message = format!("expected {wanted}, found {found}");
        self.lowering.fail(Code::Syntax, &self.span(), message, &help)
    }
}

/// The left side, the operator and the right side of shorthand that is, as a whole, a comparison.
///
/// ```
/// assert_eq!(scathe_expr::comparison("1 + 2 >= (3 < 4)"), Some(("1 + 2", ">=", "(3 < 4)")));
/// assert_eq!(scathe_expr::comparison("1 < 2 == 3 < 4"), Some(("1 < 2", "==", "3 < 4")));
/// assert_eq!(scathe_expr::comparison("1 < 2 && 3 < 4"), None);
/// ```
pub fn comparison(shorthand: &str) -> Option<(&str, &str, &str)> {
    let (mut depth, mut passed) = (0_usize, 0);
    let mut loosest: Option<(u8, Range<usize>)> = None;
    loop {
        let (token, at) = next_token(shorthand, passed);
        passed = at.end;
        match token {
            Token::End => break,
            Token::Symbol("(") => depth += 1,
            Token::Symbol(")") => depth = depth.checked_sub(1)?,
            Token::Symbol("?" | "??") if depth == 0 => return None,
            Token::Symbol(symbol) if depth == 0 => {
                if let Some(&(_, precedence, _)) = INFIX.iter().find(|infix| infix.0 == symbol)
                    && loosest.as_ref().is_none_or(|(least, _)| precedence <= *least)
                {
                    loosest = Some((precedence, at));
                }
            }
            _ => {}
        }
    }
    let (_, at) = loosest?;
    let symbol = &shorthand[at.clone()];
    ["==", "!=", "<", "<=", ">", ">="]
        .contains(&symbol)
        .then(|| (shorthand[..at.start].trim(), symbol, shorthand[at.end..].trim()))
}
