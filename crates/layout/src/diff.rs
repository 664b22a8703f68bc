//! Two views, and which of their ops are the same.

use crate::Sides;
use crate::matching::match_views;
use rustc_hash::FxHashMap;
use serde::Serialize;
use stepdown_ir::{OpId, Value, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Before, Side::After];

    pub fn other(self) -> Side {
        Side::BOTH[1 - self as usize]
    }

    pub(crate) fn sides(self) -> Sides {
        [Sides::BEFORE, Sides::AFTER][self as usize]
    }
}

/// Something that yields values, or uses them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub enum Item {
    Param(Value),
    Op(OpId),
}

impl Item {
    pub fn yielding(view: View, value: Value) -> Item {
        view.producer(value).map_or(Item::Param(value), |node| Item::Op(node.id))
    }

    pub fn results(self, view: View) -> Vec<Value> {
        match self {
            Item::Param(value) => vec![value],
            Item::Op(id) => view.node(id).results().collect(),
        }
    }
}

pub(crate) type Twins = [FxHashMap<Item, Item>; 2];

pub struct Diff<'g> {
    views: [View<'g>; 2],
    /// Sorted.
    changed: [Vec<OpId>; 2],
    /// None within one history, where an op that stays keeps its id.
    twins: Option<Twins>,
}

impl<'g> Diff<'g> {
    /// Two moments of one history, in either order. It costs only as much as the steps between them.
    pub fn between(before: View<'g>, after: View<'g>) -> Diff<'g> {
        let steps = &before.graph().steps()[before.step().min(after.step())..before.step().max(after.step())];
        let touched = || steps.iter().flat_map(|step| step.removed.iter().chain(&step.added)).copied();
        let changed = [(before, after), (after, before)].map(|(ours, theirs)| {
            let mut ids: Vec<OpId> =
                touched().filter(|&id| ours.contains(id) && !theirs.contains(id)).collect();
            ids.sort_unstable();
            ids
        });
        Diff { views: [before, after], changed, twins: None }
    }

    /// Two graphs that share no history, matched by location and by structure.
    pub fn matching(before: View<'g>, after: View<'g>) -> Diff<'g> {
        let (views, twins) = ([before, after], match_views([before, after]));
        let changed = [0, 1].map(|side| {
            views[side]
                .nodes()
                .map(|node| node.id)
                .filter(|&id| !twins[side].contains_key(&Item::Op(id)))
                .collect()
        });
        Diff { views, changed, twins: Some(twins) }
    }

    pub fn view(&self, side: Side) -> View<'g> {
        self.views[side as usize]
    }

    pub fn is_of_one_graph(&self) -> bool {
        std::ptr::eq(self.views[0].graph(), self.views[1].graph())
    }

    /// Whether so much changed that constants and other details would only be in the way.
    pub fn is_large(&self) -> bool {
        self.changed.iter().map(Vec::len).sum::<usize>() > 40
    }

    /// The ops that only this side has.
    pub fn changed(&self, side: Side) -> &[OpId] {
        &self.changed[side as usize]
    }

    /// Whether the op is in a region of an op that changed, which then stands for it.
    pub fn is_inside_change(&self, side: Side, id: OpId) -> bool {
        let owner = self.view(side).node(id).parent().owner();
        owner.is_some_and(|owner| self.twin(side, Item::Op(owner.id)).is_none())
    }

    /// What `item` of `side` is on the other side, if it is there.
    pub fn twin(&self, side: Side, item: Item) -> Option<Item> {
        if let Some(twins) = &self.twins {
            return twins[side as usize].get(&item).copied();
        }
        let other = self.view(side.other());
        let witness = match item {
            Item::Op(id) => id,
            Item::Param(value) => other.region_of(value).terminator().id,
        };
        other.contains(witness).then_some(item)
    }
}
