//! Activation functions, recognised by what a group of elementwise ops computes, not by its spelling.

use crate::prelude::*;
use rustc_hash::FxHashMap;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI};

pub const RULES: &[Rule] = &[rule!(
    recognize_activation,
    Rounding,
    "Elementwise ops that together compute a sigmoid, SiLU, GELU, ELU or hard swish are that function."
)];

/// JAX's `erfc` polynomial, the longest spelling, has about 50.
const MAX_OPS: usize = 96;
/// Allows for constants rounded to f32, and for a polynomial's own error.
const RELATIVE_ERROR: f64 = 2e-6;

struct Activation {
    function: fn(f64) -> f64,
    /// For a function whose spellings all lose their tail to cancellation.
    absolute_error: f64,
    build: fn(Val) -> Val,
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

const ACTIVATIONS: &[Activation] = &[
    Activation { function: logistic, absolute_error: 1e-37, build: |x| x.unary(UnaryKind::Logistic) },
    Activation {
        function: |x| x * logistic(x),
        absolute_error: 1e-37,
        build: |x| x * x.unary(UnaryKind::Logistic),
    },
    Activation {
        function: |x| 0.5 * x * libm::erfc(-x * FRAC_1_SQRT_2),
        absolute_error: 1e-7,
        build: |x| x.unary(UnaryKind::Gelu),
    },
    Activation {
        function: |x| 0.5 * x * (1.0 + libm::tanh(FRAC_2_PI.sqrt() * (x + 0.044715 * x * x * x))),
        absolute_error: 1e-7,
        build: |x| x.unary(UnaryKind::GeluTanh),
    },
    Activation {
        function: |x| x * (x + 3.0).clamp(0.0, 6.0) / 6.0,
        absolute_error: 1e-7,
        build: |x| x.unary(UnaryKind::HardSwish),
    },
    Activation {
        function: |x| if x < 0.0 { libm::expm1(x) } else { x },
        absolute_error: 1e-7,
        build: |x| x.kernel(lite::Builtin { kind: Code::Elu }, &[], Fit::Values, x.dims()),
    },
];

/// One op as a function of numbers. Ops that could hide a jump between two samples have none.
fn meaning(op: &Op) -> Option<fn(&[f64]) -> f64> {
    Some(match op {
        Op::Unary(op) => match op.kind {
            UnaryKind::Abs => |x| x[0].abs(),
            UnaryKind::Negate => |x| -x[0],
            UnaryKind::Square => |x| x[0] * x[0],
            UnaryKind::Exp => |x| libm::exp(x[0]),
            UnaryKind::Expm1 => |x| libm::expm1(x[0]),
            UnaryKind::Tanh => |x| libm::tanh(x[0]),
            UnaryKind::Erf => |x| libm::erf(x[0]),
            UnaryKind::Erfc => |x| libm::erfc(x[0]),
            _ => return None,
        },
        Op::Binary(op) => match op.kind {
            BinaryKind::Add => |x| x[0] + x[1],
            BinaryKind::Subtract => |x| x[0] - x[1],
            BinaryKind::Multiply => |x| x[0] * x[1],
            BinaryKind::Divide => |x| x[0] / x[1],
            BinaryKind::Maximum => |x| x[0].max(x[1]),
            BinaryKind::Minimum => |x| x[0].min(x[1]),
            _ => return None,
        },
        Op::Compare(op) => match op.comparison_direction {
            Direction::Lt => |x| f64::from(x[0] < x[1]),
            Direction::Gt => |x| f64::from(x[0] > x[1]),
            Direction::Le => |x| f64::from(x[0] <= x[1]),
            Direction::Ge => |x| f64::from(x[0] >= x[1]),
            Direction::Eq | Direction::Ne => return None,
        },
        Op::Select(_) => |x| if x[0] != 0.0 { x[1] } else { x[2] },
        Op::Clamp(_) => |x| x[1].max(x[0]).min(x[2]),
        _ => return None,
    })
}

enum Term {
    Number(f64),
    /// A value that comes from outside.
    Input,
    /// With three operands, of which the last is repeated as needed.
    Op(fn(&[f64]) -> f64, [usize; 3]),
}

/// The elementwise ops that lead to one value, operands first.
#[derive(Default)]
struct Cone {
    terms: Vec<(Value, Term)>,
    index: FxHashMap<Value, usize>,
}

impl Cone {
    fn add(&mut self, graph: View, value: Value, fuel: &mut usize) -> usize {
        if let Some(&index) = self.index.get(&value) {
            return index;
        }
        let is_float =
            |node: &Node| node.inputs().last().is_some_and(|input| graph.ty(input).elem == Elem::F32);
        let known = graph
            .producer(value)
            .and_then(|node| Some((meaning(node.op)?, node)))
            .filter(|(_, node)| is_float(node));
        let term = match (graph.number(value), known) {
            (Some(number), _) => Term::Number(number),
            (_, Some((function, node))) if *fuel > 0 => {
                *fuel -= 1;
                let mut operands = [0; 3];
                for (at, input) in node.inputs().enumerate() {
                    operands[at..].fill(self.add(graph, input, fuel));
                }
                Term::Op(function, operands)
            }
            _ => Term::Input,
        };
        self.index.insert(value, self.terms.len());
        self.terms.push((value, term));
        self.terms.len() - 1
    }

