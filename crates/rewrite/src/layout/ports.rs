//! Inputs and outputs with their channels last, on request.

use super::passage::passage;
use super::shuffle::{Chain, Shuffle};
use crate::Settings;
use crate::prelude::*;
use crate::prepare::rebuild::replace_function;
use std::collections::BTreeSet;
use stepdown_ir::{Builder, Error, Function, channels_last_order};
use stepdown_tflite::port_names;

pub const RULES: &[Rule] = &[function_rule!(
    ports_to_channels_last,
    Exact,
    "On request, inputs and outputs have their second axis last, and need no transposes."
)];

/// Stands for every input and output that would otherwise be transposed so.
const AUTO: &str = "auto";
/// How many ops around an input or output are looked through.
const MAX_OPS: usize = 64;

/// Whether the model brings `port` to channels last, or from there, near its inputs or its outputs.
fn is_channels_first(graph: View, port: Value, is_input: bool) -> bool {
    let rank = graph.ty(port).rank();
    let spares = |chain: Chain| {
        let inward = if is_input { chain.shuffle } else { chain.shuffle.inverse() };
        let moved = Shuffle::identity(&inward.from).transpose(&channels_last_order(rank));
        let rest = moved.and_then(|moved| moved.inverse().then(&inward));
        rest.is_some_and(|rest| !rest.transposes() && rest.cost(false) < inward.cost(false))
    };
    let (mut pending, mut seen) = (vec![port], BTreeSet::new());
    while let Some(value) = pending.pop().filter(|_| seen.len() < MAX_OPS) {
        let neighbors =
            if is_input { graph.users(value) } else { graph.producer(value).into_iter().collect() };
        for node in neighbors.into_iter().filter(|node| seen.insert(node.id)) {
            if Chain::around(node).is_some_and(spares) {
                return true;
            } else if passage(node).is_some_and(|passage| passage.trailing == 0) {
                let onward: Vec<Value> = if is_input { vec![node.result()] } else { node.operands() };
                pending.extend(onward.into_iter().filter(|&value| graph.ty(value).rank() == rank));
            }
        }
    }
    false
}

fn transposed(builder: &mut Builder, value: Value, permutation: Axes) -> Result<Value, Skip> {
    Ok(builder.add(Transpose { permutation }, &[value], &[], &[])?[0])
}

/// The names of a function's inputs, then of its outputs: its own, and the one by position.
fn names(function: &Function) -> Vec<[String; 2]> {
    let of = |role: &'static str, given| {
        port_names(role, given)
            .into_iter()
            .enumerate()
            .map(move |(index, name)| [name, format!("{role}_{index}")])
    };
    of("input", &function.input_names).chain(of("output", &function.output_names)).collect()
}

fn ports_to_channels_last(graph: View, function: &Function, settings: &Settings) -> Outcome {
    let known: Vec<[String; 2]> = graph.entries().into_iter().flat_map(names).collect();
    if let Some(name) =
        settings.channels_last.iter().find(|&name| name != AUTO && !known.concat().contains(name))
    {
        let error = Error::usage(format!("the model has no input or output `{name}`"));
        return Err(error.help("name one as the model does, or as input_N or output_N").into());
    }
    let region = graph.region(function.region);
    let (inputs, own) = (region.params().len(), names(function));
    let mut chosen = Vec::new();
    for (index, (port, [name, numbered])) in
        region.params().iter().copied().chain(region.results()).zip(&own).enumerate()
    {
        let is_wanted = |wanted: &String| {
            wanted == name || wanted == numbered && own.iter().all(|[other, _]| other != wanted)
        };
        let is_image = graph.full_type(port).as_tensor().is_some_and(|ty| ty.rank() >= 3);
        let is_named = settings.channels_last.iter().any(is_wanted);
        if is_named && !is_image {
            return Err(Error::usage(format!(
                "`{name}` has fewer than 3 axes, so it has no channels to move"
            ))
            .into());
        }
        let is_auto = is_image && settings.channels_last.iter().any(|wanted| wanted == AUTO);
        chosen.push(is_named || is_auto && is_channels_first(graph, port, index < inputs));
    }
    chosen.contains(&true).matched()?;

    let moved = |(&param, &is_chosen): (&Value, &bool)| match graph.full_type(param).as_tensor() {
        Some(ty) if is_chosen => ty.with_dims(permuted(ty.dims(), &channels_last_order(ty.rank()))).into(),
        _ => graph.full_type(param).clone(),
    };
    let params: Vec<Type> = region.params().iter().zip(&chosen).map(moved).collect();
    let changed = Function { channels_last: chosen.clone(), ..function.clone() };
    replace_function(graph, changed, &params, |builder, params| {
        let turn = |builder: &mut Builder, values: &[Value], chosen: &[bool], order: fn(usize) -> Axes| {
            let each = |(&value, &is_chosen): (&Value, &bool)| match is_chosen {
                true => transposed(builder, value, order(builder.ty(value).rank())),
                false => Ok(value),
            };
            values.iter().zip(chosen).map(each).collect::<Result<Vec<_>, Skip>>()
        };
        let arguments = turn(builder, params, &chosen, |rank| sorting(&channels_last_order(rank)))?;
        let results = builder.inline(region, &arguments)?;
        turn(builder, &results, &chosen[inputs..], channels_last_order)
    })
}
