//! Ops that keep as many elements as the data says.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_selection,
        "The chosen elements are moved to the front, and the rest cut off.",
        "ListDiff Unique Where"
    ),
    tf_rule!(
        lower_tf_non_max_suppression,
        "Suppression takes each class's best box and drops those that overlap it, in a loop.",
        "CombinedNonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 NonMaxSuppressionV4 NonMaxSuppressionV5"
    ),
];

fn lower_tf_selection<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let edit = op.edit;
    if op.kind == "Where" {
        let x = op.ranked(0, 1..)?;
        let (positions, count) = positions_of(x.convert(Elem::Bool).flatten());
        return Ok(vec![Val::stack(&coordinates(positions, &x.dims())).convert(Elem::I64).first(0, count)]);
    }
    let (x, index) = (op.ranked(0, 1..=1)?, result_elem(op, 1)?);
    if op.kind == "Unique" {
        let first = arg_best(x.unsqueeze(1).eq(x).convert(Elem::I32), 1, BinaryKind::Maximum);
        let is_new = first.eq(edit.iota(x.dim(0), 0, 1));
        let (positions, count) = positions_of(is_new);
        let numbers = is_new.convert(Elem::I32).cumsum(0, true, false).gather(0, first);
        return Ok(vec![x.gather(0, positions).first(0, count), numbers.convert(index)]);
    }
    // `tensordot` finds its free axes this way.
    let others = op.ranked(1, 1..=1)?;
    if let (Some(all), Some(others)) = (x.weight().and(x.sizes()), others.weight().and(others.sizes())) {
        let others: rustc_hash::FxHashSet<Dim> = others.into_iter().collect();
        let kept = edit.sizes((0..all.len()).filter(|&at| !others.contains(&all[at])));
        return Ok(vec![x.gather(0, kept), kept.convert(index)]);
    }
    let (positions, count) = positions_of(x.unsqueeze(1).ne(others).reduce(BinaryKind::And, &[1]));
    let kept = positions.first(0, count);
    Ok(vec![x.gather(0, kept), kept.convert(index)])
}

/// Up to `limit` of `boxes`, [groups, boxes, 4], for each of `scores`, [groups, classes, boxes]; then -1 up to `most`.
fn picks<'e>(
    op: &Operator<'e>,
    boxes: Val<'e>,
    scores: Val<'e>,
    most: Dim,
    thresholds: usize,
) -> Result<Val<'e>, Skip> {
    let edges = [0, 1].map(|axis| {
        let (a, b) = (boxes.at(2, axis).unsqueeze(1), boxes.at(2, axis + 2).unsqueeze(1));
        (a.min(b), a.max(b))
    });
    let threshold = |given: Val<'e>| given.reshape([]).convert(Elem::F32);
    let least_score = op.optional(thresholds + 1).map_or(scores.number(f64::NEG_INFINITY), threshold);
    Ok(suppress(
        edges,
        scores,
        (op.input(2)?.reshape([]), most),
        [threshold(op.input(thresholds)?), least_score],
    ))
}

fn combined<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, boxes, scores) =
        (op.edit, op.ranked(0, 4..=4)?.move_axis(2, 1), op.ranked(1, 3..=3)?.move_axis(2, 1));
    let (batch, classes, count, sets) = (scores.dim(0), scores.dim(1), scores.dim(2), boxes.dim(1));
    let (each, mut wanted) =
        (size_at(op, 2, "max_output_size_per_class")?, size_at(op, 3, "max_total_size")?);
    if op.flag("pad_per_class") {
        wanted = wanted.minimum(each * classes);
    }
    let most = count.constant().map_or(each, |count| each.minimum(count.into())).maximum(Dim::ONE);
    let grouped = scores.reshape([batch * sets, classes.floor_div(sets), count]);
    let picks = picks(op, boxes.reshape([batch * sets, count, 4.into()]), grouped, most, 4)?
        .reshape([batch, classes, most]);

    let (lowest, all) = (f64::from(f32::MIN), classes * most);
    let found = gather_elements(scores, 2, picks).except(picks.lt(0), lowest).reshape([batch, all]);
    let k = wanted.minimum(all).size().ok_or_else(|| Skip::symbolic("its number of detections"))?;
    let best = greatest(found, k);
    let (class, is_empty) = (best[1] / edit.size(most), best[0].le(lowest));
    let rows = gather_elements(picks.reshape([batch, all]), 1, best[1])
        + if sets == 1 { edit.size(0) } else { class * edit.size(count) };
    let chosen = gather_nd(boxes.reshape([batch, sets * count, 4.into()]), rows.unsqueeze(2), 1, 1);
    let chosen = if op.int("clip_boxes", 1) != 0 { chosen.max(0).min(1) } else { chosen };
    let padded = |x: Val<'e>| {
        let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
        amounts[1].1 = wanted - k;
        pad_constant(x.except(is_empty.align(&[0, 1], x.rank()), 0), x.number(0), &amounts)
    };
    Ok(vec![
        padded(chosen),
        padded(best[0]),
        padded(class.convert(Elem::F32)),
        (!is_empty).convert(Elem::I32).sum(1),
    ])
}

fn lower_tf_non_max_suppression<'e>(op: &Operator<'e>) -> Lowered<'e> {
    if op.kind.starts_with("Combined") {
        return combined(op);
    }
    if op.optional(5).is_some() && op.numbers(5, "soft_nms_sigma")? != [0.0] {
        return Err(Skip::with_remedy(
            "it lowers the scores of overlapping boxes",
            "export it with soft_nms_sigma=0",
        ));
    }
    let (boxes, scores, is_padded) =
        (op.ranked(0, 2..=2)?.convert(Elem::F32), op.ranked(1, 1..=1)?, op.flag("pad_to_max_output_size"));
    let limit = if is_padded { Some(size_at(op, 2, "max_output_size")?) } else { known(op.input(2)?) };
    let most = limit
        .filter(|&limit| is_padded || !scores.ty().is_static() || scores.dim(0).surely_at_least(limit))
        .unwrap_or(scores.dim(0));
    let picks =
        picks(op, boxes.unsqueeze(0), scores.convert(Elem::F32).with_rank(3), most.maximum(Dim::ONE), 3)?
            .flatten();
    let count = picks.ge(0).convert(Elem::I32).sum(0);
    let (indices, kept) = match is_padded {
        true => {
            let picks = picks.slice(0, 0, most);
            (picks.max(0), scores.gather(0, picks).except(picks.lt(0), 0))
        }
        false => {
            let indices = picks.first(0, count);
            (indices, scores.gather(0, indices))
        }
    };
    Ok(if op.kind.ends_with('5') { vec![indices, kept, count] } else { vec![indices, count] })
}
