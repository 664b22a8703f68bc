//! Pools, the gradient of an average pool, and other ops on windows.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_pool,
        "A pool is a `reduce_window`; an average counts only what is not padding.",
        "AvgPool AvgPool3D MaxPool MaxPool3D MaxPoolV2"
    ),
    tf_rule!(
        lower_tf_average_pool_gradient,
        "Each window's gradient is divided by its count, spread out, and summed over the windows that overlap.",
        "AvgPool3DGrad AvgPoolGrad"
    ),
    tf_rule!(
        lower_tf_patches,
        "The windows of an image are gathered along its rows, then its columns.",
        "Dilation2D ExtractImagePatches MaxPoolWithArgmax"
    ),
];

/// Each has an entry for every axis.
struct Window {
    sizes: Vec<i64>,
    slides: Vec<Slide>,
    padding: Vec<(Dim, Dim)>,
}

impl Window {
    fn new(op: &Operator, input: &[Dim], sizes: Vec<i64>, slides: Vec<Slide>) -> Result<Window, Skip> {
        let padding =
            padding(op, input, &sizes.iter().map(|&size| size.into()).collect::<Vec<_>>(), &slides)?;
        Ok(Window { sizes, slides, padding })
    }

    fn of_pool(op: &Operator, input: &[Dim]) -> Result<Window, Skip> {
        if op.kind != "MaxPoolV2" {
            return Window::new(
                op,
                input,
                op.list("ksize", input.len(), 1)?,
                slides(op, input.len(), "dilations")?,
            );
        }
        let (sizes, strides) =
            (op.integers(1, "ksize")?.unwrap_or_default(), op.integers(2, "strides")?.unwrap_or_default());
        let fits = |list: &[i64]| {
            list.len() == input.len()
                && list.iter().all(|entry| (1..=stepdown_ir::MAX_ELEMENTS).contains(entry))
        };
        valid(fits(&sizes) && fits(&strides), "it needs a positive size and stride for each axis")?;
        Window::new(
            op,
            input,
            sizes,
            strides.into_iter().map(|stride| Slide { stride, ..Slide::UNIT }).collect(),
        )
    }

    /// Where in the unpadded input the windows along `axis` of `pooled` begin.
    fn starts<'e>(&self, pooled: Val<'e>, axis: usize) -> Val<'e> {
        pooled.edit.iota(pooled.dim(axis), axis, pooled.rank()) * self.slides[axis].stride
            - pooled.edit.size(self.padding[axis].0)
    }

    /// `pooled`, divided by how many elements of the input each window holds.
    fn averaged<'e>(&self, pooled: Val<'e>, input: &[Dim]) -> Val<'e> {
        let count = |axis: usize| match self.padding[axis] == (Dim::ZERO, Dim::ZERO) {
            true => pooled.edit.size(self.sizes[axis]),
            false => {
                elements_inside(self.starts(pooled, axis), &self.slides[axis], self.sizes[axis], input[axis])
            }
        };
        pooled / (1..input.len()).map(count).fold(count(0), |a, b| a * b).convert(pooled.elem())
    }

    /// The windows of an NHWC image, as [batch, rows, columns, elements of a window, channels].
    fn patches<'e>(&self, x: Val<'e>, filler: Scalar) -> Val<'e> {
        let edit = x.edit;
        let unfold = |x: Val<'e>, axis: usize| {
            let (slide, size) = (self.slides[axis], self.sizes[axis]);
            let count = slide.output(x.dim(axis), size.into());
            if slide.stride == size && slide.dilation == 1 {
                return x
                    .slice(axis, 0, count * size)
                    .reshape([&x.dims()[..axis], &[count, size.into()], &x.dims()[axis + 1..]].concat());
            }
            x.gather(
                axis,
                edit.iota(count, 0, 2) * slide.stride + edit.iota(size.into(), 1, 2) * slide.dilation,
            )
        };
        [2, 1].into_iter().fold(pad_constant(x, x.number(filler), &self.padding), unfold).regroup(&[
            &[0],
            &[1],
            &[3],
            &[2, 4],
            &[5],
        ])
    }
}

fn lower_tf_pool<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 4..)?;
    let window = Window::of_pool(op, &x.dims())?;
    let kind = if op.kind.starts_with("Avg") { BinaryKind::Add } else { BinaryKind::Maximum };
    let filler = x.number(neutral_element(kind, x.elem()).matched()?);
    let (padded, slides) = apply_padding(x, filler, 0, &window.slides, &window.padding);
    let pooled = padded.reduce_window(kind, window.sizes.clone(), slides);
    Ok(vec![if kind == BinaryKind::Add { window.averaged(pooled, &x.dims()) } else { pooled }])
}

fn lower_tf_average_pool_gradient<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let gradient = op.ranked(1, 4..)?;
    let input = sizes_at(op, 0, "orig_input_shape", gradient.rank())?;
    let window = Window::of_pool(op, &input)?;
    let amounts = |axis: usize| {
        let (stride, before) = (window.slides[axis].stride, window.padding[axis].0.constant()?);
        let high = input[axis] + before - ((gradient.dim(axis) - 1) * stride + 1);
        Some((window.sizes[axis] - 1 - before, high.constant()?, stride - 1))
    };
    let amounts = (0..input.len())
        .map(amounts)
        .collect::<Option<Vec<_>>>()
        .ok_or_else(|| Skip::symbolic("its padding"))?;
    let spread = window.averaged(gradient, &input).pad(gradient.number(0), &amounts);
    Ok(vec![spread.reduce_window(BinaryKind::Add, window.sizes, vec![Slide::UNIT; input.len()])])
}

fn lower_tf_patches<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, x) = (op.edit, op.ranked(0, 4..=4)?);
    let (window, lowest) =
        (|sizes| Window::new(op, &x.dims(), sizes, slides(op, 4, "rates")?), Scalar::lowest(x.elem()));
    Ok(match op.kind {
        "ExtractImagePatches" => {
            vec![window(op.list("ksizes", 4, 1)?)?.patches(x, Scalar::Int(0)).regroup(&[
                &[0],
                &[1],
                &[2],
                &[3, 4],
            ])]
        }
        "Dilation2D" => {
            let filter = op.ranked(1, 3..=3)?;
            require!(x.elem().is_float(), "it is of {}, not of floats", x.elem());
            let sizes = filter
                .dim(0)
                .constant()
                .zip(filter.dim(1).constant())
                .ok_or_else(|| Skip::symbolic("the size of its filter"))?;
            let patches = window(vec![1, sizes.0, sizes.1, 1])?.patches(x, Scalar::Float(f32::MIN.into()));
            vec![(patches + filter.regroup(&[&[0, 1], &[2]])).reduce(BinaryKind::Maximum, &[3])]
        }
        _ => {
            let window = window(op.list("ksize", 4, 1)?)?;
            let patches = window.patches(x, lowest);
            let (best, width) = (arg_best(patches, 3, BinaryKind::Maximum), window.sizes[2]);
            let batch =
                if op.flag("include_batch_in_index") { edit.iota(x.dim(0), 0, 4) } else { edit.size(0) };
            let coordinates = [
                window.starts(best, 1) + best / width,
                window.starts(best, 2) + best % width,
                edit.iota(x.dim(3), 3, 4),
            ];
            let place =
                (1..4).zip(coordinates).fold(batch, |place, (axis, at)| place * edit.size(x.dim(axis)) + at);
            vec![patches.reduce(BinaryKind::Maximum, &[3]), place.convert(result_elem(op, 1)?)]
        }
    })
}
