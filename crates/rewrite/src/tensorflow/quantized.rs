//! Ops that round to a grid, as quantization-aware training leaves them, and ops on quantized weights.

use super::prelude::*;
use super::xla::dimension_numbers;
use stepdown_ir::{Attr, Grain, Quant, Storage};

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_fake_quant,
        "A fake quantization rounds to the grid that its range gives.",
        "FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel \
         QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4"
    ),
    tf_rule!(
        lower_tf_uniform_quantized,
        "A hybrid op is the float op on its dequantized weights.",
        "UniformDequantize UniformQuantize UniformQuantizedConvolutionHybrid UniformQuantizedDotHybrid"
    ),
];

#[rustfmt::skip]
const CONVOLUTION: &[(u64, &str)] = &[
    (1, "input_batch_dimension"), (2, "input_feature_dimension"), (3, "input_spatial_dimensions"),
    (4, "kernel_input_feature_dimension"), (5, "kernel_output_feature_dimension"), (6, "kernel_spatial_dimensions"),
    (7, "output_batch_dimension"), (8, "output_feature_dimension"), (9, "output_spatial_dimensions"),
];

fn grid(storage: Storage, axis: Option<usize>, steps: Vec<(f32, i64)>) -> Quant {
    let (scales, zero_points): (Vec<f32>, Vec<i64>) = steps.into_iter().unzip();
    Quant {
        storage,
        grain: axis.map_or(Grain::Tensor, Grain::Axis),
        scales: scales.into(),
        zero_points: zero_points.into(),
    }
}

fn lower_tf_fake_quant<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (x, is_nudged) = (op.input(0)?, op.kind.starts_with("Fake"));
    let bits = op.integer(3, "num_bits", 8)?;
    require!((2..=16).contains(&bits), "it has {bits} bits, not 2 to 16");
    require!(
        is_nudged || op.int("range_given", op.kind.ends_with('3').into()) != 0,
        "its range depends on the data"
    );
    let (lows, highs) = match op.optional(1) {
        Some(_) => (op.numbers(1, "min")?, op.numbers(2, "max")?),
        None => (vec![op.float("min", -6.0)], vec![op.float("max", 6.0)]),
    };
    if lows.iter().chain(&highs).all(|&bound| bound == 0.0) {
        return Ok(vec![op.edit.filled(&x.ty(), 0)]);
    }
    let (half, is_signed) = (1i64 << (bits - 1), op.int("signed_input", 1) != 0);
    let narrowing = i64::from(op.flag("narrow_range") && is_signed);
    let storage = Storage {
        min: narrowing - half,
        max: half - 1,
        ..Storage::of(if bits > 8 { Elem::I16 } else { Elem::I8 })
    };
    let (least, most) = (storage.min as f32, storage.max as f32);
    let step = |(&low, &high): (&f64, &f64)| {
        let (low, high) = (low as f32, high as f32);
        if is_nudged {
            // The range moves until zero lies on the grid.
            let scale = (high - low) / (most - least);
            return (
                scale,
                ((narrowing as f32 - low / scale).round() as i64)
                    .saturating_sub(half)
                    .clamp(storage.min, storage.max),
            );
        }
        if is_signed { ((low / least).max(high / most), 0) } else { (high / (most - least), -half) }
    };
    let steps: Vec<(f32, i64)> = lows.iter().zip(&highs).map(step).collect();
    require!(steps.iter().all(|&(scale, _)| scale > 0.0), "its range is empty");
    let axis = match op.int("axis", -1) {
        _ if op.kind.ends_with("PerChannel") => Some(op.axis(-1, x.rank())?),
        -1 => None,
        axis => Some(op.axis(axis, x.rank())?),
    };
    Ok(vec![x.fake_quantize(grid(storage, axis, steps))])
}

/// The grid of the integers `elem` of a tensor of `rank`. Its scales and zero points are the inputs from `first` on.
fn given_grid(op: &Operator, prefix: &str, first: usize, elem: Elem, rank: usize) -> Result<Quant, Skip> {
    valid(elem.is_integer(), "what it calls quantized is not of integers")?;
    let (whole, setting) =
        (Storage::of(elem), |name, default| op.int(&format!("{prefix}quantization_{name}"), default));
    let storage = Storage { min: setting("min_val", whole.min), max: setting("max_val", whole.max), ..whole };
    let axis =
        Some(setting("axis", -1)).filter(|&axis| axis >= 0).map(|axis| op.axis(axis, rank)).transpose()?;
    let (scales, zeros) = (op.numbers(first, "scales")?, op.numbers(first + 1, "zero_points")?);
    Ok(grid(
        storage,
        axis,
        scales.into_iter().zip(zeros).map(|(scale, zero)| (scale as f32, zero as i64)).collect(),
    ))
}

fn convolve<'e>(op: &Operator<'e>, x: Val<'e>, w: Val<'e>) -> Result<Val<'e>, Skip> {
    let count = x.rank() - 2;
    let mut conv = channels_first(vec![Slide::UNIT; count], 1);
    if !op.text("dimension_numbers", "").is_empty() {
        let mut attrs = dimension_numbers(op, CONVOLUTION)?;
        ["feature_group_count", "batch_group_count"]
            .into_iter()
            .for_each(|name| attrs.push(name, Attr::Int(1)));
        conv = attrs.read("convolution")?;
    }
    conv.feature_group_count = op.positive("feature_group_count", 1)? as usize;
    conv.batch_group_count = op.positive("batch_group_count", 1)? as usize;
    let (strides, explicit) =
        (op.list("window_strides", count, 1)?, op.list("explicit_padding", 2 * count, 0)?);
    let (base_dilations, dilations) =
        (op.list("lhs_dilation", count, 1)?, op.list("rhs_dilation", count, 1)?);
    let slide = |axis: usize| {
        let (stride, base_dilation, dilation) = (strides[axis], base_dilations[axis], dilations[axis]);
        let slide =
            Slide { stride, base_dilation, dilation, low: explicit[2 * axis], high: explicit[2 * axis + 1] };
        if op.text("padding", "") != "SAME" {
            return Some(slide);
        }
        let size = |x: Val, axes: &Axes| x.dims().get(*axes.get(axis)?).copied();
        let input = (size(x, &conv.input_spatial_dimensions)? - 1) * base_dilation + 1;
        let total = same_padding(&slide, input, size(w, &conv.kernel_spatial_dimensions)?).constant()?;
        Some(Slide { low: total / 2, high: total - total / 2, ..slide })
    };
    conv.slides =
        (0..count).map(slide).collect::<Option<_>>().ok_or_else(|| Skip::symbolic("its padding"))?;
    Ok(op.edit.add(conv, &[x, w]))
}

fn lower_tf_uniform_quantized<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    let weights = || {
        let w = op.ranked(1, x.rank().max(2)..=x.rank())?;
        Ok::<_, Skip>(w.dequantize(given_grid(op, "rhs_", 2, w.elem(), w.rank())?))
    };
    Ok(vec![match op.kind {
        "UniformQuantize" => x.quantize(given_grid(op, "", 1, result_elem(op, 0)?, x.rank())?),
        "UniformDequantize" => x.dequantize(given_grid(op, "", 1, x.elem(), x.rank())?),
        "UniformQuantizedDotHybrid" => matmul(x, weights()?)?,
        _ => convolve(op, x, weights()?)?,
    }])
}
