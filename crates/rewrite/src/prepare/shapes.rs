//! Giving every `?` a size: a number, or an expression over the inputs' symbolic dimensions.
//!
//! The `dynamic_*` ops become their static forms, so that every later rule applies to them too.

use super::names_input;
use super::refiner::Refiner;
use super::source_check::each_op;
use crate::Settings;
use crate::prelude::*;
use rustc_hash::FxHashMap;
use stepdown_ir::{Attr, Error, Function, Graph};

pub const RULES: &[Rule] = &[
    function_rule!(fix_input_shapes, Exact, "The sizes that the user gives replace the symbolic ones."),
    REFINE,
];

pub const REFINE: Rule = function_rule!(
    refine_shapes,
    Exact,
    "Every size is a number or an expression over the inputs' dimensions."
);

pub fn assertion_message<'g>(node: Node<'g>) -> Option<&'g str> {
    let call = node.cast::<CustomCall>().filter(|call| &*call.call_target_name == "shape_assertion")?;
    Some(call.op.extra.get("error_message").and_then(Attr::as_str).unwrap_or("a shape assertion"))
}

/// The part of JAX's message that states the constraint.
pub fn constraint(message: &str) -> &str {
    let message =
        message.trim_start_matches("Input shapes do not match the polymorphic shapes specification. ");
    message.split(" Using the following").next().unwrap_or(message)
}

/// What the source asserts about its inputs' shapes. The converted model takes it for granted.
pub fn assumptions(graph: &Graph) -> Vec<String> {
    graph
        .source()
        .nodes()
        .filter_map(assertion_message)
        .map(|message| constraint(message).to_owned())
        .collect()
}

fn takes_sizes(node: Node) -> bool {
    use OpTag::*;
    let is_dynamic_call =
        matches!(node.op, Op::CustomCall(call) if call.call_target_name.starts_with("stablehlo.dynamic_"));
    let is_dynamic_op = matches!(
        node.tag(),
        GetDimensionSize
            | DynamicReshape
            | DynamicBroadcastInDim
            | DynamicIota
            | RealDynamicSlice
            | DynamicPad
            | DynamicGather
            | DynamicConv
    );
    is_dynamic_op || is_dynamic_call || assertion_message(node).is_some()
}

fn map_dims(types: &[Type], change: impl Fn(usize, usize, Dim) -> Dim) -> Vec<Type> {
    let each = |(index, ty): (usize, &Type)| match ty {
        Type::Tensor(ty) => {
            ty.with_dims(ty.dims().iter().enumerate().map(|(axis, &dim)| change(index, axis, dim))).into()
        }
        other => other.clone(),
    };
    types.iter().enumerate().map(each).collect()
}

/// The parameter types with a symbol for each `?`, named as in the source and shared where sizes must agree.
fn symbolic_params(graph: View, function: &Function) -> Vec<Type> {
    let declared = graph.region(function.region).param_types();
    let symbol = |index, axis| Dim::symbol(&format!("input_{index}_dim{axis}"));
    let mut params =
        map_dims(&declared, |index, axis, dim| if dim == Dim::UNKNOWN { symbol(index, axis) } else { dim });
    if params == declared {
        return params;
    }
    // A trial run, whose failure the real one will report.
    let mut trial = Refiner::default();
    _ = trial.function(graph, function, &params);
    for _ in 0..trial.learned.len() {
        params = map_dims(&params, |_, _, dim| dim.substitute(&|name| trial.learned.get(name).copied()));
    }
    params
}

fn refine_shapes(graph: View, function: &Function, _: &Settings) -> Outcome {
    let region = graph.region(function.region);
    let is_unknown = |ty: &Type| ty.as_tensor().is_some_and(|ty| ty.dims().contains(&Dim::UNKNOWN));
    let mut needed = region.param_types().iter().any(is_unknown);
    // The types of foreign ops are only hints, which lowering replaces.
    each_op(region, &mut |node| {
        needed |= takes_sizes(node)
            || !crate::import::is_foreign(node.op) && node.result_types().iter().any(is_unknown)
    });
    needed.matched()?;
    Refiner::default().function(graph, function, &symbolic_params(graph, function))
}

