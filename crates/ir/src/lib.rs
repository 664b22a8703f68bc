//! The graph, its op table, its weights, its history and its errors.
//!
//! Invariants:
//! - Ops are immutable and never deleted. Each knows the steps that created and removed it, and a
//!   replaced value forwards to its successor, so a [`View`] reads any moment of the history.
//! - The graph changes only by committing a [`Patch`], which is one [`Step`].
//! - A region has one block, ends in `Return` and uses no outer value directly: what it needs from
//!   outside is a capture, an extra input of its op.
//! - Every op was verified when it was built.

mod attr;
mod builder;
mod commit;
mod error;
mod graph;
mod infer;
mod location;
mod node;
pub mod ops;
mod order;
mod step;
mod types;
mod view;
mod weight;
mod window;

pub use attr::{Attr, Attrs, Field, Real};
pub use builder::{Builder, MAX_ELEMENTS, MAX_INLINED_OPS, MAX_NESTING, MAX_OPS, MAX_RANK, Patch};
pub use error::{Diagnostic, Error, ErrorKind, Result, TypeError};
pub use graph::{Body, Function, Graph, OpId, RegionId, Value, channels_last_order};
pub use infer::broadcast_dims;
pub use location::{Location, Place, SourceLine};
pub use node::Node;
pub use ops::{Op, OpKind, OpTag};
pub use step::{Numerics, RuleInfo, Step};
pub use stepdown_tensor::{
    Complex, Dim, Elem, Factor, Grain, Quant, Scalar, Sorting, Source, Storage, Tensor, TensorType, Term,
};
pub use types::Type;
pub use view::{Region, View};
pub use weight::{Encoding, INLINE_BYTES, Recipe, Weight};
pub use window::Slide;

/// Opens a file that belongs to a model, by its path from the model's folder.
pub type Siblings<'a> = &'a dyn Fn(&str) -> Result<std::sync::Arc<dyn Source>>;
