//! From functions and regions to the file's lists of subgraphs, tensors and operators.

use super::{port_names, signature_key};
use crate::{schema, support};
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::ops::lite::{Builtin, Code, Shape};
use stepdown_ir::{
    Dim, Elem, Error, Function, Grain, Node, Op, Region, Result, Scalar, Tensor, TensorType, Value, View,
    Weight,
};

#[derive(Default)]
pub struct Model {
    pub subgraphs: Vec<Subgraph>,
    /// The key of each signature; signature `i` is subgraph `i`.
    pub signatures: Vec<String>,
    /// Weight `i` is buffer `i + 1`.
    pub weights: Vec<Stored>,
    buffers: FxHashMap<Stored, u32>,
}

/// The content of a buffer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stored {
    pub weight: Weight,
    /// Of each element in the file.
    pub bits: u32,
}

impl Stored {
    pub fn size(&self) -> u64 {
        (self.weight.count() as u64 * u64::from(self.bits)).div_ceil(8)
    }
}

#[derive(Default)]
pub struct Subgraph {
    pub name: String,
    pub tensors: Vec<Slot>,
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    pub operators: Vec<Operator>,
}

pub struct Slot {
    pub name: String,
    pub ty: TensorType,
    pub buffer: u32,
    /// If it is quantized in blocks: the tensors of its scales, and of its zero points or -1.
    pub blocks: [i32; 2],
}

pub struct Operator {
    pub op: Op,
    pub version: u32,
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    pub subgraphs: Vec<i32>,
}

pub fn model(view: View) -> Result<Model> {
    let (mut model, entries) = (Model::default(), view.entries());
    model.subgraphs.resize_with(entries.len(), Subgraph::default);
    for (index, function) in entries.into_iter().enumerate() {
        let key = signature_key(view, function).to_owned();
        if model.signatures.contains(&key) {
            return Err(Error::unsupported(format!("two functions would be the signature `{key}`"))
                .help("rename one"));
        }
        model.signatures.push(key);
        let mut subgraph = model.subgraph(view.region(function.region), function.name.to_string(), false)?;
        subgraph.name_ends(function);
        model.subgraphs[index] = subgraph;
    }
    Ok(model)
}

fn tensor_type<'g>(view: View<'g>, value: Value) -> Result<&'g TensorType> {
    let ty = view.full_type(value);
    ty.as_tensor().ok_or_else(|| Error::unsupported(format!("a .tflite file cannot hold a {ty}")))
}

impl Model {
    fn buffer(&mut self, weight: &Weight, ty: &TensorType) -> u32 {
        let stored = Stored { weight: weight.clone(), bits: schema::stored_type(ty).1 };
        *self.buffers.entry(stored).or_insert_with_key(|stored| {
            self.weights.push(stored.clone());
            self.weights.len() as u32
        })
    }

