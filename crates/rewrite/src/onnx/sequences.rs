//! Sequences whose length is known while converting. One is a tuple, which goes once nothing reads it.

use super::prelude::*;

pub const RULES: &[Rule] = &[onnx_rule!(
    lower_onnx_sequence,
    "A sequence of known length is just its tensors.",
    "ConcatFromSequence SequenceAt SequenceConstruct SequenceEmpty SequenceErase SequenceInsert SequenceLength SplitToSequence"
)];

const MAX_LENGTH: usize = 4096;

fn split<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 1..)?;
    let (axis, given) = (op.axis(op.int("axis", 0), x.rank())?, op.sizes(1, "split")?);
    let sizes = match given.as_deref() {
        Some(sizes) if op.input(1)?.rank() > 0 => sizes.to_vec(),
        each => {
            let each = each.map_or(Dim::ONE, |sizes| sizes[0]);
            let count =
                x.dim(axis).ceil_div(each).size().ok_or_else(|| Skip::symbolic("its number of parts"))?;
            require!(count <= MAX_LENGTH, "it has more than {MAX_LENGTH} parts");
            (0..count).map(|part| each.minimum(x.dim(axis) - each * part)).collect()
        }
    };
    let drops_axis = given.is_none() && op.int("keepdims", 1) == 0;
    Ok(x.split(axis, &sizes)
        .into_iter()
        .map(|part| if drops_axis { part.squeeze(axis) } else { part })
        .collect())
}

fn lower_onnx_sequence<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let mut items = match op.kind {
        "SequenceEmpty" => Vec::new(),
        "SequenceConstruct" => op.all_inputs()?,
        "SplitToSequence" => split(op)?,
        _ => {
            let tuple = op.optional(0).and_then(|sequence| op.node.view.def::<Tuple>(sequence.id));
            op.edit.all(
                tuple.ok_or_else(|| Skip::refused("its sequence is not known while converting"))?.inputs(),
            )
        }
    };
    let length = items.len();
    let position = |index, default| op.integer(index, "position", default);
    match op.kind {
        "SequenceLength" => return Ok(vec![op.edit.scalar(Elem::I64, length as i64)]),
        "SequenceAt" => return Ok(vec![items[op.axis(position(1, 0)?, length)?]]),
        "SequenceErase" => _ = items.remove(op.axis(position(1, -1)?, length)?),
        "SequenceInsert" => {
            let given = position(2, length as i64)?;
            items.insert(if given == length as i64 { length } else { op.axis(given, length)? }, op.input(1)?);
        }
        "ConcatFromSequence" => {
            valid(
                length > 0 && items.iter().all(|item| item.rank() == items[0].rank()),
                "its tensors must have one rank",
            )?;
            let axis = op.axis(op.int("axis", 0), items[0].rank() + usize::from(op.flag("new_axis")))?;
            let parts: Vec<Val> = items
                .iter()
                .map(|&item| if op.flag("new_axis") { item.unsqueeze(axis) } else { item })
                .collect();
            return Ok(vec![Val::concat(&parts, axis)]);
        }
        _ => {}
    }
    Ok(vec![op.edit.add(Tuple, &items)])
}
