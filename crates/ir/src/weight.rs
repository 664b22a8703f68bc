//! Constants as recipes, so that history pins no copies and a picture waits for no weight.

use crate::{Elem, Error, Op, Place, Result, Scalar, Source, Tensor, TensorType};
use rustc_hash::FxHasher;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use stepdown_tensor::element_count;

/// Constants up to this many bytes are read at once, so that rules and pictures see their values.
pub const INLINE_BYTES: u64 = 4096;

/// Equal weights hold equal bits; unequal ones may too. Cloning and hashing are cheap.
#[derive(Clone)]
pub struct Weight(Arc<Inner>);

struct Inner {
    elem: Elem,
    shape: Vec<usize>,
    recipe: Recipe,
    hash: u64,
    cost: usize,
}

#[derive(Clone)]
pub enum Recipe {
    Dense(Tensor),
    /// The bits of one element, repeated.
    Splat(u64),
    /// All elements, row-major, from `offset` of a file.
    Range {
        source: Arc<dyn Source>,
        offset: u64,
        encoding: Encoding,
    },
    /// A single-result op without regions, applied to other weights. The interpreter computes it.
    Derived {
        op: Op,
        inputs: Vec<Weight>,
    },
    /// The file names the constant but leaves out its data.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Little-endian bytes.
    Raw,
    /// Two hexadecimal digits for each such byte.
    Hex,
    /// Integers of 2 or 4 bits, the first in a byte's lowest. Each is a byte in memory.
    Packed { bits: u8, is_signed: bool },
}

impl Weight {
    pub fn new(elem: Elem, shape: impl Into<Vec<usize>>, recipe: Recipe) -> Weight {
        let shape = shape.into();
        let mut hasher = FxHasher::default();
        (elem, &shape).hash(&mut hasher);
        let mut cost = 1;
        match &recipe {
            Recipe::Dense(tensor) => tensor.hash(&mut hasher),
            Recipe::Splat(bits) => bits.hash(&mut hasher),
            Recipe::Range { offset, .. } => offset.hash(&mut hasher),
            Recipe::Derived { op, inputs } => {
                (op, inputs).hash(&mut hasher);
                cost += inputs.iter().map(Weight::cost).sum::<usize>();
            }
            Recipe::Missing => {}
        }
        Weight(Arc::new(Inner { elem, shape, recipe, hash: hasher.finish(), cost }))
    }

    /// Stored as a splat if all elements are the same.
    pub fn dense(tensor: Tensor) -> Weight {
        let uniform =
            !tensor.is_empty() && (1..tensor.len()).all(|index| tensor.bits(index) == tensor.bits(0));
        let (elem, shape) = (tensor.elem(), tensor.shape().to_vec());
        Weight::new(elem, shape, if uniform { Recipe::Splat(tensor.bits(0)) } else { Recipe::Dense(tensor) })
    }

    /// The plain bytes from `offset` of a file, which stay there unless they are few.
    pub fn stored(elem: Elem, shape: Vec<usize>, source: Arc<dyn Source>, offset: u64) -> Result<Weight> {
        let weight = Weight::new(elem, shape, Recipe::Range { source, offset, encoding: Encoding::Raw });
        Ok(if weight.byte_size() <= INLINE_BYTES { Weight::dense(weight.read()?) } else { weight })
    }

    pub fn splat(elem: Elem, shape: impl Into<Vec<usize>>, value: Scalar) -> Weight {
        Weight::new(elem, shape, Recipe::Splat(value.to_bits(elem)))
    }

    pub fn elem(&self) -> Elem {
        self.0.elem
    }

    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    pub fn ty(&self) -> TensorType {
        TensorType::fixed(self.elem(), self.shape())
    }

    /// The number of elements, saturating.
    pub fn count(&self) -> usize {
        element_count(self.shape()).unwrap_or(usize::MAX)
    }

    pub fn byte_size(&self) -> u64 {
        (self.count() as u64).saturating_mul(self.elem().size() as u64)
    }

    pub fn recipe(&self) -> &Recipe {
        &self.0.recipe
    }

    /// How many recipes are evaluated to produce this one. It bounds both work and nesting.
    pub fn cost(&self) -> usize {
        self.0.cost
    }

    /// Whether computing it reads no file.
    pub fn is_in_memory(&self) -> bool {
        match self.recipe() {
            Recipe::Dense(_) | Recipe::Splat(_) => true,
            Recipe::Derived { inputs, .. } => inputs.iter().all(Weight::is_in_memory),
            Recipe::Range { .. } | Recipe::Missing => false,
        }
    }

