//! A page's tables, for a terminal.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::page::{Body, Cell, Mark, Page, Table};

pub(super) fn write(page: &Page<'_>, out: &mut impl Write) -> fmt::Result {
    write!(out, "{}\n{}", printable(&page.title), printable(&page.subtitle))?;
    for section in &page.sections {
        let Body::Table(table) = &section.body else { continue };
        write!(out, "\n\n{}", section.title)?;
        lines(table).try_for_each(|line| write!(out, "\n{}", line.trim_end()))?;
        if !section.note.is_empty() {
            write!(out, "\n  {}", printable(&section.note))?;
        }
    }
    Ok(())
}

/// Names and words are flush left. Numbers are flush right, with their small print after them.
fn lines(table: &Table) -> impl Iterator<Item = String> {
    let headings: Vec<_> = table.headings.iter().map(Cell::new).collect();
    let texts = |row: &Vec<Cell>| {
        row.iter().map(|it| [&it.text, &it.aside].map(|it| printable(it))).collect()
    };
    let rows: Vec<Vec<_>> = [&headings].into_iter().chain(&table.rows).map(texts).collect();
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..headings.len() {
        let widest = |part: usize| rows.iter().map(|row| row[column][part].width()).max();
        let (width, aside_width) = (widest(0).unwrap_or(0), widest(1).unwrap_or(0));
        let is_word = |row: &Vec<Cell>| matches!(row[column].mark, Mark::Badge(_));
        let is_left = column < table.names || table.rows.iter().any(is_word);
        for (line, row) in lines.iter_mut().zip(&rows) {
            let [text, aside] = &row[column];
            let pad = " ".repeat(width - text.width());
            *line += &if is_left { format!("  {text}{pad}") } else { format!("  {pad}{text}") };
            if aside_width > 0 {
                *line += &format!(" {aside}{}", " ".repeat(aside_width - aside.width()));
            }
        }
    }
    lines.into_iter()
}

/// With escapes for the characters that a terminal would obey.
fn printable(text: &str) -> String {
    let shown = |it: char| if it.is_control() { it.escape_debug().to_string() } else { it.into() };
    text.chars().map(shown).collect()
}
