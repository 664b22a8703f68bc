//! Any window, with any region, as slices and elementwise ops.

use super::padding::{amounts, window_element};
use super::window_positions;
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        expand_reduce_window,
        Rounding,
        "Any window reduction combines shifted slices, one axis at a time."
    ),
    rule!(
        expand_select_and_scatter,
        Rounding,
        "A pool's gradient finds each window's chosen position, then scatters to it."
    ),
];

/// Up to this size a window's elements are combined one by one; above it, by doubling.
const SHORT_WINDOW: i64 = 4;

/// Combines `size` elements along `axis`, in their order, at each of `count` positions.
fn along_axis<'e>(
    edit: &'e Edit<'e>,
    inputs: Vec<Val<'e>>,
    axis: usize,
    size: i64,
    slide: Slide,
    count: Dim,
) -> Vec<Val<'e>> {
    let combine = |a: Vec<Val<'e>>, b: Vec<Val<'e>>| edit.apply(0, &[a, b].concat());
    let shifted = |values: &[Val<'e>], by: i64, count: Dim, stride: i64| {
        values.iter().map(|value| value.stride(axis, by * slide.dilation, count, stride)).collect::<Vec<_>>()
    };
    // Each element of `spans` covers `width` elements of the window. The size's binary digits pick the spans to use.
    let (mut spans, mut width, mut covered, mut parts) = (inputs, 1, 0, Vec::new());
    while covered < size {
        if size <= SHORT_WINDOW || size & width != 0 {
            parts.push(shifted(&spans, covered, count, slide.stride));
            covered += width;
        }
        if size > SHORT_WINDOW && covered < size {
            let length = spans[0].dim(axis) - width * slide.dilation;
            spans = combine(shifted(&spans, 0, length, 1), shifted(&spans, width, length, 1));
            width *= 2;
        }
    }
    parts.into_iter().reduce(combine).unwrap_or(spans)
}

fn expand_reduce_window(_: View, window: Node<ReduceWindow>) -> Outcome {
    let edit = Edit::at(window);
    let operands = edit.operands();
    let (inputs, starts) = operands.split_at(operands.len() / 2);
    let mut values: Vec<Val> =
        inputs.iter().zip(starts).map(|(input, &start)| input.pad(start, &amounts(&window.slides))).collect();
    // The last axis goes first, so that elements meet in row-major order.
    for axis in (0..window.slides.len()).rev() {
        values = along_axis(
            &edit,
            values,
            axis,
            window.window_dimensions[axis],
            window.slides[axis],
            window.ty().dim(axis),
        );
    }
    edit.replace_all(&if plain_combiner(window).is_some() {
        values
    } else {
        edit.apply(0, &[starts, &values].concat())
    })
}

fn expand_select_and_scatter(_: View, op: Node<SelectAndScatter>) -> Outcome {
    let edit = Edit::at(op);
    let (input, source) = (edit.of(op.input()), edit.of(op.source()));
    let (amounts, counts) = (amounts(&op.slides), source.dims());
    let is_padded = amounts.iter().any(|&(low, high, _)| low > 0 || high > 0);
    // Padding has position -1. It is never chosen over an element, and a scatter to it is dropped.
    let positions = edit.iota(input.ty().count(), 0, 1).reshape(input.dims());
    let padded = [input.pad(input.number(0), &amounts), positions.pad(positions.number(-1), &amounts)];

    let sizes: Vec<usize> = op.window_dimensions.iter().map(|&size| size as usize).collect();
    let candidates = window_positions(&sizes)?
        .into_iter()
        .map(|offset| padded.map(|x| window_element(x, 0, &op.slides, &offset, &counts)));
    let chosen = candidates.reduce(|[best, at], [next, next_at]| {
        let stays = edit.apply(0, &[best, next])[0];
        let stays = if is_padded { next_at.lt(0) | (at.ge(0) & stays) } else { stays };
        [stays.select(best, next), stays.select(at, next_at)]
    });

    let scatter = Scatter {
        update_window_dims: Vec::new(),
        inserted_window_dims: vec![0],
        input_batching_dims: Vec::new(),
        scatter_indices_batching_dims: Vec::new(),
        scatter_dims_to_operand_dims: vec![0],
        index_vector_dim: 1,
        unique_indices: op
            .slides
            .iter()
            .zip(&op.window_dimensions)
            .all(|(slide, &size)| slide.stride >= size),
    };
    let start = edit.of(op.init()).expand(&[input.ty().count()]);
    let operands = [start, chosen.matched()?[1].flatten(), source.flatten()];
    edit.replace(
        edit.add_op(scatter, &operands, &op.bodies()[1..], &[start.full_type()])[0].reshape(input.dims()),
    )
}
