//! Activations that scale the negative numbers and keep the others.

use crate::prelude::*;
use BinaryKind::*;

pub const RULES: &[Rule] = &[rule!(
    recognize_slope,
    Exact,
    "Keeping the positive numbers and scaling the others is a RELU, LEAKY_RELU or PRELU."
)];

/// The tensor that `value` is a constant multiple of, and that constant.
fn scaled(graph: View, value: Value) -> Option<(Value, Value)> {
    graph.binary(value, Multiply).filter(|&(_, slope)| graph.constant(slope).is_some())
}

/// The input of the activation that ends in `node`, and its slope.
fn sloped(graph: View, node: Node) -> Option<(Value, Value)> {
    let against_zero =
        |value: Value, kind| graph.binary(value, kind).filter(|&(_, zero)| graph.number(zero) == Some(0.0));
    let either_way = |test: &dyn Fn(Value, Value) -> Option<(Value, Value)>| {
        test(node.operand(0), node.operand(1)).or_else(|| test(node.operand(1), node.operand(0)))
    };
    match node.op {
        Op::Select(_) => {
            let test =
                graph.def::<Compare>(node.operand(0)).filter(|test| graph.number(test.rhs()) == Some(0.0))?;
            let (positive, negative) = match test.comparison_direction {
                Direction::Gt | Direction::Ge => (node.operand(1), node.operand(2)),
                Direction::Lt | Direction::Le => (node.operand(2), node.operand(1)),
                Direction::Eq | Direction::Ne => return None,
            };
            let zero = (graph.number(negative) == Some(0.0)).then_some((positive, negative));
            zero.or(scaled(graph, negative)).filter(|&(x, _)| x == positive && x == test.lhs())
        }
        Op::Binary(op) if op.kind == Maximum => either_way(&|x, other| {
            scaled(graph, other).filter(|&(own, slope)| own == x && bounds(graph, slope).within(1e-30, 1.0))
        }),
        Op::Binary(op) if op.kind == Add => either_way(&|high, low| {
            let (low, slope) = scaled(graph, low)?;
            let (x, _) = against_zero(high, Maximum)?;
            (against_zero(low, Minimum)?.0 == x).then_some((x, slope))
        }),
        _ => None,
    }
}

fn recognize_slope(graph: View, node: Node) -> Outcome {
    let (x, slope) = sloped(graph, node).matched()?;
    (node.ty().elem == Elem::F32 && graph.ty(x) == node.ty()).matched()?;
    let (edit, dims) = (Edit::at(node), node.ty().dims().to_vec());
    let (x, slope) = (edit.of(x), edit.of(slope));
    edit.replace(match graph.number(slope.id) {
        Some(0.0) => x.max(0),
        Some(alpha) => {
            (alpha as f32).is_normal().matched()?;
            x.kernel(lite::LeakyRelu { alpha: stepdown_ir::Real(alpha) }, &[], Fit::Values, dims)
        }
        None => edit.elementwise_kernel(lite::Builtin { kind: Code::Prelu }, &[x, slope], Fit::Values),
    })
}
