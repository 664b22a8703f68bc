//! Finds the ops that two unrelated graphs have in common.
//!
//! Twins have the same name, attributes and result types. Among such ops, the evidence is taken in
//! this order: the same location and the same inputs, the same location, the same inputs, the same
//! user, and there being as many of their kind on both sides.

use crate::Item;
use crate::diff::Twins;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::VecDeque;
use std::hash::BuildHasher;
use stepdown_ir::{Node, Op, Recipe, Region, Value, View, Weight};

pub(crate) fn match_views(views: [View; 2]) -> Twins {
    let mut matcher = Matcher { twins: Twins::default(), pending: Vec::new() };
    for function in views[0].functions() {
        let only =
            || views[1].functions().next().filter(|_| views.iter().all(|view| view.functions().count() == 1));
        if let Some(twin) = views[1].function(&function.name).or_else(only) {
            matcher.pending.push([views[0].region(function.region), views[1].region(twin.region)]);
        }
    }
    while let Some(regions) = matcher.pending.pop() {
        matcher.match_regions(regions);
    }
    matcher.twins
}

struct Matcher<'g> {
    twins: Twins,
    pending: Vec<[Region<'g>; 2]>,
}

/// An op, with a hash of what twins must share.
type Keyed<'g> = (Node<'g>, u64);

fn key(node: Node) -> Keyed {
    let types = node.result_types();
    let hash = match node.op {
        Op::Constant(constant) => FxBuildHasher.hash_one((first_bytes(&constant.value), types)),
        op => FxBuildHasher.hash_one((op, types, node.regions().len())),
    };
    (node, hash)
}

/// Enough of a weight to tell it from others, however its file stores it.
fn first_bytes(weight: &Weight) -> Option<Vec<u8>> {
    let mut bytes = vec![0; weight.byte_size().min(128) as usize];
    match weight.recipe() {
        Recipe::Range { source, offset, encoding } => {
            encoding.read(&**source, *offset, 0, &mut bytes).ok()?
        }
        Recipe::Dense(tensor) => bytes.iter_mut().zip(tensor.bytes()).for_each(|(byte, own)| *byte = *own),
        Recipe::Splat(bits) => bytes = bits.to_le_bytes().into(),
        Recipe::Derived { .. } | Recipe::Missing => return None,
    }
    Some(bytes)
}

