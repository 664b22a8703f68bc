//! The check: whether a converted model computes what its source does, and if not, which step is to blame.
//!
//! `samples` finds inputs, `model` compares whole runs, `steps` compares the two sides of one step, and
//! `noise` tells rounding from a fault. Inputs are always those of the graph's last step.

mod ahead;
mod difference;
mod entry;
mod model;
mod noise;
mod report;
mod samples;
mod steps;
mod trace;
mod usage;

pub use ahead::Ahead;
pub use difference::Difference;
pub use model::check;
pub use report::{Check, CheckProgress, Culprit, Fault, OpMention, Run, StepCheck, Verdict};

use entry::Entry;
use samples::Search;
use std::ops::RangeInclusive;
use stepdown_ir::{Error, Graph, Result, Tensor, Value, View, Weight};
use stepdown_kernels::Kernels;
use trace::Trace;

#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// For the first entry function, in the order of the converted model. Without them, inputs are made up.
    pub inputs: Option<Vec<Tensor>>,
    /// What `inputs` should give, output by output.
    pub expected: Vec<Option<Tensor>>,
    /// The source's parameters that the conversion binds to constants, by name.
    pub weights: Vec<(String, Weight)>,
    pub kernels: Kernels,
    /// For the first entry function.
    pub ahead: Option<Ahead>,
}

/// The inputs on which the first entry function is checked first.
pub fn sample_inputs(graph: &Graph, options: &CheckOptions) -> Result<Vec<Tensor>> {
    Search::any(&Entry::all(graph, options)?[0])
}

/// What another runtime should give on those inputs, and how far off it may be.
pub struct Expectation {
    pub inputs: Vec<Tensor>,
    pub outputs: Vec<Tensor>,
    pub tolerance: f64,
}

impl Expectation {
    /// From the first step that can be evaluated and has the result's types, which is usually the source.
    pub fn of(graph: &Graph, options: &CheckOptions) -> Result<Expectation> {
        let entry = &Entry::all(graph, options)?[0];
        let (inputs, head) = (Search::any(entry)?, graph.head());
        let elems =
            || head.region(head.entries()[0].region).results().into_iter().map(|value| head.ty(value).elem);
        let imported =
            graph.steps().iter().rposition(|step| step.stage == "import").map_or(0, |index| index + 1);
        let source = entry
            .run(imported, &inputs, None)
            .ok()
            .filter(|outputs| outputs.iter().map(Tensor::elem).eq(elems()));
        let outputs = source.map_or_else(|| entry.run(head.step(), &inputs, None), Ok)?;
        Ok(Expectation { inputs, outputs, tolerance: entry.precision.max(model::EXPECTED_TOLERANCE) })
    }

    pub fn compare(&self, actual: &[Tensor]) -> Vec<Difference> {
        let each = |(expected, actual)| Difference::of(expected, actual, self.tolerance, &Default::default());
        self.outputs.iter().zip(actual).map(each).collect()
    }
}

/// What `wanted` hold at the step of `view`. In a loop that is the last iteration, in a function one call.
pub fn values(view: View, options: &CheckOptions, wanted: &[Value]) -> Result<Vec<Tensor>> {
    let mut failure = Error::internal("a graph has no entry function");
    for entry in Entry::all(view.graph(), options)? {
        let found = Search::any(&entry).and_then(|inputs| {
            let mut trace = Trace::new(&entry, &inputs);
            wanted.iter().map(|&value| Ok(trace.value(view, value)?.array()?.dense())).collect()
        });
        match found {
            Ok(tensors) => return Ok(tensors),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// Checks each of `steps`, counted from 1, on the values at its own boundary. It takes time in
/// proportion to the ops that those steps touch, plus one run of the model.
pub fn check_steps(
    graph: &Graph,
    options: &CheckOptions,
    steps: RangeInclusive<usize>,
    each: &mut dyn FnMut(StepCheck),
) -> Result<()> {
    let entries = Entry::all(graph, options)?;
    let inputs = entries.iter().map(Search::any).collect::<Result<Vec<_>>>()?;
    let mut traces: Vec<Trace> =
        entries.iter().zip(&inputs).map(|(entry, inputs)| Trace::new(entry, inputs)).collect();
    for step in (*steps.start()).max(1)..=(*steps.end()).min(graph.steps().len()) {
        let checks = traces.iter_mut().map(|trace| steps::check_step(trace, step));
        each(
            checks
                .max_by_key(|check| (check.verdict != Verdict::Unchecked, check.verdict))
                .expect("there is an entry"),
        );
    }
    Ok(())
}
