//! LiteRT's elementwise operators.

use super::{exactly, limits, no_kernel, same_elem};
use crate::datum::{Spec, fits_f32};
use stepdown_ir::ops::lite::{Arithmetic, ArithmeticKind, Code};
use stepdown_ir::{Elem, Error, Result, Scalar};
use stepdown_kernels::{
    self as kernels, Arith, Array, Kernels, Math, Order, convert_scalar, in_f32, map_scalars,
};

fn broadcastable(operands: &[&Array]) -> Result<()> {
    let shapes = || operands.iter().map(|operand| operand.shape());
    let shape = kernels::broadcast_shape(shapes());
    let shape = shape
        .ok_or_else(|| Error::input(format!("shapes {:?} do not broadcast", shapes().collect::<Vec<_>>())))?;
    Spec::new(operands[operands.len() - 1].elem(), shape).map(drop)
}

fn pair(operands: [Array; 2]) -> Result<([Array; 2], Elem)> {
    broadcastable(&operands.each_ref())?;
    let elem = same_elem(&operands.each_ref())?;
    Ok((operands, elem))
}

fn floats([input]: [Array; 1], kernel: impl FnOnce(Array) -> Array) -> Result<Array> {
    if fits_f32(input.elem()) {
        Ok(in_f32([input], |[input]| kernel(input)))
    } else {
        Err(no_kernel(input.elem()))
    }
}

pub fn math(function: Math, operands: Vec<Array>, mode: Kernels) -> Result<Array> {
    floats(exactly(operands)?, |input| kernels::math(function, input, mode))
}

pub fn leaky_relu(input: [Array; 1], alpha: f64) -> Result<Array> {
    floats(input, |x| sloped(x, Array::scalar(Elem::F32, alpha.into())))
}

/// `x`, times `slope` where it is negative.
fn sloped(x: Array, slope: Array) -> Array {
    let is_negative = kernels::compare(Order::Less, x.clone(), Array::scalar(Elem::F32, 0.0.into()));
    kernels::select(is_negative, kernels::arith(Arith::Mul, x.clone(), slope), x)
}

/// One of the basic operations on single numbers, wrapped or rounded to `elem`.
pub fn combine(op: Arith, elem: Elem, a: Scalar, b: Scalar) -> Result<Scalar> {
    let value = match (a, b) {
        (Scalar::Int(a), Scalar::Int(b)) => Scalar::Int(match op {
            Arith::Add => a + b,
            Arith::Sub => a - b,
            Arith::Mul => a.wrapping_mul(b),
            Arith::Div => a.checked_div(b).ok_or_else(by_zero)?.min(Scalar::highest(elem).to_i128()),
            Arith::Max => a.max(b),
            Arith::Min => a.min(b),
        }),
        (Scalar::Float(a), Scalar::Float(b)) => Scalar::Float(match op {
            Arith::Add => a + b,
            Arith::Sub => a - b,
            Arith::Mul => a * b,
            Arith::Div => a / b,
            Arith::Max => a.max(b),
            Arith::Min => a.min(b),
        }),
        (Scalar::Complex(a), Scalar::Complex(b)) if op == Arith::Mul => {
            Scalar::Complex(stepdown_ir::Complex {
                re: a.re * b.re - a.im * b.im,
                im: a.re * b.im + a.im * b.re,
            })
        }
        _ => return Err(no_kernel(elem)),
    };
    Ok(convert_scalar(value, elem))
}

fn by_zero() -> Error {
    Error::input("LiteRT fails on an integer division by zero")
}

pub fn basic(op: Arith, operands: [Array; 2]) -> Result<Array> {
    match pair(operands)? {
        ([a, b], elem) if op.takes(elem) => Ok(kernels::arith(op, a, b)),
        (operands, elem) => map_scalars(operands, elem, &|[a, b]| combine(op, elem, a, b)),
    }
}

fn limited(input: Array, (low, high): (f32, f32)) -> Result<Array> {
    if !input.elem().is_integer() {
        return floats([input], |input| kernels::clamp(input, low, high));
    }
    let elem = input.elem();
    map_scalars([input], elem, &|[x]| Ok(Scalar::Int(x.to_i128().clamp(low as i128, high as i128))))
}

