//! Where the elements of a shape lie in a buffer, and how to visit them.

use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub shape: Vec<usize>,
    /// Zero along a broadcast axis, negative along a reversed one.
    pub strides: Vec<isize>,
    pub offset: usize,
}

impl Layout {
    pub fn row_major(shape: &[usize]) -> Layout {
        let mut strides = vec![1isize; shape.len()];
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis].wrapping_mul(shape[axis] as isize);
        }
        Layout { shape: shape.to_vec(), strides, offset: 0 }
    }

    pub fn count(&self) -> usize {
        stepdown_tensor::element_count(&self.shape).unwrap_or(usize::MAX)
    }

    /// The given axes, in that order, at index 0 of the others.
    pub fn along(&self, axes: impl IntoIterator<Item = usize>) -> Layout {
        let (shape, strides) = axes.into_iter().map(|axis| (self.shape[axis], self.strides[axis])).unzip();
        Layout { shape, strides, offset: self.offset }
    }

    /// The position of every element, in row-major order.
    pub fn positions(&self) -> impl Iterator<Item = usize> + use<> {
        Walk::new([self]).starts().map(|[position]| position)
    }

    /// Like `along`, as distances from the first element. They wrap when negative.
    pub(crate) fn relative(&self, axes: Range<usize>) -> Layout {
        Layout { offset: 0, ..self.along(axes) }
    }

    /// The axes from the widest stride to the narrowest.
    pub(crate) fn memory_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.shape.len()).collect();
        order.sort_by_key(|&axis| Reverse(self.strides[axis].unsigned_abs()));
        order
    }

    pub(crate) fn is_row_major(&self) -> bool {
        let mut expected = 1isize;
        self.shape.iter().zip(&self.strides).rev().all(|(&size, &stride)| {
            let fits = size == 1 || stride == expected;
            expected = expected.wrapping_mul(size as isize);
            fits
        })
    }

    /// The shape with size 1 along broadcast axes.
    pub(crate) fn stored_shape(&self) -> Vec<usize> {
        let stored = |(&size, &stride): (&usize, &isize)| if stride == 0 { size.min(1) } else { size };
        self.shape.iter().zip(&self.strides).map(stored).collect()
    }

    /// The same elements under another shape, if strides can express that.
    pub(crate) fn reshaped(&self, shape: &[usize]) -> Option<Layout> {
        let mut layout = Layout { offset: self.offset, ..Layout::row_major(shape) };
        if self.count() == 0 {
            return Some(layout);
        }
        let mut runs = Walk::new([self]);
        let (mut left, mut stride) = (1, 1);
        for (axis, &size) in shape.iter().enumerate().rev() {
            if left == 1 && size > 1 {
                Axis { size: left, steps: [stride] } = runs.pop();
            }
            if left % size != 0 {
                return None;
            }
            layout.strides[axis] = stride;
            (left, stride) = (left / size, stride.wrapping_mul(size as isize));
        }
        Some(layout)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Axis<const N: usize> {
    pub size: usize,
    pub steps: [isize; N],
}

impl<const N: usize> Axis<N> {
    const UNIT: Axis<N> = Axis { size: 1, steps: [1; N] };

    /// Where element `index` of this axis lies in each buffer.
    #[inline(always)]
    pub fn at(&self, start: [usize; N], index: usize) -> [usize; N] {
        std::array::from_fn(|i| start[i].wrapping_add_signed(self.steps[i].wrapping_mul(index as isize)))
    }
}

/// A visit of `N` layouts of one shape together, with as few axes as that takes.
pub(crate) struct Walk<const N: usize> {
    pub axes: Vec<Axis<N>>,
    start: [usize; N],
    empty: bool,
}

impl<const N: usize> Walk<N> {
    pub fn new(layouts: [&Layout; N]) -> Walk<N> {
        Walk::in_order(layouts, 0..layouts[0].shape.len())
    }

    pub fn in_order(layouts: [&Layout; N], order: impl IntoIterator<Item = usize>) -> Walk<N> {
        let shape = &layouts[0].shape;
        let mut axes: Vec<Axis<N>> = Vec::new();
        for axis in order.into_iter().filter(|&axis| shape[axis] > 1) {
            let (size, steps) = (shape[axis], layouts.map(|layout| layout.strides[axis]));
            match axes.last_mut() {
                Some(outer) if outer.steps == steps.map(|step| step.wrapping_mul(size as isize)) => {
                    *outer = Axis { size: outer.size.wrapping_mul(size), steps };
                }
                _ => axes.push(Axis { size, steps }),
            }
        }
        Walk { axes, start: layouts.map(|layout| layout.offset), empty: shape.contains(&0) }
    }

    /// Takes out the innermost axis, for the caller to loop over.
    pub fn pop(&mut self) -> Axis<N> {
        self.axes.pop().unwrap_or(Axis::UNIT)
    }

    /// The positions along the remaining axes.
    pub fn starts(mut self) -> Starts<N> {
        let inner = self.pop();
        let counters = vec![0; self.axes.len()];
        Starts { index: if self.empty { inner.size } else { 0 }, inner, counters, walk: self }
    }
}

pub(crate) struct Starts<const N: usize> {
    walk: Walk<N>,
    counters: Vec<usize>,
    inner: Axis<N>,
    index: usize,
}

impl<const N: usize> Starts<N> {
    fn carry(&mut self) -> bool {
        let Walk { axes, start, empty } = &mut self.walk;
        if !*empty {
            for (axis, counter) in axes.iter().zip(&mut self.counters).rev() {
                *counter += 1;
                if *counter < axis.size {
                    (*start, self.index) = (axis.at(*start, 1), 0);
                    return true;
                }
                (*start, *counter) = (axis.at(*start, 1usize.wrapping_sub(axis.size)), 0);
            }
        }
        *empty = true;
        false
    }
}

impl<const N: usize> Iterator for Starts<N> {
    type Item = [usize; N];

    #[inline(always)]
    fn next(&mut self) -> Option<[usize; N]> {
        if self.index == self.inner.size && !self.carry() {
            return None;
        }
        self.index += 1;
        Some(self.inner.at(self.walk.start, self.index - 1))
    }
}

/// The permutation that undoes `order`.
pub(crate) fn inverse(order: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; order.len()];
    order.iter().enumerate().for_each(|(index, &axis)| inverse[axis] = index);
    inverse
}
