//! The ops that stand in a conversion's way, grouped where they touch, and the cuts that leave them out.

use super::flat::Flat;
use petgraph::unionfind::UnionFind;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use stepdown_ir::{Error, ErrorKind, Graph, Node, Op, OpId, Type};
use stepdown_rewrite::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Builtin,
    StablehloBuiltin,
    /// Rules know it, but it comes after an op that is refused.
    Waiting,
    /// Only TensorFlow's own kernel runs it, as a Flex op.
    Flex,
    /// It would take a kernel that the app supplies.
    Custom,
    Impossible,
}

#[derive(Clone, Debug, Serialize)]
pub struct Cluster {
    /// The worst among its ops.
    pub class: Class,
    /// The names of the source's ops in it, in order.
    pub operators: Vec<String>,
    /// The ops at fault, after the last step.
    pub ops: Vec<OpId>,
    /// Indices into the error's diagnostics.
    pub reasons: BTreeSet<usize>,
    /// The tensors that go in, without constants, and those that come out.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Partition {
    /// How many ops of each class there are after the last step.
    pub classes: BTreeMap<Class, usize>,
    pub clusters: Vec<Cluster>,
    /// For `--to`: where the part ends that comes before all clusters. Empty if there is none.
    pub to: Vec<String>,
    /// For `--from`: where the part begins that comes after them all.
    pub from: Vec<String>,
}

fn class_of(node: Node, is_refused: bool) -> Class {
    let is_host =
        ["Host", "PyFunc", "Spmd", "Reduce", "Replica"].iter().any(|part| node.name().contains(part));
    match (node.op, Dialect::of(node.op)) {
        (op, _) if !is_refused && op.name().starts_with("tfl.stablehlo") => Class::StablehloBuiltin,
        (op, _) if !is_refused && op.name().starts_with("tfl.") => Class::Builtin,
        _ if !is_refused => Class::Waiting,
        (_, Some((Dialect::TensorFlow, _))) if !is_host => Class::Flex,
        (Op::CustomCall(_), _) | (_, Some((Dialect::Onnx, _))) => Class::Custom,
        _ => Class::Impossible,
    }
}

impl Partition {
    /// Of the first function that `error` refuses ops of.
    pub fn of(graph: &Graph, error: &Error) -> Option<Partition> {
        (error.kind == ErrorKind::Unsupported).then_some(())?;
        let refused: BTreeMap<OpId, usize> = error
            .diagnostics
            .iter()
            .zip(0..)
            .flat_map(|(diagnostic, index)| diagnostic.ops.iter().map(move |&op| (op, index)))
            .collect();
        let (flat, sources) = graph.source().entries().into_iter().find_map(|function| {
            let flat = Flat::of(graph.source(), function);
            let sources: Vec<(OpId, usize)> =
                refused.keys().filter_map(|&op| Some((op, flat.source_of(op)?))).collect();
            (!sources.is_empty()).then_some((flat, sources))
        })?;
        let mut classes = BTreeMap::new();
        for node in graph.head().nodes().filter(|node| node.is_counted()) {
            *classes.entry(class_of(node, refused.contains_key(&node.id))).or_default() += 1;
        }

        let mut is_blocked = vec![false; flat.ops.len()];
        sources.iter().for_each(|&(_, source)| is_blocked[source] = true);
        let groups = groups(&flat, &mut is_blocked);
        let mut clusters = BTreeMap::new();
        for (op, source) in sources {
            let class = class_of(graph.head().node(op), true);
            let (operators, ops, reasons, inputs, outputs) = Default::default();
            let cluster = clusters.entry(groups[source]).or_insert(Cluster {
                class,
                operators,
                ops,
                reasons,
                inputs,
                outputs,
            });
            cluster.class = cluster.class.max(class);
            cluster.ops.push(op);
            cluster.reasons.insert(refused[&op]);
        }
        describe(&flat, &groups, &mut clusters);
        let (to, from) = cuts(&flat, is_blocked);
        Some(Partition { classes, clusters: clusters.into_values().collect(), to, from })
    }
}

fn has_numbers(flat: &Flat, tensor: usize) -> bool {
    let ty = flat.view.full_type(flat.tensors[tensor].value);
    ty.elem().is_some()
        || matches!(ty, Type::Opaque(text) if matches!(&**text, "tensor<*>" | "tensor<*x!tf_type.unknown>"))
}

