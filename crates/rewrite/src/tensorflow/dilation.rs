//! Dilated convolutions that are written as plain ones between `SpaceToBatchND` and `BatchToSpaceND`.

use super::prelude::*;
use crate::Dialect;
use stepdown_ir::Attr;

pub const RULES: &[Rule] = &[untyped_tf_rule!(
    join_tf_dilated_convolution,
    "A convolution of blocks that were moved to the batch is a dilated convolution.",
    "BatchToSpaceND"
)];

/// Names the spatial axes of a convolution that its operands 2 and 3, the paddings and the crops, are for.
pub const BLOCK_AXES: &str = "block_axes";

/// The producer of the first operand of `node`, if it is one of `names` and nothing else reads it.
fn before<'g>(node: Node<'g, Opaque>, names: &str) -> Option<Node<'g, Opaque>> {
    let producer = node.view.private_def::<Opaque>(node.inputs().next()?)?;
    Dialect::TensorFlow.among(producer.untyped(), names).map(|_| producer)
}

fn integers(graph: View, value: Option<Value>) -> Option<Vec<i64>> {
    sizes_of(graph, value?)?.iter().map(|size| size.constant()).collect()
}

fn join_tf_dilated_convolution(end: Node<Opaque>, _: &str) -> Outcome {
    let graph = end.view;
    let bias = before(end, "BiasAdd");
    // A convolution along one axis is one along two, between these.
    let squeeze = before(bias.unwrap_or(end), "Squeeze");
    let conv = before(squeeze.or(bias).unwrap_or(end), "Conv2D Conv3D DepthwiseConv2dNative").matched()?;
    let expand = before(conv, "ExpandDims").filter(|_| squeeze.is_some());
    let start = before(expand.unwrap_or(conv), "SpaceToBatchND").matched()?;
    (squeeze.is_some() == expand.is_some()
        && [start, conv, end].map(|node| node.inputs().len()) == [3, 2, 3])
    .matched()?;

    let block = integers(graph, Some(start.operand(1)))
        .filter(|block| Some(block) == integers(graph, Some(end.operand(1))).as_ref());
    let block = block.ok_or_else(|| {
        Skip::refused("its blocks are not constant, or not those that were moved to the batch")
    })?;
    let text = |node: Node<Opaque>, name| node.attrs.get(name).and_then(Attr::as_str).map(String::from);
    let is_unit =
        |name| conv.attrs.read::<Vec<i64>>(name).is_ok_and(|steps| steps.iter().all(|&step| step == 1));
    let is_channels_last = |node| text(node, "data_format").is_none_or(|format| format.ends_with('C'));
    require!(
        text(conv, "padding").as_deref() == Some("VALID")
            && is_unit("strides")
            && is_unit("dilations")
            && is_channels_last(conv)
            && bias.is_none_or(is_channels_last),
        "the convolution before it pads, strides, dilates or has its channels first"
    );
    let rank = if conv.name.ends_with("3D") { 5 } else { 4 };
    let mut axes: Vec<i64> = (0..rank - 2).collect();
    if let Some((expand, squeeze)) = expand.zip(squeeze) {
        let only =
            |axes: Option<Vec<i64>>| <[i64; 1]>::try_from(axes?).ok().map(|[axis]| axis.rem_euclid(rank));
        let added = only(integers(graph, expand.inputs().nth(1)))
            .filter(|&added| Some(added) == only(squeeze.attrs.read("squeeze_dims").ok()));
        axes.retain(|axis| Some(axis + 1) != added);
        (axes.len() as i64 == rank - 3).matched()?;
    }
    (axes.len() == block.len()).matched()?;

    let mut dilations = vec![Attr::Int(1); rank as usize];
    axes.iter().zip(block).for_each(|(&axis, size)| dilations[axis as usize + 1] = Attr::Int(size));
    let mut dilated = conv.op.clone();
    dilated.attrs.0.retain(|(key, _)| &**key != "dilations");
    dilated.attrs.push("dilations", Attr::List(dilations));
    dilated.attrs.push(BLOCK_AXES, Attr::List(axes.into_iter().map(Attr::Int).collect()));

    let edit = Edit::at(end);
    let again = |x, node: Node<Opaque>, op: &Opaque, more: &[Value]| {
        edit.locate_at(node);
        let operands = [vec![x], edit.all(node.inputs().skip(1).chain(more.iter().copied()))].concat();
        let unranked = graph
            .full_type(end.result())
            .elem()
            .map_or("tensor<*>".into(), |elem| format!("tensor<*x{elem}>"));
        let is_last = node.id == bias.or(squeeze).unwrap_or(conv).id;
        edit.add_op(
            op.clone(),
            &operands,
            &[],
            &if is_last { end.result_types() } else { vec![Type::Opaque(unranked.into())] },
        )[0]
    };
    (end.results().len() == 1).matched()?;
    let x = expand.into_iter().fold(edit.of(start.operand(0)), |x, node| again(x, node, node.op, &[]));
    let y = again(x, conv, &dilated, &[start.operand(2), end.operand(2)]);
    edit.replace_all(&[squeeze.into_iter().chain(bias).fold(y, |y, node| again(y, node, node.op, &[]))])
}
