//! What the stock LiteRT runtime computes correctly, both with XNNPACK and without.
//!
//! A type is left out where the kernel is missing, aborts, or gives other values than the op means,
//! as integer kernels do that take their operands for quantized. `tests/litert` runs every entry.

use crate::schema::operator_name;
use stepdown_ir::Elem::{self, *};
use stepdown_ir::ops::lite::Activation;
use stepdown_ir::{MAX_RANK, Op, TensorType};

struct Kernel {
    types: &'static [Elem],
    max_rank: usize,
}

/// What most kernels that only move data take.
const COMMON: &[Elem] = &[Bool, I8, I16, I32, I64, U8, F16, BF16, F32];
const NUMBERS: &[Elem] = &[I32, I64, F32];
const ORDERED: &[Elem] = &[I8, I16, I32, I64, U8, F32];
/// The most axes that the kernels which broadcast take, and the most that XNNPACK does.
const BROADCAST_RANK: usize = 8;
const XNNPACK_RANK: usize = 6;

/// Arithmetic in 16-bit floats is left out: its rounding depends on the processor.
fn kernel(name: &str) -> Option<Kernel> {
    let (types, max_rank): (&[Elem], usize) = match name {
        "ADD" => (&[I16, I32, I64, F32], BROADCAST_RANK),
        "MUL" => (&[I16, I32, I64, U32, F32, C64], BROADCAST_RANK),
        "SUB" | "FLOOR_MOD" | "LESS" | "LESS_EQUAL" | "GREATER" | "GREATER_EQUAL" => {
            (NUMBERS, BROADCAST_RANK)
        }
        "DIV" | "FLOOR_DIV" | "POW" | "SQUARED_DIFFERENCE" => (&[I32, F32], BROADCAST_RANK),
        "MAXIMUM" | "MINIMUM" => (ORDERED, BROADCAST_RANK),
        "EQUAL" | "NOT_EQUAL" => (&[Bool, I32, I64, F32], BROADCAST_RANK),
        "LOGICAL_AND" | "LOGICAL_OR" => (&[Bool], BROADCAST_RANK),
        "BITWISE_XOR" | "RIGHT_SHIFT" => (&[I8, I16, I32, U8, U16, U32], BROADCAST_RANK),
        "STABLEHLO_AND" => (&[Bool, I8, I16, I32, I64, U8, U16, U32, U64], MAX_RANK),
        "STABLEHLO_SHIFT_LEFT" => (&[I8, I16, I32], MAX_RANK),
        "STABLEHLO_RNG_BIT_GENERATOR" => (&[U64], MAX_RANK),
        "LOGICAL_NOT" | "REDUCE_ANY" | "REDUCE_ALL" => (&[Bool], MAX_RANK),
        "ABS" | "SIGN" => (&[I32, F32], MAX_RANK),
        "NEG" | "CUMSUM" | "REDUCE_PROD" | "RANGE" => (NUMBERS, MAX_RANK),
        "ATAN2" | "CEIL" | "COS" | "EXP" | "FLOOR" | "GELU" | "HARD_SWISH" | "LEAKY_RELU" | "LOG"
        | "LOGISTIC" | "LOG_SOFTMAX" | "RELU" | "RELU6" | "RELU_0_TO_1" | "RELU_N1_TO_1" | "RFFT2D"
        | "ROUND" | "RSQRT" | "SIN" | "SQRT" | "SQUARE" | "TANH" => (&[F32], MAX_RANK),
        "REAL" | "IMAG" | "COMPLEX_ABS" => (&[C64], MAX_RANK),
        "SUM" => (NUMBERS, XNNPACK_RANK),
        "REDUCE_MAX" | "REDUCE_MIN" => (ORDERED, XNNPACK_RANK),
        "SOFTMAX" | "MEAN" | "FULLY_CONNECTED" => (&[F32], XNNPACK_RANK),
        "CONV_2D" | "DEPTHWISE_CONV_2D" | "TRANSPOSE_CONV" | "AVERAGE_POOL_2D" | "MAX_POOL_2D" => (&[F32], 4),
        "CONV_3D" | "BATCH_MATMUL" => (&[F32], 5),
        "ARG_MAX" | "ARG_MIN" => (&[Bool, I8, I32, U8, F32], MAX_RANK),
        "TOPK_V2" => (ORDERED, MAX_RANK),
        "CAST" => (&[Bool, I8, I16, I32, I64, U8, U16, U32, F16, BF16, F32, F64, C64], MAX_RANK),
        "BITCAST" => (&[I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64, C64], MAX_RANK),
        "RESHAPE" | "SHAPE" | "FILL" | "WHILE" | "IF" => (&Elem::ALL, MAX_RANK),
        "SELECT_V2"
        | "TRANSPOSE"
        | "BROADCAST_TO"
        | "SLICE"
        | "STRIDED_SLICE"
        | "DYNAMIC_UPDATE_SLICE"
        | "DILATE" => (&Elem::ALL, BROADCAST_RANK),
        "CONCATENATION" => (&[Bool, I8, I16, I32, I64, U8, U32, F16, BF16, F32], XNNPACK_RANK),
        "GATHER" | "GATHER_ND" => (COMMON, MAX_RANK),
        "REVERSE_V2" => (COMMON, BROADCAST_RANK),
        "PAD" | "PADV2" => (COMMON, 5),
        "DEQUANTIZE" => (&[F16], MAX_RANK),
        "QUANTIZE" => (&[], MAX_RANK),
        "ELU" => (&[F32], MAX_RANK),
        "PRELU" | "L2_NORMALIZATION" | "RESIZE_BILINEAR" => (&[F32], 4),
        "RESIZE_NEAREST_NEIGHBOR" => (&[I8, I16, U8, F32], 4),
        "DEPTH_TO_SPACE" | "SPACE_TO_DEPTH" => (&[I8, I32, I64, U8, F32], 4),
        "MIRROR_PAD" => (ORDERED, 5),
        "SPLIT" => (&[I8, I16, I32, U8, F32], XNNPACK_RANK),
        "SPLIT_V" => (ORDERED, XNNPACK_RANK),
        "EMBEDDING_LOOKUP" => (&[F32], MAX_RANK),
        "SCATTER_ND" => (&[Bool, I8, I32, I64, U8, F32], MAX_RANK),
        _ => return None,
    };
    Some(Kernel { types, max_rank })
}

