//! Rebuilds a function for given parameter types, inferring every other type from them.

use super::rebuild::{Rewriter, add_copy, replace_function};
use super::shapes::{assertion_message, constraint};
use super::size_values::{SizeValues, floor_division, is_size};
use super::symbolic_windows::{self, SymbolicWindow};
use crate::prelude::*;
use rustc_hash::FxHashMap;
use stepdown_ir::{Attr, Builder, Error, ErrorKind, Function};

#[derive(Default)]
pub struct Refiner {
    values: SizeValues,
    /// What each old value has become.
    copies: FxHashMap<Value, Value>,
    /// What the symbols of the old types stand for now.
    renamed: FxHashMap<&'static str, Dim>,
    /// The symbols that turned out to equal something else.
    pub learned: FxHashMap<&'static str, Dim>,
    /// Whether sizes that do not fit are the user's choice rather than the model's.
    users_sizes: bool,
}

impl Refiner {
    pub fn at_users_sizes() -> Refiner {
        Refiner { users_sizes: true, ..Refiner::default() }
    }

    pub fn function(&mut self, graph: View, function: &Function, params: &[Type]) -> Outcome {
        let region = graph.region(function.region);
        for (old, new) in
            region.param_types().iter().zip(params).filter_map(|(a, b)| a.as_tensor().zip(b.as_tensor()))
        {
            self.renamed.extend(
                old.dims().iter().zip(new.dims()).filter_map(|(old, &new)| Some((old.as_symbol()?, new))),
            );
        }
        replace_function(graph, function.clone(), params, |builder, params| self.ops(builder, region, params))
    }

    fn misfit(&self, message: impl Into<String>) -> Skip {
        let error = Error::new(if self.users_sizes { ErrorKind::Usage } else { ErrorKind::Input }, message);
        Skip::Failed(if self.users_sizes {
            error.help("give --shape and --dim sizes that the model accepts")
        } else {
            error
        })
    }

    /// Notes that a valid input makes `a` and `b` equal.
    fn learn(&mut self, a: Dim, b: Dim) {
        let settled = |dim: Dim| {
            (0..self.learned.len())
                .fold(dim, |dim, _| dim.substitute(&|name| self.learned.get(name).copied()))
        };
        let (a, b) = (settled(a), settled(b));
        // Only generated names give way, the later to the earlier.
        let gives_way = |dim: Dim, to: Dim| {
            let name = dim.as_symbol().filter(|name| name.starts_with("input_"))?;
            (is_size(to) && !to.symbols().contains(&name)).then_some((name, to))
        };
        self.learned.extend(gives_way(a.max(b), a.min(b)).or_else(|| gives_way(a.min(b), a.max(b))));
    }

    fn assertion(&mut self, node: Node, inputs: &[Value], message: &str) -> Result<(), Skip> {
        let size = |value: Value| self.values.sizes(*self.copies.get(&value)?)?.first().copied();
        let Some(&holds) = node.operands().first() else { return Ok(()) };
        if size(holds) == Some(Dim::ZERO) {
            let fill = |text: String, (index, &input): (usize, &Value)| {
                let size = self.values.sizes(input).and_then(|sizes| sizes.first().copied());
                text.replace(&format!("{{{index}}}"), &size.unwrap_or(Dim::UNKNOWN).to_string())
            };
            return Err(
                self.misfit(inputs[1..].iter().enumerate().fold(constraint(message).to_owned(), fill))
            );
        }
        let Some(test) = node.view.def::<Compare>(holds) else { return Ok(()) };
        let Some((a, b)) = size(test.lhs()).zip(size(test.rhs())) else { return Ok(()) };
        // JAX asserts that each of its dimension variables is positive, and so tells their names.
        let variable = message
            .split_once("value >= 1 for dimension variable '")
            .and_then(|(_, rest)| rest.split_once('\''));
        match (test.comparison_direction, variable) {
            (Direction::Eq, _) => self.learn(a, b),
            (_, Some((name, _)))
                if a.as_symbol().is_some() && name.chars().all(|c| c.is_alphanumeric() || c == '_') =>
            {
                self.learn(a, Dim::symbol(name));
            }
            _ => {}
        }
        Ok(())
    }

