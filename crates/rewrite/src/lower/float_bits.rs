//! Ops on the representation of floats.

use super::bits::integer_of;
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        expand_total_order,
        Exact,
        "Floats in their total order compare as their bits do, once negative ones are flipped."
    ),
    rule!(expand_next_after, Exact, "The next float is one step away in its bits."),
    rule!(
        expand_reduce_precision,
        Exact,
        "Fewer bits of precision are a rounding and a range check on the bits."
    ),
];

fn bits_of(x: Val) -> Val {
    x.bitcast(integer_of(x.elem().size(), true))
}

fn expand_total_order(graph: View, compare: Node<Compare>) -> Outcome {
    (compare.compare_type == CompareType::TotalOrder && graph.ty(compare.lhs()).elem.is_float()).matched()?;
    let edit = Edit::at(compare);
    let key = |value| {
        let bits = bits_of(edit.of(value));
        bits.except(bits.lt(0), bits.number(Scalar::highest(bits.elem())) - bits)
    };
    edit.replace(key(compare.lhs()).compare(compare.comparison_direction, key(compare.rhs())))
}

fn expand_next_after(_: View, op: Node<Binary>) -> Outcome {
    (op.kind == BinaryKind::NextAfter && op.ty().elem.is_float()).matched()?;
    let edit = Edit::at(op);
    let (from, to) = (bits_of(edit.of(op.lhs())), bits_of(edit.of(op.rhs())));
    // Comparing bits keeps subnormals apart, which XNNPACK would take for zero.
    let sign_bit = from.number(Scalar::lowest(from.elem()));
    let signed = |bits| Val::except(bits, Val::lt(bits, 0), sign_bit - bits);
    let (a, b) = (signed(from), signed(to));
    let stepped = from + a.lt(b).eq(from.ge(0)).select(from.number(1), from.number(-1));
    let least = to.lt(0).select(sign_bit + 1, to.number(1));
    edit.replace(stepped.except(a.eq(0), least).except(a.eq(b), to).bitcast(op.ty().elem))
}

fn expand_reduce_precision(_: View, op: Node<ReducePrecision>) -> Outcome {
    let (own_exponent, own_mantissa) = match op.ty().elem {
        Elem::F16 => (5, 10),
        Elem::BF16 => (8, 7),
        Elem::F32 => (8, 23),
        _ => (11, 52),
    };
    let edit = Edit::at(op);
    let mut bits = bits_of(edit.of(op.input()));
    let number = |value: i128| Scalar::Int(value);
    if op.mantissa_bits < own_mantissa {
        // Adding just under half a step, and the last kept bit, rounds ties to even.
        let dropped = (own_mantissa - op.mantissa_bits) as i64;
        let rounded = bits + number((1 << (dropped - 1)) - 1) + (bits.shift_right(dropped) & 1);
        bits = rounded & number(-(1 << dropped));
    }
    if op.exponent_bits < own_exponent {
        let (own_bias, bias) = ((1 << (own_exponent - 1)) - 1, (1 << (op.exponent_bits - 1)) - 1);
        let infinity = number(((1 << own_exponent) - 1) << own_mantissa);
        let (exponent, sign) = (bits & infinity, bits & Scalar::lowest(bits.elem()));
        let overflows = exponent.gt(number((own_bias + bias) << own_mantissa));
        bits = bits
            .except(overflows, sign + infinity)
            .except(exponent.le(number((own_bias - bias) << own_mantissa)), sign);
    }
    edit.replace(bits.bitcast(op.ty().elem))
}
