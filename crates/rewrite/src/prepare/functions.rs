//! Rules on the list of functions and their signatures.

use super::calls::leaf_types;
use super::names_input;
use super::rebuild::replace_function;
use super::source_check::each_op;
use crate::Settings;
use crate::prelude::*;
use stepdown_ir::{Builder, Error, Function};

/// For before inlining, which removes the tuples that these leave.
pub const EARLY_RULES: &[Rule] =
    &[function_rule!(flatten_signature, Exact, "A tuple among the inputs or outputs becomes its elements.")];

pub const RULES: &[Rule] =
    &[function_rule!(bind_weights, Exact, "An input that the user gives a value for becomes a constant.")];

/// For when nothing needs a function any more.
pub const LATE_RULES: &[Rule] =
    &[function_rule!(remove_unused_functions, Exact, "A private function that nothing calls can go.")];

fn remove_unused_functions(graph: View, _: &Function, _: &Settings) -> Outcome {
    let entries = graph.entries();
    let mut has_calls = false;
    entries.iter().for_each(|entry| {
        each_op(graph.region(entry.region), &mut |node| has_calls |= node.callee().is_some())
    });
    (!has_calls && graph.functions().count() > entries.len()).matched()?;
    let mut builder = Builder::for_functions(graph);
    for function in
        graph.functions().filter(|function| !entries.iter().any(|entry| entry.name == function.name))
    {
        builder.remove_function(function.name.clone());
    }
    Ok(builder.finish())
}

fn bind_weights(graph: View, function: &Function, settings: &Settings) -> Outcome {
    let region = graph.region(function.region);
    let types = region.param_types();
    let given = |index| settings.weights.iter().find(|(name, _)| names_input(function, index, name));
    let free: Vec<usize> = (0..types.len()).filter(|&index| given(index).is_none()).collect();
    (free.len() < types.len()).matched()?;

    let mut bound = function.clone();
    // The inputs that remain keep the names that the user knows them by.
    let name = |&index: &usize| {
        function.input_names.get(index).cloned().flatten().or(Some(format!("input_{index}").into()))
    };
    bound.input_names = free.iter().map(name).collect();
    bound.input_attrs =
        free.iter().map(|&index| function.input_attrs.get(index).cloned().unwrap_or_default()).collect();
    let params: Vec<Type> = free.iter().map(|&index| types[index].clone()).collect();
    replace_function(graph, bound, &params, |builder, params| {
        let mut params = params.iter().copied();
        let mut arguments = Vec::new();
        for (index, ty) in types.iter().enumerate() {
            let Some((name, weight)) = given(index) else {
                arguments.extend(params.next());
                continue;
            };
            if ty.meet(&weight.ty().into()).is_none() {
                return Err(Error::usage(format!(
                    "the weight for `{name}` is {}, but that input is {ty}",
                    weight.ty()
                ))
                .into());
            }
            arguments.extend(builder.add(Constant { value: weight.clone() }, &[], &[], &[])?);
        }
        Ok(builder.inline(region, &arguments)?)
    })
}

fn flatten_signature(graph: View, function: &Function, _: &Settings) -> Outcome {
    fn pack(
        builder: &mut Builder,
        ty: &Type,
        leaves: &mut dyn Iterator<Item = Value>,
    ) -> Result<Value, Skip> {
        let Type::Tuple(parts) = ty else { return leaves.next().matched() };
        let parts = parts.iter().map(|part| pack(builder, part, leaves)).collect::<Result<Vec<_>, _>>()?;
        Ok(builder.add(Tuple, &parts, &[], &[])?[0])
    }
    fn unpack(builder: &mut Builder, value: Value, leaves: &mut Vec<Value>) -> Result<(), Skip> {
        let Type::Tuple(parts) = builder.full_type(value).clone() else {
            leaves.push(value);
            return Ok(());
        };
        (0..parts.len()).try_for_each(|index| {
            let part = builder.add(GetTupleElement { index }, &[value], &[], &[])?[0];
            unpack(builder, part, leaves)
        })
    }

    let region = graph.region(function.region);
    let inputs = region.param_types();
    let outputs: Vec<Type> = region.result_types();
    inputs.iter().chain(&outputs).any(|ty| matches!(ty, Type::Tuple(_))).matched()?;

    let names = |types: &[Type], names: &[Option<std::sync::Arc<str>>]| {
        let each = |(index, ty): (usize, &Type)| match ty {
            Type::Tuple(parts) => vec![None; leaf_types(parts).len()],
            _ => vec![names.get(index).cloned().flatten()],
        };
        types.iter().enumerate().flat_map(each).collect::<Vec<_>>()
    };
    let params = leaf_types(&inputs);
    let flat = Function {
        input_names: names(&inputs, &function.input_names),
        output_names: names(&outputs, &function.output_names),
        input_attrs: vec![Default::default(); params.len()],
        ..function.clone()
    };
    replace_function(graph, flat, &params, |builder, params| {
        let mut params = params.iter().copied();
        let arguments =
            inputs.iter().map(|ty| pack(builder, ty, &mut params)).collect::<Result<Vec<_>, _>>()?;
        let mut leaves = Vec::new();
        builder
            .inline(region, &arguments)?
            .into_iter()
            .try_for_each(|result| unpack(builder, result, &mut leaves))?;
        Ok(leaves)
    })
}
