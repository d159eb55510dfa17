//! Printing times, for people and for programs.

use serde_json::{Value, json};

use crate::Times;

/// The times of each workload that ran.
#[derive(Debug, Default)]
pub struct Report(Vec<(&'static str, Times)>);

impl Report {
    /// Adds a row.
    pub fn add(&mut self, workload: &'static str, times: Times) {
        self.0.push((workload, times));
    }

    /// A JSON array with an object for each workload, and null for an absent contender.
    pub fn json(&self) -> String {
        let row = |(workload, Times { ours, peer, floor, figures }): &(_, _)| {
            let mut row =
                json!({"workload": workload, "ours_ns": ours, "peer_ns": peer, "floor_ns": floor});
            figures.iter().for_each(|&(figure, value)| row[figure] = value.into());
            row
        };
        format!("{:#}", self.0.iter().map(row).collect::<Value>())
    }

    /// A Markdown table, with the ratios that can be compared between runs.
    pub fn table(&self) -> String {
        let heading = ["Workload", "Ours", "Peer", "Floor", "Peer / ours", "Ours / floor"];
        let rule = ["---", "---:", "---:", "---:", "---:", "---:"];
        let rows = self.0.iter().map(|&(workload, Times { ours, peer, floor, .. })| {
            let (lead, overhead) = (ratio(peer, ours), ratio(ours, floor));
            [workload.to_owned(), time(ours), time(peer), time(floor), lead, overhead]
        });
        let lines = [heading, rule].map(|cells| cells.map(String::from)).into_iter().chain(rows);
        let figures = self.0.iter().flat_map(|(workload, times)| {
            times
                .figures
                .iter()
                .map(move |(figure, value)| format!("\n{workload}: {figure} = {value:.2}"))
        });
        let (table, figures) =
            (lines.map(line).collect::<Vec<_>>().join("\n"), figures.collect::<String>());
        if figures.is_empty() { table } else { format!("{table}\n{figures}") }
    }
}

const ABSENT: &str = "-";

fn line([workload, figures @ ..]: [String; 6]) -> String {
    format!("| {workload:<16} |{}", figures.map(|figure| format!(" {figure:>12} |")).concat())
}

fn time(nanoseconds: Option<f64>) -> String {
    match nanoseconds {
        None => ABSENT.to_owned(),
        Some(ns @ ..1e3) => format!("{ns:.1} ns"),
        Some(ns @ ..1e6) => format!("{:.1} µs", ns / 1e3),
        Some(ns) => format!("{:.1} ms", ns / 1e6),
    }
}

fn ratio(above: Option<f64>, below: Option<f64>) -> String {
    above.zip(below).map_or(ABSENT.to_owned(), |(above, below)| format!("{:.2}×", above / below))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report() -> Report {
        let mut report = Report::default();
        report.add(
            "copy",
            Times { ours: Some(5e4), peer: Some(2e6), floor: Some(500.0), ..Times::default() },
        );
        report.add(
            "hit",
            Times { ours: Some(30.0), peer: None, floor: Some(7.5), ..Times::default() },
        );
        report
    }

    #[test]
    fn json_has_null_for_an_absent_contender() {
        let expected = json!([
            {"workload": "copy", "ours_ns": 5e4, "peer_ns": 2e6, "floor_ns": 500.0},
            {"workload": "hit", "ours_ns": 30.0, "peer_ns": null, "floor_ns": 7.5},
        ]);
        assert_eq!(report().json().parse::<Value>().unwrap(), expected);
    }

    #[test]
    fn other_figures_follow_the_table_and_join_their_row() {
        let mut report = Report::default();
        report.add("copy", Times::default().with("bytes", Some(512.0)).with("unknown", None));
        assert!(report.table().ends_with("|\n\ncopy: bytes = 512.00"));
        assert_eq!(report.json().parse::<Value>().unwrap()[0]["bytes"], 512.0);
    }

    #[test]
    fn the_table_scales_units_and_gives_ratios() {
        let expected = "\
| Workload         |         Ours |         Peer |        Floor |  Peer / ours | Ours / floor |
| ---              |         ---: |         ---: |         ---: |         ---: |         ---: |
| copy             |      50.0 µs |       2.0 ms |     500.0 ns |       40.00× |      100.00× |
| hit              |      30.0 ns |            - |       7.5 ns |            - |        4.00× |";
        assert_eq!(report().table(), expected);
    }
}