/// The operands that hold data, as opposed to shapes, axes, indices and conditions.
fn data_operands<'a, 't>(name: &str, operands: &'a [&'t TensorType]) -> &'a [&'t TensorType] {
    let positions = match name {
        "SELECT_V2" | "TRANSPOSE_CONV" | "IF" => 1..operands.len(),
        "FILL" | "SCATTER_ND" | "SPLIT" | "EMBEDDING_LOOKUP" => 1..2,
        "MIRROR_PAD" | "SPLIT_V" | "RESIZE_BILINEAR" | "RESIZE_NEAREST_NEIGHBOR" => 0..1,
        "DYNAMIC_UPDATE_SLICE" => 0..2,
        "RESHAPE" | "BROADCAST_TO" | "TRANSPOSE" | "GATHER" | "GATHER_ND" | "REVERSE_V2" | "SLICE"
        | "STRIDED_SLICE" | "PAD" | "PADV2" | "DILATE" | "CUMSUM" | "TOPK_V2" | "RFFT2D" | "SUM" | "MEAN" => {
            0..1
        }
        _ if name.starts_with("REDUCE_") || name.starts_with("ARG_") => 0..1,
        _ => 0..operands.len(),
    };
    operands.get(positions).unwrap_or_default()
}

/// The operator version that computes `op` on these types, or why none does.
///
/// The values of constant operands are not seen here: `REVERSE_V2` needs adjacent axes, and `PAD`
/// amounts that are not negative.
pub fn accepts(op: &Op, operands: &[&TensorType], results: &[&TensorType]) -> Result<u32, String> {
    let name = operator_name(op.name());
    let kernel = kernel(&name).filter(|_| op.is_lite());
    let kernel = kernel.ok_or_else(|| format!("LiteRT has no operator for {}", op.name()))?;
    let data = data_operands(&name, operands);
    let typed = data.iter().chain(results.iter().filter(|_| name.ends_with("CAST")));
    let version = if data.iter().chain(results).any(|ty| ty.quant().is_some()) && !data.is_empty() {
        crate::quantized::accepts(&name, data, results)?
    } else if let Some(ty) = typed.clone().find(|ty| !kernel.types.contains(&ty.elem)) {
        return Err(format!("LiteRT's {name} does not compute {} correctly", ty.elem));
    } else {
        typed.map(|ty| version_for_type(&name, ty.elem)).max().unwrap_or(1)
    };
    let rank = operands.iter().chain(results).map(|ty| ty.rank()).max().unwrap_or(0);
    if rank > kernel.max_rank {
        return Err(format!("LiteRT's {name} takes at most {} axes, not {rank}", kernel.max_rank));
    }
    check_operands(&name, operands, data)?;
    Ok(version.max(version_for_form(op, &name, operands, rank)))
}

