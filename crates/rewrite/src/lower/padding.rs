//! From the window model to LiteRT's two kinds of padding.

use crate::prelude::*;

/// Whether `slide` pads as SAME does: to give ceil(input / stride) positions, with the odd element last.
fn is_same(slide: &Slide, input: Dim, size: Dim) -> bool {
    let positions = input.ceil_div(slide.stride.into());
    let total = ((positions - 1) * slide.stride + slide.extent(size) - input).maximum(Dim::ZERO);
    // Padding that no window reaches does not matter.
    let covers_end = total.constant().is_some_and(|total| slide.high >= total - total / 2);
    slide.base_dilation == 1
        && total.floor_div(2.into()) == slide.low
        && covers_end
        && slide.output(input, size) == positions
}

/// The (low, high, interior) amounts that `slides` pad by.
pub fn amounts(slides: &[Slide]) -> Vec<(i64, i64, i64)> {
    slides.iter().map(|slide| (slide.low, slide.high, slide.base_dilation - 1)).collect()
}

/// For an input whose axes from 1 on have `slides`: the padding to ask for, and the input to give,
/// padded with `value` where neither SAME nor VALID does what the slides say.
pub fn lite_padding<'e>(
    x: Val<'e>,
    value: Val<'e>,
    slides: &[Slide],
    sizes: &[Dim],
) -> (Val<'e>, lite::Padding) {
    let mut all = [&[(0, 0, 0)], amounts(slides).as_slice(), &[(0, 0, 0)]].concat();
    let is_padded = all.iter().any(|&amount| amount != (0, 0, 0));
    if is_padded
        && slides.iter().enumerate().all(|(axis, slide)| is_same(slide, x.dim(axis + 1), sizes[axis]))
    {
        return (x, lite::Padding::Same);
    }
    for (axis, slide) in slides.iter().enumerate() {
        let (input, size) = (x.dim(axis + 1), sizes[axis]);
        if slide.low == 0 && slide.output(input, size) == (Slide { high: 0, ..*slide }).output(input, size) {
            all[axis + 1].1 = 0;
        }
    }
    (x.pad(value, &all), lite::Padding::Valid)
}

/// For each position of a window that moves by `slides` over the padded `x`, its element at `offset`.
pub fn window_element<'e>(
    x: Val<'e>,
    first_axis: usize,
    slides: &[Slide],
    offset: &[usize],
    counts: &[Dim],
) -> Val<'e> {
    slides.iter().enumerate().fold(x, |x, (axis, slide)| {
        x.stride(first_axis + axis, offset[axis] as i64 * slide.dilation, counts[axis], slide.stride)
    })
}
