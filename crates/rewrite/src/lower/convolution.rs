//! Convolutions in their one form, to LiteRT's four kinds.

use super::padding::{amounts, lite_padding, window_element};
use super::{known, window_positions};
use crate::layout::convolution::{is_canonical, product_operands};
use crate::prelude::*;
use lite::Activation;

pub const RULES: &[Rule] = &[
    rule!(
        lower_transposed_convolution,
        Rounding,
        "A convolution of a dilated input is a TRANSPOSE_CONV with its filter reversed."
    ),
    rule!(
        lower_depthwise_convolution,
        Rounding,
        "A convolution with a group for each channel is a DEPTHWISE_CONV_2D."
    ),
    rule!(lower_convolution_2d, Rounding, "A convolution along two axes is a CONV_2D."),
    rule!(lower_convolution_3d, Rounding, "A convolution along three axes is a CONV_3D."),
    rule!(
        convolution_to_dots,
        Rounding,
        "Any convolution is a sum of matrix products, one for each position of its filter."
    ),
];

/// The input and the filter of a float convolution along `axes` axes, and a bias of zeros.
fn parts<'e>(edit: &'e Edit<'e>, conv: Node<Convolution>, axes: usize) -> Result<[Val<'e>; 3], Skip> {
    (is_canonical(&conv) && conv.slides.len() == axes && conv.ty().elem == Elem::F32).matched()?;
    let (x, w) = product_operands(edit, conv.ty());
    known(w.ty().count() * x.dim(axes + 1), "the number of channels, or the filter's shape,")?;
    Ok([x, w, edit.filled(&w.ty().with_dims([w.dim(0)]), 0)])
}

fn padded<'e>(conv: Node<Convolution>, x: Val<'e>, w: Val<'e>) -> (Val<'e>, lite::Padding) {
    lite_padding(x, x.number(0), &conv.slides, &w.dims()[1..])
}

fn lower_convolution_2d(_: View, conv: Node<Convolution>) -> Outcome {
    let edit = Edit::at(conv);
    let [x, w, bias] = parts(&edit, conv, 2)?;
    let ((x, padding), rows, columns) = (padded(conv, x, w), conv.slides[0], conv.slides[1]);
    let op = lite::Conv2d {
        padding,
        stride_h: rows.stride,
        stride_w: columns.stride,
        dilation_h_factor: rows.dilation,
        dilation_w_factor: columns.dilation,
        fused_activation_function: Activation::None,
    };
    edit.replace(edit.kernel(op, &[x, w, bias], conv.ty().clone()))
}

fn lower_depthwise_convolution(graph: View, conv: Node<Convolution>) -> Outcome {
    (conv.feature_group_count > 1 && graph.ty(conv.rhs()).dim(conv.kernel_input_feature_dimension) == 1)
        .matched()?;
    let edit = Edit::at(conv);
    let [x, w, bias] = parts(&edit, conv, 2)?;
    let ((x, padding), rows, columns) = (padded(conv, x, w), conv.slides[0], conv.slides[1]);
    let op = lite::DepthwiseConv2d {
        padding,
        stride_h: rows.stride,
        stride_w: columns.stride,
        dilation_h_factor: rows.dilation,
        dilation_w_factor: columns.dilation,
        depth_multiplier: (known(w.dim(0), "the number of output channels")? / conv.feature_group_count)
            as i64,
        fused_activation_function: Activation::None,
    };
    edit.replace(edit.kernel(op, &[x, w.transpose(&[3, 1, 2, 0]), bias], conv.ty().clone()))
}

fn lower_convolution_3d(_: View, conv: Node<Convolution>) -> Outcome {
    (conv.feature_group_count == 1).matched()?;
    let edit = Edit::at(conv);
    let [x, w, bias] = parts(&edit, conv, 3)?;
    let ((x, padding), slides) = (padded(conv, x, w), &conv.slides);
    let op = lite::Conv3d {
        padding,
        stride_d: slides[0].stride,
        stride_h: slides[1].stride,
        stride_w: slides[2].stride,
        dilation_d_factor: slides[0].dilation,
        dilation_h_factor: slides[1].dilation,
        dilation_w_factor: slides[2].dilation,
        fused_activation_function: Activation::None,
    };
    edit.replace(edit.kernel(op, &[x, w.transpose(&[1, 2, 3, 4, 0]), bias], conv.ty().clone()))
}

fn lower_transposed_convolution(_: View, conv: Node<Convolution>) -> Outcome {
    conv.slides.iter().any(|slide| slide.base_dilation > 1).matched()?;
    let edit = Edit::at(conv);
    let [x, w, bias] = parts(&edit, conv, 2)?;
    let is_plain = conv.slides.iter().all(|slide| (slide.stride, slide.dilation) == (1, 1));
    require!(
        is_plain && conv.feature_group_count == 1,
        "TRANSPOSE_CONV has no groups, window strides or dilated filters"
    );

    // VALID gives every position that the filter overlaps, as a padding of size - 1 would. SAME crops that.
    let (mut full, mut edges, mut is_same) = (conv.ty().dims().to_vec(), vec![(0, 0, 0); 4], true);
    for (axis, slide) in (1..).zip(&conv.slides) {
        let (size, stride) = (known(w.dim(axis), "the filter's size")? as i64, slide.base_dilation);
        full[axis] = (x.dim(axis) - 1) * stride + size;
        edges[axis] = (slide.low - (size - 1), slide.high - (size - 1), 0);
        is_same &= size >= stride
            && -edges[axis].0 == (size - stride) / 2
            && conv.ty().dim(axis) == x.dim(axis) * stride;
    }
    let (padding, dims) =
        if is_same { (lite::Padding::Same, conv.ty().dims().to_vec()) } else { (lite::Padding::Valid, full) };
    let (stride_h, stride_w) = (conv.slides[0].base_dilation, conv.slides[1].base_dilation);
    let op = lite::TransposeConv { padding, stride_h, stride_w, fused_activation_function: Activation::None };
    let y =
        edit.kernel(op, &[edit.sizes(dims.clone()), w.reverse(&[1, 2]), x, bias], conv.ty().with_dims(dims));
    edit.replace(if is_same { y } else { y.pad(y.number(0), &edges) })
}

fn convolution_to_dots(_: View, conv: Node<Convolution>) -> Outcome {
    is_canonical(&conv).matched()?;
    let edit = Edit::at(conv);
    let (x, w) = product_operands(&edit, conv.ty());
    let (last, groups) = (x.rank() - 1, Dim::from(conv.feature_group_count));
    let sizes = w.dims()[1..last]
        .iter()
        .map(|&size| known(size, "the filter's size"))
        .collect::<Result<Vec<_>, _>>()?;
    let x = x.pad(x.number(0), &[&[(0, 0, 0)], amounts(&conv.slides).as_slice(), &[(0, 0, 0)]].concat());
    let (rows, inputs, outputs) =
        (product(&conv.ty().dims()[..last]), w.dim(last), w.dim(0).floor_div(groups));

    let w = w.reshape([groups, outputs, product(&w.dims()[1..last]), inputs]).transpose(&[2, 0, 3, 1]);
    let term = |(index, offset): (usize, Vec<usize>)| {
        let met = window_element(x, 1, &conv.slides, &offset, &conv.ty().dims()[1..]);
        met.reshape([rows, groups, inputs]).transpose(&[1, 0, 2]).matmul(w.at(0, index))
    };
    let sum = window_positions(&sizes)?.into_iter().enumerate().map(term).reduce(|a, b| a + b).matched()?;
    edit.replace(sum.transpose(&[1, 0, 2]).reshape(conv.ty().dims().to_vec()))
}
