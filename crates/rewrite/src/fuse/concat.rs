//! Doing once, after a concatenation, what was done to each of its parts.

use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    hoist_out_of_concatenation,
    Exact,
    "The same elementwise op on every part can be done once, on the whole."
)];

// concat(f(a, c), f(b, c))  =>  f(concat(a, b), c)
fn hoist_out_of_concatenation(graph: View, concat: Node<Concatenate>) -> Outcome {
    let parts = concat.inputs().map(|part| graph.producer(part)).collect::<Option<Vec<_>>>().matched()?;
    let first = parts[0];
    (parts.len() > 1
        && matches!(first.op, Op::Unary(_) | Op::Binary(_))
        && parts.iter().all(|part| part.op == first.op))
    .matched()?;
    let is_shared = |part: &Node| {
        let (own, other) = (part.operand(1), first.operand(1));
        let along_axis = aligned(graph.ty(own).dims(), concat.ty().rank())[concat.dimension];
        along_axis == 1
            && (own == other || graph.constant(own).is_some() && graph.constant(own) == graph.constant(other))
    };
    let is_whole =
        |part: &Node| *graph.ty(part.operand(0)) == part.ty().with_elem(graph.ty(first.operand(0)).elem);
    parts.iter().all(|part| is_whole(part) && (part.inputs().len() == 1 || is_shared(part))).matched()?;
    require!(parts.iter().all(|part| graph.use_count(part.result()) == 1), "a part has other users");
    let is_free = |part: &Node| super::activation::would_fuse(*part);
    require!(!parts.iter().any(is_free), "a part's op costs nothing where it is, as a fused activation");

    let edit = Edit::at(concat);
    let mut operands = edit.all(first.inputs());
    operands[0] = Val::concat(&edit.all(parts.iter().map(|part| part.operand(0))), concat.dimension);
    edit.replace(edit.add(first.op.clone(), &operands))
}
