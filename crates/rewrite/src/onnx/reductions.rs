//! Reductions, running sums and the largest elements.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_reduce,
        "A reduction is a `reduce`, between elementwise ops.",
        "GlobalAveragePool GlobalLpPool GlobalMaxPool ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp \
         ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare"
    ),
    onnx_rule!(
        lower_onnx_along_axis,
        "Softmax, argmax, top-k and running sums work along one axis.",
        "ArgMax ArgMin CumSum Hardmax LogSoftmax Softmax TopK"
    ),
];

fn lower_onnx_reduce<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    let mut axes = match op.axes(1, x.rank())?.filter(|axes| !axes.is_empty()) {
        _ if op.kind.starts_with("Global") => (2..x.rank()).collect(),
        None if op.flag("noop_with_empty_axes") => Vec::new(),
        axes => axes.unwrap_or_else(|| (0..x.rank()).collect()),
    };
    axes.sort_unstable();
    let sum = |x| reduce_kept(x, BinaryKind::Add, &axes);
    let real = if x.elem().is_float() { x } else { x.convert(Elem::F32) };
    let reduced = match op.kind {
        "ReduceSum" => sum(x),
        "ReduceMean" | "GlobalAveragePool" => mean_kept(x, &axes),
        "ReduceMax" | "GlobalMaxPool" => reduce_kept(x, BinaryKind::Maximum, &axes),
        "ReduceMin" => reduce_kept(x, BinaryKind::Minimum, &axes),
        "ReduceProd" => reduce_kept(x, BinaryKind::Multiply, &axes),
        "ReduceSumSquare" => sum(x * x),
        "ReduceL1" => sum(x.abs()),
        "ReduceL2" => sum(real * real).sqrt(),
        "GlobalLpPool" => sum(real.abs().pow(op.int("p", 2))).pow(1.0 / op.int("p", 2) as f64),
        "ReduceLogSum" => sum(real).log(),
        _ => {
            let greatest = reduce_kept(real, BinaryKind::Maximum, &axes);
            let shift = greatest.except(!greatest.unary(UnaryKind::IsFinite), 0);
            sum((real - shift).exp()).log() + shift
        }
    };
    let dropped = if op.int("keepdims", 1) != 0 { Vec::new() } else { axes };
    Ok(vec![reduced.convert(x.elem()).reshape(permuted(&reduced.dims(), &other_axes(x.rank(), &dropped)))])
}

fn top_k<'e>(op: &Operator<'e>, x: Val<'e>) -> Lowered<'e> {
    let (axis, last, k) = (op.axis(op.int("axis", -1), x.rank())?, x.rank() - 1, op.integer(1, "k", 0)?);
    valid(k >= 0, "k is negative")?;
    let order = |x: Val<'e>| {
        if op.int("largest", 1) != 0 {
            x
        } else if x.elem().is_float() {
            -x
        } else {
            !x
        }
    };
    let found = greatest(order(x.move_axis(axis, last)), k as usize);
    Ok(vec![order(found[0]).move_axis(last, axis), found[1].move_axis(last, axis).convert(Elem::I64)])
}

fn lower_onnx_along_axis<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 1..)?;
    Ok(vec![match op.kind {
        "TopK" => return top_k(op, x),
        "CumSum" => {
            let axis = op.axis(op.integer(1, "axis", 0)?, x.rank())?;
            x.cumsum(axis, op.flag("exclusive"), op.flag("reverse"))
        }
        "ArgMax" | "ArgMin" => {
            let axis = op.axis(op.int("axis", 0), x.rank())?;
            let best = if op.kind == "ArgMax" { BinaryKind::Maximum } else { BinaryKind::Minimum };
            let position = match op.flag("select_last_index") {
                true => op.edit.size(x.dim(axis) - 1) - arg_best(x.reverse(&[axis]), axis, best),
                false => arg_best(x, axis, best),
            };
            if op.int("keepdims", 1) != 0 { position.unsqueeze(axis) } else { position }.convert(Elem::I64)
        }
        _ => {
            // Before opset 13 these work on everything from the axis on.
            let axis = op.axis(op.int("axis", if op.opset < 13 { 1 } else { -1 }), x.rank())?;
            let rows = if op.opset < 13 {
                x.reshape([&x.dims()[..axis], &[product(&x.dims()[axis..])]].concat())
            } else {
                x
            };
            let result = match op.kind {
                "Softmax" => op.edit.add(Softmax { kind: SoftmaxKind::Plain, axis }, &[rows]),
                "LogSoftmax" => op.edit.add(Softmax { kind: SoftmaxKind::Log, axis }, &[rows]),
                _ => arg_best(rows, axis, BinaryKind::Maximum).unsqueeze(axis).eq(op.edit.iota(
                    rows.dim(axis),
                    axis,
                    rows.rank(),
                )),
            };
            result.convert(x.elem()).reshape(x.dims())
        }
    }])
}
