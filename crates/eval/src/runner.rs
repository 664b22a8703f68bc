//! Running one graph many times, and looking at every tensor on the way.

use crate::datum::Datum;
use crate::machine::{Machine, RunOptions, Watch};
use crate::quantized::real;
use rustc_hash::FxHashMap;
use stepdown_ir::{Node, RegionId, Result, Tensor, Value, View, Weight};
use stepdown_kernels::Array;

/// It keeps weights between runs, also of different graphs. Quantized tensors are shown as the numbers that they stand for.
#[derive(Default)]
pub struct Runner {
    weights: (FxHashMap<Weight, Array>, usize),
}

struct Onlooker<'g, 's> {
    view: View<'g>,
    wants: &'s dyn Fn(Value) -> bool,
    see: &'s mut dyn FnMut(Value, Array),
}

impl Onlooker<'_, '_> {
    fn show(&mut self, values: impl Iterator<Item = Value>, data: &[Datum]) {
        for (value, datum) in values.zip(data).filter(|&(value, _)| (self.wants)(value)) {
            if let Datum::Array(array) = datum {
                (self.see)(value, real(self.view, value, array.clone()));
            }
        }
    }
}

impl Watch for Onlooker<'_, '_> {
    fn made(&mut self, node: Node, results: &mut [Datum]) {
        self.show(node.results(), results);
    }

    fn entered(&mut self, region: RegionId, arguments: &[Datum]) {
        self.show(self.view.region(region).params().iter().copied(), arguments);
    }
}

impl Runner {
    fn with_machine<'g, 'w, T>(
        &mut self,
        view: View<'g>,
        action: impl FnOnce(&mut Machine<'g, 'w>) -> T,
    ) -> T {
        let mut machine = Machine::new(view, RunOptions::default());
        machine.loop_cache = Some(std::mem::take(&mut self.weights));
        let outcome = action(&mut machine);
        self.weights = machine.loop_cache.unwrap_or_default();
        outcome
    }

    /// Runs the first entry function. It calls `see` with each value that `wants` accepts and that is no constant, as it is made.
    pub fn run(
        &mut self,
        view: View,
        inputs: &[Tensor],
        wants: &dyn Fn(Value) -> bool,
        see: &mut dyn FnMut(Value, Array),
    ) -> Result<Vec<Tensor>> {
        let mut onlooker = Onlooker { view, wants, see };
        self.with_machine(view, |machine| {
            machine.watch = Some(&mut onlooker);
            machine.run(view.entries()[0], inputs)
        })
    }

    /// Runs `nodes`, which are of one view, in turn, and gives what `wanted` then holds.
    /// `given` has the values that they read and do not make, or none if it has not seen one.
    pub fn run_ops(
        &mut self,
        nodes: &[Node],
        given: &dyn Fn(Value) -> Option<Array>,
        wanted: Value,
    ) -> Result<Option<Array>> {
        let Some(first) = nodes.first() else { return Ok(None) };
        self.with_machine(first.view, |machine| {
            let mut made = FxHashMap::<Value, Datum>::default();
            for &node in nodes {
                let input = |value| {
                    let constant = || node.view.constant(value).cloned().map(Datum::Weight);
                    made.get(&value).cloned().or_else(constant).or_else(|| given(value).map(Datum::Array))
                };
                let Some(inputs) = node.inputs().map(input).collect() else { return Ok(None) };
                made.extend(node.results().zip(machine.evaluate(node, inputs)?));
            }
            made.remove(&wanted).map(Datum::array).transpose()
        })
    }
}
