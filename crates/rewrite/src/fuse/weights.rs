//! Folding constant scales and shifts into the operator before them.

use crate::prelude::*;
use lite::Activation;

pub const RULES: &[Rule] = &[
    rule!(
        fuse_bias,
        Rounding,
        "A per-channel constant added to a convolution or a dense layer joins its bias."
    ),
    rule!(
        fuse_scale,
        Rounding,
        "A per-channel factor after a convolution or a dense layer joins its weights and bias."
    ),
    rule!(
        hoist_above_reshape,
        Exact,
        "A bias, scale or activation moves ahead of a reshape, to the layer it can join."
    ),
    rule!(fuse_mean, Rounding, "A sum divided by its number of elements is a MEAN."),
    rule!(
        merge_pool_scales,
        Rounding,
        "An average pool times its window's size, then divided, needs one factor at most."
    ),
];

/// Adding a constant this large may be meant to round away a fraction, which a bias would not do.
const ROUNDING_SHIFT: f64 = 1024.0;
/// A shared filter larger than this is not copied for one of its users.
const COPIED_BYTES: u64 = 64 << 10;

/// An operator with weights and a bias, whose result has channels last.
pub struct Layer<'g> {
    pub node: Node<'g>,
    /// The axis of the weights that belongs to the result's channels.
    channel_axis: usize,
    activation: Activation,
}

/// In every such operator, the weights are operand 1 and the bias is the last.
pub const WEIGHTS: usize = 1;

impl<'g> Layer<'g> {
    pub fn of(node: Node<'g>) -> Option<Layer<'g>> {
        let (channel_axis, operands, activation) = match node.op {
            Op::LiteConv2d(op) => (0, 3, op.fused_activation_function),
            Op::LiteDepthwiseConv2d(op) => (3, 3, op.fused_activation_function),
            Op::LiteTransposeConv(op) => (0, 4, op.fused_activation_function),
            Op::LiteConv3d(op) => (4, 3, op.fused_activation_function),
            Op::LiteFullyConnected(op) => (0, 3, op.fused_activation_function),
            _ => return None,
        };
        // A layer from a file may declare any shapes.
        let fits = |weights: &TensorType| weights.elem == Elem::F32 && weights.rank() > channel_axis.max(1);
        (node.inputs().len() == operands && fits(node.view.ty(node.operand(WEIGHTS))) && node.ty().rank() > 0)
            .then_some(Layer { node, channel_axis, activation })
    }

    /// The layer that gives `value`, if it has no activation yet.
    pub fn giving(graph: View<'g>, value: Value) -> Result<Layer<'g>, Skip> {
        graph
            .producer(value)
            .and_then(Layer::of)
            .filter(|layer| layer.activation == Activation::None)
            .matched()
    }

    /// Whether its weights may be changed.
    pub fn own_weights(&self) -> Result<(), Skip> {
        let (graph, weights) = (self.node.view, self.node.operand(WEIGHTS));
        let constant =
            graph.constant(weights).ok_or_else(|| Skip::refused("the layer's weights are not constant"))?;
        require!(
            graph.use_count(weights) == 1 || constant.byte_size() <= COPIED_BYTES,
            "other layers share the weights"
        );
        Ok(())
    }

    /// Such weights keep their integers only if they are scaled for each result's channel, or not at all.
    pub fn arrived_quantized(&self) -> bool {
        self.node.view.constant(self.node.operand(WEIGHTS)).is_some_and(Weight::arrived_quantized)
    }

    /// The same operator on other operands.
    pub fn with<'e>(&self, operands: &[Val<'e>]) -> Val<'e> {
        operands[0].edit.locate_at(self.node);
        operands[0].edit.kernel(self.node.op.clone(), operands, self.node.ty().clone())
    }

    /// The layer before `op`, and the constant operand of `op` as a scalar or one value per channel.
    fn before<'e>(edit: &'e Edit<'e>, op: Node<'g, Binary>) -> Result<(Layer<'g>, Val<'e>), Skip> {
        let (graph, layer) = (op.view, Layer::giving(op.view, op.lhs())?);
        let constant = graph.constant(op.rhs()).matched()?;
        require!(graph.use_count(op.lhs()) == 1, "the layer's result has other users");
        let per_channel = constant.shape().iter().rev().skip(1).all(|&size| size == 1);
        require!(
            per_channel && op.ty() == layer.node.ty(),
            "the constant varies along more than the channels"
        );
        Ok((layer, edit.of(op.rhs()).flatten()))
    }

    fn rebuilt<'e>(
        &self,
        edit: &'e Edit<'e>,
        weights: impl FnOnce(Val<'e>) -> Val<'e>,
        bias: impl FnOnce(Val<'e>) -> Val<'e>,
    ) -> Outcome {
        let (mut operands, last) = (edit.all(self.node.inputs()), self.node.inputs().len() - 1);
        (operands[WEIGHTS], operands[last]) = (weights(operands[WEIGHTS]), bias(operands[last]));
        edit.replace(self.with(&operands))
    }
}

fn fuse_bias(graph: View, add: Node<Binary>) -> Outcome {
    (add.kind == BinaryKind::Add).matched()?;
    let edit = Edit::at(add);
    let (layer, shift) = Layer::before(&edit, add)?;
    require!(
        graph.number(add.rhs()).is_none_or(|shift| shift.abs() < ROUNDING_SHIFT),
        "so large a constant may be there to round"
    );
    layer.rebuilt(&edit, |weights| weights, |bias| bias + shift)
}

