//! What gather and scatter share: turning windows at indices into row numbers of a reshaped tensor.

use crate::prelude::*;

/// `index` as an i32. One that does not fit lands out of range on its own side.
pub fn narrow_index(index: Val) -> Val {
    match index.elem() {
        Elem::I64 => index.min(i32::MAX).max(-1),
        Elem::U32 | Elem::U64 => index.min(i32::MAX),
        _ => index,
    }
    .convert(Elem::I32)
}

/// `index`, whose values lie in `known`, as an i32 from 0 to `last`.
pub fn clamp_index(index: Val, known: Bounds, last: Dim) -> Val {
    let fits = known.within(i32::MIN.into(), i32::MAX.into());
    let index = if fits { index.convert(Elem::I32) } else { narrow_index(index) };
    let index = if known.low >= 0.0 { index } else { index.max(0) };
    if last.lower_bound().is_some_and(|last| known.high <= last as f64) {
        index
    } else {
        index.min(index.edit.size(last))
    }
}

/// The dimension numbers of a gather or a scatter.
pub struct Addressing<'a> {
    /// For each axis of the input, how much of it one window spans.
    pub sizes: &'a [Dim],
    pub index_map: &'a [usize],
    pub input_batching: &'a [usize],
    pub index_batching: &'a [usize],
    pub index_vector_dim: usize,
}

impl Addressing<'_> {
    /// The shape of the indices without their vector axis.
    pub fn batch(&self, indices: Val) -> Vec<Dim> {
        permuted(&indices.dims(), &other_axes(indices.rank(), &[self.index_vector_dim]))
    }

    /// Where the windows start along input `axis`, as given; none if they all start at 0.
    pub fn starts<'e>(&self, indices: Val<'e>, axis: usize) -> Option<Val<'e>> {
        let batch = self.batch(indices);
        if let Some(at) = self.input_batching.iter().position(|&each| each == axis) {
            let along =
                self.index_batching[at] - usize::from(self.index_batching[at] > self.index_vector_dim);
            return Some(indices.edit.iota(batch[along], along, batch.len()));
        }
        let component = self.index_map.iter().position(|&each| each == axis)?;
        Some(if self.index_vector_dim == indices.rank() {
            indices
        } else {
            indices.at(self.index_vector_dim, component)
        })
    }

    /// The row of each element of each window, once the input's `axes` are merged into one.
    /// The result is [windows, elements of one window].
    pub fn rows<'e>(
        &self,
        input: Val<'e>,
        indices: Val<'e>,
        axes: &[usize],
        start: impl Fn(usize) -> Val<'e>,
    ) -> Val<'e> {
        let (edit, batch) = (input.edit, self.batch(indices));
        let (mut first, mut offsets) = (edit.size(0), edit.sizes([0]));
        for &axis in axes {
            let length = edit.size(input.dim(axis));
            first = first * length + start(axis);
            offsets = ((offsets * length).unsqueeze(1) + edit.iota(self.sizes[axis], 0, 1)).flatten();
        }
        first.expand(&batch).reshape([product(&batch), Dim::ONE]) + offsets
    }
}

/// Where each axis of a gather's result, or of a scatter's updates, is found in a tensor that has
/// the batch axes first and then one for each input axis in `window_order`.
pub fn slices_order(
    batch_rank: usize,
    window_axes: &[usize],
    kept: &[usize],
    window_order: &[usize],
) -> Axes {
    let mut order: Axes = (0..batch_rank).collect();
    for (&axis, input_axis) in window_axes.iter().zip(kept) {
        order.insert(axis, batch_rank + window_order.iter().take_while(|each| *each != input_axis).count());
    }
    order
}
