//! From LiteRT's operators back to StableHLO, to optimize a `.tflite` or to hand it to other tools.
//!
//! Each operator has one expansion. It also gives the shapes of an operator that stays as it is.

mod control_flow;
mod elementwise;
mod indexing;
mod layers;
mod lists;
mod movement;
pub mod plain;
mod recurrent;

pub use control_flow::check_loops;

use crate::import::prelude::*;
use stepdown_ir::{ErrorKind, Op};

pub const RULES: &[Rule] = &[
    rule!(raise_builtin, Rounding, "A basic LiteRT operator, or any on constants, is StableHLO again."),
    rule!(infer_builtin_shapes, Exact, "An operator that stays has the shapes of its expansion."),
    lists::WRITING,
    control_flow::TYPING,
    control_flow::RAISING,
];

/// For a model that is about to be quantized anew.
pub const UNPACKING: Rule =
    rule!(unpack_weights, Exact, "A weight that is stored in f16 or sparse is a plain one.");

/// For when nothing of LiteRT may stay.
pub const EXPANDING: &[Rule] = &[
    UNPACKING,
    rule!(raise_quantized_builtin, Approximate, "A quantized operator is the float one between conversions."),
    rule!(expand_builtin, Rounding, "Any LiteRT operator is its definition in StableHLO."),
];

type Expansion = for<'e> fn(&Operator<'e>) -> Lowered<'e>;

/// Those that the later stages write as well as any converter, or better.
const BASIC: &str = "abs add batch_matmul broadcast_to cast ceil concatenation conv_2d conv_3d cos depthwise_conv_2d \
    div equal exp expand_dims fill floor fully_connected gelu greater greater_equal hard_swish less less_equal log \
    log_softmax logical_and logical_not logical_or logistic max_pool_2d maximum mean minimum mul neg not_equal pad \
    padv2 pow rank reduce_all reduce_any reduce_max reduce_min reduce_prod relu relu6 relu_0_to_1 relu_n1_to_1 \
    reshape rsqrt select select_v2 shape sin slice softmax sqrt square squared_difference squeeze strided_slice sub \
    sum tanh transpose zeros_like";

const EXPANSIONS: [Expansion; 5] =
    [elementwise::expand, movement::expand, indexing::expand, layers::expand, recurrent::expand];

/// The name of a LiteRT operator without its dialect, unless it lies in a region that must stay as it is.
fn builtin_name(node: Node<'_>) -> Option<&str> {
    let mut owners = std::iter::successors(node.parent().owner(), |owner| owner.parent().owner());
    node.op.name().strip_prefix("tfl.").filter(|_| owners.all(|owner| owner.tag() != OpTag::Opaque))
}

/// Whether a `tfl` op from another tool's text is not in the op table, so that it must be raised.
pub fn is_stranded(node: Node) -> bool {
    !node.view.graph().is_from_tflite() && node.tag() == OpTag::Opaque && node.name().starts_with("tfl.")
}

pub fn is_open(ty: &Type) -> bool {
    ty.as_tensor().is_some_and(|ty| ty.dims().contains(&Dim::UNKNOWN))
}

/// The f32 that a quantized value stands for.
fn real(x: Val) -> Val {
    match x.ty().quant() {
        Some(_) => {
            x.edit.add_typed(Uniform { kind: UniformKind::Dequantize }, &[x], x.ty().with_elem(Elem::F32))
        }
        None => x,
    }
}

/// Expands `node` on the numbers that its operands stand for, and hands the results to `finish`.
fn expanded(node: Node, finish: for<'e> fn(&'e Edit<'e>, Node, Vec<Val<'e>>) -> Outcome) -> Outcome {
    let (graph, form) = (node.view, Opaque { name: node.name().into(), attrs: node.attrs() });
    require!(
        node.tag() != OpTag::Opaque || !graph.graph().is_from_tflite() || stepdown_tflite::is_writable(node),
        "it has options that stepdown does not know"
    );
    let is_absent = |input| graph.producer(input).is_some_and(|producer| producer.name() == "tfl.no_value");
    for value in node.inputs().filter(|&input| !is_absent(input)).chain(node.results()) {
        (graph.full_type(value).as_tensor().is_some()).matched()?;
    }
    if node.inputs().any(|input| is_open(graph.full_type(input))) {
        return Err(Skip::Waiting);
    }
    let edit = Edit::at(node);
    let inputs = node.inputs().map(|input| (!is_absent(input)).then(|| real(edit.of(input)))).collect();
    let op = Operator::with_inputs(&edit, Node { view: graph, id: node.id, op: &form }, inputs);
    let mut outcomes = EXPANSIONS.iter().map(|expand| expand(&op));
    let results = outcomes.find(|outcome| !matches!(outcome, Err(Skip::NoMatch))).matched()?;
    let outcome = results.and_then(|results| {
        valid(results.len() == node.results().len(), "it has another number of results")?;
        finish(&edit, node, results)
    });
    // LiteRT may still take an operator that makes no sense here, so it stays.
    outcome.map_err(|skip| match edit.failure().unwrap_or(skip) {
        Skip::Failed(error) if matches!(error.kind, ErrorKind::Input | ErrorKind::Internal) => {
            Skip::refused(error.diagnostics[0].message.clone())
        }
        other => other,
    })
}

