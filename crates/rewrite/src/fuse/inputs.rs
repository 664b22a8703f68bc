//! Folding constant scales and shifts into the layers after them.

use super::weights::{Layer, WEIGHTS, is_moderate};
use crate::prelude::*;
use BinaryKind::*;

pub const RULES: &[Rule] = &[
    rule!(fuse_input_shift, Rounding, "The shift of a norm joins the biases of the layers that read it."),
    rule!(fuse_input_scale, Rounding, "A per-channel factor joins the weights of the layers that read it."),
    rule!(
        defer_gate_scale,
        Rounding,
        "A hard sigmoid is a RELU6 whose factor joins the layers after the gate."
    ),
];

/// A value that more ops read than this is left alone.
const MAX_READERS: usize = 8;

/// A layer with constant weights of its own, whose last axis belongs to the input's channels.
pub fn reader<'g>(node: Node<'g>, input: Value) -> Option<Layer<'g>> {
    let (graph, layer) = (node.view, Layer::of(node)?);
    let weights = graph.ty(node.operand(WEIGHTS));
    let is_only_input = node.operand(0) == input && node.inputs().filter(|&each| each == input).count() == 1;
    (matches!(node.tag(), OpTag::LiteFullyConnected | OpTag::LiteConv2d | OpTag::LiteDepthwiseConv2d)
        && is_only_input
        && weights.dims().last() == graph.ty(input).dims().last()
        && layer.own_weights().is_ok()
        && !layer.arrived_quantized())
    .then_some(layer)
}

fn readers(graph: View, value: Value) -> Option<Vec<Layer>> {
    (graph.use_count(value) <= MAX_READERS).then_some(())?;
    graph.users(value).into_iter().map(|user| reader(user, value)).collect()
}

/// The constant operand of `op` as a vector, if it varies along the last axis at most.
fn per_channel<'e>(edit: &'e Edit<'e>, op: Node<Binary>) -> Option<Val<'e>> {
    let constant = op.view.constant(op.rhs()).filter(|_| op.view.ty(op.lhs()) == op.ty())?;
    (op.ty().elem == Elem::F32 && constant.shape().iter().rev().skip(1).all(|&size| size == 1))
        .then(|| edit.of(op.rhs()).flatten())
}

fn fuse_input_scale(graph: View, op: Node<Binary>) -> Outcome {
    (matches!(op.kind, Multiply | Divide) && graph.constant(op.rhs()).is_some()).matched()?;
    let (edit, layers) = (Edit::at(op), readers(graph, op.result()).matched()?);
    let factor = per_channel(&edit, op).matched()?;
    require!(is_moderate(factor, op.kind == Multiply), "the factor could overflow the weights");
    let scaled = |layer: &Layer| {
        let mut operands = edit.all(layer.node.inputs());
        (operands[0], operands[WEIGHTS]) = (edit.of(op.lhs()), operands[WEIGHTS].binary(op.kind, factor));
        (layer.node.result(), layer.with(&operands))
    };
    edit.replace_values(&layers.iter().map(scaled).collect::<Vec<_>>())
}

/// Whether `value` has been divided by its own spread. Anything else may be large beside its sum with a
/// shift, and would then lose digits in the layer.
fn is_normalized(graph: View, value: Value) -> bool {
    let scaled = graph.binary(value, Multiply).filter(|&(_, factor)| graph.constant(factor).is_some());
    let unit = graph.unreshaped(scaled.map_or(value, |(unit, _)| unit));
    graph
        .binary(unit, Multiply)
        .is_some_and(|(a, b)| [a, b].iter().any(|&each| super::norms::is_rsqrt(graph, each)))
}

/// What a layer without a bias gives where every tap reads `shift`. An error here is the same at every
/// position and never averages out, so the sums are made in blocks, which loses fewer digits.
fn response<'e>(weights: Val<'e>, shift: Val<'e>, taps: Dim) -> Option<Val<'e>> {
    const MAX_BLOCK: usize = 32;
    let (outputs, channels) = (weights.dim(0), shift.dim(0).size()?);
    let length = (1..=MAX_BLOCK).rev().find(|length| channels % length == 0)?;
    let (blocks, length) = (Dim::from(channels / length), Dim::from(length));
    let columns = weights.reshape([outputs * taps, blocks, length]).transpose(&[1, 2, 0]);
    let parts = shift.reshape([blocks, Dim::ONE, length]).matmul(columns);
    let rows = parts.reshape([blocks, outputs, taps]).transpose(&[1, 0, 2]).reshape([outputs, blocks * taps]);
    let ones = weights.edit.filled(&weights.ty().with_dims([blocks * taps, Dim::ONE]), 1);
    Some(rows.matmul(ones).flatten())
}

