//! Flattens a tree into steps.

use super::{Op, Program, STACK, Tables};
use crate::operators::Binary;
use crate::tree::Tree;

impl<Q: PartialEq> Program<Q> {
    /// `None` if the tree needs more stack than the machine has.
    pub(crate) fn compile(tree: Tree<Q>, is_predictable: impl Fn(&Q) -> bool) -> Option<Self> {
        if let Tree::Constant(value) = tree {
            return Some(Self::constant(value));
        }
        let mut compiler = Compiler {
            ops: Vec::new(),
            queries: Vec::new(),
            tables: Tables::default(),
            guarded: None,
        };
        compiler.value(tree, 0)?;
        let Compiler { ops, queries, tables, .. } = compiler;
        let predictable = tables.sites.is_empty() && queries.iter().all(is_predictable);
        let tables = (tables != Tables::default()).then(|| Box::new(tables));
        Some(Self { constant: 0.0, predictable, ops: ops.into(), queries: queries.into(), tables })
    }
}

struct Compiler<Q> {
    ops: Vec<Op>,
    queries: Vec<Q>,
    tables: Tables,
    /// On the left of a `??`: the steps that ask, each with its query.
    guarded: Option<Vec<(usize, usize)>>,
}

impl<Q: PartialEq> Compiler<Q> {
    /// Emits steps that leave the tree's value on a stack that holds `depth` values.
    fn value(&mut self, tree: Tree<Q>, depth: usize) -> Option<()> {
        if depth >= STACK {
            return None;
        }
        let op = match tree {
            Tree::Constant(value) => Op::Push(value),
            Tree::Query(query) => self.ask(query),
            Tree::Fallback(parts) => return self.fall_back(*parts, depth),
            Tree::Unary(op, x) => self.value(*x, depth).map(|()| Op::Unary(op))?,
            Tree::Binary(op, operands) => self.binary(op, *operands, depth)?,
            Tree::Ternary(op, operands) => self.each(*operands, depth).map(|()| Op::Ternary(op))?,
            Tree::If(parts) => return self.branch(*parts, depth),
            Tree::Roll(die, site, operands) => {
                self.each(*operands, depth)?;
                self.tables.sites.push(site);
                Op::Roll(die, self.tables.sites.len() as u32 - 1)
            }
            Tree::Curve(curve, at) => {
                self.value(*at, depth)?;
                self.tables.curves.push(curve);
                Op::Curve(self.tables.curves.len() as u32 - 1)
            }
        };
        self.ops.push(op);
        Some(())
    }

    fn binary(&mut self, op: Binary, operands: [Tree<Q>; 2], depth: usize) -> Option<Op> {
        // Swapping the operands of `+` and `*` changes no bit.
        let (other, constant) = match (op, operands) {
            (_, [other, Tree::Constant(constant)])
            | (Binary::Add | Binary::Multiply, [Tree::Constant(constant), other]) => {
                (other, constant)
            }
            (_, operands) => {
                self.each(operands, depth)?;
                return Some(match op {
                    Binary::Add => Op::Add,
                    Binary::Multiply => Op::Multiply,
                    op => Op::Binary(op),
                });
            }
        };
        self.value(other, depth)?;
        Some(match op {
            Binary::Add => Op::AddConstant(constant),
            Binary::Multiply => Op::MultiplyConstant(constant),
            Binary::Divide => Op::DivideConstant(constant),
            op => Op::BinaryConstant(op, constant),
        })
    }

    fn ask(&mut self, query: Q) -> Op {
        let query = self.intern(query);
        if let Some(asks) = &mut self.guarded {
            asks.push((self.ops.len(), query));
        }
        Op::Ask(query as u32)
    }

    fn fall_back(&mut self, [value, fallback]: [Tree<Q>; 2], depth: usize) -> Option<()> {
        let outer = self.guarded.replace(Vec::new());
        self.value(value, depth)?;
        let asks = std::mem::replace(&mut self.guarded, outer)?;
        let skip_fallback = self.reserve();
        for (step, query) in asks {
            let (query, depth) = (u16::try_from(query).ok()?, depth as u8);
            self.ops[step] = Op::AskOr { query, depth, fallback: self.here() };
        }
        self.value(fallback, depth)?;
        self.ops[skip_fallback] = Op::Jump(self.here());
        Some(())
    }

    fn branch(&mut self, [condition, then, otherwise]: [Tree<Q>; 3], depth: usize) -> Option<()> {
        self.value(condition, depth)?;
        let skip_then = self.reserve();
        self.value(then, depth)?;
        let skip_otherwise = self.reserve();
        self.ops[skip_then] = Op::JumpUnless(self.here());
        self.value(otherwise, depth)?;
        self.ops[skip_otherwise] = Op::Jump(self.here());
        Some(())
    }

    fn each<const N: usize>(&mut self, operands: [Tree<Q>; N], depth: usize) -> Option<()> {
        operands.into_iter().enumerate().try_for_each(|(n, tree)| self.value(tree, depth + n))
    }

    fn intern(&mut self, query: Q) -> usize {
        self.queries.iter().position(|known| *known == query).unwrap_or_else(|| {
            self.queries.push(query);
            self.queries.len() - 1
        })
    }

    /// Leaves room for a jump whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Jump(0));
        self.ops.len() - 1
    }

    fn here(&self) -> u32 {
        self.ops.len() as u32
    }
}
