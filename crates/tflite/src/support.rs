//! What the stock LiteRT runtime computes correctly, both with XNNPACK and without.
//!
//! A type is left out where the kernel is missing, aborts, or gives other values than the op means,
//! as integer kernels do that take their operands for quantized. `tests/litert` runs every entry.

use crate::schema::operator_name;
use stepdown_ir::Elem::{self, *};
use stepdown_ir::ops::lite::Activation;
use stepdown_ir::{MAX_RANK, Op, TensorType};

struct Kernel {
    /// Each with the operator version that introduced it.
    types: &'static [(Elem, u32)],
    max_rank: usize,
}

const FLOAT: &[(Elem, u32)] = &[(F32, 1)];
const BOOL: &[(Elem, u32)] = &[(Bool, 1)];
const NUMBERS: &[(Elem, u32)] = &[(F32, 1), (I32, 1), (I64, 1)];
#[rustfmt::skip]
const ANY: &[(Elem, u32)] = &[
    (Bool, 1), (I8, 1), (I16, 1), (I32, 1), (I64, 1), (U8, 1), (U16, 1), (U32, 1), (U64, 1),
    (F16, 1), (BF16, 1), (F32, 1), (F64, 1), (C64, 1),
];

#[rustfmt::skip]
fn kernel(name: &str) -> Option<Kernel> {
    let (types, max_rank): (&[(Elem, u32)], usize) = match name {
        "ADD" => (&[(F32, 1), (I32, 1), (I64, 4)], 6),
        "SUB" => (&[(F32, 1), (I32, 1), (I64, 4)], 6),
        "MUL" => (&[(F32, 1), (I32, 1), (I64, 5), (U32, 7), (C64, 6)], 6),
        "DIV" => (&[(F32, 1), (I32, 1)], 5),
        "POW" | "SQUARED_DIFFERENCE" => (&[(F32, 1), (I32, 1)], 4),
        "FLOOR_DIV" => (&[(F32, 2), (I32, 1)], 4),
        "FLOOR_MOD" => (NUMBERS, 4),
        "ATAN2" => (FLOAT, 6),
        "MAXIMUM" | "MINIMUM" => (NUMBERS, 5),
        "EQUAL" | "NOT_EQUAL" => (&[(F32, 1), (I32, 1), (I64, 1), (Bool, 1)], 4),
        "LESS" | "LESS_EQUAL" | "GREATER" | "GREATER_EQUAL" => (NUMBERS, 4),
        "LOGICAL_AND" | "LOGICAL_OR" => (BOOL, 4),
        "LOGICAL_NOT" | "REDUCE_ANY" | "REDUCE_ALL" => (BOOL, 6),
        "BITWISE_XOR" | "RIGHT_SHIFT" => (&[(I8, 1), (I16, 1), (I32, 1), (U8, 1), (U16, 1), (U32, 1)], 4),
        "STABLEHLO_AND" | "STABLEHLO_SHIFT_LEFT" => (&[(I8, 1), (I16, 1), (I32, 1)], 6),
        "SELECT_V2" => (&[(F32, 1), (Bool, 1), (I8, 1), (I16, 1), (I32, 1), (I64, 1), (U8, 1), (U32, 2)], 5),
        "ABS" => (&[(F32, 1), (I32, 5)], 6),
        "SIGN" => (&[(F32, 1), (I32, 2)], 6),
        "NEG" | "CUMSUM" | "SUM" | "REDUCE_PROD" | "REDUCE_MAX" | "REDUCE_MIN" | "RANGE" => (NUMBERS, 6),
        "CEIL" | "COS" | "EXP" | "FLOOR" | "GELU" | "HARD_SWISH" | "LEAKY_RELU" | "LOG" | "LOGISTIC" | "RELU"
        | "RELU6" | "RELU_0_TO_1" | "RELU_N1_TO_1" | "ROUND" | "RSQRT" | "SIN" | "SQRT" | "SQUARE" | "TANH"
        | "SOFTMAX" | "LOG_SOFTMAX" | "MEAN" | "FULLY_CONNECTED" | "RFFT2D" => (FLOAT, 6),
        "REAL" | "IMAG" | "COMPLEX_ABS" => (&[(C64, 1)], 6),
        "CONV_2D" | "DEPTHWISE_CONV_2D" | "TRANSPOSE_CONV" | "AVERAGE_POOL_2D" | "MAX_POOL_2D" => (FLOAT, 4),
        "CONV_3D" | "BATCH_MATMUL" => (FLOAT, 5),
        "ARG_MAX" | "ARG_MIN" => (&[(F32, 1), (I32, 1)], 6),
        "TOPK_V2" => (NUMBERS, 6),
        "CAST" => (&[(F32, 1), (Bool, 1), (I8, 1), (I16, 1), (I32, 1), (I64, 1), (U8, 1), (U16, 1), (U32, 1), (F16, 1), (BF16, 1), (F64, 1), (C64, 1)], MAX_RANK),
        "RESHAPE" | "SHAPE" | "BITCAST" | "WHILE" | "IF" => (ANY, MAX_RANK),
        "BROADCAST_TO" => (ANY, 8),
        "TRANSPOSE" | "CONCATENATION" | "GATHER" | "GATHER_ND" | "REVERSE_V2" | "DYNAMIC_UPDATE_SLICE" | "FILL" | "DILATE" => (&[(F32, 1), (I32, 1), (I64, 1)], 6),
        "SLICE" | "STRIDED_SLICE" | "PAD" | "PADV2" | "SCATTER_ND" => (NUMBERS, 5),
        _ => return None,
    };
    Some(Kernel { types, max_rank })
}

/// The operands that hold data, as opposed to shapes, axes, indices and conditions.
fn data_operands<'a, 't>(name: &str, operands: &'a [&'t TensorType]) -> &'a [&'t TensorType] {
    let positions = match name {
        "SELECT_V2" | "TRANSPOSE_CONV" | "IF" => 1..operands.len(),
        "FILL" | "SCATTER_ND" => 1..2,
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
pub fn accepts(op: &Op, operands: &[&TensorType], results: &[&TensorType]) -> Result<u32, String> {
    let name = operator_name(op.name());
    let kernel = kernel(&name).filter(|_| op.is_lite());
    let kernel = kernel.ok_or_else(|| format!("LiteRT has no operator for {}", op.name()))?;
    let data = data_operands(&name, operands);
    let mut version = 1;
    for ty in data.iter().chain(results.iter().filter(|_| name == "CAST")) {
        let entry = kernel.types.iter().find(|(elem, _)| *elem == ty.elem);
        version = version
            .max(entry.ok_or_else(|| format!("LiteRT's {name} does not compute {} correctly", ty.elem))?.1);
    }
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
        "TRANSPOSE_CONV" | "FILL" => &operands[..1],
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
    Ok(())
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
