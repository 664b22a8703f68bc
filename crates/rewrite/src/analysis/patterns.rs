//! Small shapes of graph that several rules look for.

use crate::prelude::*;

/// Whether each result element depends on the same position of the operands, and on nothing else.
pub fn is_elementwise(op: &Op) -> bool {
    use OpTag::*;
    matches!(op.tag(), Unary | Binary | Compare | Select | Clamp | Convert | ReducePrecision | Fma)
        || matches!(op, Op::Grid(op) if op.grid.grain == stepdown_ir::Grain::Tensor)
}

/// Whether a broadcast or a transpose may move from its operands to its result. Those of a complex
/// tensor move the other way, to its parts.
pub fn lets_movement_pass(op: &Op) -> bool {
    is_elementwise(op) && !matches!(op, Op::Binary(op) if op.kind == BinaryKind::Complex)
}

/// Whether `region` is a function's body or control flow within it, rather than a reducer or the like.
pub fn holds_tensor_code(region: Region) -> bool {
    use OpTag::*;
    region.owner().is_none_or(|owner| {
        matches!(owner.tag(), While | If | Case | LiteWhile | LiteIf | ManualComputation)
            && holds_tensor_code(owner.parent())
    })
}

pub trait Patterns<'g> {
    /// The operand of `value`'s producer, if that is this unary op.
    fn unary(self, value: Value, kind: UnaryKind) -> Option<Value>;
    fn binary(self, value: Value, kind: BinaryKind) -> Option<(Value, Value)>;
    /// The real number that fills a constant.
    fn number(self, value: Value) -> Option<f64>;
    /// The elements of a constant that is small enough to look through.
    fn data(self, value: Value) -> Option<Tensor>;
    /// What `value` is a reshape of, or itself.
    fn unreshaped(self, value: Value) -> Value;
    /// The producer of `value`, if it is a `T` and nothing else reads the value.
    fn private_def<T: OpKind>(self, value: Value) -> Option<Node<'g, T>>;
    /// The op that reads `value`, if only one does, and only once.
    fn sole_user(self, value: Value) -> Option<Node<'g>>;
}

impl<'g> Patterns<'g> for View<'g> {
    fn unary(self, value: Value, kind: UnaryKind) -> Option<Value> {
        self.def::<Unary>(value).filter(|op| op.kind == kind).map(|op| op.input())
    }

    fn binary(self, value: Value, kind: BinaryKind) -> Option<(Value, Value)> {
        self.def::<Binary>(value).filter(|op| op.kind == kind).map(|op| (op.lhs(), op.rhs()))
    }

    fn number(self, value: Value) -> Option<f64> {
        self.splat(value).filter(|value| !matches!(value, Scalar::Complex(_))).map(Scalar::to_f64)
    }

    fn data(self, value: Value) -> Option<Tensor> {
        small_data(self.constant(value)?)
    }

    fn unreshaped(self, value: Value) -> Value {
        self.def::<Reshape>(value).map_or(value, |reshape| reshape.input())
    }

    fn private_def<T: OpKind>(self, value: Value) -> Option<Node<'g, T>> {
        self.def(value).filter(|_| self.use_count(value) == 1)
    }

    fn sole_user(self, value: Value) -> Option<Node<'g>> {
        (self.use_count(value) == 1).then(|| self.find_user(value, &mut |_| true))?
    }
}

/// The elements of a weight that is small enough to look through.
pub fn small_data(weight: &Weight) -> Option<Tensor> {
    (weight.byte_size() <= crate::edit::FOLD_BYTES).then(|| stepdown_eval::load(weight).ok())?
}

/// The value that leaves the other operand of `kind` unchanged.
pub fn neutral_element(kind: BinaryKind, elem: Elem) -> Option<Scalar> {
    use BinaryKind::*;
    let value = match kind {
        Add | Or | Xor => Scalar::Int(0),
        Multiply => Scalar::Int(1),
        And => Scalar::Int(-1),
        Maximum if elem != Elem::C64 => Scalar::lowest(elem),
        Minimum if elem != Elem::C64 => Scalar::highest(elem),
        _ => return None,
    };
    Some(Scalar::from_bits(elem, value.to_bits(elem)))
}

/// The op of a region that only applies one commutative op to its two parameters.
pub fn combiner(region: Region) -> Option<BinaryKind> {
    let (&[a, b], &[result]) = (region.params(), region.results().as_slice()) else { return None };
    let op = region.view.def::<Binary>(result)?;
    (op.kind.is_commutative() && [(a, b), (b, a)].contains(&(op.lhs(), op.rhs()))).then_some(op.kind)
}

/// The combiner of a `reduce` or `reduce_window` of one input that starts from its neutral element.
pub fn plain_combiner<T>(node: Node<T>) -> Option<BinaryKind> {
    let kind = combiner(node.region(0))?;
    (node.view.splat(node.operand(1))? == neutral_element(kind, node.ty().elem)?).then_some(kind)
}

/// Whether `value` counts 0, 1, … along `axis` and is the same along the others.
pub fn is_iota(graph: View, value: Value, axis: usize) -> bool {
    let counts = || {
        let ty = graph.ty(value);
        if let Some(iota) = graph.def::<Iota>(value) {
            return Some(iota.iota_dimension == axis);
        }
        if let Some(broadcast) = graph.def::<BroadcastInDim>(value) {
            let inner = broadcast.broadcast_dimensions.iter().position(|&each| each == axis)?;
            return Some(
                graph.ty(broadcast.input()).dim(inner) == ty.dim(axis)
                    && is_iota(graph, broadcast.input(), inner),
            );
        }
        if let Some(reshape) = graph.def::<Reshape>(value) {
            return Some(
                ty.count() == ty.dim(axis)
                    && graph.ty(reshape.input()).rank() == 1
                    && is_iota(graph, reshape.input(), 0),
            );
        }
        let data = graph.data(value)?;
        let (size, inner) = (data.shape()[axis], data.shape()[axis + 1..].iter().product::<usize>());
        Some(
            data.scalars()
                .enumerate()
                .all(|(index, number)| number == Scalar::Int((index / inner % size) as i128)),
        )
    };
    counts() == Some(true)
}

/// The sizes that a constant or a `Sizes` op holds.
pub fn sizes_of(graph: View, value: Value) -> Option<Vec<Dim>> {
    let constants =
        || Some(graph.data(value)?.scalars().map(|size| Dim::new(size.to_i128() as i64)).collect());
    graph.def::<Sizes>(value).map(|op| op.sizes.clone()).or_else(constants)
}

/// Whether `value` is a tensor with an axis of this size.
pub fn has_size(graph: View, value: Value, size: Dim) -> bool {
    graph.full_type(value).as_tensor().is_some_and(|ty| ty.dims().contains(&size))
}

/// The symbols of the sizes that the data decides at `node`.
pub fn data_sizes(node: Node) -> Vec<&'static str> {
    let symbols = |value| node.view.ty(value).dims().iter().flat_map(|dim| dim.symbols()).collect::<Vec<_>>();
    let is_new = |name: &&str| name.starts_with("count_") && !symbols(node.operand(0)).contains(name);
    let is_sized_by_data = match node.op {
        Op::LiteBuiltin(op) if op.kind == Code::Range => node
            .view
            .graph()
            .steps()
            .get(node.created().wrapping_sub(1))
            .is_none_or(|step| step.stage != "legalize"),
        Op::LiteBuiltin(op) => op.kind == Code::Slice,
        _ => false,
    };
    if is_sized_by_data { symbols(node.result()).into_iter().filter(is_new).collect() } else { Vec::new() }
}
