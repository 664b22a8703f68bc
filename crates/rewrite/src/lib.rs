//! The driver and the rules that turn a source graph into a LiteRT graph, one recorded step at a time.
//!
//! Laws for all rules:
//! - A rule returns a patch and changes nothing; only the driver commits.
//! - Within a pass every rule goes downhill, so none undoes another.
//! - Any rule can be switched off. The model may then be refused, but is never converted wrongly.
//! - A rule may assume that the source computes no NaN.

#[macro_use]
mod rule;

#[macro_use]
mod import;

mod analysis;
mod driver;
mod edit;
mod export_check;
mod fuse;
mod layout;
mod legalize;
mod lower;
mod onnx;
mod pipeline;
mod prepare;
mod quantized;
mod raise;
mod recognize;
mod simplify;
mod target;
mod tensorflow;

pub use driver::{Progress, apply, run, to_stablehlo};
pub use edit::{Edit, Val};
pub use import::Dialect;
pub use pipeline::{operators, rules, why_not};
pub use prepare::{assumptions, check_calls};
pub use raise::UNPACKING;
pub use rule::{Action, Outcome, Refusal, Rule, Skip};

use stepdown_ir::Weight;

/// What the user decides about a conversion. Inputs are named as in the model, or `input_N`.
#[derive(Clone, Default)]
pub struct Settings {
    /// Rules to leave out, by name.
    pub disabled: Vec<String>,
    /// Shapes that inputs are fixed to.
    pub shapes: Vec<(String, Vec<usize>)>,
    /// Sizes that symbolic dimensions are fixed to.
    pub dims: Vec<(String, usize)>,
    /// Values for inputs, which then stop being inputs.
    pub weights: Vec<(String, Weight)>,
    /// Computes f64 in f32, which LiteRT's kernels require.
    pub f64_as_f32: bool,
    /// Rewrites the operators of a `.tflite` too.
    pub optimize: bool,
    /// Rewrites what the GPU delegate rejects.
    pub for_gpu: bool,
    /// The inputs and outputs that get their channels last. `auto` stands for those that are images.
    pub channels_last: Vec<String>,
    /// Whether the result will be quantized.
    pub is_quantized: bool,
    /// Further rules, each tried first in the stage of that name.
    pub extra_rules: Vec<(&'static str, &'static Rule)>,
}

impl Settings {
    /// Unless something asks for a change, a `.tflite` is written as it was read.
    fn changes_tflite(&self) -> bool {
        let is_fixed = !(self.shapes.is_empty() && self.dims.is_empty() && self.weights.is_empty());
        self.optimize || self.for_gpu || is_fixed || !self.channels_last.is_empty()
    }
}

/// What nearly every rule file needs.
mod prelude {
    pub use crate::analysis::*;
    pub use crate::edit::{Edit, Fit, Val};
    pub use crate::rule::{Matched, Outcome, Rule, Skip};
    pub use stepdown_ir::ops::lite::{self, Code};
    pub use stepdown_ir::ops::*;
    pub use stepdown_ir::{
        Dim, Elem, Node, Region, Scalar, Slide, Tensor, TensorType, Type, Value, View, Weight,
    };
}
