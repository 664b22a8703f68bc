//! How much arithmetic an op does.

use stepdown_ir::ops::lite::Code;
use stepdown_ir::{Dim, Node, Op, OpTag, Value};

/// The arithmetic operations of `node`, without those in its regions and callee. A multiply-add is
/// two; moving data is none; a size that is not constant counts as 1.
pub fn operation_count(node: Node) -> u64 {
    let shape = |value: Value| {
        let dims = node.view.full_type(value).as_tensor().map_or(&[][..], |ty| ty.dims());
        dims.iter().map(|dim: &Dim| dim.size().unwrap_or(1)).collect::<Vec<_>>()
    };
    let operands: Vec<Vec<usize>> = node.operands().into_iter().map(shape).collect();
    let operands: Vec<&[usize]> = operands.iter().map(Vec::as_slice).collect();
    node.results().next().map_or(0, |result| operations(node.op, &operands, &shape(result)))
}

pub fn elements(shape: &[usize]) -> u64 {
    shape.iter().fold(1, |count, &size| count.saturating_mul(size as u64))
}

pub fn is_product(op: &Op) -> bool {
    use OpTag::*;
    matches!(
        op.tag(),
        DotGeneral
            | Convolution
            | LiteConv2d
            | LiteDepthwiseConv2d
            | LiteTransposeConv
            | LiteConv3d
            | LiteFullyConnected
            | LiteBatchMatmul
    )
}

pub fn operations(op: &Op, operands: &[&[usize]], result: &[usize]) -> u64 {
    let operand = |index: usize| operands.get(index).copied().unwrap_or(&[]);
    let size = |index: usize, axis: usize| operand(index).get(axis).map_or(1, |&size| size as u64);
    let from_end = |index: usize, back: usize| size(index, operand(index).len().wrapping_sub(back));
    let per_output_of_filter = |axis: usize| 2 * elements(operand(1)) / size(1, axis).max(1);
    let (input, output) = (elements(operand(0)), elements(result));
    let (count, each) = match op {
        Op::DotGeneral(dot) => {
            (output, 2 * dot.lhs_contracting_dimensions.iter().map(|&axis| size(0, axis)).product::<u64>())
        }
        Op::Convolution(conv) => (output, per_output_of_filter(conv.kernel_output_feature_dimension)),
        Op::DynamicConv(op) => (output, per_output_of_filter(op.convolution.kernel_output_feature_dimension)),
        Op::LiteConv2d(_) | Op::LiteFullyConnected(_) => (output, per_output_of_filter(0)),
        Op::LiteDepthwiseConv2d(_) => (output, per_output_of_filter(3)),
        Op::LiteConv3d(_) => (output, per_output_of_filter(4)),
        Op::LiteTransposeConv(_) => (elements(operand(2)), per_output_of_filter(3)),
        Op::LiteBatchMatmul(op) => (output, 2 * from_end(0, if op.adj_x { 2 } else { 1 })),
        Op::LitePool2d(op) => (output, op.filter_height.saturating_mul(op.filter_width).unsigned_abs()),
        Op::ReduceWindow(op) => {
            (output, op.window_dimensions.iter().fold(1u64, |n, &size| n.saturating_mul(size as u64)))
        }
        Op::SelectAndScatter(op) => (
            elements(operand(1)),
            op.window_dimensions.iter().fold(1u64, |n, &size| n.saturating_mul(size as u64)),
        ),
        Op::Cholesky(_) => (input, from_end(0, 1) / 3 + 1),
        Op::TriangularSolve(_) => (output, from_end(0, 1)),
        Op::Fft(_) => (input, 5 * u64::from(from_end(0, 1).max(2).ilog2())),
        Op::Scatter(_) => (elements(operand(operands.len().saturating_sub(1))), 1),
        Op::Softmax(_) | Op::LiteSoftmax(_) | Op::BatchNorm(_) => (input, 5),
        Op::Reduce(_) | Op::Sort(_) | Op::TopK(_) | Op::LiteReducer(_) | Op::LiteArgReducer(_) => (input, 1),
        Op::LiteResize(op) if op.kind == stepdown_ir::ops::lite::ResizeKind::Bilinear => (output, 9),
        Op::LiteBuiltin(op) if moves_data(op.kind) => (0, 0),
        _ => {
            use OpTag::*;
            let elementwise = matches!(
                op.tag(),
                Unary
                    | Binary
                    | Compare
                    | Select
                    | Clamp
                    | Convert
                    | ReducePrecision
                    | Fma
                    | Map
                    | RngBitGenerator
                    | LiteBuiltin
                    | LiteArithmetic
                    | LiteCumsum
                    | LiteGelu
                    | LiteLeakyRelu
            );
            (output, elementwise.into())
        }
    };
    count.saturating_mul(each)
}

fn moves_data(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        Bitcast
            | BroadcastTo
            | Dilate
            | DynamicUpdateSlice
            | EmbeddingLookup
            | Fill
            | GatherNd
            | Pad
            | PadV2
            | Reshape
            | ReverseV2
            | Slice
            | Transpose
    )
}
