//! `--watch`: running a command again whenever its packs are saved.
//!
//! It reads the packs as loading does and compares them. So it follows a new dependency, and is not
//! misled by an editor's swap files or by a folder on which the system reports no changes.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use scathe::Pack;

use crate::console::{Console, Outcome, Status};

/// The path and bytes of each file. A pack that cannot be read has the reason in place of those.
type Contents = Vec<(String, Vec<u8>)>;

const PAUSE: Duration = Duration::from_millis(250);

/// Runs `command` now and after each change, whatever faults it finds, until nobody reads its results.
pub(crate) fn watch(
    folders: &[PathBuf],
    console: &mut Console<'_>,
    command: impl Fn(&mut Console<'_>) -> Outcome,
) -> Outcome {
    let mut seen = contents(folders);
    loop {
        let outcome = command(console);
        let status = console.conclude(outcome);
        console.remark(match status {
            Status::Success => "watching for changes; press Ctrl-C to stop",
            _ => "watching for a fix; press Ctrl-C to stop",
        });
        if console.is_closed() {
            return Ok(status);
        }
        seen = next_change(folders, &seen);
    }
}

/// Waits until the packs have changed and then stayed as they are, since one save may write several files.
fn next_change(folders: &[PathBuf], seen: &Contents) -> Contents {
    let mut last = None;
    loop {
        sleep(PAUSE);
        match contents(folders) {
            now if now != *seen && last.as_ref() == Some(&now) => return now,
            now => last = Some(now),
        }
    }
}

fn contents(folders: &[PathBuf]) -> Contents {
    let of_pack = |folder| match Pack::read_with_dependencies([folder]) {
        Ok(packs) => {
            let files = packs.iter().flat_map(Pack::visible_files);
            // Not whatever else lies there, such as what the command itself writes.
            let is_read = |path: &str| path.ends_with(".ron") || path.ends_with(".ftl");
            files
                .filter(|(path, _)| is_read(&path.to_lowercase()))
                .map(|(path, bytes)| (path.to_owned(), bytes.to_vec()))
                .collect()
        }
        Err(fault) => vec![(fault.message().to_owned(), Vec::new())],
    };
    folders.iter().flat_map(of_pack).collect()
}
