//! Edits to RON, catalogues and formulas.

use std::ops::Range;

use super::{Edit, nth};

const NUMBERS: &str = "0 -1 1 2 0.5 0.0001 1e-40 17 255 256 1025 65535 65536 16777217 \
    4294967295 18446744073709551615 1e9 3e38 -3e38 1e39";
const MARKS: &str =
    "( ) [ ] { } , : \" ' \\ // /* r#\" \\u{ ? ?? ! - * / && == $ \r \0 é “ 字 \u{202e}";

/// Words of one kind can mostly stand for each other.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Key,
    Variant,
    Name,
}

impl Edit {
    /// Changes a word or a value of `text`, mostly to one from `donor`.
    pub(crate) fn change_text(self, text: &mut Vec<u8>, donor: &[u8]) {
        let own = |kind| nth(words(text, kind), self.at);
        let other = |kind| nth(words(donor, kind), self.value.into());
        let listed =
            |list: &'static str| nth(list.split(' '), self.value.into()).map(str::as_bytes);
        let swap = |kind| own(kind).zip(other(kind).map(|word| donor[word].to_vec()));
        let (at, raw) = (self.at % (text.len() + 1), self.value.to_le_bytes());
        let change = match self.kind % 16 {
            0..4 => own(Kind::Number).zip(listed(NUMBERS).map(<[u8]>::to_vec)),
            4..7 => swap(Kind::Key),
            7 => swap(Kind::Variant),
            8 => swap(Kind::Name),
            9..12 => own(Kind::Variant)
                .zip(other(Kind::Variant))
                .map(|(old, new)| (item(text, old), donor[item(donor, new)].to_vec())),
            // A field goes, with its comma.
            12 => own(Kind::Name).map(|it| item(text, it)).map(|it| {
                (it.start..it.end + usize::from(text.get(it.end) == Some(&b',')), vec![])
            }),
            13 => own(Kind::Name).zip(other(Kind::Name)).map(|(old, new)| {
                (old.start..old.start, [&donor[item(donor, new)], b","].concat())
            }),
            14 => listed(MARKS).map(|mark| (at..at, mark.repeat(1 + (self.cell / 250) * 600))),
            _ => Some((at..text.len().min(at + self.cell % 4), raw[..self.cell % 3].to_vec())),
        };
        if let Some((range, new)) = change {
            text.splice(range, new);
        }
    }
}

/// What is between each pair of double quotes.
pub(crate) fn strings(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&it| it == b'"').skip(1).step_by(2)
}

fn words(text: &[u8], wanted: Kind) -> impl Iterator<Item = Range<usize>> {
    let is_inner = |it: &u8| it.is_ascii_alphanumeric() || b"_.:".contains(it);
    let mut end = 0;
    text.chunk_by(move |a, b| is_inner(a) && is_inner(b)).filter_map(move |run| {
        let start = end;
        end += run.len();
        let word = run.strip_suffix(b":").unwrap_or(run);
        let (kind, length) = match word.first()? {
            // A duration keeps its unit.
            b'0'..=b'9' => (Kind::Number, word.iter().take_while(|it| **it <= b'9').count()),
            b'A'..=b'Z' => (Kind::Variant, word.len()),
            b'a'..=b'z' if word.contains(&b':') => (Kind::Key, word.len()),
            b'a'..=b'z' => (Kind::Name, word.len()),
            _ => return None,
        };
        (kind == wanted).then_some(start..start + length)
    })
}

/// From a word to the end of the item of a list that it starts.
fn item(text: &[u8], word: Range<usize>) -> Range<usize> {
    let mut depth = 0;
    let length = text[word.start..].iter().take_while(|&&it| {
        depth += i32::from(b"([{".contains(&it)) - i32::from(b")]}".contains(&it));
        depth > 0 || (depth == 0 && it != b',')
    });
    word.start..word.start + length.count()
}
