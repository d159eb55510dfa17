//! Writes the `Schema` implementation: a static description, and a decoder driven by it.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Fields, FieldsNamed, FieldsUnnamed, LitStr};

use crate::attributes::{Absent, FieldOptions, ItemOptions, allow_only, doc};

/// The two halves generated for a type or a variant.
struct Generated {
    shape: TokenStream,
    decode: TokenStream,
}

pub(crate) fn schema(input: &DeriveInput) -> syn::Result<TokenStream> {
    let options = ItemOptions::read(&input.attrs)?;
    allow_only(&input.attrs, &["name", "context", "check", "around", "crate"])?;
    if !input.generics.params.is_empty() {
        let message = "a derived schema is one static description, so its type cannot be generic";
        return Err(syn::Error::new_spanned(&input.generics, message));
    }
    let ident = &input.ident;
    let own_name = ident.to_string();
    let name = match &options.name {
        Some(name) => name.value(),
        None => own_name.strip_suffix("Def").unwrap_or(&own_name).to_owned(),
    };
    let doc = doc(&input.attrs);

    let (description, shape, decode) = match &input.data {
        Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) => {
            let Generated { shape, decode } = record(&name, &doc, fields, &quote!(Self))?;
            (
                quote!(static SHAPE: data::RecordShape = #shape;),
                quote!(data::Shape::Record(&SHAPE)),
                quote!({ let shape = &SHAPE; #decode }),
            )
        }
        Data::Enum(variants) => {
            let Generated { shape, decode } = choice(&name, &doc, variants)?;
            (
                quote!(static SHAPE: data::ChoiceShape = #shape;),
                quote!(data::Shape::Choice(&SHAPE)),
                decode,
            )
        }
        _ => {
            let message = "a schema is derived from an enum or a struct with named fields";
            return Err(syn::Error::new_spanned(ident, message));
        }
    };

    let description = spell_out_self(description, ident);
    let decode = with_hooks(decode, &options);
    let root = options.root.map_or_else(|| quote!(::scathe_data), ToTokens::into_token_stream);
    Ok(quote! {
        const _: () = {
            use #root as data;
            #description
            #[automatically_derived]
            impl data::Schema for #ident {
                fn shape() -> data::Shape {
                    #shape
                }
                fn decode(node: &data::Node, cx: &mut data::Decoder<'_>) -> Option<Self> {
                    #decode
                }
            }
        };
    })
}

/// The description is a static item, where `Self` means nothing.
fn spell_out_self(tokens: TokenStream, ident: &Ident) -> TokenStream {
    let spell = |token| match token {
        TokenTree::Ident(word) if word == "Self" => ident.clone().into(),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), spell_out_self(group.stream(), ident)).into()
        }
        other => other,
    };
    tokens.into_iter().map(spell).collect()
}

