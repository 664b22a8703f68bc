//! From functions and regions to the file's lists.

use super::file::{Model, Operator, Signature, Slot, Subgraph};
use super::{port_names, signature_key};
use crate::carried::{self, NO_VALUE, RESULT_GRID, SPARSE_CONSTANT, VARIABLE};
use crate::{schema, support};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use stepdown_ir::ops::lite::{Builtin, Code, Shape};
use stepdown_ir::{
    Attr, Attrs, Dim, Elem, Error, Function, Grain, Node, Op, Quant, Real, Region, Result, Scalar, Sorting,
    Storage, Tensor, TensorType, Value, View, Weight,
};

/// Metadata about the positions of buffers, tensors or operators, which are new in every file.
const POSITIONAL: [&str; 4] =
    ["buffer_location", "OfflineMemoryAllocation", "model_control_dependencies", "debug_metadata"];

pub fn model(view: View) -> Result<Model> {
    let (mut model, mut entries, attrs) = (Model::default(), view.entries(), &view.graph().attrs);
    // A runtime that is given no signature runs subgraph 0.
    let order = carried::dict(attrs, carried::ENTRIES).map_or(&[][..], |entries| &entries.0);
    entries.order_by_key(|function| order.iter().position(|(name, _)| *name == function.name));
    model.subgraphs.resize_with(entries.len(), Subgraph::default);
    for (index, function) in entries.iter().enumerate() {
        model.entry(view, function, index)?;
    }
    // Custom ops and delegates find subgraphs that no operator refers to.
    for function in view.functions().filter(|function| view.graph().is_from_tflite() && !function.public) {
        let subgraph = model.subgraph(view.region(function.region), "unused", false)?;
        model.subgraphs.push(subgraph);
    }
    if view.graph().is_from_tflite() {
        model.unify_versions();
    }
    model.description = attrs.read(carried::DESCRIPTION).unwrap_or("Converted by stepdown".into());
    for (name, data) in carried::dict(attrs, carried::METADATA).iter().flat_map(|metadata| &metadata.0) {
        let is_stale = POSITIONAL.contains(&&**name) || &**name == "min_runtime_version" && view.step() > 0;
        if let (Attr::Tensor(data), false) = (data, is_stale) {
            let buffer = model.buffer(data, &data.ty());
            model.metadata.push((name.clone(), buffer));
        }
    }
    Ok(model)
}

/// Names the tensors at one end of a function, and gives its signature's map for that end.
fn name_ports(
    tensors: &mut [Slot],
    indices: &[i32],
    role: &str,
    names: &[Option<Arc<str>>],
    entry: Option<&Attrs>,
) -> Vec<(String, i32)> {
    let records = entry.map_or(&[][..], |entry| carried::list(entry, &format!("{role}s")));
    let mut map = Vec::new();
    for (position, (name, &index)) in port_names(role, names).into_iter().zip(indices).enumerate() {
        let slot = &mut tensors[index as usize];
        let mut place = position;
        slot.name = name.clone();
        if let Some(Attr::Dict(record)) = records.get(position) {
            let own = record.get("tensor").and_then(Attr::as_str).filter(|own| !own.is_empty());
            slot.name = own.unwrap_or(&name).to_owned();
            slot.first_shape =
                record.read("shape").ok().filter(|shape: &Vec<i64>| shape.len() == slot.ty.rank());
            place = record.read("place").unwrap_or(indices.len() + position);
        }
        map.push((place, (name, index)));
    }
    map.order_by(Ord::cmp);
    map.into_iter().map(|(_, port)| port).collect()
}

impl Model {
    fn entry(&mut self, view: View, function: &Function, index: usize) -> Result<()> {
        let (key, entry) = (signature_key(view, function).to_owned(), carried::entry(view, function));
        let mut subgraph = self.subgraph(view.region(function.region), &function.name, false)?;
        let tensors = &mut subgraph.tensors;
        for (&input, marks) in subgraph.inputs.iter().zip(&function.input_attrs) {
            tensors[input as usize].is_variable = marks.get(VARIABLE).is_some();
        }
        let inputs = name_ports(tensors, &subgraph.inputs, "input", &function.input_names, entry);
        let outputs = name_ports(tensors, &subgraph.outputs, "output", &function.output_names, entry);
        self.subgraphs[index] = subgraph;
        if entry.is_some_and(|entry| entry.get("signature").is_none()) {
            return Ok(());
        }
        if self.signatures.iter().any(|signature| signature.key == key) {
            return Err(Error::unsupported(format!("two functions would be the signature `{key}`"))
                .help("rename one"));
        }
        self.signatures.push(Signature { key, subgraph: index, inputs, outputs });
        Ok(())
    }

