//! Reading and writing at positions that are values.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_gather,
        "TensorFlow's gathers are forms of StableHLO's.",
        "Gather GatherNd GatherV2 ResourceGather ResourceGatherNd ReverseSequence"
    ),
    tf_rule!(
        lower_tf_scatter,
        "Scatters, segment sums and counts are forms of StableHLO's scatter.",
        "Bincount DenseBincount DynamicStitch InvertPermutation ScatterNd SparseToDense TensorScatterAdd \
         TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate UnsortedSegmentMax \
         UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum"
    ),
    tf_rule!(
        lower_tf_search,
        "A position among sorted numbers is the count of those before it.",
        "Bucketize LowerBound UpperBound"
    ),
];

/// The length of the index vectors in the last axis of `indices`, which point into `x`.
fn vector_length(indices: Val, x: Val) -> Result<usize, Skip> {
    let length = indices.dims().last().and_then(|length| length.size()).unwrap_or(usize::MAX);
    valid((1..=x.rank()).contains(&length), "its index vectors do not fit the data")?;
    Ok(length)
}

fn gather<'e>(op: &Operator<'e>, x: Val<'e>, indices: Val<'e>) -> Result<Val<'e>, Skip> {
    let batch =
        op.axis(op.int("batch_dims", 0), indices.rank() + usize::from(op.int("batch_dims", 0) >= 0))?;
    let axis = if op.kind == "GatherV2" { axis_at(op, 2, x.rank())? } else { batch };
    valid(batch <= axis && axis < x.rank(), "its axis must follow its batch axes")?;
    Ok(gather_batched(x, axis, indices, batch))
}

fn lower_tf_gather<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (x, indices) = (op.ranked(0, 1..)?, op.input(1)?);
    Ok(vec![match op.kind {
        "GatherNd" | "ResourceGatherNd" => gather_nd(x, indices, 0, vector_length(indices, x)?),
        "ReverseSequence" => {
            let [time, batch] = ["seq_dim", "batch_dim"].map(|name| op.axis(op.int(name, 0), x.rank()));
            reverse_sequences(x, time?, batch?, op.ranked(1, 1..=1)?.convert(Elem::I32))
        }
        _ => gather(op, x, indices)?,
    }])
}

fn segments<'e>(op: &Operator<'e>, kind: BinaryKind) -> Result<Val<'e>, Skip> {
    let ids = op.input(1)?;
    let (data, count) = (op.ranked(0, ids.rank()..)?, size_at(op, 2, "num_segments")?);
    combine_segments(data, ids, &[count], kind).matched()
}

fn count<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (ids, weights) = (op.input(0)?.convert(Elem::I32), op.input(2)?);
    let is_batched = op.kind == "DenseBincount" && ids.rank() == 2;
    let rows = if is_batched { ids } else { ids.flatten().unsqueeze(0) };
    let weights = if weights.ty().count() == 0 {
        weights.number(1).expand(&rows.dims())
    } else {
        weights.reshape(rows.dims())
    };
    let places = Val::stack(&[op.edit.iota(rows.dim(0), 0, 2).expand(&rows.dims()), rows]);
    let empty = op.edit.filled(&weights.ty().with_dims([rows.dim(0), size_at(op, 1, "size")?]), 0);
    let counts = scatter_nd(empty, places, 2, weights, Some(BinaryKind::Add));
    let counts = if op.flag("binary_output") { counts.min(1) } else { counts };
    Ok(if is_batched { counts } else { counts.squeeze(0) })
}

fn stitch<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (all, half) = (op.all_inputs()?, op.node.operands().len() / 2);
    let (mut sources, mut rows, mut taken) = (std::collections::BTreeMap::new(), Vec::new(), 0i64);
    for (index, indices) in all.iter().enumerate().take(half) {
        let places = op.integers(index, "indices")?.unwrap_or_default();
        let data = op.ranked(half + index, indices.rank()..)?;
        rows.push(data.reshape([&[places.len().into()], &data.dims()[indices.rank()..]].concat()));
        sources.extend(places.iter().copied().zip(taken..));
        taken += places.len() as i64;
    }
    require!(half > 0 && sources.keys().copied().eq(0..sources.len() as i64), "it leaves some rows unset");
    Ok(Val::concat(&rows, 0).gather(0, op.edit.sizes(sources.into_values())))
}

fn lower_tf_scatter<'e>(op: &Operator<'e>) -> Lowered<'e> {
    use BinaryKind::*;
    let scatter = |x: Val<'e>, indices, updates, combine| {
        vector_length(indices, x).map(|length| scatter_nd(x, indices, length, updates, combine))
    };
    let update = |combine, updates| scatter(op.input(0)?, op.input(1)?, updates, combine);
    Ok(vec![match op.kind {
        "UnsortedSegmentSum" => segments(op, Add)?,
        "UnsortedSegmentProd" => segments(op, Multiply)?,
        "UnsortedSegmentMax" => segments(op, Maximum)?,
        "UnsortedSegmentMin" => segments(op, Minimum)?,
        "TensorScatterUpdate" => update(None, op.input(2)?)?,
        "TensorScatterAdd" => update(Some(Add), op.input(2)?)?,
        "TensorScatterSub" => update(Some(Add), -op.input(2)?)?,
        "TensorScatterMax" => update(Some(Maximum), op.input(2)?)?,
        "TensorScatterMin" => update(Some(Minimum), op.input(2)?)?,
        "ScatterNd" => {
            let updates = op.input(1)?;
            scatter(
                updates.number(0).expand(&op.required_sizes(2, "shape")?),
                op.input(0)?,
                updates,
                Some(Add),
            )?
        }
        "SparseToDense" => {
            let (indices, dims) = (op.ranked(0, 0..=2)?, op.required_sizes(1, "output_shape")?);
            let indices = if indices.rank() == 2 { indices } else { indices.flatten().unsqueeze(1) };
            scatter(op.input(3)?.expand(&dims), indices, op.input(2)?.expand(&[indices.dim(0)]), None)?
        }
        "InvertPermutation" => {
            let x = op.ranked(0, 1..=1)?;
            match x.sizes().filter(|_| x.weight().is_some()) {
                Some(axes) => op.edit.sizes(sorting(&axes)).convert(x.elem()),
                None => scatter(
                    x.number(0).expand(&x.dims()),
                    x.unsqueeze(1),
                    op.edit.iota(x.dim(0), 0, 1).convert(x.elem()),
                    Some(Add),
                )?,
            }
        }
        "DynamicStitch" => stitch(op)?,
        _ => count(op)?,
    }])
}

fn lower_tf_search<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let is_before = if op.kind == "Bucketize" {
        let (x, bounds) = (op.input(0)?, op.numbers(usize::MAX, "boundaries")?);
        let bounds = op.edit.tensor(Tensor::from_scalars(Elem::F32, [bounds.len()], bounds));
        bounds.le(x.convert(Elem::F32).unsqueeze(x.rank()))
    } else {
        let (sorted, values) = (op.ranked(0, 2..=2)?.unsqueeze(1), op.ranked(1, 2..=2)?.unsqueeze(2));
        if op.kind == "LowerBound" { sorted.lt(values) } else { sorted.le(values) }
    };
    Ok(vec![is_before.convert(Elem::I32).sum(is_before.rank() - 1).convert(result_elem(op, 0)?)])
}
