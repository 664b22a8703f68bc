//! The windows that LiteRT has a kernel for: running sums, and pools along at most two axes.

use super::padding::lite_padding;
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(lower_cumsum, Rounding, "A summing window as long as its axis, padded on one side, is a CUMSUM."),
    rule!(lower_max_pool, Exact, "A maximum over windows along two axes is a MAX_POOL_2D."),
    rule!(
        lower_sum_pool,
        Rounding,
        "A sum over windows along two axes is an AVERAGE_POOL_2D times each window's size."
    ),
];

/// The axes along which the window does anything.
fn active_axes(window: &ReduceWindow) -> Axes {
    (0..window.slides.len())
        .filter(|&axis| window.window_dimensions[axis] != 1 || window.slides[axis] != Slide::UNIT)
        .collect()
}

fn lower_cumsum(graph: View, window: Node<ReduceWindow>) -> Outcome {
    let &[axis] = active_axes(&window).as_slice() else { return Err(Skip::NoMatch) };
    let (size, slide) = (window.window_dimensions[axis], window.slides[axis]);
    (plain_combiner(window) == Some(BinaryKind::Add) && graph.ty(window.input()).dim(axis) == size)
        .matched()?;
    let reverse = slide == Slide { high: size - 1, ..Slide::UNIT };
    (reverse || slide == Slide { low: size - 1, ..Slide::UNIT }).matched()?;
    let edit = Edit::at(window);
    edit.replace(edit.of(window.input()).cumsum(axis, false, reverse))
}

/// Pools the input of `window`. `finish` may change the NHWC result.
fn pool<'e>(
    edit: &'e Edit<'e>,
    window: Node<ReduceWindow>,
    kind: lite::PoolKind,
    finish: impl FnOnce(Val<'e>, [PoolAxis; 2]) -> Val<'e>,
) -> Outcome {
    let (x, active) = (edit.of(window.input()), active_axes(&window));
    (x.elem() == Elem::F32 && window.window_dimensions.iter().any(|&size| size > 1)).matched()?;
    require!(active.len() <= 2, "LiteRT pools along two axes at most");
    require!(window.slides.iter().all(|slide| slide.dilation == 1), "LiteRT's pools have no dilation");

    let (first, last) = (active[0], active[active.len() - 1]);
    let (mut batch, mut channels): (Axes, Axes) =
        other_axes(x.rank(), &active).into_iter().partition(|&axis| axis < first);
    // Kernels vectorise over channels, so a channels-first tensor is worth its transposes.
    if last + 1 == x.rank() && batch.len() > 1 {
        channels.extend(batch.pop());
    }
    let groups = [batch.as_slice(), &active[..active.len() - 1], &[last], channels.as_slice()];
    let part = |group: &[usize]| {
        group.first().map_or((Slide::UNIT, 1), |&axis| (window.slides[axis], window.window_dimensions[axis]))
    };
    let ((rows, filter_height), (columns, filter_width)) = (part(groups[1]), part(groups[2]));

    let x = x.regroup(&groups);
    // XNNPACK pads only with zeros, which never win over numbers that are not negative.
    let reaches_input =
        |(slide, &size): (&Slide, &i64)| slide.base_dilation == 1 && slide.low.max(slide.high) < size;
    let takes_zeros = bounds(edit.view(), window.input()).low >= 0.0
        && window.slides.iter().zip(&window.window_dimensions).all(reaches_input);
    let (padded, padding) = lite_padding(
        x,
        if takes_zeros { x.number(0) } else { edit.of(window.operand(1)) },
        &[rows, columns],
        &[filter_height.into(), filter_width.into()],
    );
    let (stride_h, stride_w, fused_activation_function) =
        (rows.stride, columns.stride, lite::Activation::None);
    let op = lite::Pool2d {
        kind,
        padding,
        stride_h,
        stride_w,
        filter_height,
        filter_width,
        fused_activation_function,
    };
    let dims = groups.map(|group| product(&permuted(window.ty().dims(), group)));
    let pooled = edit.kernel(op, &[padded], window.ty().with_dims(dims));

    let axis = |slide, size, input| PoolAxis {
        slide,
        size,
        input: (padding == lite::Padding::Same).then_some(input),
    };
    let y = finish(pooled, [axis(rows, filter_height, x.dim(1)), axis(columns, filter_width, x.dim(2))]);
    let order = groups.concat();
    edit.replace(y.reshape(permuted(window.ty().dims(), &order)).transpose(&sorting(&order)))
}

struct PoolAxis {
    slide: Slide,
    size: i64,
    /// The input's size, if windows hang over its ends.
    input: Option<Dim>,
}

fn lower_max_pool(_: View, window: Node<ReduceWindow>) -> Outcome {
    (plain_combiner(window) == Some(BinaryKind::Maximum)).matched()?;
    let skips = window.slides.iter().zip(&window.window_dimensions).any(|(slide, &size)| slide.stride > size);
    require!(!skips, "XNNPACK takes no stride beyond the window, and the other kernel loses infinities");
    let edit = Edit::at(window);
    pool(&edit, window, lite::PoolKind::Max, |pooled, _| pooled)
}

fn lower_sum_pool(_: View, window: Node<ReduceWindow>) -> Outcome {
    (plain_combiner(window) == Some(BinaryKind::Add)).matched()?;
    let edit = Edit::at(window);
    pool(&edit, window, lite::PoolKind::Average, |averages, [rows, columns]| {
        // The average is over the elements inside the input.
        let count = |PoolAxis { slide, size, input }, axis: usize| match input {
            None => edit.size(size),
            Some(input) => {
                let start = edit.iota(averages.dim(axis), axis, 4) * slide.stride - slide.low;
                (start + size).min(edit.size(input)) - start.max(0)
            }
        };
        averages * (count(rows, 1) * count(columns, 2)).convert(Elem::F32)
    })
}
