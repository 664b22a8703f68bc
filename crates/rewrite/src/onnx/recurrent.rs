//! Recurrent layers, as loops over time.

use super::prelude::*;
use std::sync::Arc;

pub const RULES: &[Rule] = &[onnx_rule!(
    lower_onnx_recurrent,
    "A recurrent layer projects all its inputs at once, then loops over time.",
    "GRU LSTM RNN"
)];

/// An activation's name and its two parameters.
type Activation = (Arc<str>, Option<f64>, Option<f64>);

/// One direction of a layer.
struct Cell<'a, 'e> {
    op: &'a Operator<'e>,
    size: Dim,
    /// [size, gates × size]
    recurrence: Val<'e>,
    recurrence_bias: Val<'e>,
    peepholes: Option<Val<'e>>,
    activations: &'a [Activation],
}

fn activations(op: &Operator, defaults: &[&str], directions: usize) -> Result<Vec<Activation>, Skip> {
    let names = op
        .attr::<Vec<Arc<str>>>("activations")
        .unwrap_or_else(|| defaults.repeat(directions).into_iter().map(Arc::from).collect());
    valid(names.len() >= defaults.len() * directions, "it names too few activations")?;
    let (mut alphas, mut betas) = (
        op.numbers(usize::MAX, "activation_alpha")?.into_iter(),
        op.numbers(usize::MAX, "activation_beta")?.into_iter(),
    );
    // Each activation takes the next of the parameters that it uses.
    let with_parameters = |name: Arc<str>| {
        let has_beta = matches!(&*name, "Affine" | "ScaledTanh" | "HardSigmoid");
        let has_alpha = has_beta || matches!(&*name, "LeakyRelu" | "ThresholdedRelu" | "Elu");
        (name, has_alpha.then(|| alphas.next()).flatten(), has_beta.then(|| betas.next()).flatten())
    };
    Ok(names.into_iter().map(with_parameters).collect())
}

impl<'e> Cell<'_, 'e> {
    fn activate(&self, index: usize, x: Val<'e>) -> Val<'e> {
        let (name, alpha, beta) = &self.activations[index];
        // The cell's state is not clipped on its way out.
        let clip = self.op.attr::<stepdown_ir::Real>("clip").filter(|_| index < 2);
        activation(name, clip.map_or(x, |clip| x.max(-clip.0).min(clip.0)), *alpha, *beta).unwrap_or_else(
            || {
                x.edit.fail(Skip::refused(format!("its activation `{name}` is not known")));
                x
            },
        )
    }

    /// The next state, from the projected input of one step.
    fn step(&self, input: Val<'e>, state: &[Val<'e>]) -> Vec<Val<'e>> {
        let gate = |all: Val<'e>, index: usize| all.slice(all.rank() - 1, self.size * index, self.size);
        let (hidden, recurrent) = (state[0], state[0].matmul(self.recurrence) + self.recurrence_bias);
        let sums = input + recurrent;
        match self.op.kind {
            "RNN" => vec![self.activate(0, sums)],
            "GRU" => {
                let (update, reset) = (self.activate(0, gate(sums, 0)), self.activate(0, gate(sums, 1)));
                let remembered = match self.op.flag("linear_before_reset") {
                    true => reset * gate(recurrent, 2),
                    false => {
                        (reset * hidden).matmul(gate(self.recurrence, 2)) + gate(self.recurrence_bias, 2)
                    }
                };
                vec![
                    (update.number(1) - update) * self.activate(1, gate(input, 2) + remembered)
                        + update * hidden,
                ]
            }
            _ => {
                let open = |index, cell: Val<'e>| {
                    self.activate(
                        0,
                        self.peepholes
                            .map_or(gate(sums, index), |peep| gate(sums, index) + gate(peep, index) * cell),
                    )
                };
                let admit = open(0, state[1]);
                let keep =
                    if self.op.flag("input_forget") { admit.number(1) - admit } else { open(2, state[1]) };
                let cell = keep * state[1] + admit * self.activate(1, gate(sums, 3));
                vec![open(1, cell) * self.activate(2, cell), cell]
            }
        }
    }
}

