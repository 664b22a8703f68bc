//! Types and constants. Large data stays a range of the file that holds it.

use crate::proto::{entry, tensor, types, value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;
use stepdown_ir::{Dim, Elem, MAX_ELEMENTS, Result, Siblings, Source, Tensor, TensorType, Type, Weight};
use stepdown_protobuf::Message;

/// The type of a value that the file says nothing usable about.
pub fn unknown_type() -> Type {
    Type::Opaque("tensor<*>".into())
}

pub fn elem_of(code: u64) -> Option<Elem> {
    stepdown_ir::ops::onnx_elem(code as i64)
}

/// The declared type of a value. `unnamed` gives the size of an axis that has neither number nor name.
pub fn type_of(info: &Message, unnamed: impl Fn(usize) -> Option<Dim>) -> Result<Type> {
    let Some(tensor) = info.message(value::TYPE)?.map(|ty| ty.message(types::TENSOR)).transpose()?.flatten()
    else {
        return Ok(unknown_type());
    };
    let code = tensor.number(types::ELEM).unwrap_or(0);
    let Some(elem) = elem_of(code) else {
        return Ok(Type::Opaque(format!("tensor<*x!onnx.type{code}>").into()));
    };
    let Some(shape) = tensor.message(types::SHAPE)? else {
        return Ok(Type::Opaque(format!("tensor<*x{elem}>").into()));
    };
    let mut dims = Vec::new();
    for (axis, dim) in shape.messages(types::DIMS).enumerate() {
        let dim = dim?;
        let name = dim.text(types::SYMBOL)?.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic());
        let size = dim.number(types::SIZE).map(|size| size as i64).filter(|&size| size >= 0).map(Dim::new);
        dims.push(size.or_else(|| is_name.then(|| Dim::symbol(&name))).or_else(|| unnamed(axis)));
    }
    Ok(dims
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .map_or_else(unknown_type, |dims| TensorType::new(elem, dims).into()))
}

/// The model's file, and those beside it that it names.
pub struct Files<'a> {
    model: Arc<dyn Source>,
    siblings: Siblings<'a>,
    opened: RefCell<FxHashMap<String, Arc<dyn Source>>>,
}

impl<'a> Files<'a> {
    pub fn new(model: Arc<dyn Source>, siblings: Siblings<'a>) -> Files<'a> {
        Files { model, siblings, opened: RefCell::default() }
    }

    /// The file and the offset of a tensor that is stored outside the model.
    fn external(&self, message: &Message) -> Result<(Arc<dyn Source>, u64)> {
        let (mut path, mut offset) = (String::new(), 0);
        for setting in message.messages(tensor::EXTERNAL) {
            let setting = setting?;
            match (setting.text(entry::KEY)?.as_str(), setting.text(entry::VALUE)?) {
                ("location", value) => path = value.replace('\\', "/"),
                ("offset", value) => {
                    offset = value.parse().map_err(|_| message.invalid(format!("`{value}` is no offset")))?
                }
                _ => {}
            }
        }
        if path.is_empty()
            || path.starts_with('/')
            || path.contains(':')
            || path.split('/').any(|part| part == "..")
        {
            let refusal = message.invalid(format!(
                "the model names the data file `{path}`, which is not within its own folder"
            ));
            return Err(refusal.help("save the model again with its data beside it"));
        }
        let mut opened = self.opened.borrow_mut();
        if !opened.contains_key(&path) {
            opened.insert(path.clone(), (self.siblings)(&path)?);
        }
        Ok((opened[&path].clone(), offset))
    }

    /// None if the element type is not one that can be computed with.
    pub fn weight(&self, message: &Message) -> Result<Option<Weight>> {
        let Some(elem) = elem_of(message.number(tensor::ELEM).unwrap_or(0)) else { return Ok(None) };
        let dims = message.numbers(tensor::DIMS, 0)?;
        let fault = |problem: &str| {
            let name = message.text(tensor::NAME)?;
            Err(message.invalid(format!("tensor `{name}` {problem}")))
        };
        if dims.iter().fold(1u64, |count, &size| count.saturating_mul(size.max(1))) > MAX_ELEMENTS as u64 {
            return fault(&format!("passes the limit of {MAX_ELEMENTS} elements"));
        }
        let shape: Vec<usize> = dims.iter().map(|&size| size as usize).collect();
        let count: u64 = dims.iter().product();
        let size = count * elem.size() as u64;

        // Packed floats are laid out as raw data is.
        let (field, width) = match elem {
            Elem::F32 | Elem::C64 => (tensor::FLOATS, 4),
            Elem::F64 => (tensor::DOUBLES, 8),
            Elem::I64 => (tensor::LONGS, 0),
            Elem::U32 | Elem::U64 => (tensor::UNSIGNED, 0),
            _ => (tensor::INTS, 0),
        };
        let packed = message.ranges(field).find(|range| width > 0 && range.end - range.start == size);
        let (source, range) = match message.ranges(tensor::RAW).last().or(packed) {
            _ if message.number(tensor::LOCATION) == Some(1) => {
                let (source, offset) = self.external(message)?;
                let end = offset.saturating_add(size).min(source.size()).max(offset);
                (source, offset..end)
            }
            Some(range) => (self.model.clone(), range),
            None => {
                let values = message.numbers(field, width)?;
                if values.len() as u64 != count || elem == Elem::C64 && count > 0 {
                    return fault(&format!("has {} values, but its shape needs {count}", values.len()));
                }
                let values =
                    values.into_iter().map(|bits| if elem == Elem::Bool { (bits != 0).into() } else { bits });
                return Ok(Some(Weight::dense(Tensor::from_bits(elem, shape, values))));
            }
        };
        if range.end - range.start != size {
            return fault(&format!(
                "has {} bytes of data, but its shape needs {size}",
                range.end - range.start
            ));
        }
        Weight::stored(elem, shape, source, range.start).map(Some)
    }
}
