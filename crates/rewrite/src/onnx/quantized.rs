//! Quantized operators, computed as their definitions say, in floats and plain integers.

use super::convolution::convolve;
use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_quantize,
        "Quantizing scales, rounds and saturates; dequantizing scales back.",
        "DequantizeLinear DynamicQuantizeLinear QuantizeLinear"
    ),
    onnx_rule!(
        lower_onnx_integer_product,
        "A quantized product is an integer product of values less their zero points.",
        "ConvInteger MatMulInteger QLinearConv QLinearMatMul"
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