fn lower_onnx_recurrent<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (edit, is_batch_first) = (op.edit, op.flag("layout"));
    let time_first = |x: Val<'e>| if is_batch_first { x.transpose(&[1, 0, 2]) } else { x };
    let (x, w, r) = (time_first(op.ranked(0, 3..=3)?), op.ranked(1, 3..=3)?, op.ranked(2, 3..=3)?);
    let (steps, size, width) = (x.dim(0), r.dim(2), r.dim(1));
    let (defaults, states): (&[&str], usize) = match op.kind {
        "LSTM" => (&["Sigmoid", "Tanh", "Tanh"], 2),
        "GRU" => (&["Sigmoid", "Tanh"], 1),
        _ => (&["Tanh"], 1),
    };
    let backwards: &[bool] = match op.text("direction", "forward") {
        "forward" => &[false],
        "reverse" => &[true],
        "bidirectional" => &[false, true],
        _ => return Err(op.unknown("direction")),
    };
    let (activations, lengths) = (
        activations(op, defaults, backwards.len())?,
        op.optional(4).map(|lengths| lengths.flatten().convert(Elem::I32)),
    );
    let zeros = |dims: &[Dim]| edit.filled(&x.ty().with_dims(dims.to_vec()), 0);

    let mut directions = Vec::new();
    for (direction, &is_backward) in backwards.iter().enumerate() {
        let own = |index, rank| op.optional(index).map(|_| op.ranked(index, rank..=rank)).transpose();
        let bias = own(3, 2)?.map_or(zeros(&[width * 2]), |bias| bias.at(0, direction));
        let cell = Cell {
            op,
            size,
            recurrence: r.at(0, direction).transpose(&[1, 0]),
            recurrence_bias: bias.slice(0, width, width),
            peepholes: own(7, 2)?.map(|peepholes| peepholes.at(0, direction)),
            activations: &activations[direction * defaults.len()..],
        };
        let oriented = |x: Val<'e>| {
            if is_backward {
                lengths.map_or(x.reverse(&[0]), |lengths| reverse_sequences(x, 0, 1, lengths))
            } else {
                x
            }
        };
        let inputs = matmul(oriented(x), w.at(0, direction).transpose(&[1, 0]))? + bias.slice(0, 0, width);
        let mut start = vec![zeros(&[steps, x.dim(1), size])];
        for index in 0..states {
            start.push(
                own(5 + index, 3)?
                    .map_or(zeros(&[x.dim(1), size]), |given| time_first(given).at(0, direction)),
            );
        }
        let mut results = edit.repeat(steps, &start, |time, state| {
            let next = cell.step(inputs.row(0, time).squeeze(0), &state[1..]);
            // A sequence that has ended keeps its state, and gives zeros.
            let unless_ended = |new: Val<'e>, old: Val<'e>| {
                lengths.map_or(new, |lengths| new.except(lengths.le(time).unsqueeze(1), old))
            };
            let outputs = state[0].with_row(0, time, unless_ended(next[0], x.number(0)).unsqueeze(0));
            std::iter::once(outputs)
                .chain(next.iter().zip(&state[1..]).map(|(&new, &old)| unless_ended(new, old)))
                .collect()
        });
        results[0] = oriented(results[0]);
        directions.push(results);
    }
    let joined = |index: usize, axis| {
        Val::concat(
            &directions.iter().map(|results| results[index].unsqueeze(axis)).collect::<Vec<_>>(),
            axis,
        )
    };
    let outputs = if is_batch_first { joined(0, 1).move_axis(2, 0) } else { joined(0, 1) };
    Ok(std::iter::once(outputs).chain((1..=states).map(|index| time_first(joined(index, 0)))).collect())
}
