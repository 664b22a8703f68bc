//! One step as a small model of its own, for a bug report.

use crate::History;
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::ops::Constant;
use stepdown_ir::{
    Builder, Error, Function, Graph, Node, Op, OpId, Result, Scalar, Step, Type, Value, View, Weight,
};
use stepdown_mlir::{Style, print, print_diff};

/// Constants with more elements are not kept.
const MAX_ELEMENTS: usize = 4096;
/// A rule may look this far above what it removes.
const REACH: usize = 2;

impl History<'_> {
    pub fn excerpt(self, step: usize) -> Result<String> {
        let graph = self.view(step).graph();
        let record = step.checked_sub(1).and_then(|index| graph.steps().get(index));
        let record = record.ok_or_else(|| Error::usage(format!("there is no rewrite {step}")))?;
        let before = graph.view(step - 1);
        let style = Style { max_elements: MAX_ELEMENTS, load: Some(&stepdown_eval::load) };
        let (model, larger) = match record.root {
            Some(root) => (print(cut_out(before.node(root), record)?.source(), &style), "filled with 3"),
            None => (print(before, &style), "left out"),
        };
        let diff = print_diff(graph, step, &Style { max_elements: 8, ..style });
        let diff: String = diff.lines().take(200).map(|line| format!("// {line}\n")).collect();
        Ok(format!(
            "// rule: {}\n// {}\n// Constants of more than {MAX_ELEMENTS} elements are {larger}.\n\n{model}\n// The step, in the whole model:\n{diff}",
            record.rule.name, record.rule.summary
        ))
    }
}

/// The ops that the step removed or may have read, in order.
fn ops_of<'g>(root: Node<'g>, step: &Step) -> Vec<Node<'g>> {
    let view = root.view;
    let mut ids: FxHashSet<OpId> = step.removed.iter().copied().chain([root.id]).collect();
    for level in 0..=REACH {
        let inputs = ids.iter().flat_map(|&id| view.node(id).inputs());
        let producers = inputs.filter(|&value| level < REACH || view.constant(value).is_some());
        ids.extend(producers.filter_map(|value| Some(view.producer(value)?.id)).collect::<Vec<_>>());
    }
    root.parent()
        .nodes()
        .into_iter()
        .filter(|node| ids.contains(&node.id) && !matches!(node.op, Op::Return(_)))
        .collect()
}

fn cut_out(root: Node, step: &Step) -> Result<Graph> {
    let (view, nodes) = (root.view, ops_of(root, step));
    let inside: FxHashSet<OpId> = nodes.iter().map(|node| node.id).collect();
    let is_made_inside = |value| view.producer(value).is_some_and(|node| inside.contains(&node.id));
    let mut inputs: Vec<Value> =
        nodes.iter().flat_map(|node| node.inputs()).filter(|&value| !is_made_inside(value)).collect();
    inputs.sort_unstable();
    inputs.dedup();
    let is_used_outside = |value| {
        view.constant(value).is_none() && view.users(value).iter().any(|user| !inside.contains(&user.id))
    };
    let outputs = nodes.iter().flat_map(|node| node.results()).filter(|&value| is_used_outside(value));

    let mut builder = Builder::for_new_graph();
    let types: Vec<Type> = inputs.iter().map(|&value| view.full_type(value).clone()).collect();
    let mut copies: FxHashMap<Value, Value> =
        inputs.iter().copied().zip(builder.open_region(&types)?).collect();
    for node in &nodes {
        let mapped = |values: &[Value]| values.iter().map(|value| copies[value]).collect::<Vec<_>>();
        let bodies = node
            .regions()
            .zip(node.bodies())
            .map(|(region, body)| builder.copy_region(region, &mapped(&body.captures)));
        let bodies = bodies.collect::<Result<Vec<_>, _>>()?;
        let op = match node.op {
            Op::Constant(op) if op.value.count() > MAX_ELEMENTS && op.value.as_splat().is_none() => {
                Constant { value: Weight::splat(op.value.elem(), op.value.shape(), Scalar::Int(3)) }.into()
            }
            op => op.clone(),
        };
        let results = builder.add(op, &mapped(&node.operands()), &bodies, &node.result_types())?;
        copies.extend(node.results().zip(results));
    }
    let outputs: Vec<Value> = outputs.map(|value| copies[&value]).collect();
    let region = builder.close_region(&outputs)?.region;
    let (input_names, output_names) = (vec![None; inputs.len()], vec![None; outputs.len()]);
    let input_attrs = vec![Default::default(); inputs.len()];
    builder.add_function(Function {
        name: "main".into(),
        public: true,
        region,
        input_names,
        output_names,
        input_attrs,
        channels_last: Vec::new(),
    });
    add_callees(&mut builder, view, nodes)?;
    Ok(builder.into_graph()?)
}

fn add_callees<'g>(builder: &mut Builder, view: View<'g>, mut pending: Vec<Node<'g>>) -> Result<()> {
    let mut added = FxHashSet::from_iter(["main"]);
    while let Some(node) = pending.pop() {
        pending.extend(node.regions().flat_map(|region| region.nodes()));
        let callee = node.callee().and_then(|name| view.function(name));
        if let Some(function) = callee.filter(|function| added.insert(&function.name)) {
            pending.extend(view.region(function.region).nodes());
            let region = builder.copy_region(view.region(function.region), &[])?.region;
            builder.add_function(Function { region, public: false, ..function.clone() });
        }
    }
    Ok(())
}
