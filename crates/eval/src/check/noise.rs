//! Telling rounding from a fault, by running the same computation with its roundings disturbed.
//!
//! Only the earlier side of a comparison is disturbed. So whatever that side amplifies or lets flip is
//! excused, element by element, while an unstable formula that a rule brings in is not.

use super::difference::{Comparison, Spread, has_nan};
use super::samples::mix;
use crate::cost::{is_product, operation_count};
use crate::datum::Datum;
use crate::machine::Watch;
use stepdown_ir::ops::{BinaryKind, UnaryKind};
use stepdown_ir::{Elem, Node, Op, Quant, Region, Result, Scalar, Tensor};
use stepdown_kernels::{Array, convert};

/// Moves every rounded result by a few units in its last place.
#[derive(Clone)]
pub struct Jitter {
    seed: u64,
    splits_ties: bool,
    /// The size of the terms that the op about to run adds up, if it does.
    terms: Option<f32>,
}

impl Jitter {
    /// Equal numbers stay equal, so true ties stay ties.
    pub fn shake(&self, datum: &mut Datum) {
        self.shake_if(datum, false, false);
    }

    /// A round number, whose low bits are all zero, is taken to be exact unless `even_if_round`.
    fn shake_if(&self, datum: &mut Datum, even_if_round: bool, splits_ties: bool) {
        let Datum::Array(array) = datum else { return };
        if array.elem().integer_range().is_some() {
            return;
        }

        let mut seed = self.seed;
        let mut offset = |bits: u64| {
            seed = seed.wrapping_add(u64::from(splits_ties) << 32);
            (mix(bits ^ seed) >> 59) as i64 - 16
        };
        *array = array.clone().map(|mut tensor| {
            match tensor.elem() {
                Elem::F32 | Elem::C64 => {
                    for value in tensor.data_mut::<f32>() {
                        let bits = value.to_bits();
                        let moved = f32::from_bits(bits.wrapping_add_signed(offset(bits.into()) as i32));
                        *value = if (even_if_round && *value != 0.0 || bits & 0xFFF != 0)
                            && value.is_finite()
                            && moved.is_finite()
                        {
                            moved
                        } else {
                            *value
                        };
                    }
                }
                // Models in f64 are converted to f32.
                Elem::F64 => {
                    for value in
                        tensor.data_mut::<f64>().iter_mut().filter(|value| value.to_bits() << 23 != 0)
                    {
                        *value *= 1.0 + offset(value.to_bits()) as f64 * f64::from(f32::EPSILON);
                    }
                }
                elem => {
                    for bits in tensor.data_mut::<u16>() {
                        let moved = bits.wrapping_add_signed((offset((*bits).into()) / 6).signum() as i16);
                        let [old, new] =
                            [*bits, moved].map(|bits| Scalar::from_bits(elem, bits.into()).to_f64());
                        let is_round = old == 0.0 || !even_if_round && *bits & 0x3F == 0;
                        *bits = if !is_round && old.is_finite() && !new.is_nan() { moved } else { *bits };
                    }
                }
            }
            tensor
        });
    }
}

