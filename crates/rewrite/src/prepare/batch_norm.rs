//! Batch normalization as plain arithmetic.

use crate::prelude::*;

pub const RULES: &[Rule] = &[rule!(
    expand_batch_norm,
    Rounding,
    "Batch normalization subtracts a mean, then scales and shifts each feature."
)];

fn expand_batch_norm(_: View, norm: Node<BatchNorm>) -> Outcome {
    let edit = Edit::at(norm);
    let operands = edit.operands();
    let (x, scale, axis) = (operands[0], operands[1], norm.feature_index);
    let others = other_axes(x.rank(), &[axis]);
    let spread = |feature| Val::align(feature, &[axis], x.rank());
    let sum = |value| Val::reduce(value, BinaryKind::Add, &others);
    let mean_of = |value| sum(value) / edit.size(product(&permuted(&x.dims(), &others))).convert(x.elem());
    let inverse_deviation = |variance| Val::unary(variance + norm.epsilon.0, UnaryKind::Rsqrt);
    let normalize = |mean, variance| {
        (x - spread(mean)) * spread(scale * inverse_deviation(variance)) + spread(operands[2])
    };

    edit.replace_all(&match norm.kind {
        BatchNormKind::Inference => vec![normalize(operands[3], operands[4])],
        BatchNormKind::Training => {
            let mean = mean_of(x);
            let centred = x - spread(mean);
            let variance = mean_of(centred * centred);
            vec![normalize(mean, variance), mean, variance]
        }
        BatchNormKind::Grad => {
            let (inverse, gradient) = (inverse_deviation(operands[3]), operands[4]);
            let unit = (x - spread(operands[2])) * spread(inverse);
            let residual = gradient - spread(mean_of(gradient)) - unit * spread(mean_of(gradient * unit));
            vec![residual * spread(scale * inverse), sum(gradient * unit), sum(gradient)]
        }
    })
}
