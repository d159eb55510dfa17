//! Orders things by what they depend on, and shows the loop when they cannot be ordered.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Code, Diagnostic, Span};

/// Things that depend on each other in a circle.
#[derive(Debug)]
pub struct Loop {
    /// Each member, with the place where it names the next. The last names the first.
    steps: Vec<(usize, Span)>,
}

impl Loop {
    /// The things in the loop.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().map(|&(member, _)| member)
    }

    /// Reports it as "`subject` in a loop: a -> b -> a", pointing at each step.
    pub fn diagnostic<'a>(&self, subject: &str, name: impl Fn(usize) -> &'a str) -> Diagnostic {
        let names: Vec<_> = self.members().chain(self.members().take(1)).map(&name).collect();
        let message = format!("{subject} in a loop: {}", names.join(" -> "));
        let fault = Diagnostic::error(Code::Cycle, &self.steps[0].1, message)
            .help("remove one of the links");
        self.steps.iter().zip(names.windows(2)).skip(1).fold(fault, |fault, ((_, span), pair)| {
            fault.related(span, format!("`{}` leads to `{}` here", pair[0], pair[1]))
        })
    }
}

/// Orders `0..count` so that each comes after those it needs, and finds one loop in each tangle.
///
/// `needs` holds `(dependant, needed, where it says so)`. Members of loops are in the order too.
pub fn dependency_order(count: usize, needs: &[(usize, usize, Span)]) -> (Vec<usize>, Vec<Loop>) {
    let mut graph = DiGraph::<(), &Span>::with_capacity(count, needs.len());
    for _ in 0..count {
        graph.add_node(());
    }
    for (from, to, span) in needs {
        graph.add_edge(NodeIndex::new(*from), NodeIndex::new(*to), span);
    }
    // Components come out with the needed ones first.
    let tangles = kosaraju_scc(&graph);
    let loops = tangles.iter().filter_map(|tangle| shortest_loop(&graph, tangle)).collect();
    (tangles.iter().flatten().map(|node| node.index()).collect(), loops)
}

fn shortest_loop(graph: &DiGraph<(), &Span>, tangle: &[NodeIndex]) -> Option<Loop> {
    let members: BTreeSet<_> = tangle.iter().copied().collect();
    let start = *members.first()?;
    let mut reached_from = BTreeMap::new();
    let mut frontier = VecDeque::from([start]);
    while !reached_from.contains_key(&start) {
        let node = frontier.pop_front()?;
        for next in graph.neighbors(node).filter(|next| members.contains(next)) {
            reached_from.entry(next).or_insert_with(|| {
                frontier.push_back(next);
                node
            });
        }
    }
    let mut steps = Vec::new();
    let mut node = start;
    while steps.is_empty() || node != start {
        let from = reached_from[&node];
        steps.push((from.index(), graph[graph.find_edge(from, node)?].clone()));
        node = from;
    }
    steps.reverse();
    Some(Loop { steps })
}
