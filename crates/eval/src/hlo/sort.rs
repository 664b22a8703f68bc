//! Sorting, and the largest few.

use super::body::Body;
use super::{other_axes, placed, scalar};
use crate::machine::Machine;
use std::cmp::Ordering;
use stepdown_ir::{Elem, Result, Tensor};
use stepdown_kernels::Array;

pub fn sort<'g>(
    machine: &mut Machine<'g, '_>,
    body: &mut Body<'g>,
    inputs: Vec<Array>,
    dimension: i64,
) -> Result<Vec<Array>> {
    let rank = inputs[0].rank();
    let axis = dimension.rem_euclid(rank as i64) as usize;
    let (length, order) = (inputs[0].shape()[axis], [other_axes(rank, &[&[axis]]), vec![axis]].concat());
    let inputs: Vec<Tensor> = inputs.into_iter().map(|input| input.transposed(&order).dense()).collect();
    let mut arguments = Vec::new();
    let mut precedes = |a: usize, b: usize| {
        arguments.clear();
        arguments.extend(inputs.iter().flat_map(|input| [input.get(a), input.get(b)]));
        body.holds(machine, &arguments)
    };
    let mut indices: Vec<usize> = (0..inputs[0].len()).collect();
    for row in indices.chunks_exact_mut(length.max(1)) {
        merge_sort(row, &mut precedes)?;
    }
    let sorted = |input: &Tensor| {
        Tensor::from_bits(input.elem(), input.shape(), indices.iter().map(|&i| input.bits(i)))
    };
    Ok(inputs.iter().map(|input| placed(sorted(input).into(), &order)).collect())
}

/// Stable. The standard library's sorts may panic if a model's comparator is not an order.
fn merge_sort(items: &mut [usize], precedes: &mut dyn FnMut(usize, usize) -> Result<bool>) -> Result<()> {
    if items.len() < 2 {
        return Ok(());
    }
    let (mut left, mut right) = (items[..items.len() / 2].to_vec(), items.len() / 2);
    merge_sort(&mut left, precedes)?;
    merge_sort(&mut items[right..], precedes)?;
    let mut next = 0;
    for item in left {
        while right < items.len() && precedes(items[right], item)? {
            items[next] = items[right];
            (next, right) = (next + 1, right + 1);
        }
        items[next] = item;
        next += 1;
    }
    Ok(())
}

/// Of equal values, the one with the lower index comes first.
pub fn top_k(input: Array, k: usize) -> Vec<Array> {
    let input = input.dense();
    let (&length, outer) = input.shape().split_last().expect("the op was verified");
    let mut chosen = Vec::new();
    for start in (0..input.len()).step_by(length.max(1)) {
        let mut row: Vec<usize> = (start..start + length).collect();
        row.sort_by(|&a, &b| {
            let key = |index: usize| input.get(index);
            scalar::order(key(b), key(a), true).unwrap_or(Ordering::Equal)
        });
        chosen.extend_from_slice(&row[..k]);
    }
    let shape = [outer, &[k]].concat();
    let values = Tensor::from_bits(input.elem(), &shape[..], chosen.iter().map(|&index| input.bits(index)));
    let indices = Tensor::from_bits(Elem::I32, shape, chosen.iter().map(|&index| (index % length) as u64));
    vec![values.into(), indices.into()]
}
