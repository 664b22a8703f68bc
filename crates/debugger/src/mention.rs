//! How answers refer to ops.

use crate::History;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use stepdown_ir::{Error, Location, OpId, Result, Value, View};
use stepdown_layout::{Category, Face, Item};

/// Lists in an answer hold at most this many entries.
const MOST: usize = 24;

/// An op or a parameter, at a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ref {
    pub step: usize,
    /// See [`item_code`].
    pub item: u32,
}

/// One number for either kind of item: odd for an op, even for a parameter.
pub fn item_code(item: Item) -> u32 {
    match item {
        Item::Param(value) => 2 * value.0,
        Item::Op(id) => 2 * id.0 + 1,
    }
}

#[derive(Debug, Serialize)]
pub struct Mention {
    #[serde(rename = "ref")]
    pub at: Ref,
    pub title: String,
    pub detail: String,
    pub category: Category,
    pub location: Option<Arc<Location>>,
}

/// The beginning of a list, and its length.
#[derive(Debug, Serialize)]
pub struct Few<T> {
    pub first: Vec<T>,
    pub count: usize,
}

impl<T> Few<T> {
    pub(crate) fn of<U>(all: Vec<U>, each: impl FnMut(U) -> T) -> Few<T> {
        Few { count: all.len(), first: all.into_iter().take(MOST).map(each).collect() }
    }
}

impl<'g> History<'g> {
    /// The item, and the step nearest to the one asked for at which it exists.
    pub(crate) fn find(self, at: Ref) -> Result<(usize, Item)> {
        let (graph, id) = (self.view(at.step).graph(), at.item / 2);
        let (item, bound) = match at.item % 2 {
            0 => (Item::Param(Value(id)), graph.value_bound()),
            _ => (Item::Op(OpId(id)), graph.op_bound()),
        };
        if id as usize >= bound {
            return Err(Error::internal(format!("there is no item {} at step {}", at.item, at.step)));
        }
        Ok((self.nearest_step(at.step, item), item))
    }

    fn nearest_step(self, step: usize, item: Item) -> usize {
        let History::Rewrites(graph) = self else { return step };
        let node = match item {
            Item::Op(id) => graph.head().node(id),
            Item::Param(value) => graph.head().region_of(value).terminator(),
        };
        step.min(node.removed().map_or(self.last_step(), |removed| removed - 1)).max(node.created())
    }

    pub(crate) fn mention(self, step: usize, item: Item) -> Mention {
        let step = self.nearest_step(step, item);
        let view = self.view(step);
        let Face { title, detail, category, .. } = Face::of(view, item);
        Mention {
            at: Ref { step, item: item_code(item) },
            title,
            detail,
            category,
            location: location(view, item),
        }
    }

    pub(crate) fn mention_ops(self, step: usize, ops: Vec<OpId>) -> Few<Mention> {
        Few::of(ops, |id| self.mention(step, Item::Op(id)))
    }
}

pub(crate) fn location(view: View, item: Item) -> Option<Arc<Location>> {
    let Item::Op(id) = item else { return None };
    Some(view.node(id).location().clone())
}
