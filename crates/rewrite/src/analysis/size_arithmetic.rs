//! Elementwise ops on symbolic sizes.

use crate::prelude::*;

/// The elements of the result, of type `ty`, of an elementwise op on tensors that hold `operands`.
pub fn size_arithmetic(op: &Op, operands: &[Vec<Dim>], ty: &TensorType) -> Option<Vec<Dim>> {
    let (count, is_bool) = (ty.count().size()?, ty.elem == Elem::Bool);
    operands.iter().all(|dims| dims.len() == count || dims.len() == 1).then_some(())?;
    let element = |at: usize| {
        let x: Vec<Dim> = operands.iter().map(|dims| dims[at % dims.len()]).collect();
        let result = match op {
            Op::Convert(_) if is_bool => i64::from(compare(Direction::Ne, x[0], Dim::ZERO)?).into(),
            Op::Convert(_) => x[0],
            Op::Unary(op) => unary(op.kind, x[0], is_bool)?,
            Op::Binary(op) => binary(op.kind, x[0], x[1], is_bool)?,
            Op::Compare(op) => i64::from(compare(op.comparison_direction, x[0], x[1])?).into(),
            Op::Clamp(_) => x[1].maximum(x[0]).minimum(x[2]),
            Op::Select(_) => x[if x[0].constant()? != 0 { 1 } else { 2 }],
            _ => return None,
        };
        // Arithmetic that leaves 32 bits could wrap in the model, so it is left to run there.
        (result != Dim::UNKNOWN && result.terms().iter().all(|term| i32::try_from(term.coefficient).is_ok()))
            .then_some(result)
    };
    (0..count).map(element).collect()
}

fn unary(kind: UnaryKind, x: Dim, is_bool: bool) -> Option<Dim> {
    match kind {
        UnaryKind::Negate => Some(-x),
        UnaryKind::Abs => Some(x.maximum(-x)),
        UnaryKind::Sign => Some(x.minimum(Dim::ONE).maximum(-Dim::ONE)),
        UnaryKind::Not if is_bool => Some(Dim::ONE - x.constant()?),
        _ => None,
    }
}

fn binary(kind: BinaryKind, a: Dim, b: Dim, is_bool: bool) -> Option<Dim> {
    // Division rounds toward zero, so a dividend of unknown sign is taken in two parts.
    let quotient = || {
        b.surely_at_least(Dim::ONE)
            .then(|| a.maximum(Dim::ZERO).floor_div(b) - (-a).maximum(Dim::ZERO).floor_div(b))
    };
    match (kind, is_bool) {
        (BinaryKind::And, true) if a == 0 || b == 0 => Some(Dim::ZERO),
        (BinaryKind::And, true) => Some(a.constant()?.min(b.constant()?).into()),
        (BinaryKind::Or, true) => Some(a.constant()?.max(b.constant()?).into()),
        (BinaryKind::Add, false) => Some(a + b),
        (BinaryKind::Subtract, false) => Some(a - b),
        (BinaryKind::Multiply, false) => Some(a * b),
        (BinaryKind::Divide, false) => quotient(),
        (BinaryKind::Remainder, false) => Some(a - quotient()? * b),
        (BinaryKind::Maximum, false) => Some(a.maximum(b)),
        (BinaryKind::Minimum, false) => Some(a.minimum(b)),
        _ => None,
    }
}

/// The answer, if it is the same for every value of the symbols.
fn compare(direction: Direction, a: Dim, b: Dim) -> Option<bool> {
    let possible = [
        !a.surely_at_least(b),
        !a.surely_at_least(b + 1) && !b.surely_at_least(a + 1),
        !b.surely_at_least(a),
    ];
    let mut answers =
        ORDERS.into_iter().zip(possible).filter(|(_, can)| *can).map(|(order, _)| holds(direction, order));
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}
