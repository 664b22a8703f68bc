//! Comparing the written model with its source, and tracing a mismatch to its cause.

use super::difference::{Comparison, has_nan, tolerance_of, tolerance_of_model};
use super::entry::Entry;
use super::noise::{compare_with_noise, doubt};
use super::samples::{Sample, Search};
use super::steps::{NOISE_RUNS, Whole, check_step, judge, tolerance_at};
use super::trace::Trace;
use super::{Check, CheckOptions, CheckProgress, Culprit, Difference, Fault, Run, Verdict};
use crate::datum::Datum;
use crate::machine::Watch;
use stepdown_ir::{ErrorKind, Graph, Node, Numerics, Result, Tensor, View};

/// An error below this that rounding explains is taken as rounding without a look at the steps.
const SMALL_ERROR: f64 = 1e-2;
/// Other runtimes round in their own ways, and the source is not at hand to measure how much.
pub const EXPECTED_TOLERANCE: f64 = 1e-3;

pub type Progress<'p> = &'p mut dyn FnMut(CheckProgress);

/// Compares the source of `graph` with `written`, which is its last step as read back from the file.
/// Only inputs that do not fit the model are an error; a mismatch is in the result.
pub fn check(graph: &Graph, written: &Graph, options: &CheckOptions, progress: Progress) -> Result<Check> {
    let report = Check {
        verdict: Verdict::Matches,
        error: 0.0,
        from_step: 0,
        runs: Vec::new(),
        fault: None,
        notes: Vec::new(),
    };
    let mut checker = Checker { written: written.head(), expected: &options.expected, progress, report };
    for entry in Entry::all(graph, options)? {
        if checker.report.fault.is_none() {
            checker.function(&entry)?;
        }
    }
    Ok(checker.report)
}

struct Checker<'c> {
    written: View<'c>,
    expected: &'c [Option<Tensor>],
    progress: Progress<'c>,
    report: Check,
}

enum Finding {
    Agrees(Verdict),
    NoEvidence(String),
    Fault(Fault),
}

struct Ticker<'p>(CheckProgress, Progress<'p>);

impl Watch for Ticker<'_> {
    fn made(&mut self, node: Node, _: &mut [Datum]) {
        // Loops and calls run more ops than there are.
        if node.is_counted() && self.0.done < self.0.total {
            self.0.done += 1;
            self.1(self.0);
        }
    }
}

pub fn run_written(
    entry: &Entry,
    written: View,
    inputs: &[Tensor],
    progress: Progress,
) -> Result<Vec<Tensor>> {
    let start = CheckProgress { phase: "result", done: 0, total: written.op_count() };
    entry.run_on(written, inputs, Some(&mut Ticker(start, progress)))
}

/// One function on one sample.
struct Trial<'a> {
    entry: &'a Entry<'a>,
    inputs: &'a [Tensor],
    baseline: usize,
    tolerance: f64,
    source: Vec<Tensor>,
}

