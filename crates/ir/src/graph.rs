//! The append-only arenas that hold every op the graph has ever had.

use crate::{Attrs, Location, Op, Step, Type, View};
use serde::Serialize;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// Ids are dense, and never reused.
    OpId
);
id!(
    /// The result of an op, or a parameter of a region.
    Value
);
id!(RegionId);

/// The step at which something that is still there is removed.
pub(crate) const NEVER: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct OpData {
    pub op: Op,
    /// The operands, then what each region captures, as they were when the op was made.
    pub inputs: SmallVec<[Value; 3]>,
    pub results: Range<u32>,
    pub regions: SmallVec<[RegionId; 2]>,
    pub parent: RegionId,
    pub location: Arc<Location>,
    /// The op that this one is a copy of.
    pub origin: Option<OpId>,
    /// Keeps program order: a new op takes the place of the op its rule matched.
    pub position: u32,
    pub life: Range<u32>,
}

#[derive(Clone)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub region: RegionId,
    /// None for a parameter.
    pub producer: Option<OpId>,
    /// The number it is printed with, inherited from the value it replaced.
    pub label: u32,
    /// The step that replaced it, and its successor.
    pub forward: Option<(u32, Value)>,
    /// The values that forward to this one.
    pub predecessors: SmallVec<[Value; 2]>,
    /// How many values forward to it, directly or not.
    pub ancestors: u32,
    /// Every op that was made with this value as an input.
    pub readers: SmallVec<[OpId; 2]>,
    /// How often it is used at the latest step.
    pub uses: u32,
}

#[derive(Clone, Default)]
pub(crate) struct RegionData {
    pub params: Vec<Value>,
    /// The parameters that stand for outer values.
    pub captured: Vec<Value>,
    /// Every op it has ever held.
    pub ops: Vec<OpId>,
    pub terminator: Option<OpId>,
    /// Every op that has held it. A new op may take over the region of the op it replaces.
    pub owners: SmallVec<[OpId; 2]>,
    /// How many levels of regions it spans, its own included.
    pub height: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Arena {
    pub ops: Vec<OpData>,
    pub values: Vec<ValueData>,
    pub regions: Vec<RegionData>,
}

/// A region as an op holds it: with the outer values that its captured parameters stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub region: RegionId,
    pub captures: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Arc<str>,
    /// Public functions are the model's entry points.
    pub public: bool,
    pub region: RegionId,
    /// One per parameter, and one per result: the name the source gives it, if any.
    pub input_names: Vec<Option<Arc<str>>>,
    pub output_names: Vec<Option<Arc<str>>>,
    /// One per parameter: marks such as `jax.const` and `jax.global_constant`.
    pub input_attrs: Vec<Attrs>,
    /// Empty, or one per parameter and then per result: whether the source's second axis is now its last.
    pub channels_last: Vec<bool>,
}

/// The transpose that moves the second axis last.
pub fn channels_last_order(rank: usize) -> Vec<usize> {
    (0..rank).filter(|&axis| axis != 1).chain([1]).collect()
}

/// A model and its whole history. Build one with [`crate::Builder`].
#[derive(Clone, Default)]
pub struct Graph {
    /// The module's own attributes, such as `mhlo.num_partitions`.
    pub attrs: Attrs,
    /// The names that the file gives to values of the source, where its ops have names of their own.
    pub value_names: Vec<(Value, Arc<str>)>,
    pub(crate) arena: Arena,
    /// Each with the steps during which it exists.
    pub(crate) functions: Vec<(Function, Range<u32>)>,
    pub(crate) functions_by_name: rustc_hash::FxHashMap<Arc<str>, SmallVec<[usize; 2]>>,
    pub(crate) steps: Vec<Step>,
    pub(crate) source_op_count: usize,
}

impl Graph {
    /// The graph after `step` rewrites; 0 is the source.
    pub fn view(&self, step: usize) -> View<'_> {
        View { graph: self, step: step.min(self.steps.len()) as u32 }
    }

    pub fn source(&self) -> View<'_> {
        self.view(0)
    }

    pub fn head(&self) -> View<'_> {
        self.view(self.steps.len())
    }

    /// Whether it was read from a `.tflite`, or from text that was saved from one. Its declared shapes
    /// are then only hints, as they are to LiteRT.
    pub fn is_from_tflite(&self) -> bool {
        self.attrs.get(crate::ops::lite::FILE_OPERATORS).is_some()
    }

    /// Step `n` is at index `n - 1`.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// One more than the greatest `OpId`.
    pub fn op_bound(&self) -> usize {
        self.arena.ops.len()
    }

    /// One more than the greatest `Value`.
    pub fn value_bound(&self) -> usize {
        self.arena.values.len()
    }
}
