//! Softmax and log-softmax.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(recognize_softmax, Rounding, "An exponential divided by its sum along an axis is a softmax."),
    rule!(
        recognize_log_softmax,
        Rounding,
        "Logits less the logarithm of their summed exponentials are a log-softmax."
    ),
];

/// The input and axis of the one-axis reduction that gives `result`, if `value`, which follows from
/// it, has the shape that broadcasts it back along that axis.
pub fn reduction(graph: View, value: Value, result: Value, kind: BinaryKind) -> Option<(Value, usize)> {
    let reduce = graph.def::<Reduce>(graph.unreshaped(result))?;
    let (&[axis], input) = (&reduce.dimensions[..], graph.ty(reduce.input())) else { return None };
    let lines_up = aligned(graph.ty(value).dims(), input.rank()) == kept_dims(input.dims(), &[axis]);
    (plain_combiner(reduce) == Some(kind) && lines_up).then_some((reduce.input(), axis))
}

/// `x`, if `shifted` is `x - max(x)` along `axis`.
fn unshifted(graph: View, shifted: Value, axis: usize) -> Option<Value> {
    let (x, greatest) = graph.binary(shifted, BinaryKind::Subtract)?;
    (reduction(graph, greatest, greatest, BinaryKind::Maximum)? == (x, axis)).then_some(x)
}

// exp(s) / sum(exp(s))  =>  softmax(s), and softmax(x - max(x)) is softmax(x)
fn recognize_softmax(graph: View, divide: Node<Binary>) -> Outcome {
    (divide.kind == BinaryKind::Divide && divide.ty().elem.is_float()).matched()?;
    let logits = graph.unary(divide.lhs(), UnaryKind::Exp).matched()?;
    let (summed, axis) = reduction(graph, divide.rhs(), divide.rhs(), BinaryKind::Add).matched()?;
    (summed == divide.lhs()).matched()?;
    require!(graph.use_count(summed) == 2, "the exponential has other users, so it would be computed twice");

    let edit = Edit::at(divide);
    let logits = edit.of(unshifted(graph, logits, axis).unwrap_or(logits));
    edit.replace(edit.add(Softmax { kind: SoftmaxKind::Plain, axis }, &[logits]))
}

// s - log(sum(exp(s))) with s = x - max(x)  =>  log_softmax(x)
fn recognize_log_softmax(graph: View, subtract: Node<Binary>) -> Outcome {
    (subtract.kind == BinaryKind::Subtract && subtract.ty().elem.is_float()).matched()?;
    let (shifted, logarithm) = (subtract.lhs(), subtract.rhs());
    let total = graph.unary(graph.unreshaped(logarithm), UnaryKind::Log).matched()?;
    let (summed, axis) = reduction(graph, logarithm, total, BinaryKind::Add).matched()?;
    (graph.unary(summed, UnaryKind::Exp) == Some(shifted)).matched()?;
    let logits = unshifted(graph, shifted, axis).matched()?;
    let is_private = graph.use_count(shifted) == 2 && graph.use_count(summed) == 1;
    require!(
        is_private,
        "the shifted logits or their exponential have other users, so they would be computed twice"
    );

    let edit = Edit::at(subtract);
    edit.replace(edit.add(Softmax { kind: SoftmaxKind::Log, axis }, &[edit.of(logits)]))
}
