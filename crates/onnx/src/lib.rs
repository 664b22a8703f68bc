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
use stepdown_ir::{Error, Graph, Place, Result, Source};

/// Opens a file that the model names, by its path from the model's folder.
pub type Siblings<'a> = &'a dyn Fn(&str) -> Result<Arc<dyn Source>>;

/// Whether a file that begins with `start` looks like a model: a small IR version, then another of its fields.
pub fn is_onnx(start: &[u8]) -> bool {
    matches!(start, [0x08, 1..=0x3f, 0x12 | 0x1a | 0x22 | 0x28 | 0x32 | 0x3a | 0x42, ..])
}

pub fn read(source: Arc<dyn Source>, siblings: Siblings) -> Result<Graph> {
    let reader = stepdown_protobuf::Reader::new(&*source);
    let files = tensors::Files::new(source.clone(), siblings);
    graph::read_model(&reader, &files).map_err(|fault| fault.0)
}

/// An error from any layer, so that `?` works on all of them.
struct Fault(Error);

type Read<T> = std::result::Result<T, Fault>;

impl From<stepdown_protobuf::Error> for Fault {
    fn from(error: stepdown_protobuf::Error) -> Fault {
        let damaged = Error::input(format!("the ONNX file is damaged: {}", error.message));
        Fault(damaged.at(Place::Byte { offset: error.offset }).help("download or export it again"))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault(error)
    }
}

impl From<stepdown_ir::TypeError> for Fault {
    fn from(error: stepdown_ir::TypeError) -> Fault {
        Fault(error.into())
    }
}

fn invalid(message: impl Into<String>, at: &stepdown_protobuf::Message) -> Fault {
    Fault(Error::input(message).at(Place::Byte { offset: at.offset }))
}
