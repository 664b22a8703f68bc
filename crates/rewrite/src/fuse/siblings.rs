//! Merging layers that read one tensor.
//!
//! XNNPACK computes 16 channels at a time on the widest processors. Only layers that leave most of those
//! lanes empty run faster as one; the projections of attention run a little slower.

use super::weights::{Layer, WEIGHTS};
use crate::prelude::*;
use stepdown_tflite::runtimes::xnnpack::MAX_SPLIT;

pub const RULES: &[Rule] = &[rule!(
    merge_narrow_layers,
    Rounding,
    "Layers with a few outputs each, on one input, are one layer and a split."
)];

const LANES: usize = 16;

fn merge_narrow_layers(graph: View, node: Node) -> Outcome {
    (matches!(node.tag(), OpTag::LiteFullyConnected | OpTag::LiteConv2d) && Layer::of(node).is_some())
        .matched()?;
    let (input, weights) = (node.operand(0), graph.ty(node.operand(WEIGHTS)));
    let width = weights.dim(0).size().filter(|&width| (1..=LANES / 2).contains(&width)).matched()?;
    ((2..=LANES).contains(&graph.use_count(input)) && weights.dims().last() == graph.ty(input).dims().last())
        .matched()?;
    let is_sibling = |other: &Node| {
        other.op == node.op
            && other.inputs().len() == 3
            && other.operand(0) == input
            && graph.ty(other.operand(WEIGHTS)) == weights
            && other
                .inputs()
                .skip(1)
                .all(|operand| graph.constant(operand).is_some_and(|weight| !weight.arrived_quantized()))
    };
    let siblings: Vec<Node> =
        graph.users(input).into_iter().filter(is_sibling).take(MAX_SPLIT.min(LANES / width)).collect();
    // What follows a layer can still be folded into it.
    let is_open = |layer: &Node| graph.sole_user(layer.result()).is_some_and(super::activation::would_fuse);
    (siblings.len() > 1 && !siblings.iter().any(is_open)).matched()?;

    let edit = Edit::at(node);
    let joined = |index: usize| Val::concat(&edit.all(siblings.iter().map(|layer| layer.operand(index))), 0);
    let (mut dims, last) = (node.ty().dims().to_vec(), node.ty().rank() - 1);
    dims[last] = (width * siblings.len()).into();
    let whole =
        edit.kernel(node.op.clone(), &[edit.of(input), joined(1), joined(2)], node.ty().with_dims(dims));
    let parts = whole.split(last, &vec![width.into(); siblings.len()]);
    edit.replace_values(&Vec::from_iter(siblings.iter().map(|layer| layer.result()).zip(parts)))
}
