//! Special functions, to about the precision of f32.

use super::approximation::{fitted, polynomial};
use super::math::signed_like;
use crate::prelude::*;
use std::f64::consts::PI;

pub const RULES: &[Rule] = &[
    rule!(
        expand_special_function,
        Approximate,
        "A special function is a polynomial or a series on each part of its range."
    ),
    rule!(
        expand_zeta,
        Approximate,
        "Zeta and polygamma are a few terms of their series, and an estimate of the rest."
    ),
];

fn expand_special_function(_: View, op: Node<Unary>) -> Outcome {
    let expand: fn(Val) -> Val = match op.kind {
        UnaryKind::Erf => erf,
        UnaryKind::Erfc => erfc,
        UnaryKind::ErfInv => erf_inv,
        UnaryKind::Lgamma => lgamma,
        UnaryKind::Digamma => digamma,
        UnaryKind::BesselI1e => bessel_i1e,
        _ => return Err(Skip::NoMatch),
    };
    (op.ty().elem == Elem::F32).matched()?;
    let edit = Edit::at(op);
    edit.replace(expand(edit.of(op.input())))
}

fn erfc(x: Val) -> Val {
    // Beyond this it is 0 in f32.
    const END: f64 = 10.5;
    let size = x.abs().min(END);
    let t = (size * 0.5 + 1).reciprocal();
    let scaled = |t: f64| {
        let x = 2.0 / t - 2.0;
        libm::erfc(x) * libm::exp(x * x) / t
    };
    let tail = (-(size * size)).exp() * t * fitted(t, 1.0 / (1.0 + END / 2.0)..=1.0, 10, scaled);
    tail.except(x.lt(0), x.number(2) - tail)
}

fn erf(x: Val) -> Val {
    let near_zero = x * fitted(x * x, 0.0..=1.0, 7, |square| libm::erf(square.sqrt()) / square.sqrt());
    signed_like(x.number(1) - erfc(x.abs()), x).except(x.abs().lt(1), near_zero)
}

// As a function of w = -log(1 - x²), erf_inv(x) / x is smooth all the way to the last float below 1.
fn erf_inv(x: Val) -> Val {
    let ratio = |w: f64| {
        let x = (-libm::expm1(-w)).sqrt();
        let bisect = |(low, high): (f64, f64), _| {
            let middle = (low + high) / 2.0;
            if libm::erf(middle) < x { (middle, high) } else { (low, middle) }
        };
        (0..60).fold((0.0, 6.0), bisect).0 / x
    };
    let w = -((x.number(1) - x) * (x + 1)).log();
    let factor = fitted(w.sqrt(), 2.2..=4.1, 11, |root| ratio(root * root))
        .except(w.lt(5), fitted(w, 0.0..=5.0, 11, ratio));
    x * factor.except(x.abs().eq(1), f64::INFINITY)
}

/// π times the distance to the nearest integer, which keeps sines accurate far from 0.
fn angle(x: Val) -> Val {
    (x - x.round()) * PI
}

fn lgamma(x: Val) -> Val {
    // Below 0, Γ(x) Γ(1 - x) = π / sin(πx). Below 1, Γ(x) = Γ(x + 1) / x.
    let positive = x.except(x.lt(0), x.number(1) - x);
    let y = positive.except(positive.lt(1), positive + 1);
    let near = (y - 1) * (y - 2) * fitted(y, 1.0..=3.0, 12, |y| libm::lgamma(y) / ((y - 1.0) * (y - 2.0)));
    let inverse = y.reciprocal();
    let stirling =
        inverse * polynomial(inverse * inverse, &[1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0]);
    let far = (y - 0.5) * (y.log() - 1) + (0.5 * libm::log(2.0 * PI) - 0.5) + stirling;
    let of_y = far.except(y.lt(3), near);
    let of_positive = of_y.except(positive.lt(1), of_y - positive.log());
    let reflected = x.number(libm::log(PI)) - angle(x).sin().abs().log() - of_positive;
    of_positive.except(x.lt(0), reflected).except(x.abs().eq(f64::INFINITY), f64::INFINITY)
}

fn digamma(x: Val) -> Val {
    // Below 0, ψ(x) = ψ(1 - x) - π cot(πx). Six steps of ψ(x) = ψ(x + 1) - 1 / x reach the asymptotic series.
    let positive = x.except(x.lt(0), x.number(1) - x);
    let (far, inverse) = (positive + 6, (positive + 6).reciprocal());
    let series =
        inverse * (inverse * polynomial(inverse * inverse, &[1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0]) + 0.5);
    let of_positive = (0..6).rev().fold(far.log() - series, |sum, step| sum - (positive + step).reciprocal());
    of_positive.except(x.lt(0), of_positive - angle(x).cos() / angle(x).sin() * PI)
}

fn bessel_i1e(x: Val) -> Val {
    // The integral that defines it is periodic, so the midpoint rule converges very quickly.
    let exact = |x: f64| {
        const POINTS: usize = 512;
        let term = |point| libm::cos(PI * (point as f64 + 0.5) / POINTS as f64);
        (0..POINTS).map(term).map(|cosine| libm::exp(x * (cosine - 1.0)) * cosine).sum::<f64>()
            / POINTS as f64
    };
    let (size, t) = (x.abs(), (x.abs() * 0.25 + 1).reciprocal());
    let near = size * t * t * fitted(t, 0.25..=1.0, 12, |t| exact(4.0 / t - 4.0) / (4.0 / t - 4.0) / (t * t));
    let far = fitted(size.reciprocal(), 0.0..=1.0 / 12.0, 5, |inverse| exact(1.0 / inverse) / inverse.sqrt())
        / size.sqrt();
    signed_like(far.except(size.lt(12), near), x)
}

/// The sum of (q + k)^-s over all k from 0, by the Euler–Maclaurin formula.
fn hurwitz_zeta<'e>(s: Val<'e>, q: Val<'e>) -> Val<'e> {
    const TERMS: i32 = 10;
    const BERNOULLI_OVER_FACTORIAL: [f64; 5] =
        [1.0 / 12.0, -1.0 / 720.0, 1.0 / 30240.0, -1.0 / 1209600.0, 1.0 / 47900160.0];
    let end = q + TERMS;
    let (mut rest, mut rising) = (end / (s - 1) + 0.5, s / end);
    for (index, coefficient) in (0..).zip(BERNOULLI_OVER_FACTORIAL) {
        rest = rest + rising * coefficient;
        rising = rising * (s + (2 * index + 1)) * (s + (2 * index + 2)) / (end * end);
    }
    (0..TERMS).rev().fold(rest * end.pow(-s), |sum, k| sum + (q + k).pow(-s))
}

fn expand_zeta(_: View, op: Node<Binary>) -> Outcome {
    (matches!(op.kind, BinaryKind::Zeta | BinaryKind::Polygamma) && op.ty().elem == Elem::F32).matched()?;
    let edit = Edit::at(op);
    let (order, x) = (edit.of(op.lhs()), edit.of(op.rhs()));
    if op.kind == BinaryKind::Zeta {
        return edit.replace(hurwitz_zeta(order, x));
    }
    let size = lgamma(order + 1).exp() * hurwitz_zeta(order + 1, x);
    edit.replace(size.except((order % 2).eq(0), -size).except(order.eq(0), digamma(x)))
}
