//! Tensors: their types, and the constants among them.

use super::{Reader, Scope, entry, options};
use crate::carried::{NO_VALUE, RAW_CONSTANT, SPARSE_CONSTANT, UNWRITTEN, VARIABLE};
use crate::schema::{self, tensor::*};
use std::ops::Range;
use std::sync::Arc;
use stepdown_flat::Table;
use stepdown_ir::ops::{Constant, Opaque};
use stepdown_ir::{
    Attr, Attrs, Dim, Elem, Encoding, Error, INLINE_BYTES, Location, Op, Place, Recipe, Result, TensorType,
    Type, Value, Weight,
};

pub fn is_variable(tensor: Table) -> Result<bool> {
    Ok(tensor.scalar_or_zero::<u8>(IS_VARIABLE)? != 0)
}

fn dims(tensor: Table) -> Result<Vec<Dim>> {
    let (signature, shape) = (tensor.values::<i32>(SHAPE_SIGNATURE)?, tensor.values::<i32>(SHAPE)?);
    // A variable keeps its size when the inputs change theirs.
    let is_fixed = signature.len() != shape.len() || is_variable(tensor)?;
    let sizes = if is_fixed { shape } else { signature };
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

fn opaque(name: &str, attrs: Attrs) -> Op {
    Opaque { name: name.into(), attrs }.into()
}

/// Each entry of `dims` is the size of a dense axis, or the segments and the indices of a compressed one.
fn sparsity(table: Table) -> Result<Attrs> {
    use schema::{dimension_metadata::*, sparsity::*};
    let indices = |dim: Table, slot: u16| {
        let elem = entry(&schema::INDEX_TYPES, i64::from(dim.scalar_or_zero::<u8>(slot)?) - 1, "index type")?;
        let table = dim.table(slot + 1)?.ok_or_else(|| Error::input("a sparse tensor has no indices"))?;
        Ok::<_, Error>(Attr::Tensor(Weight::dense(options::vector(table, 0, elem)?)))
    };
    let dim = |dim: Table| match dim.scalar_or_zero::<i8>(FORMAT)? {
        0 => Ok(Attr::Int(dim.scalar_or_zero::<i32>(DENSE_SIZE)?.into())),
        _ => Ok(Attr::List(vec![indices(dim, ARRAY_SEGMENTS_TYPE)?, indices(dim, ARRAY_INDICES_TYPE)?])),
    };
    let mut attrs = Attrs::default();
    attrs.push("traversal_order", options::numbers(table, TRAVERSAL_ORDER, Elem::I32)?);
    attrs.push("block_map", options::numbers(table, BLOCK_MAP, Elem::I32)?);
    attrs.push("dims", Attr::List(table.tables(DIM_METADATA)?.into_iter().map(dim).collect::<Result<_>>()?));
    Ok(attrs)
}

impl Reader<'_> {
    pub fn types(&self, indices: &[i32], scope: &Scope) -> Result<Vec<Type>> {
        indices.iter().map(|&index| self.type_of(entry(&scope.tensors, index, "tensor")?, scope)).collect()
    }

    fn type_of(&self, tensor: Table, scope: &Scope) -> Result<Type> {
        let code: i8 = tensor.scalar_or_zero(TYPE)?;
        let details = tensor
            .table(QUANTIZATION)?
            .map(|table| table.scalar_or_zero::<u8>(schema::quantization::DETAILS_TYPE));
        if details.transpose()?.is_some_and(|tag| tag != 0 && tag != schema::BLOCKWISE) {
            return Ok(schema::foreign_type("custom_quantized", &dims(tensor)?));
        }
        if let Some(storage) = schema::storage_of(code)
            && let Some(quant) = self.quant(tensor, storage, &scope.tensors)?
        {
            return Ok(TensorType::new(storage.elem, dims(tensor)?).with_quant(quant).into());
        }
        Ok(match unquantized_type(tensor)? {
            Some(ty) => ty.into(),
            None => schema::foreign_type(
                schema::case_name("TensorType", code.into()).unwrap_or("unknown"),
                &dims(tensor)?,
            ),
        })
    }

    /// `indices` have passed through [`Reader::types`].
    pub fn bind(&mut self, indices: &[i32], values: Vec<Value>, scope: &mut Scope) -> Result<()> {
        for (&index, value) in indices.iter().zip(values) {
            let earlier = scope.values[index as usize].replace(value);
            // The next invocation would see the new value, which no op says. This one keeps it from being converted.
            if let Some(earlier) =
                earlier.filter(|_| is_variable(scope.tensors[index as usize]).is_ok_and(|is| is))
            {
                self.builder.add(
                    opaque("tfl.overwrite_variable", Attrs::default()),
                    &[earlier, value],
                    &[],
                    &[],
                )?;
            }
        }
        Ok(())
    }

    /// What tensor `index` holds. One that no operator has written is a constant or a variable.
    pub fn value(&mut self, index: i32, scope: &mut Scope) -> Result<Value> {
        if index == -1 {
            let none = Type::Opaque("none".into());
            return Ok(self.builder.add(opaque(NO_VALUE, Attrs::default()), &[], &[], &[none])?[0]);
        }
        if let Some(value) = entry(&scope.values, index, "tensor")? {
            return Ok(value);
        }
        let tensor = scope.tensors[index as usize];
        let (mut ty, data) = (self.type_of(tensor, scope)?, self.data(tensor)?);
        if let (Type::Tensor(tensor_type), false) = (&mut ty, data.is_empty()) {
            *tensor_type = tensor_type.with_dims(tensor.values::<i32>(SHAPE)?.into_iter().map(Dim::from));
        }
        let op = self.unwritten(tensor, &ty, data)?;
        self.builder.location = location(tensor, tensor.position)?;
        let values = self.builder.add(op, &[], &[], &[ty])?;
        scope.values[index as usize] = Some(values[0]);
        Ok(values[0])
    }

    fn unwritten(&self, tensor: Table, ty: &Type, data: Range<u64>) -> Result<Op> {
        let with_data = |name, mut attrs: Attrs| {
            attrs.push("data", self.bytes(data.clone())?);
            Ok(opaque(name, attrs))
        };
        if let Some(table) = tensor.table(SPARSITY)? {
            return with_data(SPARSE_CONSTANT, sparsity(table)?);
        }
        if is_variable(tensor)? && data.is_empty() {
            return Ok(opaque(VARIABLE, Attrs::default()));
        }
        if let Some((ty, shape)) = ty.as_tensor().and_then(|ty| Some((ty, ty.shape()?))) {
            let is_external = tensor.scalar_or_zero::<u32>(EXTERNAL_BUFFER)? != 0;
            let missing = is_external.then(|| Weight::new(ty.elem, shape, Recipe::Missing));
            if let Some(value) = self.weight(ty, data.clone())?.or(missing) {
                return Ok(Constant { value }.into());
            }
        }
        if data.is_empty() {
            Ok(opaque(UNWRITTEN, Attrs::default()))
        } else {
            with_data(RAW_CONSTANT, Attrs::default())
        }
    }

    /// Bytes of the file whose meaning is not known.
    pub fn bytes(&self, data: Range<u64>) -> Result<Attr> {
        let ty = TensorType::new(Elem::U8, [Dim::new((data.end - data.start) as i64)]);
        Ok(Attr::Tensor(self.weight(&ty, data)?.ok_or_else(|| Error::unsupported("a buffer is too large"))?))
    }

    pub fn data(&self, tensor: Table) -> Result<Range<u64>> {
        self.buffer(tensor.scalar_or_zero(BUFFER)?)
    }

    pub fn buffer(&self, index: u32) -> Result<Range<u64>> {
        use schema::buffer::*;
        let buffer = match index {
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