/// Gives `function`, which is called with values of `types`, their sizes.
pub fn for_arguments(graph: View, function: &Function, types: &[Type]) -> Outcome {
    if Type::meet_all(&graph.region(function.region).param_types(), types).is_none() {
        return Err(Error::input(format!("its module does not take ({})", Type::list(types))).into());
    }
    Refiner::default().function(graph, function, types)
}

fn fix_input_shapes(graph: View, function: &Function, settings: &Settings) -> Outcome {
    (!settings.shapes.is_empty() || !settings.dims.is_empty()).matched()?;
    check_dim_names(graph, settings)?;
    let mut params = symbolic_params(graph, function);
    let mut sizes: FxHashMap<&str, Dim> =
        settings.dims.iter().map(|(name, size)| (name.as_str(), (*size).into())).collect();
    let shape_of = |index| settings.shapes.iter().find(|(name, _)| names_input(function, index, name));
    for (index, ty) in params.iter_mut().enumerate() {
        let may_have_any_rank = ty.as_tensor().is_none()
            || function.input_attrs.get(index).is_some_and(|marks| marks.get("tf.any_rank").is_some());
        if let Some((elem, (_, shape))) = ty.elem().zip(shape_of(index)).filter(|_| may_have_any_rank) {
            *ty = TensorType::fixed(elem, shape).into();
        }
    }
    let given =
        || params.iter().enumerate().filter_map(|(index, ty)| Some((ty.as_tensor()?, shape_of(index)?)));
    for (dim, &size) in given().flat_map(|(ty, (_, shape))| ty.dims().iter().zip(shape)) {
        sizes
            .extend(dim.as_symbol().filter(|name| !sizes.contains_key(name)).map(|name| (name, size.into())));
    }
    let fix = |dim: Dim| dim.substitute(&|name| sizes.get(name).copied());
    for (ty, (name, shape)) in given() {
        let (wanted, known) = (
            ty.with_dims(shape.iter().map(|&size| size.into())),
            ty.with_dims(ty.dims().iter().copied().map(fix)),
        );
        if known.meet(&wanted).is_none() {
            let error = Error::usage(format!("input `{name}` is {known}, which cannot be fixed to {wanted}"));
            return Err(error.help("only symbolic dimensions can be fixed, and each to one size").into());
        }
    }
    let fixed = map_dims(&params, |index, axis, dim| {
        shape_of(index).map_or(fix(dim), |(_, shape)| shape[axis].into())
    });
    (fixed != graph.region(function.region).param_types()).matched()?;
    Refiner::at_users_sizes().function(graph, function, &fixed)
}

fn check_dim_names(graph: View, settings: &Settings) -> Result<(), Error> {
    let mut known = std::collections::BTreeSet::new();
    // Entries that are fixed already have their symbols only in the past.
    let steps =
        graph.graph().steps()[..graph.step()].iter().position(|step| step.rule.name == "fix_input_shapes");
    let view = steps.map_or(graph, |step| graph.graph().view(step));
    for ty in view.entries().into_iter().flat_map(|function| symbolic_params(view, function)) {
        for dim in ty.as_tensor().map_or(&[][..], |ty| ty.dims()) {
            known.extend(dim.symbols());
        }
    }
    let Some((name, _)) = settings.dims.iter().find(|(name, _)| !known.contains(name.as_str())) else {
        return Ok(());
    };
    let help = if known.is_empty() {
        "all its sizes are fixed".into()
    } else {
        format!("it has: {}", Vec::from_iter(known).join(", "))
    };
    Err(Error::usage(format!("the model has no symbolic dimension called `{name}`")).help(help))
}
