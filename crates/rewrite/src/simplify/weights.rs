//! Storing once what a file holds twice, as exporters leave tied embeddings.

use crate::Settings;
use crate::prelude::*;
use rustc_hash::FxHashMap;
use stepdown_ir::{Builder, Function, Recipe, Result};

pub const RULES: &[Rule] =
    &[function_rule!(share_equal_weights, Exact, "Two weights with the same elements are one.")];

/// Smaller weights are not worth a read.
const MIN_BYTES: u64 = 4 << 10;
/// How many weights with the same first bytes are read whole for one that may equal them.
const MAX_CANDIDATES: usize = 4;

/// The first bytes of a weight that lies in a file, which tell nearly all weights apart.
fn opening(weight: &Weight) -> Option<Result<Tensor>> {
    let is_stored = matches!(weight.recipe(), Recipe::Range { .. }) && weight.byte_size() >= MIN_BYTES;
    is_stored.then(|| Weight::new(weight.elem(), [64], weight.recipe().clone()).read())
}

fn share_equal_weights(graph: View, function: &Function, _: &Settings) -> Outcome {
    let mut by_type: FxHashMap<&TensorType, usize> = FxHashMap::default();
    let constants: Vec<Node<Constant>> =
        graph.region(function.region).nodes().into_iter().filter_map(Node::cast).collect();
    constants.iter().for_each(|constant| *by_type.entry(constant.ty()).or_default() += 1);

    let (mut builder, mut found) = (Builder::for_functions(graph), false);
    let mut seen: FxHashMap<_, Vec<Node<Constant>>> = FxHashMap::default();
    for constant in constants.into_iter().filter(|constant| by_type[constant.ty()] > 1) {
        let Some(opening) = opening(&constant.value) else { continue };
        let similar = seen.entry((constant.ty(), opening?)).or_default();
        let is_equal = |other: &&Node<Constant>| {
            other.value == constant.value
                || matches!((other.value.read(), constant.value.read()), (Ok(a), Ok(b)) if a == b)
        };
        match similar.iter().take(MAX_CANDIDATES).find(is_equal) {
            Some(twin) => {
                builder.replace(constant.result(), twin.result())?;
                found = true;
            }
            None => similar.push(constant),
        }
    }
    found.matched()?;
    Ok(builder.finish())
}
