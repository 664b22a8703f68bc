//! The file's lists of subgraphs, tensors, operators and buffers.

use crate::schema;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use stepdown_ir::{Attrs, Elem, Error, Op, Result, TensorType, Type, Weight};

#[derive(Default)]
pub struct Model {
    pub subgraphs: Vec<Subgraph>,
    pub signatures: Vec<Signature>,
    /// Weight `i` is buffer `i + 1`.
    pub weights: Vec<Stored>,
    pub description: Arc<str>,
    /// Each name with its buffer.
    pub metadata: Vec<(Arc<str>, u32)>,
    buffers: FxHashMap<Stored, u32>,
}

pub struct Signature {
    pub key: String,
    pub subgraph: usize,
    /// Each name with its tensor.
    pub inputs: Vec<(String, i32)>,
    pub outputs: Vec<(String, i32)>,
}

/// The content of a buffer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stored {
    pub weight: Weight,
    /// Of each element in the file.
    pub bits: u32,
}

#[derive(Default, PartialEq)]
pub struct Subgraph {
    pub name: String,
    pub tensors: Vec<Slot>,
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    pub operators: Vec<Operator>,
}

#[derive(Clone, PartialEq)]
pub struct Slot {
    /// Without its number, until [`Subgraph::renumber`].
    pub name: String,
    /// Bytes stand in for elements that cannot be computed with.
    pub ty: TensorType,
    pub code: i8,
    pub buffer: u32,
    /// If it is quantized in blocks: the tensors of its scales, and of its zero points or -1.
    pub blocks: [i32; 2],
    pub is_variable: bool,
    /// The attributes of a sparse constant.
    pub sparsity: Option<Attrs>,
    /// What its dynamic sizes are until the user resizes an input.
    pub first_shape: Option<Vec<i64>>,
}

/// An input of -1 is left out.
#[derive(PartialEq)]
pub struct Operator {
    pub op: Op,
    pub version: u32,
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    pub intermediates: Vec<i32>,
    pub subgraphs: Vec<i32>,
}

impl Stored {
    pub fn size(&self) -> u64 {
        (self.weight.count() as u64 * u64::from(self.bits)).div_ceil(8)
    }
}

impl Model {
    /// `ty` says how wide the elements of `weight` are in the file.
    pub fn buffer(&mut self, weight: &Weight, ty: &TensorType) -> u32 {
        let stored = Stored { weight: weight.clone(), bits: schema::stored_type(ty).1 };
        *self.buffers.entry(stored).or_insert_with_key(|stored| {
            self.weights.push(stored.clone());
            self.weights.len() as u32
        })
    }

    /// Gives all operators of a kind the highest of their versions, which is all that the reader keeps.
    pub fn unify_versions(&mut self) {
        let mut highest = FxHashMap::<String, u32>::default();
        for _ in 0..2 {
            for operator in self.subgraphs.iter_mut().flat_map(|subgraph| &mut subgraph.operators) {
                let version = highest.entry(crate::carried::key(&operator.op)).or_default();
                *version = operator.version.max(*version);
                operator.version = *version;
            }
        }
    }
}

impl Slot {
    pub fn new(name: &str, ty: TensorType, buffer: u32) -> Slot {
        let (name, code) = (name.to_owned(), schema::stored_type(&ty).0);
        Slot {
            name,
            ty,
            code,
            buffer,
            blocks: [-1; 2],
            is_variable: false,
            sparsity: None,
            first_shape: None,
        }
    }

    pub fn of(name: &str, ty: &Type) -> Result<Slot> {
        let foreign = if let Type::Opaque(text) = ty { schema::parse_foreign_type(text) } else { None };
        match (ty, foreign) {
            (Type::Tensor(ty), _) => Ok(Slot::new(name, ty.clone(), 0)),
            (_, Some((code, dims))) => {
                Ok(Slot { code, ..Slot::new(name, TensorType::new(Elem::U8, dims), 0) })
            }
            _ => Err(Error::unsupported(format!("a .tflite file cannot hold a {ty}"))),
        }
    }
}

impl Operator {
    pub fn simple(op: impl Into<Op>, version: u32, inputs: Vec<i32>, output: i32) -> Operator {
        let (intermediates, subgraphs) = Default::default();
        Operator { op: op.into(), version, inputs, outputs: vec![output], intermediates, subgraphs }
    }
}

impl Subgraph {
    pub fn add(&mut self, slot: Slot) -> i32 {
        self.tensors.push(slot);
        self.tensors.len() as i32 - 1
    }

    /// Orders the tensors by first use and drops the unused, so that a file that is read is written as it was.
    pub fn renumber(&mut self) {
        let old = std::mem::take(&mut self.tensors);
        let mut numbers = vec![-1; old.len()];
        let inner = self.operators.iter_mut().flat_map(|operator| {
            operator.inputs.iter_mut().chain(&mut operator.outputs).chain(&mut operator.intermediates)
        });
        for index in self.inputs.iter_mut().chain(inner).chain(&mut self.outputs).filter(|index| **index >= 0)
        {
            let (slot, number) = (&old[*index as usize], &mut numbers[*index as usize]);
            if *number < 0 {
                *number = self.tensors.len() as i32;
                self.tensors.push(Slot { name: format!("{}:{number}", slot.name), ..slot.clone() });
            }
            *index = *number;
        }
    }
}
