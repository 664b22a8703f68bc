//! Cutting and padding.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_slice,
        "A slice's masks and bounds are worked out while converting, as far as they are known.",
        "Slice StridedSlice TensorStridedSliceUpdate"
    ),
    tf_rule!(lower_tf_pad, "A padding is a pad, or joins mirrored slices.", "MirrorPad Pad PadV2"),
];

/// `count` elements of `axis` from `start`, `step` apart, where the count depends on the data.
fn data_sized<'e>(
    op: &Operator<'e>,
    x: Val<'e>,
    axis: usize,
    (start, step): (Val<'e>, i64),
    count: Val<'e>,
) -> Result<Val<'e>, Skip> {
    if x.dims().contains(&op.edit.data_size()) {
        let remedy = "use tf.slice with a fixed size, or tf.gather";
        return Err(Skip::with_remedy("its size depends on the data, along several axes", remedy));
    }
    let is_prefix = known(start) == Some(Dim::ZERO) && step == 1;
    let moved = if is_prefix { x } else { x.gather(axis, op.edit.iota(x.dim(axis), 0, 1) * step + start) };
    Ok(moved.first(axis, count))
}

fn slice<'e>(op: &Operator<'e>, mut x: Val<'e>) -> Result<Val<'e>, Skip> {
    let (starts, sizes) = (entries_at(op, 1)?, entries_at(op, 2)?);
    valid(starts.len() == x.rank() && sizes.len() == x.rank(), "it needs a start and a size for each axis")?;
    for (axis, (start, size)) in starts.into_iter().zip(sizes).enumerate() {
        let (start, size, length) = (start.convert(Elem::I32), size.convert(Elem::I32), x.dim(axis));
        x = match (known(start), known(size)) {
            (Some(start), Some(size)) => x.slice(axis, start, if size == -1 { length - start } else { size }),
            (None, Some(size)) if size != -1 => x.window(axis, start, size),
            _ => data_sized(op, x, axis, (start, 1), size.except(size.lt(0), op.edit.size(length) - start))?,
        };
    }
    Ok(x)
}

/// One axis of a strided slice. A bound that is left out is the end of the axis.
fn stride<'e>(
    op: &Operator<'e>,
    x: Val<'e>,
    axis: usize,
    bounds: [Option<Val<'e>>; 2],
    step: i64,
) -> Result<Val<'e>, Skip> {
    let far = stepdown_ir::MAX_ELEMENTS * step.signum();
    let bound = |side: usize, end: i64| bounds[side].unwrap_or(op.edit.size(end));
    let (start, end) = (bound(0, -far), bound(1, far));
    if let Some((start, end)) = known(start).zip(known(end)) {
        return slice_axis(x, axis, (start, end), step, -1);
    }
    let (length, back) = (op.edit.size(x.dim(axis)), i64::from(step < 0));
    let [start, end] = [start, end].map(|given| {
        let given = given.max(-i32::MAX).min(i32::MAX).convert(Elem::I32);
        given.except(given.lt(0), given + length).max(-back).min(length - back)
    });
    let start = if bounds[0].is_none() && step > 0 { op.edit.size(0) } else { start };
    data_sized(
        op,
        x,
        axis,
        (start, step),
        (((end - start) * step.signum()).max(0) + (step.abs() - 1)) / step.abs(),
    )
}

fn strided_slice<'e>(op: &Operator<'e>, mut x: Val<'e>) -> Result<Val<'e>, Skip> {
    let (starts, ends, steps) =
        (entries_at(op, 1)?, entries_at(op, 2)?, op.integers(3, "strides")?.unwrap_or_default());
    let count = steps.len();
    let has = |mask: &str, entry: usize| {
        op.int(mask, 0).checked_shr(entry as u32).is_some_and(|bits| bits & 1 == 1)
    };
    let takes_axis = |&entry: &usize| !has("ellipsis_mask", entry) && !has("new_axis_mask", entry);
    let skipped = x.rank().checked_sub((0..count).filter(takes_axis).count());
    valid(
        starts.len() == count
            && ends.len() == count
            && !steps.contains(&0)
            && skipped.is_some()
            && op.int("ellipsis_mask", 0).count_ones() <= 1,
        "its bounds do not fit its operand",
    )?;
    let (mut axis, mut dims) = (0, Vec::new());
    for entry in 0..count {
        if has("ellipsis_mask", entry) {
            dims.extend(&x.dims()[axis..axis + skipped.unwrap_or(0)]);
            axis += skipped.unwrap_or(0);
            continue;
        } else if has("new_axis_mask", entry) {
            dims.push(Dim::ONE);
            continue;
        } else if has("shrink_axis_mask", entry) {
            x = match known(starts[entry]) {
                Some(index) if index.surely_at_least(Dim::ZERO) => x.slice(axis, index, 1),
                Some(index) if (-index).surely_at_least(Dim::ONE) => x.slice(axis, index + x.dim(axis), 1),
                _ => x.row(
                    axis,
                    starts[entry].except(
                        starts[entry].lt(0),
                        starts[entry] + op.edit.size(x.dim(axis)).convert(starts[entry].elem()),
                    ),
                ),
            };
        } else {
            let given = |mask, bounds: &[Val<'e>]| Some(bounds[entry]).filter(|_| !has(mask, entry));
            let step = steps[entry].clamp(-stepdown_ir::MAX_ELEMENTS, stepdown_ir::MAX_ELEMENTS);
            x = stride(op, x, axis, [given("begin_mask", &starts), given("end_mask", &ends)], step)?;
            dims.push(x.dim(axis));
        }
        axis += 1;
    }
    Ok(x.reshape([&dims, &x.dims()[axis..]].concat()))
}

fn lower_tf_slice<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    Ok(vec![match op.kind {
        "Slice" => slice(op, x)?,
        "StridedSlice" => strided_slice(op, x)?,
        _ => {
            let places = strided_slice(op, op.edit.iota(x.ty().count(), 0, 1).reshape(x.dims()))?;
            let updates = op.input(4)?.expand(&places.dims()).flatten();
            scatter_nd(x.flatten(), places.flatten().unsqueeze(1), 1, updates, None).reshape(x.dims())
        }
    }])
}

fn lower_tf_pad<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let mut x = op.input(0)?;
    let amounts = pairs_at(op, 1, "paddings", x.rank())?;
    if op.kind != "MirrorPad" {
        return Ok(vec![pad_constant(x, op.optional(2).unwrap_or(x.number(0)), &amounts)]);
    }
    let edge = match op.text("mode", "") {
        "REFLECT" => 1,
        "SYMMETRIC" => 0,
        _ => return Err(op.unknown("mode")),
    };
    for (axis, (low, high)) in amounts.into_iter().enumerate() {
        let mirrored =
            |start: Dim, count: Dim| (count != 0).then(|| x.slice(axis, start, count).reverse(&[axis]));
        let parts = [mirrored(edge.into(), low), Some(x), mirrored(x.dim(axis) - high - edge, high)];
        x = Val::concat(&parts.into_iter().flatten().collect::<Vec<_>>(), axis);
    }
    Ok(vec![x])
}
