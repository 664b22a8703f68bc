//! Types of elementwise ops.

use super::*;
use crate::Elem;
use crate::ops::{BinaryKind, UnaryKind};

/// The shape that `types` broadcast to, aligned at their last axes.
pub fn broadcast_dims(types: &[&TensorType]) -> Result<Vec<Dim>, TypeError> {
    let rank = types.iter().map(|ty| ty.rank()).max().unwrap_or(0);
    let mut dims = vec![Dim::ONE; rank];
    for ty in types {
        for (dim, &size) in dims[rank - ty.rank()..].iter_mut().zip(ty.dims()).filter(|(_, size)| **size != 1)
        {
            let met = if *dim == 1 { Some(size) } else { dim.meet(size) };
            *dim = met.ok_or_else(|| type_error!("the shapes of {} and {ty} do not match", types[0]))?;
        }
    }
    Ok(dims)
}

fn broadcast(signature: &Signature, elem: Elem) -> Inferred {
    let types = signature.tensors();
    if types.iter().all(|ty| ty.dims() == types[0].dims()) {
        return one(types[0].with_elem(elem));
    }
    one(TensorType::new(elem, broadcast_dims(&types)?))
}

infer! {
    Unary(op, s) {
        use UnaryKind::*;
        let (input, elem) = (s.operand(0), s.operand(0).elem);
        let defined = match op.kind {
            Not => elem.integer_range().is_some(),
            CountLeadingZeros | Popcnt => elem.is_integer(),
            Abs | Negate | Sign | Square => elem != Elem::Bool,
            _ => elem.is_float() || elem == Elem::C64,
        };
        ensure!(defined, "is not defined on {elem}");
        one(input.with_elem(match op.kind {
            IsFinite | IsInf | IsNegInf | IsPosInf => Elem::Bool,
            Abs | Real | Imag if elem == Elem::C64 => Elem::F32,
            _ => elem,
        }))
    }

    Binary(op, s) {
        use BinaryKind::*;
        check_elem(s.operand(0), s.operand(1))?;
        let elem = s.operand(0).elem;
        let defined = match op.kind {
            Add | Multiply | Maximum | Minimum => true,
            And | Or | Xor => elem.integer_range().is_some(),
            ShiftLeft | ShiftRightArithmetic | ShiftRightLogical => elem.is_integer(),
            Subtract | Divide | Remainder | Power => elem != Elem::Bool,
            Complex => elem == Elem::F32,
            Atan2 | NextAfter | Polygamma | Zeta => elem.is_float() || elem == Elem::C64,
        };
        ensure!(defined, "is not defined on {elem}");
        broadcast(s, if op.kind == Complex { Elem::C64 } else { elem })
    }

    Compare(_, s) {
        check_elem(s.operand(0), s.operand(1))?;
        broadcast(s, Elem::Bool)
    }

    Select(_, s) {
        ensure!(s.operand(0).elem == Elem::Bool, "the predicate must be i1, not {}", s.operand(0));
        check_elem(s.operand(1), s.operand(2))?;
        broadcast(s, s.operand(1).elem)
    }

    Clamp | Fma(_, s) {
        check_elem(s.operand(0), s.operand(1))?;
        check_elem(s.operand(1), s.operand(2))?;
        broadcast(s, s.operand(1).elem)
    }

    Convert | Uniform(_, s) {
        one(s.operand(0).with_elem(s.result()?.elem))
    }

    Grid(op, s) {
        let from = if op.kind == crate::ops::GridKind::Dequantize { op.grid.storage.elem } else { Elem::F32 };
        ensure!(s.operand(0).elem == from, "takes {from}, not {}", s.operand(0));
        let shape: Vec<usize> = s.operand(0).dims().iter().map(|dim| dim.size().unwrap_or(1)).collect();
        op.grid.verify(&shape).map_err(TypeError)?;
        one(s.operand(0).with_elem(op.result_elem()))
    }

    BitcastConvert(_, s) {
        let (input, elem) = (s.operand(0), s.result()?.elem);
        let (from, to) = (i64::from(input.elem.bits()), i64::from(elem.bits()));
        let mut dims = input.dims().to_vec();
        if from > to {
            dims.push((from / to).into());
        } else if from < to {
            let parts = dims.pop().and_then(|last| last.meet((to / from).into()));
            ensure!(parts.is_some(), "the last axis of {input} must hold the {} parts of one {elem}", to / from);
        }
        one(TensorType::new(elem, dims))
    }

    ReducePrecision(op, s) {
        ensure!(s.operand(0).elem.is_float() && op.exponent_bits >= 1, "needs floats and an exponent bit");
        one(s.operand(0).clone())
    }
}
