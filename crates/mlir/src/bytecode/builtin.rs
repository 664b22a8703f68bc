//! The encodings of MLIR's builtin dialect. Each method gives `None` for a code it does not know.

use super::Decoder;
use super::entries::{named_type, scalar_attr};
use super::stream::Stream;
use crate::dense;
use crate::location::{Loc, LocId};
use crate::text::elem_of;
use stepdown_ir::{Attr, Result, SourceLine};

impl Decoder<'_> {
    pub fn builtin_location(&mut self, code: u64, stream: &mut Stream) -> Result<Option<LocId>> {
        let loc = match code {
            10 => Loc::CallSite(self.location(stream)?, self.location(stream)?),
            11 | 22 => {
                let file = self.name(stream)?;
                let numbers = if code == 11 {
                    vec![stream.varint()?, stream.varint()?]
                } else {
                    stream.list(Stream::varint)?
                };
                let number = |index: usize| numbers.get(index).map_or(0, |&number| number as u32);
                Loc::File(SourceLine { file, line: number(0), column: number(1) })
            }
            12 | 13 => Loc::Fused(stream.list(|stream| self.location(stream))?),
            14 => Loc::Named(self.name(stream)?, self.location(stream)?),
            15 => return Ok(Some(LocId::default())),
            _ => return Ok(None),
        };
        Ok(Some(self.module.locations.add(loc)))
    }

    pub fn builtin_attr(&mut self, code: u64, stream: &mut Stream) -> Result<Option<Attr>> {
        Ok(Some(match code {
            0 => self.array(stream)?,
            1 => self.dict(stream)?,
            2 | 3 => Attr::Text(self.string(stream)?),
            4 => Attr::Symbol(self.name(stream)?),
            5 => {
                let root = Attr::Symbol(self.name(stream)?);
                stream.list(|stream| self.attr(stream))?.pop().unwrap_or(root)
            }
            6 => self.type_attr(stream)?,
            7 => Attr::Unit,
            8 | 9 => return self.number(stream),
            16 => dense::attr(&self.ty(stream)?, stream.entry(&self.file.resources)?.clone())?,
            17 => {
                let (ty, _count, data) = (self.ty(stream)?, stream.varint()?, stream.blob()?);
                let Some(elem) = elem_of(&ty) else { return Ok(None) };
                let bits = |item: &[u8]| item.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                Attr::List(
                    data.bytes.chunks_exact(elem.size()).map(|item| scalar_attr(elem, bits(item))).collect(),
                )
            }
            _ => return Ok(None),
        }))
    }

    pub fn builtin_type(&mut self, code: u64, stream: &mut Stream) -> Result<Option<Attr>> {
        Ok(Some(match code {
            0 => {
                let kind = stream.varint()?;
                named_type(format!("{}{}", if kind & 3 == 2 { "ui" } else { "i" }, kind >> 2))
            }
            1 => named_type("index"),
            2 => self.function_type(stream)?,
            3..=8 => named_type(["bf16", "f16", "f32", "f64", "f80", "f128"][code as usize - 3]),
            9 => named_type(format!("complex<{}>", self.ty(stream)?)),
            12 => named_type("none"),
            13 => Attr::Type(self.tensor_type(stream)?),
            14 => Attr::Type(stream.varint().and_then(|_encoding| self.tensor_type(stream))?),
            15 => self.tuple_type(stream)?,
            18 => named_type(format!("tensor<*x{}>", self.ty(stream)?)),
            _ => return Ok(None),
        }))
    }
}
