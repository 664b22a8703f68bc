//! Convolutions and their transposes, in both data formats. Filters are [spatial…, inputs, outputs].

use super::dilation::BLOCK_AXES;
use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_convolution,
        "A convolution in either data format is StableHLO's.",
        "Conv Conv2D Conv3D DepthwiseConv2dNative"
    ),
    tf_rule!(
        lower_tf_transposed_convolution,
        "The gradient of a convolution is a convolution of its dilated operand with the reversed filter.",
        "Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput"
    ),
];

/// How a filter moves over an input of known shape.
struct Geometry {
    channels: usize,
    /// The first spatial axis.
    first: usize,
    groups: usize,
    /// These three have an entry for each spatial axis.
    sizes: Vec<Dim>,
    slides: Vec<Slide>,
    padding: Vec<(Dim, Dim)>,
}

/// The filter in input 1. A depthwise one has a group for each channel.
fn filter<'e>(op: &Operator<'e>, rank: usize) -> Result<Val<'e>, Skip> {
    let w = op.ranked(1, rank..=rank)?;
    let (spatial, channels) = (&w.dims()[..rank - 2], product(&w.dims()[rank - 2..]));
    Ok(if op.kind.starts_with("Depthwise") {
        w.reshape([spatial, &[Dim::ONE, channels]].concat())
    } else {
        w
    })
}

impl Geometry {
    fn of(op: &Operator, input: &[Dim], w: Val) -> Result<Geometry, Skip> {
        let (rank, (channels, first)) = (input.len(), channel_axes(op, input.len())?);
        let (spatial, slides, mut sizes) =
            (first..first + rank - 2, slides(op, rank, "dilations")?, vec![Dim::ONE; rank]);
        sizes[spatial.clone()].copy_from_slice(&w.dims()[..rank - 2]);
        let padding = padding(op, input, &sizes, &slides)?;
        let is_still = |axis: usize| slides[axis] == Slide::UNIT && padding[axis] == (Dim::ZERO, Dim::ZERO);
        require!(is_still(0) && is_still(channels), "it strides, dilates or pads the batch or the channels");
        let groups = match input[channels].floor_div(w.dim(rank - 2)).size() {
            _ if op.kind.starts_with("Depthwise") => op.input(1)?.dim(rank - 2).size(),
            groups => groups.or(Some(1)),
        };
        let groups = groups.ok_or_else(|| Skip::symbolic("its number of channels"))?.max(1);
        let (sizes, slides, padding) =
            (sizes[spatial.clone()].to_vec(), slides[spatial.clone()].to_vec(), padding[spatial].to_vec());
        Ok(Geometry { channels, first, groups, sizes, slides, padding })
    }

    fn op(&self, slides: Vec<Slide>) -> Convolution {
        let (count, spatial): (_, Axes) = (slides.len(), (self.first..self.first + slides.len()).collect());
        Convolution {
            input_feature_dimension: self.channels,
            input_spatial_dimensions: spatial.clone(),
            kernel_spatial_dimensions: (0..count).collect(),
            kernel_input_feature_dimension: count,
            kernel_output_feature_dimension: count + 1,
            output_feature_dimension: self.channels,
            output_spatial_dimensions: spatial,
            ..crate::layout::convolution::channels_last(slides, self.groups)
        }
    }
}

fn lower_tf_convolution<'e>(op: &Operator<'e>) -> Lowered<'e> {
    require!(op.int("batch_dims", 1) == 1, "it has several batch axes");
    let x = op.ranked(0, 3..)?;
    let w = filter(op, x.rank())?;
    let mut geometry = Geometry::of(op, &x.dims(), w)?;
    if let Some(axes) = op.attr::<Axes>(BLOCK_AXES) {
        let (paddings, crops) =
            (pairs_at(op, 2, "paddings", axes.len())?, pairs_at(op, 3, "crops", axes.len())?);
        for ((axis, padded), cropped) in axes.into_iter().zip(paddings).zip(crops) {
            *geometry.padding.get_mut(axis).matched()? = (padded.0 - cropped.0, padded.1 - cropped.1);
        }
    }
    let (x, slides) = apply_padding(x, x.number(0), geometry.first, &geometry.slides, &geometry.padding);
    Ok(vec![op.edit.add(geometry.op(slides), &[x, w])])
}

fn lower_tf_transposed_convolution<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(2, 4..)?;
    let (w, count, (channels, first)) = (filter(op, x.rank())?, x.rank() - 2, channel_axes(op, x.rank())?);
    let (given, mut dims) = (entries_at(op, 0)?, x.dims());
    let spatial =
        if given.len() == count { &given[..] } else { given.get(first..first + count).unwrap_or_default() };
    let spatial = spatial
        .iter()
        .map(|&size| known(size))
        .collect::<Option<Vec<Dim>>>()
        .filter(|sizes| sizes.len() == count);
    dims[first..first + count].copy_from_slice(
        &spatial.ok_or_else(|| Skip::refused("the size of its result depends on the data"))?,
    );
    dims[channels] = given
        .get(channels)
        .filter(|_| given.len() > count)
        .and_then(|&size| known(size))
        .unwrap_or(w.dim(count));

    let geometry = Geometry::of(op, &dims, w)?;
    let slide = |axis: usize| {
        let (forward, before) = (geometry.slides[axis], geometry.padding[axis].0);
        let spread = (x.dim(first + axis) - 1) * forward.stride + 1;
        let (low, high) =
            (forward.extent(geometry.sizes[axis]) - 1 - before, dims[first + axis] + before - spread);
        Some(Slide {
            stride: 1,
            base_dilation: forward.stride,
            low: low.constant()?,
            high: high.constant()?,
            ..forward
        })
    };
    let slides = (0..count).map(slide).collect::<Option<_>>().ok_or_else(|| Skip::symbolic("its padding"))?;
    let (groups, sizes) = (Dim::from(geometry.groups), &geometry.sizes[..]);
    let (inputs, outputs) = (w.dim(count), w.dim(count + 1).floor_div(groups));
    let swapped = match geometry.groups {
        1 => w.move_axis(count + 1, count),
        _ => w.reshape([product(sizes), inputs, groups, outputs]).transpose(&[0, 3, 2, 1]),
    };
    let w =
        swapped.reshape([sizes, &[outputs, inputs * groups]].concat()).reverse(&(0..count).collect::<Axes>());
    Ok(vec![op.edit.add(geometry.op(slides), &[x, w])])
}
