//! A layered layout, top to bottom, for any directed graph.
//!
//! - Nothing recurses, and the work is linear in the nodes plus the layers that edges span.
//! - Ties go to the lower index, so a graph in program order is drawn in program order, and a small
//!   change moves only what is near it.
//! - One drawing can hold two pictures: things that share no side may share a place.

mod grid;
mod order;
mod place;
mod rank;
#[cfg(test)]
mod tests;

use grid::Grid;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
pub(crate) use rank::ranks;

const LAYER_GAP: f64 = 34.0;

/// The pictures that something is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sides(u8);

impl Sides {
    pub const NONE: Sides = Sides(0);
    pub const BEFORE: Sides = Sides(1);
    pub const AFTER: Sides = Sides(2);
    pub const BOTH: Sides = Sides(3);

    pub fn bits(self) -> u8 {
        self.0
    }
}

impl std::ops::BitOrAssign for Sides {
    fn bitor_assign(&mut self, other: Sides) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pin {
    Free,
    /// In a first layer that holds only such blocks.
    Top,
    /// In a last layer that holds only such blocks.
    Bottom,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub width: f64,
    pub height: f64,
    pub sides: Sides,
    pub pin: Pin,
    /// A block that this one should be no lower than.
    pub level_with: Option<NodeIndex>,
}

/// A port is a distance from the centre of its block; without one the layout chooses.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub sides: Sides,
    pub from_port: Option<f64>,
    pub to_port: Option<f64>,
}

impl Block {
    pub fn new(width: f64, height: f64) -> Block {
        Block { width, height, sides: Sides::BOTH, pin: Pin::Free, level_with: None }
    }
}

impl Default for Link {
    fn default() -> Link {
        Link { sides: Sides::BOTH, from_port: None, to_port: None }
    }
}

pub type Point = [f64; 2];

#[derive(Debug, Default)]
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    /// The top left corner of each block.
    pub corners: Vec<Point>,
    /// The points that each link passes, heading straight down at each.
    pub routes: Vec<Vec<Point>>,
}

pub fn arrange(graph: &DiGraph<Block, Link>) -> Drawing {
    if graph.node_count() == 0 {
        return Drawing::default();
    }
    let ranks = pinned_ranks(graph);
    let mut grid = Grid::new(graph, &ranks);
    order::untangle(&mut grid);
    let (centres, width) = place::centres(&grid);
    let centre = |vertex: u32| centres[vertex as usize];

    let mut heights = vec![0.0f64; grid.layers.len()];
    for (block, &rank) in graph.node_weights().zip(&ranks) {
        heights[rank] = heights[rank].max(block.height);
    }
    let (mut tops, mut height) = (Vec::with_capacity(heights.len()), 0.0);
    for (rank, layer_height) in heights.iter().enumerate() {
        let only_ports = *layer_height == 0.0;
        height += if rank == 0 { 0.0 } else { LAYER_GAP / if only_ports { 2.0 } else { 1.0 } };
        tops.push(height);
        height += layer_height;
    }
    let bottom = |rank: usize| tops[rank] + heights[rank];

    let routes = graph.edge_references().map(|edge| {
        let (from, to) = (edge.source().index(), edge.target().index());
        let mut x = centre(grid.vertex_of[from]) + edge.weight().from_port.unwrap_or(0.0);
        let mut route = vec![[x, tops[ranks[from]] + graph[edge.source()].height]];
        let mut bend = |x: &mut f64, next: f64, rank: usize| {
            if (next - *x).abs() > 0.5 {
                route.extend([[*x, bottom(rank - 1)], [next, tops[rank]]]);
                *x = next;
            }
        };
        let passed = ranks[from] + 1..ranks[to];
        for (rank, &vertex) in passed.zip(grid.trunk(edge.id())) {
            bend(&mut x, centre(vertex), rank);
        }
        // Links fan out along the top of their block, in the order in which they arrive.
        let target = centre(grid.vertex_of[to]);
        let reach = (graph[edge.target()].width / 2.0 - 12.0).max(0.0);
        let port = edge.weight().to_port.unwrap_or(reach * (x - target) / ((x - target).abs() + 90.0));
        if ranks[to] > ranks[from] {
            bend(&mut x, target + port, ranks[to]);
        }
        route.push([target + port, tops[ranks[to]]]);
        route.dedup();
        route
    });
    let corner = |(index, block): (usize, &Block)| {
        [centre(grid.vertex_of[index]) - block.width / 2.0, tops[ranks[index]]]
    };
    let corners = graph.node_weights().enumerate().map(corner).collect();
    Drawing { width, height, corners, routes: routes.collect() }
}

/// Ranks with the pinned blocks in layers of their own, and no layer empty.
fn pinned_ranks(graph: &DiGraph<Block, Link>) -> Vec<usize> {
    let mut ranks = ranks(graph, |block| block.level_with);
    let last = graph.node_count() + 1;
    let mut used = vec![false; last + 1];
    for (rank, block) in ranks.iter_mut().zip(graph.node_weights()) {
        *rank = match block.pin {
            Pin::Top => 0,
            Pin::Free => *rank + 1,
            Pin::Bottom => last,
        };
        used[*rank] = true;
    }
    let count_before =
        |count: &mut usize, &used: &bool| Some(std::mem::replace(count, *count + usize::from(used)));
    let dense: Vec<usize> = used.iter().scan(0, count_before).collect();
    ranks.into_iter().map(|rank| dense[rank]).collect()
}
