//! The builtin operators that only files from other converters hold, and the op table therefore lacks.

mod rearranging;
mod recurrent;
mod selecting;
mod sparse;

use super::elementwise::{basic, builtin, math};
use super::{layers, movement};
use stepdown_ir::ops::lite::{Activation, Code, Pool2d, PoolKind};
use stepdown_ir::{Attrs, Elem, Error, Real, Result, Scalar, Tensor, TensorType};
use stepdown_kernels::{self as kernels, Arith, Array, Kernels, Margin, Math, Step, map_scalars};

pub struct Call<'a> {
    /// Without the dialect.
    pub name: &'a str,
    pub attrs: &'a Attrs,
    /// None where one is left out.
    pub operands: Vec<Option<Array>>,
    /// As the file declares them.
    pub results: Vec<TensorType>,
    pub mode: Kernels,
}

impl Call<'_> {
    fn optional(&self, index: usize) -> Option<Array> {
        self.operands.get(index).cloned().flatten()
    }

    fn operand(&self, index: usize) -> Result<Array> {
        self.optional(index).ok_or_else(|| Error::input(format!("operand {index} is missing")))
    }

    fn first<const N: usize>(&self) -> Result<[Array; N]> {
        super::exactly((0..N).map(|index| self.operand(index)).collect::<Result<_>>()?)
    }

    fn all(&self) -> Result<Vec<Array>> {
        (0..self.operands.len().max(1)).map(|index| self.operand(index)).collect()
    }

    fn int(&self, name: &str) -> i64 {
        self.attrs.read(name).unwrap_or(0)
    }

    fn real(&self, name: &str) -> f64 {
        self.attrs.read::<Real>(name).unwrap_or_default().0
    }

    /// The first result's shape, which only a tensor without operands goes by.
    fn declared_shape(&self) -> Result<Vec<usize>> {
        Ok(crate::datum::Spec::of(&self.results[0])?.shape)
    }

    fn activate(&self, x: Array) -> Result<Array> {
        let code = match self.attrs.get("fused_activation_function").and_then(|name| name.as_str()) {
            None | Some("NONE") => return Ok(x),
            Some("RELU") => Code::Relu,
            Some("RELU6") => Code::Relu6,
            Some("RELU_N1_TO_1") => Code::ReluN1To1,
            Some("TANH") => Code::Tanh,
            Some(other) => {
                return Err(Error::unsupported(format!("the activation {other} cannot be evaluated")));
            }
        };
        builtin(code, vec![x], Elem::F32, self.mode)
    }
}

fn number(value: f64) -> Array {
    Array::scalar(Elem::F32, value.into())
}

fn integers(elem: Elem, shape: &[usize], values: impl IntoIterator<Item = usize>) -> Array {
    Tensor::from_scalars(elem, shape, values.into_iter().map(|value| value as i64)).into()
}

