//! LiteRT's operators that take positions as values. All but one fail on a position out of range.

use super::elementwise::combine;
use super::{axis_of, numbers, same_elem, shape_of};
use crate::datum::{Spec, array_type};
use stepdown_ir::ops::lite::Gather;
use stepdown_ir::{Error, Result, Scalar, Tensor};
use stepdown_kernels::{self as kernels, Arith, Array};

pub fn in_range(index: i64, size: usize) -> Result<usize> {
    let valid = usize::try_from(index).ok().filter(|&index| index < size);
    valid.ok_or_else(|| Error::input(format!("LiteRT fails on index {index} into an axis of size {size}")))
}

pub fn gather(op: &Gather, [input, indices]: [Array; 2]) -> Result<Array> {
    let (axis, shape) = (axis_of(op.axis, input.rank())?, input.shape().to_vec());
    let batch =
        (if op.batch_dims < 0 { op.batch_dims + indices.rank() as i64 } else { op.batch_dims }) as usize;
    let paired = batch <= axis && indices.shape().get(..batch) == Some(&shape[..batch]);
    ensure!(paired, "{} and {} do not share {batch} batch axes", array_type(&input), array_type(&indices));
    let result =
        Spec::new(input.elem(), [&shape[..axis], &indices.shape()[batch..], &shape[axis + 1..]].concat())?;
    let rows = numbers(&indices)?
        .into_iter()
        .map(|index| in_range(index, shape[axis]))
        .collect::<Result<Vec<_>>>()?;
    let product = |sizes: &[usize]| sizes.iter().product::<usize>();
    let (outer, between, inner) =
        (product(&shape[..axis]), product(&shape[batch..axis]), product(&shape[axis + 1..]));
    let each = product(&indices.shape()[batch..]);
    let start = |block: usize, axis: usize| match axis {
        0 => block / each,
        1 => rows[block / each / between * each + block % each],
        _ => 0,
    };
    let taken =
        kernels::take(&input.reshaped(&[outer, shape[axis], inner]), &[1, 1, inner], outer * each, &start);
    Ok(taken.reshaped(result.shape).into())
}

/// The slice of `shape` that each vector along the last axis of `indices` names, and the shape of them all.
fn slices(indices: &Array, shape: &[usize]) -> Result<(Vec<usize>, usize, Vec<usize>)> {
    let split = indices.shape().split_last().filter(|(depth, _)| **depth <= shape.len());
    let (&depth, outer) =
        split.ok_or_else(|| Error::input(format!("{} cannot index {shape:?}", array_type(indices))))?;
    let components = numbers(indices)?;
    let number = |vector: usize| {
        let step = |number: usize, axis: usize| {
            Ok(number * shape[axis] + in_range(components[vector * depth + axis], shape[axis])?)
        };
        (0..depth).try_fold(0, step)
    };
    let numbers = (0..outer.iter().product()).map(number).collect::<Result<_>>()?;
    Ok((numbers, shape[depth..].iter().product(), [outer, &shape[depth..]].concat()))
}

pub fn gather_nd([input, indices]: [Array; 2]) -> Result<Array> {
    let (rows, length, shape) = slices(&indices, input.shape())?;
    let (result, count) = (Spec::new(input.elem(), shape)?, input.count());
    let taken =
        kernels::take(&input.reshaped(&[count]), &[length], rows.len(), &|block, _| rows[block] * length);
    Ok(taken.reshaped(result.shape).into())
}

/// Starts from zeros, and sums the updates to one place.
pub fn scatter_nd([indices, updates, shape]: [Array; 3]) -> Result<Array> {
    let (elem, shape) = (updates.elem(), shape_of(&numbers(&shape)?, updates.elem())?);
    let (rows, length, expected) = slices(&indices, &shape)?;
    ensure!(
        updates.shape() == expected,
        "the updates are {}, expected shape {expected:?}",
        array_type(&updates)
    );
    let mut totals = vec![Scalar::from_bits(elem, 0); shape.iter().product()];
    let places = rows.iter().flat_map(|row| row * length..(row + 1) * length);
    for (place, update) in places.zip(updates.scalars()) {
        totals[place] = combine(Arith::Add, elem, totals[place], update)?;
    }
    Ok(Tensor::from_scalars(elem, shape, totals).into())
}

/// Moves the update back inside if it would stick out.
pub fn dynamic_update_slice([input, part, starts]: [Array; 3]) -> Result<Array> {
    same_elem(&[&input, &part])?;
    let fits = part.rank() == input.rank()
        && part.shape().iter().zip(input.shape()).all(|(own, whole)| own <= whole);
    ensure!(
        fits && starts.shape() == [input.rank()],
        "{} does not fit in {}",
        array_type(&part),
        array_type(&input)
    );
    let room = input.shape().iter().zip(part.shape()).map(|(whole, own)| (whole - own) as i64);
    let starts: Vec<usize> = numbers(&starts)?
        .into_iter()
        .zip(room)
        .map(|(start, room)| start.min(room).max(0) as usize)
        .collect();
    Ok(kernels::update(input, &part, &starts))
}
