//! A model, and the order of the pipeline: rewrite, write, read back, check.

mod running;

use crate::ports::{Ports, some_of};
use crate::{
    Format, Options, Output, QuantizationReport, Recipe, Report, archive, bundle, output, quantizing, weights,
};
use serde::Serialize;
use std::ops::RangeInclusive;
use std::sync::Arc;
use stepdown_eval::{self as eval, CheckOptions, StepCheck, Verdict};
use stepdown_ir::{Error, ErrorKind, Graph, Result, Siblings, Source, Weight};
use stepdown_quantize as quantize;
use stepdown_rewrite::{self as rewrite, Settings};
use stepdown_tflite::{self as tflite, Layout};

pub struct Model {
    graph: Graph,
    format: Option<Format>,
    /// The inputs that rewriting has turned into constants.
    bound: Vec<(String, Weight)>,
    warnings: Vec<String>,
}

/// A conversion between its two halves.
pub struct Written {
    report: Report,
    file: Result<Option<Graph>>,
    pub given: CheckOptions,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Progress {
    /// `rewrite`, `quantize`, `write` or `check`.
    pub phase: &'static str,
    /// The part of that phase, such as the stage of the rules.
    pub detail: &'static str,
    /// The share of that phase that is done, from 0 to 1.
    pub fraction: f32,
}

fn rewriting(progress: &mut dyn FnMut(Progress)) -> impl FnMut(rewrite::Progress) {
    |at| progress(Progress { phase: "rewrite", detail: at.stage, fraction: at.fraction })
}

fn checking(detail: &'static str, done: usize, total: usize) -> Progress {
    Progress { phase: "check", detail, fraction: done as f32 / total.max(1) as f32 }
}

fn unreadable(error: Error) -> Error {
    Error::internal(format!("the written file cannot be read back: {error}"))
}

impl Model {
    /// Reads the graph of a model, or of the ONNX model or SavedModel in a zip archive. Weights stay in `source`, which must not change while the model is in use.
    pub fn open(source: Arc<dyn Source>) -> Result<Model> {
        Model::open_with(source, &|name| Err(bundle::missing_data(name)))
    }

    /// As `open`, for a SavedModel or an ONNX model with external data. `siblings` opens a path within the model's folder.
    pub fn open_with(source: Arc<dyn Source>, siblings: Siblings) -> Result<Model> {
        let start = source.first(4)?;
        if archive::is_zip(&start) { bundle::open_zip(source) } else { Model::open_file(source, siblings) }
    }

    pub(crate) fn open_file(source: Arc<dyn Source>, siblings: Siblings) -> Result<Model> {
        let format = Format::of(&*source)?;
        let graph = match format {
            Format::Tflite => tflite::read(source)?,
            Format::Onnx => stepdown_onnx::read(source, siblings)?,
            Format::SavedModel | Format::GraphDef => {
                let container = stepdown_tensorflow::Container::of(&crate::format::start_of(&*source)?);
                stepdown_tensorflow::read(
                    source,
                    container.ok_or_else(|| Error::input("the file has changed"))?,
                    siblings,
                )?
            }
            _ => stepdown_mlir::read(source)?,
        };
        Ok(Model { format: Some(format), ..Model::from_graph(graph) })
    }

    pub fn from_graph(graph: Graph) -> Model {
        Model { graph, format: None, bound: Vec::new(), warnings: Vec::new() }
    }

    /// With every step so far, also after a refusal or a failed check.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// What the user should know about the rewriting, although it went through.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The whole pipeline. Unless the report is free of an error, `out` must be thrown away.
    pub fn convert(
        &mut self,
        options: &Options,
        out: &mut dyn Output,
        progress: &mut dyn FnMut(Progress),
    ) -> Report {
        let written = self.write(options, out, progress);
        self.conclude(written, options, progress)
    }

    /// The first half of `convert`.
    pub fn write(
        &mut self,
        options: &Options,
        out: &mut dyn Output,
        progress: &mut dyn FnMut(Progress),
    ) -> Written {
        let (mut report, mut given) = (Report::new(options), CheckOptions::default());
        let file = self.lower(options, progress).and_then(|recipe| {
            // Inputs that do not fit should not wait for the weights.
            given = self.check_options(options)?;
            if let Some(recipe) = recipe {
                // Faults show plainly in floats, and would hide in the noise afterwards.
                if options.check {
                    self.check(&self.graph, options, &given, &mut report, progress)?;
                }
                report.quantization = Some(self.quantize(recipe, options, &given, progress)?);
            }
            self.write_file(options, out, &mut report, progress)
        });
        Written { report, file, given }
    }

