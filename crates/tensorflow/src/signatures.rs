//! What a model takes and gives: a SavedModel says so, and for a GraphDef it is worked out.

use crate::import::Signature;
use crate::nodes::{Edge, Library, Node, Scope, entries};
use crate::proto::{attribute, meta, signature};
use crate::tensors::{dims_of, elem_name, type_of};
use stepdown_ir::ops::changes_tf_variable;
use stepdown_ir::{Error, Result, Sorting, Type};
use stepdown_protobuf::Message;

/// Sorts `input_2` before `input_10`.
fn natural(name: &str) -> (String, usize, String) {
    (name.trim_end_matches(|c: char| c.is_ascii_digit()).into(), name.len(), name.into())
}

pub fn of_saved_model(message: &Message, graph: &mut Scope, library: &Library) -> Result<Vec<Signature>> {
    let mut signatures = Vec::new();
    for (key, definition) in
        entries(message, meta::SIGNATURES)?.into_iter().filter(|(key, _)| !key.starts_with("__"))
    {
        let mut ports = |field| {
            let mut ports = Vec::new();
            for (name, port) in entries(&definition, field)? {
                let edge = graph.read_edge(&port.text(signature::NAME)?).ok_or_else(|| {
                    let error = port.invalid(format!(
                        "`{name}` of the signature `{key}` is not a plain tensor of the graph"
                    ));
                    error.help("export a function that takes and gives dense tensors")
                })?;
                graph.mark_used(edge);
                let elem = elem_name(port.number(signature::ELEM).unwrap_or(0));
                ports.push((name, edge, type_of(elem, dims_of(port.message(signature::SHAPE)?)?)));
            }
            ports.order_by_key(|(name, ..)| natural(name));
            Ok::<_, Error>(ports)
        };
        let inputs = ports(signature::INPUTS)?;
        let outputs = ports(signature::OUTPUTS)?.into_iter().map(|(name, edge, _)| (name, edge)).collect();
        signatures.push(Signature { key, inputs, outputs, spare: Vec::new() });
    }
    if signatures.is_empty() {
        let help = "save it with `tf.saved_model.save(model, path, signatures=...)`, or with Keras's `model.export(path)`";
        return Err(Error::input("the SavedModel has no signature").help(help));
    }
    signatures.order_by(|a, b| a.key.cmp(&b.key));
    // Keras saves its one function under two names.
    if let [first, second] = &signatures[..]
        && (&*first.key, &*second.key) == ("serve", "serving_default")
    {
        let endpoint = Endpoint::of(first, graph, library)?;
        if endpoint.is_some() && endpoint == Endpoint::of(second, graph, library)? {
            signatures.remove(0);
        }
    }
    Ok(signatures)
}

/// What a signature comes down to, if it only wraps one function.
#[derive(PartialEq)]
struct Endpoint<'s> {
    /// Stands for the function.
    offset: Option<u64>,
    inputs: Vec<(&'s str, &'s Type)>,
    outputs: Vec<&'s str>,
}

