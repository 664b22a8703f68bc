//! Showing the rules inside a region what is known outside it.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(choose_constant_branch, Exact, "A branch on a constant is the branch taken."),
    rule!(hoist_loop_invariants, Exact, "A value that a loop hands on unchanged is no part of its state."),
    rule!(
        sink_constants,
        Exact,
        "A constant that a region captures is copied into it, where rules can read it."
    ),
    rule!(inline_map, Exact, "A map applies its scalar ops to whole tensors."),
];

fn choose_constant_branch(graph: View, branch: Node) -> Outcome {
    matches!(branch.op, Op::If(_) | Op::Case(_)).matched()?;
    let (selector, last) = (graph.splat(branch.operand(0)).matched()?.to_i128(), branch.regions().len() - 1);
    let index = if let Op::If(_) = branch.op {
        usize::from(selector == 0)
    } else {
        usize::try_from(selector).unwrap_or(last).min(last)
    };
    let edit = Edit::at(branch);
    edit.replace_all(
        &edit.inline(branch.region(index), &edit.all(branch.bodies().swap_remove(index).captures)),
    )
}

fn hoist_loop_invariants(graph: View, while_: Node<While>) -> Outcome {
    let (body, results) = (while_.region(1), while_.region(1).results());
    let changing: Vec<usize> =
        (0..results.len()).filter(|&index| results[index] != body.params()[index]).collect();
    (changing.len() < results.len() && !changing.is_empty()).matched()?;

    let edit = Edit::at(while_);
    let operands = edit.operands();
    let whole = |state: &[_]| {
        let mut all = operands.clone();
        changing.iter().zip(state).for_each(|(&index, &value)| all[index] = value);
        all
    };
    let types: Vec<Type> =
        changing.iter().map(|&index| graph.full_type(body.params()[index]).clone()).collect();
    let run = |index: usize, state: &[_]| {
        edit.inline(
            while_.region(index),
            &[whole(state), edit.all(while_.bodies().swap_remove(index).captures)].concat(),
        )
    };
    let bodies = [
        edit.region(&types, |state| run(0, state)),
        edit.region(&types, |state| permuted(&run(1, state), &changing)),
    ];
    edit.replace_all(&whole(&edit.add_op(While, &permuted(&operands, &changing), &bodies, &types)))
}

fn sink_constants(graph: View, node: Node) -> Outcome {
    (node.regions().len() > 0 && !matches!(node.op, Op::Opaque(_))).matched()?;
    let bodies = node.bodies();
    bodies
        .iter()
        .flat_map(|body| &body.captures)
        .any(|&capture| graph.constant(capture).is_some())
        .matched()?;

    let edit = Edit::at(node);
    let sink = |(region, body): (Region, stepdown_ir::Body)| {
        let params: Vec<Type> = region.param_types();
        edit.region(&params, |params| {
            let inner = |&capture| {
                graph.constant(capture).map_or(edit.of(capture), |weight| edit.constant(weight.clone()))
            };
            edit.inline(
                region,
                &params.iter().copied().chain(body.captures.iter().map(inner)).collect::<Vec<_>>(),
            )
        })
    };
    let bodies: Vec<_> = node.regions().zip(bodies).map(sink).collect();
    edit.replace_all(&edit.add_op(node.op.clone(), &edit.operands(), &bodies, &node.result_types()))
}

fn inline_map(_: View, map: Node<Map>) -> Outcome {
    let edit = Edit::at(map);
    edit.replace_all(&edit.apply(0, &edit.operands()))
}