    /// Runs the file as `conclude` would, while a copy of the model does `Ahead::run_source` elsewhere.
    pub fn run_ahead(&self, written: &mut Written, progress: &mut dyn FnMut(Progress)) {
        if let Ok(Some(file)) = &written.file {
            let tell = &mut |at: eval::CheckProgress| progress(checking(at.phase, at.done, at.total));
            written.given.ahead = eval::Ahead::run_result(&self.graph, file, &written.given, tell);
        }
    }

    /// The second half of `convert`: the check of the file.
    pub fn conclude(
        &self,
        written: Written,
        options: &Options,
        progress: &mut dyn FnMut(Progress),
    ) -> Report {
        let Written { mut report, file, given } = written;
        let outcome = file.and_then(|file| match (file, &report.quantization) {
            (None, _) => Ok(()),
            (Some(file), Some(quantized)) => quantized
                .check_written(&self.graph, &file)
                .and(quantized.failure(&self.graph).map_or(Ok(()), Err)),
            (Some(file), None) => self.check(&file, options, &given, &mut report, progress),
        });
        report.finish(self, outcome.err())
    }

    /// Rewrites the graph into LiteRT operators. To do so with other options, open the model again.
    pub fn rewrite(&mut self, options: &Options, progress: &mut dyn FnMut(Progress)) -> Result<()> {
        if let Some(recipe) = self.lower(options, progress)? {
            self.quantize(recipe, options, &self.check_options(options)?, progress)?;
        }
        Ok(())
    }

