//! What the user gave: a model to convert, or graphs to compare.

use crate::{History, Pass, log};
use std::sync::Arc;
use stepdown::Model;
use stepdown_ir::{Error, Result, Source};

pub enum Opened {
    Model(Model),
    Passes(Vec<Pass>),
}

impl Opened {
    /// `files` are names with their contents. Each is a model, or a log of `--mlir-print-ir-after-all`.
    pub fn read(files: Vec<(String, Arc<dyn Source>)>) -> Result<Opened> {
        let (is_alone, mut passes) = (files.len() == 1, Vec::new());
        for (name, source) in files {
            let named = |mut error: Error| {
                error
                    .diagnostics
                    .iter_mut()
                    .filter(|_| !is_alone)
                    .for_each(|fault| fault.message = format!("{name}: {}", fault.message));
                error
            };
            if log::is_log(&*source)? {
                passes.extend(log::read(&*source).map_err(named)?);
            } else if is_alone {
                return Ok(Opened::Model(Model::open(source)?));
            } else {
                let model = Model::open(source).map_err(named)?;
                passes.push(Pass { name, note: String::new(), model: model.into() });
            }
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
