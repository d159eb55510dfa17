//! Lists of contacts that are reused, so that a search allocates nothing once a fight is warm.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use super::Contact;

thread_local! {
    // Searches nest, and run behind a shared borrow of the world, so the spares cannot live in it.
    static SPARE: RefCell<Vec<Vec<Contact>>> = const { RefCell::new(Vec::new()) };
}

/// An empty list that goes back to the spares when it is dropped.
pub(crate) struct Found(Vec<Contact>);

impl Found {
    pub(crate) fn new() -> Self {
        Self(SPARE.with_borrow_mut(Vec::pop).unwrap_or_default())
    }
}

impl Drop for Found {
    fn drop(&mut self) {
        self.0.clear();
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.0)));
    }
}

impl Deref for Found {
    type Target = Vec<Contact>;

    fn deref(&self) -> &Vec<Contact> {
        &self.0
    }
}

impl DerefMut for Found {
    fn deref_mut(&mut self) -> &mut Vec<Contact> {
        &mut self.0
    }
}
