//! Formulas with keys, which others use through `Ref`. They are written out where they are used.

use scathe_data::{Code, Decoder, Id, Node, Record, Schema};

use crate::Vocabulary;
use crate::lower::Lowering;
use crate::tree::Tree;
use crate::typed::Operand;

/// A condition or a number with a name, for other formulas to share.
#[derive(Debug, Schema)]
pub struct FormulaDef {
    /// The formula. What it may read depends on where it is used.
    value: Operand,
}

impl Record for FormulaDef {
    const REGISTRY: &'static str = "formulas";
    const NOUN: &'static str = "formula";
}

/// Checks every named formula on its own, so that one which nothing uses is checked too.
///
/// A load must call this: it is where loops are reported.
pub fn check_named_formulas<Q: Vocabulary>(cx: &mut Decoder<'_>) {
    for (id, _) in cx.catalog().keys().declared::<FormulaDef>() {
        let Some(value) = cx.record(id).map(|named| named.value.0.clone()) else { continue };
        let mut lowering = Lowering::<Q>::new(cx);
        lowering.refs.push(id);
        lowering.program(&value);
    }
}

impl<Q: Vocabulary> Lowering<'_, '_, Q> {
    pub(crate) fn reference(&mut self, key: &Node) -> Option<Tree<Q>> {
        let id = Id::<FormulaDef>::decode(key, self.cx);
        let value = id.and_then(|id| self.cx.catalog().node(id)?.field("value"));
        let Some((id, value)) = id.zip(value) else { return Some(self.or_placeholder(None)) };

        if let Some(start) = self.refs.iter().position(|&open| open == id) {
            return self.closes_loop(start, key);
        }
        if self.refs.len() > self.limits.ref_depth {
            let message = format!("named formulas nest more than {} deep", self.limits.ref_depth);
            return self.fail(Code::Limit, &key.span, message, "write one of them out");
        }
        self.refs.push(id);
        let mark = self.cx.mark();
        let tree = self.node(value);
        self.cx.note_since(mark, &key.span, "used here");
        self.refs.pop();
        tree
    }

    /// Every way into a loop finds it. Only the way in at its first key says so.
    fn closes_loop(&mut self, start: usize, key: &Node) -> Option<Tree<Q>> {
        let members = &self.refs[start..];
        if members.iter().min() != members.first() {
            return None;
        }
        let names: Vec<_> =
            members.iter().chain(&members[..1]).map(|&id| self.cx.key(id)).collect();
        let message = format!("formulas use each other in a loop: {}", names.join(" -> "));
        self.fail(Code::Cycle, &key.span, message, "remove one of the links")
    }
}
