//! Converts StableHLO, TensorFlow and ONNX models to LiteRT, records every rewrite, and checks the numbers.
//!
//! Open a [`Model`], then [`Model::convert`] it. Nothing here touches a file or a clock, and threads
//! are used only outside WebAssembly.

mod archive;
mod arrays;
mod bundle;
mod c_array;
mod calibration;
mod excerpt;
mod format;
mod model;
mod options;
mod output;
mod partition;
mod pictures;
mod ports;
mod quantizing;
mod recipe;
mod report;
mod targets;
mod weights;

pub use arrays::{Arrays, write_npz};
pub use bundle::{missing_data, model_among};
pub use c_array::write_c_array;
pub use excerpt::{Excerpt, excerpt};
pub use format::Format;
pub use model::{Model, Progress, Written};
pub use options::{Attachment, OPTIONS, OptionInfo, OptionKind, Options, quoted};
pub use output::{MemoryOutput, Output};
pub use partition::{Class, Cluster, Partition, tensor_name};
pub use pictures::Picture;
pub use quantizing::QuantizationReport;
pub use recipe::{Level, Recipe};
pub use report::{Port, Report, RuleCount, Signature, Status};
pub use stepdown_eval as eval;
pub use stepdown_ir as ir;
pub use stepdown_ir::{Error, ErrorKind, Result, Source, Tensor};
pub use stepdown_mlir as mlir;
pub use stepdown_quantize as quantize;
pub use stepdown_rewrite as rewrite;
pub use targets::{Obstacle, Target, Targets};

/// Every rule in the order of the pipeline, with the first stage it runs in.
pub fn rules() -> Vec<(&'static str, &'static ir::RuleInfo)> {
    rewrite::rules().into_iter().chain(quantize::RULES.iter().map(|&rule| (quantize::STAGE, rule))).collect()
}
