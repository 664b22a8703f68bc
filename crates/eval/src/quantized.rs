//! Ops on quantized tensors: the float op on the numbers that they stand for, rounded once at the end.
//!
//! That is StableHLO's definition. LiteRT's kernels sum integers and then scale the sum, which differs
//! only where a result lies within float rounding of a tie.

use crate::datum::{Datum, integers};
use stepdown_ir::ops::lite::Code;
use stepdown_ir::ops::{Grid, GridKind};
use stepdown_ir::{Elem, Node, Op, OpTag, Quant, Recipe, Value, View, Weight};
use stepdown_kernels::{Array, dequantize, quantize, round_rows};

pub fn grid(op: &Grid, input: Array) -> Array {
    match op.kind {
        GridKind::Quantize => quantize(input, &op.grid),
        GridKind::Dequantize => dequantize(input, &op.grid),
        GridKind::FakeQuantize => dequantize(quantize(input, &op.grid), &op.grid),
    }
}

pub fn quant_of<'g>(view: View<'g>, value: Value) -> Option<&'g Quant> {
    view.full_type(value).as_tensor()?.quant()
}

/// The numbers that `array`, the contents of `value`, stands for.
pub fn real(view: View, value: Value, array: Array) -> Array {
    match quant_of(view, value) {
        Some(quant) => dequantize(array, quant),
        None => array,
    }
}

/// Whether `op` passes on elements of one operand, which LiteRT does without a look at their parameters.
fn only_moves(op: &Op) -> bool {
    use OpTag::*;
    match op {
        Op::LiteBuiltin(op) => {
            matches!(
                op.kind,
                Code::Reshape | Code::Transpose | Code::Slice | Code::GatherNd | Code::BroadcastTo
            )
        }
        _ => matches!(
            op.tag(),
            LiteGather | LiteStridedSlice | LiteSplit | LiteSplitV | LiteShape | BitcastConvert
        ),
    }
}

/// Whether `node` computes with the numbers that its tensors stand for. Regions do that for their op.
pub fn is_in_reals(node: Node) -> bool {
    node.is_quantized() && node.regions().len() == 0 && !only_moves(node.op) && !is_lookup(node.op)
}

/// A weight stays a recipe, so that a loop dequantizes it once.
pub fn real_operands(node: Node, operands: Vec<Datum>) -> Vec<Datum> {
    let real = |(value, datum)| match (quant_of(node.view, value), datum) {
        // The integer kernel saturates at zero, where the float one gives NaN.
        (Some(grid), Datum::Array(array)) if node.name() == "tfl.rsqrt" => {
            Datum::Array(stepdown_kernels::clamp(dequantize(array, grid), f32::MIN_POSITIVE, f32::INFINITY))
        }
        (Some(grid), Datum::Array(array)) => Datum::Array(dequantize(array, grid)),
        (Some(grid), Datum::Weight(weight)) => {
            let (op, shape) =
                (Grid { kind: GridKind::Dequantize, grid: grid.clone() }.into(), weight.shape().to_vec());
            Datum::Weight(Weight::new(Elem::F32, shape, Recipe::Derived { op, inputs: vec![weight] }))
        }
        (_, datum) => datum,
    };
    node.inputs().zip(operands).map(real).collect()
}

fn is_lookup(op: &Op) -> bool {
    matches!(op, Op::LiteBuiltin(op) if op.kind == Code::EmbeddingLookup)
}

/// The grid of the rows that `node` looks up, if it makes floats of a quantized table.
pub fn row_grid(node: Node, operands: &[Array]) -> Option<Quant> {
    let [rows, table] = operands else { return None };
    let grid =
        quant_of(node.view, node.operand(1)).filter(|_| is_lookup(node.op) && node.ty().elem == Elem::F32)?;
    let along = grid.grid(table.shape());
    if along.first().is_none_or(|&count| count == 1) {
        return Some(grid.clone());
    }
    // A row that is out of range fails the lookup itself.
    let each = grid.scales.len() / along[0];
    let picks = integers(rows).into_iter().map(|row| row.clamp(0, along[0] as i64 - 1) as usize * each);
    let (scales, zero_points): (Vec<f32>, Vec<i64>) =
        picks.flat_map(|first| first..first + each).map(|at| (grid.scales[at], grid.zero_points[at])).unzip();
    Some(Quant { scales: scales.into(), zero_points: zero_points.into(), ..grid.clone() })
}

/// A LiteRT layer with float activations and quantized weights rounds its input to 8 bits as it runs:
/// each row of a product, and each image of a convolution, over its own range.
pub fn round_hybrid_input(node: Node, operands: &mut [Array]) {
    let row = |index: usize| operands[index].shape().last().copied().unwrap_or(1);
    let image = |index: usize| operands[index].shape().iter().skip(1).product();
    let (position, length) = match node.op {
        Op::LiteFullyConnected(_) => (0, row(1)),
        Op::LiteBatchMatmul(_) => (0, row(0)),
        Op::LiteConv2d(_) | Op::LiteDepthwiseConv2d(_) => (0, image(0)),
        Op::LiteTransposeConv(_) => (2, image(2)),
        _ => return,
    };
    let is_quantized = |index| quant_of(node.view, node.operand(index)).is_some();
    if is_quantized(1) && !is_quantized(position) && operands[position].elem() == Elem::F32 {
        operands[position] = round_rows(operands[position].clone(), length);
    }
}
