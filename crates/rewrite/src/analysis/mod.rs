//! Questions that rules ask of the graph.

mod axes;
mod bounds;
mod patterns;
mod relations;
mod size_arithmetic;

pub use axes::*;
pub use bounds::*;
pub use patterns::*;
pub use relations::*;
pub use size_arithmetic::*;
