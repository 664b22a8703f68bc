//! Types of the ops that make or rearrange elements.

use super::*;
use crate::Elem;

fn check_broadcast(axes: &[usize], input: &TensorType, result: &TensorType) -> Inferred {
    check_length("broadcast_dimensions", axes.len(), input.rank())?;
    check_axes("broadcast_dimensions", axes, result.rank())?;
    let fits = |(&size, &axis): (&Dim, &usize)| size == 1 || size.meet(result.dim(axis)).is_some();
    ensure!(input.dims().iter().zip(axes).all(fits), "{input} cannot broadcast to {result} along {axes:?}");
    one(result.with_elem(input.elem))
}

/// Checks operands that hold one integer per axis.
fn check_per_axis(vectors: &[&TensorType], rank: usize) -> Result<(), TypeError> {
    for vector in vectors {
        let fits = vector.elem.is_integer() && vector.rank() == 1 && vector.dim(0) == rank as i64;
        ensure!(fits, "{vector} must hold {rank} integers, one per axis");
    }
    Ok(())
}

/// The declared result of an op whose sizes are values, from an input of the same rank.
fn resized(input: &TensorType, signature: &Signature) -> Inferred {
    check_length("the result's shape", signature.result()?.rank(), input.rank())?;
    one(signature.result()?.with_elem(input.elem))
}

infer! {
    Constant(op, _) {
        one(op.value.ty())
    }

    Iota(op, s) {
        check_axis(op.iota_dimension, s.result()?)?;
        one(s.result()?.clone())
    }

    Reshape(_, s) {
        let (input, result) = (s.operand(0), s.result()?);
        ensure!(input.count().meet(result.count()).is_some(), "{input} and {result} differ in element count");
        one(result.with_elem(input.elem))
    }

    Transpose(op, s) {
        let input = s.operand(0);
        check_length("permutation", op.permutation.len(), input.rank())?;
        check_axes("permutation", &op.permutation, input.rank())?;
        one(input.with_dims(op.permutation.iter().map(|&axis| input.dim(axis))))
    }

    BroadcastInDim(op, s) {
        check_broadcast(&op.broadcast_dimensions, s.operand(0), s.result()?)
    }

    Concatenate(op, s) {
        let (parts, axis) = (s.tensors(), op.dimension);
        parts.iter().try_for_each(|part| check_axis(axis, part).and(check_elem(part, parts[0])))?;
        let total: Dim = parts.iter().map(|part| part.dim(axis)).sum();
        let whole = |part: &&TensorType| part.with_dims((0..part.rank()).map(|i| if i == axis { total } else { part.dim(i) }));
        let wholes: Vec<TensorType> = parts.iter().map(whole).collect();
        one(same_shape(&wholes.iter().collect::<Vec<_>>()).map_err(|_| type_error!("operands may differ only on axis {axis}"))?)
    }

    Slice(op, s) {
        let input = s.operand(0);
        check_length("start_indices", op.start_indices.len(), input.rank())?;
        check_length("limit_indices", op.limit_indices.len(), input.rank())?;
        check_length("strides", op.strides.len(), input.rank())?;
        let size = |axis: usize| {
            let (start, limit, stride) = (op.start_indices[axis], op.limit_indices[axis], op.strides[axis]);
            let outside = exceeds(Dim::ZERO, start) || exceeds(start, limit) || exceeds(limit, input.dim(axis));
            ensure!(!outside && stride > 0, "[{start}:{limit}:{stride}] is not a range of axis {axis} of {input}");
            Ok((limit - start).ceil_div(stride.min(crate::MAX_ELEMENTS).into()))
        };
        one(input.with_dims((0..input.rank()).map(size).collect::<Result<Vec<_>, _>>()?))
    }

    Pad(op, s) {
        let input = s.operand(0);
        check_scalar("the padding value", s.operand(1), input)?;
        for amounts in [&op.edge_padding_low, &op.edge_padding_high, &op.interior_padding] {
            check_length("a padding list", amounts.len(), input.rank())?;
            ensure!(amounts.iter().all(|n| n.unsigned_abs() <= crate::MAX_ELEMENTS as u64), "padding {amounts:?} is too large");
        }
        ensure!(op.interior_padding.iter().all(|&n| n >= 0), "interior padding cannot be negative");
        one(input.with_dims(input.dims().iter().enumerate().map(|(axis, &size)| {
            let gaps = if size == 0 { size } else { size - 1 };
            size + gaps * op.interior_padding[axis] + op.edge_padding_low[axis] + op.edge_padding_high[axis]
        })))
    }

    Reverse(op, s) {
        check_axes("dimensions", &op.dimensions, s.operand(0).rank())?;
        one(s.operand(0).clone())
    }

    Sizes(op, s) {
        let result = s.result()?;
        ensure!(result.elem.is_integer() && result.count() == op.sizes.len() as i64, "{result} cannot hold {:?}", op.sizes);
        one(result.clone())
    }

    GetDimensionSize(op, s) {
        check_axis(op.dimension, s.operand(0))?;
        one(TensorType::scalar(Elem::I32))
    }

    DynamicReshape(_, s) {
        check_per_axis(&[s.operand(1)], s.result()?.rank())?;
        one(s.result()?.with_elem(s.operand(0).elem))
    }

    DynamicBroadcastInDim(op, s) {
        check_per_axis(&[s.operand(1)], s.result()?.rank())?;
        check_broadcast(&op.broadcast_dimensions, s.operand(0), s.result()?)
    }

    DynamicIota(op, s) {
        check_per_axis(&[s.operand(0)], s.result()?.rank())?;
        check_axis(op.iota_dimension, s.result()?)?;
        one(s.result()?.clone())
    }

    RealDynamicSlice(_, s) {
        check_per_axis(&s.tensors()[1..], s.operand(0).rank())?;
        resized(s.operand(0), s)
    }

    DynamicPad(_, s) {
        check_scalar("the padding value", s.operand(1), s.operand(0))?;
        check_per_axis(&s.tensors()[2..], s.operand(0).rank())?;
        resized(s.operand(0), s)
    }

    DynamicGather(op, s) {
        let rank = s.operand(0).rank();
        check_per_axis(&[s.operand(2)], rank)?;
        crate::ops::Gather { slice_sizes: vec![Dim::UNKNOWN; rank], ..op.gather.clone() }.infer(s)
    }
}
