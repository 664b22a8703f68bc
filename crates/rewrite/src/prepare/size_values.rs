//! Following the integer arithmetic that computes shapes, as expressions over the inputs' sizes.

use crate::prelude::*;
use rustc_hash::FxHashMap;
use stepdown_ir::Builder;

/// Marks the symbols that stand for data rather than for a size.
const DATA: char = '$';

/// The elements of small integer tensors, by their value in the function being built.
#[derive(Default)]
pub struct SizeValues(FxHashMap<Value, Vec<Dim>>);

/// Whether `dim` is known from the inputs' shapes alone.
pub fn is_size(dim: Dim) -> bool {
    dim != Dim::UNKNOWN && dim.symbols().iter().all(|name| !name.starts_with(DATA))
}

fn length(ty: &Type) -> Option<usize> {
    let ty = ty.as_tensor().filter(|ty| matches!(ty.elem, Elem::I32 | Elem::I64 | Elem::Bool))?;
    ty.count().size().filter(|&length| length <= crate::edit::MAX_SIZES)
}

impl SizeValues {
    /// An element that depends on data is a symbol too, so that `start + size - start` is still `size`.
    pub fn get(&self, builder: &Builder, value: Value) -> Option<Vec<Dim>> {
        // Symbols are positive, so a number of either sign is the difference of two.
        let data = |index| {
            Dim::symbol(&format!("{DATA}{}.{index}", value.0))
                - Dim::symbol(&format!("{DATA}{}-{index}", value.0))
        };
        self.0
            .get(&value)
            .cloned()
            .or_else(|| Some((0..length(builder.full_type(value))?).map(data).collect::<Vec<_>>()))
    }

    /// The elements, if all of them follow from the inputs' shapes.
    pub fn sizes(&self, value: Value) -> Option<Vec<Dim>> {
        self.0.get(&value).filter(|dims| dims.iter().copied().all(is_size)).cloned()
    }

    pub fn insert(&mut self, value: Value, dims: Vec<Dim>) {
        self.0.insert(value, dims);
    }

    /// The elements of `node`'s result, when its inputs have become `inputs`.
    pub fn evaluate(&self, builder: &Builder, node: Node, inputs: &[Value]) -> Option<Vec<Dim>> {
        (node.takes_only_tensors() && node.results().len() == 1).then_some(())?;
        let count = length(node.view.full_type(node.result()))?;
        let get = |index: usize| self.get(builder, inputs[index]);
        let all = || (0..inputs.len()).map(get).collect::<Option<Vec<_>>>();
        Some(match node.op {
            Op::Constant(_) | Op::Sizes(_) => sizes_of(node.view, node.result()).filter(|sizes| {
                sizes.iter().all(|size| size.constant().is_none_or(|size| i32::try_from(size).is_ok()))
            })?,
            Op::GetDimensionSize(op) => vec![builder.ty(inputs[0]).dim(op.dimension)],
            Op::Reshape(_) => get(0)?,
            Op::BroadcastInDim(_) => get(0).filter(|dims| dims.len() == 1)?.repeat(count),
            Op::Concatenate(op) if op.dimension == 0 => all()?.concat(),
            Op::Slice(op) if op.strides == [1] => {
                get(0)?.get(op.start_indices[0].size()?..op.limit_indices[0].size()?)?.to_vec()
            }
            op if is_elementwise(op) => size_arithmetic(op, &all()?, node.ty())?,
            _ => return None,
        })
    }
}

/// The dividend, the divisor and whether the remainder is meant, of the sequences in which JAX
/// corrects a truncating division to round down. The sign tests in them cannot be followed.
pub fn floor_division(graph: View, value: Value) -> Option<(Value, Value, bool)> {
    let select = graph.def::<Select>(value)?;
    let (signs_differ, inexact) = graph.binary(select.pred(), BinaryKind::And)?;
    let not_equal = |value| graph.def::<Compare>(value).filter(|op| op.comparison_direction == Direction::Ne);
    let (signs, inexact) = (not_equal(signs_differ)?, not_equal(inexact)?);
    let (a, b) = graph.binary(inexact.lhs(), BinaryKind::Remainder)?;
    (graph.number(inexact.rhs()) == Some(0.0)).then_some(())?;

    let sign_of = |value| graph.unary(value, UnaryKind::Sign);
    let below_zero = |value| {
        let test = graph.def::<Compare>(value)?;
        (test.comparison_direction == Direction::Lt && graph.number(test.rhs()) == Some(0.0))
            .then(|| test.lhs())
    };
    let (plain, corrected) = (select.on_false(), select.on_true());
    if (sign_of(signs.lhs()), sign_of(signs.rhs())) == (Some(a), Some(b)) {
        let (quotient, one) = graph.binary(corrected, BinaryKind::Subtract)?;
        let fits = quotient == plain
            && graph.number(one) == Some(1.0)
            && graph.binary(plain, BinaryKind::Divide) == Some((a, b));
        return fits.then_some((a, b, false));
    }
    let tests_signs = (below_zero(signs.lhs()), below_zero(signs.rhs())) == (Some(plain), Some(b));
    (tests_signs && plain == inexact.lhs() && graph.binary(corrected, BinaryKind::Add) == Some((plain, b)))
        .then_some((a, b, true))
}
