//! An open model, or a sequence of graphs to compare.

use crate::js::{Answer, from_js, object, to_js};
use crate::options::options;
use crate::sink::Sink;
use crate::source::{self, Readable};
use crate::tensors;
use js_sys::{Function, Uint32Array};
use stepdown::eval::{self, Kernels, RunOptions, Runner};
use stepdown::ir::{Error, ErrorKind, OpId, Scalar, Value};
use stepdown::mlir::{self, Style};
use stepdown::{Model, Options, Written};
use stepdown_debugger::{History, Opened, Rule, Tensors};
use stepdown_layout::Item;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Session {
    opened: Opened,
    /// The ops that the refusal names.
    blocked: Vec<OpId>,
    /// The last answers that took long, with their questions, for paging through them.
    found: Option<((usize, String), Vec<Item>)>,
    tensors: Option<Tensors>,
    written: Option<(Written, Options)>,
    runner: Runner,
    expectation: Option<eval::Expectation>,
}

/// A listener that throws does not stop the work.
fn teller(listener: &Function) -> impl FnMut(stepdown::Progress) {
    |progress| _ = listener.call1(&JsValue::NULL, &to_js(&progress))
}

impl Session {
    fn of(opened: Opened) -> Session {
        Session {
            opened,
            blocked: Vec::new(),
            found: None,
            tensors: None,
            written: None,
            expectation: None,
            runner: Runner::default(),
        }
    }

    fn history(&self) -> History<'_> {
        self.opened.history()
    }
}

#[wasm_bindgen]
impl Session {
    /// `sibling` takes the path of an ONNX model's external data, and returns that file or throws.
    pub fn open(model: Readable, sibling: &Function) -> Answer<Session> {
        let open = |path: &str| match sibling.call1(&JsValue::NULL, &path.into()) {
            Ok(file) => Ok(source::open(file.unchecked_into())),
            Err(error) => {
                let reason = error.unchecked_into::<js_sys::Error>().message();
                Err(Error::input(format!("the model keeps its weights in `{path}`: {reason}")))
            }
        };
        Ok(Session::of(Opened::Model(Model::open_with(source::open(model), &open)?.into())))
    }

    /// Also takes a log of passes, or several files to compare.
    #[wasm_bindgen(js_name = openAny)]
    pub fn open_any(names: Vec<String>, files: Vec<Readable>) -> Answer<Session> {
        let files: Vec<_> = names.into_iter().zip(files.into_iter().map(source::open)).collect();
        Ok(Session::of(Opened::read(&files)?))
    }

    /// The first half of a conversion.
    pub fn write(&mut self, settings: JsValue, mut sink: Sink, on_progress: &Function) -> Answer<()> {
        let options = options(settings)?;
        self.written =
            Some((self.opened.model()?.write(&options, &mut sink, &mut teller(on_progress)), options));
        Ok(())
    }

    /// Runs what has been written, while another session works on `runSource`.
    #[wasm_bindgen(js_name = runResult)]
    pub fn run_result(&mut self, on_progress: &Function) {
        if let Some((written, _)) = &mut self.written {
            self.opened.model_at(0).run_ahead(written, &mut teller(on_progress));
        }
    }

    /// The source's side of another session's check, if it can be had.
    #[wasm_bindgen(js_name = runSource)]
    pub fn run_source(&mut self, settings: JsValue) -> Answer {
        let (model, options) = (self.opened.model()?, options(settings)?);
        model.rewrite(&options, &mut |_| {})?;
        let outputs = eval::Ahead::run_source(model.graph(), &model.check_options(&options)?);
        Ok(outputs
            .map_or(JsValue::NULL, |outputs| tensors::exactly(vec![String::new(); outputs.len()], outputs)))
    }

    /// The second half. `source` is null, or what `runSource` gave. Returns the report, which holds the error
    /// if there is one.
    pub fn conclude(&mut self, source: JsValue, on_progress: &Function) -> Answer {
        let (mut written, options) =
            self.written.take().ok_or_else(|| Error::usage("nothing was written"))?;
        if let Some(ahead) = written.given.ahead.as_mut().filter(|_| !source.is_null()) {
            ahead.source = Some(tensors::unnamed(source)?);
        }
        let report = self.opened.model()?.conclude(written, &options, &mut teller(on_progress));
        let refusal = report.error.iter().filter(|error| error.kind != ErrorKind::Check);
        self.blocked =
            refusal.flat_map(|error| &error.diagnostics).flat_map(|fault| &fault.ops).copied().collect();
        self.found = None;
        Ok(to_js(&report))
    }

