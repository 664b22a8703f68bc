//! The nodes of a graph or of a function, with their edges resolved.

use crate::proto::{attribute, entry, function, node};
use crate::tensors::{dims_of, elem_name, type_of};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use stepdown_ir::{Dim, Result, Type};
use stepdown_protobuf::Message;

/// The names and element types of the results of an op, unless it has one result or one list of them,
/// typed by `Tout`, `dtype` or `T`. A type is `ATTRIBUTE`, `TYPE` or `ATTRIBUTE|DEFAULT`.
fn listed_results(op: &str) -> Option<&'static [(&'static str, &'static str)]> {
    static TABLE: LazyLock<FxHashMap<&str, Vec<(&str, &str)>>> = LazyLock::new(|| {
        let rows = include_str!("results.txt").lines().filter_map(|line| line.split_once(':'));
        rows.map(|(op, results)| (op, results.split(' ').filter_map(|each| each.split_once('=')).collect()))
            .collect()
    });
    TABLE.get(op).map(Vec::as_slice)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edge {
    /// A node, and which of its results.
    Result(usize, usize),
    Argument(usize),
}

pub struct Node<'r> {
    pub name: String,
    pub op: String,
    pub inputs: Vec<Edge>,
    /// The nodes that must run first.
    pub controls: Vec<usize>,
    /// One more than the last result that something reads.
    pub used: usize,
    /// Whether it is among the controls of another.
    pub is_awaited: bool,
    pub message: Message<'r>,
}

pub struct Scope<'r> {
    pub nodes: Vec<Node<'r>>,
    /// A function's arguments are here too, and a node's name means its first result.
    names: FxHashMap<String, Edge>,
    /// Whether it has the loops and conditionals of TensorFlow 1, which only control edges make sense of.
    pub has_switches: bool,
    /// Of a function: the element type of each argument, what it returns, and the nodes it runs for their effect.
    pub arguments: Vec<&'static str>,
    pub returns: Vec<Edge>,
    pub effects: Vec<usize>,
}

/// The entries of a map from strings to messages.
pub fn entries<'r>(message: &Message<'r>, field: u64) -> Result<Vec<(String, Message<'r>)>> {
    let mut entries = Vec::new();
    for each in message.messages(field) {
        let each = each?;
        let key = each.text(entry::KEY)?;
        entries.extend(each.message(entry::VALUE)?.map(|value| (key, value)));
    }
    Ok(entries)
}

pub struct Attributes<'r>(pub Vec<(String, Message<'r>)>);

impl<'r> Attributes<'r> {
    pub fn get(&self, name: &str) -> Option<&Message<'r>> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// The element types that an attribute lists, or the one it is.
    fn elems(&self, name: &str) -> Option<Vec<u64>> {
        let value = self.get(name)?;
        value.message(attribute::LIST).ok()?.as_ref().unwrap_or(value).numbers(attribute::ELEM, 0).ok()
    }

    pub fn shape(&self) -> Result<Option<Vec<Dim>>> {
        dims_of(self.get("shape").map(|shape| shape.message(attribute::SHAPE)).transpose()?.flatten())
    }
}

impl<'r> Node<'r> {
    pub fn attributes(&self) -> Result<Attributes<'r>> {
        entries(&self.message, node::ATTRIBUTES).map(Attributes)
    }

    /// How many results it has, as far as its op shows.
    pub fn result_count(&self) -> usize {
        listed_results(&self.op).map_or(1, <[_]>::len).max(self.used)
    }

    /// As far as the file says, and at least `least` of them. An op that nothing is known of or read from has
    /// none, and so is kept for its effect.
    pub fn result_types(&self, attributes: &Attributes, least: usize) -> Result<Vec<Type>> {
        let list =
            attributes.get("_output_shapes").map(|shapes| shapes.message(attribute::LIST)).transpose()?;
        let mut shapes = Vec::new();
        for shape in list.iter().flatten().flat_map(|list| list.messages(attribute::SHAPE)) {
            shapes.push(dims_of(Some(shape?))?);
        }
        let listed = listed_results(&self.op).unwrap_or_default();
        let elem = |index: usize| {
            let from = |name| {
                attributes.elems(name).and_then(|all| all.get(index).or(all.last()).copied()).map(elem_name)
            };
            match listed.get(index).or(listed.last()) {
                Some(&(_, ty)) => ty.split('|').next().and_then(from).or(ty.rsplit('|').next()),
                None => ["Tout", "dtype", "T"].into_iter().find_map(from),
            }
        };
        let ty =
            |index: usize| type_of(elem(index).unwrap_or(elem_name(0)), shapes.get(index).cloned().flatten());
        Ok((0..least.max(self.used).max(listed.len()).max(shapes.len())).map(ty).collect())
    }
}

