//! Copying a function op by op, for the rules that change types or the signature.

use crate::prelude::*;
use rustc_hash::FxHashMap;
use stepdown_ir::{Body, Builder, Function};

/// Decides what each op becomes.
pub trait Rewriter: Sized {
    /// Adds the successor of `node`, whose inputs have become `inputs`, and returns its results.
    fn op(&mut self, builder: &mut Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, Skip>;

    /// Rebuilds the ops of `region` here. `arguments` stand for its parameters, then its captures.
    fn ops(
        &mut self,
        builder: &mut Builder,
        region: Region,
        arguments: &[Value],
    ) -> Result<Vec<Value>, Skip> {
        let params = region.params().iter().chain(region.captured()).copied();
        let mut values: FxHashMap<Value, Value> = params.zip(arguments.iter().copied()).collect();
        for node in region.nodes().into_iter().filter(|node| node.id != region.terminator().id) {
            let inputs: Vec<Value> = node.inputs().map(|input| values[&input]).collect();
            builder.location = node.location().clone();
            let results = self.op(builder, node, &inputs).map_err(|skip| match skip {
                Skip::Failed(error) => Skip::Failed(node.blame(error)),
                other => other,
            })?;
            values.extend(node.results().zip(results));
        }
        builder.location = region.terminator().location().clone();
        Ok(region.results().iter().map(|result| values[result]).collect())
    }

    /// Rebuilds the regions of `node`, giving their parameters the types that `params` chooses.
    fn bodies(
        &mut self,
        builder: &mut Builder,
        node: Node,
        inputs: &[Value],
        params: impl Fn(Region) -> Vec<Type>,
    ) -> Result<Vec<Body>, Skip> {
        let mut captures = inputs.iter().copied().skip(node.operands().len());
        let mut bodies = Vec::new();
        for region in node.regions() {
            let mut arguments = builder.open_region(&params(region))?;
            arguments.extend(captures.by_ref().take(region.captured().len()));
            let results = self.ops(builder, region, &arguments)?;
            bodies.push(builder.close_region(&results)?);
        }
        builder.location = node.location().clone();
        Ok(bodies)
    }
}

/// Adds `op` as the copy of `node`.
pub fn add_copy(
    builder: &mut Builder,
    node: Node,
    op: impl Into<Op>,
    operands: &[Value],
    bodies: &[Body],
    declared: &[Type],
) -> Result<Vec<Value>, stepdown_ir::TypeError> {
    let results = builder.add(op, operands, bodies, declared)?;
    builder.set_origin(node.id);
    Ok(results)
}

/// A patch that gives `function` a new body with `params`, which returns what `build` does.
pub fn replace_function(
    graph: View,
    mut function: Function,
    params: &[Type],
    build: impl FnOnce(&mut Builder, &[Value]) -> Result<Vec<Value>, Skip>,
) -> Outcome {
    let mut builder = Builder::for_functions(graph);
    let params = builder.open_region(params)?;
    let results = build(&mut builder, &params)?;
    function.region = builder.close_region(&results)?.region;
    builder.add_function(function);
    Ok(builder.finish())
}
