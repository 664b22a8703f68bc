//! What lowering ONNX and TensorFlow operators have in common.
//!
//! An operator is lowered once all that it reads has been, so its operands have their true types, and
//! shape arithmetic has folded into constants or symbolic sizes.

/// Declares the rule that lowers the operators `names` of a dialect by `function`.
macro_rules! import_rule {
    ($dialect:ident, $function:ident, $summary:literal, $names:literal) => {
        Rule {
            operators: Some(($crate::import::Dialect::$dialect, $names)),
            ..rule!(
                $function,
                Rounding,
                $summary,
                $crate::Action::Op {
                    root: Some(OpTag::Opaque),
                    apply: |node| $crate::import::lower(
                        node,
                        $crate::import::Dialect::$dialect,
                        $names,
                        $function
                    ),
                }
            )
        }
    };
}

mod activations;
mod float_sizes;
mod indexing;
mod movement;
mod operator;
mod products;
mod reductions;
mod sampling;
mod selection;
mod subgraphs;
mod windows;

pub use operator::{Dialect, is_foreign, is_waiting, lower};

pub mod prelude {
    pub use super::operator::{Lowered, Operator, valid};
    pub use super::{activations::*, float_sizes::*, indexing::*, movement::*, products::*, reductions::*};
    pub use super::{sampling::*, selection::*, subgraphs::*, windows::*};
    pub use crate::prelude::*;
}