    /// The static form of an op that takes sizes as operands, with its operands and result shape.
    fn static_form(
        &self,
        builder: &mut Builder,
        node: Node,
        inputs: &[Value],
    ) -> Option<(Op, Vec<Value>, Option<Vec<Dim>>)> {
        let sizes = |index: usize| self.values.sizes(*inputs.get(index)?);
        let numbers =
            |index: usize| sizes(index)?.iter().map(|dim| dim.constant()).collect::<Option<Vec<i64>>>();
        let first = |count: usize| inputs[..count].to_vec();
        Some(match node.op {
            Op::DynamicReshape(_) => (Reshape.into(), first(1), Some(sizes(1)?)),
            Op::DynamicIota(op) => {
                (Iota { iota_dimension: op.iota_dimension }.into(), Vec::new(), Some(sizes(0)?))
            }
            Op::DynamicBroadcastInDim(op) => (
                BroadcastInDim { broadcast_dimensions: op.broadcast_dimensions.clone() }.into(),
                first(1),
                Some(sizes(1)?),
            ),
            Op::DynamicGather(op) => {
                (Gather { slice_sizes: sizes(2)?, ..op.gather.clone() }.into(), first(2), None)
            }
            Op::RealDynamicSlice(_) => match sizes(1).zip(sizes(2)) {
                Some((start_indices, limit_indices)) => {
                    (Slice { start_indices, limit_indices, strides: numbers(3)? }.into(), first(1), None)
                }
                None => {
                    let (starts, limits) =
                        (self.values.get(builder, inputs[1])?, self.values.get(builder, inputs[2])?);
                    let slice_sizes: Vec<Dim> =
                        limits.iter().zip(starts).map(|(&limit, start)| limit - start).collect();
                    (slice_sizes.iter().copied().all(is_size)
                        && numbers(3)?.iter().all(|&stride| stride == 1))
                    .then_some(())?;
                    let starts = (0..slice_sizes.len()).map(|axis| element(builder, inputs[1], axis));
                    let operands = std::iter::once(Some(inputs[0])).chain(starts).collect::<Option<_>>()?;
                    (DynamicSlice { slice_sizes }.into(), operands, None)
                }
            },
            Op::DynamicPad(_) => match (numbers(2), numbers(3), numbers(4)?) {
                (Some(edge_padding_low), Some(edge_padding_high), interior_padding) => {
                    (Pad { edge_padding_low, edge_padding_high, interior_padding }.into(), first(2), None)
                }
                (_, _, interior) => {
                    let (low, high, input) = (sizes(2)?, sizes(3)?, builder.ty(inputs[0]));
                    let padded = |axis: usize| {
                        input.dim(axis) + (input.dim(axis) - 1) * interior[axis] + low[axis] + high[axis]
                    };
                    (DynamicPad.into(), inputs.to_vec(), Some((0..input.rank()).map(padded).collect()))
                }
            },
            Op::DynamicConv(op) => return self.padded_convolution(builder, op.convolution.clone(), inputs),
            Op::CustomCall(call) if &*call.call_target_name == "stablehlo.dynamic_top_k" => {
                (TopK { k: sizes(1)?.first()?.size()? }.into(), first(1), None)
            }
            _ => return None,
        })
    }

