//! Loops that need not be loops.

use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(inline_single_trip, Exact, "A loop that counts to one is its body.")];

// As `lax.map` over an axis of size 1, which is how torchax writes a group norm.
fn inline_single_trip(graph: View, while_: Node<While>) -> Outcome {
    let (condition, body) = (while_.region(0), while_.region(1));
    let test = graph.def::<Compare>(condition.results()[0]).matched()?;
    let counter = condition.params().iter().position(|&param| param == test.lhs()).matched()?;
    let (previous, step) = graph.binary(body.results()[counter], BinaryKind::Add).matched()?;
    (test.comparison_direction == Direction::Lt && previous == body.params()[counter]).matched()?;
    let numbers = [while_.operand(counter), step, test.rhs()].map(|value| graph.number(value));
    (numbers == [Some(0.0), Some(1.0), Some(1.0)]).matched()?;
    let edit = Edit::at(while_);
    let arguments = [while_.operands(), while_.bodies().swap_remove(1).captures].concat();
    edit.replace_all(&edit.inline(body, &edit.all(arguments)))
}
