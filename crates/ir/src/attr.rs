//! Attributes by name, the form in which readers, printers and writers see any op.

use crate::error::type_error;
use crate::{Dim, Elem, Quant, TensorType, Type, TypeError, Weight};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    Unit,
    Bool(bool),
    Int(i64),
    Float(Real),
    /// A size that is not a constant.
    Dim(Dim),
    Text(Arc<str>),
    /// A function's name, without `@`.
    Symbol(Arc<str>),
    /// A case of an enumeration, such as `GE` or `SAME`.
    Keyword(Arc<str>),
    List(Vec<Attr>),
    Dict(Attrs),
    Tensor(Weight),
    Type(Type),
    /// Anything else, in MLIR's spelling.
    Opaque(Arc<str>),
}

/// A float that compares and hashes by its bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Real(pub f64);

impl PartialEq for Real {
    fn eq(&self, other: &Real) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Real {}

impl Hash for Real {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// Named attributes, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(pub Vec<(Arc<str>, Attr)>);

impl Attrs {
    pub fn get(&self, name: &str) -> Option<&Attr> {
        self.0.iter().find(|(key, _)| &**key == name).map(|(_, value)| value)
    }

    pub fn push(&mut self, name: impl Into<Arc<str>>, value: Attr) {
        self.0.push((name.into(), value));
    }

    /// The attribute `name` as a `T`.
    pub fn read<T: Field>(&self, name: &str) -> Result<T, TypeError> {
        T::read(name, self)
    }
}

/// The type of a field of an op. Most are one attribute; a few span several.
pub trait Field: Sized {
    fn read(name: &str, attrs: &Attrs) -> Result<Self, TypeError>;
    fn write(&self, name: &str, attrs: &mut Attrs);
}

/// A field that is exactly one attribute.
pub(crate) trait Plain: Sized {
    const EXPECTED: &'static str;
    fn from_attr(attr: &Attr) -> Option<Self>;
    fn to_attr(&self) -> Attr;

    /// The value of an attribute that is left out, if it may be.
    fn absent() -> Option<Self> {
        None
    }
}

impl<T: Plain> Field for T {
    fn read(name: &str, attrs: &Attrs) -> Result<T, TypeError> {
        match attrs.get(name) {
            Some(attr) => {
                T::from_attr(attr).ok_or_else(|| type_error!("attribute `{name}` must be {}", T::EXPECTED))
            }
            None => T::absent().ok_or_else(|| type_error!("attribute `{name}` is missing")),
        }
    }

    fn write(&self, name: &str, attrs: &mut Attrs) {
        attrs.push(name, self.to_attr());
    }
}

macro_rules! plain {
    ($type:ty, $expected:literal, absent: $absent:expr, |$attr:ident| $from:expr, |$value:ident| $to:expr) => {
        impl Plain for $type {
            const EXPECTED: &'static str = $expected;
            fn from_attr($attr: &Attr) -> Option<Self> {
                $from
            }
            fn to_attr(&self) -> Attr {
                let $value = self;
                $to
            }
            fn absent() -> Option<Self> {
                $absent
            }
        }
    };
}

impl Attr {
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Attr::Int(value) => Some(*value),
            Attr::Bool(value) => Some((*value).into()),
            Attr::Tensor(weight) if weight.count() == 1 => self.flattened()?.first()?.as_int(),
            _ => None,
        }
    }

    /// The characters of a string, a symbol or a keyword.
    pub fn as_str(&self) -> Option<&str> {
        if let Attr::Text(text) | Attr::Symbol(text) | Attr::Keyword(text) = self { Some(text) } else { None }
    }

    /// The leaves of nested lists or of an integer tensor: `dense<3> : tensor<2xi64>` is `[3, 3]`.
    fn flattened(&self) -> Option<Vec<Attr>> {
        const MAX_ITEMS: usize = 1 << 20;
        match self {
            Attr::List(items) => {
                let leaves = |item: &Attr| {
                    if let Attr::List(_) = item { item.flattened() } else { Some(vec![item.clone()]) }
                };
                Some(items.iter().map(leaves).collect::<Option<Vec<_>>>()?.concat())
            }
            Attr::Tensor(weight)
                if weight.elem().integer_range().is_some() && weight.count() <= MAX_ITEMS =>
            {
                weight
                    .read()
                    .ok()?
                    .scalars()
                    .map(|value| value.to_i128().try_into().ok().map(Attr::Int))
                    .collect()
            }
            _ => None,
        }
    }
}

plain!(i64, "an integer", absent: None, |attr| attr.as_int(), |value| Attr::Int(*value));
plain!(usize, "a non-negative integer", absent: None, |attr| attr.as_int()?.try_into().ok(), |value| Attr::Int(*value as i64));
plain!(bool, "true or false", absent: Some(false),
    |attr| if *attr == Attr::Unit { Some(true) } else { attr.as_int().map(|value| value != 0) },
    |value| Attr::Bool(*value));
plain!(Real, "a number", absent: None,
    |attr| if let Attr::Float(value) = attr { Some(*value) } else { attr.as_int().map(|value| Real(value as f64)) },
    |value| Attr::Float(*value));
plain!(Dim, "a size", absent: None,
    |attr| if let Attr::Dim(dim) = attr { Some(*dim) } else { attr.as_int().map(Dim::new) },
    |dim| dim.constant().map_or(Attr::Dim(*dim), Attr::Int));
plain!(Arc<str>, "a name", absent: None, |attr| attr.as_str().map(Arc::from), |text| Attr::Text(text.clone()));
plain!(Elem, "an element type", absent: None,
    |attr| Elem::from_name(attr.as_str()?), |elem| Attr::Text(elem.name().into()));
plain!(Weight, "a tensor", absent: None,
    |attr| if let Attr::Tensor(weight) = attr { Some(weight.clone()) } else { None },
    |weight| Attr::Tensor(weight.clone()));
plain!(Quant, "a quantized type", absent: None,
    |attr| if let Attr::Type(ty) = attr { ty.as_tensor()?.quant().cloned() } else { None },
    |quant| Attr::Type(TensorType::fixed(Elem::F32, &quant.least_shape()).with_quant(quant.clone()).into()));
plain!(Attrs, "a dictionary", absent: Some(Attrs::default()),
    |attr| if let Attr::Dict(attrs) = attr { Some(attrs.clone()) } else { None },
    |attrs| Attr::Dict(attrs.clone()));
plain!(Attr, "present", absent: Some(Attr::Unit), |attr| Some(attr.clone()), |attr| attr.clone());

impl<T: Plain> Plain for Vec<T> {
    const EXPECTED: &'static str = "a list of valid integers";

    fn from_attr(attr: &Attr) -> Option<Vec<T>> {
        attr.flattened()?.iter().map(T::from_attr).collect()
    }

    fn to_attr(&self) -> Attr {
        Attr::List(self.iter().map(T::to_attr).collect())
    }

    fn absent() -> Option<Vec<T>> {
        Some(Vec::new())
    }
}
