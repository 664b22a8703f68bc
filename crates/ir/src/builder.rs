//! Making ops: a whole graph for a reader, or a patch for a rule.
//!
//! New ids continue those of the graph, so old and new values mix freely. Nothing reaches the graph
//! until it is committed, and a builder that is dropped leaves nothing to undo.

use crate::error::{PAST_LIMIT, ensure, type_error};
use crate::graph::{Arena, NEVER, OpData, RegionData, ValueData};
use crate::infer::{BodyType, Signature};
use crate::ops::Return;
use crate::{
    Body, Function, Graph, Location, Node, Op, OpId, Region, RegionId, TensorType, Type, TypeError, Value,
    View,
};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};

pub const MAX_RANK: usize = 32;
/// Per tensor and per axis. LiteRT counts elements in 32 bits.
pub const MAX_ELEMENTS: i64 = i32::MAX as i64;
/// Regions within regions.
pub const MAX_NESTING: usize = 64;
/// With every call written out.
pub const MAX_INLINED_OPS: usize = 2_000_000;
/// Over the whole history.
pub const MAX_OPS: usize = 20_000_000;

/// A finished change, ready for [`Graph::commit`].
#[derive(Default)]
pub struct Patch {
    pub(crate) arena: Arena,
    /// The graph's number of ops when the patch was begun.
    pub(crate) base: usize,
    pub(crate) root: Option<OpId>,
    pub(crate) replaced: Vec<(Value, Value)>,
    pub(crate) erased: Vec<OpId>,
    pub(crate) functions: Vec<Function>,
    pub(crate) removed_functions: Vec<Arc<str>>,
}

struct OpenRegion {
    id: RegionId,
    /// Each outer value in use, with the parameter that stands for it.
    inner: FxHashMap<Value, Value>,
    captures: Vec<Value>,
}

pub struct Builder<'g> {
    view: View<'g>,
    patch: Patch,
    /// Innermost last.
    open: Vec<OpenRegion>,
    /// The op whose place in the program new ops take.
    anchor: Option<OpId>,
    /// Given to the ops added from now on.
    pub location: Arc<Location>,
}

impl Builder<'static> {
    /// Starts a graph. Ops go into the regions of functions; end with [`Builder::into_graph`].
    pub fn for_new_graph() -> Builder<'static> {
        static EMPTY: LazyLock<Graph> = LazyLock::new(Graph::default);
        Builder::for_functions(EMPTY.head())
    }

    pub fn into_graph(self) -> Result<Graph, TypeError> {
        Graph::from_source(self.patch)
    }
}

