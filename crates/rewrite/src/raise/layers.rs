//! LiteRT's convolutions, pools, products, norms and resizes.

use super::elementwise::activated;
use crate::import::prelude::*;

/// The window's movement along each spatial axis, the last `count` of depth, height and width.
fn slides(op: &Operator, count: usize) -> Result<Vec<Slide>, Skip> {
    let slide = |axis: &&str| {
        let stride = op.positive(&format!("stride_{axis}"), 0)?;
        Ok(Slide { stride, dilation: op.positive(&format!("dilation_{axis}_factor"), 1)?, ..Slide::UNIT })
    };
    ["d", "h", "w"][3 - count..].iter().map(slide).collect()
}

/// Puts the operator's padding into `slides` or `x`. The odd element goes at the end.
fn padded<'e>(
    op: &Operator<'e>,
    x: Val<'e>,
    value: Val<'e>,
    slides: &[Slide],
    window: &[Dim],
) -> (Val<'e>, Vec<Slide>) {
    let amounts = |axis: usize| {
        let is_same = op.text("padding", "") == "SAME";
        let total =
            if is_same { same_padding(&slides[axis], x.dim(axis + 1), window[axis]) } else { Dim::ZERO };
        (total.floor_div(2.into()), total - total.floor_div(2.into()))
    };
    apply_padding(x, value, 1, slides, &(0..slides.len()).map(amounts).collect::<Vec<_>>())
}

/// `filter` is `[space.., inputs per group, outputs]`.
fn convolve<'e>(x: Val<'e>, filter: Val<'e>, slides: Vec<Slide>) -> Result<Val<'e>, Skip> {
    let count = slides.len();
    let groups = x.dim(count + 1).floor_div(filter.dim(count)).size();
    let convolution = Convolution {
        input_batch_dimension: 0,
        input_feature_dimension: count + 1,
        input_spatial_dimensions: (1..=count).collect(),
        kernel_input_feature_dimension: count,
        kernel_output_feature_dimension: count + 1,
        kernel_spatial_dimensions: (0..count).collect(),
        output_batch_dimension: 0,
        output_feature_dimension: count + 1,
        output_spatial_dimensions: (1..=count).collect(),
        slides,
        window_reversal: Vec::new(),
        feature_group_count: groups.ok_or_else(|| Skip::symbolic("its number of channels"))?,
        batch_group_count: 1,
    };
    Ok(x.edit.add(convolution, &[x, filter]))
}

/// With the bias at operand `index`, and the activation.
fn finished<'e>(op: &Operator<'e>, x: Val<'e>, index: usize) -> Result<Val<'e>, Skip> {
    activated(op, op.optional(index).map_or(x, |bias| x + bias.flatten()))
}

/// `order` turns the filter into what [`convolve`] takes.
fn convolution<'e>(op: &Operator<'e>, order: &[usize]) -> Result<Val<'e>, Skip> {
    let (rank, count) = (order.len(), order.len() - 2);
    let (x, filter) = (op.ranked(0, rank..=rank)?, op.ranked(1, rank..=rank)?.transpose(order));
    let (x, slides) = padded(op, x, x.number(0), &slides(op, count)?, &filter.dims());
    finished(op, convolve(x, filter, slides)?, 2)
}