fn with_hooks(mut decode: TokenStream, options: &ItemOptions) -> TokenStream {
    if let Some(check) = &options.check {
        decode = quote!({
            let mut value: Self = #decode?;
            #check(&mut value, node, cx);
            Some(value)
        });
    }
    if let Some(around) = &options.around {
        decode = quote!(#around(node, cx, |node, cx| #decode));
    }
    in_context(decode, options.context.as_ref())
}

fn in_context(decode: TokenStream, context: Option<&LitStr>) -> TokenStream {
    match context {
        Some(context) => quote!(cx.in_context(#context, |cx| #decode)),
        None => decode,
    }
}

/// A struct or a struct variant. The decoder expects `shape`, `node` and `cx` in scope.
fn record(
    name: &str,
    about: &str,
    fields: &FieldsNamed,
    constructor: &TokenStream,
) -> syn::Result<Generated> {
    let (mut shapes, mut reads, mut members) = (Vec::new(), Vec::new(), Vec::new());
    let mut rest = None;
    for field in &fields.named {
        let options = FieldOptions::read(&field.attrs)?;
        let ident = field.ident.as_ref().expect("named fields have names");
        let (ty, local, index) = (&field.ty, format_ident!("read_{}", members.len()), shapes.len());
        if options.skip {
            allow_only(&field.attrs, &["skip"])?;
            members.push(quote!(#ident: ::core::default::Default::default()));
            continue;
        }
        members.push(quote!(#ident: #local?));
        if options.flatten {
            allow_only(&field.attrs, &["flatten", "context"])?;
            if rest.replace(quote!(<#ty as data::Schema>::shape)).is_some() {
                return Err(syn::Error::new_spanned(ident, "only one field can be flattened"));
            }
            // It goes first, since it is what finds a misspelling of one of the others.
            let read = in_context(quote!(fields.rest::<#ty>(cx)), options.context.as_ref());
            reads.insert(0, quote!(let #local = #read;));
            continue;
        }
        reads.push(match options.absent {
            Absent::RustDefault => quote!(let #local = fields.read_or_default::<#ty>(#index, cx);),
            _ => quote!(let #local = fields.read::<#ty>(#index, cx);),
        });
        shapes.push(field_shape(field, &ident.unraw().to_string(), &options));
    }
    let rest = optional(rest);
    Ok(Generated {
        shape: quote!(data::RecordShape::derived(#name, #about, &[#(#shapes),*], #rest)),
        // Every field is read before any failure returns, so that one run reports them all.
        decode: quote!(data::Fields::open(shape, node, cx).and_then(|mut fields| {
            #(#reads)*
            Some(#constructor { #(#members),* })
        })),
    })
}

fn field_shape(field: &syn::Field, ident: &str, options: &FieldOptions) -> TokenStream {
    let ty = &field.ty;
    let name = options.name.as_ref().map_or_else(|| ident.to_owned(), LitStr::value);
    let doc = doc(&field.attrs);
    let (required, default) = match &options.absent {
        Absent::ByType => (quote!(!<#ty as data::Schema>::OPTIONAL), quote!(None)),
        Absent::Required => (quote!(true), quote!(None)),
        Absent::RustDefault => (quote!(false), quote!(None)),
        Absent::Ron(text) => (quote!(false), quote!(Some(#text))),
    };
    let context = optional(options.context.as_ref());
    let bounds = bounds(options);
    quote!(data::FieldShape::derived(
        #name, #doc, <#ty as data::Schema>::shape, #required, #default, #context, #bounds,
    ))
}

fn bounds(options: &FieldOptions) -> TokenStream {
    let [min, above, max] = [&options.min, &options.above, &options.max]
        .map(|bound| optional(bound.as_ref().map(|bound| quote!((#bound) as f64))));
    quote!(data::Bounds::derived(#min, #above, #max))
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

fn choice(name: &str, about: &str, data: &DataEnum) -> syn::Result<Generated> {
    let (mut shapes, mut arms) = (Vec::new(), Vec::new());
    for variant in &data.variants {
        let options = ItemOptions::read(&variant.attrs)?;
        allow_only(&variant.attrs, &["name", "context", "check", "around", "skip"])?;
        if options.skip {
            continue;
        }
        let (ident, index, doc) = (&variant.ident, shapes.len(), doc(&variant.attrs));
        let name = options.name.as_ref().map_or_else(|| ident.to_string(), LitStr::value);
        let (body, decode) = match &variant.fields {
            Fields::Unit => (quote!(Unit), quote!(variant.unit(node, cx).map(|()| Self::#ident))),
            Fields::Named(fields) => {
                let Generated { shape, decode } =
                    record(&name, &doc, fields, &quote!(Self::#ident))?;
                (quote!(Record(#shape)), quote!(variant.record().and_then(|shape| #decode)))
            }
            Fields::Unnamed(fields) => {
                let Generated { shape, decode } = wrapper(ident, fields)?;
                (quote!(Wraps(#shape)), decode)
            }
        };
        let decode = with_hooks(decode, &options);
        shapes.push(quote!(data::VariantShape::derived(#name, #doc, data::Body::#body)));
        arms.push(quote!(#index => #decode));
    }
    Ok(Generated {
        shape: quote!(data::ChoiceShape::derived(#name, #about, &[#(#shapes),*])),
        decode: quote!(data::Variant::open(&SHAPE, node, cx).and_then(|variant| match variant.index() {
            #(#arms,)*
            _ => None,
        })),
    })
}

/// A variant with fields that have no names. Several are read as one tuple.
fn wrapper(ident: &Ident, fields: &FieldsUnnamed) -> syn::Result<Generated> {
    let types: Vec<_> = fields.unnamed.iter().map(|field| &field.ty).collect();
    let items: Vec<_> = (0..types.len()).map(|n| format_ident!("item_{n}")).collect();
    let (ty, pattern, allowed) = match (&types[..], &items[..]) {
        ([ty], [item]) => (quote!(#ty), quote!(#item), &["context", "min", "above", "max"][..]),
        _ => (quote!((#(#types),*)), quote!((#(#items),*)), &[][..]),
    };
    let mut options = FieldOptions::default();
    for field in &fields.unnamed {
        options = FieldOptions::read(&field.attrs)?;
        allow_only(&field.attrs, allowed)?;
    }
    let bounds = bounds(&options);
    let read = quote!(variant.wrapped::<#ty>(node, #bounds, cx));
    let read = in_context(read, options.context.as_ref());
    Ok(Generated {
        shape: quote!(<#ty as data::Schema>::shape),
        decode: quote!(#read.map(|#pattern| Self::#ident(#(#items),*))),
    })
}
