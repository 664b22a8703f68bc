//! LiteRT's GPU delegate. An operator that it takes and then computes wrongly counts as one it does not take.

use super::{NO_KERNEL, Operator, Verdict, require};
use stepdown_ir::ops::lite::MirrorMode;
use stepdown_ir::{Elem, Node, Op};

const BINARY: &str = "ADD SUB MUL DIV FLOOR_DIV FLOOR_MOD MAXIMUM MINIMUM RIGHT_SHIFT EQUAL NOT_EQUAL LESS LESS_EQUAL \
    GREATER GREATER_EQUAL LOGICAL_AND LOGICAL_OR POW SQUARED_DIFFERENCE ATAN2";
const FLOAT_OR_INTEGER: &str = "ADD SUB MUL DIV FLOOR_DIV FLOOR_MOD MAXIMUM MINIMUM ABS NEG SIGN RIGHT_SHIFT EQUAL \
    NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL LOGICAL_AND LOGICAL_OR LOGICAL_NOT SELECT_V2 CAST BITCAST SUM \
    REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL ARG_MAX RESHAPE TRANSPOSE CONCATENATION REVERSE_V2 SLICE \
    STRIDED_SLICE PAD PADV2 GATHER DYNAMIC_UPDATE_SLICE";
/// Quantized tensors are computed as floats.
const FLOAT: &str = "CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV FULLY_CONNECTED BATCH_MATMUL AVERAGE_POOL_2D MAX_POOL_2D \
    SOFTMAX MEAN CUMSUM TOPK_V2 POW SQUARED_DIFFERENCE ATAN2 SQUARE CEIL FLOOR ROUND COS SIN EXP TANH LOG SQRT RSQRT \
    LOGISTIC GELU ELU HARD_SWISH LEAKY_RELU PRELU RELU RELU6 RELU_N1_TO_1 EMBEDDING_LOOKUP DEPTH_TO_SPACE \
    SPACE_TO_DEPTH MIRROR_PAD SPLIT SPLIT_V RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR QUANTIZE DEQUANTIZE";
pub const MAX_RANK: usize = 4;

/// The one rank, or the least, at which the delegate computes an operator correctly.
pub fn ranks(op: &Op) -> std::ops::RangeInclusive<usize> {
    match op.name() {
        "tfl.cumsum" | "tfl.pad" | "tfl.padv2" | "tfl.mirror_pad" | "tfl.dynamic_update_slice" => 4..=4,
        "tfl.softmax" | "tfl.fully_connected" | "tfl.transpose" => 2..=4,
        _ => 0..=MAX_RANK,
    }
}

/// The delegate reads a constant of two or three axes as if it had no batch, whatever the op's result has.
pub fn misreads_constant(node: Node) -> bool {
    let is_misread = |input| {
        let ty = node.view.ty(input);
        node.view.constant(input).is_some()
            && matches!(ty.rank(), 2 | 3)
            && ty.rank() == node.ty().rank()
            && ty.dim(0) != 1
    };
    node.inputs().len() == 2 && node.inputs().any(is_misread)
}

pub fn takes(node: Node) -> Verdict {
    let op = Operator::new(node);
    require(op.is(FLOAT_OR_INTEGER) || op.is(FLOAT), NO_KERNEL)?;
    let computed =
        (0..node.inputs().len()).filter(|&index| !op.is_constant(index)).map(|index| op.operand(index));
    for ty in computed.chain([node.ty()]) {
        op.require_type(
            ty.elem,
            matches!(ty.elem, Elem::F32 | Elem::I32 | Elem::Bool) || ty.quant().is_some(),
        )?;
    }
    let data = op.data();
    op.require_type(data.elem, data.elem.is_float() || data.quant().is_some() || op.is(FLOAT_OR_INTEGER))?;
    op.require_rank(MAX_RANK).and(op.require_static())?;
    if op.is("DEQUANTIZE") {
        return Ok(());
    }
    require(!op.is_constant_from(0), "all its operands are constant")?;
    if !ranks(node.op).contains(&data.rank()) {
        return Err(format!("it is not computed correctly with {} axes", data.rank()));
    }
    let fits = |index: usize| {
        op.operand(index).count() == 1 && op.operand(index).rank() < 2
            || op.operand(index).dims() == node.ty().dims()
    };
    let batch = |index: usize| op.operand(index).dims().split_last_chunk::<2>().map(|(batch, _)| batch);
    match node.op {
        Op::LiteGather(gather) => {
            require(op.operand(1).rank() == 1 && gather.batch_dims == 0, "its indices are not one vector")
        }
        Op::LiteBatchMatmul(_) => require(batch(0) == batch(1), "it broadcasts its batch")
            .and(require(!op.is_constant(0), "its left operand is constant")),
        Op::LiteCumsum(sum) => {
            require(!sum.reverse && !sum.exclusive, "it is computed only forwards and inclusive")
        }
        Op::LiteArgReducer(_) => {
            let axis = node.view.splat(node.operand(1)).map(|axis| axis.to_i128() + 1);
            require(
                ![Some(0), Some(data.rank() as i128)].contains(&axis),
                "it is not computed correctly along the last axis",
            )
        }
        Op::LiteDepthwiseConv2d(conv) => require(
            op.is_constant(1) || conv.depth_multiplier == 1,
            "it multiplies channels with a computed filter",
        ),
        _ if op.is(BINARY) => require(
            !misreads_constant(node),
            "a constant with a batch is not read correctly",
        )
        .and(require(node.operand(0) != node.operand(1) || op.is("ADD MUL"), "it takes one tensor twice")),
        Op::LiteMirrorPad(pad) => require(pad.mode == MirrorMode::Reflect, "it repeats the edge"),
        Op::LiteTransposeConv(_) => require(op.is_constant(1), "its filter is not constant"),
        _ if op.is("DYNAMIC_UPDATE_SLICE") => require(!op.is_constant(2), "its starts are constant"),
        _ if op.is("TOPK_V2") => Err("it is not computed correctly for most shapes".into()),
        _ if op.is("SELECT_V2") => require(fits(1) && fits(2), "it broadcasts a choice"),
        _ if op.is("PRELU EMBEDDING_LOOKUP") => require(op.is_constant(1), "its weights are not constant"),
        _ if op.is("PAD PADV2 SLICE STRIDED_SLICE RESHAPE") => {
            require(op.is_constant_from(1), "its sizes or its filler are computed at run time")
        }
        _ => Ok(()),
    }
}
