//! Fusing ReLU and its bounded forms into the operator before them.

use crate::prelude::*;
use lite::Activation;
use stepdown_ir::{Attr, Field};

pub const RULES: &[Rule] = &[rule!(
    fuse_activation,
    Exact,
    "A ReLU after a convolution, a pool or arithmetic is part of that operator."
)];

const FIELD: &str = "fused_activation_function";

/// The operand of a float clamp or maximum with constants, and the range it is kept in.
pub fn clamping(node: Node) -> Option<(Value, (f64, f64))> {
    let number = |index: usize| node.view.number(node.operand(index));
    let found = match node.op {
        Op::Binary(op) if op.kind == BinaryKind::Maximum => (node.operand(0), (number(1)?, f64::INFINITY)),
        Op::Clamp(_) => (node.operand(1), (number(0)?, number(2)?)),
        _ => return None,
    };
    (node.ty().elem == Elem::F32 && node.view.ty(found.0) == node.ty()).then_some(found)
}

/// The operator before `node`, and that operator with `node` as its activation.
fn fused(node: Node) -> Option<(Node, Op)> {
    let (input, range) = clamping(node)?;
    let activation = match range {
        (0.0, f64::INFINITY) => Activation::Relu,
        (0.0, 6.0) => Activation::Relu6,
        (-1.0, 1.0) => Activation::ReluN1To1,
        _ => return None,
    };
    let before = node.view.producer(input).filter(|before| before.is_lite())?;
    let mut attrs = before.attrs();
    let position = attrs.0.iter().position(|(name, value)| {
        &**name == FIELD && *value == Attr::Keyword(Activation::None.name().into())
    })?;
    attrs.0.remove(position);
    activation.write(FIELD, &mut attrs);
    Some((before, Op::from_attrs(before.name(), attrs).ok()?))
}

pub fn would_fuse(node: Node) -> bool {
    fused(node).is_some()
}

fn fuse_activation(graph: View, node: Node) -> Outcome {
    let (before, op) = fused(node).matched()?;
    require!(graph.use_count(before.result()) == 1, "other users need the result without the activation");
    let edit = Edit::at(node);
    edit.locate_at(before);
    edit.replace(edit.kernel(op, &edit.all(before.inputs()), before.ty().clone()))
}
