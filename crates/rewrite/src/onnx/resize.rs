//! Resizing, one axis at a time. Positions and weights are written as ops, and fold where sizes are known.

use super::prelude::*;

pub const RULES: &[Rule] = &[onnx_rule!(
    lower_onnx_resize,
    "A resize gathers each axis at its sample positions, and weighs the neighbours.",
    "Resize Upsample"
)];

/// One axis of a resize.
struct Stretch<'e> {
    axis: usize,
    size: Dim,
    /// Output over input; not always `size` over the input's size, which is rounded.
    scale: Val<'e>,
    /// The part of the input that `tf_crop_and_resize` takes.
    crop: (f64, f64),
}

fn stretches<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Vec<Stretch<'e>>, Skip> {
    let (edit, is_old) = (op.edit, op.opset < 11);
    let axes = op.axes(usize::MAX, x.rank())?.unwrap_or_else(|| (0..x.rank()).collect());
    let crops = if op.text("coordinate_transformation_mode", "") == "tf_crop_and_resize" {
        op.numbers(1, "roi")?
    } else {
        Vec::new()
    };
    let (mut scales, mut sizes) =
        (op.numbers(if is_old { 1 } else { 2 }, "scales")?, op.sizes(3, "sizes")?.unwrap_or_default());
    valid(
        scales.len().max(sizes.len()) == axes.len() && [0, 2 * axes.len()].contains(&crops.len()),
        "it needs a scale or a size for each axis",
    )?;
    let known = |dim: Dim| {
        dim.constant()
            .map(|size| size as f64)
            .ok_or_else(|| Skip::symbolic("the size of an axis that it scales unevenly"))
    };

    let policy = op.text("keep_aspect_ratio_policy", "stretch");
    if policy != "stretch" && !sizes.is_empty() {
        let ratios = axes
            .iter()
            .zip(&sizes)
            .map(|(&axis, &size)| Ok(known(size)? / known(x.dim(axis))?))
            .collect::<Result<Vec<_>, Skip>>()?;
        let ratio =
            ratios.into_iter().reduce(if policy == "not_larger" { f64::min } else { f64::max }).matched()?;
        sizes = axes
            .iter()
            .map(|&axis| Ok(Dim::new((ratio * known(x.dim(axis))?).round() as i64)))
            .collect::<Result<_, Skip>>()?;
        scales = vec![ratio; axes.len()];
    }
    let stretch = |(index, &axis): (usize, &usize)| {
        let (input, crop) =
            (x.dim(axis), crops.get(index).map_or((0.0, 1.0), |&start| (start, crops[axes.len() + index])));
        let size = match (sizes.get(index), scales.get(index).map(|&scale| scale * (crop.1 - crop.0))) {
            (Some(&size), _) => size,
            (_, Some(scale)) if input.is_symbolic() && (scale * 1024.0).fract() == 0.0 => {
                (input * (scale * 1024.0) as i64).floor_div(1024.into())
            }
            (_, scale) => Dim::new((known(input)? as f32 * scale.matched()? as f32) as i64),
        };
        let ratio = || match size.floor_div(input).constant().filter(|&whole| input * whole == size) {
            Some(whole) => edit.scalar(Elem::F32, whole),
            None => edit.size(size).convert(Elem::F32) / edit.size(input).convert(Elem::F32),
        };
        Ok(Stretch {
            axis,
            size,
            scale: scales.get(index).map_or_else(ratio, |&scale| edit.scalar(Elem::F32, scale)),
            crop,
        })
    };
    axes.iter().enumerate().map(stretch).collect()
}

/// Where in the input each output element lies.
fn positions<'e>(op: &Operator<'e>, stretch: &Stretch<'e>, input: Dim) -> Result<Val<'e>, Skip> {
    let real = |size: Dim| op.edit.size(size).convert(Elem::F32);
    let (index, scale, (start, end)) =
        (op.edit.iota(stretch.size, 0, 1).convert(Elem::F32), stretch.scale, stretch.crop);
    let (centred, is_single) = ((index + 0.5) / scale - 0.5, real(stretch.size).eq(1));
    let corners = |span: f64| index * span * real(input - 1) / real(stretch.size - 1).max(1);
    Ok(
        match op
            .text("coordinate_transformation_mode", if op.opset < 11 { "asymmetric" } else { "half_pixel" })
        {
            "half_pixel" => centred,
            "pytorch_half_pixel" => centred.except(is_single, 0),
            "half_pixel_symmetric" => centred + (real(input) - real(stretch.size) / scale) * 0.5,
            "tf_half_pixel_for_nn" => (index + 0.5) / scale,
            "asymmetric" => index / scale,
            "align_corners" => corners(1.0),
            "tf_crop_and_resize" => (real(input - 1) * start + corners(end - start))
                .except(is_single, real(input - 1) * ((start + end) / 2.0)),
            _ => return Err(op.unknown("coordinate_transformation_mode")),
        },
    )
}

