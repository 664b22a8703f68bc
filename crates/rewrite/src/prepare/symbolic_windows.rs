//! JAX's `dynamic_reduce_window`, a custom call for windows whose size or padding is symbolic.
//!
//! Its operands are n inputs, n initial values, then the sizes, strides, base dilations, window
//! dilations and padding. Its reducer is a function.

use crate::prelude::*;
use stepdown_ir::Attr;

pub const RULES: &[Rule] = &[
    rule!(pad_symbolic_window, Exact, "A window with symbolic padding is a pad, then a window with none."),
    rule!(
        scan_symbolic_window,
        Rounding,
        "A window as long as a symbolic axis is a running total, found by doubling."
    ),
];

pub const TARGET: &str = "stablehlo.dynamic_reduce_window";

/// A window's five lists of sizes.
pub struct SymbolicWindow {
    sizes: Vec<Dim>,
    /// Without their padding.
    slides: Vec<Slide>,
    /// Low and high, axis by axis.
    padding: Vec<Dim>,
}

impl SymbolicWindow {
    pub fn read(
        operands: &[Value],
        rank: usize,
        sizes_of: impl Fn(Value) -> Option<Vec<Dim>>,
    ) -> Option<SymbolicWindow> {
        let [sizes, strides, bases, dilations, padding] = operands.last_chunk()?.map(sizes_of);
        let positive = |list: &Option<Vec<Dim>>, axis: usize| {
            list.as_ref()?.get(axis)?.constant().filter(|&step| step > 0)
        };
        let slide = |axis| {
            let (stride, base_dilation) = (positive(&strides, axis)?, positive(&bases, axis)?);
            Some(Slide { stride, base_dilation, dilation: positive(&dilations, axis)?, ..Slide::UNIT })
        };
        let window = SymbolicWindow {
            slides: (0..rank).map(slide).collect::<Option<_>>()?,
            sizes: sizes?,
            padding: padding?,
        };
        (window.sizes.len() == rank && window.padding.len() == 2 * rank).then_some(window)
    }

    fn padded(&self, input: &[Dim]) -> Vec<Dim> {
        let size = |axis: usize| {
            (input[axis] - 1) * self.slides[axis].base_dilation
                + 1
                + self.padding[2 * axis]
                + self.padding[2 * axis + 1]
        };
        (0..input.len()).map(size).collect()
    }

    pub fn output(&self, input: &[Dim]) -> Vec<Dim> {
        let count =
            |(axis, padded)| Slide { base_dilation: 1, ..self.slides[axis] }.output(padded, self.sizes[axis]);
        self.padded(input).into_iter().enumerate().map(count).collect()
    }
}

fn parts<'g>(graph: View<'g>, call: Node<CustomCall>) -> Option<(SymbolicWindow, Region<'g>)> {
    let (operands, count) = (call.operands(), call.results().len());
    let are_tensors = operands
        .iter()
        .copied()
        .chain(call.results())
        .all(|value| graph.full_type(value).as_tensor().is_some());
    (&*call.call_target_name == TARGET && count > 0 && operands.len() == 2 * count + 5 && are_tensors)
        .then_some(())?;
    let Attr::List(functions) = call.extra.get("called_computations")? else { return None };
    let reducer = graph.region(graph.function(functions.first()?.as_str()?)?.region);
    Some((
        SymbolicWindow::read(&operands, graph.ty(operands[0]).rank(), |value| sizes_of(graph, value))?,
        reducer,
    ))
}

fn pad_symbolic_window(graph: View, call: Node<CustomCall>) -> Outcome {
    let (window, reducer) = parts(graph, call).matched()?;
    let window_dimensions =
        window.sizes.iter().map(|size| size.constant()).collect::<Option<_>>().matched()?;
    let edit = Edit::at(call);
    let (mut operands, count) = (edit.operands(), call.results().len());
    operands.truncate(2 * count);
    let edge = |side: usize| edit.sizes(window.padding.iter().copied().skip(side).step_by(2));
    let gaps = edit.sizes(window.slides.iter().map(|slide| slide.base_dilation - 1));
    for index in 0..count {
        let (input, start) = (operands[index], operands[count + index]);
        operands[index] = edit.add_typed(
            DynamicPad,
            &[input, start, edge(0), edge(1), gaps],
            input.ty().with_dims(window.padded(&input.dims())),
        );
    }
    let slides = window.slides.iter().map(|slide| Slide { base_dilation: 1, ..*slide }).collect();
    let body = edit.region(&reducer.param_types(), |params| edit.inline(reducer, params));
    edit.replace_all(&edit.add_op(
        ReduceWindow { window_dimensions, slides },
        &operands,
        &[body],
        &call.result_types(),
    ))
}

fn scan_symbolic_window(graph: View, call: Node<CustomCall>) -> Outcome {
    let (window, reducer) = parts(graph, call).matched()?;
    let edit = Edit::at(call);
    let (x, start) = (edit.of(call.operand(0)), edit.of(call.operand(1)));
    let axis = window.sizes.iter().position(|size| size.is_symbolic()).matched()?;
    let (length, reverse) = (x.dim(axis), window.padding[2 * axis] == 0);
    let (mut sizes, mut padding) = (vec![Dim::ONE; x.rank()], vec![Dim::ZERO; 2 * x.rank()]);
    (sizes[axis], padding[2 * axis + usize::from(reverse)]) = (length, length - 1);
    let is_plain = window.slides.iter().all(|slide| *slide == Slide::UNIT) && call.results().len() == 1;
    let kind = combiner(reducer).filter(|&kind| {
        is_plain && start.splat().is_some() && start.splat() == neutral_element(kind, x.elem())
    });
    let kind = kind
        .filter(|_| (window.sizes, window.padding) == (sizes, padding))
        .ok_or_else(|| Skip::symbolic("the size of its window"))?;
    if kind == BinaryKind::Add && x.elem() != Elem::Bool {
        return edit.replace(x.cumsum(axis, false, reverse));
    }

    let limit = edit.size(length);
    let totals = edit.repeat_while(
        &[edit.size(1), x],
        |state| state[0].lt(limit),
        |state| {
            let (distance, totals) = (state[0], state[1]);
            let others = edit.iota(length, 0, 1) + if reverse { distance } else { -distance };
            let exists = (others.ge(0) & others.lt(limit)).align(&[axis], x.rank());
            vec![
                distance * 2,
                totals.except(exists, totals.binary(kind, totals.take(axis, others.max(0).min(limit - 1)))),
            ]
        },
    );
    edit.replace(totals[1])
}
