//! Calibration, and the rewrites from float LiteRT operators to quantized ones.
//!
//! The order is: equalize, calibrate, plan, take one step for each unit, measure, and plan again with
//! more bits where that is needed. A plan is tried on a copy of the graph, so history holds only the last.

mod absorb;
mod conversions;
mod counting;
mod ends;
mod equalize;
mod masks;
mod measure;
mod patches;
mod plan;
mod ranges;
mod report;
mod rules;
mod search;
mod settings;
mod statistics;
mod steps;
mod units;
mod weights;

pub use report::{Histogram, OutputError, Quantization, UnitReport};
pub use rules::{RULES, STAGE};
pub use settings::{Data, IoType, Precision, Samples, Settings};

use measure::{Noise, Reference};
use plan::Subject;
use rules::Editor;
use search::Search;
use statistics::Statistics;
use stepdown_eval::Runner;
use stepdown_ir::{Error, Graph, Result};

/// How many samples equalization looks at, the outputs are measured on, and the units are.
const EQUALIZING_SAMPLES: usize = 64;
const MEASURED_SAMPLES: usize = 32;
const EXPLAINED_SAMPLES: usize = 4;

/// It is told a part of the work, and the share of that which is done.
pub type Progress<'a> = &'a mut dyn FnMut(&'static str, f32);

/// Makes integer operators of what a model brings in quantized.
pub fn absorb(graph: &mut Graph, disabled: &[String]) -> Result<()> {
    absorb::run(&mut Editor { graph, disabled })
}

fn first_wanted(subject: &Subject) -> Result<Vec<Precision>> {
    let Subject { units, settings, .. } = subject;
    if let Some(name) = settings.keep.keys().find(|&name| units.iter().all(|unit| unit.name != *name)) {
        return Err(Error::usage(format!("the model has no unit called `{name}`")).help(
            "--report lists the units under `quantization`; a recipe fits the model that it was made for",
        ));
    }
    Ok(units.iter().map(|unit| *settings.keep.get(&unit.name).unwrap_or(&settings.mode)).collect())
}

/// Quantizes a graph of LiteRT operators.
pub fn run(graph: &mut Graph, settings: &Settings, data: Data, progress: Progress) -> Result<Quantization> {
    let Data { calibration, searched, judged } = data;
    // One for all runs, so that the weights it keeps stay within one limit.
    let runner = &mut Runner::default();
    let (given_step, mut statistics) = (graph.steps().len(), Statistics::default());
    if let Some(calibration) = calibration {
        let mut editor = Editor { graph, disabled: &settings.disabled };
        if settings.mode == Precision::Int8 && equalize::is_possible(&editor) {
            let seen = statistics::gather(
                runner,
                editor.graph.head(),
                calibration,
                EQUALIZING_SAMPLES,
                &mut |done| progress("equalize", done),
            )?;
            equalize::run(&mut editor, &seen)?;
        }
        statistics = statistics::gather(runner, graph.head(), calibration, usize::MAX, &mut |done| {
            progress("calibrate", done)
        })?;
    }
    let view = graph.head();
    let masks = if calibration.is_some() { masks::Masks::of(view) } else { masks::Masks::default() };
    let subject = Subject {
        view,
        units: units::units(view),
        statistics,
        masks,
        counting: counting::ops(view),
        settings,
    };
    let (mut wanted, mut cache) = (first_wanted(&subject)?, steps::Cache::default());
    let mut model = steps::apply(&subject, &wanted, &mut cache, &mut |done| progress("weights", done))?;

    let mut reference = None;
    if settings.searches() {
        let reference = reference.insert(Reference::new(
            runner,
            [graph.view(given_step), view],
            searched,
            MEASURED_SAMPLES,
        )?);
        let (cache, progress) = (&mut cache, &mut |done| progress("search", done));
        let mut search =
            Search { subject: &subject, samples: searched, reference, runner, cache, progress, trials: 0 };
        model = search.run(&mut wanted, model)?;
    }
    progress("measure", 0.0);
    let samples = judged.unwrap_or(searched);
    let noises = settings
        .explain
        .then(|| measure::units(runner, &subject, &model, samples, EXPLAINED_SAMPLES))
        .transpose()?;
    let units = report::units(&subject, &model, &wanted, &noises.unwrap_or_default());
    let mut found =
        Quantization { mode: settings.mode, float_step: view.step(), samples: 0, outputs: Vec::new(), units };
    if let Some(io_type) = settings.io_type {
        ends::run(&mut model, &subject, io_type)?;
    }
    if settings.explain {
        progress("measure", 0.5);
        let reference = reference.filter(|_| judged.is_none());
        let reference = reference.map_or_else(
            || Reference::new(runner, [graph.view(given_step), view], samples, MEASURED_SAMPLES),
            Ok,
        )?;
        let error = |noise: Noise| OutputError { decibels: noise.decibels(), cosine: noise.cosine() };
        found.outputs =
            reference.outputs(&model, runner, None)?.into_iter().map(|noise| noise.map(error)).collect();
        found.samples = reference.samples();
    }
    *graph = model.graph;
    Ok(found)
}