impl<'g> Builder<'g> {
    /// Starts a patch that adds, replaces or removes functions.
    pub fn for_functions(view: View<'g>) -> Builder<'g> {
        let patch = Patch { base: view.graph.op_bound(), ..Patch::default() };
        static NOWHERE: LazyLock<Arc<Location>> = LazyLock::new(Arc::default);
        Builder { view, patch, open: Vec::new(), anchor: None, location: NOWHERE.clone() }
    }

    /// Starts a patch whose ops take the place and the location of `root`.
    pub fn at<T>(root: Node<'g, T>) -> Builder<'g> {
        let mut builder = Builder::for_functions(root.view);
        builder.patch.root = Some(root.id);
        builder.move_to(root);
        builder.open.push(OpenRegion {
            id: root.parent().id,
            inner: FxHashMap::default(),
            captures: Vec::new(),
        });
        builder
    }

    /// Gives the ops added from now on the place and the location of `node`.
    pub fn move_to<T>(&mut self, node: Node<T>) {
        (self.anchor, self.location) = (Some(node.id), node.location().clone());
    }

    pub fn view(&self) -> View<'g> {
        self.view
    }

    fn value_data(&self, value: Value) -> &ValueData {
        let old = &self.view.graph.arena.values;
        old.get(value.index()).unwrap_or_else(|| &self.patch.arena.values[value.index() - old.len()])
    }

    fn op_data(&self, id: OpId) -> &OpData {
        let old = &self.view.graph.arena.ops;
        old.get(id.index()).unwrap_or_else(|| &self.patch.arena.ops[id.index() - old.len()])
    }

    fn region_data(&self, id: RegionId) -> &RegionData {
        let old = &self.view.graph.arena.regions;
        old.get(id.index()).unwrap_or_else(|| &self.patch.arena.regions[id.index() - old.len()])
    }

    fn new_region_data(&mut self, id: RegionId) -> &mut RegionData {
        &mut self.patch.arena.regions[id.index() - self.view.graph.arena.regions.len()]
    }

    pub fn full_type(&self, value: Value) -> &Type {
        &self.value_data(value).ty
    }

    /// See [`View::ty`].
    pub fn ty(&self, value: Value) -> &TensorType {
        self.full_type(value).tensor()
    }

    /// The op, old or new, that makes `value`.
    pub fn producer(&self, value: Value) -> Option<&Op> {
        self.value_data(value).producer.map(|id| &self.op_data(id).op)
    }

    fn new_value(&mut self, ty: Type, region: RegionId, producer: Option<OpId>) -> Value {
        let label = (self.view.graph.value_bound() + self.patch.arena.values.len()) as u32;
        let (predecessors, readers) = Default::default();
        let data = ValueData {
            ty,
            region,
            producer,
            label,
            forward: None,
            predecessors,
            ancestors: 0,
            readers,
            uses: 0,
        };
        self.patch.arena.values.push(data);
        Value(label)
    }

    /// `value` as the innermost open region sees it, captured through every region in between.
    fn local(&mut self, mut value: Value) -> Result<Value, TypeError> {
        let home = self.value_data(value).region;
        let depth = self.open.iter().rposition(|open| open.id == home);
        let depth = depth.ok_or_else(|| type_error!("a value is used outside the region that defines it"))?;
        for level in depth + 1..self.open.len() {
            let outer = value;
            value = match self.open[level].inner.get(&outer) {
                Some(&inner) => inner,
                None => {
                    let id = self.open[level].id;
                    let inner = self.new_value(self.full_type(outer).clone(), id, None);
                    self.new_region_data(id).captured.push(inner);
                    self.open[level].captures.push(outer);
                    self.open[level].inner.insert(outer, inner);
                    inner
                }
            };
        }
        Ok(value)
    }

    /// The parameter and result types of a closed region.
    fn body_type(&self, id: RegionId) -> BodyType {
        let region = self.region_data(id);
        let types = |values: &[Value]| values.iter().map(|&value| self.full_type(value).clone()).collect();
        let results = region.terminator.map_or(&[][..], |id| &self.op_data(id).inputs);
        BodyType { params: types(&region.params), results: types(results) }
    }

    /// What a closed region returns.
    pub fn result_types(&self, region: RegionId) -> Vec<Type> {
        self.body_type(region).results
    }

    /// Verifies and adds an op.
    ///
    /// `declared` holds the result types. It may be empty for an op whose operands and attributes
    /// decide them. An op that needs more, such as a reshape, a conversion, a product with a wider
    /// result, or any LiteRT or opaque op, takes that from `declared`.
    pub fn add(
        &mut self,
        op: impl Into<Op>,
        operands: &[Value],
        bodies: &[Body],
        declared: &[Type],
    ) -> Result<Vec<Value>, TypeError> {
        let op = op.into();
        let parent = self.open.last().ok_or_else(|| type_error!("an op must be inside a function"))?.id;
        let id = OpId((self.patch.base + self.patch.arena.ops.len()) as u32);
        ensure!(id.index() < MAX_OPS, "the model {PAST_LIMIT} {MAX_OPS} ops");

        let operand_types: Vec<&Type> = operands.iter().map(|&value| self.full_type(value)).collect();
        let body_types: Vec<BodyType> = bodies.iter().map(|body| self.body_type(body.region)).collect();
        let signature = Signature { operands: &operand_types, bodies: &body_types, declared };
        let types = op.result_types(&signature).and_then(|types| {
            types.iter().try_for_each(check_size)?;
            Ok(types)
        });
        let types = types.map_err(|error| type_error!("{}: {error}", op.name()))?;

        let height = bodies.iter().map(|body| self.region_data(body.region).height).max().unwrap_or(0);
        ensure!(self.open.len() + height <= MAX_NESTING, "the nesting of regions {PAST_LIMIT} {MAX_NESTING}");
        if parent.index() >= self.view.graph.arena.regions.len() {
            let region = self.new_region_data(parent);
            region.height = region.height.max(height + 1);
        }

        let inputs = operands.iter().chain(bodies.iter().flat_map(|body| &body.captures));
        let inputs = inputs.map(|&value| self.local(value)).collect::<Result<_, _>>()?;
        let results: Vec<Value> = types.into_iter().map(|ty| self.new_value(ty, parent, Some(id))).collect();
        let first = results.first().map_or(0, |value| value.0);
        let root = self.anchor.map(|root| self.op_data(root)).filter(|root| root.parent == parent);
        let data = OpData {
            op,
            inputs,
            results: first..first + results.len() as u32,
            regions: bodies.iter().map(|body| body.region).collect(),
            parent,
            location: self.location.clone(),
            origin: None,
            position: root.map_or(id.0, |root| root.position),
            life: NEVER..NEVER,
        };
        self.patch.arena.ops.push(data);
        Ok(results)
    }

    /// Notes that the op added last is a copy of `origin`.
    pub fn set_origin(&mut self, origin: OpId) {
        if let Some(last) = self.patch.arena.ops.last_mut() {
            last.origin = Some(origin);
        }
    }

    /// Begins a region and returns its parameters. Outer values may be used in it; they are captured.
    pub fn open_region(&mut self, params: &[Type]) -> Result<Vec<Value>, TypeError> {
        ensure!(self.open.len() < MAX_NESTING, "the nesting of regions {PAST_LIMIT} {MAX_NESTING}");
        params.iter().try_for_each(check_size)?;
        let id = RegionId((self.view.graph.arena.regions.len() + self.patch.arena.regions.len()) as u32);
        let params: Vec<Value> = params.iter().map(|ty| self.new_value(ty.clone(), id, None)).collect();
        self.patch.arena.regions.push(RegionData {
            params: params.clone(),
            height: 1,
            ..RegionData::default()
        });
        self.open.push(OpenRegion { id, inner: FxHashMap::default(), captures: Vec::new() });
        Ok(params)
    }

    /// Ends the innermost region with a return of `results`.
    pub fn close_region(&mut self, results: &[Value]) -> Result<Body, TypeError> {
        self.add(Return, results, &[], &[])?;
        let open = self.open.pop().expect("`add` found an open region");
        let terminator = OpId((self.patch.base + self.patch.arena.ops.len() - 1) as u32);
        self.new_region_data(open.id).terminator = Some(terminator);
        Ok(Body { region: open.id, captures: open.captures })
    }

    /// Copies the ops of `region`, which may be of another graph, to here, and returns its results. `arguments` stand for its
    /// parameters, then its captures. The copies are located as if called from the current location.
    pub fn inline(&mut self, region: Region, arguments: &[Value]) -> Result<Vec<Value>, TypeError> {
        let params = region.params().iter().chain(region.captured());
        ensure!(params.clone().count() == arguments.len(), "a region is given the wrong number of arguments");
        let mut copies: FxHashMap<Value, Value> = params.copied().zip(arguments.iter().copied()).collect();
        let call = self.location.clone();
        for node in region.nodes().into_iter().filter(|node| node.id != region.terminator().id) {
            let mapped = |values: &[Value]| values.iter().map(|value| copies[value]).collect::<Vec<_>>();
            let mut bodies = Vec::new();
            for (inner, body) in node.regions().zip(node.bodies()) {
                bodies.push(self.copy_region(inner, &mapped(&body.captures))?);
            }
            self.location = Arc::new(node.location().called_from(&call));
            let results = self.add(node.op.clone(), &mapped(&node.operands()), &bodies, &node.result_types());
            self.location = call.clone();
            copies.extend(node.results().zip(results?));
            if std::ptr::eq(region.view.graph, self.view.graph) {
                self.set_origin(node.id);
            }
        }
        Ok(region.results().iter().map(|value| copies[value]).collect())
    }

    /// A new region like `region`, in which `captures` stand for what that one captures.
    pub fn copy_region(&mut self, region: Region, captures: &[Value]) -> Result<Body, TypeError> {
        let params = self.open_region(&region.param_types())?;
        let results = self.inline(region, &[&params, captures].concat())?;
        self.close_region(&results)
    }

    /// Adds a function. In a patch, it replaces the one of the same name.
    pub fn add_function(&mut self, function: Function) {
        self.patch.functions.push(function);
    }

    pub fn remove_function(&mut self, name: Arc<str>) {
        self.patch.removed_functions.push(name);
    }

    /// Makes every user of `old` use `new`, which must not depend on `old`.
    pub fn replace(&mut self, old: Value, new: Value) -> Result<(), TypeError> {
        let (from, to) = (self.value_data(old), self.value_data(new));
        // What a file says about the result of an opaque op is only a hint.
        let is_hint = self.producer(old).is_some_and(|op| {
            matches!(op, Op::Opaque(_)) || op.is_lite() && self.view.graph.is_from_tflite()
        });
        ensure!(is_hint || from.ty.meet(&to.ty).is_some(), "a {} cannot be replaced by a {}", from.ty, to.ty);
        ensure!(
            from.region == to.region && old != new,
            "a replacement must be another value of the same region"
        );
        self.patch.replaced.push((old, new));
        Ok(())
    }

    /// Removes an op whose results are unused or replaced, even if it has an effect.
    pub fn erase(&mut self, op: OpId) {
        self.patch.erased.push(op);
    }

    pub fn finish(self) -> Patch {
        self.patch
    }
}

fn check_size(ty: &Type) -> Result<(), TypeError> {
    let Type::Tensor(tensor) = ty else { return Ok(()) };
    ensure!(tensor.rank() <= MAX_RANK, "a tensor of rank {} {PAST_LIMIT} {MAX_RANK} axes", tensor.rank());
    let sizes = || tensor.dims().iter().filter_map(|dim| dim.constant());
    ensure!(sizes().all(|size| size >= 0), "{tensor} has a negative size");
    let count = sizes().fold(1i64, |count, size| count.saturating_mul(size.max(1)));
    ensure!(count <= MAX_ELEMENTS, "{tensor} {PAST_LIMIT} {MAX_ELEMENTS} elements");
    Ok(())
}
