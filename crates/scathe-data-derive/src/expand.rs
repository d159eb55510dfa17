//! Writes the `Schema` implementation: a static description, and a decoder driven by it.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Fields, FieldsNamed, LitStr};

use crate::attributes::{Absent, FieldOptions, ItemOptions, doc};

/// The two halves generated for a type or a variant.
struct Generated {
    shape: TokenStream,
    decode: TokenStream,
}

pub(crate) fn schema(input: &DeriveInput) -> syn::Result<TokenStream> {
    let options = ItemOptions::read(&input.attrs)?;
    let ident = &input.ident;
    let name = match &options.name {
        Some(name) => name.value(),
        None => ident.to_string().trim_end_matches("Def").to_owned(),
    };
    let doc = doc(&input.attrs);

    let (description, shape, mut decode) = match &input.data {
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
    if let Some(context) = &options.context {
        decode = quote!(cx.in_context(#context, |cx| #decode));
    }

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

/// A struct or a struct variant. The decoder expects `shape`, `node` and `cx` in scope.
fn record(
    name: &str,
    about: &str,
    fields: &FieldsNamed,
    constructor: &TokenStream,
) -> syn::Result<Generated> {
    let (mut shapes, mut reads, mut members) = (Vec::new(), Vec::new(), Vec::new());
    let mut rest = quote!(None);
    for field in &fields.named {
        let options = FieldOptions::read(&field.attrs)?;
        let ident = field.ident.as_ref().expect("named fields have names");
        let (ty, local, index) = (&field.ty, format_ident!("read_{}", ident), shapes.len());
        if options.skip {
            members.push(quote!(#ident: ::core::default::Default::default()));
            continue;
        }
        members.push(quote!(#ident: #local?));
        if options.flatten {
            rest = quote!(Some(<#ty as data::Schema>::shape));
            reads.push(quote!(let #local = fields.rest::<#ty>(cx);));
            continue;
        }
        reads.push(match options.absent {
            Absent::RustDefault => quote!(let #local = fields.read_or_default::<#ty>(#index, cx);),
            _ => quote!(let #local = fields.read::<#ty>(#index, cx);),
        });
        shapes.push(field_shape(field, &ident.unraw().to_string(), &options));
    }
    Ok(Generated {
        shape: quote!(data::RecordShape { name: #name, doc: #about, fields: &[#(#shapes),*], rest: #rest }),
        // Every field is read before any failure returns, so that one run reports them all.
        decode: quote!(data::Fields::open(shape, node, cx).and_then(|fields| {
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
    let [min, above, max] = [&options.min, &options.above, &options.max]
        .map(|bound| optional(bound.as_ref().map(|bound| quote!((#bound) as f64))));
    quote!(data::FieldShape {
        name: #name,
        doc: #doc,
        shape: <#ty as data::Schema>::shape,
        required: #required,
        default: #default,
        context: #context,
        bounds: data::Bounds { min: #min, above: #above, max: #max },
    })
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

fn choice(name: &str, about: &str, data: &DataEnum) -> syn::Result<Generated> {
    let (mut shapes, mut arms) = (Vec::new(), Vec::new());
    for variant in &data.variants {
        let options = ItemOptions::read(&variant.attrs)?;
        if options.skip {
            continue;
        }
        let (ident, index, doc) = (&variant.ident, shapes.len(), doc(&variant.attrs));
        let name = options.name.map_or_else(|| ident.to_string(), |name| name.value());
        let (body, decode) = match &variant.fields {
            Fields::Unit => (quote!(Unit), quote!(variant.unit(cx).map(|()| Self::#ident))),
            Fields::Named(fields) => {
                let Generated { shape, decode } =
                    record(&name, &doc, fields, &quote!(Self::#ident))?;
                (quote!(Record(#shape)), quote!(variant.record().and_then(|(shape, node)| #decode)))
            }
            Fields::Unnamed(fields) => {
                let types: Vec<_> = fields.unnamed.iter().map(|field| &field.ty).collect();
                let items: Vec<_> = (0..types.len()).map(|n| format_ident!("item_{n}")).collect();
                let (ty, pattern) = match (&types[..], &items[..]) {
                    ([ty], [item]) => (quote!(#ty), quote!(#item)),
                    _ => (quote!((#(#types),*)), quote!((#(#items),*))),
                };
                (
                    quote!(Wraps(<#ty as data::Schema>::shape)),
                    quote!(variant.wrapped::<#ty>(cx).map(|#pattern| Self::#ident(#(#items),*))),
                )
            }
        };
        shapes.push(quote!(data::VariantShape { name: #name, doc: #doc, body: data::Body::#body }));
        arms.push(quote!(#index => #decode));
    }
    Ok(Generated {
        shape: quote!(data::ChoiceShape { name: #name, doc: #about, variants: &[#(#shapes),*] }),
        decode: quote!(data::Variant::open(&SHAPE, node, cx).and_then(|variant| match variant.index() {
            #(#arms,)*
            _ => None,
        })),
    })
}
