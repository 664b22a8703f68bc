//! Classification losses.

use super::prelude::*;

pub const RULES: &[Rule] = &[onnx_rule!(
    lower_onnx_loss,
    "A loss gathers each target's log-probability, and weighs it.",
    "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss"
)];

fn lower_onnx_loss<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let scores = op.ranked(0, 2..)?;
    let targets = op.ranked(1, scores.rank() - 1..scores.rank())?;
    let logs = if op.kind.starts_with("Softmax") {
        op.edit.add(Softmax { kind: SoftmaxKind::Log, axis: 1 }, &[scores])
    } else {
        scores
    };
    let ignored =
        op.attr::<i64>("ignore_index").map_or(op.edit.scalar(Elem::Bool, 0), |index| targets.eq(index));
    let weights = op.optional(2).map_or(logs.number(1), |weights| weights.flatten().gather(0, targets));
    let losses = (-gather_elements(logs, 1, targets.unsqueeze(1)).squeeze(1) * weights).except(ignored, 0);
    let total = |x: Val<'e>| x.expand(&targets.dims()).flatten().sum(0);
    let loss = match op.text("reduction", "mean") {
        "none" => losses,
        "sum" => total(losses),
        "mean" => total(losses) / total(weights.except(ignored, 0)),
        _ => return Err(op.unknown("reduction")),
    };
    Ok(vec![loss, logs])
}
