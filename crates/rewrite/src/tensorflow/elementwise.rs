//! Arithmetic, comparisons, activations and casts.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_unary,
        "A TensorFlow function of one operand is StableHLO's of the same meaning.",
        "Abs Acos Acosh Angle Asin Asinh Atan Atanh BesselI1e Ceil ComplexAbs Conj Cos Cosh Digamma Erf Erfc Erfinv \
         Exp Expm1 Floor Imag Inv Invert IsFinite IsInf IsNan Lgamma Log Log1p LogicalNot Ndtri Neg \
         PopulationCount Real Reciprocal Rint Round Rsqrt Sigmoid Sign Sin Sinh Sqrt Square Tan Tanh"
    ),
    tf_rule!(
        lower_tf_arithmetic,
        "TensorFlow's arithmetic and logic are StableHLO's, and broadcast alike.",
        "Add AddN AddV2 Atan2 BiasAdd BiasAddV1 BitwiseAnd BitwiseOr BitwiseXor ClipByValue Complex Div DivNoNan \
         FloorDiv FloorMod LeftShift LogicalAnd LogicalOr Maximum Minimum Mod Mul MulNoNan NextAfter Polygamma \
         Pow RealDiv RightShift SquaredDifference Sub TruncateDiv TruncateMod Xdivy Xlog1py Xlogy Zeta"
    ),
    tf_rule!(
        lower_tf_comparison,
        "Comparisons and selections are StableHLO's.",
        "ApproximateEqual Equal Greater GreaterEqual Less LessEqual NotEqual Select SelectV2"
    ),
    tf_rule!(
        lower_tf_activation,
        "An activation is written out in elementwise ops, or is a softmax.",
        "Elu LeakyRelu LogSoftmax Relu Relu6 Selu Softmax Softplus Softsign"
    ),
    tf_rule!(lower_tf_cast, "A cast converts numbers, and a bitcast keeps their bits.", "Bitcast Cast"),
];

fn lower_tf_unary<'e>(op: &Operator<'e>) -> Lowered<'e> {
    use UnaryKind::*;
    let x = op.input(0)?;
    let kind = match op.kind {
        "Inv" | "Reciprocal" => return Ok(vec![x.reciprocal()]),
        "IsNan" => return Ok(vec![x.ne(x)]),
        "Angle" => return Ok(vec![x.imag().atan2(x.real())]),
        "Ndtri" => return Ok(vec![(x * 2 - 1).unary(ErfInv) * std::f64::consts::SQRT_2]),
        "Square" => return Ok(vec![x * x]),
        "Round" if x.elem().is_integer() => return Ok(vec![x]),
        "BesselI1e" => BesselI1e,
        "ComplexAbs" => Abs,
        "Cos" => Cos,
        "Erfinv" => ErfInv,
        "Exp" => Exp,
        "Expm1" => Expm1,
        "Invert" | "LogicalNot" => Not,
        "IsFinite" => IsFinite,
        "IsInf" => IsInf,
        "Log1p" => Log1p,
        "Neg" => Negate,
        "PopulationCount" => return Ok(vec![x.unary(Popcnt).convert(Elem::U8)]),
        "Rint" | "Round" => RoundEven,
        "Sigmoid" => Logistic,
        "Sin" => Sin,
        name => namesake(name).matched()?,
    };
    Ok(vec![x.unary(kind)])
}

/// A floored division or its remainder, if both sides are sizes and the divisor is positive.
fn floored_sizes<'e>(a: Val<'e>, b: Val<'e>, is_remainder: bool) -> Option<Val<'e>> {
    let ty = a.ty().with_dims(stepdown_ir::broadcast_dims(&[&a.ty(), &b.ty()]).ok()?);
    ty.count().size().filter(|&count| count <= crate::edit::MAX_SIZES && ty.rank() <= 1)?;
    let (left, right) = (a.sizes()?, b.sizes()?);
    let floored = |at: usize| {
        let (a, b) = (left[at % left.len()], right[at % right.len()]);
        b.surely_at_least(Dim::ONE)
            .then(|| if is_remainder { a - a.floor_div(b) * b } else { a.floor_div(b) })
    };
    let is_symbolic = left.iter().chain(&right).any(|size| size.is_symbolic());
    let sizes = (0..ty.count().size()?).map(floored).collect::<Option<_>>().filter(|_| is_symbolic)?;
    Some(a.edit.holding(sizes, &ty))
}