impl<'g> Matcher<'g> {
    fn match_regions(&mut self, regions: [Region<'g>; 2]) {
        let [ours, theirs] = regions.map(|region| region.params().iter().chain(region.captured()));
        for (&a, &b) in ours.zip(theirs) {
            if regions[0].view.full_type(a) == regions[1].view.full_type(b) {
                self.join(Item::Param(a), Item::Param(b));
            }
        }
        let nodes = regions.map(|region| region.nodes().into_iter().map(key).collect::<Vec<_>>());
        let located = |node: Node| {
            let location = node.location();
            (location.path.is_some() || location.source.is_some())
                .then(|| FxBuildHasher.hash_one((&location.path, &location.source)))
        };
        self.pair_by(&nodes, |matcher, side, node| Some(located(node)? ^ matcher.inputs(side, node)?));
        self.pair_by(&nodes, |_, _, node| located(node));
        self.follow_inputs(&nodes);
        self.pair_ops(regions.map(Region::terminator));
        self.follow_users(&nodes);

        let mut counts: FxHashMap<u64, [usize; 2]> = FxHashMap::default();
        for (side, nodes) in nodes.iter().enumerate() {
            let single = nodes.iter().filter(|(node, _)| self.is_single(side, *node));
            single.for_each(|(_, hash)| counts.entry(*hash).or_default()[side] += 1);
        }
        // As many on both sides: they are taken to be the same ones, in order.
        self.pair_by(&nodes, |_, _, node| counts.get(&key(node).1).filter(|[a, b]| a == b).map(|_| 0));
        self.follow_inputs(&nodes);
        self.follow_users(&nodes);
        self.part_rewired(&nodes[1], regions[0].view);
    }

    /// An op that reads something else has changed, if nothing new or gone accounts for that.
    fn part_rewired(&mut self, nodes: &[Keyed<'g>], old: View<'g>) {
        let rewired = nodes.iter().filter_map(|&(after, _)| {
            let &Item::Op(id) = self.twins[1].get(&Item::Op(after.id))? else { return None };
            let differ = |(a, b)| {
                let (a, b) = (Item::yielding(old, a), Item::yielding(after.view, b));
                self.twins[0].get(&a).is_some_and(|&twin| twin != b && self.twins[1].contains_key(&b))
            };
            let is_constant = |&(a, b): &(Value, Value)| {
                let pair = old.producer(a).zip(after.view.producer(b));
                pair.is_some_and(|(a, b)| matches!(a.op, Op::Constant(_)) && key(a).1 == key(b).1)
            };
            let (ours, theirs) = (old.node(id).inputs(), after.inputs());
            let is_rewired =
                ours.len() != theirs.len() || ours.zip(theirs).filter(|pair| !is_constant(pair)).any(differ);
            is_rewired.then_some([id, after.id])
        });
        for ids in rewired.collect::<Vec<_>>() {
            self.twins.iter_mut().zip(ids).for_each(|(twins, id)| _ = twins.remove(&Item::Op(id)));
        }
    }

    fn is_single(&self, side: usize, node: Node) -> bool {
        !self.twins[side].contains_key(&Item::Op(node.id))
    }

    fn join(&mut self, before: Item, after: Item) {
        self.twins[0].insert(before, after);
        self.twins[1].insert(after, before);
    }

    fn pair_ops(&mut self, [before, after]: [Node<'g>; 2]) {
        if self.is_single(0, before) && self.is_single(1, after) {
            self.join(Item::Op(before.id), Item::Op(after.id));
            self.pending.extend(before.regions().zip(after.regions()).map(<[Region; 2]>::from));
        }
    }

    /// A hash of the op's inputs as the first graph names them; none if one has no twin yet.
    fn inputs(&self, side: usize, node: Node) -> Option<u64> {
        let computed = node.inputs().filter(|&value| node.view.constant(value).is_none());
        let items = computed.map(|value| Item::yielding(node.view, value));
        let named = items.map(|item| if side == 0 { Some(item) } else { self.twins[1].get(&item).copied() });
        let named: Vec<Item> = named.collect::<Option<_>>()?;
        (!named.is_empty()).then(|| FxBuildHasher.hash_one(named))
    }

    /// Pairs, in program order, the single ops that give the same evidence.
    fn pair_by(
        &mut self,
        nodes: &[Vec<Keyed<'g>>; 2],
        evidence: impl Fn(&Self, usize, Node<'g>) -> Option<u64>,
    ) {
        let mut waiting: FxHashMap<(u64, u64), VecDeque<Node>> = FxHashMap::default();
        for &(node, hash) in nodes[0].iter().filter(|(node, _)| self.is_single(0, *node)) {
            if let Some(evidence) = evidence(self, 0, node) {
                waiting.entry((hash, evidence)).or_default().push_back(node);
            }
        }
        for &(node, hash) in &nodes[1] {
            let evidence = evidence(self, 1, node).filter(|_| self.is_single(1, node));
            if let Some(twin) = evidence.and_then(|evidence| waiting.get_mut(&(hash, evidence))?.pop_front())
            {
                self.pair_ops([twin, node]);
            }
        }
    }

    fn follow_inputs(&mut self, nodes: &[Vec<Keyed<'g>>; 2]) {
        self.pair_by(nodes, Self::inputs);
    }

    fn follow_users(&mut self, nodes: &[Vec<Keyed<'g>>; 2]) {
        for &(after, _) in nodes[1].iter().rev() {
            let Some(&Item::Op(id)) = self.twins[1].get(&Item::Op(after.id)) else { continue };
            let before = nodes[0][0].0.view.node(id);
            for (a, b) in before.inputs().zip(after.inputs()) {
                let producers = before.view.producer(a).zip(after.view.producer(b));
                if let Some((a, b)) = producers.filter(|&(a, b)| key(a).1 == key(b).1) {
                    self.pair_ops([a, b]);
                }
            }
        }
    }
}