/// None if the operator is not known.
pub fn apply(call: &Call) -> Result<Option<Vec<Array>>> {
    let Some(elem) = call.results.first().map(|ty| ty.elem) else { return Ok(None) };
    let zeros = |shape: &[usize]| Array::scalar(elem, Scalar::Int(0)).broadcast_to(shape);
    Ok(Some(vec![match call.name {
        "variable" => zeros(&call.declared_shape()?),
        "sparse_constant" => sparse::densify(call)?,
        "densify" => call.operand(0)?,
        "zeros_like" => zeros(call.operand(0)?.shape()),
        "rank" => integers(Elem::I32, &[], [call.operand(0)?.rank()]),
        "add_n" => call
            .all()?
            .into_iter()
            .map(Ok)
            .reduce(|a, b| basic(Arith::Add, [a?, b?]))
            .expect("there is one")?,
        "pack" => rearranging::pack(call)?,
        "unpack" => return rearranging::unpack(call).map(Some),
        "squeeze" => rearranging::squeeze(call)?,
        "expand_dims" => rearranging::expand_dims(call.first()?)?,
        "tile" => rearranging::tile(call.first()?)?,
        "strided_slice" => rearranging::strided_slice(call)?,
        "space_to_batch_nd" => rearranging::space_to_batch(call.first()?)?,
        "batch_to_space_nd" => rearranging::batch_to_space(call.first()?)?,
        "reverse_sequence" => rearranging::reverse_sequence(call)?,
        "broadcast_args" => selecting::broadcast_args(call.first()?)?,
        "select" => selecting::select(call)?,
        "one_hot" => selecting::one_hot(call)?,
        "matrix_diag" | "matrix_set_diag" => selecting::diagonal(call)?,
        "where" => selecting::positions(call.operand(0)?, elem)?,
        "unique" => return selecting::unique(call).map(Some),
        "bucketize" => selecting::bucketize(call)?,
        "non_max_suppression_v4" | "non_max_suppression_v5" => return selecting::suppress(call).map(Some),
        "sparse_to_dense" => sparse::scatter(call.first()?)?,
        "segment_sum" | "unsorted_segment_sum" => sparse::segments(call, Arith::Add, Scalar::Int(0))?,
        "unsorted_segment_prod" => sparse::segments(call, Arith::Mul, Scalar::Int(1))?,
        "unsorted_segment_max" => sparse::segments(call, Arith::Max, finite(Scalar::lowest(elem)))?,
        "unsorted_segment_min" => sparse::segments(call, Arith::Min, finite(Scalar::highest(elem)))?,
        "l2_pool_2d" => l2_pool(call)?,
        "local_response_normalization" => response_normalization(call)?,
        "fake_quant" => fake_quant(call)?,
        "lstm" | "unidirectional_sequence_lstm" => recurrent::lstm(call)?,
        "bidirectional_sequence_lstm" => return recurrent::bidirectional_lstm(call).map(Some),
        "rnn" | "unidirectional_sequence_rnn" => recurrent::rnn(call)?,
        "svdf" => recurrent::svdf(call)?,
        _ => return Ok(None),
    }]))
}

fn finite(value: Scalar) -> Scalar {
    if let Scalar::Float(value) = value {
        value.clamp(f32::MIN.into(), f32::MAX.into()).into()
    } else {
        value
    }
}

fn l2_pool(call: &Call) -> Result<Array> {
    let pool = Pool2d {
        kind: PoolKind::Average,
        padding: call.attrs.read("padding")?,
        stride_h: call.int("stride_h"),
        stride_w: call.int("stride_w"),
        filter_height: call.int("filter_height"),
        filter_width: call.int("filter_width"),
        fused_activation_function: Activation::None,
    };
    let mean = layers::pool_2d(&pool, [math(Math::Square, call.all()?, call.mode)?])?;
    call.activate(math(Math::Sqrt, vec![mean], call.mode)?)
}

fn response_normalization(call: &Call) -> Result<Array> {
    let input = call.operand(0)?;
    ensure!(input.rank() == 4 && input.elem() == Elem::F32, "it takes an image of f32");
    let radius = call.int("radius").clamp(0, input.shape()[3] as i64);
    let mut margins = [Margin::default(); 4];
    margins[3] = Margin { low: radius, high: radius, interior: 0 };
    let squares = movement::surround(math(Math::Square, vec![input.clone()], call.mode)?, None, &margins)?;
    let windows = squares.windows(3, &[2 * radius as usize + 1], &[Step { stride: 1, dilation: 1 }]);
    let sums = kernels::reduce(Arith::Add, windows, &[4], 0.0.into()).reshaped(input.shape());
    let [bias, alpha, beta] = ["bias", "alpha", "beta"].map(|name| call.real(name));
    map_scalars([input, sums], Elem::F32, &|[x, sum]| {
        Ok((x.to_f64() * libm::pow(bias + alpha * sum.to_f64(), -beta)).into())
    })
}

/// The range is nudged so that it holds zero exactly.
fn fake_quant(call: &Call) -> Result<Array> {
    let (least, most) = (call.real("min") as f32, call.real("max") as f32);
    let steps = ((1u32 << call.int("num_bits").clamp(1, 16)) - 1) as f32;
    let scale = (most - least) / steps;
    let zero = (-least / scale).round().clamp(0.0, steps);
    let (low, high) = (-zero * scale, (steps - zero) * scale);
    map_scalars(call.first()?, Elem::F32, &|[x]| {
        let offset = (x.to_f64() as f32).max(low).min(high) - low;
        Ok(f64::from((offset * scale.recip()).round() * scale + low).into())
    })
}