fn nearest<'e>(op: &Operator<'e>, position: Val<'e>, scale: Val<'e>) -> Result<Val<'e>, Skip> {
    let ceil = |x: Val<'e>| x.unary(UnaryKind::Ceil);
    Ok(match op.text("nearest_mode", "round_prefer_floor") {
        _ if op.opset < 11 => position.floor().except(scale.lt(1), ceil(position)),
        "round_prefer_floor" => ceil(position - 0.5),
        "round_prefer_ceil" => (position + 0.5).floor(),
        "floor" => position.floor(),
        "ceil" => ceil(position),
        _ => return Err(op.unknown("nearest_mode")),
    })
}

fn interpolate<'e>(
    op: &Operator<'e>,
    x: Val<'e>,
    stretch: &Stretch<'e>,
    position: Val<'e>,
    is_cubic: bool,
) -> Result<Val<'e>, Skip> {
    // Against aliasing, a shrinking filter is widened.
    let narrowing = match op.flag("antialias") {
        true => {
            stretch.scale.splat().ok_or_else(|| Skip::symbolic("the width of its filter"))?.to_f64().min(1.0)
        }
        false => 1.0,
    };
    let reach = (if is_cubic { 2.0 } else { 1.0 } / narrowing).ceil() as i64;
    require!((1..=512).contains(&reach), "it shrinks by too much to filter");
    let last = op.edit.size(x.dim(stretch.axis) - 1).convert(Elem::F32);
    let tap = |offset: i64| {
        let sample = position.floor() + offset;
        let distance = (sample - position).abs() * narrowing;
        let weight = if is_cubic {
            cubic_weight(distance, op.float("cubic_coeff_a", -0.75))
        } else {
            (distance.number(1) - distance).max(0)
        };
        (
            sample.convert(Elem::I32),
            if op.flag("exclude_outside") {
                weight.except(sample.lt(0) | sample.gt(last), 0)
            } else {
                weight
            },
        )
    };
    let taps: Vec<(Val, Val)> = (1 - reach..=reach).map(tap).collect();
    let total = taps.iter().map(|tap| tap.1).reduce(|a, b| a + b).matched()?;
    let term = |&(sample, weight): &(Val<'e>, Val<'e>)| {
        x.gather(stretch.axis, sample) * (weight / total).align(&[stretch.axis], x.rank())
    };
    taps.iter().map(term).reduce(|a, b| a + b).matched()
}

fn lower_onnx_resize<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (input, mode) = (op.input(0)?, op.text("mode", "nearest"));
    let (mut x, mut outside) = (if mode == "nearest" { input } else { input.convert(Elem::F32) }, Vec::new());
    for stretch in stretches(op, input)? {
        let length = input.dim(stretch.axis);
        if stretch.size == length
            && stretch.crop == (0.0, 1.0)
            && stretch.scale.splat() == Some(Scalar::Float(1.0))
        {
            continue;
        }
        let position = positions(op, &stretch, length)?;
        x = match mode {
            "nearest" => x.gather(stretch.axis, nearest(op, position, stretch.scale)?.convert(Elem::I32)),
            "linear" | "bilinear" | "cubic" => interpolate(op, x, &stretch, position, mode == "cubic")?,
            _ => return Err(op.unknown("mode")),
        };
        if stretch.crop != (0.0, 1.0) {
            outside.push(
                (position.lt(0) | position.gt(op.edit.size(length - 1).convert(Elem::F32)))
                    .align(&[stretch.axis], x.rank()),
            );
        }
    }
    let x = outside.into_iter().fold(x, |x, outside| x.except(outside, op.float("extrapolation_value", 0.0)));
    Ok(vec![x.convert(input.elem())])
}
