//! Loops and branches as subgraphs, which see nothing but their own inputs.

use crate::prelude::*;
use stepdown_ir::Body;

pub const RULES: &[Rule] = &[
    rule!(lower_while, Exact, "A WHILE carries what its regions capture as further state."),
    rule!(case_to_ifs, Exact, "A choice among branches is a tree of two-way branches."),
    rule!(lower_if, Exact, "Both branches of an IF take all that either captures."),
];

/// What any region of `node` captures, each once, and the sizes that its regions cannot see otherwise.
fn captures<'e, T>(edit: &'e Edit<'e>, node: Node<T>) -> Result<Vec<Val<'e>>, Skip> {
    let graph = node.view;
    node.inputs()
        .chain(node.results())
        .all(|value| graph.full_type(value).as_tensor().is_some())
        .matched()?;
    let mut values: Vec<Value> = node.bodies().into_iter().flat_map(|body| body.captures).collect();
    values.sort_unstable();
    values.dedup();

    // A subgraph finds a symbolic size in the shape of an input, so each one it uses needs a witness.
    let mut needed = std::collections::BTreeSet::new();
    node.regions().for_each(|region| collect_symbols(region, &mut needed));
    let is_loop = node.untyped().tag() == OpTag::While;
    let visible = node.operands().into_iter().filter(|_| is_loop).chain(values.iter().copied());
    visible
        .flat_map(|value| graph.ty(value).dims())
        .filter_map(|dim| dim.as_symbol())
        .for_each(|name| _ = needed.remove(name));
    let witness = |name| edit.filled(&TensorType::new(Elem::I32, [Dim::symbol(name)]), 0);
    Ok(edit.all(values).into_iter().chain(needed.into_iter().map(witness)).collect())
}

/// Leaves out the sizes that the data decides within `region`.
fn collect_symbols(region: Region, outer: &mut std::collections::BTreeSet<&'static str>) {
    let (mut symbols, mut own) = (std::collections::BTreeSet::new(), Vec::new());
    let of = |value| {
        region
            .view
            .full_type(value)
            .as_tensor()
            .map_or(Vec::new(), |ty| ty.dims().iter().flat_map(|dim| dim.symbols()).collect())
    };
    for node in region.nodes() {
        symbols.extend(node.results().flat_map(of));
        own.extend(data_sizes(node));
        if let Op::Sizes(op) = node.op {
            symbols.extend(op.sizes.iter().flat_map(|dim| dim.symbols()));
        }
        node.regions().for_each(|inner| collect_symbols(inner, &mut symbols));
    }
    outer.extend(symbols.into_iter().filter(|name| !own.contains(name)));
}

/// Region `index` of `node` as a subgraph whose inputs are like `state`, then like `captures`.
fn subgraph<'e, T>(
    edit: &'e Edit<'e>,
    node: Node<T>,
    index: usize,
    state: &[Val],
    captures: &[Val],
    hands_on: bool,
) -> Body {
    let types: Vec<Type> =
        state.iter().map(|v| v.full_type()).chain(captures.iter().map(|v| v.full_type())).collect();
    edit.region(&types, |params| {
        let (own, passed) = params.split_at(state.len());
        let inner = |outer: &Value| {
            captures.iter().zip(passed).find(|(capture, _)| capture.id == *outer).map(|(_, &param)| param)
        };
        let arguments: Vec<Val> =
            own.iter().copied().chain(node.bodies()[index].captures.iter().filter_map(inner)).collect();
        [edit.inline(node.region(index), &arguments).as_slice(), if hands_on { passed } else { &[] }].concat()
    })
}

fn lower_while(_: View, while_: Node<While>) -> Outcome {
    let edit = Edit::at(while_);
    let (captures, state) = (captures(&edit, while_)?, edit.operands());
    let bodies = [0, 1].map(|index| subgraph(&edit, while_, index, &state, &captures, index == 1));
    let operands = [state.as_slice(), &captures].concat();
    let types: Vec<Type> = operands.iter().map(|operand| operand.full_type()).collect();
    edit.replace_all(&edit.add_op(lite::While, &operands, &bodies, &types)[..state.len()])
}

fn lower_if(_: View, if_: Node<If>) -> Outcome {
    let edit = Edit::at(if_);
    let captures = captures(&edit, if_)?;
    let bodies = [0, 1].map(|index| subgraph(&edit, if_, index, &[], &captures, false));
    edit.replace_all(&edit.add_op(
        lite::If,
        &[edit.operands(), captures].concat(),
        &bodies,
        &if_.result_types(),
    ))
}

fn case_to_ifs(_: View, case: Node<Case>) -> Outcome {
    fn choose<'e>(case: Node<Case>, index: Val<'e>, branches: std::ops::Range<usize>) -> Vec<Val<'e>> {
        let edit = index.edit;
        if branches.len() == 1 {
            return edit.inline(
                case.region(branches.start),
                &edit.all(case.bodies().swap_remove(branches.start).captures),
            );
        }
        let middle = branches.start + branches.len() / 2;
        let is_low = index.lt(middle as i64);
        let bodies = [branches.start..middle, middle..branches.end]
            .map(|half| edit.region(&[], |_| choose(case, index, half)));
        edit.add_op(If, &[is_low], &bodies, &case.result_types())
    }
    let edit = Edit::at(case);
    let (index, count) = (edit.of(case.index()), case.regions().len());
    // An index out of range selects the last branch.
    let index = if bounds(case.view, case.index()).low >= 0.0 {
        index
    } else {
        index.except(index.lt(0), count as i64)
    };
    edit.replace_all(&choose(case, index, 0..count))
}
