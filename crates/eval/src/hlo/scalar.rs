//! What each elementwise op means on one element.

use super::complex::Wide;
use super::{complex, special};
use std::cmp::Ordering;
use stepdown_ir::ops::{BinaryKind, Compare, CompareType, Direction, ReducePrecision, UnaryKind};
use stepdown_ir::{Complex, Elem, Error, Op, Result, Scalar};
use stepdown_kernels::{Math, convert_scalar};

/// Applies `op` to `values`, of which the first has type `elem`, and gives an element of `result`.
pub fn apply(op: &Op, elem: Elem, result: Elem, values: &[Scalar]) -> Result<Scalar> {
    let value = match (op, values) {
        (Op::Unary(op), &[x]) => unary(op.kind, elem, x),
        (Op::Binary(op), &[a, b]) => binary(op.kind, elem, a, b),
        (Op::Compare(op), &[a, b]) => Some(truth(compare(op, a, b))),
        (Op::Select(_), &[pred, a, b]) => return Ok(if pred == Scalar::Int(0) { b } else { a }),
        (Op::Clamp(_), &[low, x, high]) => {
            binary(BinaryKind::Maximum, elem, x, low).and_then(|x| binary(BinaryKind::Minimum, elem, x, high))
        }
        (Op::Convert(_), &[x]) => Some(x),
        (Op::BitcastConvert(_), &[x]) => Some(Scalar::from_bits(result, x.to_bits(elem))),
        (Op::ReducePrecision(op), &[x]) => Some(reduce_precision(op, elem, x)),
        (Op::Fma(_), &[Scalar::Float(a), Scalar::Float(b), Scalar::Float(c)]) => {
            Some(libm::fma(a, b, c).into())
        }
        (Op::Fma(_), &[a, b, c]) => binary(BinaryKind::Multiply, elem, a, b)
            .and_then(|product| binary(BinaryKind::Add, elem, product, c)),
        _ => None,
    };
    let value =
        value.ok_or_else(|| Error::unsupported(format!("{} cannot be evaluated on {elem}", op.name())))?;
    Ok(convert_scalar(value, result))
}

fn truth(holds: bool) -> Scalar {
    Scalar::Int(holds.into())
}

/// The vector kernel that computes `kind`, if there is one.
pub fn math_of(kind: UnaryKind) -> Option<Math> {
    Some(match kind {
        UnaryKind::Abs => Math::Abs,
        UnaryKind::Negate => Math::Negate,
        UnaryKind::Square => Math::Square,
        UnaryKind::Sqrt => Math::Sqrt,
        UnaryKind::Rsqrt => Math::Rsqrt,
        UnaryKind::HardSwish => Math::HardSwish,
        UnaryKind::Floor => Math::Floor,
        UnaryKind::Exp => Math::Exp,
        UnaryKind::Log => Math::Log,
        UnaryKind::Tanh => Math::Tanh,
        UnaryKind::Logistic => Math::Logistic,
        UnaryKind::Erf => Math::Erf,
        UnaryKind::Gelu => Math::Gelu,
        UnaryKind::GeluTanh => Math::GeluTanh,
        _ => return None,
    })
}

fn unary(kind: UnaryKind, elem: Elem, x: Scalar) -> Option<Scalar> {
    use UnaryKind::*;
    match x {
        Scalar::Complex(z) => complex::unary(kind, z.into()),
        Scalar::Float(x) => match kind {
            IsFinite => Some(truth(x.is_finite())),
            IsInf => Some(truth(x.is_infinite())),
            IsNegInf => Some(truth(x == f64::NEG_INFINITY)),
            IsPosInf => Some(truth(x == f64::INFINITY)),
            _ => float_unary(kind, x).map(Scalar::Float),
        },
        Scalar::Int(value) => Some(Scalar::Int(match kind {
            Abs => value.abs(),
            Negate => -value,
            Sign => value.signum(),
            Square => value.wrapping_mul(value),
            Not if elem == Elem::Bool => value ^ 1,
            Not => !value,
            Popcnt => x.to_bits(elem).count_ones().into(),
            CountLeadingZeros => (x.to_bits(elem).leading_zeros() + elem.bits() - 64).into(),
            _ => return None,
        })),
    }
}

fn float_unary(kind: UnaryKind, x: f64) -> Option<f64> {
    use UnaryKind::*;
    Some(match kind {
        Cbrt => libm::cbrt(x),
        Ceil => x.ceil(),

        RoundAway => x.round(),
        RoundEven => x.round_ties_even(),
        Sign if x == 0.0 => x,
        Sign => x.signum(),
        Real | Conj => x,
        Imag => 0.0,
        Exp2 => libm::exp2(x),
        Expm1 => libm::expm1(x),

        Log1p => libm::log1p(x),
        Log2 => libm::log2(x),
        Sin => libm::sin(x),
        Cos => libm::cos(x),
        Tan => libm::tan(x),
        Asin => libm::asin(x),
        Acos => libm::acos(x),
        Atan => libm::atan(x),
        Sinh => libm::sinh(x),
        Cosh => libm::cosh(x),
        Asinh => libm::asinh(x),
        Acosh if x < 1.0 => f64::NAN,
        Acosh => libm::acosh(x),
        Atanh => libm::atanh(x),
        Erfc => libm::erfc(x),
        Lgamma => libm::lgamma(x),
        ErfInv => special::erf_inv(x),
        Digamma => special::digamma(x),
        BesselI1e => special::bessel_i1e(x),
        _ => math_of(kind)?.of(x),
    })
}

