//! Finding an op that computes what an earlier one does.

use crate::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use stepdown_ir::OpId;

/// Smaller constants are compared by content and never shared, which would only clutter the history.
const SHARED_BYTES: u64 = 1024;

/// The last op met with each hash.
#[derive(Default)]
pub struct SeenOps(FxHashMap<u64, OpId>);

#[derive(PartialEq, Eq, Hash)]
enum Input<'g> {
    Constant(&'g Weight),
    Computed(Value),
}

#[derive(PartialEq, Eq, Hash)]
struct Key<'g> {
    op: &'g Op,
    region: stepdown_ir::RegionId,
    inputs: Vec<Input<'g>>,
    combiner: Option<BinaryKind>,
    ty: &'g TensorType,
}

fn key(node: Node) -> Option<Key> {
    let graph = node.view;
    let weight = node.cast::<Constant>().map(|constant| &constant.op.value);
    let is_small =
        weight.is_some_and(|weight| weight.byte_size() <= SHARED_BYTES || weight.as_splat().is_some());
    (node.takes_only_tensors() && node.results().len() == 1 && node.regions().len() <= 1 && !is_small)
        .then_some(())?;
    let combiner = match node.regions().next() {
        Some(region) => Some(combiner(region)?),
        None => None,
    };
    let inputs =
        node.inputs().map(|input| graph.constant(input).map_or(Input::Computed(input), Input::Constant));
    Some(Key { op: node.op, region: node.parent().id, inputs: inputs.collect(), combiner, ty: node.ty() })
}

impl SeenOps {
    pub fn share(&mut self, node: Node) -> Outcome {
        let own = key(node).matched()?;
        let seen = self.0.entry(FxBuildHasher.hash_one(&own)).or_insert(node.id);
        let twin = node.view.node(*seen);
        if twin.id == node.id || !node.view.contains(twin.id) || key(twin) != Some(own) {
            *seen = node.id;
            return Err(Skip::NoMatch);
        }
        let edit = Edit::at(node);
        edit.replace(edit.of(twin.result()))
    }
}
