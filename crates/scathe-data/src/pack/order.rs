//! The load order and the redirects that manifests add up to.

use std::collections::{BTreeMap, BTreeSet};

use semver::{Version, VersionReq};

use super::manifest::{Dependency, Manifest, ManifestFields};
use crate::keys::Redirects;
use crate::{Code, Diagnostic, Span, dependency_order};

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

    let mut needed_by = vec![Vec::new(); manifests.len()];
    needs.iter().for_each(|&(pack, needed, _)| needed_by[pack].push(needed));
    let mut waiting: BTreeSet<usize> = (0..manifests.len()).collect();
    let mut order = Vec::new();
    while let Some(&first) = waiting.first() {
        let ready = |&pack: &usize| !needed_by[pack].iter().any(|needed| waiting.contains(needed));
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
                    Diagnostic::error(Code::Duplicate, span, message)
                        .help("remove one of them")
                        .related(first, "the other"),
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
