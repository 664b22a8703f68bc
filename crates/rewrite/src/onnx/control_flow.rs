//! `If`, `Loop` and `Scan`.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        type_onnx_subgraphs,
        "A subgraph's inputs have the types of what its operator gives them.",
        "If Loop Scan"
    ),
    onnx_rule!(
        lower_onnx_control_flow,
        "An `If` is an `if`, and a `Loop` or a `Scan` a `while`.",
        "If Loop Scan"
    ),
];

/// A scan's state, and its sequences with their axis first, in the order they are read.
fn scanned<'e>(op: &Operator<'e>) -> Result<(Vec<Val<'e>>, Vec<Val<'e>>), Skip> {
    require!(op.opset >= 9, "before opset 9 it has another meaning");
    let (mut state, count) = (op.all_inputs()?, op.positive("num_scan_inputs", 0)? as usize);
    valid(count <= state.len(), "it has too few inputs")?;
    let (axes, backwards) =
        (op.list("scan_input_axes", count, 0)?, op.list("scan_input_directions", count, 0)?);
    let sequence = |(index, x): (usize, Val<'e>)| {
        Ok(x.move_axis(op.axis(axes[index], x.rank())?, 0)
            .reverse(&[0][..usize::from(backwards[index] != 0)]))
    };
    let sequences = state
        .split_off(state.len() - count)
        .into_iter()
        .enumerate()
        .map(sequence)
        .collect::<Result<_, Skip>>()?;
    Ok((state, sequences))
}

fn loop_state<'e>(op: &Operator<'e>) -> Vec<Val<'e>> {
    (2..).map_while(|index| op.optional(index)).collect()
}

fn type_onnx_subgraphs<'e>(op: &Operator<'e>) -> Lowered<'e> {
    (!is_typed(op.node.untyped())).matched()?;
    valid(op.node.regions().len() == if op.kind == "If" { 2 } else { 1 }, "a subgraph is missing")?;
    let types = |values: Vec<Val>| values.into_iter().map(Val::full_type).collect::<Vec<_>>();
    let params = match op.kind {
        "If" => match op.input(0)?.splat() {
            // The branch not taken may not even be valid for these shapes.
            Some(condition) => return Ok(run(op, usize::from(condition.to_i128() == 0), &[])),
            None => Vec::new(),
        },
        "Loop" => [
            [Elem::I64, Elem::Bool].map(|elem| TensorType::scalar(elem).into()).to_vec(),
            types(loop_state(op)),
        ]
        .concat(),
        _ => {
            let (state, sequences) = scanned(op)?;
            [
                types(state),
                sequences.iter().map(|x| x.ty().with_dims(x.dims()[1..].to_vec()).into()).collect(),
            ]
            .concat()
        }
    };
    Ok(with_typed_regions(op, &params))
}

/// Zeros to collect `count` results of each of `types` in.
fn collectors<'e>(op: &Operator<'e>, count: Dim, types: &[TensorType]) -> Vec<Val<'e>> {
    types.iter().map(|ty| op.edit.filled(&ty.with_dims([&[count], ty.dims()].concat()), 0)).collect()
}

fn collect<'e>(collectors: &[Val<'e>], index: Val<'e>, items: &[Val<'e>]) -> Vec<Val<'e>> {
    collectors.iter().zip(items).map(|(all, item)| all.with_row(0, index, item.unsqueeze(0))).collect()
}

fn keeps_shapes(state: &[Val], results: &[TensorType]) -> Result<(), Skip> {
    valid(results.len() >= state.len(), "its body has too few results")?;
    let same = state.iter().zip(results).all(|(value, ty)| value.ty() == *ty);
    same.then_some(()).ok_or_else(changing_state)
}

