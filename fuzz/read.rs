//! Gives any bytes to the readers. The format is told from the content, so the seeds choose the reader.

#![no_main]

use std::sync::Arc;
use stepdown::{Arrays, Model, eval, mlir};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Arc::new(bytes.to_vec());
    if let Ok(model) = Model::open(source.clone()) {
        mlir::print(model.graph().source(), &mlir::Style::default());
    }
    for (_, array) in Arrays::read(source).unwrap_or_default().0 {
        _ = eval::load(&array);
    }
});
