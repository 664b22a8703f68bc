//! Merging neighbouring axes that an op treats alike, for kernels that stop at a low rank.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        merge_elementwise_axes,
        Exact,
        "Neighbouring axes that broadcast alike are one axis to an elementwise op."
    ),
    rule!(merge_transposed_axes, Exact, "Axes that stay neighbours are one axis to a transpose."),
    rule!(
        merge_concatenated_axes,
        Exact,
        "A concatenation sees only the axes before its own, and those after."
    ),
    rule!(split_by_axis, Exact, "A pad, slice or reverse of high rank is done one axis at a time."),
];

/// Every kernel takes this many axes.
const SAFE_RANK: usize = 4;

fn merge_elementwise_axes(graph: View, node: Node) -> Outcome {
    let is_broadcast = matches!(node.op, Op::BroadcastInDim(op) if op.broadcast_dimensions.is_sorted());
    ((is_elementwise(node.op) && node.inputs().len() > 1 || is_broadcast)
        && node.ty().rank() > SAFE_RANK + 1)
        .matched()?;
    let (edit, dims) = (Edit::at(node), node.ty().dims());
    let operands: Vec<Val> = match node.op {
        Op::BroadcastInDim(op) => vec![edit.of(node.operand(0)).align(&op.broadcast_dimensions, dims.len())],
        _ => node
            .inputs()
            .map(|input| {
                if graph.ty(input).rank() == 0 {
                    edit.of(input)
                } else {
                    edit.of(input).with_rank(dims.len())
                }
            })
            .collect(),
    };
    let repeats =
        |axis: usize| operands.iter().map(|x| x.rank() == 0 || x.dim(axis) == 1).collect::<Vec<_>>();
    let long = long_axes(dims);
    let runs: Vec<&[usize]> = long.chunk_by(|&a, &b| repeats(a) == repeats(b)).collect();
    (runs.len() < dims.len()).matched()?;

    let merged = |dims: &[Dim]| runs.iter().map(|run| product(&permuted(dims, run))).collect::<Vec<_>>();
    let operands: Vec<Val> =
        operands.iter().map(|&x| if x.rank() == 0 { x } else { x.reshape(merged(&x.dims())) }).collect();
    edit.replace(
        if is_broadcast { operands[0].expand(&merged(dims)) } else { edit.like_root(&operands) }
            .reshape(dims.to_vec()),
    )
}

fn merge_transposed_axes(graph: View, transpose: Node<Transpose>) -> Outcome {
    let dims = graph.ty(transpose.input()).dims();
    (dims.len() > SAFE_RANK + 1).matched()?;
    let long: Axes = transpose.permutation.iter().copied().filter(|&axis| dims[axis] != 1).collect();
    let runs: Vec<&[usize]> =
        long.chunk_by(|&a, &b| a < b && dims[a + 1..b].iter().all(|&dim| dim == 1)).collect();
    (runs.len() < dims.len()).matched()?;

    let edit = Edit::at(transpose);
    let stored = sorting(&runs);
    let merged =
        edit.of(transpose.input()).reshape(stored.iter().map(|&run| product(&permuted(dims, runs[run]))));
    edit.replace(merged.transpose(&sorting(&stored)).reshape(transpose.ty().dims().to_vec()))
}

fn merge_concatenated_axes(_: View, concat: Node<Concatenate>) -> Outcome {
    (concat.ty().rank() > SAFE_RANK + 1).matched()?;
    let edit = Edit::at(concat);
    let parts: Vec<Val> =
        edit.operands().iter().map(|part| part.reshape(around(&part.dims(), concat.dimension))).collect();
    edit.replace(Val::concat(&parts, 1).reshape(concat.ty().dims().to_vec()))
}

/// Three axes: those before `axis`, `axis`, and those after.
fn around(dims: &[Dim], axis: usize) -> [Dim; 3] {
    [product(&dims[..axis]), dims[axis], product(&dims[axis + 1..])]
}

fn split_by_axis(_: View, node: Node) -> Outcome {
    (node.takes_only_tensors() && node.results().len() == 1 && node.ty().rank() > SAFE_RANK + 1).matched()?;
    by_axis(node)
}

pub fn by_axis(node: Node) -> Outcome {
    matches!(node.op, Op::Pad(_) | Op::Slice(_) | Op::Reverse(_)).matched()?;
    let edit = Edit::at(node);
    let mut x = edit.of(node.operand(0));
    let (mut dims, wanted) = (x.dims(), node.ty().dims());
    for axis in 0..dims.len() {
        let rows = x.reshape(around(&dims, axis));
        let changed = match node.op {
            Op::Pad(op) => {
                let amounts =
                    (op.edge_padding_low[axis], op.edge_padding_high[axis], op.interior_padding[axis]);
                rows.pad(edit.of(node.operand(1)), &[(0, 0, 0), amounts, (0, 0, 0)])
            }
            Op::Slice(op) => rows.stride(1, op.start_indices[axis], wanted[axis], op.strides[axis]),
            Op::Reverse(op) if op.dimensions.contains(&axis) => rows.reverse(&[1]),
            _ => rows,
        };
        if changed.id != rows.id {
            (x, dims[axis]) = (changed, wanted[axis]);
        }
    }
    edit.replace(x.reshape(dims))
}
