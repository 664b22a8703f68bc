//! Convolutions without padding, on any number of spatial axes.

use crate::depthwise::depthwise;
use crate::panels::Use;
use crate::product::{accumulator, multiply};
use crate::{Array, Finish, Kernels, Step, convert, winograd};
use stepdown_tensor::Elem;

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
