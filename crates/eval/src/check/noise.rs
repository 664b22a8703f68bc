//! Telling rounding from a fault, by running the same computation with its roundings disturbed.
//!
//! Only the earlier side of a comparison is disturbed. So whatever that side amplifies or lets flip is
//! excused, element by element, while an unstable formula that a rule brings in is not.

use super::difference::{Comparison, Spread, has_nan};
use super::samples::mix;
use crate::cost::operation_count;
use crate::datum::Datum;
use crate::machine::Watch;
use stepdown_ir::ops::{BinaryKind, UnaryKind};
use stepdown_ir::{Elem, Node, Op, Result, Scalar, Tensor};

/// Moves every rounded result by a few units in its last place.
#[derive(Clone)]
pub struct Jitter {
    seed: u64,
}

impl Jitter {
    /// Equal numbers stay equal, so true ties stay ties.
    pub fn shake(&self, datum: &mut Datum) {
        let Datum::Array(array) = datum else { return };
        // The most units to move by, and the low bits that are zero in a number that was not rounded.
        let (reach, low_bits) = match array.elem() {
            Elem::F16 | Elem::BF16 => (1, 0),
            Elem::F32 | Elem::C64 => (16, 0xFFF),
            // Models in f64 are converted to f32.
            Elem::F64 => (16 << 29, 0xFFF << 29),
            _ => return,
        };
        let moved = |bits: u64, elem: Elem| {
            let value = Scalar::from_bits(elem, bits).to_f64();
            let exact = if low_bits == 0 {
                value.abs() <= 16.0 && (2.0 * value).fract() == 0.0
            } else {
                bits & low_bits == 0
            };
            let shifted = (bits + mix(bits ^ self.seed) % (2 * reach + 1)).wrapping_sub(reach);
            if exact || !value.is_finite() || Scalar::from_bits(elem, shifted).to_f64().is_nan() {
                bits
            } else {
                shifted
            }
        };
        *array = array.clone().map(|mut tensor| {
            match tensor.elem() {
                Elem::F64 => {
                    tensor.data_mut::<u64>().iter_mut().for_each(|bits| *bits = moved(*bits, Elem::F64))
                }
                Elem::F32 | Elem::C64 => tensor
                    .data_mut::<u32>()
                    .iter_mut()
                    .for_each(|bits| *bits = moved((*bits).into(), Elem::F32) as u32),
                elem => tensor
                    .data_mut::<u16>()
                    .iter_mut()
                    .for_each(|bits| *bits = moved((*bits).into(), elem) as u16),
            }
            tensor
        });
    }
}

fn rounds(node: Node) -> bool {
    match node.op {
        Op::Unary(op) => {
            !matches!(op.kind, UnaryKind::Abs | UnaryKind::Negate | UnaryKind::Real | UnaryKind::Imag)
        }
        Op::Binary(op) => {
            !matches!(op.kind, BinaryKind::Maximum | BinaryKind::Minimum | BinaryKind::NextAfter)
        }
        Op::Select(_) | Op::Clamp(_) | Op::Sort(_) | Op::TopK(_) => false,
        Op::Reduce(_) | Op::ReduceWindow(_) | Op::Scatter(_) => {
            node.region(0).nodes().into_iter().any(rounds)
        }
        _ => operation_count(node) > 0,
    }
}

impl Watch for Jitter {
    fn made(&mut self, node: Node, results: &mut [Datum]) {
        if rounds(node) {
            results.iter_mut().for_each(|result| self.shake(result));
        }
    }
}

/// Compares again, allowing for how far `expected` moves in up to `runs` disturbed runs.
pub fn compare_with_noise(
    expected: &[Tensor],
    actual: &[Tensor],
    tolerance: f64,
    runs: u64,
    rerun: &mut dyn FnMut(&mut Jitter) -> Result<Vec<Tensor>>,
) -> Comparison {
    let mut spreads = vec![Spread::default(); expected.len()];
    let mut comparison = Comparison::of(expected, actual, tolerance);
    let unexplained = |comparison: &Comparison| {
        comparison.0.iter().map(|difference| difference.beyond_tolerance).sum::<usize>()
    };
    for run in 0..runs {
        if comparison.is_close() {
            break;
        }
        let before = unexplained(&comparison);
        if let Ok(shaken) = rerun(&mut Jitter { seed: mix(run) }) {
            spreads
                .iter_mut()
                .zip(expected.iter().zip(&shaken))
                .for_each(|(spread, (centre, other))| spread.widen(centre, other));
        }
        comparison = Comparison::within(expected, actual, tolerance, &spreads);
        // Each run flips about half of the ties, so with many differences a run that explains none settles it.
        let size: usize = expected.iter().map(Tensor::len).sum();
        if run >= 5 && size > 100_000 && unexplained(&comparison) == before && before > 1000 {
            break;
        }
    }
    comparison
}

/// Notices what makes a run no evidence, because a converted model need not do the same there.
#[derive(Default)]
pub struct Doubt(pub Option<String>);

impl Doubt {
    fn note(&mut self, node: Node, what: &str) {
        let place = Some(node.location().to_string()).filter(|place| !place.is_empty());
        self.0 = Some(format!(
            "{} {what}{}",
            node.name(),
            place.map_or(String::new(), |place| format!(" ({place})"))
        ));
    }
}

fn stored(datum: &Datum) -> Option<Tensor> {
    Some(datum.clone().array().ok()?.stored().dense())
}

impl Watch for Doubt {
    fn reading(&mut self, node: Node, inputs: &[Datum]) {
        let passes_on = match node.op {
            Op::Select(_) => true,
            Op::Convert(_) => node.ty().elem.is_float(),
            Op::LiteBuiltin(op) => op.kind == stepdown_ir::ops::lite::Code::SelectV2,
            _ => operation_count(node) == 0,
        };
        if self.0.is_none() && !passes_on && inputs.iter().filter_map(stored).any(|input| has_nan(&input)) {
            self.note(node, "meets NaN");
        }
    }

    fn made(&mut self, node: Node, results: &mut [Datum]) {
        let overflows = |result: &Datum| {
            result.tensor_kind().is_some_and(|(elem, _)| elem == Elem::F16)
                && stored(result)
                    .is_some_and(|tensor| tensor.scalars().any(|value| value.to_f64().is_infinite()))
        };
        if self.0.is_none() && rounds(node) && results.iter().any(overflows) {
            self.note(node, "leaves the range of f16");
        }
    }
}
