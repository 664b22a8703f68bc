//! Reading at positions that are values. StableHLO clamps them, where LiteRT's GATHER would fail.

use super::addressing::{Addressing, clamp_index, slices_order};
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(lower_gather, Exact, "Any gather is a GATHER of rows, at clamped positions."),
    rule!(gather_to_slice, Exact, "A GATHER at evenly spaced constant positions is a slice."),
    rule!(
        lower_dynamic_slice,
        Exact,
        "A dynamic slice is a GATHER along each axis whose start is not constant."
    ),
    rule!(lower_dynamic_update_slice, Exact, "DYNAMIC_UPDATE_SLICE takes its starts as one vector."),
];

fn lower_gather(graph: View, gather: Node<Gather>) -> Outcome {
    let edit = Edit::at(gather);
    let (input, indices, sizes) = (edit.of(gather.input()), edit.of(gather.indices()), &gather.slice_sizes);
    let addressing = Addressing {
        sizes,
        index_map: &gather.start_index_map,
        input_batching: &gather.operand_batching_dims,
        index_batching: &gather.start_indices_batching_dims,
        index_vector_dim: gather.index_vector_dim,
    };
    require!(!sizes.contains(&Dim::ZERO), "its slices are empty");
    // A window that spans its whole axis can only start at 0.
    let moves = |axis: &usize| {
        sizes[*axis] != input.dim(*axis)
            && [addressing.index_map, addressing.input_batching].concat().contains(axis)
    };
    let (moving, fixed): (Axes, Axes) = (0..input.rank()).partition(moves);
    let input = fixed.iter().fold(input, |input, &axis| input.slice(axis, 0, sizes[axis]));

    let known = bounds(graph, gather.indices());
    let start = |axis: usize| {
        let start = addressing.starts(indices, axis).unwrap_or(edit.size(0));
        if addressing.input_batching.contains(&axis) {
            start
        } else {
            clamp_index(start, known, input.dim(axis) - sizes[axis])
        }
    };
    let rows = addressing.rows(input, indices, &moving, start);

    // The moving axes become one, in the place of the first, so that a single one needs no transpose.
    let (before, after) = fixed.split_at(moving.first().copied().unwrap_or(0));
    let (batch, dims) = (addressing.batch(indices), |axes: &[usize]| permuted(sizes, axes));
    let table = input.transpose(&[before, &moving, after].concat());
    let table =
        table.reshape([dims(before), vec![product(&permuted(&input.dims(), &moving))], dims(after)].concat());
    let kept = other_axes(
        input.rank(),
        &[gather.collapsed_slice_dims.as_slice(), addressing.input_batching].concat(),
    );
    let shown = |axes: &[usize]| axes.iter().copied().filter(|axis| kept.contains(axis)).collect::<Axes>();
    let positions = [batch.clone(), dims(&shown(&moving))].concat();
    let is_simple = !positions.is_empty() && table.rank() + positions.len() <= 5;
    let taken =
        table.take(before.len(), if is_simple { rows.reshape(positions.clone()) } else { rows.flatten() });

    let taken = taken.reshape([dims(&shown(before)), positions, dims(&shown(after))].concat());
    let (leading, rank) = (shown(before).len(), taken.rank());
    let batch_first: Axes =
        (leading..leading + batch.len()).chain(0..leading).chain(leading + batch.len()..rank).collect();
    let order =
        slices_order(batch.len(), &gather.offset_dims, &kept, &shown(&[before, &moving, after].concat()));
    edit.replace(taken.transpose(&permuted(&batch_first, &order)))
}

fn gather_to_slice(graph: View, gather: Node<lite::Gather>) -> Outcome {
    let positions: Vec<i64> =
        graph.data(gather.indices()).matched()?.scalars().map(|value| value.to_i128() as i64).collect();
    let (&first, stride) =
        (positions.first().matched()?, if let [a, b, ..] = positions[..] { b - a } else { 1 });
    (gather.batch_dims == 0 && stride > 0 && positions.windows(2).all(|pair| pair[1] - pair[0] == stride))
        .matched()?;
    let edit = Edit::at(gather);
    let sliced = edit.of(gather.input()).stride(gather.axis as usize, first, positions.len(), stride);
    edit.replace(sliced.reshape(gather.ty().dims().to_vec()))
}

// SLICE with a computed start would make its result's shape unknown to the runtime.
fn lower_dynamic_slice(graph: View, slice: Node<DynamicSlice>) -> Outcome {
    let edit = Edit::at(slice);
    let operands = edit.operands();
    let narrow = |x, axis: usize| {
        let (size, length, start) = (slice.slice_sizes[axis], operands[0].dim(axis), operands[axis + 1]);
        let positions = || clamp_index(start, bounds(graph, start.id), length - size) + edit.iota(size, 0, 1);
        if size == length { x } else { Val::take(x, axis, positions()) }
    };
    edit.replace((0..slice.slice_sizes.len()).fold(operands[0], narrow))
}

fn lower_dynamic_update_slice(graph: View, update: Node<DynamicUpdateSlice>) -> Outcome {
    let edit = Edit::at(update);
    let operands = edit.operands();
    let (input, piece) = (operands[0], operands[1]);
    // The kernel clamps its starts itself.
    let start = |(axis, &start): (usize, &Val<'_>)| match start.elem() {
        _ if input.dim(axis) == piece.dim(axis) => edit.size(0).id,
        Elem::I32 => start.id,
        _ => clamp_index(start, bounds(graph, start.id), input.dim(axis) - piece.dim(axis)).id,
    };
    (input.rank() > 0).matched()?;
    let starts = Val::stack(&edit.all(operands[2..].iter().enumerate().map(start)));
    let op = lite::Builtin { kind: Code::DynamicUpdateSlice };
    edit.replace(edit.kernel_op(op, &[input, piece, starts], 0..2, Fit::Bits, &[update.ty().clone()])[0])
}
