//! An operator's options as attributes.

use crate::schema::{self, Field, Kind};
use stepdown_flat::Table;
use stepdown_ir::{Attr, Elem, Real, Result, Scalar, Tensor, Weight};

pub fn vector(table: Table, slot: u16, elem: Elem) -> Result<Tensor> {
    let bytes = table.bytes(slot, elem.size())?;
    let mut tensor = Tensor::zeros(elem, [bytes.len() / elem.size()]);
    tensor.data_mut().copy_from_slice(&bytes);
    Ok(tensor)
}

pub fn numbers(table: Table, slot: u16, elem: Elem) -> Result<Attr> {
    let number = |value: Scalar| match elem {
        Elem::Bool => Attr::Bool(value.to_i128() != 0),
        Elem::F32 => Attr::Float(Real(value.to_f64())),
        _ => Attr::Int(value.to_i128() as i64),
    };
    Ok(Attr::List(vector(table, slot, elem)?.scalars().map(number).collect()))
}

/// An option's value, and whether that is its default. A list or a text that is absent has no value.
pub fn option(table: Option<Table>, field: &Field) -> Result<Option<(Attr, bool)>> {
    let (slot, default) = (field.slot, i64::from(field.default));
    let stored = match table {
        Some(table) if table.has(slot)? => Some(table),
        _ => None,
    };
    let value = match (stored, field.kind) {
        (None, Kind::List(_) | Kind::Subgraphs | Kind::Bytes | Kind::Text) => return Ok(None),
        (None, _) => default,
        (Some(table), Kind::List(elem)) => return Ok(Some((numbers(table, slot, elem)?, false))),
        (Some(table), Kind::Subgraphs) => return Ok(Some((numbers(table, slot, Elem::I32)?, false))),
        (Some(table), Kind::Bytes) => {
            let bytes = vector(table, slot, Elem::U8)?;
            return Ok((!bytes.is_empty()).then(|| (Attr::Tensor(Weight::dense(bytes)), false)));
        }
        (Some(table), Kind::Text) => {
            return Ok(table.text(slot)?.map(|text| (Attr::Text(text.into()), false)));
        }
        (Some(table), kind) => match kind.width() {
            1 => table.scalar_or_zero::<i8>(slot)?.into(),
            4 => table.scalar_or_zero::<i32>(slot)?.into(),
            _ => table.scalar_or_zero(slot)?,
        },
    };
    let attr = match field.kind {
        Kind::Bool => Some(Attr::Bool(value != 0)),
        Kind::F32 => Some(Attr::Float(Real(f32::from_bits(value as u32).into()))),
        Kind::Elem => schema::elem_of(value as i8).map(|elem| Attr::Text(elem.name().into())),
        Kind::Enum(name) => schema::case_name(name, value as i32).map(|case| Attr::Keyword(case.into())),
        _ => None,
    };
    Ok(Some((attr.unwrap_or(Attr::Int(value)), value == default)))
}
