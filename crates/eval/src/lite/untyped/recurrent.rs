//! Recurrent layers, on the first invocation after their state was reset.

use super::{Call, number};
use crate::datum::array_type;
use crate::lite::elementwise::{basic, math};
use crate::lite::{layers, movement};
use stepdown_ir::ops::lite::{Activation, FullyConnected};
use stepdown_ir::{Error, Result};
use stepdown_kernels::{self as kernels, Arith, Array, Math};

fn add(a: Array, b: Array) -> Result<Array> {
    basic(Arith::Add, [a, b])
}

fn mul(a: Array, b: Array) -> Result<Array> {
    basic(Arith::Mul, [a, b])
}

/// A state may be declared in any shape with the right number of elements.
fn like(state: Array, other: &Array) -> Result<Array> {
    ensure!(state.count() == other.count(), "the state {} does not fit", array_type(&state));
    Ok(state.reshaped(other.shape()))
}

fn sum_rows(x: Array) -> Array {
    let rows = x.shape()[0];
    kernels::reduce(Arith::Add, x, &[1], 0.0.into()).reshaped(&[rows, 1])
}

impl Call<'_> {
    /// A matrix, from the rows of `x` and the weights at `index`.
    fn dense(&self, x: &Array, index: usize) -> Result<Array> {
        let op = FullyConnected { keep_num_dims: false, fused_activation_function: Activation::None };
        layers::fully_connected(&op, vec![x.clone(), self.operand(index)?], self.mode)
    }

    fn plus(&self, x: Array, index: usize) -> Result<Array> {
        self.optional(index).into_iter().try_fold(x, add)
    }

    fn clipped(&self, x: Array, option: &str) -> Array {
        let limit = self.real(option) as f32;
        if limit > 0.0 { kernels::clamp(x, -limit, limit) } else { x }
    }

    /// Runs `step` on each time step of the input, or on all of it if that is a matrix.
    fn scan(&self, is_backward: bool, mut step: impl FnMut(Array) -> Result<Array>) -> Result<Array> {
        let input = self.operand(0)?;
        let [first, second, width] = *input.shape() else { return step(input) };
        let is_time_major = self.attrs.read("time_major").unwrap_or(true) || self.name == "lstm";
        let (axis, steps, batch) = if is_time_major { (0, first, second) } else { (1, second, first) };
        ensure!(input.count() > 0, "{} is empty", array_type(&input));
        let oriented = |x: Array| if is_backward { x.reversed(axis) } else { x };
        let input = oriented(input);
        let output = |time: usize| {
            let output = step(input.clone().sliced(axis, time, 1, 1).reshaped(&[batch, width]))?;
            let mut shape = output.shape().to_vec();
            shape.insert(axis, 1);
            Ok(output.reshaped(&shape))
        };
        Ok(oriented(movement::concatenation((0..steps).map(output).collect::<Result<_>>()?, axis as i64)?))
    }
}

/// One direction. Its 17 weights start at operand `weights`, and its two states at `states`.
fn lstm_direction(
    call: &Call,
    weights: usize,
    states: usize,
    norms: Option<usize>,
    is_backward: bool,
) -> Result<Array> {
    let (mut hidden, mut cell) = (call.operand(states)?, call.operand(states + 1)?);
    let one_of = |function, x| math(function, vec![x], call.mode);
    call.scan(is_backward, |x| {
        // The gates come in the order input, forget, cell, output. That of the cell has no peephole.
        let gate = |index: usize, cell: &Array| {
            let mut sum = add(call.dense(&x, weights + index)?, call.dense(&hidden, weights + 4 + index)?)?;
            if let Some(peephole) = call.optional(weights + 8 + index.min(2)).filter(|_| index != 2) {
                sum = add(sum.clone(), mul(like(cell.clone(), &sum)?, peephole)?)?;
            }
            if let Some(scale) = norms.and_then(|first| call.optional(first + index)) {
                let share = 1.0 / sum.shape()[1] as f64;
                let centred = add(sum.clone(), mul(sum_rows(sum), number(-share))?)?;
                let variance = mul(sum_rows(mul(centred.clone(), centred.clone())?), number(share))?;
                sum = mul(mul(centred, one_of(Math::Rsqrt, add(variance, number(1e-8))?)?)?, scale)?;
            }
            let sum = call.plus(sum, weights + 11 + index)?;
            if index == 2 { call.activate(sum) } else { one_of(Math::Logistic, sum) }
        };
        let keep = gate(1, &cell)?;
        let admit = match call.optional(weights) {
            Some(_) => gate(0, &cell)?,
            None => basic(Arith::Sub, [number(1.0), keep.clone()])?,
        };
        let kept = mul(like(cell.clone(), &keep)?, keep)?;
        cell = call.clipped(add(kept, mul(admit, gate(2, &cell)?)?)?, "cell_clip");
        hidden = mul(gate(3, &cell)?, call.activate(cell.clone())?)?;
        if call.optional(weights + 15).is_some() {
            hidden = call.clipped(call.plus(call.dense(&hidden, weights + 15)?, weights + 16)?, "proj_clip");
        }
        Ok(hidden.clone())
    })
}

pub fn lstm(call: &Call) -> Result<Array> {
    if call.operands.len() < 20 || call.int("diagonal_recurrent_tensors") != 0 {
        return Err(Error::unsupported("this kind of LSTM cannot be evaluated"));
    }
    lstm_direction(call, 1, 18, Some(20), false)
}

pub fn bidirectional_lstm(call: &Call) -> Result<Vec<Array>> {
    if call.optional(39).is_some() {
        return Err(Error::unsupported("an LSTM with a second input cannot be evaluated"));
    }
    let both = vec![lstm_direction(call, 1, 35, None, false)?, lstm_direction(call, 18, 37, None, true)?];
    Ok(if call.int("merge_outputs") != 0 { vec![movement::concatenation(both, -1)?] } else { both })
}

pub fn rnn(call: &Call) -> Result<Array> {
    let mut hidden = call.operand(4)?;
    call.scan(false, |x| {
        hidden = call.activate(call.plus(add(call.dense(&x, 1)?, call.dense(&hidden, 2)?)?, 3)?)?;
        Ok(hidden.clone())
    })
}

/// Its memory is empty, so only the last of the weights over time counts.
pub fn svdf(call: &Call) -> Result<Array> {
    let (features, times, rank) =
        (call.dense(&call.operand(0)?, 1)?, call.operand(2)?, call.int("rank") as usize);
    let (batch, filters) = (features.shape()[0], features.shape()[1]);
    let fits =
        times.rank() == 2 && times.shape()[0] == filters && times.count() > 0 && filters.is_multiple_of(rank);
    ensure!(fits, "{} does not fit {filters} filters of rank {rank}", array_type(&times));
    let last = times.shape()[1] - 1;
    let weighted = mul(features, times.sliced(1, last, 1, 1).reshaped(&[filters]))?;
    let sums =
        sum_rows(weighted.reshaped(&[batch * filters / rank, rank])).reshaped(&[batch, filters / rank]);
    call.activate(call.plus(sums, 3)?)
}