    /// Whether it follows from integers that the source stores with a scale.
    pub fn arrived_quantized(&self) -> bool {
        match self.recipe() {
            Recipe::Derived { op, inputs } => {
                matches!(op, Op::Grid(_)) || inputs.iter().any(Weight::arrived_quantized)
            }
            _ => false,
        }
    }

    pub fn as_splat(&self) -> Option<Scalar> {
        if let Recipe::Splat(bits) = *self.recipe() {
            Some(Scalar::from_bits(self.elem(), bits))
        } else {
            None
        }
    }

    /// The data of a weight that is stored somewhere. Derived ones need the interpreter's `load`.
    pub fn read(&self) -> Result<Tensor> {
        match self.recipe() {
            Recipe::Dense(tensor) => Ok(tensor.clone()),
            Recipe::Splat(bits) => Ok(Tensor::splat_bits(self.elem(), self.shape(), *bits)),
            Recipe::Range { source, offset, encoding } => {
                let mut tensor = Tensor::zeros(self.elem(), self.shape());
                encoding.read(&**source, *offset, 0, tensor.data_mut())?;
                if self.elem() == Elem::Bool {
                    tensor.data_mut::<u8>().iter_mut().for_each(|byte| *byte = (*byte != 0).into());
                }
                Ok(tensor)
            }
            Recipe::Derived { .. } => {
                Err(Error::internal("a derived weight was read without the interpreter"))
            }
            Recipe::Missing => {
                Err(Error::input(format!("the data of a {} constant is not in the file", self.ty())))
            }
        }
    }
}

impl Encoding {
    /// Fills `bytes` from the data that starts at `offset`, leaving out `skip` decoded bytes.
    pub fn read(self, source: &dyn Source, offset: u64, skip: u64, bytes: &mut [u8]) -> Result<()> {
        match self {
            Encoding::Raw => Ok(source.read_at(offset + skip, bytes)?),
            Encoding::Hex => Encoding::read_hex(source, offset + 2 * skip, bytes),
            Encoding::Packed { bits, is_signed } => {
                let (width, first) = (usize::from(bits), skip * u64::from(bits));
                let lead = (first % 8) as usize;
                let mut packed =
                    vec![0; (lead as u64 + bytes.len() as u64 * u64::from(bits)).div_ceil(8) as usize];
                source.read_at(offset + first / 8, &mut packed)?;
                let per_byte = (8 / width).ilog2();
                for (index, byte) in (lead / width..).zip(bytes) {
                    let high = packed[index >> per_byte] << (8 - width - index.wrapping_mul(width) % 8);
                    *byte = if is_signed { (high as i8 >> (8 - bits)) as u8 } else { high >> (8 - bits) };
                }
                Ok(())
            }
        }
    }

    fn read_hex(source: &dyn Source, mut offset: u64, bytes: &mut [u8]) -> Result<()> {
        // Large enough to amortise a read in a browser, small enough to stay in cache.
        const CHUNK: usize = 1 << 20;
        let mut digits = vec![0; 2 * bytes.len().min(CHUNK)];
        for chunk in bytes.chunks_mut(CHUNK) {
            let digits = &mut digits[..2 * chunk.len()];
            source.read_at(offset, digits)?;
            const_hex::decode_to_slice(&*digits, chunk).map_err(|_| {
                let bad = digits.iter().position(|digit| !digit.is_ascii_hexdigit()).unwrap_or(0);
                Error::input("a constant holds a character that is not a hexadecimal digit")
                    .at(Place::Byte { offset: offset + bad as u64 })
            })?;
            offset += digits.len() as u64;
        }
        Ok(())
    }
}

impl PartialEq for Weight {
    fn eq(&self, other: &Weight) -> bool {
        let same_recipe = || match (self.recipe(), other.recipe()) {
            (Recipe::Dense(a), Recipe::Dense(b)) => a == b,
            (Recipe::Splat(a), Recipe::Splat(b)) => a == b,
            (
                Recipe::Range { source: a, offset: i, encoding: x },
                Recipe::Range { source: b, offset: j, encoding: y },
            ) => Arc::ptr_eq(a, b) && (i, x) == (j, y),
            (Recipe::Derived { op: a, inputs: x }, Recipe::Derived { op: b, inputs: y }) => a == b && x == y,
            _ => false,
        };
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash, self.elem(), self.shape()) == (other.0.hash, other.elem(), other.shape())
                && same_recipe()
    }
}

impl Eq for Weight {}

impl Hash for Weight {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash.hash(state);
    }
}

impl fmt::Debug for Weight {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.recipe(), self.as_splat()) {
            (Recipe::Dense(tensor), _) => tensor.fmt(f),
            (_, Some(value)) => write!(f, "{} [{value}]", self.ty()),
            _ => write!(f, "{}", self.ty()),
        }
    }
}
