//! The interpreter's loop: runs regions op by op, within a budget.

use crate::carried::Resources;
use crate::cost::{elements, is_product, operations};
use crate::datum::{Datum, Spec, array_type, is_token, leaf_types};
use crate::lite::IntegerLayer;
use crate::load::{load_array, load_rows};
use crate::plan::Plan;
use crate::sizes::Symbols;
use crate::{hlo, lite, quantized};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use stepdown_ir::{
    Elem, Error, Function, Node, Op, Quant, Region, RegionId, Result, Tensor, TensorType, Type, Value, View,
    Weight,
};
use stepdown_kernels::{Array, Kernels};

#[derive(Clone, Copy, Debug)]
pub struct RunOptions {
    pub kernels: Kernels,
    /// The most work to do, in units of about a nanosecond. It ends loops that do not.
    pub budget: u64,
}

impl Default for RunOptions {
    fn default() -> RunOptions {
        RunOptions { kernels: Kernels::Simd, budget: 100_000_000_000 }
    }
}

/// Evaluates `function`. Tuples among its parameters and results are flattened, and tokens left out.
pub fn run(view: View, function: &Function, inputs: &[Tensor], options: RunOptions) -> Result<Vec<Tensor>> {
    Machine::new(view, options).run(function, inputs)
}

/// Evaluates one op on its operands and captures, with the same bytes in every build. It gives up
/// after a fraction of a second's work.
pub fn fold(node: Node, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
    let mut machine = Machine::new(node.view, RunOptions { kernels: Kernels::Plain, budget: 500_000_000 });
    let results = machine.evaluate(node, inputs.iter().cloned().map(Datum::from).collect())?;
    results.into_iter().map(|result| Ok(result.array()?.dense())).collect()
}

/// Whether `op` reads only the rows of its first operand that its second names, as an embedding does.
fn looks_up_rows(op: &Op) -> bool {
    match op {
        Op::Gather(op) => op.start_index_map == [0] && op.slice_sizes[0] == 1,
        Op::LiteGather(op) => op.axis == 0,
        _ => false,
    }
}

/// Sees an evaluation, and may change it.
pub trait Watch {
    fn reading(&mut self, _node: Node, _inputs: &[Datum]) {}
    fn made(&mut self, _node: Node, _results: &mut [Datum]) {}
    /// `reals` are about to be rounded to `grid`.
    fn rounding(&mut self, _grid: &Quant, _reals: &mut Array) {}
    /// `arguments` are the parameters, then the captures.
    fn entered(&mut self, _region: RegionId, _arguments: &[Datum]) {}
}

const OUT_OF_BUDGET: &str = "the evaluation takes too long";

pub fn is_out_of_budget(error: &Error) -> bool {
    error.diagnostics.iter().any(|diagnostic| diagnostic.message == OUT_OF_BUDGET)
}

/// What dispatching one op costs.
const OP_COST: u64 = 1000;
/// Calls and regions within each other. Each level takes room on the stack.
const MAX_DEPTH: usize = 128;
const LOOP_CACHE_BYTES: usize = if cfg!(target_family = "wasm") { 384 << 20 } else { 1 << 30 };

pub struct Machine<'g, 'w> {
    pub view: View<'g>,
    pub symbols: Symbols,
    /// Those of the symbols that the data has decided, latest last.
    data_sizes: Vec<std::sync::Arc<str>>,
    pub kernels: Kernels,
    pub watch: Option<&'w mut dyn Watch>,
    budget: u64,
    depth: usize,
    plans: FxHashMap<RegionId, Rc<Plan<'g>>>,
    pub(crate) resources: Resources,
    /// While a loop runs: the weights it has loaded, and their size.
    pub(crate) loop_cache: Option<(FxHashMap<Weight, Array>, usize)>,
}

impl<'g, 'w> Machine<'g, 'w> {
    pub fn new(view: View<'g>, RunOptions { kernels, budget }: RunOptions) -> Machine<'g, 'w> {
        let (symbols, data_sizes, plans, resources) = Default::default();
        Machine {
            view,
            symbols,
            data_sizes,
            kernels,
            watch: None,
            budget,
            depth: 0,
            plans,
            resources,
            loop_cache: None,
        }
    }

    pub fn run(&mut self, function: &Function, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        let arguments = self.bind(function, inputs)?;
        Datum::leaves(self.region(self.view.region(function.region), arguments)?)
    }

