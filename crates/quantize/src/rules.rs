//! The rules of this stage. They follow a plan for the whole model, so they have no function each.

use stepdown_ir::{Graph, Numerics, Patch, RuleInfo};

pub const STAGE: &str = "quantize";

macro_rules! rules {
    ($($constant:ident $name:ident $numerics:ident $summary:literal;)+) => {
        $(pub static $constant: RuleInfo = RuleInfo {
            name: stringify!($name),
            summary: $summary,
            numerics: Numerics::$numerics,
            file: file!(),
            line: line!(),
        };)+
        pub static RULES: &[&RuleInfo] = &[$(&$constant),+];
    };
}

rules! {
    SPREAD_GRID spread_grid Exact "An op that only picks elements can pick among the integers.";
    ABSORB absorb_conversions Rounding "An op between a DEQUANTIZE and a QUANTIZE is an integer operator.";
    RESTORE restore_quantized_weights Rounding "Weights that arrived quantized are stored so again.";
    EQUALIZE equalize_channels Rounding "Layers scale channels up and their neighbours down, to use all steps of one range.";
    LAYER quantize_layer Quantizing "A layer computes in integers, with a scale for each channel of its weights.";
    OPERATOR quantize_operator Quantizing "An operator computes in integers, over the range that calibration found.";
    SAME_SCALE quantize_same_scale Quantizing "An operator that moves integers shares one scale with its operands.";
    FIXED_RANGE quantize_fixed_range Quantizing "An operator computes in integers, into the range that its kernel dictates.";
    DYNAMIC quantize_dynamic Quantizing "A layer takes integer weights, and rounds its input as it runs.";
    WEIGHTS quantize_weights Quantizing "Weights are stored in fewer bits, and widened as the model loads.";
    TABLE quantize_table Quantizing "An embedding table is stored in fewer bits, and widened row by row.";
    CANCEL cancel_conversions Exact "A DEQUANTIZE and a QUANTIZE are nothing, or one change of scale.";
    ENDS quantize_ends Quantizing "On request, float inputs and outputs become integers.";
}

/// A graph, and the rules that may change it.
pub struct Editor<'a> {
    pub graph: &'a mut Graph,
    pub disabled: &'a [String],
}

impl Editor<'_> {
    pub fn allows(&self, rule: &RuleInfo) -> bool {
        self.disabled.iter().all(|name| name != rule.name)
    }

    /// Whether the rule is on, and so the step was taken.
    pub fn commit(&mut self, patch: Patch, rule: &'static RuleInfo) -> bool {
        self.allows(rule).then(|| self.graph.commit(patch, rule, STAGE)).is_some()
    }
}
