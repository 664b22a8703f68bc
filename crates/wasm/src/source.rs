//! Files that stay on the JavaScript side, and are read by range.

use std::io;
use std::sync::Arc;
use stepdown::ir::Source;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ size: number; read(offset: number, into: Uint8Array): void }")]
    pub type Readable;

    #[wasm_bindgen(method, getter)]
    fn size(this: &Readable) -> f64;

    #[wasm_bindgen(method, catch)]
    fn read(this: &Readable, offset: f64, into: &mut [u8]) -> Result<(), JsValue>;
}

pub fn open(readable: Readable) -> Arc<dyn Source> {
    Arc::new(CallbackSource { size: readable.size() as u64, readable })
}

fn unreadable(error: JsValue) -> io::Error {
    let reason = error.unchecked_into::<js_sys::Object>().to_string();
    io::Error::other(format!(
        "cannot read the file; was it changed or moved, or is it past the 2 GB that a private window holds? ({reason})"
    ))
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
        if offset.checked_add(buffer.len() as u64).is_none_or(|end| end > self.size) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.readable.read(offset as f64, buffer).map_err(unreadable)
    }
}
