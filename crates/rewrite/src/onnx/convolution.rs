//! Convolutions and pools, which have channels first.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_convolution,
        "A convolution, or its transpose, is StableHLO's.",
        "Conv ConvTranspose com.microsoft.FusedConv"
    ),
    onnx_rule!(
        lower_onnx_pool,
        "A pool is a `reduce_window`, padded further for ceil mode.",
        "AveragePool LpPool MaxPool"
    ),
    onnx_rule!(lower_onnx_unpool, "Putting windows back into an image is a scatter.", "Col2Im MaxUnpool"),
];

/// For each axis, a slide without padding, and the (low, high) padding, which may be symbolic.
type Window = (Vec<Slide>, Vec<(Dim, Dim)>);

/// The strides and dilations of a window along `rank` axes, and its (low, high) padding from `pads`.
pub fn window(op: &Operator, rank: usize) -> Result<Window, Skip> {
    let (strides, dilations, pads) =
        (op.list("strides", rank, 1)?, op.list("dilations", rank, 1)?, op.list("pads", 2 * rank, 0)?);
    let slides =
        (0..rank).map(|axis| Slide { stride: strides[axis], dilation: dilations[axis], ..Slide::UNIT });
    Ok((slides.collect(), (0..rank).map(|axis| (pads[axis].into(), pads[rank + axis].into())).collect()))
}

/// Shares `total` between the two ends as `auto_pad` says.
fn split_padding(op: &Operator, total: Dim) -> (Dim, Dim) {
    let less = total.floor_div(2.into());
    if op.text("auto_pad", "") == "SAME_UPPER" { (less, total - less) } else { (total - less, less) }
}

/// The slides and the padding of a window of `sizes` over `x`.
fn padded_window(op: &Operator, x: Val, sizes: &[Dim]) -> Result<Window, Skip> {
    let (slides, mut padding) = window(op, sizes.len())?;
    for (axis, slide) in slides.iter().enumerate() {
        match op.text("auto_pad", "NOTSET") {
            "SAME_UPPER" | "SAME_LOWER" => {
                padding[axis] = split_padding(op, same_padding(slide, x.dim(axis + 2), sizes[axis]))
            }
            "VALID" => padding[axis] = (Dim::ZERO, Dim::ZERO),
            _ => {}
        }
    }
    Ok((slides, padding))
}

/// `x` convolved with `w` as the operator's attributes say.
pub fn convolve<'e>(op: &Operator<'e>, x: Val<'e>, w: Val<'e>) -> Result<Val<'e>, Skip> {
    valid(x.rank() >= 3 && x.rank() == w.rank(), "its input and filter must have one rank, of 3 or more")?;
    let (slides, padding) = padded_window(op, x, &w.dims()[2..])?;
    let (x, slides) = apply_padding(x, x.number(0), 2, &slides, &padding);
    Ok(op.edit.add(channels_first(slides, op.positive("group", 1)? as usize), &[x, w]))
}

fn convolve_transposed<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let x = op.ranked(0, 3..)?;
    let (w, rank, groups) = (op.ranked(1, x.rank()..=x.rank())?, x.rank() - 2, op.positive("group", 1)?);
    let ((mut slides, mut cropping), extra) = (window(op, rank)?, op.list("output_padding", rank, 0)?);
    let shape = op.attr::<Vec<Dim>>("output_shape").filter(|shape| shape.len() >= rank);
    for (axis, slide) in slides.iter_mut().enumerate() {
        let (input, extent) = (x.dim(axis + 2), slide.extent(w.dim(axis + 2)));
        let is_same = op.text("auto_pad", "").starts_with("SAME");
        if let Some(output) = shape
            .as_ref()
            .map(|shape| shape[shape.len() - rank + axis])
            .or(is_same.then(|| input * slide.stride))
        {
            // An output larger than the filter reaches grows at its end.
            let excess = (input - 1) * slide.stride + extent + extra[axis] - output;
            let (low, high) = split_padding(op, excess.maximum(Dim::ZERO));
            cropping[axis] = (low, high + excess.minimum(Dim::ZERO));
        }
        let amount =
            |cropped: Dim| (extent - 1 - cropped).constant().ok_or_else(|| Skip::symbolic("its padding"));
        let (low, high) = (amount(cropping[axis].0)?, amount(cropping[axis].1)? + extra[axis]);
        *slide = Slide { stride: 1, base_dilation: slide.stride, low, high, ..*slide };
    }
    // The filter is [inputs, outputs per group, …]; a convolution wants [outputs, inputs per group, …].
    let (inputs, rest) = (w.dim(0).floor_div(groups.into()), &w.dims()[2..]);
    let swapped = match groups {
        1 => w.move_axis(0, 1),
        _ => w.reshape([&[groups.into(), inputs], &w.dims()[1..]].concat()).move_axis(1, 2),
    };
    let filter = swapped
        .reshape([&[w.dim(1) * groups, inputs], rest].concat())
        .reverse(&(2..rank + 2).collect::<Axes>());
    Ok(op.edit.add(channels_first(slides, groups as usize), &[x, filter]))
}

