//! Operators that spread elements over a larger tensor.

use super::Call;
use crate::datum::array_type;
use crate::lite::elementwise::combine;
use crate::lite::indexing::in_range;
use crate::lite::{numbers, same_elem, shape_of, single};
use stepdown_ir::{Attr, Error, Result, Scalar, Tensor, Weight};
use stepdown_kernels::{Arith, Array, convert_scalar};

/// The stored positions form a tree with a level for each axis, and then for each axis of the blocks.
pub fn densify(call: &Call) -> Result<Array> {
    let (elem, shape) = (call.results[0].elem, call.declared_shape()?);
    let (order, block_map): (Vec<usize>, Vec<usize>) =
        (call.attrs.read("traversal_order")?, call.attrs.read("block_map")?);
    let malformed = || Error::input("the indices of a sparse constant do not fit its shape");
    let Some(Attr::List(levels)) = call.attrs.get("dims") else { return Err(malformed()) };
    let mut dense = Tensor::zeros(elem, &shape[..]);
    let block = |axis: usize| {
        let Some(block) = block_map.iter().position(|&own| own == axis) else { return Some(1) };
        levels.get(order.iter().position(|&level| level == shape.len() + block)?)?.as_int()?.try_into().ok()
    };
    let mut places = vec![0usize];
    for (level, &axis) in levels.iter().zip(&order) {
        let (axis, length) = match axis.checked_sub(shape.len()) {
            Some(block) => (block_map.get(block).copied().filter(|&axis| axis < shape.len()), Some(1)),
            None => (Some(axis), block(axis)),
        };
        let (axis, length) = axis.zip(length).ok_or_else(malformed)?;
        let step = shape[axis + 1..].iter().product::<usize>().saturating_mul(length);
        let (segments, indices) = match level {
            Attr::List(vectors) if let [Attr::Tensor(segments), Attr::Tensor(indices)] = &vectors[..] => {
                (numbers(&segments.read()?.into())?, Some(numbers(&indices.read()?.into())?))
            }
            _ => (Vec::new(), None),
        };
        let mut next = Vec::new();
        for (parent, place) in places.into_iter().enumerate() {
            let children = match (&indices, segments.get(parent..parent + 2)) {
                (None, _) => level.as_int().map(|size| (0..size.min(shape[axis] as i64)).collect()),
                (Some(indices), Some(&[start, end])) => {
                    indices.get(start as usize..end as usize).map(<[_]>::to_vec)
                }
                _ => None,
            };
            let children = children
                .filter(|children| next.len() + children.len() <= dense.len())
                .ok_or_else(malformed)?;
            next.extend(
                children.iter().map(|&index| step.saturating_mul(index as usize).saturating_add(place)),
            );
        }
        places = next;
    }
    let (data, width) = (call.attrs.read::<Weight>("data")?.read()?, elem.size());
    for (place, bytes) in places.into_iter().zip(data.bytes().chunks_exact(width)) {
        dense
            .data_mut::<u8>()
            .chunks_exact_mut(width)
            .nth(place)
            .ok_or_else(malformed)?
            .copy_from_slice(bytes);
    }
    Ok(dense.into())
}

pub fn scatter([indices, shape, values, default]: [Array; 4]) -> Result<Array> {
    let elem = same_elem(&[&values, &default])?;
    let (shape, indices, values) = (shape_of(&numbers(&shape)?, elem)?, numbers(&indices)?, values.dense());
    let fits = !shape.is_empty() && indices.len().is_multiple_of(shape.len()) && default.count() == 1;
    ensure!(
        fits && [1, indices.len() / shape.len()].contains(&values.len()),
        "its values do not fit its indices"
    );
    let mut bits = vec![default.dense().bits(0); shape.iter().product()];
    for (number, position) in indices.chunks(shape.len()).enumerate() {
        let step = |place: usize, (&index, &size)| Ok::<_, Error>(place * size + in_range(index, size)?);
        bits[position.iter().zip(&shape).try_fold(0, step)?] = values.bits(number % values.len());
    }
    Ok(Tensor::from_bits(elem, shape, bits).into())
}

/// Without a count, there are as many segments as the ids name. A negative id drops its row.
pub fn segments(call: &Call, op: Arith, first: Scalar) -> Result<Array> {
    let [data, ids] = call.first()?;
    ensure!(data.shape().starts_with(ids.shape()), "{} cannot sort {}", array_type(&ids), array_type(&data));
    let (elem, inner, ids) = (data.elem(), &data.shape()[ids.rank()..], numbers(&ids)?);
    let named = ids.iter().max().map_or(0, |last| last.saturating_add(1));
    let count = call.optional(2).map_or(Ok(named), |count| single(&count))?;
    let sizes: Vec<i64> = [count].into_iter().chain(inner.iter().map(|&size| size as i64)).collect();
    let (shape, length) = (shape_of(&sizes, elem)?, inner.iter().product::<usize>());
    let mut totals = vec![convert_scalar(first, elem); shape.iter().product()];
    for (index, value) in data.scalars().enumerate().filter(|(index, _)| ids[index / length] >= 0) {
        let total = &mut totals[in_range(ids[index / length], shape[0])? * length + index % length];
        *total = combine(op, elem, *total, value)?;
    }
    Ok(Tensor::from_scalars(elem, shape, totals).into())
}
