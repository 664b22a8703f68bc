//! Lays out a graph given as JSON on standard input, for the benchmark against other layout engines.

use petgraph::graph::DiGraph;
use serde::Deserialize;
use std::collections::HashMap;
use std::time::Instant;
use stepdown_layout::layered::{Block, Link, arrange};

#[derive(Deserialize)]
struct Input {
    nodes: Vec<Node>,
    edges: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    width: f64,
    height: f64,
}

fn main() -> serde_json::Result<()> {
    let input: Input = serde_json::from_reader(std::io::stdin().lock())?;
    let mut graph = DiGraph::new();
    let indices: HashMap<_, _> = input
        .nodes
        .iter()
        .map(|node| (&node.id, graph.add_node(Block::new(node.width, node.height))))
        .collect();
    for (from, to) in &input.edges {
        graph.add_edge(indices[from], indices[to], Link::default());
    }
    let start = Instant::now();
    let drawing = arrange(&graph);
    let ms = start.elapsed().as_secs_f64() * 1e3;
    println!("{}", serde_json::json!({ "ms": ms, "width": drawing.width, "routes": drawing.routes }));
    Ok(())
}
