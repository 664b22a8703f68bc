//! Moving slices to where they cost least: ahead of work whose results they drop, or behind work they repeat.

use super::weights::Layer;
use crate::layout::passage::{passage, rebuild};
use crate::layout::shuffle::typical_count;
use crate::prelude::*;
use std::collections::BTreeMap;

pub const RULES: &[Rule] = &[
    rule!(hoist_slice, Rounding, "Rows that a slice drops need not be computed."),
    rule!(slice_dense, Rounding, "Outputs of a dense layer that no slice takes need not be computed."),
];

/// For when no slice can move ahead any more.
pub const LATE_RULES: &[Rule] = &[rule!(
    split_after_transpose,
    Exact,
    "Parts of one tensor that are reshaped and transposed alike can be taken apart afterwards."
)];

/// Bounds the work for one slice.
const MAX_OPS: usize = 256;
/// How many slices may take the place of one, where that spares matrix products.
const MAX_SLICES: usize = 4;

/// The operands of `node` that hold `axis` of its result, each with its own number for it.
fn sources(node: Node, axis: usize) -> Option<Vec<(usize, usize)>> {
    let (graph, dims) = (node.view, node.ty().dims());
    match node.op {
        Op::Transpose(op) => Some(vec![(0, op.permutation[axis])]),
        Op::Reshape(_) => {
            let from = graph.ty(node.operand(0)).dims();
            let is_same =
                |&own: &usize| from[own] == dims[axis] && product(&from[..own]) == product(&dims[..axis]);
            Some(vec![(0, (0..from.len()).find(is_same)?)])
        }
        Op::LiteBatchMatmul(op) if axis + 2 == dims.len() && !op.adj_x => {
            Some(vec![(0, graph.ty(node.operand(0)).rank() - 2)])
        }
        // Slices merge, and a broadcast has nothing to spare.
        Op::Slice(_) | Op::BroadcastInDim(_) => None,
        _ => {
            let passage = passage(node).filter(|passage| !passage.along.contains(&axis))?;
            let own = |(index, axes): (usize, Axes)| {
                let own = axes.iter().position(|&each| each == axis)?;
                (graph.ty(node.operand(index)).dim(own) != 1).then_some((index, own))
            };
            Some(passage.operands.into_iter().filter_map(own).collect())
        }
    }
}

/// The ops whose results are read only by `slice` and by each other, users first, each with its sliced axis.
/// Then the number of other computed tensors that they would need a slice of.
fn only_for(slice: Node<Slice>, axis: usize) -> (Vec<(Node, usize)>, usize) {
    let (graph, mut ops) = (slice.view, Vec::new());
    let (mut reads, mut pending) = (BTreeMap::new(), vec![(slice.input(), axis)]);
    while let Some((value, axis)) = pending.pop() {
        let count = reads.entry((value, axis)).or_insert(0);
        *count += 1;
        let node = graph.producer(value).filter(|_| *count == graph.use_count(value) && ops.len() < MAX_OPS);
        if let Some(node) = node.filter(|node| node.takes_only_tensors() && node.results().len() == 1)
            && let Some(sources) = sources(node, axis)
        {
            reads.remove(&(value, axis));
            ops.push((node, axis));
            pending.extend(sources.into_iter().map(|(index, axis)| (node.operand(index), axis)));
        }
    }
    (ops, reads.keys().filter(|(value, _)| graph.constant(*value).is_none()).count())
}

fn hoist_slice(graph: View, slice: Node<Slice>) -> Outcome {
    let (from, to) = (graph.ty(slice.input()).dims(), slice.ty().dims());
    let drops_most = |&axis: &usize| to[axis] != 0 && from[axis].surely_at_least(to[axis] * 2);
    let is_single = |&axis: &usize| to[axis] == 1 && from[axis].is_symbolic();
    let axis = (0..to.len()).find(|axis| drops_most(axis) || is_single(axis)).matched()?;
    let (ops, slices) = only_for(slice, axis);
    let has = |tags: &[OpTag]| ops.iter().any(|(node, _)| tags.contains(&node.tag()));
    let spares_products = has(&[OpTag::LiteFullyConnected, OpTag::LiteBatchMatmul]);
    (spares_products || has(&[OpTag::Unary, OpTag::Binary])).matched()?;
    require!(slices <= if spares_products { MAX_SLICES } else { 1 }, "it would become {slices} slices");

    let edit = Edit::at(slice);
    let mut sliced: BTreeMap<(Value, usize), Val> = BTreeMap::new();
    let (start, count, stride) = (slice.start_indices[axis], to[axis], slice.strides[axis]);
    for &(node, axis) in ops.iter().rev() {
        let mut operands = edit.all(node.inputs());
        for (index, own) in sources(node, axis).matched()? {
            let whole = operands[index];
            operands[index] =
                *sliced.entry((whole.id, own)).or_insert_with(|| whole.stride(own, start, count, stride));
        }
        let mut dims = node.ty().dims().to_vec();
        dims[axis] = count;
        let result = match node.op {
            Op::Transpose(op) => operands[0].transpose(&op.permutation),
            Op::Reshape(_) => operands[0].reshape(dims),
            _ => {
                let along = passage(node).matched()?.along.into_iter().map(|axis| (axis, vec![axis]));
                rebuild(&edit, node, operands, &along.collect::<Vec<_>>(), &dims)
            }
        };
        sliced.insert((node.result(), axis), result);
    }
    let rest = |x, own: usize| Val::stride(x, own, slice.start_indices[own], to[own], slice.strides[own]);
    edit.replace(other_axes(to.len(), &[axis]).into_iter().fold(sliced[&(slice.input(), axis)], rest))
}

