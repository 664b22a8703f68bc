//! The inputs and outputs of a function, and the arrays that the user gives for them.

use crate::arrays::{Arrays, fitted};
use stepdown_ir::ops::Transpose;
use stepdown_ir::{
    Elem, Error, Function, Recipe, Result, Tensor, TensorType, Type, Value, View, Weight, channels_last_order,
};
use stepdown_tflite::port_names;

/// The tensors among a function's parameters or results, each with its name.
pub struct Ports {
    role: &'static str,
    pub entries: Vec<(String, TensorType)>,
    /// Empty, or for each entry whether it has its channels last, where the source has them first.
    channels_last: Vec<bool>,
}

fn leaves(ty: &Type) -> Vec<TensorType> {
    match ty {
        Type::Tensor(tensor) => vec![tensor.clone()],
        Type::Tuple(parts) => parts.iter().flat_map(leaves).collect(),
        Type::Opaque(_) => Vec::new(),
    }
}

/// `a, b, c and 4 more`
pub fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 6;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    match more {
        _ if shown.is_empty() => "none".into(),
        0 => shown,
        _ => format!("{shown} and {more} more"),
    }
}

/// Says which file or array a message is about.
pub fn about(subject: &str, mut error: Error) -> Error {
    error
        .diagnostics
        .iter_mut()
        .for_each(|diagnostic| diagnostic.message = format!("{subject}: {}", diagnostic.message));
    error
}

/// `array` as a value of type `ty`. For a quantized type, floats stay the numbers that it is to stand for.
pub fn fit(key: &str, array: &Weight, ty: &TensorType) -> Result<Weight> {
    if ty.with_dims(array.ty().dims().to_vec()).meet(ty).is_none() {
        return Err(Error::input(format!(
            "the array `{key}` is a {}, but the model has a {ty} there",
            array.ty()
        )));
    }
    let elem = if ty.quant().is_some() && array.elem().is_float() { Elem::F32 } else { ty.elem };
    fitted(array, elem).map_err(|error| about(&format!("the array `{key}`"), error))
}

impl Ports {
    pub fn inputs(view: View, function: &Function) -> Ports {
        let ports = Ports::new("input", view, view.region(function.region).params(), &function.input_names);
        Ports { channels_last: function.channels_last.clone(), ..ports }
    }

    pub fn outputs(view: View, function: &Function) -> Ports {
        let region = view.region(function.region);
        let channels_last = function.channels_last.iter().skip(region.params().len()).copied().collect();
        Ports { channels_last, ..Ports::new("output", view, &region.results(), &function.output_names) }
    }

    fn new(role: &'static str, view: View, values: &[Value], given: &[Option<std::sync::Arc<str>>]) -> Ports {
        let flatten = |(&value, name): (&Value, &Option<_>)| {
            let ty = view.full_type(value);
            let name = name.clone().filter(|_| ty.as_tensor().is_some());
            leaves(ty).into_iter().map(move |leaf| (name.clone(), leaf))
        };
        let (names, types): (Vec<_>, Vec<_>) = values.iter().zip(given).flat_map(flatten).unzip();
        Ports {
            role,
            entries: port_names(role, &names).into_iter().zip(types).collect(),
            channels_last: Vec::new(),
        }
    }

    /// `input_N` for a position, unless a port has that name: Keras calls its first input `input_1`.
    fn numbered(&self, position: usize) -> Option<String> {
        Some(format!("{}_{position}", self.role))
            .filter(|key| self.entries.iter().all(|(name, _)| name != key))
    }

    /// The key of each port in `arrays`: its name, or else its position.
    fn keys(&self, arrays: &Arrays) -> Vec<Option<String>> {
        let key = |(position, (name, _)): (usize, &(String, TensorType))| {
            [Some(name.clone()), self.numbered(position)]
                .into_iter()
                .flatten()
                .find(|key| arrays.get(key).is_some())
        };
        self.entries.iter().enumerate().map(key).collect()
    }

