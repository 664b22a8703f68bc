//! The shortest form of layer, RMS, group and instance norms: MEAN, SUB, SQUARE, MEAN, ADD, RSQRT, MUL, and
//! last the constant scale and shift, where a layer can take them.

use crate::prelude::*;
use BinaryKind::*;

pub const RULES: &[Rule] = &[
    rule!(
        center_variance,
        Rounding,
        "The mean square less the squared mean is the mean square of the deviations."
    ),
    rule!(divide_by_root, Rounding, "Dividing by the root of a positive number is multiplying by its RSQRT."),
    rule!(scale_norm_last, Rounding, "A norm's constant scale is applied after its own factor."),
    rule!(
        center_before_scaling,
        Rounding,
        "Scaling a tensor and its mean apart is scaling their difference."
    ),
];

pub fn is_rsqrt(graph: View, value: Value) -> bool {
    graph.def::<lite::Builtin>(value).is_some_and(|op| op.kind == Code::Rsqrt)
}

fn mean(graph: View, value: Value) -> Option<Node<lite::Reducer>> {
    graph.def::<lite::Reducer>(value).filter(|op| op.kind == lite::ReducerKind::Mean && op.keep_dims)
}

fn squared(graph: View, value: Value) -> Option<Value> {
    graph.binary(value, Multiply).filter(|(a, b)| a == b).map(|(a, _)| a)
}

// max(mean(x²) - mean(x)², 0)  =>  mean((x - mean(x))²), which a norm computes the difference for anyway
fn center_variance(graph: View, root: Node<Binary>) -> Outcome {
    let is_floor = |op: Node<Binary>| op.kind == Maximum && graph.number(op.rhs()) == Some(0.0);
    let waits = graph.sole_user(root.result()).and_then(Node::cast).is_some_and(is_floor);
    let variance = if is_floor(root) { root.lhs() } else { root.result() };
    let (of_squares, of_mean) = graph.binary(variance, Subtract).filter(|_| !waits).matched()?;
    let (second, first) = (mean(graph, of_squares).matched()?, squared(graph, of_mean).matched()?);
    let first = mean(graph, first).matched()?;
    let is_same = graph.constant(first.axes()).is_some()
        && graph.constant(first.axes()) == graph.constant(second.axes());
    (is_same && squared(graph, second.input()) == Some(first.input())).matched()?;
    let edit = Edit::at(root);
    let deviation = edit.of(first.input()) - edit.of(first.result());
    edit.replace(edit.kernel(
        second.op.clone(),
        &[deviation * deviation, edit.of(second.axes())],
        second.ty().clone(),
    ))
}

fn divide_by_root(graph: View, divide: Node<Binary>) -> Outcome {
    (divide.kind == Divide && divide.ty().elem == Elem::F32 && graph.use_count(divide.rhs()) == 1)
        .matched()?;
    let square = graph.unary(divide.rhs(), UnaryKind::Sqrt).matched()?;
    // XNNPACK's RSQRT gives NaN for 0 and for infinity. A variance that is infinite has overflowed.
    let variance = graph.binary(square, Add).and_then(|(variance, _)| mean(graph, variance)).matched()?;
    (graph.ty(square) == variance.ty() && bounds(graph, square).low >= f32::MIN_POSITIVE.into()).matched()?;
    let edit = Edit::at(divide);
    let factor =
        edit.elementwise_kernel(lite::Builtin { kind: Code::Rsqrt }, &[edit.of(square)], Fit::Values);
    edit.replace(edit.of(divide.lhs()) * factor)
}

/// The reciprocal root and the constant whose product is `value`.
fn scaled_root(graph: View, value: Value) -> Option<(Value, Value)> {
    graph
        .binary(value, Multiply)
        .filter(|&(root, scale)| is_rsqrt(graph, root) && graph.constant(scale).is_some())
}

// x * (rsqrt(v) * c)  =>  x * rsqrt(v) * c
fn scale_norm_last(graph: View, product: Node<Binary>) -> Outcome {
    (product.kind == Multiply).matched()?;
    let pairs = [(product.lhs(), product.rhs()), (product.rhs(), product.lhs())];
    let found =
        |(x, factor)| Some((x, factor, scaled_root(graph, factor).filter(|_| graph.constant(x).is_none())?));
    let (x, factor, (root, scale)) = pairs.into_iter().find_map(found).matched()?;
    // As in a group norm, the two factors may be far fewer elements than the tensor.
    (graph.use_count(factor) == 1 && graph.ty(factor).count() == product.ty().count()).matched()?;
    let edit = Edit::at(product);
    edit.replace(edit.of(x) * edit.of(root) * edit.of(scale))
}

// x * f + (c - mean(x) * f)  =>  (x - mean(x)) * f + c, as TensorFlow's batch_normalization leaves it
fn center_before_scaling(graph: View, sum: Node<Binary>) -> Outcome {
    let factors =
        |value: Value| graph.binary(value, Multiply).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let negated = |value: Value| graph.unary(value, UnaryKind::Negate);
    let parts = |(scaled, offset): (Value, Value)| {
        let offset = graph.private_def::<Binary>(offset).filter(|_| graph.use_count(scaled) == 1)?;
        let (shift, product) = match offset.kind {
            Subtract => (offset.lhs(), offset.rhs()),
            Add => (offset.rhs(), offset.lhs()),
            _ => return None,
        };
        factors(product).find_map(|(centre, factor)| {
            let centre = mean(graph, if offset.kind == Add { negated(centre)? } else { centre })?;
            let is_norm = is_rsqrt(graph, scaled_root(graph, factor).map_or(factor, |(root, _)| root));
            (is_norm && factors(scaled).any(|pair| pair == (centre.input(), factor)))
                .then_some((centre, factor, shift))
        })
    };
    (sum.kind == Add).matched()?;
    let (centre, factor, shift) =
        [(sum.lhs(), sum.rhs()), (sum.rhs(), sum.lhs())].into_iter().find_map(parts).matched()?;
    let edit = Edit::at(sum);
    edit.replace((edit.of(centre.input()) - edit.of(centre.result())) * edit.of(factor) + edit.of(shift))
}
