//! A new source from a part of another.

use super::flat::Flat;
use crate::Options;
use crate::ports::some_of;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use stepdown_ir::{Builder, Dim, Error, Function, Graph, Op, Result, Type, Value, View};
use stepdown_rewrite::Settings;

/// The part of `source` that the options choose; None if they choose all of it.
pub fn cut(source: View, options: &Options) -> Result<Option<Graph>> {
    if options.signatures.is_empty() && options.from.is_empty() && options.to.is_empty() {
        return Ok(None);
    }
    let entries = chosen_entries(source, &options.signatures)?;
    let mut builder = Builder::for_new_graph();
    if options.from.is_empty() && options.to.is_empty() {
        return finish(builder, source, &entries).map(Some);
    }
    let flats: Vec<Flat> = entries.into_iter().map(|function| Flat::of(source, function)).collect();
    let missing =
        |flat: &Flat| options.from.iter().chain(&options.to).find(|name| !flat.names.contains_key(*name));
    let Some(flat) = flats.iter().find(|flat| missing(flat).is_none()) else {
        return Err(flats
            .first()
            .and_then(|flat| Some(unknown_tensor(flat, missing(flat)?)))
            .unwrap_or(Error::input("the model has no public function")));
    };
    let (mut from, mut seen) = (Vec::new(), FxHashSet::default());
    for name in options.from.iter().filter(|name| seen.insert(flat.names[*name])) {
        from.push((flat.names[name], input_type(flat, name, options)?));
    }
    let to: Vec<usize> = options.to.iter().map(|name| flat.names[name]).collect();
    let names = add_part(&mut builder, flat, &from, &to)?;
    let mut graph = finish(builder, source, &[])?;
    graph.value_names = names;
    Ok(Some(graph))
}

fn chosen_entries<'g>(source: View<'g>, wanted: &[String]) -> Result<Vec<&'g Function>> {
    let (mut entries, key) = (source.entries(), |function| stepdown_tflite::signature_key(source, function));
    let is_called = |function: &'g Function, name: &String| key(function) == name || *function.name == **name;
    if let Some(name) = wanted.iter().find(|name| !entries.iter().any(|function| is_called(function, name))) {
        let known = some_of(entries.iter().map(|function| key(function)));
        return Err(Error::usage(format!("the model has no signature `{name}`; it has {known}")));
    }
    entries.retain(|function| wanted.is_empty() || wanted.iter().any(|name| is_called(function, name)));
    Ok(entries)
}

fn unknown_tensor(flat: &Flat, name: &str) -> Error {
    let last = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    let similar: Vec<&str> = flat
        .tensors
        .iter()
        .map(|tensor| &*tensor.name)
        .filter(|other| other.to_lowercase().contains(&last))
        .collect();
    Error::usage(format!("the model has no tensor called `{name}`")).help(match similar.is_empty() {
        true => "name a node, a layer path, or a value such as %12 that `stepdown show` prints".into(),
        false => format!("it has {}", some_of(similar.into_iter())),
    })
}

/// The type of the tensor `name` as an input. Where the file leaves its shape out, lowering what leads to it tells.
fn input_type(flat: &Flat, name: &str, options: &Options) -> Result<Type> {
    let tensor = flat.names[name];
    let declared = flat.view.full_type(flat.tensors[tensor].value);
    let is_known = |ty: &Type| ty.as_tensor().is_some_and(|ty| !ty.dims().contains(&Dim::UNKNOWN));
    let lowered = || {
        let mut builder = Builder::for_new_graph();
        add_part(&mut builder, flat, &[], &[tensor]).ok()?;
        let mut trial = finish(builder, flat.view, &[]).ok()?;
        _ = stepdown_rewrite::run(&mut trial, &Settings::default(), &mut |_| {});
        trial.head().region(trial.head().entries().first()?.region).result_types().pop().filter(is_known)
    };
    let ty = if is_known(declared) { None } else { lowered() };
    match ty.unwrap_or_else(|| declared.clone()) {
        // The symbols of other inputs mean nothing here, unless ops further on have them in their types.
        Type::Tensor(ty) if !is_known(declared) => {
            Ok(ty.with_dims(ty.dims().iter().map(|dim| dim.constant().map_or(Dim::UNKNOWN, Dim::new))).into())
        }
        ty if ty.as_tensor().is_some()
            || ty.elem().is_some() && options.shapes.contains_key(&flat.tensors[tensor].name) =>
        {
            Ok(ty)
        }
        ty if ty.elem().is_some() => Err(Error::usage(format!("the shape of `{name}` is not known"))
            .help(format!("give it with --shape {}=1x224x224x3", flat.tensors[tensor].name))),
        ty => Err(Error::usage(format!("`{name}` is a {ty}, which cannot be an input"))
            .help("cut at a tensor of numbers")),
    }
}

