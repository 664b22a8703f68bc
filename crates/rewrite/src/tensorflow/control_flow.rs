//! Loops and branches.

use super::lists::shaped;
use super::prelude::*;
use super::structure::is_whole_loop;
use stepdown_ir::Body;

pub const RULES: &[Rule] = &[
    tf_rule!(
        type_tf_regions,
        "The values in a region have the types that follow from what its op gives it.",
        "CaseRegion IfRegion WhileRegion XlaReduce XlaReduceWindow"
    ),
    tf_rule!(
        lower_tf_control_flow,
        "TensorFlow's loops and branches are StableHLO's.",
        "CaseRegion IfRegion WhileRegion"
    ),
];

/// A scalar is true unless it is zero, and any other tensor unless it is empty.
fn truth(x: Val) -> Val {
    match x.rank() {
        0 => x.convert(Elem::Bool),
        _ => x.edit.size(x.ty().count()).gt(0),
    }
}

fn type_tf_regions<'e>(op: &Operator<'e>) -> Lowered<'e> {
    (!is_typed(op.node.untyped())).matched()?;
    let count = op.node.regions().len();
    let (is_whole, params) = match op.kind {
        "WhileRegion" => (is_whole_loop(op.node), op.node.view.types(&op.node.operands())),
        "IfRegion" => (count == 2, Vec::new()),
        "CaseRegion" => (count > 0, Vec::new()),
        _ => (count == 1, vec![TensorType::scalar(op.input(0)?.elem()).into(); 2]),
    };
    valid(is_whole, "its regions do not fit it")?;
    let taken = match op.kind {
        "IfRegion" => truth(op.input(0)?).splat().map(|holds| usize::from(holds.to_i128() == 0)),
        "CaseRegion" => {
            op.input(0)?.splat().map(|index| usize::try_from(index.to_i128()).unwrap_or(count).min(count - 1))
        }
        _ => None,
    };
    // The branch not taken may not even be valid for these shapes.
    Ok(taken.map_or_else(|| with_typed_regions(op, &params), |index| run(op, index, &[])))
}

/// The one type of each result of `branches`. A list without a shape takes it from another branch.
fn common_types(branches: &[Vec<Type>], mismatch: fn() -> Skip) -> Result<Vec<TensorType>, Skip> {
    valid(
        branches.iter().all(|types| types.len() == branches[0].len()),
        "its regions differ in their number of results",
    )?;
    let common = |index: usize| {
        let mut shaped = branches.iter().filter_map(|types| types[index].as_tensor());
        let first =
            shaped.next().ok_or_else(|| Skip::refused("it hands on a list to which nothing is written"))?;
        if shaped.all(|other| agree(first, other)) { Ok(first.clone()) } else { Err(mismatch()) }
    };
    (0..branches[0].len()).map(common).collect()
}

fn lower_tf_control_flow<'e>(op: &Operator<'e>) -> Lowered<'e> {
    regions_are_lowered(op)?;
    let all_shaped = |values: Vec<Val<'e>>, types: &[TensorType]| -> Vec<Val<'e>> {
        values.into_iter().zip(types).map(|(value, ty)| shaped(value, ty)).collect()
    };
    if op.kind == "WhileRegion" {
        let (test, body) = (op.node.region(0), op.node.region(1));
        require!(test.result_types()[0].as_tensor().is_some(), "its condition is not a tensor");
        let types = common_types(&[body.param_types(), body.result_types()], changing_state)?;
        let first = all_shaped(op.edit.operands(), &types);
        let step = |state: &[Val<'e>]| all_shaped(run(op, 1, state), &types);
        return Ok(op.edit.repeat_while(&first, |state| truth(run(op, 0, state)[0]), step));
    }
    let types =
        common_types(&op.node.regions().map(Region::result_types).collect::<Vec<_>>(), differing_branches)?;
    let branch = |index| op.edit.region(&[], |_| all_shaped(run(op, index, &[]), &types));
    let bodies: Vec<Body> = (0..op.node.regions().len()).map(branch).collect();
    let types: Vec<Type> = types.into_iter().map(Type::from).collect();
    Ok(match op.kind {
        "IfRegion" => op.edit.add_op(If, &[truth(op.input(0)?)], &bodies, &types),
        _ => op.edit.add_op(Case, &[op.input(0)?.reshape([])], &bodies, &types),
    })
}
