//! Folding ops into the LiteRT operators beside them.

pub mod activation;
pub mod concat;
pub mod shapes;
pub mod weights;
