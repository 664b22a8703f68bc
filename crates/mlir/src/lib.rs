//! Reads MLIR text, MLIR bytecode and JAX's `Exported`, and prints graphs as text.
//!
//! Each container is decoded into one syntax tree, which `build` turns into a graph. Nothing is
//! lowered here: other spellings of an op become the op table's, and the rest stays opaque.

mod build;
mod dense;
mod dims;
mod location;
mod print;
mod syntax;
mod text;

pub use dims::parse_dim;
pub use print::{Change, Line, Style, diff, lines, print, print_attr, print_diff, print_op};
pub use text::{Section, read_sections};

use std::sync::Arc;
use stepdown_ir::{Graph, Result, Source};

pub fn read(source: Arc<dyn Source>) -> Result<Graph> {
    build::graph(text::parse(source)?)
}

pub fn read_text(text: &str) -> Result<Graph> {
    read(Arc::new(text.as_bytes().to_vec()))
}
