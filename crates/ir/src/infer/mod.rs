//! Type inference, which doubles as the verifier.
//!
//! It is lenient about sizes that are not constants: a valid program keeps them equal at run time.

mod compute;
mod elementwise;
mod indexing;
mod movement;
mod quantized;
mod structure;

pub use elementwise::broadcast_dims;

use crate::error::{ensure, type_error};
use crate::{Dim, Op, Region, TensorType, Type, TypeError};

pub(crate) struct BodyType {
    pub params: Vec<Type>,
    pub results: Vec<Type>,
}

/// The types around an op that is being built.
pub(crate) struct Signature<'a> {
    pub operands: &'a [&'a Type],
    pub bodies: &'a [BodyType],
    /// Empty if the builder leaves the results to inference.
    pub declared: &'a [Type],
}

type Inferred = Result<Vec<Type>, TypeError>;

pub(crate) trait Infer {
    fn infer(&self, signature: &Signature) -> Inferred;
}

impl Op {
    /// Verifies the op on other operand types than it was built with, and gives its result types.
    pub fn retyped(&self, operands: &[Type], regions: &[Region], declared: &[Type]) -> Inferred {
        let body =
            |region: &Region| BodyType { params: region.param_types(), results: region.result_types() };
        let (operands, bodies): (Vec<_>, Vec<_>) =
            (operands.iter().collect(), regions.iter().map(body).collect());
        self.result_types(&Signature { operands: &operands, bodies: &bodies, declared })
    }

    pub(crate) fn result_types(&self, signature: &Signature) -> Inferred {
        use crate::OpTag::*;
        let ((names, variadic), count) = (self.operand_names(), signature.operands.len());
        let expected = names.len();
        ensure!(count == expected || variadic && count > expected, "takes {expected} operands, not {count}");
        let regions = match self.tag() {
            Reduce | ReduceWindow | Scatter | Sort | Map | ManualComputation => 1,
            SelectAndScatter | While | If | LiteWhile | LiteIf => 2,
            Case => signature.bodies.len().max(1),
            Collective | Opaque => signature.bodies.len(),
            _ => 0,
        };
        ensure!(signature.bodies.len() == regions, "takes {regions} regions, not {}", signature.bodies.len());
        if self.takes_only_tensors() {
            let inner = signature.bodies.iter().flat_map(|body| body.params.iter().chain(&body.results));
            for ty in signature.operands.iter().copied().chain(signature.declared).chain(inner) {
                ensure!(ty.as_tensor().is_some(), "{ty} is not a ranked tensor of a known element type");
            }
        }
        if self.is_lite() {
            let results = signature.declared.len();
            let expected = match self {
                Op::LiteWhile(_) | Op::LiteIf(_) => results,
                Op::LiteBuiltin(op) if op.kind == crate::ops::lite::Code::TopkV2 => 2,
                Op::LiteRngBitGenerator(_) => 2,
                Op::LiteSplit(op) => op.num_splits.max(1) as usize,
                Op::LiteSplitV(op) => op.num_splits.max(1) as usize,
                _ => 1,
            };
            ensure!(results == expected, "has {expected} results, not {results}");
        }
        if let Some(inferred) = self.infer_quantized(signature) {
            return inferred;
        }
        let inferred = self.infer(signature)?;
        if signature.declared.is_empty() {
            return Ok(inferred);
        }
        Type::meet_all(&inferred, signature.declared).ok_or_else(|| {
            type_error!(
                "gives ({}), not the declared ({})",
                Type::list(&inferred),
                Type::list(signature.declared)
            )
        })
    }
}

impl Signature<'_> {
    fn operand(&self, index: usize) -> &TensorType {
        self.operands[index].tensor()
    }

    fn tensors(&self) -> Vec<&TensorType> {
        self.operands.iter().map(|ty| ty.tensor()).collect()
    }

    fn operand_types(&self) -> Vec<Type> {
        self.operands.iter().map(|&ty| ty.clone()).collect()
    }

    /// The declared type of the first result, for an op that cannot do without.
    fn result(&self) -> Result<&TensorType, TypeError> {
        self.declared.first().map(Type::tensor).ok_or_else(|| type_error!("needs a result type"))
    }
}

