//! `scathe docs`: the reference, from the schemas that check packs.

mod page;
mod types;

use scathe::{Extensions, Rules};

use crate::console::{Console, Failure, Outcome, Status};
use page::Page;
pub(crate) use types::text_fields;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A type such as `Stacking`, or a folder such as `effects` [default: everything]
    name: Option<String>,
}

pub(crate) fn run(
    arguments: &Arguments,
    extensions: &Extensions,
    console: &mut Console<'_>,
) -> Outcome {
    let page = Page::new(Rules::from_packs_with([], extensions)?.registries());
    let text = match &arguments.name {
        None => page.whole(),
        Some(name) => page.about(name).ok_or_else(|| {
            let help = scathe::data::hint(name, page.names());
            Failure::Misuse(format!("no type or folder is called `{name}`; {help}"))
        })?,
    };
    console.print(text.trim_end());
    Ok(Status::Success)
}
