//! Giving each op a number of axes that the GPU delegate takes.

use crate::layout::form::Form;
use crate::layout::passage::passage;
use crate::layout::shuffle::{Move, Shuffle};
use crate::legalize::ranks::by_axis;
use crate::prelude::*;
use stepdown_tflite::runtimes::gpu::{self, MAX_RANK};

pub const RULES: &[Rule] = &[
    rule!(
        fit_gpu_rank,
        Rounding,
        "An op with too many axes for the GPU merges some, and one with too few gains some."
    ),
    rule!(split_gpu_transpose, Exact, "Any transpose is a few transposes of four axes."),
    rule!(align_gpu_operands, Exact, "On the GPU, operands that broadcast have the same number of axes."),
];

fn fit_gpu_rank(graph: View, node: Node) -> Outcome {
    let (passage, rank) = (passage(node).matched()?, node.ty().rank());
    let is_binary = passage.operands.len() == 2 && passage.along.is_empty();
    let needs_all = node.tag() == OpTag::Pad || is_binary && gpu::misreads_constant(node);
    let least = if needs_all { MAX_RANK } else { *gpu::ranks(node.op).start() };
    (!(least..=MAX_RANK).contains(&rank)).matched()?;
    let mut lengths = [vec![0; least.saturating_sub(rank)], vec![1; rank]].concat();
    while lengths.len() > MAX_RANK {
        let merged =
            |at: usize| [&lengths[..at], &[lengths[at] + lengths[at + 1]], &lengths[at + 2..]].concat();
        match (0..lengths.len() - 1).map(merged).find(|lengths| Form::merging(lengths).suits(node, &passage))
        {
            Some(fewer) => lengths = fewer,
            None => return by_axis(node),
        }
    }

    let (edit, form) = (Edit::at(node), Form::merging(&lengths));
    let mut operands = edit.operands();
    for (index, axes) in &passage.operands {
        let shuffle = form.of_operand(axes).shuffle(graph.ty(node.operand(*index)).dims()).matched()?;
        operands[*index] = shuffle.apply(operands[*index]);
    }
    edit.replace(form.rebuild(node, &passage, operands).reshape(node.ty().dims().to_vec()))
}

fn split_gpu_transpose(graph: View, transpose: Node<Transpose>) -> Outcome {
    (transpose.permutation.len() > MAX_RANK).matched()?;
    let shuffle =
        Shuffle::identity(graph.ty(transpose.input()).dims()).transpose(&transpose.permutation).matched()?;
    let edit = Edit::at(transpose);
    let (mut x, mut wanted) = (edit.of(transpose.input()), Axes::new());
    for step in shuffle.moves() {
        match step {
            Move::Reshape(dims) if wanted.is_empty() => x = x.reshape(dims),
            Move::Reshape(_) => {}
            Move::Transpose(permutation) => wanted = permutation,
        }
    }
    let (dims, mut order): (_, Axes) = (x.dims(), (0..wanted.len()).collect());
    if wanted.len() <= MAX_RANK {
        return edit.replace(x.transpose(&wanted).reshape(transpose.ty().dims().to_vec()));
    }
    // Each step brings the next axes that belong together to just behind those that are in place.
    while let Some(next) = (0..order.len()).find(|&at| order[at] != wanted[at]) {
        let start = order.iter().position(|&axis| axis == wanted[next]).matched()?;
        let end = start + order[start..].iter().zip(&wanted[next..]).take_while(|(a, b)| a == b).count();
        let blocks = [&order[..next], &order[next..start], &order[start..end], &order[end..]];
        x = x.reshape(blocks.map(|block| product(&permuted(&dims, block)))).transpose(&[0, 2, 1, 3]);
        order[next..end].rotate_left(start - next);
    }
    edit.replace(x.reshape(transpose.ty().dims().to_vec()))
}

// The delegate places a tensor's axes by its rank alone, so only a scalar or a constant vector may have fewer.
fn align_gpu_operands(graph: View, node: Node) -> Outcome {
    is_elementwise(node.op).matched()?;
    let rank = node.ty().rank();
    let is_aligned = |input: Value| match graph.ty(input).rank() {
        0 | 1 => graph.constant(input).is_some() || graph.ty(input).rank() == rank,
        own => own == rank,
    };
    (!node.inputs().all(is_aligned)).matched()?;
    let edit = Edit::at(node);
    let aligned =
        |input: Value| if is_aligned(input) { edit.of(input) } else { edit.of(input).with_rank(rank) };
    edit.replace(edit.like_root(&node.inputs().map(aligned).collect::<Vec<_>>()))
}
