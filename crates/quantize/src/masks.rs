//! Attention masks: huge negative numbers on the way to a softmax, which would ruin any range.
//!
//! They are found by the shape of the graph, since the samples may happen to mask nothing.

use crate::units::{is_builtin, is_float, is_product, nodes};
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::ops::lite::{ArithmeticKind, Code, PoolKind};
use stepdown_ir::{Node, Op, OpId, Value, View};

/// Anything below this in front of a softmax is there to mask. The mildest in common use is -10000.
pub const MASKED: f32 = -5000.0;
/// A score this far below the others has a weight that 16 bits cannot show.
pub const MARGIN: f32 = 12.0;

#[derive(Default)]
pub struct Masks {
    /// Scores that may have been masked.
    pub scores: FxHashSet<Value>,
    /// What is added to scores, limits them or takes their place, with the masked scores.
    pub masks: FxHashMap<Value, Value>,
    /// What is padded with minus infinity for a max pool.
    pub padded: FxHashSet<Value>,
    /// The ops that compute masks.
    pub makers: FxHashSet<OpId>,
    /// The ops that apply them, up to the softmax.
    pub appliers: FxHashSet<OpId>,
}

fn passes_on(node: Node) -> bool {
    [Code::Reshape, Code::Transpose, Code::Maximum].into_iter().any(|code| is_builtin(node, code))
}

fn combines(node: Node) -> bool {
    [Code::SelectV2, Code::Minimum].into_iter().any(|code| is_builtin(node, code))
        || matches!(node.op, Op::LiteArithmetic(op) if matches!(op.kind, ArithmeticKind::Add | ArithmeticKind::Sub))
}

/// Whether `node` pads with minus infinity for max pools, each window of which has a real element.
pub fn pads_for_maximum(node: Node) -> bool {
    let view = node.view;
    let is_max_pool = |user: &Node| {
        let added = |axis: usize| {
            (node.ty().dim(axis) - view.ty(node.operand(0)).dim(axis)).constant().unwrap_or(i64::MAX)
        };
        matches!(user.op, Op::LitePool2d(op) if op.kind == PoolKind::Max
            && added(0) + added(3) == 0 && added(1) < op.filter_height && added(2) < op.filter_width)
    };
    is_builtin(node, Code::PadV2)
        && view.splat(node.operand(2)).is_some_and(|filler| filler.to_f64() < -1e30)
        && view.users(node.result()).iter().all(is_max_pool)
}

fn floats(node: Node<'_>) -> impl Iterator<Item = Value> {
    node.inputs().filter(move |&input| is_float(node.view, input))
}

impl Masks {
    pub fn of(view: View) -> Masks {
        let (mut found, mut scored) = (Masks::default(), FxHashSet::default());
        for node in nodes(view) {
            if is_product(node) || floats(node).any(|input| scored.contains(&input)) {
                scored.extend(node.results());
            }
            if pads_for_maximum(node) {
                found.padded.insert(node.result());
            }
            if matches!(node.op, Op::LiteSoftmax(_)) || is_builtin(node, Code::LogSoftmax) {
                found.trace(node, &scored);
            }
        }
        found
    }

    /// `scored` holds what depends on a product, as scores do and masks do not.
    fn trace(&mut self, softmax: Node, scored: &FxHashSet<Value>) {
        const MOST_OPS: usize = 6;
        let view = softmax.view;
        let (mut path, mut value) = (vec![softmax], softmax.operand(0));
        while let Some(node) = view.producer(value).filter(|&node| passes_on(node) || combines(node)) {
            path.push(node);
            let (scores, others): (Vec<Value>, Vec<Value>) =
                floats(node).partition(|input| scored.contains(input));
            let is_mask = |&mask: &Value| {
                let data = view.constant(mask).map(stepdown_eval::load);
                data.is_none_or(|data| {
                    data.is_ok_and(|data| data.data::<f32>().iter().any(|x| x.abs() >= -MASKED))
                })
            };
            for mask in others.into_iter().filter(|mask| combines(node) && is_mask(mask)) {
                self.masks.insert(mask, softmax.operand(0));
                self.scores.extend(path[1..].iter().map(|node| node.result()));
                self.appliers.extend(path.iter().map(|node| node.id));
                let mut pending = vec![mask];
                while let Some(maker) = pending.pop().map(|mask| view.producer(mask)) {
                    pending.extend(
                        maker.filter(|maker| self.makers.insert(maker.id)).into_iter().flat_map(floats),
                    );
                }
            }
            match scores[..] {
                [next] if path.len() < MOST_OPS => value = next,
                _ => return,
            }
        }
    }
}