impl<'s> Endpoint<'s> {
    fn of(signature: &'s Signature, graph: &Scope, library: &Library) -> Result<Option<Endpoint<'s>>> {
        let callee =
            |node: Option<&Node>| node.map_or(Ok(None), |node| library.callee(node, &node.attributes()?));
        let Some(wrapper) = callee(signature.outputs.first().and_then(|&(_, edge)| graph.producer(edge)))?
        else {
            return Ok(None);
        };
        let working: Vec<&Node> =
            wrapper.nodes.iter().filter(|node| !matches!(&*node.op, "Identity" | "NoOp")).collect();
        Ok(callee(working.first().copied().filter(|_| working.len() == 1))?.map(|function| Endpoint {
            offset: function.nodes.first().map(|node| node.message.offset),
            inputs: signature.inputs.iter().map(|(name, _, ty)| (&**name, ty)).collect(),
            outputs: signature.outputs.iter().map(|(name, _)| &**name).collect(),
        }))
    }
}

/// Freezing leaves some where a loop took a variable, which nobody is meant to feed.
fn is_placeholder(node: &Node) -> bool {
    matches!(&*node.op, "Placeholder" | "PlaceholderV2")
        && !node.name.starts_with("unused_control_flow_input")
}

fn placeholder_type(node: &Node) -> Result<Type> {
    let attributes = node.attributes()?;
    let elem = elem_name(attributes.get("dtype").and_then(|elem| elem.number(attribute::ELEM)).unwrap_or(0));
    Ok(match attributes.shape()? {
        None => node.result_types(&attributes, 1)?.swap_remove(0),
        dims => type_of(elem, dims),
    })
}

/// Freezing a function puts one of these on each of its results.
fn is_generated_result(node: &Node) -> bool {
    node.op == "Identity" && matches!(&*natural(&node.name).0, "Identity" | "Identity_")
}

/// The inputs are the placeholders, and the outputs what is computed from them and not read again.
pub fn of_graph(graph: &mut Scope) -> Result<Signature> {
    let all: Vec<usize> = (0..graph.nodes.len()).collect();
    // Whether a node is computed from the inputs, and whether it trains or saves the model.
    let mut traits = vec![(false, false); all.len()];
    for index in graph.order(all.clone(), |_| false)? {
        let node = &graph.nodes[index];
        let own = (
            is_placeholder(node),
            changes_tf_variable(&node.op) || node.op.contains("Save") || node.op.contains("Summary"),
        );
        let inputs = node.inputs.iter().filter_map(|&edge| graph.index_of(edge));
        let (is_computed, trains) =
            inputs.fold(own, |(a, b), input| (a || traits[input].0, b || traits[input].1));
        traits[index] = (is_computed, trains || node.controls.iter().any(|&first| traits[first].1));
    }
    let is_plumbing = |node: &Node| {
        let source = node.inputs.first().and_then(|&edge| graph.producer(edge));
        node.op.contains("Switch")
            || node.op == "Identity" && source.is_some_and(|source| source.op.contains("Switch"))
    };
    let is_end = |&index: &usize| {
        let node = &graph.nodes[index];
        // An output may be a constant, which then has an identity to name it.
        let is_named = node.op == "Identity" && !node.name.contains('/');
        let is_result =
            (traits[index].0 || is_named) && !node.is_awaited && !is_placeholder(node) && !is_plumbing(node);
        node.used == 0 && node.result_count() > 0 && (is_result || is_generated_result(node))
    };
    let mut ends: Vec<usize> = all.iter().copied().filter(is_end).collect();
    let preferences: [&dyn Fn(usize) -> bool; 3] =
        [&|index| is_generated_result(&graph.nodes[index]), &|index| !traits[index].1, &|index| {
            !matches!(&*graph.nodes[index].op, "Exit" | "Merge")
        }];
    for is_preferred in preferences {
        if ends.iter().any(|&index| is_preferred(index)) {
            ends.retain(|&index| is_preferred(index));
        }
    }
    if ends.is_empty() {
        let error = Error::input("the graph computes nothing from a placeholder");
        return Err(error.help("a frozen graph has a `Placeholder` for each input"));
    }
    if ends.iter().all(|&index| is_generated_result(&graph.nodes[index])) {
        ends.order_by_key(|&index| natural(&graph.nodes[index].name));
    }

    let mut outputs = Vec::new();
    for index in ends {
        let node = &graph.nodes[index];
        let source = node.inputs.first().and_then(|&edge| graph.producer(edge));
        let named = source.filter(|source| {
            is_generated_result(node) && source.op == "Identity" && !source.name.contains('/')
        });
        let name = |result| {
            if result == 0 { named.unwrap_or(node).name.clone() } else { format!("{}:{result}", node.name) }
        };
        outputs.extend((0..node.result_count()).map(|result| (name(result), Edge::Result(index, result))));
    }
    outputs.iter().for_each(|&(_, edge)| graph.mark_used(edge));
    let input = |&index: &usize| {
        Ok((graph.nodes[index].name.clone(), Edge::Result(index, 0), placeholder_type(&graph.nodes[index])?))
    };
    let inputs =
        all.iter().filter(|&&index| is_placeholder(&graph.nodes[index])).map(input).collect::<Result<_>>()?;
    let spare = all
        .into_iter()
        .filter(|&index| traits[index] == (true, false) && graph.nodes[index].used > 0)
        .collect();
    Ok(Signature { key: "serving_default".into(), inputs, outputs, spare })
}
