//! Files that stay on the JavaScript side, and are read by range.

use js_sys::Uint8Array;
use std::collections::VecDeque;
use std::io;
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

/// A read from a blob costs a millisecond however small it is, so small reads come from whole blocks.
const BLOCK: u64 = 1 << 20;
const CACHED_BLOCKS: usize = 32;

pub fn open(readable: Readable) -> Arc<dyn Source> {
    match readable.dyn_into::<Blob>() {
        Ok(blob) => Arc::new(BlobSource { size: blob.size() as u64, blob, blocks: Mutex::default() }),
        Err(readable) => Arc::new(CallbackSource { size: readable.size() as u64, readable }),
    }
}

fn unreadable(error: JsValue) -> io::Error {
    let reason = error.unchecked_into::<js_sys::Object>().to_string();
    io::Error::other(format!("cannot read the file; was it changed or moved? ({reason})"))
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
    /// By their offsets, the most recently used first.
    blocks: Mutex<VecDeque<(u64, Uint8Array)>>,
}

impl BlobSource {
    fn fetch(&self, start: u64, end: u64) -> io::Result<Uint8Array> {
        let read = || {
            FileReaderSync::new()?
                .read_as_array_buffer(&self.blob.slice_with_f64_and_f64(start as f64, end as f64)?)
        };
        Ok(Uint8Array::new(&read().map_err(unreadable)?.into()))
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        check_range(self.size, offset, buffer.len())?;
        if buffer.len() as u64 >= BLOCK {
            self.fetch(offset, offset + buffer.len() as u64)?.copy_to(buffer);
            return Ok(());
        }
        let mut blocks = self.blocks.lock().expect("a panic ends the module");
        while !buffer.is_empty() {
            let start = offset - offset % BLOCK;
            let block =
                match blocks.iter().position(|block| block.0 == start).and_then(|index| blocks.remove(index))
                {
                    Some((_, block)) => block,
                    None => self.fetch(start, self.size.min(start + BLOCK))?,
                };
            let skip = (offset - start) as u32;
            let (part, rest) = buffer.split_at_mut(buffer.len().min((BLOCK - u64::from(skip)) as usize));
            block.subarray(skip, skip + part.len() as u32).copy_to(part);
            (offset, buffer) = (offset + part.len() as u64, rest);
            blocks.push_front((start, block));
            blocks.truncate(CACHED_BLOCKS);
        }
        Ok(())
    }
}