impl Checker<'_> {
    fn function(&mut self, entry: &Entry) -> Result<()> {
        let mut search = Search::new(entry);
        let (mut verdicts, mut doubt) = (Vec::new(), None);
        let mut wanted = if entry.is_large { 1 + usize::from(search.is_dynamic) } else { 3 };
        while let Some(sample) = search.propose() {
            let (source, result) = self.run_both(entry, search.baseline, &sample.inputs);
            if let Err(error) = &source
                && error.kind == ErrorKind::Usage
                && entry.given.is_some()
            {
                return Err(error.clone());
            }
            let Some(source) = search.judge(&sample, source) else { continue };
            let result =
                result.unwrap_or_else(|| run_written(entry, self.written, &sample.inputs, self.progress));
            let tolerance = tolerance_of_model(entry.graph.source().op_count()).max(entry.precision);
            let trial = Trial { entry, inputs: &sample.inputs, baseline: search.baseline, tolerance, source };
            match self.compare(&trial, &sample, result) {
                Finding::Agrees(verdict) => {
                    verdicts.push((verdict, trial.source.iter().any(has_nan)));
                    wanted -= usize::from(verdicts.last().is_some_and(|(_, partly)| !partly));
                }
                Finding::NoEvidence(reason) => doubt = Some(reason),
                Finding::Fault(fault) => {
                    (self.report.verdict, self.report.fault) = (Verdict::Differs, Some(fault));
                    return Ok(());
                }
            }
            if wanted == 0 {
                break;
            }
        }

        let (report, name) = (&mut self.report, &entry.name);
        let verdict = verdicts.iter().map(|&(verdict, _)| verdict).max().unwrap_or(Verdict::Unchecked);
        report.verdict = report.verdict.max(verdict);
        let message =
            |error: Option<stepdown_ir::Error>| error.map(|error| error.diagnostics[0].message.clone());
        if verdict == Verdict::Unchecked {
            let reason = doubt.or(message(search.failure)).unwrap_or_default();
            let inputs = if entry.given.is_some() { "the given inputs" } else { "every input tried" };
            report.notes.push(format!("@{name} was not checked: on {inputs}, {reason}"));
            return Ok(());
        }
        // The user's outputs vouch for the steps that could not be evaluated.
        let outputs = report.runs.last().map_or(0, |run| run.outputs.len());
        let is_vouched = entry.given.is_some() && self.expected.iter().flatten().count() == outputs;
        if let Some(reason) = message(search.obstacle).filter(|_| !is_vouched) {
            report.from_step = report.from_step.max(search.baseline);
            report
                .notes
                .push(format!("the steps up to {} were not checked for @{name}: {reason}", search.baseline));
        }
        if verdicts.iter().all(|&(_, partly)| partly) {
            report.notes.push(format!("the outputs of @{name} were not checked where the source gives NaN"));
        }
        Ok(())
    }

    /// Runs the source, and beside it the written model if there is a thread to be had and worth having.
    #[allow(clippy::type_complexity, reason = "two outcomes, of which one may be left for later")]
    fn run_both(
        &mut self,
        entry: &Entry,
        baseline: usize,
        inputs: &[Tensor],
    ) -> (Result<Vec<Tensor>>, Option<Result<Vec<Tensor>>>) {
        let (written, start) = (
            self.written,
            CheckProgress { phase: "source", done: 0, total: entry.graph.view(baseline).op_count() },
        );
        let mut source = || entry.run(baseline, inputs, Some(&mut Ticker(start, self.progress)));
        if let Some(ahead) = entry.ahead.filter(|ahead| ahead.baseline == baseline && ahead.inputs == inputs)
        {
            return (ahead.source.clone().map_or_else(source, Ok), ahead.result.clone().map(Ok));
        }
        if cfg!(target_family = "wasm") || !entry.is_large {
            return (source(), None);
        }
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(8 << 20);
            let result = thread.spawn_scoped(scope, || entry.run_on(written, inputs, None));
            (source(), result.ok().and_then(|result| result.join().ok()))
        })
    }

    fn compare(&mut self, trial: &Trial, sample: &Sample, result: Result<Vec<Tensor>>) -> Finding {
        let comparison = result.as_ref().map(|result| Comparison::of(&trial.source, result, trial.tolerance));
        let mut finding = match &comparison {
            Err(error) if error.kind == ErrorKind::Unsupported => {
                Finding::NoEvidence(error.diagnostics[0].message.clone())
            }
            Ok(close) if close.is_close() && close.is_of_nothing(&trial.source) => {
                Finding::NoEvidence("the source gives NaN".into())
            }
            Ok(close) if close.is_close() => Finding::Agrees(Verdict::Matches),
            _ => trial.diagnose(&result, self.progress),
        };
        if let (Finding::Agrees(_), Ok(result), Some(_)) = (&finding, &result, trial.entry.given) {
            finding = trial.against_expected(self.expected, result).unwrap_or(finding);
        }
        let comparison = comparison.unwrap_or_default();
        let verdict = match finding {
            Finding::Agrees(verdict) => verdict,
            Finding::NoEvidence(_) => Verdict::Unchecked,
            Finding::Fault(_) => Verdict::Differs,
        };
        // A flipped index has no size that would say anything.
        let counts = |(_, output): &(&Difference, &Tensor)| {
            verdict == Verdict::Differs || output.elem().integer_range().is_none()
        };
        let error = comparison
            .0
            .iter()
            .zip(&trial.source)
            .filter(counts)
            .map(|(difference, _)| difference.error)
            .fold(0.0, f64::max);
        if verdict != Verdict::Unchecked {
            self.report.error = self.report.error.max(error);
        }
        let is_first = !self
            .report
            .runs
            .iter()
            .any(|run| run.verdict == Verdict::Rounding && *run.function == *trial.entry.name);
        if verdict == Verdict::Rounding
            && is_first
            && comparison.error() >= SMALL_ERROR.max(4.0 * trial.tolerance)
        {
            let name = &trial.entry.name;
            self.report.notes.push(format!(
                "@{name} is sensitive to rounding, in the source as much as converted: {}",
                comparison.detail()
            ));
        }
        let function = trial.entry.name.to_string();
        self.report.runs.push(Run {
            function,
            inputs: sample.descriptions.clone(),
            verdict,
            outputs: comparison.0,
        });
        finding
    }
}

