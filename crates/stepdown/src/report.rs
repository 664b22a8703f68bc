//! What a conversion did, as data.

use crate::ports::Ports;
use crate::{Format, Model, Options, QuantizationReport, Target, Targets};
use serde::Serialize;
use std::collections::BTreeMap;
use stepdown_eval::{Check, StepCheck};
use stepdown_ir::{Error, ErrorKind, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Converted,
    Refused,
    CheckFailed,
}

/// Op counts leave out constants and returns.
#[derive(Clone, Serialize)]
pub struct Report {
    /// Of stepdown.
    pub version: &'static str,
    pub status: Status,
    pub error: Option<Error>,
    /// If ops are refused: how they cluster, and where to cut the model to leave them out.
    pub partition: Option<crate::Partition>,
    pub warnings: Vec<String>,
    pub options: Options,
    pub format: Option<Format>,
    pub source_ops: usize,
    /// After the last step, as are `operators` and `signatures`.
    pub result_ops: usize,
    pub operators: BTreeMap<String, usize>,
    pub signatures: Vec<Signature>,
    /// The size of the `.tflite`, if it was written.
    pub bytes: Option<u64>,
    /// If every op became a LiteRT operator.
    pub targets: Option<Targets>,
    pub steps: usize,
    /// In the order of their first use.
    pub rules: Vec<RuleCount>,
    /// What the source asserts about its sizes, and the converted model takes for granted.
    pub assumptions: Vec<String>,
    /// With quantization, it is of the float model that was then quantized.
    pub check: Option<Check>,
    pub quantization: Option<QuantizationReport>,
    pub step_checks: Vec<StepCheck>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Signature {
    pub key: String,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Port {
    pub name: String,
    pub element: &'static str,
    /// Numbers, or expressions such as `2*b`.
    pub shape: Vec<String>,
    /// If it is quantized: it stands for `scale * (stored - zero_point)`.
    pub scale: Option<f32>,
    pub zero_point: Option<i64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleCount {
    pub name: &'static str,
    pub count: usize,
}

fn signatures(view: View) -> Vec<Signature> {
    let ports = |ports: Ports| {
        let port = |(name, ty): (String, stepdown_ir::TensorType)| Port {
            name,
            element: ty.elem.name(),
            scale: ty.quant().and_then(|grid| Some(grid.uniform()?.0)),
            zero_point: ty.quant().and_then(|grid| Some(grid.uniform()?.1)),
            shape: ty.dims().iter().map(ToString::to_string).collect(),
        };
        ports.entries.into_iter().map(port).collect()
    };
    let signature = |function| Signature {
        key: stepdown_tflite::signature_key(view, function).to_owned(),
        inputs: ports(Ports::inputs(view, function)),
        outputs: ports(Ports::outputs(view, function)),
    };
    view.entries().into_iter().map(signature).collect()
}

impl Report {
    pub(crate) fn new(options: &Options) -> Report {
        Report {
            version: env!("CARGO_PKG_VERSION"),
            status: Status::Converted,
            error: None,
            partition: None,
            warnings: Vec::new(),
            options: options.clone(),
            format: None,
            source_ops: 0,
            result_ops: 0,
            operators: BTreeMap::new(),
            signatures: Vec::new(),
            bytes: None,
            targets: None,
            steps: 0,
            rules: Vec::new(),
            assumptions: Vec::new(),
            check: None,
            quantization: None,
            step_checks: Vec::new(),
        }
    }

    /// The report on a model that could not be opened.
    pub fn unopened(options: &Options, error: Error) -> Report {
        Report { status: Status::Refused, error: Some(error), ..Report::new(options) }
    }

    pub(crate) fn finish(mut self, model: &Model, error: Option<Error>) -> Report {
        let (graph, head) = (model.graph(), model.graph().head());
        for node in head.nodes().filter(|node| node.is_counted()) {
            *self.operators.entry(node.name().to_owned()).or_default() += 1;
        }
        for step in graph.steps() {
            match self.rules.iter_mut().rfind(|rule| rule.name == step.rule.name) {
                Some(rule) => rule.count += 1,
                None => self.rules.push(RuleCount { name: step.rule.name, count: 1 }),
            }
        }
        let targets = self.bytes.map(|_| Targets::of(head));
        let remaining = targets
            .iter()
            .filter(|_| self.options.target == Some(Target::Gpu))
            .flat_map(|targets| &targets.gpu);
        let mut warnings = model.warnings().to_vec();
        warnings.extend(remaining.map(|obstacle| format!("the GPU cannot run {}", obstacle.describe())));
        if !self.options.channels_last.is_empty()
            && targets.is_some()
            && head.entries().iter().all(|entry| entry.channels_last.is_empty())
        {
            warnings.push(
                "--channels-last found no input or output with its channels first; name those to change"
                    .into(),
            );
        }
        let notes = self.check.iter().flat_map(|check| &check.notes);
        Report {
            status: match error.as_ref().map(|error| error.kind) {
                None => Status::Converted,
                Some(ErrorKind::Check) => Status::CheckFailed,
                Some(_) => Status::Refused,
            },
            partition: error.as_ref().and_then(|error| crate::Partition::of(graph, error)),
            error,
            warnings: warnings.into_iter().chain(notes.cloned()).collect(),
            targets,
            format: model.format(),
            source_ops: graph.source().op_count(),
            result_ops: head.op_count(),
            signatures: signatures(head),
            steps: graph.steps().len(),
            assumptions: stepdown_rewrite::assumptions(graph),
            ..self
        }
    }
}
