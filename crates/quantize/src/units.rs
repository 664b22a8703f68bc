//! Units: the operators that a precision is chosen for. A layer's bias and activation are part of it already.

use rustc_hash::FxHashMap;
use stepdown_ir::ops::lite::Code;
use stepdown_ir::{Elem, Node, Op, OpId, OpTag, Region, Value, View, Weight};

pub struct Unit {
    /// Its layer path and operator, and a number if those are not unique: `stem/conv:conv_2d#2`.
    pub name: String,
    pub op: OpId,
}

/// The constant that an operator multiplies by or looks up in.
#[derive(Clone, Copy)]
pub struct Weights<'g> {
    pub data: &'g Weight,
    pub operand: usize,
    /// The axis that may have a scale for each slice: that of the result's channels, or of a table's rows.
    pub axis: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// With the operand that is its input. A bias, if there is one, is the last.
    Layer { input: usize },
    /// The right side of a batched product.
    Matrices,
    /// With the operand that names its rows.
    Table { indices: usize },
}

pub fn is_float(view: View, value: Value) -> bool {
    view.full_type(value).as_tensor().is_some_and(|ty| ty.elem == Elem::F32)
}

/// The floats around `node` that are known only at run time.
pub fn activations(node: Node<'_>) -> impl Iterator<Item = Value> {
    let view = node.view;
    node.inputs()
        .chain(node.results())
        .filter(move |&value| is_float(view, value) && view.constant(value).is_none())
}

pub fn is_builtin(node: Node, code: Code) -> bool {
    matches!(node.op, Op::LiteBuiltin(op) if op.kind == code)
}

pub fn is_product(node: Node) -> bool {
    use OpTag::*;
    matches!(
        node.tag(),
        LiteConv2d
            | LiteDepthwiseConv2d
            | LiteTransposeConv
            | LiteConv3d
            | LiteFullyConnected
            | LiteBatchMatmul
    )
}

pub fn weights(node: Node<'_>) -> Option<Weights<'_>> {
    let rank = |operand: usize| node.view.ty(node.operand(operand)).rank();
    let (operand, axis, kind) = match node.op {
        Op::LiteConv2d(_) | Op::LiteFullyConnected(_) => (1, 0, Kind::Layer { input: 0 }),
        Op::LiteDepthwiseConv2d(_) => (1, 3, Kind::Layer { input: 0 }),
        Op::LiteConv3d(_) => (1, 4, Kind::Layer { input: 0 }),
        Op::LiteTransposeConv(_) => (1, 0, Kind::Layer { input: 2 }),
        Op::LiteBatchMatmul(op) => (1, rank(1).checked_sub(1 + usize::from(op.adj_y))?, Kind::Matrices),
        Op::LiteGather(op) if (op.axis, op.batch_dims, rank(0)) == (0, 0, 2) => {
            (0, 0, Kind::Table { indices: 1 })
        }
        _ if is_builtin(node, Code::EmbeddingLookup) && rank(1) == 2 => (1, 0, Kind::Table { indices: 0 }),
        _ => return None,
    };
    let data = node.view.constant(node.operand(operand));
    let data =
        data.filter(|data| data.elem() == Elem::F32 && data.count() > 0 && axis < data.shape().len())?;
    Some(Weights { data, operand, axis, kind })
}

/// The operand that holds the bias of a layer.
pub fn bias(node: Node) -> Option<usize> {
    let Kind::Layer { input } = weights(node)?.kind else { return None };
    Some(node.inputs().len() - 1).filter(|&last| last > input.max(1))
}

/// Every op of the entry functions and their regions, in order.
pub fn nodes(view: View<'_>) -> Vec<Node<'_>> {
    fn collect<'g>(region: Region<'g>, nodes: &mut Vec<Node<'g>>) {
        for node in region.nodes() {
            node.regions().for_each(|inner| collect(inner, nodes));
            nodes.push(node);
        }
    }
    let mut nodes = Vec::new();
    view.entries().into_iter().for_each(|function| collect(view.region(function.region), &mut nodes));
    nodes
}

pub fn is_unit(node: Node) -> bool {
    let is_plumbing = node.regions().len() > 0 || matches!(node.op, Op::LiteShape(_)) || node.is_quantized();
    node.is_lite() && !is_plumbing && activations(node).next().is_some()
}

pub fn units(view: View) -> Vec<Unit> {
    let mut seen = FxHashMap::<String, usize>::default();
    let unit = |node: Node| {
        let operator = node.name().trim_start_matches("tfl.");
        let name = node.location().path.as_ref().map_or(operator.into(), |path| format!("{path}:{operator}"));
        let count = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        Unit { name: if count == 1 { name } else { format!("{name}#{count}") }, op: node.id }
    };
    nodes(view).into_iter().filter(|&node| is_unit(node)).map(unit).collect()
}
