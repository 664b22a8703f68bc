//! Computing while converting what does not depend on the inputs.

use crate::edit::{FOLD_BYTES, fold};
use crate::prelude::*;

const FOLD: Rule = rule!(fold_constants, Rounding, "An op on constants is a constant.");

const SHARE: Rule =
    rule!(share_duplicates, Exact, "Two equal ops on the same operands are one.", crate::Action::Share);

/// The part of `RULES` that is safe beside legalization.
pub const FOLDING: &[Rule] = &[FOLD, SHARE];

pub const RULES: &[Rule] = &[
    rule!(remove_empty_tensors, Exact, "Nothing needs computing for, or from, a tensor without elements."),
    FOLD,
    rule!(split_iota, Exact, "An iota is one row of numbers, broadcast."),
    SHARE,
];

/// For when every broadcast that could be absorbed has been.
pub const LATE_RULES: &[Rule] =
    &[rule!(fold_small_broadcast, Exact, "A small broadcast of a constant is a constant.")];

/// For one pass only, because it looks far up the graph.
pub const DEEP_RULES: &[Rule] = &[rule!(
    fold_constant_subgraph,
    Rounding,
    "A small result that follows from constants is a constant, however large the tensors on the way."
)];

fn fold_constants(graph: View, node: Node) -> Outcome {
    (node.takes_only_tensors() && node.results().len() > 0 && !matches!(node.op, Op::Constant(_)))
        .matched()?;
    let weights =
        node.inputs().map(|input| graph.constant(input).cloned()).collect::<Option<Vec<_>>>().matched()?;
    let folded = if node.regions().len() == 0 && node.results().len() == 1 {
        vec![fold(node.op, weights, node.ty())?]
    } else {
        // These have no recipe, so they are computed now.
        (!node.is_lite() && !matches!(node.op, Op::Collective(_) | Op::ManualComputation(_))).matched()?;
        let bytes = |value| Some(graph.ty(value).count().size()? as u64 * graph.ty(value).elem.size() as u64);
        // Left to run time, the sum in a weight norm would keep a whole layer's weights from being constant.
        let is_read_once = |value| {
            node.tag() == OpTag::Reduce && graph.constant(value).is_some_and(|weight| !weight.is_in_memory())
        };
        let most = |value| if is_read_once(value) { 256 * FOLD_BYTES } else { 16 * FOLD_BYTES };
        let is_small = |value| bytes(value).is_some_and(|bytes| bytes <= most(value));
        require!(
            node.inputs().chain(node.results()).all(is_small),
            "its tensors are too large to compute while converting"
        );
        let inputs = weights.iter().map(stepdown_eval::load).collect::<Result<Vec<_>, _>>()?;
        stepdown_eval::fold(node, &inputs).ok().matched()?.into_iter().map(Weight::dense).collect()
    };
    let edit = Edit::at(node);
    edit.replace_all(&folded.into_iter().map(|weight| edit.constant(weight)).collect::<Vec<_>>())
}

fn fold_constant_subgraph(graph: View, node: Node) -> Outcome {
    use OpTag::*;
    matches!(node.tag(), Reduce | ReduceWindow | DotGeneral | Gather | Slice).matched()?;
    let bytes = node.ty().count().size().matched()? as u64 * node.ty().elem.size() as u64;
    (bytes <= FOLD_BYTES).matched()?;
    let (edit, data) = (Edit::at(node), evaluated(graph, node.result(), 16 * FOLD_BYTES).matched()?);
    edit.replace(edit.tensor(data))
}

fn fold_small_broadcast(graph: View, broadcast: Node<BroadcastInDim>) -> Outcome {
    let (input, ty) = (graph.constant(broadcast.input()).matched()?, broadcast.ty());
    let recipe =
        stepdown_ir::Recipe::Derived { op: broadcast.untyped().op.clone(), inputs: vec![input.clone()] };
    let data = small_data(&Weight::new(ty.elem, ty.shape().matched()?, recipe));
    let data = data.ok_or_else(|| Skip::refused("the result is much larger than its operand"))?;
    let edit = Edit::at(broadcast);
    edit.replace(edit.tensor(data))
}

fn split_iota(_: View, iota: Node<Iota>) -> Outcome {
    let (ty, axis) = (iota.ty(), iota.iota_dimension);
    (ty.rank() > 1).matched()?;
    let edit = Edit::at(iota);
    let row = edit.add_typed(Iota { iota_dimension: 0 }, &[], ty.with_dims([ty.dim(axis)]));
    edit.replace(edit.add_typed(BroadcastInDim { broadcast_dimensions: vec![axis] }, &[row], ty.clone()))
}

fn remove_empty_tensors(graph: View, node: Node) -> Outcome {
    (node.takes_only_tensors() && !node.is_lite() && !matches!(node.op, Op::Constant(_))).matched()?;
    let is_empty = |value: Value| graph.ty(value).dims().contains(&Dim::ZERO);
    node.inputs().chain(node.results()).any(is_empty).matched()?;

    let edit = Edit::at(node);
    let (operands, count) = (edit.operands(), node.results().len());
    let zeros = || node.results().map(|result| edit.filled(graph.ty(result), 0)).collect();
    let filled_from = |first: usize| {
        operands[first..first + count].iter().map(|value| value.expand(node.ty().dims())).collect()
    };
    let results: Vec<Val> = match node.op {
        _ if count > 0 && node.results().all(is_empty) => {
            // With a symbolic size, a broadcast of zero is what there is in place of a constant.
            (node.ty().is_static() || node.tag() != OpTag::BroadcastInDim).matched()?;
            zeros()
        }
        Op::DotGeneral(_) | Op::Convolution(_) | Op::Fft(_) => zeros(),
        Op::Gather(_) if is_empty(node.operand(0)) => zeros(),
        Op::Pad(_) | Op::Reduce(_) | Op::ReduceWindow(_) => filled_from(count),
        Op::SelectAndScatter(_) => filled_from(2),
        Op::DynamicUpdateSlice(_) => vec![operands[0]],
        Op::Scatter(_) if is_empty(node.operand(count + 1)) => operands[..count].to_vec(),
        Op::Concatenate(op) => {
            vec![Val::concat(
                &operands.into_iter().filter(|part| !is_empty(part.id)).collect::<Vec<_>>(),
                op.dimension,
            )]
        }
        _ => return Err(Skip::NoMatch),
    };
    edit.replace_all(&results)
}
