//! Bringing convolutions into LiteRT's layout, and moving the transposes that this takes out of the way.

pub mod convolution;
pub mod transposes;
