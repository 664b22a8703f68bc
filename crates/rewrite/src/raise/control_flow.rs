//! `WHILE`, `IF`, and the other operators with subgraphs.

use super::{builtin_name, is_open};
use crate::import::prelude::*;

pub const TYPING: Rule =
    rule!(type_builtin_regions, Exact, "A subgraph's inputs have the types of what its operator gives them.");

pub const RAISING: Rule = rule!(raise_control_flow, Exact, "A `WHILE` is a `while`, and an `IF` an `if`.");

/// The operands that the regions of a `WHILE` or an `IF` take, once their sizes are known.
fn arguments(node: Node) -> Result<Vec<Value>, Skip> {
    (matches!(node.tag(), OpTag::LiteWhile | OpTag::LiteIf) && builtin_name(node).is_some()).matched()?;
    let arguments = node.operands().split_off(usize::from(node.tag() == OpTag::LiteIf));
    (!node.view.types(&arguments).iter().any(is_open)).matched()?;
    node.regions().all(|region| region.params().len() == arguments.len()).matched()?;
    Ok(arguments)
}

/// Runs a region of `node` on `params`. A constant that every run gets is copied, so that operators can read it.
fn run<'e>(edit: &'e Edit<'e>, node: Node, index: usize, params: &[Val<'e>]) -> Vec<Val<'e>> {
    let (graph, body) = (node.view, node.region(1));
    let (arguments, results) =
        (node.operands().split_off(node.operands().len() - params.len()), body.results());
    let near = |(position, &param): (usize, &Val<'e>)| {
        let stays = node.tag() == OpTag::LiteIf || results.get(position) == body.params().get(position);
        let constant = graph.def::<Constant>(arguments[position]).filter(|_| stays);
        constant.map_or(param, |constant| edit.add_typed(constant.op.clone(), &[], constant.ty().clone()))
    };
    let mut values =
        edit.inline(node.region(index), &params.iter().enumerate().map(near).collect::<Vec<_>>());
    if node.tag() == OpTag::LiteWhile && index == 1 {
        let kept = (0..values.len().min(params.len())).filter(|&at| results[at] == body.params()[at]);
        kept.for_each(|position| values[position] = params[position]);
    }
    values
}

fn type_builtin_regions(graph: View, node: Node) -> Outcome {
    let types = graph.types(&arguments(node)?);
    node.regions().any(|region| region.param_types() != types).matched()?;
    // In a loop, an unknown size may grow. That of the batch is taken not to, which `check_loops` verifies.
    let may_grow = |(param, given): (&Type, &Type)| {
        let mut axes = param.tensor().dims().iter().zip(given.tensor().dims()).skip(1);
        axes.any(|(&own, given)| own == Dim::UNKNOWN && !given.is_symbolic())
    };
    (node.tag() == OpTag::LiteIf || !node.region(1).param_types().iter().zip(&types).any(may_grow))
        .matched()?;
    let edit = Edit::at(node);
    let bodies = [0, 1].map(|index| edit.region(&types, |params| run(&edit, node, index, params)));
    edit.replace_all(&edit.copy_root(&bodies, &node.result_types()))
}

fn raise_control_flow(graph: View, node: Node) -> Outcome {
    let (arguments, results) = (arguments(node)?, node.region(1).result_types());
    let (edit, types) = (Edit::at(node), graph.types(&arguments));
    (node.regions().all(|region| region.param_types() == types) && !results.iter().any(is_open)).matched()?;
    let arguments = edit.all(arguments);
    if node.tag() == OpTag::LiteIf {
        if node.region(0).result_types() != results {
            return Err(differing_branches());
        }
        let bodies = [0, 1].map(|index| edit.region(&[], |_| run(&edit, node, index, &arguments)));
        return edit.replace_all(&edit.add_op(
            If,
            &[edit.of(node.operand(0)).reshape([])],
            &bodies,
            &results,
        ));
    }
    if results != types {
        return Err(changing_state());
    }
    let is_truth = |ty: &Type| ty.tensor().count() == 1 && ty.tensor().elem == Elem::Bool;
    matches!(&node.region(0).result_types()[..], [ty] if is_truth(ty)).matched()?;
    let goes_on = |state: &[_]| run(&edit, node, 0, state)[0].reshape([]);
    edit.replace_all(&edit.repeat_while(&arguments, goes_on, |state| run(&edit, node, 1, state)))
}

/// A composite is its decomposition, and a `STABLEHLO_CASE` a `case`.
pub fn expand(node: Node) -> Outcome {
    let edit = Edit::at(node);
    let operands = edit.operands();
    match (node.name(), &operands[..]) {
        ("tfl.stablehlo_composite" | "tfl.call", _) => {
            edit.replace_all(&edit.inline(node.region(0), &operands))
        }
        ("tfl.stablehlo_case", [index, arguments @ ..]) => {
            let bodies: Vec<_> =
                node.regions().map(|region| edit.region(&[], |_| edit.inline(region, arguments))).collect();
            edit.replace_all(&edit.add_op(Case, &[index.reshape([])], &bodies, &node.result_types()))
        }
        _ => Err(Skip::NoMatch),
    }
}

/// A loop whose regions were given the types of its operands must keep those types.
pub fn check_loops(view: View) -> stepdown_ir::Result<()> {
    let was_typed = |node: &Node| {
        let mut copies = std::iter::successors(Some(*node), |node| Some(view.node(node.origin()?)));
        let step = |node: Node| view.graph().steps().get(node.created().wrapping_sub(1));
        copies.any(|node| {
            step(node).is_some_and(|step| step.rule.name == TYPING.info.name && step.root == node.origin())
        })
    };
    let mut loops = view.nodes().filter(|node| node.tag() == OpTag::LiteWhile).filter(was_typed);
    let Some(node) = loops.find(|node| node.region(1).result_types() != node.region(1).param_types()) else {
        return Ok(());
    };
    let error = stepdown_ir::Error::unsupported("cannot convert `tfl.while`: its state may change shape");
    Err(node.blame(error.help("pass --disable type_builtin_regions to keep the loop as it is")))
}
