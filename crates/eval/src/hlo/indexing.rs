//! Ops that take positions as values. Reads clamp them; scatter skips a window that does not fit whole.

use super::body::{Body, put};
use super::{iota, known, other_axes, placed};
use crate::datum::{Spec, integers};
use crate::machine::Machine;
use stepdown_ir::ops::{Gather, Scatter};
use stepdown_ir::{Elem, Result, Scalar, Tensor};
use stepdown_kernels::{self as kernels, Array, Layout};

fn clamped(start: i64, size: usize, within: usize) -> usize {
    start.clamp(0, (within - size) as i64) as usize
}

fn corner(starts: &[Array], sizes: &[usize], within: &[usize]) -> Vec<usize> {
    (0..starts.len()).map(|axis| clamped(integers(&starts[axis])[0], sizes[axis], within[axis])).collect()
}

pub fn dynamic_slice(mut operands: Vec<Array>, sizes: &[usize]) -> Array {
    let input = operands.remove(0);
    let starts = corner(&operands, sizes, input.shape());
    input.block(&starts, sizes)
}

pub fn dynamic_update_slice(mut operands: Vec<Array>) -> Array {
    let (input, part) = (operands.remove(0), operands.remove(0));
    let starts = corner(&operands, part.shape(), input.shape());
    kernels::update(input, &part, &starts)
}

/// Where each window starts, before clamping.
struct Starts {
    /// The shape of the indices without their vectors.
    batch: Vec<usize>,
    /// For each axis of the input that is indexed, one start per window.
    by_axis: Vec<Option<Vec<i64>>>,
}

impl Starts {
    /// `batching` pairs axes of the input with axes of `indices`.
    fn new(
        rank: usize,
        indices: Array,
        vector_axis: usize,
        map: &[usize],
        batching: [&[usize]; 2],
    ) -> Starts {
        let mut batch = indices.shape().to_vec();
        let indices = if vector_axis == batch.len() {
            indices.reshaped(&[&batch[..], &[1]].concat())
        } else {
            batch.remove(vector_axis);
            indices
        };
        let mut by_axis = vec![None; rank];
        for (component, &axis) in map.iter().enumerate() {
            by_axis[axis] = Some(integers(&indices.clone().sliced(vector_axis, component, 1, 1)));
        }
        for (&axis, &paired) in batching[0].iter().zip(batching[1]) {
            by_axis[axis] =
                Some(integers(&iota(Elem::I64, &batch, paired - usize::from(paired > vector_axis))));
        }
        Starts { batch, by_axis }
    }

    fn count(&self) -> usize {
        self.batch.iter().product()
    }

    fn get(&self, window: usize, axis: usize) -> i64 {
        self.by_axis[axis].as_ref().map_or(0, |starts| starts[window])
    }
}

pub fn gather(op: &Gather, [input, indices]: [Array; 2], result: &Spec) -> Result<Array> {
    if result.shape.contains(&0) {
        return Ok(Tensor::zeros(result.elem, &result.shape[..]).into());
    }
    ensure!(input.count() > 0, "stablehlo.gather reads from an empty tensor");
    let batching = [&op.operand_batching_dims[..], &op.start_indices_batching_dims];
    let starts = Starts::new(input.rank(), indices, op.index_vector_dim, &op.start_index_map, batching);
    let sizes: Vec<usize> = op.slice_sizes.iter().map(|&size| known(size).max(1) as usize).collect();
    let start =
        |window: usize, axis: usize| clamped(starts.get(window, axis), sizes[axis], input.shape()[axis]);
    let taken = kernels::take(&input, &sizes, starts.count(), &start);
    let places = [other_axes(result.shape.len(), &[&op.offset_dims]), op.offset_dims.clone()].concat();
    let shape: Vec<usize> = places.iter().map(|&axis| result.shape[axis]).collect();
    Ok(placed(taken.reshaped(shape).into(), &places))
}

pub fn scatter<'g>(
    machine: &mut Machine<'g, '_>,
    body: &mut Body<'g>,
    op: &Scatter,
    mut operands: Vec<Array>,
) -> Result<Vec<Array>> {
    let updates = operands.split_off(operands.len() / 2 + 1);
    let indices = operands.pop().expect("the op was verified");
    let whole = Layout::row_major(operands[0].shape());
    let (rank, mut window) =
        (whole.shape.len(), Layout { shape: vec![1; whole.shape.len()], ..whole.clone() });
    let spanned = other_axes(rank, &[&op.inserted_window_dims, &op.input_batching_dims]);
    for (&axis, &own) in spanned.iter().zip(&op.update_window_dims) {
        window.shape[axis] = updates[0].shape()[own];
    }
    let batching = [&op.input_batching_dims[..], &op.scatter_indices_batching_dims];
    let starts = Starts::new(rank, indices, op.index_vector_dim, &op.scatter_dims_to_operand_dims, batching);
    let order =
        [other_axes(updates[0].rank(), &[&op.update_window_dims]), op.update_window_dims.clone()].concat();
    let updates: Vec<Tensor> = updates.into_iter().map(|update| update.transposed(&order).dense()).collect();
    let mut results: Vec<Tensor> = operands.into_iter().map(Array::dense).collect();

    let offsets: Vec<usize> = window.positions().collect();
    let mut arguments: Vec<Scalar> = Vec::new();
    for index in 0..starts.count() {
        let room = |axis: usize| whole.shape[axis] as i64 - window.shape[axis] as i64;
        if !(0..rank).all(|axis| (0..=room(axis)).contains(&starts.get(index, axis))) {
            continue;
        }
        let corner: usize =
            (0..rank).map(|axis| starts.get(index, axis) as usize * whole.strides[axis] as usize).sum();
        for (offset, from) in offsets.iter().zip(index * offsets.len()..) {
            arguments.clear();
            arguments.extend(results.iter().map(|result| result.get(corner + offset)));
            arguments.extend(updates.iter().map(|update| update.get(from)));
            let values = body.call(machine, &arguments)?;
            results.iter_mut().zip(values).for_each(|(result, &value)| put(result, corner + offset, value));
        }
    }
    Ok(results.into_iter().map(Array::from).collect())
}
