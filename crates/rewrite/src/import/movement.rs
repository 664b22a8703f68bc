//! Slices, pads and changes of shape, whose sizes may be symbolic.

use super::prelude::*;

/// A slice with Python's bounds: clamped, and counted from the end where negative. Going backwards
/// from before the axis, Python starts at -1 and takes nothing, and ONNX at 0: that is `least_start`.
pub fn slice_axis(
    x: Val,
    axis: usize,
    (start, end): (Dim, Dim),
    step: i64,
    least_start: i64,
) -> Result<Val, Skip> {
    let (length, limit) = (x.dim(axis), stepdown_ir::MAX_ELEMENTS);
    let step = step.clamp(-limit, limit);
    // Backwards, positions run from length - 1 down to -1.
    let (least, most) = if step > 0 { (Dim::ZERO, length) } else { (-Dim::ONE, length - 1) };
    let position = |given: Dim| match given.constant() {
        Some(far) if far >= limit => most,
        Some(far) if far <= -limit => least,
        _ if given.surely_at_least(Dim::ZERO) => given.minimum(most),
        _ if (-given).surely_at_least(Dim::ONE) => (given + length).maximum(least),
        // A bound of either sign counts from the end exactly where it is negative.
        _ => (given + length * (-given).minimum(Dim::ONE).maximum(Dim::ZERO)).minimum(most).maximum(least),
    };
    let (start, end) = (position(start).maximum(least_start.into()), position(end));
    let count = ((end - start) * step.signum()).ceil_div(step.abs().into()).maximum(Dim::ZERO);
    if count == Dim::UNKNOWN {
        return Err(Skip::symbolic("where it cuts"));
    }
    Ok(match () {
        _ if count == 0 => x.slice(axis, 0, 0),
        _ if step > 0 => x.stride(axis, start, count, step),
        _ => x.stride(axis, start + (count - 1) * step, count, -step).reverse(&[axis]),
    })
}

/// Pads each axis by its (low, high), which may be negative or symbolic.
pub fn pad_constant<'e>(x: Val<'e>, value: Val<'e>, amounts: &[(Dim, Dim)]) -> Val<'e> {
    if let Some(numbers) = amounts
        .iter()
        .map(|(low, high)| Some((low.constant()?, high.constant()?, 0)))
        .collect::<Option<Vec<_>>>()
    {
        return x.pad(value, &numbers);
    }
    let edit = x.edit;
    let (low, high): (Vec<Dim>, Vec<Dim>) = amounts.iter().copied().unzip();
    let padded =
        x.ty().with_dims(x.dims().into_iter().zip(amounts).map(|(size, &(low, high))| size + low + high));
    edit.add_typed(
        DynamicPad,
        &[x, value, edit.sizes(low), edit.sizes(high), edit.sizes(vec![0; x.rank()])],
        padded,
    )
}

/// Lowers an operator whose inputs are a start, a limit and a step.
pub fn range<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (start, step) = (op.input(0)?.reshape([]), op.input(2)?.reshape([]));
    let counts_up = start.splat() == Some(Scalar::Float(0.0)) && step.splat() == Some(Scalar::Float(1.0));
    let size =
        op.node.view.def::<Convert>(op.input(1)?.id).and_then(|limit| op.edit.of(limit.input()).sizes());
    let count = if let (true, Some([size])) = (counts_up, size.as_deref()) {
        *size
    } else if start.elem().is_float() {
        let number =
            |index, name| op.numbers(index, name).map(|values| values.first().copied().unwrap_or(0.0));
        let count = (number(1, "limit")? - number(0, "start")?) / number(2, "delta")?;
        // TensorFlow divides in the element type, which can round a last step away.
        let is_rounded = op.node.name.starts_with("tf.") && start.elem() == Elem::F32;
        let span = number(1, "limit")? as f32 - number(0, "start")? as f32;
        Dim::new(if is_rounded { f64::from(span / number(2, "delta")? as f32) } else { count }.ceil() as i64)
    } else {
        let size = |index, name| {
            op.required_sizes(index, name).map(|sizes| sizes.first().copied().unwrap_or(Dim::ZERO))
        };
        -(size(0, "start")? - size(1, "limit")?).floor_div(size(2, "delta")?)
    };
    valid(count != Dim::UNKNOWN, "its step is 0")?;
    let steps = op.edit.iota(count.maximum(Dim::ZERO), 0, 1).convert(start.elem());
    let is = |value: Val, number: f64| value.splat().is_some_and(|own| own.to_f64() == number);
    Ok(if is(start, 0.0) && is(step, 1.0) { steps } else { steps * step + start })
}

/// How far right of the diagonal each element of a matrix lies.
pub fn diagonals<'e>(op: &Operator<'e>, x: Val<'e>) -> Val<'e> {
    op.edit.iota(x.dim(x.rank() - 1), 1, 2) - op.edit.iota(x.dim(x.rank() - 2), 0, 2)
}

/// Reshapes to `dims`, of which one may be -1.
pub fn reshape_open(x: Val, mut dims: Vec<Dim>) -> Result<Val, Skip> {
    if let Some(open) = dims.iter().position(|&dim| dim == -1) {
        dims[open] = x.ty().count().floor_div(-product(&dims));
    }
    valid(!dims.contains(&Dim::UNKNOWN), "the size that is left open cannot be worked out")?;
    Ok(x.reshape(dims))
}

/// Drops `axes`, or without any, all axes of size 1.
pub fn squeeze(x: Val, mut axes: Axes) -> Result<Val, Skip> {
    if axes.is_empty() {
        if !x.ty().is_static() {
            return Err(Skip::symbolic("which of its axes have size 1"));
        }
        axes.extend((0..x.rank()).filter(|&axis| x.dim(axis) == 1));
    }
    Ok(x.reshape(permuted(&x.dims(), &other_axes(x.rank(), &axes))))
}

pub fn tile<'e>(x: Val<'e>, repeats: &[Dim]) -> Result<Val<'e>, Skip> {
    valid(repeats.len() == x.rank(), "it needs one repeat count per axis")?;
    Ok((0..x.rank()).filter(|&axis| repeats[axis] != 1).fold(x, |x, axis| {
        let (mut wide, mut merged) = (x.dims(), x.dims());
        wide.insert(axis, repeats[axis]);
        merged[axis] = merged[axis] * repeats[axis];
        x.unsqueeze(axis).expand(&wide).reshape(merged)
    }))
}

/// Concatenates `parts`. An empty one need not match the others in shape.
pub fn join<'e>(op: &Operator<'e>, mut parts: Vec<Val<'e>>, axis: i64) -> Result<Val<'e>, Skip> {
    valid(!parts.is_empty(), "it has nothing to join")?;
    if parts.iter().any(|part| part.ty().count() != 0) {
        parts.retain(|part| part.ty().count() != 0);
    }
    Ok(Val::concat(&parts, op.axis(axis, parts[0].rank())?))
}

/// The shape that two shapes broadcast to.
pub fn broadcast_sizes(own: &[Dim], given: &[Dim]) -> Vec<Dim> {
    let rank = own.len().max(given.len());
    // Either of two symbolic sizes may be the one that is 1.
    let larger = |(own, given): (Dim, Dim)| match () {
        _ if own.is_symbolic() && given.is_symbolic() => own.maximum(given),
        _ if own == 1 || given != 1 && own.is_symbolic() => given,
        _ => own,
    };
    aligned(own, rank).into_iter().zip(aligned(given, rank)).map(larger).collect()
}
