//! Resizes and mirror padding, recognised by the matrix that they apply to each axis.

use super::stencil::{Row, Stencil, follow, mixed};
use crate::prelude::*;
use lite::{MirrorMode, ResizeKind};

pub const RULES: &[Rule] = &[
    rule!(
        recognize_resize,
        Approximate,
        "Gathers, products or repeats that sample an image as a LiteRT resize does are that resize."
    ),
    rule!(
        skip_empty_blend,
        Exact,
        "Going none of the way to another pixel, as a resize to the same size does, is staying."
    ),
    rule!(recognize_mirror_pad, Exact, "A tensor between reflections of its edges is a MIRROR_PAD."),
];

/// An axis of the source that has changed: its number, its size there, and its matrix.
struct Changed<'s> {
    axis: usize,
    from: usize,
    rows: &'s [Row],
}

/// Replaces the last value that follows from `source` through `first`, and that `build` can make from it.
/// `build` keeps the source's order of axes.
fn replace_last(
    source: Value,
    first: Node,
    build: for<'e> fn(Val<'e>, &[Changed]) -> Option<Val<'e>>,
) -> Outcome {
    let (graph, dims) = (first.view, first.view.ty(source).dims());
    (graph.ty(source).elem == Elem::F32 && graph.constant(source).is_none()).matched()?;
    let attempt = |(value, stencil): (Value, Stencil)| {
        stencil.lines.iter().all(|line| line.source.is_some() || line.size == 1).then_some(())?;
        let kept: Axes = stencil.lines.iter().filter_map(|line| line.source).collect();
        let changed = |axis: usize| {
            let rows = stencil.lines.iter().find(|line| line.source == Some(axis))?.rows.as_ref()?;
            Some(Changed { axis, from: dims[axis].size()?, rows })
        };
        let changed: Vec<Changed> = (0..dims.len()).filter_map(changed).collect();
        let last = graph.producer(value).filter(|last| last.ty().elem == Elem::F32)?;
        (!changed.is_empty() || last.id == first.id && first.tag() == OpTag::Gather).then_some(())?;
        let edit = Edit::at(last);
        let result = build(edit.of(source), &changed)?;
        let order = [other_axes(dims.len(), &kept), kept].concat();
        edit.replace(result.transpose(&order).reshape(last.ty().dims().to_vec())).ok()
    };
    follow(source, first).into_iter().rev().find_map(attempt).matched()
}

fn samples_as(op: &lite::Resize, changed: &Changed) -> bool {
    // Both sides work out positions in f32.
    let tolerance = 2e-6 + 4e-7 * changed.from as f64;
    let is_close = |(tap, row): (&stepdown_eval::Tap, &Row)| {
        let expected = vec![(tap.low, 1.0 - f64::from(tap.share)), (tap.high, tap.share.into())];
        mixed([(row, 1.0), (&expected, -1.0)]).iter().all(|(_, error)| error.abs() <= tolerance)
    };
    stepdown_eval::resize_taps(op, changed.from, changed.rows.len()).iter().zip(changed.rows).all(is_close)
}

fn resized<'e>(x: Val<'e>, changed: &[Changed]) -> Option<Val<'e>> {
    if changed.is_empty() {
        return Some(x);
    }
    (changed.len() <= 2 && changed.iter().all(|each| each.from > 0 && !each.rows.is_empty())).then_some(())?;
    let forms = [ResizeKind::Nearest, ResizeKind::Bilinear].into_iter().flat_map(|kind| {
        let form =
            |(align_corners, half_pixel_centers)| lite::Resize { kind, align_corners, half_pixel_centers };
        [(false, false), (false, true), (true, false)].map(form)
    });
    let op = forms.into_iter().find(|op| changed.iter().all(|each| samples_as(op, each)))?;
    // Whatever one gather or one slice does as well stays that.
    let is_strided = |each: &Changed| each.from.is_multiple_of(each.rows.len());
    (op.kind == ResizeKind::Bilinear || changed.len() == 2 && !changed.iter().all(is_strided))
        .then_some(())?;

    let axes: Axes = changed.iter().map(|each| each.axis).collect();
    let (height, width) = axes.split_at(axes.len() - 1);
    let (mut batch, mut channels): (Axes, Axes) =
        other_axes(x.rank(), &axes).into_iter().partition(|&axis| axis < axes[0]);
    if channels.is_empty() {
        channels.extend(batch.pop());
    }
    let (groups, mut dims) = ([&batch[..], height, width, &channels], x.dims());
    changed.iter().for_each(|each| dims[each.axis] = each.rows.len().into());
    let (image, order) = (groups.map(|group| product(&permuted(&dims, group))), groups.concat());
    let result = x.regroup(&groups).kernel(op, &[x.edit.sizes([image[1], image[2]])], Fit::Values, image);
    Some(result.reshape(permuted(&dims, &order)).transpose(&sorting(&order)))
}

