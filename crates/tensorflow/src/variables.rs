//! The values of variables, found by following what the model does to restore them.

use crate::checkpoint::Checkpoint;
use crate::nodes::{Edge, Library, Scope};
use crate::proto::{attribute, tensor};
use rustc_hash::{FxHashMap, FxHashSet};
use stepdown_ir::{Result, Siblings, Weight};

pub struct Variables<'a> {
    /// For each variable, by its node in the graph, its name in the checkpoint.
    keys: FxHashMap<usize, String>,
    siblings: Siblings<'a>,
    /// Opened only if a signature reads a variable.
    checkpoint: Option<Checkpoint<'a>>,
}

impl<'a> Variables<'a> {
    /// `restore` is the node that restores them all.
    pub fn find(
        graph: &Scope,
        library: &Library,
        restore: Option<usize>,
        siblings: Siblings<'a>,
    ) -> Result<Self> {
        let (mut keys, mut followed) = (FxHashMap::default(), FxHashSet::default());
        // A scope, the nodes to run in it, and for a function, the node of the graph that each argument is.
        let mut pending = vec![(graph, Vec::from_iter(restore), None::<Vec<Option<usize>>>)];
        while let Some((scope, roots, arguments)) = pending.pop() {
            let in_graph = |edge| match (edge, &arguments) {
                (Edge::Result(node, _), None) => Some(node),
                (Edge::Argument(index), Some(arguments)) => *arguments.get(index)?,
                _ => None,
            };
            // For each `RestoreV2` and each identity of one, the name of what it gives.
            let mut restored = FxHashMap::<Edge, String>::default();
            for index in scope.order(roots, |_| false)? {
                let node = &scope.nodes[index];
                match (&*node.op, &node.inputs[..]) {
                    ("RestoreV2", &[_, names, ..]) => {
                        restored.extend(
                            (0..).map(|result| Edge::Result(index, result)).zip(strings(scope, names)?),
                        );
                    }
                    ("Identity", [input]) => {
                        restored.extend(restored.get(input).map(|key| (Edge::Result(index, 0), key.clone())))
                    }
                    ("Assign" | "AssignVariableOp", &[variable, value]) => {
                        keys.extend(in_graph(variable).zip(restored.get(&value).cloned()))
                    }
                    _ => {
                        let callee = library.callee(node, &node.attributes()?)?;
                        if let Some(callee) =
                            callee.filter(|&callee| followed.insert(std::ptr::from_ref(callee)))
                        {
                            let given = node.inputs.iter().map(|&edge| in_graph(edge)).collect();
                            pending.push((callee, (0..callee.nodes.len()).collect(), Some(given)));
                        }
                    }
                }
            }
        }
        Ok(Variables { keys, siblings, checkpoint: None })
    }

    /// None if the model does not restore this node of its graph.
    pub fn value(&mut self, node: usize) -> Result<Option<Weight>> {
        let Some(key) = self.keys.get(&node) else { return Ok(None) };
        match &mut self.checkpoint {
            Some(checkpoint) => checkpoint.weight(key),
            unopened => unopened.insert(Checkpoint::open(self.siblings)?).weight(key),
        }
    }
}

/// The elements of a constant of strings.
fn strings(scope: &Scope, edge: Edge) -> Result<Vec<String>> {
    let Some(constant) = scope.producer(edge) else { return Ok(Vec::new()) };
    let data =
        constant.attributes()?.get("value").map(|value| value.message(attribute::TENSOR)).transpose()?;
    Ok(data.flatten().map(|data| data.texts(tensor::TEXTS)).transpose()?.unwrap_or_default())
}
