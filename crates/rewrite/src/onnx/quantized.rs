//! Quantized operators. Constant parameters make a grid; others are computed with as the definitions say.

use super::convolution::convolve;
use super::prelude::*;
use stepdown_ir::{Grain, Quant, Storage};

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_quantize,
        "Quantizing scales, rounds and saturates; dequantizing scales back.",
        "DequantizeLinear DynamicQuantizeLinear QuantizeLinear com.microsoft.DequantizeLinear com.microsoft.QuantizeLinear"
    ),
    onnx_rule!(
        lower_onnx_integer_product,
        "A quantized product is an integer product of values less their zero points.",
        "ConvInteger MatMulInteger QLinearConv QLinearMatMul"
    ),
    onnx_rule!(
        lower_onnx_runtime_quantized,
        "A quantized operator of onnxruntime is the float one between its conversions.",
        "com.microsoft.QLinearAdd com.microsoft.QLinearMul com.microsoft.QLinearSigmoid com.microsoft.QLinearLeakyRelu \
         com.microsoft.QLinearGlobalAveragePool com.microsoft.QLinearConcat com.microsoft.QGemm"
    ),
];

/// `steps`, a float in units of the scale, rounded and saturated.
fn saturate<'e>(steps: Val<'e>, zero: Val<'e>, elem: Elem) -> Val<'e> {
    (steps.round() + zero.convert(Elem::F32))
        .max(Scalar::lowest(elem))
        .min(Scalar::highest(elem))
        .convert(elem)
}

/// A scale or zero point, per tensor, per axis or per block, in a shape that broadcasts to `x`.
fn spread<'e>(op: &Operator<'e>, parameter: Val<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    if parameter.ty().count() == 1 {
        return Ok(parameter.reshape([]));
    }
    let axis = op.axis(op.int("axis", 1), x.rank())?;
    if op.int("block_size", 0) == 0 {
        return Ok(parameter.flatten().align(&[axis], x.rank()));
    }
    valid(parameter.rank() == x.rank(), "a blocked scale must have the input's rank")?;
    Ok(parameter.gather(axis, op.edit.iota(x.dim(axis), 0, 1) / op.positive("block_size", 0)?))
}

/// The grid of the scale at `index` and the zero point after it, if both are constants.
fn grid(op: &Operator, index: usize, elem: Elem, grain: Grain) -> Option<Quant> {
    let data = |input: Val| stepdown_eval::load(&input.weight()?).ok();
    let scales = data(op.optional(index)?).filter(|scales| scales.elem() == Elem::F32)?;
    let scales = scales.data::<f32>();
    let (elem, zeros): (Elem, Vec<i64>) = match op.optional(index + 1) {
        Some(zero) => (zero.elem(), data(zero)?.scalars().map(|zero| zero.to_i128() as i64).collect()),
        None => (elem, vec![0]),
    };
    let is_sound = elem.is_integer()
        && [1, scales.len()].contains(&zeros.len())
        && scales.iter().all(|&scale| scale.is_normal() && scale > 0.0);
    is_sound.then(|| Quant {
        storage: Storage::of(elem),
        grain: if scales.len() == 1 { Grain::Tensor } else { grain },
        scales: scales.into(),
        zero_points: zeros.into_iter().cycle().take(scales.len()).collect(),
    })
}

/// The numbers in input `index`, whose parameters follow it and may vary along `axis`.
fn real<'e>(op: &Operator<'e>, index: usize, axis: usize) -> Option<Val<'e>> {
    let stored = op.optional(index)?;
    Some(stored.dequantize(grid(op, index + 1, stored.elem(), Grain::Axis(axis))?))
}

/// The integer bias of a product of the inputs at 0 and 3.
fn real_bias<'e>(op: &Operator<'e>, bias: Val<'e>) -> Result<Val<'e>, Skip> {
    Ok(bias.convert(Elem::F32) * (op.input(1)?.reshape([]) * op.input(4)?.flatten()))
}

fn lower_onnx_runtime_quantized<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let varying =
        || Skip::with_remedy("its scales are not constants", "quantize the model in the QDQ format");
    let input = |index, axis| real(op, index, axis).ok_or_else(varying);
    let (result, scale) = match op.kind {
        "QLinearAdd" => (input(0, 0)? + input(3, 0)?, 6),
        "QLinearMul" => (input(0, 0)? * input(3, 0)?, 6),
        "QLinearSigmoid" => (input(0, 0)?.unary(UnaryKind::Logistic), 3),
        "QLinearLeakyRelu" => {
            let x = input(0, 0)?;
            (x.except(x.lt(0), x * op.float("alpha", 0.01)), 3)
        }
        "QLinearGlobalAveragePool" => {
            let x = input(0, 0)?;
            valid(x.rank() > 2, "it needs a spatial axis")?;
            let axes = other_axes(x.rank(), &[0, if op.flag("channels_last") { x.rank() - 1 } else { 1 }]);
            let count = op.edit.size(product(&permuted(&x.dims(), &axes))).convert(Elem::F32);
            (reduce_kept(x, BinaryKind::Add, &axes) / count, 3)
        }
        "QLinearConcat" => {
            let count = op.all_inputs()?.len().max(3);
            let parts = (2..count).step_by(3).map(|index| input(index, 0)).collect::<Result<Vec<_>, _>>()?;
            (Val::concat(&parts, op.axis(op.int("axis", 0), parts[0].rank())?), 0)
        }
        _ => {
            let side = |index, flag, axis| {
                op.ranked(index, 2..=2)?;
                input(index, axis).map(|x| if op.flag(flag) { x.transpose(&[1, 0]) } else { x })
            };
            let sums = matmul(side(0, "transA", 0)?, side(3, "transB", usize::from(!op.flag("transB")))?)?;
            let sums = op.optional(6).map_or(Ok(sums), |bias| real_bias(op, bias).map(|bias| sums + bias))?;
            let result = sums * op.float("alpha", 1.0);
            if op.optional(7).is_none() {
                return Ok(vec![result]);
            }
            (result, 7)
        }
    };
    let elem = op.input(if scale == 0 { 2 } else { 0 })?.elem();
    Ok(vec![result.quantize(grid(op, scale, elem, Grain::Tensor).ok_or_else(varying)?)])
}

