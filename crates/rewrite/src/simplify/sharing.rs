//! Finding an op that computes what an earlier one does.

use crate::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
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

fn inputs(node: Node<'_>) -> impl Iterator<Item = Input<'_>> {
    node.inputs().map(move |input| node.view.constant(input).map_or(Input::Computed(input), Input::Constant))
}

/// What two equal ops have in common beside their inputs. None for an op that is never shared.
fn key(node: Node<'_>) -> Option<(&Op, stepdown_ir::RegionId, Option<BinaryKind>, &TensorType)> {
    let is_small = matches!(node.op, Op::Constant(op)
        if op.value.as_splat().is_some() || op.value.byte_size() <= SHARED_BYTES);
    (!is_small && node.takes_only_tensors() && node.results().len() == 1 && node.regions().len() <= 1)
        .then_some(())?;
    let combiner = match node.regions().next() {
        Some(region) => Some(combiner(region)?),
        None => None,
    };
    Some((node.op, node.parent().id, combiner, node.ty()))
}

impl SeenOps {
    pub fn share(&mut self, node: Node) -> Outcome {
        let (own, mut hasher) = (key(node).matched()?, FxHasher::default());
        own.hash(&mut hasher);
        inputs(node).for_each(|input| input.hash(&mut hasher));
        let seen = self.0.entry(hasher.finish()).or_insert(node.id);
        let twin = node.view.node(*seen);
        let is_other = twin.id != node.id && node.view.contains(twin.id);
        if !(is_other && key(twin) == Some(own) && inputs(twin).eq(inputs(node))) {
            *seen = node.id;
            return Err(Skip::NoMatch);
        }
        let edit = Edit::at(node);
        edit.replace(edit.of(twin.result()))
    }
}
