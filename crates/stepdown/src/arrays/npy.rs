//! NumPy's format for one array.

use std::sync::Arc;
use stepdown_ir::ops::Transpose;
use stepdown_ir::{Elem, Error, Recipe, Result, Source, Tensor, Weight};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy has no bf16 of its own, and saves that of `ml_dtypes` as two bytes of nothing.
fn code(elem: Elem) -> String {
    let kind = match elem {
        Elem::Bool => 'b',
        Elem::BF16 => 'V',
        Elem::C64 => 'c',
        _ if elem.is_float() => 'f',
        _ if elem.is_signed() => 'i',
        _ => 'u',
    };
    format!("{kind}{}", elem.size())
}

/// What follows `'key':` in the header, which is a Python dictionary.
fn field<'h>(header: &'h str, key: &str) -> Option<&'h str> {
    Some(header.split_once(&format!("'{key}':"))?.1.trim_start())
}

pub fn read(source: Arc<dyn Source>) -> Result<Weight> {
    const MAX_HEADER: u64 = 4096;
    let start = source.first(MAX_HEADER)?;
    let damaged = || Error::input("an array's header is damaged");
    let (first, length) = match start.strip_prefix(MAGIC).ok_or_else(damaged)? {
        [1, _, a, b, ..] => (10, u32::from_le_bytes([*a, *b, 0, 0])),
        [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([*a, *b, *c, *d])),
        _ => return Err(damaged()),
    };
    let header = String::from_utf8_lossy(start[first..].get(..length as usize).ok_or_else(damaged)?);

    let descr = field(&header, "descr").and_then(|rest| rest.split('\'').nth(1)).ok_or_else(damaged)?;
    let elem = Elem::ALL.into_iter().find(|&elem| descr.get(1..) == Some(&code(elem)));
    let elem = elem.ok_or_else(|| {
        Error::input(format!("an array has the NumPy type `{descr}`"))
            .help("save plain arrays of numbers, one for each name")
    })?;
    let sizes = field(&header, "shape")
        .and_then(|rest| rest.strip_prefix('(')?.split_once(')'))
        .ok_or_else(damaged)?
        .0;
    let sizes = sizes.split(',').map(str::trim).filter(|size| !size.is_empty());
    let mut shape: Vec<usize> =
        sizes.map(|size| size.parse().map_err(|_| damaged())).collect::<Result<_>>()?;
    let is_fortran = field(&header, "fortran_order").ok_or_else(damaged)?.starts_with("True");

    let logical = shape.clone();
    if is_fortran {
        shape.reverse();
    }
    let mut array =
        super::stored(elem, shape, source.clone(), first as u64 + u64::from(length)..source.size())?;
    if descr.starts_with('>') {
        let mut tensor = array.read()?;
        let width = if elem == Elem::C64 { 4 } else { elem.size() };
        tensor.data_mut::<u8>().chunks_exact_mut(width).for_each(<[u8]>::reverse);
        array = Weight::dense(tensor);
    }
    if is_fortran {
        let op = Transpose { permutation: (0..logical.len()).rev().collect() }.into();
        array = Weight::new(elem, logical, Recipe::Derived { op, inputs: vec![array] });
    }
    Ok(array)
}

/// What comes before the data of `tensor`.
pub fn header(tensor: &Tensor) -> Vec<u8> {
    const ALIGNMENT: usize = 64;
    let shape: String = tensor.shape().iter().map(|size| format!("{size},")).collect();
    let text = format!("{{'descr': '<{}', 'fortran_order': False, 'shape': ({shape})}}", code(tensor.elem()));
    let length = (MAGIC.len() + 4 + text.len() + 1).next_multiple_of(ALIGNMENT) - MAGIC.len() - 4;
    let padded = format!("{text:width$}\n", width = length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
