//! Row-major tensors in memory. Clones and reshapes share their buffer.

use crate::{Elem, Scalar, TensorType};
use bytemuck::{Pod, cast_slice, cast_slice_mut, cast_vec};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Storage by element width, so that any element type casts in and out without a copy.
#[derive(Clone)]
enum Buffer {
    W1(Vec<u8>),
    W2(Vec<u16>),
    W4(Vec<u32>),
    W8(Vec<u64>),
}

macro_rules! each_width {
    ($buffer:expr, $words:ident => $body:expr) => {
        match $buffer {
            Buffer::W1($words) => $body,
            Buffer::W2($words) => $body,
            Buffer::W4($words) => $body,
            Buffer::W8($words) => $body,
        }
    };
}

/// Equality and hashing are by bits: a NaN equals itself, and 0.0 differs from -0.0.
#[derive(Clone)]
pub struct Tensor {
    elem: Elem,
    shape: Vec<usize>,
    buffer: Arc<Buffer>,
}

/// The product of `shape`, or `None` if it overflows.
pub fn element_count(shape: &[usize]) -> Option<usize> {
    if shape.contains(&0) { Some(0) } else { shape.iter().try_fold(1usize, |n, &size| n.checked_mul(size)) }
}

impl Tensor {
    /// `T` is any type as wide as `elem`, and `data` fills `shape`.
    pub fn new<T: Pod>(elem: Elem, shape: impl Into<Vec<usize>>, data: Vec<T>) -> Tensor {
        let shape = shape.into();
        assert_eq!((size_of::<T>(), Some(data.len())), (elem.size(), element_count(&shape)));
        let buffer = match elem.size() {
            1 => Buffer::W1(cast_vec(data)),
            2 => Buffer::W2(cast_vec(data)),
            4 => Buffer::W4(cast_vec(data)),
            _ => Buffer::W8(cast_vec(data)),
        };
        Tensor { elem, shape, buffer: Arc::new(buffer) }
    }

    pub fn zeros(elem: Elem, shape: impl Into<Vec<usize>>) -> Tensor {
        Tensor::splat(elem, shape, Scalar::Int(0))
    }

    pub fn splat(elem: Elem, shape: impl Into<Vec<usize>>, value: Scalar) -> Tensor {
        Tensor::splat_bits(elem, shape, value.to_bits(elem))
    }

    pub fn splat_bits(elem: Elem, shape: impl Into<Vec<usize>>, bits: u64) -> Tensor {
        let shape = shape.into();
        let count = element_count(&shape).expect("sizes are limited when a graph is built");
        match elem.size() {
            1 => Tensor::new(elem, shape, vec![bits as u8; count]),
            2 => Tensor::new(elem, shape, vec![bits as u16; count]),
            4 => Tensor::new(elem, shape, vec![bits as u32; count]),
            _ => Tensor::new(elem, shape, vec![bits; count]),
        }
    }

    /// Each item holds one element in its low bytes.
    pub fn from_bits(
        elem: Elem,
        shape: impl Into<Vec<usize>>,
        bits: impl IntoIterator<Item = u64>,
    ) -> Tensor {
        let bits = bits.into_iter();
        match elem.size() {
            1 => Tensor::new(elem, shape, bits.map(|word| word as u8).collect()),
            2 => Tensor::new(elem, shape, bits.map(|word| word as u16).collect()),
            4 => Tensor::new(elem, shape, bits.map(|word| word as u32).collect()),
            _ => Tensor::new(elem, shape, bits.collect()),
        }
    }

    pub fn from_scalars(
        elem: Elem,
        shape: impl Into<Vec<usize>>,
        values: impl IntoIterator<Item = impl Into<Scalar>>,
    ) -> Tensor {
        Tensor::from_bits(elem, shape, values.into_iter().map(|value| value.into().to_bits(elem)))
    }

    pub fn elem(&self) -> Elem {
        self.elem
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn len(&self) -> usize {
        each_width!(&*self.buffer, words => words.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn ty(&self) -> TensorType {
        TensorType::fixed(self.elem, &self.shape)
    }

    /// The elements as any type that is no wider than they are.
    pub fn data<T: Pod>(&self) -> &[T] {
        each_width!(&*self.buffer, words => cast_slice(words))
    }

    /// Copies first if the buffer is shared.
    pub fn data_mut<T: Pod>(&mut self) -> &mut [T] {
        each_width!(Arc::make_mut(&mut self.buffer), words => cast_slice_mut(words))
    }

    /// Whether `data_mut` is free of a copy.
    pub fn is_unique(&self) -> bool {
        Arc::strong_count(&self.buffer) == 1
    }

    /// Little-endian, as files hold them.
    pub fn bytes(&self) -> &[u8] {
        self.data()
    }

    pub fn bits(&self, index: usize) -> u64 {
        match &*self.buffer {
            Buffer::W1(words) => words[index].into(),
            Buffer::W2(words) => words[index].into(),
            Buffer::W4(words) => words[index].into(),
            Buffer::W8(words) => words[index],
        }
    }

    pub fn get(&self, index: usize) -> Scalar {
        Scalar::from_bits(self.elem, self.bits(index))
    }

    pub fn scalars(&self) -> impl ExactSizeIterator<Item = Scalar> + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The same buffer under a shape with as many elements.
    pub fn reshaped(self, shape: impl Into<Vec<usize>>) -> Tensor {
        let shape = shape.into();
        assert_eq!(element_count(&shape), Some(self.len()));
        Tensor { shape, ..self }
    }

    /// The same bits as another type of equal width.
    pub fn reinterpreted(self, elem: Elem) -> Tensor {
        assert_eq!(elem.size(), self.elem.size());
        Tensor { elem, ..self }
    }
}

impl PartialEq for Tensor {
    fn eq(&self, other: &Tensor) -> bool {
        (self.elem, &self.shape, self.bytes()) == (other.elem, &other.shape, other.bytes())
    }
}

impl Eq for Tensor {}

impl Hash for Tensor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.elem, &self.shape, self.bytes()).hash(state);
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 32;
        let values: Vec<String> = self.scalars().take(SHOWN).map(|value| value.to_string()).collect();
        write!(f, "{} [{}{}]", self.ty(), values.join(", "), if self.len() > SHOWN { ", …" } else { "" })
    }
}
