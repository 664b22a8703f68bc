//! The grid of each activation: which tensors share one, and what range it spans.

use crate::masks::{MARGIN, MASKED, Masks};
use crate::statistics::{Seen, Statistics};
use crate::units::{is_builtin, is_float};
use stepdown_ir::ops::lite::{ArithmeticKind, Code};
use stepdown_ir::{Elem, Node, Op, Quant, Storage, Value, View};

pub type Range = (f32, f32);

/// New data has longer tails than the samples show, so clipping counts this many times.
const CLIP_WEIGHT: f32 = 8.0;
/// 16 bits have steps to spare for what the samples do not show.
const WIDE_HEADROOM: f32 = 2.0;

pub fn hull(a: Range, b: Range) -> Range {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The grid of `elem` that spans `range`.
pub fn grid((low, high): Range, elem: Elem) -> Quant {
    let (storage, low, high) = (Storage::of(elem), low.min(0.0), high.max(0.0));
    let usable = |scale: f32| if scale > 1e-30 { scale } else { 1.0 / storage.max as f32 };
    if elem == Elem::I16 {
        return Quant::per_tensor(storage, usable(high.max(-low) / storage.max as f32), 0);
    }
    // Zero must be on the grid. It goes to the step at which neither end is cut off.
    let steps = (storage.max - storage.min) as f32;
    let ideal = if low == 0.0 { 0.0 } else { steps * -low / (high - low) };
    let scale_at = |below: f32| {
        (if low < 0.0 { -low / below } else { 0.0 }).max(if high > 0.0 {
            high / (steps - below)
        } else {
            0.0
        })
    };
    let below = if scale_at(ideal.floor()) <= scale_at(ideal.ceil()) { ideal.floor() } else { ideal.ceil() };
    Quant::per_tensor(storage, usable(scale_at(below)), storage.min + below as i64)
}

/// The numbers at the ends of `grid`.
pub fn span(grid: &Quant) -> Range {
    let end = |stored: i64| (stored - grid.zero_points[0]) as f32 * grid.scales[0];
    (end(grid.storage.min), end(grid.storage.max))
}

/// The range in which rounding to 8 bits and clipping together do the least harm.
fn least_error(bins: &[(f32, f32)], whole: Range) -> Range {
    const TRIES: i32 = 48;
    let total: f32 = bins.iter().map(|bin| bin.1).sum();
    let error = |(low, high): Range| {
        let clipped = |&(value, count): &(f32, f32)| {
            let value = value.clamp(whole.0, whole.1);
            count * (value - value.clamp(low, high)).powi(2)
        };
        total * ((high - low) / 255.0).powi(2) / 12.0 + CLIP_WEIGHT * bins.iter().map(clipped).sum::<f32>()
    };
    let best = |ranges: &dyn Fn(f32) -> Range| {
        let tried =
            (0..TRIES).map(|index| ranges(libm::powf(0.95, index as f32))).map(|range| (error(range), range));
        tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(whole, |(_, range)| range)
    };
    let (_, high) = best(&|share| (whole.0, whole.1 * share));
    best(&|share| (whole.0 * share, high))
}

/// A range with room for what new inputs may give, going by how the extremes of the samples vary.
fn with_headroom(seen: &Seen) -> Range {
    let (low, high) = seen.range();
    let room = |end: fn(&Range) -> f32| {
        let count = seen.extremes.len() as f32;
        let mean = seen.extremes.iter().map(end).sum::<f32>() / count;
        let spread = (seen.extremes.iter().map(|run| (end(run) - mean).powi(2)).sum::<f32>() / count).sqrt();
        (3.0 * spread).clamp(0.35 * (high - low), high - low)
    };
    (
        if low < 0.0 { low - room(|run| run.0) } else { 0.0 },
        if high > 0.0 { high + room(|run| run.1) } else { 0.0 },
    )
}

/// What `node` can give at most, whatever it is given.
fn reach(node: Node) -> Range {
    let activation =
        node.attrs().get("fused_activation_function").and_then(|attr| attr.as_str().map(str::to_owned));
    match activation.as_deref().unwrap_or(node.name()) {
        "RELU6" | "tfl.relu6" => (0.0, 6.0),
        "RELU_N1_TO_1" | "tfl.relu_n1_to_1" | "tfl.tanh" => (-1.0, 1.0),
        "tfl.relu_0_to_1" | "tfl.logistic" | "tfl.softmax" => (0.0, 1.0),
        _ => (f32::MIN, f32::MAX),
    }
}

/// Beyond this range, `user` gives the same for any `value`, to within a step of 8 bits.
fn interest(user: Node, value: Value) -> Range {
    let is_gate = |other: Value| {
        user.view
            .producer(other)
            .is_some_and(|gate| is_builtin(gate, Code::Logistic) && gate.operand(0) == value)
    };
    match user.op {
        Op::LiteGelu(_) => (-4.0, f32::MAX),
        Op::LiteArithmetic(op) if op.kind == ArithmeticKind::Mul && user.inputs().any(is_gate) => {
            (-7.0, f32::MAX)
        }
        Op::LiteBuiltin(op) => match op.kind {
            Code::Logistic => (-7.0, 7.0),
            Code::Tanh => (-3.5, 3.5),
            Code::HardSwish => (-3.0, f32::MAX),
            Code::Relu => (0.0, f32::MAX),
            Code::Relu6 | Code::Relu0To1 | Code::ReluN1To1 => reach(user),
            _ => (f32::MIN, f32::MAX),
        },
        _ => (f32::MIN, f32::MAX),
    }
}

fn within(range: Range, bounds: Range) -> Range {
    (range.0.max(bounds.0), range.1.min(bounds.1))
}

pub struct Ranges<'a> {
    pub view: View<'a>,
    pub statistics: &'a Statistics,
    pub masks: &'a Masks,
}

