//! The op table: typed structs, access to their attributes by name, and `Opaque` for the rest.

#[macro_use]
mod macros;
mod elementwise;
pub mod lite;
mod quantized;
mod stablehlo;
mod structure;

pub use elementwise::*;
pub use quantized::*;
pub use stablehlo::*;
pub use structure::*;

use crate::infer::{Infer, Signature};
use crate::{Attr, Attrs, Sorting, Type, TypeError};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};

/// An op that is not in the table, or one that is but has types that are not. It can only be shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub name: Arc<str>,
    pub attrs: Attrs,
}

impl Opaque {
    /// The functions that its attributes name: a condition before its body, `then` before `else`.
    pub fn functions(&self) -> Vec<&Arc<str>> {
        let mut named = Vec::new();
        for (key, attr) in &self.attrs.0 {
            for item in if let Attr::List(items) = attr { items } else { std::slice::from_ref(attr) } {
                if let Attr::Symbol(name) = item {
                    named.push((matches!(&**key, "body" | "else_branch"), name));
                }
            }
        }
        named.order_by_key(|&(is_second, _)| is_second);
        named.into_iter().map(|(_, name)| name).collect()
    }
}

/// The element type that ONNX gives this number, in tensors and in attributes.
pub fn onnx_elem(code: i64) -> Option<crate::Elem> {
    use crate::Elem::*;
    let known = [
        (1, F32),
        (2, U8),
        (3, I8),
        (4, U16),
        (5, I16),
        (6, I32),
        (7, I64),
        (9, Bool),
        (10, F16),
        (11, F64),
        (12, U32),
        (13, U64),
        (14, C64),
        (16, BF16),
    ];
    known.into_iter().find(|&(own, _)| own == code).map(|(_, elem)| elem)
}

/// Whether the TensorFlow op of this name, without its dialect, writes to a variable.
pub fn changes_tf_variable(name: &str) -> bool {
    let name = name.strip_prefix("Resource").unwrap_or(name);
    name != "ScatterNd"
        && ["Assign", "Apply", "SparseApply", "Scatter", "CountUpTo"]
            .iter()
            .any(|verb| name.starts_with(verb))
}

/// The struct of an op, or `Op` itself for any op.
pub trait OpKind: 'static {
    const TAG: Option<OpTag>;
    fn from_op(op: &Op) -> Option<&Self>;
}

impl OpKind for Op {
    const TAG: Option<OpTag> = None;

    fn from_op(op: &Op) -> Option<&Op> {
        Some(op)
    }
}

/// What `ops!` writes for each entry.
trait Declared: Sized {
    const OPERANDS: &[&str];
    const VARIADIC: bool;
    fn name(&self) -> &'static str;
    fn names() -> Vec<&'static str>;
    fn read(name: &str, attrs: &Attrs) -> Result<Self, TypeError>;
    fn write(&self, attrs: &mut Attrs);
}

type Reader = fn(&str, &Attrs) -> Result<Op, TypeError>;

op_enum! {
    typed:
        Unary Binary Compare Select Clamp Convert BitcastConvert ReducePrecision Fma Grid Uniform
        Constant Iota Reshape Transpose BroadcastInDim Concatenate Slice Pad Reverse
        DynamicSlice DynamicUpdateSlice Gather Scatter
        Reduce ReduceWindow SelectAndScatter Sort TopK Map
        Convolution DotGeneral BatchNorm Softmax Fft Cholesky TriangularSolve RngBitGenerator
        Sizes GetDimensionSize DynamicReshape DynamicBroadcastInDim DynamicIota RealDynamicSlice DynamicPad
        DynamicGather DynamicConv
        Return Call Composite CustomCall While If Case Tuple GetTupleElement
        Identity ManualComputation Collective DeviceId;
    lite:
        LiteBuiltin = Builtin
        LiteArithmetic = Arithmetic
        LiteConv2d = Conv2d
        LiteDepthwiseConv2d = DepthwiseConv2d
        LiteTransposeConv = TransposeConv
        LiteConv3d = Conv3d
        LitePool2d = Pool2d
        LiteFullyConnected = FullyConnected
        LiteBatchMatmul = BatchMatmul
        LiteReducer = Reducer
        LiteArgReducer = ArgReducer
        LiteCumsum = Cumsum
        LiteSoftmax = Softmax
        LiteGelu = Gelu
        LiteLeakyRelu = LeakyRelu
        LiteConcatenation = Concatenation
        LiteGather = Gather
        LiteStridedSlice = StridedSlice
        LiteResize = Resize
        LiteBlocks = Blocks
        LiteMirrorPad = MirrorPad
        LiteSplit = Split
        LiteSplitV = SplitV
        LiteRngBitGenerator = RngBitGenerator
        LiteShape = Shape
        LiteWhile = While
        LiteIf = If;
}

impl Op {
    /// The op called `name`, with its fields read from `attrs`; opaque if the table has no such op.
    /// Attributes that are no field of a typed op are dropped.
    pub fn from_attrs(name: &str, attrs: Attrs) -> Result<Op, TypeError> {
        static READERS: LazyLock<FxHashMap<&str, Reader>> = LazyLock::new(Op::readers);
        match READERS.get(name) {
            Some(read) => read(name, &attrs).map_err(|error| TypeError(format!("{name}: {error}"))),
            None => Ok(Opaque { name: name.into(), attrs }.into()),
        }
    }

    /// The names in the op table, in no order.
    pub fn names() -> Vec<&'static str> {
        Op::readers().into_keys().collect()
    }

    /// Whether all its operands and results are ranked tensors of a known element type.
    pub fn takes_only_tensors(&self) -> bool {
        use OpTag::*;
        !matches!(
            self.tag(),
            Return
                | Call
                | Composite
                | CustomCall
                | While
                | If
                | Case
                | Tuple
                | GetTupleElement
                | Identity
                | Opaque
        )
    }

    /// Whether it must stay although its results are unused.
    pub fn has_effect(&self) -> bool {
        match self {
            Op::CustomCall(call) => call.has_side_effect,
            // The functions that a TensorFlow op names may have an effect too.
            Op::Opaque(op) if op.name.starts_with("tf.") => {
                changes_tf_variable(&op.name["tf.".len()..]) || !op.functions().is_empty()
            }
            Op::Opaque(op) => {
                matches!(
                    &*op.name,
                    "stablehlo.send"
                        | "stablehlo.recv"
                        | "stablehlo.infeed"
                        | "stablehlo.outfeed"
                        | "tfl.read_variable"
                ) || op.attrs.get("has_side_effect") == Some(&Attr::Bool(true))
            }
            _ => false,
        }
    }

    /// Whether op counts include it.
    pub fn is_counted(&self) -> bool {
        !matches!(self, Op::Constant(_) | Op::Return(_))
    }

    /// The function that a call or a composite stands for.
    pub fn callee(&self) -> Option<&Arc<str>> {
        match self {
            Op::Call(call) => Some(&call.callee),
            Op::Composite(composite) => Some(&composite.decomposition),
            _ => None,
        }
    }
}
