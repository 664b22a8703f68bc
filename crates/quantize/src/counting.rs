//! Floats that count instead of measuring: sizes, and positions on their way to an index.
//!
//! No sample tells their range, and rounding one picks another element.

use crate::units::{activations, is_builtin, is_float, is_product, nodes};
use rustc_hash::FxHashSet;
use stepdown_ir::ops::lite::Code;
use stepdown_ir::{Op, OpId, Value, View};

/// The ops that compute with such floats.
pub fn ops(view: View) -> FxHashSet<OpId> {
    let (nodes, mut sizes, mut positions) =
        (nodes(view), FxHashSet::<Value>::default(), FxHashSet::<Value>::default());
    for &node in &nodes {
        let mut varying = node.inputs().filter(|&input| view.constant(input).is_none()).peekable();
        if matches!(node.op, Op::LiteShape(_))
            || varying.peek().is_some() && varying.all(|input| sizes.contains(&input))
        {
            sizes.extend(node.results());
        }
    }
    let mut found = FxHashSet::default();
    for &node in nodes.iter().rev() {
        let makes_integers =
            is_builtin(node, Code::Bitcast) || is_builtin(node, Code::Cast) && node.ty().elem.is_integer();
        // What a layer predicts is no exact number anyway.
        if makes_integers || !is_product(node) && node.results().any(|result| positions.contains(&result)) {
            positions.extend(node.inputs().filter(|&input| is_float(view, input)));
            found.insert(node.id);
        }
        found.extend(activations(node).any(|value| sizes.contains(&value)).then_some(node.id));
    }
    found
}