    fn constant(&mut self, subgraph: &mut Subgraph, role: &str, tensor: Tensor) -> i32 {
        let ty = tensor.ty();
        let buffer = self.buffer(&Weight::dense(tensor), &ty);
        subgraph.tensor(format!("{role}:{}", subgraph.tensors.len()), ty, buffer)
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
            let mut blocks = [self.constant(subgraph, "scales", stored), -1];
            if quant.zero_points.iter().any(|&zero_point| zero_point != 0) {
                let stored = Tensor::from_scalars(Elem::I32, grid, quant.zero_points.iter().copied());
                blocks[1] = self.constant(subgraph, "zero_points", stored);
            }
            subgraph.tensors[index].blocks = blocks;
        }
    }

    fn subgraph(&mut self, region: Region, name: String, is_loop_body: bool) -> Result<Subgraph> {
        let view = region.view;
        if !region.captured().is_empty() {
            return Err(Error::internal("a region that reaches the writer captures values"));
        }
        let mut subgraph = Subgraph { name, ..Subgraph::default() };
        let mut indices = FxHashMap::default();
        for &param in region.params() {
            let index =
                subgraph.tensor(format!("arg_{}", indices.len()), tensor_type(view, param)?.clone(), 0);
            subgraph.inputs.push(index);
            indices.insert(param, index);
        }
        for node in region.nodes() {
            self.node(node, &mut subgraph, &mut indices).map_err(|error| node.blame(error))?;
        }

        // A caller binds a buffer of its own to each output, which an operator must then fill.
        let mut taken: FxHashSet<i32> = subgraph.inputs.iter().copied().collect();
        for (position, result) in region.results().into_iter().enumerate() {
            let index = indices[&result];
            let is_carried = is_loop_body && subgraph.inputs.get(position) == Some(&index);
            let is_own = is_carried || view.constant(result).is_none() && taken.insert(index);
            let output = if is_own { index } else { self.copy(&mut subgraph, index) };
            subgraph.outputs.push(output);
        }
        super::arena::guard(&mut subgraph);
        self.add_block_parameters(&mut subgraph);
        Ok(subgraph)
    }

    fn node(
        &mut self,
        node: Node,
        subgraph: &mut Subgraph,
        indices: &mut FxHashMap<Value, i32>,
    ) -> Result<()> {
        let view = node.view;
        let buffer = match node.op {
            Op::Return(_) => return Ok(()),
            Op::Constant(constant) => self.buffer(&constant.value, node.ty()),
            _ => 0,
        };
        let path = node.location().path.as_deref().unwrap_or(node.op.name());
        for result in node.results() {
            let name = format!("{path}:{}", subgraph.tensors.len());
            indices.insert(result, subgraph.tensor(name, tensor_type(view, result)?.clone(), buffer));
        }
        if buffer != 0 {
            return Ok(());
        }
        let types = |values: Vec<Value>| {
            values.into_iter().map(|value| tensor_type(view, value)).collect::<Result<Vec<_>>>()
        };
        let version = support::accepts(node.op, &types(node.operands())?, &types(node.results().collect())?);
        let version = version.map_err(Error::unsupported)?;
        let mut subgraphs = Vec::new();
        for (position, region) in node.regions().enumerate() {
            let is_loop = matches!(node.op, Op::LiteWhile(_));
            let role = if is_loop { ["cond", "body"] } else { ["then", "else"] }[position];
            let mut inner = self.subgraph(region, role.into(), role == "body")?;
            inner.name = format!("{role}_{}", self.subgraphs.len());
            subgraphs.push(self.subgraphs.len() as i32);
            self.subgraphs.push(inner);
        }
        let inputs = node.operands().iter().map(|value| indices[value]).collect();
        let outputs = node.results().map(|value| indices[&value]).collect();
        subgraph.operators.push(Operator { op: node.op.clone(), version, inputs, outputs, subgraphs });
        Ok(())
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
        let sizes = ty
            .shape()
            .map(|shape| Tensor::from_scalars(Elem::I32, [ty.rank()], shape.iter().map(|&size| size as i64)));
        let buffer = sizes.map_or(0, |sizes| self.buffer(&Weight::dense(sizes), &shape_type));
        let shape = subgraph.tensor(format!("shape:{}", subgraph.tensors.len()), shape_type, buffer);
        let copy = subgraph.tensor(format!("copy:{}", subgraph.tensors.len()), ty, 0);
        let operator = |op: Op, version, inputs, output| Operator {
            op,
            version,
            inputs,
            outputs: vec![output],
            subgraphs: Vec::new(),
        };
        if buffer == 0 {
            subgraph.operators.push(operator(Shape { out_type: Elem::I32 }.into(), 1, vec![source], shape));
        }
        subgraph.operators.push(operator(op, version, vec![source, shape], copy));
        copy
    }
}

impl Subgraph {
    pub fn tensor(&mut self, name: String, ty: TensorType, buffer: u32) -> i32 {
        self.tensors.push(Slot { name, ty, buffer, blocks: [-1; 2] });
        self.tensors.len() as i32 - 1
    }

    fn name_ends(&mut self, function: &Function) {
        let ends = [
            ("input", &self.inputs, &function.input_names),
            ("output", &self.outputs, &function.output_names),
        ];
        for (role, indices, names) in ends {
            for (&index, name) in indices.iter().zip(port_names(role, names)) {
                self.tensors[index as usize].name = name;
            }
        }
    }
}
