//! Absorbing transposes into BATCH_MATMUL, which can read either operand transposed and take them in either order.

use super::shuffle::{Chain, Shuffle, is_port, typical_count};
use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    orient_matmul,
    Rounding,
    "A product is turned whichever way leaves the least to transpose before and after it."
)];

fn flipped(shuffle: &Shuffle) -> Option<Shuffle> {
    let rank = shuffle.to.len();
    let mut permutation: Axes = (0..rank).collect();
    permutation.swap(rank.checked_sub(2)?, rank - 1);
    shuffle.clone().transpose(&permutation)
}

/// A tensor next to the product, and what lies between them.
struct Side {
    far: Value,
    /// From the far tensor to the product's, as it is and with its last two axes exchanged.
    ways: [Shuffle; 2],
    costs: [u64; 2],
}

impl Side {
    fn new(graph: View, near: Value, chain: Option<Chain>, is_result: bool) -> Option<Side> {
        let (far, straight, cost) = match chain {
            Some(chain) if is_result => (chain.output(), chain.shuffle.inverse(), chain.cost),
            Some(chain) => (chain.input, chain.shuffle, chain.cost),
            None => (near, Shuffle::identity(graph.ty(near).dims()), 0),
        };
        let turned = flipped(&straight)?;
        let turned_cost = if is_result { turned.inverse() } else { turned.clone() }.cost(is_port(graph, far));
        Some(Side { far, ways: [straight, turned], costs: [cost, turned_cost] })
    }
}

// A · B = (Bᵀ · Aᵀ)ᵀ
fn orient_matmul(graph: View, matmul: Node<lite::BatchMatmul>) -> Outcome {
    (matmul.ty().quant().is_none() && matmul.lhs() != matmul.rhs()).matched()?;
    let operand = |value| Side::new(graph, value, graph.private_def(value).and_then(Chain::ending_in), false);
    let after = graph.sole_user(matmul.result()).and_then(Chain::around);
    let result = Side::new(graph, matmul.result(), after, true).matched()?;
    let sides = [operand(matmul.lhs()).matched()?, operand(matmul.rhs()).matched()?];
    let adjoint = [matmul.adj_x, matmul.adj_y];

    // Bit 0 and bit 1 turn an operand, and bit 2 exchanges the two.
    let bit = |way: usize, index: usize| way >> index & 1;
    let is_adjoint = |way: usize, side: usize| adjoint[side] ^ (bit(way, side) != bit(way, 2));
    let cost = |way: usize| {
        // XNNPACK transposes an adjoint left operand, where it packs the right one either way.
        let left = bit(way, 2);
        let hidden = if is_adjoint(way, left) { 2 * typical_count(&sides[left].ways[0].to) } else { 0 };
        sides[0].costs[bit(way, 0)] + sides[1].costs[bit(way, 1)] + result.costs[left] + hidden
    };
    let way = (0..8).min_by_key(|&way| cost(way)).filter(|&way| cost(way) < cost(0)).matched()?;

    let (edit, left) = (Edit::at(matmul), bit(way, 2));
    let read = |side: usize| match bit(way, side) {
        0 => edit.of(matmul.operand(side)),
        _ => sides[side].ways[1].apply(edit.of(sides[side].far)),
    };
    let op = lite::BatchMatmul { adj_x: is_adjoint(way, left), adj_y: is_adjoint(way, 1 - left) };
    let product =
        edit.kernel(op, &[read(left), read(1 - left)], matmul.ty().with_dims(result.ways[left].to.clone()));
    match left {
        0 => edit.replace(product),
        _ => edit.replace_values(&[(result.far, result.ways[1].inverse().apply(product))]),
    }
}
