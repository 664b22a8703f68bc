//! How far two tensors are apart.

use crate::cost::operation_count;
use serde::Serialize;
use std::fmt;
use stepdown_ir::{Elem, Node, Numerics, Scalar, Tensor, TensorType};
use stepdown_kernels::convert;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference {
    /// The greatest `|actual - expected| / (|expected| + typical)`, where a quarter of the expected
    /// values that are not zero are smaller than `typical`.
    pub error: f64,
    /// Elements, without those for which NaN is expected.
    pub compared: usize,
    pub beyond_tolerance: usize,
    /// The worst of those, or the two types if they differ.
    pub worst: Option<String>,
}

/// Our own kernels add in different orders, so even an exact rule moves the last bits.
pub fn tolerance_of(numerics: Numerics) -> f64 {
    match numerics {
        Numerics::Exact => 2e-5,
        Numerics::Rounding => 1e-4,
        Numerics::Approximate => 5e-3,
        Numerics::Quantizing => 1.0,
    }
}

/// Independent roundings add up as the root of their number.
pub fn tolerance_of_model(op_count: usize) -> f64 {
    (2e-5 * (op_count as f64).sqrt()).clamp(tolerance_of(Numerics::Rounding), 1e-3)
}

/// The least tolerance for a computation that holds `node`. Weights that are only stored in 16 bits add none.
pub fn precision_of(node: Node) -> f64 {
    let results = node.results().filter_map(|value| node.view.full_type(value).as_tensor());
    let precision = |ty: &TensorType| match ty.elem {
        Elem::F16 => 4.0 / 1024.0,
        Elem::BF16 => 4.0 / 128.0,
        _ => 0.0,
    };
    results.map(precision).filter(|&least| least > 0.0 && operation_count(node) > 0).fold(0.0, f64::max)
}

/// The real numbers in `tensor`, of which a complex element has two.
fn reals(tensor: &Tensor) -> Box<dyn Iterator<Item = f64> + '_> {
    match tensor.elem() {
        Elem::F32 | Elem::C64 => Box::new(tensor.data::<f32>().iter().map(|&value| value.into())),
        _ => Box::new(tensor.scalars().map(Scalar::to_f64)),
    }
}

fn typical_size(tensor: &Tensor) -> f64 {
    // An odd step does not keep to one channel.
    let sample = (0..tensor.len()).step_by((tensor.len() / 1024) | 1).map(|index| match tensor.get(index) {
        Scalar::Complex(z) => f64::from(z.re.abs().max(z.im.abs())),
        value => value.to_f64().abs(),
    });
    let mut sizes: Vec<f64> = sample.filter(|size| size.is_finite() && *size > 0.0).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    // Below this, floats lose bits or are flushed to zero.
    let least = if tensor.elem() == Elem::F16 { 1e-4 } else { 1e-33 };
    sizes.get(sizes.len() / 4).map_or(1e-3, |size| size.max(least))
}

fn gap(a: f64, b: f64) -> f64 {
    if a == b { 0.0 } else { Some((a - b).abs()).filter(|gap| !gap.is_nan()).unwrap_or(f64::INFINITY) }
}

/// How far each number of a tensor has been seen to stray from `centre`.
#[derive(Clone, Default)]
pub struct Spread(Vec<f32>);

impl Spread {
    pub fn widen(&mut self, centre: &Tensor, other: &Tensor) {
        self.0.resize(centre.len() * if centre.elem() == Elem::C64 { 2 } else { 1 }, 0.0);
        for (spread, (a, b)) in self.0.iter_mut().zip(reals(centre).zip(reals(other))) {
            // An index or a flag that moves at all may as well move anywhere.
            let is_loose = a != b && centre.elem().integer_range().is_some();
            *spread = if is_loose { f32::INFINITY } else { spread.max(gap(a, b) as f32) };
        }
    }
}