impl Ranges<'_> {
    fn is_masked(&self, value: Value) -> bool {
        let Masks { scores, masks, padded, .. } = self.masks;
        scores.contains(&value) || masks.contains_key(&value) || padded.contains(&value)
    }

    /// The bins of `value`, and their range, without what only masks.
    pub fn unmasked(&self, value: Value) -> (Vec<(f32, f32)>, Range) {
        if self.masks.padded.contains(&value) {
            return Default::default();
        }
        let Some(seen) = self.statistics.get(&value) else { return Default::default() };
        if !self.is_masked(value) {
            return (seen.bins().collect(), seen.range());
        }
        let bins: Vec<_> = seen.bins().filter(|bin| bin.0.abs() < -MASKED).collect();
        let range = bins.iter().fold((0.0, 0.0), |range, bin| hull(range, (bin.0 * 1.02, bin.0 * 1.02)));
        (bins, range)
    }

    /// Whether the samples tell a range for `value`.
    pub fn is_known(&self, value: Value) -> bool {
        let (low, high) = self.statistics.get(&value).map_or((0.0, 0.0), Seen::range);
        self.statistics.contains_key(&value) && self.is_masked(value)
            || (f32::MIN_POSITIVE..1e30).contains(&(high - low))
    }

    /// How far a mask must reach to sink the highest of `scores` below the lowest.
    pub fn depth(&self, scores: Value) -> f32 {
        let (_, (low, high)) = self.unmasked(scores);
        high - low + MARGIN
    }

    /// The grid that `members` share.
    pub fn grid(&self, members: &[Value], elem: Elem) -> Quant {
        let view = self.view;
        let (mut bins, mut whole, mut needed, mut wanted) = (Vec::new(), (0.0, 0.0), (0.0, 0.0), (0.0, 0.0));
        let mut reached = (0.0, 0.0);
        for &value in members {
            let (own, range) = self.unmasked(value);
            bins.extend(own);
            whole = hull(whole, range);
            let is_inner = |node: &Node| node.results().any(|result| members.contains(&result));
            let source = view.producer(value);
            if source.is_none_or(|node| !node.inputs().any(|input| members.contains(&input))) {
                reached = hull(reached, source.map_or((f32::MIN, f32::MAX), reach));
            }
            for user in
                view.users(value).into_iter().filter(|user| !is_inner(user) || !is_float(view, user.result()))
            {
                wanted = hull(wanted, interest(user, value));
                // The order of the greatest values is what these are about.
                let ranks = matches!(user.op, Op::Return(_) | Op::LiteArgReducer(_) | Op::LiteSoftmax(_))
                    || [Code::TopkV2, Code::LogSoftmax].into_iter().any(|code| is_builtin(user, code));
                if let Some(seen) = self.statistics.get(&value).filter(|_| ranks && !self.is_masked(value)) {
                    needed = hull(needed, with_headroom(seen));
                }
            }
            if source.is_none() && !self.is_masked(value) {
                needed = hull(needed, range);
            }
            if self.masks.scores.contains(&value) {
                needed = hull(needed, (range.0 - MARGIN, range.1));
            }
            if let Some(&scores) = self.masks.masks.get(&value) {
                needed = hull(needed, (range.0 - self.depth(scores), range.1 + self.depth(scores)));
            }
        }
        let range = match elem {
            Elem::I16 => hull((whole.0 * WIDE_HEADROOM, whole.1 * WIDE_HEADROOM), needed),
            _ => within(hull(least_error(&bins, within(whole, wanted)), needed), wanted),
        };
        grid(within(range, reached), elem)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_spans_its_range_and_wastes_little() {
        for range in [(0.0, 6.0), (-1.0, 0.0), (-0.001, 50.0), (-3.0, 3.0), (-7.3, 0.2)] {
            let (low, high) = span(&grid(range, Elem::I8));
            assert!(low <= range.0 * 0.9999 && high >= range.1 * 0.9999, "{range:?}");
            assert!(high - low <= (range.1 - range.0) * 1.005, "{range:?}");
        }
    }

    #[test]
    fn a_lone_outlier_is_clipped_only_among_very_many() {
        assert_eq!(least_error(&[(1.0, 1e3), (100.0, 1.0)], (0.0, 100.0)), (0.0, 100.0));
        assert!(least_error(&[(1.0, 1e9), (100.0, 1.0)], (0.0, 100.0)).1 < 20.0);
    }
}
