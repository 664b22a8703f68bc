//! Quantized types, which only a function's inputs and outputs keep.

use crate::Settings;
use crate::prelude::*;
use crate::prepare::each_op;
use crate::prepare::rebuild::{Rewriter, add_copy, replace_function};
use stepdown_ir::{Builder, Function, Op, Quant, Recipe};

pub const RULES: &[Rule] = &[function_rule!(
    expand_quantized_ops,
    Rounding,
    "An op on quantized tensors is the float op, with its result rounded to the result's grid."
)];

pub const END_RULES: &[Rule] = &[function_rule!(
    type_quantized_ends,
    Exact,
    "An integer input that is only dequantized, or an output that was just quantized, carries that scale."
)];

fn quant(ty: &Type) -> Option<&Quant> {
    ty.as_tensor()?.quant()
}

fn real(ty: &Type) -> Type {
    ty.as_tensor().filter(|ty| ty.quant().is_some()).map_or(ty.clone(), |ty| ty.with_elem(Elem::F32).into())
}

fn reals(types: &[Type]) -> Vec<Type> {
    types.iter().map(real).collect()
}

/// `value` as a `ty`, where one of the two types may be quantized.
fn converted(builder: &mut Builder, value: Value, ty: &Type) -> Result<Value, Skip> {
    let kind = match (quant(builder.full_type(value)), quant(ty)) {
        (None, Some(_)) => UniformKind::Quantize,
        (Some(_), None) => UniformKind::Dequantize,
        _ => return Ok(value),
    };
    Ok(builder.add(Uniform { kind }, &[value], &[], std::slice::from_ref(ty))?[0])
}

fn all_converted(builder: &mut Builder, values: &[Value], types: &[Type]) -> Result<Vec<Value>, Skip> {
    values.iter().zip(types).map(|(&value, ty)| converted(builder, value, ty)).collect()
}

fn expand_quantized_ops(graph: View, function: &Function, _: &Settings) -> Outcome {
    let (region, mut affected) = (graph.region(function.region), false);
    each_op(region, &mut |node| {
        affected |= node.is_counted() && node.is_quantized() && !keeps_types(node.op);
    });
    affected.matched()?;
    let params = region.param_types();
    replace_function(graph, function.clone(), &params, |builder, arguments| {
        let arguments = all_converted(builder, arguments, &reals(&params))?;
        let results = Expander.ops(builder, region, &arguments)?;
        all_converted(builder, &results, &region.result_types())
    })
}

/// Whether `op` means something about the integers, or nothing that is known.
fn keeps_types(op: &Op) -> bool {
    op.is_lite() || matches!(op, Op::Opaque(_) | Op::CustomCall(_) | Op::BitcastConvert(_))
}

/// Whether the result of `node` lies on `grid` without being rounded.
fn is_exact(node: Node, grid: &Quant) -> bool {
    let grids: Vec<Option<&Quant>> = node.inputs().map(|input| quant(node.view.full_type(input))).collect();
    let shares_grid = grids.iter().flatten().all(|&own| own == grid);
    let is_wide = grid.storage.bits >= 32;
    match (node.op, &grids[..]) {
        (Op::Convolution(_) | Op::DotGeneral(_), [Some(lhs), Some(rhs)]) => {
            let product = |index: usize| lhs.scales[0] * rhs.scales[index % rhs.scales.len()];
            is_wide
                && grid
                    .scales
                    .iter()
                    .enumerate()
                    .all(|(index, scale)| (scale / product(index) - 1.0).abs() < 1e-5)
        }
        (Op::Binary(op), _) => match op.kind {
            BinaryKind::Maximum | BinaryKind::Minimum => shares_grid,
            // The bias has the scales of the sum, along another axis.
            BinaryKind::Add => is_wide && grids.iter().flatten().all(|own| own.scales == grid.scales),
            _ => false,
        },
        (
            Op::Reshape(_) | Op::Transpose(_) | Op::BroadcastInDim(_) | Op::DynamicBroadcastInDim(_),
            [Some(input), ..],
        ) => input.scales == grid.scales && input.zero_points == grid.zero_points,
        (op, _) => {
            use OpTag::*;
            let only_picks = matches!(
                op.tag(),
                Slice
                    | DynamicSlice
                    | DynamicUpdateSlice
                    | Gather
                    | Reverse
                    | Pad
                    | Concatenate
                    | Select
                    | Clamp
            );
            // A region rounds its own results.
            node.regions().len() > 0 || only_picks && shares_grid
        }
    }
}

struct Expander;

impl Expander {
    fn rounded(builder: &mut Builder, value: Value, grid: &Quant) -> Result<Value, Skip> {
        let op = Grid { kind: GridKind::FakeQuantize, grid: grid.clone() };
        let Some(Op::Constant(constant)) = builder.producer(value) else {
            return Ok(builder.add(op, &[value], &[], &[])?[0]);
        };
        let weight = constant.value.clone();
        Expander::constant(builder, op, weight)
    }

