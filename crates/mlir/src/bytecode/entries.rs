//! Attributes, types and locations by index, decoded on first use, and the fields they are made of.

use super::Decoder;
use super::file::{Entry, Piece};
use super::stream::Stream;
use crate::dense;
use crate::location::LocId;
use crate::syntax::{MAX_DEPTH, function_type, too_deep};
use crate::text::{elem_of, tensor_of};
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs, Dim, Elem, MAX_RANK, Real, Result, Scalar, Type};

#[derive(Clone)]
pub enum Item {
    /// A type is an `Attr::Type`, unless it is that of a function.
    Attr(Attr),
    Loc(LocId),
}

pub fn named_type(name: impl Into<Arc<str>>) -> Attr {
    Attr::Type(Type::Opaque(name.into()))
}

pub fn integers(stream: &mut Stream) -> Result<Attr> {
    stream.list(|stream| stream.signed().map(Attr::Int)).map(Attr::List)
}

impl Decoder<'_> {
    pub fn nested<T>(&mut self, stream: &Stream, decode: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep().at(stream.place()));
        }
        self.depth += 1;
        let decoded = decode(self);
        self.depth -= 1;
        decoded
    }

    fn item(&mut self, stream: &Stream, index: u64, is_type: bool) -> Result<Item> {
        let (attrs, types) = self.file.entries.split_at(self.file.attr_count);
        let entry = stream.pick(if is_type { types } else { attrs }, index)?;
        let slot = index as usize + if is_type { attrs.len() } else { 0 };
        if self.items[slot].is_none() {
            self.items[slot] = Some(self.nested(stream, |decoder| decoder.decode(entry, is_type))?);
        }
        match &self.items[slot] {
            Some(Item::Attr(attr)) => self.expansion.copy(attr).map(Item::Attr),
            item => Ok(item.clone().expect("it was just decoded")),
        }
    }

    fn decode(&mut self, entry: &Entry, is_type: bool) -> Result<Item> {
        const BUILTIN_DENSE: u64 = 18;
        const VHLO_TENSOR: u64 = 15;
        let mut stream = self.file.stream(entry);
        let place = stream.place();
        let code = if entry.is_encoded { Some(stream.varint()?) } else { None };
        if let ("builtin", Some(BUILTIN_DENSE), false) | ("vhlo", Some(VHLO_TENSOR), false) =
            (&*entry.dialect, code, is_type)
        {
            let (ty, data) = (self.ty(&mut stream)?, self.file.data(&mut stream, entry.range.end)?);
            return dense::attr(&ty, data).map(Item::Attr).map_err(|error| error.at(place));
        }
        let whole;
        if stream.offset + (stream.bytes.len() as u64) < entry.range.end {
            whole = Piece::load(&*self.file.source, stream.offset..entry.range.end)?;
            stream = whole.stream();
        }
        let Some(code) = code else {
            let text = stream.bytes.strip_suffix(&[0]).unwrap_or(stream.bytes);
            return Ok(Item::Attr(crate::text::parse_attr(text)));
        };
        let stream = &mut stream;
        let attr = match (&*entry.dialect, is_type) {
            ("builtin", true) => self.builtin_type(code, stream)?,
            ("builtin", false) => match self.builtin_location(code, stream)? {
                Some(loc) => return Ok(Item::Loc(loc)),
                None => self.builtin_attr(code, stream).map_err(|error| error.at(place))?,
            },
            ("vhlo", true) => self.vhlo_type(code, stream)?,
            ("vhlo", false) => self.vhlo_attr(code, stream)?,
            ("stablehlo", true) if code == 0 => Some(named_type("!stablehlo.token")),
            ("stablehlo", false) => super::hlo::stablehlo_attr(code, stream)?,
            ("sdy", false) => self.sdy_attr(code, stream)?,
            _ => None,
        };
        let unknown = || format!("{}.encoded<{code}>", entry.dialect);
        Ok(Item::Attr(attr.unwrap_or_else(|| match is_type {
            true => named_type(format!("!{}", unknown())),
            false => Attr::Opaque(format!("#{}", unknown()).into()),
        })))
    }

    pub fn attr_at(&mut self, stream: &Stream, index: u64) -> Result<Attr> {
        Ok(match self.item(stream, index, false)? {
            Item::Attr(attr) => attr,
            Item::Loc(_) => Attr::Opaque("loc(unknown)".into()),
        })
    }

    pub fn attr(&mut self, stream: &mut Stream) -> Result<Attr> {
        let index = stream.varint()?;
        self.attr_at(stream, index)
    }

    pub fn location(&mut self, stream: &mut Stream) -> Result<LocId> {
        let index = stream.varint()?;
        // A call stack too deep to follow is no reason to refuse the model.
        if self.depth + 2 >= MAX_DEPTH {
            return Ok(LocId::default());
        }
        Ok(if let Item::Loc(loc) = self.item(stream, index, false)? { loc } else { LocId::default() })
    }

    /// A type as an attribute, the only form that a function's type has.
    pub fn type_attr(&mut self, stream: &mut Stream) -> Result<Attr> {
        let index = stream.varint()?;
        Ok(if let Item::Attr(attr) = self.item(stream, index, true)? { attr } else { Attr::Unit })
    }

    pub fn type_at(&mut self, stream: &Stream, index: u64) -> Result<Type> {
        Ok(match self.item(stream, index, true)? {
            Item::Attr(Attr::Type(ty)) => ty,
            _ => Type::Opaque("!builtin.function".into()),
        })
    }

    pub fn ty(&mut self, stream: &mut Stream) -> Result<Type> {
        let index = stream.varint()?;
        self.type_at(stream, index)
    }

    pub fn string(&mut self, stream: &mut Stream) -> Result<Arc<str>> {
        stream.entry(&self.file.strings).cloned()
    }

    /// An attribute that is a string.
    pub fn name(&mut self, stream: &mut Stream) -> Result<Arc<str>> {
        if let Attr::Text(name) = self.attr(stream)? {
            Ok(name)
        } else {
            Err(stream.error("a name is not a string"))
        }
    }

    pub fn array(&mut self, stream: &mut Stream) -> Result<Attr> {
        stream.list(|stream| self.attr(stream)).map(Attr::List)
    }

    pub fn dict(&mut self, stream: &mut Stream) -> Result<Attr> {
        Ok(Attr::Dict(Attrs(stream.list(|stream| Ok((self.name(stream)?, self.attr(stream)?)))?)))
    }

    /// An integer or a float, after its type. `None` for a type that cannot be computed with.
    pub fn number(&mut self, stream: &mut Stream) -> Result<Option<Attr>> {
        let ty = self.ty(stream)?;
        let Some(elem) = elem_of(&ty).or((ty == Type::Opaque("index".into())).then_some(Elem::I64)) else {
            return Ok(None);
        };
        let bits = if elem.size() == 1 { stream.byte()?.into() } else { stream.signed()? as u64 };
        Ok(Some(scalar_attr(elem, bits)))
    }

    pub fn tensor_type(&mut self, stream: &mut Stream) -> Result<Type> {
        let dims = stream.list(|stream| {
            stream.signed().map(|size| if size == i64::MIN { Dim::UNKNOWN } else { size.into() })
        })?;
        if dims.len() > MAX_RANK {
            return Err(stream.error(&format!("a tensor has more than {MAX_RANK} axes")));
        }
        let ty = self.ty(stream)?;
        Ok(match tensor_of(&ty, &dims).map_err(|error| error.at(stream.place()))? {
            Some(tensor) => tensor.into(),
            None => Type::Opaque(
                format!("tensor<{}{ty}>", dims.iter().map(|dim| format!("{dim}x")).collect::<String>())
                    .into(),
            ),
        })
    }

    pub fn tuple_type(&mut self, stream: &mut Stream) -> Result<Attr> {
        Ok(Attr::Type(Type::Tuple(stream.list(|stream| self.ty(stream))?.into())))
    }

    pub fn function_type(&mut self, stream: &mut Stream) -> Result<Attr> {
        Ok(function_type(stream.list(|stream| self.ty(stream))?, stream.list(|stream| self.ty(stream))?))
    }
}

pub fn scalar_attr(elem: Elem, bits: u64) -> Attr {
    match Scalar::from_bits(elem, bits) {
        Scalar::Int(value) if elem == Elem::Bool => Attr::Bool(value != 0),
        Scalar::Int(value) => Attr::Int(value as i64),
        value => Attr::Float(Real(value.to_f64())),
    }
}
