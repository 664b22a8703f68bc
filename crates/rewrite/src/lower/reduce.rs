//! Reductions over whole axes, and softmax.

use crate::prelude::*;
use lite::ReducerKind;

pub const RULES: &[Rule] = &[
    rule!(reduce_single_element, Exact, "A reduction over axes of size 1 has one element to combine."),
    rule!(
        lower_reduce,
        Rounding,
        "A sum, product, maximum, minimum, `any` or `all` is one of LiteRT's reducers."
    ),
    rule!(expand_reduce, Rounding, "Any reduction combines neighbours until one element is left."),
    rule!(lower_softmax, Rounding, "SOFTMAX and LOG_SOFTMAX work along the last axis."),
];

/// Joins in the initial values, unless they change nothing.
fn from_start<'e>(edit: &'e Edit<'e>, reduce: Node<Reduce>, values: Vec<Val<'e>>) -> Outcome {
    let starts = edit.operands().split_off(values.len());
    let values: Vec<Val> =
        values.into_iter().map(|value| value.reshape(reduce.ty().dims().to_vec())).collect();
    edit.replace_all(&if plain_combiner(reduce).is_some() {
        values
    } else {
        edit.apply(0, &[starts, values].concat())
    })
}

fn reduce_single_element(graph: View, reduce: Node<Reduce>) -> Outcome {
    reduce.dimensions.iter().all(|&axis| graph.ty(reduce.input()).dim(axis) == 1).matched()?;
    let edit = Edit::at(reduce);
    from_start(&edit, reduce, edit.operands()[..reduce.results().len()].to_vec())
}

fn lower_reduce(_: View, reduce: Node<Reduce>) -> Outcome {
    let (kind, fit) = match (combiner(reduce.region(0)).matched()?, reduce.ty().elem == Elem::Bool) {
        (BinaryKind::Or, true) => (ReducerKind::Any, Fit::Values),
        (BinaryKind::And, true) => (ReducerKind::All, Fit::Values),
        (BinaryKind::Add, false) => (ReducerKind::Sum, Fit::Bits),
        (BinaryKind::Multiply, false) => (ReducerKind::Prod, Fit::Bits),
        (BinaryKind::Maximum, false) => (ReducerKind::Max, Fit::Values),
        (BinaryKind::Minimum, false) => (ReducerKind::Min, Fit::Values),
        _ => return Err(Skip::NoMatch),
    };
    let edit = Edit::at(reduce);
    let (mut input, mut axes) =
        (edit.of(reduce.input()), permuted(&reduce.dimensions, &sorting(&reduce.dimensions)));
    // The kernels stop at a low rank.
    if input.rank() > 5 {
        (input, axes) = (input.regroup(&[&other_axes(input.rank(), &axes), &axes]), vec![1]);
    }
    // With its axes kept, a layout can pass through it.
    let dims = kept_dims(&input.dims(), &axes);
    let reduced = input.kernel(lite::Reducer { kind, keep_dims: true }, &[edit.sizes(axes)], fit, dims);
    from_start(&edit, reduce, vec![reduced])
}

// Neighbours are combined in their order, so a region that favours the first of equals still does.
fn expand_reduce(graph: View, reduce: Node<Reduce>) -> Outcome {
    let edit = Edit::at(reduce);
    let axes = permuted(&reduce.dimensions, &sorting(&reduce.dimensions));
    let kept = other_axes(graph.ty(reduce.input()).rank(), &axes);
    let mut rows: Vec<Val> = edit.operands()[..reduce.results().len()]
        .iter()
        .map(|input| input.regroup(&[&axes, &kept]))
        .collect();
    let Some(mut count) = rows[0].dim(0).size() else {
        // With no count to halve, a loop takes the elements one by one.
        let starts = edit.operands().split_off(rows.len());
        let starts: Vec<Val> = starts.iter().map(|start| start.expand(&[Dim::ONE, rows[0].dim(1)])).collect();
        let totals = edit.repeat(rows[0].dim(0), &starts, |index, totals| {
            edit.apply(
                0,
                &totals.iter().copied().chain(rows.iter().map(|row| row.row(0, index))).collect::<Vec<_>>(),
            )
        });
        return edit.replace_all(
            &totals.iter().map(|total| total.reshape(reduce.ty().dims().to_vec())).collect::<Vec<_>>(),
        );
    };
    while count > 1 {
        let halves =
            [0, 1].iter().flat_map(|&start| rows.iter().map(move |row| row.stride(0, start, count / 2, 2)));
        let combined = edit.apply(0, &halves.collect::<Vec<_>>());
        let with_odd_one = |(&pairs, &row)| {
            if count % 2 == 1 { Val::concat(&[pairs, Val::slice(row, 0, count - 1, 1)], 0) } else { pairs }
        };
        rows = combined.iter().zip(&rows).map(with_odd_one).collect();
        count = count.div_ceil(2);
    }
    from_start(&edit, reduce, rows)
}

fn lower_softmax(_: View, softmax: Node<Softmax>) -> Outcome {
    let op: Op = match softmax.kind {
        SoftmaxKind::Plain => lite::Softmax { beta: stepdown_ir::Real(1.0) }.into(),
        SoftmaxKind::Log => lite::Builtin { kind: Code::LogSoftmax }.into(),
    };
    let edit = Edit::at(softmax);
    let last = softmax.ty().rank() - 1;
    let logits = edit.of(softmax.input()).move_axis(softmax.axis, last);
    let rows =
        if last < 5 { logits } else { logits.reshape([product(&logits.dims()[..last]), logits.dim(last)]) };
    edit.replace(
        rows.kernel(op, &[], Fit::Values, rows.dims()).reshape(logits.dims()).move_axis(last, softmax.axis),
    )
}
