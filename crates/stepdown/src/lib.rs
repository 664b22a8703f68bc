//! Converts StableHLO and ONNX models to LiteRT, records every rewrite, and checks the numbers.
//!
//! Open a [`Model`], then [`Model::convert`] it. Nothing here touches a file or a clock, and threads
//! are used only outside WebAssembly.

mod archive;
mod arrays;
mod bundle;
mod excerpt;
mod format;
mod model;
mod options;
mod output;
mod ports;
mod report;
mod weights;

pub use arrays::{Arrays, write_npz};
pub use bundle::{missing_data, model_among};
pub use excerpt::{Excerpt, excerpt};
pub use format::Format;
pub use model::{Model, Progress};
pub use options::{Attachment, OPTIONS, OptionInfo, OptionKind, Options};
pub use output::{MemoryOutput, Output};
pub use report::{Port, Report, RuleCount, Signature, Status};
pub use stepdown_eval as eval;
pub use stepdown_ir as ir;
pub use stepdown_ir::{Error, ErrorKind, Result, Source, Tensor};
pub use stepdown_mlir as mlir;
pub use stepdown_rewrite as rewrite;
