//! Attention for a few queries, as in the last layer of a classifier, without projecting every key and value.

use super::weights::Layer;
use crate::layout::shuffle::{Chain, Shuffle};
use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    project_few_queries,
    Rounding,
    "For a few queries, it is cheaper to project them, and what they attend to, than all keys and values."
)];

/// It adds operators, so it must spare this many multiplications, and most of those there are.
const MIN_SAVING: usize = 1 << 16;

// q · (x Wᵀ + b)ᵀ  =>  (q W) · xᵀ + q · b        p · (x Wᵀ + b)  =>  (p · x) Wᵀ + sum(p) b
fn project_few_queries(graph: View, matmul: Node<lite::BatchMatmul>) -> Outcome {
    let chain = graph.private_def(matmul.rhs()).and_then(Chain::ending_in).matched()?;
    let dense = graph.private_def::<lite::FullyConnected>(chain.input).filter(|_| !matmul.adj_x).matched()?;
    let layer = Layer::giving(graph, chain.input)?;
    layer.own_weights().and((!layer.arrived_quantized()).matched())?;
    let (outer, &[length, depth]) = chain.shuffle.to.split_last_chunk::<2>().matched()?;
    let (own_outer, &[queries, _]) = graph.ty(matmul.lhs()).dims().split_last_chunk::<2>().matched()?;
    let &[outputs, inputs] = graph.ty(dense.weights()).dims() else { return Err(Skip::NoMatch) };
    let heads = outputs.floor_div(depth);
    let batch = product(outer).floor_div(heads);
    (outer == own_outer && heads * depth == outputs && batch * heads == product(outer)).matched()?;
    let by_head = Shuffle::identity(&chain.shuffle.from)
        .reshape(&[batch, length, heads, depth])
        .transpose(&[0, 2, 1, 3]);
    (by_head.map(|shuffle| shuffle.reshape(&chain.shuffle.to)) == Some(chain.shuffle.clone())).matched()?;
    let before = (length * outputs * inputs).size().matched()?;
    let after = (queries * (outputs + heads * length) * inputs).size().matched()?;
    (before >= after.saturating_mul(4).max(MIN_SAVING)).matched()?;

    let edit = Edit::at(matmul);
    let times = |a: Val<'_>, b: Val<'_>, adj_y: bool| {
        let mut dims = a.dims();
        dims[a.rank() - 1] = b.dim(b.rank() - if adj_y { 2 } else { 1 });
        edit.kernel(
            lite::BatchMatmul { adj_x: false, adj_y },
            &edit.all([a.id, b.id]),
            a.ty().with_dims(dims),
        )
    };
    let x = edit.of(dense.input()).reshape([batch, length, inputs]);
    let (weights, bias) =
        (edit.of(dense.weights()).reshape([heads, depth, inputs]), edit.of(dense.operand(2)));
    let (lhs, bias) = (edit.of(matmul.lhs()), bias.reshape([heads, Dim::ONE, depth]));
    let leading = if batch == 1 && outer.len() == 1 { vec![heads] } else { vec![batch, heads] };
    let per_head = |last: Dim| [&leading[..], &[queries, last]].concat();
    let (result, shift) = if matmul.adj_y {
        let q = lhs.reshape(per_head(depth));
        let projected = times(q, weights, false).reshape([batch, heads * queries, inputs]);
        (times(projected, x, true).reshape(per_head(length)), times(q, bias, true))
    } else {
        let attended =
            times(lhs.reshape([batch, heads * queries, length]), x, false).reshape(per_head(inputs));
        let ones = edit.filled(&bias.ty().with_dims([length, Dim::ONE]), 1);
        (times(attended, weights, true), times(lhs.reshape(per_head(length)), ones, false) * bias)
    };
    edit.replace((result + shift).reshape(matmul.ty().dims().to_vec()))
}
