//! Operators that read shapes, change them, or make tensors from them.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_shape,
        "A shape is known while converting, as numbers or symbolic sizes.",
        "Shape Size"
    ),
    onnx_rule!(
        lower_onnx_reshape,
        "Reshapes, transposes and broadcasts take their shapes as attributes.",
        "Concat DepthToSpace Expand Flatten Reshape SpaceToDepth Squeeze Tile Transpose Unsqueeze"
    ),
    onnx_rule!(
        lower_onnx_generator,
        "Ranges, fills and masks are made of iotas.",
        "ConstantOfShape EyeLike OneHot Range Trilu"
    ),
];

fn lower_onnx_shape<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let dims = op.input(0)?.dims();
    if op.kind == "Size" {
        return Ok(vec![op.edit.size(product(&dims)).convert(Elem::I64)]);
    }
    let rank = dims.len() as i64;
    let bound = |value: i64| (if value < 0 { value + rank } else { value }).clamp(0, rank) as usize;
    let part = dims.get(bound(op.int("start", 0))..bound(op.int("end", rank))).unwrap_or_default();
    Ok(vec![op.edit.sizes(part.to_vec()).convert(Elem::I64)])
}

fn reshape<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let mut dims = op.required_sizes(1, "shape")?;
    if !op.flag("allowzero") {
        dims.iter_mut().zip(x.dims()).filter(|(dim, _)| **dim == 0).for_each(|(dim, own)| *dim = own);
    }
    reshape_open(x, dims)
}

fn shuffle_blocks<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (x, block) = (op.ranked(0, 4..=4)?, Dim::new(op.positive("blocksize", 0)?));
    let (n, c, h, w) = (x.dim(0), x.dim(1), x.dim(2), x.dim(3));
    if op.kind == "SpaceToDepth" {
        let blocks = x.reshape([n, c, h.floor_div(block), block, w.floor_div(block), block]);
        return Ok(blocks.regroup(&[&[0], &[3, 5, 1], &[2], &[4]]));
    }
    let depth = c.floor_div(block * block);
    Ok(match op.text("mode", "DCR") {
        "DCR" => x.reshape([n, block, block, depth, h, w]).regroup(&[&[0], &[3], &[4, 1], &[5, 2]]),
        _ => x.reshape([n, depth, block, block, h, w]).regroup(&[&[0], &[1], &[4, 2], &[5, 3]]),
    })
}

fn lower_onnx_reshape<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    let (dims, rank) = (x.dims(), x.rank());
    Ok(vec![match op.kind {
        "Reshape" => reshape(op, x)?,
        "Flatten" => {
            let given = op.int("axis", 1);
            let axis = if given == rank as i64 { rank } else { op.axis(given, rank)? };
            x.reshape([product(&dims[..axis]), product(&dims[axis..])])
        }
        "Squeeze" => squeeze(x, op.axes(1, rank)?.unwrap_or_default())?,
        "Unsqueeze" => {
            let new_rank = rank + op.required_sizes(1, "axes")?.len();
            x.align(&other_axes(new_rank, &op.axes(1, new_rank)?.unwrap_or_default()), new_rank)
        }
        "Transpose" => {
            let permutation = op.attr::<Axes>("perm").unwrap_or_else(|| (0..rank).rev().collect());
            op.edit.add(Transpose { permutation }, &[x])
        }
        "Expand" => x.expand(&broadcast_sizes(&dims, &op.required_sizes(1, "shape")?)),
        "Tile" => tile(x, &op.required_sizes(1, "repeats")?)?,
        "Concat" => join(op, op.all_inputs()?, op.int("axis", 0))?,
        _ => shuffle_blocks(op)?,
    }])
}

fn lower_onnx_generator<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let edit = op.edit;
    Ok(vec![match op.kind {
        "Range" => range(op)?,
        "ConstantOfShape" => {
            let value = op
                .attr::<Weight>("value")
                .map_or(edit.scalar(Elem::F32, 0), |value| edit.constant(value).reshape([]));
            value.expand(&op.required_sizes(0, "shape")?)
        }
        "EyeLike" => {
            let x = op.ranked(0, 2..=2)?;
            diagonals(op, x)
                .eq(op.int("k", 0).clamp(i32::MIN.into(), i32::MAX.into()))
                .convert(op.elem("dtype", x.elem())?)
        }
        "Trilu" => {
            let x = op.ranked(0, 2..)?;
            let offset = op
                .optional(1)
                .map_or(edit.size(0), |k| k.reshape([]).min(i32::MAX).max(i32::MIN).convert(Elem::I32));
            x.except(
                if op.int("upper", 1) != 0 {
                    diagonals(op, x).lt(offset)
                } else {
                    diagonals(op, x).gt(offset)
                },
                0,
            )
        }
        _ => {
            let (indices, values) = (op.input(0)?.convert(Elem::I64), op.ranked(2, 1..=1)?);
            let depth = op.input(1)?.convert(Elem::I64).sizes().and_then(|sizes| sizes.first().copied());
            let depth = depth.ok_or_else(|| Skip::refused("its depth depends on the data"))?;
            let axis = op.axis(op.int("axis", -1), indices.rank() + 1)?;
            let wrapped = super::indexing::wrap(indices, depth).unsqueeze(axis);
            wrapped
                .eq(edit.iota(depth, axis, wrapped.rank()).convert(Elem::I64))
                .select(values.at(0, 1), values.at(0, 0))
        }
    }])
}
