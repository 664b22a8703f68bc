//! Changing the element type.

use crate::Array;
use bytemuck::Pod;
use half::slice::HalfFloatSliceExt;
use stepdown_tensor::{Complex, Elem, Scalar, Tensor, bf16, f16};

/// `value` as an `elem` holds it. Floats round, and saturate on their way to an integer, where NaN
/// is 0; integers wrap; anything but zero is true.
pub fn convert_scalar(value: Scalar, elem: Elem) -> Scalar {
    let single = || if let Scalar::Int(value) = value { value as f32 } else { value.to_f64() as f32 };
    match (elem, value) {
        (Elem::F32, _) => Scalar::Float(single().into()),
        (Elem::F64, _) => Scalar::Float(value.to_f64()),
        // Through f32 on purpose: from f64, the last bit would depend on the processor.
        (Elem::F16, _) => Scalar::Float(f16::from_f32(single()).into()),
        (Elem::BF16, _) => Scalar::Float(bf16::from_f32(single()).into()),
        (Elem::C64, Scalar::Complex(_)) => value,
        (Elem::C64, _) => Scalar::Complex(Complex { re: single(), im: 0.0 }),
        (Elem::Bool, Scalar::Int(value)) => Scalar::Int((value != 0).into()),
        (Elem::Bool, _) => Scalar::Int((value.to_f64() != 0.0).into()),
        (_, Scalar::Int(value)) => Scalar::from_bits(elem, value as u64),
        _ => {
            let (low, high) = elem.integer_range().expect("the other types are matched above");
            Scalar::Int(value.to_i128().clamp(low, high))
        }
    }
}

fn each<A: Pod, B: Pod>(input: &Tensor, elem: Elem, cast: impl Fn(A) -> B) -> Tensor {
    Tensor::new(elem, input.shape(), input.data::<A>().iter().map(|&value| cast(value)).collect())
}

/// [`convert_scalar`] on every element.
pub fn convert(input: Array, elem: Elem) -> Array {
    use Elem::*;
    if input.elem() == elem {
        return input;
    }
    input.map(|input| match (input.elem(), elem) {
        (F16, F32) => Tensor::new(elem, input.shape(), input.data::<f16>().to_f32_vec()),
        (F32, F16) => {
            let mut result = Tensor::zeros(elem, input.shape());
            result.data_mut::<f16>().convert_from_f32_slice(input.data());
            result
        }
        (BF16, F32) => each(&input, elem, |bits: u16| u32::from(bits) << 16),
        (F32, BF16) => each(&input, elem, bf16::from_f32),
        (F32, F64) => each(&input, elem, |value: f32| f64::from(value)),
        (F64, F32) => each(&input, elem, |value: f64| value as f32),
        (Bool | U8, F32) => each(&input, elem, |value: u8| f32::from(value)),
        (Bool, I32) => each(&input, elem, |value: u8| i32::from(value)),
        (I64, I32) => each(&input, elem, |value: i64| value as i32),
        (I32, I64) => each(&input, elem, |value: i32| i64::from(value)),
        (I8, I16) => each(&input, elem, |value: i8| i16::from(value)),
        (I8, F32) => each(&input, elem, |value: i8| f32::from(value)),
        (I32, F32) => each(&input, elem, |value: i32| value as f32),
        (F32, I32) => each(&input, elem, |value: f32| value as i32),
        _ => Tensor::from_scalars(
            elem,
            input.shape(),
            input.scalars().map(|value| convert_scalar(value, elem)),
        ),
    })
}

/// Runs an f32 kernel on operands of f32 or a narrower float, and rounds a float result back.
pub fn in_f32<const N: usize>(operands: [Array; N], kernel: impl FnOnce([Array; N]) -> Array) -> Array {
    let elem = operands[0].elem();
    let result = kernel(operands.map(|operand| convert(operand, Elem::F32)));
    if result.elem() == Elem::F32 { convert(result, elem) } else { result }
}
