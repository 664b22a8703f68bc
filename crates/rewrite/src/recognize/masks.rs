//! Attention masks without the comparisons and selects on every score, none of which XNNPACK runs.
//!
//! These rules take a matrix product to stay below `HUGE`. Infinities that come from a mask are kept exactly.

use super::softmax::reduction;
use crate::prelude::*;
use BinaryKind::*;

pub const RULES: &[Rule] = &[
    rule!(
        guard_mask_rows,
        Rounding,
        "Whether a row of a softmax is wholly masked is known from the mask alone."
    ),
    rule!(mask_by_limits, Exact, "Putting one number in the masked places is limiting the scores there."),
];

const HUGE: f64 = 1e30;
const MAX_DEPTH: usize = 8;

/// Whether `value` is a matrix product, scaled or shifted by ordinary numbers.
fn is_score(graph: View, value: Value, depth: usize) -> bool {
    let Some(node) = graph.producer(value).filter(|_| depth < MAX_DEPTH) else { return false };
    let score = |index: usize| is_score(graph, node.operand(index), depth + 1);
    let within = |index: usize, limit: f64| bounds(graph, node.operand(index)).within(-limit, limit);
    match node.op {
        Op::DotGeneral(_) => true,
        Op::Reshape(_) | Op::Transpose(_) => score(0),
        Op::Unary(op) => op.kind == UnaryKind::Tanh,
        Op::Binary(op) if op.kind == Add => score(0) && (score(1) || within(1, 1e20)),
        Op::Binary(op) if op.kind == Multiply => score(0) && within(1, 1e4),
        Op::Binary(op) if op.kind == Divide => {
            score(0) && graph.number(node.operand(1)).is_some_and(|n| n.abs() > 1e-4)
        }
        _ => false,
    }
}

/// Whether `test` holds for the rows of `softmax` that have no finite logit, and nowhere else.
fn finds_dead_rows(graph: View, test: Value, softmax: Node<Softmax>) -> bool {
    let compared = |value: Value, direction: Direction| {
        graph
            .def::<Compare>(value)
            .filter(|op| op.comparison_direction == direction)
            .map(|op| (op.lhs(), op.rhs()))
    };
    let over_rows = |reduced: Value, kind: BinaryKind, direction: Direction| {
        let (each, axis) = reduction(graph, test, reduced, kind)?;
        let (logits, limit) = compared(each, direction)?;
        Some((logits, axis, graph.number(limit)?))
    };
    let any_alive = graph.unary(graph.unreshaped(test), UnaryKind::Not);
    let found = any_alive
        .map_or_else(|| over_rows(test, And, Direction::Eq), |any| over_rows(any, Or, Direction::Ne));
    found == Some((softmax.input(), softmax.axis, f64::NEG_INFINITY))
        || compared(test, Direction::Ne) == Some((softmax.result(), softmax.result()))
}

// select(all(x == -inf), 0, softmax(x)) with x = scores + mask, which is PyTorch's safe softmax
fn guard_mask_rows(graph: View, select: Node<Select>) -> Outcome {
    let softmax =
        graph.def::<Softmax>(select.on_false()).filter(|op| op.kind == SoftmaxKind::Plain).matched()?;
    (graph.number(select.on_true()) == Some(0.0) && select.ty() == softmax.ty()).matched()?;
    (select.ty().elem == Elem::F32 && finds_dead_rows(graph, select.pred(), softmax)).matched()?;
    let (edit, logits) = (Edit::at(select), softmax.input());
    if is_score(graph, logits, 0) {
        return edit.replace(edit.of(softmax.result()));
    }
    let added = || {
        let (a, b) = graph.binary(logits, Add)?;
        let (scores, mask) = [(a, b), (b, a)].into_iter().find(|&(scores, _)| is_score(graph, scores, 0))?;
        Some((edit.of(scores), edit.of(mask)))
    };
    let selected = || {
        let masking = Masking::of(graph.def(logits)?).filter(|masking| masking.filler <= -HUGE)?;
        let scores = Some(edit.of(masking.scores)).filter(|scores| is_score(graph, scores.id, 0))?;
        Some((scores, masking.choose(&edit, 0.0, masking.filler)))
    };
    let (scores, mask) =
        added().or_else(selected).ok_or_else(|| Skip::refused("its logits are not a product and a mask"))?;

    let (mask, axis) = (mask.with_rank(select.ty().rank()), softmax.axis);
    let is_dead = mask.reduce(Maximum, &[axis]).unsqueeze(axis).abs().eq(f64::INFINITY);
    let weights = edit.add(softmax.op.clone(), &[scores + mask.except(is_dead, 0)]);
    edit.replace(weights * (!is_dead).convert(Elem::F32))
}

/// A select between a tensor and one number.
struct Masking {
    test: Value,
    scores: Value,
    filler: f64,
    keeps_where_true: bool,
}

impl Masking {
    fn of(select: Node<Select>) -> Option<Masking> {
        let keeps_where_true = select.view.number(select.on_false()).is_some();
        let (scores, filler) = match keeps_where_true {
            true => (select.on_true(), select.on_false()),
            false => (select.on_false(), select.on_true()),
        };
        let filler = select.view.number(filler).filter(|filler| !filler.is_nan())?;
        (select.view.ty(scores) == select.ty() && select.ty().elem == Elem::F32).then_some(Masking {
            test: select.pred(),
            scores,
            filler,
            keeps_where_true,
        })
    }

    /// A tensor of the mask's shape.
    fn choose<'e>(&self, edit: &'e Edit<'e>, kept: f64, masked: f64) -> Val<'e> {
        let [a, b] = if self.keeps_where_true { [kept, masked] } else { [masked, kept] };
        edit.of(self.test).select(edit.scalar(Elem::F32, a), edit.scalar(Elem::F32, b))
    }
}

// select(mask, x, c)  =>  min(max(x, select(mask, -inf, c)), select(mask, inf, c))
fn mask_by_limits(graph: View, softmax: Node<Softmax>) -> Outcome {
    let select = graph.private_def::<Select>(softmax.input()).matched()?;
    let masking = Masking::of(select).matched()?;
    let is_guarded = graph.users(softmax.result()).iter().any(|user| user.tag() == OpTag::Select);
    let is_shared =
        graph.constant(masking.test).is_some() || graph.ty(masking.test).count() != select.ty().count();
    (is_shared && !is_guarded).matched()?;
    let edit = Edit::at(select);
    let (scores, filler) = (edit.of(masking.scores), masking.filler);
    let is_above = filler == f64::NEG_INFINITY || filler <= -HUGE && is_score(graph, masking.scores, 0);
    let raised = if is_above { scores } else { scores.max(masking.choose(&edit, f64::NEG_INFINITY, filler)) };
    edit.replace(raised.min(masking.choose(&edit, f64::INFINITY, filler)))
}
