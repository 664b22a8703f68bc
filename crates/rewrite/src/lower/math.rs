//! Elementary functions that LiteRT lacks, written so that small and large arguments stay accurate.

use crate::prelude::*;
use std::f64::consts::{LN_2, LOG2_E};

pub const RULES: &[Rule] = &[
    rule!(lower_rsqrt, Rounding, "The reciprocal root of a positive number is an RSQRT."),
    rule!(
        expand_elementary,
        Rounding,
        "An elementary function follows from exponentials, logarithms and roots."
    ),
    rule!(
        lower_float_remainder,
        Exact,
        "A remainder is FLOOR_MOD of the magnitudes, with the dividend's sign."
    ),
    rule!(expand_fma, Rounding, "A fused multiply-add is a multiplication and an addition."),
];

fn lower_rsqrt(graph: View, op: Node<Unary>) -> Outcome {
    (op.kind == UnaryKind::Rsqrt && op.ty().elem == Elem::F32).matched()?;
    require!(
        bounds(graph, op.input()).low >= f32::MIN_POSITIVE.into(),
        "the operand may be 0, for which XNNPACK gives NaN"
    );
    let edit = Edit::at(op);
    edit.replace(edit.elementwise_kernel(lite::Builtin { kind: Code::Rsqrt }, &edit.operands(), Fit::Values))
}

/// `magnitude` with the sign of `x`.
pub fn signed_like<'e>(magnitude: Val<'e>, x: Val<'e>) -> Val<'e> {
    magnitude.except(x.lt(0), -magnitude)
}

// The rounding of 1 + x is the same in the logarithm and in the divisor, so it cancels.
fn log1p(x: Val) -> Val {
    let sum = x + 1;
    let corrected = sum.log() * (x / (sum - 1));
    corrected.except(sum.eq(1) | x.eq(f64::INFINITY), x)
}

/// e^x / 2, which is finite for a few `x` whose e^x is not.
fn half_exp(x: Val) -> Val {
    let root = (x * 0.5).exp();
    root * 0.5 * root
}

/// Above this, x² + 1 is x², and may overflow.
const HUGE: f64 = 1e9;

fn expand_elementary(_: View, op: Node<Unary>) -> Outcome {
    use UnaryKind::*;
    let edit = Edit::at(op);
    let x = edit.of(op.input());
    (x.elem() == Elem::F32 || op.kind == Square).matched()?;
    let cosine_of_arc = || ((x.number(1) - x) * (x + 1)).sqrt();
    edit.replace(match op.kind {
        Square => x * x,
        Real | Conj => x,
        Imag => x.number(0),
        Rsqrt => x.sqrt().reciprocal(),
        Cbrt => signed_like(x.abs().pow(1.0 / 3.0), x),
        Exp2 => x.number(2).pow(x),
        Log2 => {
            // A power of two must give a whole number, as floors are often taken of the result.
            let estimate = x.log() * LOG2_E;
            estimate.except(x.number(2).pow(estimate.round()).eq(x), estimate.round())
        }
        Log1p => log1p(x),
        Expm1 => (x.exp() - 1).except(x.abs().lt(0.5), (x * 0.5).tanh() * (x.exp() + 1)),
        Tan => x.sin() / x.cos(),
        Atan => x.atan2(1),
        Asin => x.atan2(cosine_of_arc()),
        Acos => cosine_of_arc().atan2(x),
        Cosh => half_exp(x) + half_exp(-x),
        Sinh => (half_exp(x) - half_exp(-x)).except(x.abs().lt(1), x.tanh() * (half_exp(x) + half_exp(-x))),
        Asinh => {
            let size = x.abs();
            let moderate = (size + size * size / ((size * size + 1).sqrt() + 1)).log1p();
            signed_like(moderate.except(size.gt(HUGE), size.log() + LN_2), x)
        }
        Acosh => ((x - 1) + (x - 1).sqrt() * (x + 1).sqrt()).log1p().except(x.gt(HUGE), x.log() + LN_2),
        Atanh => (x.log1p() - (-x).log1p()) * 0.5,
        RoundAway => {
            // Adding 0.5 first would round up the float just below it.
            let whole = x.abs().floor();
            signed_like(whole.except((x.abs() - whole).ge(0.5), whole + 1), x)
        }
        IsFinite => x.abs().lt(f64::INFINITY),
        IsInf => x.abs().eq(f64::INFINITY),
        IsPosInf => x.eq(f64::INFINITY),
        IsNegInf => x.eq(f64::NEG_INFINITY),
        _ => return Err(Skip::NoMatch),
    })
}

fn lower_float_remainder(_: View, op: Node<Binary>) -> Outcome {
    (op.kind == BinaryKind::Remainder && op.ty().elem == Elem::F32).matched()?;
    let edit = Edit::at(op);
    let (a, b) = (edit.of(op.lhs()), edit.of(op.rhs()));
    edit.replace(signed_like(
        edit.elementwise_kernel(lite::Builtin { kind: Code::FloorMod }, &[a.abs(), b.abs()], Fit::Values),
        a,
    ))
}

fn expand_fma(_: View, fma: Node<Fma>) -> Outcome {
    let edit = Edit::at(fma);
    edit.replace(edit.of(fma.a()) * edit.of(fma.b()) + edit.of(fma.c()))
}
