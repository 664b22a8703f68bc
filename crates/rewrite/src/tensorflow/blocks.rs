//! Moving blocks of pixels into the channels or the batch, and back.

use super::prelude::*;

pub const RULES: &[Rule] = &[tf_rule!(
    lower_tf_blocks,
    "Moving blocks between axes is a transpose between reshapes.",
    "BatchToSpace BatchToSpaceND DepthToSpace SpaceToBatch SpaceToBatchND SpaceToDepth"
)];

fn shuffle_depth<'e>(op: &Operator<'e>) -> Result<Val<'e>, Skip> {
    let (block, (channels, _)) = (Dim::new(op.positive("block_size", 0)?), channel_axes(op, 4)?);
    let x = op.ranked(0, 4..=4)?.move_axis(channels, 3);
    let (n, h, w, c) = (x.dim(0), x.dim(1), x.dim(2), x.dim(3));
    let y =
        match op.kind {
            "SpaceToDepth" => x
                .reshape([n, h.floor_div(block), block, w.floor_div(block), block, c])
                .regroup(&[&[0], &[1], &[3], &[2, 4, 5]]),
            _ => x.reshape([n, h, w, block, block, c.floor_div(block * block)]).regroup(&[
                &[0],
                &[1, 3],
                &[2, 4],
                &[5],
            ]),
        };
    Ok(y.move_axis(3, channels))
}

fn lower_tf_blocks<'e>(op: &Operator<'e>) -> Lowered<'e> {
    if op.kind.contains("Depth") {
        return Ok(vec![shuffle_depth(op)?]);
    }
    let (block, edges) = match op.kind.ends_with("ND") {
        true => (op.required_sizes(1, "block_shape")?, 2),
        false => (vec![op.positive("block_size", 0)?.into(); 2], 1),
    };
    valid(block.iter().all(|size| size.surely_at_least(Dim::ONE)), "its blocks must not be empty")?;
    let (count, x) = (block.len(), op.ranked(0, block.len() + 1..)?);
    let (edges, rest) = (pairs_at(op, edges, "paddings", count)?, &x.dims()[count + 1..]);
    // From [batch, (blocks, within a block)…, rest…] to [within a block…, batch, blocks…, rest…].
    let order: Axes = (1..=count)
        .map(|axis| 2 * axis)
        .chain([0])
        .chain((0..count).map(|axis| 2 * axis + 1))
        .chain(2 * count + 1..x.rank() + count)
        .collect();
    if op.kind.starts_with("Space") {
        let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
        amounts[1..=count].copy_from_slice(&edges);
        let x = pad_constant(x, x.number(0), &amounts);
        let blocks: Vec<Dim> = (0..count).map(|axis| x.dim(axis + 1).floor_div(block[axis])).collect();
        let split: Vec<Dim> = blocks.iter().zip(&block).flat_map(|(&a, &b)| [a, b]).collect();
        let moved = x.reshape([&[x.dim(0)], &split[..], rest].concat()).transpose(&order);
        return Ok(vec![moved.reshape([&[x.dim(0) * product(&block)], &blocks[..], rest].concat())]);
    }
    let batch = x.dim(0).floor_div(product(&block));
    let whole: Vec<Dim> = (0..count).map(|axis| x.dim(axis + 1) * block[axis]).collect();
    let moved = x.reshape([&block[..], &[batch], &x.dims()[1..]].concat()).transpose(&sorting(&order));
    let crop = |y: Val<'e>, axis: usize| {
        y.slice(axis + 1, edges[axis].0, whole[axis] - edges[axis].0 - edges[axis].1)
    };
    Ok(vec![(0..count).fold(moved.reshape([&[batch], &whole[..], rest].concat()), crop)])
}
