//! Matrix products over any axes and element types.

use crate::gemm::gemm;
use crate::layout::{Layout, Walk};
use crate::panels::{Panels, Use};
use crate::{Arith, Array, Kernels, arith, clamp, convert};
use bytemuck::Pod;
use stepdown_tensor::{Complex, Elem, Tensor};

/// What is done to an f32 product while it is still in registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finish<'a> {
    /// One per element of the result's last axis.
    pub bias: Option<&'a [f32]>,
    pub limits: Option<(f32, f32)>,
}

impl Finish<'_> {
    /// The same as separate passes.
    pub fn apply(&self, mut result: Array) -> Array {
        if let Some(bias) = self.bias {
            result = arith(Arith::Add, result, Tensor::new(Elem::F32, [bias.len()], bias.to_vec()).into());
        }
        self.limits.into_iter().fold(result, |result, (low, high)| clamp(result, low, high))
    }
}

/// A stretch of a row of the left matrix that is contiguous in memory.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub offset: usize,
    pub length: usize,
}

/// One product. Row `i` of the left matrix is the `runs` of `lhs`, counted from `rows[i]`, so the
/// windows of a convolution are read where they lie.
pub(crate) struct Product<'a, T> {
    pub lhs: &'a [T],
    pub rows: &'a [usize],
    pub runs: &'a [Run],
    /// Element (k, n) is at `k * steps[0] + n * steps[1]`, and one of the steps is 1.
    pub rhs: &'a [T],
    pub steps: [usize; 2],
    pub columns: usize,
    /// See [`Kernels::Paired`].
    pub is_paired: bool,
}

impl<T: Copy> Product<'_, T> {
    fn plain(&self, result: &mut [T], multiply_add: impl Fn(T, T, T) -> T) {
        /// Columns that lie apart are summed this many at a time, which keeps the sums in registers.
        const GROUP: usize = 8;
        let [down, across] = self.steps;
        for (line, row) in result.chunks_exact_mut(self.columns).zip(self.rows) {
            if across == 1 {
                let left = self.runs.iter().flat_map(|run| &self.lhs[row + run.offset..][..run.length]);
                for (k, &a) in left.enumerate() {
                    let pairs = line.iter_mut().zip(&self.rhs[k * down..]);
                    pairs.for_each(|(total, &b)| *total = multiply_add(a, b, *total));
                }
                continue;
            }
            for (group, totals) in line.chunks_mut(GROUP).enumerate() {
                // A short last group repeats a column.
                let columns: [usize; GROUP] = std::array::from_fn(|n| n.min(totals.len() - 1));
                let mut sums = columns.map(|n| totals[n]);
                let mut done = 0;
                for run in self.runs {
                    let left = &self.lhs[row + run.offset..][..run.length];
                    let right =
                        columns.map(|n| &self.rhs[(group * GROUP + n) * across + done..][..left.len()]);
                    for (k, &a) in left.iter().enumerate() {
                        sums.iter_mut().zip(right).for_each(|(sum, b)| *sum = multiply_add(a, b[k], *sum));
                    }
                    done += run.length;
                }
                totals.copy_from_slice(&sums[..totals.len()]);
            }
        }
    }
}

/// The type in which products of `elem` are summed.
pub(crate) fn accumulator(elem: Elem) -> Elem {
    match elem {
        Elem::F16 | Elem::BF16 | Elem::F32 => Elem::F32,
        Elem::F64 | Elem::C64 => elem,
        _ => Elem::I64,
    }
}

/// `[batch.., m.., k..]` times `[batch.., k.., n..]` is `[batch.., m.., n..]` of `elem`. `ranks`
/// gives the numbers of batch and `k` axes.
pub fn contract(
    lhs: Array,
    rhs: Array,
    ranks: [usize; 2],
    elem: Elem,
    finish: Finish,
    kernels: Kernels,
) -> Array {
    let mut lhs = convert(lhs, accumulator(elem));
    let depth = Walk::new([&lhs.layout.along(lhs.rank() - ranks[1]..lhs.rank())]).pop();
    if depth.steps != [1] || lhs.layout.strides.iter().any(|&stride| stride < 0) {
        lhs = lhs.dense().into();
    }
    let product = |rhs, panels: &mut _| multiply(&lhs, rhs, ranks, finish, kernels, panels);
    convert(convert(rhs, accumulator(elem)).with_panels(Use::Product(ranks), product), elem)
}

