//! LiteRT's operators that make or rearrange elements.

use crate::import::prelude::*;

fn integers(op: &Operator, index: usize, name: &str) -> Result<Vec<i64>, Skip> {
    op.integers(index, name)?.ok_or_else(|| Skip::refused(format!("its `{name}` is missing")))
}

/// The two amounts for each of `count` axes.
fn pairs(op: &Operator, index: usize, count: usize) -> Result<Vec<(Dim, Dim)>, Skip> {
    let amounts = op.required_sizes(index, "amounts")?;
    valid(amounts.len() == 2 * count, "it needs two amounts for each axis")?;
    Ok(amounts.chunks(2).map(|pair| (pair[0], pair[1])).collect())
}

fn slice<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let (begin, sizes) = (op.ranked(1, 1..=1)?, op.required_sizes(2, "size")?);
    valid(sizes.len() == x.rank() && begin.dim(0) == x.rank() as i64, "it needs a range for each axis")?;
    let Some(starts) = begin.sizes() else {
        require!(!sizes.contains(&-Dim::ONE), "its size depends on the data");
        let starts = (0..x.rank()).map(|axis| begin.at(0, axis));
        return Ok(op
            .edit
            .add(DynamicSlice { slice_sizes: sizes }, &[x].into_iter().chain(starts).collect::<Vec<_>>()));
    };
    let size = |axis: usize| if sizes[axis] == -1 { x.dim(axis) - starts[axis] } else { sizes[axis] };
    Ok((0..x.rank()).fold(x, |part, axis| part.slice(axis, starts[axis], size(axis))))
}

fn strided_slice<'e>(op: &Operator<'e>, mut x: Val<'e>) -> Result<Val<'e>, Skip> {
    let (begin, end) = (op.required_sizes(1, "begin")?, op.required_sizes(2, "end")?);
    let (strides, far) = (integers(op, 3, "strides")?, Dim::new(stepdown_ir::MAX_ELEMENTS));
    let count = strides.len();
    valid(
        [begin.len(), end.len()] == [count; 2] && count < 32 && !strides.contains(&0),
        "its ranges do not fit",
    )?;
    let is_set = |mask: &str, index: usize| op.int(mask, 0) >> index & 1 == 1;
    let mut axis = 0;
    for (index, &stride) in strides.iter().enumerate() {
        if is_set("ellipsis_mask", index) {
            axis = x
                .rank()
                .saturating_sub((index + 1..count).filter(|&at| !is_set("new_axis_mask", at)).count());
            continue;
        }
        if is_set("new_axis_mask", index) {
            (x, axis) = (x.unsqueeze(axis), axis + 1);
            continue;
        }
        valid(axis < x.rank(), "it has more ranges than axes")?;
        let start =
            if is_set("begin_mask", index) { if stride > 0 { Dim::ZERO } else { far } } else { begin[index] };
        if is_set("shrink_axis_mask", index) {
            let start = if (-start).surely_at_least(Dim::ONE) { start + x.dim(axis) } else { start };
            x = x.slice(axis, start, 1).squeeze(axis);
            continue;
        }
        let stop = if op.flag("offset") { begin[index] + end[index] } else { end[index] };
        let stop = if is_set("end_mask", index) { far * stride.signum() } else { stop };
        (x, axis) = (slice_axis(x, axis, (start, stop), stride, -1)?, axis + 1);
    }
    Ok(x)
}

fn mirror_pad<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let skipped = i64::from(op.text("mode", "") == "REFLECT");
    let mirror = |x: Val<'e>, (axis, (low, high)): (usize, (Dim, Dim))| {
        let part = |start: Dim, size: Dim| (size != 0).then(|| x.slice(axis, start, size).reverse(&[axis]));
        let parts = [part(skipped.into(), low), Some(x), part(x.dim(axis) - skipped - high, high)];
        Val::concat(&parts.into_iter().flatten().collect::<Vec<_>>(), axis)
    };
    Ok(pairs(op, 1, x.rank())?.into_iter().enumerate().fold(x, mirror))
}

fn split<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (count, is_equal) = (op.node.results().len(), op.kind == "split");
    let x = op.input(usize::from(is_equal))?;
    let axis = op.axis(op.integer(if is_equal { 0 } else { 2 }, "axis", 0)?, x.rank())?;
    let mut sizes = match is_equal {
        true => vec![x.dim(axis).floor_div(count.into()); count],
        false => op.required_sizes(1, "sizes")?,
    };
    if let Some(open) = sizes.iter().position(|&size| size == -1) {
        sizes[open] = sizes.iter().fold(x.dim(axis) - 1, |rest, &size| rest - size);
    }
    Ok(x.split(axis, &sizes))
}

/// Moves blocks between the channels and the two spatial axes.
fn depth_blocks<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (x, size) = (op.ranked(0, 4..=4)?, Dim::new(op.positive("block_size", 0)?));
    let [batch, height, width, channels] = [0, 1, 2, 3].map(|axis| x.dim(axis));
    Ok(if op.kind == "depth_to_space" {
        let split = x.reshape([batch, height, width, size, size, channels.floor_div(size * size)]);
        split.regroup(&[&[0], &[1, 3], &[2, 4], &[5]])
    } else {
        let split = x.reshape([batch, height.floor_div(size), size, width.floor_div(size), size, channels]);
        split.regroup(&[&[0], &[1], &[3], &[2, 4, 5]])
    })
}

