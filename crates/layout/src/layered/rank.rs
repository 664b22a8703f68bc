//! The layer of each node.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Reversed};

/// Every edge leads to a greater rank, except one edge of each cycle. A node rises to the rank of
/// its `partner`, as far as its edges allow.
pub(crate) fn ranks<N, E>(graph: &DiGraph<N, E>, partner: fn(&N) -> Option<NodeIndex>) -> Vec<usize> {
    let mut order = Vec::with_capacity(graph.node_count());
    let mut place = vec![0; graph.node_count()];
    let mut search = DfsPostOrder::empty(Reversed(graph));
    for start in graph.node_indices() {
        search.move_to(start);
        while let Some(node) = search.next(Reversed(graph)) {
            place[node.index()] = order.len();
            order.push(node);
        }
    }
    let place = |node: NodeIndex| place[node.index()];
    let above =
        |node| graph.neighbors_directed(node, Incoming).filter(move |&other| place(other) < place(node));
    let below =
        |node| graph.neighbors_directed(node, Outgoing).filter(move |&other| place(other) > place(node));

    let mut ranks = vec![0; graph.node_count()];
    let earliest =
        |ranks: &[usize], node| above(node).map(|other| ranks[other.index()] + 1).max().unwrap_or(0);
    for &node in &order {
        ranks[node.index()] = earliest(&ranks, node);
    }
    // Side chains sink to where they are needed.
    for &node in order.iter().rev() {
        if let Some(next) = below(node).map(|other| ranks[other.index()]).min() {
            ranks[node.index()] = next - 1;
        }
    }
    if graph.node_weights().all(|node| partner(node).is_none()) {
        return ranks;
    }
    let mut wishes = ranks.clone();
    for &node in order.iter().rev() {
        let limits = below(node).map(|other| wishes[other.index()].saturating_sub(1));
        let level = partner(&graph[node]).map(|other| ranks[other.index()]);
        wishes[node.index()] = limits.chain(level).fold(ranks[node.index()], usize::min);
    }
    for &node in &order {
        ranks[node.index()] = wishes[node.index()].max(earliest(&ranks, node));
    }
    ranks
}
