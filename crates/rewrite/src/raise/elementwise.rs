//! LiteRT's elementwise operators.

use crate::import::prelude::*;

/// With the operator's fused activation.
pub fn activated<'e>(op: &Operator<'e>, x: Val<'e>) -> Result<Val<'e>, Skip> {
    let name = op.text("fused_activation_function", "NONE").to_lowercase();
    if name == "none" {
        Ok(x)
    } else {
        unary(&name, x).ok_or_else(|| op.unknown("fused_activation_function"))
    }
}

fn unary<'e>(name: &str, x: Val<'e>) -> Option<Val<'e>> {
    use UnaryKind::*;
    Some(match name {
        "relu" => x.max(0),
        "relu6" => x.max(0).min(6),
        "relu_0_to_1" => x.max(0).min(1),
        "relu_n1_to_1" => x.max(-1).min(1),
        "elu" => activation("Elu", x, None, None)?,
        "square" => x * x,
        "neg" => -x,
        "logical_not" => !x,
        "abs" | "complex_abs" => x.abs(),
        "exp" => x.exp(),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "round" => x.round(),
        "hard_swish" => x.unary(HardSwish),
        "zeros_like" => x.edit.filled(&x.ty(), 0),
        "ceil" | "floor" | "imag" | "log" | "logistic" | "real" | "rsqrt" | "sign" | "sqrt" | "tanh" => {
            x.unary(UnaryKind::from_name(&format!("stablehlo.{name}"))?)
        }
        _ => return None,
    })
}

fn binary<'e>(name: &str, a: Val<'e>, b: Val<'e>) -> Option<Val<'e>> {
    Some(match name {
        "add" => a + b,
        "sub" => a - b,
        "mul" => a * b,
        "div" => a / b,
        "pow" => a.pow(b),
        "atan2" => a.atan2(b),
        "maximum" => a.max(b),
        "minimum" => a.min(b),
        "equal" => a.eq(b),
        "not_equal" => a.ne(b),
        "less" => a.lt(b),
        "less_equal" => a.le(b),
        "greater" => a.gt(b),
        "greater_equal" => a.ge(b),
        "logical_and" | "stablehlo_and" => a & b,
        "logical_or" => a | b,
        "bitwise_xor" => a ^ b,
        "stablehlo_shift_left" => a << b,
        "right_shift" if a.elem().is_signed() => a.shift_right(b),
        "right_shift" => a.shift_right_logical(b),
        "floor_div" if a.elem().is_float() => (a / b).floor(),
        "floor_div" => (a - floor_mod(a, b)) / b,
        "floor_mod" => floor_mod(a, b),
        "prelu" => a.except(a.lt(0), a * b),
        "squared_difference" => unary("square", a - b)?,
        _ => return None,
    })
}

/// The range is nudged so that it holds zero exactly.
fn fake_quant<'e>(op: &Operator<'e>, x: Val<'e>) -> Val<'e> {
    let steps = ((1u32 << op.int("num_bits", 8).clamp(1, 16)) - 1) as f32;
    let scale = (op.float("max", 0.0) as f32 - op.float("min", 0.0) as f32) / steps;
    let zero = (-op.float("min", 0.0) as f32 / scale).round().clamp(0.0, steps);
    let [low, high, inverse, scale] =
        [-zero * scale, (steps - zero) * scale, scale.recip(), scale].map(f64::from);
    ((x.max(low).min(high) - low) * inverse + 0.5).floor() * scale + low
}

pub fn expand<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.optional(0).matched()?;
    let declared = op.node.results().next().map(|result| op.node.view.ty(result)).matched()?;
    Ok(vec![match (op.kind, op.optional(1)) {
        ("cast", _) => x.convert(declared.elem),
        ("bitcast", _) => x.bitcast(declared.elem),
        ("dequantize" | "quantize", _) => x.convert(Elem::F32),
        ("densify", _) => x,
        ("gelu", _) => x.unary(if op.flag("approximate") { UnaryKind::GeluTanh } else { UnaryKind::Gelu }),
        ("leaky_relu", _) => x.except(x.lt(0), x * op.float("alpha", 0.0)),
        ("fake_quant", _) => fake_quant(op, x),
        ("add_n", _) => op.all_inputs()?[1..].iter().fold(x, |sum, &part| sum + part),
        ("select_v2", Some(on)) => x.select(on, op.input(2)?),
        // A vector of conditions goes along the first axis.
        ("select", Some(on)) if x.rank() == 1 && on.rank() > 1 => {
            x.align(&[0], on.rank()).select(on, op.input(2)?)
        }
        ("select", Some(on)) => x.select(on, op.input(2)?),
        ("bucketize", _) => {
            let boundaries = op.numbers(1, "boundaries")?.into_iter();
            let passed = boundaries.map(|boundary| x.convert(Elem::F32).ge(boundary).convert(Elem::I32));
            passed.fold(op.edit.filled(&x.ty().with_elem(Elem::I32), 0), |count, passed| count + passed)
        }
        (name, None) => unary(name, x).matched()?,
        (name, Some(other)) => activated(op, binary(name, x, other).matched()?)?,
    }])
}
