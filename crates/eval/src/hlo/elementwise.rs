//! Elementwise ops on whole tensors: by a vector kernel where there is one, else element by element.

use super::body::Body;
use super::scalar;
use crate::datum::{Spec, fits_f32, fixed};
use crate::machine::Machine;
use stepdown_ir::ops::{Binary, BinaryKind, CompareType, Direction, Unary, UnaryKind};
use stepdown_ir::{Elem, Op, Result, Scalar, Tensor};
use stepdown_kernels::{self as kernels, Arith, Array, Kernels, Order, in_f32, map_scalars};

/// The vector kernel that computes `kind` on `elem`, if there is one.
pub fn arith_of(kind: BinaryKind, elem: Elem) -> Option<Arith> {
    let arith = match kind {
        BinaryKind::Or if elem == Elem::Bool => Arith::Max,
        BinaryKind::And if elem == Elem::Bool => Arith::Min,
        BinaryKind::Add => Arith::Add,
        BinaryKind::Subtract => Arith::Sub,
        BinaryKind::Multiply => Arith::Mul,
        BinaryKind::Divide => Arith::Div,
        BinaryKind::Maximum => Arith::Max,
        BinaryKind::Minimum => Arith::Min,
        _ => return None,
    };
    arith.takes(elem).then_some(arith)
}

pub fn binary(kind: BinaryKind, lhs: Array, rhs: Array) -> Result<Array> {
    let elem = lhs.elem();
    apply(&Binary { kind }.into(), vec![lhs, rhs], elem, Kernels::Plain)
}

pub fn unary(kind: UnaryKind, input: Array, mode: Kernels) -> Result<Array> {
    let elem = input.elem();
    apply(&Unary { kind }.into(), vec![input], elem, mode)
}

pub fn apply(op: &Op, mut operands: Vec<Array>, result: Elem, mode: Kernels) -> Result<Array> {
    let elem = operands[0].elem();
    match op {
        Op::Select(_) => {
            let [pred, on_true, on_false] = fixed(operands);
            Ok(kernels::select(pred, on_true, on_false))
        }
        Op::Clamp(_) => {
            let [low, input, high] = fixed(operands);
            binary(BinaryKind::Minimum, binary(BinaryKind::Maximum, input, low)?, high)
        }
        Op::Unary(op)
            if fits_f32(elem)
                && let Some(function) = scalar::math_of(op.kind) =>
        {
            Ok(in_f32(fixed(operands), |[x]| kernels::math(function, x, mode)))
        }
        Op::Unary(op) if (op.kind, elem) == (UnaryKind::Not, Elem::Bool) => {
            Ok(kernels::not(operands.remove(0)))
        }
        Op::Binary(op) if let Some(arith) = arith_of(op.kind, elem) => {
            let [a, b] = fixed(operands);
            Ok(kernels::arith(arith, a, b))
        }
        Op::Binary(op)
            if (op.kind, elem, mode) == (BinaryKind::Power, Elem::F32, Kernels::Simd)
                && let Some(exponent) = small_exponent(&operands) =>
        {
            let base = operands.remove(0);
            Ok((1..exponent).fold(base.clone(), |power, _| kernels::arith(Arith::Mul, power, base.clone())))
        }
        Op::Compare(op)
            if elem == Elem::I32 || fits_f32(elem) && op.compare_type != CompareType::TotalOrder =>
        {
            let [a, b] = fixed(operands);
            Ok(match op.comparison_direction {
                Direction::Eq => kernels::compare(Order::Equal, a, b),
                Direction::Ne => kernels::compare(Order::NotEqual, a, b),
                Direction::Lt => kernels::compare(Order::Less, a, b),
                Direction::Le => kernels::compare(Order::LessOrEqual, a, b),
                Direction::Gt => kernels::compare(Order::Less, b, a),
                Direction::Ge => kernels::compare(Order::LessOrEqual, b, a),
            })
        }
        _ => match operands.len() {
            1 => map_scalars::<1, _>(fixed(operands), result, &|values| {
                scalar::apply(op, elem, result, &values)
            }),
            2 => map_scalars::<2, _>(fixed(operands), result, &|values| {
                scalar::apply(op, elem, result, &values)
            }),
            _ => map_scalars::<3, _>(fixed(operands), result, &|values| {
                scalar::apply(op, elem, result, &values)
            }),
        },
    }
}

/// Exporters write the squares and cubes in norms and activations as powers.
fn small_exponent(operands: &[Array]) -> Option<u8> {
    let stored = operands[1].clone().stored();
    let is_splat = stored.count() == 1 && operands[0].shape() == operands[1].shape();
    [2, 3].into_iter().find(|&exponent| is_splat && stored.first() == Scalar::Float(exponent.into()))
}

pub fn bitcast(input: Array, Spec { elem, shape }: &Spec) -> Array {
    let (from, to) = (input.elem().bits() as usize, elem.bits() as usize);
    if from == to {
        return input.reinterpreted(*elem);
    }
    let (input, mut result) = (input.dense(), Tensor::zeros(*elem, &shape[..]));
    let (source, target) = (input.bytes(), result.data_mut::<u8>());
    match (from, to) {
        (1, _) => source.iter().enumerate().for_each(|(index, bit)| target[index / 8] |= bit << (index % 8)),
        (_, 1) => {
            target.iter_mut().enumerate().for_each(|(index, bit)| *bit = source[index / 8] >> (index % 8) & 1)
        }
        _ => target.copy_from_slice(source),
    }
    result.into()
}

pub fn map<'g>(
    machine: &mut Machine<'g, '_>,
    body: &mut Body<'g>,
    inputs: &[Array],
    result: &Spec,
) -> Result<Array> {
    let mut columns: Vec<_> = inputs.iter().map(Array::scalars).collect();
    let mut values = Vec::new();
    for _ in 0..inputs[0].count() {
        let arguments: Vec<Scalar> = columns.iter_mut().filter_map(Iterator::next).collect();
        values.push(body.call(machine, &arguments)?[0]);
    }
    Ok(Tensor::from_scalars(result.elem, &result.shape[..], values).into())
}
