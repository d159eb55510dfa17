//! `pack.ron`, and the load order and redirects that manifests add up to.

use std::collections::{BTreeMap, BTreeSet};

use semver::{Version, VersionReq};

use super::{Pack, is_manifest};
use crate::keys::{Redirects, is_namespace, key_fault};
use crate::{
    Catalog, Code, Decoder, Diagnostic, Diagnostics, Map, Node, Schema, Source, Span,
    dependency_order,
};

/// The version of the pack format that this build reads.
pub const PACK_FORMAT: u32 = 1;

/// A pack's `pack.ron`.
#[derive(Debug)]
pub struct Manifest {
    fields: ManifestFields,
    node: Node,
}

/// What a pack is and what it builds on.
#[derive(Debug, Schema)]
#[schema(name = "Pack", check = Self::check)]
struct ManifestFields {
    /// The pack's name. By custom it is also the namespace of its keys.
    id: String,
    /// Its version, as `major.minor.patch`.
    version: String,
    /// The version of the pack format it is written in.
    #[schema(min = 1)]
    format: u32,
    /// Packs that must be present. They load first.
    dependencies: Vec<Dependency>,
    /// Packs that load first if they are present.
    load_after: Vec<String>,
    /// Old keys and their new ones, or old namespaces (written `"old:"`) and their new ones.
    redirects: Map<String, String>,
}

/// A pack that another needs.
#[derive(Debug, Schema)]
struct Dependency {
    /// Its id.
    id: String,
    /// The versions that will do, such as `^1.2`.
    #[schema(default = r#""*""#)]
    version: String,
}

impl ManifestFields {
    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        let mut fault = |code, node: &Node, message: String, help: &str| {
            cx.report(Diagnostic::error(code, &node.span, message).help(help));
        };
        if !is_namespace(&self.id) {
            let help = "use lower-case letters, digits, `_` and `-`";
            fault(Code::BadKey, node.at("id"), format!("`{}` is not a pack id", self.id), help);
        }
        if Version::parse(&self.version).is_err() {
            let message = format!("`{}` is not a version", self.version);
            fault(Code::Pack, node.at("version"), message, "write three numbers, as in \"1.0.0\"");
        }
        if self.format > PACK_FORMAT {
            let message = format!(
                "this pack is in format {}, and this build reads {PACK_FORMAT}",
                self.format
            );
            fault(Code::Pack, node.at("format"), message, "use a newer Scathe");
        }
        for (index, dependency) in self.dependencies.iter().enumerate() {
            let node = node.at("dependencies").item(index);
            if !is_namespace(&dependency.id) {
                let message = format!("`{}` is not a pack id", dependency.id);
                fault(Code::BadKey, node.at("id"), message, "write the `id` from its `pack.ron`");
            }
            if VersionReq::parse(&dependency.version).is_err() {
                let message = format!("`{}` is not a range of versions", dependency.version);
                fault(Code::Pack, node.at("version"), message, "write one like \"^1.2\"");
            }
        }
        for (index, (old, new)) in self.redirects.iter().enumerate() {
            let namespace = |text: &str| text.strip_suffix(':').is_some_and(is_namespace);
            let key = |text| key_fault(text, false).is_none();
            if !(namespace(old) && namespace(new) || key(old) && key(new)) {
                let message = format!("`{old}` cannot redirect to `{new}`");
                let help = "write two keys, or two namespaces that each end in `:`";
                fault(Code::BadKey, node.at("redirects").item(index), message, help);
            }
        }
    }
}

impl Manifest {
    /// The pack's id.
    pub fn id(&self) -> &str {
        &self.fields.id
    }

    /// The ids of the packs it needs.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.fields.dependencies.iter().map(|dependency| dependency.id.as_str())
    }
}

impl Pack {
    /// Reads its `pack.ron`.
    ///
    /// # Errors
    /// If there is none, or it has faults.
    pub fn manifest(&self) -> Result<Manifest, Diagnostics> {
        let found = self.files.iter().find(|(path, _)| is_manifest(path));
        let (path, bytes) = found.ok_or_else(|| self.no_manifest())?;
        let source = Source::decode(self.shown(path), bytes)?;
        let node = crate::parse(&source)?.ok_or_else(|| self.no_manifest())?;
        let catalog = Catalog::default();
        let mut cx = Decoder::new(&catalog);
        let fields = ManifestFields::decode(&node, &mut cx);
        Ok(Manifest { fields: cx.finish(fields)?, node })
    }

    pub(super) fn no_manifest(&self) -> Diagnostic {
        let message = format!("`{}` is not a pack: its `pack.ron` is missing or empty", self.root);
        Diagnostic::error(Code::Pack, &Span::of_file(self.shown("pack.ron")), message)
            .help(format!("write Pack(id: \"game\", version: \"0.1.0\", format: {PACK_FORMAT})"))
    }
}

