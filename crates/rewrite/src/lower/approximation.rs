//! Polynomials for smooth functions, fitted while converting so that no table has to be trusted.

use crate::prelude::*;
use std::f64::consts::PI;
use std::ops::RangeInclusive;

/// The coefficients, lowest first, of the polynomial through `function` at `count` Chebyshev nodes of -1..=1.
fn interpolate(function: impl Fn(f64) -> f64, count: usize) -> Vec<f64> {
    let angle = |node: usize| PI * (node as f64 + 0.5) / count as f64;
    let samples: Vec<f64> = (0..count).map(|node| function(libm::cos(angle(node)))).collect();
    let (mut result, mut previous, mut current) =
        (vec![0.0; count], vec![0.0; count + 1], vec![0.0; count + 1]);
    current[0] = 1.0;
    for degree in 0..count {
        let sum: f64 = samples
            .iter()
            .enumerate()
            .map(|(node, sample)| sample * libm::cos(degree as f64 * angle(node)))
            .sum();
        let doubling = if degree == 0 { 1.0 } else { 2.0 };
        result
            .iter_mut()
            .zip(&current)
            .for_each(|(total, term)| *total += doubling * sum / count as f64 * term);
        let next = (0..=count)
            .map(|power| if power == 0 { 0.0 } else { doubling * current[power - 1] } - previous[power])
            .collect();
        previous = std::mem::replace(&mut current, next);
    }
    result
}

/// `coefficients[0] + coefficients[1] * x + …`
pub fn polynomial<'e>(x: Val<'e>, coefficients: &[f64]) -> Val<'e> {
    coefficients
        .iter()
        .rev()
        .map(|&coefficient| x.number(coefficient))
        .reduce(|sum, coefficient| sum * x + coefficient)
        .unwrap_or(x)
}

/// `function` of `x` within `range`, as a polynomial of `terms` terms.
pub fn fitted(x: Val, range: RangeInclusive<f64>, terms: usize, function: impl Fn(f64) -> f64) -> Val {
    let (middle, radius) = ((range.start() + range.end()) / 2.0, (range.end() - range.start()) / 2.0);
    polynomial((x - middle) * (1.0 / radius), &interpolate(|unit| function(middle + radius * unit), terms))
}
