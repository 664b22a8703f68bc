//! One function of a source with its calls written out, and a name for each of its tensors.

use rustc_hash::FxHashMap;
use std::ops::Range;
use stepdown_ir::{Function, Location, MAX_NESTING, Node, Op, OpId, Region, Value, View};

pub struct Tensor {
    /// As the model calls it, or else its op's layer path if no other op has that, or else its label.
    pub name: String,
    pub value: Value,
    /// None for an input.
    pub op: Option<usize>,
}

pub struct FlatOp<'g> {
    pub node: Node<'g>,
    pub location: Location,
    /// Indices of tensors: the operands, then what the regions capture.
    pub inputs: Vec<usize>,
    pub results: Range<usize>,
}

#[derive(Clone, Copy)]
enum Site {
    Op(usize),
    /// The number of a call that is written out.
    Call(usize),
}

pub struct Flat<'g> {
    pub view: View<'g>,
    pub function: &'g Function,
    /// The inputs come first.
    pub tensors: Vec<Tensor>,
    /// Producers come before their users.
    pub ops: Vec<FlatOp<'g>>,
    pub outputs: Vec<usize>,
    /// Every way to write each tensor. A label is `%12`, or within the call `%3`, `%3/%12`.
    pub names: FxHashMap<String, usize>,
    /// By the number of the call that the op is in; 0 is the function itself.
    sites: FxHashMap<(usize, OpId), Site>,
    /// Not if writing them out would never end, or pass the limit.
    follows_calls: bool,
}

