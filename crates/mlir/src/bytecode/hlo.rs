//! The encodings of VHLO, StableHLO and Shardy. Each gives `None` for a code that does not matter here.

use super::Decoder;
use super::entries::{integers, named_type};
use super::stream::Stream;
use crate::text::attrs::CONV_LAYOUT;
use stepdown_ir::{Attr, Attrs, Result, Type};

const DIRECTIONS: &[&str] = &["EQ", "NE", "GE", "GT", "LE", "LT"];
const COMPARE_TYPES: &[&str] = &["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"];
const FFT_TYPES: &[&str] = &["FFT", "IFFT", "RFFT", "IRFFT"];
const PRECISIONS: &[&str] = &["DEFAULT", "HIGH", "HIGHEST"];
const ALGORITHMS: &[&str] = &["DEFAULT", "THREE_FRY", "PHILOX"];
const DISTRIBUTIONS: &[&str] = &["INVALID", "UNIFORM", "NORMAL"];
const TRANSPOSES: &[&str] = &["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"];

/// By code; empty where a type has fields.
#[rustfmt::skip]
const VHLO_TYPES: &[&str] = &[
    "i1", "", "bf16", "f16", "f32", "f64", "f8E4M3FN", "f8E5M2", "", "index",
    "i4", "i8", "i16", "i32", "i64", "ui4", "ui8", "ui16", "ui32", "ui64",
    "", "", "!stablehlo.token", "", "", "", "!shape.witness", "f8E4M3FNUZ", "f8E5M2FNUZ", "f8E4M3B11FNUZ",
    "", "i2", "ui2", "none", "tf32", "f8E4M3", "f8E3M4", "f4E2M1FN", "f6E2M3FN", "f6E3M2FN",
    "f8E8M0FNU",
];

fn keyword(stream: &mut Stream, cases: &[&str]) -> Result<Attr> {
    Ok(Attr::Keyword((*stream.entry(cases)?).into()))
}

impl Decoder<'_> {
    pub fn vhlo_attr(&mut self, code: u64, stream: &mut Stream) -> Result<Option<Attr>> {
        Ok(Some(match code {
            1 => self.array(stream)?,
            2 => Attr::Bool(stream.varint()? != 0),
            3 => keyword(stream, DIRECTIONS)?,
            4 => keyword(stream, COMPARE_TYPES)?,
            5 => Attr::Int(stream.varint()? as i64),
            6 => self.dict(stream)?,
            7 => keyword(stream, FFT_TYPES)?,
            8 | 9 => return self.number(stream),
            11 => keyword(stream, PRECISIONS)?,
            12 => keyword(stream, ALGORITHMS)?,
            13 => keyword(stream, DISTRIBUTIONS)?,
            14 => Attr::Text(self.string(stream)?),
            16 => keyword(stream, TRANSPOSES)?,
            17 => self.type_attr(stream)?,
            _ => return Ok(None),
        }))
    }

    pub fn vhlo_type(&mut self, code: u64, stream: &mut Stream) -> Result<Option<Attr>> {
        Ok(Some(match code {
            1 => named_type(format!("complex<{}>", self.ty(stream)?)),
            8 => self.function_type(stream)?,
            20 => Attr::Type(self.tensor_type(stream)?),
            21 => Attr::Type(stream.varint().and_then(|_encoding| self.tensor_type(stream))?),
            23 => self.tuple_type(stream)?,
            24 | 30 => self.quantized_type(code == 30, stream)?,
            41 => named_type(self.tensor_type(stream)?.to_string().replacen("tensor", "memref", 1)),
            42 => named_type(format!(
                "!stablehlo.future<{}>",
                Type::list(&stream.list(|stream| self.ty(stream))?)
            )),
            25 => named_type(format!("tensor<*x{}>", self.ty(stream)?)),
            _ => return Ok(stream.pick(VHLO_TYPES, code).ok().map(|&name| named_type(name))),
        }))
    }

    fn quantized_type(&mut self, is_per_axis: bool, stream: &mut Stream) -> Result<Attr> {
        let (flags, storage, expressed) = (stream.varint()?, self.ty(stream)?, self.ty(stream)?);
        let scale = |stream: &mut Stream| stream.signed().map(|bits| f64::from_bits(bits as u64));
        let (parameters, min, max);
        if is_per_axis {
            let axis = stream.varint()?;
            (min, max) = (stream.signed()?, stream.signed()?);
            let pairs = stream.list(scale)?.into_iter().zip(stream.list(Stream::signed)?);
            let pairs: Vec<String> = pairs.map(|(scale, zero)| format!("{scale:?}:{zero}")).collect();
            parameters = format!(":{axis}, {{{}}}", pairs.join(","));
        } else {
            parameters = format!(", {:?}:{}", scale(stream)?, stream.signed()?);
            (min, max) = (stream.signed()?, stream.signed()?);
        }
        let (sign, storage) = (if flags & 1 == 1 { 'i' } else { 'u' }, storage.to_string());
        let bits = storage.trim_start_matches(['u', 'i']);
        Ok(named_type(format!("!quant.uniform<{sign}{bits}<{min}:{max}>:{expressed}{parameters}>")))
    }

    /// Only meshes matter: they say whether there is more than one device.
    pub fn sdy_attr(&mut self, code: u64, stream: &mut Stream) -> Result<Option<Attr>> {
        const AXIS: u64 = 1;
        const MESH: u64 = 2;
        Ok(Some(match code {
            AXIS => Attr::Dict(Attrs(vec![(self.string(stream)?, Attr::Int(stream.signed()?))])),
            MESH => {
                let axes = stream.list(|stream| self.attr(stream))?.into_iter();
                let entries = |axis: Attr| if let Attr::Dict(axis) = axis { axis.0 } else { Vec::new() };
                Attr::Dict(Attrs(axes.flat_map(entries).collect()))
            }
            _ => return Ok(None),
        }))
    }
}