    /// The terms that every path from outside to the last one passes through, nearest first.
    fn sole_inputs(&self) -> Vec<usize> {
        let (mut frontier, mut found) =
            (std::collections::BTreeSet::from([self.terms.len() - 1]), Vec::new());
        while let Some(Term::Op(_, operands)) = frontier.pop_last().map(|index| &self.terms[index].1) {
            frontier
                .extend(operands.iter().filter(|&&index| !matches!(self.terms[index].1, Term::Number(_))));
            found.extend(frontier.first().filter(|_| frontier.len() == 1));
        }
        found
    }

    /// `values` has a place for each term, and holds the numbers.
    fn evaluate(&self, input: usize, x: f64, values: &mut [f64]) -> f64 {
        values[input] = x;
        for (index, (_, term)) in self.terms.iter().enumerate().skip(input + 1) {
            if let Term::Op(function, [a, b, c]) = term {
                values[index] = function(&[values[*a], values[*b], values[*c]]);
            }
        }
        values[values.len() - 1]
    }

    /// Densely where the functions bend, sparsely beyond, and at every constant, where a branch may begin.
    fn samples(&self) -> impl Iterator<Item = f64> {
        let constants = self
            .terms
            .iter()
            .filter_map(|(_, term)| if let Term::Number(number) = term { Some(*number) } else { None });
        let near_constants = constants
            .filter(|number| number.is_finite())
            .flat_map(|number| [number * 0.999, number, number * 1.001]);
        let sizes = (1..=96)
            .map(|step| f64::from(step) * 0.0937)
            .chain((-12..=40).map(|power| libm::exp2(power.into())));
        [0.7, 0.0].into_iter().chain(sizes).chain(near_constants).flat_map(|size| [size, -size])
    }
}

fn recognize_activation(graph: View, last: Node) -> Outcome {
    let may_end = match last.op {
        Op::Binary(op) => matches!(op.kind, BinaryKind::Multiply | BinaryKind::Divide),
        op => matches!(op, Op::Select(_)),
    };
    (may_end && last.ty().elem == Elem::F32).matched()?;
    let mut cone = Cone::default();
    cone.index.reserve(MAX_OPS / 4);
    cone.add(graph, last.result(), &mut { MAX_OPS });
    let number = |(_, term): &(Value, Term)| if let Term::Number(number) = term { *number } else { 0.0 };
    let mut values: Vec<f64> = cone.terms.iter().map(number).collect();
    for input in cone.sole_inputs() {
        let first = cone.evaluate(input, 0.7, &mut values);
        let Some(activation) =
            ACTIVATIONS.iter().find(|each| ((each.function)(0.7) - first).abs() <= RELATIVE_ERROR)
        else {
            continue;
        };
        let mut agrees = |x: f64| {
            let expected = (activation.function)(x);
            (cone.evaluate(input, x, &mut values) - expected).abs()
                <= RELATIVE_ERROR * expected.abs() + activation.absolute_error
        };
        if cone.samples().all(&mut agrees) {
            let edit = Edit::at(last);
            return edit.replace((activation.build)(edit.of(cone.terms[input].0)));
        }
    }
    Err(Skip::NoMatch)
}
