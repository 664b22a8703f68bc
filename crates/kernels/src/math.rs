//! Functions of one f32, and softmax.

use crate::arith::fold_row;
use crate::elementwise::limited;
use crate::simd::vectorized;
use crate::{Array, Kernels};
use rten_simd::SimdUnaryOp;
use rten_vecmath::{ApproxGelu, Exp, Ln, Sigmoid, Tanh};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Math {
    Abs,
    Negate,
    Floor,
    Square,
    Sqrt,
    Rsqrt,
    HardSwish,
    Exp,
    Log,
    Tanh,
    Logistic,
    Erf,
    Gelu,
    GeluTanh,
}

impl Math {
    /// The definition, to which the vector kernels are held.
    pub fn of(self, x: f64) -> f64 {
        match self {
            Math::Abs => x.abs(),
            Math::Negate => -x,
            Math::Floor => x.floor(),
            Math::Log => libm::log(x),
            Math::Square => x * x,
            Math::Sqrt => x.sqrt(),
            Math::Rsqrt => 1.0 / x.sqrt(),
            Math::HardSwish => x * (x + 3.0).clamp(0.0, 6.0) / 6.0,
            Math::Exp => libm::exp(x),
            Math::Tanh => libm::tanh(x),
            Math::Logistic => 1.0 / (1.0 + libm::exp(-x)),
            Math::Erf => libm::erf(x),
            Math::Gelu => 0.5 * x * libm::erfc(-x * FRAC_1_SQRT_2),
            Math::GeluTanh => 0.5 * x * (1.0 + libm::tanh(FRAC_2_PI.sqrt() * (x + 0.044715 * x * x * x))),
        }
    }

    fn apply(self, values: &mut [f32], kernels: Kernels) {
        match (self, kernels) {
            (Math::Abs, _) => each(values, f32::abs),
            (Math::Negate, _) => each(values, |x| -x),
            (Math::Floor, _) => each(values, f32::floor),
            (Math::Square, _) => each(values, |x| x * x),
            (Math::Sqrt, _) => each(values, f32::sqrt),
            (_, Kernels::Plain) => values.iter_mut().for_each(|x| *x = self.of((*x).into()) as f32),
            (Math::Rsqrt, _) => each(values, |x| 1.0 / x.sqrt()),
            (Math::HardSwish, _) => each(values, |x| x * (limited(x + 3.0, 0.0, 6.0) / 6.0)),
            (Math::Exp, _) => Exp {}.map_mut(values),
            (Math::Log, _) => Ln {}.map_mut(values),
            (Math::Tanh, _) => Tanh {}.map_mut(values),
            (Math::Logistic, _) => Sigmoid {}.map_mut(values),
            (Math::Erf, _) => each(values, erf),
            (Math::Gelu, _) => each(values, |x| 0.5 * x * (1.0 + erf(x * FRAC_1_SQRT_2 as f32))),
            (Math::GeluTanh, _) => ApproxGelu {}.map_mut(values),
        }
    }
}

fn each(values: &mut [f32], function: impl Fn(f32) -> f32) {
    vectorized(
        #[inline(always)]
        || values.iter_mut().for_each(|value| *value = function(*value)),
    );
}

/// A rational approximation with a relative error below 5e-7. The library's own is 6% off near zero.
#[inline(always)]
fn erf(x: f32) -> f32 {
    const NUMERATOR: [f32; 5] =
        [2.290_506_6e-4, 3.408_291e-3, 5.095_569_4e-2, 0.185_208_32, std::f32::consts::FRAC_2_SQRT_PI];
    const DENOMINATOR: [f32; 7] =
        [-1.179_160_3e-7, 2.354_796_6e-5, 1.017_962_5e-3, 1.407_047e-2, 0.110_985_05, 0.497_469_25, 1.0];
    const SATURATED: f32 = 3.832_507;
    let square = x * x;
    let polynomial = |terms: &[f32]| terms[1..].iter().fold(terms[0], |sum, term| sum * square + term);
    let ratio = limited(x * polynomial(&NUMERATOR) / polynomial(&DENOMINATOR), -1.0, 1.0);
    if x.abs() >= SATURATED { 1f32.copysign(x) } else { ratio }
}

pub fn math(function: Math, input: Array, kernels: Kernels) -> Array {
    input.map(|mut tensor| {
        function.apply(tensor.data_mut(), kernels);
        tensor
    })
}

/// The softmax of an f32 array along its last axis, or its logarithm.
pub fn softmax(input: Array, log: bool, kernels: Kernels) -> Array {
    let length = input.shape().last().map_or(1, |&length| length.max(1));
    let mut result = input.dense();
    let mut powers = Vec::new();
    for row in result.data_mut::<f32>().chunks_exact_mut(length) {
        let greatest = fold_row(f32::NEG_INFINITY, row, |a, b| if a > b { a } else { b });
        each(row, |x| x - greatest);
        let total_of_powers = |row: &mut [f32]| {
            Math::Exp.apply(row, kernels);
            row.chunks(1024).map(|part| f64::from(fold_row(0.0, part, |a, b| a + b))).sum::<f64>()
        };
        if log {
            row.clone_into(&mut powers);
            let shift = libm::log(total_of_powers(&mut powers)) as f32;
            each(row, |x| x - shift);
        } else {
            let scale = total_of_powers(row).recip() as f32;
            each(row, |x| x * scale);
        }
    }
    result.into()
}
