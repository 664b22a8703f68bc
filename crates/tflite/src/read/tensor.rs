//! Tensors: their types, and the constants among them.

use super::{INLINE_BYTES, Reader, Scope, entry};
use crate::schema::{self, tensor::*};
use std::ops::Range;
use std::sync::Arc;
use stepdown_flat::Table;
use stepdown_ir::ops::{Constant, Opaque};
use stepdown_ir::{
    Attrs, Dim, Encoding, Error, Location, Op, Place, Recipe, Result, TensorType, Type, Value, Weight,
};

fn dims(tensor: Table) -> Result<Vec<Dim>> {
    let (signature, shape) = (tensor.values::<i32>(SHAPE_SIGNATURE)?, tensor.values::<i32>(SHAPE)?);
    let sizes = if signature.is_empty() { shape } else { signature };
    Ok(sizes.into_iter().map(|size| if size == -1 { Dim::UNKNOWN } else { size.into() }).collect())
}

pub fn unquantized_type(tensor: Table) -> Result<Option<TensorType>> {
    let dims = dims(tensor)?;
    Ok(schema::elem_of(tensor.scalar_or_zero(TYPE)?).map(|elem| TensorType::new(elem, dims)))
}

/// Our writer numbers a layer's tensors as `path:12`.
pub fn location(tensor: Table, position: u64) -> Result<Arc<Location>> {
    let name = tensor.text(NAME)?.unwrap_or_default();
    let numbered = name.rsplit_once(':').filter(|(_, number)| number.parse::<u32>().is_ok());
    let path = Some(numbered.map_or(&*name, |(path, _)| path)).filter(|path| !path.is_empty()).map(Arc::from);
    Ok(Arc::new(Location { path, source: None, place: Some(Place::Byte { offset: position }) }))
}

impl Scope<'_> {
    /// `indices` have passed through [`Reader::types`].
    pub fn bind(&mut self, indices: &[i32], values: Vec<Value>) {
        indices.iter().zip(values).for_each(|(&index, value)| self.values[index as usize] = Some(value));
    }
}

impl Reader<'_> {
    pub fn types(&self, indices: &[i32], scope: &Scope) -> Result<Vec<Type>> {
        indices.iter().map(|&index| self.type_of(entry(&scope.tensors, index, "tensor")?, scope)).collect()
    }

    fn type_of(&self, tensor: Table, scope: &Scope) -> Result<Type> {
        let code: i8 = tensor.scalar_or_zero(TYPE)?;
        if let Some(storage) = schema::storage_of(code)
            && let Some(quant) = self.quant(tensor, storage, &scope.tensors)?
        {
            return Ok(TensorType::new(storage.elem, dims(tensor)?).with_quant(quant).into());
        }
        if let Some(ty) = unquantized_type(tensor)? {
            return Ok(ty.into());
        }
        let name = schema::case_name("TensorType", code.into()).unwrap_or("unknown").to_lowercase();
        let dims: String = dims(tensor)?.iter().map(|dim| format!("{dim}x")).collect();
        Ok(Type::Opaque(format!("tensor<{dims}!tfl.{name}>").into()))
    }

    /// What tensor `index` holds. One that no operator has written is a constant or a variable.
    pub fn value(&mut self, index: i32, scope: &mut Scope) -> Result<Value> {
        let opaque = |name: &str| Op::from(Opaque { name: name.into(), attrs: Attrs::default() });
        if index == -1 {
            return Ok(self.builder.add(opaque("tfl.no_value"), &[], &[], &[Type::Opaque("none".into())])?[0]);
        }
        if let Some(value) = entry(&scope.values, index, "tensor")? {
            return Ok(value);
        }
        let tensor = scope.tensors[index as usize];
        let (ty, data) = (self.type_of(tensor, scope)?, self.data(tensor)?);
        let is_sparse = tensor.table(SPARSITY)?.is_some();
        let weight = ty.as_tensor().filter(|_| !is_sparse).map(|ty| self.weight(ty, data.clone()));
        let op = match weight.transpose()?.flatten() {
            Some(value) => Constant { value }.into(),
            _ if is_sparse => opaque("tfl.sparse_constant"),
            _ if data.is_empty() => opaque("tfl.variable"),
            _ => opaque("tfl.constant"),
        };
        self.builder.location = location(tensor, tensor.position)?;
        let values = self.builder.add(op, &[], &[], &[ty])?;
        scope.values[index as usize] = Some(values[0]);
        Ok(values[0])
    }

    pub fn data(&self, tensor: Table) -> Result<Range<u64>> {
        use schema::buffer::*;
        let buffer = match tensor.scalar_or_zero::<u32>(BUFFER)? {
            0 => return Ok(0..0),
            index => entry(&self.buffers, index, "buffer")?,
        };
        Ok(match buffer.scalar_or_zero::<u64>(OFFSET)? {
            0 | 1 => buffer.byte_range(DATA)?,
            offset => self.file.range(offset, buffer.scalar_or_zero(SIZE)?)?,
        })
    }

    /// `None` if the tensor has no data.
    pub fn weight(&self, ty: &TensorType, data: Range<u64>) -> Result<Option<Weight>> {
        let Some(shape) = ty.shape().filter(|shape| !data.is_empty() || shape.contains(&0)) else {
            return Ok(None);
        };
        let (_, bits) = schema::stored_type(ty);
        let encoding = match bits {
            ..8 => Encoding::Packed { bits: bits as u8, is_signed: ty.elem.is_signed() },
            _ => Encoding::Raw,
        };
        let recipe = Recipe::Range { source: self.source.clone(), offset: data.start, encoding };
        let weight = Weight::new(ty.elem, shape, recipe);
        let needed = (weight.count() as u64).saturating_mul(bits.into()).div_ceil(8);
        let stored = data.end - data.start;
        if needed > stored {
            return Err(Error::input(format!("a {ty:#} constant takes {needed} bytes, but has {stored}")));
        }
        if needed > INLINE_BYTES {
            return Ok(Some(weight));
        }
        // Through the file's cache: in a browser, every read of its own is slow.
        let mut bytes = vec![0; needed as usize];
        self.file.read(data.start, &mut bytes)?;
        let recipe = Recipe::Range { source: Arc::new(bytes), offset: 0, encoding };
        Ok(Some(Weight::dense(Weight::new(ty.elem, weight.shape(), recipe).read()?)))
    }
}