pub fn arithmetic(op: &Arithmetic, operands: [Array; 2]) -> Result<Array> {
    // The runtime takes 8-bit integers for quantized ones.
    if operands[0].elem().size() == 1 {
        return Err(no_kernel(operands[0].elem()));
    }
    let kind = match op.kind {
        ArithmeticKind::Add => Arith::Add,
        ArithmeticKind::Sub => Arith::Sub,
        ArithmeticKind::Mul => Arith::Mul,
        ArithmeticKind::Div => Arith::Div,
    };
    limits(op.fused_activation_function).into_iter().try_fold(basic(kind, operands)?, limited)
}

fn compare(order: Order, swapped: bool, mut operands: [Array; 2]) -> Result<Array> {
    if swapped {
        operands.reverse();
    }
    let (operands, elem) = pair(operands)?;
    if fits_f32(elem) || elem == Elem::I32 {
        let [a, b] = operands;
        return Ok(kernels::compare(order, a, b));
    }
    map_scalars(operands, Elem::Bool, &|values| {
        let [Scalar::Int(a), Scalar::Int(b)] = values else { return Err(no_kernel(elem)) };
        let holds = match order {
            Order::Less => a < b,
            Order::LessOrEqual => a <= b,
            Order::Equal => a == b,
            Order::NotEqual => a != b,
        };
        Ok(Scalar::Int(holds.into()))
    })
}

pub fn builtin(code: Code, operands: Vec<Array>, declared: Elem, mode: Kernels) -> Result<Array> {
    let elem = operands[0].elem();
    let only = |operands| exactly::<1>(operands).map(|[input]| input);
    match code {
        Code::Abs if fits_f32(elem) => math(Math::Abs, operands, mode),
        Code::Neg if fits_f32(elem) => math(Math::Negate, operands, mode),
        Code::Square => math(Math::Square, operands, mode),
        Code::Sqrt => math(Math::Sqrt, operands, mode),
        Code::Rsqrt => floats(exactly(operands)?, |input| rsqrt(input, mode)),
        Code::Floor => math(Math::Floor, operands, mode),
        Code::Log => math(Math::Log, operands, mode),
        Code::LogicalNot if elem == Elem::Bool => Ok(kernels::not(only(operands)?)),
        Code::LogicalAnd if elem == Elem::Bool => basic(Arith::Min, exactly(operands)?),
        Code::LogicalOr if elem == Elem::Bool => basic(Arith::Max, exactly(operands)?),
        Code::Exp => math(Math::Exp, operands, mode),
        Code::Tanh => math(Math::Tanh, operands, mode),
        Code::Logistic => math(Math::Logistic, operands, mode),
        Code::HardSwish => math(Math::HardSwish, operands, mode),
        Code::Relu => limited(only(operands)?, (0.0, f32::INFINITY)),
        Code::Relu6 => limited(only(operands)?, (0.0, 6.0)),
        Code::Relu0To1 => limited(only(operands)?, (0.0, 1.0)),
        Code::ReluN1To1 => limited(only(operands)?, (-1.0, 1.0)),
        Code::Prelu => match pair(exactly(operands)?)? {
            ([x, slope], Elem::F32) => Ok(sloped(x, slope)),
            _ => Err(no_kernel(elem)),
        },
        Code::Maximum => basic(Arith::Max, exactly(operands)?),
        Code::Minimum => basic(Arith::Min, exactly(operands)?),
        Code::SquaredDifference => {
            let difference = basic(Arith::Sub, exactly(operands)?)?;
            if fits_f32(elem) {
                math(Math::Square, vec![difference], mode)
            } else {
                basic(Arith::Mul, [difference.clone(), difference])
            }
        }
        Code::Equal => compare(Order::Equal, false, exactly(operands)?),
        Code::NotEqual => compare(Order::NotEqual, false, exactly(operands)?),
        Code::Less => compare(Order::Less, false, exactly(operands)?),
        Code::LessEqual => compare(Order::LessOrEqual, false, exactly(operands)?),
        Code::Greater => compare(Order::Less, true, exactly(operands)?),
        Code::GreaterEqual => compare(Order::LessOrEqual, true, exactly(operands)?),
        Code::SelectV2 => {
            let [condition, a, b] = exactly(operands)?;
            ensure!(elem == Elem::Bool, "the condition must be i1, not {elem}");
            same_elem(&[&a, &b]).and(broadcastable(&[&condition, &a, &b]))?;
            Ok(kernels::select(condition, a, b))
        }
        // The machine takes care of quantized types.
        Code::Cast | Code::Quantize | Code::Dequantize => Ok(kernels::convert(only(operands)?, declared)),
        Code::Real | Code::Imag | Code::ComplexAbs => {
            map_scalars([only(operands)?], Elem::F32, &|[value]| {
                let Scalar::Complex(z) = value else { return Err(no_kernel(elem)) };
                let part = match code {
                    Code::Real => z.re,
                    Code::Imag => z.im,
                    _ => libm::hypotf(z.re, z.im),
                };
                Ok(Scalar::Float(part.into()))
            })
        }
        _ if operands.len() == 1 => map_scalars([only(operands)?], elem, &|[x]| {
            Ok(convert_scalar(unary(code, x).ok_or_else(|| no_kernel(elem))?, elem))
        }),
        _ => {
            let (operands, _) = pair(exactly(operands)?)?;
            let broadcasts = !matches!(code, Code::Atan2 | Code::StablehloAnd | Code::StablehloShiftLeft);
            ensure!(
                broadcasts || operands[0].shape() == operands[1].shape(),
                "its operands must have one shape"
            );
            map_scalars(operands, elem, &|values| match values {
                [Scalar::Int(a), Scalar::Int(b)] => integer_binary(code, elem, a, b).map(Scalar::Int),
                [a, b] => float_binary(code, a.to_f64(), b.to_f64())
                    .map(|x| convert_scalar(x.into(), elem))
                    .ok_or_else(|| no_kernel(elem)),
            })
        }
    }
}

