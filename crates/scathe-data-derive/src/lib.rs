//! The derive macro behind `scathe_data::Schema`. Its attributes are documented on that trait.

mod attributes;
mod expand;

use proc_macro::TokenStream;

/// Derives a record's description and its decoder from a struct or an enum.
#[proc_macro_derive(Schema, attributes(schema))]
pub fn derive_schema(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    expand::schema(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}
