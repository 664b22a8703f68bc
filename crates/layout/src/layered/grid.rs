//! The graph cut into layers, with every edge joining two that are adjacent.
//!
//! The long links that leave one port on the same sides share a trunk, which takes one vertex in each
//! layer it passes.

use super::{Block, Link, Sides};
use petgraph::graph::{DiGraph, EdgeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub vertex: u32,
    /// How many links run here.
    pub weight: u32,
    /// Where the other vertex lies from this one when the links are straight.
    pub offset: f32,
}

pub(super) struct Vertex {
    pub width: f64,
    pub is_block: bool,
    pub up: SmallVec<[Tie; 2]>,
    pub down: SmallVec<[Tie; 2]>,
    /// Its place in its layer.
    pub position: u32,
    sides: Sides,
}

pub(super) struct Grid {
    pub vertices: Vec<Vertex>,
    pub layers: Vec<Vec<u32>>,
    pub vertex_of: Vec<u32>,
    trunks: Vec<Vec<u32>>,
    trunk_of: Vec<Option<usize>>,
}

impl Grid {
    pub fn new(graph: &DiGraph<Block, Link>, ranks: &[usize]) -> Grid {
        let mut grid = Grid {
            vertices: Vec::with_capacity(2 * graph.node_count()),
            layers: vec![Vec::new(); ranks.iter().max().map_or(0, |rank| rank + 1)],
            vertex_of: (0..graph.node_count() as u32).collect(),
            trunks: Vec::new(),
            trunk_of: vec![None; graph.edge_count()],
        };
        for (block, &rank) in graph.node_weights().zip(ranks) {
            grid.add(rank, block.width, true, block.sides);
        }
        let mut trunks_by_port = FxHashMap::default();
        for edge in graph.edge_references() {
            let (from, to, link) = (edge.source().index(), edge.target().index(), edge.weight());
            let (mut upper, mut port) = (from as u32, link.from_port.unwrap_or(0.0));
            for (depth, rank) in (ranks[from] + 1..ranks[to]).enumerate() {
                let trunk = *grid.trunk_of[edge.id().index()].get_or_insert_with(|| {
                    *trunks_by_port.entry((from, port.to_bits(), link.sides)).or_insert_with(|| {
                        grid.trunks.push(Vec::new());
                        grid.trunks.len() - 1
                    })
                });
                if depth == grid.trunks[trunk].len() {
                    let vertex = grid.add(rank, 0.0, false, link.sides);
                    grid.trunks[trunk].push(vertex);
                    grid.tie(upper, vertex, port, 0);
                }
                (upper, port) = (grid.trunks[trunk][depth], 0.0);
                grid.vertices[upper as usize].up[0].weight += 1;
            }
            if ranks[to] > ranks[from] {
                grid.tie(upper, to as u32, port - link.to_port.unwrap_or(0.0), 1);
            }
        }
        grid.share_places();
        grid
    }

    /// The vertices of the trunk that `edge` follows, which may go on past its end.
    pub fn trunk(&self, edge: EdgeIndex) -> &[u32] {
        self.trunk_of[edge.index()].map_or(&[], |trunk| &self.trunks[trunk])
    }

    pub fn vertex(&self, vertex: u32) -> &Vertex {
        &self.vertices[vertex as usize]
    }

    fn add(&mut self, rank: usize, width: f64, is_block: bool, sides: Sides) -> u32 {
        let (up, down) = Default::default();
        self.vertices.push(Vertex { width, is_block, up, down, position: 0, sides });
        self.layers[rank].push(self.vertices.len() as u32 - 1);
        self.vertices.len() as u32 - 1
    }

    fn tie(&mut self, upper: u32, lower: u32, offset: f64, weight: u32) {
        self.vertices[lower as usize].up.push(Tie { vertex: upper, weight, offset: -offset as f32 });
    }

    /// Merges each vertex of one side with a vertex of the other, if possible one that hangs from the
    /// same place, and then fills in the ties downwards.
    fn share_places(&mut self) {
        let mut merged: Vec<u32> = (0..self.vertices.len() as u32).collect();
        for rank in 0..self.layers.len() {
            let mut layer = std::mem::take(&mut self.layers[rank]);
            for &vertex in &layer {
                let ties = &mut self.vertices[vertex as usize].up;
                ties.iter_mut().for_each(|tie| tie.vertex = merged[tie.vertex as usize]);
            }
            for (kept, gone) in self.pairs(&layer) {
                merged[gone as usize] = kept;
                let ties = std::mem::take(&mut self.vertices[gone as usize].up);
                let (width, is_block) = (self.vertex(gone).width, self.vertex(gone).is_block);
                let kept = &mut self.vertices[kept as usize];
                kept.up.extend(ties);
                kept.width = kept.width.max(width);
                kept.is_block |= is_block;
            }
            layer.retain(|&vertex| merged[vertex as usize] == vertex);
            for &vertex in &layer {
                for tie in self.vertex(vertex).up.clone() {
                    self.vertices[tie.vertex as usize].down.push(Tie { vertex, offset: -tie.offset, ..tie });
                }
            }
            self.layers[rank] = layer;
        }
        for vertex in self.vertex_of.iter_mut().chain(self.trunks.iter_mut().flatten()) {
            *vertex = merged[*vertex as usize];
        }
    }

    fn pairs(&self, layer: &[u32]) -> Vec<(u32, u32)> {
        let only = |sides| layer.iter().copied().filter(move |&vertex| self.vertex(vertex).sides == sides);
        let parent = |vertex| self.vertex(vertex).up.first().map(|tie| tie.vertex);
        let mut waiting: FxHashMap<Option<u32>, Vec<u32>> = FxHashMap::default();
        for vertex in only(Sides::BEFORE).rev() {
            waiting.entry(parent(vertex)).or_default().push(vertex);
        }
        let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
        for vertex in only(Sides::AFTER) {
            match waiting.get_mut(&parent(vertex)).and_then(Vec::pop) {
                Some(twin) => pairs.push((twin, vertex)),
                None => unpaired.push(vertex),
            }
        }
        let mut rest: Vec<u32> = waiting.into_values().flatten().collect();
        rest.sort_unstable();
        pairs.extend(rest.into_iter().zip(unpaired));
        pairs
    }
}
