//! News is mostly the same few things over again, by other actors.

use super::{Item, SCENERY_BYTES, patch};

const PAGES: usize = 32;

/// The longest item is a patch of scenery, which is a little longer than that.
const ITEM_BYTES: usize = 2 * SCENERY_BYTES;

/// Spells each item as a patch of the last one of its length, which is usually one of its kind.
///
/// Each end of a connection keeps one. They stay equal because news is reliable and in order.
#[derive(Default)]
pub(crate) struct Phrasebook([Vec<u8>; PAGES]);

impl Phrasebook {
    pub(crate) fn put(&mut self, out: &mut Vec<u8>, item: &Item) {
        let mut bytes = Vec::new();
        if super::put(&mut bytes, item).is_some() {
            let page = bytes.len() % PAGES;
            out.push(page as u8);
            patch::write(out, &self.0[page], &bytes);
            self.0[page] = bytes;
        }
    }

    pub(crate) fn take(&mut self, input: &mut &[u8]) -> Option<Item> {
        let page = self.0.get_mut(usize::from(*input.split_off_first()?))?;
        patch::apply(input, page, ITEM_BYTES)?;
        super::take(&mut &page[..])
    }
}
