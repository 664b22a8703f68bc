//! LiteRT's operators that combine the elements along axes.

use super::elementwise::combine;
use super::{axis_of, no_kernel, numbers, shape_of, single};
use crate::datum::{array_type, fits_f32};
use std::cmp::Ordering;
use stepdown_ir::ops::lite::{ArgReducer, ArgReducerKind, Cumsum, Reducer, ReducerKind};
use stepdown_ir::{Elem, Result, Scalar, Tensor};
use stepdown_kernels::{
    self as kernels, Arith, Array, Kernels, Margin, convert, convert_scalar, fourier, in_f32,
};

/// `input` with `axes` last, in row-major order, and the shape of the other axes.
fn rows_along(input: Array, axes: &[usize]) -> (Tensor, Vec<usize>) {
    let others: Vec<usize> = (0..input.rank()).filter(|axis| !axes.contains(axis)).collect();
    let shape = others.iter().map(|&axis| input.shape()[axis]).collect();
    (input.transposed(&[&others, axes].concat()).dense(), shape)
}

pub fn reduce(op: &Reducer, [input, axes]: [Array; 2]) -> Result<Array> {
    let mut axes =
        numbers(&axes)?.into_iter().map(|axis| axis_of(axis, input.rank())).collect::<Result<Vec<_>>>()?;
    axes.sort_unstable();
    axes.dedup();
    let (elem, length) = (input.elem(), axes.iter().map(|&axis| input.shape()[axis]).product::<usize>());
    let size = |axis: usize| {
        if axes.contains(&axis) { op.keep_dims.then_some(1) } else { Some(input.shape()[axis]) }
    };
    let shape: Vec<usize> = (0..input.rank()).filter_map(size).collect();
    let (arith, first) = match op.kind {
        ReducerKind::Sum | ReducerKind::Mean => (Arith::Add, Scalar::Int(0)),
        ReducerKind::Prod => (Arith::Mul, Scalar::Int(1)),
        ReducerKind::Max | ReducerKind::Any => (Arith::Max, Scalar::lowest(elem)),
        ReducerKind::Min | ReducerKind::All => (Arith::Min, Scalar::highest(elem)),
    };
    if matches!(op.kind, ReducerKind::Any | ReducerKind::All) && elem != Elem::Bool {
        return Err(no_kernel(elem));
    }
    if op.kind == ReducerKind::Mean {
        let count = Array::scalar(Elem::F32, Scalar::Int(length.max(1) as i128));
        let mean = |[input]: [Array; 1]| {
            kernels::arith(Arith::Div, kernels::reduce(arith, input, &axes, first), count)
        };
        return if fits_f32(elem) {
            Ok(in_f32([input], mean).reshaped(&shape))
        } else {
            Err(no_kernel(elem))
        };
    }
    if arith.takes(elem) {
        return Ok(kernels::reduce(arith, input, &axes, first).reshaped(&shape));
    }
    let (rows, _) = rows_along(input, &axes);
    let total = |row: usize| {
        let mut values = (row * length..(row + 1) * length).map(|index| rows.get(index));
        values.try_fold(convert_scalar(first, elem), |total, value| combine(arith, elem, total, value))
    };
    let totals = (0..shape.iter().product()).map(total).collect::<Result<Vec<_>>>()?;
    Ok(Tensor::from_scalars(elem, shape, totals).into())
}

fn order(a: Scalar, b: Scalar) -> Ordering {
    match (a, b) {
        (Scalar::Int(a), Scalar::Int(b)) => a.cmp(&b),
        // Adding zero makes the two zeros equal.
        _ => (a.to_f64() + 0.0).total_cmp(&(b.to_f64() + 0.0)),
    }
}

/// Of equal values, the first.
pub fn arg_reduce(op: &ArgReducer, [input, axis]: [Array; 2]) -> Result<Array> {
    let axis = axis_of(single(&axis)?, input.rank())?;
    let length = input.shape()[axis];
    ensure!(length > 0, "axis {axis} of {} is empty", array_type(&input));
    let better = if op.kind == ArgReducerKind::Max { Ordering::Greater } else { Ordering::Less };
    let (rows, shape) = rows_along(input, &[axis]);
    let best = |start: usize| {
        let step = |best: usize, index: usize| {
            if order(rows.get(start + index), rows.get(start + best)) == better { index } else { best }
        };
        (1..length).fold(0, step) as i64
    };
    Ok(Tensor::from_scalars(op.output_type, shape, (0..rows.len()).step_by(length).map(best)).into())
}

