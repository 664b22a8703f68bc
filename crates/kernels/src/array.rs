//! Strided views of tensors. A chain of transposes, slices and broadcasts costs one copy at most.

use crate::copy::copy;
use crate::layout::{Layout, inverse};
use crate::panels::Memo;
use stepdown_tensor::{Elem, Scalar, Tensor};

#[derive(Clone, Debug)]
pub struct Array {
    /// Its own shape means nothing here.
    pub(crate) buffer: Tensor,
    pub(crate) layout: Layout,
    pub(crate) memo: Option<Memo>,
}

/// How a window moves along one axis, and how far apart its elements are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub stride: usize,
    pub dilation: usize,
}

impl From<Tensor> for Array {
    fn from(buffer: Tensor) -> Array {
        Array { layout: Layout::row_major(buffer.shape()), buffer, memo: None }
    }
}

impl Array {
    pub fn scalar(elem: Elem, value: Scalar) -> Array {
        Tensor::splat(elem, [], value).into()
    }

    pub fn elem(&self) -> Elem {
        self.buffer.elem()
    }

    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    pub fn rank(&self) -> usize {
        self.shape().len()
    }

    pub fn count(&self) -> usize {
        self.layout.count()
    }

    /// The bytes that it keeps alive.
    pub fn held_bytes(&self) -> usize {
        self.buffer.bytes().len()
    }

    /// The first element, which must exist.
    pub fn first(&self) -> Scalar {
        self.buffer.get(self.layout.offset)
    }

    /// In row-major order.
    pub fn scalars(&self) -> impl Iterator<Item = Scalar> + '_ {
        self.layout.positions().map(|position| self.buffer.get(position))
    }

    /// The elements in row-major order, copied only if they are not in it already.
    pub fn dense(self) -> Tensor {
        if self.layout.is_row_major() && self.count() == self.buffer.len() {
            return self.buffer.reshaped(self.layout.shape);
        }
        let mut tensor = Tensor::zeros(self.elem(), self.shape());
        copy(&mut tensor, &Layout::row_major(self.shape()), &self);
        tensor
    }

    /// Applies an elementwise `change` to each stored element once, whatever their order in memory.
    pub fn map(self, change: impl FnOnce(Tensor) -> Tensor) -> Array {
        let (shape, order) = (self.shape().to_vec(), self.layout.memory_order());
        let stored = self.stored().transposed(&order).dense();
        Array::from(change(stored)).transposed(&inverse(&order)).broadcast_to(&shape)
    }

    /// Without the repeats along broadcast axes.
    pub fn stored(mut self) -> Array {
        self.layout.shape = self.layout.stored_shape();
        self
    }

    /// Axis `i` of the result is axis `permutation[i]`.
    pub fn transposed(self, permutation: &[usize]) -> Array {
        Array { layout: self.layout.along(permutation.iter().copied()), ..self }
    }

    /// Axis `i` becomes axis `axes[i]` of `shape`.
    pub fn broadcast(self, shape: &[usize], axes: impl IntoIterator<Item = usize>) -> Array {
        let mut strides = vec![0; shape.len()];
        for (own, axis) in axes.into_iter().enumerate().filter(|&(own, _)| self.shape()[own] != 1) {
            strides[axis] = self.layout.strides[own];
        }
        Array { layout: Layout { shape: shape.to_vec(), strides, offset: self.layout.offset }, ..self }
    }

    /// As NumPy does, aligned at the last axis.
    pub fn broadcast_to(self, shape: &[usize]) -> Array {
        let first = shape.len() - self.rank();
        if self.shape() == shape { self } else { self.broadcast(shape, first..shape.len()) }
    }

    /// `size` elements of `axis`, from `start` and `step` apart.
    pub fn sliced(mut self, axis: usize, start: usize, size: usize, step: isize) -> Array {
        self.layout.slice(axis, start, size, step);
        self
    }

    /// The block of `sizes` at `starts`.
    pub fn block(self, starts: &[usize], sizes: &[usize]) -> Array {
        (0..self.rank()).fold(self, |array, axis| array.sliced(axis, starts[axis], sizes[axis], 1))
    }

    pub fn reversed(self, axis: usize) -> Array {
        let size = self.shape()[axis];
        self.sliced(axis, size.saturating_sub(1), size, -1)
    }

    pub fn reshaped(self, shape: &[usize]) -> Array {
        match self.layout.reshaped(shape) {
            Some(layout) => Array { layout, ..self },
            None => self.dense().reshaped(shape).into(),
        }
    }

    /// The same bits as another type of equal width.
    pub fn reinterpreted(self, elem: Elem) -> Array {
        Array { buffer: self.buffer.reinterpreted(elem), ..self }
    }

    /// Every whole window of `sizes` on the axes from `first`. Those axes then count the windows'
    /// positions, and one new last axis for each runs through a window.
    pub fn windows(mut self, first: usize, sizes: &[usize], steps: &[Step]) -> Array {
        let Layout { shape, strides, .. } = &mut self.layout;
        for (axis, (&size, step)) in (first..).zip(sizes.iter().zip(steps)) {
            let extent =
                size.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(step.dilation).saturating_add(1));
            let room = shape[axis].checked_sub(extent).filter(|_| shape[axis] > 0);
            shape[axis] = room.map_or(0, |room| room / step.stride + 1);
            shape.push(size);
            strides.push(strides[axis].wrapping_mul(step.dilation as isize));
            strides[axis] = strides[axis].wrapping_mul(step.stride as isize);
        }
        self
    }
}

impl Layout {
    pub(crate) fn slice(&mut self, axis: usize, start: usize, size: usize, step: isize) {
        self.offset = self.offset.wrapping_add_signed(self.strides[axis].wrapping_mul(start as isize));
        self.shape[axis] = size;
        if size > 1 {
            self.strides[axis] *= step;
        }
    }
}
