//! Pictures of graphs, and of what a rewrite changed.
//!
//! A [`Scene`] holds a before and an after picture in one set of coordinates, so whatever did not
//! change is in the same place in both. A single graph is the case in which nothing changed.

mod diff;
mod face;
mod gather;
pub mod layered;
mod matching;
mod nest;
mod scene;
mod scopes;

pub use diff::{Diff, Item, Side};
pub use face::{Category, Chip, Face, operand_role, short_type};
pub use gather::{neighbourhood, written_constant};
pub use layered::Sides;
pub use scene::{Card, Scene, Style, Wire};
pub use scopes::Folding;
