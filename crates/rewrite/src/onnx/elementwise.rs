//! Arithmetic, comparisons, activations and casts.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    onnx_rule!(
        lower_onnx_unary,
        "An ONNX function of one operand is StableHLO's of the same meaning.",
        "Abs Acos Acosh Asin Asinh Atan Atanh BitwiseNot Ceil Cos Cosh Erf Exp Floor HardSwish IsInf \
         IsNaN Log Neg Not Reciprocal Round Sigmoid Sign Sin Sinh Sqrt Tan Tanh"
    ),
    onnx_rule!(
        lower_onnx_arithmetic,
        "ONNX's arithmetic, logic and comparisons are StableHLO's, and broadcast alike.",
        "Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less \
         LessOrEqual Max Mean Min Mod Mul Or Pow Sub Sum Where Xor"
    ),
    onnx_rule!(
        lower_onnx_activation,
        "An activation is written out in elementwise ops.",
        "Celu Clip Elu Gelu HardSigmoid LeakyRelu Mish PRelu Relu Selu Shrink Softplus Softsign Swish \
         ThresholdedRelu com.microsoft.BiasGelu com.microsoft.FastGelu com.microsoft.Gelu \
         com.microsoft.QuickGelu"
    ),
    onnx_rule!(
        lower_onnx_cast,
        "A cast is a conversion, and an identity or a dropout is nothing.",
        "Cast CastLike Dropout Identity"
    ),
];

fn lower_onnx_unary<'e>(op: &Operator<'e>) -> Lowered<'e> {
    use UnaryKind::*;
    let x = op.input(0)?;
    let kind = match op.kind {
        "Reciprocal" => return Ok(vec![x.reciprocal()]),
        "IsNaN" => return Ok(vec![x.ne(x)]),
        "IsInf" => match (op.int("detect_negative", 1) != 0, op.int("detect_positive", 1) != 0) {
            (true, true) => IsInf,
            (true, false) => IsNegInf,
            (false, true) => IsPosInf,
            (false, false) => return Ok(vec![op.edit.filled(&x.ty().with_elem(Elem::Bool), 0)]),
        },
        "BitwiseNot" | "Not" => Not,
        "Cos" => Cos,
        "Exp" => Exp,
        "HardSwish" => HardSwish,
        "Neg" => Negate,
        "Round" => RoundEven,
        "Sigmoid" => Logistic,
        "Sin" => Sin,
        name => namesake(name).matched()?,
    };
    Ok(vec![x.unary(kind)])
}

fn lower_onnx_arithmetic<'e>(op: &Operator<'e>) -> Lowered<'e> {
    use BinaryKind::*;
    let all = op.all_inputs()?;
    let fold = |kind| all[1..].iter().fold(all[0], |total, &next| total.binary(kind, next));
    let (a, b) = (all[0], || op.input(1));
    Ok(vec![match op.kind {
        "Add" | "Sum" => fold(Add),
        "Mean" => fold(Add) / all.len() as i64,
        "Sub" => fold(Subtract),
        "Mul" => fold(Multiply),
        "Div" => fold(Divide),
        "Max" => fold(Maximum),
        "Min" => fold(Minimum),
        "And" | "BitwiseAnd" => fold(And),
        "Or" | "BitwiseOr" => fold(Or),
        "Xor" | "BitwiseXor" => fold(Xor),
        "BitShift" => fold(if op.text("direction", "") == "LEFT" { ShiftLeft } else { ShiftRightLogical }),
        "Mod" if op.flag("fmod") => fold(Remainder),
        "Mod" => floor_mod(a, b()?),
        "Pow" if a.elem().is_integer() && b()?.elem().is_float() => {
            // POW may fall just short of a whole number, which truncation would then lose.
            let power = a.convert(Elem::F32).pow(b()?.convert(Elem::F32));
            power
                .except((power - power.round()).abs().le(power.abs() * 3e-7), power.round())
                .convert(a.elem())
        }
        "Pow" => a.pow(b()?.convert(a.elem())),
        "Equal" => a.eq(b()?),
        "Greater" => a.gt(b()?),
        "GreaterOrEqual" => a.ge(b()?),
        "Less" => a.lt(b()?),
        "LessOrEqual" => a.le(b()?),
        _ => a.select(b()?, op.input(2)?),
    }])
}

fn lower_onnx_activation<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    let number = |name| op.attr::<stepdown_ir::Real>(name).map(|real| real.0);
    let biased = || op.optional(1).map_or(x, |bias| x + bias);
    Ok(vec![match op.kind {
        "Clip" => {
            let bound =
                |index, name| op.optional(index).or_else(|| number(name).map(|value| x.number(value)));
            let raised = bound(1, "min").map_or(x, |low| x.max(low));
            bound(2, "max").map_or(raised, |high| raised.min(high))
        }
        "PRelu" => x.except(x.lt(0), x * op.input(1)?),
        "Shrink" => {
            let (limit, bias, wide) = (op.float("lambd", 0.5), op.float("bias", 0.0), x.convert(Elem::F32));
            wide.number(0)
                .except(wide.lt(-limit), wide + bias)
                .except(wide.gt(limit), wide - bias)
                .convert(x.elem())
        }
        "FastGelu" => biased().unary(UnaryKind::GeluTanh),
        "Gelu" | "BiasGelu" => biased().unary(if op.text("approximate", "none") == "tanh" {
            UnaryKind::GeluTanh
        } else {
            UnaryKind::Gelu
        }),
        name => activation(name, x, number("alpha"), number("beta").or(number("gamma"))).matched()?,
    }])
}

fn lower_onnx_cast<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    Ok(match op.kind {
        "Cast" => vec![cast(x, op.elem("to", x.elem())?)],
        "CastLike" => vec![x.convert(op.input(1)?.elem())],
        "Dropout" => {
            let is_off = |index| {
                op.numbers(index, "training_mode").map(|values| values.iter().all(|&value| value == 0.0))
            };
            require!(is_off(2)? || op.optional(1).is_some() && is_off(1)?, "in training mode it is random");
            vec![x, op.edit.filled(&x.ty().with_elem(if op.opset >= 10 { Elem::Bool } else { x.elem() }), 1)]
        }
        _ => vec![x],
    })
}
