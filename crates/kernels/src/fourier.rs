//! The discrete Fourier transform, of any length, computed in f64.

use crate::Array;
use crate::layout::inverse;
use std::f64::consts::TAU;
use stepdown_tensor::Complex;

type Pair = [f64; 2];

/// Transforms a complex array along `axis`. Going `backward` also divides by the length.
pub fn fourier(input: Array, axis: usize, backward: bool) -> Array {
    let length = input.shape()[axis];
    let order: Vec<usize> = (0..input.rank()).filter(|&other| other != axis).chain([axis]).collect();
    let mut result = input.transposed(&order).dense();
    let (turn, scale) = if backward { (TAU, length as f64) } else { (-TAU, 1.0) };
    let root = |index: usize| libm::sincos(turn * index as f64 / length as f64);
    let roots: Vec<Pair> = (0..length).map(root).map(|(sin, cos)| [cos, sin]).collect();
    for row in result.data_mut::<Complex>().chunks_exact_mut(length.max(1)) {
        let values = transform(row, 1, &roots);
        let narrow = |[re, im]: Pair| Complex { re: (re / scale) as f32, im: (im / scale) as f32 };
        row.iter_mut().zip(values).for_each(|(to, value)| *to = narrow(value));
    }
    Array::from(result).transposed(&inverse(&order))
}

/// Of every `step`th element of `row`, split by the least factor of their number.
fn transform(row: &[Complex], step: usize, roots: &[Pair]) -> Vec<Pair> {
    let length = roots.len() / step;
    let Some(factor) = (2..=length).find(|&factor| length.is_multiple_of(factor)) else {
        return vec![[row[0].re.into(), row[0].im.into()]];
    };
    let mut sums = vec![[0.0; 2]; length];
    for part in 0..factor {
        let values = transform(&row[part * step..], step * factor, roots);
        for (k, (sum, [re, im])) in sums.iter_mut().zip(values.iter().cycle()).enumerate() {
            let [cos, sin] = roots[(part as u64 * k as u64 % length as u64) as usize * step];
            *sum = [sum[0] + re * cos - im * sin, sum[1] + re * sin + im * cos];
        }
    }
    sums
}
