//! The interpreter, and the comparison of two graphs.
//!
//! Invariants:
//! - StableHLO ops (`hlo`) mean what their specification says, and LiteRT ops (`lite`) what that runtime
//!   computes. The two share kernels but no attribute or padding logic, or one mistake would pass on both.
//! - [`load`] and [`fold`] give the same bytes in every build.
//! - Nothing here reads a clock, and work is bounded by a budget.

/// Returns an input error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(stepdown_ir::Error::input(format!($($message)+)));
        }
    };
}

mod carried;
mod check;
mod control;
mod cost;
mod datum;
mod hlo;
mod lite;
mod load;
mod machine;
mod plan;
mod quantized;
mod runner;
mod sizes;
mod statistics;

pub use check::*;
pub use cost::operation_count;
pub use lite::tables::interpolated;
pub use lite::{Tap, resize_taps};
pub use load::load;
pub use machine::{RunOptions, fold, run};
pub use runner::Runner;
pub use statistics::{Statistics, statistics};
pub use stepdown_kernels::Kernels;
