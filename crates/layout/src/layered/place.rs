//! Horizontal positions. Vertices join into straight columns, which then settle near their neighbours.

use super::grid::{Grid, Tie, Vertex};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use stepdown_ir::Sorting;

const BLOCK_GAP: f64 = 24.0;
const TRUNK_GAP: f64 = 16.0;
const SETTLING_ROUNDS: usize = 6;

/// A vertex's column, and its distance from that column's axis.
type Seat = (NodeIndex, f64);

/// The centre of each vertex, and the width of the whole.
pub(super) fn centres(grid: &Grid) -> (Vec<f64>, f64) {
    // An edge says how far, at least, one column lies to the right of another.
    let mut columns: DiGraph<Vec<u32>, f64> = DiGraph::new();
    let seats = align(grid, &mut columns);
    let seat = |vertex: u32| seats[vertex as usize];
    for pair in grid.layers.iter().flat_map(|layer| layer.windows(2)) {
        let (left, right) = (seat(pair[0]), seat(pair[1]));
        columns.add_edge(
            left.0,
            right.0,
            distance(grid.vertex(pair[0]), grid.vertex(pair[1])) + left.1 - right.1,
        );
    }
    let order = toposort(&columns, None).expect("columns do not cross");

    let mut axes = vec![0.0; columns.node_count()];
    let room = |axes: &[f64], column| {
        let lefts =
            columns.edges_directed(column, Incoming).map(|edge| axes[edge.source().index()] + edge.weight());
        let rights =
            columns.edges_directed(column, Outgoing).map(|edge| axes[edge.target().index()] - edge.weight());
        (lefts.fold(f64::NEG_INFINITY, f64::max), rights.fold(f64::INFINITY, f64::min))
    };
    for &column in &order {
        axes[column.index()] = room(&axes, column).0.max(0.0);
    }
    let mut wishes = Vec::new();
    for round in 0..SETTLING_ROUNDS {
        for index in 0..order.len() {
            let column = order[if round % 2 == 0 { order.len() - 1 - index } else { index }];
            wishes.clear();
            for &member in &columns[column] {
                let vertex = grid.vertex(member);
                let outward = vertex.up.iter().chain(&vertex.down).filter(|tie| seat(tie.vertex).0 != column);
                wishes.extend(outward.map(|tie| {
                    let (other, shift) = seat(tie.vertex);
                    axes[other.index()] + shift - f64::from(tie.offset) - seat(member).1
                }));
            }
            if !wishes.is_empty() {
                wishes.sort_by(f64::total_cmp);
                let median = (wishes[(wishes.len() - 1) / 2] + wishes[wishes.len() / 2]) / 2.0;
                let (least, most) = room(&axes, column);
                axes[column.index()] = median.min(most).max(least);
            }
        }
    }

    let mut centres: Vec<f64> = seats.iter().map(|&(column, shift)| axes[column.index()] + shift).collect();
    let edges = |sign: f64| {
        let centres = &centres;
        grid.layers.iter().flatten().map(move |&v| centres[v as usize] + sign * grid.vertex(v).width / 2.0)
    };
    let (left, right) =
        (edges(-1.0).fold(f64::INFINITY, f64::min), edges(1.0).fold(f64::NEG_INFINITY, f64::max));
    centres.iter_mut().for_each(|centre| *centre -= left);
    (centres, right - left)
}

fn distance(left: &Vertex, right: &Vertex) -> f64 {
    (left.width + right.width) / 2.0 + if left.is_block && right.is_block { BLOCK_GAP } else { TRUNK_GAP }
}

/// Puts vertices under one of their upper neighbours, as long as no two such ties cross. The spine
/// comes first, then trunks, then the longest chains of blocks.
fn align(grid: &Grid, columns: &mut DiGraph<Vec<u32>, f64>) -> Vec<Seat> {
    let mut chain_below = vec![0u32; grid.vertices.len()];
    for &vertex in grid.layers.iter().rev().flatten() {
        let data = grid.vertex(vertex);
        let below = data.down.iter().map(|tie| chain_below[tie.vertex as usize]).max().unwrap_or(0);
        chain_below[vertex as usize] = below + u32::from(data.is_block);
    }
    let on_spine = spine(grid, &chain_below);
    let mut chain_above = vec![0u32; grid.vertices.len()];
    let mut seats = vec![(NodeIndex::new(0), 0.0); grid.vertices.len()];
    let (mut candidates, mut chosen) = (Vec::new(), BTreeMap::new());
    for layer in &grid.layers {
        for &vertex in layer {
            let lower = grid.vertex(vertex);
            let above = lower.up.iter().map(|tie| chain_above[tie.vertex as usize]).max().unwrap_or(0);
            chain_above[vertex as usize] = above + u32::from(lower.is_block);
            candidates.extend(lower.up.iter().enumerate().map(|(index, tie)| {
                let upper = grid.vertex(tie.vertex);
                let chain = chain_above[tie.vertex as usize] + chain_below[vertex as usize];
                // Of many equal ties the middle one wins, so that fans are symmetric.
                let middle = |ties: &[Tie]| grid.vertex(ties[(ties.len() - 1) / 2].vertex).position;
                let skew = middle(&upper.down).abs_diff(lower.position) as usize
                    + index.abs_diff((lower.up.len() - 1) / 2);
                let off_spine = !(on_spine[vertex as usize] && on_spine[tie.vertex as usize]);
                ((off_spine, upper.is_block || lower.is_block), Reverse(chain), skew, vertex, index)
            }));
        }
        candidates.sort_unstable();
        for (.., vertex, index) in candidates.drain(..) {
            let (lower, tie) = (grid.vertex(vertex).position, grid.vertex(vertex).up[index]);
            let upper = grid.vertex(tie.vertex).position;
            let clear_on_left =
                chosen.range(..=lower).next_back().is_none_or(|(&l, &u)| l < lower && u < upper);
            if clear_on_left && chosen.range(lower..).next().is_none_or(|(_, &u)| u > upper) {
                chosen.insert(lower, upper);
                let (column, shift) = seats[tie.vertex as usize];
                seats[vertex as usize] = (column, shift - f64::from(tie.offset));
                columns[column].push(vertex);
            }
        }
        for &vertex in layer.iter().filter(|&&vertex| !chosen.contains_key(&grid.vertex(vertex).position)) {
            seats[vertex as usize] = (columns.add_node(vec![vertex]), 0.0);
        }
        chosen.clear();
    }
    seats
}

/// Marks one longest chain of blocks. If it runs straight, a long model does not drift sideways.
fn spine(grid: &Grid, chain_below: &[u32]) -> Vec<bool> {
    let middle_of_longest = |mut vertices: Vec<u32>| {
        let longest = vertices.iter().map(|&vertex| chain_below[vertex as usize]).max()?;
        vertices.retain(|&vertex| chain_below[vertex as usize] == longest);
        vertices.order_by_key(|&vertex| grid.vertex(vertex).position);
        Some(vertices[(vertices.len() - 1) / 2])
    };
    let below =
        |&vertex: &u32| middle_of_longest(grid.vertex(vertex).down.iter().map(|tie| tie.vertex).collect());
    let mut on_spine = vec![false; grid.vertices.len()];
    for vertex in std::iter::successors(middle_of_longest(grid.layers[0].clone()), below) {
        on_spine[vertex as usize] = true;
    }
    on_spine
}
