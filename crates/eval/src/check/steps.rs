//! Comparing the two sides of one step on the same boundary values, so that no error carries over.

use super::difference::{Comparison, precision_of, tolerance_of};
use super::entry::{Entry, replaces_functions};
use super::noise::{Jitter, Sides, compare_with_noise, doubt};
use super::trace::{Store, Trace, demand, has_scalar_bodies};
use super::{StepCheck, Verdict};
use crate::datum::Datum;
use crate::machine::{Machine, Watch};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use stepdown_ir::{ErrorKind, Node, Numerics, OpId, Result, Step, Tensor, Value, View};

/// A near tie flips in a third to a half of the disturbed runs, so this many seldom miss one.
pub const NOISE_RUNS: u64 = 24;
/// How far above a step its boundary values are computed again, to make them agree with each other.
const REFRESH_DEPTH: usize = 12;

pub fn judge(sides: &mut dyn Sides, step: usize, tolerance: f64) -> StepCheck {
    let outcome = |verdict, error, detail| StepCheck { step, verdict, error, tolerance, detail };
    let expected = match sides.before(None, None) {
        Ok(expected) => expected,
        Err(error) => return outcome(Verdict::Unchecked, 0.0, Some(error.diagnostics[0].message.clone())),
    };
    let (error, detail) = match sides.after(None) {
        Ok(actual) => {
            let plain = Comparison::of(&expected, &actual, tolerance);
            match compare_with_noise(sides, [&expected, &actual], tolerance, NOISE_RUNS) {
                // A constant NaN that stays one is as it should be.
                _ if plain.is_close()
                    && plain.is_of_nothing(&expected)
                    && (expected != actual || doubt(sides).is_some()) =>
                {
                    return outcome(Verdict::Unchecked, 0.0, Some("its results are NaN".into()));
                }
                _ if plain.is_close() => return outcome(Verdict::Matches, plain.error(), None),
                noisy if noisy.is_close() => {
                    return outcome(Verdict::Rounding, plain.error(), Some(plain.detail()));
                }
                noisy => (plain.error(), noisy.detail()),
            }
        }
        Err(error) if error.kind == ErrorKind::Unsupported => {
            return outcome(Verdict::Unchecked, 0.0, Some(error.diagnostics[0].message.clone()));
        }
        Err(error) => (f32::MAX.into(), error.diagnostics[0].message.clone()),
    };
    match doubt(sides) {
        Some(doubt) => outcome(Verdict::Unchecked, 0.0, Some(doubt)),
        None => outcome(Verdict::Differs, error, Some(detail)),
    }
}

/// The whole entry function at two steps.
pub struct Whole<'a> {
    pub entry: &'a Entry<'a>,
    pub inputs: &'a [Tensor],
    pub steps: [usize; 2],
}

impl Sides for Whole<'_> {
    fn before(&mut self, watch: Option<&mut dyn Watch>, _: Option<&Jitter>) -> Result<Vec<Tensor>> {
        self.entry.run(self.steps[0], self.inputs, watch)
    }

    fn after(&mut self, watch: Option<&mut dyn Watch>) -> Result<Vec<Tensor>> {
        self.entry.run(self.steps[1], self.inputs, watch)
    }
}

/// The ops that a step removed and added, between their common inputs and the values replaced.
struct Local<'t, 'a> {
    trace: &'t mut Trace<'a>,
    views: [View<'a>; 2],
    ops: [FxHashSet<OpId>; 2],
    results: [Vec<Value>; 2],
}

/// One evaluation of one side. Other ops' results come from the trace, as they were before the step.
struct Side<'s, 'a, 'w> {
    trace: &'s mut Trace<'a>,
    boundary: View<'a>,
    ops: &'s FxHashSet<OpId>,
    machine: Machine<'a, 'w>,
    jitter: Option<&'s Jitter>,
    /// Ordered, so that producers come before their users.
    made: BTreeMap<Value, Datum>,
}

impl<'a> Store<'a> for Side<'_, 'a, '_> {
    fn fetch(&mut self, view: View<'a>, value: Value) -> Result<Option<Datum>> {
        if view.producer(value).is_some_and(|producer| self.ops.contains(&producer.id)) {
            return Ok(self.made.get(&value).cloned());
        }
        let mut datum = self.trace.value(self.boundary, value)?;
        self.jitter.inspect(|jitter| jitter.shake(&mut datum));
        Ok(Some(datum))
    }

    fn make(&mut self, node: Node<'a>, inputs: Vec<Datum>) -> Result<Vec<Datum>> {
        let results = self.machine.evaluate(node, inputs)?;
        self.made.extend(node.results().zip(results.iter().cloned()));
        Ok(results)
    }
}

