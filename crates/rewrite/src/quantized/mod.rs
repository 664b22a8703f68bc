//! Models that arrive quantized, as float models whose roundings are marked.

pub mod marks;
pub mod types;
