//! An element type with a shape whose sizes may be symbolic.

use crate::{Dim, Elem, Quant};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    /// For a quantized tensor, the type of the stored integers.
    pub elem: Elem,
    dims: Arc<[Dim]>,
    quant: Option<Arc<Quant>>,
}

impl TensorType {
    pub fn new(elem: Elem, dims: impl IntoIterator<Item = Dim>) -> TensorType {
        TensorType { elem, dims: dims.into_iter().collect(), quant: None }
    }

    pub fn fixed(elem: Elem, shape: &[usize]) -> TensorType {
        TensorType::new(elem, shape.iter().map(|&size| size.into()))
    }

    pub fn scalar(elem: Elem) -> TensorType {
        TensorType::new(elem, [])
    }

    pub fn dims(&self) -> &[Dim] {
        &self.dims
    }

    pub fn dim(&self, axis: usize) -> Dim {
        self.dims[axis]
    }

    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    pub fn with_dims(&self, dims: impl IntoIterator<Item = Dim>) -> TensorType {
        TensorType { elem: self.elem, dims: dims.into_iter().collect(), quant: self.quant.clone() }
    }

    /// The result is not quantized.
    pub fn with_elem(&self, elem: Elem) -> TensorType {
        TensorType { elem, dims: self.dims.clone(), quant: None }
    }

    pub fn quant(&self) -> Option<&Quant> {
        self.quant.as_deref()
    }

    pub fn with_quant(&self, quant: Quant) -> TensorType {
        TensorType { elem: quant.storage.elem, dims: self.dims.clone(), quant: Some(Arc::new(quant)) }
    }

    /// The sizes, if none is symbolic.
    pub fn shape(&self) -> Option<Vec<usize>> {
        self.dims.iter().map(|dim| dim.size()).collect()
    }

    pub fn is_static(&self) -> bool {
        self.dims.iter().all(|dim| dim.constant().is_some())
    }

    /// The number of elements.
    pub fn count(&self) -> Dim {
        self.dims.iter().copied().product()
    }

    /// What is known from both types, or `None` if they cannot describe the same tensor.
    pub fn meet(&self, other: &TensorType) -> Option<TensorType> {
        if self == other {
            return Some(self.clone());
        }
        if (self.elem, self.rank(), &self.quant) != (other.elem, other.rank(), &other.quant) {
            return None;
        }
        let dims = self.dims.iter().zip(other.dims()).map(|(a, &b)| a.meet(b));
        Some(TensorType { dims: dims.collect::<Option<_>>()?, ..self.clone() })
    }
}

/// MLIR's spelling, with symbolic sizes in braces: `tensor<{2*b}x?x3xf32>`.
impl fmt::Display for TensorType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("tensor<")?;
        for dim in self.dims() {
            if dim.is_symbolic() { write!(f, "{{{dim}}}x") } else { write!(f, "{dim}x") }?;
        }
        match &self.quant {
            Some(quant) => quant.fmt(f),
            None => self.elem.fmt(f),
        }?;
        f.write_str(">")
    }
}
