//! LiteRT's operators that make or rearrange elements.

use super::elementwise::combine;
use super::images::rows_of;
use super::{axis_of, numbers, same_elem, shape_of, single, with_optional};
use crate::datum::array_type;
use stepdown_ir::ops::lite::{MirrorMode, StridedSlice};
use stepdown_ir::{Elem, MAX_ELEMENTS, Result, Tensor};
use stepdown_kernels::{self as kernels, Arith, Array, Margin};

/// An operand that holds `each` numbers for every axis of `input`.
pub fn per_axis(operand: &Array, each: usize, input: &Array) -> Result<Vec<i64>> {
    ensure!(
        operand.count() == each * input.rank(),
        "{} does not fit the rank of {}",
        array_type(operand),
        array_type(input)
    );
    numbers(operand)
}

pub fn bitcast([input]: [Array; 1], elem: Elem) -> Result<Array> {
    let (from, to, mut shape) = (input.elem().size(), elem.size(), input.shape().to_vec());
    if from > to {
        shape.push(from / to);
    } else if from < to {
        ensure!(shape.pop() == Some(to / from), "the last axis of {} is not one {elem}", array_type(&input));
    }
    let mut result = Tensor::zeros(elem, shape);
    result.data_mut().copy_from_slice(input.dense().bytes());
    Ok(result.into())
}

pub fn broadcast_to([input, shape]: [Array; 2]) -> Result<Array> {
    let shape = shape_of(&numbers(&shape)?, input.elem())?;
    let fits = kernels::broadcast_shape([input.shape(), &shape]).is_some_and(|common| common == shape);
    ensure!(fits, "{} cannot broadcast to {shape:?}", array_type(&input));
    Ok(input.broadcast_to(&shape))
}

pub fn fill([shape, value]: [Array; 2]) -> Result<Array> {
    ensure!(value.rank() == 0, "the value must be a scalar");
    broadcast_to([value, shape])
}

pub fn range([start, limit, delta]: [Array; 3]) -> Result<Array> {
    let elem = same_elem(&[&start, &limit, &delta])?;
    ensure!(
        [&start, &limit, &delta].iter().all(|operand| operand.rank() == 0),
        "its operands must be scalars"
    );
    let steps = (limit.first().to_f64() - start.first().to_f64()) / delta.first().to_f64();
    ensure!(steps >= 0.0 && steps.is_finite(), "the step does not lead to the limit");
    let shape = shape_of(&[steps.ceil() as i64], elem)?;
    let values = std::iter::successors(Some(start.first()), |&value| {
        combine(Arith::Add, elem, value, delta.first()).ok()
    });
    Ok(Tensor::from_scalars(elem, &shape[..], values.take(shape[0])).into())
}

pub fn reshape([input, shape]: [Array; 2]) -> Result<Array> {
    let mut sizes = numbers(&shape)?;
    if let Some(open) = sizes.iter().position(|&size| size == -1) {
        // Sizes of zero are left out on both sides, so that an empty tensor keeps its other sizes.
        let has_zero = sizes.contains(&0);
        let count = input.shape().iter().filter(|&&size| size > 0 || !has_zero).product::<usize>() as i64;
        sizes[open] =
            count / sizes.iter().filter(|&&size| size > 0).fold(1i64, |n, &size| n.saturating_mul(size));
    }
    let shape = shape_of(&sizes, input.elem())?;
    ensure!(
        shape.iter().product::<usize>() == input.count(),
        "{} cannot take shape {shape:?}",
        array_type(&input)
    );
    Ok(input.reshaped(&shape))
}

pub fn transpose([input, permutation]: [Array; 2]) -> Result<Array> {
    let axes = per_axis(&permutation, 1, &input)?.into_iter().map(|axis| axis_of(axis, input.rank()));
    let axes = axes.collect::<Result<Vec<_>>>()?;
    ensure!((0..input.rank()).all(|axis| axes.contains(&axis)), "{axes:?} is not a permutation");
    Ok(input.transposed(&axes))
}

