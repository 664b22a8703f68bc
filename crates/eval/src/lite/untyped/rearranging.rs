//! Operators that only move elements.

use super::Call;
use crate::datum::array_type;
use crate::lite::images::rows_of;
use crate::lite::{axis_of, movement, numbers, shape_of, single};
use stepdown_ir::ops::lite::StridedSlice;
use stepdown_ir::{Elem, MAX_RANK, Result, Tensor};
use stepdown_kernels::{self as kernels, Array, Margin};

fn with_unit_axis(input: Array, axis: i64) -> Result<Array> {
    let mut shape = input.shape().to_vec();
    shape.insert(axis_of(axis, input.rank() + 1)?, 1);
    Ok(input.reshaped(&shape))
}

pub fn expand_dims([input, axis]: [Array; 2]) -> Result<Array> {
    with_unit_axis(input, single(&axis)?)
}

pub fn pack(call: &Call) -> Result<Array> {
    let parts = call.all()?.into_iter().map(|part| with_unit_axis(part, call.int("axis")));
    movement::concatenation(parts.collect::<Result<_>>()?, call.int("axis"))
}

pub fn unpack(call: &Call) -> Result<Vec<Array>> {
    let input = call.operand(0)?;
    let (axis, mut shape) = (axis_of(call.int("axis"), input.rank())?, input.shape().to_vec());
    let count = shape.remove(axis);
    ensure!(count == call.results.len(), "{} has no {} parts", array_type(&input), call.results.len());
    Ok((0..count).map(|index| input.clone().sliced(axis, index, 1, 1).reshaped(&shape)).collect())
}

pub fn squeeze(call: &Call) -> Result<Array> {
    let input = call.operand(0)?;
    let axes =
        call.attrs.read::<Vec<i64>>("squeeze_dims")?.into_iter().map(|axis| axis_of(axis, input.rank()));
    let axes = axes.collect::<Result<Vec<_>>>()?;
    ensure!(axes.iter().all(|&axis| input.shape()[axis] == 1), "only axes of size 1 can be dropped");
    let stays =
        |&axis: &usize| if axes.is_empty() { input.shape()[axis] != 1 } else { !axes.contains(&axis) };
    let shape: Vec<usize> = (0..input.rank()).filter(stays).map(|axis| input.shape()[axis]).collect();
    Ok(input.reshaped(&shape))
}

pub fn tile([input, repeats]: [Array; 2]) -> Result<Array> {
    let repeats = shape_of(&movement::per_axis(&repeats, 1, &input)?, input.elem())?;
    let pairs = || repeats.iter().zip(input.shape());
    let sizes: Vec<i64> = pairs().map(|(&count, &size)| count as i64 * size as i64).collect();
    let split: Vec<usize> = pairs().flat_map(|(&count, &size)| [count, size]).collect();
    let (shape, rank) = (shape_of(&sizes, input.elem())?, input.rank());
    Ok(input.broadcast(&split, (0..rank).map(|axis| 2 * axis + 1)).reshaped(&shape))
}

/// With an ellipsis, new axes, or ends that count from the start: they are spelled out first.
pub fn strided_slice(call: &Call) -> Result<Array> {
    let [mut input, begin, end, strides] = call.first()?;
    let (begin, end, strides) = (numbers(&begin)?, numbers(&end)?, numbers(&strides)?);
    let count = begin.len();
    ensure!(count <= MAX_RANK && [end.len(), strides.len()] == [count; 2], "its ranges differ in number");
    let is_set = |mask: &str, index: usize| call.int(mask) >> index & 1 == 1;
    let is_new = |index: usize| is_set("new_axis_mask", index) && !is_set("ellipsis_mask", index);
    let skipped =
        (input.rank() + (0..count).filter(|&index| is_new(index)).count() + 1).saturating_sub(count);
    let (mut op, mut ranges) = (StridedSlice { begin_mask: 0, end_mask: 0, shrink_axis_mask: 0 }, Vec::new());
    for index in 0..count {
        let axis = ranges.len();
        ensure!(axis <= MAX_RANK, "it has several ellipses");
        if is_new(index) {
            input = with_unit_axis(input, axis as i64)?;
            ranges.push([0, 1, 1]);
        } else if is_set("ellipsis_mask", index) {
            ranges.extend(vec![[0, i32::MAX.into(), 1]; skipped]);
        } else {
            let offset = if call.int("offset") != 0 { begin[index] } else { 0 };
            ranges.push([begin[index], end[index].saturating_add(offset), strides[index]]);
            op.begin_mask |= i64::from(is_set("begin_mask", index)) << axis;
            op.end_mask |= i64::from(is_set("end_mask", index)) << axis;
            op.shrink_axis_mask |= i64::from(is_set("shrink_axis_mask", index)) << axis;
        }
    }
    let [begin, end, strides] = [0, 1, 2].map(|part| {
        Tensor::from_scalars(Elem::I64, [ranges.len()], ranges.iter().map(|range| range[part])).into()
    });
    movement::strided_slice(&op, [input, begin, end, strides])
}

