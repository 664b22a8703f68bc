//! Files that stay on the JavaScript side, and are read by range.

use js_sys::Uint8Array;
use std::collections::{HashMap, VecDeque};
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use stepdown::ir::Source;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

#[wasm_bindgen]
extern "C" {
    /// A `Blob`, which only a worker can read synchronously, or `{ size, read(offset, into) }`.
    #[wasm_bindgen(typescript_type = "Blob | { size: number; read(offset: number, into: Uint8Array): void }")]
    pub type Readable;

    #[wasm_bindgen(method, getter)]
    fn size(this: &Readable) -> f64;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Readable, offset: f64, into: &mut [u8]) -> Result<(), JsValue>;
}

/// A read from a blob costs a millisecond however small it is, and is slow even when it is large. So it
/// is read in blocks, which are kept: writing and checking both pass over every weight.
const BLOCK: u64 = 1 << 17;
const LONGEST_RUN: u64 = (16 << 20) / BLOCK;
const CACHED_BLOCKS: usize = (768 << 20) / BLOCK as usize;

pub fn open(readable: Readable) -> Arc<dyn Source> {
    match readable.dyn_into::<Blob>() {
        Ok(blob) => Arc::new(BlobSource { size: blob.size() as u64, blob, cache: Mutex::default() }),
        Err(readable) => Arc::new(CallbackSource { size: readable.size() as u64, readable }),
    }
}

fn unreadable(error: JsValue) -> io::Error {
    let reason = error.unchecked_into::<js_sys::Object>().to_string();
    io::Error::other(format!(
        "cannot read the file; was it changed or moved, or is it past the 2 GB that a private window holds? ({reason})"
    ))
}

fn check_range(size: u64, offset: u64, length: usize) -> io::Result<()> {
    let fits = offset.checked_add(length as u64).is_some_and(|end| end <= size);
    fits.then_some(()).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}

struct CallbackSource {
    readable: Readable,
    size: u64,
}

impl Source for CallbackSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        check_range(self.size, offset, buffer.len())?;
        self.readable.read(offset as f64, buffer).map_err(unreadable)
    }
}

struct BlobSource {
    blob: Blob,
    size: u64,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// By their numbers. They are in JavaScript's memory.
    blocks: HashMap<u64, Uint8Array>,
    oldest_first: VecDeque<u64>,
    /// The blocks that were fetched last.
    last: Range<u64>,
}

impl BlobSource {
    /// Fetches block `first`, and those after it that are missing, up to `end` or as far as a scan will go.
    fn fetch(&self, cache: &mut Cache, first: u64, end: u64) -> io::Result<()> {
        let ahead = if first == cache.last.end { 2 * (cache.last.end - cache.last.start) } else { 0 };
        let end = end.max(first + ahead).min(first + LONGEST_RUN).min(self.size.div_ceil(BLOCK));
        let run = first..(first..end).find(|number| cache.blocks.contains_key(number)).unwrap_or(end);
        let range = self.blob.slice_with_f64_and_f64((run.start * BLOCK) as f64, (run.end * BLOCK) as f64);
        let bytes = range
            .and_then(|range| FileReaderSync::new()?.read_as_array_buffer(&range))
            .map_err(unreadable)?;
        let bytes = Uint8Array::new(&bytes);
        for number in run.clone() {
            let start = ((number - first) * BLOCK) as u32;
            cache.blocks.insert(number, bytes.subarray(start, start + BLOCK as u32));
            cache.oldest_first.push_back(number);
        }
        for number in cache.oldest_first.drain(..cache.blocks.len().saturating_sub(CACHED_BLOCKS)) {
            cache.blocks.remove(&number);
        }
        cache.last = run;
        Ok(())
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        check_range(self.size, offset, buffer.len())?;
        let mut cache = self.cache.lock().expect("a panic ends the module");
        while !buffer.is_empty() {
            let (number, skip) = (offset / BLOCK, (offset % BLOCK) as u32);
            if !cache.blocks.contains_key(&number) {
                self.fetch(&mut cache, number, (offset + buffer.len() as u64).div_ceil(BLOCK))?;
            }
            let (part, rest) = buffer.split_at_mut(buffer.len().min(BLOCK as usize - skip as usize));
            let bytes = cache.blocks[&number].subarray(skip, skip + part.len() as u32);
            if bytes.length() as usize != part.len() {
                return Err(io::Error::other("the file has become shorter"));
            }
            bytes.copy_to(part);
            (offset, buffer) = (offset + part.len() as u64, rest);
        }
        Ok(())
    }
}
