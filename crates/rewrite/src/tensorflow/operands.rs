//! The operands and attributes that many TensorFlow ops have in common.

use crate::import::prelude::*;

/// The element type that the file gives result `index`.
pub fn result_elem(op: &Operator, index: usize) -> Result<Elem, Skip> {
    let Some(result) = op.node.results().nth(index) else { return Ok(Elem::I32) };
    let ty = op.node.view.full_type(result);
    ty.elem().ok_or_else(|| Skip::refused(format!("LiteRT has no values of type {ty}")))
}

/// The axes in input `index`. Graphs written by hand may have them as an attribute, also under an old name.
pub fn axes_at(op: &Operator, index: usize, rank: usize) -> Result<Axes, Skip> {
    let old_name =
        ["dim", "dimension", "reduction_indices"].into_iter().find(|name| op.node.attrs.get(name).is_some());
    let name = old_name.unwrap_or("axis");
    let given = match op.node.attrs.get(name).and_then(stepdown_ir::Attr::as_int) {
        Some(axis) if op.optional(index).is_none() => Some(vec![axis]),
        _ => op.integers(index, name)?,
    };
    valid(given.is_some(), "its axis is missing")?;
    given.into_iter().flatten().map(|axis| op.axis(axis, rank)).collect()
}

pub fn axis_at(op: &Operator, index: usize, rank: usize) -> Result<usize, Skip> {
    let axes = axes_at(op, index, rank)?;
    valid(axes.len() == 1, "it takes one axis")?;
    Ok(axes[0])
}

/// The `count` sizes in input `index`.
pub fn sizes_at(op: &Operator, index: usize, name: &str, count: usize) -> Result<Vec<Dim>, Skip> {
    let sizes = op.required_sizes(index, name)?;
    valid(sizes.len() == count, &format!("`{name}` must have {count} entries"))?;
    Ok(sizes)
}

pub fn size_at(op: &Operator, index: usize, name: &str) -> Result<Dim, Skip> {
    // Keras clamps the number of bins of a count from both sides.
    let clamped = || {
        let range = bounds(op.node.view, op.optional(index).filter(|size| size.ty().count() == 1)?.id);
        (range.low == range.high).then(|| Dim::new(range.low as i64))
    };
    sizes_at(op, index, name, 1).map(|sizes| sizes[0]).or_else(|skip| clamped().ok_or(skip))
}

/// The (low, high) of each of `count` axes, in input `index`.
pub fn pairs_at(op: &Operator, index: usize, name: &str, count: usize) -> Result<Vec<(Dim, Dim)>, Skip> {
    Ok(sizes_at(op, index, name, 2 * count)?.chunks(2).map(|pair| (pair[0], pair[1])).collect())
}

/// The size that a scalar holds, unless that depends on the data.
pub fn known(scalar: Val) -> Option<Dim> {
    scalar.sizes()?.first().copied()
}

/// The elements of the vector in input `index`. Those that are known stay so, although others depend on the data.
pub fn entries_at<'e>(op: &Operator<'e>, index: usize) -> Result<Vec<Val<'e>>, Skip> {
    let vector = op.ranked(index, 0..=1)?;
    let parts = op
        .node
        .view
        .def::<Concatenate>(vector.id)
        .map_or(vec![vector.flatten()], |all| op.edit.all(all.inputs()));
    let mut entries = Vec::new();
    for part in parts {
        let length = part.dim(0).size().filter(|&length| length <= crate::edit::MAX_SIZES);
        entries.extend(
            (0..length.ok_or_else(|| Skip::symbolic("the rank of its result"))?).map(|at| part.at(0, at)),
        );
    }
    Ok(entries)
}

/// The axis of the channels in a tensor of `rank`, and the first spatial axis.
pub fn channel_axes(op: &Operator, rank: usize) -> Result<(usize, usize), Skip> {
    match op.text("data_format", "NHWC") {
        "NHWC" | "NDHWC" | "CHANNELS_LAST" => Ok((rank - 1, 1)),
        "NCHW" | "NCDHW" | "CHANNELS_FIRST" => Ok((1, 2)),
        _ => Err(op.unknown("data_format")),
    }
}

/// The (low, high) padding of each axis of `dims`, under a window of `sizes`.
pub fn padding(
    op: &Operator,
    dims: &[Dim],
    sizes: &[Dim],
    slides: &[Slide],
) -> Result<Vec<(Dim, Dim)>, Skip> {
    let explicit = op.list("explicit_paddings", 2 * dims.len(), 0)?;
    let amounts = |axis: usize| match op.text("padding", "") {
        "VALID" | "EXPLICIT" => Ok((explicit[2 * axis].into(), explicit[2 * axis + 1].into())),
        "SAME" => {
            let total = if sizes[axis] == 1 {
                Dim::ZERO
            } else {
                same_padding(&slides[axis], dims[axis], sizes[axis])
            };
            Ok((total.floor_div(2.into()), total - total.floor_div(2.into())))
        }
        _ => Err(op.unknown("padding")),
    };
    (0..dims.len()).map(amounts).collect()
}

/// A slide along each of `rank` axes, from the attributes `strides` and `dilations`.
pub fn slides(op: &Operator, rank: usize, dilations: &str) -> Result<Vec<Slide>, Skip> {
    let pairs = op.list("strides", rank, 1)?.into_iter().zip(op.list(dilations, rank, 1)?);
    Ok(pairs.map(|(stride, dilation)| Slide { stride, dilation, ..Slide::UNIT }).collect())
}

/// Whether two shapes are the same in a valid model. Inputs do not say which of their open sizes are equal.
pub fn agree(a: &TensorType, b: &TensorType) -> bool {
    let same = |(a, b): (&Dim, &Dim)| a == b || a.as_symbol().is_some() && b.as_symbol().is_some();
    (a.elem, a.rank()) == (b.elem, b.rank()) && a.dims().iter().zip(b.dims()).all(same)
}
