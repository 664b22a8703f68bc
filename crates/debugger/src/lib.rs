//! Answers questions about the history of a graph: what to draw, where an op came from, what it holds.
//!
//! Answers are bounded in size, whatever the size of the graph, except for the outline and pictures.

mod describe;
mod excerpt;
mod faulty;
mod history;
mod lineage;
mod log;
mod mention;
mod opened;
mod outline;
mod picture;
mod search;
mod summary;
mod text;
mod values;

pub use faulty::FAULTY_RULES;
pub use history::{History, Pass};
pub use mention::{Ref, item_code};
pub use opened::Opened;
pub use outline::{Outline, Rule};
pub use picture::{Mode, Picture, PictureRequest};
pub use values::{Tensors, Values};
