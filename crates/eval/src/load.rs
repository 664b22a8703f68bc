//! Computing the elements of a weight from its recipe.

use crate::datum::Spec;
use crate::{hlo, lite};
use stepdown_ir::{Error, Recipe, Result, Tensor, Weight};
use stepdown_kernels::{Array, Kernels};

/// The same bytes in every build.
pub fn load(weight: &Weight) -> Result<Tensor> {
    Ok(load_array(weight)?.dense())
}

/// Rearrangements only change strides, and arithmetic works in the buffer that was read, so a whole
/// chain costs one read and at most one copy.
pub fn load_array(weight: &Weight) -> Result<Array> {
    let spec = Spec::new(weight.elem(), weight.shape().to_vec())?;
    let array = match weight.recipe() {
        Recipe::Splat(bits) => {
            Array::from(Tensor::splat_bits(spec.elem, [], *bits)).broadcast_to(&spec.shape)
        }
        Recipe::Derived { op, inputs } => {
            let operands = inputs.iter().map(load_array).collect::<Result<_>>()?;
            let mut results = if op.is_lite() {
                lite::apply(op, operands, &spec, Kernels::Plain)?
            } else {
                hlo::apply(op, operands, std::slice::from_ref(&spec), Kernels::Plain)?
            };
            results.swap_remove(0)
        }
        _ => weight.read()?.into(),
    };
    if (array.elem(), array.shape()) != (spec.elem, &spec.shape) {
        return Err(Error::internal(format!(
            "the recipe of a {} gives shape {:?}",
            weight.ty(),
            array.shape()
        )));
    }
    Ok(array)
}
