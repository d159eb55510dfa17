//! Faults in content, and how they are shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::Span;

/// Whether a fault stops content from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The content does not load.
    Error,
    /// The content loads, but probably not as its author meant.
    Warning,
}

/// The kind of a fault. Its [name](Code::name) is stable, so tools may match on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// A file or folder cannot be read.
    Io,
    /// A file is not text in a known encoding.
    Encoding,
    /// RON, or a formula, is malformed.
    Syntax,
    /// Something is larger or deeper than its stated limit.
    Limit,
    /// A pack's manifest is missing, or asks for what is not there.
    Pack,
    /// A file lies where no registry reads it.
    UnknownFolder,
    /// A record has no such field.
    UnknownField,
    /// A required field is left out.
    MissingField,
    /// A choice has no such variant.
    UnknownVariant,
    /// No record has this key.
    UnknownKey,
    /// A formula or a record uses a name that nothing defines.
    UnknownName,
    /// A key is not of the form `namespace:name`.
    BadKey,
    /// A key or a field is given twice.
    Duplicate,
    /// A value is of the wrong kind.
    WrongType,
    /// A number is outside its range.
    OutOfRange,
    /// Things depend on each other in a loop.
    Cycle,
    /// A formula reads what its place of use does not have.
    OutOfContext,
    /// A patch does not fit the record it edits.
    Patch,
    /// Values that are each valid do not make sense together.
    Invalid,
    /// A scenario's expectation does not hold.
    Expectation,
}

impl Code {
    /// The code as diagnostics print it, such as `unknown-key`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::Encoding => "encoding",
            Self::Syntax => "syntax",
            Self::Limit => "limit",
            Self::Pack => "pack",
            Self::UnknownFolder => "unknown-folder",
            Self::UnknownField => "unknown-field",
            Self::MissingField => "missing-field",
            Self::UnknownVariant => "unknown-variant",
            Self::UnknownKey => "unknown-key",
            Self::UnknownName => "unknown-name",
            Self::BadKey => "bad-key",
            Self::Duplicate => "duplicate",
            Self::WrongType => "wrong-type",
            Self::OutOfRange => "out-of-range",
            Self::Cycle => "cycle",
            Self::OutOfContext => "out-of-context",
            Self::Patch => "patch",
            Self::Invalid => "invalid",
            Self::Expectation => "expectation",
        }
    }
}

/// One fault: what, where, and the likely fix. `Display` shows it with its source line.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Fault>);

#[derive(Clone, Debug)]
struct Fault {
    severity: Severity,
    code: Code,
    message: String,
    span: Span,
    help: Option<String>,
    related: Vec<(Span, String)>,
}

impl Diagnostic {
    /// A fault at `span` that stops content from loading.
    pub fn error(code: Code, span: &Span, message: impl Into<String>) -> Self {
        let (severity, message, span) = (Severity::Error, message.into(), span.clone());
        Self(Box::new(Fault { severity, code, message, span, help: None, related: Vec::new() }))
    }

    /// A likely mistake at `span` that does not stop content from loading.
    pub fn warning(code: Code, span: &Span, message: impl Into<String>) -> Self {
        let mut warning = Self::error(code, span, message);
        warning.0.severity = Severity::Warning;
        warning
    }

    /// Adds the likely fix.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds another place that bears on the fault.
    #[must_use]
    pub fn related(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.0.related.push((span.clone(), label.into()));
        self
    }

    /// Whether it stops content from loading.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Its kind.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is.
    pub fn span(&self) -> &Span {
        &self.0.span
    }

    /// The likely fix.
    pub fn fix(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn show<'a>(group: Group<'a>, span: &'a Span, label: Option<&'a str>) -> Group<'a> {
            let (origin, help) =
                (Origin::path(span.source().name()), label.map(|label| Level::HELP.message(label)));
            if span.source().text().is_empty() {
                return group.element(origin).elements(help);
            }
            let (line, covered) = span.first_line();
            // Showing a line means measuring all of it, once for each fault on it.
            if line.len() > 1000 {
                return group
                    .element(origin.line(span.line()).char_column(span.column()))
                    .elements(help);
            }
            let snippet = Snippet::source(line).line_start(span.line()).path(span.source().name());
            group.element(snippet.annotation(AnnotationKind::Primary.span(covered).label(label)))
        }

        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = Group::with_title(level.primary_title(self.message()).id(self.code().name()));
        let mut report = vec![show(title, self.span(), self.fix())];
        report.extend(self.0.related.iter().map(|(span, label)| {
            show(Group::with_title(Level::NOTE.secondary_title(label)), span, None)
        }));
        f.write_str(&Renderer::plain().render(&report))
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_struct("Diagnostic", 7)?;
        record.serialize_field("severity", &self.severity())?;
        record.serialize_field("code", self.code().name())?;
        record.serialize_field("message", self.message())?;
        record.serialize_field("file", self.span().source().name())?;
        record.serialize_field("line", &self.span().line())?;
        record.serialize_field("column", &self.span().column())?;
        record.serialize_field("help", &self.fix())?;
        record.end()
    }
}

/// Every fault of one run, in order of file and place, each once.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any of them stops content from loading.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|fault| fault.severity() == Severity::Error)
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(faults: I) -> Self {
        fn identity(fault: &Diagnostic) -> (&str, usize, &str) {
            (fault.span().source().name(), fault.span().bytes().start, fault.message())
        }

        // Inherited fields and named formulas are decoded once per use, and so are their faults.
        let mut faults: Vec<_> = faults.into_iter().collect();
        faults.sort_by(|a, b| identity(a).cmp(&identity(b)));
        faults.dedup_by(|a, b| identity(a) == identity(b));
        Self(faults)
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = self.iter().map(Diagnostic::to_string).collect();
        f.write_str(&shown.join("\n\n"))
    }
}

/// The same as `Display`, so that `?` in `main` and `unwrap` in a test show the source lines.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