pub fn top_k([input, k]: [Array; 2]) -> Result<Vec<Array>> {
    let (last, k) = (axis_of(-1, input.rank())?, single(&k)? as usize);
    let length = input.shape()[last];
    ensure!(k <= length, "{} has no {k} elements along its last axis", array_type(&input));
    let (rows, outer) = rows_along(input, &[last]);
    let (mut values, mut indices) = (Vec::new(), Vec::new());
    for start in (0..rows.len()).step_by(length.max(1)) {
        let mut row: Vec<(i64, Scalar)> =
            (0..length).map(|index| (index as i64, rows.get(start + index))).collect();
        row.sort_by(|a, b| order(b.1, a.1));
        indices.extend(row[..k].iter().map(|entry| entry.0));
        values.extend(row[..k].iter().map(|entry| entry.1));
    }
    let shape = [outer, vec![k]].concat();
    Ok(vec![
        Tensor::from_scalars(rows.elem(), &shape[..], values).into(),
        Tensor::from_scalars(Elem::I32, shape, indices).into(),
    ])
}

pub fn cumsum(op: &Cumsum, [input, axis]: [Array; 2]) -> Result<Array> {
    let (elem, axis) = (input.elem(), axis_of(single(&axis)?, input.rank())?);
    let (length, step) = (input.shape()[axis], input.shape()[axis + 1..].iter().product::<usize>());
    let flip = |array: Array| if op.reverse { array.reversed(axis) } else { array };
    let input = flip(input).dense();
    let zero = Scalar::from_bits(elem, 0);
    let mut totals: Vec<Scalar> = Vec::with_capacity(input.len());
    for index in 0..input.len() {
        totals.push(match (index / step % length, op.exclusive) {
            (0, true) => zero,
            (0, false) => input.get(index),
            (_, true) => combine(Arith::Add, elem, totals[index - step], input.get(index - step))?,
            (_, false) => combine(Arith::Add, elem, totals[index - step], input.get(index))?,
        });
    }
    Ok(flip(Tensor::from_scalars(elem, input.shape(), totals).into()))
}

pub fn softmax([input]: [Array; 1], beta: f64, log: bool, mode: Kernels) -> Result<Array> {
    axis_of(-1, input.rank())?;
    if !fits_f32(input.elem()) {
        return Err(no_kernel(input.elem()));
    }
    Ok(in_f32([input], |[x]| {
        let x = if beta == 1.0 {
            x
        } else {
            kernels::arith(Arith::Mul, x, Array::scalar(Elem::F32, beta.into()))
        };
        kernels::softmax(x, log, mode)
    }))
}

/// The last two axes are first cropped, or padded with zeros, to `lengths`.
pub fn rfft_2d([input, lengths]: [Array; 2]) -> Result<Array> {
    let (rows, lengths) = (axis_of(-2, input.rank())?, numbers(&lengths)?);
    let valid = |length: &i64| *length > 0 && length.count_ones() == 1;
    ensure!(lengths.len() == 2 && lengths.iter().all(valid), "{lengths:?} must be two powers of two");
    let outer = input.shape()[..rows].iter().map(|&size| size as i64);
    let shape = shape_of(&outer.chain(lengths).collect::<Vec<_>>(), Elem::C64)?;
    let margin = |(&wanted, &size): (&usize, &usize)| Margin {
        high: wanted as i64 - size as i64,
        ..Margin::default()
    };
    let margins: Vec<Margin> = shape.iter().zip(input.shape()).map(margin).collect();
    let signal = convert(kernels::pad(input, 0, &margins, false), Elem::C64);
    Ok(fourier(fourier(signal, rows + 1, false).sliced(rows + 1, 0, shape[rows + 1] / 2 + 1, 1), rows, false))
}

pub fn l2_normalization([input]: [Array; 1], mode: Kernels) -> Result<Array> {
    let last = axis_of(-1, input.rank())?;
    if input.elem() != Elem::F32 {
        return Err(no_kernel(input.elem()));
    }
    let squares = kernels::math(kernels::Math::Square, input.clone(), mode);
    let total = kernels::reduce(Arith::Add, squares, &[last], 0.0.into());
    let length = kernels::clamp(kernels::math(kernels::Math::Sqrt, total, mode), 1e-6, f32::INFINITY);
    let length = length.reshaped(&[&input.shape()[..last], &[1]].concat());
    Ok(kernels::arith(Arith::Div, input, length))
}
