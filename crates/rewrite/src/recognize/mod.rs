//! Finding the layers that exporters spell out in small ops.

pub mod activations;
pub mod arg_max;
pub mod softmax;
