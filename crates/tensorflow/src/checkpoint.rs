//! The files in a SavedModel's `variables` folder: an index, which is a LevelDB table, and raw data.

use crate::proto::bundle;
use crate::tensors::{elem_name, stored_shape};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use stepdown_ir::{Elem, Error, ErrorKind, Result, Siblings, Source, Weight};
use stepdown_protobuf::Reader;

const INDEX: &str = "`variables.index`";
const MAX_INDEX_BYTES: u64 = 1 << 28;
const FOOTER_BYTES: usize = 48;
const MAGIC: u64 = 0xdb47_7524_8b80_fb57;

fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let length = 1 + bytes.iter().take(9).position(|&byte| byte < 0x80)?;
    bytes
        .split_off(..length)?
        .iter()
        .rfold(0u64, |value, &byte| value << 7 | u64::from(byte & 0x7f))
        .try_into()
        .ok()
}

/// Calls `visit` with each key and value of the block that `handle`, an offset and a size, points at.
fn each_entry(
    table: &[u8],
    mut handle: &[u8],
    visit: &mut impl FnMut(&[u8], &[u8]) -> Option<()>,
) -> Option<()> {
    const UNCOMPRESSED: u8 = 0;
    const MAX_KEY: usize = 4096;
    let (block, after) = table.get(varint(&mut handle)?..)?.split_at_checked(varint(&mut handle)?)?;
    (*after.first()? == UNCOMPRESSED).then_some(())?;
    let (rest, restarts) = block.split_last_chunk()?;
    let mut rest =
        rest.get(..rest.len().checked_sub((u32::from_le_bytes(*restarts) as usize).checked_mul(4)?)?)?;
    let mut key = Vec::new();
    while !rest.is_empty() {
        let (shared, own, length) = (varint(&mut rest)?, varint(&mut rest)?, varint(&mut rest)?);
        key.truncate(shared.min(MAX_KEY));
        key.extend(rest.split_off(..own)?);
        visit(&key, rest.split_off(..length)?)?;
    }
    Some(())
}

fn read_table(table: &[u8]) -> Option<FxHashMap<Vec<u8>, Vec<u8>>> {
    let mut footer = table.last_chunk::<FOOTER_BYTES>()?.strip_suffix(&MAGIC.to_le_bytes())?;
    // The handle of a block that checkpoints leave empty.
    _ = (varint(&mut footer)?, varint(&mut footer)?);
    let mut entries = FxHashMap::default();
    each_entry(table, footer, &mut |_, handle| {
        each_entry(table, handle, &mut |key, value| {
            entries.insert(key.to_vec(), value.to_vec()).is_none().then_some(())
        })
    })?;
    Some(entries)
}

fn damaged(problem: String) -> Error {
    Error::input(format!("the SavedModel's variables are damaged: {problem}"))
        .help("copy or export the model again")
}

pub struct Checkpoint<'a> {
    siblings: Siblings<'a>,
    entries: FxHashMap<Vec<u8>, Vec<u8>>,
    shard_count: u64,
    shards: FxHashMap<u64, Arc<dyn Source>>,
}

fn open(siblings: Siblings, ending: &str) -> Result<Arc<dyn Source>> {
    siblings(&format!("variables/variables.{ending}")).map_err(|error| match error.kind {
        ErrorKind::Usage => error,
        _ => {
            Error::input(format!("the SavedModel is without its variables: {}", error.diagnostics[0].message))
                .help("give the whole folder, or a zip of it: `saved_model.pb` holds only the graph")
        }
    })
}

impl<'a> Checkpoint<'a> {
    pub fn open(siblings: Siblings<'a>) -> Result<Checkpoint<'a>> {
        let index = open(siblings, "index")?;
        let table = index.first(MAX_INDEX_BYTES)?;
        let entries = read_table(&table)
            .ok_or_else(|| damaged("`variables.index` is not a checkpoint's index".into()))?;
        let header = entries.get(&Vec::new()).cloned().unwrap_or_default();
        let reader = Reader::new(&header, INDEX);
        let header = reader.root()?;
        if header.number(bundle::BIG_ENDIAN).unwrap_or(0) != 0 {
            return Err(Error::unsupported("the SavedModel's variables are big-endian")
                .help("save it on a little-endian machine"));
        }
        let shard_count = header.number(bundle::SHARDS).unwrap_or(1);
        Ok(Checkpoint { siblings, entries, shard_count, shards: FxHashMap::default() })
    }

    /// None if the variable is stored in parts, or its element type is not one that can be computed with.
    pub fn weight(&mut self, key: &str) -> Result<Option<Weight>> {
        let entry =
            self.entries.get(key.as_bytes()).ok_or_else(|| damaged(format!("`{key}` is not among them")))?;
        let reader = Reader::new(entry, INDEX);
        let entry = reader.root()?;
        let number = |field| entry.number(field).unwrap_or(0);
        let (Some(elem), None) =
            (Elem::from_name(elem_name(number(bundle::ELEM))), entry.ranges(bundle::SLICES).next())
        else {
            return Ok(None);
        };
        let ((shape, count), shard) = (stored_shape(&entry, bundle::SHAPE)?, number(bundle::SHARD));
        if !self.shards.contains_key(&shard) {
            self.shards
                .insert(shard, open(self.siblings, &format!("data-{shard:05}-of-{:05}", self.shard_count))?);
        }
        let (source, offset, size) = (&self.shards[&shard], number(bundle::OFFSET), number(bundle::SIZE));
        if size != count * elem.size() as u64 || offset.saturating_add(size) > source.size() {
            return Err(damaged(format!("the data of `{key}` is cut short")));
        }
        Weight::stored(elem, shape, source.clone(), offset).map(Some)
    }
}