    /// Checks `inputs` against the parameters of an entry function, and takes the symbols from them.
    pub fn bind(&mut self, function: &Function, inputs: &[Tensor]) -> Result<Vec<Datum>> {
        let view = self.view;
        let params: Vec<&Type> =
            view.region(function.region).params().iter().map(|&v| view.full_type(v)).collect();
        if let Some(ty) = params.iter().find(|ty| matches!(ty, Type::Opaque(_)) && !is_token(ty)) {
            return Err(Error::unsupported(format!("an input of type {ty} cannot be evaluated")));
        }
        let types: Vec<_> = params.iter().flat_map(|ty| leaf_types(ty)).collect();
        if types.len() != inputs.len() {
            return Err(Error::usage(format!(
                "@{} takes {} inputs, not {}",
                function.name,
                types.len(),
                inputs.len()
            )));
        }
        // Floats for a quantized input are the numbers that it is to stand for.
        let stored = |(ty, input): (&&TensorType, &Tensor)| match ty.quant() {
            Some(grid) if input.elem() == Elem::F32 && grid.verify(input.shape()).is_ok() => {
                stepdown_kernels::quantize(input.clone().into(), grid).dense()
            }
            _ => input.clone(),
        };
        let inputs = &types.iter().zip(inputs).map(stored).collect::<Vec<_>>();
        self.symbols = Symbols::solve(types.iter().copied().zip(inputs.iter().map(Tensor::shape)));
        for (index, (&ty, input)) in types.iter().zip(inputs).enumerate() {
            if !self.symbols.admits(&ty.clone().into(), &input.clone().into()) {
                return Err(Error::usage(format!(
                    "input {index} is a {}, but the model takes a {ty}",
                    input.ty()
                )));
            }
        }
        let mut leaves = inputs.iter().cloned().map(Datum::from);
        Ok(params.into_iter().map(|ty| Datum::assemble(ty, &mut leaves)).collect())
    }

    pub fn spend(&mut self, work: u64) -> Result<()> {
        self.budget = self
            .budget
            .checked_sub(work)
            .ok_or_else(|| Error::unsupported(OUT_OF_BUDGET).help("a loop may never end on these inputs"))?;
        Ok(())
    }

    /// `arguments` are the parameters, then the captures.
    pub fn region(&mut self, region: Region<'g>, arguments: Vec<Datum>) -> Result<Vec<Datum>> {
        if self.depth == MAX_DEPTH {
            return Err(Error::unsupported(format!("calls and regions nest more than {MAX_DEPTH} deep")));
        }
        self.spend(OP_COST)?;
        let params = region.params().iter().chain(region.captured()).copied();
        self.verify("a region", params, &arguments)?;
        if let Some(watch) = &mut self.watch {
            watch.entered(region.id, &arguments);
        }
        let plan = self.plans.entry(region.id).or_insert_with(|| Rc::new(Plan::of(region))).clone();
        self.depth += 1;
        let decided = self.data_sizes.len();
        let results = self.follow(&plan, arguments);
        self.depth -= 1;
        // The next iteration decides them anew.
        if self.depth > 0 {
            self.data_sizes.drain(decided..).for_each(|name| _ = self.symbols.0.remove(&name));
        }
        results
    }

    fn follow(&mut self, plan: &Plan<'g>, arguments: Vec<Datum>) -> Result<Vec<Datum>> {
        let mut slots: Vec<(Option<Datum>, u32)> = Vec::with_capacity(plan.reads.len());
        let store = |slots: &mut Vec<_>, data: Vec<Datum>| {
            let reads = &plan.reads[slots.len()..];
            slots.extend(
                data.into_iter().zip(reads).map(|(datum, &reads)| ((reads > 0).then_some(datum), reads)),
            );
        };
        // The last reader takes the value, so that its buffer can be reused or freed.
        let fetch = |slots: &mut Vec<(Option<Datum>, u32)>, wanted: &[usize]| {
            let each = |&slot: &usize| {
                let (datum, reads) = &mut slots[slot];
                *reads -= 1;
                if *reads == 0 { datum.take() } else { datum.clone() }.expect("the plan counted the reads")
            };
            wanted.iter().map(each).collect()
        };
        store(&mut slots, arguments);
        for instruction in &plan.instructions {
            let results = self.evaluate(instruction.node, fetch(&mut slots, &instruction.inputs))?;
            store(&mut slots, results);
        }
        Ok(fetch(&mut slots, &plan.results))
    }