    fn padded_convolution(
        &self,
        builder: &mut Builder,
        mut conv: Convolution,
        inputs: &[Value],
    ) -> Option<(Op, Vec<Value>, Option<Vec<Dim>>)> {
        let padding = self.values.sizes(inputs[2])?;
        let constants = padding.iter().map(|dim| dim.constant()).collect::<Option<Vec<i64>>>();
        for (axis, slide) in conv.slides.iter_mut().enumerate() {
            (slide.low, slide.high) =
                constants.as_ref().map_or((0, 0), |padding| (padding[2 * axis], padding[2 * axis + 1]));
        }
        if constants.is_some() {
            return Some((conv.into(), inputs[..2].to_vec(), None));
        }
        // The padding depends on a symbolic size, so it becomes an op of its own.
        let input = builder.ty(inputs[0]).clone();
        let mut amounts = vec![vec![Dim::ZERO; input.rank()]; 3];
        for (index, (&axis, slide)) in conv.input_spatial_dimensions.iter().zip(&mut conv.slides).enumerate()
        {
            (amounts[0][axis], amounts[1][axis]) = (padding[2 * index], padding[2 * index + 1]);
            amounts[2][axis] = (std::mem::replace(&mut slide.base_dilation, 1) - 1).into();
        }
        let size = |axis: usize| {
            input.dim(axis) + (input.dim(axis) - 1) * amounts[2][axis] + amounts[0][axis] + amounts[1][axis]
        };
        let padded = input.with_dims((0..input.rank()).map(size));
        let zero = Constant { value: Weight::splat(input.elem, [], Scalar::Int(0)) };
        let mut operands = vec![inputs[0], builder.add(zero, &[], &[], &[]).ok()?[0]];
        for sizes in amounts {
            operands.extend(
                builder
                    .add(Sizes { sizes }, &[], &[], &[TensorType::fixed(Elem::I32, &[input.rank()]).into()])
                    .ok()?,
            );
        }
        let padded = builder.add(DynamicPad, &operands, &[], &[padded.into()]).ok()?[0];
        Some((conv.into(), vec![padded, inputs[1]], None))
    }

    /// The elements of `node`'s result, if it computes sizes.
    fn size_result(&self, builder: &Builder, node: Node, inputs: &[Value]) -> Option<Vec<Dim>> {
        let floored = || {
            let (a, b, is_remainder) = floor_division(node.view, node.results().next()?)?;
            let size = |value: Value| {
                self.values
                    .sizes(*self.copies.get(&value)?)
                    .filter(|sizes| sizes.len() == 1)
                    .map(|sizes| sizes[0])
            };
            let (a, b) = (size(a)?, size(b).filter(|b| b.surely_at_least(Dim::ONE))?);
            Some(vec![if is_remainder { a - a.floor_div(b) * b } else { a.floor_div(b) }])
        };
        let dims = floored().or_else(|| self.values.evaluate(builder, node, inputs))?;
        Some(if let Op::Sizes(_) = node.op {
            dims.into_iter().map(|dim| self.rename(dim)).collect()
        } else {
            dims
        })
    }

    fn rename(&self, dim: Dim) -> Dim {
        dim.substitute(&|name| self.renamed.get(name).copied())
    }

    /// The op with the sizes in its attributes renamed.
    fn renamed_op(&self, op: &Op) -> Result<Op, Skip> {
        if !matches!(op, Op::Slice(_) | Op::DynamicSlice(_) | Op::Gather(_)) {
            return Ok(op.clone());
        }
        let mut attrs = op.attrs();
        for item in attrs
            .0
            .iter_mut()
            .flat_map(|(_, attr)| if let Attr::List(items) = attr { items.as_mut_slice() } else { &mut [] })
        {
            if let Attr::Dim(dim) = item {
                *dim = self.rename(*dim);
            }
        }
        Ok(Op::from_attrs(op.name(), attrs)?)
    }

