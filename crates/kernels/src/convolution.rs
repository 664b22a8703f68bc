//! Convolutions without padding, on any number of spatial axes.

use crate::gemm::{limit, load, store};
use crate::layout::Layout;
use crate::panels::Use;
use crate::product::{accumulator, multiply};
use crate::{Array, Finish, Kernels, Step, convert, winograd};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use stepdown_tensor::{Elem, Tensor};

/// `[batch, space.., channels]` under a filter of `[space.., channels / groups, outputs]` gives
/// `[batch, space.., outputs]` of `elem`. There is one step per spatial axis.
pub fn convolve(
    input: Array,
    filter: Array,
    steps: &[Step],
    elem: Elem,
    finish: Finish,
    kernels: Kernels,
) -> Array {
    let (input, filter) = (convert(input, accumulator(elem)), convert(filter, accumulator(elem)));
    let rank = steps.len();
    let (window, depth, outputs) =
        (filter.shape()[..rank].to_vec(), filter.shape()[rank], filter.shape()[rank + 1]);
    let (outer, channels) = (input.shape()[..=rank].to_vec(), input.shape()[rank + 1]);
    let groups = channels.checked_div(depth).unwrap_or(1).max(1);

    if groups > 1 && depth == 1 && input.elem() == Elem::F32 && kernels == Kernels::Simd {
        let repeated = input.broadcast(&[&outer[..], &[channels, outputs / groups]].concat(), 0..rank + 2);
        let input = Array::from(repeated.dense().reshaped([&outer[..], &[outputs]].concat()));
        return convert(depthwise(&input.windows(1, &window, steps), &filter.dense(), finish).into(), elem);
    }

    let input = input.dense();
    let is_plain_3x3 = groups == 1 && window == [3, 3] && steps == [Step { stride: 1, dilation: 1 }; 2];
    if is_plain_3x3
        && input.elem() == Elem::F32
        && kernels == Kernels::Simd
        && winograd::pays(input.shape(), outputs)
        && let Some(result) = filter
            .clone()
            .with_panels(Use::Winograd, |filter, panels| winograd::convolve(&input, filter, finish, panels))
    {
        return convert(result.into(), elem);
    }

    // The axes of the windows are batch, positions.., group, channel, taps..
    let split = Array::from(input).reshaped(&[&outer[..], &[groups, depth]].concat());
    let order: Vec<usize> =
        [rank + 1].into_iter().chain(0..=rank).chain(rank + 3..2 * rank + 3).chain([rank + 2]).collect();
    let windows = split.windows(1, &window, steps).transposed(&order);
    let order: Vec<usize> = [rank + 1].into_iter().chain(0..=rank).chain([rank + 2]).collect();

    let (early, late) = if groups == 1 { (finish, Finish::default()) } else { (Finish::default(), finish) };
    let grouped = filter.with_panels(Use::Filter(groups), |filter, panels| {
        let filter = filter.reshaped(&[&window[..], &[depth, groups, outputs / groups]].concat());
        multiply(&windows, filter.transposed(&order), [1, rank + 1], early, kernels, panels)
    });
    let shape = [&grouped.shape()[1..rank + 2], &[outputs]].concat();
    let order: Vec<usize> = (1..rank + 2).chain([0, rank + 2]).collect();
    convert(late.apply(grouped.transposed(&order).reshaped(&shape)), elem)
}

/// `windows` is `[batch, positions.., channels, taps..]`, and `filter` holds one row of channels per tap.
fn depthwise(windows: &Array, filter: &Tensor, finish: Finish) -> Tensor {
    let channel_axis = windows.rank() / 2;
    let mut result = Tensor::zeros(Elem::F32, &windows.shape()[..=channel_axis]);
    if !result.is_empty() {
        let taps: Vec<usize> =
            windows.layout.relative(channel_axis + 1..windows.rank()).positions().collect();
        Depthwise {
            input: windows.buffer.data(),
            pixels: windows.layout.along(0..channel_axis),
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
    pixels: Layout,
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
        const VECTORS: usize = 4;
        let Depthwise { input, pixels, taps, channels, filter, finish, result } = self;
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let zeros = vec![0.0; channels];
        let bias = finish.bias.unwrap_or(&zeros);
        for (line, pixel) in result.chunks_exact_mut(channels).zip(pixels.positions()) {
            let mut at = 0;
            while at + VECTORS * lanes <= channels {
                let mut sums = ops.load_many::<VECTORS>(&bias[at..]);
                for (index, tap) in taps.iter().enumerate() {
                    let values = ops.load_many::<VECTORS>(&input[pixel + tap + at..]);
                    let weights = ops.load_many::<VECTORS>(&filter[index * channels + at..]);
                    for vector in 0..VECTORS {
                        sums[vector] = ops.mul_add(values[vector], weights[vector], sums[vector]);
                    }
                }
                for sum in sums {
                    ops.store(limit(isa, sum, finish.limits), &mut line[at..]);
                    at += lanes;
                }
            }
            for at in (at..channels).step_by(lanes) {
                let mut sum = load(isa, &bias[at..]);
                for (index, tap) in taps.iter().enumerate() {
                    let weights = load(isa, &filter[index * channels + at..]);
                    sum = ops.mul_add(load(isa, &input[pixel + tap + at..]), weights, sum);
                }
                store(isa, limit(isa, sum, finish.limits), &mut line[at..]);
            }
        }
    }
}
