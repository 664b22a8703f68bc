//! Resizing and cropping NHWC images.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_resize,
        "A bilinear or nearest resize is LiteRT's; a bicubic one weighs four neighbours along each axis.",
        "ResizeBicubic ResizeBilinear ResizeNearestNeighbor"
    ),
    tf_rule!(
        lower_tf_crop,
        "Cropping to boxes gathers and weighs each position's neighbours.",
        "CropAndResize"
    ),
];

fn bicubic<'e>(op: &Operator<'e>, x: Val<'e>, axis: usize, size: Dim) -> Val<'e> {
    /// TensorFlow looks the weights up in a table of this many steps.
    const STEPS: i64 = 1024;
    let (real, is_centred) =
        (|size: Dim| op.edit.size(size).convert(Elem::F32), op.flag("half_pixel_centers"));
    let corners = i64::from(op.flag("align_corners") && size != 1);
    let (index, scale) = (
        op.edit.iota(size, 0, 1).convert(Elem::F32),
        real(x.dim(axis) - corners) / real(size - corners).max(1),
    );
    let position = if is_centred { (index + 0.5) * scale - 0.5 } else { index * scale };
    let beyond = ((position - position.floor()) * STEPS).round() / STEPS;
    let taps = [-1, 0, 1, 2].map(|offset| {
        let (at, weight) = (
            position.floor() + offset,
            cubic_weight((beyond - offset).abs(), if is_centred { -0.5 } else { -0.75 }),
        );
        (
            at.convert(Elem::I32),
            if is_centred { weight.except(at.lt(0) | at.ge(real(x.dim(axis))), 0) } else { weight },
        )
    });
    let total = if is_centred { taps[0].1 + taps[1].1 + taps[2].1 + taps[3].1 } else { x.number(1) };
    let [a, b, c, d] = taps.map(|(at, weight)| x.gather(axis, at) * (weight / total).align(&[axis], 4));
    a + b + c + d
}

fn lower_tf_resize<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (x, size) = (op.ranked(0, 4..=4)?, sizes_at(op, 1, "size", 2)?);
    let (align_corners, half_pixel_centers) = (op.flag("align_corners"), op.flag("half_pixel_centers"));
    valid(!(align_corners && half_pixel_centers), "it both aligns corners and centres pixels")?;
    let (x, kind) = match op.kind {
        "ResizeBicubic" => {
            return Ok(vec![bicubic(op, bicubic(op, x.convert(Elem::F32), 1, size[0]), 2, size[1])]);
        }
        "ResizeBilinear" => (x.convert(Elem::F32), lite::ResizeKind::Bilinear),
        _ => (x, lite::ResizeKind::Nearest),
    };
    let dims = [x.dim(0), size[0], size[1], x.dim(3)];
    let resize = lite::Resize { kind, align_corners, half_pixel_centers };
    Ok(vec![if x.dims() == dims { x } else { x.kernel(resize, &[op.edit.sizes(size)], Fit::Bits, dims) }])
}

fn lower_tf_crop<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (images, boxes, size) =
        (op.ranked(0, 4..=4)?.convert(Elem::F32), op.ranked(1, 2..=2)?, sizes_at(op, 3, "crop_size", 2)?);
    let real = |size: Dim| op.edit.size(size).convert(Elem::F32);
    // As [boxes, rows, columns].
    let positions = [0, 1].map(|axis: usize| {
        let (edge, last) = (|column| boxes.at(1, column).align(&[0], 3), real(images.dim(axis + 1) - 1));
        let (low, high, index) =
            (edge(axis), edge(axis + 2), op.edit.iota(size[axis], axis + 1, 3).convert(Elem::F32));
        let at = if size[axis] == 1 {
            (low + high) * 0.5 * last
        } else {
            low * last + index * ((high - low) * last / real(size[axis] - 1))
        };
        (at, at.lt(0) | at.gt(last))
    });
    let taps = |(at, _): (Val<'e>, _)| match op.text("method", "bilinear") {
        "bilinear" => Ok(linear_taps(at)),
        "nearest" => Ok(vec![((at + 0.5).floor(), at.number(1))]),
        _ => Err(op.unknown("method")),
    };
    let batch = op.ranked(2, 1..=1)?.align(&[0], 3);
    let crops =
        total(weighted_pixels(images, batch, positions.into_iter().map(taps).collect::<Result<_, _>>()?))?;
    Ok(vec![
        crops.except((positions[0].1 | positions[1].1).unsqueeze(3), op.float("extrapolation_value", 0.0)),
    ])
}
