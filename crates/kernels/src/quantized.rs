//! Between real numbers and the integers that stand for them.

use crate::elementwise::limited;
use crate::simd::vectorized;
use crate::{Array, convert};
use bytemuck::Pod;
use std::ops::Range;
use stepdown_tensor::{Elem, Grain, Quant, Scalar, Tensor};

/// Calls `each` with every stretch of a row-major tensor that has one scale, and that scale's index.
pub fn each_run(grain: &Grain, shape: &[usize], mut each: impl FnMut(Range<usize>, usize)) {
    let count: usize = shape.iter().product();
    let blocks = match grain {
        _ if count == 0 => return,
        Grain::Tensor => return each(0..count, 0),
        Grain::Axis(axis) => &[(*axis, 1)][..],
        Grain::Blocks(blocks) => blocks,
    };
    let block =
        |axis: usize| blocks.iter().find(|block| block.0 == axis).map_or(shape[axis], |block| block.1);
    let last = blocks.iter().map(|block| block.0).max().unwrap_or(0);
    let inner: usize = shape.iter().skip(last + 1).product();
    let (length, per_line) = (shape[last] * inner, shape[last].div_ceil(block(last)));
    for line in 0..count / length {
        let (mut rest, mut first, mut stride) = (line, 0, per_line);
        for axis in (0..last).rev() {
            first += rest % shape[axis] / block(axis) * stride;
            (rest, stride) = (rest / shape[axis], stride * shape[axis].div_ceil(block(axis)));
        }
        for (index, start) in (0..length).step_by(block(last) * inner).enumerate() {
            let end = length.min(start + block(last) * inner);
            each(line * length + start..line * length + end, first + index);
        }
    }
}

/// Added to a small float, this leaves no bits for a fraction.
const SHIFT: f32 = 12_582_912.0;

/// The nearest whole number to one below 2^22, ties to even. Unlike `round`, it vectorizes everywhere.
#[inline(always)]
pub fn nearest(value: f32) -> f32 {
    (value + SHIFT) - SHIFT
}

/// Changes each stretch of `input` by `change`, in whatever order memory has it if one scale serves all.
fn by_runs(input: Array, quant: &Quant, change: impl FnOnce(Tensor, &Grain) -> Tensor) -> Array {
    match quant.uniform() {
        Some(_) => input.map(|tensor| change(tensor, &Grain::Tensor)),
        None => change(input.dense(), &quant.grain).into(),
    }
}

/// Rounds ties to even, and saturates. In 8 and 16 bits NaN is stored as 0, as in StableHLO's interpreter.
pub fn quantize(input: Array, quant: &Quant) -> Array {
    fn narrow<T: Pod>(input: &Tensor, quant: &Quant, grain: &Grain, cast: impl Fn(i32) -> T) -> Tensor {
        let mut result = Tensor::zeros(quant.storage.elem, input.shape());
        let (from, to) = (input.data::<f32>(), result.data_mut::<T>());
        each_run(grain, input.shape(), |run, index| {
            let (scale, zero) = (quant.scales[index], quant.zero_points[index]);
            let (low, high) = ((quant.storage.min - zero) as f32, (quant.storage.max - zero) as f32);
            let pairs = to[run.clone()].iter_mut().zip(&from[run]);
            vectorized(
                #[inline(always)]
                || {
                    for (to, value) in pairs {
                        // The integer is in the low bits of the shifted float.
                        let steps = limited(value / scale, low, high);
                        let stored = ((steps + SHIFT).to_bits() as i32).wrapping_add(zero as i32);
                        *to = cast(if steps.is_nan() { 0 } else { stored });
                    }
                },
            );
        });
        result
    }

    by_runs(convert(input, Elem::F32), quant, |input, grain| match quant.storage.elem.size() {
        1 => narrow(&input, quant, grain, |word| word as u8),
        2 => narrow(&input, quant, grain, |word| word as u16),
        _ => {
            let (values, mut stored) = (input.data::<f32>(), Vec::with_capacity(input.len()));
            each_run(grain, input.shape(), |run, index| {
                stored.extend(values[run].iter().map(|&value| {
                    let steps = (f64::from(value) / f64::from(quant.scales[index])).round_ties_even() as i64;
                    steps.saturating_add(quant.zero_points[index]).clamp(quant.storage.min, quant.storage.max)
                }));
            });
            Tensor::from_scalars(quant.storage.elem, input.shape(), stored)
        }
    })
}

