//! Reductions over axes and over windows.

use super::body::{Body, put};
use super::elementwise::arith_of;
use super::{other_axes, placed};
use crate::datum::Spec;
use crate::machine::Machine;
use stepdown_ir::ops::{ReduceWindow, SelectAndScatter};
use stepdown_ir::{Elem, Result, Scalar, Slide, Tensor};
use stepdown_kernels::{self as kernels, Array, Margin, Step};

/// `operands` are the inputs, then their initial values.
pub fn reduce<'g>(
    machine: &mut Machine<'g, '_>,
    body: &mut Body<'g>,
    mut operands: Vec<Array>,
    axes: &[usize],
) -> Result<Vec<Array>> {
    let initial: Vec<Scalar> = operands.split_off(operands.len() / 2).iter().map(Array::first).collect();
    let elem = operands[0].elem();
    if let Some(arith) = body.as_binary().and_then(|kind| arith_of(kind, elem)) {
        machine.spend(operands[0].count() as u64 / 8)?;
        return Ok(vec![kernels::reduce(arith, operands.remove(0), axes, initial[0])]);
    }

    let kept = other_axes(operands[0].rank(), &[axes]);
    let shape: Vec<usize> = kept.iter().map(|&axis| operands[0].shape()[axis]).collect();
    let length: u64 = axes.iter().map(|&axis| operands[0].shape()[axis] as u64).product();
    let mut order = [&kept, axes].concat();
    order[kept.len()..].sort_unstable();
    let mut results: Vec<Tensor> =
        operands.iter().map(|input| Tensor::zeros(input.elem(), &shape[..])).collect();
    let inputs: Vec<Array> = operands.into_iter().map(|input| input.transposed(&order)).collect();
    let mut columns: Vec<_> = inputs.iter().map(Array::scalars).collect();
    let mut arguments = Vec::new();
    for index in 0..results[0].len() {
        arguments.clone_from(&initial);
        for _ in 0..length {
            arguments.extend(columns.iter_mut().filter_map(Iterator::next));
            body.call(machine, &arguments)?.clone_into(&mut arguments);
        }
        results.iter_mut().zip(&arguments).for_each(|(result, &value)| put(result, index, value));
    }
    Ok(results.into_iter().map(Array::from).collect())
}

/// The padding and dilation of the input that `slide` asks for, and how the window then moves.
pub fn spread(slide: &Slide) -> (Margin, Step) {
    let margin = Margin { low: slide.low, high: slide.high, interior: slide.base_dilation - 1 };
    (margin, Step { stride: slide.stride as usize, dilation: slide.dilation as usize })
}

/// Pads, unless that would be too large.
pub fn padded(input: Array, filler: u64, margins: &[Margin], row_major: bool) -> Result<Array> {
    Spec::new(
        input.elem(),
        margins.iter().zip(input.shape()).map(|(margin, &size)| margin.around(size)).collect(),
    )?;
    Ok(kernels::pad(input, filler, margins, row_major))
}

/// `[positions.., window..]`
fn windows(input: Array, filler: Scalar, sizes: &[i64], slides: &[Slide]) -> Result<Array> {
    let (margins, steps): (Vec<_>, Vec<_>) = slides.iter().map(spread).unzip();
    let (filler, sizes) =
        (filler.to_bits(input.elem()), sizes.iter().map(|&size| size as usize).collect::<Vec<_>>());
    Ok(padded(input, filler, &margins, false)?.windows(0, &sizes, &steps))
}

pub fn reduce_window<'g>(
    machine: &mut Machine<'g, '_>,
    body: &mut Body<'g>,
    op: &ReduceWindow,
    mut operands: Vec<Array>,
) -> Result<Vec<Array>> {
    if let (Some((axis, backward)), Some(_)) = (scanned_axis(op, operands[0].shape()), body.as_binary()) {
        let initial = operands[1].first();
        if body.call(machine, &[initial, initial])? == [initial] {
            return Ok(vec![scan(machine, body, operands.remove(0), initial, axis, backward)?]);
        }
    }
    let (rank, initial) = (op.slides.len(), operands.split_off(operands.len() / 2));
    let spread =
        |(input, filler): (Array, &Array)| windows(input, filler.first(), &op.window_dimensions, &op.slides);
    let inputs = operands.into_iter().zip(&initial).map(spread).collect::<Result<Vec<_>>>()?;
    reduce(machine, body, [inputs, initial].concat(), &(rank..2 * rank).collect::<Vec<_>>())
}

/// The axis and direction of a cumulative op, whose windows would take quadratic time.
fn scanned_axis(op: &ReduceWindow, shape: &[usize]) -> Option<(usize, bool)> {
    let mut moving =
        (0..shape.len()).filter(|&axis| (op.window_dimensions[axis], op.slides[axis]) != (1, Slide::UNIT));
    let axis = moving.next().filter(|_| moving.next().is_none())?;
    let reach = op.window_dimensions[axis] - 1;
    let forms = [Slide { low: reach, ..Slide::UNIT }, Slide { high: reach, ..Slide::UNIT }];
    let form = forms.iter().position(|form| *form == op.slides[axis])?;
    (reach + 1 >= shape[axis] as i64).then_some((axis, form == 1))
}

fn scan<'g>(
    machine: &mut Machine<'g, '_>,
    body: &mut Body<'g>,
    input: Array,
    initial: Scalar,
    axis: usize,
    backward: bool,
) -> Result<Array> {
    let flip = |array: Array| if backward { array.reversed(axis) } else { array };
    let (length, order) = (input.shape()[axis], [other_axes(input.rank(), &[&[axis]]), vec![axis]].concat());
    let mut values = flip(input).transposed(&order).dense();
    let mut total = initial;
    for index in 0..values.len() {
        total =
            body.call(machine, &[if index % length == 0 { initial } else { total }, values.get(index)])?[0];
        put(&mut values, index, total);
    }
    Ok(flip(placed(values.into(), &order)))
}

pub fn select_and_scatter<'g>(
    machine: &mut Machine<'g, '_>,
    [select, scatter]: [&mut Body<'g>; 2],
    op: &SelectAndScatter,
    [input, source, initial]: [Array; 3],
) -> Result<Array> {
    let input = input.dense();
    let numbers = Tensor::new(Elem::I32, input.shape(), (0..input.len() as i32).collect());
    let numbers = windows(numbers.into(), Scalar::Int(-1), &op.window_dimensions, &op.slides)?;
    let length = numbers.count() / source.count().max(1);
    machine.spend(numbers.count() as u64)?;
    let mut numbers = numbers.scalars();
    let mut result = Tensor::splat(input.elem(), input.shape(), initial.first());
    for value in source.scalars() {
        let mut chosen = None;
        for index in numbers.by_ref().take(length).filter_map(|number| usize::try_from(number.to_i128()).ok())
        {
            chosen = match chosen {
                Some(best) if select.holds(machine, &[input.get(best), input.get(index)])? => chosen,
                _ => Some(index),
            };
        }
        if let Some(index) = chosen {
            let total = scatter.call(machine, &[result.get(index), value])?[0];
            put(&mut result, index, total);
        }
    }
    Ok(result.into())
}