fn transposed_convolution<'e>(op: &Operator<'e>, order: &[usize]) -> Result<Val<'e>, Skip> {
    let (rank, spatial) = (order.len(), Vec::from_iter(0..order.len() - 2));
    let (x, filter) =
        (op.ranked(2, rank..=rank)?, op.ranked(1, rank..=rank)?.transpose(order).reverse(&spatial));
    let shape = op.required_sizes(0, "output_shape")?;
    valid(shape.len() == rank, "its shape has another rank")?;
    let inverse = |(axis, slide): (usize, Slide)| {
        let (span, size) = (slide.extent(filter.dim(axis)), shape[axis + 1]);
        let total = if op.text("padding", "") == "SAME" {
            same_padding(&slide, size, filter.dim(axis))
        } else {
            Dim::ZERO
        };
        let low = span - 1 - total.floor_div(2.into());
        let high = size - (x.dim(axis + 1) - 1) * slide.stride + span - 2 - low;
        let (low, high) = low.constant().zip(high.constant()).ok_or_else(|| Skip::symbolic("its padding"))?;
        Ok(Slide { stride: 1, low, high, base_dilation: slide.stride, dilation: slide.dilation })
    };
    let slides =
        slides(op, spatial.len())?.into_iter().enumerate().map(inverse).collect::<Result<_, Skip>>()?;
    finished(op, convolve(x, filter, slides)?, 3)
}

fn pool<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (x, slides) = (op.ranked(0, 4..=4)?, slides(op, 2)?);
    let window = [op.positive("filter_height", 0)?, op.positive("filter_width", 0)?];
    let combine = |x: Val<'e>, kind: BinaryKind, neutral: f64| {
        let (x, slides) = padded(op, x, x.number(neutral), &slides, &window.map(Dim::new));
        x.reduce_window(
            kind,
            vec![1, window[0], window[1], 1],
            vec![Slide::UNIT, slides[0], slides[1], Slide::UNIT],
        )
    };
    let mean = |x: Val<'e>| {
        let ones = op.edit.filled(&x.ty().with_dims([Dim::ONE, x.dim(1), x.dim(2), Dim::ONE]), 1);
        let is_same = op.text("padding", "") == "SAME";
        let count =
            if is_same { combine(ones, BinaryKind::Add, 0.0) } else { x.number(window[0] * window[1]) };
        combine(x, BinaryKind::Add, 0.0) / count
    };
    let pooled = match op.kind {
        "max_pool_2d" => combine(x, BinaryKind::Maximum, f64::NEG_INFINITY),
        "average_pool_2d" => mean(x),
        _ => mean(x * x).sqrt(),
    };
    activated(op, pooled)
}

/// The rows of `x` times the transpose of `weights`.
pub fn dense<'e>(x: Val<'e>, weights: Val<'e>) -> Val<'e> {
    let dot = DotGeneral {
        lhs_batching_dimensions: Vec::new(),
        rhs_batching_dimensions: Vec::new(),
        lhs_contracting_dimensions: vec![x.rank().saturating_sub(1)],
        rhs_contracting_dimensions: vec![1],
    };
    x.edit.add(dot, &[x, weights])
}

fn fully_connected<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let is_plain = matches!(
        op.node.attrs.get("weights_format").map(|format| (format.as_int(), format.as_str())),
        None | Some((Some(0), _) | (_, Some("DEFAULT")))
    );
    require!(is_plain && op.node.attrs.get("quant_spec").is_none(), "its weights have a layout of their own");
    let weights = op.ranked(1, 2..=2)?;
    let rows = if op.flag("keep_num_dims") { x } else { reshape_open(x, vec![-Dim::ONE, weights.dim(1)])? };
    finished(op, dense(rows, weights), 2)
}

fn resize<'e>(op: &Operator<'e>, kind: lite::ResizeKind) -> Result<Val<'e>, Skip> {
    let (mut x, sizes) = (op.ranked(0, 4..=4)?, op.required_sizes(1, "size")?);
    valid(sizes.len() == 2, "it needs a height and a width")?;
    let form = lite::Resize {
        kind,
        align_corners: op.flag("align_corners"),
        half_pixel_centers: op.flag("half_pixel_centers"),
    };
    for axis in [2, 1] {
        let (from, to) =
            x.dim(axis).size().zip(sizes[axis - 1].size()).ok_or_else(|| Skip::symbolic("its size"))?;
        valid(from > 0 && (1..1 << 20).contains(&to), "its size is out of range")?;
        let taps = stepdown_eval::resize_taps(&form, from, to);
        let read = |rows: Vec<usize>| x.gather(axis, op.edit.sizes(rows));
        let low = read(taps.iter().map(|tap| tap.low).collect());
        x = if kind == lite::ResizeKind::Nearest {
            low
        } else {
            let shares =
                op.edit.tensor(Tensor::new(Elem::F32, [to], taps.iter().map(|tap| tap.share).collect()));
            low + (read(taps.iter().map(|tap| tap.high).collect()) - low) * shares.align(&[axis], 4)
        };
    }
    Ok(x)
}

