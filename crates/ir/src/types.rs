//! The type of a value.

use crate::{Elem, TensorType};
use std::fmt;
use std::sync::{Arc, LazyLock};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Tensor(TensorType),
    Tuple(Arc<[Type]>),
    /// Anything else, in MLIR's spelling: tokens, unranked tensors, tensors of other elements.
    Opaque(Arc<str>),
}

impl Type {
    pub fn as_tensor(&self) -> Option<&TensorType> {
        if let Type::Tensor(tensor) = self { Some(tensor) } else { None }
    }

    /// For a type that is known to be a tensor's. Should it not be, a release build gives a scalar.
    pub fn tensor(&self) -> &TensorType {
        static NOT_A_TENSOR: LazyLock<TensorType> = LazyLock::new(|| TensorType::scalar(Elem::Bool));
        debug_assert!(self.as_tensor().is_some(), "{self} is not a tensor");
        self.as_tensor().unwrap_or(&NOT_A_TENSOR)
    }

    /// The element type, also of a tensor without a rank.
    pub fn elem(&self) -> Option<Elem> {
        match self {
            Type::Opaque(text) => Elem::from_name(text.strip_prefix("tensor<*x")?.strip_suffix('>')?),
            _ => self.as_tensor().map(|ty| ty.elem),
        }
    }

    /// What is known from both types, or `None` if they cannot describe the same value.
    pub fn meet(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Type::Tensor(a), Type::Tensor(b)) => a.meet(b).map(Type::Tensor),
            (Type::Tuple(a), Type::Tuple(b)) => Type::meet_all(a, b).map(|parts| Type::Tuple(parts.into())),
            _ => (self == other).then(|| self.clone()),
        }
    }

    pub fn meet_all(a: &[Type], b: &[Type]) -> Option<Vec<Type>> {
        (a.len() == b.len()).then(|| a.iter().zip(b).map(|(a, b)| a.meet(b)).collect())?
    }

    /// `a, b, c`
    pub fn list(types: &[Type]) -> String {
        types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
    }
}

impl From<TensorType> for Type {
    fn from(tensor: TensorType) -> Type {
        Type::Tensor(tensor)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Tensor(tensor) => tensor.fmt(f),
            Type::Tuple(parts) => write!(f, "tuple<{}>", Type::list(parts)),
            Type::Opaque(text) => f.write_str(text),
        }
    }
}
