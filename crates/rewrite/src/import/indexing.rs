//! Reading and writing at positions that are values.

use super::prelude::*;

/// The element of `x` at each of `indices` along `axis`; the other axes are paired.
pub fn gather_elements<'e>(x: Val<'e>, axis: usize, indices: Val<'e>) -> Val<'e> {
    let others = other_axes(x.rank(), &[axis]);
    let x = others.iter().fold(x, |x, &other| x.slice(other, 0, indices.dim(other)));
    let gather = Gather {
        offset_dims: Vec::new(),
        collapsed_slice_dims: vec![axis],
        operand_batching_dims: others.clone(),
        start_indices_batching_dims: others,
        start_index_map: vec![axis],
        index_vector_dim: x.rank(),
        slice_sizes: vec![Dim::ONE; x.rank()],
    };
    x.edit.add(gather, &[x, indices])
}

/// The parts of `x` at `indices` along `axis`. The first `batch` axes of both are paired.
pub fn gather_batched<'e>(x: Val<'e>, axis: usize, indices: Val<'e>, batch: usize) -> Val<'e> {
    let after = axis + indices.rank() - batch;
    let size = |each| if each < batch || each == axis { Dim::ONE } else { x.dim(each) };
    let gather = Gather {
        offset_dims: (batch..axis).chain(after..after + x.rank() - axis - 1).collect(),
        collapsed_slice_dims: vec![axis],
        operand_batching_dims: (0..batch).collect(),
        start_indices_batching_dims: (0..batch).collect(),
        start_index_map: vec![axis],
        index_vector_dim: indices.rank(),
        slice_sizes: (0..x.rank()).map(size).collect(),
    };
    x.edit.add(gather, &[x, indices])
}

/// Combines the parts of `x` that share an id. `count` is the shape of the list of segments.
pub fn combine_segments<'e>(x: Val<'e>, ids: Val<'e>, count: &[Dim], kind: BinaryKind) -> Option<Val<'e>> {
    // An empty segment holds the greatest finite number, not infinity.
    let start = match (neutral_element(kind, x.elem())?, x.elem()) {
        (Scalar::Float(far), Elem::F16) => Scalar::Float(far.clamp(-65504.0, 65504.0)),
        (Scalar::Float(far), _) => Scalar::Float(far.clamp(f32::MIN.into(), f32::MAX.into())),
        (other, _) => other,
    };
    let empty = x.edit.filled(&x.ty().with_dims([count, &x.dims()[ids.rank()..]].concat()), start);
    Some(scatter_nd(empty, ids.unsqueeze(ids.rank()), 1, x, Some(kind)))
}

/// Reverses the first `lengths` steps of each sequence.
pub fn reverse_sequences<'e>(x: Val<'e>, time: usize, batch: usize, lengths: Val<'e>) -> Val<'e> {
    let (steps, lengths) = (x.edit.iota(x.dim(time), time, x.rank()), lengths.align(&[batch], x.rank()));
    gather_elements(x, time, steps.except(steps.lt(lengths), lengths - steps - 1).expand(&x.dims()))
}

/// Writes `updates` into `x` at index vectors of `length`, combining them with what is there as `combine` says.
pub fn scatter_nd<'e>(
    x: Val<'e>,
    indices: Val<'e>,
    length: usize,
    updates: Val<'e>,
    combine: Option<BinaryKind>,
) -> Val<'e> {
    let (scalar, last) = (Type::from(TensorType::scalar(x.elem())), indices.rank() - 1);
    let body = x.edit.region(&[scalar.clone(), scalar], |pair| {
        vec![combine.map_or(pair[1], |kind| pair[0].binary(kind, pair[1]))]
    });
    let scatter = Scatter {
        update_window_dims: (last..updates.rank()).collect(),
        inserted_window_dims: (0..length).collect(),
        input_batching_dims: Vec::new(),
        scatter_indices_batching_dims: Vec::new(),
        scatter_dims_to_operand_dims: (0..length).collect(),
        index_vector_dim: last,
        unique_indices: false,
    };
    x.edit.add_op(scatter, &[x, indices, updates], &[body], &[x.full_type()])[0]
}

/// The parts of `x` at index vectors of `length`. The first `batch` axes of both are paired.
pub fn gather_nd<'e>(x: Val<'e>, indices: Val<'e>, batch: usize, length: usize) -> Val<'e> {
    let (indexed, last) = (batch..batch + length, indices.rank() - 1);
    let size = |axis| if axis < indexed.end { Dim::ONE } else { x.dim(axis) };
    let gather = Gather {
        offset_dims: (last..last + x.rank() - indexed.end).collect(),
        collapsed_slice_dims: indexed.clone().collect(),
        operand_batching_dims: (0..batch).collect(),
        start_indices_batching_dims: (0..batch).collect(),
        start_index_map: indexed.clone().collect(),
        index_vector_dim: last,
        slice_sizes: (0..x.rank()).map(size).collect(),
    };
    x.edit.add(gather, &[x, indices])
}
