//! Ops that read shapes or change them.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_shape,
        "A shape is known while converting, as numbers or symbolic sizes.",
        "BroadcastArgs Rank Shape ShapeN Size VariableShape"
    ),
    tf_rule!(
        lower_tf_reshape,
        "Reshapes, transposes and broadcasts take their shapes as attributes.",
        "BroadcastTo ConjugateTranspose ExpandDims Reshape Reverse ReverseV2 Roll Squeeze Tile Transpose"
    ),
    tf_rule!(
        lower_tf_join,
        "Packing is a concatenation, and unpacking or splitting is slices.",
        "Concat ConcatV2 Pack Split SplitV Unpack"
    ),
];

fn lower_tf_shape<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, x, elem) = (op.edit, op.input(0)?, result_elem(op, 0)?);
    let sizes = match op.kind {
        "Rank" => vec![edit.size(x.rank())],
        "Size" => vec![edit.size(x.ty().count())],
        "BroadcastArgs" => {
            let [a, b] = [0, 1].map(|index| op.required_sizes(index, "shape"));
            vec![edit.sizes(broadcast_sizes(&a?, &b?))]
        }
        _ => op.all_inputs()?.into_iter().map(|x| edit.sizes(x.dims())).collect(),
    };
    Ok(sizes.into_iter().map(|sizes| sizes.convert(elem)).collect())
}

fn reshape<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    // One size that depends on the data follows from the others.
    let dims: Vec<Dim> =
        entries_at(op, 1)?.into_iter().map(|size| known(size).unwrap_or(Dim::new(-1))).collect();
    let is_decided = dims.iter().filter(|&&dim| dim == -1).count() <= 1;
    reshape_open(x, if is_decided { dims } else { op.required_sizes(1, "shape")? })
}

fn roll<'e>(op: &Operator<'e>, mut x: Val<'e>) -> Result<Val<'e>, Skip> {
    for (axis, shift) in axes_at(op, 2, x.rank())?.into_iter().zip(entries_at(op, 1)?) {
        let length = x.dim(axis);
        x = match known(shift).and_then(Dim::constant).zip(length.constant()) {
            Some((shift, length)) => {
                let kept = length - shift.rem_euclid(length.max(1));
                Val::concat(&[x.slice(axis, kept, length - kept), x.slice(axis, 0, kept)], axis)
            }
            None => x.gather(
                axis,
                floor_mod(op.edit.iota(length, 0, 1) - shift.convert(Elem::I32), op.edit.size(length)),
            ),
        };
    }
    Ok(x)
}

fn lower_tf_reshape<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    let rank = x.rank();
    Ok(vec![match op.kind {
        "Reshape" => reshape(op, x)?,
        "ExpandDims" => x.unsqueeze(axis_at(op, 1, rank + 1)?),
        "Squeeze" => {
            let given = op.attr::<Vec<i64>>("squeeze_dims").or_else(|| op.attr("axis")).unwrap_or_default();
            squeeze(x, given.into_iter().map(|axis| op.axis(axis, rank)).collect::<Result<_, _>>()?)?
        }
        "BroadcastTo" => {
            let dims = op.required_sizes(1, "shape")?;
            valid(
                dims.len() >= rank
                    && broadcast_sizes(&x.dims(), &dims).iter().zip(&dims).all(|(a, &b)| a.meet(b).is_some()),
                "its operand is larger than its shape",
            )?;
            x.expand(&dims)
        }
        "Tile" => tile(x, &op.required_sizes(1, "multiples")?)?,
        "Roll" => roll(op, x)?,
        "ReverseV2" => x.reverse(&axes_at(op, 1, rank)?),
        "Reverse" => {
            let chosen = sizes_at(op, 1, "dims", rank)?;
            x.reverse(&(0..rank).filter(|&axis| chosen[axis] == 1).collect::<Axes>())
        }
        kind => {
            let x = if kind == "ConjugateTranspose" && x.elem() == Elem::C64 {
                x.unary(UnaryKind::Conj)
            } else {
                x
            };
            op.edit.add(Transpose { permutation: axes_at(op, 1, rank)? }, &[x])
        }
    }])
}

fn lower_tf_join<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let mut parts = op.all_inputs()?;
    let last = parts.len() - 1;
    Ok(match op.kind {
        "Concat" => vec![join(op, parts.split_off(1), op.integer(0, "axis", 0)?)?],
        "ConcatV2" => vec![join(op, parts[..last].to_vec(), op.integer(last, "axis", 0)?)?],
        "Pack" => {
            let axis = op.axis(op.int("axis", 0), parts[0].rank() + 1)?;
            valid(parts.iter().all(|part| part.rank() == parts[0].rank()), "its operands differ in rank")?;
            vec![Val::concat(&parts.iter().map(|part| part.unsqueeze(axis)).collect::<Vec<_>>(), axis)]
        }
        "Unpack" => {
            let axis = op.axis(op.int("axis", 0), parts[0].rank())?;
            (0..op.node.results().len()).map(|index| parts[0].at(axis, index)).collect()
        }
        "Split" => {
            let (x, count) = (op.input(1)?, op.node.results().len());
            let axis = axis_at(op, 0, x.rank())?;
            x.split(axis, &vec![x.dim(axis).floor_div(op.positive("num_split", count as i64)?.into()); count])
        }
        _ => {
            let (axis, mut sizes) = (axis_at(op, 2, parts[0].rank())?, op.required_sizes(1, "size_splits")?);
            if let Some(open) = sizes.iter().position(|&size| size == -1) {
                sizes[open] = parts[0].dim(axis) - sizes.iter().copied().sum::<Dim>() - 1;
            }
            parts[0].split(axis, &sizes)
        }
    })
}
