//! Names the usual causes of a syntax error, which the parser only sees the effects of.

use std::ops::Range;

use super::Span;
use super::outline::code;
use crate::{Code, Diagnostic};

const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];

/// The diagnostic for a parser that stopped at `span` and said `complaint`. `unclosed` is the first
/// bracket that has no partner.
pub(super) fn explain(span: &Span, complaint: &str, unclosed: Option<usize>) -> Diagnostic {
    let slip = Slip { span, text: span.source().text(), at: span.bytes().start };
    let known = slip.unclosed_text().or_else(|| slip.stray_character());
    known.or_else(|| slip.decimal_comma()).unwrap_or_else(|| {
        let fault = Diagnostic::error(Code::Syntax, span, complaint).help(slip.guess());
        match unclosed.filter(|&at| at < slip.at) {
            Some(at) => {
                fault.related(&span.source().span(at..at + 1), "this bracket is still open")
            }
            None => fault,
        }
    })
}

/// The diagnostic for a comma or another record at `span`, which follows a file's whole value.
pub(super) fn past_the_end(span: &Span) -> Option<Diagnostic> {
    let after = &span.source().text()[span.bytes().start..];
    let rest = after.strip_prefix(',').unwrap_or(after);
    let help = match code(rest.as_bytes()).find(|(_, byte)| !byte.is_ascii_whitespace()) {
        None if after.starts_with(',') => "remove this comma",
        Some((_, b'A'..=b'Z' | b'(' | b'[')) => {
            "put several records in one list, as in `[(..), (..)]`"
        }
        _ => return None,
    };
    let message = "a file holds one value, and this comes after its end";
    Some(Diagnostic::error(Code::Syntax, span, message).help(help))
}

struct Slip<'a> {
    span: &'a Span,
    text: &'a str,
    at: usize,
}

impl Slip<'_> {
    fn before(&self) -> &str {
        &self.text[..self.at]
    }

    fn after(&self) -> &str {
        &self.text[self.at..]
    }

    fn fault(&self, bytes: Range<usize>, message: &str, help: &str) -> Diagnostic {
        Diagnostic::error(Code::Syntax, &self.span.source().span(bytes), message).help(help)
    }

    fn curly_quote(&self, at: usize) -> Diagnostic {
        self.fault(at..at + 1, "this is a curly quote", "write a straight one: \"")
    }

    /// Text with no closing quote runs on to the next opening one, or to the end of the file.
    fn unclosed_text(&self) -> Option<Diagnostic> {
        let open = match self.before().strip_suffix('"') {
            Some(inside) if self.after().starts_with(char::is_alphanumeric) => inside.rfind('"')?,
            _ if !self.after().strip_prefix('"')?.contains('"') => self.at,
            _ => return None,
        };
        let line = self.text[open..].lines().next()?;
        Some(match line.find(CURLY_QUOTES) {
            Some(curly) => self.curly_quote(open + curly),
            None if ends_inside_a_query(&self.text[open..self.at]) => self.fault(
                self.at - 1..self.at,
                "this double quote ends the formula",
                "text in a formula goes in single quotes, as in 'this'",
            ),
            None => self.fault(open..open + 1, "this text is never closed", "end it with \""),
        })
    }

    fn stray_character(&self) -> Option<Diagnostic> {
        // The parser blames a field's name for what follows it.
        let word = self.after().trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let rest =
            if word.len() < self.after().len() { word.trim_start_matches(' ') } else { word };
        let (at, character) = (self.text.len() - rest.len(), rest.chars().next()?);
        let help = match character {
            _ if CURLY_QUOTES.contains(&character) => return Some(self.curly_quote(at)),
            '/' if rest.starts_with("/*") && !rest.contains("*/") => {
                return Some(self.fault(
                    at..at + 2,
                    "this comment is never closed",
                    "end it with `*/`",
                ));
            }
            '\'' | '`' => "text goes in double quotes",
            '=' => "write `name: value`",
            ';' => "separate values with `,`",
            '#' => "a comment starts with `//`",
            '%' => "write 0.25 for 25%",
            '−' | '–' | '—' => "write a plain minus sign: -",
            '\u{a0}' | '\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}' => {
                let message = format!("this is the invisible character U+{:04X}", character as u32);
                return Some(self.fault(at..at + 1, &message, "write a plain space"));
            }
            _ => return None,
        };
        Some(self.fault(at..at + 1, &format!("`{character}` has no meaning here"), help))
    }

    /// The parser stops at the digits after the comma, or just past them.
    fn decimal_comma(&self) -> Option<Diagnostic> {
        let digit = |c: char| c.is_ascii_digit();
        let before =
            if self.after().starts_with(digit) { self.before() } else { self.before().trim_end() };
        let whole = before.trim_end_matches(digit).strip_suffix(',')?;
        let comma = whole.len();
        (whole.ends_with(digit) && self.text[comma + 1..].starts_with(digit)).then(|| {
            self.fault(
                comma..comma + 1,
                "this number has a decimal comma",
                "write a point, as in 1.5",
            )
        })
    }

    fn span_is_before(&self, mark: char) -> bool {
        self.text[self.span.bytes().end..].trim_start().starts_with(mark)
    }

    fn guess(&self) -> &'static str {
        let starts_value = |c: char| c.is_alphanumeric() || "\"([{".contains(c);
        let ends_value = |c: char| c.is_alphanumeric() || "\")]}".contains(c);
        let (before, after) = (self.before(), self.after());
        if before.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with(char::is_alphabetic)
        {
            "a number with a unit goes in double quotes, as in \"5s\""
        } else if after.starts_with(starts_value) && before.trim_end().ends_with(ends_value) {
            "is a comma or a colon missing before this?"
        } else if after.starts_with('.') && before.ends_with(|c: char| c.is_ascii_digit()) {
            "a number has one point at most, with a digit after it"
        } else if after.starts_with(':') || after.starts_with('"') && self.span_is_before(':') {
            "a key goes in double quotes, and the name of a field in none"
        } else if after.starts_with(['+', '-', '*', '/']) {
            "a formula goes in double quotes"
        } else if after.starts_with('\\') {
            "write a backslash as `\\\\`"
        } else {
            "check the brackets, commas and quotes before this"
        }
    }
}

/// Whether a formula stops between the brackets of a query, as `q.stat(` does.
fn ends_inside_a_query(formula: &str) -> bool {
    formula.rsplit_once("q.").is_some_and(|(_, call)| call.contains('(') && !call.contains(')'))
}
