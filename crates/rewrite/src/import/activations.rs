//! Activations and other functions, written out in elementwise ops.

use super::prelude::*;

/// The activation `name`, with the parameters it was given. None if it is not one.
pub fn activation<'e>(name: &str, x: Val<'e>, alpha: Option<f64>, beta: Option<f64>) -> Option<Val<'e>> {
    let softplus = || x.max(0) + (-x.abs()).exp().log1p();
    let below_zero = |value| x.except(x.lt(0), value);
    Some(match name {
        "Relu" => x.max(0),
        "Tanh" => x.tanh(),
        "Sigmoid" => x.unary(UnaryKind::Logistic),
        "HardSwish" => x.unary(UnaryKind::HardSwish),
        "Affine" => x * alpha.unwrap_or(1.0) + beta.unwrap_or(0.0),
        "LeakyRelu" => below_zero(x * alpha.unwrap_or(0.01)),
        "ThresholdedRelu" => x.except(x.le(alpha.unwrap_or(1.0)), 0),
        "ScaledTanh" => (x * beta.unwrap_or(1.0)).tanh() * alpha.unwrap_or(1.0),
        "HardSigmoid" => (x * alpha.unwrap_or(0.2) + beta.unwrap_or(0.5)).max(0).min(1),
        "Clip" => x.max(alpha?).min(beta?),
        "Elu" => below_zero(x.expm1() * alpha.unwrap_or(1.0)),
        "Celu" => below_zero((x / alpha.unwrap_or(1.0)).expm1() * alpha.unwrap_or(1.0)),
        "Selu" => {
            below_zero(x.expm1() * alpha.unwrap_or(1.673_263_192_176_818_8))
                * beta.unwrap_or(1.050_701_022_148_132_3)
        }
        "Softsign" => x / (x.abs() + 1),
        "Softplus" => softplus(),
        "Mish" => x * softplus().tanh(),
        "Swish" => x * (x * alpha.unwrap_or(1.0)).unary(UnaryKind::Logistic),
        "QuickGelu" => x * (x * alpha.unwrap_or(1.702)).unary(UnaryKind::Logistic),
        _ => return None,
    })
}

/// The remainder with the sign of the divisor.
pub fn floor_mod<'e>(a: Val<'e>, b: Val<'e>) -> Val<'e> {
    let rest = a % b;
    if a.elem().is_unsigned() { rest } else { rest.except(rest.ne(0) & rest.lt(0).ne(b.lt(0)), rest + b) }
}

/// The function that StableHLO or CHLO calls by this name, in lower case.
pub fn namesake(name: &str) -> Option<UnaryKind> {
    ["stablehlo", "chlo"]
        .iter()
        .find_map(|dialect| UnaryKind::from_name(&format!("{dialect}.{}", name.to_lowercase())))
}
