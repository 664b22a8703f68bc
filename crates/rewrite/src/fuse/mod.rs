//! Folding ops into the LiteRT operators beside them.

pub mod activation;
pub mod concat;
pub mod inputs;
pub mod norms;
pub mod pointwise;
pub mod queries;
pub mod scales;
pub mod shapes;
pub mod siblings;
pub mod slices;
pub mod weights;
