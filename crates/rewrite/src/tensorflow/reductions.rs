//! Reductions, running totals and the largest elements.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_reduce,
        "A reduction is a `reduce`, between elementwise ops.",
        "All Any EuclideanNorm L2Loss Max Mean Min Prod Sum"
    ),
    tf_rule!(
        lower_tf_along_axis,
        "Argmax, top-k and running totals work along one axis.",
        "ArgMax ArgMin Cumprod Cumsum InTopKV2 TopK TopKV2"
    ),
];

/// As `reduce_kept`, but sizes are combined one by one, so that the result is known while converting.
fn combine<'e>(x: Val<'e>, kind: BinaryKind, axes: &[usize]) -> Val<'e> {
    let is_short = x.ty().count().size().is_some_and(|count| (1..=crate::edit::MAX_SIZES).contains(&count));
    if !is_short || x.sizes().is_none() {
        return reduce_kept(x, kind, axes);
    }
    axes.iter().fold(x, |x, &axis| {
        (1..x.dim(axis).size().unwrap_or(0))
            .fold(x.slice(axis, 0, 1), |total, at| total.binary(kind, x.slice(axis, at, 1)))
    })
}

fn lower_tf_reduce<'e>(op: &Operator<'e>) -> Lowered<'e> {
    use BinaryKind::*;
    let x = op.input(0)?;
    let mut axes = if op.kind == "L2Loss" { other_axes(x.rank(), &[]) } else { axes_at(op, 1, x.rank())? };
    axes.sort_unstable();
    axes.dedup();
    let reduced = match op.kind {
        "Sum" => combine(x, Add, &axes),
        "Prod" => combine(x, Multiply, &axes),
        "Max" => combine(x, Maximum, &axes),
        "Min" => combine(x, Minimum, &axes),
        "All" => combine(x, And, &axes),
        "Any" => combine(x, Or, &axes),
        // The sum would leave a narrow type.
        "Mean" if x.elem().size() < 4 && x.elem().is_integer() => {
            mean_kept(x.convert(Elem::I32), &axes).convert(x.elem())
        }
        "Mean" => mean_kept(x, &axes),
        "L2Loss" => combine(x * x, Add, &axes) / 2,
        _ => {
            require!(x.elem().is_float(), "it is of {}, not of floats", x.elem());
            combine(x * x, Add, &axes).sqrt()
        }
    };
    let dropped = if op.flag("keep_dims") { Vec::new() } else { axes };
    Ok(vec![reduced.reshape(permuted(&reduced.dims(), &other_axes(x.rank(), &dropped)))])
}

fn running_product<'e>(op: &Operator<'e>, x: Val<'e>, axis: usize) -> Result<Val<'e>, Skip> {
    let length = x.dim(axis).constant().ok_or_else(|| Skip::symbolic("the length of its axis"))?.max(1);
    let (mut sizes, mut slides, shift) =
        (vec![1; x.rank()], vec![Slide::UNIT; x.rank()], i64::from(op.flag("exclusive")));
    let (near, far) = (length - 1 + shift, -shift);
    let (low, high) = if op.flag("reverse") { (far, near) } else { (near, far) };
    (sizes[axis], slides[axis]) = (length, Slide { low, high, ..Slide::UNIT });
    Ok(x.reduce_window(BinaryKind::Multiply, sizes, slides))
}

fn top_k<'e>(op: &Operator<'e>, x: Val<'e>) -> Lowered<'e> {
    let k = if op.kind == "TopK" { Dim::new(op.int("k", 0)) } else { size_at(op, 1, "k")? };
    let last = x.rank() - 1;
    let found = match (k.size(), x.dim(last).size()) {
        (Some(k), _) => greatest(x, k),
        (None, Some(length)) => greatest(x, length).iter().map(|part| part.slice(last, 0, k)).collect(),
        _ => {
            let ty = x.ty().with_dims([&x.dims()[..last], &[k]].concat());
            let top_k = lite::Builtin { kind: Code::TopkV2 };
            op.edit.kernel_op(
                top_k,
                &[x, op.edit.size(k)],
                0..1,
                Fit::Values,
                &[ty.clone(), ty.with_elem(Elem::I32)],
            )
        }
    };
    Ok(vec![found[0], found[1].convert(result_elem(op, 1)?)])
}

fn lower_tf_along_axis<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 1..)?;
    let axis = || axis_at(op, 1, x.rank());
    Ok(vec![match op.kind {
        "TopK" | "TopKV2" => return top_k(op, x),
        "Cumsum" => x.cumsum(axis()?, op.flag("exclusive"), op.flag("reverse")),
        "Cumprod" => running_product(op, x, axis()?)?,
        "InTopKV2" => {
            let (x, targets) = (op.ranked(0, 2..=2)?, op.ranked(1, 1..=1)?.convert(Elem::I32));
            let better = x.gt(gather_elements(x, 1, targets.unsqueeze(1))).convert(Elem::I32).sum(1);
            better.lt(op.input(2)?.convert(Elem::I32)) & targets.ge(0) & targets.lt(op.edit.size(x.dim(1)))
        }
        kind => {
            let x = if x.elem() == Elem::Bool { x.convert(Elem::I32) } else { x };
            let best = if kind == "ArgMax" { BinaryKind::Maximum } else { BinaryKind::Minimum };
            arg_best(x, axis()?, best).convert(result_elem(op, 0)?)
        }
    }])
}
