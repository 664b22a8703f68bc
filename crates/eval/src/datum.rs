//! Values at run time.

use crate::load::load_array;
use std::sync::Arc;
use stepdown_ir::{Elem, Error, Result, Tensor, TensorType, Type, Weight};
use stepdown_kernels::Array;

#[derive(Clone, Debug)]
pub enum Datum {
    Array(Array),
    /// A constant that stays in its file until an op needs its elements.
    Weight(Weight),
    Tuple(Arc<[Datum]>),
    Token,
}

/// The element type and sizes of a result, known before it is computed.
#[derive(Clone, Debug)]
pub struct Spec {
    pub elem: Elem,
    pub shape: Vec<usize>,
}

impl From<Tensor> for Datum {
    fn from(tensor: Tensor) -> Datum {
        Datum::Array(tensor.into())
    }
}

impl Datum {
    pub fn array(self) -> Result<Array> {
        match self {
            Datum::Array(array) => Ok(array),
            Datum::Weight(weight) => load_array(&weight),
            _ => Err(Error::unsupported("a tuple or a token stands where a tensor is needed")),
        }
    }

    pub fn tensor_kind(&self) -> Option<(Elem, &[usize])> {
        match self {
            Datum::Array(array) => Some((array.elem(), array.shape())),
            Datum::Weight(weight) => Some((weight.elem(), weight.shape())),
            _ => None,
        }
    }

    pub fn ty(&self) -> Type {
        match (self, self.tensor_kind()) {
            (_, Some((elem, shape))) => TensorType::fixed(elem, shape).into(),
            (Datum::Tuple(parts), _) => Type::Tuple(parts.iter().map(Datum::ty).collect()),
            _ => Type::Opaque("!stablehlo.token".into()),
        }
    }

    /// The tensors among `data`, with tuples opened and tokens left out.
    pub fn leaves(data: impl IntoIterator<Item = Datum>) -> Result<Vec<Tensor>> {
        let mut leaves = Vec::new();
        for datum in data {
            match datum {
                Datum::Tuple(parts) => leaves.extend(Datum::leaves(parts.to_vec())?),
                Datum::Token => {}
                tensor => leaves.push(tensor.array()?.dense()),
            }
        }
        Ok(leaves)
    }

    /// The inverse of `leaves`. There must be enough of them.
    pub fn assemble(ty: &Type, leaves: &mut dyn Iterator<Item = Datum>) -> Datum {
        match ty {
            Type::Tensor(_) => leaves.next().expect("the caller counted the leaves"),
            Type::Tuple(parts) => {
                Datum::Tuple(parts.iter().map(|part| Datum::assemble(part, leaves)).collect())
            }
            Type::Opaque(_) => Datum::Token,
        }
    }
}

pub fn leaf_types(ty: &Type) -> Vec<&TensorType> {
    match ty {
        Type::Tensor(tensor) => vec![tensor],
        Type::Tuple(parts) => parts.iter().flat_map(leaf_types).collect(),
        Type::Opaque(_) => Vec::new(),
    }
}

pub fn is_token(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(name) if name.contains("token"))
}

/// The first `N` operands, which the graph's verifier has counted.
pub fn fixed<const N: usize>(operands: Vec<Array>) -> [Array; N] {
    let mut operands = operands.into_iter();
    std::array::from_fn(|_| operands.next().expect("the op was verified"))
}

/// The elements of an integer array. Those beyond the range of `i64` saturate.
pub fn integers(array: &Array) -> Vec<i64> {
    array.scalars().map(|value| value.to_i128().min(i64::MAX.into()) as i64).collect()
}

pub fn array_type(array: &Array) -> TensorType {
    TensorType::fixed(array.elem(), array.shape())
}

/// Whether f32 kernels serve `elem`.
pub fn fits_f32(elem: Elem) -> bool {
    matches!(elem, Elem::F16 | Elem::BF16 | Elem::F32)
}
