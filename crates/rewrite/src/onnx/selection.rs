//! Operators that keep as many elements as the data says. Each result has a symbolic size of its own.

use super::prelude::*;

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

fn lower_onnx_selection<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?.with_rank(1);
    if op.kind == "NonZero" {
        let (positions, count) = positions_of(x.ne(0).flatten());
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
    let (positions, count) = positions_of(condition.slice(0, 0, condition.dim(0).minimum(x.dim(axis))));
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
    let thresholds = [setting(3, scores.number(0)), setting(4, scores.number(f64::NEG_INFINITY))];
    let picks = suppress(edges, scores, (limit, most), thresholds);

    let (positions, count) = positions_of(picks.ge(0).flatten());
    let mut columns = coordinates(positions, &picks.dims());
    columns[2] = picks.flatten().gather(0, positions);
    Ok(vec![Val::stack(&columns).convert(Elem::I64).first(0, count)])
}
