//! Carrying the scale of attention back to the projection that can take it for free.

use super::slices::{cut_axis, tiling};
use super::weights::{Layer, is_moderate};
use crate::layout::shuffle::{is_shuffle, typical_count};
use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    hoist_scale,
    Rounding,
    "One factor for a whole tensor moves ahead of products and transposes, to a layer or a smaller tensor."
)];

const MAX_DEPTH: usize = 8;

/// The ops that lead from a layer to `value` and pass a factor on, last first, each with the operand to follow.
fn path_to_layer(graph: View, value: Value, depth: usize) -> Option<Vec<(Node, usize)>> {
    let node = graph.private_def::<Op>(value).filter(|_| depth < MAX_DEPTH)?;
    let through =
        |index| Some([vec![(node, index)], path_to_layer(graph, node.operand(index), depth + 1)?].concat());
    match node.op {
        _ if is_shuffle(node) => through(0),
        Op::LiteBatchMatmul(_) => through(0).or_else(|| through(1)),
        Op::Slice(_) => shared_layer(node.cast()?).map(|_| vec![(node, 0)]),
        _ => Layer::giving(graph, value).ok()?.own_weights().ok().map(|()| Vec::new()),
    }
}

/// A layer whose channels are shared out among slices.
struct Shared<'g> {
    layer: Value,
    /// From the layer to the tensor that is sliced.
    moves: Vec<Node<'g>>,
    parts: Vec<Node<'g, Slice>>,
    /// How many neighbouring channels lie at one position of the sliced axis.
    width: usize,
}

fn shared_layer(slice: Node<Slice>) -> Option<Shared> {
    let (graph, (mut axis, parts)) = (slice.view, tiling(slice)?);
    let (mut layer, mut moves) = (slice.input(), Vec::new());
    (graph.use_count(layer) == parts.len()).then_some(())?;
    if let Some(transpose) = graph.def::<Transpose>(layer).filter(|op| graph.use_count(op.input()) == 1) {
        (layer, axis) = (transpose.input(), transpose.permutation[axis]);
        moves.push(transpose.untyped());
    }
    let dims = &graph.ty(layer).dims()[axis..];
    if let Some(reshape) = graph.def::<Reshape>(layer).filter(|op| graph.use_count(op.input()) == 1) {
        layer = reshape.input();
        moves.insert(0, reshape.untyped());
    }
    Layer::giving(graph, layer).ok()?.own_weights().ok()?;
    let width =
        product(&dims[1..]).size().filter(|_| graph.ty(layer).dims().last() == Some(&product(dims)))?;
    Some(Shared { layer, moves, parts, width })
}

/// `node` again, with `input` for one operand.
fn redone<'e>(input: Val<'e>, &(node, index): &(Node, usize)) -> Val<'e> {
    let mut operands = input.edit.all(node.inputs());
    operands[index] = input;
    input.edit.locate_at(node);
    input.edit.add_typed(node.op.clone(), &operands, node.ty().clone())
}

fn hoist_scale(graph: View, op: Node<Binary>) -> Outcome {
    (matches!(op.kind, BinaryKind::Multiply | BinaryKind::Divide) && op.ty().elem == Elem::F32).matched()?;
    let factor = graph.number(op.rhs()).filter(|_| graph.ty(op.lhs()) == op.ty()).matched()?;
    let to_smaller = || {
        let matmul = graph.private_def::<lite::BatchMatmul>(op.lhs())?;
        let is_small = 2 * typical_count(graph.ty(matmul.lhs()).dims()) <= typical_count(op.ty().dims());
        is_small.then(|| vec![(matmul.untyped(), 0)])
    };
    let path = path_to_layer(graph, op.lhs(), 0).or_else(to_smaller).matched()?;
    let &(first, index) = path.last().matched()?;
    let edit = Edit::at(op);
    let scale = edit.scalar(Elem::F32, factor);
    require!(is_moderate(scale, false), "the factor could overflow what it is moved to");

    let Some(slice) = first.cast::<Slice>() else {
        return edit
            .replace(path.iter().rev().fold(edit.of(first.operand(index)).binary(op.kind, scale), redone));
    };
    let (shared, axis) = (shared_layer(slice).matched()?, cut_axis(slice).matched()?);
    let mut factors = Vec::new();
    for part in &shared.parts {
        let count = part.ty().dim(axis).size().matched()? * shared.width;
        factors.extend(std::iter::repeat_n(if part.id == slice.id { factor } else { 1.0 }, count));
    }
    let factors = edit.tensor(Tensor::from_scalars(Elem::F32, [factors.len()], factors));
    let whole = shared
        .moves
        .iter()
        .fold(edit.of(shared.layer).binary(op.kind, factors), |x, &node| redone(x, &(node, 0)));
    let others = shared.parts.iter().filter(|part| part.id != slice.id);
    let mut replaced: Vec<(Value, Val)> =
        others.map(|part| (part.result(), redone(whole, &(part.untyped(), 0)))).collect();
    replaced.push((op.result(), path.iter().rev().fold(whole, redone)));
    edit.replace_values(&replaced)
}
