//! XNNPACK, to which LiteRT hands what it can by default. The rest runs on slower built-in kernels.

use super::{NO_KERNEL, Operator, Verdict, require};
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::{Elem, Node, Op, Region};

/// In f32, and quantized to 8 bits.
const FLOAT_OR_QUANTIZED: &str = "ADD SUB MUL BATCH_MATMUL CONCATENATION CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV \
    FULLY_CONNECTED MAX_POOL_2D MEAN SUM REDUCE_MAX REDUCE_MIN PAD RESHAPE RESIZE_BILINEAR SLICE STRIDED_SLICE SPLIT \
    TRANSPOSE DEPTH_TO_SPACE SPACE_TO_DEPTH ELU LEAKY_RELU LOGISTIC TANH QUANTIZE DEQUANTIZE";
const FLOAT: &str = "DIV MAXIMUM MINIMUM SQUARED_DIFFERENCE PRELU AVERAGE_POOL_2D SOFTMAX ABS CEIL COS EXP FLOOR GELU \
    HARD_SWISH LOG NEG RELU RELU6 RELU_N1_TO_1 ROUND RSQRT SIN SQRT SQUARE";
pub const MAX_RANK: usize = 6;
pub const MAX_JOINED: usize = 5;
pub const MAX_SPLIT: usize = 4;

pub fn takes(node: Node) -> Verdict {
    let op = Operator::new(node);
    require(op.is(FLOAT_OR_QUANTIZED) || op.is(FLOAT), NO_KERNEL)?;
    if op.is("DEQUANTIZE") && op.is_constant(0) {
        return Ok(());
    }
    for ty in [op.data(), node.ty()] {
        let is_quantized = ty.quant().is_some() && matches!(ty.elem, Elem::I8 | Elem::U8);
        op.require_type(ty.elem, ty.elem == Elem::F32 || is_quantized && op.is(FLOAT_OR_QUANTIZED))?;
    }
    op.require_rank(MAX_RANK)?;
    let is_one =
        |index: usize| node.view.splat(node.operand(index)).is_some_and(|stride| stride.to_f64() == 1.0);
    match node.op {
        Op::LiteConcatenation(_) => {
            require(node.inputs().len() <= MAX_JOINED, "it joins more than 5 tensors")
        }
        Op::LiteSplit(_) => require(node.results().len() <= MAX_SPLIT, "it has more than 4 parts"),
        Op::LiteStridedSlice(_) => require(is_one(3) && op.is_constant_from(1), "it has a stride"),
        Op::LitePool2d(pool) => {
            let skips = pool.stride_h > pool.filter_height || pool.stride_w > pool.filter_width;
            require(!skips || op.is("AVERAGE_POOL_2D"), "its stride exceeds its window")
        }
        Op::LiteTransposeConv(_) => {
            require(op.is_constant(0) && op.is_constant(1), "its shape or its filter is not constant")
        }
        _ if op.is("CONV_2D DEPTHWISE_CONV_2D PRELU") => {
            require(op.is_constant_from(1), "its weights are not constant")
        }
        _ if op.is("MEAN SUM REDUCE_MAX REDUCE_MIN PAD RESHAPE RESIZE_BILINEAR SLICE TRANSPOSE") => {
            require(op.is_constant_from(1), "its sizes are computed at run time")
        }
        _ => Ok(()),
    }
}

/// Into how many parts the operators that XNNPACK takes fall. LiteRT runs all it can of one kind, then all
/// it can of the other, and so on.
pub fn partitions(region: Region) -> usize {
    let (mut turns, mut taken, mut first_kind) = (FxHashMap::default(), FxHashSet::default(), None);
    for node in region.nodes().into_iter().filter(|node| node.is_lite()) {
        if node.name() == "tfl.dequantize" && Operator::new(node).is_constant(0) {
            continue;
        }
        let is_taken = takes(node).is_ok();
        let earliest = node.inputs().filter_map(|input| turns.get(&input).copied()).max().unwrap_or(0usize);
        let is_first_kind = *first_kind.get_or_insert(is_taken) == is_taken;
        let turn = earliest + usize::from(earliest.is_multiple_of(2) != is_first_kind);
        turns.extend(node.results().map(|result| (result, turn)));
        taken.extend(is_taken.then_some(turn));
    }
    taken.len()
}
