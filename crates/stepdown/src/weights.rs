//! Weights that the model file does not hold: binding them, or saying how to export them.

use crate::arrays::Arrays;
use crate::ports::{fit, some_of};
use std::collections::{BTreeMap, BTreeSet};
use stepdown_ir::{Diagnostic, Error, ErrorKind, Op, Recipe, Result, View, Weight};
use stepdown_tflite::port_names;

/// `params['Dense_0']['kernel']`, `params/Dense_0/kernel` and `params.Dense_0.kernel` are one path.
fn path(name: &str) -> Vec<&str> {
    name.split(['[', ']', '\'', '"', '.', '/']).filter(|part| !part.is_empty()).collect()
}

pub struct Binding {
    /// By the name of the input.
    pub weights: Vec<(String, Weight)>,
    /// The arrays that match no input.
    pub unused: Vec<String>,
}

/// An array's key is an input's name or position, or its path with or without the argument's own name.
pub fn bind(view: View, arrays: &Arrays) -> Result<Binding> {
    let by_key: BTreeMap<&str, usize> =
        arrays.0.iter().enumerate().map(|(index, (key, _))| (key.as_str(), index)).collect();
    let by_path: BTreeMap<Vec<&str>, usize> = by_key.iter().map(|(key, &index)| (path(key), index)).collect();
    let (mut weights, mut used, mut all_names) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    for function in view.entries() {
        let names = port_names("input", &function.input_names);
        let paths: Vec<Vec<&str>> = names.iter().map(|name| path(name)).collect();
        let mut claims = BTreeMap::<&[&str], usize>::new();
        for path in &paths {
            [&path[..], path.get(1..).unwrap_or_default()]
                .into_iter()
                .for_each(|path| *claims.entry(path).or_default() += 1);
        }
        for (position, &param) in view.region(function.region).params().iter().enumerate() {
            let (name, path, numbered) = (&names[position], &paths[position], format!("input_{position}"));
            // A shortened path counts only where it can mean no other input.
            let unambiguous =
                |path: &[&str]| by_path.get(path).copied().filter(|_| claims.get(path) == Some(&1));
            let index = by_key
                .get(name.as_str())
                .or_else(|| {
                    by_key.get(numbered.as_str()).filter(|_| !claims.contains_key(&[numbered.as_str()][..]))
                })
                .copied()
                .or_else(|| unambiguous(path))
                .or_else(|| unambiguous(path.get(1..)?));
            if let (Some(index), Some(ty)) = (index, view.full_type(param).as_tensor()) {
                let (key, array) = &arrays.0[index];
                weights.insert(name.clone(), fit(key, array, ty)?);
                used.insert(index);
            }
        }
        all_names.extend(names);
    }
    let unused = arrays.0.iter().enumerate().filter(|(index, _)| !used.contains(index));
    let unused: Vec<String> = unused.map(|(_, (key, _))| key.clone()).collect();
    if weights.is_empty() {
        let (keys, names) =
            (some_of(unused.iter().map(String::as_str)), some_of(all_names.iter().map(String::as_str)));
        return Err(Error::input(format!(
            "no array matches an input: the arrays are {keys}, and the inputs {names}"
        ))
        .help("name each array as its input, or `input_N` by position"));
    }
    Ok(Binding { weights: weights.into_iter().collect(), unused })
}

/// Refuses a model whose constants were elided.
pub fn require_constants(view: View) -> Result<()> {
    let is_missing =
        |op: &Op| matches!(op, Op::Constant(constant) if matches!(constant.value.recipe(), Recipe::Missing));
    let missing: Vec<_> =
        view.nodes().filter(|node| is_missing(node.op) && view.use_count(node.result()) > 0).collect();
    let Some(first) = missing.first() else { return Ok(()) };
    let diagnostic = Diagnostic {
        message: format!("the model's weights were left out of the file: {} of its constants have no data", missing.len()),
        location: (**first.location()).clone(),
        help: Some(
            "export it without eliding large constants: save `jax.export`'s `mlir_module_serialized`, or print the \
             module without `large_elements_limit` or `--mlir-elide-elementsattrs-if-larger`; `stepdown show` needs --full"
                .into(),
        ),
        ops: missing.iter().map(|node| node.id).collect(),
    };
    Err(Error { kind: ErrorKind::Input, diagnostics: vec![diagnostic] })
}

/// Refuses a model whose weights JAX turned into arguments, unless they are all `bound`.
pub fn require_arguments(view: View, bound: &[(String, Weight)]) -> Result<()> {
    let bound: BTreeSet<&str> = bound.iter().map(|(name, _)| name.as_str()).collect();
    for function in view.entries() {
        let names = port_names("input", &function.input_names);
        let hoisted = names
            .iter()
            .zip(&function.input_attrs)
            .filter(|(_, attrs)| attrs.read("jax.const").unwrap_or(false));
        let unbound: Vec<&str> =
            hoisted.map(|(name, _)| name.as_str()).filter(|name| !bound.contains(name)).collect();
        if !unbound.is_empty() {
            let message = format!(
                "the model's weights were left out of the file: JAX made them the arguments {}",
                some_of(unbound.into_iter())
            );
            return Err(Error::input(message).help(
                "export with `jax.export.export(jax.jit(f))(*inputs)` instead of `jit(f).lower(...)`, or give the arrays to --weights",
            ));
        }
    }
    Ok(())
}
