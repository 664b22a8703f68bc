//! Computing every float in f32, the one width that LiteRT has all kernels for.

use super::rebuild::{Rewriter, add_copy, replace_function};
use super::source_check::each_op;
use crate::Settings;
use crate::prelude::*;
use stepdown_ir::{Builder, Function};

pub const RULES: &[Rule] = &[
    function_rule!(
        widen_half_floats,
        Approximate,
        "f16 and bf16 are computed in f32; inputs and outputs keep their types."
    ),
    function_rule!(
        narrow_doubles,
        Approximate,
        "On request, f64 is computed in f32; inputs and outputs keep their types."
    ),
];

fn widen_half_floats(graph: View, function: &Function, _: &Settings) -> Outcome {
    Retype(&[Elem::F16, Elem::BF16]).function(graph, function)
}

fn narrow_doubles(graph: View, function: &Function, settings: &Settings) -> Outcome {
    settings.f64_as_f32.matched()?;
    Retype(&[Elem::F64]).function(graph, function)
}

/// Turns these element types into f32.
#[derive(Clone, Copy)]
struct Retype(&'static [Elem]);

impl Retype {
    fn ty(self, ty: &Type) -> Type {
        ty.as_tensor()
            .filter(|ty| self.0.contains(&ty.elem))
            .map_or(ty.clone(), |ty| ty.with_elem(Elem::F32).into())
    }

    fn types(self, types: &[Type]) -> Vec<Type> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    fn function(mut self, graph: View, function: &Function) -> Outcome {
        let region = graph.region(function.region);
        let mut affected = false;
        let changes = |value| self.ty(graph.full_type(value)) != *graph.full_type(value);
        each_op(region, &mut |node| {
            affected |= node.is_counted() && node.inputs().chain(node.results()).any(changes)
        });
        affected.matched()?;

        let params = region.param_types();
        replace_function(graph, function.clone(), &params, |builder, arguments| {
            let arguments = convert_all(builder, arguments, &self.types(&params))?;
            let results = self.ops(builder, region, &arguments)?;
            let types: Vec<Type> = region.result_types();
            convert_all(builder, &results, &types)
        })
    }
}

fn convert_all(builder: &mut Builder, values: &[Value], types: &[Type]) -> Result<Vec<Value>, Skip> {
    let mut convert =
        |(&value, ty): (&Value, &Type)| match (builder.full_type(value).as_tensor(), ty.as_tensor()) {
            (Some(from), Some(to)) if from.elem != to.elem => {
                let ty = from.with_elem(to.elem).into();
                Ok(builder.add(Convert, &[value], &[], &[ty])?[0])
            }
            _ => Ok(value),
        };
    values.iter().zip(types).map(&mut convert).collect()
}

impl Rewriter for Retype {
    fn op(&mut self, builder: &mut Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, Skip> {
        let this = *self;
        let (operands, results) = (&inputs[..node.operands().len()], node.result_types());
        // These mean something about the width itself, so they keep it, between conversions.
        let keeps_width = match node.op {
            op if op.is_lite() => true,
            Op::Constant(_) | Op::BitcastConvert(_) | Op::ReducePrecision(_) | Op::RngBitGenerator(_) => true,
            Op::Convert(_) => node.ty().elem != Elem::F64 && this.0.contains(&node.ty().elem),
            Op::Binary(op) => op.kind == BinaryKind::NextAfter,
            Op::CustomCall(_)
            | Op::Opaque(_)
            | Op::Call(_)
            | Op::Composite(_)
            | Op::Tuple(_)
            | Op::GetTupleElement(_) => true,
            _ => false,
        };
        if !keeps_width {
            let bodies = self.bodies(builder, node, inputs, |region| this.types(&region.param_types()))?;
            return Ok(add_copy(builder, node, node.op.clone(), operands, &bodies, &this.types(&results))?);
        }
        let types: Vec<Type> = node.inputs().map(|input| node.view.full_type(input).clone()).collect();
        let inputs = if let Op::Convert(_) = node.op {
            inputs.to_vec()
        } else {
            convert_all(builder, inputs, &types)?
        };
        let bodies = Retype(&[]).bodies(builder, node, &inputs, |region| region.param_types())?;
        let values = add_copy(builder, node, node.op.clone(), &inputs[..operands.len()], &bodies, &results)?;
        convert_all(builder, &values, &this.types(&results))
    }
}
