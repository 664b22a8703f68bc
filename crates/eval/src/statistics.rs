//! A summary of a tensor's values, for people.

use serde::Serialize;
use stepdown_ir::{Scalar, Tensor};

/// `min` to `deviation` are of the finite values, and 0 if there are none.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Statistics {
    pub count: usize,
    pub zeros: usize,
    pub nans: usize,
    pub infinities: usize,
    pub min: f64,
    pub max: f64,
    pub mean: f64,
    pub deviation: f64,
    /// Bins of equal width from `min` to `max`.
    pub histogram: Vec<usize>,
}

const BINS: usize = 48;

/// A complex element counts as its absolute value.
pub fn statistics(tensor: &Tensor) -> Statistics {
    let values = || {
        tensor.scalars().map(|value| match value {
            Scalar::Complex(z) => libm::hypot(z.re.into(), z.im.into()),
            _ => value.to_f64(),
        })
    };
    let mut summary = Statistics { count: tensor.len(), histogram: vec![0; BINS], ..Statistics::default() };
    let (mut min, mut max, mut sum) = (f64::INFINITY, f64::NEG_INFINITY, 0.0);
    for value in values() {
        summary.zeros += usize::from(value == 0.0);
        summary.nans += usize::from(value.is_nan());
        summary.infinities += usize::from(value.is_infinite());
        if value.is_finite() {
            (min, max, sum) = (min.min(value), max.max(value), sum + value);
        }
    }
    let finite = (summary.count - summary.nans - summary.infinities) as f64;
    if finite == 0.0 {
        return summary;
    }
    let (mean, mut squares) = (sum / finite, 0.0);
    for value in values().filter(|value| value.is_finite()) {
        squares += (value - mean) * (value - mean);
        summary.histogram[(((value - min) / (max - min) * BINS as f64) as usize).min(BINS - 1)] += 1;
    }
    Statistics { min, max, mean, deviation: (squares / finite).sqrt(), ..summary }
}
