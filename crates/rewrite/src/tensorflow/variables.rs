//! Writes to variables that no result depends on, such as to the seed of a dropout that is switched off.

use super::prelude::*;
use rustc_hash::FxHashSet;

pub const RULES: &[Rule] = &[untyped_tf_rule!(
    remove_tf_idle_write,
    "A variable that is read only to be written again has no part in the result.",
    "AssignAddVariableOp AssignSubVariableOp AssignVariableOp"
)];

/// Whether `value` is `variable`, of which each signature has a constant of its own.
fn is_same(graph: View, value: Value, variable: Node<Constant>) -> bool {
    let is_twin = |other: Node<Constant>| {
        other.value == variable.value && other.location().path == variable.location().path
    };
    graph.def::<Constant>(outermost(graph, value)).is_some_and(is_twin)
}

fn remove_tf_idle_write(write: Node<Opaque>, _: &str) -> Outcome {
    let graph = write.view;
    let variable = graph.def::<Constant>(outermost(graph, write.inputs().next().matched()?)).matched()?;
    let constants = graph.nodes().filter(|node| node.tag() == OpTag::Constant).map(Node::result);
    let (mut pending, mut seen): (Vec<Value>, _) =
        (constants.filter(|&value| is_same(graph, value, variable)).collect(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        for user in graph.users(value) {
            let is_write_back =
                user.name().starts_with("tf.Assign") && is_same(graph, user.operand(0), variable);
            let is_read = user.operands().contains(&value);
            // A return has an effect too, as does an op that names a function.
            require!(
                is_write_back || !is_read || user.regions().len() == 0 && !graph.graph().has_effect(user.id),
                "a result may depend on the variable"
            );
            for (region, body) in user.regions().zip(user.bodies()) {
                pending.extend(
                    body.captures
                        .iter()
                        .zip(region.captured())
                        .filter(|(outer, _)| **outer == value)
                        .map(|(_, &inner)| inner),
                );
            }
            if is_read && seen.insert(user.id) {
                pending.extend(user.results());
            }
        }
    }
    Edit::at(write).erase()
}