/// Gives f32.
pub fn dequantize(input: Array, quant: &Quant) -> Array {
    fn narrow<T: Pod + Into<i32>>(from: &[T], to: &mut [f32], scale: f32, zero: i32) {
        vectorized(
            #[inline(always)]
            || to.iter_mut().zip(from).for_each(|(to, &q)| *to = q.into().wrapping_sub(zero) as f32 * scale),
        );
    }

    by_runs(input, quant, |input, grain| {
        let mut result = Tensor::zeros(Elem::F32, input.shape());
        let values = result.data_mut::<f32>();
        each_run(grain, input.shape(), |run, index| {
            let (scale, zero, to) = (quant.scales[index], quant.zero_points[index], &mut values[run.clone()]);
            match input.elem() {
                Elem::I8 => narrow(&input.data::<i8>()[run], to, scale, zero as i32),
                Elem::U8 => narrow(&input.data::<u8>()[run], to, scale, zero as i32),
                Elem::I16 => narrow(&input.data::<i16>()[run], to, scale, zero as i32),
                _ => to.iter_mut().zip(run).for_each(|(to, at)| {
                    *to = Scalar::Int(input.get(at).to_i128() - i128::from(zero)).to_f64() as f32 * scale;
                }),
            }
        });
        result
    })
}

/// Rounds each stretch of `length` f32 values to 256 levels over its own range, as hybrid kernels do.
pub fn round_rows(input: Array, length: usize) -> Array {
    let mut tensor = input.dense();
    for row in tensor.data_mut::<f32>().chunks_mut(length.max(1)) {
        let (low, high) = extremes(row);
        let (low, high) = (low.min(0.0), high.max(0.0));
        let per_unit = if low == high { 1.0 } else { 255.0 / (high - low) };
        let (least, scale) = (nearest(low * per_unit), 1.0 / per_unit);
        vectorized(
            #[inline(always)]
            || {
                for value in row {
                    *value = nearest(limited(*value * per_unit, least, least + 255.0)) * scale;
                }
            },
        );
    }
    tensor.into()
}

/// The least and the greatest value that is not NaN; infinities of the wrong sign if there is none.
pub fn extremes(values: &[f32]) -> (f32, f32) {
    const LANES: usize = 16;
    let (mut lows, mut highs) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut take = |values: &[f32]| {
        for ((low, high), &value) in lows.iter_mut().zip(&mut highs).zip(values) {
            (*low, *high) =
                (if value < *low { value } else { *low }, if value > *high { value } else { *high });
        }
    };
    chunks.iter().for_each(|chunk| take(chunk));
    take(rest);
    (lows.into_iter().fold(f32::INFINITY, f32::min), highs.into_iter().fold(f32::NEG_INFINITY, f32::max))
}

#[cfg(test)]
mod tests {
    use super::*;
    use stepdown_tensor::Storage;

    #[test]
    fn ties_go_to_even_and_the_ends_saturate() {
        let quant = Quant::per_tensor(Storage::of(Elem::U8), 0.5, 3);
        let values = vec![0.25f32, 0.75, -1.25, -9.0, 1e9, f32::NEG_INFINITY];
        let stored = quantize(Tensor::new(Elem::F32, [6], values).into(), &quant);
        assert_eq!(stored.clone().dense().data::<u8>(), [3, 5, 1, 0, 255, 0]);
        assert_eq!(dequantize(stored, &quant).dense().data::<f32>(), [0.0, 1.0, -1.0, -1.5, 126.0, -1.5]);
    }

    #[test]
    fn each_grain_names_the_scale_of_every_element() {
        let indices = |grain: Grain| {
            let mut indices = Vec::new();
            each_run(&grain, &[2, 3, 2], |run, index| indices.extend(run.map(|_| index)));
            indices
        };
        assert_eq!(indices(Grain::Axis(1)), [0, 0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2]);
        assert_eq!(indices(Grain::Blocks(vec![(0, 1), (1, 2)])), [0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3]);
    }
}
