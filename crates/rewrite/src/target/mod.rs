//! Rewrites that suit one runtime and would not help another.

pub mod depthwise;
pub mod gpu_operators;
pub mod gpu_ranks;
pub mod mirror;
