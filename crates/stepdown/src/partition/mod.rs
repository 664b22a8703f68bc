//! Parts of a model: the clusters of ops that LiteRT cannot run, and cutting at named tensors.
//!
//! Both work on the source as it is before any rewrite, so a name means the same whatever the other options.

mod clusters;
mod cut;
mod flat;

pub use clusters::{Class, Cluster, Partition};
pub use cut::cut;

use stepdown_ir::{Graph, OpId};

/// The name, for `--from` and `--to`, of the first result of the source's op that `op` comes from.
pub fn tensor_name(graph: &Graph, op: OpId) -> Option<String> {
    graph.source().entries().into_iter().find_map(|function| {
        let flat = flat::Flat::of(graph.source(), function);
        let tensor = flat.ops[flat.source_of(op)?].results.clone().next()?;
        Some(flat.tensors[tensor].name.clone())
    })
}
