//! One entry function across the history, in which its parameters may change type or be bound.

use super::difference::precision_of;
use super::{Ahead, CheckOptions};
use crate::cost::operation_count;
use crate::datum::leaf_types;
use crate::machine::{Machine, RunOptions, Watch};
use std::sync::Arc;
use stepdown_ir::{Error, Function, Graph, Op, Result, Tensor, TensorType, Value, View, Weight};
use stepdown_kernels::{Array, convert, dequantize, quantize};

pub struct Entry<'a> {
    pub graph: &'a Graph,
    pub name: Arc<str>,
    /// The user's, for the first entry alone.
    pub given: Option<&'a [Tensor]>,
    pub ahead: Option<&'a Ahead>,
    pub run_options: RunOptions,
    /// The least tolerance that the source's float types allow.
    pub precision: f64,
    /// Whether a run takes long enough to be worth a thread, or to be worth sparing.
    pub is_large: bool,
    weights: &'a [(String, Weight)],
}

/// A tensor that a function takes.
pub struct Parameter<'a> {
    /// The parameter, or the tuple that holds it.
    pub value: Value,
    pub name: Option<&'a str>,
    pub ty: &'a TensorType,
    pub bound: Option<&'a Weight>,
}

impl<'a> Entry<'a> {
    pub fn all(graph: &'a Graph, options: &'a CheckOptions) -> Result<Vec<Entry<'a>>> {
        let (mut work, mut calls, mut precision) = (0u64, 0u64, 0f64);
        let source = graph.source();
        for node in source.nodes() {
            let bytes = if let Op::Constant(constant) = node.op { constant.value.byte_size() } else { 0 };
            work = work.saturating_add(operation_count(node) / 16 + bytes);
            // A reducer or a comparator is interpreted for each element, many times over in a sort.
            calls = calls.saturating_add(operation_count(node).saturating_mul(if node.regions().len() > 0 {
                2000
            } else {
                0
            }));
            precision = precision.max(precision_of(node));
        }
        work += options.weights.iter().map(|(_, weight)| weight.byte_size()).sum::<u64>();
        // Room for any loop that ends, without waiting long for one that does not.
        let run_options = RunOptions {
            kernels: options.kernels,
            budget: work.saturating_mul(64).saturating_add(calls.saturating_add(3_000_000_000)),
        };
        let entry = |(index, function): (usize, &Function)| Entry {
            graph,
            name: function.name.clone(),
            given: options.inputs.as_deref().filter(|_| index == 0),
            ahead: options.ahead.as_ref().filter(|_| index == 0),
            run_options,
            precision,
            is_large: work > 4_000_000,
            weights: &options.weights,
        };
        let entries: Vec<Entry> = graph.head().entries().into_iter().enumerate().map(entry).collect();
        ensure!(!entries.is_empty(), "the model has no public function");
        Ok(entries)
    }

    /// A model's only entry function may be renamed.
    pub fn function<'g>(&self, view: View<'g>) -> Result<&'g Function> {
        let function =
            view.function(&self.name).or_else(|| <[_; 1]>::try_from(view.entries()).ok().map(|[only]| only));
        function.ok_or_else(|| Error::unsupported(format!("there is no function @{} to compare", self.name)))
    }

    pub fn parameters(&self, view: View<'a>) -> Result<Vec<Parameter<'a>>> {
        let function = self.function(view)?;
        let mut parameters = Vec::new();
        for (index, &value) in view.region(function.region).params().iter().enumerate() {
            let name = function.input_names.get(index).and_then(Option::as_deref);
            let is_named =
                |(key, _): &&(String, Weight)| Some(key.as_str()) == name || *key == format!("input_{index}");
            let bound = self.weights.iter().find(is_named).map(|(_, weight)| weight);
            parameters.extend(leaf_types(view.full_type(value)).into_iter().map(|ty| Parameter {
                value,
                name,
                ty,
                bound,
            }));
        }
        let head = self.graph.head();
        let last = head
            .region(self.function(head)?.region)
            .params()
            .iter()
            .flat_map(|&value| leaf_types(head.full_type(value)))
            .count();
        if parameters.len() == last {
            parameters.iter_mut().for_each(|parameter| parameter.bound = None);
        }
        if parameters.iter().filter(|parameter| parameter.bound.is_none()).count() != last {
            return Err(Error::unsupported("it takes other inputs than the converted model"));
        }
        Ok(parameters)
    }

    /// What the function takes at the step of `view`, where the last step takes `inputs`.
    pub fn arguments(&self, view: View<'a>, inputs: &[Tensor]) -> Result<Vec<Tensor>> {
        let parameters = self.parameters(view)?;
        let count = parameters.iter().filter(|parameter| parameter.bound.is_none()).count();
        if count != inputs.len() {
            return Err(Error::usage(format!("the model takes {count} inputs, not {}", inputs.len())));
        }
        // The last step may take quantized integers where this one takes floats, or plain integers.
        let last = self.parameters(self.graph.head())?;
        let inputs = self.turned(view, inputs.to_vec(), true)?;
        let mut inputs = inputs.into_iter().zip(last.iter().map(|last| last.ty.quant()));
        let argument = |parameter: Parameter| {
            let bound = parameter.bound.map(crate::load).transpose()?.map(|tensor| (tensor, None));
            let (tensor, grid) = bound.or_else(|| inputs.next()).expect("they were counted");
            let array = match grid.filter(|grid| grid.verify(tensor.shape()).is_ok()) {
                Some(grid) if tensor.elem().is_float() && !parameter.ty.elem.is_float() => {
                    quantize(tensor.into(), grid)
                }
                Some(grid) if !tensor.elem().is_float() && parameter.ty.elem.is_float() => {
                    dequantize(tensor.into(), grid)
                }
                _ => tensor.into(),
            };
            Ok(convert(array, parameter.ty.elem).dense())
        };
        parameters.into_iter().map(argument).collect()
    }

    pub fn run(&self, step: usize, inputs: &[Tensor], watch: Option<&mut dyn Watch>) -> Result<Vec<Tensor>> {
        let view = self.graph.view(step);
        self.turned(view, self.run_on(view, &self.arguments(view, inputs)?, watch)?, false)
    }

    /// The last step may have channels last where the step of `view` has them first. This turns inputs the
    /// way of `view`, and outputs the way of the last step.
    fn turned(&self, view: View, mut tensors: Vec<Tensor>, are_inputs: bool) -> Result<Vec<Tensor>> {
        let moved = &self.function(self.graph.head())?.channels_last;
        if self.function(view)?.channels_last.is_empty() {
            let first = if are_inputs { 0 } else { moved.len().saturating_sub(tensors.len()) };
            for (tensor, _) in tensors.iter_mut().zip(&moved[first..]).filter(|(_, is_moved)| **is_moved) {
                let mut order = stepdown_ir::channels_last_order(tensor.rank());
                if are_inputs {
                    order = (0..order.len())
                        .filter_map(|axis| order.iter().position(|&each| each == axis))
                        .collect();
                }
                *tensor = Array::from(tensor.clone()).transposed(&order).dense();
            }
        }
        Ok(tensors)
    }

    /// `view` may be of another graph.
    pub fn run_on(
        &self,
        view: View,
        arguments: &[Tensor],
        watch: Option<&mut dyn Watch>,
    ) -> Result<Vec<Tensor>> {
        let mut machine = Machine::new(view, self.run_options);
        machine.watch = watch;
        machine.run(self.function(view)?, arguments)
    }
}

/// Whether `step` replaces whole functions, instead of values in one.
pub fn replaces_functions(graph: &Graph, step: usize) -> bool {
    let view = graph.view(step);
    let mut added = graph.steps()[step - 1].added.iter().map(|&id| view.node(id));
    added.any(|node| matches!(node.op, Op::Return(_)) && node.parent().owner().is_none())
}