fn recognize_resize(graph: View, first: Node) -> Outcome {
    let is_image = |value: &Value| graph.ty(*value).rank() >= 3 && graph.constant(*value).is_none();
    let source = match first.op {
        Op::Gather(_) => Some(first.operand(0)).filter(is_image),
        Op::DotGeneral(dot) if dot.lhs_batching_dimensions.is_empty() => {
            // Reading the weights of every dense layer would take long.
            let is_stored = |value| graph.constant(value).is_some_and(|weight| !weight.is_in_memory());
            first.inputs().find(is_image).filter(|_| !first.inputs().any(is_stored))
        }
        Op::BroadcastInDim(_)
            if graph.sole_user(first.result()).is_some_and(|user| user.tag() == OpTag::Reshape) =>
        {
            Some(first.operand(0)).filter(is_image)
        }
        _ => None,
    };
    replace_last(source.matched()?, first, resized)
}

// a + (b - a) * 0  =>  a
fn skip_empty_blend(graph: View, sum: Node<Binary>) -> Outcome {
    (sum.kind == BinaryKind::Add).matched()?;
    let (difference, share) = graph.binary(sum.rhs(), BinaryKind::Multiply).matched()?;
    let (other, start) = graph.binary(difference, BinaryKind::Subtract).matched()?;
    let is_picked = graph.def::<Gather>(other).is_some();
    (graph.number(share) == Some(0.0) && start == sum.lhs() && is_picked).matched()?;
    let edit = Edit::at(sum);
    edit.replace(edit.of(start))
}

/// The amounts by which `changed` is mirrored in `mode`.
fn mirrored_by(changed: &Changed, mode: MirrorMode) -> Option<[usize; 2]> {
    let (size, skipped) = (changed.from, usize::from(mode == MirrorMode::Reflect));
    let total = changed.rows.len().checked_sub(size)?;
    let first = changed.rows.first()?.first()?.0;
    let fits = |&low: &usize| {
        let high = total - low;
        let positions =
            (skipped..skipped + low).rev().chain(0..size).chain((0..size - skipped).rev().take(high));
        low.max(high) + skipped <= size && positions.zip(changed.rows).all(|(at, row)| *row == [(at, 1.0)])
    };
    [first + 1 - skipped, 0].into_iter().filter(|&low| low <= total).find(fits).map(|low| [low, total - low])
}

fn mirrored<'e>(x: Val<'e>, changed: &[Changed]) -> Option<Val<'e>> {
    let in_mode =
        |mode| Some((mode, changed.iter().map(|each| mirrored_by(each, mode)).collect::<Option<Vec<_>>>()?));
    let (mode, found) = in_mode(MirrorMode::Reflect).or_else(|| in_mode(MirrorMode::Symmetric))?;
    let (mut amounts, mut dims) = (vec![[0, 0]; x.rank()], x.dims());
    for (each, amount) in changed.iter().zip(found) {
        (amounts[each.axis], dims[each.axis]) = (amount, each.rows.len().into());
    }
    (dims != x.dims()).then_some(())?;
    let amounts = x.edit.sizes_in(&[x.rank(), 2], amounts.concat().into_iter().map(Dim::from).collect());
    Some(x.kernel(lite::MirrorPad { mode }, &[amounts], Fit::Values, dims))
}

fn recognize_mirror_pad(graph: View, first: Node) -> Outcome {
    let is_joined = |user: Node| matches!(user.tag(), OpTag::Concatenate | OpTag::Reverse);
    let may_start = match first.op {
        Op::Slice(_) | Op::Reverse(_) => graph.sole_user(first.result()).is_some_and(is_joined),
        op => matches!(op, Op::Gather(_)),
    };
    may_start.matched()?;
    replace_last(first.operand(0), first, mirrored)
}
