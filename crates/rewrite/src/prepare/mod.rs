//! From a program as it was exported to one flat function with known shapes, computing in f32.

pub mod batch_norm;
pub mod calls;
pub mod composites;
pub mod devices;
pub mod floats;
pub mod functions;
pub mod rebuild;
mod refiner;
pub mod regions;
pub mod shapes;
mod size_values;
mod source_check;
pub mod symbolic_windows;

pub use rebuild::replace_function;
pub use shapes::assumptions;
pub use source_check::{check_calls, check_source, each_op};

use stepdown_ir::Function;

/// Whether the user's `name` means parameter `index` of `function`.
fn names_input(function: &Function, index: usize, name: &str) -> bool {
    let is_own_name =
        |index: usize| function.input_names.get(index).is_some_and(|own| own.as_deref() == Some(name));
    is_own_name(index)
        || name == format!("input_{index}") && !(0..function.input_names.len()).any(is_own_name)
}
