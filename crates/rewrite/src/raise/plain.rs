//! From the graph's StableHLO to that of the specification, which has no layers and does not broadcast.

use crate::Settings;
use crate::import::prelude::*;
use crate::prepare::rebuild::{Rewriter, add_copy, replace_function};
use stepdown_ir::{Builder, Function, Op};

pub const RULES: &[Rule] = &[
    function_rule!(expose_quantized_ends, Exact, "A quantized input or output is its plain integers."),
    rule!(expand_layer, Rounding, "A softmax, a GELU or a hard swish is its definition."),
    rule!(broadcast_explicitly, Exact, "An elementwise op takes operands of its own shape."),
];

/// Replaces the conversions at the ends of a function, which alone still have quantized types.
struct Integers;

impl Rewriter for Integers {
    fn op(&mut self, builder: &mut Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, Skip> {
        let grid = |value| node.view.ty(value).quant().cloned();
        let op = match node.op {
            Op::Uniform(_) => match (grid(node.operand(0)), grid(node.result())) {
                (Some(grid), None) => Grid { kind: GridKind::Dequantize, grid }.into(),
                (None, Some(grid)) => Grid { kind: GridKind::Quantize, grid }.into(),
                _ => return Err(Skip::NoMatch),
            },
            op => (!node.is_quantized()).then(|| op.clone()).matched()?,
        };
        let bodies = self.bodies(builder, node, inputs, |region| region.param_types())?;
        Ok(add_copy(
            builder,
            node,
            op,
            &inputs[..node.operands().len()],
            &bodies,
            &stored(node.result_types()),
        )?)
    }
}

fn stored(types: Vec<Type>) -> Vec<Type> {
    types.into_iter().map(|ty| ty.as_tensor().map_or(ty.clone(), |ty| ty.with_elem(ty.elem).into())).collect()
}

/// jaxlib does not know the `quant` dialect.
fn expose_quantized_ends(graph: View, function: &Function, _: &Settings) -> Outcome {
    let region = graph.region(function.region);
    let (params, results) = (stored(region.param_types()), stored(region.result_types()));
    (params != region.param_types() || results != region.result_types()).matched()?;
    replace_function(graph, function.clone(), &params, |builder, params| {
        Integers.ops(builder, region, params)
    })
}

fn expand_layer(_: View, node: Node) -> Outcome {
    node.name().starts_with("layer.").matched()?;
    let edit = Edit::at(node);
    let x = *edit.operands().first().matched()?;
    edit.replace(match node.op {
        Op::Softmax(op) => {
            let shifted = x - reduce_kept(x, BinaryKind::Maximum, &[op.axis]);
            let powers = shifted.exp();
            let total = reduce_kept(powers, BinaryKind::Add, &[op.axis]);
            if op.kind == SoftmaxKind::Log { shifted - total.log() } else { powers / total }
        }
        Op::Grid(op) => x.on_grid_by_arithmetic(op),
        Op::Unary(op) => match op.kind {
            UnaryKind::Gelu => x * 0.5 * ((x * std::f64::consts::FRAC_1_SQRT_2).unary(UnaryKind::Erf) + 1),
            UnaryKind::GeluTanh => {
                x * 0.5 * (((x + x * x * x * 0.044715) * std::f64::consts::FRAC_2_PI.sqrt()).tanh() + 1)
            }
            _ => x * (x + 3).max(0).min(6) / 6,
        },
        _ => return Err(Skip::NoMatch),
    })
}

fn broadcast_explicitly(graph: View, node: Node) -> Outcome {
    (is_elementwise(node.op) && node.inputs().any(|input| graph.ty(input).dims() != node.ty().dims()))
        .matched()?;
    let (edit, dims) = (Edit::at(node), node.ty().dims());
    // Symbolic sizes that are spelled differently would never come to look alike.
    node.inputs().all(|input| graph.ty(input).is_static()).matched()?;
    let operands: Vec<Val> = edit.operands().into_iter().map(|operand| operand.expand(dims)).collect();
    edit.replace_all(&edit.add_op(node.op.clone(), &operands, &[], &node.result_types()))
}

/// Why other tools would not take `node`, if they would not.
pub fn objection(node: Node) -> Option<crate::Refusal> {
    let refusal = |reason: &str, remedy| Some(crate::Refusal { reason: reason.into(), remedy });
    let is_sized = |value| node.view.full_type(value).as_tensor().is_none_or(TensorType::is_static);
    let is_first =
        |input| is_sized(input) || node.view.producer(input).is_none() && node.parent().owner().is_none();
    let is_foreign = |&value| matches!(node.view.full_type(value), Type::Opaque(ty) if ty.contains("!tfl."));
    let is_plain = ["stablehlo.", "chlo.", "func."].iter().any(|dialect| node.name().starts_with(dialect));
    match node.inputs().all(is_first) {
        // An earlier op is at fault.
        false => None,
        _ if !node.inputs().all(is_sized) => {
            refusal("an input's size is known only at run time", Some("fix the size with --dim or --shape"))
        }
        _ if node.tag() == OpTag::Return && node.parent().params().iter().any(is_foreign) => {
            refusal("StableHLO has no strings or handles", None)
        }
        _ if is_plain && node.results().all(is_sized) || node.name() == "tfl.no_value" => None,
        _ => match crate::why_not(node.view, node.id).pop() {
            Some((_, why)) => Some(why),
            None => refusal("stepdown has no way to write it in StableHLO", None),
        },
    }
}