fn replace<'e>(edit: &'e Edit<'e>, node: Node, results: Vec<Val<'e>>) -> Outcome {
    let fits = results.iter().zip(node.results()).all(|(new, old)| new.elem() == node.view.ty(old).elem);
    require!(fits, "its results have other element types than its operands give");
    edit.replace_all(&results)
}

fn raise_builtin(graph: View, node: Node) -> Outcome {
    let name = builtin_name(node).filter(|_| !node.is_quantized() && node.regions().len() == 0).matched()?;
    let producers = || node.inputs().map(|input| graph.producer(input));
    let is_known = |producer: Option<Node>| match producer.map(|producer| producer.op) {
        Some(Op::Constant(constant)) => constant.value.elem() != Elem::F16,
        op => matches!(op, Some(Op::Sizes(_))),
    };
    // A layer must keep reading weights that are stored in f16, quantized or sparse as they are.
    let is_unpacked =
        |producer: Node| matches!(producer.name(), "tfl.dequantize" | "tfl.densify" | "tfl.sparse_constant");
    let is_layer = name.contains("conv") || matches!(name, "fully_connected" | "batch_matmul");
    let is_basic =
        BASIC.split(' ').any(|basic| basic == name) && !(is_layer && producers().flatten().any(is_unpacked));
    (is_basic || is_stranded(node) || node.inputs().len() > 0 && producers().all(is_known)).matched()?;
    expanded(node, replace)
}

fn unpack_weights(graph: View, node: Node) -> Outcome {
    let is_stored = node.inputs().all(|input| graph.constant(input).is_some()) && !node.is_quantized();
    (is_stored && matches!(builtin_name(node), Some("dequantize" | "densify" | "sparse_constant")))
        .matched()?;
    expanded(node, replace)
}

fn expand_builtin(_: View, node: Node) -> Outcome {
    builtin_name(node).filter(|_| !node.is_quantized() || node.inputs().len() == 0).matched()?;
    if node.regions().len() > 0 { control_flow::expand(node) } else { expanded(node, replace_stored) }
}

/// Results are rounded to the quantized types that `node` declares.
fn replace_stored<'e>(edit: &'e Edit<'e>, node: Node, results: Vec<Val<'e>>) -> Outcome {
    let stored = |(new, old): (Val<'e>, Value)| match node.view.ty(old) {
        ty if ty.quant().is_some() && new.elem().is_float() => {
            edit.add_typed(Uniform { kind: UniformKind::Quantize }, &[new], ty.with_dims(new.dims()))
        }
        _ => new,
    };
    replace(edit, node, results.into_iter().zip(node.results()).map(stored).collect())
}

fn raise_quantized_builtin(_: View, node: Node) -> Outcome {
    builtin_name(node).filter(|_| node.is_quantized() && node.regions().len() == 0).matched()?;
    looked_up(node).unwrap_or_else(|| expanded(node, replace_stored))
}

/// Near their pole, LiteRT's 16-bit `RSQRT` and `LOG` are far from the function, so they become a table of its results.
fn looked_up(node: Node) -> Option<Outcome> {
    matches!(node.name(), "tfl.rsqrt" | "tfl.log").then_some(())?;
    let every = || Ok(Tensor::new(Elem::I16, [1 << 16], (i16::MIN..=i16::MAX).collect()).into());
    let table = stepdown_eval::interpolated(node, every).ok()??.dense();
    let scale = |value| Some(f64::from(node.view.ty(value).quant()?.uniform()?.0));
    let edit = Edit::at(node);
    let position =
        (real(edit.of(node.operand(0))) / scale(node.operand(0))?).round().convert(Elem::I32) + 32768;
    let found = edit.tensor(table).gather(0, position).convert(Elem::F32) * scale(node.result())?;
    Some(replace_stored(&edit, node, vec![found]))
}

/// A StableHLO op from the file infers its own shapes, once those of its operands are known.
fn inferred_again(graph: View, node: Node) -> Outcome {
    let (operands, declared) = (graph.types(&node.operands()), node.result_types());
    let types = node.retyped(&operands, &node.regions().collect::<Vec<_>>(), &declared).ok();
    let (edit, types) = (Edit::at(node), types.filter(|types| !types.iter().any(is_open)).matched()?);
    edit.replace_all(&edit.copy_root(&node.bodies(), &types))
}

fn infer_builtin_shapes(graph: View, node: Node) -> Outcome {
    if !node.name().starts_with("tfl.")
        && node.takes_only_tensors()
        && node.result_types().iter().any(is_open)
    {
        return inferred_again(graph, node);
    }
    builtin_name(node)
        .filter(|_| node.regions().len() == 0 && node.result_types().iter().any(is_open))
        .matched()?;
    expanded(node, |edit, node, results| {
        let sized = |(new, old): (&Val, Value)| node.view.ty(old).with_dims(new.dims()).into();
        let types: Vec<Type> = results.iter().zip(node.results()).map(sized).collect();
        (!types.iter().any(is_open)).matched()?;
        edit.replace_all(&edit.copy_root(&[], &types))
    })
}
