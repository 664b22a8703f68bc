//! What the user gave: a model to convert, or graphs to compare.

use crate::{History, Pass};
use std::sync::Arc;
use stepdown::Model;
use stepdown_ir::{Error, Result, Source};

/// A log may open with the compiler's other messages, but not with more than this many bytes of them.
const PREAMBLE: u64 = 1 << 16;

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
            if is_log(&*source)? {
                passes.extend(read_log(source).map_err(named)?);
            } else if is_alone {
                return Ok(Opened::Model(Model::open(source)?));
            } else {
                let model = Model::open(source).map_err(named)?;
                passes.push(Pass { name, model });
            }
        }
        if passes.is_empty() {
            Err(Error::input("the log holds no graph"))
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

fn is_log(source: &dyn Source) -> Result<bool> {
    let mut start = vec![0; source.size().min(PREAMBLE) as usize];
    source.read_at(0, &mut start)?;
    Ok(String::from_utf8_lossy(&start).lines().any(|line| line.contains("// -----// IR Dump ")))
}

fn read_log(source: Arc<dyn Source>) -> Result<Vec<Pass>> {
    let dumps =
        stepdown_mlir::read_sections(source)?.into_iter().filter(|section| section.title.contains("IR Dump"));
    let pass = |section: stepdown_mlir::Section| {
        let title = section.title.trim_start_matches("IR Dump ").trim_start_matches("After ");
        Ok(Pass {
            name: title.split(" (").next().unwrap_or(title).to_owned(),
            model: Model::from_graph(section.graph?),
        })
    };
    dumps.map(pass).collect()
}
