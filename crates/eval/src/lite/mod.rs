//! LiteRT's builtin operators, as the runtime computes them by default, with XNNPACK.
//!
//! Nothing about them was verified when the graph was built. Shapes are worked out here from the
//! actual operands, and what makes the runtime fail is an error. What it does to NaN is not modelled.

mod elementwise;
mod images;
mod indexing;
mod integer;
mod layers;
mod movement;
mod random;
mod reduce;
pub mod tables;
pub mod untyped;

pub use images::{Tap, resize_taps};
pub use integer::IntegerLayer;

use crate::datum::{Spec, array_type, integers};
use stepdown_ir::ops::lite::{Activation, Code, Gather};
use stepdown_ir::{Elem, Error, Op, Result, Tensor};
use stepdown_kernels::{Array, Kernels, Math};

/// `declared` is the last result as the file states it, which only conversions and random bits go by.
pub fn apply(op: &Op, operands: Vec<Array>, declared: &Spec, mode: Kernels) -> Result<Vec<Array>> {
    let elem = declared.elem;
    Ok(vec![match op {
        Op::LiteBuiltin(op) => return builtin(op.kind, operands, elem, mode),
        Op::LiteArithmetic(op) => elementwise::arithmetic(op, exactly(operands)?)?,
        Op::LiteGelu(op) => {
            elementwise::math(if op.approximate { Math::GeluTanh } else { Math::Gelu }, operands, mode)?
        }
        Op::LiteLeakyRelu(op) => elementwise::leaky_relu(exactly(operands)?, op.alpha.0)?,
        Op::LiteConv2d(op) => layers::conv_2d(op, exactly(operands)?, mode)?,
        Op::LiteDepthwiseConv2d(op) => layers::depthwise_conv_2d(op, exactly(operands)?, mode)?,
        Op::LiteTransposeConv(op) => layers::transpose_conv(op, operands, mode)?,
        Op::LiteConv3d(op) => layers::conv_3d(op, operands, mode)?,
        Op::LitePool2d(op) => layers::pool_2d(op, exactly(operands)?)?,
        Op::LiteFullyConnected(op) => layers::fully_connected(op, operands, mode)?,
        Op::LiteBatchMatmul(op) => layers::batch_matmul(op, exactly(operands)?, elem, mode)?,
        Op::LiteSoftmax(op) => reduce::softmax(exactly(operands)?, op.beta.0, false, mode)?,
        Op::LiteReducer(op) => reduce::reduce(op, exactly(operands)?)?,
        Op::LiteArgReducer(op) => reduce::arg_reduce(op, exactly(operands)?)?,
        Op::LiteCumsum(op) => reduce::cumsum(op, exactly(operands)?)?,
        Op::LiteConcatenation(op) => movement::concatenation(operands, op.axis)?,
        Op::LiteStridedSlice(op) => movement::strided_slice(op, exactly(operands)?)?,
        Op::LiteGather(op) => indexing::gather(op, exactly(operands)?)?,
        Op::LiteResize(op) => images::resize(op, exactly(operands)?)?,
        Op::LiteBlocks(op) => images::blocks(op, exactly(operands)?)?,
        Op::LiteMirrorPad(op) => movement::mirror_pad(op.mode, exactly(operands)?)?,
        Op::LiteSplit(op) => return movement::split(op.num_splits, exactly(operands)?),
        Op::LiteSplitV(op) => return movement::split_v(op.num_splits, exactly(operands)?),
        Op::LiteRngBitGenerator(op) => return random::generate(op.algorithm, exactly(operands)?, declared),
        Op::LiteShape(op) => {
            let shape = operands[0].shape();
            Tensor::from_scalars(op.out_type, [shape.len()], shape.iter().map(|&size| size as i64)).into()
        }
        _ => return Err(Error::unsupported("cannot be evaluated on its own")),
    }])
}

