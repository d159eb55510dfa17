//! RON as a person would lay it out: on one line where that fits, and otherwise an item a line.

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// A value to write.
#[derive(Clone)]
pub(crate) enum Ron {
    /// A number, a name or quoted text.
    Word(String),
    /// Items between brackets, each after its label.
    Group { open: String, items: Vec<(String, Ron)>, close: String },
}

impl Ron {
    /// A number, a flag or a variant's name. Text from outside goes through [`Ron::text`].
    pub(crate) fn word(word: impl ToString) -> Self {
        Self::Word(word.to_string())
    }

    pub(crate) fn text(text: &str) -> Self {
        // RON's escapes are Rust's. Where only quotes need them, a raw string reads better.
        let escaped = format!("{text:?}");
        let quotes = text.matches('"').count();
        let is_raw =
            quotes > 0 && escaped.len() == text.len() + quotes + 2 && !text.contains("\"#");
        Self::Word(if is_raw { format!("r#\"{text}\"#") } else { escaped })
    }

    /// A record with no fields yet. It is written as its bare name while it has none.
    pub(crate) fn record(name: &str) -> Self {
        Self::Group { open: format!("{name}("), items: Vec::new(), close: ")".to_owned() }
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let items = items.into_iter().map(|item| (String::new(), item)).collect();
        Self::Group { open: "[".to_owned(), items, close: "]".to_owned() }
    }

    /// `name(inner)`. Brackets that open together share a line.
    pub(crate) fn wrapping(name: &str, inner: Self) -> Self {
        match inner {
            Self::Word(word) => Self::Word(format!("{name}({word})")),
            Self::Group { open, items, close } => {
                Self::Group { open: format!("{name}({open}"), items, close: close + ")" }
            }
        }
    }

    pub(crate) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let label = |(key, value)| (format!("{}: ", Self::text(key).line()), value);
        Self::Group {
            open: "{".to_owned(),
            items: entries.into_iter().map(label).collect(),
            close: "}".to_owned(),
        }
    }

    /// Adds a field to a record, unless there is no value.
    #[must_use]
    pub(crate) fn with(mut self, name: &str, value: impl Into<Option<Self>>) -> Self {
        if let Self::Group { items, .. } = &mut self {
            items.extend(value.into().map(|value| (format!("{name}: "), value)));
        }
        self
    }

    /// Adds a list to a record, unless it is empty.
    #[must_use]
    pub(crate) fn with_list(self, name: &str, items: Vec<Self>) -> Self {
        self.with(name, (!items.is_empty()).then(|| Self::list(items)))
    }

    pub(crate) fn line(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::Group { open, items, close }
                if items.is_empty() && close == ")" && open != "(" =>
            {
                open.trim_end_matches('(').to_owned()
            }
            Self::Group { open, items, close } => {
                let items: Vec<_> =
                    items.iter().map(|(label, it)| label.clone() + &it.line()).collect();
                format!("{open}{}{close}", items.join(", "))
            }
        }
    }

    /// A whole file, whose outermost items each have a line.
    pub(crate) fn file(&self, comment: &str) -> String {
        let mut file: String = comment.lines().map(|line| format!("// {line}\n")).collect();
        self.write(&mut file, 0, 0);
        file + "\n"
    }

    fn write(&self, file: &mut String, depth: usize, room: usize) {
        let line = self.line();
        match self {
            Self::Group { open, items, close }
                if line.chars().count() > room && !items.is_empty() =>
            {
                let margin = INDENT.repeat(depth + 1);
                file.push_str(open);
                for (label, item) in items {
                    file.extend(["\n", &margin, label]);
                    item.write(
                        file,
                        depth + 1,
                        WIDTH.saturating_sub(margin.len() + label.len() + 1),
                    );
                    file.push(',');
                }
                file.extend(["\n", &INDENT.repeat(depth), close]);
            }
            _ => file.push_str(&line),
        }
    }
}