/// The block sizes, and the two amounts for each of the axes that follow the batch.
fn blocks(input: &Array, blocks: &Array, amounts: &Array) -> Result<(Vec<usize>, Vec<i64>)> {
    let (blocks, amounts) = (shape_of(&numbers(blocks)?, Elem::U8)?, numbers(amounts)?);
    let fits = blocks.len() + 2 == input.rank() && amounts.len() == 2 * blocks.len() && !blocks.contains(&0);
    ensure!(fits, "blocks of {blocks:?} do not fit {}", array_type(input));
    Ok((blocks, amounts))
}

pub fn space_to_batch([input, sizes, amounts]: [Array; 3]) -> Result<Array> {
    let (blocks, amounts) = blocks(&input, &sizes, &amounts)?;
    let inner = amounts.chunks(2).map(|pair| Margin { low: pair[0], high: pair[1], interior: 0 });
    let margins: Vec<Margin> =
        [Margin::default()].into_iter().chain(inner).chain([Margin::default()]).collect();
    let input = movement::surround(input, None, &margins)?;
    let (count, mut shape) = (blocks.len(), input.shape().to_vec());
    let mut split = vec![shape[0]];
    for (axis, &block) in (1..).zip(&blocks) {
        ensure!(shape[axis].is_multiple_of(block), "blocks of {block} do not fill {}", shape[axis]);
        (shape[0], shape[axis]) = (shape[0] * block, shape[axis] / block);
        split.extend([shape[axis], block]);
    }
    split.push(shape[count + 1]);
    let order: Vec<usize> =
        (1..=count).map(|axis| 2 * axis).chain([0]).chain((0..=count).map(|axis| 2 * axis + 1)).collect();
    Ok(input.reshaped(&split).transposed(&order).reshaped(&shape))
}

pub fn batch_to_space([input, sizes, crops]: [Array; 3]) -> Result<Array> {
    let (blocks, crops) = blocks(&input, &sizes, &crops)?;
    let (count, copies, mut shape) = (blocks.len(), blocks.iter().product::<usize>(), input.shape().to_vec());
    ensure!(shape[0].is_multiple_of(copies) && shape[0] > 0, "a batch of {} has no {copies} parts", shape[0]);
    shape[0] /= copies;
    let spatial = (0..count).flat_map(|axis| [count + 1 + axis, axis]);
    let order: Vec<usize> = [count].into_iter().chain(spatial).chain([2 * count + 1]).collect();
    let split = input.reshaped(&[&blocks[..], &shape].concat()).transposed(&order);
    (1..).zip(&blocks).for_each(|(axis, block)| shape[axis] *= block);
    let mut result = split.reshaped(&shape);
    for (axis, crop) in (1..).zip(crops.chunks(2)) {
        let size = (shape[axis] as i64).saturating_sub(crop[0]).saturating_sub(crop[1]);
        ensure!(crop[0].min(crop[1]).min(size) >= 0, "{crop:?} cannot be cropped from {}", shape[axis]);
        result = result.sliced(axis, crop[0] as usize, size as usize, 1);
    }
    Ok(result)
}

pub fn reverse_sequence(call: &Call) -> Result<Array> {
    let [input, lengths] = call.first()?;
    let (time, batch) =
        (axis_of(call.int("seq_dim"), input.rank())?, axis_of(call.int("batch_dim"), input.rank())?);
    let (lengths, steps) = (numbers(&lengths)?, input.shape()[time]);
    let fits =
        lengths.len() == input.shape()[batch] && lengths.iter().all(|&length| length as u64 <= steps as u64);
    ensure!(fits && time != batch && input.count() > 0, "the lengths do not fit {}", array_type(&input));
    let sequence = |(index, length): (usize, i64)| {
        let rows: Vec<usize> = (0..length as usize).rev().chain(length as usize..steps).collect();
        rows_of(&input.clone().sliced(batch, index, 1, 1), time, &rows)
    };
    Ok(kernels::concatenate(lengths.iter().copied().enumerate().map(sequence).collect(), batch))
}
