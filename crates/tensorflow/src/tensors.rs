//! Types and constants. Large data stays a range of the file that holds it.

use crate::proto::{shape, tensor};
use std::sync::Arc;
use stepdown_ir::ops::{Concatenate, Reshape};
use stepdown_ir::{
    Dim, Elem, INLINE_BYTES, MAX_ELEMENTS, Recipe, Result, Source, Tensor, TensorType, Type, Weight,
};
use stepdown_protobuf::Message;

/// Added to the number of a type, it marks a reference to a variable.
const REFERENCE: u64 = 100;

/// By number from 1: TensorFlow's name and MLIR's. A quantized type is the integer that stores it.
#[rustfmt::skip]
const TYPES: [(&str, &str); 23] = [
    ("FLOAT", "f32"), ("DOUBLE", "f64"), ("INT32", "i32"), ("UINT8", "ui8"), ("INT16", "i16"), ("INT8", "i8"),
    ("STRING", "!tf_type.string"), ("COMPLEX64", "complex<f32>"), ("INT64", "i64"), ("BOOL", "i1"), ("QINT8", "i8"),
    ("QUINT8", "ui8"), ("QINT32", "i32"), ("BFLOAT16", "bf16"), ("QINT16", "i16"), ("QUINT16", "ui16"),
    ("UINT16", "ui16"), ("COMPLEX128", "complex<f64>"), ("HALF", "f16"), ("RESOURCE", "!tf_type.resource"),
    ("VARIANT", "!tf_type.variant"), ("UINT32", "ui32"), ("UINT64", "ui64"),
];

/// The number of a name such as `DT_FLOAT`; 0 for a type that is not listed.
pub fn type_number(name: &str) -> Option<u64> {
    let name = name.strip_prefix("DT_")?.trim_end_matches("_REF");
    Some(TYPES.iter().position(|(own, _)| *own == name).map_or(0, |index| index as u64 + 1))
}

pub fn elem_name(number: u64) -> &'static str {
    TYPES.get(((number % REFERENCE) as usize).wrapping_sub(1)).map_or("!tf_type.unknown", |(_, name)| name)
}

/// None if the rank is not known.
pub fn dims_of(message: Option<Message>) -> Result<Option<Vec<Dim>>> {
    let Some(message) = message.filter(|shape| shape.number(shape::UNRANKED).unwrap_or(0) == 0) else {
        return Ok(None);
    };
    let dim =
        |dim: Message| i64::try_from(dim.number(shape::SIZE).unwrap_or(0)).map_or(Dim::UNKNOWN, Dim::new);
    Ok(Some(message.messages(shape::DIMS).map(|each| each.map(dim)).collect::<Result<_, _>>()?))
}

/// `2x?x3x`, or `*x` for an unknown rank.
pub fn spelled(dims: Option<&[Dim]>) -> String {
    dims.map_or("*x".into(), |dims| {
        dims.iter().map(|dim| format!("{}x", dim.constant().map_or(Dim::UNKNOWN, Dim::new))).collect()
    })
}

pub fn type_of(elem: &str, dims: Option<Vec<Dim>>) -> Type {
    match (Elem::from_name(elem), dims) {
        (Some(elem), Some(dims)) => TensorType::new(elem, dims).into(),
        (_, dims) => Type::Opaque(format!("tensor<{}{elem}>", spelled(dims.as_deref())).into()),
    }
}

/// The shape of stored data, and its number of elements.
pub fn stored_shape(message: &Message, field: u64) -> Result<(Vec<usize>, u64)> {
    let dims = dims_of(message.message(field)?)?.unwrap_or_default();
    let count: Dim = dims.iter().map(|dim| dim.maximum(Dim::ONE)).product();
    match dims.iter().map(|dim| dim.size()).collect::<Option<Vec<_>>>() {
        Some(shape) if Dim::new(MAX_ELEMENTS).surely_at_least(count) => {
            let count = shape.iter().map(|&size| size as u64).product();
            Ok((shape, count))
        }
        _ => Err(message
            .invalid(format!("a tensor has no fixed shape, or passes the limit of {MAX_ELEMENTS} elements"))),
    }
}

/// None if the element type is not one that can be computed with.
pub fn weight(message: &Message, source: &Arc<dyn Source>) -> Result<Option<Weight>> {
    let Some(elem) = Elem::from_name(elem_name(message.number(tensor::ELEM).unwrap_or(0))) else {
        return Ok(None);
    };
    let (shape, count) = stored_shape(message, tensor::SHAPE)?;
    let size = count * elem.size() as u64;
    let (field, width) = match elem {
        Elem::F32 => (tensor::FLOATS, 4),
        Elem::F64 => (tensor::DOUBLES, 8),
        Elem::C64 => (tensor::COMPLEX, 4),
        Elem::I64 => (tensor::LONGS, 0),
        Elem::Bool => (tensor::BOOLS, 0),
        Elem::F16 | Elem::BF16 => (tensor::HALVES, 0),
        Elem::U32 => (tensor::WORDS, 0),
        Elem::U64 => (tensor::WIDE_WORDS, 0),
        _ => (tensor::INTS, 0),
    };
    // Packed floats are laid out as raw data is.
    let packed = || message.ranges(field).find(|range| width > 0 && range.end - range.start == size);
    if let Some(range) = message.ranges(tensor::RAW).last().filter(|range| !range.is_empty()).or_else(packed)
    {
        let length = range.end - range.start;
        if length != size {
            return Err(
                message.invalid(format!("a tensor has {length} bytes of data, but its shape needs {size}"))
            );
        }
        return Weight::stored(elem, shape, source.clone(), range.start).map(Some);
    }
    let mut values = message.numbers(field, width)?;
    match elem {
        Elem::C64 => values = values.chunks_exact(2).map(|parts| parts[1] << 32 | parts[0]).collect(),
        Elem::Bool => values.iter_mut().for_each(|value| *value = (*value != 0).into()),
        _ => {}
    }
    // The last value stands for all that are left out.
    let last = values.last().copied().unwrap_or(0) & u64::MAX >> (64 - elem.bits());
    if values.len() <= 1 && count > 0 {
        return Ok(Some(Weight::new(elem, shape, Recipe::Splat(last))));
    }
    // A few bytes may stand for gigabytes, so these are only made when they are needed.
    if (values.len() as u64) < count && size > INLINE_BYTES {
        let rest = Weight::new(elem, [count as usize - values.len()], Recipe::Splat(last));
        let inputs = vec![Weight::dense(Tensor::from_bits(elem, [values.len()], values)), rest];
        let joined = Recipe::Derived { op: Concatenate { dimension: 0 }.into(), inputs };
        let inputs = vec![Weight::new(elem, [count as usize], joined)];
        return Ok(Some(Weight::new(elem, shape, Recipe::Derived { op: Reshape.into(), inputs })));
    }
    let values = values.into_iter().chain(std::iter::repeat(last)).take(count as usize);
    Ok(Some(Weight::dense(Tensor::from_bits(elem, shape, values))))
}
