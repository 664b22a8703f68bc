//! Computing the elements of a weight from its recipe.

use crate::datum::{Spec, integers};
use crate::{hlo, lite};
use stepdown_ir::{Elem, Error, Recipe, Result, Tensor, Weight};
use stepdown_kernels::{Array, Kernels};

/// The same bytes in every build.
pub fn load(weight: &Weight) -> Result<Tensor> {
    Ok(load_array(weight)?.dense())
}

/// A table in which only the rows that `indices` name, or are clamped to, have been read. None if
/// reading it whole costs no more.
pub fn load_rows(table: &Weight, indices: &Array) -> Result<Option<Array>> {
    // In a browser, the smallest read takes as long as this many bytes.
    const READ_COST: u64 = 256 << 10;
    let Recipe::Range { source, offset, encoding } = table.recipe() else { return Ok(None) };
    if indices.count() as u64 * READ_COST >= table.byte_size()
        || table.shape().is_empty()
        || table.byte_size() > isize::MAX as u64
        || table.elem() == Elem::Bool
    {
        return Ok(None);
    }
    let mut tensor = Tensor::zeros(table.elem(), table.shape());
    let (count, length) = (table.shape()[0], tensor.bytes().len() / table.shape()[0]);
    for row in integers(indices).into_iter().map(|index| index.clamp(0, count as i64 - 1) as usize) {
        encoding.read(
            &**source,
            *offset,
            (row * length) as u64,
            &mut tensor.data_mut()[row * length..][..length],
        )?;
    }
    Ok(Some(tensor.into()))
}

/// Rearrangements only change strides, and arithmetic works in the buffer that was read, so a whole
/// chain costs one read and at most one copy.
pub fn load_array(weight: &Weight) -> Result<Array> {
    let spec = Spec { elem: weight.elem(), shape: weight.shape().to_vec() };
    if weight.byte_size() > isize::MAX as u64 {
        return Err(Error::unsupported(format!("a {} constant is too large for this build", weight.ty())));
    }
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