impl Trial<'_> {
    fn sides(&self) -> Whole<'_> {
        Whole {
            entry: self.entry,
            inputs: self.inputs,
            steps: [self.baseline, self.entry.graph.steps().len()],
        }
    }

    fn with_noise(&self, actual: &[Tensor], tolerance: f64, runs: u64) -> Comparison {
        compare_with_noise(&mut self.sides(), [&self.source, actual], tolerance, runs)
    }

    /// The cheapest explanations come first.
    fn diagnose(&self, result: &Result<Vec<Tensor>>, progress: Progress) -> Finding {
        let (graph, last) = (self.entry.graph, self.entry.graph.steps().len());
        if let Ok(result) = result
            && Comparison::of(&self.source, result, self.tolerance).error()
                < SMALL_ERROR.max(4.0 * self.tolerance)
            && self.with_noise(result, self.tolerance, 4).is_close()
        {
            return Finding::Agrees(Verdict::Rounding);
        }
        let miswritten = match (self.entry.run(last, self.inputs, None), result) {
            (Ok(head), Ok(result)) => {
                Some(Comparison::of(&head, result, tolerance_of(Numerics::Exact)).detail())
            }
            (Ok(_), Err(error)) => Some(error.diagnostics[0].message.clone()),
            (Err(_), _) => None,
        };
        if let Some(detail) = miswritten.filter(|detail| !detail.is_empty()) {
            return Finding::Fault(Fault::outside_steps(Culprit::Writer, detail));
        }
        let mut trace = Trace::new(self.entry, self.inputs);
        for step in self.baseline + 1..=last {
            progress(CheckProgress { phase: "steps", done: step, total: last });
            let check = check_step(&mut trace, step);
            if check.verdict == Verdict::Differs {
                return Finding::Fault(Fault::in_step(graph, step, check.detail.unwrap_or_default()));
            }
        }
        drop(trace);
        if result.as_ref().is_ok_and(|result| self.with_noise(result, self.tolerance, NOISE_RUNS).is_close())
        {
            return Finding::Agrees(Verdict::Rounding);
        }
        doubt(&mut self.sides()).map_or_else(|| self.bisect(), Finding::NoEvidence)
    }

    /// Finds the steps at which the outputs move, for a fault that no step shows on its own boundary,
    /// such as one in an early iteration of a loop.
    fn bisect(&self) -> Finding {
        let (entry, inputs, last) = (self.entry, self.inputs, self.entry.graph.steps().len());
        let (mut good, mut reference) = (self.baseline, self.source.clone());
        loop {
            let agrees = |step: usize| match entry.run(step, inputs, None) {
                Ok(outputs) => Comparison::of(&reference, &outputs, self.tolerance).is_close(),
                Err(error) => error.kind == ErrorKind::Unsupported,
            };
            if agrees(last) {
                return Finding::Agrees(Verdict::Rounding);
            }
            let mut bad = last;
            while bad - good > 1 {
                let middle = good.midpoint(bad);
                (good, bad) = if agrees(middle) { (middle, bad) } else { (good, middle) };
            }
            let step = &entry.graph.steps()[bad - 1];
            let tolerance = tolerance_at(entry.graph.view(good), step).max(self.tolerance);
            let check = judge(&mut Whole { entry, inputs, steps: [good, bad] }, bad, tolerance);
            let detail = check.detail.unwrap_or_default();
            match (check.verdict, entry.run(bad, inputs, None)) {
                (Verdict::Unchecked, _) => return Finding::NoEvidence(detail),
                // An approximation has met its own bound, and what follows may amplify it.
                (verdict, Ok(outputs))
                    if verdict != Verdict::Differs || step.rule.numerics == Numerics::Approximate =>
                {
                    (good, reference) = (bad, outputs);
                }
                _ => return Finding::Fault(Fault::in_step(entry.graph, bad, detail)),
            }
        }
    }

    /// None if the outputs are as the user expects.
    fn against_expected(&self, expected: &[Option<Tensor>], result: &[Tensor]) -> Option<Finding> {
        let wanted = |(index, output): (usize, &Tensor)| {
            expected.get(index).cloned().flatten().unwrap_or_else(|| output.clone())
        };
        let expected: Vec<Tensor> = result.iter().enumerate().map(wanted).collect();
        let tolerance = self.tolerance.max(EXPECTED_TOLERANCE);
        let comparison = Comparison::of(&expected, result, tolerance);
        if comparison.is_close() {
            return None;
        }
        Some(match doubt(&mut self.sides()) {
            Some(doubt) => Finding::NoEvidence(doubt),
            None if self.with_noise(&expected, tolerance, NOISE_RUNS).is_close() => {
                Finding::Agrees(Verdict::Rounding)
            }
            None => Finding::Fault(Fault::outside_steps(Culprit::Expected, comparison.detail())),
        })
    }
}
