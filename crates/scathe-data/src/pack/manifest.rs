//! `pack.ron`: what a pack is and what it builds on.

use semver::{Version, VersionReq};

use super::{Pack, is_manifest};
use crate::keys::{is_namespace, key_fault};
use crate::{Catalog, Code, Decoder, Diagnostic, Diagnostics, Map, Node, Schema, Source, Span};

/// The version of the pack format that this build reads.
pub const PACK_FORMAT: u32 = 1;

/// A pack's `pack.ron`.
#[derive(Debug)]
pub struct Manifest {
    pub(super) fields: ManifestFields,
    pub(super) node: Node,
}

/// What a pack is and what it builds on.
#[derive(Debug, Schema)]
#[schema(name = "Pack", check = Self::check)]
pub(super) struct ManifestFields {
    /// The pack's name. By custom it is also the namespace of its keys.
    pub(super) id: String,
    /// Its version, as `major.minor.patch`.
    pub(super) version: String,
    /// The version of the pack format it is written in.
    #[schema(min = 1)]
    format: u32,
    /// Packs that must be present. They load first.
    pub(super) dependencies: Vec<Dependency>,
    /// Packs that load first if they are present.
    pub(super) load_after: Vec<String>,
    /// Old keys and their new ones, or old namespaces (written `"old:"`) and their new ones.
    pub(super) redirects: Map<String, String>,
}

/// A pack that another needs.
#[derive(Debug, Schema)]
pub(super) struct Dependency {
    /// Its id.
    pub(super) id: String,
    /// The versions that will do, such as `^1.2`.
    #[schema(default = r#""*""#)]
    pub(super) version: String,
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
