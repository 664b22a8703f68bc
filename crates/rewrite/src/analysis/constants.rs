//! Values that depend on no input, although folding them op by op would pass through large tensors.

use crate::prelude::*;
use std::collections::BTreeMap;

const MAX_OPS: usize = 128;
/// For all the tensors on the way together.
const MAX_BYTES: u64 = 64 << 20;

/// The elements of `value`, if it follows from constants of at most `stored_bytes` each.
pub fn evaluated<'g>(graph: View<'g>, value: Value, stored_bytes: u64) -> Option<Tensor> {
    // Most values follow from an input, and their first operands lead there.
    let first_operand = |node: &Node<'g>| graph.producer(node.inputs().next()?);
    let end = std::iter::successors(graph.producer(value), first_operand).take(MAX_OPS).last()?;
    (end.inputs().len() == 0).then_some(())?;

    let (mut inputs, mut pending, mut bytes) = (BTreeMap::new(), vec![value], 0);
    while let Some(value) = pending.pop() {
        if inputs.contains_key(&value) {
            continue;
        }
        let node =
            graph.producer(value).filter(|node| node.takes_only_tensors() && node.results().len() == 1)?;
        let size = node.ty().count().size()? as u64 * node.ty().elem.size() as u64;
        bytes += size;
        let is_cheap =
            !matches!(node.op, Op::Constant(op) if size > stored_bytes && op.value.as_splat().is_none());
        let is_quantized =
            node.tag() == OpTag::Grid || graph.constant(value).is_some_and(Weight::arrived_quantized);
        (!is_quantized
            && is_cheap
            && bytes <= MAX_BYTES
            && inputs.len() < MAX_OPS
            && node.ty().quant().is_none())
        .then_some(())?;
        (!node.is_lite() && !matches!(node.op, Op::Collective(_) | Op::ManualComputation(_))).then_some(())?;
        inputs.insert(value, node.inputs().collect());
        pending.extend(node.inputs().rev());
    }
    let mut known: BTreeMap<Value, Tensor> = BTreeMap::new();
    for value in producers_first(&inputs) {
        let node = graph.producer(value)?;
        let operands: Vec<Tensor> = node.inputs().map(|input| known[&input].clone()).collect();
        let result = match node.op {
            Op::Constant(op) => stepdown_eval::load(&op.value).ok()?,
            _ => stepdown_eval::fold(node, &operands).ok()?.pop()?,
        };
        known.insert(value, result);
    }
    known.remove(&value)
}

/// The keys of `inputs`, each after those of its inputs that are keys too.
pub fn producers_first(inputs: &BTreeMap<Value, Vec<Value>>) -> Vec<Value> {
    let (mut order, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    let mut pending: Vec<(Value, bool)> = inputs.keys().rev().map(|&value| (value, false)).collect();
    while let Some((value, is_ready)) = pending.pop() {
        if is_ready {
            order.push(value);
        } else if let Some(own) = inputs.get(&value).filter(|_| seen.insert(value)) {
            pending.push((value, true));
            pending.extend(own.iter().map(|&input| (input, false)));
        }
    }
    order
}
