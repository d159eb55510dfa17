//! A pass over a file's brackets alone. It bounds nesting before the recursive parser runs, and
//! finds the items of a list so that a syntax error costs one record and not the file.

use std::borrow::Cow;
use std::ops::Range;

/// The deepest nesting that is parsed.
pub(super) const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct Outline {
    /// The first bracket that nests too deep.
    pub too_deep: Option<usize>,
    /// The first opening bracket left without its partner.
    pub unclosed: Option<usize>,
    /// The top-level items, if the file is one list whose brackets all match.
    pub items: Vec<Range<usize>>,
}

pub(super) fn outline(text: &str) -> Outline {
    let mut outline = Outline::default();
    let mut open: Vec<(usize, u8)> = Vec::new();
    let (mut item_start, mut one_list) = (0, true);
    let punctuation = code(text.as_bytes()).filter(|(_, byte)| b"()[]{},".contains(byte));
    for (index, (at, byte)) in punctuation.enumerate() {
        one_list &= if index == 0 { byte == b'[' } else { !open.is_empty() };
        let ends_item = open.len() == 1 && matches!(byte, b',' | b']');
        if ends_item {
            outline.items.push(item_start..at);
        }
        if ends_item || index == 0 {
            item_start = at + 1;
        }
        match byte {
            b'(' => open.push((at, b')')),
            b'[' => open.push((at, b']')),
            b'{' => open.push((at, b'}')),
            b',' => {}
            closer => match open.pop() {
                Some((_, expected)) if expected == closer => {}
                opener => {
                    one_list = false;
                    outline.unclosed = outline.unclosed.or(opener.map(|(at, _)| at));
                }
            },
        }
        if open.len() > MAX_DEPTH {
            return Outline { too_deep: Some(at), ..Outline::default() };
        }
    }
    outline.unclosed = outline.unclosed.or(open.last().map(|&(at, _)| at));
    if !one_list || !open.is_empty() {
        outline.items.clear();
    }
    outline
}

/// `text` with a 0 in place of the sign of each number like `-.5`, which RON allows and the parser
/// refuses. Nothing moves, and numbers are read from the text as written.
pub(super) fn without_signed_points(text: &str) -> Cow<'_, str> {
    let mut parsed = Cow::Borrowed(text);
    for (at, _) in code(text.as_bytes()) {
        if let [b'-' | b'+', b'.', b'0'..=b'9', ..] = &text.as_bytes()[at..]
            && !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_.+-".contains(c))
        {
            parsed.to_mut().replace_range(at..=at, "0");
        }
    }
    parsed
}

/// The bytes outside strings, characters and comments.
pub(super) fn code(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
            at += match rest {
                [b'/', b'/', ..] => rest.iter().position(|&b| b == b'\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => block_comment_len(rest),
                [b'"', ..] => string_len(rest),
                [b'\'', ..] => character_len(rest).unwrap_or(1),
                [b'r', b'"' | b'#', ..] => raw_string_len(rest).unwrap_or(1),
                _ => {
                    at += 1;
                    return Some((at - 1, rest[0]));
                }
            };
        }
    })
}

fn character_len(rest: &[u8]) -> Option<usize> {
    let close = match rest.get(1..)? {
        [b'\\', b'u', b'{', digits @ ..] => {
            5 + digits.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
        }
        [b'\\', b'x', ..] => 5,
        [b'\\', ..] => 3,
        // The first byte of a UTF-8 character gives its length.
        [first, ..] => 1 + first.leading_ones().max(1) as usize,
        [] => return None,
    };
    (rest.get(close) == Some(&b'\'')).then_some(close + 1)
}

fn string_len(rest: &[u8]) -> usize {
    let mut at = 1;
    while at < rest.len() && rest[at] != b'"' {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn raw_string_len(rest: &[u8]) -> Option<usize> {
    let hashes = rest[1..].iter().take_while(|&&byte| byte == b'#').count();
    let body = rest[1 + hashes..].strip_prefix(b"\"")?;
    let closes = |end: &[u8]| end[0] == b'"' && end[1..].iter().all(|&byte| byte == b'#');
    let len = body.windows(1 + hashes).position(closes).unwrap_or(body.len());
    Some(len + 3 + 2 * hashes)
}

fn block_comment_len(rest: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < rest.len() {
        (at, depth) = match &rest[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}
