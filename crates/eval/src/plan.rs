//! The order in which a region's ops run, and when each value can be dropped.

use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::{Node, Op, Region, Value};

pub struct Instruction<'g> {
    pub node: Node<'g>,
    /// Slots. Parameters and captures come first, then the results of each instruction in turn.
    pub inputs: Vec<usize>,
}

pub struct Plan<'g> {
    pub instructions: Vec<Instruction<'g>>,
    pub results: Vec<usize>,
    /// How often each slot is read.
    pub reads: Vec<u32>,
}

impl<'g> Plan<'g> {
    pub fn of(region: Region<'g>) -> Plan<'g> {
        let mut slots: FxHashMap<Value, usize> =
            region.params().iter().chain(region.captured()).copied().zip(0..).collect();
        let mut plan = Plan { instructions: Vec::new(), results: Vec::new(), reads: vec![0; slots.len()] };
        for node in schedule(region) {
            let inputs: Vec<usize> = node.inputs().map(|value| slots[&value]).collect();
            inputs.iter().for_each(|&slot| plan.reads[slot] += 1);
            if let Op::Return(_) = node.op {
                plan.results = inputs;
                continue;
            }
            slots.extend(node.results().zip(plan.reads.len()..));
            plan.reads.resize(slots.len(), 0);
            plan.instructions.push(Instruction { node, inputs });
        }
        plan
    }
}

/// The ops that matter, in program order, except that work on constants alone waits until it is
/// needed: exporters put it first, where it would hold every weight in memory at once.
fn schedule(region: Region<'_>) -> Vec<Node<'_>> {
    let mut needed = FxHashSet::default();
    let mut nodes = region.nodes();
    nodes.reverse();
    nodes.retain(|node| {
        let keep =
            node.results().len() == 0 || node.has_effect() || node.results().any(|v| needed.contains(&v));
        needed.extend(node.inputs().filter(|_| keep));
        keep
    });

    let (mut constant, mut waiting) = (FxHashSet::default(), FxHashSet::default());
    let mut order = Vec::with_capacity(nodes.len());
    for node in nodes.into_iter().rev() {
        if node.results().len() > 0
            && !node.has_effect()
            && node.inputs().all(|value| constant.contains(&value))
        {
            constant.extend(node.results());
            waiting.insert(node.id);
            continue;
        }
        let mut stack = vec![(node, node.inputs())];
        while let Some((node, inputs)) = stack.last_mut() {
            match inputs
                .filter_map(|value| region.view.producer(value))
                .find(|input| waiting.remove(&input.id))
            {
                Some(input) => stack.push((input, input.inputs())),
                None => {
                    order.push(*node);
                    stack.pop();
                }
            }
        }
    }
    order
}
