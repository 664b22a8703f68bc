use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn graph(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> DiGraph<Block, Link> {
    let mut graph = DiGraph::new();
    for index in 0..count {
        graph.add_node(Block::new(60.0 + 20.0 * (index % 3) as f64, 30.0 + 10.0 * (index % 2) as f64));
    }
    for (from, to) in edges {
        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), Link::default());
    }
    graph
}

fn centre(graph: &DiGraph<Block, Link>, drawing: &Drawing, index: usize) -> f64 {
    drawing.corners[index][0] + graph[NodeIndex::new(index)].width / 2.0
}

#[test]
fn a_long_residual_network_has_a_straight_spine() {
    let count = 100_000;
    let chain = (1..count).map(|to| (to - 1, to));
    let graph = graph(count, chain.chain((5..count).step_by(5).map(|to| (to - 5, to))));
    let drawing = arrange(&graph);
    assert!((0..count).all(|index| centre(&graph, &drawing, index) == centre(&graph, &drawing, 0)));
    assert!(drawing.width < 150.0);
}

#[test]
fn a_wide_fan_keeps_program_order() {
    let count = 20_000;
    let graph = graph(count + 2, (1..=count).flat_map(|middle| [(0, middle), (middle, count + 1)]));
    let drawing = arrange(&graph);
    assert!(drawing.corners[1..=count].is_sorted_by_key(|corner| corner[0]));
}

#[test]
fn a_replacement_takes_the_place_of_what_it_replaces() {
    let mut graph = graph(4, [(0, 1), (1, 3), (0, 2), (2, 3)]);
    graph[NodeIndex::new(1)].sides = Sides::BEFORE;
    graph[NodeIndex::new(2)].sides = Sides::AFTER;
    let drawing = arrange(&graph);
    assert_eq!(centre(&graph, &drawing, 1), centre(&graph, &drawing, 2));
}

#[test]
fn a_cycle_is_drawn() {
    let drawing = arrange(&graph(3, [(0, 1), (1, 2), (2, 0), (1, 1)]));
    assert!(drawing.routes.iter().all(|route| route.len() >= 2));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn blocks_are_apart_and_links_run_down_between_them(edges in prop::collection::vec((0..24usize, 0..24usize), 0..50)) {
        let graph = graph(24, edges.into_iter().filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b))));
        let drawing = arrange(&graph);
        let boxes: Vec<_> = graph.node_weights().zip(&drawing.corners).map(|(b, &[x, y])| [x, y, x + b.width, y + b.height]).collect();
        for (index, a) in boxes.iter().enumerate() {
            prop_assert!(a[0] >= -1e-6 && a[2] <= drawing.width + 1e-6 && a[3] <= drawing.height);
            prop_assert!(boxes[..index].iter().all(|b| a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1]));
        }
        for piece in drawing.routes.iter().flat_map(|route| route.windows(2)) {
            let ([x0, y0], [x1, y1]) = (piece[0], piece[1]);
            prop_assert!(y0 < y1);
            prop_assert!(boxes.iter().all(|b| x0.max(x1) <= b[0] || x0.min(x1) >= b[2] || y1 <= b[1] || y0 >= b[3]));
        }
    }
}
