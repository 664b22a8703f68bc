//! What an op was made from, and what it becomes.

use crate::{History, Ref, item_code};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use stepdown_ir::{Graph, Node, Op, OpId, Result, Sorting, Step};
use stepdown_layout::Item;

/// A walk through the history stops after this many ops.
const MAX_RELATIVES: usize = 4000;

/// The ops of `ids` that stand for the step as `like` sees it: those beside it, and constants only
/// if it is one or there is nothing else.
fn principals(like: Node, step: &Step, ids: &[OpId]) -> Vec<OpId> {
    let Some(root) = step.root else { return Vec::new() };
    let is_constant = |id: OpId| matches!(like.view.node(id).op, Op::Constant(_));
    let region = like.view.node(root).parent().id;
    let beside = ids.iter().copied().filter(|&id| like.view.node(id).parent().id == region);
    let (constants, others): (Vec<_>, Vec<_>) = beside.partition(|&id| is_constant(id));
    if others.is_empty() || (is_constant(like.id) && !constants.is_empty()) { constants } else { others }
}

/// The ops that `id` was made from, the most direct first.
fn parents(graph: &Graph, id: OpId) -> Vec<OpId> {
    let node = graph.head().node(id);
    let Some(step) = node.created().checked_sub(1).map(|index| &graph.steps()[index]) else {
        return Vec::new();
    };
    match node.origin() {
        Some(origin) => [origin].into_iter().chain(step.root.filter(|&root| root != origin)).collect(),
        None => step.root.into_iter().chain(principals(node, step, &step.removed)).collect(),
    }
}

type Copies = FxHashMap<OpId, Vec<OpId>>;

fn copies(graph: &Graph) -> Copies {
    let mut copies = Copies::default();
    for id in graph.steps().iter().flat_map(|step| step.added.iter().copied()) {
        graph
            .head()
            .node(id)
            .origin()
            .into_iter()
            .for_each(|origin| copies.entry(origin).or_default().push(id));
    }
    copies
}

/// The ops that take the place of `id`, the most direct first.
fn children(graph: &Graph, copies: &Copies, id: OpId) -> Vec<OpId> {
    let node = graph.head().node(id);
    let Some(removed) = node.removed() else { return Vec::new() };
    let (step, after) = (&graph.steps()[removed - 1], graph.view(removed));
    if let Some(copies) = copies.get(&id) {
        return copies.clone();
    }
    let successors = node.results().filter(|&value| after.resolve(value) != value);
    let heirs = successors.filter_map(|value| Some(after.producer(after.resolve(value))?.id));
    heirs.chain(principals(node, step, &step.added).into_iter().rev()).collect()
}

fn walk(start: OpId, next: impl Fn(OpId) -> Vec<OpId>) -> Vec<OpId> {
    let (mut found, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    let mut index = 0;
    while index < found.len() && found.len() < MAX_RELATIVES {
        found.extend(next(found[index]).into_iter().filter(|&id| seen.insert(id)));
        index += 1;
    }
    found.sort_unstable();
    found
}

#[derive(Default)]
pub(crate) struct Lineage {
    /// Ops of the source, unless the op is one itself.
    pub sources: Vec<OpId>,
    /// The steps that led from those to the op, in order.
    pub made_by: Vec<usize>,
    pub removed_by: Option<usize>,
    /// Ops of the result, unless the op is one itself.
    pub becomes: Vec<OpId>,
}

impl Lineage {
    pub fn of(graph: &Graph, id: OpId) -> Lineage {
        let node = |id| graph.head().node(id);
        let mut sources = walk(id, |id| parents(graph, id));
        let mut made_by: Vec<usize> =
            sources.iter().map(|&id| node(id).created()).filter(|&step| step > 0).collect();
        made_by.dedup();
        sources.retain(|&other| other != id && node(other).created() == 0);
        sources.order_by_key(|&id| matches!(node(id).op, Op::Constant(_)));
        let copies = copies(graph);
        let mut becomes = walk(id, |id| children(graph, &copies, id));
        becomes.retain(|&other| other != id && node(other).removed().is_none());
        Lineage { sources, made_by, removed_by: node(id).removed(), becomes }
    }
}

#[derive(Debug, Serialize)]
pub struct Touch {
    pub step: usize,
    /// The op that the step makes or removes.
    pub op: Ref,
}

impl History<'_> {
    /// The nearest step after or before `from` that makes or removes `op`, or an op in its line.
    pub fn next_touch(self, op: Ref, from: usize, forward: bool) -> Result<Option<Touch>> {
        let (History::Rewrites(graph), (_, Item::Op(start))) = (self, self.find(op)?) else {
            return Ok(self.next_touch_in_passes(self.find(op)?, forward));
        };
        let copies = copies(graph);
        let next = |&id: &OpId| {
            if forward { children(graph, &copies, id) } else { parents(graph, id) }.first().copied()
        };
        Ok(std::iter::successors(Some(start), next).find_map(|id| {
            let node = graph.head().node(id);
            let mut events =
                [Some(node.created()).filter(|&step| step > 0), node.removed()].into_iter().flatten();
            let step =
                if forward { events.find(|&step| step > from) } else { events.rfind(|&step| step < from) }?;
            Some(Touch { step, op: Ref { step, item: item_code(Item::Op(id)) } })
        }))
    }

    fn next_touch_in_passes(self, (mut at, mut item): (usize, Item), forward: bool) -> Option<Touch> {
        let History::Passes(passes) = self else { return None };
        loop {
            let next =
                if forward { Some(at + 1).filter(|&next| next < passes.len()) } else { at.checked_sub(1) }?;
            match self.diff(at, next).twin(stepdown_layout::Side::Before, item) {
                Some(twin) => (at, item) = (next, twin),
                None => {
                    return Some(Touch { step: at.max(next), op: Ref { step: at, item: item_code(item) } });
                }
            }
        }
    }
}
