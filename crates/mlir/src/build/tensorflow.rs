//! The wrappers of TensorFlow's dialects, which say nothing about what is computed: `tf_executor`'s graphs and
//! islands, and the arguments that `tf_saved_model` binds to variables.

use crate::syntax::{Block, Module, Operation, ValueId, is_terminator, take_attr};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::take;
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs, Type};

const CONTROL: &str = "!tf_executor.control";

pub fn unwrap(module: &mut Module, ops: &mut [Operation]) {
    let globals = ops.iter().filter(|op| &*op.name == "tf_saved_model.global_tensor");
    let globals: FxHashMap<Arc<str>, Attr> =
        globals.filter_map(|op| Some((op.symbol()?.into(), op.attrs.get("value")?.clone()))).collect();
    for op in ops {
        if op.name.ends_with(".module") {
            op.regions.iter_mut().for_each(|block| unwrap(module, &mut block.ops));
        } else if op.is_function() {
            bind_globals(module, op, &globals);
            op.regions.iter_mut().for_each(|block| splice_graph(module, block));
        }
    }
}

/// Also gives an exported function the name that it is exported under.
fn bind_globals(
    module: &mut Module,
    function: &mut Operation,
    globals: &FxHashMap<Arc<str>, Attr>,
) -> Option<()> {
    let Attr::List(names) = take_attr(&mut function.attrs, "tf_saved_model.exported_names")? else {
        return None;
    };
    let name = names.first()?.as_str().map(|name| if name == "serving_default" { "main" } else { name })?;
    function.attrs.0.insert(0, ("sym_name".into(), Attr::Text(name.into())));
    if name.starts_with("__tf_saved_model") {
        function.attrs.0.insert(0, ("sym_visibility".into(), Attr::Text("private".into())));
    }
    let (_, Attr::List(marks)) = function.attrs.0.iter_mut().find(|(key, _)| &**key == "arg_attrs")? else {
        return None;
    };
    let body = function.regions.first_mut()?;
    for index in (0..marks.len().min(body.params.len())).rev() {
        let Attr::Dict(own) = &marks[index] else { continue };
        let bound = own.get("tf_saved_model.bound_input").and_then(|symbol| globals.get(symbol.as_str()?));
        let Some(value @ Attr::Tensor(weight)) = bound else { continue };
        let (result, _) = body.params.remove(index);
        marks.remove(index);
        module.types[result] = weight.ty().into();
        let attrs = Attrs(vec![("value".into(), value.clone())]);
        body.ops.insert(
            0,
            Operation {
                results: vec![result],
                attrs,
                ..Operation::new("stablehlo.constant", function.place)
            },
        );
    }
    Some(())
}

fn each_op(ops: &mut [Operation], visit: &mut dyn FnMut(&mut Operation)) {
    for op in ops {
        visit(op);
        op.regions.iter_mut().for_each(|block| each_op(&mut block.ops, visit));
    }
}

/// Control edges stay, as operands and results, only where they tell the branches of a `Switch` apart.
fn splice_graph(module: &mut Module, block: &mut Block) {
    if !block.ops.iter().any(|op| &*op.name == "tf_executor.graph") {
        return;
    }
    let (mut aliases, mut ops) = (FxHashMap::default(), Vec::new());
    splice(module, take(&mut block.ops), &mut aliases, &mut ops);
    let control = Type::Opaque(CONTROL.into());
    let has_switches = ops.iter().any(|op| op.name.contains("Switch"));
    let mut used = FxHashSet::default();
    each_op(&mut ops, &mut |op| {
        op.operands.retain(|&value| has_switches || module.types[value] != control);
        for value in &mut op.operands {
            while let Some(&inner) = aliases.get(value) {
                *value = inner;
            }
            used.insert(*value);
        }
    });
    ops.iter_mut()
        .for_each(|op| op.results.retain(|value| module.types[*value] != control || used.contains(value)));
    block.ops = ops;
}

/// `aliases` gets, for each result of a wrapper, the value within that it stands for.
fn splice(
    module: &mut Module,
    ops: Vec<Operation>,
    aliases: &mut FxHashMap<ValueId, ValueId>,
    out: &mut Vec<Operation>,
) {
    for mut op in ops {
        let kind = op.name.strip_prefix("tf_executor.").unwrap_or_default().to_owned();
        if let Some(&last) = op.results.last().filter(|_| !matches!(&*kind, "" | "graph")) {
            module.types[last] = Type::Opaque(CONTROL.into());
        }
        let (Some(body), "graph" | "island") = (op.regions.first_mut(), &*kind) else {
            if let ("NextIteration.Source", &[_, token, _]) = (&*kind, &op.results[..]) {
                module.types[token] = Type::Opaque("!tf_executor.token".into());
            }
            out.push(op);
            continue;
        };
        let mut inner = take(&mut body.ops);
        let yielded = match inner.pop_if(|last| is_terminator(&last.name)) {
            Some(terminator) => terminator.operands,
            None => inner.last().map(|wrapped| wrapped.results.clone()).unwrap_or_default(),
        };
        if kind == "island" {
            if inner.is_empty() {
                inner.push(Operation::new("tf.NoOp", op.place));
            }
            inner.iter_mut().for_each(|each| each.operands.extend(&op.operands));
            inner.last_mut().expect("it is not empty").results.extend(op.results.pop());
        }
        aliases.extend(op.results.into_iter().zip(yielded));
        splice(module, inner, aliases, out);
    }
}
