//! Symbolic sizes at run time, and the limits on actual ones.

use crate::datum::{Datum, Spec};
use std::collections::BTreeMap;
use std::sync::Arc;
use stepdown_ir::{Dim, Elem, Error, Factor, MAX_ELEMENTS, Result, Sorting, TensorType, Type};

/// The value of each symbol in the entry function's parameter types.
#[derive(Clone, Debug, Default)]
pub struct Symbols(pub BTreeMap<Arc<str>, i64>);

pub fn symbols_in(dim: Dim) -> Vec<Arc<str>> {
    let of_factor = |factor: Factor| match factor {
        Factor::Symbol(name) => vec![name],
        Factor::Quotient(a, b) | Factor::Min(a, b) | Factor::Max(a, b) => {
            [symbols_in(a), symbols_in(b)].concat()
        }
    };
    let mut names: Vec<_> =
        dim.terms().into_iter().flat_map(|term| term.factors).flat_map(of_factor).collect();
    names.order_by(Ord::cmp);
    names.dedup();
    names
}

impl Symbols {
    /// Solves for the symbols of `types`, one at a time, so that they have the given shapes.
    pub fn solve<'a>(pairs: impl IntoIterator<Item = (&'a TensorType, &'a [usize])>) -> Symbols {
        let sizes =
            pairs.into_iter().flat_map(|(ty, shape)| ty.dims().iter().copied().zip(shape.iter().copied()));
        let mut equations: Vec<(Dim, usize)> = sizes.filter(|(dim, _)| dim.is_symbolic()).collect();
        // A quotient leaves a choice that a bare symbol does not.
        equations.order_by_key(|(dim, _)| dim.as_symbol().is_none());
        let mut symbols = Symbols::default();
        loop {
            let solvable = equations.iter().find_map(|&(dim, size)| {
                let open: Vec<_> =
                    symbols_in(dim).into_iter().filter(|name| !symbols.0.contains_key(name)).collect();
                <[_; 1]>::try_from(open).ok().map(|[name]| (name, dim, size as i64))
            });
            let Some((name, dim, size)) = solvable else { return symbols };
            let mut at = |value: i64| {
                symbols.0.insert(name.clone(), value);
                symbols.value(dim).constant().unwrap_or(0)
            };
            let rising = at(MAX_ELEMENTS) >= at(1);
            let (mut low, mut high) = (0, MAX_ELEMENTS);
            while low < high {
                let middle = (low + high) / 2;
                let short = if rising { at(middle) < size } else { at(middle) > size };
                (low, high) = if short { (middle + 1, high) } else { (low, middle) };
            }
            at(low);
        }
    }

    /// A constant, or unknown if `dim` holds a symbol that has no value.
    pub fn value(&self, dim: Dim) -> Dim {
        let value = dim.substitute(&|name| self.0.get(name).map(|&value| Dim::new(value)));
        if value.is_symbolic() { Dim::UNKNOWN } else { value }
    }

    pub fn values(&self, dims: &[Dim]) -> Result<Vec<Dim>> {
        let known = |&dim: &Dim| self.value(dim).constant().map(Dim::new).ok_or_else(|| open_size(dim));
        dims.iter().map(known).collect()
    }

    pub fn ty(&self, ty: &TensorType) -> TensorType {
        ty.with_dims(ty.dims().iter().map(|&dim| self.value(dim)))
    }

    /// Whether `datum` may be a value of `ty`.
    pub fn admits(&self, ty: &Type, datum: &Datum) -> bool {
        match (ty, datum, datum.tensor_kind()) {
            (Type::Tensor(ty), _, Some((elem, shape))) => {
                let fits = |(&dim, &size): (&Dim, &usize)| {
                    self.value(dim).constant().is_none_or(|n| n == size as i64)
                };
                (ty.elem, ty.rank()) == (elem, shape.len()) && ty.dims().iter().zip(shape).all(fits)
            }
            (Type::Tuple(types), Datum::Tuple(parts), _) => {
                types.len() == parts.len()
                    && types.iter().zip(&**parts).all(|(ty, part)| self.admits(ty, part))
            }
            (Type::Opaque(_), Datum::Token, _) => true,
            _ => false,
        }
    }
}

fn open_size(dim: Dim) -> Error {
    Error::unsupported(format!("the size {dim} does not follow from the shapes of the inputs"))
}

impl Spec {
    /// Refuses more than a browser can allocate, so that no model asks for much more than it declares.
    pub fn new(elem: Elem, shape: Vec<usize>) -> Result<Spec> {
        let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size.max(1) as u64));
        if count > MAX_ELEMENTS as u64 || count * elem.size() as u64 > i32::MAX as u64 {
            return Err(Error::unsupported(format!(
                "a {elem} tensor of shape {shape:?} is too large to evaluate"
            )));
        }
        Ok(Spec { elem, shape })
    }

    pub fn of(ty: &TensorType) -> Result<Spec> {
        let size = |&dim: &Dim| match dim.constant() {
            Some(size) => {
                usize::try_from(size).map_err(|_| Error::input(format!("{ty} has an impossible size")))
            }
            None => Err(open_size(dim)),
        };
        Spec::new(ty.elem, ty.dims().iter().map(size).collect::<Result<_>>()?)
    }
}
