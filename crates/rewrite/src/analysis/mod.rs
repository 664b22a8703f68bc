//! Questions that rules ask of the graph.

mod axes;
mod bounds;
mod patterns;
mod relations;

pub use axes::*;
pub use bounds::*;
pub use patterns::*;
pub use relations::*;
