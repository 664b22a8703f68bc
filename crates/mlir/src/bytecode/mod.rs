//! The reader of MLIR bytecode, which is how StableHLO's portable artifacts (VHLO) are stored too.

mod builtin;
mod entries;
mod file;
mod hlo;
mod ops;
mod stream;

use crate::syntax::{Expansion, Module, ValueId};
use entries::Item;
use file::File;
use std::ops::Range;
use std::sync::Arc;
use stepdown_ir::{Result, Source};
use stream::Stream;

pub const MAGIC: &[u8] = b"ML\xefR";

struct Decoder<'f> {
    file: &'f File,
    /// One blob for each distinct set of an op's own attributes.
    properties: Vec<Stream<'f>>,
    /// The entries that have been decoded.
    items: Vec<Option<Item>>,
    /// What each value number stands for in the current region.
    numbers: Vec<ValueId>,
    depth: usize,
    expansion: Expansion,
    module: Module,
}

/// Reads the bytecode that fills `range` of `source`.
pub fn parse(source: Arc<dyn Source>, range: Range<u64>) -> Result<Module> {
    let file = File::open(source, range)?;
    let mut properties = file.properties.stream();
    let mut decoder = Decoder {
        file: &file,
        properties: if properties.bytes.is_empty() { Vec::new() } else { properties.list(Stream::blob)? },
        items: vec![None; file.entries.len()],
        numbers: Vec::new(),
        depth: 0,
        expansion: Expansion::for_bytes(file.loaded_size()),
        module: Module::default(),
    };
    decoder.module.ops = decoder.block(&mut file.ir.stream(), &mut (0..0))?.ops;
    Ok(decoder.module)
}
