//! The output, which JavaScript keeps.

use crate::source::{self, Readable};
use std::io::{self, Write};
use std::sync::Arc;
use stepdown::{Output, Result, Source};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ write(bytes: Uint8Array): void; readBack(): unknown }")]
    pub type Sink;

    #[wasm_bindgen(method, catch, js_name = write)]
    fn append(this: &Sink, bytes: &[u8]) -> Result<(), JsValue>;

    #[wasm_bindgen(method, js_name = readBack)]
    fn written(this: &Sink) -> Readable;
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes)
            .map_err(|_| io::Error::other("there is not enough memory for the converted model"))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for Sink {
    fn read_back(&mut self) -> Result<Arc<dyn Source>> {
        Ok(source::open(self.written()))
    }
}