/// Whether every element of a constant is so moderate that scaling by it neither overflows nor underflows.
pub fn is_moderate(constant: Val, may_be_zero: bool) -> bool {
    let moderate = |value: f64| (1e-20..1e20).contains(&value.abs()) || may_be_zero && value.abs() < 1.0;
    constant
        .weight()
        .and_then(|weight| small_data(&weight))
        .is_some_and(|data| data.scalars().map(Scalar::to_f64).all(moderate))
}

fn fuse_scale(graph: View, op: Node<Binary>) -> Outcome {
    matches!(op.kind, BinaryKind::Multiply | BinaryKind::Divide).matched()?;
    let edit = Edit::at(op);
    let (layer, factor) = Layer::before(&edit, op)?;
    let weights = layer.node.operand(WEIGHTS);
    layer.own_weights()?;
    require!(is_moderate(factor, op.kind == BinaryKind::Multiply), "the factor could overflow the weights");
    let along_channels = factor.align(&[layer.channel_axis], graph.ty(weights).rank());
    layer.rebuilt(
        &edit,
        |weights| weights.binary(op.kind, along_channels),
        |bias| bias.binary(op.kind, factor),
    )
}

// reshape(layer) + c  =>  reshape(layer + c)
fn hoist_above_reshape(graph: View, node: Node) -> Outcome {
    use BinaryKind::*;
    let position = match node.op {
        Op::Binary(op) if matches!(op.kind, Add | Multiply | Divide | Maximum) => 0,
        Op::Clamp(_) => 1,
        _ => return Err(Skip::NoMatch),
    };
    let reshape = graph
        .private_def::<Reshape>(node.operand(position))
        .filter(|reshape| reshape.ty() == node.ty())
        .matched()?;
    let layer = graph.private_def::<Op>(reshape.input()).matched()?;
    let is_pool = matches!(layer.op, Op::LiteReducer(_) | Op::LitePool2d(_))
        || scaled_pool(graph, reshape.input()).is_some();
    let channels = if is_pool {
        Dim::ONE
    } else {
        *Layer::giving(graph, reshape.input())?.node.ty().dims().last().matched()?
    };

    // The constant may vary only along the trailing axes that the layer's channels were split into.
    let dims = node.ty().dims();
    let split = (0..=dims.len()).rev().find(|&axis| product(&dims[axis..]) == channels).unwrap_or(dims.len());
    let edit = Edit::at(node);
    let before = |(index, operand): (usize, Value)| {
        if index == position {
            return Some(edit.of(reshape.input()));
        }
        let (constant, own) = (edit.of(operand), aligned(graph.constant(operand)?.ty().dims(), dims.len()));
        match product(&own[..split]) == 1 {
            true if product(&own) == 1 => Some(constant.reshape([])),
            true => (own[split..] == dims[split..]).then(|| constant.flatten()),
            false => None,
        }
    };
    let operands = node.inputs().enumerate().map(before).collect::<Option<Vec<_>>>().matched()?;
    edit.replace(edit.like_root(&operands).reshape(dims.to_vec()))
}

/// Whether `op` divides by `divisor`, or multiplies by its reciprocal.
fn divides_by(op: Node<Binary>, divisor: f64) -> bool {
    let factor = op.view.number(op.rhs());
    op.kind == BinaryKind::Divide && factor == Some(divisor)
        || op.kind == BinaryKind::Multiply && factor == Some((1.0 / divisor as f32).into())
}

fn fuse_mean(graph: View, op: Node<Binary>) -> Outcome {
    let sum = graph
        .private_def::<lite::Reducer>(op.lhs())
        .filter(|sum| sum.kind == lite::ReducerKind::Sum)
        .matched()?;
    let count = graph.ty(sum.input()).count().floor_div(sum.ty().count()).constant().matched()?;
    (op.ty().elem == Elem::F32 && divides_by(op, count as f64)).matched()?;
    let edit = Edit::at(op);
    edit.replace(edit.kernel(
        lite::Reducer { kind: lite::ReducerKind::Mean, ..*sum.op },
        &edit.all(sum.inputs()),
        sum.ty().clone(),
    ))
}

/// The average pool and the constant whose product is `value`.
fn scaled_pool(graph: View, value: Value) -> Option<(Value, Value)> {
    let (pooled, counts) = graph.binary(value, BinaryKind::Multiply)?;
    (graph.def::<lite::Pool2d>(pooled)?.kind == lite::PoolKind::Average && graph.constant(counts).is_some())
        .then_some((pooled, counts))
}

fn merge_pool_scales(graph: View, op: Node<Binary>) -> Outcome {
    (matches!(op.kind, BinaryKind::Multiply | BinaryKind::Divide) && graph.constant(op.rhs()).is_some())
        .matched()?;
    let (pooled, counts) = scaled_pool(graph, op.lhs()).matched()?;
    let edit = Edit::at(op);
    if graph.number(counts).is_some_and(|count| divides_by(op, count)) {
        return edit.replace(edit.of(pooled));
    }
    let factor = edit.of(counts).binary(op.kind, edit.of(op.rhs()));
    require!(is_moderate(factor, true), "the factor is too large to look through, or could overflow");
    edit.replace(edit.of(pooled) * factor)
}