fn check_operands(name: &str, operands: &[&TensorType], data: &[&TensorType]) -> Result<(), String> {
    let is_wide_index =
        matches!(name, "GATHER" | "GATHER_ND" | "DYNAMIC_UPDATE_SLICE" | "SLICE" | "BROADCAST_TO" | "FILL");
    let indices = match name {
        "SELECT_V2" | "IF" => &[],
        "TRANSPOSE_CONV" | "FILL" | "SPLIT" | "EMBEDDING_LOOKUP" => &operands[..1],
        "SCATTER_ND" => &[operands[0], operands[operands.len() - 1]][..],
        "PADV2" | "DILATE" => operands.get(1..2).unwrap_or_default(),
        _ => &operands[data.len()..],
    };
    if let Some(ty) = indices.iter().find(|ty| ty.elem != I32 && !(is_wide_index && ty.elem == I64)) {
        return Err(format!("LiteRT's {name} takes no indices or sizes of type {}", ty.elem));
    }
    let broadcasts = data.iter().any(|ty| ty.dims() != data[0].dims());
    if broadcasts && matches!(name, "ATAN2" | "STABLEHLO_AND" | "STABLEHLO_SHIFT_LEFT") {
        return Err(format!("LiteRT's {name} does not broadcast"));
    }
    let fails_when_empty = name.ends_with("_2D")
        || matches!(
            name,
            "SOFTMAX"
                | "LOG_SOFTMAX"
                | "BATCH_MATMUL"
                | "FULLY_CONNECTED"
                | "TRANSPOSE_CONV"
                | "CONV_3D"
                | "REVERSE_V2"
                | "GATHER_ND"
                | "MIRROR_PAD"
                | "L2_NORMALIZATION"
                | "EMBEDDING_LOOKUP"
        );
    if fails_when_empty && data.iter().any(|ty| ty.count() == 0) {
        return Err(format!("LiteRT's {name} takes no empty tensor"));
    }
    Ok(())
}

/// An older runtime then refuses the model as it loads, instead of failing in the kernel.
fn version_for_type(name: &str, elem: Elem) -> u32 {
    match (name, elem) {
        ("FLOOR_DIV", F32) | ("SIGN", I32) => 2,
        ("TRANSPOSE" | "GATHER", Bool) => 3,
        ("DEQUANTIZE", F16) => 3,
        ("ADD", I64) => 4,
        ("ADD", I16) | ("MUL", I64) | ("ABS", I32) => 5,
        ("MUL", I16 | U32) => 7,
        _ => 1,
    }
}

/// The version that the op's options and shapes need, whatever its types.
fn version_for_form(op: &Op, name: &str, operands: &[&TensorType], rank: usize) -> u32 {
    let channels = |index: usize| operands[index].dims().last();
    match (op, name) {
        (Op::LiteConv2d(_), _) if channels(0) != channels(1) => 6,
        (Op::LiteDepthwiseConv2d(op), _) if (op.dilation_h_factor, op.dilation_w_factor) != (1, 1) => 2,
        (Op::LiteFullyConnected(_), _) if operands.len() == 2 => 6,
        (Op::LiteFullyConnected(op), _) if op.keep_num_dims => 5,
        (Op::LiteTransposeConv(op), _) if op.fused_activation_function != Activation::None => 4,
        (Op::LiteTransposeConv(_), _) if operands.len() == 4 => 3,
        (Op::LiteGather(op), _) if op.batch_dims != 0 => 5,
        (Op::LiteResize(op), _) if op.half_pixel_centers => 3,
        (Op::LiteResize(op), "RESIZE_NEAREST_NEIGHBOR") if op.align_corners => 3,
        (_, "BROADCAST_TO") => 2,
        (_, "TRANSPOSE") if rank > 6 => 8,
        (_, "TRANSPOSE") if rank > 5 => 6,
        (_, "SLICE") if rank > 4 => 5,
        (_, "TRANSPOSE" | "STRIDED_SLICE" | "PAD" | "PADV2") if rank > 4 => 4,
        (_, "SUB" | "MAXIMUM" | "MINIMUM") if rank > 4 => 3,
        (_, "DIV") if rank > 4 => 2,
        _ => 1,
    }
}