fn lower_onnx_convolution<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let y = if op.kind == "ConvTranspose" {
        convolve_transposed(op)?
    } else {
        convolve(op, op.input(0)?, op.input(1)?)?
    };
    let y = op.optional(2).map_or(y, |bias| y + bias.flatten().align(&[1], y.rank()));
    if op.kind != "FusedConv" {
        return Ok(vec![y]);
    }
    let (y, numbers) =
        (op.optional(3).map_or(y, |residual| y + residual), op.numbers(4, "activation_params")?);
    let activated =
        activation(op.text("activation", ""), y, numbers.first().copied(), numbers.get(1).copied());
    Ok(vec![activated.ok_or_else(|| op.unknown("activation"))?])
}

fn lower_onnx_pool<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 3..)?;
    let sizes = op.list("kernel_shape", x.rank() - 2, 1)?;
    let (slides, padding) = padded_window(op, x, &sizes.iter().map(|&size| size.into()).collect::<Vec<_>>())?;
    let mut reach = padding.clone();
    for (axis, slide) in slides.iter().enumerate().filter(|_| op.flag("ceil_mode")) {
        let (input, (low, high), extent) = (x.dim(axis + 2), padding[axis], slide.extent(sizes[axis].into()));
        // A last window that would begin in the high padding is dropped.
        let last = (input + low + high - extent)
            .ceil_div(slide.stride.into())
            .minimum((input + low - 1).floor_div(slide.stride.into()));
        reach[axis].1 = last * slide.stride + extent - input - low;
    }
    let all_sizes = [&[1, 1], sizes.as_slice()].concat();
    let placed = |x: Val<'e>, value: Val<'e>, padding: &[(Dim, Dim)]| {
        let (x, slides) = apply_padding(x, value, 2, &slides, padding);
        (x, [&[Slide::UNIT; 2], slides.as_slice()].concat())
    };
    let pool = |x: Val<'e>, kind, padding: &[(Dim, Dim)]| {
        let (x, slides) =
            placed(x, x.number(neutral_element(kind, x.elem()).unwrap_or(Scalar::Int(0))), padding);
        x.reduce_window(kind, all_sizes.clone(), slides)
    };
    let sum = |x| pool(x, BinaryKind::Add, &reach);

    Ok(match op.kind {
        "LpPool" => vec![sum(x.abs().pow(op.int("p", 2))).pow(1.0 / op.int("p", 2) as f64)],
        "AveragePool" => {
            // What ceil mode adds to the padding is never counted.
            let counted = |axis: usize| {
                if op.flag("count_include_pad") { padding[axis] } else { (Dim::ZERO, Dim::ZERO) }
            };
            let sums = sum(x);
            let count = |(axis, slide): (usize, &Slide)| {
                let (low, high) = counted(axis);
                let starts = op.edit.iota(sums.dim(axis + 2), axis + 2, x.rank()) * slide.stride
                    - op.edit.size(padding[axis].0 - low);
                let is_whole = padding[axis].0 == low && high.surely_at_least(reach[axis].1);
                if is_whole {
                    op.edit.size(sizes[axis])
                } else {
                    elements_inside(starts, slide, sizes[axis], x.dim(axis + 2) + low + high)
                }
            };
            vec![
                sums / slides.iter().enumerate().map(count).reduce(|a, b| a * b).matched()?.convert(x.elem()),
            ]
        }
        _ => {
            let greatest = pool(x, BinaryKind::Maximum, &reach);
            if !op.wants(1) {
                return Ok(vec![greatest, greatest]);
            }
            let mut order: Axes = (0..x.rank()).collect();
            order[if op.flag("storage_order") { 2 } else { x.rank() }..].reverse();
            let positions =
                op.edit.iota(x.ty().count(), 0, 1).reshape(permuted(&x.dims(), &order)).transpose(&order);
            let starts = [x.number(Scalar::lowest(x.elem())), op.edit.size(-1)];
            let ((values, slides), (positions, _)) =
                (placed(x, starts[0], &reach), placed(positions, starts[1], &reach));
            let scalars = starts.map(|start| start.full_type());
            let body = op.edit.region(&[scalars.clone(), scalars].concat(), |p| {
                let first = p[0].ge(p[2]) & p[1].ge(0);
                vec![first.select(p[0], p[2]), first.select(p[1], p[3])]
            });
            let types = [greatest.full_type(), greatest.ty().with_elem(Elem::I32).into()];
            let window = ReduceWindow { window_dimensions: all_sizes.clone(), slides };
            vec![
                greatest,
                op.edit.add_op(window, &[values, positions, starts[0], starts[1]], &[body], &types)[1]
                    .convert(Elem::I64),
            ]
        }
    })
}

