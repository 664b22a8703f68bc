//! A text file without its long hex strings, which stay behind in the source.

use crate::dense::Data;
use memchr::{memchr_iter, memchr2, memmem};
use std::ops::Range;
use std::sync::Arc;
use stepdown_ir::{Encoding, Error, INLINE_BYTES, Place, Result, Source};

/// Long enough to amortise a read in a browser; natively, short enough to stay in the cache.
const CHUNK: usize = if cfg!(target_family = "wasm") { 1 << 23 } else { 1 << 18 };
const OPENING: &[u8] = b"\"0x";

/// Digits that were left out before position `at` of the text.
struct Gap {
    at: usize,
    digits: Range<u64>,
}

pub struct Skeleton {
    pub text: Vec<u8>,
    source: Arc<dyn Source>,
    gaps: Vec<Gap>,
    line_starts: Vec<usize>,
}

impl Skeleton {
    pub fn scan(source: Arc<dyn Source>) -> Result<Skeleton> {
        let (mut text, mut gaps) = (Vec::new(), Vec::new());
        let mut buffer = vec![0; source.size().min(CHUNK as u64) as usize];
        let finder = memmem::Finder::new(OPENING);
        let mut open: Option<Gap> = None;
        let mut offset = 0;
        while offset < source.size() {
            let chunk = &mut buffer[..(source.size() - offset).min(CHUNK as u64) as usize];
            source.read_at(offset, chunk)?;
            // An opening quote is never parted from its `0x`.
            let is_last = offset + chunk.len() as u64 == source.size();
            let held = (1..OPENING.len()).find(|&length| !is_last && chunk.ends_with(&OPENING[..length]));
            let mut rest = &chunk[..chunk.len() - held.unwrap_or(0)];
            while !rest.is_empty() {
                let length = match &mut open {
                    None => {
                        let start = finder.find(rest).map(|found| found + OPENING.len());
                        let length = start.unwrap_or(rest.len());
                        text.try_reserve(length)
                            .map_err(|_| Error::input("the text does not fit in memory"))?;
                        text.extend_from_slice(&rest[..length]);
                        let first = offset + length as u64;
                        open = start.map(|_| Gap { at: text.len(), digits: first..first });
                        length
                    }
                    Some(gap) => {
                        let end = memchr2(b'"', b'\n', rest);
                        let length = end.unwrap_or(rest.len());
                        gap.digits.end += length as u64;
                        if gap.is_long() {
                            text.truncate(gap.at);
                        } else {
                            text.extend_from_slice(&rest[..length]);
                        }
                        if end.is_some() {
                            gaps.extend(open.take().filter(Gap::is_long));
                        }
                        length
                    }
                };
                rest = &rest[length..];
                offset += length as u64;
            }
        }
        gaps.extend(open.filter(Gap::is_long));
        let line_starts = memchr_iter(b'\n', &text).map(|end| end + 1);
        let line_starts = std::iter::once(start_of(&text)).chain(line_starts).collect();
        Ok(Skeleton { text, source, gaps, line_starts })
    }

    /// Where the text begins, after any byte order mark.
    pub fn start(&self) -> usize {
        self.line_starts[0]
    }

    fn file_offset(&self, position: usize) -> u64 {
        let before = &self.gaps[..self.gaps.partition_point(|gap| gap.at <= position)];
        before.last().map_or(position as u64, |gap| gap.digits.end + (position - gap.at) as u64)
    }

    pub fn place(&self, position: usize) -> Place {
        let line = self.line_starts.partition_point(|&start| start <= position).max(1);
        let offset = self.file_offset(position);
        let column = offset.saturating_sub(self.file_offset(self.line_starts[line - 1])) + 1;
        Place::Text { line: line as u32, column: column.try_into().unwrap_or(u32::MAX), offset }
    }

    /// The bytes of the hex string whose digits are at `digits`, after the first `skip` of them.
    pub fn hex_data(&self, digits: Range<usize>, skip: usize) -> Option<Data> {
        let Ok(index) = self.gaps.binary_search_by_key(&digits.start, |gap| gap.at) else {
            return const_hex::decode(self.text[digits].get(2 * skip..)?).ok().map(Data::Inline);
        };
        let digits = &self.gaps[index].digits;
        let offset = digits.start + 2 * skip as u64;
        let (source, length) = (self.source.clone(), digits.end - offset);
        length.is_multiple_of(2).then_some(Data::Stored {
            source,
            offset,
            size: length / 2,
            encoding: Encoding::Hex,
        })
    }
}

impl Gap {
    fn is_long(&self) -> bool {
        self.digits.end - self.digits.start > 2 * INLINE_BYTES
    }
}

fn start_of(text: &[u8]) -> usize {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    if text.starts_with(MARK) { MARK.len() } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_hex_strings_wherever_a_chunk_ends() {
        let digits = "AB".repeat(INLINE_BYTES as usize + 1);
        for before in (CHUNK - 4..CHUNK + 1).chain(CHUNK - digits.len() - 6..CHUNK - digits.len()) {
            let file = format!("{}\"0x{digits}\" \"0x12\"\nend", " ".repeat(before));
            let skeleton = Skeleton::scan(Arc::new(file.clone().into_bytes())).unwrap();
            assert_eq!(&skeleton.text[before..], b"\"0x\" \"0x12\"\nend");
            let Some(Data::Stored { offset, size, .. }) = skeleton.hex_data(before + 3..before + 3, 0) else {
                panic!("the long string is not stored");
            };
            assert_eq!((offset, size), (before as u64 + 3, INLINE_BYTES + 1));
            let end = Place::Text { line: 2, column: 1, offset: file.len() as u64 - 3 };
            assert_eq!(skeleton.place(skeleton.text.len() - 3), end);
        }
    }
}
