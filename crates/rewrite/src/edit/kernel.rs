//! Adding LiteRT operators, in a wider type where the runtime has no correct kernel for their own.

use super::{Edit, Val};
use crate::Skip;
use stepdown_ir::ops::lite::{self, Code};
use stepdown_ir::{Dim, Elem, Op, TensorType, Type};
use stepdown_tflite::support;

/// What an operator needs of the type that stands in for its data's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// Every value, as comparisons do.
    Values,
    /// Only the low bits, as data movement and wrapping arithmetic do.
    Bits,
}

fn stand_ins(elem: Elem, fit: Fit) -> &'static [Elem] {
    use Elem::*;
    match (elem, fit) {
        (U16, Fit::Bits) => &[I16, I32],
        (Bool | I8 | U8 | I16 | U16, _) | (U32, Fit::Bits) => &[I32],
        (U32, Fit::Values) | (U64, Fit::Bits) => &[I64],
        (F16 | BF16, _) => &[F32],
        _ => &[],
    }
}

fn recast(value: Val, elem: Elem) -> Val {
    if value.elem() == Elem::U64 || elem == Elem::U64 { value.bitcast(elem) } else { value.convert(elem) }
}

impl<'e> Edit<'e> {
    /// Adds a LiteRT operator. The operands at `data` and the first result, unless it is a truth
    /// value or an index, share an element type, which is widened if need be.
    pub fn kernel_op(
        &'e self,
        op: impl Into<Op>,
        operands: &[Val<'e>],
        data: std::ops::Range<usize>,
        fit: Fit,
        results: &[TensorType],
    ) -> Vec<Val<'e>> {
        self.kernel_with_data(op, operands, &|index| data.contains(&index), fit, results)
    }

    /// As `kernel_op`, for data operands that are not neighbours.
    pub fn kernel_with_data(
        &'e self,
        op: impl Into<Op>,
        operands: &[Val<'e>],
        is_data: &dyn Fn(usize) -> bool,
        fit: Fit,
        results: &[TensorType],
    ) -> Vec<Val<'e>> {
        let (op, first) = (op.into(), (0..operands.len()).find(|&index| is_data(index)));
        let own = first.map_or(results[0].elem, |index| operands[index].elem());
        let follows_data = results[0].elem == own && !gives_truth_or_index(&op);
        let types_in = |elem: Elem| {
            let retyped = |ty: TensorType, is_data: bool| if is_data { ty.with_elem(elem) } else { ty };
            let operands =
                operands.iter().enumerate().map(|(index, operand)| retyped(operand.ty(), is_data(index)));
            let results =
                results.iter().enumerate().map(|(index, ty)| retyped(ty.clone(), index == 0 && follows_data));
            (operands.collect::<Vec<_>>(), results.collect::<Vec<_>>())
        };
        let verdict = |elem: Elem| {
            let (operands, results) = types_in(elem);
            support::accepts(&op, &operands.iter().collect::<Vec<_>>(), &results.iter().collect::<Vec<_>>())
        };
        let elem = verdict(own).map(|_| own).unwrap_or_else(|reason| {
            let candidates = if first.is_none() { &[] } else { stand_ins(own, fit) };
            candidates.iter().copied().find(|&elem| verdict(elem).is_ok()).unwrap_or_else(|| {
                self.fail(Skip::refused(reason));
                own
            })
        });

        let widened = |(index, &operand)| if is_data(index) { recast(operand, elem) } else { operand };
        let operands: Vec<Val> = operands.iter().enumerate().map(widened).collect();
        let declared: Vec<Type> = types_in(elem).1.into_iter().map(Type::from).collect();
        let mut values = self.add_op(op.clone(), &operands, &[], &declared);
        values[0] = recast(values[0], results[0].elem);
        values
    }

    /// The one size that the data decides at the root. A symbol is at least 1, and this size may be 0.
    pub fn data_size(&self) -> Dim {
        Dim::symbol(&format!("count_{}", self.root.id.0)) - 1
    }

    /// 0, 1, … below `count`, an i32 scalar that depends on the data.
    pub fn positions(&'e self, count: Val<'e>) -> Val<'e> {
        let ty = TensorType::new(Elem::I32, [self.data_size()]);
        self.kernel(lite::Builtin { kind: Code::Range }, &[self.size(0), count, self.size(1)], ty)
    }

    /// Adds a LiteRT operator in exactly these types.
    pub fn kernel(&'e self, op: impl Into<Op>, operands: &[Val<'e>], ty: TensorType) -> Val<'e> {
        self.kernel_op(op, operands, 0..0, Fit::Values, &[ty])[0]
    }

    /// Adds a LiteRT operator all of whose operands are data that broadcast.
    pub fn elementwise_kernel(&'e self, op: impl Into<Op>, operands: &[Val<'e>], fit: Fit) -> Val<'e> {
        let (op, types) = (op.into(), operands.iter().map(|operand| operand.ty()).collect::<Vec<_>>());
        let dims = stepdown_ir::broadcast_dims(&types.iter().collect::<Vec<_>>()).unwrap_or_default();
        let ty = TensorType::new(if gives_truth_or_index(&op) { Elem::Bool } else { types[0].elem }, dims);
        self.kernel_op(op, operands, 0..operands.len(), fit, &[ty])[0]
    }
}

fn gives_truth_or_index(op: &Op) -> bool {
    use Code::*;
    match op {
        Op::LiteBuiltin(op) => {
            matches!(op.kind, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
        }
        op => matches!(op, Op::LiteArgReducer(_)),
    }
}

impl<'e> Val<'e> {
    /// Adds a LiteRT operator whose first operand is this data, and whose others say what to do with it.
    pub fn kernel(
        self,
        op: impl Into<Op>,
        others: &[Val<'e>],
        fit: Fit,
        dims: impl IntoIterator<Item = Dim>,
    ) -> Val<'e> {
        self.edit.kernel_op(op, &[&[self], others].concat(), 0..1, fit, &[self.ty().with_dims(dims)])[0]
    }

    /// The positions `indices` of `axis`. They must be in range. The first `batch` axes of both are paired.
    pub fn take_batched(self, axis: usize, indices: Val<'e>, batch: usize) -> Val<'e> {
        let dims = [&self.dims()[..axis], &indices.dims()[batch..], &self.dims()[axis + 1..]].concat();
        self.kernel(lite::Gather { axis: axis as i64, batch_dims: batch as i64 }, &[indices], Fit::Bits, dims)
    }

    pub fn cumsum(self, axis: usize, exclusive: bool, reverse: bool) -> Val<'e> {
        self.kernel(lite::Cumsum { exclusive, reverse }, &[self.edit.size(axis)], Fit::Bits, self.dims())
    }

    /// The first `count` elements of `axis`. If that depends on the data, the axis gets a new symbolic size.
    pub fn first(self, axis: usize, count: Val<'e>) -> Val<'e> {
        if let Some([known]) = count.sizes().as_deref() {
            return self.slice(axis, 0, *known);
        }
        let (edit, mut dims) = (self.edit, self.dims());
        dims[axis] = edit.data_size();
        let sizes = edit
            .sizes(vec![-1; dims.len()])
            .except(edit.iota(dims.len().into(), 0, 1).eq(axis as i64), count);
        self.kernel(
            lite::Builtin { kind: Code::Slice },
            &[edit.sizes(vec![0; dims.len()]), sizes],
            Fit::Bits,
            dims,
        )
    }

    /// The positions `indices` of `axis`. They must be in range.
    pub fn take(self, axis: usize, indices: Val<'e>) -> Val<'e> {
        self.take_batched(axis, indices, 0)
    }
}
