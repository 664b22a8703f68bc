//! The basic operations, elementwise and as reductions. Pools are reductions of `Array::windows`.

use crate::elementwise::Frame;
use crate::layout::{Walk, inverse};
use crate::simd::vectorized;
use crate::{Array, in_f32};
use bytemuck::Pod;
use std::cmp::Reverse;
use stepdown_tensor::{Elem, Scalar, Tensor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    Div,
    /// As in IEEE 754: NaN wins, and 0 is greater than -0.
    Max,
    Min,
}

impl Arith {
    /// Whether there is a kernel for `elem`. Integers wrap, and truth values are the numbers 0 and 1.
    pub fn takes(self, elem: Elem) -> bool {
        match elem {
            Elem::F16 | Elem::BF16 | Elem::F32 => true,
            Elem::I32 => self != Arith::Div,
            Elem::Bool => matches!(self, Arith::Max | Arith::Min),
            _ => false,
        }
    }
}

#[inline(always)]
fn maximum(a: f32, b: f32) -> f32 {
    // The two agree unless the operands are zeros of both signs, or one is NaN.
    let (x, y) = (if a > b { a } else { b }, if b > a { b } else { a });
    if a.is_nan() | b.is_nan() { f32::NAN } else { f32::from_bits(x.to_bits() & y.to_bits()) }
}

#[inline(always)]
fn minimum(a: f32, b: f32) -> f32 {
    let (x, y) = (if a < b { a } else { b }, if b < a { b } else { a });
    if a.is_nan() | b.is_nan() { f32::NAN } else { f32::from_bits(x.to_bits() | y.to_bits()) }
}

/// Independent running results, as many in every build so that sums round alike.
const LANES: usize = 16;

#[inline(always)]
pub(crate) fn fold_row<T: Copy>(first: T, row: &[T], op: impl Fn(T, T) -> T + Copy) -> T {
    let (chunks, rest) = row.as_chunks::<LANES>();
    let mut total = first;
    if let Some((&head, chunks)) = chunks.split_first() {
        let mut lanes = head;
        for chunk in chunks {
            (0..LANES).for_each(|lane| lanes[lane] = op(lanes[lane], chunk[lane]));
        }
        total = lanes.into_iter().fold(total, op);
    }
    rest.iter().copied().fold(total, op)
}

fn combine_with<T: Pod>(
    target: &mut Tensor,
    source: &Tensor,
    mut walk: Walk<2>,
    op: impl Fn(T, T) -> T + Copy,
) {
    let (row, target, source) = (walk.pop(), target.data_mut::<T>(), source.data::<T>());
    vectorized(
        #[inline(always)]
        || {
            for [to, from] in walk.starts() {
                match row.steps {
                    [1, 1] => {
                        let pairs = target[to..][..row.size].iter_mut().zip(&source[from..][..row.size]);
                        pairs.for_each(|(a, &b)| *a = op(*a, b));
                    }
                    [1, 0] => {
                        let b = source[from];
                        target[to..][..row.size].iter_mut().for_each(|a| *a = op(*a, b));
                    }
                    [0, 1] => target[to] = fold_row(target[to], &source[from..][..row.size], op),
                    _ => {
                        for [to, from] in (0..row.size).map(|index| row.at([to, from], index)) {
                            target[to] = op(target[to], source[from]);
                        }
                    }
                }
            }
        },
    );
}

