//! Embedding lookups that are written as products.

use crate::prelude::*;

pub const RULES: &[Rule] =
    &[rule!(recognize_lookup, Rounding, "A one-hot vector times a matrix is one of its rows, or zeros.")];

fn recognize_lookup(graph: View, dot: Node<DotGeneral>) -> Outcome {
    let hot = graph.private_def::<Convert>(dot.lhs()).filter(|hot| hot.ty().elem == Elem::F32).matched()?;
    let test = graph
        .def::<Compare>(hot.input())
        .filter(|test| test.comparison_direction == Direction::Eq)
        .matched()?;
    let (last, table) = (hot.ty().rank().checked_sub(1).matched()?, graph.ty(dot.rhs()));
    (dot.lhs_contracting_dimensions == [last] && dot.lhs_batching_dimensions.is_empty()).matched()?;
    (table.rank() == 2 && table.elem == Elem::F32 && dot.ty().elem == Elem::F32).matched()?;
    let rows = hot.ty().dim(last).constant().matched()?;
    let is_lookup = |&(indices, positions): &(Value, Value)| {
        let (ty, counted) = (graph.ty(indices), graph.ty(positions));
        matches!(ty.elem, Elem::I32 | Elem::I64)
            && ty.dims() == kept_dims(hot.ty().dims(), &[last])
            && counted.dims().last() == Some(&Dim::new(rows))
            && is_iota(graph, positions, counted.rank() - 1)
    };
    let (indices, _) =
        [(test.lhs(), test.rhs()), (test.rhs(), test.lhs())].into_iter().find(is_lookup).matched()?;

    let edit = Edit::at(dot);
    let (is_inside, indices) =
        (bounds(graph, indices).within(0.0, rows as f64 - 1.0), edit.of(indices).squeeze(last));
    let inside = if is_inside { indices } else { indices.max(0).min(rows - 1) };
    let found = edit.of(dot.rhs()).move_axis(dot.rhs_contracting_dimensions[0], 0).gather(0, inside);
    if is_inside {
        return edit.replace(found);
    }
    edit.replace(found * inside.eq(indices).convert(Elem::F32).unsqueeze(last))
}
