//! Leaving broadcasts to the kernels that can do them for free.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(merge_broadcasts, Exact, "Two broadcasts are one, and so are a broadcast and a transpose."),
    rule!(broadcast_to_reshape, Exact, "A broadcast that repeats nothing only adds axes of size 1."),
    rule!(absorb_broadcast, Exact, "An elementwise op broadcasts its operands itself."),
    rule!(unbatch_dot, Rounding, "A product with the same constant matrix for every batch has no batch."),
];

fn merge_broadcasts(graph: View, outer: Node) -> Outcome {
    let placed = match outer.op {
        Op::BroadcastInDim(op) => op.broadcast_dimensions.clone(),
        Op::Transpose(op) => sorting(&op.permutation),
        _ => return Err(Skip::NoMatch),
    };
    let inner = graph.def::<BroadcastInDim>(outer.operand(0)).matched()?;
    let merged = BroadcastInDim { broadcast_dimensions: permuted(&placed, &inner.broadcast_dimensions) };
    let edit = Edit::at(outer);
    edit.replace(edit.add_typed(merged, &[edit.of(inner.input())], outer.ty().clone()))
}

fn broadcast_to_reshape(graph: View, broadcast: Node<BroadcastInDim>) -> Outcome {
    (graph.ty(broadcast.input()).count() == broadcast.ty().count() && broadcast.ty().count() != 0)
        .matched()?;
    let edit = Edit::at(broadcast);
    edit.replace(edit.of(broadcast.input()).align(&broadcast.broadcast_dimensions, broadcast.ty().rank()))
}

// add(x, broadcast(b))  =>  add(x, b). If no operand has the whole shape, the result is broadcast instead.
fn absorb_broadcast(graph: View, node: Node) -> Outcome {
    lets_movement_pass(node.op).matched()?;
    let wide_splat = |value: Value| graph.splat(value).is_some() && graph.ty(value).rank() > 0;
    node.inputs().any(|input| wide_splat(input) || graph.def::<BroadcastInDim>(input).is_some()).matched()?;

    let edit = Edit::at(node);
    let narrow = |input: Value| match graph.def::<BroadcastInDim>(input) {
        Some(broadcast) => {
            // Leading axes need no place: operands align at their last axis.
            let axes = &broadcast.broadcast_dimensions;
            let skipped = axes.iter().copied().min().unwrap_or(broadcast.ty().rank());
            let axes: Vec<usize> = axes.iter().map(|axis| axis - skipped).collect();
            edit.of(broadcast.input()).align(&axes, broadcast.ty().rank() - skipped)
        }
        None => match graph.constant(input).map(Weight::recipe) {
            Some(splat @ stepdown_ir::Recipe::Splat(_)) => {
                edit.constant(Weight::new(graph.ty(input).elem, [], splat.clone()))
            }
            _ => edit.of(input),
        },
    };
    edit.replace(edit.like_root(&node.inputs().map(narrow).collect::<Vec<_>>()))
}

// As PyTorch writes a dense layer whose input is not contiguous.
fn unbatch_dot(graph: View, dot: Node<DotGeneral>) -> Outcome {
    let broadcast = graph.def::<BroadcastInDim>(graph.unreshaped(dot.rhs())).matched()?;
    let (batch, matrix) = graph.ty(dot.rhs()).dims().split_last_chunk::<2>().matched()?;
    let is_leading = |axes: &Axes| !axes.is_empty() && axes.iter().copied().eq(0..batch.len());
    (is_leading(&dot.lhs_batching_dimensions) && is_leading(&dot.rhs_batching_dimensions)).matched()?;
    (graph.constant(broadcast.input()).is_some() && broadcast.ty().dims().ends_with(matrix)).matched()?;

    let edit = Edit::at(dot);
    let weights = edit.of(broadcast.input()).align(&broadcast.broadcast_dimensions, broadcast.ty().rank());
    (weights.dims() == aligned(matrix, weights.rank())).matched()?;
    let op = DotGeneral {
        lhs_contracting_dimensions: dot.lhs_contracting_dimensions.clone(),
        rhs_contracting_dimensions: dot
            .rhs_contracting_dimensions
            .iter()
            .map(|axis| axis - batch.len())
            .collect(),
        lhs_batching_dimensions: Vec::new(),
        rhs_batching_dimensions: Vec::new(),
    };
    edit.replace(edit.add_typed(op, &[edit.of(dot.lhs()), weights.reshape(*matrix)], dot.ty().clone()))
}
