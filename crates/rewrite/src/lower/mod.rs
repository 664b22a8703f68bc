//! Lowering each op that is more than one LiteRT operator, either to operators or to simpler ops.

mod addressing;
mod approximation;
pub mod bits;
pub mod complex;
pub mod control_flow;
pub mod convolution;
pub mod dot;
pub mod fft;
pub mod float_bits;
pub mod gather;
pub mod integers;
pub mod linear_algebra;
pub mod math;
mod padding;
pub mod pools;
pub mod random;
pub mod reduce;
pub mod scatter;
pub mod sort;
pub mod special;
pub mod windows;

use crate::prelude::*;

/// The most times that a lowering repeats its ops, once for each position of a window.
const MAX_UNROLLED: usize = 1024;

/// The size of `dim`, for a lowering that must know `what` while converting.
fn known(dim: Dim, what: &str) -> Result<usize, Skip> {
    dim.size().ok_or_else(|| Skip::symbolic(what))
}

/// Every position within `sizes`, in row-major order.
fn window_positions(sizes: &[usize]) -> Result<Vec<Vec<usize>>, Skip> {
    let count = sizes.iter().fold(1usize, |count, &size| count.saturating_mul(size));
    require!(
        count <= MAX_UNROLLED,
        "its window of {count} elements has no kernel, and only {MAX_UNROLLED} are written out"
    );
    let position = |index: usize| {
        (0..sizes.len())
            .map(|axis| index / sizes[axis + 1..].iter().product::<usize>() % sizes[axis])
            .collect()
    };
    Ok((0..count).map(position).collect())
}
