//! Loading a scenario with some of its content changed.

use std::path::Path;

use scathe::lab::Draft;
use scathe::{Extensions, Pack, Rules};

use crate::console::{Console, Failure};
use crate::load::{self, AnyScenario};

/// `PATH=VALUE`.
#[derive(Clone)]
pub(super) struct Edit {
    path: String,
    value: String,
}

impl std::str::FromStr for Edit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (path, value) = text.split_once('=').ok_or("write a path, `=` and a value")?;
        Ok(Self { path: path.to_owned(), value: value.to_owned() })
    }
}

impl std::fmt::Display for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.path, self.value)
    }
}

#[derive(clap::Args)]
pub(crate) struct Edits {
    /// Play as if a value were written so, such as game:boar#stats.core:armour=20. May be repeated
    #[arg(long = "set", value_name = "PATH=VALUE")]
    edits: Vec<Edit>,
}

impl Edits {
    pub(super) fn written(&self) -> impl Iterator<Item = String> {
        self.edits.iter().map(Edit::to_string)
    }

    /// The scenario in `file`, edited, with the packs of `pack` or else of its own.
    pub(super) fn draft(&self, file: &Path, pack: Option<&Path>) -> Result<Draft, Failure> {
        let (source, own) = load::source(file)?;
        pack.map(load::require_folder).transpose()?;
        let packs = Pack::read_with_dependencies([pack.unwrap_or(&own)])?;
        edited(Draft::new(packs, source), &self.edits)
    }

    /// The scenario in `file`, edited and checked. Warnings are printed.
    pub(crate) fn scenario(
        &self,
        file: &Path,
        extensions: &Extensions,
        console: &mut Console<'_>,
    ) -> Result<AnyScenario, Failure> {
        read(&self.draft(file, None)?, extensions, Some(console))
    }
}

pub(super) fn edited(mut draft: Draft, edits: &[Edit]) -> Result<Draft, Failure> {
    edits.iter().try_for_each(|edit| draft.set(&edit.path, &edit.value))?;
    Ok(draft)
}

/// Warnings go to `console`. One variant's are enough, as the others would repeat them.
pub(super) fn read(
    draft: &Draft,
    extensions: &Extensions,
    console: Option<&mut Console<'_>>,
) -> Result<AnyScenario, Failure> {
    let rules = Rules::from_packs_with(draft.packs().iter().cloned(), extensions)?;
    if let Some(console) = console {
        console.report(rules.warnings());
    }
    Ok(AnyScenario::read(&rules, draft.scenario())?)
}
