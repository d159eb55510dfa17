//! Rigs: what content says of bodies.

mod def;
mod timeline;

pub(crate) use def::{RegionDef, RigDef};
pub(crate) use timeline::{BladeDef, Span, TimelineDef};

use scathe_core::{ArchetypeId, Extensions, Rules};
use scathe_data::Source;

/// Adds the registry of rigs, `data/rigs/`. Without it every body is the default one.
#[must_use]
pub fn extend(extensions: Extensions) -> Extensions {
    extensions.registry::<RigDef>()
}

/// The rig of each archetype.
#[derive(Debug)]
pub(crate) struct Rigs {
    /// The default rig, and then those of the rules.
    all: Vec<RigDef>,
    /// Each archetype's place in `all`.
    places: Vec<usize>,
}

impl Rigs {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut rigs = Self { all: vec![default_rig(rules)], places: Vec::new() };
        for rig in rules.declared::<RigDef>().filter_map(|(id, _)| rules.get(id)) {
            for archetype in &rig.archetypes {
                rigs.places.resize(rigs.places.len().max(archetype.index() + 1), 0);
                rigs.places[archetype.index()] = rigs.all.len();
            }
            rigs.all.push(rig.clone());
        }
        rigs
    }

    pub(crate) fn of(&self, archetype: ArchetypeId) -> &RigDef {
        &self.all[self.places.get(archetype.index()).copied().unwrap_or(0)]
    }
}

/// A rig with nothing written, so that the schema is the one place that holds the defaults.
fn default_rig(rules: &Rules) -> RigDef {
    let blank = scathe_data::parse(&Source::new("default rig", "()")).ok().flatten();
    blank.and_then(|it| rules.decode(&it, &[]).ok()).expect("every field of a rig has a default")
}