/// Moves blocks between the batch and the axes after it, one axis at a time.
fn batch_blocks<'e>(op: &Operator<'e>, mut x: Val<'e>) -> Result<Val<'e>, Skip> {
    let blocks = integers(op, 1, "block_shape")?;
    valid(blocks.len() < x.rank() && blocks.iter().all(|&block| block > 0), "its blocks do not fit")?;
    let mut axes: Vec<_> =
        (1..).zip(blocks.iter().map(|&block| Dim::new(block))).zip(pairs(op, 2, blocks.len())?).collect();
    if op.kind == "space_to_batch_nd" {
        axes.reverse();
    }
    for ((axis, block), (low, high)) in axes {
        let (mut split, mut merged) = (x.dims(), x.dims());
        if op.kind == "space_to_batch_nd" {
            let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
            amounts[axis] = (low, high);
            (merged[0], merged[axis]) = (x.dim(0) * block, (x.dim(axis) + low + high).floor_div(block));
            split.splice(axis..=axis, [merged[axis], block]);
            x = pad_constant(x, x.number(0), &amounts).reshape(split).move_axis(axis + 1, 0).reshape(merged);
        } else {
            (merged[0], merged[axis]) = (x.dim(0).floor_div(block), x.dim(axis) * block);
            split.splice(0..=0, [block, merged[0]]);
            let size = merged[axis] - low - high;
            x = x.reshape(split).move_axis(0, axis + 1).reshape(merged).slice(axis, low, size);
        }
    }
    Ok(x)
}

pub fn expand<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, x) = (op.edit, op.optional(0).matched()?);
    let holding = |sizes, shape: &[usize]| edit.holding(sizes, &TensorType::fixed(op.node.ty().elem, shape));
    Ok(vec![match op.kind {
        "shape" => holding(x.dims(), &[x.rank()]),
        "rank" => holding(vec![x.rank().into()], &[]),
        "reshape" => reshape_open(x, op.required_sizes(1, "shape")?)?,
        "expand_dims" => x.unsqueeze(op.axis(op.integer(1, "axis", 0)?, x.rank() + 1)?),
        "squeeze" => {
            let axes = op.attr::<Vec<i64>>("squeeze_dims").unwrap_or_default();
            squeeze(x, axes.into_iter().map(|axis| op.axis(axis, x.rank())).collect::<Result<_, _>>()?)?
        }
        "transpose" => x.transpose(&op.axes(1, x.rank())?.filter(|axes| axes.len() == x.rank()).matched()?),
        "reverse_v2" => x.reverse(&op.axes(1, x.rank())?.matched()?),
        "broadcast_to" => x.expand(&op.required_sizes(1, "shape")?),
        "broadcast_args" => {
            let shape = |index| Ok::<_, Skip>(x.ty().with_dims(op.required_sizes(index, "shape")?));
            let dims = stepdown_ir::broadcast_dims(&[&shape(0)?, &shape(1)?])?;
            holding(dims.clone(), &[dims.len()])
        }
        "fill" => op.input(1)?.expand(&op.required_sizes(0, "shape")?),
        "range" => range(op)?,
        "tile" => tile(x, &op.required_sizes(1, "multiples")?)?,
        "concatenation" => super::elementwise::activated(op, join(op, op.all_inputs()?, op.int("axis", 0))?)?,
        "pack" => {
            let (axis, parts) = (op.axis(op.int("axis", 0), x.rank() + 1)?, op.all_inputs()?);
            valid(parts.iter().all(|part| part.rank() == x.rank()), "its operands differ in rank")?;
            Val::concat(&parts.iter().map(|part| part.unsqueeze(axis)).collect::<Vec<_>>(), axis)
        }
        "unpack" => {
            let axis = op.axis(op.int("axis", 0), x.rank())?;
            return Ok((0..op.node.results().len()).map(|index| x.at(axis, index)).collect());
        }
        "split" | "split_v" => return split(op),
        "slice" => slice(op, x)?,
        "strided_slice" => strided_slice(op, x)?,
        "pad" | "padv2" => pad_constant(
            x,
            op.optional(2).map_or(x.number(0), |value| value.reshape([])),
            &pairs(op, 1, x.rank())?,
        ),
        "mirror_pad" => mirror_pad(op, x)?,
        "dilate" => {
            let amounts: Vec<_> =
                integers(op, 1, "dilations")?.into_iter().map(|step| (0, 0, step - 1)).collect();
            x.pad(op.input(2)?.reshape([]), &amounts)
        }
        "depth_to_space" | "space_to_depth" => depth_blocks(op)?,
        "space_to_batch_nd" | "batch_to_space_nd" => batch_blocks(op, x)?,
        _ => return Err(Skip::NoMatch),
    }])
}
