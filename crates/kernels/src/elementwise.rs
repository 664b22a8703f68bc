//! Elementwise kernels over operands that broadcast against each other.

use crate::layout::{Layout, Walk, inverse};
use crate::simd::vectorized;
use crate::{Array, by_width, convert};
use bytemuck::Pod;
use stepdown_tensor::{Elem, Scalar, Tensor};

/// The shape that `shapes` broadcast to, aligned at their last axes.
pub fn broadcast_shape<'a>(shapes: impl IntoIterator<Item = &'a [usize]>) -> Option<Vec<usize>> {
    let mut common: Vec<usize> = Vec::new();
    for shape in shapes {
        common.splice(..0, vec![1; shape.len().saturating_sub(common.len())]);
        for (size, &own) in common.iter_mut().rev().zip(shape.iter().rev()).filter(|(_, own)| **own != 1) {
            *size = (*size == 1 || *size == own).then_some(own)?;
        }
    }
    Some(common)
}

/// The loop of an elementwise kernel. It follows the memory order of the largest operand, and skips
/// the axes along which every operand is broadcast.
pub(crate) struct Frame {
    order: Vec<usize>,
    shape: Vec<usize>,
    /// That of the result as it is computed.
    pub layout: Layout,
}

impl Frame {
    /// Also gives the operands in the loop's shape, with a last stride of 0 or 1.
    pub fn around<const N: usize>(operands: [Array; N]) -> (Frame, [Array; N]) {
        let shape = broadcast_shape(operands.iter().map(Array::shape)).expect("callers check shapes");
        let operands = operands.map(|operand| operand.broadcast_to(&shape));
        let stored = operands.each_ref().map(|operand| operand.layout.stored_shape());
        let needed = broadcast_shape(stored.iter().map(Vec::as_slice)).expect("parts of one shape");
        let whole = stored.iter().position(|own| *own == needed);
        let order = whole.map_or((0..shape.len()).collect(), |index| operands[index].layout.memory_order());
        let layout = Layout::row_major(&order.iter().map(|&axis| needed[axis]).collect::<Vec<_>>());
        let last = layout.shape.iter().rposition(|&size| size > 1);
        let operands = operands.map(|operand| {
            let operand = operand.stored().transposed(&order);
            let strided = last.is_some_and(|axis| !matches!(operand.layout.strides[axis], 0 | 1));
            if strided { operand.dense().into() } else { operand }.broadcast_to(&layout.shape)
        });
        (Frame { order, shape, layout }, operands)
    }

    pub fn finish(self, result: Tensor) -> Array {
        Array::from(result).transposed(&inverse(&self.order)).broadcast_to(&self.shape)
    }
}

/// Any elementwise function on any types, one element at a time.
pub fn map_scalars<const N: usize, E>(
    operands: [Array; N],
    elem: Elem,
    function: &dyn Fn([Scalar; N]) -> Result<Scalar, E>,
) -> Result<Array, E> {
    let (frame, operands) = Frame::around(operands);
    let mut result = Tensor::zeros(elem, frame.layout.shape.as_slice());
    let positions = Walk::new(operands.each_ref().map(|operand| &operand.layout)).starts();
    for (bytes, at) in result.data_mut::<u8>().chunks_exact_mut(elem.size()).zip(positions) {
        let value = function(std::array::from_fn(|i| operands[i].buffer.get(at[i])))?;
        bytes.copy_from_slice(&value.to_bits(elem).to_le_bytes()[..elem.size()]);
    }
    Ok(frame.finish(result))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
}

