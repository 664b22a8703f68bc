//! LiteRT's operators that take or give positions, and its reductions.

use crate::import::prelude::*;

fn gather<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let (indices, axis) = (op.input(1)?, op.axis(op.int("axis", 0), x.rank())?);
    let batch = op.int("batch_dims", 0);
    let batch = (if batch < 0 { batch + indices.rank() as i64 } else { batch }) as usize;
    valid(batch <= axis.min(indices.rank()), "it has too many batch axes")?;
    Ok(gather_batched(x, axis, indices, batch))
}

/// The length of the index vectors in `indices`, for a tensor of `rank`.
fn depth(indices: Val, rank: usize) -> Result<usize, Skip> {
    let depth = indices.dims().last().and_then(|depth| depth.size()).filter(|&depth| depth <= rank);
    depth.ok_or_else(|| Skip::refused("its indices do not fit"))
}

fn reduce<'e>(op: &Operator<'e>, x: Val<'e>, kind: BinaryKind) -> Result<Val<'e>, Skip> {
    let axes = op.integers(1, "axes")?.matched()?.into_iter().map(|axis| op.axis(axis, x.rank()));
    let kept = other_axes(x.rank(), &axes.collect::<Result<Axes, _>>()?);
    let axes = other_axes(x.rank(), &kept);
    let total = if op.kind == "mean" { mean_kept(x, &axes) } else { reduce_kept(x, kind, &axes) };
    Ok(if op.flag("keep_dims") { total } else { total.reshape(permuted(&x.dims(), &kept)) })
}

fn cumsum<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let axis = op.axis(op.integer(1, "axis", 0)?, x.rank())?;
    let length = x.dim(axis).constant().ok_or_else(|| Skip::symbolic("its length"))?;
    let (mut window, mut slides) = (vec![1; x.rank()], vec![Slide::UNIT; x.rank()]);
    // An exclusive window ends one element early.
    let (before, after) = if op.flag("exclusive") { (length, -1) } else { (length - 1, 0) };
    window[axis] = length;
    (slides[axis].low, slides[axis].high) =
        if op.flag("reverse") { (after, before) } else { (before, after) };
    Ok(x.reduce_window(BinaryKind::Add, window, slides))
}

fn segments<'e>(op: &Operator<'e>, x: Val<'e>, kind: BinaryKind) -> Result<Val<'e>, Skip> {
    let (ids, count) = (op.ranked(1, ..=x.rank())?, op.required_sizes(2, "num_segments")?);
    // Google's converter multiplies sizes this way.
    if let (Some(sizes), Some(ids), Some(count), 1, BinaryKind::Multiply) =
        (x.sizes(), ids.sizes(), count.first().and_then(|count| count.size()), x.rank(), kind)
        && ids.iter().all(|id| id.constant().is_some())
        && count <= sizes.len()
    {
        let product = |segment| {
            sizes
                .iter()
                .zip(&ids)
                .filter(|(_, id)| id.size() == Some(segment))
                .map(|(&size, _)| size)
                .product()
        };
        return Ok(op
            .edit
            .holding((0..count).map(product).collect(), &TensorType::fixed(x.elem(), &[count])));
    }
    combine_segments(x, ids, &count, kind).matched()
}

fn diagonal<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let values = op.ranked(usize::from(op.kind == "matrix_set_diag"), 1..)?;
    let length = values.dim(values.rank() - 1);
    let matrix = match op.kind {
        "matrix_diag" => op.edit.filled(&x.ty().with_dims([x.dims(), vec![length]].concat()), 0),
        _ => op.ranked(0, 2..)?,
    };
    let is_wide = matrix.dim(matrix.rank() - 2) == length;
    Ok(matrix.except(diagonals(op, matrix).eq(0), values.unsqueeze(values.rank() - usize::from(!is_wide))))
}

pub fn expand<'e>(op: &Operator<'e>) -> Lowered<'e> {
    use BinaryKind::*;
    let (edit, x) = (op.edit, op.optional(0).matched()?);
    let axis_of = |name: &str, rank: usize| op.axis(op.int(name, 0), rank);
    Ok(vec![match op.kind {
        "gather" => gather(op, x)?,
        "embedding_lookup" => op.ranked(1, 1..)?.gather(0, x),
        "gather_nd" => gather_nd(x, op.input(1)?, 0, depth(op.input(1)?, x.rank())?),
        "scatter_nd" => {
            let updates = op.input(1)?;
            let zeros = edit.filled(&updates.ty().with_dims(op.required_sizes(2, "shape")?), 0);
            scatter_nd(zeros, x, depth(x, zeros.rank())?, updates, Some(Add))
        }
        "dynamic_update_slice" => {
            let (mut operands, starts) = (vec![x, op.input(1)?], op.ranked(2, 1..=1)?);
            operands.extend((0..x.rank()).map(|axis| starts.at(0, axis)));
            edit.add(DynamicUpdateSlice, &operands)
        }
        "one_hot" => {
            let (axis, depth) =
                (axis_of("axis", x.rank() + 1)?, *op.required_sizes(1, "depth")?.first().matched()?);
            let classes = edit.iota(depth, axis, x.rank() + 1).convert(x.elem());
            x.unsqueeze(axis).eq(classes).select(op.input(2)?, op.input(3)?)
        }
        "reverse_sequence" => {
            let lengths = op.ranked(1, 1..=1)?.convert(Elem::I32);
            reverse_sequences(x, axis_of("seq_dim", x.rank())?, axis_of("batch_dim", x.rank())?, lengths)
        }
        "matrix_diag" | "matrix_set_diag" => diagonal(op, x)?,
        "sum" | "mean" => reduce(op, x, Add)?,
        "reduce_prod" => reduce(op, x, Multiply)?,
        "reduce_max" => reduce(op, x, Maximum)?,
        "reduce_min" => reduce(op, x, Minimum)?,
        "reduce_any" => reduce(op, x, Or)?,
        "reduce_all" => reduce(op, x, And)?,
        "unsorted_segment_sum" => segments(op, x, Add)?,
        "unsorted_segment_prod" => segments(op, x, Multiply)?,
        "unsorted_segment_max" => segments(op, x, Maximum)?,
        "unsorted_segment_min" => segments(op, x, Minimum)?,
        "cumsum" => cumsum(op, x)?,
        "arg_max" | "arg_min" => {
            let axis = op.axis(op.integer(1, "axis", 0)?, x.rank())?;
            arg_best(x, axis, if op.kind == "arg_max" { Maximum } else { Minimum }).convert(op.node.ty().elem)
        }
        "topk_v2" => {
            let found = greatest(op.ranked(0, 1..)?, op.integer(1, "k", 0)? as usize);
            let positions =
                op.node.results().next_back().map(|result| op.node.view.ty(result).elem).matched()?;
            return Ok(vec![found[0], found[1].convert(positions)]);
        }
        _ => return Err(Skip::NoMatch),
    }])
}