impl<'r> Scope<'r> {
    /// The nodes in `field` of `message`, which may read `arguments`.
    pub fn read(
        message: &Message<'r>,
        field: u64,
        arguments: Vec<(String, &'static str)>,
    ) -> Result<Scope<'r>> {
        let (nodes, names, has_switches, returns, effects) = Default::default();
        let (argument_names, arguments): (Vec<String>, _) = arguments.into_iter().unzip();
        let mut scope = Scope { nodes, names, has_switches, arguments, returns, effects };
        scope.names.extend(argument_names.into_iter().zip((0..).map(Edge::Argument)));
        for message in message.messages(field) {
            let message = message?;
            let (name, op) = (message.text(node::NAME)?, message.text(node::OP)?);
            if scope.names.insert(name.clone(), Edge::Result(scope.nodes.len(), 0)).is_some() {
                return Err(message.invalid(format!("two nodes are called `{name}`")));
            }
            scope.has_switches |= op.contains("Switch");
            let (inputs, controls) = Default::default();
            scope.nodes.push(Node { name, op, inputs, controls, used: 0, is_awaited: false, message });
        }
        for index in 0..scope.nodes.len() {
            for input in scope.nodes[index].message.texts(node::INPUTS)? {
                let edge = scope.read_edge(input.trim_start_matches('^')).ok_or_else(|| {
                    let user = &scope.nodes[index];
                    user.message.invalid(format!("`{}` reads `{input}`, which nothing defines", user.name))
                })?;
                match (edge, input.starts_with('^')) {
                    (Edge::Result(first, _), true) => {
                        scope.nodes[first].is_awaited = true;
                        scope.nodes[index].controls.push(first);
                    }
                    (Edge::Argument(_), true) => {}
                    _ => {
                        scope.mark_used(edge);
                        scope.nodes[index].inputs.push(edge);
                    }
                }
            }
        }
        Ok(scope)
    }

    pub fn of_function(message: &Message<'r>) -> Result<Scope<'r>> {
        let head = message
            .message(function::SIGNATURE)?
            .ok_or_else(|| message.invalid("a function has no signature"))?;
        let ports = |field| {
            let port = |port: Message| {
                Ok((port.text(function::NAME)?, elem_name(port.number(function::ELEM).unwrap_or(0))))
            };
            head.messages(field).map(|each| port(each?)).collect::<Result<Vec<_>>>()
        };
        let pairs = |field| {
            let pair = |pair: Message| Ok((pair.text(entry::KEY)?, pair.text(entry::VALUE)?));
            message
                .messages(field)
                .map(|each| pair(each?))
                .collect::<Result<std::collections::BTreeMap<_, _>>>()
        };
        let (mut scope, returns) =
            (Scope::read(message, function::NODES, ports(function::INPUTS)?)?, pairs(function::RETURNS)?);
        for (name, _) in ports(function::OUTPUTS)? {
            let edge = returns.get(&name).and_then(|tensor| scope.read_edge(tensor));
            let edge =
                edge.ok_or_else(|| message.invalid(format!("nothing defines a function's result `{name}`")))?;
            scope.mark_used(edge);
            scope.returns.push(edge);
        }
        scope.effects = pairs(function::EFFECTS)?
            .values()
            .filter_map(|name| scope.index_of(scope.read_edge(name)?))
            .collect();
        Ok(scope)
    }

    pub fn mark_used(&mut self, edge: Edge) {
        if let Edge::Result(node, index) = edge {
            self.nodes[node].used = self.nodes[node].used.max(index + 1);
        }
    }

    pub fn index_of(&self, edge: Edge) -> Option<usize> {
        if let Edge::Result(node, _) = edge { Some(node) } else { None }
    }

    pub fn producer(&self, edge: Edge) -> Option<&Node<'r>> {
        self.index_of(edge).map(|index| &self.nodes[index])
    }

