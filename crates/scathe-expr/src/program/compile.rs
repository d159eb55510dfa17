//! Flattens a tree into steps.

use super::fuse::fuse;
use super::{Form, Op, Program, STACK, Tables};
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
            tasks: vec![Task::Value(tree, 0)],
            open_jumps: Vec::new(),
            guarded: Vec::new(),
        };
        while let Some(task) = compiler.tasks.pop() {
            compiler.perform(task)?;
        }
        let Compiler { ops, queries, tables, .. } = compiler;
        let predictable = tables.sites.is_empty() && queries.iter().all(is_predictable);
        let tables = (tables != Tables::default()).then(|| Box::new(tables));
        let (form, constant) = match *ops {
            [Op::Ask(_)] => (Form::Query, 0.0),
            [Op::AskOr { .. }, Op::Jump(3), Op::Push(fallback)] => (Form::Query, fallback + 0.0),
            _ => (Form::Steps, 0.0),
        };
        Some(Self {
            form,
            constant,
            predictable,
            ops: fuse(&ops).into(),
            queries: queries.into(),
            tables,
        })
    }
}

/// Work that is still to do. A long sum is a deep tree, so it is not walked by recursion.
enum Task<Q> {
    /// Emit steps that leave the tree's value on a stack that holds this many values.
    Value(Tree<Q>, usize),
    Emit(Op),
    /// A condition is done, and the value for when it holds comes next.
    Then,
    /// The value for when the condition fails comes next.
    Otherwise,
    /// The right side of a `??` comes next, on a stack that holds this many values.
    Fallback(usize),
    /// The second of two alternatives is done.
    Join,
}

struct Compiler<Q> {
    ops: Vec<Op>,
    queries: Vec<Q>,
    tables: Tables,
    /// The next task is the last.
    tasks: Vec<Task<Q>>,
    /// The jumps whose targets are not known yet, innermost last.
    open_jumps: Vec<usize>,
    /// For each left side of a `??` that is open: the steps that ask, each with its query.
    guarded: Vec<Vec<(usize, usize)>>,
}

impl<Q: PartialEq> Compiler<Q> {
    fn perform(&mut self, task: Task<Q>) -> Option<()> {
        match task {
            Task::Value(_, STACK..) => return None,
            Task::Value(tree, depth) => self.value(tree, depth),
            Task::Emit(op) => self.ops.push(op),
            Task::Then => self.open_jump(),
            Task::Otherwise => {
                let skip_then = self.open_jumps.pop()?;
                self.open_jump();
                self.ops[skip_then] = Op::JumpUnless(self.here());
            }
            Task::Fallback(depth) => {
                self.open_jump();
                for (step, query) in self.guarded.pop()? {
                    let (query, depth) = (u16::try_from(query).ok()?, depth as u8);
                    self.ops[step] = Op::AskOr { query, depth, fallback: self.here() };
                }
            }
            Task::Join => {
                let skip_second = self.open_jumps.pop()?;
                self.ops[skip_second] = Op::Jump(self.here());
            }
        }
        Some(())
    }

    fn value(&mut self, tree: Tree<Q>, depth: usize) {
        match tree {
            Tree::Constant(value) => self.ops.push(Op::Push(value)),
            Tree::Query(query) => self.ask(query),
            Tree::Fallback(parts) => {
                let [value, fallback] = parts.map(|tree| Task::Value(tree, depth));
                self.guarded.push(Vec::new());
                self.plan([value, Task::Fallback(depth), fallback, Task::Join]);
            }
            Tree::Unary(op, x) => self.apply(Op::Unary(op), [*x], depth),
            Tree::Binary(op, operands) => self.binary(op, *operands, depth),
            Tree::Ternary(op, operands) => self.apply(Op::Ternary(op), *operands, depth),
            Tree::If(parts) => {
                let [condition, then, otherwise] = parts.map(|tree| Task::Value(tree, depth));
                self.plan([condition, Task::Then, then, Task::Otherwise, otherwise, Task::Join]);
            }
            Tree::Roll(die, site, operands) => {
                self.apply(Op::Roll(die, self.tables.sites.len() as u32), *operands, depth);
                self.tables.sites.push(site);
            }
            Tree::Curve(curve, at) => {
                self.apply(Op::Curve(self.tables.curves.len() as u32), [*at], depth);
                self.tables.curves.push(curve);
            }
        }
    }

    fn binary(&mut self, op: Binary, operands: [Tree<Q>; 2], depth: usize) {
        // Swapping the operands of `+` and `*` changes no bit.
        match (op, operands) {
            (_, [other, Tree::Constant(constant)])
            | (Binary::Add | Binary::Multiply, [Tree::Constant(constant), other]) => {
                let op = match op {
                    Binary::Add => Op::AddConstant(constant),
                    Binary::Multiply => Op::MultiplyConstant(constant),
                    Binary::Divide => Op::DivideConstant(constant),
                    op => Op::BinaryConstant(op, constant),
                };
                self.apply(op, [other], depth);
            }
            (Binary::Add, operands) => self.apply(Op::Add, operands, depth),
            (Binary::Multiply, operands) => self.apply(Op::Multiply, operands, depth),
            (op, operands) => self.apply(Op::Binary(op), operands, depth),
        }
    }

    /// Plans each operand, one above the other on the stack, and then `op`.
    fn apply<const N: usize>(&mut self, op: Op, operands: [Tree<Q>; N], depth: usize) {
        self.tasks.push(Task::Emit(op));
        let values = operands.into_iter().enumerate().map(|(n, tree)| Task::Value(tree, depth + n));
        self.tasks.extend(values.rev());
    }

    fn plan<const N: usize>(&mut self, in_order: [Task<Q>; N]) {
        self.tasks.extend(in_order.into_iter().rev());
    }

    fn ask(&mut self, query: Q) {
        let query = self.intern(query);
        if let Some(asks) = self.guarded.last_mut() {
            asks.push((self.ops.len(), query));
        }
        self.ops.push(Op::Ask(query as u32));
    }

    fn intern(&mut self, query: Q) -> usize {
        self.queries.iter().position(|known| *known == query).unwrap_or_else(|| {
            self.queries.push(query);
            self.queries.len() - 1
        })
    }

    fn open_jump(&mut self) {
        self.open_jumps.push(self.ops.len());
        self.ops.push(Op::Jump(0));
    }

    fn here(&self) -> u32 {
        self.ops.len() as u32
    }
}
