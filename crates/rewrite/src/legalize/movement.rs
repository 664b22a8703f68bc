//! Data movement as LiteRT operators.

use super::builtin;
use crate::fuse::slices::tiling;
use crate::prelude::*;
use stepdown_tflite::runtimes::xnnpack::{MAX_JOINED, MAX_SPLIT};

pub const RULES: &[Rule] = &[
    rule!(legalize_reshape, Exact, "A reshape is a RESHAPE, which works out one symbolic size itself."),
    rule!(legalize_transpose, Exact, "A transpose is a TRANSPOSE."),
    rule!(repeat_by_joining, Exact, "A few repeats along one axis are a CONCATENATION, which XNNPACK runs."),
    rule!(legalize_broadcast, Exact, "A broadcast is a BROADCAST_TO, once its axes are in place."),
    rule!(legalize_concatenate, Exact, "A concatenation is a CONCATENATION."),
    rule!(legalize_split, Exact, "Slices that share a tensor out in equal parts are a SPLIT."),
    rule!(legalize_slice, Exact, "A slice is a SLICE, or with strides a STRIDED_SLICE."),
    rule!(legalize_reverse, Exact, "A reverse is a REVERSE_V2 for each run of neighbouring axes."),
    rule!(
        legalize_pad,
        Exact,
        "A pad is a DILATE for its interior, a PAD for its edges, and a slice where it is negative."
    ),
];

/// Replaces `node` by an operator on its first operand, which `others` describe.
fn moved<'e, T>(edit: &'e Edit<'e>, node: Node<T>, op: impl Into<Op>, others: &[Val<'e>]) -> Outcome {
    edit.replace(edit.of(node.operand(0)).kernel(op, others, Fit::Bits, node.ty().dims().to_vec()))
}

fn legalize_reshape(_: View, reshape: Node<Reshape>) -> Outcome {
    let dims = reshape.ty().dims();
    let has_one_symbol =
        dims.iter().filter(|dim| dim.is_symbolic()).count() == 1 && !dims.contains(&Dim::ZERO);
    let edit = Edit::at(reshape);
    let shape = edit
        .sizes(dims.iter().map(|&dim| if has_one_symbol && dim.is_symbolic() { Dim::new(-1) } else { dim }));
    moved(&edit, reshape, builtin(Code::Reshape), &[shape])
}

fn legalize_transpose(_: View, transpose: Node<Transpose>) -> Outcome {
    let edit = Edit::at(transpose);
    moved(&edit, transpose, builtin(Code::Transpose), &[edit.sizes(transpose.permutation.clone())])
}

fn repeat_by_joining(graph: View, broadcast: Node<BroadcastInDim>) -> Outcome {
    let (from, to) = (graph.ty(broadcast.input()), broadcast.ty());
    (to.elem == Elem::F32 && from.rank() == to.rank() && broadcast.broadcast_dimensions.is_sorted())
        .matched()?;
    let axis = (0..to.rank()).find(|&axis| from.dim(axis) != to.dim(axis)).matched()?;
    let count = to.dim(axis).size().filter(|&count| count <= MAX_JOINED).matched()?;
    (from.dim(axis) == 1 && from.dims()[axis + 1..] == to.dims()[axis + 1..] && axis + 1 < to.rank())
        .matched()?;
    let edit = Edit::at(broadcast);
    edit.replace(Val::concat(&vec![edit.of(broadcast.input()); count], axis))
}

fn legalize_broadcast(_: View, broadcast: Node<BroadcastInDim>) -> Outcome {
    let edit = Edit::at(broadcast);
    let (input, dims) = (edit.of(broadcast.input()), broadcast.ty().dims().to_vec());
    let is_trailing =
        broadcast.broadcast_dimensions.iter().copied().eq(dims.len() - input.rank()..dims.len());
    let input = if is_trailing { input } else { input.align(&broadcast.broadcast_dimensions, dims.len()) };
    edit.replace(input.kernel(builtin(Code::BroadcastTo), &[edit.sizes(dims.clone())], Fit::Bits, dims))
}

fn legalize_concatenate(_: View, concat: Node<Concatenate>) -> Outcome {
    let edit = Edit::at(concat);
    let (parts, op) = (edit.operands(), lite::Concatenation { axis: concat.dimension as i64 });
    edit.replace(edit.kernel_op(op, &parts, 0..parts.len(), Fit::Bits, &[concat.ty().clone()])[0])
}

fn legalize_split(_: View, slice: Node<Slice>) -> Outcome {
    let (axis, parts) = tiling(slice).filter(|_| slice.ty().elem == Elem::F32).matched()?;
    (parts.len() <= MAX_SPLIT && parts.iter().all(|part| part.ty() == slice.ty())).matched()?;
    let edit = Edit::at(slice);
    let (op, types) = (lite::Split { num_splits: parts.len() as i64 }, vec![slice.ty().clone(); parts.len()]);
    let results = edit.kernel_op(op, &[edit.size(axis), edit.of(slice.input())], 1..2, Fit::Bits, &types);
    edit.replace_values(&Vec::from_iter(parts.iter().map(|part| part.result()).zip(results)))
}

