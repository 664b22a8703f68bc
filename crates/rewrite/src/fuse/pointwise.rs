//! Sparing multiplications in layers that read one pixel, or one token, at a time.
//!
//! Resizes and average pools take means of pixels, so they commute with such a layer, bias and all.

use super::inputs::reader;
use super::weights::{Layer, WEIGHTS};
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        merge_dense_layers,
        Rounding,
        "Two dense layers with nothing between are one, unless that has more weights."
    ),
    rule!(
        project_before_resize,
        Rounding,
        "A 1×1 convolution of an enlarged image is done before enlarging it."
    ),
    rule!(pool_before_projecting, Rounding, "An average pool of a 1×1 convolution is done before it."),
];

/// With fewer input channels, a layer costs little more than the ops that are added to spare it.
const MIN_CHANNELS: i64 = 32;

/// Bounds the multiplications that merging two layers takes while converting.
const MAX_PRODUCT: i64 = 1 << 28;

/// The layer `node`, if each pixel of its result follows from the same pixel of its input.
fn pointwise(node: Node) -> Result<Layer, Skip> {
    matches!(node.tag(), OpTag::LiteConv2d | OpTag::LiteFullyConnected).matched()?;
    let (graph, input) = (node.view, node.operand(0));
    let (inputs, from) = graph.ty(input).dims().split_last().matched()?;
    let (outputs, to) = node.ty().dims().split_last().matched()?;
    let is_strided = matches!(node.op, Op::LiteConv2d(op) if (op.stride_h, op.stride_w) != (1, 1));
    (from == to && !is_strided && graph.ty(node.operand(WEIGHTS)).count() == *inputs * *outputs).matched()?;
    reader(node, input).matched()?;
    Layer::giving(graph, node.result())
}

fn applied<'e>(layer: &Layer, x: Val<'e>, weights: Val<'e>, bias: Val<'e>) -> Val<'e> {
    x.edit.locate_at(layer.node);
    let dims = [&x.dims()[..x.rank() - 1], &[weights.dim(0)]].concat();
    x.edit.kernel(layer.node.op.clone(), &[x, weights, bias], x.ty().with_dims(dims))
}

/// The resize or pool `node` on an image with other channels.
fn resampled<'e>(node: Node, x: Val<'e>) -> Val<'e> {
    let (mut operands, mut dims) = (x.edit.all(node.inputs()), node.ty().dims().to_vec());
    (operands[0], dims[3]) = (x, x.dim(3));
    x.edit.locate_at(node);
    x.edit.kernel(node.op.clone(), &operands, x.ty().with_dims(dims))
}

// (x Aᵀ + a) Bᵀ + b  =>  x (B A)ᵀ + B a + b
fn merge_dense_layers(graph: View, node: Node) -> Outcome {
    let second = pointwise(node)?;
    let first = pointwise(graph.private_def(node.operand(0)).matched()?)?;
    let edit = Edit::at(node);
    let ([x, a, shift], [_, b, bias]) = (
        [0, 1, 2].map(|index| edit.of(first.node.operand(index))),
        [0, 1, 2].map(|index| edit.of(node.operand(index))),
    );
    let (inputs, middle, outputs) = (a.dim(a.rank() - 1), a.dim(0), b.dim(0));
    let is_smaller = ((inputs + outputs) * middle).surely_at_least(inputs * outputs);
    (is_smaller && Dim::new(MAX_PRODUCT).surely_at_least(inputs * middle * outputs)).matched()?;

    let matrix = b.reshape([outputs, middle]);
    let weights = matrix.matmul(a.reshape([middle, inputs]));
    let weights = weights.reshape([&b.dims()[..b.rank() - 1], &[inputs]].concat());
    let bias = bias + matrix.matmul(shift.reshape([middle, Dim::ONE])).flatten();
    weights.weight().and(bias.weight()).matched()?;
    edit.replace(applied(&second, x, weights, bias))
}

// layer(concat(resize(a), b))  =>  resize(layer(a)) + layer(b), each with its part of the weights
fn project_before_resize(graph: View, node: Node) -> Outcome {
    let layer = pointwise(node)?;
    let concat = graph.private_def::<Concatenate>(node.operand(0)).filter(|concat| concat.dimension == 3);
    let mut parts = concat.map_or(vec![node.operand(0)], |concat| concat.operands());
    let enlarged = |part: Value| {
        graph.private_def::<lite::Resize>(part).filter(|resize| {
            let small = graph.ty(resize.input());
            resize.ty().count().surely_at_least(small.count() * 2)
                && small.dim(3).surely_at_least(MIN_CHANNELS.into())
        })
    };
    let index = parts.iter().position(|&part| enlarged(part).is_some()).matched()?;
    let resize = enlarged(parts.remove(index)).matched()?;

    let edit = Edit::at(node);
    let [_, weights, bias] = edit.operands()[..] else { return Err(Skip::NoMatch) };
    let (last, own) = (weights.rank() - 1, resize.ty().dim(3));
    let start: Dim = parts[..index].iter().map(|&part| graph.ty(part).dim(3)).sum();
    let small = applied(&layer, edit.of(resize.input()), weights.slice(last, start, own), bias);
    let large = resampled(resize.untyped(), small);
    if parts.is_empty() {
        return edit.replace(large);
    }
    let around = [(Dim::ZERO, start), (start + own, weights.dim(last) - start - own)];
    let rest =
        around.iter().filter(|(_, count)| *count != 0).map(|&(at, count)| weights.slice(last, at, count));
    let (others, weights) = (Val::concat(&edit.all(parts), 3), Val::concat(&rest.collect::<Vec<_>>(), last));
    weights.weight().matched()?;
    edit.replace(applied(&layer, others, weights, edit.filled(&bias.ty(), 0)) + large)
}

fn pool_before_projecting(graph: View, pool: Node<lite::Pool2d>) -> Outcome {
    (pool.kind == lite::PoolKind::Average && pool.fused_activation_function == lite::Activation::None)
        .matched()?;
    let layer = pointwise(graph.private_def(pool.input()).matched()?)?;
    let shrinks = layer.node.ty().count().surely_at_least(pool.ty().count() * 2);
    (shrinks && pool.ty().dim(3).surely_at_least(MIN_CHANNELS.into())).matched()?;
    let edit = Edit::at(pool);
    let [x, weights, bias] = edit.all(layer.node.inputs())[..] else { return Err(Skip::NoMatch) };
    edit.replace(applied(&layer, resampled(pool.untyped(), x), weights, bias))
}
