//! The vector kernel for convolutions in which each channel has its own filter.

use crate::layout::Walk;
use crate::simd::{limit, load, store};
use crate::{Array, Finish};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use stepdown_tensor::{Elem, Tensor};

/// Pixels of a row that are computed together, and share each load of the filter.
const PIXELS: usize = 4;
const VECTORS: usize = 2;

/// `windows` is `[batch, positions.., channels, taps..]`, and `filter` holds one row of channels per tap.
pub(crate) fn depthwise(windows: &Array, filter: &Tensor, finish: Finish) -> Tensor {
    let channel_axis = windows.rank() / 2;
    let mut result = Tensor::zeros(Elem::F32, &windows.shape()[..=channel_axis]);
    if !result.is_empty() {
        let taps: Vec<usize> =
            windows.layout.relative(channel_axis + 1..windows.rank()).positions().collect();
        Depthwise {
            input: windows.buffer.data(),
            pixels: Walk::new([&windows.layout.along(0..channel_axis)]),
            taps: &taps,
            channels: windows.shape()[channel_axis],
            filter: filter.data(),
            finish,
            result: result.data_mut(),
        }
        .dispatch();
    }
    result
}

struct Depthwise<'a> {
    input: &'a [f32],
    pixels: Walk<1>,
    taps: &'a [usize],
    channels: usize,
    filter: &'a [f32],
    finish: Finish<'a>,
    result: &'a mut [f32],
}

impl SimdOp for Depthwise<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Depthwise { input, mut pixels, taps, channels, filter, finish, result } = self;
        let zeros = vec![0.0; channels];
        let (row, bias) = (pixels.pop(), finish.bias.unwrap_or(&zeros));
        let reach = taps.iter().max().map_or(0, |last| last + channels);
        assert_eq!((filter.len(), bias.len()), (taps.len() * channels, channels));
        let group = Group { input, taps, reach, filter, bias, limits: finish.limits };
        for (line, start) in result.chunks_exact_mut(row.size * channels).zip(pixels.starts()) {
            for (index, result) in line.chunks_mut(PIXELS * channels).enumerate() {
                // A short last group repeats a pixel, and stores only its own.
                let corner = |pixel: usize| row.at(start, (index * PIXELS + pixel).min(row.size - 1))[0];
                group.compute(isa, std::array::from_fn(corner), result);
            }
        }
    }
}

struct Group<'a> {
    input: &'a [f32],
    taps: &'a [usize],
    /// How far past its corner a window is read.
    reach: usize,
    /// A row as long as the bias for each tap.
    filter: &'a [f32],
    bias: &'a [f32],
    limits: Option<(f32, f32)>,
}

impl Group<'_> {
    /// A browser optimizes a function only between its calls, so there this one must be called often.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[allow(unsafe_code, reason = "bounds checks would take as long as the arithmetic")]
    fn compute<I: Isa>(&self, isa: I, corners: [usize; PIXELS], result: &mut [f32]) {
        let (ops, lanes, channels) = (isa.f32(), isa.f32().len(), self.bias.len());
        let windows = corners.map(|corner| &self.input[corner..][..self.reach]);
        let whole = channels - channels % (VECTORS * lanes);
        for at in (0..whole).step_by(VECTORS * lanes) {
            let mut sums = [ops.load_many::<VECTORS>(&self.bias[at..]); PIXELS];
            for (index, tap) in self.taps.iter().enumerate() {
                for vector in 0..VECTORS {
                    let at = at + vector * lanes;
                    // SAFETY: a vector from `at` ends within the channels, and the filter and the windows have
                    // that many elements for each tap.
                    unsafe {
                        let weights = ops.load_ptr(self.filter.as_ptr().add(index * channels + at));
                        for (sums, window) in sums.iter_mut().zip(windows) {
                            let values = ops.load_ptr(window.as_ptr().add(tap + at));
                            sums[vector] = ops.mul_add(values, weights, sums[vector]);
                        }
                    }
                }
            }
            for (pixel, sums) in sums.into_iter().enumerate() {
                let Some(part) =
                    result.get_mut(pixel * channels + at..pixel * channels + at + VECTORS * lanes)
                else {
                    break;
                };
                for (vector, sum) in sums.into_iter().enumerate() {
                    ops.store(limit(isa, sum, self.limits), &mut part[vector * lanes..]);
                }
            }
        }
        for at in (whole..channels).step_by(lanes) {
            for (line, window) in result.chunks_exact_mut(channels).zip(windows) {
                let mut sum = load(isa, &self.bias[at..]);
                for (index, tap) in self.taps.iter().enumerate() {
                    let weights = load(isa, &self.filter[index * channels + at..]);
                    sum = ops.mul_add(load(isa, &window[tap + at..]), weights, sum);
                }
                store(isa, limit(isa, sum, self.limits), &mut line[at..]);
            }
        }
    }
}