fn slice_dense(graph: View, dense: Node<lite::FullyConnected>) -> Outcome {
    let layer =
        Layer::of(dense.untyped()).filter(|_| graph.use_count(dense.result()) <= MAX_SLICES).matched()?;
    let slices: Vec<Node<Slice>> =
        graph.users(dense.result()).into_iter().map(Node::cast).collect::<Option<_>>().matched()?;
    let last = dense.ty().rank().checked_sub(1).matched()?;
    let taken: u64 = slices.iter().map(|slice| typical_count(slice.ty().dims())).sum();
    let channels: Dim = slices.iter().map(|slice| slice.ty().dim(last)).sum();
    let is_narrower = slices.iter().all(|slice| slice.ty().dim(last) != dense.ty().dim(last));
    (is_narrower && dense.ty().dim(last).surely_at_least(channels)).matched()?;
    (4 * taken <= 3 * typical_count(dense.ty().dims()) && graph.constant(dense.operand(2)).is_some())
        .matched()?;
    layer.own_weights()?;

    let edit = Edit::at(dense);
    let own_layer = |slice: &Node<Slice>| {
        let cut = |x, axis, own| {
            Val::stride(x, own, slice.start_indices[axis], slice.ty().dim(axis), slice.strides[axis])
        };
        let [input, weights, bias] = [0, 1, 2].map(|index| edit.of(dense.operand(index)));
        let ty = dense.ty().with_dims([&dense.ty().dims()[..last], &[slice.ty().dim(last)]].concat());
        let result = edit.kernel(dense.op.clone(), &[input, cut(weights, last, 0), cut(bias, last, 0)], ty);
        (slice.result(), (0..last).fold(result, |x, axis| cut(x, axis, axis)))
    };
    edit.replace_values(&slices.iter().map(own_layer).collect::<Vec<_>>())
}

/// The one axis that `slice` cuts, without a stride.
pub fn cut_axis(slice: Node<Slice>) -> Option<usize> {
    let from = slice.view.ty(slice.input());
    let mut cut = (0..from.rank()).filter(|&axis| from.dim(axis) != slice.ty().dim(axis));
    cut.next().filter(|&axis| cut.next().is_none() && slice.strides[axis] == 1)
}

/// The axis that `slice` cuts, and in their order the slices that share it out with it.
pub fn tiling(slice: Node<Slice>) -> Option<(usize, Vec<Node<Slice>>)> {
    const MAX_USERS: usize = 16;
    let (graph, axis) = (slice.view, cut_axis(slice)?);
    (2..=MAX_USERS).contains(&graph.use_count(slice.input())).then_some(())?;
    let siblings: Vec<Node<Slice>> = graph.users(slice.input()).into_iter().filter_map(Node::cast).collect();
    let (mut parts, mut next) = (Vec::new(), Dim::ZERO);
    while next != graph.ty(slice.input()).dim(axis) {
        let follows =
            |part: &&Node<Slice>| cut_axis(**part) == Some(axis) && part.start_indices[axis] == next;
        let part = *siblings.iter().find(follows).filter(|part| part.ty().dim(axis) != 0)?;
        next = next + part.ty().dim(axis);
        parts.push(part);
    }
    parts.iter().any(|part| part.id == slice.id).then_some((axis, parts))
}

// The queries, keys and values of one projection are split into heads once, and not three times.
fn split_after_transpose(graph: View, slice: Node<Slice>) -> Outcome {
    let (axis, parts) = tiling(slice).matched()?;
    let after = |part: &Node<Slice>| {
        let reshape = graph.sole_user(part.result())?.cast::<Reshape>()?;
        Some((reshape.ty().dims(), graph.sole_user(reshape.result())?.cast::<Transpose>()?))
    };
    let paths = parts.iter().map(after).collect::<Option<Vec<_>>>().matched()?;
    let (first, transpose) = paths[0];
    let outer = product(&slice.ty().dims()[..axis]);
    let heads = (0..first.len()).rfind(|&own| product(&first[..own]) == outer).matched()?;
    let is_alike = |(dims, other): &(&[Dim], Node<Transpose>)| {
        other.op == transpose.op && dims[..heads] == first[..heads] && dims[heads + 1..] == first[heads + 1..]
    };
    paths.iter().all(is_alike).matched()?;

    let edit = Edit::at(slice);
    let counts: Vec<Dim> = paths.iter().map(|(dims, _)| dims[heads]).collect();
    let dims = [&first[..heads], &[counts.iter().copied().sum()], &first[heads + 1..]].concat();
    let whole = edit.of(slice.input()).reshape(dims).transpose(&transpose.permutation);
    let results = whole.split(sorting(&transpose.permutation)[heads], &counts);
    edit.replace_values(&Vec::from_iter(paths.iter().map(|(_, last)| last.result()).zip(results)))
}