fn response_normalization<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (x, radius) = (op.ranked(0, 4..=4)?, op.int("radius", 0).clamp(0, 1 << 20));
    let slides =
        vec![Slide::UNIT, Slide::UNIT, Slide::UNIT, Slide { low: radius, high: radius, ..Slide::UNIT }];
    let sums = (x * x).reduce_window(BinaryKind::Add, vec![1, 1, 1, 2 * radius + 1], slides);
    Ok(x * (sums * op.float("alpha", 0.0) + op.float("bias", 0.0)).pow(-op.float("beta", 0.0)))
}

fn fourier<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (x, fft_length) = (op.ranked(0, 2..)?, op.integers(1, "fft_length")?.matched()?);
    valid(fft_length.len() == 2, "it needs two lengths")?;
    let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
    for (axis, &length) in (x.rank() - 2..).zip(&fft_length) {
        amounts[axis].1 = Dim::new(length) - x.dim(axis);
    }
    Ok(op.edit.add(Fft { fft_type: FftType::Rfft, fft_length }, &[pad_constant(x, x.number(0), &amounts)]))
}

pub fn expand<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.optional(0).matched()?;
    let softmax =
        |kind, x: Val<'e>| Ok::<_, Skip>(op.edit.add(Softmax { kind, axis: op.axis(-1, x.rank())? }, &[x]));
    Ok(vec![match op.kind {
        "conv_2d" => convolution(op, &[1, 2, 3, 0])?,
        "depthwise_conv_2d" => convolution(op, &[1, 2, 0, 3])?,
        "conv_3d" => convolution(op, &[0, 1, 2, 3, 4])?,
        "transpose_conv" => transposed_convolution(op, &[1, 2, 3, 0])?,
        "conv_3d_transpose" => transposed_convolution(op, &[0, 1, 2, 4, 3])?,
        "max_pool_2d" | "average_pool_2d" | "l2_pool_2d" => pool(op)?,
        "fully_connected" => fully_connected(op, x)?,
        "batch_matmul" => {
            let side = |index, flag| {
                let side = op.ranked(index, 2..)?;
                Ok::<_, Skip>(if op.flag(flag) {
                    side.move_axis(side.rank() - 1, side.rank() - 2)
                } else {
                    side
                })
            };
            matmul(side(0, "adj_x")?, side(1, "adj_y")?)?
        }
        "softmax" if op.float("beta", 1.0) == 1.0 => softmax(SoftmaxKind::Plain, x)?,
        "softmax" => softmax(SoftmaxKind::Plain, x * op.float("beta", 1.0))?,
        "log_softmax" => softmax(SoftmaxKind::Log, x)?,
        "l2_normalization" => {
            x / reduce_kept(x * x, BinaryKind::Add, &[op.axis(-1, x.rank())?]).sqrt().max(1e-6)
        }
        "local_response_normalization" => response_normalization(op)?,
        "resize_bilinear" => resize(op, lite::ResizeKind::Bilinear)?,
        "resize_nearest_neighbor" => resize(op, lite::ResizeKind::Nearest)?,
        "rfft2d" => fourier(op)?,
        "stablehlo_rng_bit_generator" => {
            let rng_algorithm = op.attr("algorithm").matched()?;
            return Ok(op.edit.add_op(RngBitGenerator { rng_algorithm }, &[x], &[], &op.node.result_types()));
        }
        _ => return Err(Skip::NoMatch),
    }])
}
