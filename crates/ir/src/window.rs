//! The window model that convolutions, `reduce_window` and `select_and_scatter` share.

use crate::error::ensure;
use crate::{Attr, Attrs, Dim, Field, TypeError};

/// How a window moves along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slide {
    pub stride: i64,
    /// Padding, which may be negative.
    pub low: i64,
    pub high: i64,
    /// The distance between the input's elements.
    pub base_dilation: i64,
    /// The distance between the window's elements.
    pub dilation: i64,
}

fn dilated(size: Dim, dilation: i64) -> Dim {
    if size == 0 { size } else { (size - 1) * dilation + 1 }
}

impl Slide {
    pub const UNIT: Slide = Slide { stride: 1, low: 0, high: 0, base_dilation: 1, dilation: 1 };

    /// The span of a window of `size` elements.
    pub fn extent(&self, size: Dim) -> Dim {
        dilated(size, self.dilation)
    }

    /// The number of positions that a window of `size` takes along `input` elements.
    pub fn output(&self, input: Dim, size: Dim) -> Dim {
        let padded = dilated(input, self.base_dilation) + self.low + self.high;
        let count = (padded - self.extent(size)).floor_div(self.stride.into()) + 1;
        match count.constant() {
            _ if padded == 0 => Dim::ZERO,
            Some(count) => count.max(0).into(),
            None => count,
        }
    }
}

/// The attribute that gives the window's rank, then those of its two dilations.
fn names(attrs: &Attrs) -> [&'static str; 3] {
    match attrs.get("window_dimensions") {
        Some(_) => ["window_dimensions", "base_dilations", "window_dilations"],
        None => ["input_spatial_dimensions", "lhs_dilation", "rhs_dilation"],
    }
}

/// Spans four attributes, and follows the field that gives the window's rank.
impl Field for Vec<Slide> {
    fn read(_: &str, attrs: &Attrs) -> Result<Vec<Slide>, TypeError> {
        const LIMIT: i64 = i32::MAX as i64;
        let [axes, base_dilations, dilations] = names(attrs);
        let rank = attrs.read::<Vec<i64>>(axes)?.len();
        let list = |name: &str, per_axis: usize, least: i64| {
            let values: Vec<i64> = attrs.read(name)?;
            if values.is_empty() {
                return Ok(vec![least.max(0); rank * per_axis]);
            }
            let length = values.len().div_ceil(per_axis);
            ensure!(
                values.len() == rank * per_axis,
                "`{name}` has {length} entries, but the window has {rank} axes"
            );
            ensure!(
                values.iter().all(|v| (least..=LIMIT).contains(v)),
                "`{name}` must lie in {least}..={LIMIT}"
            );
            Ok(values)
        };
        let (strides, padding) = (list("window_strides", 1, 1)?, list("padding", 2, -LIMIT)?);
        let (base_dilations, dilations) = (list(base_dilations, 1, 1)?, list(dilations, 1, 1)?);
        let slide = |axis: usize| Slide {
            stride: strides[axis],
            low: padding[2 * axis],
            high: padding[2 * axis + 1],
            base_dilation: base_dilations[axis],
            dilation: dilations[axis],
        };
        Ok((0..rank).map(slide).collect())
    }

    fn write(&self, _: &str, attrs: &mut Attrs) {
        let [_, base_dilations, dilations] = names(attrs);
        let mut list = |name: &str, entry: fn(&Slide) -> Attr| {
            if self.iter().any(|slide| entry(slide) != entry(&Slide::UNIT)) {
                attrs.push(name, Attr::List(self.iter().map(entry).collect()));
            }
        };
        list("window_strides", |slide| Attr::Int(slide.stride));
        list("padding", |slide| Attr::List(vec![Attr::Int(slide.low), Attr::Int(slide.high)]));
        list(base_dilations, |slide| Attr::Int(slide.base_dilation));
        list(dilations, |slide| Attr::Int(slide.dilation));
    }
}
