//! Questions that rules ask of the graph.

mod axes;
mod bounds;
mod constants;
mod patterns;
mod relations;
mod size_arithmetic;

pub use axes::*;
pub use bounds::*;
pub use constants::*;
pub use patterns::*;
pub use relations::*;
pub use size_arithmetic::*;
