//! The values of one run, computed on demand and kept, so that many steps can share them.

use super::entry::Entry;
use crate::datum::Datum;
use crate::machine::{Machine, Watch};
use crate::sizes::Symbols;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use stepdown_ir::{Error, Node, Op, Region, RegionId, Result, Tensor, Value, View};

/// Past this, the oldest values are dropped, and computed again if they are needed.
const MOST_BYTES: usize = if cfg!(target_pointer_width = "32") { 768 << 20 } else { 2 << 30 };
/// Of the large values that follow from weights alone only the last few stay, or a trace would hold the model.
const LARGE_BYTES: usize = 4 << 20;
const MOST_LARGE_CONSTANTS: usize = 4;
const MOST_CALLERS: usize = 64;

pub struct Trace<'a> {
    pub entry: &'a Entry<'a>,
    pub inputs: &'a [Tensor],
    known: FxHashMap<Value, Datum>,
    constant: FxHashSet<Value>,
    large_constants: VecDeque<Value>,
    ages: VecDeque<Value>,
    bytes: usize,
    /// The body of the entry function that the symbols were bound for, and its arguments.
    bound: Option<(RegionId, Symbols, Vec<Datum>)>,
    callers: usize,
}

fn bytes_of(datum: &Datum) -> usize {
    match datum {
        Datum::Array(array) => array.held_bytes(),
        Datum::Tuple(parts) => parts.iter().map(bytes_of).sum(),
        _ => 0,
    }
}

/// Keeps the arguments of a region's last run.
struct LastRun(RegionId, Vec<Datum>);

impl Watch for LastRun {
    fn entered(&mut self, region: RegionId, arguments: &[Datum]) {
        if region == self.0 {
            self.1 = arguments.to_vec();
        }
    }
}

/// Where [`demand`] finds values, and how it makes those that are missing.
pub trait Store<'g> {
    /// None if the producer of `value` has to run.
    fn fetch(&mut self, view: View<'g>, value: Value) -> Result<Option<Datum>>;
    /// Runs `node`, and keeps its results.
    fn make(&mut self, node: Node<'g>, inputs: Vec<Datum>) -> Result<Vec<Datum>>;
}

/// Runs the ops that `value` depends on, as far as `store` lacks their results.
pub fn demand<'g>(store: &mut dyn Store<'g>, view: View<'g>, value: Value) -> Result<Datum> {
    let mut waiting: Vec<(Node, Value, Vec<Datum>)> = Vec::new();
    let mut wanted = value;
    loop {
        let mut found = store.fetch(view, wanted)?;
        if found.is_none() {
            let producer =
                view.producer(wanted).ok_or_else(|| Error::internal("a parameter has no value"))?;
            waiting.push((producer, wanted, Vec::new()));
        }
        loop {
            let Some((node, result, mut inputs)) = waiting.pop() else {
                return Ok(found.expect("nothing waits for it"));
            };
            inputs.extend(found.take());
            if inputs.len() < node.inputs().len() {
                wanted = node.operand(inputs.len());
                waiting.push((node, result, inputs));
                break;
            }
            found = Some(store.make(node, inputs)?.swap_remove(result.index() - node.result().index()));
        }
    }
}

impl<'a> Store<'a> for Trace<'a> {
    fn fetch(&mut self, view: View<'a>, value: Value) -> Result<Option<Datum>> {
        if self.known.contains_key(&value) || view.producer(value).is_some() {
            return Ok(self.known.get(&value).cloned());
        }
        let region = view.region_of(value);
        self.callers += 1;
        let arguments = if self.callers > MOST_CALLERS {
            Err(Error::unsupported("calls nest too deep"))
        } else {
            self.arguments(region)
        };
        self.callers -= 1;
        let mut found = None;
        for (&param, argument) in region.params().iter().chain(region.captured()).zip(arguments?) {
            found = found.or((param == value).then(|| argument.clone()));
            self.keep(view, param, argument);
        }
        Ok(found)
    }

    fn make(&mut self, node: Node<'a>, inputs: Vec<Datum>) -> Result<Vec<Datum>> {
        let results = self.machine(node.view)?.evaluate(node, inputs)?;
        node.results().zip(&results).for_each(|(value, result)| self.keep(node.view, value, result.clone()));
        Ok(results)
    }
}

