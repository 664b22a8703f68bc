//! Reads ONNX models. Nothing is lowered here.
//!
//! Each node becomes an opaque op called `onnx.TYPE`, or `DOMAIN.TYPE`, with its own attributes and
//! two more: `opset`, and `absent`, the positions of optional inputs that are left out. Constants
//! become `stablehlo.constant`, and a local function is written out at each call. The types of
//! results are only what the file says, for showing; lowering works them out again.

mod graph;
mod location;
mod proto;
mod tensors;

use std::sync::Arc;
use stepdown_ir::{Graph, Result, Siblings, Source};

/// Whether a file that begins with `start` looks like a model: a small IR version, then another of its fields.
pub fn is_onnx(start: &[u8]) -> bool {
    matches!(start, [0x08, 1..=0x3f, 0x12 | 0x1a | 0x22 | 0x28 | 0x32 | 0x3a | 0x42, ..])
}

pub fn read(source: Arc<dyn Source>, siblings: Siblings) -> Result<Graph> {
    let reader = stepdown_protobuf::Reader::new(&*source, "the ONNX file");
    let files = tensors::Files::new(source.clone(), siblings);
    graph::read_model(&reader, &files)
}