fn rounds(node: Node) -> bool {
    match node.op {
        Op::Unary(op) => {
            use UnaryKind::*;
            !matches!(op.kind, Abs | Negate | Real | Imag | Sign | Floor | Ceil | RoundAway | RoundEven)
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

fn adds_up(node: Node) -> bool {
    let is_add = |node: Node| matches!(node.op, Op::Binary(op) if op.kind == BinaryKind::Add);
    match node.op {
        Op::Fft(_) => true,
        Op::Reduce(_) | Op::ReduceWindow(_) | Op::Scatter(_) | Op::SelectAndScatter(_) => {
            node.regions().flat_map(Region::nodes).any(is_add)
        }
        op => is_product(op),
    }
}

/// The root mean square of the finite elements, unless they are all zero.
fn size_of(datum: &Datum) -> Option<f32> {
    let values = convert(datum.clone().array().ok()?.stored(), Elem::F32);
    let mut total = 0.0;
    let values = values.map(|tensor| {
        total = tensor
            .data::<f32>()
            .iter()
            .filter(|value| value.is_finite())
            .map(|&value| f64::from(value).powi(2))
            .sum();
        tensor
    });
    (total > 0.0).then(|| (total / values.count() as f64).sqrt() as f32)
}

impl Watch for Jitter {
    fn reading(&mut self, node: Node, inputs: &[Datum]) {
        let factors = match node.op {
            Op::Scatter(_) => &inputs[2..3],
            Op::SelectAndScatter(_) => &inputs[1..2],
            op => &inputs[..inputs.len().min(if is_product(op) { 2 } else { 1 })],
        };
        self.terms = adds_up(node).then(|| factors.iter().map(size_of).product()).flatten();
    }

    /// An integer kernel rounds its bias to a fraction of a step, and floats cannot hold a sum of 32 bits.
    fn rounding(&mut self, grid: &Quant, reals: &mut Array) {
        let step = grid.scales.iter().copied().fold(f32::INFINITY, f32::min);
        let slack = step * if grid.storage.bits < 32 { 1.0 / 32.0 } else { 8.0 };
        if reals.elem() == Elem::F32 {
            let mut tensor = reals.clone().dense();
            for (value, index) in tensor.data_mut::<f32>().iter_mut().zip(0..) {
                *value += slack * (((mix(self.seed ^ index) >> 60) as f32) / 7.5 - 1.0);
            }
            *reals = tensor.into();
        }
    }

    fn made(&mut self, node: Node, results: &mut [Datum]) {
        // A sum that cancels in one order leaves a residue in another, which no relative change imitates.
        if let (Some(terms), [Datum::Array(sums)]) = (self.terms.take(), &mut *results)
            && matches!(sums.elem(), Elem::F32 | Elem::C64)
        {
            *sums = sums.clone().map(|mut tensor| {
                for (sum, index) in tensor.data_mut::<f32>().iter_mut().zip(0..) {
                    *sum += terms * f32::EPSILON * (((mix(self.seed ^ index) >> 60) as f32) - 7.5);
                }
                tensor
            });
        }
        if rounds(node) {
            // Few bits are often round by chance, and so is a function that saturates.
            let is_function =
                matches!(node.op, Op::Unary(op) if !matches!(op.kind, UnaryKind::Sqrt | UnaryKind::Square));
            // Two results may be equal by chance too, so every other run parts them.
            let (even_if_round, splits_ties) = (is_function || node.ty().elem.size() == 2, self.splits_ties);
            results.iter_mut().for_each(|result| self.shake_if(result, even_if_round, splits_ties));
        }
    }
}

/// Moves the left tail of each GELU. LiteRT computes it from `1 + erf`, so its error there is
/// absolute, as it is in most frameworks.
struct GeluSlack {
    seed: u64,
    size: f32,
    has_met_one: bool,
}

impl Watch for GeluSlack {
    fn made(&mut self, node: Node, results: &mut [Datum]) {
        let is_gelu = match node.op {
            Op::Unary(op) => matches!(op.kind, UnaryKind::Gelu | UnaryKind::GeluTanh),
            op => matches!(op, Op::LiteGelu(_)),
        };
        if let [Datum::Array(array)] = results
            && is_gelu
            && array.elem() == Elem::F32
        {
            self.has_met_one = true;
            *array = array.clone().map(|mut tensor| {
                for (value, index) in
                    tensor.data_mut::<f32>().iter_mut().zip(0..).filter(|(value, _)| **value <= 0.0)
                {
                    *value += if mix(self.seed ^ index) & 1 == 0 { self.size } else { -self.size };
                }
                tensor
            });
        }
    }
}

/// The two computations that are compared.
pub trait Sides {
    /// With a `jitter`, its inputs are disturbed too.
    fn before(&mut self, watch: Option<&mut dyn Watch>, jitter: Option<&Jitter>) -> Result<Vec<Tensor>>;
    fn after(&mut self, watch: Option<&mut dyn Watch>) -> Result<Vec<Tensor>>;
}

fn widen(spreads: &mut [Spread], some: &[Tensor], others: &[Tensor]) {
    spreads
        .iter_mut()
        .zip(some.iter().zip(others))
        .for_each(|(spread, (one, other))| spread.widen(one, other));
}

/// Compares again, allowing for how far `expected` moves in up to `runs` disturbed runs.
pub fn compare_with_noise(
    sides: &mut dyn Sides,
    [expected, actual]: [&[Tensor]; 2],
    tolerance: f64,
    runs: u64,
) -> Comparison {
    let mut may_have_gelu = true;
    let mut spreads = vec![Spread::default(); expected.len()];
    let mut comparison = Comparison::of(expected, actual, tolerance);
    let unexplained = |comparison: &Comparison| {
        comparison.0.iter().map(|difference| difference.beyond_tolerance).sum::<usize>()
    };
    let at_first = unexplained(&comparison);
    for run in 0..runs {
        let before = unexplained(&comparison);
        // Where rounding sends a model astray, every run has a few outliers of its own.
        if before == 0 || run >= 12 && before * 25 <= at_first {
            comparison.0.iter_mut().for_each(|difference| difference.beyond_tolerance = 0);
            break;
        }
        let jitter = Jitter { seed: mix(run), splits_ties: run % 2 == 1, terms: None };
        if let Ok(shaken) = sides.before(Some(&mut jitter.clone()), Some(&jitter)) {
            widen(&mut spreads, expected, &shaken);
        }
        if may_have_gelu && (1..12).contains(&run) {
            let mut slack = GeluSlack { seed: jitter.seed, size: 1e-6, has_met_one: false };
            let up = sides.after(Some(&mut slack));
            (may_have_gelu, slack.size) = (slack.has_met_one, -slack.size);
            if may_have_gelu && let (Ok(up), Ok(down)) = (up, sides.after(Some(&mut slack))) {
                widen(&mut spreads, &up, &down);
            }
        }
        comparison = Comparison::within(expected, actual, tolerance, &spreads);
        // Among this many differences, each run would explain a good share if rounding caused them.
        if run >= 3
            && before > 1000
            && unexplained(&comparison) > before - before / 100
            && before * 25 > at_first
        {
            break;
        }
    }
    comparison
}

/// What makes the earlier side no evidence, because a converted model need not do the same there.
pub fn doubt(sides: &mut dyn Sides) -> Option<String> {
    let mut doubt = Doubt { reason: None, reads_infinity: false };
    sides.before(Some(&mut doubt), None).ok().and(doubt.reason)
}

struct Doubt {
    reason: Option<String>,
    /// The op about to run does.
    reads_infinity: bool,
}

impl Doubt {
    fn note(&mut self, node: Node, what: &str) {
        let place = Some(node.location().to_string()).filter(|place| !place.is_empty());
        self.reason = Some(format!(
            "{} {what}{}",
            node.name(),
            place.map_or(String::new(), |place| format!(" ({place})"))
        ));
    }
}

fn stored(datum: &Datum) -> Option<Tensor> {
    Some(datum.clone().array().ok()?.stored().dense())
}

fn has_infinity(datum: &Datum) -> bool {
    stored(datum).is_some_and(|tensor| tensor.scalars().any(|value| value.to_f64().is_infinite()))
}

fn makes_f16(node: Node) -> bool {
    rounds(node) && node.ty().elem == Elem::F16
}

impl Watch for Doubt {
    fn reading(&mut self, node: Node, inputs: &[Datum]) {
        let passes_on = match node.op {
            Op::Select(_) => true,
            Op::Convert(_) => node.ty().elem.is_float(),
            Op::LiteBuiltin(op) => op.kind == stepdown_ir::ops::lite::Code::SelectV2,
            _ => operation_count(node) == 0,
        };
        self.reads_infinity = makes_f16(node) && inputs.iter().any(has_infinity);
        if self.reason.is_none()
            && !passes_on
            && inputs.iter().filter_map(stored).any(|input| has_nan(&input))
        {
            self.note(node, "meets NaN");
        }
        // Whether that gives NaN depends on which products with zero a kernel skips.
        let is_dense_sum = is_product(node.op) || matches!(node.op, Op::Fft(_));
        if self.reason.is_none() && is_dense_sum && inputs.iter().any(has_infinity) {
            self.note(node, "meets an infinity");
        }
    }

    fn made(&mut self, node: Node, results: &mut [Datum]) {
        if self.reason.is_none()
            && makes_f16(node)
            && !self.reads_infinity
            && results.iter().any(has_infinity)
        {
            self.note(node, "leaves the range of f16");
        }
    }
}