pub fn reverse([input, axes]: [Array; 2]) -> Result<Array> {
    let mut axes =
        numbers(&axes)?.into_iter().map(|axis| axis_of(axis, input.rank())).collect::<Result<Vec<_>>>()?;
    axes.sort_unstable();
    ensure!(
        axes.windows(2).all(|pair| pair[0] + 1 == pair[1]),
        "LiteRT reverses only adjacent axes, not {axes:?}"
    );
    Ok(axes.into_iter().fold(input, Array::reversed))
}

pub fn concatenation(parts: Vec<Array>, axis: i64) -> Result<Array> {
    let (elem, axis) = (same_elem(&parts.iter().collect::<Vec<_>>())?, axis_of(axis, parts[0].rank())?);
    let sizes = |part: &Array, length: i64| -> Vec<i64> {
        part.shape()
            .iter()
            .enumerate()
            .map(|(own, &size)| if own == axis { length } else { size as i64 })
            .collect()
    };
    ensure!(
        parts.iter().all(|part| sizes(part, 0) == sizes(&parts[0], 0)),
        "its operands may differ only on axis {axis}"
    );
    shape_of(&sizes(&parts[0], parts.iter().map(|part| part.shape()[axis] as i64).sum()), elem)?;
    Ok(kernels::concatenate(parts, axis))
}

pub fn surround(input: Array, filler: Option<Array>, margins: &[Margin]) -> Result<Array> {
    let valid = |amount: i64| (0..=MAX_ELEMENTS).contains(&amount);
    ensure!(
        margins.iter().all(|m| valid(m.low) && valid(m.high) && valid(m.interior)),
        "LiteRT rejects negative padding"
    );
    let sizes: Vec<i64> =
        margins.iter().zip(input.shape()).map(|(margin, &size)| margin.around(size) as i64).collect();
    shape_of(&sizes, input.elem())?;
    if let Some(filler) = &filler {
        ensure!(filler.count() == 1, "the padding value must have one element");
        same_elem(&[&input, filler])?;
    }
    Ok(kernels::pad(input, filler.map_or(0, |filler| filler.dense().bits(0)), margins, false))
}

pub fn pad(operands: Vec<Array>) -> Result<Array> {
    let ([input, amounts], filler) = with_optional(operands)?;
    let margin = |pair: &[i64]| Margin { low: pair[0], high: pair[1], interior: 0 };
    let margins: Vec<Margin> = per_axis(&amounts, 2, &input)?.chunks(2).map(margin).collect();
    surround(input, filler, &margins)
}

pub fn mirror_pad(mode: MirrorMode, [mut input, amounts]: [Array; 2]) -> Result<Array> {
    let skipped = i64::from(mode == MirrorMode::Reflect);
    for (axis, pair) in
        per_axis(&amounts, 2, &input)?.chunks(2).enumerate().filter(|(_, pair)| *pair != [0, 0])
    {
        let size = input.shape()[axis] as i64;
        let fits = pair.iter().all(|amount| (0..=size - skipped).contains(amount));
        ensure!(fits, "an axis of size {size} cannot be mirrored by {pair:?}");
        shape_of(&[input.count() as i64 / size * (size + pair[0] + pair[1])], input.elem())?;
        let (before, after) = (skipped..skipped + pair[0], size - skipped - pair[1]..size - skipped);
        let rows: Vec<usize> =
            before.rev().chain(0..size).chain(after.rev()).map(|row| row as usize).collect();
        input = rows_of(&input, axis, &rows);
    }
    Ok(input)
}

fn parts(input: &Array, axis: usize, sizes: &[i64]) -> Vec<Array> {
    let part = |start: &mut usize, &size: &i64| {
        *start += size as usize;
        Some(input.clone().sliced(axis, *start - size as usize, size as usize, 1))
    };
    sizes.iter().scan(0, part).collect()
}