fn lower_tf_arithmetic<'e>(op: &Operator<'e>) -> Lowered<'e> {
    use BinaryKind::*;
    if op.kind == "AddN" {
        return Ok(Vec::from_iter(op.all_inputs()?.into_iter().reduce(|a, b| a + b)));
    }
    let (a, b) = (op.input(0)?, op.input(1)?);
    let shift = || b.max(0).min(i64::from(a.elem().bits()) - 1);
    Ok(vec![match op.kind {
        "Add" | "AddV2" => a + b,
        "BiasAdd" | "BiasAddV1" => match channel_axes(op, op.ranked(0, 1..)?.rank())? {
            (1, _) if a.rank() > 2 => a + op.ranked(1, 1..=1)?.align(&[1], a.rank()),
            _ => a + b,
        },
        "Sub" => a - b,
        "Mul" => a * b,
        "MulNoNan" => (a * b).except(b.eq(0), 0),
        "Div" | "RealDiv" => a / b,
        "DivNoNan" => (a / b).except(b.eq(0), 0),
        "TruncateDiv" if a.elem().is_float() => (a / b).abs().floor() * (a / b).sign(),
        "TruncateDiv" => a / b,
        "FloorDiv" if a.elem().is_float() => (a / b).floor(),
        "FloorDiv" if a.elem().is_unsigned() => a / b,
        "FloorDiv" => floored_sizes(a, b, false).unwrap_or_else(|| {
            let quotient = a / b;
            quotient.except(a.sign().ne(b.sign()) & (a % b).ne(0), quotient - 1)
        }),
        "FloorMod" => floored_sizes(a, b, true).unwrap_or_else(|| floor_mod(a, b)),
        "Mod" | "TruncateMod" => a % b,
        "SquaredDifference" => {
            let difference = a - b;
            difference * difference
        }
        "Xdivy" => (a / b).except(a.eq(0), 0),
        "Xlogy" => (a * b.log()).except(a.eq(0), 0),
        "Xlog1py" => (a * b.log1p()).except(a.eq(0), 0),
        "ClipByValue" => a.min(op.input(2)?).max(b),
        "BitwiseAnd" | "LogicalAnd" => a & b,
        "BitwiseOr" | "LogicalOr" => a | b,
        "BitwiseXor" => a ^ b,
        "LeftShift" => a << shift(),
        "RightShift" if a.elem().is_signed() => a.shift_right(shift()),
        "RightShift" => a.shift_right_logical(shift()),
        "Maximum" => a.max(b),
        "Minimum" => a.min(b),
        "Pow" => a.pow(b),
        "Atan2" => a.atan2(b),
        "Complex" => a.complex(b),
        "NextAfter" => a.binary(NextAfter, b),
        "Polygamma" => a.binary(Polygamma, b),
        _ => a.binary(Zeta, b),
    }])
}

fn lower_tf_comparison<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (a, b) = (op.input(0)?, op.input(1)?);
    if op.int("incompatible_shape_error", 1) == 0 {
        if stepdown_ir::broadcast_dims(&[&a.ty(), &b.ty()]).is_err() {
            return Ok(vec![op.edit.scalar(Elem::Bool, i64::from(op.kind == "NotEqual"))]);
        }
        let rank = a.rank().max(b.rank());
        let fits = |(a, b): (Dim, Dim)| {
            a == b || a == 1 || b == 1 || a.as_symbol().is_some() && b.as_symbol().is_some()
        };
        if !aligned(&a.dims(), rank).into_iter().zip(aligned(&b.dims(), rank)).all(fits) {
            return Err(Skip::symbolic("whether its operands' shapes fit together"));
        }
    }
    Ok(vec![match op.kind {
        "Equal" => a.eq(b),
        "NotEqual" => a.ne(b),
        "Greater" => a.gt(b),
        "GreaterEqual" => a.ge(b),
        "Less" => a.lt(b),
        "LessEqual" => a.le(b),
        "ApproximateEqual" => (a - b).abs().lt(op.float("tolerance", 1e-5)),
        "Select" if a.rank() == 1 && b.rank() > 1 => a.align(&[0], b.rank()).select(b, op.input(2)?),
        _ => a.select(b, op.input(2)?),
    }])
}

fn lower_tf_activation<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.input(0)?;
    let softmax = |kind| op.ranked(0, 1..).map(|x| op.edit.add(Softmax { kind, axis: x.rank() - 1 }, &[x]));
    Ok(vec![match op.kind {
        "Softmax" => softmax(SoftmaxKind::Plain)?,
        "LogSoftmax" => softmax(SoftmaxKind::Log)?,
        "Relu6" => x.max(0).min(6),
        name => activation(name, x, (name == "LeakyRelu").then(|| op.float("alpha", 0.2)), None).matched()?,
    }])
}

fn lower_tf_cast<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let (x, elem) = (op.input(0)?, result_elem(op, 0)?);
    let drops_bits = x.elem().is_float() && elem.is_float() && elem.size() < x.elem().size();
    require!(!(op.flag("Truncate") && drops_bits), "it truncates where LiteRT rounds");
    Ok(vec![if op.kind == "Cast" { cast(x, elem) } else { x.bitcast(elem) }])
}
