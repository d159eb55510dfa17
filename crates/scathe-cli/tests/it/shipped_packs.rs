//! Every pack in the repository loads with no warning, and passes its scenarios.

use crate::shell::{repository, scathe};

#[test]
fn every_pack_passes_its_scenarios() {
    let mut packs = vec!["examples/towers/pack".to_owned()];
    for shelf in ["packs", "tests/packs"] {
        for entry in repository().join(shelf).read_dir().into_iter().flatten().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            packs.extend(entry.path().is_dir().then(|| format!("{shelf}/{name}")));
        }
    }
    let arguments: Vec<_> = ["test"].into_iter().chain(packs.iter().map(String::as_str)).collect();
    let output = scathe(repository(), &arguments);
    let failures: Vec<_> = output.out.lines().filter(|line| !line.starts_with("ok")).collect();
    assert!(output.code == 0 && output.err.is_empty(), "{}\n{}", output.err, failures.join("\n"));
}