fn lower_onnx_unpool<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, x) = (op.edit, op.ranked(0, 3..)?);
    if op.kind == "MaxUnpool" {
        let (sizes, (slides, padding)) =
            (op.list("kernel_shape", x.rank() - 2, 1)?, window(op, x.rank() - 2)?);
        let size = |axis: usize| {
            (x.dim(axis + 2) - 1) * slides[axis].stride + sizes[axis] - padding[axis].0 - padding[axis].1
        };
        let dims = op
            .sizes(2, "output_shape")?
            .unwrap_or_else(|| x.dims()[..2].iter().copied().chain((0..sizes.len()).map(size)).collect());
        let empty = edit.filled(&x.ty().with_dims([product(&dims)]), 0);
        return Ok(vec![
            scatter_nd(empty, op.input(1)?.flatten().unsqueeze(1), 1, x.flatten(), None).reshape(dims),
        ]);
    }
    let (image, block) = (op.required_sizes(1, "image_shape")?, op.required_sizes(2, "block_shape")?);
    valid(image.len() == block.len() && !image.is_empty() && x.rank() == 3, "its shapes differ in rank")?;
    let ((slides, padding), rank) = (window(op, image.len())?, image.len());
    let count =
        |axis: usize| slides[axis].output(image[axis] + padding[axis].0 + padding[axis].1, block[axis]);
    let dims: Vec<Dim> = block.iter().copied().chain((0..rank).map(count)).collect();
    let position = |axis: usize| {
        let within = edit.iota(block[axis], axis, 2 * rank) * slides[axis].dilation;
        (within + edit.iota(count(axis), rank + axis, 2 * rank) * slides[axis].stride
            - edit.size(padding[axis].0))
        .expand(&dims)
    };
    let positions =
        Val::stack(&(0..rank).map(position).collect::<Vec<_>>()).reshape([product(&dims), rank.into()]);
    let (batch, channels) = (x.dim(0), x.dim(1).floor_div(product(&block)));
    let columns = x.reshape([batch * channels, product(&dims)]).transpose(&[1, 0]);
    let empty = edit.filled(&x.ty().with_dims([image.as_slice(), &[batch * channels]].concat()), 0);
    let summed = scatter_nd(empty, positions, rank, columns, Some(BinaryKind::Add));
    Ok(vec![summed.move_axis(rank, 0).reshape([&[batch, channels], image.as_slice()].concat())])
}