    /// `node`, `node:1`, or in a function, `node:result:1`.
    pub fn read_edge(&self, text: &str) -> Option<Edge> {
        /// No op has more results, and a file must not make us invent them.
        const MAX_RESULTS: usize = 1 << 16;
        let mut parts = text.split(':');
        let (named, mut index) = (*self.names.get(parts.next()?)?, 0usize);
        let Edge::Result(node, _) = named else { return Some(named) };
        for part in parts {
            let listed = || listed_results(&self.nodes[node].op)?.iter().position(|(name, _)| *name == part);
            index = index.saturating_add(part.parse().ok().or_else(listed).unwrap_or(0));
        }
        (index < MAX_RESULTS).then_some(Edge::Result(node, index))
    }

    /// The nodes that `roots` need, each after those it reads or waits for. The edges that close a loop, which
    /// come from a `NextIteration`, are followed last. The search stops at nodes that are `given`.
    pub fn order(&self, roots: Vec<usize>, given: impl Fn(usize) -> bool) -> Result<Vec<usize>> {
        let (mut seen, mut done) = (vec![false; self.nodes.len()], vec![false; self.nodes.len()]);
        let (mut order, mut roots) = (Vec::new(), std::collections::VecDeque::from(roots));
        while let Some(root) = roots.pop_front() {
            let mut stack = vec![(root, false)];
            while let Some((index, is_ready)) = stack.pop() {
                let node = &self.nodes[index];
                if done[index] || given(index) {
                    continue;
                } else if is_ready {
                    done[index] = true;
                    order.push(index);
                    continue;
                } else if std::mem::replace(&mut seen[index], true) {
                    return Err(node.message.invalid(format!("`{}` depends on itself", node.name)));
                }
                stack.push((index, true));
                let inputs = node.inputs.iter().filter_map(|&edge| self.index_of(edge));
                for first in inputs.chain(node.controls.iter().copied()).rev() {
                    match self.nodes[first].op.ends_with("NextIteration") {
                        true => roots.push_back(first),
                        false => stack.push((first, false)),
                    }
                }
            }
        }
        Ok(order)
    }
}

/// The functions of a graph, each decoded when it is first asked for.
pub struct Library<'r>(FxHashMap<String, (Message<'r>, std::cell::OnceCell<Scope<'r>>)>);

impl<'r> Library<'r> {
    pub fn of(graph: &Message<'r>) -> Result<Library<'r>> {
        use crate::proto::graph;
        let mut functions = FxHashMap::default();
        for each in
            graph.message(graph::LIBRARY)?.iter().flat_map(|library| library.messages(graph::FUNCTIONS))
        {
            let each = each?;
            if let Some(head) = each.message(function::SIGNATURE)? {
                functions.insert(head.text(function::NAME)?, (each, Default::default()));
            }
        }
        Ok(Library(functions))
    }

    pub fn get(&self, name: &str) -> Result<Option<&Scope<'r>>> {
        let Some((message, decoded)) = self.0.get(name) else { return Ok(None) };
        if decoded.get().is_none() {
            _ = decoded.set(Scope::of_function(message)?);
        }
        Ok(decoded.get())
    }

    /// The function that an attribute, or an entry of a list, names.
    pub fn named_by(&self, reference: &Message) -> Result<&Scope<'r>> {
        let name = reference.text(function::NAME)?;
        self.get(&name)?.ok_or_else(|| reference.invalid(format!("the function `{name}` is not in the file")))
    }

    /// The function that `node` calls, if it is a call.
    pub fn callee(&self, node: &Node, attributes: &Attributes) -> Result<Option<&Scope<'r>>> {
        let reference = attributes
            .get("f")
            .filter(|_| matches!(&*node.op, "PartitionedCall" | "StatefulPartitionedCall"));
        match reference.map(|reference| reference.message(attribute::FUNCTION)).transpose()?.flatten() {
            Some(reference) => self.named_by(&reference).map(Some),
            None => self.get(&node.op),
        }
    }
}
