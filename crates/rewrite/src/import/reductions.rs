//! Reductions that keep their axes, and the positions of extremes.

use super::prelude::*;

/// Reduces `axes`, and keeps them with size 1.
pub fn reduce_kept<'e>(x: Val<'e>, kind: BinaryKind, axes: &[usize]) -> Val<'e> {
    if axes.is_empty() { x } else { x.reduce(kind, axes).reshape(kept_dims(&x.dims(), axes)) }
}

pub fn mean_kept<'e>(x: Val<'e>, axes: &[usize]) -> Val<'e> {
    reduce_kept(x, BinaryKind::Add, axes) / x.edit.size(product(&permuted(&x.dims(), axes))).convert(x.elem())
}

/// The position of the first greatest or least element, written as exporters of StableHLO write it.
pub fn arg_best(x: Val, axis: usize, best: BinaryKind) -> Val {
    let (edit, direction) = (x.edit, if best == BinaryKind::Maximum { Direction::Gt } else { Direction::Lt });
    let scalars = [x.elem(), Elem::I32].map(|elem| Type::from(TensorType::scalar(elem)));
    let body = edit.region(&[scalars.clone(), scalars].concat(), |p| {
        let first = p[0].compare(direction, p[2]) | (p[0].eq(p[2]) & p[1].lt(p[3]));
        vec![first.select(p[0], p[2]), first.select(p[1], p[3])]
    });
    let positions = edit.add_typed(Iota { iota_dimension: axis }, &[], x.ty().with_elem(Elem::I32));
    let start = x.number(neutral_element(best, x.elem()).unwrap_or(Scalar::Int(0)));
    let ty = x.ty().with_dims(permuted(&x.dims(), &other_axes(x.rank(), &[axis])));
    let types = [ty.clone().into(), ty.with_elem(Elem::I32).into()];
    edit.add_op(Reduce { dimensions: vec![axis] }, &[x, positions, start, edit.size(0)], &[body], &types)[1]
}

/// The `k` greatest elements along the last axis, and their i32 positions.
pub fn greatest(x: Val, k: usize) -> Vec<Val> {
    let ty = x.ty().with_dims([&x.dims()[..x.rank() - 1], &[k.into()]].concat());
    x.edit.add_op(TopK { k }, &[x], &[], &[ty.clone().into(), ty.with_elem(Elem::I32).into()])
}
