//! Formulas with keys, which others use through `Ref`. They are written out where they are used.

use scathe_data::{Code, Decoder, Id, Node, Record, Schema, Span};

use crate::Vocabulary;
use crate::lower::Lowering;
use crate::tree::Tree;
use crate::typed::Operand;

/// A condition or a number with a name, for other formulas to share.
#[derive(Debug, Schema)]
pub struct FormulaDef {
    /// The formula. What it may read depends on where it is used.
    #[schema(name = "value")]
    _value: Operand,
}

impl Record for FormulaDef {
    const REGISTRY: &'static str = "formulas";
    const NOUN: &'static str = "formula";
}

/// A named formula that is being written out.
pub(crate) struct Use {
    id: Id<FormulaDef>,
    /// Where it is named, unless it is being checked on its own.
    pub at: Option<Span>,
}

/// Checks every named formula on its own, so that one which nothing uses is checked too.
///
/// A load should call this once, outside any context.
pub fn check_named_formulas<Q: Vocabulary>(cx: &mut Decoder<'_>) {
    for (id, _) in cx.catalog().keys().declared::<FormulaDef>() {
        let Some(value) = written(id, cx) else { continue };
        let mut lowering = Lowering::<Q>::new(cx);
        lowering.refs.push(Use { id, at: None });
        lowering.program(value);
    }
}

fn written<'a>(id: Id<FormulaDef>, cx: &Decoder<'a>) -> Option<&'a Node> {
    cx.catalog().node(id)?.field("value")
}

impl<Q: Vocabulary> Lowering<'_, '_, Q> {
    pub(crate) fn reference(&mut self, key: &Node) -> Option<Tree<Q>> {
        let id = Id::<FormulaDef>::decode(key, self.cx);
        let Some((id, value)) = id.and_then(|id| Some((id, written(id, self.cx)?))) else {
            return Some(self.or_placeholder(None));
        };
        if let Some(start) = self.refs.iter().position(|open| open.id == id) {
            return self.closes_loop(start, key);
        }
        if self.refs.len() >= self.limits.ref_depth {
            let message = format!("named formulas nest more than {} deep", self.limits.ref_depth);
            return self.fail(Code::Limit, &key.span, message, "write one of them out");
        }
        self.refs.push(Use { id, at: Some(key.span.clone()) });
        let tree = self.node(value);
        self.refs.pop();
        tree
    }

    /// Every way into a loop reports it in the same words and place, so that it is shown once.
    fn closes_loop(&mut self, start: usize, key: &Node) -> Option<Tree<Q>> {
        let members = &self.refs[start..];
        let (first, least) = members.iter().enumerate().min_by_key(|(_, member)| member.id)?;
        let span = least.at.as_ref().filter(|_| first > 0).unwrap_or(&key.span).clone();
        let circle = members.iter().cycle().skip(first).take(members.len() + 1);
        let names: Vec<_> = circle.map(|member| self.cx.key(member.id)).collect();
        let message = format!("formulas use each other in a loop: {}", names.join(" -> "));
        self.fail(Code::Cycle, &span, message, "remove one of the links")
    }
}
