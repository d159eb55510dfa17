//! Splits shorthand into tokens.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Number(f32),
    /// Words joined by dots, such as `math.floor`.
    Name(&'a str),
    /// What stands between single quotes.
    Text(&'a str),
    Symbol(&'static str),
    /// Something that is not part of the language, with the likely fix.
    Stray(&'static str),
    End,
}

/// Longer symbols come before those they start with.
const SYMBOLS: &[&str] = &[
    "??", "&&", "||", "<=", ">=", "==", "!=", "<", ">", "!", "?", ":", "+", "-", "*", "/", "(",
    ")", ",",
];

/// The first token at or after byte `from`, and where it lies.
pub(crate) fn next_token(source: &str, from: usize) -> (Token<'_>, Range<usize>) {
    let rest = source[from..].trim_start();
    let start = source.len() - rest.len();
    let (token, length) = match rest.as_bytes() {
        [] => (Token::End, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(rest),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = run(rest, |c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
            (Token::Name(&rest[..length]), length)
        }
        [b'\'', ..] => match rest[1..].split_once('\'') {
            Some((text, _)) => (Token::Text(text), text.len() + 2),
            None => (Token::Stray("close it with another `'`"), 1),
        },
        _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => (Token::Symbol(symbol), symbol.len()),
            None => rest.chars().next().map_or((Token::End, 0), |c| (stray(c), c.len_utf8())),
        },
    };
    (token, start..start + length)
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn number(rest: &str) -> (Token<'_>, usize) {
    let mut length = run(rest, |c| c.is_ascii_digit() || c == '.');
    if let Some(exponent) = rest[length..].strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            length = rest.len() - digits.len() + run(digits, |c| c.is_ascii_digit());
        }
    }
    let token = match rest[..length].parse::<f32>() {
        Ok(value) if value.is_finite() => Token::Number(value),
        Ok(_) => Token::Stray("the largest number is about 3e38"),
        Err(_) => Token::Stray("a number has one decimal point at most"),
    };
    (token, length + usize::from(rest[length..].starts_with(['f', 'F'])))
}

fn stray(character: char) -> Token<'static> {
    Token::Stray(match character {
        '=' => "compare with `==`",
        '&' => "write `&&` for \"and\"",
        '|' => "write `||` for \"or\"",
        '%' => "write 0.25 for 25%, or `math.mod(a, b)` for a remainder",
        '^' => "write `math.pow(a, b)`",
        '"' | '‘' | '’' | '“' | '”' => {
            "text in a formula goes in straight single quotes: '"
        }
        '×' => "multiply with `*`",
        '−' | '–' => "write a plain minus sign: -",
        ';' => "a formula is one expression, with no `;`",
        _ => "remove it",
    })
}
