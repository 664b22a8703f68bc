//! A rule that is wrong on purpose, so that the gallery can show the check catching one.

use stepdown_ir::ops::{Binary, BinaryKind};
use stepdown_ir::{Node, Op, View};
use stepdown_rewrite::{Edit, Outcome, Rule, Skip, rule};

/// Each with its stage.
pub static FAULTY_RULES: &[(&str, &Rule)] = &[(
    "fuse",
    &rule!(
        exponential_to_left,
        Exact,
        "Wrong on purpose: it moves an exponential to the left of a subtraction."
    ),
)];

// a - exp(b)  =>  exp(b) - a
fn exponential_to_left(graph: View, op: Node<Binary>) -> Outcome {
    let is_exponential =
        |value| graph.producer(value).is_some_and(|node| Op::name(&node) == "stablehlo.exponential");
    if op.kind != BinaryKind::Subtract || !is_exponential(op.rhs()) || is_exponential(op.lhs()) {
        return Err(Skip::NoMatch);
    }
    let edit = Edit::at(op);
    edit.replace(edit.of(op.rhs()).binary(op.kind, edit.of(op.lhs())))
}
