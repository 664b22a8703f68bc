//! The zip archive of associated files, such as labels, that MediaPipe and the Task library append to a model.
//!
//! Its offsets count from the start of the whole file, so they change when the model's size does.

use stepdown_ir::{Result, Source};

const END_MAGIC: &[u8] = b"PK\x05\x06";
const ENTRY_MAGIC: &[u8] = b"PK\x01\x02";
const END_BYTES: usize = 22;
const ENTRY_BYTES: usize = 46;
/// In the end record, and in an entry of the directory.
const DIRECTORY_SIZE: usize = 12;
const DIRECTORY_OFFSET: usize = 16;
const FILE_OFFSET: usize = 42;

fn number<const N: usize>(bytes: &[u8], at: usize) -> Option<usize> {
    let field: [u8; N] = *bytes.get(at..)?.first_chunk()?;
    Some(field.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
}

/// Where the end record starts. Only its comment follows it.
fn end_record(bytes: &[u8]) -> Option<usize> {
    let is_end = |&at: &usize| {
        bytes[at..].starts_with(END_MAGIC)
            && number::<2>(bytes, at + 20) == Some(bytes.len() - at - END_BYTES)
    };
    (0..=bytes.len().checked_sub(END_BYTES)?).rev().find(is_end)
}

/// The position of every offset in `bytes`, which hold at least the directory. That of the directory is last.
fn offset_fields(bytes: &[u8]) -> Option<Vec<usize>> {
    let end = end_record(bytes)?;
    let (mut at, mut fields) = (end.checked_sub(number::<4>(bytes, end + DIRECTORY_SIZE)?)?, Vec::new());
    while at < end {
        bytes[at..].starts_with(ENTRY_MAGIC).then_some(())?;
        fields.push(at + FILE_OFFSET);
        at += ENTRY_BYTES
            + [28, 30, 32].map(|field| number::<2>(bytes, at + field)).into_iter().sum::<Option<usize>>()?;
    }
    fields.push(end + DIRECTORY_OFFSET);
    (at == end).then_some(fields)
}

/// Makes the offsets of an archive right for when it starts at `position`.
pub fn move_to(bytes: &mut [u8], position: u32) {
    let Some(fields) = offset_fields(bytes) else { return };
    let offsets: Vec<u32> =
        fields.iter().filter_map(|&at| number::<4>(bytes, at)).map(|at| at as u32).collect();
    let first = offsets.iter().copied().min().unwrap_or(0);
    for (at, offset) in fields.into_iter().zip(offsets) {
        bytes[at..at + 4].copy_from_slice(&(offset - first).wrapping_add(position).to_le_bytes());
    }
}

/// The archive at the end of `source`, as a file of its own.
pub fn read(source: &dyn Source) -> Result<Option<Vec<u8>>> {
    const MAX_BYTES: u64 = 1 << 30;
    let last = |length: usize| {
        let mut bytes = vec![0; source.size().min(MAX_BYTES).min(length as u64) as usize];
        source.read_at(source.size() - bytes.len() as u64, &mut bytes).map(|()| bytes)
    };
    let tail = last(END_BYTES + usize::from(u16::MAX))?;
    let directory_length =
        |end: usize| (tail.len() - end).checked_add(number::<4>(&tail, end + DIRECTORY_SIZE)?);
    let Some(length) = end_record(&tail).and_then(directory_length) else { return Ok(None) };
    let directory = last(length)?;
    let whole_length = |fields: Vec<usize>| {
        let offsets = fields.iter().map(|&at| number::<4>(&directory, at)).collect::<Option<Vec<_>>>()?;
        length.checked_add(offsets.last()? - offsets.iter().min()?)
    };
    let Some(length) = offset_fields(&directory).and_then(whole_length) else { return Ok(None) };
    let mut bytes = last(length)?;
    move_to(&mut bytes, 0);
    Ok(bytes.starts_with(b"PK\x03\x04").then_some(bytes))
}
