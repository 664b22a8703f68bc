//! One step as removed and added lines.

use super::{Change, Line, Printer, Style, text_of};
use rustc_hash::FxHashSet;
use stepdown_ir::{Graph, OpId, RegionId, Sorting, View};

/// The lines that step `step`, counted from 1, removes and adds. Empty if there is no such step.
pub fn diff(graph: &Graph, step: usize, style: &Style) -> Vec<Line> {
    let Some(record) = step.checked_sub(1).and_then(|index| graph.steps().get(index)) else {
        return Vec::new();
    };
    let (before, after) = (graph.view(step - 1), graph.view(step));
    let mut lines = side(before, after, &record.removed, Change::Removed, style);
    lines.extend(side(after, before, &record.added, Change::Added, style));
    let (mut old_names, mut new_names) = (Printer::new(before, style), Printer::new(after, style));
    for &(old, new) in &record.replaced {
        let (old, new) = (old_names.name(old), new_names.name(new));
        if old != new {
            lines.push(Line { text: format!("  {old} becomes {new}"), op: None, change: None });
        }
    }
    lines
}

pub fn print_diff(graph: &Graph, step: usize, style: &Style) -> String {
    text_of(&diff(graph, step, style))
}

/// Prints `ops`, which `view` has and `other` has not.
fn side(view: View, other: View, ops: &[OpId], change: Change, style: &Style) -> Vec<Line> {
    let mut printer = Printer::new(view, style);
    let mut whole = FxHashSet::<RegionId>::default();
    for function in view.functions() {
        let counterpart = other.function(&function.name);
        if counterpart.is_some_and(|counterpart| std::ptr::eq(counterpart, function)) {
            continue;
        }
        printer.line(None, printer.header(function));
        if counterpart.is_none_or(|counterpart| counterpart.region != function.region) {
            whole.insert(function.region);
            printer.body(view.region(function.region));
            printer.line(None, "}".into());
        }
    }
    let mut nodes: Vec<_> = ops.iter().map(|&id| view.node(id)).collect();
    nodes.order_by_key(|node| (node.position(), node.id));
    for node in nodes {
        let mut regions = std::iter::successors(Some(node.parent()), |region| Some(region.owner()?.parent()));
        let is_shown = |region: stepdown_ir::Region| {
            whole.contains(&region.id)
                || region.owner().is_some_and(|owner| ops.binary_search(&owner.id).is_ok())
        };
        if !regions.any(is_shown) {
            printer.op(node);
        }
    }
    printer.lines.into_iter().map(|line| Line { change: Some(change), ..line }).collect()
}
