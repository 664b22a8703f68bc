//! Products, convolutions and normalizations.

use super::elementwise::{binary, unary};
use super::reduce::{padded, spread};
use super::{other_axes, placed};
use crate::datum::{Spec, fits_f32, fixed};
use stepdown_ir::ops::BinaryKind::{Add, Divide, Maximum, Multiply, Subtract};
use stepdown_ir::ops::{
    BatchNorm, BatchNormKind, BinaryKind, Convolution, DotGeneral, Softmax, SoftmaxKind, UnaryKind,
};
use stepdown_ir::{Elem, Result, Scalar};
use stepdown_kernels::{self as kernels, Array, Finish, Kernels, Margin, convert, in_f32};

pub fn dot_general(op: &DotGeneral, [lhs, rhs]: [Array; 2], elem: Elem, mode: Kernels) -> Array {
    let (batch, depth) = (&op.lhs_batching_dimensions[..], &op.lhs_contracting_dimensions[..]);
    let left = [batch, &other_axes(lhs.rank(), &[batch, depth]), depth].concat();
    let (batch, depth) = (&op.rhs_batching_dimensions[..], &op.rhs_contracting_dimensions[..]);
    let right = [batch, depth, &other_axes(rhs.rank(), &[batch, depth])].concat();
    let ranks = [batch.len(), depth.len()];
    kernels::contract(lhs.transposed(&left), rhs.transposed(&right), ranks, elem, Finish::default(), mode)
}

pub fn convolution(
    op: &Convolution,
    [lhs, mut rhs]: [Array; 2],
    result: &Spec,
    mode: Kernels,
) -> Result<Array> {
    let channels_last =
        |batch: usize, space: &[usize], feature: usize| [&[batch], space, &[feature]].concat();
    let mut input = lhs.transposed(&channels_last(
        op.input_batch_dimension,
        &op.input_spatial_dimensions,
        op.input_feature_dimension,
    ));
    let rank = input.rank();
    if op.batch_group_count > 1 {
        // Each group of the batch meets its own filters, as a group of features would.
        let (groups, mut shape) = (op.batch_group_count, input.shape().to_vec());
        shape[0] /= groups;
        let order: Vec<usize> = (1..rank).chain([0, rank]).collect();
        input = input.reshaped(&[&[groups], &shape[..]].concat()).transposed(&order);
        shape[rank - 1] *= groups;
        input = input.reshaped(&shape);
    }
    for (&axis, _) in
        op.kernel_spatial_dimensions.iter().zip(&op.window_reversal).filter(|(_, reversed)| **reversed)
    {
        rhs = rhs.reversed(axis);
    }
    let features = [op.kernel_input_feature_dimension, op.kernel_output_feature_dimension];
    let filter = rhs.transposed(&[&op.kernel_spatial_dimensions[..], &features].concat());
    let (margins, steps): (Vec<_>, Vec<_>) = op.slides.iter().map(spread).unzip();
    let margins = [&[Margin::default()], &margins[..], &[Margin::default()]].concat();
    let output = kernels::convolve(
        padded(input, 0, &margins, true)?,
        filter,
        &steps,
        result.elem,
        Finish::default(),
        mode,
    );
    Ok(placed(
        output,
        &channels_last(op.output_batch_dimension, &op.output_spatial_dimensions, op.output_feature_dimension),
    ))
}

/// Combines all elements that share their index on `axes`, and broadcasts the result back.
fn across(kind: BinaryKind, input: &Array, axes: &[usize]) -> Result<Array> {
    let mut total = input.clone();
    for axis in other_axes(input.rank(), &[axes]) {
        let mut odd = Vec::new();
        while let size @ 2.. = total.shape()[axis] {
            let part = |start: usize, size: usize| total.clone().sliced(axis, start, size, 1);
            odd.extend((size % 2 == 1).then(|| part(size - 1, 1)));
            total = binary(kind, part(0, size / 2), part(size / 2, size / 2))?;
        }
        total = odd.into_iter().try_fold(total, |total, part| binary(kind, total, part))?;
    }
    Ok(total)
}