    fn constant(builder: &mut Builder, op: Grid, weight: Weight) -> Result<Value, Skip> {
        let shape = weight.shape().to_vec();
        let mut value =
            Weight::new(Elem::F32, shape, Recipe::Derived { op: op.into(), inputs: vec![weight] });
        if value.count() == 1 {
            value = Weight::dense(stepdown_eval::load(&value)?);
        }
        Ok(builder.add(Constant { value }, &[], &[], &[])?[0])
    }
}

impl Rewriter for Expander {
    fn op(&mut self, builder: &mut Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, Skip> {
        let (count, results) = (node.operands().len(), node.result_types());
        let widened =
            |builder: &mut Builder, value: Value, elem: Elem| match builder.ty(value).with_elem(elem) {
                ty if ty == *builder.ty(value) => Ok(value),
                ty => builder.add(Convert, &[value], &[], &[ty.into()]).map(|values| values[0]),
            };
        let values = match (node.op, results.first().and_then(quant)) {
            (Op::Constant(constant), Some(grid)) => {
                let op = Grid { kind: GridKind::Dequantize, grid: grid.clone() };
                return Ok(vec![Expander::constant(builder, op, constant.value.clone())?]);
            }
            (Op::Uniform(_), Some(_)) => vec![widened(builder, inputs[0], Elem::F32)?],
            (Op::Uniform(_), None) => vec![widened(builder, inputs[0], node.ty().elem)?],
            (op, _) if keeps_types(op) => {
                let types: Vec<Type> =
                    node.inputs().map(|input| node.view.full_type(input).clone()).collect();
                let inputs = all_converted(builder, inputs, &types)?;
                let mut captures = inputs[count..].iter().copied();
                let copy = |region: Region| {
                    builder.copy_region(
                        region,
                        &captures.by_ref().take(region.captured().len()).collect::<Vec<_>>(),
                    )
                };
                let bodies = node.regions().map(copy).collect::<Result<Vec<_>, _>>()?;
                let values = add_copy(builder, node, op.clone(), &inputs[..count], &bodies, &results)?;
                return all_converted(builder, &values, &reals(&results));
            }
            (op, _) => {
                let bodies = self.bodies(builder, node, inputs, |region| reals(&region.param_types()))?;
                add_copy(builder, node, op.clone(), &inputs[..count], &bodies, &reals(&results))?
            }
        };
        let round = |(value, ty): (Value, &Type)| match quant(ty) {
            Some(grid) if !is_exact(node, grid) => Expander::rounded(builder, value, grid),
            _ => Ok(value),
        };
        values.into_iter().zip(&results).map(round).collect()
    }
}

/// The grid of `node`, if it is this conversion and LiteRT has that too.
fn end_grid(node: Node<'_>, kind: GridKind) -> Option<&Quant> {
    node.cast::<Grid>()
        .filter(|op| op.kind == kind && super::marks::is_native(&op.grid))
        .map(|op| &op.op.grid)
}

/// Replaces the conversions at the ends of a function by those of StableHLO, which have quantized types.
struct Ends;

impl Rewriter for Ends {
    fn op(&mut self, builder: &mut Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, Skip> {
        let is_last = || node.view.users(node.result()).iter().all(|user| is_function_end(*user));
        match node.op {
            Op::Grid(_) if quant(builder.full_type(inputs[0])).is_some() => {
                Ok(vec![converted(builder, inputs[0], &node.ty().clone().into())?])
            }
            Op::Grid(op) if end_grid(node, GridKind::Quantize).is_some() && is_last() => {
                Ok(vec![converted(builder, inputs[0], &node.ty().with_quant(op.grid.clone()).into())?])
            }
            op => {
                let bodies = self.bodies(builder, node, inputs, |region| region.param_types())?;
                let operands = &inputs[..node.operands().len()];
                Ok(add_copy(builder, node, op.clone(), operands, &bodies, &node.result_types())?)
            }
        }
    }
}

fn is_function_end(node: Node) -> bool {
    node.tag() == OpTag::Return && node.parent().owner().is_none()
}

fn type_quantized_ends(graph: View, function: &Function, _: &Settings) -> Outcome {
    let region = graph.region(function.region);
    let typed = |&param: &Value| {
        let users = graph.users(param);
        let grid = users.first().and_then(|&user| end_grid(user, GridKind::Dequantize));
        match grid
            .filter(|&grid| users.iter().all(|&user| end_grid(user, GridKind::Dequantize) == Some(grid)))
        {
            Some(grid) => graph.ty(param).with_quant(grid.clone()).into(),
            None => graph.full_type(param).clone(),
        }
    };
    let params: Vec<Type> = region.params().iter().map(typed).collect();
    let is_quantized = |result: Value| {
        graph.producer(result).is_some_and(|node| end_grid(node, GridKind::Quantize).is_some())
            && graph.users(result).into_iter().all(is_function_end)
    };
    (params != region.param_types() || region.results().into_iter().any(is_quantized)).matched()?;
    replace_function(graph, function.clone(), &params, |builder, arguments| {
        Ends.ops(builder, region, arguments)
    })
}
