//! Telling what a file is from its content.

use serde::Serialize;
use stepdown_ir::{Error, Result, Source};
use stepdown_mlir::Container;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    MlirText,
    MlirBytecode,
    JaxExported,
    Onnx,
    SavedModel,
    GraphDef,
    Tflite,
}

const EXPORT: &str = "export the model as StableHLO, ONNX or a SavedModel; docs/exporting.md shows how";
const FROM_TORCH: &str =
    "load the model in PyTorch and save it with `torch.onnx.export`; docs/exporting.md shows how";
const FROM_KERAS: &str =
    "export it with `keras.saving.load_model(PATH).export(\"saved_model\")`, and convert that folder";
const ARRAYS: &str = "arrays go to --inputs or --weights";
const AS_UTF8: &str = "save it as UTF-8";
const UNPACK: &str = "unpack it first";

/// How a file starts, what it then is, and what to do.
const OTHERS: &[(&[u8], &str, &str)] = &[
    (b"\xff\xfe", "text in UTF-16", AS_UTF8),
    (b"\xfe\xff", "text in UTF-16", AS_UTF8),
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"\x93NUMPY", "a NumPy array", ARRAYS),
    (b"\x89HDF", "an HDF5 file, as Keras saves them", FROM_KERAS),
    (b"GGUF", "a GGUF file, which holds weights but no graph", FROM_TORCH),
    (b"\x80", "a Python pickle, as old PyTorch checkpoints are", FROM_TORCH),
    (b"\x1f\x8b", "compressed with gzip", UNPACK),
    (b"\xfd7zXZ", "compressed with xz", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", UNPACK),
    (b"\x89PNG", "an image", EXPORT),
    (b"\xff\xd8\xff", "an image", EXPORT),
    (b"%PDF", "a PDF document", EXPORT),
    (b"\x08", "a protocol buffer of another kind", EXPORT),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the model with `git lfs pull`"),
    (b"HloModule", "XLA's HLO text", EXPORT),
    (b"b'", "a Python bytes literal", "write the bytes to a file that is opened with \"wb\""),
    (b"<", "HTML or XML", "a download may have saved a web page in place of the model"),
    (b"{\"", "JSON", EXPORT),
    (b"{\n", "JSON", EXPORT),
];

fn not_a_model(what: &str, help: &str) -> Error {
    Error::input(format!("the file is not a model that stepdown reads: it is {what}")).help(help)
}

/// Says what a zip archive without a model is, from the paths in it.
pub fn other_archive(paths: &[&str]) -> Error {
    let holds = |ending: &str| paths.iter().any(|path| path.ends_with(ending));
    match () {
        _ if holds(".pkl") || holds("archive_format") => {
            not_a_model("a PyTorch checkpoint or program", FROM_TORCH)
        }
        _ if holds(".weights.h5") => not_a_model("a Keras model", FROM_KERAS),
        _ if holds(".npy") => not_a_model("a NumPy archive", ARRAYS),
        _ => not_a_model("a zip archive without an .onnx or a saved_model.pb", UNPACK),
    }
}

/// Enough of a file to tell its format, even after the comments that a text may begin with.
pub fn start_of(source: &dyn Source) -> Result<Vec<u8>> {
    Ok(source.first(4096)?)
}

impl Format {
    /// The error names what the file is instead.
    pub fn of(source: &dyn Source) -> Result<Format> {
        let start = start_of(source)?;
        if let Some(container) =
            stepdown_tensorflow::Container::of(&start).filter(|_| !stepdown_tflite::is_tflite(&start))
        {
            return Ok(if container.is_saved_model { Format::SavedModel } else { Format::GraphDef });
        }
        let start = start[..start.len().min(256)].to_vec();
        let other = |what, help| Err(not_a_model(what, help));
        match Container::of(&start) {
            _ if start.is_empty() => Err(Error::input("the file is empty")),
            _ if stepdown_tflite::is_tflite(&start) => Ok(Format::Tflite),
            _ if stepdown_onnx::is_onnx(&start) => Ok(Format::Onnx),
            _ if crate::arrays::is_safetensors(&start) => other(
                "a safetensors file, which holds weights but no graph",
                "give it to --weights, beside a model that takes them as arguments",
            ),
            Container::Bytecode => Ok(Format::MlirBytecode),
            Container::JaxExported => Ok(Format::JaxExported),
            Container::Text if start.windows(2).any(|pair| pair == b"\x1b[") && start.is_ascii() => {
                other("text with a terminal's color codes", "save it without colors")
            }
            Container::Text => match OTHERS.iter().find(|(magic, ..)| start.starts_with(magic)) {
                Some((_, what, help)) => other(what, help),
                None if start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) => {
                    other("binary data of an unknown kind", EXPORT)
                }
                None => Ok(Format::MlirText),
            },
        }
    }
}