fn lower_loop<'e>(op: &Operator<'e>, results: &[TensorType]) -> Lowered<'e> {
    let (edit, state, body) = (op.edit, loop_state(op), op.node.region(0));
    keeps_shapes(&state, results.get(1..).unwrap_or_default())?;
    valid(!results.is_empty(), "its body gives no condition")?;
    let (limit, goes_on) =
        (op.optional(0).map(|limit| limit.reshape([])), op.optional(1).map(|flag| flag.reshape([])));
    let mut start =
        [vec![edit.scalar(Elem::I64, 0), goes_on.unwrap_or(edit.scalar(Elem::Bool, 1))], state.clone()]
            .concat();
    if results.len() > 1 + state.len() {
        let is_true = |value: Val| value.splat() == Some(Scalar::Int(1));
        let never_breaks = goes_on.is_none()
            || is_true(start[1])
                && (body.results()[0] == body.params()[1] || is_true(edit.of(body.results()[0])));
        let count =
            limit.and_then(Val::sizes).filter(|_| never_breaks).and_then(|sizes| sizes.first().copied());
        let count = count.ok_or_else(|| {
            Skip::with_remedy(
                "the number of results it collects depends on the data",
                "give it a fixed trip count",
            )
        })?;
        start.extend(collectors(op, count.maximum(Dim::ZERO), &results[1 + state.len()..]));
    }
    let condition = |all: &[Val<'e>]| {
        limit
            .map(|limit| all[0].lt(limit))
            .into_iter()
            .chain(goes_on.map(|_| all[1]))
            .reduce(|a, b| a & b)
            .unwrap_or(all[1])
    };
    let step = |all: &[Val<'e>]| {
        let (arguments, collectors) = all.split_at(2 + state.len());
        let next = run(op, 0, arguments);
        [
            &[all[0] + 1, next[0].reshape([])],
            &next[1..=state.len()],
            &collect(collectors, all[0], &next[1 + state.len()..]),
        ]
        .concat()
    };
    Ok(edit.repeat_while(&start, condition, step).split_off(2))
}

fn lower_scan<'e>(op: &Operator<'e>, results: &[TensorType]) -> Lowered<'e> {
    let (state, sequences) = scanned(op)?;
    keeps_shapes(&state, results)?;
    let (steps, kept) = (sequences[0].dim(0), state.len());
    let mut all =
        op.edit.repeat(steps, &[state, collectors(op, steps, &results[kept..])].concat(), |index, all| {
            let items = sequences.iter().map(|sequence| sequence.row(0, index).squeeze(0));
            let next = run(op, 0, &all[..kept].iter().copied().chain(items).collect::<Vec<_>>());
            [&next[..kept], &collect(&all[kept..], index, &next[kept..])].concat()
        });
    let count = all.len() - kept;
    let (axes, backwards) =
        (op.list("scan_output_axes", count, 0)?, op.list("scan_output_directions", count, 0)?);
    for (index, x) in all[kept..].iter_mut().enumerate() {
        *x = x
            .reverse(&[0][..usize::from(backwards[index] != 0)])
            .move_axis(0, op.axis(axes[index], x.rank())?);
    }
    Ok(all)
}

fn lower_onnx_control_flow<'e>(op: &Operator<'e>) -> Lowered<'e> {
    regions_are_lowered(op)?;
    let mut given = op.node.regions().flat_map(Region::results);
    require!(
        given.all(|result| op.node.view.full_type(result).as_tensor().is_some()),
        "a subgraph gives a sequence"
    );
    let results = |index| {
        op.node
            .region(index)
            .results()
            .iter()
            .map(|&result| op.node.view.ty(result).clone())
            .collect::<Vec<_>>()
    };
    match op.kind {
        "Loop" => lower_loop(op, &results(0)),
        "Scan" => lower_scan(op, &results(0)),
        _ => {
            if results(0) != results(1) {
                return Err(differing_branches());
            }
            let types: Vec<Type> = results(0).into_iter().map(Type::from).collect();
            Ok(op.edit.add_op(If, &[op.input(0)?.reshape([])], &op.node.bodies(), &types))
        }
    }
}