/// XNNPACK refines an estimate, which turns the infinity at zero into NaN.
fn rsqrt(input: Array, mode: Kernels) -> Array {
    let number = |value: f32| Array::scalar(Elem::F32, Scalar::Float(value.into()));
    let is_zero = kernels::compare(Order::Less, input.clone(), number(f32::MIN_POSITIVE));
    kernels::select(is_zero, number(f32::NAN), kernels::math(Math::Rsqrt, input, mode))
}

fn unary(code: Code, x: Scalar) -> Option<Scalar> {
    Some(match (code, x) {
        (Code::Abs, Scalar::Int(x)) => Scalar::Int(x.abs()),
        (Code::Neg, Scalar::Int(x)) => Scalar::Int(-x),
        (Code::Sign, Scalar::Int(x)) => Scalar::Int(x.signum()),
        (Code::Sign, Scalar::Float(x)) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)).into(),
        (Code::Ceil, Scalar::Float(x)) => x.ceil().into(),
        (Code::Elu, Scalar::Float(x)) => if x < 0.0 { libm::expm1(x) } else { x }.into(),
        (Code::Round, Scalar::Float(x)) => x.round_ties_even().into(),
        (Code::Sin, Scalar::Float(x)) => libm::sin(x).into(),
        (Code::Cos, Scalar::Float(x)) => libm::cos(x).into(),

        _ => return None,
    })
}

fn float_binary(code: Code, a: f64, b: f64) -> Option<f64> {
    Some(match code {
        Code::Atan2 => libm::atan2(a, b),
        Code::Pow => libm::pow(a, b),
        Code::FloorDiv => (a / b).floor(),
        Code::FloorMod => match libm::fmod(a, b) {
            rest if rest != 0.0 && (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        },
        _ => return None,
    })
}

fn integer_binary(code: Code, elem: Elem, a: i128, b: i128) -> Result<i128> {
    let floor_div =
        || a.checked_div(b).map(|q| q - i128::from(a % b != 0 && (a < 0) != (b < 0))).ok_or_else(by_zero);
    Ok(match code {
        Code::FloorDiv => floor_div()?,
        Code::FloorMod => a - floor_div()? * b,
        Code::Pow => a.wrapping_pow(
            u32::try_from(b).map_err(|_| Error::input("LiteRT fails on a negative integer exponent"))?,
        ),

        Code::StablehloAnd => a & b,
        Code::BitwiseXor => a ^ b,
        // C++ leaves large amounts undefined; processors use their last five bits.
        Code::RightShift => a >> (b & 31),
        Code::StablehloShiftLeft => a << (b & 31),
        _ => return Err(no_kernel(elem)),
    })
}