    /// Takes the steps that `convert` would, as far as they go, and writes nothing.
    /// Returns the refusal, if there is one.
    pub fn rewrite(&mut self, settings: JsValue, on_progress: &Function) -> Answer {
        Ok(to_js(&self.opened.model()?.rewrite(&options(settings)?, &mut teller(on_progress)).err()))
    }

    /// Writes StableHLO text, and returns the check.
    pub fn raise(&mut self, settings: JsValue, mut sink: Sink, on_progress: &Function) -> Answer {
        Ok(to_js(&self.opened.model()?.raise(&options(settings)?, &mut sink, &mut teller(on_progress))?))
    }

    /// Writes the graph of `step` as text that opens again.
    pub fn save(&self, step: usize, mut sink: Sink) -> Answer<()> {
        Ok(mlir::write_whole(self.history().view(step), &eval::load, &mut sink)?)
    }

    pub fn text(&self, step: usize, full: bool) -> String {
        let (view, style) =
            (self.history().view(step), Style { load: Some(&eval::load), ..Style::default() });
        if full {
            mlir::print_generic(view, &Style { max_elements: usize::MAX, ..style })
        } else {
            mlir::print(view, &style)
        }
    }

    pub fn diff(&self, step: usize) -> String {
        let style = Style { load: Some(&eval::load), ..Style::default() };
        mlir::print_diff(self.opened.model_at(0).graph(), step, &style)
    }

    /// The inputs are `tensors`, or else in the file of the option `inputs`.
    pub fn run(&mut self, function: Option<String>, tensors: JsValue, settings: JsValue) -> Answer {
        let model = self.opened.model()?;
        model.prepare_to_run()?;
        let function = model.function(function.as_deref())?;
        let inputs = match options(settings)?.inputs {
            Some(file) => file.read(|arrays| model.inputs_from(function, arrays))?,
            None => model.inputs_from(function, &tensors::from_js(tensors)?)?,
        };
        Ok(tensors::to_js(model.output_names(function), model.run(function, &inputs)?))
    }

    pub fn outline(&self) -> JsValue {
        let outline = self.history().outline();
        object([
            ("kind", if let Opened::Model(_) = self.opened { "model" } else { "passes" }.into()),
            ("rules", to_js(&outline.rules)),
            ("ruleOf", Uint32Array::from(&outline.rule_of[..]).into()),
            ("opCounts", Uint32Array::from(&outline.op_counts[..]).into()),
            ("inputs", to_js(&outline.inputs)),
        ])
    }

    pub fn picture(&self, request: JsValue) -> Answer {
        Ok(crate::picture::pack(self.history().picture(&from_js(request)?, &self.blocked)?))
    }

    pub fn lines(&self, request: JsValue, around: JsValue) -> Answer {
        Ok(to_js(&self.history().lines(&from_js(request)?, from_js(around)?)?))
    }

    pub fn label(&self, step: usize) -> String {
        self.history().label(step)
    }

    pub fn change(&self, from: usize, to: usize) -> JsValue {
        to_js(&self.history().change(from, to))
    }

    pub fn describe(&self, op: JsValue) -> Answer {
        Ok(to_js(&self.history().describe(from_js(op)?)?))
    }

    /// The name under which the model can be cut at this op.
    #[wasm_bindgen(js_name = tensorName)]
    pub fn tensor_name(&self, op: u32) -> Option<String> {
        let Opened::Model(model) = &self.opened else { return None };
        Some(OpId(op))
            .filter(|op| op.index() < model.graph().op_bound())
            .and_then(|op| stepdown::tensor_name(model.graph(), op))
    }

    #[wasm_bindgen(js_name = nextTouch)]
    pub fn next_touch(&self, op: JsValue, from: usize, forward: bool) -> Answer {
        Ok(to_js(&self.history().next_touch(from_js(op)?, from, forward)?))
    }

