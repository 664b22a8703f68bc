//! The raw data of a constant, as hex strings, resources and bytecode hold it.

use std::sync::Arc;
use stepdown_ir::{
    Attr, Elem, Encoding, Error, INLINE_BYTES, MAX_ELEMENTS, Recipe, Result, Source, Tensor, TensorType,
    Type, Weight,
};
use stepdown_tensor::element_count;

#[derive(Clone)]
pub enum Data {
    Inline(Vec<u8>),
    /// `size` counts decoded bytes.
    Stored {
        source: Arc<dyn Source>,
        offset: u64,
        size: u64,
        encoding: Encoding,
    },
    /// Left out by the writer.
    Elided,
}

impl Data {
    fn size(&self) -> u64 {
        match self {
            Data::Inline(bytes) => bytes.len() as u64,
            Data::Stored { size, .. } => *size,
            Data::Elided => 0,
        }
    }

    fn into_bytes(self) -> Result<Vec<u8>> {
        match self {
            Data::Inline(bytes) => Ok(bytes),
            Data::Stored { source, offset, size, encoding } => {
                let mut bytes = vec![0; size as usize];
                encoding.read(&*source, offset, 0, &mut bytes)?;
                Ok(bytes)
            }
            Data::Elided => Ok(Vec::new()),
        }
    }
}

pub fn static_shape(ty: &TensorType) -> Result<(Vec<usize>, usize)> {
    let shape = ty.shape().ok_or_else(|| Error::input(format!("a constant cannot have the type {ty}")))?;
    let count = element_count(&shape).filter(|&count| count <= MAX_ELEMENTS as usize);
    let count =
        count.ok_or_else(|| Error::input(format!("{ty} passes the limit of {MAX_ELEMENTS} elements")))?;
    Ok((shape, count))
}

/// How a constant is spelled when its data is not shown.
pub fn elided(ty: &dyn std::fmt::Display) -> String {
    format!("dense_resource<__elided__> : {ty}")
}

/// A tensor of integers narrower than a byte, as a tensor of bytes, and their number of bits. Only
/// the data of quantized constants has such a type.
pub fn widened(ty: &Type) -> Option<(TensorType, u32)> {
    let Type::Opaque(text) = ty else { return None };
    let mut parts = text.strip_prefix("tensor<")?.strip_suffix('>')?.split('x');
    let storage = crate::quant::storage(parts.next_back()?).filter(|storage| storage.bits < 8)?;
    let shape: Vec<usize> = parts.map(|size| size.parse().ok()).collect::<Option<_>>()?;
    Some((TensorType::fixed(storage.elem, &shape), storage.bits))
}

pub fn attr(ty: &Type, data: Data) -> Result<Attr> {
    match (ty, widened(ty)) {
        (Type::Tensor(ty), _) => weight(ty, data).map(Attr::Tensor),
        (_, Some((ty, bits))) if ty.elem.is_signed() && !matches!(data, Data::Elided) => {
            let extend = |byte: u8| ((byte << (8 - bits)) as i8 >> (8 - bits)) as u8;
            weight(&ty, Data::Inline(data.into_bytes()?.into_iter().map(extend).collect())).map(Attr::Tensor)
        }
        (_, Some((ty, _))) => weight(&ty, data).map(Attr::Tensor),
        _ => Ok(Attr::Opaque(elided(ty).into())),
    }
}

fn weight(ty: &TensorType, data: Data) -> Result<Weight> {
    let (elem, (shape, count)) = (ty.elem, static_shape(ty)?);
    let (size, whole) = (data.size(), count as u64 * elem.size() as u64);
    match data {
        _ if count == 0 => Ok(Weight::dense(Tensor::zeros(elem, shape))),
        Data::Elided => Ok(Weight::new(elem, shape, Recipe::Missing)),
        Data::Stored { source, offset, encoding, .. } if size == whole && size > INLINE_BYTES => {
            Ok(Weight::new(elem, shape, Recipe::Range { source, offset, encoding }))
        }
        _ if elem == Elem::Bool && size == whole => {
            let flags = data.into_bytes()?.into_iter().map(|byte| u8::from(byte != 0));
            Ok(Weight::dense(Tensor::new(elem, shape, flags.collect())))
        }
        _ if size == whole => {
            let mut tensor = Tensor::zeros(elem, shape);
            tensor.data_mut().copy_from_slice(&data.into_bytes()?);
            Ok(Weight::dense(tensor))
        }
        _ if elem == Elem::Bool && size == count.div_ceil(8) as u64 => {
            let packed = data.into_bytes()?;
            let flags = (0..count).map(|index| packed[index / 8] >> (index % 8) & 1);
            Ok(Weight::dense(Tensor::new(elem, shape, flags.collect())))
        }
        _ if size == elem.size() as u64 => {
            let bits = data.into_bytes()?.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            Ok(Weight::new(elem, shape, Recipe::Splat(if elem == Elem::Bool { bits.min(1) } else { bits })))
        }
        _ => Err(Error::input(format!("a {ty} constant takes {whole} bytes, but its data has {size}"))),
    }
}