impl Difference {
    /// Integers must be equal. Any element may be further off by twice its `spread`.
    pub fn of(expected: &Tensor, actual: &Tensor, tolerance: f64, spread: &Spread) -> Difference {
        let (elem, count) = (expected.elem(), expected.len());
        let retyped = elem.is_float() && actual.elem().is_float();
        if expected.shape() != actual.shape() || elem != actual.elem() && !retyped {
            let worst = Some(format!("the result is a {} instead of a {}", actual.ty(), expected.ty()));
            return Difference {
                error: f32::MAX.into(),
                compared: count.max(1),
                beyond_tolerance: count.max(1),
                worst,
            };
        }
        if elem.integer_range().is_some() && expected == actual {
            return Difference { compared: count, ..Difference::default() };
        }
        let narrowed;
        let expected = if actual.elem().size() < elem.size() {
            narrowed = convert(expected.clone().into(), actual.elem()).dense();
            &narrowed
        } else {
            expected
        };
        let (exact, typical, parts) =
            (elem.integer_range().is_some(), typical_size(expected), 1 + usize::from(elem == Elem::C64));
        if let Some(difference) = Difference::of_close_floats(expected, actual, tolerance, typical) {
            return difference;
        }
        let (mut difference, mut worst) = (Difference::default(), None);
        for (index, (wanted, got)) in
            reals(expected).zip(reals(actual)).enumerate().filter(|(_, pair)| !pair.0.is_nan())
        {
            difference.compared += 1;
            // Large integers are equal as floats when they are not.
            let gap = gap(wanted, got).max(if exact && expected.bits(index) != actual.bits(index) {
                1.0
            } else {
                0.0
            });
            if gap == 0.0 {
                continue;
            }
            let scale = typical + if wanted.is_finite() { wanted.abs() } else { 0.0 };
            let error = (gap / scale).min(f32::MAX.into());
            difference.error = difference.error.max(error);
            let slack = spread.0.get(index).map_or(0.0, |&spread| 2.0 * f64::from(spread));
            if gap > slack + if exact { 0.0 } else { tolerance * scale } {
                difference.beyond_tolerance += 1;
                worst = worst.filter(|&(most, _)| most >= error).or(Some((error, index / parts)));
            }
        }
        difference.worst = worst.map(|(_, index)| {
            format!(
                "{:?} is {} instead of {}",
                coordinates(index, expected.shape()),
                actual.get(index),
                expected.get(index)
            )
        });
        difference
    }

    /// The usual case, in one pass that vectorizes.
    fn of_close_floats(
        expected: &Tensor,
        actual: &Tensor,
        tolerance: f64,
        typical: f64,
    ) -> Option<Difference> {
        if (expected.elem(), actual.elem()) != (Elem::F32, Elem::F32) {
            return None;
        }
        let error = |(wanted, got): (&f32, &f32)| {
            if got == wanted { 0 } else { ((got - wanted) / (wanted.abs() + typical as f32)).abs().to_bits() }
        };
        // As bits, NaN is greater than any number.
        let error =
            f32::from_bits(expected.data().iter().zip(actual.data()).map(error).fold(0, u32::max)).into();
        (error <= tolerance).then(|| Difference { error, compared: expected.len(), ..Difference::default() })
    }

    pub fn is_close(&self) -> bool {
        self.beyond_tolerance == 0
    }
}

fn coordinates(mut index: usize, shape: &[usize]) -> Vec<usize> {
    let mut place = shape.to_vec();
    for size in place.iter_mut().rev() {
        (*size, index) = (index % *size, index / *size);
    }
    place
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} values differ", self.beyond_tolerance, self.compared)?;
        if self.error < f32::MAX.into() {
            write!(f, ", by up to {:.1e} of their size", self.error)?;
        }
        self.worst.iter().try_for_each(|worst| write!(f, "; {worst}"))
    }
}

/// The differences of several pairs of tensors.
#[derive(Clone, Default)]
pub struct Comparison(pub Vec<Difference>);

impl Comparison {
    pub fn of(expected: &[Tensor], actual: &[Tensor], tolerance: f64) -> Comparison {
        Comparison::within(expected, actual, tolerance, &vec![Spread::default(); expected.len()])
    }

    pub fn within(expected: &[Tensor], actual: &[Tensor], tolerance: f64, spreads: &[Spread]) -> Comparison {
        if expected.len() != actual.len() {
            let worst = Some(format!("there are {} results instead of {}", actual.len(), expected.len()));
            return Comparison(vec![Difference {
                error: f32::MAX.into(),
                compared: 1,
                beyond_tolerance: 1,
                worst,
            }]);
        }
        let pairs = expected.iter().zip(actual).zip(spreads);
        Comparison(
            pairs
                .map(|((expected, actual), spread)| Difference::of(expected, actual, tolerance, spread))
                .collect(),
        )
    }

    pub fn is_close(&self) -> bool {
        self.0.iter().all(Difference::is_close)
    }

    /// Whether all that was expected is NaN.
    pub fn is_of_nothing(&self, expected: &[Tensor]) -> bool {
        self.0.iter().all(|difference| difference.compared == 0)
            && expected.iter().any(|tensor| !tensor.is_empty())
    }

    pub fn error(&self) -> f64 {
        self.0.iter().map(|difference| difference.error).fold(0.0, f64::max)
    }

    /// The first difference that is beyond the tolerance, in words.
    pub fn detail(&self) -> String {
        let first = self.0.iter().enumerate().find(|(_, difference)| !difference.is_close());
        first.map_or(String::new(), |(index, difference)| match self.0.len() {
            1 => difference.to_string(),
            _ => format!("in result {index}, {difference}"),
        })
    }
}

pub fn has_nan(tensor: &Tensor) -> bool {
    match tensor.elem() {
        Elem::F32 | Elem::C64 => {
            tensor.data::<f32>().iter().fold(false, |found, value| found | value.is_nan())
        }
        elem => elem.is_float() && reals(tensor).any(f64::is_nan),
    }
}
