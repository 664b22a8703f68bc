//! Calibration, and the rewrites from float LiteRT operators to quantized ones.
//!
//! The order is: equalize, calibrate, plan, take one step for each unit, measure, and plan again with
//! more bits where that is needed. A plan is tried on a copy of the graph, so history holds only the last.

mod absorb;
mod conversions;
mod counting;
mod crew;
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

use crew::Crew;
use measure::{Known, Noise, Reference};
use plan::Subject;
use rules::Editor;
use search::Search;
use statistics::Statistics;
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

/// Equalizes where that helps, and gives the statistics of the graph as it then is.
fn calibrate(
    editor: &mut Editor,
    mode: Precision,
    samples: Samples,
    crew: &mut Crew,
    known: &mut Known,
    progress: Progress,
) -> Result<Statistics> {
    let start = editor.graph.steps().len();
    let groups = if mode == Precision::Int8 { equalize::candidates(editor) } else { Vec::new() };
    if !groups.is_empty() {
        let tell = &mut |done| progress("equalize", done);
        let seen = statistics::gather(crew, editor.graph.head(), samples, EQUALIZING_SAMPLES, known, tell)?;
        equalize::run(editor, groups, &seen)?;
        if editor.graph.steps().len() == start && samples.count <= EQUALIZING_SAMPLES {
            return Ok(seen);
        }
    }
    // The reference is the graph as it was given.
    let known = if editor.graph.steps().len() == start { known } else { &mut Known::default() };
    let tell = &mut |done| progress("calibrate", done);
    statistics::gather(crew, editor.graph.head(), samples, usize::MAX, known, tell)
}

/// Quantizes a graph of LiteRT operators.
pub fn run(graph: &mut Graph, settings: &Settings, data: Data, progress: Progress) -> Result<Quantization> {
    let Data { calibration, searched, judged } = data;
    let crew = &mut Crew::for_model(graph.head());
    let (given_step, mut statistics, mut known) =
        (graph.steps().len(), Statistics::default(), Known::default());
    if let Some(calibration) = calibration {
        known = Known::wanted(graph.head(), calibration, MEASURED_SAMPLES);
        statistics = calibrate(
            &mut Editor { graph, disabled: &settings.disabled },
            settings.mode,
            calibration,
            crew,
            &mut known,
            progress,
        )?;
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
        let (views, known) = ([graph.view(given_step), view], std::mem::take(&mut known));
        let reference = reference.insert(Reference::new(crew, views, searched, MEASURED_SAMPLES, known)?);
        let (cache, progress) = (&mut cache, &mut |done| progress("search", done));
        let mut search =
            Search { subject: &subject, samples: searched, reference, crew, cache, progress, trials: 0 };
        model = search.run(&mut wanted, model)?;
    }
    progress("measure", 0.0);
    let samples = judged.unwrap_or(searched);
    let noises = settings
        .explain
        .then(|| measure::units(crew.first(), &subject, &model, samples, EXPLAINED_SAMPLES))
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
        let known = if judged.is_none() { known } else { Known::default() };
        let reference = reference.map_or_else(
            || Reference::new(crew, [graph.view(given_step), view], samples, MEASURED_SAMPLES, known),
            Ok,
        )?;
        let error = |noise: Noise| OutputError { decibels: noise.decibels(), cosine: noise.cosine() };
        found.outputs =
            reference.outputs(&model, crew, None)?.into_iter().map(|noise| noise.map(error)).collect();
        found.samples = reference.samples();
    }
    *graph = model.graph;
    Ok(found)
}
