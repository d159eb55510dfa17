//! A page as one HTML file. The templates escape every name, and the page forbids scripts.

mod axis;
mod charts;
mod timeline;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::page::{Body, Card, Cell, Mark, Page, Section, Table, Tone};

const STYLE: &str = include_str!("style.css");

/// The most columns of a table that shares its row with another.
const NARROW: usize = 5;

pub(super) fn write(page: &Page<'_>) -> String {
    let (folder, file) = page.title.split_at(page.title.rfind(['/', '\\']).map_or(0, |at| at + 1));
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (file) " · " (page.kind) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p.kind { b { "Scathe" } (page.kind) }
                    h1 { span { (folder) } (file) }
                    p { (page.subtitle) }
                }
                @if !page.cards.is_empty() {
                    div.cards { @for it in &page.cards { (card(it)) } }
                }
                main { @for it in &page.sections { (section(it)) } }
            }
        }
    };
    markup.into_string() + "\n"
}

/// The class that gives an element a colour.
fn hue(hue: usize) -> String {
    format!("hue{hue}")
}

fn tone(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Strong => "strong",
        Tone::Weak => "weak",
        Tone::Quiet => "quiet",
    }
}

fn card(Card { label, value, footing }: &Card) -> Markup {
    html! {
        div.card {
            h2 { (label) }
            p.value { (text(value)) " " small { (value.aside) } }
            p { (text(footing)) " " small { (footing.aside) } }
        }
    }
}

fn section(Section { title, note, body }: &Section<'_>) -> Markup {
    let is_narrow = |table: &Table| {
        let has_whisker =
            table.rows.iter().flatten().any(|it| matches!(it.mark, Mark::Whisker(..)));
        table.headings.len() <= NARROW && !has_whisker
    };
    html! {
        section.narrow[matches!(body, Body::Table(table) if is_narrow(table))] {
            h2 { (title) }
            @if !note.is_empty() {
                p.note {
                    @for (at, piece) in note.split('`').enumerate() {
                        @if at % 2 == 1 { code { (piece) } } @else { (piece) }
                    }
                }
            }
            @match body {
                Body::Table(it) => div.scroll { (table(it)) },
                Body::Histograms(all) => div.charts { @for it in all { (charts::histogram(it)) } },
                Body::Curves(all) => div.charts.large { @for it in all { (charts::curve(it)) } },
                Body::Timeline(it, hues) => div.scroll { (timeline::draw(it, hues)) },
                Body::Log(lines) => div.log {
                    @for (at, (time, line)) in lines.iter().enumerate() {
                        small { @if at == 0 || lines[at - 1].0 != *time { (time) } }
                        span { (line) }
                    }
                },
            }
        }
    }
}

/// A column's small print and its drawings get columns of their own, so that numbers line up.
fn table(Table { names, headings, rows }: &Table) -> Markup {
    let any = |test: fn(&Cell) -> bool| -> Vec<bool> {
        (0..headings.len()).map(|at| rows.iter().any(|row| test(&row[at]))).collect()
    };
    let has_aside = any(|cell| !cell.aside.is_empty());
    let has_drawing = any(|cell| matches!(cell.mark, Mark::Bar(..) | Mark::Whisker(..)));
    html! {
        table {
            thead { tr {
                @for (at, heading) in headings.iter().enumerate() {
                    @if has_drawing[at] { th {} }
                    th.name[at < *names] { (heading) }
                    @if has_aside[at] { th.aside {} }
                }
            } }
            tbody { @for row in rows { tr.follows[row[0].text.is_empty()] {
                @for (at, cell) in row.iter().enumerate() {
                    @if has_drawing[at] { td.drawing { (drawing(cell.mark)) } }
                    td.name[at < *names] { (text(cell)) }
                    @if has_aside[at] { td.aside { (cell.aside) } }
                }
            } } }
        }
    }
}

fn text(cell: &Cell) -> Markup {
    html! {
        @match cell.mark {
            Mark::Hue(it) => { i class={ "dot " (hue(it)) } {} b { (cell.text) } },
            Mark::Badge(it) => span class={ "badge " (tone(it)) } { (cell.text) },
            _ => (cell.text),
        }
    }
}

fn drawing(mark: Mark) -> Markup {
    let place = |value: f64| 50.0 + 50.0 * value.clamp(-1.0, 1.0);
    let stretch = |from: f64, to: f64| {
        format!("left:{:.1}%;width:{:.1}%", libm::fmin(from, to), (to - from).abs())
    };
    html! {
        @match mark {
            Mark::Bar(size, it) => div class={ "bar " (hue(it)) } {
                i style=(stretch(0.0, 100.0 * size.clamp(0.0, 1.0))) {}
            },
            Mark::Whisker(estimate, it) => div class={ "whisker " (tone(it)) } {
                i style=(stretch(50.0, place(estimate.mean))) {}
                @if let Some((low, high)) = estimate.bounds {
                    u style=(stretch(place(low), place(high))) {}
                }
            },
            _ => {},
        }
    }
}

/// At most `most` characters of a name, since a drawing cannot wrap it.
fn clipped(name: &str, most: usize) -> String {
    if name.chars().count() <= most {
        return name.to_owned();
    }
    name.chars().take(most - 1).chain(['…']).collect()
}