/// Orders packs after those they name, and otherwise as given.
///
/// `manifests` has `None` for a pack whose manifest is broken. The error is for a pack that is
/// missing or doubled, which would make every later fault a guess.
pub(crate) fn load_order(
    manifests: &[Option<Manifest>],
    faults: &mut Vec<Diagnostic>,
) -> Result<Vec<usize>, ()> {
    let readable = || manifests.iter().enumerate().filter_map(|(n, m)| Some((n, m.as_ref()?)));
    let mut complete = true;
    let mut by_id = BTreeMap::new();
    for (index, manifest) in readable() {
        if let Some((_, first)) = by_id.insert(manifest.id(), (index, manifest)) {
            let message = format!("two packs are called `{}`", manifest.id());
            let fault = Diagnostic::error(Code::Duplicate, &manifest.node.at("id").span, message);
            faults.push(fault.help("rename one").related(&first.node.at("id").span, "the other"));
            complete = false;
        }
    }

    let mut needs = Vec::new();
    for (index, manifest) in readable() {
        for (n, Dependency { id, version }) in manifest.fields.dependencies.iter().enumerate() {
            let span = &manifest.node.at("dependencies").item(n).span;
            match by_id.get(id.as_str()) {
                Some(&(needed, found)) => {
                    needs.push((index, needed, span.clone()));
                    faults.extend(version_fault(found, version, span));
                }
                None if by_id.len() < manifests.len() => {}
                None => {
                    let message = format!("the pack `{id}` is needed but not loaded");
                    let help =
                        format!("load it too, or put it beside this pack in a folder `{id}`");
                    faults.push(Diagnostic::error(Code::Pack, span, message).help(help));
                    complete = false;
                }
            }
        }
        for (n, id) in manifest.fields.load_after.iter().enumerate() {
            let span = &manifest.node.at("load_after").item(n).span;
            needs.extend(by_id.get(id.as_str()).map(|&(needed, _)| (index, needed, span.clone())));
        }
    }

    let name = |index: usize| manifests[index].as_ref().map_or("", Manifest::id);
    let (_, loops) = dependency_order(manifests.len(), &needs);
    faults.extend(loops.iter().map(|found| found.diagnostic("packs load after each other", name)));

    let mut waiting: BTreeSet<usize> = (0..manifests.len()).collect();
    let mut order = Vec::new();
    while let Some(&first) = waiting.first() {
        let ready = |&pack: &usize| !needs.iter().any(|n| n.0 == pack && waiting.contains(&n.1));
        let next = waiting.iter().copied().find(ready).unwrap_or(first);
        waiting.remove(&next);
        order.push(next);
    }
    if complete { Ok(order) } else { Err(()) }
}

fn version_fault(found: &Manifest, wanted: &str, span: &Span) -> Option<Diagnostic> {
    let ManifestFields { id, version, .. } = &found.fields;
    let fits =
        wanted == "*" || VersionReq::parse(wanted).ok()?.matches(&Version::parse(version).ok()?);
    let message = format!("the pack `{id}` is at version {version}, and {wanted} is needed");
    (!fits)
        .then(|| Diagnostic::error(Code::Pack, span, message).help("update one of the two packs"))
}

/// Every pack's redirects, less any that close a loop.
pub(crate) fn redirects<'a>(
    manifests: impl Iterator<Item = &'a Manifest>,
    faults: &mut Vec<Diagnostic>,
) -> Redirects {
    let mut links: BTreeMap<&str, (&str, &Span)> = BTreeMap::new();
    for manifest in manifests {
        for (index, (old, new)) in manifest.fields.redirects.iter().enumerate() {
            let span = &manifest.node.at("redirects").item(index).span;
            if let Some((_, first)) = links.insert(old, (new, span)).filter(|link| link.0 != new) {
                let message = format!("`{old}` is redirected to two places");
                faults.push(
                    Diagnostic::error(Code::Duplicate, span, message).related(first, "the other"),
                );
            }
        }
    }
    let olds: Vec<&str> = links.keys().copied().collect();
    let needs: Vec<_> = (links.values().enumerate())
        .filter_map(|(old, &(new, span))| Some((old, olds.binary_search(&new).ok()?, span.clone())))
        .collect();
    for found in dependency_order(olds.len(), &needs).1 {
        faults.push(found.diagnostic("keys redirect to each other", |index| olds[index]));
        for member in found.members() {
            links.remove(olds[member]);
        }
    }
    Redirects(links.into_iter().map(|(old, (new, _))| (old.to_owned(), new.to_owned())).collect())
}