impl<'t, 'a> Local<'t, 'a> {
    fn new(trace: &'t mut Trace<'a>, step: &Step, views: [View<'a>; 2]) -> Local<'t, 'a> {
        let [before, after] = views;
        let owners =
            std::iter::successors(before.region_of(step.replaced[0].0).owner(), |node| node.parent().owner());
        // A reducer or a comparator runs once per element, so it is judged by the op that holds it.
        if let Some(owner) = owners.filter(|&owner| has_scalar_bodies(owner)).last() {
            let (ops, results) = (FxHashSet::from_iter([owner.id]), owner.results().collect::<Vec<_>>());
            return Local { trace, views, ops: [ops.clone(), ops], results: [results.clone(), results] };
        }
        let (old, new): (Vec<Value>, Vec<Value>) =
            step.replaced.iter().map(|&(old, new)| (old, after.resolve(new))).unzip();
        let producers = old.iter().filter_map(|&value| Some(before.producer(value)?.id));
        let ops =
            [step.removed.iter().copied().chain(producers).collect(), step.added.iter().copied().collect()];
        // A result that nothing used has no successor left to compare.
        let is_kept =
            |&(_, new): &(Value, Value)| after.producer(new).is_none_or(|node| after.contains(node.id));
        let (old, new) = old.into_iter().zip(new).filter(is_kept).unzip();
        Local { trace, views, ops, results: [old, new] }
    }

    fn evaluate(
        &mut self,
        side: usize,
        watch: Option<&mut dyn Watch>,
        jitter: Option<&Jitter>,
    ) -> Result<Vec<Tensor>> {
        let (view, ops) = (self.views[side], &self.ops[side]);
        let mut machine = self.trace.machine(view)?;
        let is_final = side == 1 && watch.is_none();
        machine.watch = watch;
        let mut store =
            Side { trace: self.trace, boundary: self.views[0], ops, machine, jitter, made: BTreeMap::new() };
        let results = self.results[side]
            .iter()
            .map(|&value| demand(&mut store, view, value))
            .collect::<Result<Vec<_>>>()?;
        if is_final {
            store.made.into_iter().for_each(|(value, datum)| self.trace.keep(view, value, datum));
        }
        Datum::leaves(results)
    }

    /// Against the values that the trace holds, which spares running the old side.
    fn at_first_look(&mut self, tolerance: f64) -> Result<Option<f64>> {
        let old = self.results[0].iter().map(|&value| self.trace.value(self.views[0], value));
        let expected = Datum::leaves(old.collect::<Result<Vec<_>>>()?)?;
        let comparison = Comparison::of(&expected, &self.after(None)?, tolerance);
        Ok((comparison.is_close() && !comparison.is_of_nothing(&expected)).then(|| comparison.error()))
    }

    /// Values from different steps agree only up to rounding, or up to a fault that was found earlier.
    fn refresh(&mut self) {
        let view = self.views[0];
        let (mut level, mut seen) = (self.results[0].clone(), FxHashSet::default());
        for _ in 0..REFRESH_DEPTH {
            let producers: Vec<Node> = level
                .iter()
                .filter_map(|&value| view.producer(value))
                .filter(|node| seen.insert(node.id))
                .collect();
            producers.iter().flat_map(|node| node.results()).for_each(|value| self.trace.forget(value));
            level = producers.iter().flat_map(|node| node.inputs()).collect();
        }
    }
}

impl Sides for Local<'_, '_> {
    fn before(&mut self, watch: Option<&mut dyn Watch>, jitter: Option<&Jitter>) -> Result<Vec<Tensor>> {
        self.evaluate(0, watch, jitter)
    }

    fn after(&mut self, watch: Option<&mut dyn Watch>) -> Result<Vec<Tensor>> {
        self.evaluate(1, watch, None)
    }
}

/// The tolerance of the step's rule, or of the narrowest float that its ops round to.
pub fn tolerance_at(view: View, step: &Step) -> f64 {
    step.removed
        .iter()
        .map(|&id| precision_of(view.node(id)))
        .fold(tolerance_of(step.rule.numerics), f64::max)
}

/// Steps share the trace best when they come in order.
pub fn check_step(trace: &mut Trace, number: usize) -> StepCheck {
    let (entry, inputs) = (trace.entry, trace.inputs);
    let (step, views) =
        (&entry.graph.steps()[number - 1], [number - 1, number].map(|step| entry.graph.view(step)));
    let tolerance = tolerance_at(views[0], step);
    let matches =
        |error| StepCheck { step: number, verdict: Verdict::Matches, error, tolerance, detail: None };
    let check = if step.rule.numerics == Numerics::Quantizing {
        let detail = Some("it quantizes, and is measured with its unit".into());
        StepCheck { step: number, verdict: Verdict::Unchecked, error: 0.0, tolerance, detail }
    } else if replaces_functions(entry.graph, number) {
        judge(&mut Whole { entry, inputs, steps: [number - 1, number] }, number, tolerance)
    } else if step.replaced.is_empty() {
        // Only ops without users went.
        matches(0.0)
    } else {
        let mut local = Local::new(trace, step, views);
        local.at_first_look(tolerance).ok().flatten().map_or_else(
            || {
                local.refresh();
                judge(&mut local, number, tolerance)
            },
            matches,
        )
    };
    step.removed.iter().flat_map(|&id| views[0].node(id).results()).for_each(|value| trace.forget(value));
    check
}