/// Compares arrays of i32, f32 or a narrower float.
pub fn compare(order: Order, lhs: Array, rhs: Array) -> Array {
    #[inline(always)]
    fn rows<T: Pod>(result: &mut [u8], lhs: &Array, rhs: &Array, holds: impl Fn(T, T) -> bool) {
        let mut walk = Walk::new([&lhs.layout, &rhs.layout]);
        let (row, lhs, rhs) = (walk.pop(), lhs.buffer.data::<T>(), rhs.buffer.data::<T>());
        for (line, [a, b]) in result.chunks_exact_mut(row.size).zip(walk.starts()) {
            let (lhs, rhs) = (&lhs[a..], &rhs[b..]);
            match row.steps {
                [0, 0] => line.fill(holds(lhs[0], rhs[0]).into()),
                [_, 0] => line.iter_mut().zip(lhs).for_each(|(to, &a)| *to = holds(a, rhs[0]).into()),
                [0, _] => line.iter_mut().zip(rhs).for_each(|(to, &b)| *to = holds(lhs[0], b).into()),
                _ => line
                    .iter_mut()
                    .zip(lhs.iter().zip(rhs))
                    .for_each(|(to, (&a, &b))| *to = holds(a, b).into()),
            }
        }
    }

    fn typed<T: Pod + PartialOrd>(order: Order, result: &mut [u8], lhs: &Array, rhs: &Array) {
        match order {
            Order::Less => rows(result, lhs, rhs, |a: T, b| a < b),
            Order::LessOrEqual => rows(result, lhs, rhs, |a: T, b| a <= b),
            Order::Equal => rows(result, lhs, rhs, |a: T, b| a == b),
            Order::NotEqual => rows(result, lhs, rhs, |a: T, b| a != b),
        }
    }

    let elem = if lhs.elem() == Elem::I32 { Elem::I32 } else { Elem::F32 };
    let (frame, [lhs, rhs]) = Frame::around([convert(lhs, elem), convert(rhs, elem)]);
    let mut result = Tensor::zeros(Elem::Bool, frame.layout.shape.as_slice());
    let kernel = if elem == Elem::I32 { typed::<i32> } else { typed::<f32> };
    kernel(order, result.data_mut(), &lhs, &rhs);
    frame.finish(result)
}

pub fn select(pred: Array, on_true: Array, on_false: Array) -> Array {
    fn rows<T: Pod>(result: &mut [T], pred: &Array, other: &Array, keep: u8) {
        let mut walk = Walk::new([&pred.layout, &other.layout]);
        let (row, pred, other) = (walk.pop(), pred.buffer.data::<u8>(), other.buffer.data::<T>());
        for (line, [p, o]) in result.chunks_exact_mut(row.size).zip(walk.starts()) {
            let (pred, other) = (&pred[p..], &other[o..]);
            let pick = |to: &mut T, flag: u8, other: T| *to = if flag == keep { *to } else { other };
            match row.steps {
                [0, _] if pred[0] == keep => {}
                [0, 0] => line.fill(other[0]),
                [0, _] => line.copy_from_slice(&other[..row.size]),
                [_, 0] => line.iter_mut().zip(pred).for_each(|(to, &flag)| pick(to, flag, other[0])),
                _ => line
                    .iter_mut()
                    .zip(pred.iter().zip(other))
                    .for_each(|(to, (&flag, &o))| pick(to, flag, o)),
            }
        }
    }

    let (frame, [on_true, on_false, pred]) = Frame::around([on_true, on_false, pred]);
    let keep = on_true.buffer.len() >= on_false.buffer.len();
    let (kept, other) = if keep { (on_true, on_false) } else { (on_false, on_true) };
    let mut result = kept.dense();
    by_width!(result.elem(), Word => rows::<Word>(result.data_mut(), &pred, &other, keep.into()));
    frame.finish(result)
}

/// Negates an array of truth values.
pub fn not(input: Array) -> Array {
    input.map(|mut tensor| {
        tensor.data_mut::<u8>().iter_mut().for_each(|flag| *flag ^= 1);
        tensor
    })
}

/// Limits an f32 array. NaN stays.
pub fn clamp(input: Array, low: f32, high: f32) -> Array {
    input.map(|mut tensor| {
        let values = tensor.data_mut::<f32>();
        vectorized(
            #[inline(always)]
            || values.iter_mut().for_each(|value| *value = limited(*value, low, high)),
        );
        tensor
    })
}

#[inline(always)]
pub(crate) fn limited(value: f32, low: f32, high: f32) -> f32 {
    let value = if value < low { low } else { value };
    if value > high { high } else { value }
}
