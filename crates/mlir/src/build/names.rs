//! The names of inputs and outputs. A position, such as `args[0]` or `result[1]`, is no name.

use crate::syntax::take_attr;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use stepdown_ir::{Attr, Attrs};

/// How the printer writes a name.
pub const NAME_ATTR: &str = "stepdown.name";

type Name = Option<Arc<str>>;

pub fn of_inputs(function: &Attrs, inputs: &mut [Attrs], located: &[Name]) -> Vec<Name> {
    let listed = entry_names(function, "inputs", inputs.len());
    let name = |(index, attrs): (usize, &mut Attrs)| {
        let traced = take_text(attrs, "jax.arg_info").or_else(|| located[index].clone());
        given(attrs).or_else(|| listed[index].clone()).or_else(|| from_path(&traced?, &["args", "kwargs"]))
    };
    unique(inputs.iter_mut().enumerate().map(name))
}

pub fn of_outputs(function: &Attrs, outputs: &mut [Attrs]) -> Vec<Name> {
    let listed = entry_names(function, "outputs", outputs.len());
    let name = |(index, attrs): (usize, &mut Attrs)| {
        let traced = take_text(attrs, "jax.result_info");
        given(attrs).or_else(|| listed[index].clone()).or_else(|| from_path(&traced?, &["result", ""]))
    };
    unique(outputs.iter_mut().enumerate().map(name))
}

fn take_text(attrs: &mut Attrs, key: &str) -> Name {
    take_attr(attrs, key)?.as_str().map(Arc::from)
}

fn given(attrs: &mut Attrs) -> Name {
    let saved_model = || match attrs.get("tf_saved_model.index_path")? {
        Attr::List(path) => path.last()?.as_str().map(Arc::from),
        _ => None,
    };
    let saved_model = saved_model();
    take_text(attrs, NAME_ATTR).or(saved_model)
}

/// From `tf.entry_function = {inputs = "a,b"}`.
fn entry_names(function: &Attrs, key: &str, count: usize) -> Vec<Name> {
    let entry: Attrs = function.read("tf.entry_function").unwrap_or_default();
    let names = entry.get(key).and_then(Attr::as_str).unwrap_or_default().split(',');
    let names: Vec<Name> = names.map(str::trim).map(|name| (!name.is_empty()).then(|| name.into())).collect();
    if names.len() == count { names } else { vec![None; count] }
}

/// `result['a'][0]` is `a.0`. A path from any root but JAX's own `roots` is the user's, and stays.
fn from_path(path: &str, roots: &[&str]) -> Name {
    let (root, keys) = path.split_at(path.find(['[', '.']).unwrap_or(path.len()));
    if !roots.contains(&root) {
        return Some(path.into());
    }
    let keys = keys.split(['[', ']', '\'', '"']).map(|key| key.trim_start_matches('.'));
    let is_position = |key: &&str| key.bytes().all(|byte| byte.is_ascii_digit());
    let keys: Vec<&str> = keys.filter(|key| !key.is_empty()).collect();
    match keys.first() {
        _ if keys.iter().all(is_position) => None,
        Some(first) if is_position(first) => Some(path.into()),
        _ => Some(keys.join(".").into()),
    }
}

fn unique(names: impl Iterator<Item = Name>) -> Vec<Name> {
    let mut seen = FxHashSet::default();
    names.map(|name| name.filter(|name| !name.is_empty() && seen.insert(name.clone()))).collect()
}