/// `rhs` as `[batch.., k, n]`, with a stride of 1 along `k` or `n`.
fn as_matrices(rhs: Array, [batch, depth]: [usize; 2]) -> Array {
    let (inner, outer) = (batch..batch + depth, batch + depth..rhs.rank());
    let (down, across) = (rhs.layout.relative(inner.clone()), rhs.layout.relative(outer.clone()));
    let shape = [&rhs.shape()[..batch], &[down.count(), across.count()]].concat();
    if let Some(layout) = rhs.layout.reshaped(&shape)
        && layout.strides[batch..].contains(&1)
        && layout.strides.iter().all(|&stride| stride >= 0)
    {
        return Array { layout, ..rhs };
    }
    if across.strides.contains(&1) {
        return rhs.dense().reshaped(shape).into();
    }
    let columns = rhs.transposed(&(0..batch).chain(outer).chain(inner).collect::<Vec<_>>()).dense();
    let swap: Vec<usize> = (0..batch).chain([batch + 1, batch]).collect();
    Array::from(columns.reshaped(swap.iter().map(|&axis| shape[axis]).collect::<Vec<_>>())).transposed(&swap)
}

/// [`contract`] on operands of an accumulator type. `lhs` has no negative stride.
pub(crate) fn multiply(
    lhs: &Array,
    rhs: Array,
    ranks: [usize; 2],
    finish: Finish,
    kernels: Kernels,
    panels: &mut Panels,
) -> Array {
    let ([batch, depth], elem) = (ranks, lhs.elem());
    let free = lhs.rank() - depth;
    let mut result = Tensor::zeros(elem, [&lhs.shape()[..free], &rhs.shape()[batch + depth..]].concat());
    if lhs.count() == 0 || rhs.count() == 0 {
        return finish.apply(result.into());
    }
    let rhs = as_matrices(rhs, ranks);
    let rows: Vec<usize> = lhs.layout.relative(batch..free).positions().collect();
    let mut walk = Walk::new([&lhs.layout.relative(free..lhs.rank())]);
    let length = if walk.axes.last().is_some_and(|axis| axis.steps == [1]) { walk.pop().size } else { 1 };
    let runs: Vec<Run> = walk.starts().map(|[offset]| Run { offset, length }).collect();
    let batches = Batches { lhs, rhs: &rhs, rows: &rows, runs: &runs, is_paired: kernels == Kernels::Paired };
    match (elem, kernels) {
        (Elem::F32, Kernels::Simd | Kernels::Paired) => {
            batches.each(&mut result, |product, result| gemm(product, finish, result, panels));
            return result.into();
        }
        (Elem::F32, _) => batches.plain(&mut result, |a: f32, b, c| a * b + c),
        (Elem::F64, _) => batches.plain(&mut result, |a: f64, b, c| a * b + c),
        (Elem::C64, _) => batches.plain(&mut result, |a: Complex, b, c| Complex {
            re: a.re * b.re - a.im * b.im + c.re,
            im: a.re * b.im + a.im * b.re + c.im,
        }),
        _ => batches.plain(&mut result, |a: i64, b, c| a.wrapping_mul(b).wrapping_add(c)),
    }
    finish.apply(result.into())
}

struct Batches<'a> {
    lhs: &'a Array,
    rhs: &'a Array,
    rows: &'a [usize],
    runs: &'a [Run],
    is_paired: bool,
}

impl Batches<'_> {
    fn each<T: Pod>(&self, result: &mut Tensor, mut kernel: impl FnMut(&Product<T>, &mut [T])) {
        let Batches { lhs, rhs, rows, runs, is_paired } = *self;
        let batch = rhs.rank() - 2;
        let Layout { shape, strides, .. } = &rhs.layout;
        let (steps, columns) = ([strides[batch] as usize, strides[batch + 1] as usize], shape[batch + 1]);
        let starts = Walk::new([&lhs.layout.along(0..batch), &rhs.layout.along(0..batch)]).starts();
        for (result, [left, right]) in result.data_mut().chunks_exact_mut(rows.len() * columns).zip(starts) {
            let (lhs, rhs) = (&lhs.buffer.data()[left..], &rhs.buffer.data()[right..]);
            kernel(&Product { lhs, rows, runs, rhs, steps, columns, is_paired }, result);
        }
    }

    fn plain<T: Pod>(&self, result: &mut Tensor, multiply_add: impl Fn(T, T, T) -> T + Copy) {
        self.each(result, |product, result| product.plain(result, multiply_add));
    }
}
