//! A JSON header, then the data of each array.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use stepdown_ir::{Elem, Error, Result, Source, Weight};

const MAX_HEADER: u64 = 100_000_000;

#[derive(Deserialize)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: (u64, u64),
}

pub fn is_safetensors(start: &[u8]) -> bool {
    matches!(start, [_, _, _, _, 0, 0, 0, 0, b'{', b'"' | b'}' | b' ' | b'\n', ..])
}

pub fn read(source: Arc<dyn Source>) -> Result<Vec<(String, Weight)>> {
    let mut length = [0; 8];
    source.read_at(0, &mut length)?;
    let length = u64::from_le_bytes(length);
    if length > MAX_HEADER.min(source.size() - 8) {
        return Err(Error::input("its header passes the end of the file"));
    }
    let mut header = vec![0; length as usize];
    source.read_at(8, &mut header)?;
    let damaged = |error: serde_json::Error| Error::input(format!("its header is damaged: {error}"));
    let mut entries: BTreeMap<String, serde_json::Value> =
        serde_json::from_slice(&header).map_err(damaged)?;
    entries.remove("__metadata__");
    let array = |(name, entry): (String, serde_json::Value)| {
        let Entry { dtype, shape, data_offsets: (start, end) } =
            serde_json::from_value(entry).map_err(damaged)?;
        let elem = Elem::ALL.into_iter().find(|elem| format!("{elem:?}").eq_ignore_ascii_case(&dtype));
        let elem = elem.ok_or_else(|| {
            Error::input(format!("`{name}` has the type {dtype}, which cannot be computed with"))
        })?;
        let bytes = start.saturating_add(8 + length)..end.saturating_add(8 + length);
        Ok((name, super::stored(elem, shape, source.clone(), bytes)?))
    };
    entries.into_iter().map(array).collect()
}