    fn quantize(
        &mut self,
        recipe: Recipe,
        options: &Options,
        given: &CheckOptions,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<QuantizationReport> {
        let report = quantizing::run(&mut self.graph, recipe.clone(), options, given, progress)?;
        self.warnings.extend(report.warnings(&recipe));
        Ok(report)
    }

    /// Every rewrite but those of the quantization that it gives back, if any is asked for.
    fn lower(&mut self, options: &Options, progress: &mut dyn FnMut(Progress)) -> Result<Option<Recipe>> {
        let (recipe, mut settings) = (quantizing::requested(options)?, self.settings(options)?);
        if recipe.is_some() && self.graph.is_from_tflite() {
            settings.optimize = true;
            settings.extra_rules.push(("raise", &rewrite::UNPACKING));
        }
        rewrite::run(&mut self.graph, &settings, &mut rewriting(progress))?;
        if settings.optimize || !self.graph.is_from_tflite() {
            quantize::absorb(&mut self.graph, &options.disable)?;
        }
        Ok(recipe)
    }

    /// Writes the model as StableHLO text that other tools take. After an error, `out` must be thrown away.
    pub fn raise(
        &mut self,
        options: &Options,
        out: &mut dyn Output,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<eval::Check>> {
        let settings = self.settings(options)?;
        rewrite::to_stablehlo(&mut self.graph, &settings, &mut rewriting(progress))?;
        // The module's attributes are about the file that it came from.
        let attrs = std::mem::take(&mut self.graph.attrs);
        let written = stepdown_mlir::write_whole(self.graph.head(), &eval::load, out);
        self.graph.attrs = attrs;
        written?;
        let mut report = Report::new(options);
        if options.check && self.graph.source().nodes().any(tflite::is_hybrid_layer) {
            let reason = "LiteRT rounds the inputs of layers with quantized weights as it runs, and StableHLO does not";
            self.warnings.push(format!("the result was not checked: {reason}"));
        } else if options.check {
            let written = stepdown_mlir::read(out.read_back()?).map_err(unreadable)?;
            self.check(&written, options, &self.check_options(options)?, &mut report, progress)?;
        }
        self.warnings.extend(report.check.iter().flat_map(|check| check.notes.clone()));
        Ok(report.check)
    }

    /// Binds the weights that `options` give, and says what else they mean for the rules.
    fn settings(&mut self, options: &Options) -> Result<Settings> {
        if !self.graph.steps().is_empty() {
            return Err(Error::usage("the model has been rewritten already").help("open it again"));
        }
        if !options.check && (options.inputs.is_some() || options.check_steps) {
            return Err(Error::usage("--no-check leaves nothing for --inputs or --check-steps to do"));
        }
        if let Some(part) = crate::partition::cut(self.graph.source(), options)? {
            self.graph = part;
        }
        let source = self.graph.source();
        if let Some(file) = &options.weights {
            let binding = file.read(|arrays| weights::bind(source, arrays))?;
            if !binding.unused.is_empty() {
                let unused = some_of(binding.unused.iter().map(String::as_str));
                self.warnings.push(format!("{}: no input matches {unused}", file.name));
            }
            self.bound = binding.weights;
        }
        weights::require_constants(source)?;
        weights::require_arguments(source, &self.bound)?;
        let is_rewrite = |name: &str| quantize::RULES.iter().all(|rule| rule.name != name);
        let for_gpu = options.target == Some(crate::Target::Gpu);
        Ok(Settings {
            disabled: options.disable.iter().filter(|name| is_rewrite(name)).cloned().collect(),
            shapes: options.shapes.clone().into_iter().collect(),
            dims: options.dims.clone().into_iter().collect(),
            weights: self.bound.clone(),
            f64_as_f32: options.f64_as_f32,
            optimize: options.optimize || for_gpu || !options.channels_last.is_empty(),
            for_gpu,
            channels_last: options.channels_last.clone(),
            is_quantized: options.quantize.is_some() || options.recipe.is_some(),
            extra_rules: options.extra_rules.clone(),
        })
    }

    /// Gives the file as it reads back, if it is to be checked.
    fn write_file(
        &self,
        options: &Options,
        out: &mut dyn Output,
        report: &mut Report,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<Graph>> {
        let layout = Layout::of(self.graph.head())?;
        out.reserve(layout.size());
        output::stream(&layout, out, &mut |fraction| {
            progress(Progress { phase: "write", detail: "weights", fraction })
        })?;
        report.bytes = Some(layout.size());
        if !options.check {
            return Ok(None);
        }

        let mut written = tflite::read(out.read_back()?).map_err(unreadable)?;
        if !self.graph.is_from_tflite() {
            // Every shape that it declares is then held against the true one.
            written.attrs = Default::default();
        }
        Ok(Some(written))
    }

    fn check(
        &self,
        written: &Graph,
        options: &Options,
        given: &CheckOptions,
        report: &mut Report,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<()> {
        let mut tell = |detail, done, total| progress(checking(detail, done, total));
        let check = eval::check(&self.graph, written, given, &mut |at| tell(at.phase, at.done, at.total))?;
        let failure = check.failure();
        report.check = Some(check);
        if options.check_steps {
            let total = self.graph.steps().len();
            eval::check_steps(&self.graph, given, 1..=total, &mut |step| {
                tell("steps", step.step, total);
                report.step_checks.push(step);
            })?;
        }
        failure.or_else(|| self.first_bad_step(&report.step_checks)).map_or(Ok(()), Err)
    }

    /// The inputs and expected outputs that `options` give for the graph as it is now.
    pub fn check_options(&self, options: &Options) -> Result<CheckOptions> {
        let mut check = CheckOptions { weights: self.bound.clone(), ..CheckOptions::default() };
        let head = self.graph.head();
        if let (Some(file), Some(function)) = (&options.inputs, head.entries().first()) {
            let (inputs, outputs) = (Ports::inputs(head, function), Ports::outputs(head, function));
            let (inputs, expected) =
                file.read(|arrays| Ok((inputs.all_from(arrays)?, outputs.any_from(arrays, &inputs)?)))?;
            (check.inputs, check.expected) = (Some(inputs), expected);
        }
        Ok(check)
    }

    /// Checks each of `steps`, counted from 1, on the values at its own boundary.
    pub fn check_steps(&self, options: &Options, steps: RangeInclusive<usize>) -> Result<Vec<StepCheck>> {
        let mut checks = Vec::new();
        eval::check_steps(&self.graph, &self.check_options(options)?, steps, &mut |check| {
            checks.push(check)
        })?;
        Ok(checks)
    }

    /// The error for the first of `checks` that found a difference.
    pub fn first_bad_step(&self, checks: &[StepCheck]) -> Option<Error> {
        let check = checks.iter().find(|check| check.verdict == Verdict::Differs)?;
        let (step, detail) =
            (&self.graph.steps()[check.step - 1], check.detail.as_deref().unwrap_or_default());
        let message = format!("step {} ({}) changed the numbers: {detail}", check.step, step.rule.name);
        let error = Error::new(ErrorKind::Check, message)
            .help(format!("`--disable {}` switches the rule off; please report this fault", step.rule.name));
        Some(match step.root {
            Some(root) => self.graph.head().node(root).blame(error),
            None => error,
        })
    }
}
