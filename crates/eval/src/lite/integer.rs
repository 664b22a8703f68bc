//! Dense layers and convolutions in 8 bits, on the integers themselves.

use super::limits;
use crate::datum::{Datum, Spec};
use crate::quantized::quant_of;
use stepdown_ir::ops::lite::{Activation, Conv2d, FullyConnected};
use stepdown_ir::ops::{BitcastConvert, Convert, Reshape};
use stepdown_ir::{Elem, Grain, Node, Op, Recipe, Result, Tensor, Weight};
use stepdown_kernels::{self as kernels, Array, Kernels};

/// A layer whose operands have the form that [`Kernels::Paired`] takes.
pub struct IntegerLayer {
    /// Without its activation, which follows the scaling.
    op: Op,
    activation: Activation,
    zero_point: i8,
    /// What one unit of the sum stands for, for each output.
    scales: Vec<f32>,
}

/// `shape` with its last axis in pairs.
fn halved(shape: &[usize]) -> Vec<usize> {
    [&shape[..shape.len() - 1], &[shape[shape.len() - 1] / 2]].concat()
}

impl IntegerLayer {
    /// None for anything else, which is then computed in floats, or found to be at fault there.
    pub fn of(node: Node, operands: &[Datum]) -> Option<IntegerLayer> {
        let fused_activation_function = Activation::None;
        let (op, activation) = match node.op {
            Op::LiteFullyConnected(op) => {
                (FullyConnected { fused_activation_function, ..**op }.into(), op.fused_activation_function)
            }
            Op::LiteConv2d(op) => {
                (Conv2d { fused_activation_function, ..**op }.into(), op.fused_activation_function)
            }
            _ => return None,
        };
        let [Datum::Array(input), Datum::Weight(weights), bias @ ..] = operands else { return None };
        let grid = |index: usize| quant_of(node.view, node.operand(index));
        let ((scale, zero_point), own) = (grid(0)?.uniform()?, grid(1)?);
        let is_even = |shape: &[usize]| shape.last().is_some_and(|size| size % 2 == 0);
        let is_bias = |(index, bias): (usize, &Datum)| {
            grid(index).is_some() && bias.tensor_kind().is_some_and(|(elem, _)| elem == Elem::I32)
        };
        let fits = (input.elem(), weights.elem()) == (Elem::I8, Elem::I8)
            && is_even(input.shape())
            && is_even(weights.shape())
            && matches!(own.grain, Grain::Tensor | Grain::Axis(0))
            && own.zero_points.iter().all(|&zero| zero == 0)
            && (2..).zip(bias).all(is_bias);
        let scales = own.scales.iter().cycle().take(*weights.shape().first()?).map(|own| own * scale);
        let zero_point = zero_point.try_into().ok()?;
        fits.then(|| IntegerLayer { op, activation, zero_point, scales: scales.collect() })
    }

    /// The weights stay a recipe, so that many runs widen them once.
    pub fn paired_weights(weights: Weight) -> Weight {
        let derived = |op: Op, elem, shape: Vec<usize>, input| {
            Weight::new(elem, shape, Recipe::Derived { op, inputs: vec![input] })
        };
        let pairs = halved(weights.shape());
        let split = derived(Reshape {}.into(), Elem::I8, [&pairs[..], &[2]].concat(), weights);
        let wide = derived(Convert {}.into(), Elem::I16, split.shape().to_vec(), split);
        derived(BitcastConvert {}.into(), Elem::F32, pairs, wide)
    }

    /// The numbers that the result stands for, before they are rounded. The weights are paired already.
    pub fn run(&self, mut operands: Vec<Array>, declared: &Spec) -> Result<Array> {
        let input = operands[0].clone().dense();
        let mut pairs = Tensor::zeros(Elem::F32, halved(input.shape()));
        for (wide, &narrow) in pairs.data_mut::<i16>().iter_mut().zip(input.data::<i8>()) {
            *wide = i16::from(narrow) - i16::from(self.zero_point);
        }
        operands[0] = pairs.into();
        operands[2..].iter_mut().for_each(|bias| *bias = kernels::convert(bias.clone(), Elem::F32));
        let sums = super::apply(&self.op, operands, declared, Kernels::Paired)?.swap_remove(0);
        let scales = Tensor::new(Elem::F32, [self.scales.len()], self.scales.clone());
        let reals = kernels::arith(kernels::Arith::Mul, sums, scales.into());
        Ok(kernels::Finish { bias: None, limits: limits(self.activation) }.apply(reals))
    }
}
