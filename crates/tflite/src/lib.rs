//! Reads and writes `.tflite` files, and knows what LiteRT's kernels support.

mod archive;
mod carried;
pub mod quantized;
mod read;
pub mod runtimes;
mod schema;
pub mod support;
mod write;

pub use carried::{is_hybrid_layer, is_writable, operator_version};
pub use read::{is_tflite, read};
pub use write::{Layout, port_names, signature_key, write};