fn builtin(code: Code, operands: Vec<Array>, elem: Elem, mode: Kernels) -> Result<Vec<Array>> {
    Ok(vec![match code {
        Code::Bitcast => movement::bitcast(exactly(operands)?, elem)?,
        Code::BroadcastTo => movement::broadcast_to(exactly(operands)?)?,
        Code::Dilate => movement::dilate(exactly(operands)?)?,
        Code::Fill => movement::fill(exactly(operands)?)?,
        Code::Pad | Code::PadV2 => movement::pad(operands)?,
        Code::Range => movement::range(exactly(operands)?)?,
        Code::Reshape => movement::reshape(exactly(operands)?)?,
        Code::ReverseV2 => movement::reverse(exactly(operands)?)?,
        Code::Slice => movement::slice(exactly(operands)?)?,
        Code::Transpose => movement::transpose(exactly(operands)?)?,
        Code::DynamicUpdateSlice => indexing::dynamic_update_slice(exactly(operands)?)?,
        Code::GatherNd => indexing::gather_nd(exactly(operands)?)?,
        Code::EmbeddingLookup => {
            let [rows, table] = exactly(operands)?;
            ensure!(rows.rank() == 1 && table.rank() > 1, "it takes a vector of rows, and a table");
            indexing::gather(&Gather { axis: 0, batch_dims: 0 }, [table, rows])?
        }
        Code::L2Normalization => reduce::l2_normalization(exactly(operands)?, mode)?,
        Code::ScatterNd => indexing::scatter_nd(exactly(operands)?)?,
        Code::LogSoftmax => reduce::softmax(exactly(operands)?, 1.0, true, mode)?,
        Code::Rfft2d => reduce::rfft_2d(exactly(operands)?)?,
        Code::TopkV2 => return reduce::top_k(exactly(operands)?),
        _ => elementwise::builtin(code, operands, elem, mode)?,
    }])
}

fn exactly<const N: usize>(operands: Vec<Array>) -> Result<[Array; N]> {
    operands
        .try_into()
        .map_err(|operands: Vec<_>| Error::input(format!("takes {N} operands, not {}", operands.len())))
}

/// `N` operands, and one more that may be left out.
fn with_optional<const N: usize>(mut operands: Vec<Array>) -> Result<([Array; N], Option<Array>)> {
    let last = if operands.len() > N { operands.pop() } else { None };
    Ok((exactly(operands)?, last))
}

/// The elements of an operand that holds sizes, axes or positions.
fn numbers(operand: &Array) -> Result<Vec<i64>> {
    ensure!(operand.elem().is_integer(), "{} must hold integers", array_type(operand));
    Ok(integers(operand))
}

fn single(operand: &Array) -> Result<i64> {
    ensure!(operand.count() == 1, "{} must have one element", array_type(operand));
    Ok(numbers(operand)?[0])
}

/// The shape of a result of `elem`, if it is a possible one.
fn shape_of(sizes: &[i64], elem: Elem) -> Result<Vec<usize>> {
    let shape = sizes.iter().map(|&size| usize::try_from(size)).collect::<Result<_, _>>();
    Ok(Spec::new(elem, shape.map_err(|_| Error::input(format!("{sizes:?} is not a shape")))?)?.shape)
}

/// A negative axis counts from the end.
fn axis_of(axis: i64, rank: usize) -> Result<usize> {
    ensure!((-(rank as i64)..rank as i64).contains(&axis), "a tensor of rank {rank} has no axis {axis}");
    Ok(axis.rem_euclid(rank as i64) as usize)
}

fn same_elem(operands: &[&Array]) -> Result<Elem> {
    let elem = operands[0].elem();
    ensure!(operands.iter().all(|operand| operand.elem() == elem), "its operands must have one element type");
    Ok(elem)
}

fn no_kernel(elem: Elem) -> Error {
    Error::input(format!("LiteRT has no kernel for {elem}"))
}

fn limits(activation: Activation) -> Option<(f32, f32)> {
    match activation {
        Activation::None => None,
        Activation::Relu => Some((0.0, f32::INFINITY)),
        Activation::ReluN1To1 => Some((-1.0, 1.0)),
        Activation::Relu6 => Some((0.0, 6.0)),
    }
}
