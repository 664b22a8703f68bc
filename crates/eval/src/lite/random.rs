//! LiteRT's random bits, which it writes block after block whatever the result's shape.

use super::no_kernel;
use crate::datum::Spec;
use stepdown_ir::ops::RngAlgorithm;
use stepdown_ir::{Elem, Result, Tensor};
use stepdown_kernels::{Array, halves, philox_block, three_fry_block};

/// Gives the next state, and the bits.
pub fn generate(algorithm: RngAlgorithm, [state]: [Array; 1], result: &Spec) -> Result<Vec<Array>> {
    let lengths = if algorithm == RngAlgorithm::ThreeFry { 2..=2 } else { 2..=3 };
    ensure!(state.elem() == Elem::U64 && lengths.contains(&state.count()), "the state has the wrong size");
    if !result.elem.is_integer() || result.elem.size() < 4 {
        return Err(no_kernel(result.elem));
    }
    let (mut state, mut bits) = (state.dense(), Tensor::zeros(result.elem, &result.shape[..]));
    let words = state.data_mut::<u64>();
    let mut counter = u128::from(words[2 % words.len()]) << 64 | u128::from(words[1]);
    for block in bits.data_mut::<u32>().chunks_mut(if algorithm == RngAlgorithm::ThreeFry { 2 } else { 4 }) {
        match algorithm {
            RngAlgorithm::ThreeFry => {
                block.copy_from_slice(&halves(three_fry_block(words[0], counter as u64))[..block.len()])
            }
            _ => block.copy_from_slice(&philox_block(words[0], counter)[..block.len()]),
        }
        counter = counter.wrapping_add(1);
    }
    words[1..].iter_mut().zip([counter as u64, (counter >> 64) as u64]).for_each(|(word, next)| *word = next);
    Ok(vec![state.into(), bits.into()])
}
