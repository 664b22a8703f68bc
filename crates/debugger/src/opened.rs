//! What the user gave: a model to convert, or graphs to compare.

use crate::{History, Pass, log};
use std::sync::Arc;
use stepdown::{Format, Model};
use stepdown_ir::{Error, Result, Source};

/// A relative path, and the contents.
type File = (String, Arc<dyn Source>);

pub enum Opened {
    Model(Model),
    Passes(Vec<Pass>),
}

impl Opened {
    /// Each file is a model, a log of `--mlir-print-ir-after-all`, or lies beside an ONNX model.
    pub fn read(files: &[File]) -> Result<Opened> {
        let formats: Vec<_> = files.iter().map(|(_, source)| Format::of(&**source).ok()).collect();
        let has_onnx = formats.contains(&Some(Format::Onnx));
        // Any text passes for MLIR, and a model's folder is full of other text.
        let is_model = |((name, _), format): &(&File, Option<Format>)| match format {
            None => !has_onnx,
            Some(Format::MlirText) => !has_onnx || name.to_lowercase().ends_with(".mlir"),
            Some(_) => true,
        };
        let models: Vec<&File> = files.iter().zip(formats).filter(is_model).map(|(file, _)| file).collect();

        let mut passes = Vec::new();
        for (name, source) in &models {
            let named = |mut error: Error| {
                for fault in error.diagnostics.iter_mut().filter(|_| files.len() > 1) {
                    fault.message = format!("{name}: {}", fault.message);
                }
                error
            };
            if log::is_log(&**source)? {
                passes.extend(log::read(&**source).map_err(named)?);
                continue;
            }
            let model =
                Model::open_with(source.clone(), &|path| sibling(files, name, path)).map_err(named)?;
            if models.len() == 1 {
                return Ok(Opened::Model(model));
            }
            passes.push(Pass { name: name.clone(), note: String::new(), model: model.into() });
        }
        if passes.is_empty() {
            Err(Error::input("there is no file to open"))
        } else {
            Ok(Opened::Passes(passes))
        }
    }

    pub fn history(&self) -> History<'_> {
        match self {
            Opened::Model(model) => History::Rewrites(model.graph()),
            Opened::Passes(passes) => History::Passes(passes),
        }
    }

    pub fn model(&mut self) -> Result<&mut Model> {
        let Opened::Model(model) = self else {
            return Err(Error::usage("only a single model can be converted"));
        };
        Ok(model)
    }

    /// The model that holds the graph of `step`.
    pub fn model_at(&self, step: usize) -> &Model {
        match self {
            Opened::Model(model) => model,
            Opened::Passes(passes) => &passes[step.min(passes.len() - 1)].model,
        }
    }
}

/// The file at `path` from the folder of `model`.
fn sibling(files: &[File], model: &str, path: &str) -> Result<Arc<dyn Source>> {
    let wanted = format!(
        "{}{}",
        &model[..model.rfind('/').map_or(0, |slash| slash + 1)],
        path.trim_start_matches("./")
    );
    let missing = || {
        Error::input(format!("the model keeps its weights in `{path}`, which was not given with it"))
            .help("choose both files at once, or drop their folder")
    };
    files.iter().find(|(name, _)| *name == wanted).map(|(_, source)| source.clone()).ok_or_else(missing)
}