pub fn softmax(op: &Softmax, input: Array, mode: Kernels) -> Result<Array> {
    let (log, others) = (op.kind == SoftmaxKind::Log, other_axes(input.rank(), &[&[op.axis]]));
    if fits_f32(input.elem()) {
        let order = [others, vec![op.axis]].concat();
        return Ok(placed(
            in_f32([input.transposed(&order)], |[rows]| kernels::softmax(rows, log, mode)),
            &order,
        ));
    }
    let shifted = binary(Subtract, input.clone(), across(Maximum, &input, &others)?)?;
    let powers = unary(UnaryKind::Exp, shifted.clone(), mode)?;
    let total = across(Add, &powers, &others)?;
    if log {
        binary(Subtract, shifted, unary(UnaryKind::Log, total, mode)?)
    } else {
        binary(Divide, powers, total)
    }
}

pub fn batch_norm(op: &BatchNorm, operands: Vec<Array>, mode: Kernels) -> Result<Vec<Array>> {
    let (elem, shape, axis) = (operands[0].elem(), operands[0].shape().to_vec(), op.feature_index);
    let wide = if fits_f32(elem) { Elem::F32 } else { elem };
    ensure!(
        op.kind == BatchNormKind::Inference || operands[0].count() > 0,
        "the batch to normalize is empty"
    );
    let spread = |operand: Array| match convert(operand, wide) {
        whole if whole.rank() == shape.len() => whole,
        feature => feature.broadcast(&shape, [axis]).stored(),
    };
    let operands: Vec<Array> = operands.into_iter().map(spread).collect();
    let number = |value: f64| Array::scalar(wide, Scalar::Float(value));
    let count = number((operands[0].count() / shape[axis].max(1)) as f64);
    let sum = |values: &Array| across(Add, values, &[axis]);
    let mean_of = |values: &Array| binary(Divide, sum(values)?, count.clone());
    let deviation =
        |variance: Array| unary(UnaryKind::Sqrt, binary(Add, variance, number(op.epsilon.0))?, mode);
    let scaled = |centred: Array, variance: Array, scale: Array, offset: Array| {
        binary(Add, binary(Multiply, binary(Divide, centred, deviation(variance)?)?, scale)?, offset)
    };
    let (whole, features) = match op.kind {
        BatchNormKind::Inference => {
            let [input, scale, offset, mean, variance] = fixed(operands);
            (scaled(binary(Subtract, input, mean)?, variance, scale, offset)?, vec![])
        }
        BatchNormKind::Training => {
            let [input, scale, offset] = fixed(operands);
            let mean = mean_of(&input)?;
            let centred = binary(Subtract, input, mean.clone())?;
            let variance = mean_of(&binary(Multiply, centred.clone(), centred.clone())?)?;
            (scaled(centred, variance.clone(), scale, offset)?, vec![mean, variance])
        }
        BatchNormKind::Grad => {
            let [input, scale, mean, variance, gradient] = fixed(operands);
            let deviation = deviation(variance)?;
            let normal = binary(Divide, binary(Subtract, input, mean)?, deviation.clone())?;
            let weighted = binary(Multiply, gradient.clone(), normal.clone())?;
            let centred = binary(Subtract, gradient.clone(), mean_of(&gradient)?)?;
            let rest = binary(Subtract, centred, binary(Multiply, normal, mean_of(&weighted)?)?)?;
            (
                binary(Multiply, rest, binary(Divide, scale, deviation)?)?,
                vec![sum(&weighted)?, sum(&gradient)?],
            )
        }
    };
    let features = features.into_iter().map(|feature| feature.reshaped(&[shape[axis]]));
    Ok([whole].into_iter().chain(features).map(|result| convert(result, elem)).collect())
}
