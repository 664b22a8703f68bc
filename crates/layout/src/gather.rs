//! Chooses the ops that a picture shows.

use crate::{Diff, Item, Side, Sides};
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::{Function, Location, Node, Op, Region, Sorting, Value, View};

/// How many ops away from a change the picture reaches.
const REACH: usize = 2;
/// Of the users of one value, the picture takes in this many.
const MAX_USERS: usize = 6;
/// How many reshapes and broadcasts of a constant may be written on its user along with it.
const MAX_DRESSING: usize = 3;

/// The constant that `value` is, if need be after a few reshapes and broadcasts.
pub fn written_constant(view: View, value: Value) -> Option<Value> {
    let source = |&value: &Value| {
        let node = view.producer(value)?;
        matches!(node.op, Op::Reshape(_) | Op::BroadcastInDim(_)).then(|| node.operand(0))
    };
    std::iter::successors(Some(value), source)
        .take(MAX_DRESSING + 1)
        .find(|&value| view.constant(value).is_some())
}

/// One op or parameter, as each side has it.
#[derive(Clone, Copy)]
pub(crate) struct Member(pub [Option<Item>; 2]);

impl Member {
    pub fn each(self) -> impl Iterator<Item = (Side, Item)> {
        Side::BOTH.into_iter().filter_map(move |side| Some((side, self.0[side as usize]?)))
    }

    pub fn first(self) -> (Side, Item) {
        self.each().next().expect("a member is on some side")
    }

    pub fn sides(self) -> Sides {
        if self.each().count() == 2 { Sides::BOTH } else { self.first().0.sides() }
    }

    pub fn location<'g>(self, diff: &Diff<'g>) -> Option<&'g Location> {
        let (side, Item::Op(id)) = self.first() else { return None };
        let node = diff.view(side).node(id);
        (!matches!(node.op, Op::Return(_))).then(|| &**node.location())
    }
}

#[derive(Default)]
pub(crate) struct Members {
    pub list: Vec<Member>,
    index: [FxHashMap<Item, usize>; 2],
}

impl Members {
    pub fn find(&self, side: Side, item: Item) -> Option<usize> {
        self.index[side as usize].get(&item).copied()
    }

    fn add(&mut self, diff: &Diff, side: Side, item: Item) {
        if self.find(side, item).is_none() {
            let mut member = Member([diff.twin(side, item); 2]);
            member.0[side as usize] = Some(item);
            self.push(member);
        }
    }

    fn push(&mut self, member: Member) {
        for (side, item) in member.each() {
            self.index[side as usize].insert(item, self.list.len());
        }
        self.list.push(member);
    }

    /// Everything in `region` but the constants that can be written on their users.
    pub fn of_region(diff: &Diff, region: Region) -> Members {
        let mut members = Members::default();
        for &param in region.params().iter().chain(region.captured()) {
            members.add(diff, Side::After, Item::Param(param));
        }
        let is_written =
            |node: &Node| node.results().any(|value| written_constant(region.view, value).is_some());
        for node in region.nodes().into_iter().filter(|node| !is_written(node)) {
            members.add(diff, Side::After, Item::Op(node.id));
        }
        members
    }

    /// What changed, and its neighbourhood.
    pub fn of_change(diff: &Diff) -> Members {
        let (mut members, mut aside) = (Members::default(), Vec::new());
        for side in Side::BOTH {
            let view = diff.view(side);
            let is_gone = |function: &&Function| {
                !function.public && diff.view(side.other()).function(&function.name).is_none()
            };
            let gone: FxHashSet<_> =
                view.functions().filter(is_gone).map(|function| function.region).collect();
            let is_changed = |id| diff.twin(side, Item::Op(id)).is_none();
            for node in diff.changed(side).iter().map(|&id| view.node(id)) {
                // A constant is written on a user that changed too.
                let is_dressed =
                    diff.is_large() && node.results().any(|value| written_constant(view, value).is_some());
                let is_written = (is_dressed || matches!(node.op, Op::Constant(_))) && {
                    let users = view.users(node.result());
                    !users.is_empty() && users.iter().all(|user| is_changed(user.id))
                };
                if !diff.is_inside_change(side, node.id) && !is_written {
                    if gone.contains(&node.parent().id) {
                        aside.push((side, node.id));
                    } else {
                        members.add(diff, side, Item::Op(node.id));
                    }
                }
            }
        }
        // Whole private functions are shown only if that is all: otherwise their calls tell the story.
        if members.list.is_empty() {
            aside.into_iter().for_each(|(side, id)| members.add(diff, side, Item::Op(id)));
        }
        let mut frontier = [0..members.list.len(), 0..members.list.len()];
        for _ in 0..if diff.is_large() { 1 } else { REACH } {
            for (direction, grow) in [Members::add_inputs, Members::add_users].into_iter().enumerate() {
                let start = members.list.len();
                for index in frontier[direction].clone() {
                    members.list[index].each().for_each(|(side, item)| grow(&mut members, diff, side, item));
                }
                frontier[direction] = start..members.list.len();
            }
        }
        members.in_program_order(diff)
    }

    fn add_inputs(&mut self, diff: &Diff, side: Side, item: Item) {
        let (view, Item::Op(id)) = (diff.view(side), item) else { return };
        for value in view.node(id).inputs().filter(|&value| written_constant(view, value).is_none()) {
            self.add(diff, side, Item::yielding(view, value));
        }
    }

    fn add_users(&mut self, diff: &Diff, side: Side, item: Item) {
        let view = diff.view(side);
        for user in
            item.results(view).into_iter().flat_map(|value| view.users(value).into_iter().take(MAX_USERS))
        {
            self.add(diff, side, Item::Op(user.id));
        }
    }

    fn in_program_order(mut self, diff: &Diff) -> Members {
        self.list.order_by_key(|member| match member.first() {
            (side, item @ Item::Op(id)) => (diff.view(side).node(id).position() + 1, item),
            (_, item) => (0, item),
        });
        let mut sorted = Members::default();
        self.list.into_iter().for_each(|member| sorted.push(member));
        sorted
    }

    /// Whether a result of `member` goes to an op outside the picture. `read` holds those used inside.
    pub fn leads_out(diff: &Diff, member: Member, read: &FxHashSet<(Side, Value)>) -> bool {
        member.each().all(|(side, item)| {
            let (view, results) = (diff.view(side), item.results(diff.view(side)));
            results.iter().all(|&value| !read.contains(&(side, value)))
                && results.iter().any(|&value| view.use_count(value) > 0)
        })
    }
}

/// What a picture of the change shows of each side, in no order.
pub fn neighbourhood(diff: &Diff) -> [Vec<Item>; 2] {
    Members::of_change(diff).index.map(|index| index.into_keys().collect())
}
