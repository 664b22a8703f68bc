//! Cards and the wires between them.

use crate::gather::{Member, Members, written_constant};
use crate::layered::{Point, ranks};
use crate::scopes::{groups, scope_of};
use crate::{Chip, Diff, Face, Folding, Item, Side, Sides, nest, operand_role};
use petgraph::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::{Region, Value};

/// A value that goes to more cards than this is named on each, and not wired to them.
const MAX_FAN_OUT: usize = 6;
/// A change of up to this many ops is shown op by op.
const SMALL_CHANGE: usize = 150;

/// An op, a parameter or a scope.
#[derive(Debug)]
pub struct Card {
    pub face: Face,
    /// What it stands for on each side; nothing for a scope.
    pub items: [Option<Item>; 2],
    /// The path of a scope.
    pub scope: Option<String>,
    /// An open scope is a frame around other cards.
    pub open: bool,
    /// The frame that holds it, which has a lower index.
    pub parent: Option<NodeIndex>,
    pub sides: Sides,
    /// A card that only the other side has, and that comes from the same place in the source.
    pub counterpart: Option<NodeIndex>,
    /// Whether a closed scope hides a change.
    pub changed: bool,
    /// Whether the graph goes on, outside the picture, above and below it.
    pub continues: [bool; 2],
    pub corner: Point,
    pub size: [f64; 2],
}

#[derive(Debug)]
pub struct Wire {
    pub sides: Sides,
    /// Which input it is, where its user has several wires.
    pub operand: Option<usize>,
    /// The route heads straight down at each point.
    pub route: Vec<Point>,
}

#[derive(Default)]
pub struct Scene {
    pub graph: DiGraph<Card, Wire>,
    pub size: [f64; 2],
    cards: [FxHashMap<Item, NodeIndex>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// An added op may take the place of a removed one.
    SideBySide,
    /// Everything has a place of its own.
    Overlaid,
}

/// An input of an op, which comes from a card.
struct Use {
    from: NodeIndex,
    to: NodeIndex,
    side: Side,
    index: usize,
    value: Value,
}

impl Scene {
    /// A whole function or region.
    pub fn of_region(region: Region, folding: &Folding) -> Scene {
        let diff = Diff::between(region.view, region.view);
        Scene::build(&diff, &Members::of_region(&diff, region), Some(folding), Style::SideBySide)
    }

    /// What changed, with its neighbourhood.
    pub fn of_change(diff: &Diff, folding: &Folding, style: Style) -> Scene {
        let members = Members::of_change(diff);
        Scene::build(diff, &members, (members.list.len() > SMALL_CHANGE).then_some(folding), style)
    }

    /// The card that shows `item`, or the closed scope that hides it.
    pub fn card_of(&self, side: Side, item: Item) -> Option<NodeIndex> {
        self.cards[side as usize].get(&item).copied()
    }

    /// Everything that the picture shows or hides on one side, in no order, each with its card.
    pub fn members(&self, side: Side) -> impl Iterator<Item = (Item, NodeIndex)> {
        self.cards[side as usize].iter().map(|(&item, &card)| (item, card))
    }

    fn build(diff: &Diff, members: &Members, folding: Option<&Folding>, style: Style) -> Scene {
        let mut scene = Scene::default();
        let homes = scene.add_cards(diff, members, folding);
        scene.pair_counterparts(diff, members, &homes);
        let uses = scene.read_inputs(diff, members, &homes);
        scene.add_wires(diff, &uses);
        for card in scene.graph.node_weights_mut() {
            card.size = card.face.size();
        }
        scene.size = nest::arrange(&mut scene.graph, style);
        scene
    }

    /// Returns the card of each member.
    fn add_cards(&mut self, diff: &Diff, members: &Members, folding: Option<&Folding>) -> Vec<NodeIndex> {
        let scope = |member: &Member| Some(member.location(diff)?.path.as_deref().map_or("", scope_of));
        let scopes: Vec<Option<&str>> = members.list.iter().map(scope).collect();
        let groups = folding.map_or(Vec::new(), |folding| groups(&scopes, folding));
        let mut innermost = vec![None; members.list.len()];
        for (index, group) in groups.iter().enumerate() {
            innermost[group.members.clone()].fill(Some(index));
        }

        let mut group_cards: Vec<Option<NodeIndex>> = vec![None; groups.len()];
        let mut homes = Vec::with_capacity(members.list.len());
        for (&member, group) in members.list.iter().zip(innermost) {
            // Groups get their cards on first use, so that indices follow program order.
            let chain: Vec<usize> = std::iter::successors(group, |&group| groups[group].parent).collect();
            let mut parent = None;
            for &index in chain.iter().rev() {
                let group = &groups[index];
                let card = *group_cards[index].get_or_insert_with(|| {
                    let card = Card::new(Face::scope(group.name, group.members.len()), parent);
                    self.graph.add_node(Card { scope: Some(group.path.to_owned()), open: group.open, ..card })
                });
                self.graph[card].sides |= member.sides();
                parent = Some(card);
            }
            let (side, item) = member.first();
            let home = parent.filter(|&parent| !self.graph[parent].open).unwrap_or_else(|| {
                let card = Card::new(Face::of(diff.view(side), item), parent);
                self.graph.add_node(Card { items: member.0, sides: member.sides(), ..card })
            });
            let card = &mut self.graph[home];
            card.changed |= card.scope.is_some() && member.sides() != Sides::BOTH;
            member.each().for_each(|(side, item)| _ = self.cards[side as usize].insert(item, home));
            homes.push(home);
        }
        homes
    }

