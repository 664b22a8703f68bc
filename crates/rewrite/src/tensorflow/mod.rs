//! Lowering TensorFlow ops to StableHLO and the typed layers.
//!
//! Files leave out attributes that have their default values, and MLIR those that name a type. So each rule
//! knows the defaults, and takes element types from the results.

/// Declares the rule that lowers the ops `names` by `function`.
macro_rules! tf_rule {
    ($function:ident, $summary:literal, $names:literal) => {
        import_rule!(TensorFlow, $function, $summary, $names)
    };
}

/// Declares a rule that needs no types, and so may run before what its op reads is lowered.
macro_rules! untyped_tf_rule {
    ($function:ident, $summary:literal, $names:literal) => {
        Rule {
            operators: Some((crate::Dialect::TensorFlow, $names)),
            ..rule!(
                $function,
                Exact,
                $summary,
                crate::Action::Op {
                    root: Some(OpTag::Opaque),
                    apply: |node| $function(
                        node.cast().matched()?,
                        crate::Dialect::TensorFlow.among(node, $names).matched()?
                    ),
                }
            )
        }
    };
}

pub mod blocks;
pub mod control_flow;
pub mod convolution;
pub mod dilation;
pub mod elementwise;
pub mod generators;
pub mod images;
pub mod indexing;
pub mod lists;
pub mod norms;
mod operands;
pub mod pools;
pub mod products;
pub mod quantized;
pub mod reductions;
mod refusals;
pub mod selection;
pub mod shapes;
pub mod slices;
pub mod structure;
pub mod switches;
pub mod variables;
pub mod xla;

pub use refusals::refusal;

mod prelude {
    pub use super::operands::*;
    pub use crate::import::prelude::*;
}
