//! Operators that choose elements, or find their positions.

use super::{Call, integers};
use crate::datum::{Spec, array_type};
use crate::lite::elementwise::builtin;
use crate::lite::{axis_of, numbers, shape_of, single};
use rustc_hash::FxHashMap;
use stepdown_ir::ops::lite::Code;
use stepdown_ir::{Elem, Error, Real, Result, Scalar, Sorting, Tensor};
use stepdown_kernels::{Array, broadcast_shape, convert, map_scalars};

fn choose(call: &Call, condition: Array, on: Array, off: Array) -> Result<Array> {
    builtin(Code::SelectV2, vec![condition, on, off], Elem::Bool, call.mode)
}

/// A vector of conditions goes along the first axis.
pub fn select(call: &Call) -> Result<Array> {
    let [condition, on, off] = call.first()?;
    let mut shape = condition.shape().to_vec();
    shape.resize(on.rank().max(shape.len()), 1);
    choose(call, condition.reshaped(&shape), on, off)
}

pub fn one_hot(call: &Call) -> Result<Array> {
    let [indices, depth, on, off] = call.first()?;
    let axis = axis_of(call.int("axis"), indices.rank() + 1)?;
    let (depth, mut shape) = (shape_of(&[single(&depth)?], Elem::I64)?[0], indices.shape().to_vec());
    shape.insert(axis, 1);
    let mut along = vec![1; shape.len()];
    along[axis] = depth;
    let sides = vec![convert(indices, Elem::I64).reshaped(&shape), integers(Elem::I64, &along, 0..depth)];
    choose(call, builtin(Code::Equal, sides, Elem::Bool, call.mode)?, on, off)
}

/// The last operand on the diagonal of the first, or of zeros.
pub fn diagonal(call: &Call) -> Result<Array> {
    let values = call.optional(1).map_or_else(|| call.operand(0), Ok)?;
    let length = values.shape()[axis_of(-1, values.rank())?];
    let matrix = match call.optional(1) {
        Some(_) => call.operand(0)?,
        None => {
            Array::scalar(values.elem(), Scalar::Int(0)).broadcast_to(&[values.shape(), &[length]].concat())
        }
    };
    let shape = Spec::new(matrix.elem(), matrix.shape().to_vec())?.shape;
    let (rows, columns) = (shape[axis_of(-2, shape.len())?], shape[shape.len() - 1]);
    let fits = values.shape() == [&shape[..shape.len() - 2], &[rows.min(columns)]].concat();
    ensure!(fits, "{} is no diagonal of {}", array_type(&values), array_type(&matrix));
    let (matrix, values) = (matrix.dense(), values.dense());
    let element = |index: usize| match (index / columns % rows, index % columns) {
        (row, column) if row == column => values.bits(index / (rows * columns) * length + row),
        _ => matrix.bits(index),
    };
    Ok(Tensor::from_bits(matrix.elem(), shape, (0..matrix.len()).map(element)).into())
}

/// The coordinates of each element that is not zero.
pub fn positions(input: Array, elem: Elem) -> Result<Array> {
    let shape = input.shape();
    let found: Vec<usize> =
        (0..).zip(input.scalars()).filter(|(_, x)| x.to_f64() != 0.0).map(|(at, _)| at).collect();
    let coordinates = |&at: &usize| {
        (0..shape.len()).map(move |axis| at / shape[axis + 1..].iter().product::<usize>() % shape[axis])
    };
    Ok(integers(
        elem,
        &Spec::new(elem, vec![found.len(), shape.len()])?.shape,
        found.iter().flat_map(coordinates),
    ))
}

pub fn unique(call: &Call) -> Result<Vec<Array>> {
    let (input, mut seen, mut values) = (call.operand(0)?.dense(), FxHashMap::default(), Vec::new());
    let place = |index: usize| {
        let key = if input.get(index).to_f64() == 0.0 { 0 } else { input.bits(index) };
        *seen.entry(key).or_insert_with(|| {
            values.push(input.bits(index));
            values.len() - 1
        })
    };
    let places = integers(call.attrs.read("idx_out_type")?, input.shape(), (0..input.len()).map(place));
    Ok(vec![Tensor::from_bits(input.elem(), [values.len()], values).into(), places])
}

pub fn bucketize(call: &Call) -> Result<Array> {
    let boundaries: Vec<Real> = call.attrs.read("boundaries")?;
    map_scalars(call.first()?, Elem::I32, &|[x]| {
        Ok(Scalar::Int(boundaries.partition_point(|boundary| boundary.0 <= x.to_f64()) as i128))
    })
}

pub fn broadcast_args([a, b]: [Array; 2]) -> Result<Array> {
    let (left, right) = (shape_of(&numbers(&a)?, Elem::U8)?, shape_of(&numbers(&b)?, Elem::U8)?);
    let shape = broadcast_shape([&left[..], &right]);
    let shape =
        shape.ok_or_else(|| Error::input(format!("shapes {left:?} and {right:?} do not broadcast")))?;
    Ok(integers(a.elem(), &[shape.len()], shape))
}

/// The area that two boxes share, as a part of what they cover.
fn overlap(a: &[f32], b: &[f32]) -> f32 {
    let span = |corners: &[f32], axis: usize| {
        (corners[axis].min(corners[axis + 2]), corners[axis].max(corners[axis + 2]))
    };
    let area = |corners| {
        [0, 1].map(|axis| span(corners, axis)).iter().map(|(low, high)| high - low).product::<f32>()
    };
    let shared =
        |axis| (span(a, axis).1.min(span(b, axis).1) - span(a, axis).0.max(span(b, axis).0)).max(0.0);
    let both = shared(0) * shared(1);
    if area(a) <= 0.0 || area(b) <= 0.0 { 0.0 } else { both / (area(a) + area(b) - both) }
}

/// Results: the boxes that stay, in version 5 their scores, and their number. Zeros fill the rest.
pub fn suppress(call: &Call) -> Result<Vec<Array>> {
    let [boxes, scores, most, limit, least] =
        call.first()?.map(|operand| convert(operand, Elem::F32).dense());
    ensure!(boxes.shape() == [scores.len(), 4], "there must be four coordinates for each score");
    ensure!([&most, &limit, &least].iter().all(|operand| operand.len() == 1), "its limits must be scalars");
    if call.optional(5).is_some_and(|sigma| sigma.scalars().any(|sigma| sigma.to_f64() > 0.0)) {
        return Err(Error::unsupported("soft suppression cannot be evaluated"));
    }
    let [most, limit, least] = [most, limit, least].map(|operand| operand.data::<f32>()[0]);
    let (most, scores) = (shape_of(&[most as i64], Elem::I32)?[0], scores.data::<f32>());
    let corners = |index: usize| &boxes.data::<f32>()[4 * index..][..4];
    let mut order: Vec<usize> = (0..scores.len()).filter(|&index| scores[index] > least).collect();
    order.order_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let mut kept: Vec<usize> = Vec::new();
    for index in order {
        if kept.len() < most && kept.iter().all(|&other| overlap(corners(index), corners(other)) < limit) {
            kept.push(index);
        }
    }
    let slots = || (0..most).map(|slot| kept.get(slot).copied());
    let mut results = vec![integers(Elem::I32, &[most], slots().map(|index| index.unwrap_or(0)))];
    if call.name.ends_with('5') {
        results.push(
            Tensor::new(
                Elem::F32,
                [most],
                slots().map(|slot| slot.map_or(0.0, |index| scores[index])).collect(),
            )
            .into(),
        );
    }
    results.push(integers(Elem::I32, &[], [kept.len()]));
    Ok(results)
}
