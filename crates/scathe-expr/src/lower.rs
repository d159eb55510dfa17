//! What both notations share while a formula is read: limits, context checks and random sites.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use scathe_data::{Code, Decoder, Diagnostic, Id, Node, Schema, Span, Value};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::named::Use;
use crate::operators::{Binary, Die};
use crate::tree::Tree;
use crate::{CHANCE, CurveDef, Program, Vocabulary};

/// How deep brackets, records and named formulas may nest, all counted together.
const MAX_NESTING: usize = 96;

/// The most that [`Limits::nodes`] can allow. Trees are dropped by recursion.
const MAX_NODES: usize = 1024;

/// Bounds on the size of one formula. Set them through [`Decoder::shared`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The most values and operations, with named formulas written out. Above 1,024 it reads as that.
    pub nodes: usize,
    /// The longest chain of named formulas that use each other.
    pub ref_depth: usize,
}

impl Limits {
    /// Other limits than the usual ones.
    pub const fn new(nodes: usize, ref_depth: usize) -> Self {
        Self { nodes, ref_depth }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(512, 16)
    }
}

/// The state of lowering one formula.
///
/// A fault stands in a placeholder for what it spoils, so that one run finds every fault. `None`
/// gives up on the rest of a string, or on the whole formula at a limit or a loop.
pub(crate) struct Lowering<'c, 'a, Q> {
    pub cx: &'c mut Decoder<'a>,
    pub limits: Limits,
    /// The named formulas being written out, outermost first.
    pub refs: Vec<Use>,
    spoiled: bool,
    abandoned: bool,
    nodes: usize,
    nesting: usize,
    rolls: u64,
    vocabulary: PhantomData<Q>,
}

impl<'c, 'a, Q: Vocabulary> Lowering<'c, 'a, Q> {
    pub(crate) fn new(cx: &'c mut Decoder<'a>) -> Self {
        let limits: Limits = *cx.shared();
        Self {
            limits: Limits { nodes: limits.nodes.min(MAX_NODES), ..limits },
            cx,
            refs: Vec::new(),
            spoiled: false,
            abandoned: false,
            nodes: 0,
            nesting: 0,
            rolls: 0,
            vocabulary: PhantomData,
        }
    }

    pub(crate) fn program(mut self, node: &Node) -> Option<Program<Q>> {
        let tree = self.node(node).filter(|_| !self.spoiled)?;
        Program::compile(tree, |query| query.is_predictable(self.cx))
            .or_else(|| self.too_deep(&node.span))
    }

    pub(crate) fn node(&mut self, node: &Node) -> Option<Tree<Q>> {
        self.count(&node.span)?;
        self.descend(&node.span)?;
        let tree = match &node.value {
            Value::Bool(value) => Some(Tree::Constant(f32::from(*value))),
            Value::Number(_) => f32::decode(node, self.cx).map(Tree::Constant),
            Value::Text(text) => self.shorthand(text),
            _ => self.typed(node),
        };
        self.ascend();
        (!self.abandoned).then(|| self.or_placeholder(tree))
    }

    pub(crate) fn or_placeholder(&mut self, tree: Option<Tree<Q>>) -> Tree<Q> {
        self.spoiled |= tree.is_none();
        tree.unwrap_or(Tree::FALSE)
    }

    pub(crate) fn fail<T>(
        &mut self,
        code: Code,
        span: &Span,
        message: String,
        help: &str,
    ) -> Option<T> {
        self.abandoned |= matches!(code, Code::Limit | Code::Cycle);
        self.spoiled = true;
        let fault = Diagnostic::error(code, span, message).help(help);
        // A named formula may be within the limits on its own.
        let used_at = self.used_at().filter(|_| code == Code::Limit);
        self.cx
            .report(used_at.into_iter().fold(fault, |fault, at| fault.related(&at, "used here")));
        None
    }

    /// Where the outermost named formula is used, while one is being written out.
    fn used_at(&self) -> Option<Span> {
        self.refs.first()?.at.clone()
    }

