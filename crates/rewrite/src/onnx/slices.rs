//! Cutting and padding.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_slice,
        "A slice's bounds are clamped while converting, and a split is several slices.",
        "Slice Split"
    ),
    onnx_rule!(
        lower_onnx_pad,
        "A padding with a constant is a pad; any other gathers elements again.",
        "CenterCropPad Pad"
    ),
];

fn lower_onnx_slice<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let mut x = op.ranked(0, 1..)?;
    if op.kind == "Split" {
        let (axis, count) = (op.axis(op.int("axis", 0), x.rank())?, op.node.results().len());
        let even = x.dim(axis).ceil_div(count.into());
        let even_parts = || {
            (0..count).map(|part| if part + 1 < count { even } else { x.dim(axis) - even * part }).collect()
        };
        let sizes = op.sizes(1, "split")?.filter(|sizes| !sizes.is_empty()).unwrap_or_else(even_parts);
        return Ok(x.split(axis, &sizes));
    }
    let (starts, ends) = (op.required_sizes(1, "starts")?, op.required_sizes(2, "ends")?);
    let axes = op.axes(3, x.rank())?.unwrap_or_else(|| (0..starts.len().min(x.rank())).collect());
    let steps = op.integers(4, "steps")?.unwrap_or(vec![1; axes.len()]);
    valid(
        [starts.len(), ends.len(), steps.len()] == [axes.len(); 3] && !steps.contains(&0),
        "its lists differ in length, or a step is 0",
    )?;
    for (index, &axis) in axes.iter().enumerate() {
        x = slice_axis(x, axis, (starts[index], ends[index]), steps[index], 0)?;
    }
    Ok(vec![x])
}

fn lower_onnx_pad<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (mut x, is_centred) = (op.input(0)?, op.kind == "CenterCropPad");
    let axes = op.axes(3, x.rank())?.unwrap_or_else(|| (0..x.rank()).collect());
    let given = op.required_sizes(1, "pads")?;
    valid(
        given.len() == axes.len() * if is_centred { 1 } else { 2 },
        "it has the wrong number of sizes for its axes",
    )?;
    let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
    for (index, &axis) in axes.iter().enumerate() {
        amounts[axis] = if is_centred {
            let (growth, half) =
                (given[index] - x.dim(axis), |amount: Dim| amount.maximum(Dim::ZERO).floor_div(2.into()));
            (half(growth) - half(-growth), growth - half(growth) + half(-growth))
        } else {
            (given[index], given[axes.len() + index])
        };
    }
    let mode = op.text("mode", "constant");
    if mode == "constant" {
        let value = op.optional(2).filter(|value| value.ty().count() != 0).map(|value| value.reshape([]));
        return Ok(vec![pad_constant(x, value.unwrap_or(x.number(op.float("value", 0.0))), &amounts)]);
    }
    for (axis, (low, high)) in
        amounts.into_iter().enumerate().filter(|(_, amounts)| *amounts != (Dim::ZERO, Dim::ZERO))
    {
        // What is cut off is gone before anything is repeated.
        let (cut_low, cut_high) = ((-low).maximum(Dim::ZERO), (-high).maximum(Dim::ZERO));
        let (length, padded) = (x.dim(axis) - cut_low - cut_high, x.dim(axis) + low + high);
        let (last, position) =
            (op.edit.size(length - 1), op.edit.iota(padded, 0, 1) - op.edit.size(low + cut_low));
        let source = match mode {
            "edge" => position.max(0).min(last),
            "wrap" => (position % (last + 1) + last + 1) % (last + 1),
            "reflect" => last - (last - position.abs() % (last * 2).max(1)).abs(),
            _ => return Err(op.unknown("mode")),
        };
        x = x.slice(axis, cut_low, length).gather(axis, source);
    }
    Ok(vec![x])
}
