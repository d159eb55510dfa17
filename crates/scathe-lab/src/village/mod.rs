//! Village scenarios: people and places in an [`Aftermath`](scathe_aftermath::Aftermath), a script,
//! and a chronicle of what came of it.
//!
//! ```
//! use scathe_core::data::Source;
//! use scathe_core::{Extensions, Pack, Rules};
//! use scathe_lab::village::{Detail, VillageOptions, VillageScenario};
//!
//! let pack = Pack::new("inn").with("pack.ron", r#"(id: "inn", version: "0.1.0", format: 1)"#);
//! let rules = Rules::from_packs_with([pack], &scathe_aftermath::extend(Extensions::new()))?;
//! let text = r#"VillageScenario(
//!     village: (places: ["the inn"], people: [(name: "Ada", home: "the inn"), (name: "Bert", home: "the inn")]),
//!     script: [Do(who: "Ada", deed: Harm(0.3), to: "Bert"), Expect("q.grudge('Bert', 'Ada') > 0")],
//! )"#;
//!
//! let scenario = VillageScenario::read(&rules, &Source::new("slap.ron", text))?;
//! let run = scenario.run_with(VillageOptions::new().seed(7));
//! assert!(run.passed());
//! assert!(run.chronicle(Detail::Story)[0].text.starts_with("At the inn, Ada struck Bert"));
//! assert_eq!(run.totals().get("harms"), Some(1));
//! assert_eq!(run.suspicions()[0].suspect, "Ada");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chronicle;
mod measures;
mod names;
mod narration;
mod reasons;
mod run;
mod script;
mod twins;
mod words;

use scathe_core::Rules;
use scathe_data::{Code, Diagnostic, Diagnostics, Node, Source, Span};

pub use chronicle::{Detail, Passage};
pub use reasons::{Reasons, Suspicion};
pub use run::{VillageOptions, VillageRun};
use script::ScenarioDef;

/// A checked village scenario, with the rules that it runs under.
#[derive(Debug)]
pub struct VillageScenario {
    rules: Rules,
    def: ScenarioDef,
    span: Span,
}

impl VillageScenario {
    /// Whether `source` is meant as one: it is written `VillageScenario(..)`, or has a `village`.
    pub fn is_in(source: &Source) -> bool {
        let is_one =
            |node: Node| node.is_named("VillageScenario") || node.field("village").is_some();
        scathe_data::parse(source).ok().flatten().is_some_and(is_one)
    }

    /// Reads one. `rules` must have been loaded with [`scathe_aftermath::extend`].
    ///
    /// # Errors
    /// Every fault in it.
    pub fn read(rules: &Rules, source: &Source) -> Result<Self, Diagnostics> {
        let node = scathe_data::parse(source)?.ok_or_else(|| {
            Diagnostic::error(Code::Syntax, &source.span(0..0), "this file holds no scenario")
                .help("write `VillageScenario(village: .., script: [..])`")
        })?;
        Ok(Self { rules: rules.clone(), def: rules.decode(&node, &[])?, span: node.span })
    }

    /// Every fault in some packs and in village scenarios for them, even if the packs do not load.
    pub(crate) fn faults<'a>(
        packs: impl IntoIterator<Item = scathe_core::Pack>,
        extensions: &scathe_core::Extensions,
        sources: impl IntoIterator<Item = &'a Source>,
    ) -> Diagnostics {
        let nodes: Vec<_> =
            sources.into_iter().filter_map(|source| scathe_data::parse(source).ok()?).collect();
        let values = nodes.iter().map(|node| (node, &[][..]));
        Rules::from_packs_checking::<ScenarioDef>(packs, extensions, values)
            .map_or_else(|faults| faults, |rules| rules.warnings().clone())
    }

    /// What may be written in one, for tools that document or complete content.
    #[doc(hidden)]
    pub fn shape() -> scathe_data::Shape {
        <ScenarioDef as scathe_data::Schema>::shape()
    }

    /// The file that it was read from.
    pub fn file(&self) -> &str {
        self.span.source().name()
    }

    /// The seed that it gives.
    pub fn seed(&self) -> u64 {
        self.def.seed
    }

    /// Plays it to its end.
    pub fn run(&self) -> VillageRun {
        self.run_with(VillageOptions::new())
    }

    /// Plays it with another seed or other dials, or only as far as some minute.
    pub fn run_with(&self, options: VillageOptions) -> VillageRun {
        VillageRun::play(self, options)
    }
}
