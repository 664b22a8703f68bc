//! The commands.

use crate::arguments::options_in;
use crate::input;
use crate::output::{PendingFile, is_standard_output, resolved};
use crate::steps::{step_in_brief, step_in_full};
use crate::terminal::{ProgressLine, print_lines, print_warnings};
use clap::ArgMatches;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use stepdown::eval::load;
use stepdown::ir::Graph;
use stepdown::mlir::{self, Style};
use stepdown::{Arrays, Error, ErrorKind, Model, Options, Output, Report, Result, Source};

/// The options that name a file to write.
const WRITTEN: [&str; 3] = ["output", "report", "array"];

pub struct Session<'a> {
    arguments: &'a ArgMatches,
    /// The model's file, for the excerpts in errors.
    file: Option<(PathBuf, Arc<dyn Source>)>,
    writes_text: bool,
}

impl<'a> Session<'a> {
    pub fn new(arguments: &'a ArgMatches) -> Session<'a> {
        Session { arguments, file: None, writes_text: false }
    }

    fn path(&self, id: &str) -> Option<&'a Path> {
        self.arguments.try_get_one::<PathBuf>(id).ok().flatten().map(PathBuf::as_path)
    }

    pub fn model_file(&self) -> Option<(&Path, &dyn Source)> {
        self.file.as_ref().map(|(path, source)| (path.as_path(), &**source))
    }

    fn open(&mut self) -> Result<Model> {
        let path = input::model_path(self.path("model").expect("a model is required"))?;
        let source = input::open(&path)?;
        self.file = Some((path.clone(), source.clone()));
        self.protect(&path)?;
        Model::open_with(source, &|name| {
            let data = input::data_path(&path, name)?;
            self.protect(&data)?;
            input::open(&data)
        })
    }

    /// Refuses to write over `part`, a file of the model.
    fn protect(&self, part: &Path) -> Result<()> {
        let mut written =
            WRITTEN.into_iter().filter_map(|id| self.path(id)).filter(|path| !is_standard_output(path));
        match written.find(|path| resolved(path) == resolved(part)) {
            Some(path) => Err(Error::usage(format!("{} is part of the model", path.display()))
                .help("write to another file")),
            None => Ok(()),
        }
    }

    /// The file that option `id` names for writing, unless the command has another use for it.
    fn create(&self, id: &str) -> Result<Option<PendingFile>> {
        let Some(path) = self.path(id) else { return Ok(None) };
        for other in self.arguments.ids().map(|other| other.as_str()).filter(|&other| other != id) {
            let is_same = |used: &Path| match is_standard_output(path) {
                true => WRITTEN.contains(&other) && is_standard_output(used),
                false => resolved(used) == resolved(path),
            };
            if self.path(other).is_some_and(is_same) {
                return Err(Error::usage(format!(
                    "{} is given as both the {other} and the {id}",
                    path.display()
                ))
                .help("write to another file"));
            }
        }
        PendingFile::create(path, id != "output" || self.writes_text).map(Some)
    }

    fn say(&self, summary: &str, details: Vec<String>) -> Result<()> {
        if WRITTEN.iter().any(|id| self.path(id).is_some_and(is_standard_output)) {
            return Ok(());
        }
        let first = self.path("output").map(|path| format!("{}: {summary}", path.display()));
        print_lines(
            first.into_iter().chain(details.iter().map(|line| format!("  {line}"))).map(|line| (None, line)),
        )
    }

    pub fn convert(&mut self) -> Result<()> {
        let options = options_in(self.arguments)?;
        let (mut output, report_file) =
            (self.create("output")?.expect("an output is required"), self.create("report")?);
        let array_file = self.create("array")?;
        let report = match self.open() {
            Ok(mut model) => {
                let mut line = ProgressLine::new();
                let report = model.convert(&options, &mut output, &mut |progress| line.show(progress));
                // The process is about to end, which frees the history faster than dropping it does.
                std::mem::forget(model);
                report
            }
            Err(error) if error.kind == ErrorKind::Usage => return Err(error),
            Err(error) => Report::unopened(&options, error),
        };
        print_warnings(&report.warnings);
        if let Some(mut file) = report_file {
            serde_json::to_writer_pretty(&mut file, &report).map_err(std::io::Error::from)?;
            writeln!(file)?;
            file.commit()?;
        }
        if let Some(mut error) = report.error {
            if let Some((last, partition)) = error.diagnostics.last_mut().zip(report.partition) {
                last.help = Some(
                    last.help.iter().cloned().chain(ways_to_cut(&partition)).collect::<Vec<_>>().join("\n"),
                );
            }
            return Err(error);
        }
        if let Some((mut file, path)) = array_file.zip(self.path("array")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            stepdown::write_c_array(&name, output.read_back()?, &mut file)?;
            file.commit()?;
        }
        output.commit()?;
        let mut verdict = report.check.map_or("not checked".into(), |check| check.summary());
        if let Some(quantization) = report.quantization {
            verdict = format!("{}; before that {verdict}", quantization.summary());
        }
        let details = report.targets.iter().flat_map(|targets| {
            [format!("activations take {} at most", size(targets.peak_activation_bytes))]
                .into_iter()
                .chain(targets.summary())
        });
        let bytes = size(report.bytes.unwrap_or(0));
        self.say(
            &format!("{} → {} ops, {bytes}, {verdict}", report.source_ops, report.result_ops),
            details.collect(),
        )
    }

