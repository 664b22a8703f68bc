//! Arithmetic on lists of axes.

use stepdown_ir::{Dim, Sorting};

/// Item `i` is `items[permutation[i]]`.
pub fn permuted<T: Copy>(items: &[T], permutation: &[usize]) -> Vec<T> {
    permutation.iter().map(|&index| items[index]).collect()
}

/// The permutation that sorts `keys`. For a permutation, that is its inverse.
pub fn sorting<T: Ord>(keys: &[T]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.order_by_key(|&index| &keys[index]);
    order
}

/// The axes below `rank` that are not among `axes`.
pub fn other_axes(rank: usize, axes: &[usize]) -> Vec<usize> {
    (0..rank).filter(|axis| !axes.contains(axis)).collect()
}

/// `dims` with leading ones up to `rank`, as broadcasting sees them.
pub fn aligned(dims: &[Dim], rank: usize) -> Vec<Dim> {
    [&vec![Dim::ONE; rank.saturating_sub(dims.len())], dims].concat()
}

/// `dims` as a reduction over `axes` leaves them when it keeps its rank.
pub fn kept_dims(dims: &[Dim], axes: &[usize]) -> Vec<Dim> {
    dims.iter().enumerate().map(|(axis, &size)| if axes.contains(&axis) { Dim::ONE } else { size }).collect()
}

pub fn product(dims: &[Dim]) -> Dim {
    dims.iter().copied().product()
}

/// Whether transposing a tensor of `dims` leaves its elements in their order.
pub fn moves_only_units(dims: &[Dim], permutation: &[usize]) -> bool {
    permutation.iter().filter(|&&axis| dims[axis] != 1).is_sorted()
}

/// The axes whose size is not 1.
pub fn long_axes(dims: &[Dim]) -> Vec<usize> {
    (0..dims.len()).filter(|&axis| dims[axis] != 1).collect()
}
