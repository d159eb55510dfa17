//! Reads `#[schema(..)]` attributes and doc comments.

use syn::meta::ParseNestedMeta;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Path};

/// What a type or a variant says about itself.
#[derive(Default)]
pub(crate) struct ItemOptions {
    pub name: Option<LitStr>,
    pub context: Option<LitStr>,
    pub check: Option<Path>,
    pub around: Option<Path>,
    pub root: Option<Path>,
    pub skip: bool,
}

impl ItemOptions {
    pub(crate) fn read(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        each_option(attributes, |name, meta| {
            match name {
                "name" => options.name = Some(meta.value()?.parse()?),
                "context" => options.context = Some(meta.value()?.parse()?),
                "check" => options.check = Some(meta.value()?.parse()?),
                "around" => options.around = Some(meta.value()?.parse()?),
                "crate" => options.root = Some(meta.value()?.parse()?),
                "skip" => options.skip = true,
                _ => return Err(meta.error("expected name, context, check, around, crate or skip")),
            }
            Ok(())
        })?;
        Ok(options)
    }
}

/// Where a field's value comes from when the content leaves it out.
#[derive(Default)]
pub(crate) enum Absent {
    /// The field's type decides.
    #[default]
    ByType,
    Required,
    RustDefault,
    Ron(LitStr),
}

/// What a field says about itself.
#[derive(Default)]
pub(crate) struct FieldOptions {
    pub name: Option<LitStr>,
    pub context: Option<LitStr>,
    pub absent: Absent,
    pub min: Option<Expr>,
    pub above: Option<Expr>,
    pub max: Option<Expr>,
    pub skip: bool,
    pub flatten: bool,
}

impl FieldOptions {
    pub(crate) fn read(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        each_option(attributes, |name, meta| {
            match name {
                "name" => options.name = Some(meta.value()?.parse()?),
                "context" => options.context = Some(meta.value()?.parse()?),
                "default" if meta.input.peek(syn::Token![=]) => {
                    options.absent = Absent::Ron(meta.value()?.parse()?);
                }
                "default" => options.absent = Absent::RustDefault,
                "required" => options.absent = Absent::Required,
                "min" => options.min = Some(meta.value()?.parse()?),
                "above" => options.above = Some(meta.value()?.parse()?),
                "max" => options.max = Some(meta.value()?.parse()?),
                "skip" => options.skip = true,
                "flatten" => options.flatten = true,
                _ => {
                    return Err(meta.error(
                        "expected name, context, default, required, min, above, max, skip or flatten",
                    ));
                }
            }
            Ok(())
        })?;
        Ok(options)
    }
}

/// Refuses any option but those `allowed`, where the others would do nothing.
pub(crate) fn allow_only(attributes: &[Attribute], allowed: &[&str]) -> syn::Result<()> {
    each_option(attributes, |name, meta| {
        if !allowed.contains(&name) {
            return Err(meta.error(format!("`{name}` has no effect here")));
        }
        if meta.input.peek(syn::Token![=]) {
            meta.value()?.parse::<Expr>()?;
        }
        Ok(())
    })
}

fn each_option(
    attributes: &[Attribute],
    mut read: impl FnMut(&str, &ParseNestedMeta) -> syn::Result<()>,
) -> syn::Result<()> {
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("schema")) {
        attribute.parse_nested_meta(|meta| read(&meta.path.require_ident()?.to_string(), &meta))?;
    }
    Ok(())
}

/// The item's doc comment, as one text.
pub(crate) fn doc(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}
