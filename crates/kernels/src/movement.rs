//! Kernels that assemble a new tensor from pieces.

use crate::arith::combine;
use crate::copy::copy;
use crate::layout::{Layout, Walk, inverse};
use crate::{Arith, Array, by_width};
use stepdown_tensor::Tensor;

/// What is added to one axis. `low` and `high` may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Margin {
    pub low: i64,
    pub high: i64,
    /// Between each two elements.
    pub interior: i64,
}

impl Margin {
    /// The padded size, which is never negative.
    pub fn around(&self, size: usize) -> usize {
        let gaps = size.saturating_sub(1) as i64;
        usize::try_from((size as i64 + gaps * self.interior + self.low + self.high).max(0))
            .unwrap_or(usize::MAX)
    }
}

/// `input` among copies of the element whose bits are `filler`. The result keeps the input's order
/// in memory, or is row-major if `row_major` is set.
pub fn pad(input: Array, filler: u64, margins: &[Margin], row_major: bool) -> Array {
    if margins.iter().all(|margin| *margin == Margin::default()) {
        return if row_major { input.dense().into() } else { input };
    }
    let order = if row_major { (0..input.rank()).collect() } else { input.layout.memory_order() };
    let mut input = input.transposed(&order);
    let margins: Vec<Margin> = order.iter().map(|&axis| margins[axis]).collect();
    let shape: Vec<usize> =
        margins.iter().zip(input.shape()).map(|(margin, &size)| margin.around(size)).collect();
    let mut result = Tensor::splat_bits(input.elem(), shape.as_slice(), filler);
    let mut place = Layout::row_major(&shape);
    for (axis, margin) in margins.iter().enumerate() {
        let step = margin.interior + 1;
        let cut = |amount: i64| ((-amount).max(0) + step - 1) / step;
        let kept = (input.shape()[axis] as i64 - cut(margin.low) - cut(margin.high)).max(0) as usize;
        input = input.sliced(axis, cut(margin.low) as usize, kept, 1);
        place.slice(axis, (margin.low + cut(margin.low) * step) as usize, kept, step as isize);
    }
    copy(&mut result, &place, &input);
    Array::from(result).transposed(&inverse(&order))
}

/// There is at least one part.
pub fn concatenate(parts: Vec<Array>, axis: usize) -> Array {
    let order = parts[0].layout.memory_order();
    let mut shape = parts[0].shape().to_vec();
    shape[axis] = parts.iter().map(|part| part.shape()[axis]).sum();
    // Axes of size 1 say nothing about the order that later kernels would like.
    let order = if parts[0].shape()[axis] > 1 { order } else { (0..shape.len()).collect() };
    let stored: Vec<usize> = order.iter().map(|&axis| shape[axis]).collect();
    let mut result = Array::from(Tensor::zeros(parts[0].elem(), stored)).transposed(&inverse(&order));
    let mut start = 0;
    for part in parts {
        let mut place = result.layout.clone();
        place.slice(axis, start, part.shape()[axis], 1);
        copy(&mut result.buffer, &place, &part);
        start += part.shape()[axis];
    }
    result
}

/// `input` with `part` written at `starts`, where it fits whole.
pub fn update(input: Array, part: &Array, starts: &[usize]) -> Array {
    let mut result = input.dense();
    let mut place = Layout::row_major(result.shape());
    starts.iter().enumerate().for_each(|(axis, &start)| place.slice(axis, start, part.shape()[axis], 1));
    copy(&mut result, &place, part);
    result.into()
}

/// Adds the f32 `part` to the elements of `total` from `starts` and `steps` apart.
pub fn accumulate(total: &mut Tensor, part: &Array, starts: &[usize], steps: &[usize]) {
    let mut place = Layout::row_major(total.shape());
    (0..part.rank())
        .for_each(|axis| place.slice(axis, starts[axis], part.shape()[axis], steps[axis] as isize));
    combine(Arith::Add, false, total, &part.buffer, Walk::new([&place, &part.layout]));
}

/// `count` blocks of `sizes`, stacked along a new first axis. `start(block, axis)` gives their corners.
pub fn take(input: &Array, sizes: &[usize], count: usize, start: &dyn Fn(usize, usize) -> usize) -> Tensor {
    let mut result = Tensor::zeros(input.elem(), [&[count], sizes].concat());
    if result.is_empty() {
        return result;
    }
    let mut walk = Walk::new([&Layout { shape: sizes.to_vec(), ..input.layout.clone() }]);
    let row = walk.pop();
    let rows: Vec<[usize; 1]> = walk.starts().collect();
    by_width!(input.elem(), Word => {
        let source = input.buffer.data::<Word>();
        for (index, block) in result.data_mut::<Word>().chunks_exact_mut(rows.len() * row.size).enumerate() {
            let strides = input.layout.strides.iter().enumerate();
            let corner: isize = strides.map(|(axis, stride)| start(index, axis) as isize * stride).sum();
            for (line, [from]) in block.chunks_exact_mut(row.size).zip(&rows) {
                let from = from.wrapping_add_signed(corner);
                if row.steps == [1] && row.size > 1 {
                    line.copy_from_slice(&source[from..][..row.size]);
                } else {
                    line.iter_mut().enumerate().for_each(|(i, to)| *to = source[row.at([from], i)[0]]);
                }
            }
        }
    });
    result
}
