//! The order in which the ops of a region can run.

use crate::{Node, OpId, Region};
use rustc_hash::FxHashSet;

impl<'g> Region<'g> {
    /// The region's own ops, producers before users and otherwise in program order. The return is last.
    pub fn nodes(self) -> Vec<Node<'g>> {
        let (view, terminator) = (self.view, self.terminator().id);
        let live = self.data().ops.iter().filter(|&&id| id != terminator && view.contains(id));
        let mut places: Vec<(u32, u32)> = live.map(|&id| (view.op_data(id).position, id.0)).collect();
        // They are in long runs, which this sort merges.
        places.sort();

        // A set rather than a bitmap: walking a small region must not cost the size of the graph.
        let mut seen = FxHashSet::with_capacity_and_hasher(places.len() + 1, Default::default());
        let (mut order, mut pending) = (Vec::with_capacity(places.len() + 1), Vec::new());
        for id in places.into_iter().map(|(_, id)| OpId(id)).chain([terminator]) {
            pending.push((view.node(id), false));
            while let Some((node, is_ready)) = pending.pop() {
                if is_ready {
                    order.push(node);
                } else if seen.insert(node.id) {
                    pending.push((node, true));
                    for producer in node.inputs().rev().filter_map(|input| view.producer(input)) {
                        pending.push((producer, false));
                    }
                }
            }
        }
        order
    }
}
