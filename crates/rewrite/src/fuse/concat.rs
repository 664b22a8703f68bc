//! Concatenations of fewer parts, and with less done to each.

use super::slices::tiling;
use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    hoist_out_of_concatenation,
    Exact,
    "The same elementwise op on every part can be done once, on the whole."
)];

/// For when no slice can look through a concatenation any more.
pub const LATE_RULES: &[Rule] = &[rule!(
    join_fewer_parts,
    Exact,
    "Parts of a concatenation that lie together in another tensor already are taken from there."
)];

/// Bounds the work for one concatenation.
const MAX_PARTS: usize = 64;

/// A tensor that holds the first of `parts` and some after it, joined along `axis`, and how many those are.
fn holding(graph: View, parts: &[Value], axis: usize) -> Option<(Value, usize)> {
    if let Some((cut, slices)) = graph.def::<Slice>(parts[0]).and_then(tiling)
        && cut == axis
        && parts.iter().copied().take(slices.len()).eq(slices.iter().map(|slice| slice.result()))
    {
        return Some((slices[0].input(), slices.len()));
    }
    let is_start = |other: &Node<Concatenate>| {
        let count = other.inputs().len();
        other.dimension == axis
            && (2..parts.len()).contains(&count)
            && other.inputs().eq(parts[..count].iter().copied())
    };
    (graph.use_count(parts[0]) <= MAX_PARTS).then_some(())?;
    let other = graph.users(parts[0]).into_iter().filter_map(Node::cast).find(is_start)?;
    Some((other.result(), other.inputs().len()))
}

// As in a DenseNet, where each layer reads what the last one did and a little more.
fn join_fewer_parts(graph: View, concat: Node<Concatenate>) -> Outcome {
    let mut parts = concat.operands();
    (parts.len() <= MAX_PARTS && concat.ty().count() != 0).matched()?;
    while let Some((whole, count)) = holding(graph, &parts, concat.dimension).filter(|&(_, count)| count > 1)
    {
        parts.drain(1..count);
        parts[0] = whole;
    }
    (parts.len() < concat.inputs().len()).matched()?;
    let edit = Edit::at(concat);
    edit.replace(Val::concat(&edit.all(parts), concat.dimension))
}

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