pub fn stablehlo_attr(code: u64, stream: &mut Stream) -> Result<Option<Attr>> {
    Ok(Some(match code {
        2 => keyword(stream, DIRECTIONS)?,
        3 => keyword(stream, COMPARE_TYPES)?,
        4 => {
            let mut attrs = Attrs::default();
            for (operand, letters) in CONV_LAYOUT {
                for (_, role) in letters {
                    attrs.push(format!("{operand}_{role}_dimension"), Attr::Int(stream.signed()?));
                }
                attrs.push(format!("{operand}_spatial_dimensions"), integers(stream)?);
            }
            Attr::Dict(attrs)
        }
        5 => {
            let names = ["lhs_batching", "rhs_batching", "lhs_contracting", "rhs_contracting"];
            let field = |name| Ok((format!("{name}_dimensions").into(), integers(stream)?));
            Attr::Dict(Attrs(names.into_iter().map(field).collect::<Result<_>>()?))
        }
        6 => keyword(stream, FFT_TYPES)?,
        7 => index_dimensions(
            stream,
            [
                "offset_dims",
                "collapsed_slice_dims",
                "operand_batching_dims",
                "start_indices_batching_dims",
                "start_index_map",
            ],
        )?,
        8 => keyword(stream, PRECISIONS)?,
        9 => keyword(stream, ALGORITHMS)?,
        10 => keyword(stream, DISTRIBUTIONS)?,
        11 => index_dimensions(
            stream,
            [
                "update_window_dims",
                "inserted_window_dims",
                "input_batching_dims",
                "scatter_indices_batching_dims",
                "scatter_dims_to_operand_dims",
            ],
        )?,
        12 => keyword(stream, TRANSPOSES)?,
        _ => return Ok(None),
    }))
}

/// Of a gather or a scatter: five lists, or three before batching dimensions existed, then one axis.
fn index_dimensions(stream: &mut Stream, names: [&str; 5]) -> Result<Attr> {
    let mut lists = Vec::new();
    while stream.bytes.len() > 1 {
        lists.push(integers(stream)?);
    }
    let names = match lists.len() {
        3 => &[names[0], names[1], names[4]][..],
        5 => &names,
        _ => return Err(stream.error("the dimension numbers have an unknown layout")),
    };
    let mut attrs = Attrs(names.iter().map(|&name| name.into()).zip(lists).collect());
    attrs.push("index_vector_dim", Attr::Int(stream.signed()?));
    Ok(Attr::Dict(attrs))
}