    /// Counts one more node against the limit.
    pub(crate) fn count(&mut self, span: &Span) -> Option<()> {
        self.nodes += 1;
        if self.nodes <= self.limits.nodes {
            return Some(());
        }
        let message = format!("this formula has more than {} nodes", self.limits.nodes);
        self.fail(
            Code::Limit,
            span,
            message,
            "shorten it, named formulas included, or raise `sizes.formula_nodes` in the settings",
        )
    }

    /// Goes one level deeper, if the limit allows. Pair it with [`Self::ascend`].
    pub(crate) fn descend(&mut self, span: &Span) -> Option<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING { self.too_deep(span) } else { Some(()) }
    }

    pub(crate) fn ascend(&mut self) {
        self.nesting -= 1;
    }

    fn too_deep<T>(&mut self, span: &Span) -> Option<T> {
        self.fail(Code::Limit, span, "this formula nests too deep".to_owned(), "split it up")
    }

    /// Admits a query written at `span`, if its context has what it needs.
    pub(crate) fn query(&mut self, query: Option<Q>, span: &Span) -> Tree<Q> {
        let Some(query) = query else { return self.or_placeholder(None) };
        let mut needs = Vec::new();
        query.needs(&mut |need| needs.push(need));
        if needs.into_iter().all(|need| self.require(need, span)) {
            query.used(span, self.cx);
        }
        Tree::Query(query)
    }

    fn require(&mut self, need: &str, span: &Span) -> bool {
        let context = Q::CONTEXTS.iter().find(|context| context.name == self.cx.context());
        let Some(context) = context.filter(|context| !context.provides.contains(&need)) else {
            return true;
        };
        let message = format!("a formula {} cannot read {need}", context.place);
        let help = match context.provides {
            [] => "it can only be a constant".to_owned(),
            provided => format!("it can read {}", provided.join(", ")),
        };
        // A named formula is not at fault for where it is used.
        let used_at = self.used_at();
        let fault =
            Diagnostic::error(Code::OutOfContext, used_at.as_ref().unwrap_or(span), message)
                .help(help);
        self.cx.report(if used_at.is_some() {
            fault.related(span, "it is read here")
        } else {
            fault
        });
        self.spoiled = true;
        false
    }

    /// Dice, at a site that depends only on the record's key and the place in it.
    pub(crate) fn roll(
        &mut self,
        die: Die,
        count_and_bounds: [Tree<Q>; 3],
        span: &Span,
    ) -> Tree<Q> {
        self.require(CHANCE, span);
        self.rolls += 1;
        let site = xxh3_64_with_seed(self.cx.path().as_bytes(), self.rolls);
        Tree::Roll(die, site, Box::new(count_and_bounds))
    }

    pub(crate) fn chance(&mut self, probability: Tree<Q>, span: &Span) -> Tree<Q> {
        let draw = self.roll(Die::Real, [Tree::TRUE, Tree::FALSE, Tree::TRUE], span);
        Tree::binary(Binary::Less, draw, probability)
    }

    pub(crate) fn curve(&mut self, key: &Node, at: Tree<Q>) -> Tree<Q> {
        let curve = Id::decode(key, self.cx).and_then(|id| shared_curve(id, self.cx));
        self.or_placeholder(curve.map(|curve| Tree::curve(curve, at)))
    }
}

/// The curves that formulas have used so far.
#[derive(Default)]
struct Curves(BTreeMap<Id<CurveDef>, Option<Arc<CurveDef>>>);

/// One copy of a curve for all its formulas, whether or not its registry is decoded yet.
fn shared_curve(id: Id<CurveDef>, cx: &mut Decoder<'_>) -> Option<Arc<CurveDef>> {
    if let Some(known) = cx.shared::<Curves>().0.get(&id) {
        return known.clone();
    }
    let curve = CurveDef::decode(cx.catalog().node(id)?, cx).map(Arc::new);
    cx.shared::<Curves>().0.insert(id, curve.clone());
    curve
}
