//! LiteRT for Microcontrollers, which runs a model only if it has a kernel for every operator.

use super::{NO_KERNEL, Operator, Verdict, lists, require};
use crate::schema::operator_name;
use stepdown_ir::{Elem, MAX_RANK, Node};

/// Operators, and the types that they take without quantization.
const KERNELS: &[(&str, &str)] = &[
    (
        "CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV FULLY_CONNECTED BATCH_MATMUL AVERAGE_POOL_2D MAX_POOL_2D SOFTMAX \
         LOG_SOFTMAX SUM MEAN CUMSUM FLOOR_DIV FLOOR_MOD ABS NEG SQUARE CEIL FLOOR ROUND COS SIN EXP TANH LOG SQRT \
         RSQRT LOGISTIC ELU HARD_SWISH LEAKY_RELU PRELU RELU RELU6 L2_NORMALIZATION EMBEDDING_LOOKUP RESIZE_BILINEAR \
         QUANTIZE DEQUANTIZE",
        "f32",
    ),
    ("ADD SUB MUL DIV SQUARED_DIFFERENCE", "f32 i32"),
    (
        "REDUCE_MAX REDUCE_MIN ARG_MAX ARG_MIN GATHER GATHER_ND DEPTH_TO_SPACE SPACE_TO_DEPTH MIRROR_PAD",
        "f32 i8",
    ),
    ("SELECT_V2 TRANSPOSE RESIZE_NEAREST_NEIGHBOR", "f32 i8 i16"),
    ("FILL", "f32 i32 i8"),
    ("PAD PADV2 DYNAMIC_UPDATE_SLICE SPLIT SPLIT_V", "f32 i32 i8 i16"),
    ("SLICE STRIDED_SLICE CAST", "f32 i32 i1 i8 i16"),
    ("MAXIMUM MINIMUM", "f32 i32 i64 i8 i16"),
    ("EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL", "f32 i32 i64 i1"),
    ("LOGICAL_AND LOGICAL_OR LOGICAL_NOT REDUCE_ALL", "i1"),
    ("CONCATENATION", "f32 i32 i1 i64 i8 i16"),
    ("SHAPE RESHAPE BROADCAST_TO REVERSE_V2 WHILE IF", "f32 i32 i1 i64 i8 ui8 i16"),
];

fn types(operator: &str) -> Option<&'static str> {
    KERNELS.iter().find(|(operators, _)| lists(operators, operator)).map(|&(_, types)| types)
}

pub fn takes(node: Node) -> Verdict {
    let op = Operator::new(node);
    let types = types(&op.name).ok_or(NO_KERNEL)?;
    for ty in [op.data()].into_iter().chain(op.is("CAST").then(|| node.ty())) {
        let is_quantized =
            ty.quant().is_some() && (matches!(ty.elem, Elem::I8 | Elem::I16) || op.is("QUANTIZE DEQUANTIZE"));
        op.require_type(ty.elem, is_quantized || lists(types, ty.elem.name()))?;
    }
    op.require_static()?;
    op.require_rank(match &*op.name {
        "STRIDED_SLICE" => 4,
        "TRANSPOSE" | "BROADCAST_TO" | "SLICE" => 5,
        "REVERSE_V2" | "DYNAMIC_UPDATE_SLICE" => 6,
        _ => MAX_RANK,
    })?;
    if op.is("GATHER GATHER_ND") {
        require(op.operand(1).elem == Elem::I32, "its indices are not i32")?;
    }
    if op.is("BROADCAST_TO FILL") {
        require(node.ty().rank() > 0, "it gives a scalar")?;
    }
    let is_hybrid = op.is("CONV_2D DEPTHWISE_CONV_2D TRANSPOSE_CONV FULLY_CONNECTED BATCH_MATMUL")
        && op.data().elem != op.operand(1).elem
        && op.data().elem == Elem::F32;
    require(!is_hybrid, "it has integer weights and float activations")
}

/// The method of `MicroMutableOpResolver` that registers `op`, such as `AddConv2D` for `tfl.conv_2d`.
pub fn registration(op: &str) -> Option<String> {
    let name = operator_name(op);
    types(&name)?;
    let word = |word: &str| match word {
        "2D" => "2D".into(),
        "MATMUL" => "MatMul".into(),
        "CUMSUM" => "CumSum".into(),
        "PADV2" => "PadV2".into(),
        _ => word[..1].to_owned() + &word[1..].to_lowercase(),
    };
    Some(format!("Add{}", name.split('_').map(word).collect::<String>()))
}
