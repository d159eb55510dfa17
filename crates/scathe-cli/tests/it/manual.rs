//! The README and the manual stay true: their links lead somewhere and their examples load.

use std::path::{Path, PathBuf};

use crate::shell::{Desk, repository};

fn read(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<PathBuf> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain([repository().join("README.md")]).collect()
}

/// What is outside a page's fenced blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2)
}

/// What is inside its blocks of one language.
fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn has_heading(page: &str, anchor: &str) -> bool {
    let headings = prose(page).flat_map(str::lines).filter(|line| line.starts_with('#'));
    let mut anchors = headings.map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !(c.is_alphanumeric() || "-_".contains(c)), "")
    });
    anchors.any(|own| own == anchor)
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut dead, mut followed) = (Vec::new(), 0);
    for page in pages() {
        let text = read(&page);
        let outside_code = prose(&text).flat_map(|prose| prose.split('`').step_by(2));
        let links = outside_code.flat_map(|words| words.split("](").skip(1));
        for link in links.filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || has_heading(&read(&target), anchor)) {
                dead.push(format!("{}: {link}", page.display()));
            }
            followed += 1;
        }
    }
    assert!(followed > 0 && dead.is_empty(), "{dead:#?}");
}

/// An example starts with a comment that names its file. It may name records that its page does not show.
#[test]
fn every_example_of_a_data_file_loads() {
    let (mut faults, mut loaded) = (Vec::new(), 0);
    for page in pages() {
        let (text, desk) = (read(&page), Desk::new());
        desk.write("page/pack.ron", r#"(id: "page", version: "0.1.0", format: 1)"#);
        for example in blocks(&text, "ron").filter(|it| it.starts_with("// data/")) {
            let file = example.split_whitespace().nth(1).unwrap();
            desk.write(&format!("page/{file}"), example);
            loaded += 1;
        }
        let report = desk.scathe(&["check", "page", "--format", "json"]).json();
        for fault in report["diagnostics"].as_array().unwrap() {
            let names_core = fault["message"].as_str().unwrap().contains("`core:");
            if fault["code"] != "unknown-key" || names_core {
                faults.push(format!("{}: {fault}", page.display()));
            }
        }
    }
    assert!(loaded > 0 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_other_examples_of_ron_hold_where_their_pages_put_them() {
    let example = |page: &str, start: &str| {
        let text = read(&repository().join("docs").join(page));
        blocks(&text, "ron").find(|it| it.starts_with(start)).unwrap().to_owned()
    };
    let desk = Desk::new();
    let succeeds = |arguments: &[&str]| {
        let output = desk.scathe(arguments);
        assert_eq!(output.code, 0, "{arguments:?}: {}", output.err);
    };

    desk.write("game/scenarios/first.ron", example("scenarios.md", "Scenario("));
    let reload = example("saves.md", "Reload(");
    desk.write("game/scenarios/reload.ron", format!("Scenario(actors: [], script: [{reload}])"));
    succeeds(&["test", "game"]);

    desk.write("frost/pack.ron", example("packs.md", "Pack("));
    desk.write("frost/data/effects/chilled.ron", r#"(id: "frost:chilled", duration: Infinite)"#);
    for pack in ["duel", "weather"] {
        desk.write(&format!("{pack}/pack.ron"), format!(r#"("{pack}", "2.1.0", 1)"#));
    }
    succeeds(&["check", "frost"]);

    desk.copy(&repository().join("packs/village"), "village");
    desk.write("village/slap.ron", example("aftermath-scenarios.md", "// scenarios/slap.ron"));
    succeeds(&["run", "village/slap.ron"]);

    let study = read(&repository().join("packs/hunt/scenarios/balance/warden_and_boar.ron"));
    assert!(quotes(&example("balance.md", "balance:"), &study));
}

/// Whether `example` is in `source` but for layout and visibility. `// ...` stands for anything.
fn quotes(example: &str, source: &str) -> bool {
    let bare = |code: &str| code.replace("pub(crate)", "").split_whitespace().collect::<String>();
    let source = bare(source);
    let after = |rest, part| Some(str::split_once(rest, &bare(part))?.1);
    example.split("// ...").try_fold(source.as_str(), after).is_some()
}

#[test]
fn every_example_of_rust_is_quoted_from_code_that_is_built() {
    let programs = ["examples/towers/src", "examples/extension/src"]
        .into_iter()
        .flat_map(|folder| repository().join(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let tests =
        ["crates/scathe-cli/tests/rust_examples.rs", "crates/bevy_scathe/tests/it/guide.rs"];
    let files = programs.chain(tests.map(|file| repository().join(file)));
    let sources: Vec<_> = files.map(|file| read(&file)).collect();

    let mut quoted = 0;
    for page in pages() {
        for example in blocks(&read(&page), "rust") {
            let is_built = sources.iter().any(|source| quotes(example, source));
            assert!(is_built, "{} has Rust that {} lacks:\n{example}", page.display(), tests[0]);
            quoted += 1;
        }
    }
    assert!(quoted > 0);
}

/// Does what a page says, in order: writes each file that it shows, and runs each command.
///
/// Each line that it shows after a command must be in that command's output, in order. A command
/// must succeed, unless the page shows an error or a failure.
fn follow(page: &str) {
    let (text, desk) = (read(&repository().join(page)), Desk::new());
    std::fs::remove_dir_all(desk.path().join("game")).unwrap();
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        if let Some(example) = block.strip_prefix("ron\n// ") {
            let (file, contents) = example.split_once('\n').unwrap();
            desk.write(&format!("game/{file}"), format!("// {file}\n{contents}"));
        }
        for call in block.split("\n$ scathe ").skip(1) {
            let (command, shown) = call.split_once('\n').unwrap_or((call, ""));
            let (code, printed) = desk.on_a_screen(&command.split(' ').collect::<Vec<_>>());
            let printed = printed.replace('\\', "/");
            let mut lines = printed.lines().map(words);
            for line in shown.lines().map(words).filter(|it| !["", "..."].contains(&it.as_str())) {
                assert!(lines.any(|it| it == line), "`{command}` lacks `{line}`:\n{printed}");
            }
            let fails = shown.contains("error[") || shown.contains("FAIL");
            assert_eq!(code, i32::from(fails), "`{command}`:\n{printed}");
            commands += 1;
        }
    }
    assert!(commands > 1);
}

#[test]
fn the_tutorial_goes_as_it_says() {
    follow("docs/tutorial.md");
}

#[test]
fn the_cookbook_goes_as_it_says() {
    follow("docs/cookbook.md");
}

#[test]
fn the_reference_is_what_the_schemas_say() {
    assert!(
        Desk::new().scathe(&["docs"]).out == read(&repository().join("docs/reference.md")),
        "the reference is stale; run `cargo run -p scathe-cli -- docs > docs/reference.md`"
    );
}

#[test]
fn the_reference_answers_for_one_folder_and_suggests_a_name() {
    let desk = Desk::new();
    let page = desk.scathe(&["docs", "effects"]).out;
    assert!(page.starts_with("## Effect\n") && page.contains("| `stacking` |"), "{page}");
    assert!(desk.scathe(&["docs", "efects"]).err.contains("`effects`"));
}

#[test]
fn every_shell_completes_the_subcommands() {
    let desk = Desk::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = desk.scathe(&["completions", shell, "--name", "saga"]).out;
        assert!(script.contains("migrate") && script.contains("saga"), "{shell}");
    }
    assert_eq!(desk.scathe(&["completions", "bash", "--name", "a; b"]).code, 2);
}