impl<'g> Flat<'g> {
    pub fn of(view: View<'g>, function: &'g Function) -> Flat<'g> {
        let (tensors, ops, outputs, names, sites) = Default::default();
        let follows_calls = stepdown_rewrite::check_calls(view).is_ok();
        let mut flat = Flat { view, function, tensors, ops, outputs, names, sites, follows_calls };
        let region = view.region(function.region);
        let inputs: Vec<usize> =
            region.params().iter().map(|&param| flat.add_tensor("", param, None)).collect();
        flat.outputs = flat.expand(region, &inputs, (0, ""), &Location::default());
        flat.name_tensors();
        flat
    }

    fn add_tensor(&mut self, calls: &str, value: Value, op: Option<usize>) -> usize {
        let name = format!("{calls}%{}", self.view.label(value));
        self.names.insert(name.clone(), self.tensors.len());
        self.tensors.push(Tensor { name, value, op });
        self.tensors.len() - 1
    }

    fn expand(
        &mut self,
        region: Region<'g>,
        arguments: &[usize],
        (number, calls): (usize, &str),
        at: &Location,
    ) -> Vec<usize> {
        let mut tensors: FxHashMap<Value, usize> =
            region.params().iter().copied().zip(arguments.iter().copied()).collect();
        for node in region.nodes().into_iter().filter(|node| node.id != region.terminator().id) {
            let (inputs, location): (Vec<usize>, _) =
                (node.inputs().map(|input| tensors[&input]).collect(), node.location().called_from(at));
            let is_followed = self.follows_calls
                && matches!(node.op, Op::Call(_))
                && calls.matches('/').count() < MAX_NESTING;
            let Some(callee) =
                node.callee().filter(|_| is_followed).and_then(|name| self.view.function(name))
            else {
                let (index, first) = (self.ops.len(), self.tensors.len());
                tensors.extend(
                    node.results().map(|result| (result, self.add_tensor(calls, result, Some(index)))),
                );
                self.sites.insert((number, node.id), Site::Op(index));
                self.ops.push(FlatOp { node, location, inputs, results: first..self.tensors.len() });
                continue;
            };
            let labels: Vec<String> =
                node.results().map(|result| format!("{calls}%{}", self.view.label(result))).collect();
            let (inner, prefix) =
                (self.sites.len() + 1, format!("{}/", labels.first().map_or(calls, String::as_str)));
            self.sites.insert((number, node.id), Site::Call(inner));
            let results = self.expand(self.view.region(callee.region), &inputs, (inner, &prefix), &location);
            self.names.extend(labels.into_iter().zip(results.iter().copied()));
            tensors.extend(node.results().zip(results));
        }
        region.results().iter().map(|result| tensors[result]).collect()
    }

    /// Later names take precedence over earlier ones.
    fn name_tensors(&mut self) {
        let mut paths = FxHashMap::<&str, usize>::default();
        self.ops
            .iter()
            .filter_map(|op| op.location.path.as_deref())
            .for_each(|path| *paths.entry(path).or_default() += 1);
        let mut given = Vec::new();
        for (op, path) in self.ops.iter().filter_map(|op| Some((op, op.location.path.as_deref()?))) {
            for (index, tensor) in op.results.clone().enumerate() {
                given.push((format!("{path}:{index}"), tensor, paths[path] == 1));
                given.extend((index == 0).then(|| (path.to_owned(), tensor, paths[path] == 1)));
            }
        }
        let ports = |role, names| stepdown_tflite::port_names(role, names).into_iter();
        given.extend(
            ports("output", &self.function.output_names)
                .zip(&self.outputs)
                .map(|(name, &tensor)| (name, tensor, false)),
        );
        let own: FxHashMap<Value, &str> =
            self.view.graph().value_names.iter().map(|(value, name)| (*value, &**name)).collect();
        let named =
            |(index, tensor): (usize, &Tensor)| Some(((*own.get(&tensor.value)?).to_owned(), index, true));
        given.extend(self.tensors.iter().enumerate().filter_map(named));
        given.extend(
            ports("input", &self.function.input_names).zip(0..).map(|(name, tensor)| (name, tensor, true)),
        );

        self.names.extend(given.iter().map(|(name, tensor, _)| (name.clone(), *tensor)));
        for (name, tensor, is_own) in given {
            // The page parts a list of names at spaces.
            if is_own && self.names[&name] == tensor && !name.contains(char::is_whitespace) {
                self.tensors[tensor].name = name;
            }
        }
    }

    /// The op that `id`, an op of any step, comes from. One within a region comes from the op that holds that.
    pub fn source_of(&self, id: OpId) -> Option<usize> {
        let (view, steps) = (self.view, self.view.graph().steps());
        let outermost = |id| {
            std::iter::successors(Some(view.node(id)), |node| node.parent().owner())
                .last()
                .map(|node| node.id)
        };
        let (mut node, mut path) = (view.node(id), Vec::new());
        while let Some(step) = node.created().checked_sub(1).map(|index| &steps[index]) {
            let root = step.root.map(|root| view.node(root));
            if let (Some(origin), Some(Op::Call(_))) = (node.origin(), root.map(|root| root.op)) {
                path.push(outermost(origin)?);
            }
            node = root.or_else(|| Some(view.node(node.origin()?)))?;
        }
        path.push(outermost(node.id)?);
        let mut call = 0;
        for id in path.into_iter().rev() {
            match *self.sites.get(&(call, id))? {
                Site::Op(index) => return Some(index),
                Site::Call(inner) => call = inner,
            }
        }
        None
    }

    /// For each tensor, whether it is one of `start` or is computed from one. `all` asks for nothing else to go into it.
    pub fn computed_from(&self, start: impl Fn(usize) -> bool, all: bool) -> Vec<bool> {
        let mut reached: Vec<bool> = (0..self.tensors.len()).map(start).collect();
        for op in &self.ops {
            let mut inputs = op.inputs.iter().map(|&input| reached[input]);
            if if all { inputs.all(|is| is) } else { inputs.any(|is| is) } {
                reached[op.results.clone()].fill(true);
            }
        }
        reached
    }

    /// Extends `ops` to all that they need, as far back as the tensors that are `given`.
    pub fn add_needed(&self, ops: &mut [bool], given: impl Fn(usize) -> bool) {
        for (index, op) in self.ops.iter().enumerate().rev() {
            if ops[index] {
                let producers = op
                    .inputs
                    .iter()
                    .filter(|&&input| !given(input))
                    .filter_map(|&input| self.tensors[input].op);
                producers.for_each(|producer| ops[producer] = true);
            }
        }
    }
}
