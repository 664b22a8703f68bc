//! Tensors that are made from shapes and positions.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_generator,
        "Ranges, fills and one-hot codes are made of iotas and broadcasts.",
        "Const Empty Fill LinSpace OneHot OnesLike Range ZerosLike"
    ),
    tf_rule!(
        lower_tf_diagonal,
        "Bands and diagonals are masks made of iotas.",
        "MatrixBandPart MatrixDiag MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3 MatrixDiagV2 MatrixDiagV3 \
         MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3"
    ),
];

fn data_sized_range<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (start, step) = (op.ranked(0, 0..=0)?, op.ranked(2, 0..=0)?);
    let span = op.ranked(1, 0..=0)? - start;
    let count = match start.elem().is_float() {
        true => (span / step).abs().unary(UnaryKind::Ceil),
        false => (span.abs() + step.abs() - 1) / step.abs(),
    };
    let steps = op.edit.positions(count.convert(Elem::I32)).convert(start.elem());
    Ok(steps * step + start)
}

fn lower_tf_generator<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let edit = op.edit;
    Ok(vec![match op.kind {
        "Const" => match op.node.attrs.read("value") {
            Ok(value) => edit.constant(value),
            Err(_) => {
                return Err(result_elem(op, 0)
                    .err()
                    .unwrap_or(Skip::refused("its value is in a form that is not read")));
            }
        },
        "Empty" => edit.scalar(result_elem(op, 0)?, 0).expand(&op.required_sizes(0, "shape")?),
        "Fill" => op.input(1)?.reshape([]).expand(&op.required_sizes(0, "dims")?),
        "ZerosLike" => edit.filled(&op.input(0)?.ty(), 0),
        "OnesLike" => edit.filled(&op.input(0)?.ty(), 1),
        "Range" => range(op).or_else(|skip| {
            if matches!(skip, Skip::Refused(_)) { data_sized_range(op) } else { Err(skip) }
        })?,
        "LinSpace" => {
            let (start, count) = (op.input(0)?, size_at(op, 2, "num")?);
            let step = (op.input(1)? - start) / edit.size(count - 1).max(1).convert(start.elem());
            edit.iota(count, 0, 1).convert(start.elem()) * step + start
        }
        _ => {
            let (indices, depth) = (op.input(0)?, size_at(op, 1, "depth")?);
            let axis = op.axis(op.int("axis", -1), indices.rank() + 1)?;
            let indices =
                if indices.elem().size() < 4 { indices.convert(Elem::I32) } else { indices }.unsqueeze(axis);
            indices
                .eq(edit.iota(depth, axis, indices.rank()).convert(indices.elem()))
                .select(op.input(2)?, op.input(3)?)
        }
    }])
}

/// The one diagonal that input `index` names.
fn offset_at(op: &Operator, index: usize) -> Result<i64, Skip> {
    let offsets = op.integers(index, "k")?.unwrap_or_default();
    require!(offsets.iter().all(|&offset| offset == offsets[0]), "it takes several diagonals at once");
    Ok(offsets.first().map_or(0, |&offset| offset.clamp(i32::MIN.into(), i32::MAX.into())))
}

/// `matrix`, with `values` on the diagonal at `offset`.
fn with_diagonal<'e>(op: &Operator<'e>, matrix: Val<'e>, values: Val<'e>, offset: i64) -> Val<'e> {
    let (last, axis) = (values.rank() - 1, matrix.rank() - if offset < 0 { 1 } else { 2 });
    let mut amounts = vec![(Dim::ZERO, Dim::ZERO); values.rank()];
    amounts[last].1 = matrix.dim(axis) - values.dim(last);
    let spread =
        pad_constant(values, values.number(0), &amounts).unsqueeze(if offset < 0 { last } else { last + 1 });
    matrix.except(diagonals(op, matrix).eq(offset), spread)
}

fn lower_tf_diagonal<'e>(op: &Operator<'e>) -> Lowered<'e> {
    Ok(vec![match op.kind.trim_end_matches(['V', '2', '3']) {
        "MatrixBandPart" => {
            let (x, [lower, upper]) = (
                op.ranked(0, 2..)?,
                [1, 2].map(|index| op.input(index).map(|count| count.convert(Elem::I32))),
            );
            let (offsets, lower, upper) = (diagonals(op, x), lower?, upper?);
            x.except(lower.ge(0) & (-offsets).gt(lower) | upper.ge(0) & offsets.gt(upper), 0)
        }
        "MatrixSetDiag" => {
            let x = op.ranked(0, 2..)?;
            with_diagonal(op, x, op.ranked(1, x.rank() - 1..x.rank())?, offset_at(op, 2)?)
        }
        "MatrixDiag" => {
            let (values, offset) = (op.ranked(0, 1..)?, offset_at(op, 1)?);
            let (last, given) = (values.rank() - 1, |index| {
                op.sizes(index, "num_rows").map(|size| size?.first().copied().filter(|&size| size != -1))
            });
            let (length, rows, columns) = (values.dim(last), given(2)?, given(3)?);
            let least =
                |beyond: i64| length + if rows.or(columns).is_none() { offset.abs() } else { beyond.max(0) };
            let dims =
                [&values.dims()[..last], &[rows.unwrap_or(least(-offset)), columns.unwrap_or(least(offset))]]
                    .concat();
            with_diagonal(op, op.optional(4).unwrap_or(values.number(0)).expand(&dims), values, offset)
        }
        _ => {
            let (x, offset) = (op.ranked(0, 2..)?, offset_at(op, 1)?);
            let (last, [row, column]) = (x.rank() - 2, [(-offset).max(0), offset.max(0)]);
            let (rows, columns) = (x.dim(last), x.dim(last + 1));
            let places = (op.edit.iota((rows - row).minimum(columns - column), 0, 1) + row)
                * op.edit.size(columns + 1)
                + (column - row);
            x.reshape([&x.dims()[..last], &[rows * columns]].concat()).gather(last, places)
        }
    }])
}