/// `QLinearConv` or `QLinearMatMul` on grids. None if its parameters make none.
fn product_on_grids<'e>(op: &Operator<'e>) -> Option<Lowered<'e>> {
    let (is_convolution, rank) = (op.kind.contains("Conv"), op.optional(3)?.rank());
    (op.optional(1)?.ty().count() == 1 && op.optional(4)?.rank() <= 1).then_some(())?;
    let result = grid(op, 6, Elem::U8, Grain::Tensor)?;
    let (a, b) = (real(op, 0, 0)?, real(op, 3, if is_convolution { 0 } else { rank - 1 })?);
    let sums = if is_convolution { convolve(op, a, b) } else { matmul(a, b) };
    Some(sums.and_then(|sums| {
        let bias = op.optional(8).map(|bias| real_bias(op, bias)).transpose()?;
        Ok(vec![bias.map_or(sums, |bias| sums + bias.align(&[1], sums.rank())).quantize(result)])
    }))
}

fn lower_onnx_quantize<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    let wide = x.convert(Elem::F32);
    if op.kind == "DynamicQuantizeLinear" {
        let extreme = |kind| reduce_kept(wide, kind, &other_axes(x.rank(), &[])).reshape([]).binary(kind, 0);
        let (low, high) = (extreme(BinaryKind::Minimum), extreme(BinaryKind::Maximum));
        let scale = ((high - low) / 255).except(high.eq(low), 1);
        let zero = saturate(-low / scale, scale.number(0), Elem::U8);
        return Ok(vec![saturate(wide / scale, zero, Elem::U8), scale, zero]);
    }
    let (axis, block) =
        (op.int("axis", 1).rem_euclid(x.rank().max(1) as i64) as usize, op.int("block_size", 0));
    let grain = match usize::try_from(block) {
        Ok(size @ 1..) => {
            Grain::Blocks((0..x.rank()).map(|own| (own, if own == axis { size } else { 1 })).collect())
        }
        _ => Grain::Axis(axis),
    };
    let is_reading = op.kind == "DequantizeLinear";
    let stored = if is_reading { x.elem() } else { op.elem("output_dtype", Elem::U8)? };
    // Blocks can be counted only in a fixed shape.
    match grid(op, 1, stored, grain).filter(|_| block == 0 || x.ty().is_static()) {
        Some(grid) if is_reading => {
            return Ok(vec![x.dequantize(grid).convert(op.elem("output_dtype", Elem::F32)?)]);
        }
        Some(grid) => return Ok(vec![x.quantize(grid)]),
        None => {}
    }
    let scale = spread(op, op.input(1)?, x)?;
    let zero = op.optional(2).map(|zero| spread(op, zero, x)).transpose()?;
    Ok(vec![if op.kind == "QuantizeLinear" {
        let elem = zero.map_or(op.elem("output_dtype", Elem::U8)?, |zero| zero.elem());
        saturate((x / scale.convert(x.elem())).convert(Elem::F32), zero.unwrap_or(wide.number(0)), elem)
    } else {
        let centred = zero.map_or(wide, |zero| wide - zero.convert(Elem::F32));
        (centred * scale.convert(Elem::F32)).convert(op.elem("output_dtype", scale.elem())?)
    }])
}

fn lower_onnx_integer_product<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (is_convolution, is_scaled) = (op.kind.contains("Conv"), op.kind.starts_with("QLinear"));
    let (a, b) = (op.ranked(0, 1..)?, op.ranked(if is_scaled { 3 } else { 1 }, 1..)?);
    if let Some(lowered) = is_scaled.then(|| product_on_grids(op)).flatten() {
        return lowered;
    }
    // A vector is per output channel of a filter, per row of a left matrix, or per column of a right one.
    let along = |parameter: Val<'e>, axis: Option<usize>, rank| match axis {
        _ if parameter.ty().count() == 1 => parameter.reshape([]),
        Some(axis) if parameter.rank() == 1 => parameter.align(&[axis], rank),
        _ => parameter,
    };
    let (rows, columns) = (a.rank().checked_sub(2), is_convolution.then_some(0));
    let centred = |x: Val<'e>, zero: Option<Val<'e>>, axis| {
        zero.map_or(x.convert(Elem::I32), |zero| {
            x.convert(Elem::I32) - along(zero, axis, x.rank()).convert(Elem::I32)
        })
    };
    let (a, b) =
        (centred(a, op.optional(2), rows), centred(b, op.optional(if is_scaled { 5 } else { 3 }), columns));
    let sums = if is_convolution { convolve(op, a, b)? } else { matmul(a, b)? };
    if !is_scaled {
        return Ok(vec![sums]);
    }
    let channels = is_convolution.then_some(1);
    let sums = op.optional(8).map_or(sums, |bias| sums + along(bias, channels, sums.rank()));
    let scale = |index, axis, rank| op.input(index).map(|scale| along(scale, axis, rank).convert(Elem::F32));
    let factor = scale(1, rows, a.rank())? * scale(4, channels, sums.rank())? / scale(6, None, 0)?;
    Ok(vec![saturate(sums.convert(Elem::F32) * factor, along(op.input(7)?, None, 0), op.input(7)?.elem())])
}
