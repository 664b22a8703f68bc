//! Rules that make a graph smaller or more regular. They run beside those of every stage but the last.

pub mod algebra;
pub mod broadcasts;
pub mod constants;
pub mod loops;
pub mod movement;
pub mod sharing;
pub mod weights;
