//! What must hold before rules can run.

use super::names_input;
use crate::Settings;
use crate::import::is_foreign;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;
use stepdown_ir::ops::Opaque;
use stepdown_ir::{Error, MAX_INLINED_OPS, Node, Region, Result, View};

pub fn check_source(view: View, settings: &Settings) -> Result<()> {
    let entries = view.entries();
    if entries.is_empty() {
        return Err(Error::input("the model has no public function").help("name its entry point @main"));
    }
    let named =
        settings.shapes.iter().map(|(name, _)| name).chain(settings.weights.iter().map(|(name, _)| name));
    for name in named {
        if !entries
            .iter()
            .any(|f| (0..view.region(f.region).params().len()).any(|index| names_input(f, index, name)))
        {
            let own = |(index, name): (usize, &Option<_>)| {
                name.as_deref().map_or(format!("input_{index}"), str::to_owned)
            };
            let inputs: Vec<String> = entries[0].input_names.iter().enumerate().map(own).collect();
            let error = Error::usage(format!("the model has no input called `{name}`"));
            return Err(error.help(format!("its inputs are: {}", inputs.join(", "))));
        }
    }
    check_calls(view)
}

/// Inlining must end, and leave a graph of bounded size.
pub fn check_calls(view: View) -> Result<()> {
    let mut calls = DiGraphMap::<&str, ()>::new();
    let mut bodies = FxHashMap::<&str, (usize, Vec<&str>)>::default();
    let mut pending: Vec<&str> = view.entries().iter().map(|function| &*function.name).collect();
    while let Some(name) = pending.pop() {
        let Some(function) = view.function(name).filter(|_| !bodies.contains_key(name)) else { continue };
        let (size, callees) = bodies.entry(name).or_default();
        each_op(view.region(function.region), &mut |node| {
            *size += 1;
            let named = node
                .cast::<Opaque>()
                .filter(|_| is_foreign(node.op))
                .map(|op| op.op.functions())
                .unwrap_or_default();
            callees.extend(node.op.callee().into_iter().chain(named).map(|callee| &**callee));
        });
        calls.add_node(name);
        callees.iter().for_each(|callee| _ = calls.add_edge(name, callee, ()));
        pending.extend(&*callees);
    }
    let order = petgraph::algo::toposort(&calls, None).map_err(|cycle| {
        Error::unsupported(format!("function @{} calls itself", cycle.node_id()))
            .help("write the recursion as a loop")
    })?;
    let mut sizes = FxHashMap::<&str, usize>::default();
    for name in order.into_iter().rev() {
        let Some((own, callees)) = bodies.get(name) else { continue };
        let size = callees
            .iter()
            .filter_map(|callee| sizes.get(callee))
            .fold(*own, |sum, size| sum.saturating_add(*size));
        sizes.insert(name, size);
    }
    let total =
        view.entries().iter().fold(0usize, |sum, function| sum.saturating_add(sizes[&*function.name]));
    if total > MAX_INLINED_OPS {
        let error =
            Error::input(format!("the model has more than {MAX_INLINED_OPS} ops once its calls are inlined"));
        return Err(error.help("write repeated parts as a loop"));
    }
    Ok(())
}

/// Visits the ops of `region` and of the regions within, in order.
pub fn each_op<'g>(region: Region<'g>, visit: &mut dyn FnMut(Node<'g>)) {
    for node in region.nodes() {
        visit(node);
        node.regions().for_each(|inner| each_op(inner, visit));
    }
}
