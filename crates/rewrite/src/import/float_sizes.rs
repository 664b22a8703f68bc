//! Symbolic sizes on a detour through floats, as in `int(floor(height * 0.5))`.

use crate::prelude::*;

/// Values are followed in units of this fraction, so only constants that are exact in it count.
const UNITS: i64 = 1 << 10;
const MAX_DEPTH: usize = 6;

/// Converts an operand. Sizes that come back from floats are sizes again.
pub fn cast(x: Val, elem: Elem) -> Val {
    let may_be_sizes = x.elem().is_float() && matches!(elem, Elem::I32 | Elem::I64) && x.weight().is_none();
    let sizes = may_be_sizes.then(|| truncated_sizes(x.edit.view(), x.id)).flatten();
    sizes.map_or_else(|| x.convert(elem), |sizes| x.edit.holding(sizes, &x.ty().with_elem(elem)))
}

/// What converting the float `value` to integers gives, if that follows from shapes alone.
fn truncated_sizes(graph: View, value: Value) -> Option<Vec<Dim>> {
    let units = in_units(graph, value, MAX_DEPTH)?;
    units
        .iter()
        .map(|units| units.surely_at_least(Dim::ZERO).then(|| units.floor_div(UNITS.into())))
        .collect()
}

fn in_units(graph: View, value: Value, depth: usize) -> Option<Vec<Dim>> {
    let node = graph.producer(value).filter(|node| depth > 0 && node.takes_only_tensors())?;
    node.ty()
        .count()
        .size()
        .filter(|&count| count <= crate::edit::MAX_SIZES && node.ty().elem.size() >= 4)?;
    let operand = |index| in_units(graph, node.operand(index), depth - 1);
    let exactly = |a: Dim, b: Dim| Some(a.floor_div(b)).filter(|&quotient| quotient * b == a);
    match node.op {
        Op::Sizes(op) => Some(op.sizes.iter().map(|&size| size * UNITS).collect()),
        Op::Constant(_) => {
            let units = |number: Scalar| {
                Some(number.to_f64() * UNITS as f64)
                    .filter(|units| units.fract() == 0.0 && units.abs() < 1e12)
            };
            graph.data(value)?.scalars().map(|number| Some(Dim::new(units(number)? as i64))).collect()
        }
        Op::Reshape(_) => operand(0),
        Op::Convert(_) if node.ty().elem.is_float() => operand(0),
        Op::Unary(op) if op.kind == UnaryKind::Floor => {
            Some(operand(0)?.iter().map(|x| x.floor_div(UNITS.into()) * UNITS).collect())
        }
        Op::Unary(op) if op.kind == UnaryKind::Ceil => {
            Some(operand(0)?.iter().map(|x| x.ceil_div(UNITS.into()) * UNITS).collect())
        }
        Op::Binary(op) if node.ty().elem.is_float() && node.ty().rank() <= 1 => {
            let (a, b) = (operand(0)?, operand(1)?);
            let pair = |at: usize| (a[at % a.len()], b[at % b.len()]);
            let combine = |(a, b): (Dim, Dim)| match op.kind {
                BinaryKind::Add => Some(a + b),
                BinaryKind::Subtract => Some(a - b),
                BinaryKind::Multiply => exactly(a * b, UNITS.into()),
                BinaryKind::Divide => exactly(a * UNITS, b),
                _ => None,
            };
            (0..node.ty().count().size()?).map(pair).map(combine).collect()
        }
        _ => None,
    }
}
