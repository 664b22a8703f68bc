//! Keeps LiteRT's memory planner from overwriting a tensor that is still needed.
//!
//! The planner lets a reshape share its input's buffer, and lets some operators write over an input
//! that has no other reader. It counts the readers of that input and of the buffer's first tensor, but
//! not those of the tensors in between.

use super::file::{Operator, Slot, Subgraph};
use stepdown_ir::ops::lite::Shape;
use stepdown_ir::{Dim, Elem, Op, TensorType};

fn shares_input(op: &Op) -> bool {
    matches!(op.name(), "tfl.reshape" | "tfl.bitcast" | "tfl.squeeze" | "tfl.expand_dims")
}

/// How many of its first inputs `op` may write over.
fn overwritable(op: &Op) -> usize {
    match op.name() {
        "tfl.add" | "tfl.sub" | "tfl.mul" | "tfl.div" => 2,
        "tfl.softmax" | "tfl.dynamic_update_slice" => 1,
        _ => 0,
    }
}

/// Gives each endangered input a second reader: a `SHAPE`, which costs nothing to run.
///
/// Which tensor is a buffer's first depends on what a delegate takes over, so any might be.
pub fn guard(subgraph: &mut Subgraph) {
    let mut readers = vec![0u32; subgraph.tensors.len()];
    let read = subgraph.operators.iter().flat_map(|operator| &operator.inputs).chain(&subgraph.outputs);
    read.filter(|&&tensor| tensor >= 0).for_each(|&tensor| readers[tensor as usize] += 1);
    // Whether a tensor may lie in an earlier one's buffer, and whether such a tensor has several readers there.
    let (mut is_guest, mut is_needed) = (vec![false; readers.len()], vec![false; readers.len()]);
    for operator in std::mem::take(&mut subgraph.operators) {
        let (Some(&(0..)), Some(&output)) = (operator.inputs.iter().min(), operator.outputs.first()) else {
            subgraph.operators.push(operator);
            continue;
        };
        let output = output as usize;
        let count = |tensor: usize| subgraph.tensors[tensor].ty.count();
        let inputs = operator.inputs.iter().map(|&input| input as usize);
        let is_spare = |&input: &usize| {
            readers[input] == 1
                && subgraph.tensors[input].buffer == 0
                && count(input).meet(count(output)).is_some()
        };
        let spare: Vec<usize> = inputs.take(overwritable(&operator.op)).filter(is_spare).collect();
        if shares_input(&operator.op) {
            let input = operator.inputs[0] as usize;
            (is_guest[output], is_needed[output]) =
                (true, is_needed[input] || is_guest[input] && readers[input] > 1);
        }
        for input in spare {
            if !is_needed[input] {
                is_guest[output] = true;
                continue;
            }
            let ty = TensorType::new(Elem::I32, [Dim::from(subgraph.tensors[input].ty.rank())]);
            let shape = subgraph.add(Slot::new("guard", ty, 0));
            subgraph.operators.push(Operator::simple(
                Shape { out_type: Elem::I32 },
                1,
                vec![input as i32],
                shape,
            ));
        }
        subgraph.operators.push(operator);
    }
}
