//! LiteRT's recurrent layers, on the first invocation after their state was reset, and its other special tensors.

use super::elementwise::activated;
use super::layers::dense;
use crate::import::prelude::*;

/// Runs `step`, whose first result is the output, on each time step of the input, or once on a matrix.
fn scan<'e>(
    op: &Operator<'e>,
    state: &[Val<'e>],
    step: impl Fn(Val<'e>, &[Val<'e>]) -> Vec<Val<'e>>,
) -> Lowered<'e> {
    let x = op.ranked(0, 2..=3)?;
    let time = usize::from(x.rank() == 3 && op.int("time_major", 1) == 0);
    let batch = x.dim(x.rank() - 2 - time);
    require!(batch.constant().is_some(), "its state has a fixed batch size, but its input does not");
    let state = state
        .iter()
        .map(|&part| reshape_open(part, vec![batch, -Dim::ONE]))
        .collect::<Result<Vec<_>, _>>()?;
    if x.rank() == 2 {
        return Ok(vec![step(x, &state)[0]]);
    }
    let outputs = op.edit.filled(&x.ty().with_dims([x.dim(0), x.dim(1), state[0].dim(1)]), 0);
    let results = op.edit.repeat(x.dim(time), &[&[outputs], &state[..]].concat(), |index, all| {
        let next = step(x.row(time, index).squeeze(time), &all[1..]);
        [vec![all[0].with_row(time, index, next[0].unsqueeze(time))], next].concat()
    });
    Ok(vec![results[0]])
}

fn activate<'e>(op: &Operator<'e>, x: Val<'e>) -> Val<'e> {
    activated(op, x).map_err(|skip| op.edit.fail(skip)).unwrap_or(x)
}

fn lstm<'e>(op: &Operator<'e>) -> Lowered<'e> {
    require!(
        op.optional(19).is_some() && !op.flag("diagonal_recurrent_tensors"),
        "this kind of LSTM is not known"
    );
    require!(
        op.node.view.ty(op.node.operand(0)).quant().is_none(),
        "its integer kernel rounds in its own way"
    );
    let plus = |x: Val<'e>, index: usize| op.optional(index).map_or(x, |bias| x + bias);
    let clipped = |x: Val<'e>, option| match op.float(option, 0.0) {
        limit if limit > 0.0 => x.max(-limit).min(limit),
        _ => x,
    };
    let weights = |gate: usize| op.optional(1 + gate).zip(op.optional(5 + gate));
    valid((1..4).all(|gate| weights(gate).is_some()), "the weights of a gate are missing")?;
    scan(op, &[op.input(18)?, op.input(19)?], |x, state| {
        // The gates come in the order input, forget, cell, output. That of the cell has no peephole.
        let gate = |index: usize, cell: Val<'e>| {
            let (input, recurrent) = weights(index)?;
            let mut sum = dense(x, input) + dense(state[0], recurrent);
            if let Some(peephole) = op.optional(9 + index.min(2)).filter(|_| index != 2) {
                sum = sum + cell * peephole;
            }
            if let Some(scale) = op.optional(20 + index).filter(|_| sum.rank() == 2) {
                let centred = sum - mean_kept(sum, &[1]);
                sum = centred * (mean_kept(centred * centred, &[1]) + 1e-8).unary(UnaryKind::Rsqrt) * scale;
            }
            let sum = plus(sum, 12 + index);
            Some(if index == 2 { activate(op, sum) } else { sum.unary(UnaryKind::Logistic) })
        };
        let required = |index, cell| gate(index, cell).expect("its weights are there");
        let keep = required(1, state[1]);
        let admit = gate(0, state[1]).unwrap_or_else(|| keep.number(1) - keep);
        let cell = clipped(keep * state[1] + admit * required(2, state[1]), "cell_clip");
        let hidden = required(3, cell) * activate(op, cell);
        vec![
            op.optional(16).map_or(hidden, |weights| clipped(plus(dense(hidden, weights), 17), "proj_clip")),
            cell,
        ]
    })
}

pub fn expand<'e>(op: &Operator<'e>) -> Lowered<'e> {
    match op.kind {
        "lstm" | "unidirectional_sequence_lstm" => lstm(op),
        "rnn" | "unidirectional_sequence_rnn" => {
            let (input, recurrent, bias) = (op.input(1)?, op.input(2)?, op.input(3)?);
            scan(op, &[op.input(4)?], |x, state| {
                vec![activate(op, dense(x, input) + dense(state[0], recurrent) + bias)]
            })
        }
        "variable" | "sparse_constant" => {
            let data = stepdown_eval::fold(op.node.untyped(), &[]).ok().and_then(|mut results| results.pop());
            let value = Weight::dense(data.ok_or_else(|| Skip::refused("its first value is not known"))?);
            Ok(vec![op.edit.add_typed(Constant { value }, &[], op.node.ty().clone())])
        }
        _ => Err(Skip::NoMatch),
    }
}
