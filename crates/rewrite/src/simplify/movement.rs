//! Merging and dropping ops that only move data.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(remove_identity, Exact, "An op that gives its operand back can go."),
    rule!(merge_reshapes, Exact, "Two reshapes are one."),
    rule!(merge_transposes, Exact, "Two transposes are one."),
    rule!(transpose_to_reshape, Exact, "A transpose that moves only axes of size 1 is a reshape."),
    rule!(merge_slices, Exact, "A slice of a slice is one slice."),
    rule!(
        slice_of_concatenation,
        Exact,
        "A slice within one part of a concatenation is a slice of that part."
    ),
    rule!(merge_pads, Exact, "Two paddings with the same value are one."),
];

fn remove_identity(graph: View, node: Node) -> Outcome {
    let keeps_order = match node.op {
        Op::Reshape(_) | Op::Convert(_) | Op::BitcastConvert(_) | Op::DynamicSlice(_) | Op::Slice(_) => true,
        Op::Concatenate(_) => node.inputs().len() == 1,
        Op::Transpose(op) => op.permutation.is_sorted(),
        Op::BroadcastInDim(op) => op.broadcast_dimensions.is_sorted(),
        Op::Reverse(op) => op.dimensions.iter().all(|&axis| node.ty().dim(axis) == 1),
        Op::Pad(op) => op.edge_padding_low.iter().chain(&op.edge_padding_high).all(|&amount| amount == 0),
        Op::DynamicUpdateSlice(_) => true,
        _ => false,
    };
    keeps_order.matched()?;
    let kept = node.operand(usize::from(matches!(node.op, Op::DynamicUpdateSlice(_))));
    (graph.ty(kept) == node.ty()).matched()?;
    let edit = Edit::at(node);
    edit.replace(edit.of(kept))
}

fn merge_reshapes(graph: View, outer: Node<Reshape>) -> Outcome {
    let inner = graph.def::<Reshape>(outer.input()).matched()?;
    let edit = Edit::at(outer);
    edit.replace(edit.of(inner.input()).reshape(outer.ty().dims().to_vec()))
}

fn merge_transposes(graph: View, outer: Node<Transpose>) -> Outcome {
    let inner = graph.def::<Transpose>(outer.input()).matched()?;
    let edit = Edit::at(outer);
    edit.replace(edit.of(inner.input()).transpose(&permuted(&inner.permutation, &outer.permutation)))
}

fn transpose_to_reshape(graph: View, transpose: Node<Transpose>) -> Outcome {
    moves_only_units(graph.ty(transpose.input()).dims(), &transpose.permutation).matched()?;
    let edit = Edit::at(transpose);
    edit.replace(edit.of(transpose.input()).reshape(transpose.ty().dims().to_vec()))
}

fn merge_slices(graph: View, outer: Node<Slice>) -> Outcome {
    let inner = graph.def::<Slice>(outer.input()).matched()?;
    (outer.ty().count() != 0).matched()?;
    let mut merged = outer.op.clone();
    for (axis, &count) in outer.ty().dims().iter().enumerate() {
        let start = inner.start_indices[axis] + outer.start_indices[axis] * inner.strides[axis];
        let stride = if count == 1 { 1 } else { inner.strides[axis].saturating_mul(outer.strides[axis]) };
        (merged.start_indices[axis], merged.strides[axis]) = (start, stride);
        merged.limit_indices[axis] = start + (count - 1) * stride + 1;
    }
    let edit = Edit::at(outer);
    edit.replace(edit.add(merged, &[edit.of(inner.input())]))
}

fn slice_of_concatenation(graph: View, slice: Node<Slice>) -> Outcome {
    const MAX_PARTS: usize = 64;
    let concat = graph.def::<Concatenate>(slice.input()).matched()?;
    let (axis, mut inner) = (concat.dimension, slice.op.clone());
    for part in concat.inputs().take(MAX_PARTS) {
        let size = graph.ty(part).dim(axis);
        inner.start_indices[axis].surely_at_least(Dim::ZERO).matched()?;
        if size.surely_at_least(inner.limit_indices[axis]) {
            let edit = Edit::at(slice);
            return edit.replace(edit.add(inner, &[edit.of(part)]));
        }
        inner.start_indices[axis] = inner.start_indices[axis] - size;
        inner.limit_indices[axis] = inner.limit_indices[axis] - size;
    }
    Err(Skip::NoMatch)
}

fn merge_pads(graph: View, outer: Node<Pad>) -> Outcome {
    let inner = graph.private_def::<Pad>(outer.input()).matched()?;
    (graph.constant(outer.padding_value()).matched()? == graph.constant(inner.padding_value()).matched()?)
        .matched()?;
    let crops = inner.edge_padding_low.iter().chain(&inner.edge_padding_high).any(|&amount| amount < 0);
    (!crops && outer.interior_padding.iter().all(|&amount| amount == 0)).matched()?;
    let sum = |axis: usize| {
        let low = inner.edge_padding_low[axis] + outer.edge_padding_low[axis];
        (low, inner.edge_padding_high[axis] + outer.edge_padding_high[axis], inner.interior_padding[axis])
    };
    let edit = Edit::at(outer);
    edit.replace(
        edit.of(inner.input())
            .pad(edit.of(outer.padding_value()), &(0..outer.ty().rank()).map(sum).collect::<Vec<_>>()),
    )
}