fn legalize_slice(graph: View, slice: Node<Slice>) -> Outcome {
    let edit = Edit::at(slice);
    let starts = edit.sizes(slice.start_indices.clone());
    // "To the end" keeps a symbolic size out of the operands.
    let to_end = |axis: usize| {
        slice.limit_indices[axis].is_symbolic()
            && slice.limit_indices[axis] == graph.ty(slice.input()).dim(axis)
    };
    let axes = || 0..slice.strides.len();
    if slice.strides.iter().all(|&stride| stride == 1) {
        let sizes =
            edit.sizes(axes().map(|axis| if to_end(axis) { Dim::new(-1) } else { slice.ty().dim(axis) }));
        return moved(&edit, slice, builtin(Code::Slice), &[starts, sizes]);
    }
    let limits =
        edit.sizes(axes().map(|axis| if to_end(axis) { Dim::ZERO } else { slice.limit_indices[axis] }));
    let strides = edit.sizes(slice.strides.iter().map(|&stride| stride.min(i32::MAX.into())));
    let end_mask = axes().filter(|&axis| to_end(axis)).map(|axis| 1 << axis).sum();
    moved(
        &edit,
        slice,
        lite::StridedSlice { begin_mask: 0, end_mask, shrink_axis_mask: 0 },
        &[starts, limits, strides],
    )
}

fn legalize_reverse(_: View, reverse: Node<Reverse>) -> Outcome {
    let edit = Edit::at(reverse);
    let axes = permuted(&reverse.dimensions, &sorting(&reverse.dimensions));
    edit.replace(axes.chunk_by(|a, b| a + 1 == *b).fold(edit.of(reverse.input()), |x, run| {
        x.kernel(builtin(Code::ReverseV2), &[edit.sizes(run.to_vec())], Fit::Bits, x.dims())
    }))
}

/// Pads by amounts of either sign, which may be symbolic.
fn pad<'e>(mut x: Val<'e>, value: Val<'e>, low: &[Dim], high: &[Dim], interior: &[i64]) -> Val<'e> {
    let (edit, rank) = (x.edit, x.rank());
    // The padding value is data too, so it follows the input when that is widened.
    let with_value = |x: Val<'e>, code: Code, amounts: Val<'e>, dims: Vec<Dim>| {
        edit.kernel_with_data(
            builtin(code),
            &[x, amounts, value],
            &|index| index != 1,
            Fit::Bits,
            &[x.ty().with_dims(dims)],
        )[0]
    };
    if interior.iter().any(|&gap| gap > 0) {
        let dims = (0..rank).map(|axis| x.dim(axis) + (x.dim(axis) - 1) * interior[axis]).collect();
        x = with_value(x, Code::Dilate, edit.sizes(interior.iter().map(|gap| gap + 1)), dims);
    }
    let grown: Vec<Dim> =
        (0..rank).flat_map(|axis| [low[axis], high[axis]].map(|amount| amount.maximum(Dim::ZERO))).collect();
    let wanted: Vec<Dim> = (0..rank).map(|axis| x.dim(axis) + low[axis] + high[axis]).collect();
    if grown.iter().any(|&amount| amount != 0) {
        let dims: Vec<Dim> =
            (0..rank).map(|axis| x.dim(axis) + grown[2 * axis] + grown[2 * axis + 1]).collect();
        let (amounts, is_zero) = (
            edit.sizes_in(&[rank, 2], grown),
            value.splat().is_some_and(|value| value.to_bits(x.elem()) == 0),
        );
        x = if is_zero {
            x.kernel(builtin(Code::Pad), &[amounts], Fit::Bits, dims)
        } else {
            with_value(x, Code::PadV2, amounts, dims)
        };
    }
    (0..rank).fold(x, |x, axis| x.slice(axis, (-low[axis]).maximum(Dim::ZERO), wanted[axis]))
}

fn legalize_pad(graph: View, node: Node) -> Outcome {
    let dims = |amounts: &[i64]| amounts.iter().map(|&amount| Dim::new(amount)).collect::<Vec<_>>();
    let (low, high, interior) = match node.op {
        Op::Pad(op) => (dims(&op.edge_padding_low), dims(&op.edge_padding_high), op.interior_padding.clone()),
        Op::DynamicPad(_) => {
            let [low, high, interior] = [2, 3, 4].map(|index| sizes_of(graph, node.operand(index)).matched());
            (low?, high?, interior?.iter().map(|gap| gap.constant()).collect::<Option<_>>().matched()?)
        }
        _ => return Err(Skip::NoMatch),
    };
    let edit = Edit::at(node);
    edit.replace(pad(edit.of(node.operand(0)), edit.of(node.operand(1)), &low, &high, &interior))
}