    /// `arrays`, with the channels moved last in those that fit a port only then. They may be stacks of samples.
    pub fn turned(&self, arrays: &Arrays) -> Arrays {
        let mut turned = arrays.clone();
        let ports = self.keys(arrays).into_iter().zip(&self.entries).zip(&self.channels_last);
        for ((key, (_, ty)), _) in ports.filter(|(_, is_moved)| **is_moved) {
            let Some((_, array)) = turned.0.iter_mut().find(|(own, _)| Some(own) == key.as_ref()) else {
                continue;
            };
            let Some(leading) = array.shape().len().checked_sub(ty.rank()) else { continue };
            let moved = channels_last_order(ty.rank()).into_iter().map(|axis| leading + axis);
            let permutation: Vec<usize> = (0..leading).chain(moved).collect();
            let shape: Vec<usize> = permutation.iter().map(|&axis| array.shape()[axis]).collect();
            let fits = |shape: &[usize]| {
                shape[leading..]
                    .iter()
                    .zip(ty.dims())
                    .skip(1)
                    .all(|(&size, dim)| dim.size().is_none_or(|own| own == size))
            };
            if !fits(array.shape()) && fits(&shape) {
                let recipe =
                    Recipe::Derived { op: Transpose { permutation }.into(), inputs: vec![array.clone()] };
                *array = Weight::new(array.elem(), shape, recipe);
            }
        }
        turned
    }

    fn load(arrays: &Arrays, key: &str, ty: &TensorType) -> Result<Tensor> {
        stepdown_eval::load(&fit(key, arrays.get(key).expect("the key was found"), ty)?)
    }

    /// A tensor for every port.
    pub fn all_from(&self, arrays: &Arrays) -> Result<Vec<Tensor>> {
        let (keys, arrays) = (self.all_keys(arrays)?, &self.turned(arrays));
        keys.iter().zip(&self.entries).map(|(key, (_, ty))| Ports::load(arrays, key, ty)).collect()
    }

    /// A key of `arrays` for every port.
    pub fn all_keys(&self, arrays: &Arrays) -> Result<Vec<String>> {
        let mut keys = self.keys(arrays);
        // `numpy.savez(path, a, b)` numbers its arrays itself.
        let unnamed: Vec<String> = (0..keys.len()).map(|position| format!("arr_{position}")).collect();
        if keys.iter().all(Option::is_none)
            && arrays.0.len() == keys.len()
            && unnamed.iter().all(|key| arrays.get(key).is_some())
        {
            keys = unnamed.into_iter().map(Some).collect();
        }
        let present = |(key, (name, ty)): (Option<String>, &(String, TensorType))| {
            let missing = || {
                let given = some_of(arrays.0.iter().map(|(key, _)| key.as_str()));
                Error::input(format!(
                    "no array is given for the input `{name}`, a {ty}; the arrays are {given}"
                ))
                .help(format!(
                    "name the arrays {}, or save them in that order without names",
                    some_of(self.entries.iter().map(|(name, _)| name.as_str()))
                ))
            };
            key.ok_or_else(missing)
        };
        keys.into_iter().zip(&self.entries).map(present).collect()
    }

    /// A tensor for each port that has an array and is not called as one of `others` is.
    pub fn any_from(&self, arrays: &Arrays, others: &Ports) -> Result<Vec<Option<Tensor>>> {
        let is_own = |key: &String| others.entries.iter().all(|(name, _)| name != key);
        let own = self.turned(&Arrays(arrays.0.iter().filter(|(key, _)| is_own(key)).cloned().collect()));
        let tensor = |(key, (_, ty)): (Option<String>, &(String, TensorType))| {
            key.map(|key| Ports::load(&own, &key, ty)).transpose()
        };
        self.keys(&own).into_iter().zip(&self.entries).map(tensor).collect()
    }
}
