//! Pushing transposes toward the outputs until they meet their inverses.
//!
//! Each rule turns `op(transpose(x, p))` into `transpose(op'(x), p)`. Axis `a` of the transposed
//! tensor is axis `p[a]` of `x`, and a list with an entry per axis is permuted by the inverse of `p`.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        defer_transpose_elementwise,
        Exact,
        "An elementwise op can be done before a transpose of its operands."
    ),
    rule!(defer_transpose_concatenate, Exact, "Tensors can be joined before a transpose that they share."),
    rule!(defer_transpose, Exact, "A pad, slice, reverse, pool or gather can be done before a transpose."),
    rule!(defer_transpose_reduce, Rounding, "A reduction can be done before a transpose."),
    rule!(defer_transpose_unit_reshape, Exact, "Axes of size 1 can be added or dropped before a transpose."),
];

/// The transpose that gives `value`, if moving it is likely to pay.
fn movable(graph: View, value: Value) -> Result<Node<Transpose>, Skip> {
    let transpose = graph.def::<Transpose>(value).matched()?;
    // A transpose with several users is copied for each. Around convolutions the copies all cancel.
    let is_layout = transpose.permutation.len() >= 4
        || graph.def::<Reshape>(transpose.input()).is_some_and(|r| graph.ty(r.input()).rank() >= 4);
    require!(is_layout || graph.use_count(value) == 1, "the transpose has other users");
    Ok(transpose)
}

/// The shared permutation, and all operands as they are before it.
fn untransposed<'e>(edit: &'e Edit<'e>, node: Node) -> Result<(Axes, Vec<Val<'e>>), Skip> {
    let (graph, rank) = (node.view, node.ty().rank());
    let is_whole = |&input: &Value| graph.def::<Transpose>(input).is_some() && graph.ty(input).rank() == rank;
    let permutation = movable(graph, node.inputs().find(is_whole).matched()?)?.permutation.clone();
    let inverse = sorting(&permutation);
    let before = |input: Value| match graph.def::<Transpose>(input) {
        Some(transpose) if transpose.permutation == permutation => Ok(edit.of(transpose.input())),
        _ if graph.ty(input).rank() == 0 => Ok(edit.of(input)),
        _ => {
            let dims = aligned(graph.ty(input).dims(), rank);
            if moves_only_units(&dims, &inverse) {
                return Ok(edit.of(input).reshape(permuted(&dims, &inverse)));
            }
            require!(graph.constant(input).is_some(), "another operand would need a transpose of its own");
            Ok(edit.of(input).with_rank(rank).transpose(&inverse))
        }
    };
    let operands = node.inputs().map(before).collect::<Result<_, Skip>>()?;
    Ok((permutation, operands))
}

fn defer_transpose_elementwise(graph: View, node: Node) -> Outcome {
    (lets_movement_pass(node.op) && node.inputs().any(|input| graph.def::<Transpose>(input).is_some()))
        .matched()?;
    let edit = Edit::at(node);
    let (permutation, operands) = untransposed(&edit, node)?;
    edit.replace(edit.like_root(&operands).transpose(&permutation))
}

fn defer_transpose_concatenate(_: View, concat: Node<Concatenate>) -> Outcome {
    let edit = Edit::at(concat);
    let (permutation, parts) = untransposed(&edit, concat.untyped())?;
    edit.replace(Val::concat(&parts, permutation[concat.dimension]).transpose(&permutation))
}

fn defer_transpose(graph: View, node: Node) -> Outcome {
    use OpTag::*;
    (matches!(node.tag(), Pad | Slice | Reverse | ReduceWindow | LiteGather) && node.results().len() == 1)
        .matched()?;
    let transpose = movable(graph, node.operand(0))?;
    let (permutation, inverse) = (&transpose.permutation, sorting(&transpose.permutation));
    (node.ty().rank() == permutation.len()).matched()?;
    let op = before_transpose(node, permutation, &inverse).matched()?;

    let edit = Edit::at(node);
    let mut operands = edit.operands();
    operands[0] = edit.of(transpose.input());
    let ty = node.ty().with_dims(permuted(node.ty().dims(), &inverse));
    edit.replace(edit.add_op(op, &operands, &node.bodies(), &[ty.into()])[0].transpose(permutation))
}

fn before_transpose(node: Node, permutation: &[usize], inverse: &[usize]) -> Option<Op> {
    Some(match node.op {
        Op::Pad(op) => Pad {
            edge_padding_low: permuted(&op.edge_padding_low, inverse),
            edge_padding_high: permuted(&op.edge_padding_high, inverse),
            interior_padding: permuted(&op.interior_padding, inverse),
        }
        .into(),
        Op::Slice(op) => Slice {
            start_indices: permuted(&op.start_indices, inverse),
            limit_indices: permuted(&op.limit_indices, inverse),
            strides: permuted(&op.strides, inverse),
        }
        .into(),
        Op::Reverse(op) => Reverse { dimensions: permuted(permutation, &op.dimensions) }.into(),
        // Any other reducer could depend on the order in which it meets the window's elements.
        Op::ReduceWindow(op) if combiner(node.region(0)).is_some() => ReduceWindow {
            window_dimensions: permuted(&op.window_dimensions, inverse),
            slides: permuted(&op.slides, inverse),
        }
        .into(),
        Op::LiteGather(op) if op.batch_dims == 0 => {
            lite::Gather { axis: *permutation.get(usize::try_from(op.axis).ok()?)? as i64, batch_dims: 0 }
                .into()
        }
        _ => return None,
    })
}

fn defer_transpose_reduce(graph: View, reduce: Node<Reduce>) -> Outcome {
    let transpose =
        graph.def::<Transpose>(reduce.input()).filter(|_| combiner(reduce.region(0)).is_some()).matched()?;
    let kept = permuted(&transpose.permutation, &other_axes(transpose.permutation.len(), &reduce.dimensions));
    let mut dimensions = permuted(&transpose.permutation, &reduce.dimensions);
    dimensions.sort_unstable();

    let edit = Edit::at(reduce);
    let ty = reduce.ty().with_dims(permuted(reduce.ty().dims(), &sorting(&kept)));
    let operands = edit.all([transpose.input(), reduce.operand(1)]);
    let reduced = edit.add_op(Reduce { dimensions }, &operands, &reduce.bodies(), &[ty.into()])[0];
    edit.replace(reduced.transpose(&sorting(&sorting(&kept))))
}

// The axes of size 1 keep the places they have in the result, and the others fill the rest.
fn defer_transpose_unit_reshape(graph: View, reshape: Node<Reshape>) -> Outcome {
    let transpose = graph.private_def::<Transpose>(reshape.input()).matched()?;
    let (from, to) = (transpose.ty().dims(), reshape.ty().dims());
    let (sources, targets) = (long_axes(from), long_axes(to));
    (permuted(from, &sources) == permuted(to, &targets)).matched()?;
    let feeds_transpose =
        graph.use_count(reshape.result()) == 1 && graph.users(reshape.result())[0].tag() == OpTag::Transpose;
    feeds_transpose.matched()?;

    let ranks = sorting(&sorting(&permuted(&transpose.permutation, &sources)));
    let mut permutation: Axes = (0..to.len()).collect();
    targets.iter().zip(ranks).for_each(|(&axis, rank)| permutation[axis] = targets[rank]);
    let edit = Edit::at(reshape);
    edit.replace(
        edit.of(transpose.input()).reshape(permuted(to, &sorting(&permutation))).transpose(&permutation),
    )
}