    /// Runs one op on its operands and captures.
    pub fn evaluate(&mut self, node: Node<'g>, inputs: Vec<Datum>) -> Result<Vec<Datum>> {
        if let Some(watch) = &mut self.watch {
            watch.reading(node, &inputs);
        }
        let checked = self.dispatch(node, inputs).and_then(|results| {
            self.bind_data_sizes(node, &results);
            self.verify(node.name(), node.results(), &results)?;
            Ok(results)
        });
        let mut results = checked.map_err(|error| node.blame(error))?;
        if let Some(watch) = &mut self.watch {
            watch.made(node, &mut results);
        }
        Ok(results)
    }

    /// A size that depends on the data is a symbol, which gets its value from the first tensor to have it.
    fn bind_data_sizes(&mut self, node: Node, results: &[Datum]) {
        for (value, datum) in node.results().zip(results) {
            let open = self
                .view
                .full_type(value)
                .as_tensor()
                .filter(|ty| !ty.is_static() && !self.symbols.ty(ty).is_static());
            if let Some((ty, (_, shape))) = open.zip(datum.tensor_kind()) {
                for (name, size) in Symbols::solve([(ty, shape)]).0 {
                    if !self.symbols.0.contains_key(&name) {
                        self.symbols.0.insert(name.clone(), size);
                        self.data_sizes.push(name);
                    }
                }
            }
        }
    }

    fn verify(&self, what: &str, values: impl Iterator<Item = Value> + Clone, data: &[Datum]) -> Result<()> {
        let types = values.map(|value| self.view.full_type(value));
        let is_lenient = self.view.graph().is_from_tflite();
        let admits = |(ty, datum): (&Type, &Datum)| match ty {
            Type::Tensor(ty) if is_lenient => datum.tensor_kind().is_some_and(|(elem, _)| elem == ty.elem),
            _ => is_lenient || self.symbols.admits(ty, datum),
        };
        let fits = types.clone().count() == data.len() && types.clone().zip(data).all(admits);
        ensure!(
            fits,
            "{what} has ({}) at run time, where ({}) is declared",
            Type::list(&data.iter().map(Datum::ty).collect::<Vec<_>>()),
            Type::list(&types.cloned().collect::<Vec<_>>())
        );
        Ok(())
    }

    pub fn array(&mut self, datum: Datum) -> Result<Array> {
        let (Datum::Weight(weight), Some((cache, bytes))) = (&datum, &mut self.loop_cache) else {
            return datum.array();
        };
        if let Some(array) = cache.get(weight) {
            return Ok(array.clone());
        }
        let array = load_array(weight)?;
        // With what products pack it into.
        let needed = array.held_bytes().saturating_mul(if array.elem() == Elem::F32 { 2 } else { 1 });
        if needed > LOOP_CACHE_BYTES - *bytes {
            return Ok(array);
        }
        *bytes += needed;
        Ok(cache.entry(weight.clone()).or_insert(array.remembering()).clone())
    }

