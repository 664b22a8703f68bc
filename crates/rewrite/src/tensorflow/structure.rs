//! Removing what computes nothing, and giving loops and branches their regions. None of it needs types.

use super::prelude::*;
use crate::import::is_foreign;
use rustc_hash::FxHashSet;
use stepdown_ir::{Attr, Attrs, Body};

pub const RULES: &[Rule] = &[
    untyped_tf_rule!(
        remove_tf_check,
        "An assertion or a message has no part in the result.",
        "Assert ControlTrigger NoOp PrintV2"
    ),
    IDENTITY,
    untyped_tf_rule!(
        inline_tf_call,
        "A call is the body of its function, and a cluster the ops in it.",
        "LegacyCall PartitionedCall StatefulPartitionedCall cluster launch"
    ),
    untyped_tf_rule!(
        open_tf_functions,
        "The functions of a loop, a branch or a reduction are its regions, which read outer values directly.",
        "Case If StatelessCase StatelessIf StatelessWhile While XlaReduce XlaReduceWindow"
    ),
    untyped_tf_rule!(
        prune_tf_loop_state,
        "What a loop hands on unchanged, or nothing depends on, is no part of its state.",
        "WhileRegion"
    ),
];

pub const IDENTITY: Rule = untyped_tf_rule!(
    forward_tf_identity,
    "An identity, a hint or a read of a frozen variable is its operand.",
    "CheckNumerics CheckNumericsV2 DebugGradientIdentity DebugIdentityV2 DeepCopy EnsureShape GuaranteeConst \
     Identity IdentityN PlaceholderWithDefault PreventGradient Print ReadVariableOp RefIdentity Snapshot \
     StopGradient XlaOptimizationBarrier XlaSharding"
);

pub fn opaque(name: &str, attrs: Attrs) -> Opaque {
    Opaque { name: name.into(), attrs }
}

fn remove_tf_check(node: Node<Opaque>, _: &str) -> Outcome {
    node.results().all(|result| node.view.use_count(result) == 0).matched()?;
    Edit::at(node).erase()
}

fn forward_tf_identity(node: Node<Opaque>, _: &str) -> Outcome {
    let (graph, operands) = (node.view, node.operands());
    let operands = operands.get(..node.results().len()).matched()?;
    // An op of another dialect counts on the type that it was built with.
    let fits = |(result, &operand): (Value, &Value)| {
        graph.full_type(result).meet(graph.full_type(operand)).is_some()
            || graph.users(result).iter().all(|user| is_foreign(user.op) || user.tag() == OpTag::Return)
    };
    if !node.results().zip(operands).all(fits) {
        return Err(if crate::import::is_waiting(node.untyped()) {
            Skip::Waiting
        } else {
            Skip::refused("its operand and its result differ in type")
        });
    }
    let edit = Edit::at(node);
    edit.replace_all(&edit.all(operands.iter().copied()))
}

fn named_functions<'g>(node: Node<'g, Opaque>) -> Result<Vec<Region<'g>>, Skip> {
    let body = |name: &std::sync::Arc<str>| {
        let function =
            node.view.function(name).ok_or_else(|| Skip::refused(format!("@{name} is not defined")))?;
        Ok(node.view.region(function.region))
    };
    node.functions().into_iter().map(body).collect()
}

fn inline_tf_call(node: Node<Opaque>, _: &str) -> Outcome {
    let body = named_functions(node)?.into_iter().chain(node.regions()).next().matched()?;
    let fits = body.params().len() == node.operands().len() && body.results().len() == node.results().len();
    require!(fits, "its function has another number of arguments or results");
    let edit = Edit::at(node);
    edit.replace_all(&edit.inline(body, &edit.all(node.inputs())))
}

/// Runs region `index` of `node` here.
fn enter<'e>(
    edit: &'e Edit<'e>,
    node: Node<'e, Opaque>,
    index: usize,
    arguments: &[Val<'e>],
) -> Vec<Val<'e>> {
    edit.inline(
        node.region(index),
        &[arguments, &edit.all(node.bodies().swap_remove(index).captures)].concat(),
    )
}