impl<'a> Trace<'a> {
    pub fn new(entry: &'a Entry<'a>, inputs: &'a [Tensor]) -> Trace<'a> {
        let (known, constant, large_constants, ages, bytes, bound, callers) = Default::default();
        Trace { entry, inputs, known, constant, large_constants, ages, bytes, bound, callers }
    }

    pub fn value(&mut self, view: View<'a>, value: Value) -> Result<Datum> {
        demand(self, view, value)
    }

    pub fn keep(&mut self, view: View, value: Value, datum: Datum) {
        self.forget(value);
        if view.producer(value).is_some_and(|node| node.inputs().all(|input| self.constant.contains(&input)))
        {
            self.constant.insert(value);
            self.large_constants.extend((bytes_of(&datum) > LARGE_BYTES).then_some(value));
        }
        let is_crowded = self.large_constants.len() > MOST_LARGE_CONSTANTS;
        if let Some(oldest) = self.large_constants.pop_front_if(|_| is_crowded) {
            self.forget(oldest);
        }
        self.bytes += bytes_of(&datum);
        self.known.insert(value, datum);
        self.ages.push_back(value);
        while let Some(oldest) = self.ages.pop_front_if(|_| self.bytes > MOST_BYTES) {
            self.forget(oldest);
        }
    }

    pub fn forget(&mut self, value: Value) {
        self.bytes -= self.known.remove(&value).as_ref().map_or(0, bytes_of);
    }

    /// One that knows the symbols of this run.
    pub fn machine<'w>(&mut self, view: View<'a>) -> Result<Machine<'a, 'w>> {
        let (function, mut machine) =
            (self.entry.function(view)?, Machine::new(view, self.entry.run_options));
        match &self.bound {
            Some((region, symbols, _)) if *region == function.region => machine.symbols = symbols.clone(),
            _ => {
                let arguments = machine.bind(function, &self.entry.arguments(view, self.inputs)?)?;
                self.bound = Some((function.region, machine.symbols.clone(), arguments));
            }
        }
        Ok(machine)
    }

    /// The parameters and captures of `region`. A branch gets them whether it is taken or not.
    fn arguments(&mut self, region: Region<'a>) -> Result<Vec<Datum>> {
        let view = region.view;
        let mut machine = self.machine(view)?;
        if let Some((_, _, arguments)) = self.bound.as_ref().filter(|(entry, ..)| *entry == region.id) {
            return Ok(arguments.clone());
        }
        let calls_it = |node: &Node| {
            node.callee()
                .and_then(|name| view.function(name))
                .is_some_and(|callee| callee.region == region.id)
        };
        let owner = region.owner().or_else(|| view.nodes().find(calls_it));
        let owner = owner
            .ok_or_else(|| Error::unsupported(format!("@{} does not run this function", self.entry.name)))?;
        let operands = match owner.op {
            Op::If(_) | Op::Case(_) | Op::LiteIf(_) => owner.operands().split_off(1),
            _ if has_scalar_bodies(owner) => {
                return Err(Error::unsupported(format!("{} runs this once per element", owner.name())));
            }
            _ => owner.operands(),
        };
        let captures = owner
            .bodies()
            .into_iter()
            .find(|body| body.region == region.id)
            .map_or(Vec::new(), |body| body.captures);
        let first = operands
            .into_iter()
            .chain(captures)
            .map(|value| self.value(view, value))
            .collect::<Result<_>>()?;
        let mut last = LastRun(region.id, first);
        if matches!(owner.op, Op::While(_) | Op::LiteWhile(_)) {
            // The first iteration often starts from zeros, which would hide a fault.
            let inputs = owner.inputs().map(|value| self.value(view, value)).collect::<Result<_>>()?;
            machine.watch = Some(&mut last);
            machine.evaluate(owner, inputs)?;
        }
        Ok(last.1)
    }
}

pub fn has_scalar_bodies(node: Node) -> bool {
    use stepdown_ir::OpTag::*;
    matches!(node.tag(), Reduce | ReduceWindow | SelectAndScatter | Scatter | Sort | Map | Collective)
}