// layer(x + c)  =>  layer(x) with W·c in its bias. Where x + c also skips a layer, that layer's bias takes c.
fn fuse_input_shift(graph: View, add: Node<Binary>) -> Outcome {
    (add.kind == Add && graph.constant(add.rhs()).is_some() && is_normalized(graph, add.lhs())).matched()?;
    (graph.use_count(add.result()) <= MAX_READERS).matched()?;
    let (edit, shifted) = (Edit::at(add), add.result());
    let channels = *add.ty().dims().last().matched()?;
    let shift = per_channel(&edit, add).matched()?.expand(&[channels]);
    let skipped = |user: Node<'_>| {
        let (a, b) = graph.binary(user.results().next()?, Add)?;
        let other = graph.private_def::<Op>(if a == shifted { b } else { a })?;
        (other.ty() == add.ty() && Layer::giving(graph, other.result()).is_ok()).then_some(other.id)
    };
    let mut replaced = Vec::new();
    for user in graph.users(shifted) {
        let result = if let Some(layer) = skipped(user).and_then(|id| Layer::of(graph.node(id))) {
            let mut operands = edit.all(layer.node.inputs());
            let bias = operands.pop().matched()?;
            operands.push(bias + shift);
            let sum = layer.with(&operands);
            edit.locate_at(user);
            sum + edit.of(add.lhs())
        } else {
            let layer =
                reader(user, shifted).filter(|_| user.tag() != OpTag::LiteDepthwiseConv2d).matched()?;
            let [_, weights, bias] = edit.all(user.inputs())[..] else { return Err(Skip::NoMatch) };
            let taps = product(&weights.dims()[1..weights.rank() - 1]);
            let is_padded =
                matches!(user.op, Op::LiteConv2d(op) if op.padding == lite::Padding::Same) && taps != 1;
            require!(!is_padded, "the layer pads its input with zeros, which would be shifted too");
            let bias = bias + response(weights, shift, taps).matched()?;
            bias.weight().matched()?;
            layer.with(&[edit.of(add.lhs()), weights, bias])
        };
        replaced.push((user.result(), result));
    }
    edit.replace_values(&replaced)
}

// relu6(g) / 6 * x  =>  relu6(g) * x / 6, and clamp(g, 0, 1) is relu6(6 g) / 6
fn defer_gate_scale(graph: View, product: Node<Binary>) -> Outcome {
    (product.kind == Multiply && product.ty().elem == Elem::F32).matched()?;
    let range = |value| super::activation::clamping(graph.private_def(value)?);
    let sixfold = |value: Value| match graph.private_def::<Binary>(value) {
        Some(op) => {
            let (factor, (input, range)) = (graph.number(op.rhs())?, range(op.lhs())?);
            (matches!(op.kind, Multiply | Divide) && range == (0.0, 6.0))
                .then_some((input, 1.0, op.kind, factor))
        }
        None => {
            let (input, _) = range(value).filter(|&(_, range)| range == (0.0, 1.0))?;
            let takes_factor =
                graph.use_count(input) == 1 && Layer::giving(graph, input).ok()?.own_weights().is_ok();
            takes_factor.then_some((input, 6.0, Divide, 6.0))
        }
    };
    let pairs = [(product.lhs(), product.rhs()), (product.rhs(), product.lhs())];
    let ((input, before, kind, after), x) =
        pairs.into_iter().find_map(|(gate, x)| Some((sixfold(gate)?, x))).matched()?;
    (graph.constant(x).is_none() && readers(graph, product.result()).is_some()).matched()?;
    let edit = Edit::at(product);
    let (input, x) = (edit.of(input), edit.of(x));
    let gate = edit.add(Clamp, &[x.number(0), input * before, x.number(6)]);
    edit.replace((gate * x).binary(kind, after))
}
