//! What the user decides about quantization.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use stepdown_ir::{Elem, Result, Tensor};

/// How one unit computes. As a mode, it is what every unit starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Precision {
    /// Weights and activations of 8 bits.
    Int8,
    /// Weights of 8 bits, and activations of 16.
    Int16x8,
    /// Weights of 4 bits, with a scale for each block of 32.
    WeightInt4,
    /// Weights of 8 bits, and float activations that the kernel rounds to 8 bits as it runs.
    Dynamic,
    /// Weights stored in 8 bits, and float arithmetic.
    WeightInt8,
    /// Weights stored in 16 bits, and float arithmetic.
    Fp16,
    Float,
}

impl Precision {
    pub fn name(self) -> &'static str {
        match self {
            Precision::Int8 => "int8",
            Precision::Int16x8 => "int16x8",
            Precision::WeightInt4 => "weight-int4",
            Precision::Dynamic => "dynamic",
            Precision::WeightInt8 => "weight-int8",
            Precision::Fp16 => "fp16",
            Precision::Float => "float",
        }
    }

    /// The type of its activations, if they are integers and so need calibration.
    pub fn activations(self) -> Option<Elem> {
        match self {
            Precision::Int8 => Some(Elem::I8),
            Precision::Int16x8 => Some(Elem::I16),
            _ => None,
        }
    }

    /// What a unit that does harm gets next. Its weights keep their 8 bits.
    pub(crate) fn remedy(self, integer_only: bool) -> Option<Precision> {
        match self {
            Precision::Int8 if integer_only => Some(Precision::Int16x8),
            _ if integer_only => None,
            Precision::Int8 => Some(Precision::Dynamic),
            Precision::Int16x8 | Precision::Dynamic => Some(Precision::WeightInt8),
            _ => None,
        }
    }
}

/// The type of a model's float inputs and outputs, where integers are asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum IoType {
    Int8,
    Uint8,
    Int16,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub mode: Precision,
    pub integer_only: bool,
    pub io_type: Option<IoType>,
    /// Precisions that are fixed, by the name of the unit.
    pub keep: BTreeMap<String, Precision>,
    /// Below this signal-to-noise ratio, in decibels, harmful units get more bits.
    pub aim: f64,
    /// Rules to leave out, by name.
    pub disabled: Vec<String>,
    /// Whether to measure each unit's error, although nothing is decided by it.
    pub explain: bool,
}

impl Settings {
    pub(crate) fn searches(&self) -> bool {
        self.aim.is_finite() && self.mode.remedy(self.integer_only).is_some()
    }

    /// Whether any error is measured.
    pub fn needs_samples(&self) -> bool {
        self.searches() || self.explain
    }
}

#[derive(Clone, Copy)]
pub struct Data<'a> {
    /// Where ranges come from.
    pub calibration: Option<Samples<'a>>,
    /// What errors are measured on, while choosing precisions. It is `calibration`, if there is that.
    pub searched: Samples<'a>,
    /// What the result is measured on, if not the same.
    pub judged: Option<Samples<'a>>,
}

/// Inputs of the first entry function. They are read one at a time, as there may be many.
#[derive(Clone, Copy)]
pub struct Samples<'a> {
    pub count: usize,
    pub get: &'a dyn Fn(usize) -> Result<Vec<Tensor>>,
}

impl Samples<'_> {
    /// At most `most` of them, evenly spread.
    pub fn indices(self, most: usize) -> impl ExactSizeIterator<Item = usize> {
        // An odd offset for each keeps a stride from always meeting the same one of a few repeating sources.
        let (taken, stride) = (self.count.min(most), self.count / self.count.min(most).max(1));
        (0..taken).map(move |index| index * stride + index % stride)
    }

    /// Those at `indices`, with their indices.
    pub fn spread(self, most: usize) -> impl ExactSizeIterator<Item = (usize, Result<Vec<Tensor>>)> {
        self.indices(most).map(move |index| (index, (self.get)(index)))
    }
}
