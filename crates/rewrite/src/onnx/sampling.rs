//! Reading images at computed positions.

use super::convolution::window;
use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_grid_sample,
        "Sampling at a grid gathers and weighs each position's neighbours.",
        "AffineGrid GridSample"
    ),
    onnx_rule!(
        lower_onnx_roi_align,
        "Pooling regions loops over the sample points of their bins.",
        "RoiAlign"
    ),
    onnx_rule!(
        lower_onnx_deformable_convolution,
        "A deformable convolution samples its shifted windows, then multiplies.",
        "DeformConv"
    ),
];

fn real(size: Dim, like: Val) -> Val {
    like.edit.size(size).convert(Elem::F32)
}

/// Gives no weight to the taps outside an axis of `size`.
fn inside_only(taps: Taps, size: Dim) -> Taps {
    taps.into_iter().map(|(at, weight)| (at, weight.except(at.lt(0) | at.ge(real(size, at)), 0))).collect()
}

fn affine_grid<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (theta, size) = (op.ranked(0, 3..=3)?, op.required_sizes(1, "size")?);
    valid(matches!(size.len(), 4 | 5), "its size must have 4 or 5 entries")?;
    let dims = &size[2..];
    let coordinate = |axis: usize| {
        let index = op.edit.iota(dims[axis], axis, dims.len()).convert(Elem::F32) * 2;
        (if op.flag("align_corners") {
            index / real(dims[axis] - 1, theta).max(1)
        } else {
            (index + 1) / real(dims[axis], theta)
        }) - 1
    };
    let columns = (0..dims.len())
        .rev()
        .map(coordinate)
        .chain([op.edit.scalar(Elem::F32, 1)])
        .map(|column| column.expand(dims));
    let points = Val::stack(&columns.collect::<Vec<_>>())
        .convert(theta.elem())
        .reshape([product(dims), (dims.len() + 1).into()]);
    Ok(matmul(points, theta.transpose(&[0, 2, 1]))?
        .reshape([&[theta.dim(0)], dims, &[dims.len().into()]].concat()))
}

fn lower_onnx_grid_sample<'e>(op: &Operator<'e>) -> Lowered<'e> {
    if op.kind == "AffineGrid" {
        return Ok(vec![affine_grid(op)?]);
    }
    let x = op.ranked(0, 3..=5)?;
    let (grid, last, corners) =
        (op.ranked(1, x.rank()..=x.rank())?.convert(Elem::F32), x.rank() - 1, op.flag("align_corners"));
    let taps = |axis: usize| {
        let (size, unit) = (x.dim(axis + 2), grid.at(last, last - 2 - axis) + 1);
        let position =
            if corners { unit * 0.5 * real(size - 1, x) } else { (unit * real(size, x) - 1) * 0.5 };
        let (margin, span) = if corners { (0.0, real(size - 1, x)) } else { (0.5, real(size, x)) };
        let padding = op.text("padding_mode", "zeros");
        let fold_in = |at: Val<'e>| match padding {
            "zeros" => at,
            "border" => at.max(0).min(real(size - 1, x)),
            _ => (span - (span - (at + margin).abs() % (span * 2).max(1)).abs() - margin)
                .max(0)
                .min(real(size - 1, x)),
        };
        let taps: Taps = match op.text("mode", "linear") {
            "nearest" => vec![(fold_in(position).round(), position.number(1))],
            "linear" | "bilinear" => linear_taps(fold_in(position)),
            "cubic" | "bicubic" => (-1..=2)
                .map(|offset| position.floor() + offset)
                .map(|at| (fold_in(at), cubic_weight((at - position).abs(), -0.75)))
                .collect(),
            _ => return Err(op.unknown("mode")),
        };
        Ok(if padding == "zeros" { inside_only(taps, size) } else { taps })
    };
    let axes = (0..last - 1).map(taps).collect::<Result<_, _>>()?;
    let images = if x.elem().is_float() { x } else { x.convert(Elem::F32) }.move_axis(1, last);
    Ok(vec![
        total(weighted_pixels(images, op.edit.iota(x.dim(0), 0, last), axes))?
            .move_axis(last, 1)
            .convert(x.elem()),
    ])
}

