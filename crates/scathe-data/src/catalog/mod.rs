//! The first pass of loading: every record's key and patched tree, not yet decoded.

mod files;
mod fingerprint;
mod shelf;

use std::collections::BTreeMap;

use files::{Phase, Sorter};
use shelf::Shelf;

use crate::keys::KeyTable;
use crate::pack::{load_order, redirects};
use crate::{Code, Diagnostic, Id, Keys, Node, Pack, Record, Registries, Span};

/// What a set of packs declares, once their patches are applied.
#[derive(Debug, Default)]
pub struct Catalog {
    pub(crate) registries: Registries,
    pub(crate) keys: Keys,
    /// Each record's tree, by registry and index. `None` is a record that could not be parsed.
    pub(crate) nodes: Vec<Vec<Option<Node>>>,
    pub(crate) faults: Vec<Diagnostic>,
    /// The patches that deleted records, by registry and key.
    deleted: Vec<BTreeMap<String, Span>>,
    order: Vec<usize>,
    hash: u64,
}

impl Catalog {
    /// Parses and patches `packs`. Faults are kept for [`Decoder`](crate::Decoder) to report.
    ///
    /// Packs load after those they depend on, and otherwise in the order given. All declarations
    /// come first, then every pack's `.update.ron` files, then every pack's `.final.ron` files.
    pub fn gather(packs: &[Pack], registries: Registries) -> Self {
        let mut faults = doubled_registries(&registries);
        let manifests: Vec<_> = (packs.iter())
            .map(|pack| pack.manifest().map_err(|found| faults.extend(found)).ok())
            .collect();
        // If a broken manifest's redirects are lost, every use of an old key would look wrong.
        let lost = faults.iter().any(|fault| fault.span().source().text().contains("redirects"));
        let mut order =
            load_order(&manifests, &mut faults).ok().filter(|_| !lost).unwrap_or_default();
        let redirects = redirects(manifests.iter().flatten(), &mut faults);

        let mut sorter = Sorter::new(&registries, &mut faults);
        let sorted = order.iter().try_for_each(|&pack| sorter.add(&packs[pack]));
        let (mut files, misplaced) = sorted.map(|()| sorter.finish()).unwrap_or_else(|fault| {
            // With only some of the records, every use of the rest would look wrong.
            faults.push(fault);
            order.clear();
            Default::default()
        });
        files.sort_by_key(|file| file.phase);

        let mut shelves: Vec<_> =
            registries.iter().map(|shape| Shelf::new(shape, &redirects)).collect();
        shelves.iter_mut().for_each(|shelf| shelf.declare_broken(&misplaced));
        for file in files {
            let shelf = &mut shelves[file.registry];
            if file.phase == Phase::Declare {
                shelf.declare_broken(&file.records.broken_keys);
            }
            for node in file.records.nodes {
                match file.phase {
                    Phase::Declare => shelf.declare(node, &mut faults),
                    Phase::Update | Phase::Final => shelf.patch(node, &mut faults),
                }
            }
            faults.extend(file.records.faults);
        }

        let (records, deleted): (Vec<_>, _) =
            shelves.into_iter().map(|shelf| shelf.finish(&mut faults)).unzip();
        let hash = fingerprint::content_hash(&registries, &records, &redirects);
        let mut keys = Keys { tables: Vec::new(), redirects };
        let mut nodes = Vec::new();
        for (registry, records) in registries.iter().zip(records) {
            let mut table = KeyTable::new(registry.name, hash);
            records.keys().for_each(|key| table.push(key.clone()));
            keys.tables.push(table);
            nodes.push(records.into_values().collect());
        }
        Self { registries, keys, nodes, faults, deleted, order, hash }
    }

    /// The places of the given packs, in the order in which they load. Empty if none can.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// A hash of the patched records and the redirects.
    ///
    /// Comments, layout, line ends, the order of fields and files, and which file holds a record
    /// do not move it.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The registry, key and hash of each record that a file declares.
    pub fn fingerprints(&self) -> impl Iterator<Item = (&'static str, &str, u64)> {
        self.keys.tables.iter().zip(&self.nodes).flat_map(|(table, nodes)| {
            table.keys.iter().zip(nodes).map(|(key, node)| {
                (table.registry, key.as_str(), node.as_ref().map_or(0, fingerprint::of_node))
            })
        })
    }

    /// The keys that files declare.
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// The registries that it was gathered for.
    pub fn registries(&self) -> &Registries {
        &self.registries
    }

    /// The patched tree of a declared record, unless it could not be parsed.
    pub fn node<T: Record>(&self, id: Id<T>) -> Option<&Node> {
        self.nodes[self.keys.position::<T>()?].get(id.index())?.as_ref()
    }

    pub(crate) fn deleted_at(&self, registry: &str, key: &str) -> Option<&Span> {
        self.deleted[self.registries.position(registry)?].get(key)
    }
}

fn doubled_registries(registries: &Registries) -> Vec<Diagnostic> {
    let doubled = (registries.iter().enumerate())
        .filter(|&(index, registry)| registries.position(registry.name) != Some(index));
    doubled
        .map(|(_, registry)| {
            let message = format!("two registries are called `{}`", registry.name);
            Diagnostic::error(Code::Duplicate, &Span::of_file("extensions"), message)
        })
        .collect()
}
