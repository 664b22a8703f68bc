//! Identities of elementwise ops. None regroups float arithmetic: `(x + c) - c` is how models round.

use crate::prelude::*;
use BinaryKind::*;

pub const RULES: &[Rule] = &[
    rule!(constant_to_right, Exact, "A constant operand of a commutative op goes on the right."),
    rule!(logic_on_booleans, Exact, "On booleans, sums and maxima are `or`; products and minima are `and`."),
    rule!(remove_neutral_operand, Exact, "Adding 0, multiplying by 1 and the like change nothing."),
    rule!(subtract_to_add, Exact, "Subtracting a constant is adding its negation."),
    rule!(divide_to_multiply, Exact, "Dividing by a power of two is multiplying by its reciprocal."),
    rule!(small_power, Rounding, "A small whole power is a product."),
    rule!(square_without_abs, Exact, "The square of a real number does not depend on its sign."),
    rule!(cancel_negations, Exact, "Negating twice changes nothing, and `not` turns `==` into `!=`."),
    rule!(
        decide_select,
        Exact,
        "A select with a constant predicate, or equal choices, has nothing to decide."
    ),
    rule!(merge_conversions, Exact, "A conversion that loses nothing can be skipped on the way to another."),
    rule!(merge_into_clamp, Exact, "A maximum and a minimum with constants are a clamp."),
];

fn constant_to_right(graph: View, op: Node<Binary>) -> Outcome {
    (op.kind.is_commutative() && graph.constant(op.lhs()).is_some() && graph.constant(op.rhs()).is_none())
        .matched()?;
    let edit = Edit::at(op);
    edit.replace(edit.of(op.rhs()).binary(op.kind, edit.of(op.lhs())))
}

fn logic_on_booleans(_: View, op: Node<Binary>) -> Outcome {
    (op.ty().elem == Elem::Bool && matches!(op.kind, Add | Maximum | Multiply | Minimum)).matched()?;
    let edit = Edit::at(op);
    edit.replace(
        edit.of(op.lhs()).binary(if matches!(op.kind, Add | Maximum) { Or } else { And }, edit.of(op.rhs())),
    )
}

fn remove_neutral_operand(graph: View, op: Node<Binary>) -> Outcome {
    let like = match op.kind {
        Subtract | ShiftLeft | ShiftRightArithmetic | ShiftRightLogical => Add,
        Divide | Power => Multiply,
        kind => kind,
    };
    (graph.splat(op.rhs()).matched()? == neutral_element(like, op.ty().elem).matched()?).matched()?;
    let edit = Edit::at(op);
    edit.replace(edit.of(op.lhs()))
}

fn subtract_to_add(graph: View, op: Node<Binary>) -> Outcome {
    (op.kind == Subtract && op.ty().elem.is_float() && graph.constant(op.rhs()).is_some()).matched()?;
    let edit = Edit::at(op);
    let negated = -edit.of(op.rhs());
    negated.weight().matched()?;
    edit.replace(edit.of(op.lhs()) + negated)
}

fn divide_to_multiply(graph: View, op: Node<Binary>) -> Outcome {
    (op.kind == Divide && op.ty().elem == Elem::F32).matched()?;
    let divisor = graph.number(op.rhs()).matched()? as f32;
    // With any other, 49 / 49 becomes 0.99999994, and a floor after it goes wrong.
    require!(
        divisor.to_bits() << 9 == 0 && divisor.recip().is_normal(),
        "the reciprocal of {divisor} is not exact"
    );
    let edit = Edit::at(op);
    edit.replace(edit.of(op.lhs()) * f64::from(divisor.recip()))
}

fn small_power(graph: View, op: Node<Binary>) -> Outcome {
    let exponent =
        graph.number(op.rhs()).filter(|&n| op.kind == Power && [2.0, 3.0, 4.0].contains(&n)).matched()?;
    let edit = Edit::at(op);
    let x = edit.of(op.lhs());
    let square = x * x;
    edit.replace(if exponent == 2.0 { square } else { square * if exponent == 3.0 { x } else { square } })
}

fn square_without_abs(graph: View, op: Node<Binary>) -> Outcome {
    (op.kind == Multiply && op.lhs() == op.rhs()).matched()?;
    let signed = graph.unary(op.lhs(), UnaryKind::Abs).filter(|&x| graph.ty(x).elem.is_float()).matched()?;
    let edit = Edit::at(op);
    edit.replace(edit.of(signed) * edit.of(signed))
}

fn cancel_negations(graph: View, op: Node<Unary>) -> Outcome {
    matches!(op.kind, UnaryKind::Negate | UnaryKind::Not).matched()?;
    let edit = Edit::at(op);
    if let Some(original) = graph.unary(op.input(), op.kind) {
        return edit.replace(edit.of(original));
    }
    let test = graph.private_def::<Compare>(op.input()).matched()?;
    let comparison_direction = match test.comparison_direction {
        Direction::Eq => Direction::Ne,
        Direction::Ne => Direction::Eq,
        _ => return Err(Skip::NoMatch),
    };
    edit.replace(edit.add(Compare { comparison_direction, ..*test.op }, &edit.all(test.inputs())))
}

fn decide_select(graph: View, select: Node<Select>) -> Outcome {
    let choice = match graph.number(select.pred()) {
        Some(0.0) => select.on_false(),
        Some(_) => select.on_true(),
        None => Some(select.on_true()).filter(|&value| value == select.on_false()).matched()?,
    };
    let edit = Edit::at(select);
    edit.replace(edit.of(choice))
}

/// Whether every `from` is exactly a `to`.
fn holds_every(to: Elem, from: Elem) -> bool {
    match (from.integer_range(), to.integer_range()) {
        (Some((low, high)), Some((least, greatest))) => least <= low && high <= greatest,
        (Some(_), None) => to.is_float() && from.size() < to.size(),
        (None, _) => from.is_float() && to.is_float() && from.size() < to.size(),
    }
}

fn merge_conversions(graph: View, outer: Node<Convert>) -> Outcome {
    let inner = graph.def::<Convert>(outer.input()).matched()?;
    let (from, via, to) = (graph.ty(inner.input()).elem, inner.ty().elem, outer.ty().elem);
    // A float saturates where an integer would wrap. Going round through u64 is how it is lowered.
    let keeps_rules = from.is_float() == via.is_float() || !to.is_integer() || from == to;
    (holds_every(via, from) && keeps_rules && (from == to || ![from, to].contains(&Elem::U64))).matched()?;
    let edit = Edit::at(outer);
    edit.replace(edit.of(inner.input()).convert(to))
}

fn merge_into_clamp(graph: View, outer: Node<Binary>) -> Outcome {
    let inner =
        graph.private_def::<Binary>(outer.lhs()).filter(|_| outer.ty().elem == Elem::F32).matched()?;
    let (low, high) = match (inner.kind, outer.kind) {
        (Maximum, Minimum) => (inner.rhs(), outer.rhs()),
        (Minimum, Maximum) => (outer.rhs(), inner.rhs()),
        _ => return Err(Skip::NoMatch),
    };
    (graph.number(low).matched()? <= graph.number(high).matched()?).matched()?;
    let edit = Edit::at(outer);
    edit.replace(edit.add(Clamp, &edit.all([low, inner.lhs(), high])))
}
