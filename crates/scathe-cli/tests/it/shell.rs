//! Calls the command.

use std::path::Path;
use std::process::Command;

pub(crate) struct Output {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub(crate) fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_scathe"));
    command.current_dir(folder).args(arguments);
    command
}

pub(crate) fn scathe(folder: &Path, arguments: &[&str]) -> Output {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output {
        code: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Output {
    pub(crate) fn json(&self) -> serde_json::Value {
        self.out.parse().unwrap_or_else(|error| panic!("{error} in {}\n{}", self.out, self.err))
    }
}

/// A folder that holds a fresh pack called `game`.
pub(crate) struct Desk(tempfile::TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        assert_eq!(desk.scathe(&["new", "game"]).code, 0);
        desk
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn scathe(&self, arguments: &[&str]) -> Output {
        scathe(self.path(), arguments)
    }

    /// The exit code, and both streams in the order in which a person sees them.
    pub(crate) fn on_a_screen(&self, arguments: &[&str]) -> (i32, String) {
        let (screen, out) = std::io::pipe().unwrap();
        let err = out.try_clone().unwrap();
        let mut child = command(self.path(), arguments).stdout(out).stderr(err).spawn().unwrap();
        let printed = std::io::read_to_string(screen).unwrap();
        (child.wait().unwrap().code().unwrap(), printed)
    }

    pub(crate) fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path().join(file)).unwrap()
    }

    pub(crate) fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub(crate) fn copy(&self, from: &Path, to: &str) {
        if from.is_file() {
            return self.write(to, std::fs::read(from).unwrap());
        }
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            self.copy(&entry.path(), &format!("{to}/{}", entry.file_name().display()));
        }
    }

    #[track_caller]
    pub(crate) fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} has no {old}");
        self.write(file, text.replace(old, new));
    }
}

pub(crate) const SCENARIO: &str = "game/scenarios/strike.ron";
