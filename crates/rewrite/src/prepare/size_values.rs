//! Following the integer arithmetic that computes shapes, as expressions over the inputs' sizes.

use crate::prelude::*;
use rustc_hash::FxHashMap;
use stepdown_ir::Builder;

/// Larger integer tensors are data, not shapes.
const MAX_LENGTH: usize = 2 * stepdown_ir::MAX_RANK;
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
    ty.count().size().filter(|&length| length <= MAX_LENGTH)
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
        let each = |combine: &dyn Fn(&[Dim]) -> Option<Dim>| -> Option<Vec<Dim>> {
            let operands = (0..inputs.len()).map(get).collect::<Option<Vec<_>>>()?;
            operands.iter().all(|dims| dims.len() == count || dims.len() == 1).then_some(())?;
            (0..count)
                .map(|at| combine(&operands.iter().map(|dims| dims[at % dims.len()]).collect::<Vec<_>>()))
                .collect()
        };
        let is_bool = node.ty().elem == Elem::Bool;
        let dims: Vec<Dim> = match node.op {
            Op::Constant(op) => {
                small_data(&op.value)?.scalars().map(|value| Dim::new(value.to_i128() as i64)).collect()
            }
            Op::Sizes(op) => op.sizes.clone(),
            Op::GetDimensionSize(op) => vec![builder.ty(inputs[0]).dim(op.dimension)],
            Op::Reshape(_) => get(0)?,
            Op::Convert(_) if !is_bool => get(0)?,
            Op::BroadcastInDim(op) if op.broadcast_dimensions.is_sorted() => each(&|x| Some(x[0]))?,
            Op::Concatenate(op) if op.dimension == 0 => {
                (0..inputs.len()).map(get).collect::<Option<Vec<_>>>()?.concat()
            }
            Op::Slice(op) if op.strides == [1] => {
                get(0)?.get(op.start_indices[0].size()?..op.limit_indices[0].size()?)?.to_vec()
            }
            Op::Unary(op) => each(&|x| unary(op.kind, x[0], is_bool))?,
            Op::Binary(op) => each(&|x| binary(op.kind, x[0], x[1], is_bool))?,
            Op::Compare(op) => {
                each(&|x| compare(op.comparison_direction, x[0], x[1]).map(|truth| i64::from(truth).into()))?
            }
            Op::Clamp(_) => each(&|x| Some(x[1].maximum(x[0]).minimum(x[2])))?,
            Op::Select(_) => each(&|x| Some(if x[0].constant()? != 0 { x[1] } else { x[2] }))?,
            _ => return None,
        };
        // Arithmetic that leaves 32 bits would wrap in the model, so it is left to run there.
        let fits = |dim: &Dim| {
            *dim != Dim::UNKNOWN && dim.terms().iter().all(|term| i32::try_from(term.coefficient).is_ok())
        };
        dims.iter().all(fits).then_some(dims)
    }
}

fn unary(kind: UnaryKind, x: Dim, is_bool: bool) -> Option<Dim> {
    match kind {
        UnaryKind::Negate => Some(-x),
        UnaryKind::Abs => Some(x.maximum(-x)),
        UnaryKind::Sign => Some(x.minimum(Dim::ONE).maximum(-Dim::ONE)),
        UnaryKind::Not if is_bool => Some(Dim::ONE - x.constant()?),
        _ => None,
    }
}

fn binary(kind: BinaryKind, a: Dim, b: Dim, is_bool: bool) -> Option<Dim> {
    // Division rounds toward zero, so a dividend of unknown sign is taken in two parts.
    let quotient = || {
        b.surely_at_least(Dim::ONE)
            .then(|| a.maximum(Dim::ZERO).floor_div(b) - (-a).maximum(Dim::ZERO).floor_div(b))
    };
    match (kind, is_bool) {
        (BinaryKind::And, true) if a == 0 || b == 0 => Some(Dim::ZERO),
        (BinaryKind::And, true) => Some(a.constant()?.min(b.constant()?).into()),
        (BinaryKind::Or, true) => Some(a.constant()?.max(b.constant()?).into()),
        (BinaryKind::Add, false) => Some(a + b),
        (BinaryKind::Subtract, false) => Some(a - b),
        (BinaryKind::Multiply, false) => Some(a * b),
        (BinaryKind::Divide, false) => quotient(),
        (BinaryKind::Remainder, false) => Some(a - quotient()? * b),
        (BinaryKind::Maximum, false) => Some(a.maximum(b)),
        (BinaryKind::Minimum, false) => Some(a.minimum(b)),
        _ => None,
    }
}

/// The answer, if it is the same for every value of the symbols.
fn compare(direction: Direction, a: Dim, b: Dim) -> Option<bool> {
    let possible = [
        !a.surely_at_least(b),
        !a.surely_at_least(b + 1) && !b.surely_at_least(a + 1),
        !b.surely_at_least(a),
    ];
    let mut answers =
        ORDERS.into_iter().zip(possible).filter(|(_, can)| *can).map(|(order, _)| holds(direction, order));
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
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
