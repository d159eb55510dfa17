//! Loaded content.

use scathe_core::Diagnostics;
use scathe_lab::Scenario;
use scathe_lab::village::VillageScenario;
use wasm_bindgen::prelude::*;

use crate::json::{self, Result};
use crate::{faults, packs, scenario, schema, ts, village};

/// Checked content, ready to run. Any number of worlds can share it.
#[wasm_bindgen]
pub struct Rules {
    pub(crate) inner: scathe_core::Rules,
    scenarios: Vec<scathe_core::data::Source>,
}

#[wasm_bindgen]
impl Rules {
    /// Loads packs, which must include all that they depend on.
    ///
    /// @throws A `ContentError` with every fault in them.
    pub fn load(packs: &ts::Packs) -> Result<Rules> {
        let packs = packs::read(packs)?;
        let sources = packs.iter().flat_map(Scenario::sources);
        let scenarios = sources.map(|it| it.map_err(faults::at_fault)).collect::<Result<_>>()?;
        let rules = scathe_core::Rules::from_packs_with(packs, &packs::extensions());
        Ok(Self { inner: rules.map_err(faults::at_fault)?, scenarios })
    }

    /// A hash of the content, which comments, layout and the order of files do not move.
    #[wasm_bindgen(getter)]
    pub fn hash(&self) -> String {
        hex(self.inner.hash())
    }

    /// The ticks in a second.
    #[wasm_bindgen(getter, js_name = tickRate)]
    pub fn tick_rate(&self) -> u16 {
        self.inner.tick_rate()
    }

    /// What loaded but looks like a mistake.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Result<ts::Diagnostics> {
        json::write(&faults::diagnostics(self.inner.warnings()))
    }

    /// The files of the packs' scenarios of fights, each under its pack's `root`.
    #[wasm_bindgen(getter)]
    pub fn scenarios(&self) -> Vec<String> {
        let fights = self.scenarios.iter().filter(|it| !VillageScenario::is_in(it));
        fights.map(|source| source.name().to_owned()).collect()
    }

    /// The same for their village scenarios.
    #[wasm_bindgen(getter)]
    pub fn villages(&self) -> Vec<String> {
        let villages = self.scenarios.iter().filter(|it| VillageScenario::is_in(it));
        villages.map(|source| source.name().to_owned()).collect()
    }

    /// Plays one of `scenarios`. A failed expectation is in the report, and is not thrown.
    ///
    /// @throws A `ContentError` if the scenario cannot be read.
    #[wasm_bindgen(js_name = runScenario)]
    pub fn run_scenario(
        &self,
        file: &str,
        options: Option<ts::ScenarioOptions>,
    ) -> Result<ts::ScenarioReport> {
        let options = options.map(|it| json::read(&it)).transpose()?.unwrap_or_default();
        scenario::play(&self.inner, self.source(file)?, &options)
    }

    /// Plays one of `villages`, in the same way.
    #[wasm_bindgen(js_name = runVillage)]
    pub fn run_village(
        &self,
        file: &str,
        options: Option<ts::ScenarioOptions>,
    ) -> Result<ts::VillageReport> {
        let options = options.map(|it| json::read(&it)).transpose()?.unwrap_or_default();
        village::play(&self.inner, self.source(file)?, &options)
    }

    /// The keys that each registry declares, in order.
    pub fn keys(&self) -> Result<ts::Keys> {
        json::write(&schema::keys(&self.inner))
    }

    /// What may be written in each registry, for tools that document or complete content.
    ///
    /// @experimental Any release may change its layout.
    pub fn schema(&self) -> Result<ts::Schema> {
        json::write(&schema::Schema::of(&self.inner))
    }

    /// What players call an item, an ability, an effect or an archetype, in `en` unless told otherwise.
    #[wasm_bindgen(js_name = nameOf)]
    pub fn name_of(
        &self,
        #[wasm_bindgen(unchecked_param_type = r#""item" | "ability" | "effect" | "archetype""#)]
        kind: &str,
        key: &str,
        language: Option<String>,
    ) -> Result<Option<String>> {
        let (rules, language) = (&self.inner, language.as_deref().unwrap_or("en"));
        Ok(match kind {
            "item" => rules.id(key).ok().and_then(|id| rules.item_name(language, id)),
            "ability" => rules.id(key).ok().and_then(|id| rules.ability_name(language, id)),
            "effect" => rules.id(key).ok().and_then(|id| rules.effect_name(language, id)),
            "archetype" => rules.id(key).ok().and_then(|id| rules.archetype_name(language, id)),
            _ => return Err(json::misuse(format!("nothing of the kind `{kind}` has a name"))),
        })
    }

    /// The words of a message, in `en` unless told otherwise.
    pub fn message(&self, key: &str, language: Option<String>) -> Option<String> {
        self.inner.message(language.as_deref().unwrap_or("en"), key)
    }
}

impl Rules {
    pub(crate) fn source(&self, file: &str) -> Result<&scathe_core::data::Source> {
        self.scenarios.iter().find(|source| source.name() == file).ok_or_else(|| {
            let help = scathe_core::data::hint(file, self.scenarios.iter().map(|it| it.name()));
            json::error(format!("these packs have no scenario `{file}`; {help}"))
        })
    }
}

/// Every fault and warning in some packs and their scenarios.
#[wasm_bindgen]
pub fn check(packs: &ts::Packs) -> Result<ts::Diagnostics> {
    let packs = packs::read(packs)?;
    let sources: Vec<_> = packs.iter().flat_map(Scenario::sources).collect();
    let faults = scathe_lab::check(&packs, &packs::extensions(), sources.iter().flatten());
    let unreadable = sources.into_iter().filter_map(std::result::Result::err);
    json::write(&faults::diagnostics(
        &faults.into_iter().chain(unreadable).collect::<Diagnostics>(),
    ))
}

/// A hash as text, since a JavaScript number would lose its low bits.
pub(crate) fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
