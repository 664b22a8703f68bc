//! Lowering ONNX operators to StableHLO and the typed layers. No layout, fusion or LiteRT logic is here.
//!
//! An operator is lowered once all that it reads has been, so its operands have their true types, and
//! shape arithmetic has folded into constants or symbolic sizes.

/// Declares the rule that lowers the operators `names` by `function`.
macro_rules! onnx_rule {
    ($function:ident, $summary:literal, $names:literal) => {
        rule!(
            $function,
            Rounding,
            $summary,
            $crate::Action::Op {
                root: Some(OpTag::Opaque),
                apply: |node| super::operator::lower(node, $names, $function),
            }
        )
    };
}

pub mod attention;
pub mod control_flow;
pub mod convolution;
pub mod elementwise;
mod float_sizes;
pub mod indexing;
pub mod losses;
pub mod norms;
mod operator;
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

pub use operator::{is_onnx, is_waiting};

mod prelude {
    pub use super::operator::{Lowered, Operator, valid};
    pub use crate::prelude::*;
    pub use crate::rule::Skip;
}