    fn copy(&mut self, builder: &mut Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, Skip> {
        let rename = |ty: Type| {
            ty.as_tensor()
                .map_or(ty.clone(), |ty| ty.with_dims(ty.dims().iter().map(|&dim| self.rename(dim))).into())
        };
        let mut declared: Vec<Type> = node.result_types().into_iter().map(rename).collect();
        let (op, operands, dims) = match self.static_form(builder, node, inputs) {
            Some(form) => form,
            None => (self.renamed_op(node.op)?, inputs[..node.operands().len()].to_vec(), None),
        };
        if let Some(dims) = dims {
            declared = vec![node.ty().with_dims(dims).into()];
        }
        if matches!(&op, Op::CustomCall(call) if &*call.call_target_name == symbolic_windows::TARGET) {
            let input = operands.first().and_then(|&input| builder.full_type(input).as_tensor());
            let window = input
                .and_then(|ty| SymbolicWindow::read(&operands, ty.rank(), |value| self.values.sizes(value)));
            if let Some((input, window)) = input.zip(window) {
                let sized = |ty: &Type| {
                    ty.as_tensor().map_or(ty.clone(), |ty| ty.with_dims(window.output(input.dims())).into())
                };
                declared = declared.iter().map(sized).collect();
            }
        }
        let types: Vec<Type> = operands.iter().map(|&operand| builder.full_type(operand).clone()).collect();
        if is_elementwise(&op) {
            let operands: Vec<&TensorType> = types.iter().filter_map(Type::as_tensor).collect();
            let pairs = operands
                .windows(2)
                .flat_map(|pair| pair[0].dims().iter().rev().zip(pair[1].dims().iter().rev()));
            pairs.filter(|(a, b)| **a != 1 && **b != 1).for_each(|(&a, &b)| self.learn(a, b));
        }
        let is_loop = matches!(op, Op::While(_));
        let bodies =
            self.bodies(
                builder,
                node,
                inputs,
                |region| if is_loop { types.clone() } else { region.param_types() },
            )?;
        if matches!(op, Op::While(_) | Op::If(_) | Op::Case(_)) {
            declared = if is_loop { types } else { builder.result_types(bodies[0].region) };
            if bodies[usize::from(is_loop)..].iter().any(|body| builder.result_types(body.region) != declared)
            {
                let error = Error::unsupported(format!(
                    "cannot convert `{}`: its results have no one shape",
                    op.name()
                ));
                return Err(error.help("keep shapes the same in every iteration and branch").into());
            }
        }
        add_copy(builder, node, op, &operands, &bodies, &declared).map_err(|error| self.misfit(error.0))
    }
}

/// Element `index` of a vector, as a scalar.
fn element(builder: &mut Builder, vector: Value, index: usize) -> Option<Value> {
    let slice = Slice {
        start_indices: vec![index.into()],
        limit_indices: vec![(index + 1).into()],
        strides: vec![1],
    };
    let (scalar, one) =
        (TensorType::scalar(builder.ty(vector).elem), builder.add(slice, &[vector], &[], &[]).ok()?);
    Some(builder.add(Reshape, &one, &[], &[scalar.into()]).ok()?[0])
}

impl Rewriter for Refiner {
    fn op(&mut self, builder: &mut Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, Skip> {
        self.copies.extend(node.inputs().zip(inputs.iter().copied()));
        if let Some(message) = assertion_message(node).filter(|_| node.results().len() == 0) {
            return self.assertion(node, inputs, message).map(|()| Vec::new());
        }
        let dims = self.size_result(builder, node, inputs);
        let is_known =
            |dims: &&Vec<Dim>| dims.iter().copied().all(is_size) && !matches!(node.op, Op::Constant(_));
        let results = match dims.as_ref().filter(is_known) {
            Some(sizes) => {
                let numbers = sizes.iter().map(|size| size.constant()).collect::<Option<Vec<i64>>>();
                let op: Op = match numbers.zip(node.ty().shape()) {
                    Some((numbers, shape)) => Constant {
                        value: Weight::dense(Tensor::from_scalars(node.ty().elem, shape, numbers)),
                    }
                    .into(),
                    None => Sizes { sizes: sizes.clone() }.into(),
                };
                add_copy(builder, node, op, &[], &[], &node.result_types())?
            }
            None => self.copy(builder, node, inputs)?,
        };
        if let Some(dims) = dims {
            self.values.insert(results[0], dims);
        }
        Ok(results)
    }
}
