//! A file's text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::{Code, Diagnostic};

/// The largest file that is read, in bytes.
pub(crate) const MAX_FILE_BYTES: usize = 32 << 20;

/// A named text. Cloning shares it.
#[derive(Clone)]
pub struct Source(Arc<File>);

struct File {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Wraps `text`, which diagnostics will call `name`. Every kind of line end becomes `\n`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self(Arc::new(File { name: name.into(), line_starts: line_starts.collect(), text }))
    }

    /// Decodes a file: UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// If it is in another encoding, or larger than 32 MiB.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > MAX_FILE_BYTES {
            let message = format!("this file is larger than {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Diagnostic::error(Code::Limit, &Span::of_file(name), message)
                .help("split it into several files"));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            // It is UTF-16 with no mark, or no text at all. Without the zeros its keys still show.
            let span = Self::new(name, &text.replace('\0', "")).span(0..0);
            return Err(not_text(&span));
        }
        let source = Self::new(name, &text);
        match source.text().find(char::REPLACEMENT_CHARACTER) {
            Some(at) if malformed => {
                Err(not_text(&source.span(at..at + char::REPLACEMENT_CHARACTER.len_utf8())))
            }
            _ => Ok(source),
        }
    }

    /// What diagnostics call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The place of these bytes, moved inside the text and onto whole characters.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let start = self.text().floor_char_boundary(bytes.start);
        let end = self.text().ceil_char_boundary(bytes.end.clamp(start, self.text().len()));
        Span { source: self.clone(), start: start as u32, end: end as u32 }
    }
}

fn not_text(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::Encoding, span, "this file is not UTF-8 text").help("save it as UTF-8")
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub struct Span {
    source: Source,
    start: u32,
    end: u32,
}

impl Span {
    /// The place of a fault that concerns a whole file or folder.
    pub fn of_file(name: impl Into<String>) -> Self {
        Source::new(name, "").span(0..0)
    }

    /// The text it lies in.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its bytes in that text.
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// What is written there.
    pub fn text(&self) -> &str {
        &self.source.text()[self.bytes()]
    }

    /// The line it starts on, from 1.
    pub fn line(&self) -> usize {
        self.source.0.line_starts.partition_point(|&start| start <= self.start as usize)
    }

    /// The column it starts at, in characters, from 1.
    pub fn column(&self) -> usize {
        self.source.text()[self.line_start()..self.start as usize].chars().count() + 1
    }

    /// The line it starts on, and the bytes of that line that it covers.
    pub(crate) fn first_line(&self) -> (&str, Range<usize>) {
        let start = self.line_start();
        let line = self.source.text()[start..].split('\n').next().unwrap_or_default();
        (line, self.bytes().start - start..line.len().min(self.bytes().end - start))
    }

    fn line_start(&self) -> usize {
        self.source.0.line_starts[self.line() - 1]
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name(), self.line(), self.column())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
