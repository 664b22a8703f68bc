//! Element types, shapes, dense buffers, and the trait for reading a source by range.

mod dense;
mod dim;
mod elem;
mod quant;
mod scalar;
mod sorting;
mod source;
mod tensor_type;

pub use dense::{Tensor, element_count};
pub use dim::{Dim, Factor, Term};
pub use elem::{Complex, Elem};
pub use half::{bf16, f16};
pub use quant::{Grain, Quant, Storage};
pub use scalar::Scalar;
pub use sorting::Sorting;
pub use source::Source;
pub use tensor_type::TensorType;
