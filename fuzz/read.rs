//! Gives any bytes to the reader that `$READER` names. Bytes that would go to another reader are not kept.
//! `rules` takes any model that opens through the rewrites too.

#![no_main]

use libfuzzer_sys::Corpus;
use std::sync::{Arc, LazyLock};
use stepdown::ir::{Source, Weight};
use stepdown::{Arrays, Attachment, Format, Model, Options, Recipe, eval, mlir};
use stepdown_debugger::Opened;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("$READER names a reader"));

/// Stands between the files of a SavedModel.
const SEPARATOR: &[u8] = b"\n--next file--\n";
const SAVED_MODEL: [&str; 3] =
    ["saved_model.pb", "variables/variables.index", "variables/variables.data-00000-of-00001"];

fn reader_of(source: &dyn Source) -> Option<&'static str> {
    Some(match Format::of(source).ok()? {
        Format::MlirText => "text",
        Format::MlirBytecode => "bytecode",
        Format::JaxExported => "jax",
        Format::Onnx => "onnx",
        Format::SavedModel | Format::GraphDef => "tensorflow",
        Format::Tflite => "tflite",
    })
}

fn saved_model(mut rest: &[u8]) -> Vec<(String, Arc<dyn Source>)> {
    let file = |path: &str| -> (String, Arc<dyn Source>) {
        let end = rest.windows(SEPARATOR.len()).position(|bytes| bytes == SEPARATOR).unwrap_or(rest.len());
        let content = rest[..end].to_vec();
        rest = rest.get(end + SEPARATOR.len()..).unwrap_or_default();
        (path.into(), Arc::new(content))
    };
    SAVED_MODEL.map(file).into()
}

/// A few bytes may rightly describe a huge tensor of one value.
fn load(weight: &Weight) {
    if weight.byte_size() <= 1 << 16 {
        _ = eval::load(weight);
    }
}

fn look_at(model: &Model) {
    let graph = model.graph().source();
    mlir::print(graph, &mlir::Style::default());
    graph.nodes().flat_map(|node| node.results()).filter_map(|value| graph.constant(value)).for_each(load);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    let source: Arc<dyn Source> = Arc::new(bytes.to_vec());
    match READER.as_str() {
        "arrays" => Arrays::read(source).unwrap_or_default().0.iter().for_each(|(_, array)| load(array)),
        "recipe" => {
            let recipe = Some(Attachment { name: "recipe".into(), source });
            _ = Recipe::of(&Options { recipe, ..Options::default() });
        }
        "log" if !String::from_utf8_lossy(bytes).contains("// -----// IR Dump ") => return Corpus::Reject,
        "log" => _ = Opened::read(&[("log".into(), source)]),
        "rules" => {
            let Ok(mut model) = Model::open(source) else { return Corpus::Reject };
            _ = model.rewrite(&Options { optimize: true, ..Options::default() }, &mut |_| {});
        }
        name if reader_of(&*source) != Some(name) => return Corpus::Reject,
        "tensorflow" => Model::open_files(&saved_model(bytes)).iter().for_each(look_at),
        // Any external data is the model's own bytes.
        _ => Model::open_with(source.clone(), &|_| Ok(source.clone())).iter().for_each(look_at),
    }
    Corpus::Keep
});
