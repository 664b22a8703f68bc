//! LiteRT's kernels for quantized tensors, and what each asks of their parameters.
//!
//! `tests/litert` runs every row, with XNNPACK and without.

use crate::schema::operator_name;
use stepdown_ir::{Elem, Grain, Op, Quant, Storage, TensorType};

/// How an operator's result gets its parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Scaling {
    /// Any, from symmetric weights at operand 1 and a bias in their scale times the input's.
    Layer,
    Free,
    /// Those of all its data operands. Most of these kernels do not look.
    Same,
    Fixed(Quant),
}

/// The operator's version for 8 and for 16 bits, or 0 where there is no sound kernel.
fn kernel(name: &str, elem: Elem) -> Option<(Scaling, u32)> {
    use Scaling::*;
    let fixed = |steps: f32, zero: i64| match elem {
        Elem::I16 => Fixed(Quant::per_tensor(Storage::of(elem), 1.0 / 32768.0, 0)),
        _ => Fixed(Quant::per_tensor(Storage::of(elem), 1.0 / steps, zero + Storage::of(elem).min + 128)),
    };
    let (scaling, narrow, wide) = match name {
        "CONV_2D" => (Layer, 3, 4),
        "DEPTHWISE_CONV_2D" => (Layer, 3, 5),
        "TRANSPOSE_CONV" => (Layer, 3, 3),
        "FULLY_CONNECTED" => (Layer, 5, 7),
        "BATCH_MATMUL" | "ADD" | "SUB" | "MEAN" | "RELU" | "RSQRT" | "GELU" => (Free, 2, 3),
        "MUL" => (Free, 3, 4),
        "ABS" => (Free, 2, 4),
        "SUM" | "EXP" | "LOG" => (Free, 2, 2),
        "LEAKY_RELU" => (Free, 1, 2),
        "RELU6" => (Free, 2, 3),
        "SQUARED_DIFFERENCE" => (Free, 2, 0),
        "HARD_SWISH" | "ELU" | "PRELU" | "RELU_N1_TO_1" | "RELU_0_TO_1" => (Free, 1, 0),
        "SOFTMAX" | "LOGISTIC" => (fixed(256.0, -128), 2, 3),
        "TANH" => (fixed(128.0, 0), 2, 3),
        "L2_NORMALIZATION" => (fixed(128.0, 0), 2, 0),
        "LOG_SOFTMAX" => (fixed(16.0, 127), 2, 0),
        "RESHAPE" | "DYNAMIC_UPDATE_SLICE" => (Same, 1, 1),
        "AVERAGE_POOL_2D" | "MAX_POOL_2D" | "CONCATENATION" | "PAD" | "PADV2" | "MIRROR_PAD" => (Same, 2, 3),
        "REDUCE_MAX" | "REDUCE_MIN" | "BROADCAST_TO" | "GATHER_ND" | "REVERSE_V2" => (Same, 2, 3),
        "MAXIMUM" | "MINIMUM" | "GATHER" | "SLICE" | "SPLIT" => (Same, 2, 4),
        // Its weights have 10 bits, which 16-bit values show.
        "RESIZE_BILINEAR" => (Same, 2, 0),
        "RESIZE_NEAREST_NEIGHBOR" => (Same, 2, 4),
        "TRANSPOSE" => (Same, 2, 5),
        "STRIDED_SLICE" | "SPLIT_V" => (Same, 2, 2),
        "SELECT_V2" => (Same, 1, 1),
        "DEPTH_TO_SPACE" | "SPACE_TO_DEPTH" | "ARG_MAX" | "ARG_MIN" | "TOPK_V2" => (Same, 2, 0),
        _ => return None,
    };
    let version = match elem {
        Elem::I8 | Elem::U8 => narrow,
        Elem::I16 => wide,
        _ => 0,
    };
    (version > 0).then_some((scaling, version))
}

/// None if LiteRT does not compute `op` on activations stored as `elem`.
pub fn scaling(op: &Op, elem: Elem) -> Option<Scaling> {
    kernel(&operator_name(op.name()), elem).filter(|_| op.is_lite()).map(|(scaling, _)| scaling)
}

/// Why the kernel `name` cannot reach a result of scale `result` from operands of these scales.
fn check_scales(name: &str, operands: &[f32], result: f32) -> Result<(), String> {
    let within = |ratio: f32, least: i32| (2f32.powi(least)..256.0).contains(&ratio);
    let fits = match (name, operands) {
        ("ADD" | "SUB", _) => operands.iter().all(|scale| within(scale / result, -10)),
        ("MUL", [a, b]) => within(a * b / result, -16),
        ("BATCH_MATMUL" | "layers", [a, b, ..]) => within(a * b / result, -32),
        ("MEAN" | "SUM" | "LEAKY_RELU" | "HARD_SWISH", [a]) => within(a / result, -8),
        _ => true,
    };
    fits.then_some(()).ok_or_else(|| format!("the scales around it are too far apart for LiteRT's {name}"))
}

/// The version of an operator that has a quantized operand or result, or why there is none.
pub(crate) fn accepts(name: &str, data: &[&TensorType], results: &[&TensorType]) -> Result<u32, String> {
    let quants: Vec<&Quant> = data.iter().filter_map(|ty| ty.quant()).collect();
    let (result, elem) = (results.first().and_then(|ty| ty.quant()), data[0].elem);
    let is_fine = quants.iter().any(|quant| quant.grain != Grain::Tensor);
    let is_packed = quants.iter().any(|quant| quant.storage.bits < 8);
    let is_hybrid = data.iter().any(|ty| ty.elem == Elem::F32);
    Ok(match name {
        "DEQUANTIZE" if is_packed => 6,
        "DEQUANTIZE" if is_fine => 5,
        "DEQUANTIZE" => {
            if elem == Elem::I16 {
                3
            } else {
                2
            }
        }
        "QUANTIZE" => 2,
        "SHAPE" | "WHILE" | "IF" => 1,
        "EMBEDDING_LOOKUP" => {
            if is_packed || is_fine {
                4
            } else {
                3
            }
        }
        "FULLY_CONNECTED" if is_hybrid => 12,
        "CONV_2D" if is_hybrid => 5,
        "DEPTHWISE_CONV_2D" if is_hybrid => 6,
        "BATCH_MATMUL" if is_hybrid => 4,
        "TRANSPOSE_CONV" if is_hybrid => 5,
        _ => {
            let elem = if name == "TRANSPOSE_CONV" { data[1].elem } else { elem };
            let missing = || format!("LiteRT's {name} does not compute quantized {elem}");
            let (scaling, version) = kernel(name, elem).ok_or_else(missing)?;
            let scales: Vec<f32> =
                quants.iter().map(|quant| quant.scales.iter().copied().fold(0.0, f32::max)).collect();
            if let Some(result) = result.filter(|_| elem != Elem::I16) {
                let name = if scaling == Scaling::Layer { "layers" } else { name };
                check_scales(name, &scales, result.scales[0])?;
            }
            version
        }
    })
}
