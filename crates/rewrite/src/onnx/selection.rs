//! Operators that keep as many elements as the data says. Each result has a symbolic size of its own.

use super::indexing::{gather_elements, scatter_nd};
use super::prelude::*;
use super::reductions::arg_best;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_selection,
        "The chosen elements are moved to the front, and the rest cut off.",
        "Compress NonZero"
    ),
    onnx_rule!(
        lower_onnx_non_max_suppression,
        "Suppression takes each class's best box and drops those that overlap it, in a loop.",
        "NonMaxSuppression"
    ),
];

/// The positions at which `chosen`, a vector, holds, followed by zeros; and how many there are.
fn positions_of<'e>(op: &Operator<'e>, chosen: Val<'e>) -> Result<(Val<'e>, Val<'e>), Skip> {
    require!(
        op.node.parent().owner().is_none(),
        "the shape of its result depends on the data, and it is inside a subgraph"
    );
    let (edit, ones) = (op.edit, chosen.convert(Elem::I32));
    let places = ones.cumsum(0, true, false).except(!chosen, -1).unsqueeze(1);
    let positions = scatter_nd(
        edit.filled(&ones.ty(), 0),
        places,
        1,
        edit.iota(ones.dim(0), 0, 1),
        Some(BinaryKind::Add),
    );
    Ok((positions, ones.sum(0)))
}

/// The coordinates, in a tensor of `dims`, of row-major `positions`.
fn coordinates<'e>(positions: Val<'e>, dims: &[Dim]) -> Vec<Val<'e>> {
    let size = |dim: Dim| positions.edit.size(dim);
    (0..dims.len()).map(|axis| positions / size(product(&dims[axis + 1..])) % size(dims[axis])).collect()
}

fn lower_onnx_selection<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?.with_rank(1);
    if op.kind == "NonZero" {
        let (positions, count) = positions_of(op, x.ne(0).flatten())?;
        return Ok(vec![
            Val::stack(&coordinates(positions, &x.dims()))
                .transpose(&[1, 0])
                .convert(Elem::I64)
                .first(1, count),
        ]);
    }
    let (x, axis) = match op.attr("axis") {
        Some(axis) => (x, op.axis(axis, x.rank())?),
        None => (x.flatten(), 0),
    };
    let condition = op.ranked(1, 1..=1)?;
    let (positions, count) = positions_of(op, condition.slice(0, 0, condition.dim(0).minimum(x.dim(axis))))?;
    Ok(vec![x.gather(axis, positions).first(axis, count)])
}

fn lower_onnx_non_max_suppression<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, boxes, scores) =
        (op.edit, op.ranked(0, 3..=3)?.convert(Elem::F32), op.ranked(1, 3..=3)?.convert(Elem::F32));
    let setting = |index, default: Val<'e>| op.optional(index).map_or(default, |given| given.reshape([]));
    let limit = setting(2, edit.scalar(Elem::I64, 0))
        .min(edit.size(scores.dim(2)).convert(Elem::I64))
        .convert(Elem::I32);
    let most = limit.sizes().map_or(scores.dim(2), |sizes| sizes[0].maximum(Dim::ONE));
    // For each of the two axes, as [batch, 1, boxes]: the low and the high edge.
    let edges = [0, 1].map(|axis| {
        let (a, b) = (boxes.at(2, axis).unsqueeze(1), boxes.at(2, axis + 2).unsqueeze(1));
        if op.flag("center_point_box") { (a - b * 0.5, a + b * 0.5) } else { (a.min(b), a.max(b)) }
    });
    let areas = (edges[0].1 - edges[0].0) * (edges[1].1 - edges[1].0);

    let picks = edit.filled(&TensorType::new(Elem::I32, [scores.dim(0), scores.dim(1), most]), -1);
    let start = [edit.size(0), scores.gt(setting(4, scores.number(f64::NEG_INFINITY))), picks];
    let goes_on = |state: &[Val<'e>]| state[0].lt(limit) & state[1].reduce(BinaryKind::Or, &[0, 1, 2]);
    let picks = edit.repeat_while(&start, goes_on, |state| {
        let (round, remaining) = (state[0], state[1]);
        let best =
            arg_best(scores.except(!remaining, f64::NEG_INFINITY), 2, BinaryKind::Maximum).unsqueeze(2);
        let of_best = |x: Val<'e>| gather_elements(x.squeeze(1), 1, best.squeeze(2)).unsqueeze(2);
        let [height, width] =
            edges.map(|(low, high)| (high.min(of_best(high)) - low.max(of_best(low))).max(0));
        let shared = height * width;
        let overlaps =
            shared.gt(0) & (shared / (areas + of_best(areas) - shared)).gt(setting(3, scores.number(0)));
        let pick = best.except(!remaining.reduce(BinaryKind::Or, &[2]).unsqueeze(2), -1);
        vec![
            round + 1,
            remaining & !overlaps & edit.iota(scores.dim(2), 2, 3).ne(best),
            state[2].with_row(2, round, pick),
        ]
    })[2];

    let (positions, count) = positions_of(op, picks.ge(0).flatten())?;
    let mut columns = coordinates(positions, &picks.dims());
    columns[2] = picks.flatten().gather(0, positions);
    Ok(vec![Val::stack(&columns).convert(Elem::I64).first(0, count)])
}
