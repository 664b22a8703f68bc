//! The order within each layer, chosen for few crossings.

use super::grid::{Grid, Tie, Vertex};
use std::ops::Range;
use stepdown_ir::Sorting;

const ROUNDS: usize = 12;
/// Rounds without a gain after which the search ends.
const PATIENCE: usize = 4;
/// Comparing two vertices costs the product of their degrees.
const MAX_SWAP_WORK: usize = 256;

pub(super) fn untangle(grid: &mut Grid) {
    order_depth_first(grid);
    // A layer with one vertex parts the problem in two, which keeps the effect of a change local.
    let mut start = 0;
    for end in 1..=grid.layers.len() {
        if grid.layers.get(end).is_none_or(|layer| layer.len() == 1) {
            improve(grid, start..(end + 1).min(grid.layers.len()));
            start = end;
        }
    }
}

fn order_depth_first(grid: &mut Grid) {
    let mut visit = vec![u32::MAX; grid.vertices.len()];
    let (mut count, mut stack) = (0, Vec::new());
    for &start in grid.layers.iter().flatten() {
        stack.push(start);
        while let Some(vertex) = stack.pop() {
            if visit[vertex as usize] == u32::MAX {
                visit[vertex as usize] = count;
                count += 1;
                stack.extend(grid.vertex(vertex).down.iter().rev().map(|tie| tie.vertex));
            }
        }
    }
    for rank in 0..grid.layers.len() {
        grid.layers[rank].order_by_key(|&vertex| visit[vertex as usize]);
        renumber(grid, rank);
    }
}

fn renumber(grid: &mut Grid, rank: usize) {
    for (position, &vertex) in grid.layers[rank].iter().enumerate() {
        grid.vertices[vertex as usize].position = position as u32;
    }
}

fn improve(grid: &mut Grid, ranks: Range<usize>) {
    let mut fewest = crossings(grid, ranks.clone());
    if fewest == 0 {
        return;
    }
    let (mut best, mut best_round) = (grid.layers[ranks.clone()].to_vec(), 0);
    for round in 0..ROUNDS {
        if round % 2 == 0 {
            ranks.clone().rev().skip(1).for_each(|rank| sort_layer(grid, rank, |vertex| &vertex.down));
        } else {
            ranks.clone().skip(1).for_each(|rank| sort_layer(grid, rank, |vertex| &vertex.up));
        }
        // Swaps that gain nothing let a crossing travel along two parallel chains to where it can go.
        for rank in ranks.clone() {
            swap_neighbours(grid, rank, round % 4 >= 2);
        }
        ranks.clone().rev().for_each(|rank| swap_neighbours(grid, rank, false));
        let count = crossings(grid, ranks.clone());
        if count < fewest {
            (fewest, best_round) = (count, round);
            best.clone_from_slice(&grid.layers[ranks.clone()]);
        }
        if fewest == 0 || round >= best_round + PATIENCE {
            break;
        }
    }
    grid.layers[ranks.clone()].swap_with_slice(&mut best);
    ranks.for_each(|rank| renumber(grid, rank));
}

/// Sorts by the mean position of the neighbours. A vertex without any stays where it is.
fn sort_layer(grid: &mut Grid, rank: usize, ties: fn(&Vertex) -> &[Tie]) {
    let mean = |ties: &[Tie]| {
        let sum: f64 =
            ties.iter().map(|tie| f64::from(grid.vertex(tie.vertex).position) * f64::from(tie.weight)).sum();
        sum / ties.iter().map(|tie| f64::from(tie.weight)).sum::<f64>()
    };
    let tied = grid.layers[rank].iter().filter(|&&vertex| !ties(grid.vertex(vertex)).is_empty());
    let mut keyed: Vec<(f64, u32)> = tied.map(|&vertex| (mean(ties(grid.vertex(vertex))), vertex)).collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let places =
        grid.layers[rank].iter_mut().filter(|vertex| !ties(&grid.vertices[**vertex as usize]).is_empty());
    places.zip(keyed).for_each(|(place, (_, vertex))| *place = vertex);
    renumber(grid, rank);
}

fn swap_neighbours(grid: &mut Grid, rank: usize, also_on_ties: bool) {
    for right in 1..grid.layers[rank].len() {
        let (a, b) = (grid.layers[rank][right - 1], grid.layers[rank][right]);
        let (mut now, mut swapped) = (0, 0);
        let (left_vertex, right_vertex) = (grid.vertex(a), grid.vertex(b));
        let degree = |vertex: &Vertex| vertex.up.len() + vertex.down.len();
        if degree(left_vertex).saturating_mul(degree(right_vertex)) > MAX_SWAP_WORK {
            continue;
        }
        for (ours, theirs) in [(&left_vertex.up, &right_vertex.up), (&left_vertex.down, &right_vertex.down)] {
            for (x, y) in ours.iter().flat_map(|x| theirs.iter().map(move |y| (x, y))) {
                let (p, q) = (grid.vertex(x.vertex).position, grid.vertex(y.vertex).position);
                let weight = u64::from(x.weight) * u64::from(y.weight);
                now += weight * u64::from(p > q);
                swapped += weight * u64::from(p < q);
            }
        }
        if swapped < now || (also_on_ties && swapped == now && now > 0) {
            grid.layers[rank].swap(right - 1, right);
            grid.vertices[a as usize].position += 1;
            grid.vertices[b as usize].position -= 1;
        }
    }
}

/// Counts inversions between each two layers with a Fenwick tree.
fn crossings(grid: &Grid, ranks: Range<usize>) -> u64 {
    let (mut count, mut tree) = (0, Vec::new());
    for pair in grid.layers[ranks].windows(2).filter(|pair| pair[0].len() > 1 && pair[1].len() > 1) {
        tree.clear();
        tree.resize(pair[1].len() + 1, 0u64);
        // Counted from the right, so that a prefix holds the ties that end further right.
        let slot = |tie: &Tie| pair[1].len() - grid.vertex(tie.vertex).position as usize;
        for &vertex in &pair[0] {
            for tie in &grid.vertex(vertex).down {
                let mut index = slot(tie) - 1;
                while index > 0 {
                    count += tree[index] * u64::from(tie.weight);
                    index &= index - 1;
                }
            }
            for tie in &grid.vertex(vertex).down {
                let mut index = slot(tie);
                while index < tree.len() {
                    tree[index] += u64::from(tie.weight);
                    index += index & index.wrapping_neg();
                }
            }
        }
    }
    count
}