fn one(ty: TensorType) -> Inferred {
    Ok(vec![ty.into()])
}

fn check_axis(axis: usize, ty: &TensorType) -> Result<(), TypeError> {
    ensure!(axis < ty.rank(), "{ty} has no axis {axis}");
    Ok(())
}

/// Checks that `axes` are distinct and below `rank`.
fn check_axes(what: &str, axes: &[usize], rank: usize) -> Result<(), TypeError> {
    let valid = |(index, axis): (usize, &usize)| *axis < rank && !axes[..index].contains(axis);
    ensure!(
        axes.iter().enumerate().all(valid),
        "{what} {axes:?} must be distinct axes of a tensor of rank {rank}"
    );
    Ok(())
}

fn check_length(what: &str, length: usize, expected: usize) -> Result<(), TypeError> {
    ensure!(length == expected, "{what} has {length} entries, expected {expected}");
    Ok(())
}

fn check_elem(a: &TensorType, b: &TensorType) -> Result<(), TypeError> {
    ensure!(a.elem == b.elem, "{a} and {b} must have one element type");
    Ok(())
}

fn check_scalar(what: &str, scalar: &TensorType, like: &TensorType) -> Result<(), TypeError> {
    ensure!(
        scalar.rank() == 0 && scalar.elem == like.elem,
        "{what} must be tensor<{}>, not {scalar}",
        like.elem
    );
    Ok(())
}

fn same_size(what: &str, a: Dim, b: Dim) -> Result<Dim, TypeError> {
    a.meet(b).ok_or_else(|| type_error!("{what} differ: {a} and {b}"))
}

/// The shape that all `types` share.
fn same_shape(types: &[&TensorType]) -> Result<TensorType, TypeError> {
    types.iter().try_fold(types[0].clone(), |shape, ty| {
        shape
            .meet(&ty.with_elem(shape.elem))
            .ok_or_else(|| type_error!("{shape} and {ty} must have one shape"))
    })
}

/// Whether `size` is certainly more than `limit`.
fn exceeds(size: Dim, limit: Dim) -> bool {
    (size - limit).constant().is_some_and(|excess| excess > 0)
}

impl BodyType {
    fn check(&self, params: &[Type], results: &[Type]) -> Result<(), TypeError> {
        ensure!(
            Type::meet_all(&self.params, params).is_some()
                && Type::meet_all(&self.results, results).is_some(),
            "a region has type ({}) -> ({}), expected ({}) -> ({})",
            Type::list(&self.params),
            Type::list(&self.results),
            Type::list(params),
            Type::list(results)
        );
        Ok(())
    }

    /// Checks a region that combines two sets of scalars, one for each of `inputs`, into one set.
    fn check_reducer(&self, inputs: &[&TensorType]) -> Result<(), TypeError> {
        let scalars = scalars_like(inputs);
        self.check(&[scalars.clone(), scalars.clone()].concat(), &scalars)
    }
}

fn scalars_like(types: &[&TensorType]) -> Vec<Type> {
    types.iter().map(|ty| TensorType::scalar(ty.elem).into()).collect()
}

/// Implements `Infer` for each op from a function body over the op and its signature.
macro_rules! infer {
    ($($op:ident $(| $other:ident)* ($this:pat, $signature:pat) $body:block)+) => {
        $(infer!(@each [$op $($other)*] ($this, $signature) $body);)+
    };
    (@each [$($op:ident)+] ($this:pat, $signature:pat) $body:block) => {$(
        impl super::Infer for crate::ops::$op {
            fn infer(&self, signature: &super::Signature) -> super::Inferred {
                let ($this, $signature) = (self, signature);
                $body
            }
        }
    )+};
}

use infer;
