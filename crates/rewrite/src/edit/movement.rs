//! StableHLO's data movement as methods.

use super::Val;
use stepdown_ir::Dim;
use stepdown_ir::ops::*;

impl<'e> Val<'e> {
    pub fn reshape(self, dims: impl IntoIterator<Item = Dim>) -> Val<'e> {
        let ty = self.ty().with_dims(dims);
        if ty == self.ty() { self } else { self.edit.add_typed(Reshape, &[self], ty) }
    }

    pub fn flatten(self) -> Val<'e> {
        self.reshape([self.ty().count()])
    }

    /// Inserts an axis of size 1.
    pub fn unsqueeze(self, axis: usize) -> Val<'e> {
        let mut dims = self.dims();
        dims.insert(axis, Dim::ONE);
        self.reshape(dims)
    }

    /// Drops an axis of size 1.
    pub fn squeeze(self, axis: usize) -> Val<'e> {
        let mut dims = self.dims();
        dims.remove(axis);
        self.reshape(dims)
    }

    /// Adds leading axes of size 1.
    pub fn with_rank(self, rank: usize) -> Val<'e> {
        self.reshape(crate::analysis::aligned(&self.dims(), rank))
    }

    pub fn transpose(self, permutation: &[usize]) -> Val<'e> {
        if permutation.is_sorted() {
            self
        } else {
            self.edit.add(Transpose { permutation: permutation.to_vec() }, &[self])
        }
    }

    /// Orders the axes as in `groups`, then merges each group into one axis.
    pub fn regroup(self, groups: &[&[usize]]) -> Val<'e> {
        let sizes = groups.iter().map(|group| group.iter().map(|&axis| self.dim(axis)).product());
        self.transpose(&groups.concat()).reshape(sizes)
    }

    /// Moves one axis and keeps the order of the others.
    pub fn move_axis(self, from: usize, to: usize) -> Val<'e> {
        let mut permutation: Vec<usize> = (0..self.rank()).filter(|&axis| axis != from).collect();
        permutation.insert(to, from);
        self.transpose(&permutation)
    }

    /// Broadcasts as in NumPy.
    pub fn expand(self, dims: &[Dim]) -> Val<'e> {
        let leading = dims.len().saturating_sub(self.rank());
        // A symbolic size may turn out to be 1, unless it is known to be the size wanted.
        let same = |(&own, &wanted): (&Dim, &Dim)| own == wanted || own != 1 && !own.is_symbolic();
        if crate::analysis::aligned(&self.dims(), dims.len()).iter().zip(dims).all(same) {
            return self.with_rank(dims.len());
        }
        let broadcast = BroadcastInDim { broadcast_dimensions: (leading..dims.len()).collect() };
        self.edit.add_typed(broadcast, &[self], self.ty().with_dims(dims.iter().copied()))
    }

    /// What `broadcast_in_dim` along `axes` gives before it repeats anything.
    pub fn align(self, axes: &[usize], rank: usize) -> Val<'e> {
        let mut dims = vec![Dim::ONE; rank];
        axes.iter().zip(self.dims()).for_each(|(&axis, size)| dims[axis] = size);
        self.transpose(&crate::analysis::sorting(axes)).reshape(dims)
    }

    /// `count` elements of one axis, from `start`, `stride` apart.
    pub fn stride(self, axis: usize, start: impl Into<Dim>, count: impl Into<Dim>, stride: i64) -> Val<'e> {
        let (start, count, rank) = (start.into(), count.into(), self.rank());
        if count == self.dim(axis) && start == 0 {
            return self;
        }
        let mut slice = Slice {
            start_indices: vec![Dim::ZERO; rank],
            limit_indices: self.dims(),
            strides: vec![1; rank],
        };
        slice.start_indices[axis] = start;
        slice.limit_indices[axis] = if count == 0 { start } else { start + (count - 1) * stride + 1 };
        slice.strides[axis] = if count == 1 { 1 } else { stride };
        self.edit.add(slice, &[self])
    }

    /// `count` elements of one axis, from `start`.
    pub fn slice(self, axis: usize, start: impl Into<Dim>, count: impl Into<Dim>) -> Val<'e> {
        self.stride(axis, start, count, 1)
    }

    /// Consecutive parts of one axis.
    pub fn split(self, axis: usize, sizes: &[Dim]) -> Vec<Val<'e>> {
        let part = |start: &mut Dim, &size: &Dim| {
            Some(self.slice(axis, std::mem::replace(start, *start + size), size))
        };
        sizes.iter().scan(Dim::ZERO, part).collect()
    }

    /// One position of an axis, which is dropped.
    pub fn at(self, axis: usize, index: usize) -> Val<'e> {
        self.slice(axis, index, 1).squeeze(axis)
    }

    /// Pads each axis by (low, high, interior).
    pub fn pad(self, value: Val<'e>, amounts: &[(i64, i64, i64)]) -> Val<'e> {
        if amounts.iter().all(|&amount| amount == (0, 0, 0)) {
            return self;
        }
        let (edge_padding_low, edge_padding_high, interior_padding) = amounts.iter().copied().collect();
        self.edit.add(Pad { edge_padding_low, edge_padding_high, interior_padding }, &[self, value])
    }

    pub fn reverse(self, axes: &[usize]) -> Val<'e> {
        if axes.is_empty() { self } else { self.edit.add(Reverse { dimensions: axes.to_vec() }, &[self]) }
    }

    pub fn concat(parts: &[Val<'e>], dimension: usize) -> Val<'e> {
        if let [only] = parts { *only } else { parts[0].edit.add(Concatenate { dimension }, parts) }
    }

    /// Joins along a new last axis.
    pub fn stack(parts: &[Val<'e>]) -> Val<'e> {
        let axis = parts[0].rank();
        Val::concat(&parts.iter().map(|part| part.unsqueeze(axis)).collect::<Vec<_>>(), axis)
    }

    /// The position `index`, a scalar, of one axis, which keeps size 1.
    pub fn row(self, axis: usize, index: Val<'e>) -> Val<'e> {
        self.window(axis, index, Dim::ONE)
    }

    /// `count` elements of one axis, from the scalar `index`.
    pub fn window(self, axis: usize, index: Val<'e>, count: Dim) -> Val<'e> {
        let mut slice_sizes = self.dims();
        slice_sizes[axis] = count;
        self.edit.add(DynamicSlice { slice_sizes }, &[&[self], self.starts(axis, index).as_slice()].concat())
    }

    /// This tensor with `row` written at position `index` of one axis.
    pub fn with_row(self, axis: usize, index: Val<'e>, row: Val<'e>) -> Val<'e> {
        self.edit.add(DynamicUpdateSlice, &[&[self, row], self.starts(axis, index).as_slice()].concat())
    }

    fn starts(self, axis: usize, index: Val<'e>) -> Vec<Val<'e>> {
        (0..self.rank()).map(|each| if each == axis { index } else { index.number(0) }).collect()
    }

    /// The positions `indices` of `axis`, clamped to it.
    pub fn gather(self, axis: usize, indices: Val<'e>) -> Val<'e> {
        let mut slice_sizes = self.dims();
        slice_sizes[axis] = Dim::ONE;
        let gather = Gather {
            offset_dims: (0..axis).chain(axis + indices.rank()..self.rank() + indices.rank() - 1).collect(),
            collapsed_slice_dims: vec![axis],
            operand_batching_dims: Vec::new(),
            start_indices_batching_dims: Vec::new(),
            start_index_map: vec![axis],
            index_vector_dim: indices.rank(),
            slice_sizes,
        };
        self.edit.add(gather, &[self, indices])
    }

    /// Multiplies matrices in the last two axes. Both sides have the same leading axes.
    pub fn matmul(self, rhs: Val<'e>) -> Val<'e> {
        let batch: Vec<usize> = (0..self.rank() - 2).collect();
        let dot = DotGeneral {
            lhs_contracting_dimensions: vec![batch.len() + 1],
            rhs_contracting_dimensions: vec![batch.len()],
            lhs_batching_dimensions: batch.clone(),
            rhs_batching_dimensions: batch,
        };
        self.edit.add(dot, &[self, rhs])
    }
}
