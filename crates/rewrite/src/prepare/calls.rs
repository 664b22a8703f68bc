//! Removing structure that computes nothing: calls, tuples and dead code.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(remove_dead_code, Exact, "An op whose results nobody reads can go."),
    rule!(inline_call, Exact, "A call is the body of its function, and a composite is its decomposition."),
    rule!(forward_tuple_element, Exact, "An element taken from a tuple is the value that was put there."),
    rule!(flatten_control_flow_tuples, Exact, "Loops and branches carry the elements of a tuple one by one."),
];

fn remove_dead_code(graph: View, node: Node) -> Outcome {
    graph.graph().is_unused(node.id).matched()?;
    Edit::at(node).erase()
}

fn inline_call(graph: View, call: Node) -> Outcome {
    let function = graph.function(call.callee().matched()?).matched()?;
    let edit = Edit::at(call);
    edit.replace_all(&edit.inline(graph.region(function.region), &edit.operands()))
}

// get_tuple_element(tuple(a, b), 1)  =>  b
fn forward_tuple_element(graph: View, get: Node<GetTupleElement>) -> Outcome {
    let tuple = graph.def::<Tuple>(get.tuple()).matched()?;
    let edit = Edit::at(get);
    edit.replace(edit.of(tuple.operand(get.index)))
}

pub fn leaf_types(types: &[Type]) -> Vec<Type> {
    let leaves = |ty: &Type| if let Type::Tuple(parts) = ty { leaf_types(parts) } else { vec![ty.clone()] };
    types.iter().flat_map(leaves).collect()
}

fn unpack<'e>(values: &[Val<'e>]) -> Vec<Val<'e>> {
    let leaves = |&value: &Val<'e>| match value.full_type() {
        Type::Tuple(parts) => unpack(
            &(0..parts.len())
                .map(|index| value.edit.add(GetTupleElement { index }, &[value]))
                .collect::<Vec<_>>(),
        ),
        _ => vec![value],
    };
    values.iter().flat_map(leaves).collect()
}

fn pack<'e>(edit: &'e Edit<'e>, types: &[Type], leaves: &mut dyn Iterator<Item = Val<'e>>) -> Vec<Val<'e>> {
    let value = |ty: &Type| match ty {
        Type::Tuple(parts) => Some(edit.add(Tuple, &pack(edit, parts, leaves))),
        _ => leaves.next(),
    };
    types.iter().filter_map(value).collect()
}

fn flatten_control_flow_tuples(graph: View, node: Node) -> Outcome {
    matches!(node.op, Op::While(_) | Op::If(_) | Op::Case(_)).matched()?;
    let is_tuple = |value| matches!(graph.full_type(value), Type::Tuple(_));
    node.inputs().chain(node.results()).any(is_tuple).matched()?;

    let edit = Edit::at(node);
    let flatten = |(region, body): (Region, stepdown_ir::Body)| {
        let (params, captures) = (graph.types(region.params()), unpack(&edit.all(body.captures.clone())));
        edit.region(&leaf_types(&params), |leaves| {
            let types = [params.clone(), graph.types(&body.captures)].concat();
            unpack(&edit.inline(region, &pack(&edit, &types, &mut leaves.iter().chain(&captures).copied())))
        })
    };
    let bodies: Vec<_> = node.regions().zip(node.bodies()).map(flatten).collect();
    let results =
        edit.add_op(node.op.clone(), &unpack(&edit.operands()), &bodies, &leaf_types(&node.result_types()));
    edit.replace_all(&pack(&edit, &node.result_types(), &mut results.into_iter()))
}