/// For each op, a number that it shares with those of its cluster. Ops that only hand strings on are blocked too.
fn groups(flat: &Flat, is_blocked: &mut [bool]) -> Vec<usize> {
    let mut sets = UnionFind::new(flat.ops.len());
    for (index, op) in flat.ops.iter().enumerate() {
        let blocked = |input: usize, is_blocked: &[bool]| {
            flat.tensors[input].op.filter(|&producer| is_blocked[producer])
        };
        is_blocked[index] |=
            op.inputs.iter().any(|&input| blocked(input, is_blocked).is_some() && !has_numbers(flat, input));
        for producer in
            op.inputs.iter().filter_map(|&input| blocked(input, is_blocked)).filter(|_| is_blocked[index])
        {
            sets.union(producer, index);
        }
    }
    sets.into_labeling()
}

fn names(flat: &Flat, tensors: impl IntoIterator<Item = usize>) -> Vec<String> {
    BTreeSet::from_iter(tensors).into_iter().map(|tensor| flat.tensors[tensor].name.clone()).collect()
}

/// Each read of a tensor, with the op that reads it; None for an output.
fn reads<'f>(flat: &'f Flat) -> impl Iterator<Item = (usize, Option<usize>)> + 'f {
    let by_ops = flat
        .ops
        .iter()
        .zip(0..)
        .flat_map(|(op, index)| op.inputs.iter().map(move |&input| (input, Some(index))));
    by_ops.chain(flat.outputs.iter().map(|&output| (output, None)))
}

fn describe(flat: &Flat, groups: &[usize], clusters: &mut BTreeMap<usize, Cluster>) {
    let varies = flat.computed_from(|tensor| flat.tensors[tensor].op.is_none(), false);
    let mut edges = BTreeMap::<Option<usize>, [Vec<usize>; 2]>::new();
    for (tensor, reader) in reads(flat) {
        let [from, to] = [flat.tensors[tensor].op, reader].map(|op| op.map(|op| groups[op]));
        if from != to {
            edges.entry(to).or_default()[0].extend(varies[tensor].then_some(tensor));
            edges.entry(from).or_default()[1].push(tensor);
        }
    }
    for (op, group) in flat.ops.iter().zip(groups) {
        clusters.get_mut(group).into_iter().for_each(|cluster| cluster.operators.push(op.node.name().into()));
    }
    for (&group, cluster) in clusters {
        [cluster.inputs, cluster.outputs] =
            edges.remove(&Some(group)).unwrap_or_default().map(|tensors| names(flat, tensors));
    }
}

/// The tensors at which the part before all blocked ops ends, and those at which the part after them begins.
fn cuts(flat: &Flat, is_blocked: Vec<bool>) -> (Vec<String>, Vec<String>) {
    let producer = |tensor: usize| flat.tensors[tensor].op;
    let varies = flat.computed_from(|tensor| producer(tensor).is_none(), false);
    let is_after = flat.computed_from(|tensor| producer(tensor).is_some_and(|op| is_blocked[op]), false);
    let is_lost = |op: usize| is_blocked[op] || flat.ops[op].inputs.iter().any(|&input| is_after[input]);
    let ends = reads(flat).filter(|&(tensor, reader)| {
        varies[tensor]
            && !is_after[tensor]
            && producer(tensor).is_some()
            && has_numbers(flat, tensor)
            && reader.is_none_or(is_lost)
    });
    let to = names(flat, ends.map(|(tensor, _)| tensor));

    let mut is_before = is_blocked.clone();
    flat.add_needed(&mut is_before, |_| false);
    let crosses = |&(tensor, reader): &(usize, Option<usize>)| {
        is_after[tensor]
            && producer(tensor).is_some_and(|op| is_before[op])
            && reader.is_none_or(|op| !is_before[op])
    };
    let starts: Vec<_> = reads(flat).filter(crosses).collect();
    let computes = |op: usize| !flat.ops[op].node.name().contains("Identity");
    let is_useful = starts.iter().any(|&(_, reader)| reader.is_some_and(computes))
        && starts.iter().all(|&(tensor, _)| has_numbers(flat, tensor));
    (to, names(flat, starts.into_iter().map(|(tensor, _)| tensor).filter(|_| is_useful)))
}