fn lower_onnx_roi_align<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, x, boxes) = (op.edit, op.ranked(0, 4..=4)?, op.ranked(1, 2..=2)?.convert(Elem::F32));
    let is_centred = op.text(
        "coordinate_transformation_mode",
        if op.opset < 16 { "output_half_pixel" } else { "half_pixel" },
    ) == "half_pixel";
    let (bins, ratio) =
        ([op.positive("output_height", 1)?, op.positive("output_width", 1)?], op.int("sampling_ratio", 0));
    // For each axis, as [boxes, rows, columns]: where the bins start, their size, and their number of samples.
    let [rows, columns] = [0, 1].map(|axis: usize| {
        let edge = |column| {
            boxes.at(1, column).align(&[0], 3) * op.float("spatial_scale", 1.0)
                - if is_centred { 0.5 } else { 0.0 }
        };
        let (start, extent) = (edge(1 - axis), edge(3 - axis) - edge(1 - axis));
        let bin = if is_centred { extent } else { extent.max(1) } / bins[axis];
        let samples =
            if ratio > 0 { bin.number(ratio).expand(&bin.dims()) } else { bin.unary(UnaryKind::Ceil) };
        (start + edit.iota(bins[axis].into(), axis + 1, 3).convert(Elem::F32) * bin, bin, samples)
    });
    let most =
        |samples: Val<'e>| samples.flatten().reduce(BinaryKind::Maximum, &[0]).max(0).convert(Elem::I32);
    let (most_rows, most_columns, is_max) = (most(rows.2), most(columns.2), op.text("mode", "avg") == "max");
    let (images, batch) = (x.move_axis(1, 3), op.ranked(2, 1..=1)?.convert(Elem::I32).align(&[0], 3));

    let empty = edit.filled(&x.ty().with_dims([boxes.dim(0), bins[0].into(), bins[1].into(), x.dim(1)]), 0);
    let pooled = edit.repeat_while(
        &[edit.size(0), empty],
        |state| state[0].lt(most_rows * most_columns),
        |state| {
            let numbers =
                [state[0] / most_columns, state[0] % most_columns].map(|number| number.convert(Elem::F32));
            let taps = |axis: usize, (starts, bin, samples): (Val<'e>, Val<'e>, Val<'e>)| {
                let (position, size) =
                    (starts + (numbers[axis] + 0.5) * bin / samples.max(1), real(x.dim(axis + 2), x));
                let is_outside = position.lt(-1) | position.gt(size);
                linear_taps(position.max(0).min(size - 1))
                    .into_iter()
                    .map(|(at, weight)| (at, weight.except(is_outside, 0)))
                    .collect()
            };
            let terms = weighted_pixels(images, batch, vec![taps(0, rows), taps(1, columns)]);
            let combine = if is_max { BinaryKind::Maximum } else { BinaryKind::Add };
            let sample = terms[1..].iter().fold(terms[0], |total, &term| total.binary(combine, term));
            let is_sampled = (numbers[0].lt(rows.2) & numbers[1].lt(columns.2)).unsqueeze(3);
            vec![
                state[0] + 1,
                state[1].except(is_sampled, state[1].binary(combine, sample).except(state[0].eq(0), sample)),
            ]
        },
    )[1];
    let count = (rows.2 * columns.2).max(1).unsqueeze(3).convert(x.elem());
    Ok(vec![if is_max { pooled } else { pooled / count }.move_axis(3, 1)])
}

fn lower_onnx_deformable_convolution<'e>(op: &Operator<'e>) -> Lowered<'e> {
    require!(op.input(0)?.rank() == 4, "it has other than two spatial axes");
    let (edit, x, w, offsets) =
        (op.edit, op.input(0)?, op.ranked(1, 4..=4)?, op.ranked(2, 4..=4)?.convert(Elem::F32));
    let (groups, shifts, (slides, padding)) =
        (Dim::new(op.positive("group", 1)?), Dim::new(op.positive("offset_group", 1)?), window(op, 2)?);
    // Sample points are [batch × offset groups, filter rows, filter columns, rows, columns].
    let points = [x.dim(0) * shifts, w.dim(2), w.dim(3), offsets.dim(2), offsets.dim(3)];
    let offsets = offsets.reshape([&points[..3], &[2.into()], &points[3..]].concat());
    let taps = |axis: usize| {
        let regular = edit.iota(points[axis + 1], axis + 1, 5) * slides[axis].dilation
            + edit.iota(points[axis + 3], axis + 3, 5) * slides[axis].stride;
        inside_only(
            linear_taps((regular - edit.size(padding[axis].0)).convert(Elem::F32) + offsets.at(3, axis)),
            x.dim(axis + 2),
        )
    };
    let images = x.reshape([points[0], x.dim(1).floor_div(shifts), x.dim(2), x.dim(3)]).move_axis(1, 3);
    let samples = total(weighted_pixels(images, edit.iota(points[0], 0, 5), vec![taps(0), taps(1)]))?;
    let samples = op.optional(4).map_or(samples, |mask| samples * mask.reshape(points).unsqueeze(5));

    let depth = product(&w.dims()[1..]);
    let columns = samples.move_axis(5, 1).reshape([x.dim(0), groups, depth, points[3] * points[4]]);
    let y = matmul(w.reshape([groups, w.dim(0).floor_div(groups), depth]), columns)?.reshape([
        x.dim(0),
        w.dim(0),
        points[3],
        points[4],
    ]);
    Ok(vec![op.optional(3).map_or(y, |bias| y + bias.flatten().align(&[1], 4))])
}
