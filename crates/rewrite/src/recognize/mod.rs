//! Finding the layers that exporters spell out in small ops.

pub mod activations;
pub mod arg_max;
pub mod images;
pub mod lookup;
pub mod masks;
pub mod slopes;
pub mod softmax;
mod stencil;
