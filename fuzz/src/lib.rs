//! Running a target so that one session finds many faults.

use std::cell::Cell;
use std::panic;
use std::path::PathBuf;
use std::sync::LazyLock;

thread_local! {
    /// The name for the latest panic's input, and its report.
    static FAULT: Cell<(String, String)> = Cell::default();
}

/// The folder that `KEEP_GOING` names. Reading it takes over from libFuzzer's hook, which aborts.
static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = PathBuf::from(std::env::var_os("KEEP_GOING")?);
    std::fs::create_dir_all(&folder).expect("`KEEP_GOING` names a folder");
    panic::set_hook(Box::new(|info| {
        let place = info.location().map(ToString::to_string).unwrap_or_default();
        FAULT.set((place.replace(['/', '\\', ':', '.'], "-"), info.to_string()));
    }));
    Some(folder)
});

/// Runs `target`. With `KEEP_GOING`, a panic does not stop it, and the shortest input for each place is kept.
pub fn run(target: fn(&[u8]) -> bool, input: &[u8]) {
    let Some(folder) = &*FOLDER else {
        target(input);
        return;
    };
    if panic::catch_unwind(|| target(input)).is_err() {
        let (name, report) = FAULT.take();
        let path = folder.join(name);
        if !path.metadata().is_ok_and(|kept| kept.len() <= input.len() as u64) {
            eprintln!("{report}");
            std::fs::write(path, input).expect("the folder can be written to");
        }
    }
}
