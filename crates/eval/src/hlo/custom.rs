//! The custom calls that exporters use for things StableHLO has no op for.

use super::{Body, elementwise, random, reduce, sort};
use crate::datum::{Datum, Spec, array_type, integers};
use crate::machine::Machine;
use stepdown_ir::ops::{CustomCall, ReduceWindow, RngAlgorithm, UnaryKind};
use stepdown_ir::{Attr, Attrs, Error, Node, Op, Result, Type};
use stepdown_kernels::Array;

/// Notes for a compiler, which pass their operands on.
const ANNOTATIONS: [&str; 9] = [
    "Sharding",
    "SPMDFullToShardShape",
    "SPMDShardToFullShape",
    "LayoutConstraint",
    "annotate_device_placement",
    "xla.sdy.FuncResultSharding",
    "xla.sdy.GlobalToLocalShape",
    "xla.sdy.LocalToGlobalShape",
    "xla.sdy.PropagationBarrier",
];

#[inline(never)]
pub fn custom_call<'g>(
    machine: &mut Machine<'g, '_>,
    node: Node<'g>,
    call: &CustomCall,
    operands: Vec<Datum>,
) -> Result<Vec<Datum>> {
    let target = &*call.call_target_name;
    if ANNOTATIONS.contains(&target) {
        return Ok(operands);
    }
    let unknown = || Error::unsupported(format!("the custom call @{target} cannot be evaluated"));
    let operands: Vec<Array> =
        operands.into_iter().map(|datum| datum.array().map_err(|_| unknown())).collect::<Result<_>>()?;
    let declared =
        |index: usize| node.results().nth(index).and_then(|value| node.view.full_type(value).as_tensor());
    let top_k = |input: &Array, k: Option<i64>| {
        let k = k.and_then(|k| usize::try_from(k).ok()).filter(|k| Some(k) <= input.shape().last());
        Ok::<_, Error>(sort::top_k(
            input.clone(),
            k.ok_or_else(|| Error::input(format!("@{target} has no valid k")))?,
        ))
    };
    let results = match (target, &operands[..]) {
        ("shape_assertion", [holds, sizes @ ..]) => assert_shapes(call, holds, sizes).map(|()| Vec::new())?,
        ("mhlo.erf", [x]) => vec![elementwise::unary(UnaryKind::Erf, x.clone(), machine.kernels)?],
        ("mhlo.tan", [x]) => vec![elementwise::unary(UnaryKind::Tan, x.clone(), machine.kernels)?],
        ("mhlo.topk" | "TopK", [x]) => top_k(x, declared(0).and_then(|ty| ty.dims().last()?.constant()))?,
        ("stablehlo.dynamic_top_k", [x, k]) => top_k(x, integers(k).first().copied())?,
        ("stablehlo.dynamic_reduce_window", [data @ .., _, _, _, _, _]) => {
            dynamic_reduce_window(machine, call, data, &operands[data.len()..])?
        }
        ("stablehlo.dynamic_rng_bit_generator", [state, shape]) => {
            let ty = declared(1).ok_or_else(unknown)?.with_dims(integers(shape).into_iter().map(Into::into));
            random::generate(call.extra.read::<RngAlgorithm>("rng_algorithm")?, state, &Spec::of(&ty)?)?
        }
        _ => return Err(unknown()),
    };
    Ok(results.into_iter().map(Datum::Array).collect())
}

fn assert_shapes(call: &CustomCall, holds: &Array, sizes: &[Array]) -> Result<()> {
    if !integers(holds).contains(&0) {
        return Ok(());
    }
    let message = call.extra.get("error_message").and_then(Attr::as_str).unwrap_or("a shape assertion fails");
    let fill = |message: String, (index, size): (usize, &Array)| {
        message.replace(&format!("{{{index}}}"), &integers(size).first().unwrap_or(&0).to_string())
    };
    Err(Error::usage(sizes.iter().enumerate().fold(message.to_owned(), fill)))
}

fn dynamic_reduce_window(
    machine: &mut Machine,
    call: &CustomCall,
    data: &[Array],
    window: &[Array],
) -> Result<Vec<Array>> {
    let mut attrs = Attrs::default();
    let names = ["window_dimensions", "window_strides", "base_dilations", "window_dilations", "padding"];
    for (name, values) in names.into_iter().zip(window) {
        attrs.push(name, Attr::List(integers(values).into_iter().map(Attr::Int).collect()));
    }
    let op = ReduceWindow { window_dimensions: attrs.read(names[0])?, slides: attrs.read("slides")? };
    let callees: Vec<std::sync::Arc<str>> = call.extra.read("called_computations")?;
    let reducer = callees.first().and_then(|name| machine.view.function(name));
    let reducer =
        machine.view.region(reducer.ok_or_else(|| Error::input("a dynamic window has no reducer"))?.region);
    let types: Vec<Type> = data.iter().map(|operand| array_type(operand).into()).collect();
    Op::from(op.clone()).retyped(&types, &[reducer], &[])?;
    reduce::reduce_window(machine, &mut Body::new(reducer, Vec::new()), &op, data.to_vec())
}