/// Which ops compute `outputs` from the tensors that are `given` and the inputs. Also which inputs that takes.
fn part(
    flat: &Flat,
    given: &dyn Fn(usize) -> bool,
    outputs: &[usize],
    is_whole: bool,
) -> (Vec<bool>, Vec<usize>) {
    let mut ops = vec![false; flat.ops.len()];
    outputs
        .iter()
        .filter(|&&output| !given(output))
        .filter_map(|&output| flat.tensors[output].op)
        .for_each(|op| ops[op] = true);
    flat.add_needed(&mut ops, given);
    let read: FxHashSet<usize> = flat
        .ops
        .iter()
        .zip(&ops)
        .filter(|(_, is_kept)| **is_kept)
        .flat_map(|(op, _)| &op.inputs)
        .chain(outputs)
        .copied()
        .collect();
    let inputs: Vec<usize> = (0..flat.function.input_names.len())
        .filter(|&input| read.contains(&input) && !given(input))
        .collect();

    // A write to a variable must not go unnoticed, and JAX's assertions name the symbolic sizes.
    let is_at_hand =
        flat.computed_from(|tensor| given(tensor) || inputs.binary_search(&tensor).is_ok(), true);
    for (op, is_kept) in flat.ops.iter().zip(&mut ops) {
        let is_assertion =
            matches!(op.node.op, Op::CustomCall(call) if &*call.call_target_name == "shape_assertion");
        let matters = is_assertion || is_whole && flat.view.graph().has_effect(op.node.id);
        *is_kept |= matters && op.inputs.iter().all(|&input| is_at_hand[input]);
    }
    flat.add_needed(&mut ops, given);
    (ops, inputs)
}

/// Adds the function that computes `to`, or else all outputs, from `from`. Gives the names that its values had.
fn add_part(
    builder: &mut Builder,
    flat: &Flat,
    from: &[(usize, Type)],
    to: &[usize],
) -> Result<Vec<(Value, Arc<str>)>> {
    let outputs = if to.is_empty() { &flat.outputs } else { to };
    let given: FxHashSet<usize> = from.iter().map(|&(tensor, _)| tensor).collect();
    let (kept, others) = part(flat, &|tensor| given.contains(&tensor), outputs, to.is_empty());
    let own_type = |&input: &usize| (input, flat.view.full_type(flat.tensors[input].value).clone());
    let (inputs, types): (Vec<usize>, Vec<Type>) =
        from.iter().cloned().chain(others.iter().map(own_type)).unzip();

    let mut values: FxHashMap<usize, Value> =
        inputs.iter().copied().zip(builder.open_region(&types)?).collect();
    for (op, _) in flat.ops.iter().zip(kept).filter(|(_, is_kept)| *is_kept) {
        let mut read = op.inputs.iter().map(|input| values[input]);
        let operands: Vec<Value> = read.by_ref().take(op.node.operands().len()).collect();
        builder.location = Arc::default();
        let mut bodies = Vec::new();
        for region in op.node.regions() {
            bodies.push(
                builder
                    .copy_region(region, &read.by_ref().take(region.captured().len()).collect::<Vec<_>>())?,
            );
        }
        builder.location = Arc::new(op.location.clone());
        let results = builder.add(op.node.op.clone(), &operands, &bodies, &op.node.result_types())?;
        op.results.clone().zip(results).for_each(|(tensor, value)| _ = values.entry(tensor).or_insert(value));
    }
    builder.location = Arc::default();
    let region =
        builder.close_region(&outputs.iter().map(|output| values[output]).collect::<Vec<_>>())?.region;

    let name = |tensor: usize| Arc::<str>::from(&*flat.tensors[tensor].name);
    let names = |tensors: &[usize]| tensors.iter().map(|&tensor| Some(name(tensor))).collect();
    builder.add_function(Function {
        name: "main".into(),
        public: true,
        region,
        input_names: names(&inputs),
        output_names: if to.is_empty() { flat.function.output_names.clone() } else { names(to) },
        input_attrs: inputs
            .iter()
            .map(|&input| flat.function.input_attrs.get(input).cloned().unwrap_or_default())
            .collect(),
        channels_last: Vec::new(),
    });
    Ok(values.into_iter().map(|(tensor, value)| (value, name(tensor))).collect())
}

/// Adds copies of `entries`, and of the private functions that ops may name.
fn finish(mut builder: Builder<'static>, source: View, entries: &[&Function]) -> Result<Graph> {
    let others = source.functions().filter(|function| {
        &*function.name != "main" && entries.iter().all(|entry| entry.name != function.name)
    });
    let named: FxHashSet<&Arc<str>> = source.nodes().filter_map(|node| node.op.callee()).collect();
    let others = others.filter(|function| !function.public || named.contains(&function.name));
    for (function, public) in
        entries.iter().map(|&entry| (entry, true)).chain(others.map(|function| (function, false)))
    {
        let region = builder.copy_region(source.region(function.region), &[])?.region;
        builder.add_function(Function { region, public, ..function.clone() });
    }
    let mut graph = builder.into_graph()?;
    graph.attrs = source.graph().attrs.clone();
    Ok(graph)
}
