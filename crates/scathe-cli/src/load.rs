//! From the paths on a command line to rules and scenarios.

use std::path::{Path, PathBuf};

use scathe::data::{Code, Source, Span};
use scathe::lab::village::{VillageOptions, VillageScenario};
use scathe::lab::{Options, Scenario, Trial};
use scathe::{Diagnostic, Diagnostics, Extensions, Pack, Rules};

use crate::console::{Console, Failure};
use crate::files;

/// Refuses a path that is not a folder.
pub(crate) fn require_folder(path: &Path) -> Result<(), Failure> {
    let shown = path.display();
    match path.metadata() {
        Ok(found) if found.is_dir() => Ok(()),
        Ok(_) => Err(Failure::Misuse(format!("`{shown}` is a file; give the pack's folder"))),
        Err(error) => Err(files::unreadable(path, &error)),
    }
}

/// The rules of the pack in `folder` and those that it depends on. Warnings are printed.
pub(crate) fn rules(
    folder: &Path,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Result<Rules, Failure> {
    require_folder(folder)?;
    let rules = Rules::load_with([folder], extensions)?;
    console.report(rules.warnings());
    Ok(rules)
}

/// A pack, loaded with its own dependencies and no others.
pub(crate) struct Checked {
    /// The faults and warnings of its records, and if it does not load, of its scenarios.
    pub faults: Diagnostics,
    /// Each scenario's file. None can be read if the pack does not load.
    pub scenarios: Vec<(String, Result<AnyScenario, Diagnostics>)>,
}

/// What playing a scenario once is to check.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    Script,
    /// Its determinism too.
    Sync,
}

pub(crate) enum AnyScenario {
    Fight(Box<Scenario>),
    Village(Box<VillageScenario>),
}

impl AnyScenario {
    pub(crate) fn read(rules: &Rules, source: &Source) -> Result<Self, Diagnostics> {
        Ok(match VillageScenario::is_in(source) {
            true => Self::Village(VillageScenario::read(rules, source)?.into()),
            false => Self::Fight(Scenario::read(rules, source)?.into()),
        })
    }

    /// For a command that makes no sense of a village.
    pub(crate) fn fight(self) -> Result<Scenario, Failure> {
        match self {
            Self::Fight(scenario) => Ok(*scenario),
            Self::Village(it) => Err(Failure::Misuse(format!(
                "`{}` is a village, and this command takes a fight",
                it.file()
            ))),
        }
    }

    /// For a command that measures it.
    pub(crate) fn measurable(self) -> Result<Self, Failure> {
        match &self {
            Self::Fight(scenario) if scenario.reloads() => Err(Failure::Misuse(format!(
                "`{}` reloads its rules, so it cannot be studied or drawn",
                scenario.file()
            ))),
            _ => Ok(self),
        }
    }

    /// What fails when it is played once, as it is written.
    pub(crate) fn faults(&self, check: Check) -> Diagnostics {
        match (self, check) {
            (Self::Fight(it), Check::Script) => it.run().diagnostics(),
            (Self::Fight(it), Check::Sync) => it.run_with(Options::new().sync()).diagnostics(),
            (Self::Village(it), Check::Script) => it.run().diagnostics(),
            (Self::Village(it), Check::Sync) => {
                it.run_with(VillageOptions::new().sync()).diagnostics()
            }
        }
    }
}

impl From<AnyScenario> for Trial {
    fn from(scenario: AnyScenario) -> Self {
        match scenario {
            AnyScenario::Fight(scenario) => (*scenario).into(),
            AnyScenario::Village(scenario) => (*scenario).into(),
        }
    }
}

pub(crate) fn checked(folder: &Path, extensions: &Extensions) -> Checked {
    let packs = match Pack::read_with_dependencies([folder]) {
        Ok(packs) => packs,
        Err(fault) => return Checked { faults: fault.into(), scenarios: Vec::new() },
    };
    let sources: Vec<_> = packs.iter().take(1).flat_map(Scenario::sources).collect();
    let rules = Rules::from_packs_with(packs.clone(), extensions);
    let read = |source: &Result<Source, Diagnostic>| match (source, &rules) {
        (Err(fault), _) => (fault.span().source().name().to_owned(), Err(fault.clone().into())),
        (Ok(source), Ok(rules)) => (source.name().to_owned(), AnyScenario::read(rules, source)),
        (Ok(source), Err(_)) => (source.name().to_owned(), Err(Diagnostics::default())),
    };
    let faults = match &rules {
        Ok(rules) => rules.warnings().clone(),
        Err(_) => scathe::lab::check(&packs, extensions, sources.iter().flatten()),
    };
    Checked { faults, scenarios: sources.iter().map(read).collect() }
}

pub(crate) fn scenario(
    file: &Path,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Result<Scenario, Failure> {
    let (source, folder) = source(file)?;
    AnyScenario::read(&rules(&folder, extensions, console)?, &source)?.fight()
}

/// A scenario's text, and its pack's folder.
pub(crate) fn source(file: &Path) -> Result<(Source, PathBuf), Failure> {
    let folder = pack_of(file)?;
    let bytes = read_bounded(file).map_err(|error| files::unreadable(file, &error))?;
    Ok((Source::decode(file.display().to_string(), &bytes)?, folder))
}

/// The folder of a scenario's pack, whatever the scenario holds.
pub(crate) fn pack_of(file: &Path) -> Result<PathBuf, Failure> {
    let shown = file.display().to_string();
    if file.metadata().map_err(|error| files::unreadable(file, &error))?.is_dir() {
        return Err(Failure::Misuse(format!("`{shown}` is a folder; give one scenario's file")));
    }
    Ok(pack_above(file).ok_or_else(|| {
        Diagnostic::error(Code::Pack, &Span::of_file(&shown), "this scenario is in no pack")
            .help("put it under the `scenarios` folder of a pack")
    })?)
}

/// Stops a byte past what a [`Source`] takes, which is enough for that to refuse a larger file.
fn read_bounded(file: &Path) -> std::io::Result<Vec<u8>> {
    use std::io::Read;

    let mut bytes = Vec::new();
    std::fs::File::open(file)?.take((32 << 20) + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The nearest folder above `file` with a manifest, spelt as `file` is where that can be done.
fn pack_above(file: &Path) -> Option<PathBuf> {
    let is_pack = |folder: &&Path| {
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().eq_ignore_ascii_case("pack.ron"))
    };
    let real = file.parent()?.join(".").canonicalize().ok()?;
    let pack = real.ancestors().find(is_pack)?;
    let mut written = file.ancestors().skip(1).map(|it| if it == "" { Path::new(".") } else { it });
    let same = written.find(|folder| folder.canonicalize().is_ok_and(|real| real == pack));
    Some(same.unwrap_or(pack).to_owned())
}
