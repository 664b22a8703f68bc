//! Turning an op whose sizes are operands or symbols into one whose sizes are constants.

use crate::datum::integers;
use crate::sizes::Symbols;
use stepdown_ir::ops::{BroadcastInDim, DynamicSlice, Gather, Iota, Pad, Reshape, Sizes, Slice};
use stepdown_ir::{Dim, Error, MAX_ELEMENTS, Op, Result, TensorType};
use stepdown_kernels::Array;

/// Gives the op, its remaining operands and its declared results. The caller verifies them.
pub fn make_static(
    op: &Op,
    mut operands: Vec<Array>,
    mut declared: Vec<TensorType>,
    symbols: &Symbols,
) -> Result<(Op, Vec<Array>, Vec<TensorType>)> {
    let mut last = || integers(&operands.pop().expect("the op was verified"));
    let dims = |sizes: Vec<i64>| sizes.into_iter().map(Dim::new).collect::<Vec<_>>();
    let mut shaped = |sizes: Vec<i64>| {
        let (ty, asked) = (declared[0].clone(), declared[0].with_dims(dims(sizes)));
        declared[0] =
            ty.meet(&asked).ok_or_else(|| Error::input(format!("{} gives {asked}, not {ty}", op.name())))?;
        Ok::<_, Error>(())
    };
    let op: Op = match op {
        Op::DynamicReshape(_) => shaped(last()).map(|()| Reshape)?.into(),
        Op::DynamicIota(op) => shaped(last()).map(|()| Iota { iota_dimension: op.iota_dimension })?.into(),
        Op::DynamicBroadcastInDim(op) => {
            shaped(last())?;
            BroadcastInDim { broadcast_dimensions: op.broadcast_dimensions.clone() }.into()
        }
        Op::RealDynamicSlice(_) => {
            let (strides, limits, starts) = (last(), last(), last());
            Slice { start_indices: dims(starts), limit_indices: dims(limits), strides }.into()
        }
        Op::DynamicPad(_) => {
            let (interior_padding, edge_padding_high, edge_padding_low) = (last(), last(), last());
            Pad { edge_padding_low, edge_padding_high, interior_padding }.into()
        }
        Op::DynamicGather(op) => Gather { slice_sizes: dims(last()), ..op.gather.clone() }.into(),
        Op::DynamicConv(op) => {
            let (mut convolution, padding) = (op.convolution.clone(), last());
            ensure!(
                padding.iter().all(|n| n.unsigned_abs() <= MAX_ELEMENTS as u64),
                "padding {padding:?} is too large"
            );
            for (slide, pair) in convolution.slides.iter_mut().zip(padding.chunks_exact(2)) {
                (slide.low, slide.high) = (pair[0], pair[1]);
            }
            convolution.into()
        }
        Op::Slice(op) => Slice {
            start_indices: symbols.values(&op.start_indices)?,
            limit_indices: symbols.values(&op.limit_indices)?,
            strides: op.strides.clone(),
        }
        .into(),
        Op::DynamicSlice(op) => DynamicSlice { slice_sizes: symbols.values(&op.slice_sizes)? }.into(),
        Op::Gather(op) => Gather { slice_sizes: symbols.values(&op.slice_sizes)?, ..(**op).clone() }.into(),
        Op::Sizes(op) => Sizes { sizes: symbols.values(&op.sizes)? }.into(),
        Op::Reshape(_) if !declared[0].is_static() => {
            declared[0] = filled(&declared[0], operands[0].count());
            op.clone()
        }
        Op::BroadcastInDim(broadcast) if !declared[0].is_static() => {
            let mut sizes = declared[0].dims().to_vec();
            for (&axis, &size) in broadcast.broadcast_dimensions.iter().zip(operands[0].shape()) {
                sizes[axis] = sizes[axis].constant().map_or(size.into(), Dim::new);
            }
            declared[0] = declared[0].with_dims(sizes);
            op.clone()
        }
        _ => op.clone(),
    };
    Ok((op, operands, declared))
}

/// `ty` with `count` elements, if one size is open.
fn filled(ty: &TensorType, count: usize) -> TensorType {
    let sizes: Vec<usize> = ty.dims().iter().filter_map(|dim| dim.size()).collect();
    match count.checked_div(sizes.iter().product()) {
        Some(rest) if sizes.len() + 1 == ty.rank() => {
            ty.with_dims(ty.dims().iter().map(|dim| dim.size().unwrap_or(rest).into()))
        }
        _ => ty.clone(),
    }
}