    fn pair_counterparts(&mut self, diff: &Diff, members: &Members, homes: &[NodeIndex]) {
        let mut last_cards: FxHashMap<_, [Option<NodeIndex>; 2]> = FxHashMap::default();
        for (member, &home) in
            members.list.iter().zip(homes).filter(|&(_, &home)| self.graph[home].sides != Sides::BOTH)
        {
            let Some(location) = member.location(diff) else { continue };
            let key = (&location.path, &location.source, location.place.filter(|_| diff.is_of_one_graph()));
            if key != (&None, &None, None) {
                last_cards.entry(key).or_default()[member.first().0 as usize] = Some(home);
            }
        }
        let mut pairs: Vec<_> =
            last_cards.into_values().filter_map(|[before, after]| before.zip(after)).collect();
        pairs.sort_unstable();
        for (before, after) in pairs {
            (self.graph[before].counterpart, self.graph[after].counterpart) = (Some(after), Some(before));
        }
    }

    /// Writes constants on their users, and returns the inputs that come from cards.
    fn read_inputs(&mut self, diff: &Diff, members: &Members, homes: &[NodeIndex]) -> Vec<Use> {
        let mut uses = Vec::new();
        for (&member, &to) in members.list.iter().zip(homes) {
            for (side, item) in member.each() {
                let (view, Item::Op(id)) = (diff.view(side), item) else { continue };
                let node = view.node(id);
                for (index, value) in node.inputs().enumerate() {
                    let card = &mut self.graph[to];
                    match members.find(side, Item::yielding(view, value)) {
                        Some(from) if homes[from] != to => {
                            uses.push(Use { from: homes[from], to, side, index, value })
                        }
                        Some(_) => {}
                        None => match written_constant(view, value) {
                            None => card.continues[0] = true,
                            Some(constant) if card.scope.is_none() && side == member.first().0 => {
                                card.face.add_chip(Chip::constant(
                                    view,
                                    operand_role(node, index).unwrap_or("const"),
                                    constant,
                                ));
                            }
                            Some(_) => {}
                        },
                    }
                }
            }
        }
        let read: FxHashSet<(Side, Value)> = uses.iter().map(|input| (input.side, input.value)).collect();
        for (&member, &home) in members.list.iter().zip(homes) {
            let card = &mut self.graph[home];
            card.continues[1] = card.scope.is_none() && Members::leads_out(diff, member, &read);
        }
        uses
    }

    fn add_wires(&mut self, diff: &Diff, uses: &[Use]) {
        let mut wires: DiGraph<(), (Sides, &Use)> = DiGraph::new();
        self.graph.node_indices().for_each(|_| _ = wires.add_node(()));
        let mut known = FxHashMap::default();
        let mut fan_out = vec![[0; 2]; wires.node_count()];
        for input in uses {
            let add = || wires.add_edge(input.from, input.to, (Sides::NONE, input));
            let wire = *known.entry((input.from, input.to)).or_insert_with(add);
            let sides = &mut wires[wire].0;
            fan_out[input.from.index()][input.side as usize] +=
                usize::from(sides.bits() & input.side.sides().bits() == 0);
            *sides |= input.side.sides();
        }

        let ranks = ranks(&wires, |()| None);
        let span = |from: NodeIndex, to: NodeIndex| ranks[to.index()].saturating_sub(ranks[from.index()]);
        let is_shared = |from: NodeIndex| fan_out[from.index()].iter().any(|&count| count > MAX_FAN_OUT);
        let unshared = wires.edge_references().filter(|wire| !is_shared(wire.source()));
        let longest = longest_affordable(unshared.map(|wire| span(wire.source(), wire.target())).collect());
        // A shared value keeps the wire to its nearest user, so that the picture stays in one piece.
        let nearest = |from| wires.neighbors(from).min_by_key(|&to| (span(from, to), to));
        let nearest: Vec<_> =
            wires.node_indices().map(|from| is_shared(from).then(|| nearest(from))).collect();
        for wire in wires.edge_references() {
            let (from, to, &(sides, input)) = (wire.source(), wire.target(), wire.weight());
            let is_last_link =
                || wires.neighbors_directed(to, Incoming).nth(1).is_none() && span(from, to) <= 2;
            let is_kept = nearest[from.index()].is_none_or(|nearest| nearest == Some(to) || is_last_link());
            if is_kept && span(from, to) <= longest {
                let mut inputs =
                    wires.edges_directed(to, Incoming).filter(|other| other.weight().1.side == input.side);
                let operand =
                    (self.graph[to].scope.is_none() && inputs.nth(1).is_some()).then_some(input.index);
                self.graph.add_edge(from, to, Wire { sides, operand, route: Vec::new() });
            } else {
                self.graph[to].face.add_chip(Chip::stub(diff.view(input.side), input.value));
            }
        }
    }
}

impl Card {
    fn new(face: Face, parent: Option<NodeIndex>) -> Card {
        Card {
            face,
            items: [None; 2],
            scope: None,
            open: false,
            parent,
            sides: Sides::NONE,
            counterpart: None,
            changed: false,
            continues: [false; 2],
            corner: [0.0; 2],
            size: [0.0; 2],
        }
    }
}

/// The longest span that may be drawn, if the work of layout is to stay in proportion to the graph.
fn longest_affordable(mut spans: Vec<usize>) -> usize {
    let mut budget = 8 * spans.len() + 20_000;
    spans.sort_unstable();
    for span in spans {
        let Some(rest) = budget.checked_sub(span) else { return span - 1 };
        budget = rest;
    }
    usize::MAX
}
