//! Running a layer that reads one pixel at a time where the image has the fewest pixels.
//!
//! Resizes and average pools take means of pixels, so they commute with it, bias and all.

use super::inputs::reader;
use super::weights::{Layer, WEIGHTS};
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        project_before_resize,
        Rounding,
        "A 1×1 convolution of an enlarged image is done before enlarging it."
    ),
    rule!(pool_before_projecting, Rounding, "An average pool of a 1×1 convolution is done before it."),
];

/// With fewer input channels, a layer costs little more than the ops that are added to spare it.
const MIN_CHANNELS: i64 = 32;

/// The layer `node`, if each pixel of its result follows from the same pixel of its input.
fn pointwise(node: Node) -> Result<Layer, Skip> {
    matches!(node.tag(), OpTag::LiteConv2d | OpTag::LiteFullyConnected).matched()?;
    let (graph, input) = (node.view, node.operand(0));
    let (weights, from, to) = (graph.ty(node.operand(WEIGHTS)), graph.ty(input).dims(), node.ty().dims());
    (from.len() == 4 && to.len() == 4 && from[..3] == to[..3] && weights.count() == from[3] * to[3])
        .matched()?;
    reader(node, input).matched()?;
    Layer::giving(graph, node.result())
}

fn applied<'e>(layer: &Layer, x: Val<'e>, weights: Val<'e>, bias: Val<'e>) -> Val<'e> {
    x.edit.locate_at(layer.node);
    let dims = [x.dim(0), x.dim(1), x.dim(2), weights.dim(0)];
    x.edit.kernel(layer.node.op.clone(), &[x, weights, bias], x.ty().with_dims(dims))
}

/// The resize or pool `node` on an image with other channels.
fn resampled<'e>(node: Node, x: Val<'e>) -> Val<'e> {
    let (mut operands, mut dims) = (x.edit.all(node.inputs()), node.ty().dims().to_vec());
    (operands[0], dims[3]) = (x, x.dim(3));
    x.edit.locate_at(node);
    x.edit.kernel(node.op.clone(), &operands, x.ty().with_dims(dims))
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
