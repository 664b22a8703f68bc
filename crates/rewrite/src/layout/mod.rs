//! Bringing convolutions into LiteRT's layout, and leaving as little as possible to transpose and reshape.

pub mod blocks;
pub mod channels;
pub mod convolution;
mod cut;
pub mod form;
pub mod matmul;
pub mod passage;
pub mod ports;
pub mod regions;
pub mod shuffle;
pub mod transposes;
