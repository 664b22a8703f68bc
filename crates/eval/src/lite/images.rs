//! LiteRT's operators that change the size of an NHWC image.

use super::{no_kernel, numbers, shape_of};
use crate::datum::array_type;
use stepdown_ir::ops::lite::{Blocks, BlocksKind, Resize, ResizeKind};
use stepdown_ir::{Elem, Error, Result, Tensor};
use stepdown_kernels::{self as kernels, Arith, Array};

/// One result of a resize along one axis: `low`, moved by `share` of the way to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    pub low: usize,
    pub high: usize,
    pub share: f32,
}

/// What `op` reads to make `to` elements of `from`. It computes in f32, as the runtime does.
pub fn resize_taps(op: &Resize, from: usize, to: usize) -> Vec<Tap> {
    let ends = usize::from(op.align_corners && to > 1);
    let (scale, offset) =
        ((from - ends) as f32 / (to - ends) as f32, if op.half_pixel_centers { 0.5 } else { 0.0 });
    let inside = |position: f32| (position as usize).min(from - 1);
    let tap = |index: usize| {
        let centre = (index as f32 + offset) * scale;
        if op.kind == ResizeKind::Nearest {
            let low = inside(if op.align_corners { centre.round() } else { centre });
            return Tap { low, high: low, share: 0.0 };
        }
        let position = (centre - offset).max(0.0);
        Tap { low: inside(position), high: inside(position.ceil()), share: position.fract() }
    };
    (0..to).map(tap).collect()
}

/// The positions `rows` of one axis.
pub fn rows_of(input: &Array, axis: usize, rows: &[usize]) -> Array {
    let mut shape = input.shape().to_vec();
    let (outer, inner) = (shape[..axis].iter().product::<usize>(), shape[axis + 1..].iter().product());
    let table = input.clone().reshaped(&[outer, shape[axis], inner]);
    let start = |block: usize, axis: usize| [block / rows.len(), rows[block % rows.len()], 0][axis];
    shape[axis] = rows.len();
    kernels::take(&table, &[1, 1, inner], outer * rows.len(), &start).reshaped(shape).into()
}

fn image(input: &Array) -> Result<[usize; 4]> {
    input.shape().try_into().map_err(|_| Error::input(format!("{} must have rank 4", array_type(input))))
}

pub fn resize(op: &Resize, [mut input, size]: [Array; 2]) -> Result<Array> {
    let ([batch, height, width, channels], size) = (image(&input)?, numbers(&size)?);
    ensure!(size.len() == 2 && size.iter().all(|&size| size > 0), "{size:?} is not the size of an image");
    ensure!(height > 0 && width > 0, "an empty image cannot be resized");
    ensure!(
        op.kind == ResizeKind::Nearest || !(op.align_corners && op.half_pixel_centers),
        "it takes aligned corners or half-pixel centres, not both"
    );
    if op.kind == ResizeKind::Bilinear && input.elem() != Elem::F32 {
        return Err(no_kernel(input.elem()));
    }
    let shape = shape_of(&[batch as i64, size[0], size[1], channels as i64], input.elem())?;
    for axis in [2, 1] {
        let taps = resize_taps(op, input.shape()[axis], shape[axis]);
        let read = |end: fn(&Tap) -> usize| rows_of(&input, axis, &taps.iter().map(end).collect::<Vec<_>>());
        input = if op.kind == ResizeKind::Nearest {
            read(|tap| tap.low)
        } else {
            let shares = taps.iter().map(|tap| f64::from(tap.share));
            let shares = Tensor::from_scalars(Elem::F32, &[shape[axis], 1, 1][..4 - axis], shares);
            let low = read(|tap| tap.low);
            let rise = kernels::arith(Arith::Sub, read(|tap| tap.high), low.clone());
            kernels::arith(Arith::Add, low, kernels::arith(Arith::Mul, rise, shares.into()))
        };
    }
    Ok(input)
}

/// In the channels, the row and the column within a block come before the channel.
pub fn blocks(op: &Blocks, [input]: [Array; 1]) -> Result<Array> {
    let [batch, height, width, channels] = image(&input)?;
    let unfit = || Error::input(format!("blocks of {} do not fit {}", op.block_size, array_type(&input)));
    let size = usize::try_from(op.block_size).ok().filter(|size| (1..1 << 15).contains(size));
    let size = size.ok_or_else(unfit)?;
    let (split, result) = match op.kind {
        BlocksKind::DepthToSpace if channels.is_multiple_of(size * size) => {
            let depth = channels / (size * size);
            ([batch, height, width, size, size, depth], [batch, height * size, width * size, depth])
        }
        BlocksKind::SpaceToDepth if height.is_multiple_of(size) && width.is_multiple_of(size) => {
            let (rows, columns) = (height / size, width / size);
            ([batch, rows, size, columns, size, channels], [batch, rows, columns, channels * size * size])
        }
        _ => return Err(unfit()),
    };
    Ok(input.reshaped(&split).transposed(&[0, 1, 3, 2, 4, 5]).reshaped(&result))
}