    pub fn raise(&mut self) -> Result<()> {
        self.writes_text = true;
        let (options, mut output) =
            (options_in(self.arguments)?, self.create("output")?.expect("an output is required"));
        let (mut model, mut line) = (self.open()?, ProgressLine::new());
        let check = model.raise(&options, &mut output, &mut |progress| line.show(progress))?;
        drop(line);
        print_warnings(model.warnings());
        output.commit()?;
        let (graph, verdict) = (model.graph(), check.map_or("not checked".into(), |check| check.summary()));
        self.say(
            &format!("{} → {} ops, {verdict}", graph.source().op_count(), graph.head().op_count()),
            Vec::new(),
        )
    }

    pub fn run(&mut self) -> Result<()> {
        let mut output = self.create("output")?.expect("an output is required");
        let mut model = self.open()?;
        model.prepare_to_run()?;
        let function = model.function(self.arguments.get_one::<String>("function").map(String::as_str))?;
        let inputs = match options_in(self.arguments)?.inputs {
            Some(file) => file.read(|arrays| model.inputs_from(function, arrays))?,
            None => model
                .inputs_from(function, &Arrays::default())
                .map_err(|_| Error::usage("the model has inputs").help("give them with --inputs X.npz"))?,
        };
        let outputs = model.run(function, &inputs)?.into_iter().enumerate();
        let outputs: Vec<_> = outputs.map(|(index, tensor)| (format!("output_{index}"), tensor)).collect();
        stepdown::write_npz(&outputs, &mut output)?;
        output.commit()?;
        self.say(
            &outputs
                .iter()
                .map(|(name, tensor)| format!("{name} {}", tensor.ty()))
                .collect::<Vec<_>>()
                .join(", "),
            Vec::new(),
        )
    }

    /// The model with its history, and the refusal if that is what the history ends in.
    fn rewritten(&mut self, options: &Options) -> Result<(Model, Result<()>)> {
        let (mut model, mut line) = (self.open()?, ProgressLine::new());
        let outcome = model.rewrite(options, &mut |progress| line.show(progress));
        drop(line);
        print_warnings(model.warnings());
        match outcome {
            Err(error) if model.graph().steps().is_empty() => Err(error),
            outcome => Ok((model, outcome)),
        }
    }

    fn step(&self, graph: &Graph, first: usize) -> Result<Option<usize>> {
        let Some(text) = self.arguments.get_one::<String>("step") else { return Ok(None) };
        let last = graph.steps().len();
        let step = if text == "last" { Some(last) } else { text.parse().ok() }
            .filter(|step| (first..=last).contains(step));
        step.map(Some)
            .ok_or_else(|| Error::usage(format!("there is no step `{text}`; the conversion has {last}")))
    }

    fn style(&self) -> Style<'static> {
        let max_elements =
            if self.arguments.get_flag("full") { usize::MAX } else { Style::default().max_elements };
        Style { max_elements, load: Some(&load) }
    }

    pub fn show(&mut self) -> Result<()> {
        let (model, outcome) = match self.arguments.contains_id("step") {
            true => self.rewritten(&options_in(self.arguments)?)?,
            false => (self.open()?, Ok(())),
        };
        let view = model.graph().view(self.step(model.graph(), 0)?.unwrap_or(0));
        let print = if self.arguments.get_flag("full") { mlir::print_generic } else { mlir::print };
        print_lines(print(view, &self.style()).lines().map(|line| (None, line.to_owned())))?;
        outcome
    }

    pub fn steps(&mut self) -> Result<()> {
        let options = options_in(self.arguments)?;
        let (model, outcome) = self.rewritten(&options)?;
        let graph = model.graph();
        let chosen = self.step(graph, 1)?;
        let range = chosen.map_or(1..=graph.steps().len(), |step| step..=step);
        let checks =
            if options.check_steps { model.check_steps(&options, range.clone())? } else { Vec::new() };
        match chosen {
            Some(step) => print_lines(step_in_full(graph, step, checks.first(), &self.style()))?,
            None => print_lines(range.map(|step| (None, step_in_brief(graph, step, checks.get(step - 1)))))?,
        }
        model.first_bad_step(&checks).map_or(outcome, Err)
    }
}

pub fn rules() -> Result<()> {
    let rules = stepdown::rules();
    let width = rules.iter().map(|(_, rule)| rule.name.len()).max().unwrap_or(0);
    print_lines(
        rules
            .iter()
            .map(|(stage, rule)| (None, format!("{stage:10} {:width$}  {}", rule.name, rule.summary))),
    )
}

fn ways_to_cut(partition: &stepdown::Partition) -> impl Iterator<Item = String> {
    let ways = [("before", "to", &partition.to), ("after", "from", &partition.from)];
    ways.into_iter().filter(|(.., tensors)| !tensors.is_empty()).map(|(side, flag, tensors)| {
        let flags: String =
            tensors.iter().map(|name| format!(" --{flag} {}", stepdown::quoted(name))).collect();
        format!("to convert the part {side} all that is refused, add{flags}")
    })
}

fn size(bytes: u64) -> String {
    let units = [("GiB", 1u64 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    let unit = units.into_iter().find(|&(_, unit)| bytes >= unit);
    unit.map_or(format!("{bytes} bytes"), |(name, unit)| format!("{:.1} {name}", bytes as f64 / unit as f64))
}
