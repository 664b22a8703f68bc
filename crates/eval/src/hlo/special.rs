//! The special functions of CHLO that `libm` lacks.

use std::f64::consts::{FRAC_2_SQRT_PI, PI, TAU};

/// The Bernoulli numbers B2, B4, and so on.
const BERNOULLI: [f64; 7] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0];
/// From here on the asymptotic series are exact to the last bit or so.
const LARGE: f64 = 16.0;

pub fn erf_inv(y: f64) -> f64 {
    let size = y.abs();
    if size >= 1.0 || y.is_nan() {
        return if size == 1.0 { f64::INFINITY.copysign(y) } else { f64::NAN };
    }
    // Halley's method, from a guess that is right for both small and large arguments.
    let mut x = (-libm::log1p(-size * size)).sqrt() * 0.9;
    for _ in 0..12 {
        let excess = if size < 0.5 { libm::erf(x) - size } else { (1.0 - size) - libm::erfc(x) };
        x -= excess / (FRAC_2_SQRT_PI * libm::exp(-x * x) + x * excess);
    }
    x.copysign(y)
}

pub fn digamma(mut x: f64) -> f64 {
    if x <= 0.0 {
        return if x == x.floor() {
            f64::NAN
        } else {
            digamma(1.0 - x) - PI / libm::tan(PI * (x - x.round()))
        };
    }
    let mut sum = 0.0;
    while x < LARGE {
        (sum, x) = (sum - 1.0 / x, x + 1.0);
    }
    let term =
        |(bernoulli, k): (&f64, u8)| bernoulli / (2.0 * f64::from(k) * libm::pow(x, 2.0 * f64::from(k)));
    sum + libm::log(x) - 0.5 / x - BERNOULLI.iter().zip(1..).map(term).sum::<f64>()
}

/// Hurwitz's: the sum of `(q + k) ^ -s` over all `k` from 0.
pub fn zeta(s: f64, q: f64) -> f64 {
    const MOST_TERMS: f64 = 1e4;
    match () {
        _ if s == 1.0 => return f64::INFINITY,
        _ if s < 1.0 || q <= 0.0 && s != s.floor() => return f64::NAN,
        _ if q <= 0.0 && q == q.floor() => return if s % 2.0 == 0.0 { f64::INFINITY } else { f64::NAN },
        _ => {}
    }
    let (mut sum, mut a) = (0.0, if q < -MOST_TERMS { q.fract() - MOST_TERMS } else { q });
    while a < LARGE + s.min(MOST_TERMS) {
        (sum, a) = (sum + libm::pow(a, -s), a + 1.0);
    }
    let power = libm::pow(a, -s);
    sum += libm::pow(a, 1.0 - s) / (s - 1.0) + power / 2.0;
    let mut factor = power * s / a / 2.0;
    for (bernoulli, k) in BERNOULLI.iter().zip((1..).map(f64::from)) {
        sum += bernoulli * factor;
        factor *= (s + 2.0 * k - 1.0) * (s + 2.0 * k) / (a * a * (2.0 * k + 1.0) * (2.0 * k + 2.0));
    }
    sum
}

pub fn polygamma(n: f64, x: f64) -> f64 {
    match n {
        0.0 => digamma(x),
        _ if n < 0.0 || n != n.floor() => f64::NAN,
        _ => (if n % 2.0 == 0.0 { -1.0 } else { 1.0 }) * libm::tgamma(n + 1.0) * zeta(n + 1.0, x),
    }
}

/// The modified Bessel function of order 1, times `exp(-|x|)`.
pub fn bessel_i1e(x: f64) -> f64 {
    let size = x.abs();
    let series = |first: f64, terms: u8, ratio: &dyn Fn(f64) -> f64| {
        let step = |(sum, term): (f64, f64), k: u8| (sum + term, term * ratio(k.into()));
        (1..=terms).fold((0.0, first), step).0
    };
    let value = if size < 25.0 {
        series(size / 2.0 * libm::exp(-size), 64, &|k| size * size / (4.0 * k * (k + 1.0)))
    } else {
        series(1.0 / (TAU * size).sqrt(), 24, &|k| {
            ((2.0 * k - 1.0) * (2.0 * k - 1.0) - 4.0) / (8.0 * k * size)
        })
    };
    value.copysign(x)
}
