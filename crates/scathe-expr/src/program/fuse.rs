//! Joins the commonest runs of steps into one step each, which changes no bit of a result.

use super::Op;
use crate::operators::Binary;

impl Op {
    fn target(&mut self) -> Option<&mut u32> {
        match self {
            Self::AskOr { fallback: target, .. }
            | Self::JumpUnless(target)
            | Self::Jump(target)
            | Self::JumpUnlessAbove { target, .. }
            | Self::JumpUnlessAsk { target, .. } => Some(target),
            _ => None,
        }
    }
}

pub(super) fn fuse(ops: &[Op]) -> Vec<Op> {
    let mut is_target = vec![false; ops.len() + 1];
    for mut op in ops.iter().copied() {
        op.target().into_iter().for_each(|&mut target| is_target[target as usize] = true);
    }

    // Where each step has gone.
    let (mut fused, mut places) = (Vec::new(), Vec::new());
    while let Some(&first) = ops.get(places.len()) {
        // No step that is jumped to can be inside another.
        let at = places.len();
        let run = 1 + (at + 1..ops.len()).take(2).take_while(|&next| !is_target[next]).count();
        let (op, length) = joined(&ops[at..at + run]).unwrap_or((first, 1));
        places.extend(std::iter::repeat_n(fused.len() as u32, length));
        fused.push(op);
    }
    places.push(fused.len() as u32);
    fused.iter_mut().filter_map(Op::target).for_each(|target| *target = places[*target as usize]);
    fused
}

/// The one step that does what the first few of `ops` do, and how many those are.
fn joined(ops: &[Op]) -> Option<(Op, usize)> {
    let [Op::Ask(query), ref rest @ ..] = *ops else { return None };
    let query = u16::try_from(query).ok()?;
    Some(match *rest {
        [Op::DivideConstant(scale), Op::AddConstant(base)] => {
            (Op::AskShare { query, scale, base }, 3)
        }
        [Op::BinaryConstant(Binary::Greater, mark), Op::JumpUnless(target)] => {
            (Op::JumpUnlessAbove { query, mark, target }, 3)
        }
        [Op::AddConstant(value), ..] => (Op::AskPlus(query, value), 2),
        [Op::JumpUnless(target), ..] => (Op::JumpUnlessAsk { query, target }, 2),
        _ => return None,
    })
}
