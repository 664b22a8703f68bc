//! Folding arithmetic on shapes, where some of the numbers are symbolic sizes.

use super::{Edit, Val, fold};
use crate::analysis::{is_elementwise, size_arithmetic, small_data};
use stepdown_ir::ops::Sizes;
use stepdown_ir::{Dim, Elem, Op, Tensor, TensorType, Weight};

/// Larger integer tensors are data, not shapes.
pub const MAX_SIZES: usize = 2 * stepdown_ir::MAX_RANK;

impl<'e> Val<'e> {
    /// Its elements, if it is an integer constant or holds symbolic sizes.
    pub fn sizes(self) -> Option<Vec<Dim>> {
        match self.producer()? {
            Op::Sizes(op) => Some(op.sizes.clone()),
            Op::Constant(op) if op.value.elem().integer_range().is_some() => Some(
                small_data(&op.value)?
                    .scalars()
                    .map(|size| Dim::new(size.to_i128().min(i64::MAX.into()) as i64))
                    .collect(),
            ),
            _ => None,
        }
    }
}

impl<'e> Edit<'e> {
    /// A tensor of type `ty` that holds `sizes`.
    pub fn holding(&'e self, sizes: Vec<Dim>, ty: &TensorType) -> Val<'e> {
        match sizes.iter().map(|size| size.constant()).collect::<Option<Vec<i64>>>().zip(ty.shape()) {
            Some((numbers, shape)) => self.tensor(Tensor::from_scalars(ty.elem, shape, numbers)),
            None => self.add_typed(Sizes { sizes }, &[], ty.clone()),
        }
    }

    /// The result of `op` as sizes, if its operands are sizes and constants.
    pub(super) fn fold_sizes(&'e self, op: &Op, operands: &[Val<'e>], ty: &TensorType) -> Option<Val<'e>> {
        let is_short = |ty: &TensorType| ty.count().size().is_some_and(|count| count <= MAX_SIZES);
        let is_integer = matches!(ty.elem, Elem::I32 | Elem::I64 | Elem::Bool) && op.takes_only_tensors();
        (is_integer
            && is_short(ty)
            && operands.iter().any(|operand| matches!(operand.producer(), Some(Op::Sizes(_)))))
        .then_some(())?;
        let lists = operands
            .iter()
            .map(|operand| operand.sizes().filter(|_| is_short(&operand.ty())))
            .collect::<Option<Vec<_>>>()?;
        if is_elementwise(op) {
            return Some(self.holding(size_arithmetic(op, &lists, ty)?, ty));
        }
        // An op that moves elements is run on their numbers, to see where each goes.
        let moved = match op {
            Op::Reshape(_) | Op::Transpose(_) | Op::Slice(_) | Op::Reverse(_) | Op::Concatenate(_) => {
                operands.len()
            }
            Op::Gather(_) => 1,
            Op::BroadcastInDim(_) if lists[0].len() == 1 => {
                return Some(self.holding(lists[0].repeat(ty.count().size()?), ty));
            }
            _ => return None,
        };
        let numbered = |(index, operand): (usize, &Val)| {
            let first = lists[..index].iter().map(Vec::len).sum::<usize>() as i64;
            let numbers = || {
                Some(Weight::dense(Tensor::from_scalars(
                    ty.elem,
                    operand.ty().shape()?,
                    first..first + lists[index].len() as i64,
                )))
            };
            if index < moved { numbers() } else { operand.weight() }
        };
        let places = small_data(
            &fold(op, operands.iter().enumerate().map(numbered).collect::<Option<_>>()?, ty).ok()?,
        )?;
        let all = lists.concat();
        Some(self.holding(places.scalars().map(|place| all[place.to_i128() as usize]).collect(), ty))
    }
}