    pub fn search(&mut self, step: usize, query: String, start: usize, end: usize) -> JsValue {
        let (history, question) = (self.opened.history(), (step, query));
        self.found.take_if(|(asked, _)| *asked != question);
        let (_, found) =
            self.found.get_or_insert_with(|| (question.clone(), history.search(step, &question.1)));
        to_js(&history.page(step, found, start..end))
    }

    pub fn excerpt(&self, step: usize) -> Answer<String> {
        Ok(self.history().excerpt(step)?)
    }

    #[wasm_bindgen(js_name = checkSteps)]
    pub fn check_steps(&self, settings: JsValue) -> Answer {
        Ok(to_js(&self.opened.model_at(0).check_steps(&options(settings)?, 1..=self.history().last_step())?))
    }

    /// Computes the tensors that `summarize` then describes.
    pub fn evaluate(&mut self, op: JsValue, from: usize, to: usize, settings: JsValue) -> Answer<()> {
        self.tensors = None;
        self.tensors = Some(self.opened.tensors(from_js(op)?, from, to, &options(settings)?)?);
        Ok(())
    }

    pub fn summarize(&self, slice: usize) -> JsValue {
        to_js(&self.tensors.as_ref().map(|tensors| tensors.summarize(slice)))
    }

    /// The check's inputs, on which `compareSample` then judges another runtime.
    pub fn sample(&mut self, settings: JsValue) -> Answer {
        let model = self.opened.model_at(0);
        let expectation = eval::Expectation::of(model.graph(), &model.check_options(&options(settings)?)?)?;
        let inputs = self.expectation.insert(expectation).inputs.clone();
        Ok(tensors::to_js((0..inputs.len()).map(|index| format!("input_{index}")).collect(), inputs))
    }

    #[wasm_bindgen(js_name = compareSample)]
    pub fn compare_sample(&self, outputs: JsValue) -> Answer {
        let expectation = self.expectation.as_ref().ok_or_else(|| Error::usage("there is no sample"))?;
        let differences = expectation.compare(&tensors::unnamed(outputs)?);
        Ok(object([
            ("error", differences.iter().map(|difference| difference.error).fold(0.0, f64::max).into()),
            ("mismatch", to_js(&differences.into_iter().find_map(|difference| difference.worst))),
        ]))
    }

    /// Runs the model on inputs full of ones, for the benchmark of the kernels: as a `check` does, as
    /// `calibration` does, which keeps the weights between runs, or on the `plain` kernels.
    #[wasm_bindgen(js_name = runOnOnes)]
    pub fn run_on_ones(&mut self, manner: &str) -> Answer<()> {
        let view = self.opened.history().view(0);
        let entry =
            *view.entries().first().ok_or_else(|| Error::input("the model has no public function"))?;
        let ones = |&param: &Value| {
            let shape: Vec<usize> = view.ty(param).dims().iter().map(|dim| dim.size().unwrap_or(1)).collect();
            stepdown::Tensor::splat(view.ty(param).elem, shape, Scalar::Int(1))
        };
        let inputs: Vec<_> = view.region(entry.region).params().iter().map(ones).collect();
        let kernels = if manner == "plain" { Kernels::Plain } else { Kernels::Simd };
        match manner {
            "calibration" => self.runner.run(view, &inputs, &|_| false, &mut |_, _| {}),
            _ => eval::run(view, entry, &inputs, RunOptions { kernels, ..RunOptions::default() }),
        }?;
        Ok(())
    }
}

/// Every rule, in the order of the pipeline.
#[wasm_bindgen]
pub fn rules() -> JsValue {
    to_js(&stepdown::rules().into_iter().map(|(stage, info)| Rule::of(stage, info)).collect::<Vec<_>>())
}

#[wasm_bindgen(js_name = writeCArray)]
pub fn write_c_array(name: &str, tflite: Readable, sink: Sink) -> Answer<()> {
    let mut out = std::io::BufWriter::with_capacity(1 << 20, sink);
    stepdown::write_c_array(name, source::open(tflite), &mut out)?;
    Ok(std::io::Write::flush(&mut out).map_err(Error::from)?)
}