    fn constant(&mut self, subgraph: &mut Subgraph, name: &str, tensor: Tensor) -> i32 {
        let ty = tensor.ty();
        let buffer = self.buffer(&Weight::dense(tensor), &ty);
        subgraph.add(Slot::new(name, ty, buffer))
    }

    /// The parameters of blocks are tensors. LiteRT's kernels want the scales in f16.
    fn add_block_parameters(&mut self, subgraph: &mut Subgraph) {
        for index in 0..subgraph.tensors.len() {
            let ty = subgraph.tensors[index].ty.clone();
            let quant = ty.quant().filter(|quant| matches!(quant.grain, Grain::Blocks(_)));
            let Some((quant, shape)) = quant.zip(ty.shape()) else { continue };
            let (grid, scales) = (quant.grid(&shape), quant.scales.iter().map(|&scale| f64::from(scale)));
            let mut stored = Tensor::from_scalars(Elem::F16, &*grid, scales.clone());
            if !stored.scalars().map(Scalar::to_f64).eq(scales) {
                stored = Tensor::new(Elem::F32, &*grid, quant.scales.to_vec());
            }
            let mut blocks = [self.constant(subgraph, &format!("scales:{index}"), stored), -1];
            if quant.zero_points.iter().any(|&zero_point| zero_point != 0) {
                let stored = Tensor::from_scalars(Elem::I32, grid, quant.zero_points.iter().copied());
                blocks[1] = self.constant(subgraph, &format!("zero_points:{index}"), stored);
            }
            subgraph.tensors[index].blocks = blocks;
        }
    }

    fn subgraph(&mut self, region: Region, name: &str, is_loop_body: bool) -> Result<Subgraph> {
        let view = region.view;
        if !region.captured().is_empty() {
            return Err(Error::internal("a region that reaches the writer captures values"));
        }
        let mut subgraph = Subgraph { name: name.into(), ..Subgraph::default() };
        let mut indices = FxHashMap::default();
        for &param in region.params() {
            let index = subgraph.add(Slot::of("arg", view.full_type(param))?);
            subgraph.inputs.push(index);
            indices.insert(param, index);
        }
        for node in region.nodes() {
            self.node(node, &mut subgraph, &mut indices).map_err(|error| node.blame(error))?;
        }

        // A caller binds a buffer of its own to each output, which an operator must then fill.
        let mut taken: FxHashSet<i32> = subgraph.inputs.iter().copied().collect();
        // The kernels for reductions look at a region's one operator, and run nothing.
        let is_run = region.owner().is_none_or(|owner| owner.name().starts_with("tfl."));
        for (position, result) in region.results().into_iter().enumerate() {
            let index = indices[&result];
            let is_carried = is_loop_body && subgraph.inputs.get(position) == Some(&index);
            let is_foreign = view.full_type(result).as_tensor().is_none();
            let is_own =
                is_carried || is_foreign || !is_run || view.constant(result).is_none() && taken.insert(index);
            let output = if is_own { index } else { self.copy(&mut subgraph, index) };
            subgraph.outputs.push(output);
        }
        super::arena::guard(&mut subgraph);
        subgraph.renumber();
        self.add_block_parameters(&mut subgraph);
        Ok(subgraph)
    }

