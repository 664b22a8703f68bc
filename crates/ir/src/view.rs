//! Reading the graph as it was at one step.

use crate::graph::{OpData, RegionData, ValueData};
use crate::ops::Constant;
use crate::{
    Function, Graph, Node, OpId, OpKind, RegionId, Scalar, Sorting, TensorType, Type, Value, Weight,
};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub struct View<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) step: u32,
}

/// One region at one step.
#[derive(Clone, Copy)]
pub struct Region<'g> {
    pub view: View<'g>,
    pub id: RegionId,
}

impl<'g> View<'g> {
    pub fn graph(self) -> &'g Graph {
        self.graph
    }

    pub fn step(self) -> usize {
        self.step as usize
    }

    pub(crate) fn op_data(self, id: OpId) -> &'g OpData {
        &self.graph.arena.ops[id.index()]
    }

    fn value_data(self, value: Value) -> &'g ValueData {
        &self.graph.arena.values[value.index()]
    }

    /// The number of ops, without constants and returns.
    pub fn op_count(self) -> usize {
        self.graph.steps[..self.step()].last().map_or(self.graph.source_op_count, |step| step.op_count)
    }

    pub fn functions(self) -> impl Iterator<Item = &'g Function> {
        self.graph
            .functions
            .iter()
            .filter(move |(_, life)| life.contains(&self.step))
            .map(|(function, _)| function)
    }

    pub fn function(self, name: &str) -> Option<&'g Function> {
        let versions =
            self.graph.functions_by_name.get(name)?.iter().map(|&index| &self.graph.functions[index]);
        versions.filter(|(_, life)| life.contains(&self.step)).map(|(function, _)| function).next()
    }

    /// The entry points: `main` first, then the other public functions by name.
    pub fn entries(self) -> Vec<&'g Function> {
        let mut entries: Vec<_> = self.functions().filter(|f| f.public || &*f.name == "main").collect();
        entries.order_by_key(|&function| (&*function.name != "main", &function.name));
        entries
    }

    pub fn region(self, id: RegionId) -> Region<'g> {
        Region { view: self, id }
    }

    /// The op `id`, whether or not it exists at this step.
    pub fn node(self, id: OpId) -> Node<'g> {
        Node { view: self, id, op: &self.op_data(id).op }
    }

    pub fn contains(self, id: OpId) -> bool {
        self.op_data(id).life.contains(&self.step)
    }

    /// Every op of every function and region, oldest first.
    pub fn nodes(self) -> impl Iterator<Item = Node<'g>> {
        (0..self.graph.op_bound() as u32)
            .map(OpId)
            .filter(move |&id| self.contains(id))
            .map(move |id| self.node(id))
    }

    fn successor(self, value: Value) -> Option<Value> {
        self.value_data(value).forward.filter(|&(step, _)| step <= self.step).map(|(_, next)| next)
    }

    /// What `value` has become by this step.
    pub fn resolve(self, mut value: Value) -> Value {
        while let Some(next) = self.successor(value) {
            value = next;
        }
        value
    }

    pub fn full_type(self, value: Value) -> &'g Type {
        &self.value_data(value).ty
    }

    pub fn types(self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.full_type(value).clone()).collect()
    }

    /// The type of a value known to be a tensor, as around any op that `Op::takes_only_tensors`.
    pub fn ty(self, value: Value) -> &'g TensorType {
        self.full_type(value).tensor()
    }

    /// The number that `value` is printed with. A replacement keeps it, so diffs stay small.
    pub fn label(self, value: Value) -> u32 {
        self.value_data(value).label
    }

    pub fn region_of(self, value: Value) -> Region<'g> {
        self.region(self.value_data(value).region)
    }

    /// None for a parameter.
    pub fn producer(self, value: Value) -> Option<Node<'g>> {
        self.value_data(value).producer.map(|id| self.node(id))
    }

    /// The producer of `value`, if it is a `T`.
    pub fn def<T: OpKind>(self, value: Value) -> Option<Node<'g, T>> {
        self.producer(value)?.cast()
    }

    pub fn constant(self, value: Value) -> Option<&'g Weight> {
        self.def::<Constant>(value).map(|constant| &constant.op.value)
    }

    /// The one number that fills a constant.
    pub fn splat(self, value: Value) -> Option<Scalar> {
        self.constant(value)?.as_splat()
    }

    /// The ops that read `value`, oldest first, each once.
    pub fn users(self, value: Value) -> Vec<Node<'g>> {
        let mut users = SmallVec::<[OpId; 8]>::new();
        self.find_user(value, &mut |id| {
            users.push(id);
            false
        });
        users.sort_unstable();
        users.dedup();
        users.into_iter().map(|id| self.node(id)).collect()
    }

    /// Any op that reads `value` and passes `test`, which may be shown an op more than once.
    pub fn find_user(self, value: Value, test: &mut dyn FnMut(OpId) -> bool) -> Option<Node<'g>> {
        let mut pending = SmallVec::<[Value; 8]>::from_slice(&[value]);
        while let Some(value) = pending.pop() {
            let data = self.value_data(value);
            if let Some(&id) = data.readers.iter().rfind(|&&id| self.contains(id) && test(id)) {
                return Some(self.node(id));
            }
            for &old in data.predecessors.iter().filter(|&&old| self.successor(old).is_some()) {
                pending.push(old);
            }
        }
        None
    }

    /// How many readers and predecessors `value` has ever had, which `users` must look through.
    pub fn history_length(self, value: Value) -> usize {
        self.value_data(value).readers.len() + self.value_data(value).predecessors.len()
    }

    /// How many values have become `value`, in one step or many. `users` visits them all.
    pub fn ancestor_count(self, value: Value) -> usize {
        self.value_data(value).ancestors as usize
    }

    /// How many inputs of ops are `value`. It takes constant time at the latest step.
    pub fn use_count(self, value: Value) -> usize {
        if self.step() == self.graph.steps.len() {
            return self.value_data(value).uses as usize;
        }
        self.users(value).iter().flat_map(|user| user.inputs()).filter(|&input| input == value).count()
    }
}

impl<'g> Region<'g> {
    pub(crate) fn data(self) -> &'g RegionData {
        &self.view.graph.arena.regions[self.id.index()]
    }

    /// The parameters that the region's op or caller supplies.
    pub fn params(self) -> &'g [Value] {
        &self.data().params
    }

    /// The parameters that stand for outer values, in the order of `Body::captures`.
    pub fn captured(self) -> &'g [Value] {
        &self.data().captured
    }

    pub fn param_types(self) -> Vec<Type> {
        self.view.types(self.params())
    }

    pub fn result_types(self) -> Vec<Type> {
        self.view.types(&self.results())
    }

    pub fn terminator(self) -> Node<'g> {
        self.view.node(self.data().terminator.expect("a region is closed before it is committed"))
    }

    pub fn results(self) -> Vec<Value> {
        self.terminator().inputs().collect()
    }

    /// The op that holds this region; none for the body of a function.
    pub fn owner(self) -> Option<Node<'g>> {
        self.data().owners.iter().rfind(|&&id| self.view.contains(id)).map(|&id| self.view.node(id))
    }
}
