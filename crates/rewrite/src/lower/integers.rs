//! Integer arithmetic that LiteRT lacks, or does differently.
//!
//! Division by zero and the like give what XLA gives, and never stop the run.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(order_u64, Exact, "With their top bits flipped, u64 values order as i64 values do."),
    rule!(convert_u64, Rounding, "CAST knows no u64, so it goes through the bits of an i64."),
    rule!(
        lower_integer_division,
        Exact,
        "Integer division rounds toward zero, and is guarded against a zero divisor."
    ),
    rule!(
        expand_integer_power,
        Exact,
        "An integer power multiplies the squares that the exponent's bits pick."
    ),
    rule!(
        expand_integer_unary,
        Exact,
        "The magnitude, sign and complement of an integer come from simpler arithmetic."
    ),
];

fn order_u64(graph: View, node: Node) -> Outcome {
    let orders = match node.op {
        Op::Binary(op) => matches!(op.kind, BinaryKind::Maximum | BinaryKind::Minimum),
        op => matches!(op, Op::Compare(_) | Op::Clamp(_)),
    };
    (orders && graph.ty(node.operand(0)).elem == Elem::U64).matched()?;
    let edit = Edit::at(node);
    let result =
        edit.like_root(&edit.operands().iter().map(|x| x.bitcast(Elem::I64) + i64::MIN).collect::<Vec<_>>());
    edit.replace(if result.elem() == Elem::Bool { result } else { (result + i64::MIN).bitcast(Elem::U64) })
}

fn convert_u64(graph: View, convert: Node<Convert>) -> Outcome {
    const TOP_BIT: f64 = (1u64 << 63) as f64;
    let (from, to) = (graph.ty(convert.input()).elem, convert.ty().elem);
    ([from, to].contains(&Elem::U64) && from != to && ![from, to].contains(&Elem::C64)).matched()?;
    let edit = Edit::at(convert);
    let x = edit.of(convert.input());
    edit.replace(if from.is_float() {
        let x = x.convert(Elem::F32).max(0);
        let is_large = x.ge(TOP_BIT);
        let low = x.except(is_large, x - TOP_BIT).convert(Elem::I64);
        low.except(is_large, low + i64::MIN).bitcast(to)
    } else if to.is_float() {
        let bits = x.bitcast(Elem::I64);
        let is_large = bits.lt(0);
        // Halving keeps the lowest bit, which can decide a tie.
        let halved = (bits.shift_right_logical(1) | (bits & 1)).convert(Elem::F32);
        bits.convert(Elem::F32).except(is_large, halved * 2).convert(to)
    } else if to == Elem::U64 {
        x.convert(Elem::I64).bitcast(to)
    } else {
        x.bitcast(Elem::I64).convert(to)
    })
}

/// The quotient of i32 or i64 values, rounded toward zero. The divisor is neither 0 nor -1.
fn signed_quotient<'e>(a: Val<'e>, b: Val<'e>) -> Val<'e> {
    let edit = a.edit;
    if a.elem() == Elem::I32 {
        let divide = lite::Arithmetic {
            kind: lite::ArithmeticKind::Div,
            fused_activation_function: lite::Activation::None,
        };
        return edit.elementwise_kernel(divide, &[a, b], Fit::Values);
    }
    // i64 has a remainder but no division. Without the remainder the quotient is whole, and each
    // estimate in f32 gets at least 21 more of its bits.
    let floored = edit.elementwise_kernel(lite::Builtin { kind: Code::FloorMod }, &[a, b], Fit::Values);
    let multiple = a - floored.except(floored.ne(0) & floored.lt(0).ne(a.lt(0)), floored - b);
    let estimate =
        |rest: Val<'e>| (rest.convert(Elem::F32) / b.convert(Elem::F32)).round().convert(Elem::I64);
    (0..3).fold(estimate(multiple), |quotient, _| quotient + estimate(multiple - quotient * b))
}

/// The quotient of u64 values. The divisor is not 0.
fn unsigned_quotient<'e>(a: Val<'e>, b: Val<'e>) -> Val<'e> {
    let signed = |x: Val<'e>| x.bitcast(Elem::I64);
    // Half the dividend fits an i64. A divisor that does not goes into the dividend once at most.
    let half = signed_quotient(signed(a.shift_right_logical(1)), signed(b).max(1));
    let even = (half * 2).except(signed(b).lt(0), 0).bitcast(Elem::U64);
    even + (a - even * b).ge(b).convert(Elem::U64)
}

fn lower_integer_division(graph: View, op: Node<Binary>) -> Outcome {
    let elem = op.ty().elem;
    (matches!(op.kind, BinaryKind::Divide | BinaryKind::Remainder) && elem.is_integer()).matched()?;
    let edit = Edit::at(op);
    let wide = match elem {
        Elem::U32 | Elem::I64 => Elem::I64,
        Elem::U64 => Elem::U64,
        _ => Elem::I32,
    };
    let (a, b) = (edit.of(op.lhs()).convert(wide), edit.of(op.rhs()).convert(wide));
    let divide = if elem == Elem::U64 { unsigned_quotient } else { signed_quotient };
    let quotient = if bounds(graph, op.rhs()).low >= 1.0 {
        divide(a, b)
    } else {
        // The least integer divided by -1 overflows, which some processors trap.
        let (is_zero, is_minus_one) =
            (b.eq(0), if elem.is_signed() { b.eq(-1) } else { edit.scalar(Elem::Bool, 0) });
        divide(a, b.except(is_zero | is_minus_one, 1)).except(is_minus_one, -a).except(is_zero, -1)
    };
    edit.replace(if op.kind == BinaryKind::Divide { quotient } else { a - quotient * b }.convert(elem))
}

fn expand_integer_power(graph: View, power: Node<Binary>) -> Outcome {
    let elem = power.ty().elem;
    (power.kind == BinaryKind::Power && elem.is_integer()).matched()?;
    let edit = Edit::at(power);
    let (base, exponent, known) = (edit.of(power.lhs()), edit.of(power.rhs()), bounds(graph, power.rhs()));
    let bits = if known.low >= 0.0 {
        (u64::BITS - (known.high as u64).leading_zeros()).min(elem.bits())
    } else {
        elem.bits()
    };
    let (mut result, mut square) = (base.number(1), base);
    for bit in 0..bits {
        result = result.except((exponent & Scalar::Int(1 << bit)).ne(0), result * square);
        square = square * square;
    }
    // Only 1 and -1 have whole negative powers, and for them the bits gave the right one.
    edit.replace(if known.low >= 0.0 {
        result
    } else {
        result.except(exponent.lt(0) & base.ne(1) & base.ne(-1), 0)
    })
}

fn expand_integer_unary(_: View, op: Node<Unary>) -> Outcome {
    let elem = op.ty().elem;
    elem.is_integer().matched()?;
    let edit = Edit::at(op);
    let x = edit.of(op.input());
    edit.replace(match op.kind {
        UnaryKind::Abs if elem.is_unsigned() => x,
        UnaryKind::Abs => x.max(-x),
        UnaryKind::Sign if elem.is_unsigned() => x.min(1),
        UnaryKind::Sign => x.min(1).max(-1),
        UnaryKind::Not => x.number(-1) - x,
        _ => return Err(Skip::NoMatch),
    })
}
