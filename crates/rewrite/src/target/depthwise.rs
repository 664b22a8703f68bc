//! Large depthwise filters, which XNNPACK runs as a grouped convolution, several times slower than small ones.

use crate::fuse::weights::Layer;
use crate::layout::shuffle::typical_count;
use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    split_large_depthwise,
    Rounding,
    "A depthwise filter of more than 25 taps is the sum of a few that XNNPACK has a kernel for."
)];

const MAX_TAPS: usize = 25;
const MAX_PIECES: usize = 8;
/// It adds operators, so the result must have this many elements.
const MIN_ELEMENTS: u64 = 4096;

/// Evenly spaced rows of a filter. They lie evenly around its middle too, so SAME pads them as it does the whole.
struct Piece {
    first: usize,
    count: usize,
    step: usize,
}

/// Shares `rows` out among pieces of at most `most`, which is 2 or more.
fn pieces(mut rows: usize, most: usize) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while rows > most && (rows.is_multiple_of(2) || rows.div_ceil(2) > most) {
        pieces.push(Piece { first: pieces.len(), count: 2, step: rows - 1 });
        rows -= 2;
    }
    let (first, step) = (pieces.len(), rows.div_ceil(most));
    pieces.extend((0..step).map(|skip| Piece {
        first: first + skip,
        count: (rows - skip).div_ceil(step),
        step,
    }));
    pieces
}

fn split_large_depthwise(graph: View, conv: Node<lite::DepthwiseConv2d>) -> Outcome {
    let shape = graph.constant(conv.filter()).matched()?.shape();
    let axis = if shape[1] >= shape[2] { 1 } else { 2 };
    let (rows, columns) = (shape[axis], shape[3 - axis]);
    (rows * columns > MAX_TAPS && 2 * columns <= MAX_TAPS && rows <= MAX_PIECES * MAX_TAPS).matched()?;
    (conv.depth_multiplier == 1 && typical_count(conv.ty().dims()) >= MIN_ELEMENTS).matched()?;
    (!Layer::giving(graph, conv.result())?.arrived_quantized()).matched()?;
    let pieces = pieces(rows, MAX_TAPS / columns);
    require!(pieces.len() <= MAX_PIECES, "it would become {} filters", pieces.len());

    let edit = Edit::at(conv);
    let [x, filter, mut bias] = edit.operands()[..] else { return Err(Skip::NoMatch) };
    let (stride, dilation) = if axis == 1 {
        (conv.stride_h, conv.dilation_h_factor)
    } else {
        (conv.stride_w, conv.dilation_w_factor)
    };
    let mut sum = None;
    for Piece { first, count, step } in pieces {
        let margin = first as i64 * dilation;
        let input = if conv.padding == lite::Padding::Valid {
            x.slice(axis, margin, x.dim(axis) - 2 * margin)
        } else {
            // A piece lacks as much padding as it lacks rows, unless there is not that much.
            let reach = (conv.ty().dim(axis) - 1) * stride + (rows as i64 - 1) * dilation + 1;
            reach.surely_at_least(x.dim(axis) + 2 * margin).matched()?;
            x
        };
        let mut op = conv.op.clone();
        *(if axis == 1 { &mut op.dilation_h_factor } else { &mut op.dilation_w_factor }) *= step as i64;
        let operands = [input, filter.stride(axis, first, count, step as i64), bias];
        let part = edit.kernel(op, &operands, conv.ty().clone());
        sum = Some(sum.map_or(part, |sum| sum + part));
        bias = edit.filled(&bias.ty(), 0);
    }
    edit.replace(sum.matched()?)
}
