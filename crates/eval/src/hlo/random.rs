//! The counter-based generators, with their bits arranged as XLA arranges them.

use super::elementwise::bitcast;
use crate::datum::Spec;
use stepdown_ir::ops::RngAlgorithm;
use stepdown_ir::{Elem, Error, Result, Tensor};
use stepdown_kernels::{Array, halves, philox_block, three_fry_block};

/// Gives the next state, and the bits.
pub fn generate(algorithm: RngAlgorithm, state: &Array, result: &Spec) -> Result<Vec<Array>> {
    let bytes = state.count() * state.elem().size();
    if !matches!(bytes, 16 | 24) || result.elem == Elem::Bool {
        return Err(Error::unsupported(format!(
            "random {} from a state of {bytes} bytes cannot be evaluated",
            result.elem
        )));
    }
    let mut words = bitcast(state.clone(), &Spec { elem: Elem::U64, shape: vec![bytes / 8] }).dense();
    let bits = match algorithm {
        RngAlgorithm::ThreeFry => three_fry(words.data_mut(), result),
        RngAlgorithm::Philox | RngAlgorithm::Default => philox(words.data_mut(), result),
    };
    Ok(vec![bitcast(words.into(), &Spec { elem: state.elem(), shape: state.shape().to_vec() }), bits])
}

fn three_fry(state: &mut [u64], Spec { elem, shape }: &Spec) -> Array {
    let mut blocks = |count: usize| {
        let (key, first) = (state[0], state[1]);
        state[1] = first.wrapping_add(count as u64);
        (0..count as u64).map(move |index| three_fry_block(key, first.wrapping_add(index)))
    };
    if elem.size() == 8 || shape.is_empty() {
        return Tensor::from_bits(*elem, &shape[..], blocks(shape.iter().product())).into();
    }
    // The halves of a block are neighbours along the first even axis, or else the first longest one.
    let longest = (0..shape.len()).rev().max_by_key(|&axis| shape[axis]).unwrap_or(0);
    let axis = shape.iter().position(|size| size % 2 == 0).unwrap_or(longest);
    let (outer, pairs, inner) =
        (shape[..axis].iter().product(), shape[axis].div_ceil(2), shape[axis + 1..].iter().product());
    let words = blocks(outer * pairs * inner).flat_map(halves).map(u64::from);
    let words =
        Array::from(Tensor::from_bits(*elem, [outer, pairs, inner, 2], words)).transposed(&[0, 1, 3, 2]);
    words.reshaped(&[outer, 2 * pairs, inner]).sliced(1, 0, shape[axis], 1).reshaped(shape)
}

fn philox(state: &mut [u64], Spec { elem, shape }: &Spec) -> Array {
    // With two words of state, the key doubles as the counter's upper half.
    let (key, first) = (state[0], u128::from(state[2 % state.len()]) << 64 | u128::from(state[1]));
    let (count, parts) = (shape.iter().product::<usize>(), elem.size().div_ceil(4));
    let blocks = (count * parts).div_ceil(4) as u128;
    let words: Vec<u32> =
        (0..blocks).flat_map(|index| philox_block(key, first.wrapping_add(index))).collect();
    let next = first.wrapping_add(blocks);
    state[1..].iter_mut().zip([next as u64, (next >> 64) as u64]).for_each(|(word, value)| *word = value);
    let joined = |parts: &[u32]| parts.iter().rfold(0, |bits, &part| bits << 32 | u64::from(part));
    Tensor::from_bits(*elem, &shape[..], words.chunks(parts).take(count).map(joined)).into()
}
