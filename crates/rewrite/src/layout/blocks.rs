//! Pixel shuffles, which exchange blocks of an image for channels.

use super::shuffle::{Chain, Shuffle};
use crate::prelude::*;
use lite::BlocksKind;

pub const RULES: &[Rule] = &[rule!(
    recognize_pixel_shuffle,
    Exact,
    "Spreading channels over blocks of pixels is a DEPTH_TO_SPACE, and the reverse a SPACE_TO_DEPTH."
)];

/// From a `deep` image to a `wide` one. In the channels, the place in a block comes first or last.
fn spreading(deep: &[Dim], wide: &[Dim], size: Dim, place_first: bool) -> Option<Shuffle> {
    let (factors, permutation) = match place_first {
        true => ([size, size, wide[3]], [0, 1, 3, 2, 4, 5]),
        false => ([wide[3], size, size], [0, 1, 4, 2, 5, 3]),
    };
    Some(
        Shuffle::identity(deep)
            .reshape(&[&deep[..3], &factors].concat())
            .transpose(&permutation)?
            .reshape(wide),
    )
}

fn recognize_pixel_shuffle(graph: View, last: Node) -> Outcome {
    let chain =
        Chain::ending_in(last).filter(|chain| chain.length > 1 && chain.shuffle.transposes()).matched()?;
    (chain.shuffle.from.len() == 4 && chain.shuffle.to.len() == 4 && last.ty().elem == Elem::F32)
        .matched()?;
    let (kind, spread) =
        match chain.shuffle.to[3].size().matched()? < chain.shuffle.from[3].size().matched()? {
            true => (BlocksKind::DepthToSpace, chain.shuffle.clone()),
            false => (BlocksKind::SpaceToDepth, chain.shuffle.inverse()),
        };
    let (deep, wide) = (&spread.from, &spread.to);
    let block_size = wide[1].floor_div(deep[1]).constant().filter(|&size| size > 1).matched()?;
    let size = Dim::new(block_size);
    (wide[..3] == [deep[0], deep[1] * size, deep[2] * size]).matched()?;

    let edit = Edit::at(last);
    let mut input = edit.of(chain.input);
    if spreading(deep, wide, size, true).as_ref() != Some(&spread) {
        (kind == BlocksKind::DepthToSpace && spreading(deep, wide, size, false).as_ref() == Some(&spread))
            .matched()?;
        // PyTorch's order of the channels is put right in the convolution that makes them.
        let conv = graph.private_def::<lite::Conv2d>(chain.input).filter(|conv| {
            let filter = graph.constant(conv.filter()).filter(|_| graph.constant(conv.bias()).is_some());
            filter.is_some_and(|filter| graph.ty(conv.input()).dim(3) == filter.ty().dim(3))
        });
        let conv = conv.ok_or_else(|| Skip::refused("its channels are in another order than LiteRT's"))?;
        let reordered = |value: Value| {
            let (weight, rest) = (edit.of(value), product(&graph.ty(value).dims()[1..]));
            weight.reshape([wide[3], size * size, rest]).transpose(&[1, 0, 2]).reshape(weight.dims())
        };
        let operands = [edit.of(conv.input()), reordered(conv.filter()), reordered(conv.bias())];
        input = edit.kernel(conv.op.clone(), &operands, conv.ty().clone());
    }
    edit.replace(edit.kernel(lite::Blocks { kind, block_size }, &[input], last.ty().clone()))
}
