//! The padding of convolutions and pools.

use super::prelude::*;

/// Puts `padding` into `slides`, or where it is symbolic, pads `x` with `value`. The slides begin at axis `first`.
pub fn apply_padding<'e>(
    x: Val<'e>,
    value: Val<'e>,
    first: usize,
    slides: &[Slide],
    padding: &[(Dim, Dim)],
) -> (Val<'e>, Vec<Slide>) {
    let padded = |(slide, (low, high)): (&Slide, &(Dim, Dim))| {
        Some(Slide { low: low.constant()?, high: high.constant()?, ..*slide })
    };
    match slides.iter().zip(padding).map(padded).collect() {
        Some(slides) => (x, slides),
        None => {
            let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
            amounts[first..first + padding.len()].copy_from_slice(padding);
            (pad_constant(x, value, &amounts), slides.to_vec())
        }
    }
}

/// How much padding gives a window of `size` ceil(input / stride) positions.
pub fn same_padding(slide: &Slide, input: Dim, size: Dim) -> Dim {
    let total = (input.ceil_div(slide.stride.into()) - 1) * slide.stride + slide.extent(size) - input;
    // A needless maximum would stay in every later symbolic size.
    if slide.extent(size).surely_at_least(slide.stride.into()) { total } else { total.maximum(Dim::ZERO) }
}

/// For windows of `size` that begin at `starts`, how many of their elements lie in `0..length`.
pub fn elements_inside<'e>(starts: Val<'e>, slide: &Slide, size: i64, length: Dim) -> Val<'e> {
    let below = |limit: Dim| {
        ((starts.edit.size(limit) - starts + (slide.dilation - 1)).max(0) / slide.dilation).min(size)
    };
    below(length) - below(Dim::ZERO)
}

/// The sum of the squares of the `size` elements around each along `axis`.
pub fn local_energy(x: Val, axis: usize, size: i64) -> Val {
    let (mut sizes, mut slides) = (vec![1; x.rank()], vec![Slide::UNIT; x.rank()]);
    (sizes[axis], slides[axis]) = (size, Slide { low: (size - 1) / 2, high: size / 2, ..Slide::UNIT });
    (x * x).reduce_window(BinaryKind::Add, sizes, slides)
}

/// A convolution with its channels first and an OIHW filter.
pub fn channels_first(slides: Vec<Slide>, feature_group_count: usize) -> Convolution {
    let spatial: Axes = (2..slides.len() + 2).collect();
    Convolution {
        input_feature_dimension: 1,
        input_spatial_dimensions: spatial.clone(),
        kernel_input_feature_dimension: 1,
        kernel_spatial_dimensions: spatial.clone(),
        output_feature_dimension: 1,
        output_spatial_dimensions: spatial,
        ..crate::layout::convolution::channels_last(slides, feature_group_count)
    }
}
