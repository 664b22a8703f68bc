//! Tensors: their types, and the constants among them.

use super::{INLINE_BYTES, Reader, Scope, entry};
use crate::schema::{self, tensor::*};
use std::ops::Range;
use std::sync::Arc;
use stepdown_flat::Table;
use stepdown_ir::ops::{Constant, Opaque};
use stepdown_ir::{
    Attrs, Dim, Elem, Encoding, Error, Location, Op, Place, Recipe, Result, Tensor, TensorType, Type, Value,
    Weight,
};

fn type_of(tensor: Table) -> Result<Type> {
    let (signature, shape) = (tensor.values::<i32>(SHAPE_SIGNATURE)?, tensor.values::<i32>(SHAPE)?);
    let sizes = if signature.is_empty() { shape } else { signature };
    let dims = sizes.into_iter().map(|size| if size == -1 { Dim::UNKNOWN } else { size.into() });
    let code: i8 = tensor.scalar_or_zero(TYPE)?;
    let elem = schema::elem_of(code);
    let (scales, zero_points) = match tensor.table(QUANTIZATION)? {
        Some(table) => (
            table.values::<f32>(schema::quantization::SCALE)?,
            table.values::<i64>(schema::quantization::ZERO_POINT)?,
        ),
        None => Default::default(),
    };
    let storage = || match elem {
        Some(elem) => elem.name().to_owned(),
        None => format!(
            "!tfl.{}",
            schema::case_name("TensorType", code.into()).unwrap_or("unknown").to_lowercase()
        ),
    };
    let elem = match (elem, &scales[..]) {
        (Some(elem), _) if scales.is_empty() || !elem.is_integer() => {
            return Ok(TensorType::new(elem, dims).into());
        }
        (_, []) => storage(),
        (_, [scale]) => {
            format!("!quant.uniform<{}:f32, {scale:e}:{}>", storage(), zero_points.first().unwrap_or(&0))
        }
        _ => format!("!quant.per_axis<{}:f32, {} scales>", storage(), scales.len()),
    };
    Ok(Type::Opaque(
        format!("tensor<{}{elem}>", dims.map(|dim| format!("{dim}x")).collect::<String>()).into(),
    ))
}

/// Our writer numbers a layer's tensors as `path:12`.
pub fn location(tensor: Table, position: u64) -> Result<Arc<Location>> {
    let name = tensor.text(NAME)?.unwrap_or_default();
    let numbered = name.rsplit_once(':').filter(|(_, number)| number.parse::<u32>().is_ok());
    let path = Some(numbered.map_or(&*name, |(path, _)| path)).filter(|path| !path.is_empty()).map(Arc::from);
    Ok(Arc::new(Location { path, source: None, place: Some(Place::Byte { offset: position }) }))
}

impl Scope<'_> {
    pub fn types(&self, indices: &[i32]) -> Result<Vec<Type>> {
        indices.iter().map(|&index| type_of(entry(&self.tensors, index, "tensor")?)).collect()
    }

    /// `indices` have passed through [`Scope::types`].
    pub fn bind(&mut self, indices: &[i32], values: Vec<Value>) {
        indices.iter().zip(values).for_each(|(&index, value)| self.values[index as usize] = Some(value));
    }
}

impl Reader<'_> {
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
        let (ty, data) = (type_of(tensor)?, self.data(tensor)?);
        let dense = ty.as_tensor().and_then(|ty| Some((ty.elem, ty.shape()?)));
        let op = match dense {
            _ if tensor.table(SPARSITY)?.is_some() => opaque("tfl.sparse_constant"),
            Some((elem, shape)) if !data.is_empty() || shape.contains(&0) => {
                Constant { value: self.weight(elem, shape, data)? }.into()
            }
            _ if data.is_empty() => opaque("tfl.variable"),
            _ => opaque("tfl.constant"),
        };
        self.builder.location = location(tensor, tensor.position)?;
        let values = self.builder.add(op, &[], &[], &[ty])?;
        scope.values[index as usize] = Some(values[0]);
        Ok(values[0])
    }

    fn data(&self, tensor: Table) -> Result<Range<u64>> {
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

    fn weight(&self, elem: Elem, shape: Vec<usize>, data: Range<u64>) -> Result<Weight> {
        let recipe =
            Recipe::Range { source: self.source.clone(), offset: data.start, encoding: Encoding::Raw };
        let weight = Weight::new(elem, shape, recipe);
        let (needed, stored) = (weight.byte_size(), data.end - data.start);
        if needed > stored {
            return Err(Error::input(format!(
                "a {} constant takes {needed} bytes, but has {stored}",
                weight.ty()
            )));
        }
        if needed > INLINE_BYTES {
            return Ok(weight);
        }
        let mut tensor = Tensor::zeros(elem, weight.shape());
        self.file.read(data.start, tensor.data_mut())?;
        if elem == Elem::Bool {
            tensor.data_mut::<u8>().iter_mut().for_each(|byte| *byte = (*byte != 0).into());
        }
        Ok(Weight::dense(tensor))
    }
}
