//! A view as a petgraph graph, with edges from producers to users, and the order that follows.

use crate::{Node, OpId, Region, View};
use petgraph::Direction;
use petgraph::visit::{
    GraphBase, GraphRef, IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, Visitable,
};
use rustc_hash::FxHashSet;

impl GraphBase for View<'_> {
    type NodeId = OpId;
    type EdgeId = (OpId, OpId);
}

impl GraphRef for View<'_> {}

impl IntoNeighbors for View<'_> {
    type Neighbors = std::vec::IntoIter<OpId>;

    fn neighbors(self, id: OpId) -> Self::Neighbors {
        self.neighbors_directed(id, Direction::Outgoing)
    }
}

impl IntoNeighborsDirected for View<'_> {
    type NeighborsDirected = std::vec::IntoIter<OpId>;

    fn neighbors_directed(self, id: OpId, direction: Direction) -> Self::Neighbors {
        let node = self.node(id);
        let neighbors: Vec<OpId> = match direction {
            Direction::Outgoing => {
                node.results().flat_map(|value| self.users(value)).map(|user| user.id).collect()
            }
            // Last first, because a depth-first search takes them from a stack.
            Direction::Incoming => {
                node.inputs().rev().filter_map(|value| Some(self.producer(value)?.id)).collect()
            }
        };
        neighbors.into_iter()
    }
}

impl IntoNodeIdentifiers for View<'_> {
    type NodeIdentifiers = std::vec::IntoIter<OpId>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        self.nodes().map(|node| node.id).collect::<Vec<_>>().into_iter()
    }
}

impl Visitable for View<'_> {
    /// A set rather than a bitmap: walking a small region must not cost the size of the graph.
    type Map = FxHashSet<OpId>;

    fn visit_map(&self) -> Self::Map {
        FxHashSet::default()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}

impl<'g> Region<'g> {
    /// The region's own ops, producers before users and otherwise in program order. The return is last.
    pub fn nodes(self) -> Vec<Node<'g>> {
        let (view, terminator) = (self.view, self.terminator().id);
        let live = self.data().ops.iter().filter(|&&id| id != terminator && view.contains(id));
        let mut places: Vec<(u32, u32)> = live.map(|&id| (view.op_data(id).position, id.0)).collect();
        // They are in long runs, which this sort merges.
        places.sort();

        // Every pass begins and ends with this walk, so it allocates nothing for an op.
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
