//! Arithmetic on buffers, with vector instructions and without.
//!
//! Invariants:
//! - Kernels know no dialect: no attributes, and no padding rules. Callers check shapes and types.
//! - A kernel gives the same bits in every build, unless it is told to use [`Kernels::Simd`].
//! - Kernels take arrays by value, and reuse a buffer that nothing else holds.

mod arith;
mod array;
mod convert;
mod convolution;
mod copy;
mod depthwise;
mod elementwise;
mod fourier;
mod gemm;
mod layout;
mod math;
mod movement;
mod panels;
mod product;
mod quantized;
mod random;
mod simd;
mod tile;
mod winograd;

pub use arith::{Arith, arith, reduce};
pub use array::{Array, Step};
pub use convert::{convert, convert_scalar, in_f32};
pub use convolution::convolve;
pub use elementwise::{Order, broadcast_shape, clamp, compare, map_scalars, not, select};
pub use fourier::fourier;
pub use layout::Layout;
pub use math::{Math, math, softmax};
pub use movement::{Margin, accumulate, concatenate, pad, take, update};
pub use product::{Finish, contract};
pub use quantized::{dequantize, each_run, extremes, nearest, quantize, round_rows};
pub use random::{halves, philox_block, three_fry_block};
pub use simd::vectorized;

/// How matrix products, convolutions, softmax and transcendental functions are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernels {
    /// With the widest vector instructions at hand. The last bits depend on the processor.
    #[default]
    Simd,
    /// With simple loops and `libm`, in a fixed order and without fused multiply-add.
    Plain,
    /// As `Simd`, for 8-bit products and convolutions. Each f32 of their operands is really two i16 of at most
    /// nine bits, which follow each other along the summed axis. The sums are given as true f32.
    Paired,
}

/// Runs `$body` with `$word` as the unsigned integer type that is as wide as `$elem`.
macro_rules! by_width {
    ($elem:expr, $word:ident => $body:expr) => {
        match $elem.size() {
            1 => {
                type $word = u8;
                $body
            }
            2 => {
                type $word = u16;
                $body
            }
            4 => {
                type $word = u32;
                $body
            }
            _ => {
                type $word = u64;
                $body
            }
        }
    };
}

use by_width;
