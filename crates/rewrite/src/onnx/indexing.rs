//! Reading and writing at positions that are values. A negative position counts from the end.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_gather,
        "ONNX's gathers are forms of StableHLO's.",
        "Gather GatherElements GatherND ReverseSequence"
    ),
    onnx_rule!(
        lower_onnx_scatter,
        "ONNX's scatters are forms of StableHLO's.",
        "Scatter ScatterElements ScatterND TensorScatter"
    ),
];

pub fn wrap(indices: Val, length: Dim) -> Val {
    let graph = indices.edit.view();
    if indices.id.index() < graph.graph().value_bound() && bounds(graph, indices.id).low >= 0.0 {
        return indices;
    }
    indices.except(indices.lt(0), indices + indices.edit.size(length).convert(indices.elem()))
}

/// Index vectors, in their last axis, into the axes of `x` from `first` on.
fn wrap_vectors<'e>(indices: Val<'e>, x: Val<'e>, first: usize) -> Result<(Val<'e>, usize), Skip> {
    let length = indices.dim(indices.rank() - 1).size().unwrap_or(usize::MAX);
    valid((1..=x.rank().saturating_sub(first)).contains(&length), "its index vectors do not fit the data")?;
    let lengths = x.edit.sizes(x.dims()[first..first + length].to_vec()).convert(indices.elem());
    Ok((indices.except(indices.lt(0), indices + lengths), length))
}

fn lower_onnx_gather<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (x, indices) = (op.ranked(0, 1..)?, op.input(1)?);
    let axis = || op.axis(op.int("axis", 0), x.rank());
    Ok(vec![match op.kind {
        "Gather" => x.gather(axis()?, wrap(indices, x.dim(axis()?))),
        "GatherElements" => {
            gather_elements(x, axis()?, wrap(op.ranked(1, x.rank()..=x.rank())?, x.dim(axis()?)))
        }
        "GatherND" => {
            let batch = op.int("batch_dims", 0).clamp(0, x.rank() as i64) as usize;
            let (indices, length) = wrap_vectors(op.ranked(1, batch + 1..)?, x, batch)?;
            gather_nd(x, indices, batch, length)
        }
        _ => {
            let (x, time) = (op.ranked(0, 2..)?, op.axis(op.int("time_axis", 0), 2)?);
            reverse_sequences(x, time, 1 - time, op.ranked(1, 1..=1)?.convert(Elem::I32))
        }
    }])
}

/// Index vectors into the first axes of a tensor, one for each element of `dims`: along `axis`
/// they hold `positions`, and along the others that element's own position.
fn own_positions<'e>(positions: Val<'e>, axis: usize, dims: &[Dim]) -> Val<'e> {
    let along = |each: usize| {
        if each == axis {
            positions.convert(Elem::I32)
        } else {
            positions.edit.iota(dims[each], each, dims.len())
        }
    };
    Val::stack(&(0..dims.len()).map(|each| along(each).expand(dims)).collect::<Vec<_>>())
}

fn lower_onnx_scatter<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 1..)?;
    let same_rank = |index| op.ranked(index, x.rank()..=x.rank());
    let combine = match op.text("reduction", "none") {
        "none" => None,
        "add" => Some(BinaryKind::Add),
        "mul" => Some(BinaryKind::Multiply),
        "max" => Some(BinaryKind::Maximum),
        "min" => Some(BinaryKind::Minimum),
        _ => return Err(op.unknown("reduction")),
    };
    let ((indices, length), updates) = match op.kind {
        "ScatterND" => (wrap_vectors(op.ranked(1, 1..)?, x, 0)?, op.input(2)?),
        "TensorScatter" => {
            let (updates, axis) = (same_rank(1)?, op.axis(op.int("axis", -2), x.rank())?);
            let starts = op
                .optional(2)
                .map_or(op.edit.size(0), |starts| starts.flatten().convert(Elem::I32).align(&[0], axis + 1));
            let positions = starts + op.edit.iota(updates.dim(axis), axis, axis + 1);
            let positions = if op.text("mode", "linear") == "circular" {
                positions % op.edit.size(x.dim(axis))
            } else {
                positions
            };
            ((own_positions(positions, axis, &updates.dims()[..=axis]), axis + 1), updates)
        }
        _ => {
            let (indices, axis) = (same_rank(1)?, op.axis(op.int("axis", 0), x.rank())?);
            ((own_positions(wrap(indices, x.dim(axis)), axis, &indices.dims()), x.rank()), same_rank(2)?)
        }
    };
    Ok(vec![scatter_nd(x, indices, length, updates, combine)])
}
