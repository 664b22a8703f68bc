//! Lays out frames from the inside out. A wire enters and leaves a frame through a port on its border.

use crate::layered::{self, Block, Drawing, Link, Pin, Point};
use crate::{Card, Sides, Style, Wire};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use rustc_hash::FxHashMap;

const PADDING: f64 = 16.0;
/// What a frame needs above its contents, for its name, when no port makes that room.
const HEADER: f64 = 34.0;

/// The contents of one frame, or of the whole picture.
#[derive(Default)]
struct Level {
    graph: DiGraph<Block, Link>,
    /// For each link, the ports of the frames at its ends.
    ends: Vec<[Option<Place>; 2]>,
    links: FxHashMap<[(NodeIndex, Option<Place>); 2], EdgeIndex>,
    /// By the card that a wire starts from.
    ports: FxHashMap<(NodeIndex, bool), NodeIndex>,
    drawing: Drawing,
    /// Of the drawing: within its frame at first, then within the picture.
    origin: Point,
}

/// A level, and a block in it.
type Place = (usize, NodeIndex);

/// Sets the corner of each card, the size of each frame and the route of each wire.
pub(crate) fn arrange(scene: &mut DiGraph<Card, Wire>, style: Style) -> [f64; 2] {
    let sides = |sides| if style == Style::Overlaid { Sides::BOTH } else { sides };
    let mut levels = vec![Level::default()];
    let mut frames = vec![NodeIndex::end()];
    let mut inside = vec![0; scene.node_count()];
    let mut places: Vec<Place> = Vec::with_capacity(scene.node_count());
    for (index, card) in scene.node_weights().enumerate() {
        let level = card.parent.map_or(0, |parent| inside[parent.index()]);
        let block = Block { sides: sides(card.sides), ..Block::new(card.size[0], card.size[1]) };
        places.push((level, levels[level].graph.add_node(block)));
        if card.open {
            inside[index] = levels.len();
            levels.push(Level::default());
            frames.push(NodeIndex::new(index));
        }
    }

    for (card, &(level, block)) in scene.node_weights().zip(&places) {
        let counterpart =
            card.counterpart.map(|other| places[other.index()]).filter(|place| place.0 == level);
        levels[level].graph[block].level_with = counterpart.map(|place| place.1);
    }

    let mut pieces: Vec<Vec<(usize, EdgeIndex)>> = Vec::with_capacity(scene.edge_count());
    for wire in scene.raw_edges() {
        let mut ends = [wire.source(), wire.target()].map(|card| (places[card.index()], None));
        let mut halves = [Vec::new(), Vec::new()];
        // A frame's level is greater than those around it, so the greater end must climb.
        while ends[0].0.0 != ends[1].0.0 {
            let end = usize::from(ends[1].0.0 > ends[0].0.0);
            let ((index, block), inner_port) = ends[end];
            let level = &mut levels[index];
            let port = *level.ports.entry((wire.source(), end == 1)).or_insert_with(|| {
                level.graph.add_node(Block { pin: [Pin::Bottom, Pin::Top][end], ..Block::new(0.0, 0.0) })
            });
            let mut link = [(port, None); 2];
            link[end] = (block, inner_port);
            halves[end].push((index, level.link(link, sides(wire.weight.sides))));
            ends[end] = (places[frames[index].index()], Some((index, port)));
        }
        let (index, [mut route, entering]) = (ends[0].0.0, halves);
        route.push((
            index,
            levels[index].link(ends.map(|(place, port)| (place.1, port)), sides(wire.weight.sides)),
        ));
        route.extend(entering.into_iter().rev());
        pieces.push(route);
    }

    for index in (0..levels.len()).rev() {
        let offset = |(level, port): Place| {
            levels[level].drawing.corners[port.index()][0] - levels[level].drawing.width / 2.0
        };
        let ports: Vec<_> = levels[index].ends.iter().map(|ends| ends.map(|end| end.map(offset))).collect();
        let level = &mut levels[index];
        for (link, [from_port, to_port]) in level.graph.edge_weights_mut().zip(ports) {
            (link.from_port, link.to_port) = (from_port, to_port);
        }
        level.drawing = layered::arrange(&level.graph);
        if index > 0 {
            let room =
                |entering, room| if level.ports.keys().any(|key| key.1 == entering) { 0.0 } else { room };
            let (top, bottom) = (room(true, HEADER), room(false, PADDING));
            let frame = &mut scene[frames[index]];
            frame.size =
                [frame.size[0].max(level.drawing.width + 2.0 * PADDING), top + level.drawing.height + bottom];
            level.origin = [(frame.size[0] - level.drawing.width) / 2.0, top];
            let (outer, block) = places[frames[index].index()];
            let block = &mut levels[outer].graph[block];
            [block.width, block.height] = frame.size;
        }
    }

    let add = |a: Point, b: Point| [a[0] + b[0], a[1] + b[1]];
    for (index, card) in scene.node_weights_mut().enumerate() {
        let (level, block) = places[index];
        card.corner = add(levels[level].origin, levels[level].drawing.corners[block.index()]);
        if card.open {
            levels[inside[index]].origin = add(card.corner, levels[inside[index]].origin);
        }
    }
    for (wire, pieces) in scene.edge_weights_mut().zip(pieces) {
        for (level, link) in pieces.into_iter().map(|(level, link)| (&levels[level], link)) {
            wire.route
                .extend(level.drawing.routes[link.index()].iter().map(|&point| add(level.origin, point)));
        }
        wire.route.dedup();
    }
    [levels[0].drawing.width, levels[0].drawing.height]
}

impl Level {
    fn link(&mut self, ends: [(NodeIndex, Option<Place>); 2], sides: Sides) -> EdgeIndex {
        let link = *self.links.entry(ends).or_insert_with(|| {
            self.ends.push(ends.map(|(_, port)| port));
            self.graph.add_edge(ends[0].0, ends[1].0, Link { sides, ..Link::default() })
        });
        self.graph[link].sides |= sides;
        link
    }
}
