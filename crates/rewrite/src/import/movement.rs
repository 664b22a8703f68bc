//! Slices, pads and changes of shape, whose sizes may be symbolic.

use super::prelude::*;

/// A slice with Python's bounds: clamped, and counted from the end where negative.
pub fn slice_axis(x: Val, axis: usize, start: Dim, end: Dim, step: i64) -> Result<Val, Skip> {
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
    let (start, end) = (position(start).maximum(Dim::ZERO), position(end));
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
        Dim::new(((number(1, "limit")? - number(0, "start")?) / number(2, "delta")?).ceil() as i64)
    } else {
        let size = |index, name| {
            op.required_sizes(index, name).map(|sizes| sizes.first().copied().unwrap_or(Dim::ZERO))
        };
        -(size(0, "start")? - size(1, "limit")?).floor_div(size(2, "delta")?)
    };
    valid(count != Dim::UNKNOWN, "its step is 0")?;
    Ok(op.edit.iota(count.maximum(Dim::ZERO), 0, 1).convert(start.elem()) * step + start)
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