    fn node(
        &mut self,
        node: Node,
        subgraph: &mut Subgraph,
        indices: &mut FxHashMap<Value, i32>,
    ) -> Result<()> {
        if node.name() == NO_VALUE {
            indices.extend(node.results().zip([-1]));
            return Ok(());
        }
        let path = node.location().path.as_deref().unwrap_or(node.op.name());
        for result in node.results() {
            let mut slot = Slot::of(path, node.view.full_type(result))?;
            match node.op {
                Op::Constant(constant) => slot.buffer = self.buffer(&constant.value, &slot.ty),
                Op::Opaque(op) if carried::is_tensor(node.op) => {
                    slot.buffer =
                        op.attrs.read::<Weight>("data").map_or(0, |data| self.buffer(&data, &data.ty()));
                    slot.is_variable = node.name() == VARIABLE;
                    slot.sparsity = (node.name() == SPARSE_CONSTANT).then(|| op.attrs.clone());
                }
                Op::Opaque(op)
                    if let Ok([scale, zero_point]) = op.attrs.read::<Vec<Real>>(RESULT_GRID).as_deref() =>
                {
                    slot.ty = slot.ty.with_quant(Quant::per_tensor(
                        Storage::of(Elem::U8),
                        scale.0 as f32,
                        zero_point.0 as i64,
                    ));
                }
                _ => {}
            }
            indices.insert(result, subgraph.add(slot));
        }
        if !node.is_counted() || carried::is_tensor(node.op) {
            return Ok(());
        }
        let version = carried::operator_version(node).map_err(Error::unsupported)?;
        let subgraphs =
            (0..node.regions().len()).map(|position| self.region(node, position)).collect::<Result<_>>()?;
        let mut intermediates = Vec::new();
        if let Op::Opaque(op) = node.op {
            for item in carried::list(&op.attrs, carried::INTERMEDIATES) {
                let Attr::Type(ty) = item else { return Err(Error::input("an intermediate must be a type")) };
                intermediates.push(subgraph.add(Slot::of("intermediate", ty)?));
            }
        }
        let inputs = node.operands().iter().map(|value| indices[value]).collect();
        let outputs = node.results().map(|value| indices[&value]).collect();
        subgraph.operators.push(Operator {
            op: node.op.clone(),
            version,
            inputs,
            outputs,
            intermediates,
            subgraphs,
        });
        Ok(())
    }

    /// The index of the subgraph for a region of `node`.
    fn region(&mut self, node: Node, position: usize) -> Result<i32> {
        let operator = schema::operator_name(node.name());
        let role = match (&*operator, position) {
            ("WHILE", 0) => "cond",
            ("WHILE", _) => "body",
            ("IF", 0) => "then",
            ("IF", _) => "else",
            ("CALL_ONCE", _) => "init",
            _ => "region",
        };
        let mut inner = self.subgraph(node.region(position), role, role == "body")?;
        // The runtime remembers by subgraph whether it has been run, so signatures must share this one.
        if role != "init" {
            inner.name = format!("{role}_{}", self.subgraphs.len());
        } else if let Some(index) = self.subgraphs.iter().position(|other| *other == inner) {
            return Ok(index as i32);
        }
        self.subgraphs.push(inner);
        Ok(self.subgraphs.len() as i32 - 1)
    }

    /// A reshape to the same shape, which has a kernel for every type and rank. LiteRT folds that of a
    /// constant as it loads, and then crashes in a branch and rejects an empty result; so that is broadcast.
    fn copy(&mut self, subgraph: &mut Subgraph, source: i32) -> i32 {
        let ty = subgraph.tensors[source as usize].ty.clone();
        let broadcast = Op::from(Builtin { kind: Code::BroadcastTo });
        let shape_type = TensorType::new(Elem::I32, [Dim::from(ty.rank())]);
        let (op, version) = match support::accepts(&broadcast, &[&ty, &shape_type], &[&ty]) {
            Ok(version) if subgraph.tensors[source as usize].buffer != 0 => (broadcast, version),
            _ => (Builtin { kind: Code::Reshape }.into(), 1),
        };
        let shape = match ty.shape() {
            Some(shape) => {
                let sizes =
                    Tensor::from_scalars(Elem::I32, [ty.rank()], shape.iter().map(|&size| size as i64));
                self.constant(subgraph, "shape", sizes)
            }
            None => {
                let shape = subgraph.add(Slot::new("shape", shape_type, 0));
                subgraph.operators.push(Operator::simple(
                    Shape { out_type: Elem::I32 },
                    1,
                    vec![source],
                    shape,
                ));
                shape
            }
        };
        let copy = subgraph.add(Slot::new("copy", ty, 0));
        subgraph.operators.push(Operator::simple(op, version, vec![source, shape], copy));
        copy
    }
}
