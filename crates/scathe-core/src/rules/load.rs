//! From packs to rules.

use std::sync::Arc;

use scathe_data::{Catalog, Decoder, Diagnostics, Node, Pack, Schema};
use scathe_expr::check_named_formulas;

use super::{CoreIds, Loaded, Records, Rules, Settings, built_in};
use crate::cues::Messages;
use crate::formulas::{Query, SubjectNames};
use crate::stats::StatGraph;
use crate::{Extensions, loot};

impl Rules {
    /// Loads the packs in `folders`, with any they depend on from the folders beside them.
    ///
    /// # Errors
    /// Every fault in them.
    #[cfg(feature = "fs")]
    pub fn load(
        folders: impl IntoIterator<Item = impl AsRef<std::path::Path>>,
    ) -> Result<Self, Diagnostics> {
        Self::load_with(folders, &Extensions::new())
    }

    /// The same, with what other crates add.
    ///
    /// # Errors
    /// Every fault in them.
    #[cfg(feature = "fs")]
    pub fn load_with(
        folders: impl IntoIterator<Item = impl AsRef<std::path::Path>>,
        extensions: &Extensions,
    ) -> Result<Self, Diagnostics> {
        let packs = Pack::read_with_dependencies(folders)
            .map_err(|fault| Diagnostics::from_iter([fault]))?;
        Self::from_packs_with(packs, extensions)
    }

    /// Loads packs that are in memory. With none, the rules are those of the built-in `core` pack.
    ///
    /// # Errors
    /// Every fault in them.
    pub fn from_packs(packs: impl IntoIterator<Item = Pack>) -> Result<Self, Diagnostics> {
        Self::from_packs_with(packs, &Extensions::new())
    }

    /// The same, with what other crates add.
    ///
    /// # Errors
    /// Every fault in them.
    pub fn from_packs_with(
        packs: impl IntoIterator<Item = Pack>,
        extensions: &Extensions,
    ) -> Result<Self, Diagnostics> {
        Self::from_packs_checking::<Node>(packs, extensions, [])
    }

    /// The same, and checks values from outside the packs as [`Rules::decode`] does, each with the
    /// names of its actors. Faults in the packs do not hide theirs.
    ///
    /// # Errors
    /// Every fault in the packs and in the values.
    pub fn from_packs_checking<'a, T: Schema>(
        packs: impl IntoIterator<Item = Pack>,
        extensions: &Extensions,
        values: impl IntoIterator<Item = (&'a Node, &'a [String])>,
    ) -> Result<Self, Diagnostics> {
        let given = [built_in::pack()].into_iter().chain(extensions.packs.iter().cloned());
        let mut packs: Vec<_> = given.chain(packs).collect();
        let catalog = Catalog::gather(&packs, Records::registries().and(&extensions.registries));
        let mut cx = Decoder::loading(&catalog);
        let messages =
            Arc::new(Messages::read(catalog.order().iter().map(|&at| &packs[at]), &mut cx));
        let extensions = Arc::new(extensions.clone());
        prepare(&mut cx, &extensions, &messages);

        check_named_formulas::<Query>(&mut cx);
        cx.decode_registries();
        let (core, graph) = (CoreIds::resolve(&mut cx), StatGraph::close(&mut cx));
        loot::check_nesting(&mut cx);
        // With no settings, loading gave up before the records, and every key would be unknown.
        let has_records = catalog.keys().declared::<Settings>().next().is_some();
        for (node, names) in values.into_iter().filter(|_| has_records) {
            *cx.shared() = SubjectNames::of(names);
            T::decode(node, &mut cx);
        }
        let mut content = cx.finish_loading()?;

        let mut records = Records::take(&mut content, &extensions);
        let stat_order = graph.link(&mut records.stats);
        let settings = content.take::<Settings>().into_iter().next();
        let (core, settings) =
            core.zip(settings).expect("a missing core record is reported as a fault");
        let (keys, warnings) = (content.keys().clone(), content.warnings().clone());
        let packs = packs.split_off(1 + extensions.packs.len());
        Ok(Self(Arc::new(Loaded {
            packs,
            records,
            core,
            settings,
            stat_order,
            keys,
            catalog,
            messages,
            extensions,
            warnings,
        })))
    }
}

/// Gives a decoder what the schemas here share.
pub(super) fn prepare(
    cx: &mut Decoder<'_>,
    extensions: &Arc<Extensions>,
    messages: &Arc<Messages>,
) {
    *cx.shared() = Arc::clone(extensions);
    *cx.shared() = Arc::clone(messages);
    Settings::read_ahead(cx);
}
