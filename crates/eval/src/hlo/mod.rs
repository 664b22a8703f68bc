//! StableHLO and CHLO as their specifications say. Where those leave a choice, as XLA's CPU backend does.
//!
//! Ops arrive here verified, with constant sizes and with the shapes of their results.

mod body;
mod complex;
mod custom;
mod dynamic;
mod elementwise;
mod indexing;
mod layers;
mod linear;
mod random;
mod reduce;
mod scalar;
mod sort;
mod special;

pub use body::Body;
pub use custom::custom_call;
pub use dynamic::make_static;

use crate::datum::{Spec, fixed};
use crate::machine::Machine;
use stepdown_ir::ops::{Pad, Slice};
use stepdown_ir::{Dim, Elem, Error, Op, Result, Scalar, Sorting, Tensor};
use stepdown_kernels::{self as kernels, Array, Kernels, Margin};

/// Runs an op that has no regions.
pub fn apply(op: &Op, operands: Vec<Array>, results: &[Spec], mode: Kernels) -> Result<Vec<Array>> {
    let spec @ Spec { elem, shape } = &results[0];
    let only = |operands| fixed::<1>(operands).into_iter().next().expect("one operand");
    Ok(vec![match op {
        Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Select(_) | Op::Clamp(_) => {
            elementwise::apply(op, operands, *elem, mode)?
        }
        Op::ReducePrecision(_) | Op::Fma(_) => elementwise::apply(op, operands, *elem, mode)?,
        Op::Grid(op) => crate::quantized::grid(op, only(operands)),
        Op::Convert(_) | Op::Uniform(_) => kernels::convert(only(operands), *elem),
        Op::BitcastConvert(_) => elementwise::bitcast(only(operands), spec),
        Op::Constant(constant) => crate::load::load_array(&constant.value)?,
        Op::Iota(iota) => self::iota(*elem, shape, iota.iota_dimension),
        Op::Reshape(_) => only(operands).reshaped(shape),
        Op::Transpose(op) => only(operands).transposed(&op.permutation),
        Op::BroadcastInDim(op) => only(operands).broadcast(shape, op.broadcast_dimensions.iter().copied()),
        Op::Concatenate(op) => kernels::concatenate(operands, op.dimension),
        Op::Slice(op) => slice(op, only(operands), shape),
        Op::Pad(op) => pad(op, fixed(operands)),
        Op::Reverse(op) => op.dimensions.iter().fold(only(operands), |array, &axis| array.reversed(axis)),
        Op::DynamicSlice(_) => indexing::dynamic_slice(operands, shape),
        Op::DynamicUpdateSlice(_) => indexing::dynamic_update_slice(operands),
        Op::Gather(op) => indexing::gather(op, fixed(operands), spec)?,
        Op::TopK(op) => return Ok(sort::top_k(only(operands), op.k)),
        Op::Convolution(op) => layers::convolution(op, fixed(operands), spec, mode)?,
        Op::DotGeneral(op) => layers::dot_general(op, fixed(operands), *elem, mode),
        Op::BatchNorm(op) => return layers::batch_norm(op, operands, mode),
        Op::Softmax(op) => layers::softmax(op, only(operands), mode)?,
        Op::Fft(op) => linear::fft(op, only(operands), spec),
        Op::Cholesky(op) => linear::cholesky(op, only(operands)),
        Op::TriangularSolve(op) => linear::triangular_solve(op, fixed(operands)),
        Op::RngBitGenerator(op) => return random::generate(op.rng_algorithm, &only(operands), &results[1]),
        Op::Sizes(op) => {
            Tensor::from_scalars(*elem, &shape[..], op.sizes.iter().map(|&dim| known(dim))).into()
        }
        Op::GetDimensionSize(op) => {
            Array::scalar(*elem, Scalar::Int(operands[0].shape()[op.dimension] as i128))
        }
        Op::Identity(_) => return Ok(operands),
        _ => return Err(Error::unsupported(format!("{} cannot be evaluated on its own", op.name()))),
    }])
}

/// Runs an op whose regions work on scalars.
pub fn apply_with_bodies<'g>(
    machine: &mut Machine<'g, '_>,
    op: &Op,
    operands: Vec<Array>,
    results: &[Spec],
    bodies: &mut [Body<'g>],
) -> Result<Vec<Array>> {
    match (op, bodies) {
        (Op::Reduce(op), [body]) => reduce::reduce(machine, body, operands, &op.dimensions),
        (Op::ReduceWindow(op), [body]) => reduce::reduce_window(machine, body, op, operands),
        (Op::SelectAndScatter(op), [select, scatter]) => {
            Ok(vec![reduce::select_and_scatter(machine, [select, scatter], op, fixed(operands))?])
        }
        (Op::Scatter(op), [body]) => indexing::scatter(machine, body, op, operands),
        (Op::Sort(op), [body]) => sort::sort(machine, body, operands, op.dimension),
        (Op::Map(_), [body]) => Ok(vec![elementwise::map(machine, body, &operands, &results[0])?]),
        _ => Err(Error::unsupported(format!("{} cannot be evaluated", op.name()))),
    }
}

fn known(dim: Dim) -> i64 {
    dim.constant().expect("`make_static` leaves only constants")
}

fn iota(elem: Elem, shape: &[usize], axis: usize) -> Array {
    let counts = (0..shape[axis]).map(|index| kernels::convert_scalar(Scalar::Int(index as i128), elem));
    Array::from(Tensor::from_scalars(elem, [shape[axis]], counts)).broadcast(shape, [axis])
}

fn slice(op: &Slice, input: Array, shape: &[usize]) -> Array {
    (0..shape.len()).fold(input, |array, axis| {
        array.sliced(axis, known(op.start_indices[axis]) as usize, shape[axis], op.strides[axis] as isize)
    })
}

fn pad(op: &Pad, [input, filler]: [Array; 2]) -> Array {
    let margin = |axis: usize| Margin {
        low: op.edge_padding_low[axis],
        high: op.edge_padding_high[axis],
        interior: op.interior_padding[axis],
    };
    let margins: Vec<Margin> = (0..input.rank()).map(margin).collect();
    kernels::pad(input, filler.dense().bits(0), &margins, false)
}

/// The axes below `rank` that none of `lists` names.
fn other_axes(rank: usize, lists: &[&[usize]]) -> Vec<usize> {
    (0..rank).filter(|axis| !lists.iter().any(|list| list.contains(axis))).collect()
}

/// `array`, whose axis `i` is meant to be axis `places[i]`.
fn placed(array: Array, places: &[usize]) -> Array {
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.order_by_key(|&axis| places[axis]);
    array.transposed(&order)
}