pub fn split(count: i64, [axis, input]: [Array; 2]) -> Result<Vec<Array>> {
    let axis = axis_of(single(&axis)?, input.rank())?;
    let size = input.shape()[axis] as i64;
    ensure!(
        (1..1 << 16).contains(&count) && size % count == 0,
        "{size} elements have no {count} equal parts"
    );
    Ok(parts(&input, axis, &vec![size / count; count as usize]))
}

pub fn split_v(count: i64, [input, sizes, axis]: [Array; 3]) -> Result<Vec<Array>> {
    let (axis, mut sizes) = (axis_of(single(&axis)?, input.rank())?, numbers(&sizes)?);
    let total = |sizes: &[i64]| sizes.iter().fold(0i64, |sum, &size| sum.saturating_add(size.max(0)));
    let length = input.shape()[axis] as i64;
    if let Some(open) = sizes.iter().position(|&size| size == -1) {
        sizes[open] = length - total(&sizes);
    }
    let fits = sizes.len() as i64 == count && sizes.iter().all(|&size| size >= 0) && total(&sizes) == length;
    ensure!(fits, "{sizes:?} are not {count} parts of {length} elements");
    Ok(parts(&input, axis, &sizes))
}

pub fn dilate([input, dilations, filler]: [Array; 3]) -> Result<Array> {
    let margin = |dilation: i64| Margin { interior: dilation.saturating_sub(1), ..Margin::default() };
    let margins: Vec<Margin> = per_axis(&dilations, 1, &input)?.into_iter().map(margin).collect();
    surround(input, Some(filler), &margins)
}

pub fn slice([mut input, begin, size]: [Array; 3]) -> Result<Array> {
    let (begins, sizes) = (per_axis(&begin, 1, &input)?, per_axis(&size, 1, &input)?);
    for (axis, (begin, size)) in begins.into_iter().zip(sizes).enumerate() {
        let room = (input.shape()[axis] as i64).saturating_sub(begin);
        let size = if size == -1 { room } else { size };
        ensure!(
            begin >= 0 && (0..=room).contains(&size),
            "{size} elements from {begin} do not fit axis {axis}"
        );
        input = input.sliced(axis, begin as usize, size as usize, 1);
    }
    Ok(input)
}

pub fn strided_slice(op: &StridedSlice, [mut input, begin, end, strides]: [Array; 4]) -> Result<Array> {
    let (begins, ends, strides) = (numbers(&begin)?, numbers(&end)?, numbers(&strides)?);
    let count = begins.len();
    ensure!(
        count <= input.rank() && [ends.len(), strides.len()] == [count; 2],
        "its ranges do not fit {}",
        array_type(&input)
    );
    let is_set = |mask: i64, axis: usize| mask >> axis & 1 == 1;
    for (axis, &stride) in strides.iter().enumerate() {
        ensure!(
            stride != 0 && stride.unsigned_abs() <= MAX_ELEMENTS as u64,
            "a stride of {stride} is not valid"
        );
        let size = input.shape()[axis] as i64;
        let (first, last) = if stride > 0 { (0, size) } else { (size - 1, -1) };
        let place = |index: i64| {
            (if index < 0 { index + size } else { index }).clamp(first.min(last), first.max(last))
        };
        let start = if is_set(op.begin_mask, axis) { first } else { place(begins[axis]) };
        let stop = if is_set(op.end_mask, axis) { last } else { place(ends[axis]) };
        let mut length = (((stop - start) * stride.signum()).max(0) as u64).div_ceil(stride.unsigned_abs());
        if is_set(op.shrink_axis_mask, axis) {
            ensure!((0..size).contains(&start), "axis {axis} has no element {}", begins[axis]);
            length = 1;
        }
        input = input.sliced(axis, start as usize, length as usize, stride as isize);
    }
    let kept = (0..input.rank()).filter(|&axis| axis >= count || !is_set(op.shrink_axis_mask, axis));
    let shape: Vec<usize> = kept.map(|axis| input.shape()[axis]).collect();
    Ok(input.reshaped(&shape))
}
