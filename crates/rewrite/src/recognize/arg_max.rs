//! Argmax and argmin, which arrive as reductions over values and their positions.

use crate::prelude::*;
use std::cmp::Ordering;

pub const RULES: &[Rule] = &[rule!(
    recognize_arg_max,
    Exact,
    "A reduction that keeps the best value and its first position is an argmax or argmin."
)];

/// Whether the reducer keeps the pair whose value compares as `best`, and of equal values the first.
fn keeps(reducer: Region, best: Ordering) -> bool {
    let param = |index: usize| Param { pair: index % 2, second: index >= 2 };
    let holds = |values: Ordering, positions: Ordering| {
        let second = if values.is_eq() { positions.is_gt() } else { values != best };
        let is = |result: Symbolic, pair: usize, order: Ordering| match result {
            Symbolic::Param { param, .. } => param.pair == pair && (order.is_eq() || param.second == second),
            _ => false,
        };
        under_orders(reducer, param, &[values, positions])
            .is_some_and(|results| is(results[0], 0, values) && is(results[1], 1, positions))
    };
    ORDERS.into_iter().all(|values| ORDERS.into_iter().all(|positions| holds(values, positions)))
}

fn recognize_arg_max(graph: View, reduce: Node<Reduce>) -> Outcome {
    let (&[values, positions, start, first], &[axis]) = (&reduce.operands()[..], &reduce.dimensions[..])
    else {
        return Err(Skip::NoMatch);
    };
    is_iota(graph, positions, axis).matched()?;
    let choices = [
        (Ordering::Greater, BinaryKind::Maximum, lite::ArgReducerKind::Max),
        (Ordering::Less, BinaryKind::Minimum, lite::ArgReducerKind::Min),
    ];
    let (_, combiner, kind) =
        choices.into_iter().find(|(best, ..)| keeps(reduce.region(0), *best)).matched()?;
    let is_neutral =
        graph.splat(start) == neutral_element(combiner, reduce.ty().elem) && graph.number(first) == Some(0.0);
    require!(is_neutral, "it starts from a value that could win");

    let edit = Edit::at(reduce);
    let (values, op) = (edit.of(values), lite::ArgReducer { kind, output_type: Elem::I32 });
    let position = edit.kernel_op(
        op,
        &[values, edit.sizes([axis])],
        0..1,
        Fit::Values,
        &[reduce.ty().with_elem(Elem::I32)],
    )[0];
    edit.replace_all(&[values.reduce(combiner, &[axis]), position.convert(graph.ty(positions).elem)])
}
