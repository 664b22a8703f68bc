//! What quantization did to each unit and to the outputs, as data.

use crate::Precision;
use crate::measure::UnitNoise;
use crate::plan::Subject;
use crate::ranges::{Range, hull, span};
use crate::steps::Quantized;
use crate::units::weights;
use serde::Serialize;
use stepdown_ir::{Node, Op, OpId};

const BARS: usize = 64;

#[derive(Clone, Debug, Serialize)]
pub struct Quantization {
    pub mode: Precision,
    /// The last step of the float model.
    pub float_step: usize,
    /// How many samples the outputs were measured on; 0 if they were not.
    pub samples: usize,
    /// One for each output of the first signature. None if it depends on no float.
    pub outputs: Vec<Option<OutputError>>,
    pub units: Vec<UnitReport>,
}

/// Against the float model. An output that is no float is judged by the floats that it is made from.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct OutputError {
    pub decibels: f64,
    pub cosine: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct UnitReport {
    pub name: String,
    /// In the float model, and in the result.
    pub float_op: OpId,
    pub op: OpId,
    pub step: Option<usize>,
    pub precision: Precision,
    /// What was asked for it, by the user or by the search for accuracy, if that is not the mode.
    pub wanted: Option<Precision>,
    /// Why it has another precision than was wanted.
    pub reason: Option<String>,
    /// The next better precision that would change it.
    pub better: Option<Precision>,
    /// Signal-to-noise ratios of its result: on exact inputs, and in the whole model.
    pub own_decibels: Option<f64>,
    pub accumulated_decibels: Option<f64>,
    pub float_bytes: u64,
    pub bytes: u64,
    pub histogram: Option<Histogram>,
}

/// The unit's result on the calibration samples, without its zeros.
#[derive(Clone, Debug, Serialize)]
pub struct Histogram {
    pub span: Range,
    pub counts: Vec<u32>,
    /// The range of its grid, if it has one.
    pub chosen: Option<Range>,
}

impl Quantization {
    /// The ratio of the worst output.
    pub fn decibels(&self) -> Option<f64> {
        self.outputs.iter().flatten().map(|output| output.decibels).reduce(f64::min)
    }
}

fn histogram(subject: &Subject, node: Node, chosen: Option<Range>) -> Option<Histogram> {
    let (bins, range) = subject.ranges().unmasked(node.result());
    let span @ (low, high) = hull(range, chosen.unwrap_or(range));
    let mut counts = vec![0.0; BARS];
    for (middle, count) in bins {
        // A wide bin is spread over the bars that it covers.
        let bar = |value: f32| (((value - low) / (high - low) * BARS as f32) as usize).min(BARS - 1);
        let (first, last) = (bar(middle - middle.abs() / 64.0), bar(middle + middle.abs() / 64.0));
        counts
            .iter_mut()
            .take(last + 1)
            .skip(first)
            .for_each(|own| *own += count / (last + 1 - first) as f32);
    }
    let counts = counts.into_iter().map(|count: f32| count.ceil() as u32).collect();
    (high > low && (high - low).is_finite()).then_some(Histogram { span, counts, chosen })
}

fn constant_bytes(node: Node) -> u64 {
    let Op::Constant(constant) = node.op else { return 0 };
    let bits = node.ty().quant().map_or(8 * node.ty().elem.size() as u32, |grid| grid.storage.bits);
    constant.value.count() as u64 * u64::from(bits) / 8
}

pub fn units(
    subject: &Subject,
    model: &Quantized,
    wanted: &[Precision],
    noises: &[UnitNoise],
) -> Vec<UnitReport> {
    let (view, settings) = (model.graph.head(), subject.settings);
    let report = |unit: usize| {
        let (node, (precision, reason), step) =
            (subject.node(unit), model.plan.precisions[unit].clone(), model.steps[unit]);
        let successor = model.successors.get(&node.result()).copied().unwrap_or(node.result());
        let noise = noises.get(unit).filter(|noise| noise.was_measured());
        let float_bytes =
            node.inputs().filter_map(|input| subject.view.producer(input)).map(constant_bytes).sum();
        let added = |step: usize| {
            model.graph.steps()[step - 1].added.iter().map(|&id| constant_bytes(view.node(id))).sum()
        };
        let better = match precision.remedy(settings.integer_only) {
            _ if precision == Precision::Float => None,
            Some(Precision::Dynamic | Precision::WeightInt8) if weights(node).is_none() => {
                Some(Precision::Float)
            }
            None if precision == Precision::WeightInt4 => Some(Precision::Dynamic),
            better => better.or(Some(Precision::Float)),
        };
        UnitReport {
            name: subject.units[unit].name.clone(),
            float_op: node.id,
            op: view.producer(successor).map_or(node.id, |node| node.id),
            step,
            precision,
            wanted: Some(wanted[unit]).filter(|&wanted| wanted != settings.mode),
            reason,
            better,
            own_decibels: noise.filter(|_| step.is_some()).map(|noise| noise.own.decibels()),
            accumulated_decibels: noise.map(|noise| noise.accumulated.decibels()),
            float_bytes,
            bytes: step.map_or(float_bytes, added),
            histogram: histogram(subject, node, view.ty(successor).quant().map(span)),
        }
    };
    (0..subject.units.len()).map(report).collect()
}
