//! Reducing every convolution to one form: channels last, filter OHWI, two or more spatial axes.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        convolution_to_nhwc,
        Exact,
        "A convolution in any layout is one with channels last, between transposes."
    ),
    rule!(reverse_filter, Exact, "A reversed window is a reversed filter."),
    rule!(split_batch_groups, Exact, "Each batch group is a convolution of its own."),
    rule!(convolution_to_2d, Exact, "A convolution along fewer than two axes gains axes of size 1."),
    rule!(absorb_padding, Exact, "Zeros padded around a convolution's input are its own padding."),
];

/// A convolution with channels last and an OHWI filter.
pub fn channels_last(slides: Vec<Slide>, feature_group_count: usize) -> Convolution {
    let (spatial, last): (Axes, _) = ((1..=slides.len()).collect(), slides.len() + 1);
    Convolution {
        input_batch_dimension: 0,
        input_feature_dimension: last,
        input_spatial_dimensions: spatial.clone(),
        kernel_input_feature_dimension: last,
        kernel_output_feature_dimension: 0,
        kernel_spatial_dimensions: spatial.clone(),
        output_batch_dimension: 0,
        output_feature_dimension: last,
        output_spatial_dimensions: spatial,
        slides,
        window_reversal: Vec::new(),
        feature_group_count,
        batch_group_count: 1,
    }
}

/// The orders of axes that bring the input, the filter and the result into the one form.
fn orders(conv: &Convolution) -> [Axes; 3] {
    let order = |first, spatial: &Axes, last| [&[first], spatial.as_slice(), &[last]].concat();
    [
        order(conv.input_batch_dimension, &conv.input_spatial_dimensions, conv.input_feature_dimension),
        order(
            conv.kernel_output_feature_dimension,
            &conv.kernel_spatial_dimensions,
            conv.kernel_input_feature_dimension,
        ),
        order(conv.output_batch_dimension, &conv.output_spatial_dimensions, conv.output_feature_dimension),
    ]
}

/// Whether only its slides and feature groups are left to deal with.
pub fn is_canonical(conv: &Convolution) -> bool {
    orders(conv).iter().all(|order| order.is_sorted())
        && !conv.window_reversal.contains(&true)
        && conv.batch_group_count == 1
}

/// The operands in the element type of the result, which may be wider.
pub fn product_operands<'e>(edit: &'e Edit<'e>, result: &TensorType) -> (Val<'e>, Val<'e>) {
    let operands = edit.operands();
    (operands[0].convert(result.elem), operands[1].convert(result.elem))
}

fn convolution_to_nhwc(_: View, conv: Node<Convolution>) -> Outcome {
    let [input, filter, output] = orders(&conv);
    (!(input.is_sorted() && filter.is_sorted() && output.is_sorted())).matched()?;
    let moved = Convolution {
        window_reversal: conv.window_reversal.clone(),
        batch_group_count: conv.batch_group_count,
        ..channels_last(conv.slides.clone(), conv.feature_group_count)
    };
    let edit = Edit::at(conv);
    let (x, w) = product_operands(&edit, conv.ty());
    edit.replace(edit.add(moved, &[x.transpose(&input), w.transpose(&filter)]).transpose(&sorting(&output)))
}

fn reverse_filter(_: View, conv: Node<Convolution>) -> Outcome {
    conv.window_reversal.contains(&true).matched()?;
    let reversed =
        conv.kernel_spatial_dimensions.iter().zip(&conv.window_reversal).filter(|(_, reversed)| **reversed);
    let axes: Axes = reversed.map(|(&axis, _)| axis).collect();
    let edit = Edit::at(conv);
    let (x, w) = product_operands(&edit, conv.ty());
    edit.replace(
        edit.add(Convolution { window_reversal: Vec::new(), ..conv.op.clone() }, &[x, w.reverse(&axes)]),
    )
}

// Moving the groups from the batch to the features makes them feature groups.
fn split_batch_groups(_: View, conv: Node<Convolution>) -> Outcome {
    let groups = conv.batch_group_count;
    (groups > 1 && is_canonical(&Convolution { batch_group_count: 1, ..conv.op.clone() })).matched()?;
    let edit = Edit::at(conv);
    let (x, w) = product_operands(&edit, conv.ty());
    let (mut dims, last) = (x.dims(), x.rank() - 1);
    dims[0] = conv.ty().dim(0);
    let grouped = x.reshape([&[groups.into()], dims.as_slice()].concat()).move_axis(0, last);
    dims[last] = dims[last] * groups;
    edit.replace(edit.add(channels_last(conv.slides.clone(), groups), &[grouped.reshape(dims), w]))
}

fn convolution_to_2d(_: View, conv: Node<Convolution>) -> Outcome {
    (conv.slides.len() < 2 && is_canonical(&conv)).matched()?;
    let wider = channels_last([&[Slide::UNIT], conv.slides.as_slice()].concat(), conv.feature_group_count);
    let edit = Edit::at(conv);
    let (x, w) = product_operands(&edit, conv.ty());
    edit.replace(edit.add(wider, &[x.unsqueeze(1), w.unsqueeze(1)]).squeeze(1))
}

fn absorb_padding(graph: View, conv: Node<Convolution>) -> Outcome {
    let pad = graph.private_def::<Pad>(conv.lhs()).filter(|_| is_canonical(&conv)).matched()?;
    (graph.number(pad.padding_value()) == Some(0.0)
        && conv.slides.iter().all(|slide| slide.base_dilation == 1))
    .matched()?;
    let amounts =
        |axis: usize| (pad.edge_padding_low[axis], pad.edge_padding_high[axis], pad.interior_padding[axis]);
    let spatial_only = amounts(0) == (0, 0, 0) && amounts(conv.slides.len() + 1) == (0, 0, 0);
    let crops = pad.edge_padding_low.iter().chain(&pad.edge_padding_high).any(|&amount| amount < 0);
    (spatial_only && !crops).matched()?;

    let mut padded = conv.op.clone();
    for (axis, slide) in padded.slides.iter_mut().enumerate() {
        let (low, high, interior) = amounts(axis + 1);
        *slide =
            Slide { low: slide.low + low, high: slide.high + high, base_dilation: interior + 1, ..*slide };
    }
    let edit = Edit::at(conv);
    edit.replace(edit.add_typed(padded, &edit.all([pad.input(), conv.rhs()]), conv.ty().clone()))
}
