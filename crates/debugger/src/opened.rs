//! What the user gave: a model to convert, or graphs to compare.

use crate::{History, Pass, log};
use std::sync::Arc;
use stepdown::{Model, model_among};
use stepdown_ir::{Error, Result, Source};

/// A relative path, and the contents.
type File = (String, Arc<dyn Source>);

const MODEL_ENDINGS: [&str; 4] = [".mlir", ".mlirbc", ".jaxexport", ".tflite"];

pub enum Opened {
    Model(Box<Model>),
    Passes(Vec<Pass>),
}

impl Opened {
    /// Each file is a model, a log of `--mlir-print-ir-after-all`, or lies beside an ONNX model or in a SavedModel.
    pub fn read(files: &[File]) -> Result<Opened> {
        let is_bundled = |name: &str| model_among(&[name]).is_ok();
        let has_bundle = files.iter().any(|(name, _)| is_bundled(name));
        // Only the name tells a model from the other things in a model's folder.
        let is_model = |(name, _): &&File| {
            !has_bundle
                || is_bundled(name)
                || !name.contains("assets")
                    && MODEL_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending))
        };
        let (models, others): (Vec<&File>, Vec<&File>) = files.iter().partition(is_model);

        let mut passes = Vec::new();
        for &file @ (name, source) in &models {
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
            let model = match is_bundled(name) {
                true => Model::open_files(&others.iter().copied().chain([file]).cloned().collect::<Vec<_>>()),
                false => Model::open(source.clone()),
            };
            let model = model.map_err(named)?;
            if models.len() == 1 {
                return Ok(Opened::Model(model.into()));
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