/// `target = op(target, source)` at each pair of positions, or `op(source, target)` if `swapped`.
pub(crate) fn combine(op: Arith, swapped: bool, target: &mut Tensor, source: &Tensor, walk: Walk<2>) {
    match (target.elem(), op) {
        (Elem::F32, Arith::Add) => combine_with(target, source, walk, |a: f32, b| a + b),
        (Elem::F32, Arith::Sub) if swapped => combine_with(target, source, walk, |a: f32, b| b - a),
        (Elem::F32, Arith::Sub) => combine_with(target, source, walk, |a: f32, b| a - b),
        (Elem::F32, Arith::Mul) => combine_with(target, source, walk, |a: f32, b| a * b),
        (Elem::F32, Arith::Div) if swapped => combine_with(target, source, walk, |a: f32, b| b / a),
        (Elem::F32, Arith::Div) => combine_with(target, source, walk, |a: f32, b| a / b),
        (Elem::F32, Arith::Max) => combine_with(target, source, walk, maximum),
        (Elem::F32, Arith::Min) => combine_with(target, source, walk, minimum),
        (Elem::I32, Arith::Add) => combine_with(target, source, walk, i32::wrapping_add),
        (Elem::I32, Arith::Sub) if swapped => {
            combine_with(target, source, walk, |a, b: i32| b.wrapping_sub(a))
        }
        (Elem::I32, Arith::Sub) => combine_with(target, source, walk, i32::wrapping_sub),
        (Elem::I32, Arith::Mul) => combine_with(target, source, walk, i32::wrapping_mul),
        (Elem::I32, Arith::Max) => combine_with(target, source, walk, i32::max),
        (Elem::I32, Arith::Min) => combine_with(target, source, walk, i32::min),
        (Elem::Bool, Arith::Max) => combine_with(target, source, walk, |a: u8, b| a | b),
        (Elem::Bool, Arith::Min) => combine_with(target, source, walk, |a: u8, b| a & b),
        _ => unreachable!("callers ask `Arith::takes`"),
    }
}

/// On a type that `op` takes.
pub fn arith(op: Arith, lhs: Array, rhs: Array) -> Array {
    if matches!(lhs.elem(), Elem::F16 | Elem::BF16) {
        return in_f32([lhs, rhs], |[lhs, rhs]| arith(op, lhs, rhs));
    }
    let (frame, [lhs, rhs]) = Frame::around([lhs, rhs]);
    let reusable = |operand: &Array| (operand.layout.is_row_major(), operand.buffer.is_unique());
    let swapped = reusable(&rhs) > reusable(&lhs);
    let (kept, other) = if swapped { (rhs, lhs) } else { (lhs, rhs) };
    let mut result = kept.dense();
    combine(op, swapped, &mut result, &other.buffer, Walk::new([&frame.layout, &other.layout]));
    frame.finish(result)
}

/// Combines `first` with the elements along `axes`, by a commutative `op`.
pub fn reduce(op: Arith, input: Array, axes: &[usize], first: Scalar) -> Array {
    // Longer sums are split in halves, which keeps their error from growing with their length.
    const LONGEST_SUM: usize = 4096;
    if matches!(input.elem(), Elem::F16 | Elem::BF16) {
        return in_f32([input], |[input]| reduce(op, input, axes, first));
    }
    let length = input.layout.along(axes.iter().copied()).count();
    let longest = axes.iter().copied().max_by_key(|&axis| input.shape()[axis]);
    if let Some(axis) = longest.filter(|_| op == Arith::Add && length > LONGEST_SUM && input.count() > 0) {
        let (size, half) = (input.shape()[axis], input.shape()[axis] / 2);
        let head = reduce(op, input.clone().sliced(axis, 0, half, 1), axes, first);
        return arith(
            op,
            head,
            reduce(op, input.sliced(axis, half, size - half, 1), axes, Scalar::Float(-0.0)),
        );
    }
    let kept: Vec<usize> = (0..input.rank()).filter(|axis| !axes.contains(axis)).collect();
    let layout = input.layout.along(kept.iter().copied());
    let order = layout.memory_order();
    let stored = Tensor::splat(input.elem(), layout.along(order.clone()).shape, first);
    let mut result = Array::from(stored).transposed(&inverse(&order));
    let spread = result.clone().broadcast(input.shape(), kept).layout;
    // Of two axes with one stride, the one that is kept goes inside, where it makes a long row.
    let mut order: Vec<usize> = (0..input.rank()).collect();
    order.sort_by_key(|&axis| (Reverse(input.layout.strides[axis].unsigned_abs()), !axes.contains(&axis)));
    let walk = Walk::in_order([&spread, &input.layout], order);
    combine(op, false, &mut result.buffer, &input.buffer, walk);
    result
}
