//! Lowering ONNX operators to StableHLO and the typed layers. No layout, fusion or LiteRT logic is here.

/// Declares the rule that lowers the operators `names` by `function`.
macro_rules! onnx_rule {
    ($function:ident, $summary:literal, $names:literal) => {
        import_rule!(Onnx, $function, $summary, $names)
    };
}

pub mod attention;
pub mod control_flow;
pub mod convolution;
pub mod elementwise;
pub mod indexing;
pub mod losses;
pub mod norms;
pub mod products;
pub mod quantized;
pub mod recurrent;
pub mod reductions;
pub mod resize;
pub mod sampling;
pub mod selection;
pub mod sequences;
pub mod shapes;
pub mod signal;
pub mod slices;

use crate::import::prelude;
