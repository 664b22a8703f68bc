//! Operators with regions, whose types follow from those outside.
//!
//! Such an operator is first copied with typed regions, then the operators in them are lowered, and only
//! then is it lowered itself.

use super::prelude::*;

/// Runs subgraph `index` here. Constants and sizes that it captures are copied, so that its operators can read them.
pub fn run<'e>(op: &Operator<'e>, index: usize, arguments: &[Val<'e>]) -> Vec<Val<'e>> {
    let near = |capture: Value| match op.node.view.producer(capture) {
        Some(source) if matches!(source.op, Op::Constant(_) | Op::Sizes(_)) => {
            op.edit.add_typed(source.op.clone(), &[], source.ty().clone())
        }
        _ => op.edit.of(capture),
    };
    let captures = op.node.bodies().swap_remove(index).captures.into_iter().map(near);
    op.edit.inline(op.node.region(index), &arguments.iter().copied().chain(captures).collect::<Vec<_>>())
}

const TYPED: &str = "typed";

pub fn is_typed(node: Node) -> bool {
    matches!(node.op, Op::Opaque(op) if op.attrs.get(TYPED).is_some())
}

/// A copy of the operator whose regions take `params`.
pub fn with_typed_regions<'e>(op: &Operator<'e>, params: &[Type]) -> Vec<Val<'e>> {
    let typed_region = |index| op.edit.region(params, |params| run(op, index, params));
    let bodies: Vec<_> = (0..op.node.regions().len()).map(typed_region).collect();
    let mut typed = op.node.op.clone();
    typed.attrs.push(TYPED, stepdown_ir::Attr::Unit);
    op.edit.add_op(typed, &op.edit.operands(), &bodies, &op.node.result_types())
}

/// Goes on only once the operator's regions are typed, and all in them is lowered.
pub fn regions_are_lowered(op: &Operator) -> Result<(), Skip> {
    is_typed(op.node.untyped()).matched()?;
    let is_pending = op.node.regions().flat_map(Region::nodes).any(|inner| super::is_foreign(inner.op));
    if is_pending { Err(Skip::Waiting) } else { Ok(()) }
}

pub fn changing_state() -> Skip {
    Skip::with_remedy(
        "its state changes shape from one iteration to the next",
        "give the state a fixed size and pad it",
    )
}

pub fn differing_branches() -> Skip {
    Skip::with_remedy(
        "its branches give different shapes",
        "fix the inputs' shapes with --shape, so that the branch is known",
    )
}

/// What `value` stands for outside the regions that capture it.
pub fn outermost(graph: View, value: Value) -> Value {
    let outer = |&value: &Value| {
        let region = graph.region_of(value);
        let position = region.captured().iter().position(|&captured| captured == value)?;
        Some(region.owner()?.bodies().into_iter().find(|body| body.region == region.id)?.captures[position])
    };
    std::iter::successors(Some(value), outer).last().unwrap_or(value)
}