/// The result is not yet rounded or wrapped to `elem`.
pub fn binary(kind: BinaryKind, elem: Elem, a: Scalar, b: Scalar) -> Option<Scalar> {
    match (a, b) {
        (Scalar::Float(re), Scalar::Float(im)) if kind == BinaryKind::Complex => {
            Some(Scalar::Complex(Complex { re: re as f32, im: im as f32 }))
        }
        (Scalar::Float(a), Scalar::Float(b)) => float_binary(kind, elem, a, b).map(Scalar::Float),
        (Scalar::Int(a), Scalar::Int(b)) => integer_binary(kind, elem, a, b).map(Scalar::Int),
        _ => complex::binary(kind, Wide::of(a), Wide::of(b)).map(Scalar::from),
    }
}

fn float_binary(kind: BinaryKind, elem: Elem, a: f64, b: f64) -> Option<f64> {
    use BinaryKind::*;
    Some(match kind {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
        Remainder => libm::fmod(a, b),
        Power => libm::pow(a, b),
        Atan2 => libm::atan2(a, b),
        Maximum | Minimum | NextAfter if a.is_nan() || b.is_nan() => f64::NAN,
        Maximum => std::cmp::max_by(a, b, f64::total_cmp),
        Minimum => std::cmp::min_by(a, b, f64::total_cmp),
        NextAfter if a == b => b,
        NextAfter if a == 0.0 => Scalar::from_bits(elem, 1).to_f64().copysign(b),
        NextAfter => {
            let away = if (b > a) == (a > 0.0) { 1 } else { -1 };
            Scalar::from_bits(elem, Scalar::Float(a).to_bits(elem).wrapping_add_signed(away)).to_f64()
        }
        Polygamma => special::polygamma(a, b),
        Zeta => special::zeta(a, b),
        _ => return None,
    })
}

fn integer_binary(kind: BinaryKind, elem: Elem, a: i128, b: i128) -> Option<i128> {
    use BinaryKind::*;
    let bits = elem.bits();
    let unsigned = |value: i128| value & ((1 << bits) - 1);
    // The amount counts as unsigned, so a negative one shifts everything out.
    let amount = || unsigned(b).min(bits.into()) as u32;
    Some(match kind {
        Add => a + b,
        Subtract => a - b,
        Multiply => a.wrapping_mul(b),
        Divide => a.checked_div(b).unwrap_or(-1),
        Remainder => a.checked_rem(b).unwrap_or(a),
        Power if b < 0 && a.abs() != 1 => 0,
        Power => {
            let exponent = b.unsigned_abs();
            let step = |power: i128, bit: u32| {
                power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { a } else { 1 })
            };
            (0..u128::BITS - exponent.leading_zeros()).rev().fold(1, step)
        }
        Maximum => a.max(b),
        Minimum => a.min(b),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShiftLeft => a << amount(),
        ShiftRightLogical => unsigned(a) >> amount(),
        ShiftRightArithmetic => (a << (128 - bits) >> (128 - bits)) >> amount(),
        _ => return None,
    })
}

/// How `a` and `b` are ordered, if they are. In the total order, -NaN < -inf and -0 < 0.
pub fn order(a: Scalar, b: Scalar, total: bool) -> Option<Ordering> {
    match (a, b) {
        (Scalar::Int(a), Scalar::Int(b)) => Some(a.cmp(&b)),
        (Scalar::Float(a), Scalar::Float(b)) if total => Some(a.total_cmp(&b)),
        (Scalar::Float(a), Scalar::Float(b)) => a.partial_cmp(&b),
        _ => Wide::of(a).partial_cmp(&Wide::of(b)),
    }
}

fn compare(op: &Compare, a: Scalar, b: Scalar) -> bool {
    let Some(order) = order(a, b, op.compare_type == CompareType::TotalOrder) else {
        return op.comparison_direction == Direction::Ne;
    };
    match op.comparison_direction {
        Direction::Eq => order.is_eq(),
        Direction::Ne => order.is_ne(),
        Direction::Ge => order.is_ge(),
        Direction::Gt => order.is_gt(),
        Direction::Le => order.is_le(),
        Direction::Lt => order.is_lt(),
    }
}

fn reduce_precision(op: &ReducePrecision, elem: Elem, x: Scalar) -> Scalar {
    if x.to_f64().is_nan() {
        // Without a mantissa there is no NaN.
        return if op.mantissa_bits == 0 { f64::INFINITY.into() } else { x };
    }
    let mantissa = match elem {
        Elem::F16 => 10,
        Elem::BF16 => 7,
        Elem::F32 => 23,
        _ => 52,
    };
    let exponent = elem.bits() as usize - 1 - mantissa;
    let mut bits = x.to_bits(elem);
    if op.mantissa_bits < mantissa {
        let dropped = mantissa - op.mantissa_bits;
        let to_even = (1 << (dropped - 1)) - 1 + (bits >> dropped & 1);
        bits = (bits + to_even) >> dropped << dropped;
    }
    let rounded = Scalar::from_bits(elem, bits);
    if op.exponent_bits >= exponent {
        return rounded;
    }
    let bias = |bits: usize| (1i64 << (bits - 1)) - 1;
    let power = (bits >> mantissa & ((1 << exponent) - 1)) as i64 - bias(exponent);
    match power {
        _ if power > bias(op.exponent_bits) => f64::INFINITY.copysign(x.to_f64()).into(),
        _ if power <= -bias(op.exponent_bits) => 0f64.copysign(x.to_f64()).into(),
        _ => rounded,
    }
}