    /// Runs an op that makes tensors from tensors.
    #[inline(never)]
    pub(crate) fn compute(
        &mut self,
        node: Node,
        mut operands: Vec<Datum>,
        captures: Vec<Vec<Datum>>,
    ) -> Result<Vec<Datum>> {
        if let [Datum::Weight(table), Datum::Array(indices)] = &operands[..]
            && (self.loop_cache.is_none() || table.byte_size() > LOOP_CACHE_BYTES as u64 / 16)
            && looks_up_rows(node.op)
            && let Some(rows) = load_rows(table, indices)?
        {
            operands[0] = Datum::Array(rows);
        }
        let in_reals = quantized::is_in_reals(node);
        let is_fast = in_reals && self.kernels == Kernels::Simd;
        let integer_layer = is_fast.then(|| IntegerLayer::of(node, &operands)).flatten();
        if let (Some(_), [_, Datum::Weight(weights), ..]) = (&integer_layer, &mut operands[..]) {
            *weights = IntegerLayer::paired_weights(weights.clone());
        } else if in_reals {
            if let Some(result) = lite::tables::interpolated(node, || operands[0].clone().array())? {
                return Ok(vec![Datum::Array(result)]);
            }
            operands = quantized::real_operands(node, operands);
        }
        let mut operands = operands.into_iter().map(|datum| self.array(datum)).collect::<Result<Vec<_>>>()?;
        quantized::round_hybrid_input(node, &mut operands);
        let row_grid = quantized::row_grid(node, &operands);
        if let (Op::Grid(op), Some(watch), [input]) = (node.op, &mut self.watch, &mut operands[..]) {
            watch.rounding(&op.grid, input);
        }
        let results = if node.is_lite() {
            let declared = self.declared(node, node.results().next_back().expect("it was verified"));
            let shape: Vec<usize> = declared.dims().iter().map(|dim| dim.size().unwrap_or(1)).collect();
            self.charge(node.op, &operands, &shape)?;
            let named = |error: Error| Error::new(error.kind, format!("{}: {error}", node.name()));
            let declared = Spec { elem: declared.elem, shape };
            match integer_layer {
                Some(layer) => vec![layer.run(operands, &declared).map_err(named)?],
                None => lite::apply(node.op, operands, &declared, self.kernels).map_err(named)?,
            }
        } else {
            let (op, operands, results) = self.sized(node, operands)?;
            self.charge(&op, &operands, &results[0].shape)?;
            if node.regions().len() == 0 {
                hlo::apply(&op, operands, &results, self.kernels)?
            } else {
                let regions = self.view.node(node.id).regions();
                let bodies = regions.zip(captures).map(|(region, captures)| hlo::Body::new(region, captures));
                hlo::apply_with_bodies(self, &op, operands, &results, &mut bodies.collect::<Vec<_>>())?
            }
        };
        let stored = |(value, mut array)| {
            if let Some(grid) = &row_grid {
                return stepdown_kernels::dequantize(array, grid);
            }
            let Some(grid) = quantized::quant_of(self.view, value).filter(|_| in_reals) else { return array };
            self.watch.iter_mut().for_each(|watch| watch.rounding(grid, &mut array));
            stepdown_kernels::quantize(array, grid)
        };
        Ok(node.results().zip(results).map(stored).map(Datum::Array).collect())
    }

    /// The type in which `node` computes its result `value`.
    fn declared(&self, node: Node, value: Value) -> TensorType {
        let ty = self.symbols.ty(self.view.ty(value));
        if ty.quant().is_some() && quantized::is_in_reals(node) { ty.with_elem(Elem::F32) } else { ty }
    }

    fn charge(&mut self, op: &Op, operands: &[Array], result: &[usize]) -> Result<()> {
        let shapes: Vec<&[usize]> = operands.iter().map(Array::shape).collect();
        let per_unit = match op {
            // Scans take a shortcut, and other bodies are charged call by call.
            Op::ReduceWindow(_) => u64::MAX,
            _ if is_product(op) && self.kernels == Kernels::Simd => 64,
            _ => 2,
        };
        self.spend(OP_COST + elements(result) / 4 + operations(op, &shapes, result) / per_unit)
    }

    /// The op with every size constant, its remaining operands, and its results.
    fn sized(&self, node: Node, operands: Vec<Array>) -> Result<(Op, Vec<Array>, Vec<Spec>)> {
        let view = self.view;
        let declared: Vec<_> = node.results().map(|value| self.declared(node, value)).collect();
        let (op, operands, declared) = hlo::make_static(node.op, operands, declared, &self.symbols)?;
        let is_static = node
            .inputs()
            .chain(node.results())
            .all(|v| view.full_type(v).as_tensor().is_none_or(|ty| ty.is_static()));
        if is_static && op == *node.op {
            return Ok((op, operands, declared.iter().map(Spec::of).collect::<Result<_>>()?));
        }
        let types: Vec<Type> = operands.iter().map(|operand| array_type(operand).into()).collect();
        let declared: Vec<Type> = declared.into_iter().map(Type::from).collect();
        let results = op.retyped(&types, &node.regions().collect::<Vec<_>>(), &declared);
        let results =
            results.map_err(|error| Error::input(format!("{} at run time: {error}", node.name())))?;
        let results = results.iter().filter_map(Type::as_tensor).map(Spec::of).collect::<Result<_>>()?;
        Ok((op, operands, results))
    }
}
