//! Reads MLIR text, MLIR bytecode and JAX's `Exported`, and prints graphs as text.
//!
//! Each container is decoded into one syntax tree, which `build` turns into a graph. Nothing is
//! lowered here: other spellings of an op become the op table's, and the rest stays opaque.

mod build;
mod bytecode;
mod dense;
mod dims;
mod jax;
mod location;
mod print;
mod quant;
mod syntax;
mod text;

pub use dims::parse_dim;
pub use print::{
    Change, Line, Style, diff, lines, print, print_attr, print_diff, print_generic, print_op, write_whole,
};

use std::sync::Arc;
use stepdown_ir::{Graph, Result, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Text,
    Bytecode,
    JaxExported,
}

impl Container {
    /// Tells the container from the first bytes of a file. Whatever is no other is taken for text.
    pub fn of(start: &[u8]) -> Container {
        match start {
            _ if start.starts_with(bytecode::MAGIC) => Container::Bytecode,
            _ if jax::is_exported(start) => Container::JaxExported,
            _ => Container::Text,
        }
    }
}

pub fn read(source: Arc<dyn Source>) -> Result<Graph> {
    let size = source.size();
    let mut start = vec![0; size.min(8) as usize];
    source.read_at(0, &mut start)?;
    let mut module = match Container::of(&start) {
        Container::Text => text::parse(source)?,
        Container::Bytecode => bytecode::parse(source, 0..size)?,
        Container::JaxExported => return build::graph(jax::parse_exported(source)?),
    };
    jax::apply_convention(&mut module, 0);
    build::graph(module)
}

/// Reads the bytecode in `range` of `source`, as it runs on the platform of this index among those it is for.
pub fn read_embedded(source: Arc<dyn Source>, range: std::ops::Range<u64>, platform: usize) -> Result<Graph> {
    let mut module = bytecode::parse(source, range)?;
    jax::apply_convention(&mut module, platform);
    build::graph(module)
}

pub fn read_text(text: &str) -> Result<Graph> {
    read(Arc::new(text.as_bytes().to_vec()))
}
