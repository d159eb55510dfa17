//! Finds the few nodes of a list that may match another, so that a long patch is not compared with
//! the whole of a long list.

use std::collections::BTreeMap;

use crate::Node;
use crate::keys::Redirects;

/// The places of nodes. Two texts can only be the same if their redirects end at one record.
pub(super) struct Index<'a> {
    redirects: &'a Redirects,
    texts: BTreeMap<String, Vec<usize>>,
    others: Vec<usize>,
    len: usize,
}

impl<'a> Index<'a> {
    pub(super) fn new<'n>(redirects: &'a Redirects, nodes: impl Iterator<Item = &'n Node>) -> Self {
        let mut index = Self { redirects, texts: BTreeMap::new(), others: Vec::new(), len: 0 };
        nodes.for_each(|node| index.push(node));
        index
    }

    /// Gives `node` the next place.
    pub(super) fn push(&mut self, node: &Node) {
        match self.record_of(node) {
            Some(record) => self.texts.entry(record).or_default().push(self.len),
            None => self.others.push(self.len),
        }
        self.len += 1;
    }

    /// The place of every node that may match `node`, in no order.
    pub(super) fn near(&self, node: &Node) -> Vec<usize> {
        let Some(record) = self.record_of(node) else { return (0..self.len).collect() };
        self.texts.get(&record).into_iter().flatten().chain(&self.others).copied().collect()
    }

    fn record_of(&self, node: &Node) -> Option<String> {
        Some(self.redirects.last(node.as_str()?.split('#').next()?))
    }
}