fn open_tf_functions(node: Node<Opaque>, name: &str) -> Outcome {
    let (edit, functions) = (Edit::at(node), named_functions(node)?);
    let operands = edit.operands();
    if !functions.is_empty() {
        let copy = |&body: &Region| edit.region(&body.param_types(), |params| edit.inline(body, params));
        let mut op = node.op.clone();
        op.attrs.0.retain(|(key, attr)| !matches!(attr, Attr::Symbol(_)) && &**key != "branches");
        let bodies: Vec<Body> = functions.iter().map(copy).collect();
        return edit.replace_all(&edit.add_op(op, &operands, &bodies, &node.result_types()));
    }
    (!name.starts_with("Xla")).matched()?;
    let kind = name.trim_start_matches("Stateless");
    let (own, passed) =
        operands.split_at_checked(if kind == "While" { operands.len() } else { 1 }).matched()?;
    let fits =
        |region: Region| region.params().len() == if kind == "While" { own.len() } else { passed.len() };
    require!(node.regions().all(fits), "its functions have another number of arguments");
    let branch = |index| edit.region(&[], |_| enter(&edit, node, index, passed));
    let bodies =
        if kind == "While" { node.bodies() } else { (0..node.regions().len()).map(branch).collect() };
    let op = opaque(&format!("tf.{kind}Region"), Attrs::default());
    edit.replace_all(&edit.add_op(op, own, &bodies, &node.result_types()))
}

/// Which of a loop's state its condition, its effects or its results depend on.
fn live_state(node: Node<Opaque>, changes: &[bool]) -> Vec<bool> {
    let (graph, test, body) = (node.view, node.region(0), node.region(1));
    let (results, mut seen) = (body.results(), FxHashSet::default());
    let is_wanted = |&index: &usize| {
        changes[index] && node.results().nth(index).is_some_and(|result| graph.use_count(result) > 0)
    };
    let mut pending: Vec<Value> =
        (0..results.len()).filter(is_wanted).map(|index| body.params()[index]).collect();
    pending.extend(test.results().first());
    let has_effect = |inner: &Node| inner.tag() != OpTag::Return && graph.graph().has_effect(inner.id);
    pending.extend(node.regions().flat_map(Region::nodes).filter(has_effect).flat_map(Node::inputs));
    let state: rustc_hash::FxHashMap<Value, usize> =
        node.regions().flat_map(|region| region.params().iter().copied().zip(0..)).collect();
    let mut live = vec![false; results.len()];
    while let Some(value) = pending.pop() {
        if let Some(&index) = state.get(&value) {
            pending.extend((!std::mem::replace(&mut live[index], true)).then_some(results[index]));
        } else if let Some(producer) = graph.producer(value).filter(|producer| seen.insert(producer.id)) {
            pending.extend(producer.inputs());
        }
    }
    live
}

/// Whether a `WhileRegion` has as many of everything as it has operands.
pub fn is_whole_loop(node: Node<Opaque>) -> bool {
    let count = node.operands().len();
    node.regions().len() == 2
        && node.regions().all(|region| region.params().len() == count)
        && !node.region(0).results().is_empty()
        && node.region(1).results().len() == count
        && node.results().len() == count
}

fn prune_tf_loop_state(node: Node<Opaque>, _: &str) -> Outcome {
    (is_whole_loop(node) && !is_typed(node.untyped())).matched()?;
    let body = node.region(1);
    let changes: Vec<bool> =
        body.results().iter().zip(body.params()).map(|(result, param)| result != param).collect();
    let live = live_state(node, &changes);
    let kept: Vec<usize> = (0..live.len()).filter(|&index| live[index] && changes[index]).collect();
    (!kept.is_empty() && kept.len() < live.len()).matched()?;

    let edit = Edit::at(node);
    let operands = edit.operands();
    let whole = |state: &[_]| {
        let mut all = operands.clone();
        kept.iter().zip(state).for_each(|(&index, &value)| all[index] = value);
        all
    };
    let types = node.view.types(&permuted(body.params(), &kept));
    let bodies = [
        edit.region(&types, |state| vec![enter(&edit, node, 0, &whole(state))[0]]),
        edit.region(&types, |state| permuted(&enter(&edit, node, 1, &whole(state)), &kept)),
    ];
    let results: Vec<Type> = kept.iter().map(|&index| node.result_types().swap_remove(index)).collect();
    edit.replace_all(&whole(&edit.add_op(node.op.clone(), &permuted(&operands, &kept), &bodies, &results)))
}
