//! How axes pass through an op. The rules that move layouts and slices know ops only by this.

use crate::prelude::*;

/// Each axis of the result continues one axis of each data operand. The op treats all positions of an
/// axis alike and apart, unless it works along that axis.
pub struct Passage {
    /// The data operands, each with the result's axis for each of its own.
    pub operands: Vec<(usize, Axes)>,
    pub along: Axes,
    /// How many of the last axes must stay the last.
    pub trailing: usize,
    /// Whether the axes that it works along may be split and merged, as those of a sum may.
    pub is_orderless: bool,
}

fn is_lite_elementwise(op: &Op) -> bool {
    use Code::*;
    match op {
        Op::LiteBuiltin(op) => matches!(op.kind, Elu | Rsqrt | FloorDiv | FloorMod | RightShift),
        op => matches!(op, Op::LiteLeakyRelu(_)),
    }
}

/// The axes that a constant operand of a LiteRT operator lists.
pub fn listed_axes(node: Node, operand: usize) -> Option<Axes> {
    let rank = node.view.ty(node.operand(0)).rank() as i128;
    let axis = |axis: Scalar| axis.to_i128().checked_rem_euclid(rank).map(|axis| axis as usize);
    node.view.data(node.operand(operand))?.scalars().map(axis).collect()
}

/// The low and high amounts of a MIRROR_PAD, for each axis.
pub fn mirror_amounts(node: Node) -> Option<Vec<[i64; 2]>> {
    let amounts: Vec<i64> = node.view.data(node.operand(1))?.scalars().map(|n| n.to_i128() as i64).collect();
    (amounts.len() == 2 * node.ty().rank())
        .then(|| amounts.chunks(2).map(|pair| [pair[0], pair[1]]).collect())
}

pub fn passage(node: Node) -> Option<Passage> {
    (node.takes_only_tensors() && node.results().len() == 1 && node.inputs().len() > 0).then_some(())?;
    let (graph, rank) = (node.view, node.ty().rank());
    node.inputs().chain(node.results()).all(|value| graph.ty(value).quant().is_none()).then_some(())?;
    let (input, result) = (graph.ty(node.operand(0)), node.ty());
    let axes_where = |is_active: &dyn Fn(usize) -> bool| (0..rank).filter(|&axis| is_active(axis)).collect();
    let last = |count: usize| Some((rank.checked_sub(count)?..rank).collect::<Axes>());
    let (count, along, trailing): (usize, Axes, usize) = match node.op {
        op if lets_movement_pass(op) || is_lite_elementwise(op) => (node.inputs().len(), Vec::new(), 0),
        Op::BroadcastInDim(op) if op.broadcast_dimensions.is_sorted() => {
            let operands = vec![(0, op.broadcast_dimensions.clone())];
            return Some(Passage { operands, along: Vec::new(), trailing: 0, is_orderless: false });
        }
        Op::LiteBatchMatmul(_) => (2, last(2)?, 2),
        _ if input.rank() != rank => return None,
        Op::Concatenate(op) => (node.inputs().len(), vec![op.dimension], 0),
        Op::Slice(_) => (1, axes_where(&|axis| input.dim(axis) != result.dim(axis)), 0),
        Op::Reverse(op) => (1, op.dimensions.clone(), 0),
        Op::Pad(op) => {
            let lists = [&op.edge_padding_low, &op.edge_padding_high, &op.interior_padding];
            (1, axes_where(&|axis| lists.iter().any(|list| list[axis] != 0)), 0)
        }
        Op::LiteMirrorPad(_) => {
            let amounts = mirror_amounts(node)?;
            (1, axes_where(&|axis| amounts[axis] != [0, 0]), 0)
        }
        Op::LiteGather(op) if op.batch_dims == 0 && (0..rank as i64).contains(&op.axis) => {
            (1, vec![op.axis as usize], 0)
        }
        Op::LiteReducer(_) | Op::LiteCumsum(_) => {
            (1, listed_axes(node, 1).filter(|axes| !axes.is_empty())?, 0)
        }
        Op::LiteSoftmax(_) => (1, last(1)?, 1),
        Op::LiteBuiltin(op) if op.kind == Code::LogSoftmax => (1, last(1)?, 1),
        Op::LiteFullyConnected(_) if rank > 1 && input.dims()[..rank - 1] == result.dims()[..rank - 1] => {
            (1, last(1)?, 1)
        }
        _ => return None,
    };
    let aligned = |index| Some((index, last(graph.ty(node.operand(index)).rank())?));
    let operands = (0..count).map(aligned).collect::<Option<_>>()?;
    Some(Passage { operands, along, trailing, is_orderless: node.tag() == OpTag::LiteReducer })
}

/// Does what `node` does on other `operands`, giving `dims`. `moved` says where each axis that it works
/// along has gone.
pub fn rebuild<'e>(
    edit: &'e Edit<'e>,
    node: Node,
    mut operands: Vec<Val<'e>>,
    moved: &[(usize, Axes)],
    dims: &[Dim],
) -> Val<'e> {
    let (input, ty) = (operands[0], node.ty().with_dims(dims.iter().copied()));
    let mut axes: Axes = moved.iter().flat_map(|(_, new)| new).copied().collect();
    axes.sort_unstable();
    axes.dedup();
    let old_axis = |axis: usize| moved.iter().find(|(_, new)| new.contains(&axis)).map(|&(old, _)| old);
    let old_axes = || (0..dims.len()).map(old_axis);
    edit.locate_at(node);
    let op: Op = match node.op {
        Op::Convert(_) => return input.convert(ty.elem).expand(dims),
        op if is_elementwise(op) => return edit.add(op.clone(), &operands).expand(dims),
        Op::BroadcastInDim(_) => return input.expand(dims),
        Op::Concatenate(_) => return Val::concat(&operands, axes[0]),
        Op::Reverse(_) => return input.reverse(&axes),
        Op::Slice(op) => {
            let range = |(axis, old): (usize, Option<usize>)| match old {
                Some(old) => (op.start_indices[old], op.limit_indices[old], op.strides[old]),
                None => (Dim::ZERO, dims[axis], 1),
            };
            let (start_indices, limit_indices, strides) = old_axes().enumerate().map(range).collect();
            return edit.add(Slice { start_indices, limit_indices, strides }, &operands);
        }
        Op::Pad(op) => {
            let amounts =
                |old| (op.edge_padding_low[old], op.edge_padding_high[old], op.interior_padding[old]);
            let amounts: Vec<_> = old_axes().map(|old| old.map_or((0, 0, 0), amounts)).collect();
            return input.pad(operands[1], &amounts);
        }
        Op::LiteMirrorPad(_) => {
            let amounts = mirror_amounts(node).unwrap_or_default();
            let amounts = old_axes().flat_map(|old| old.map_or([0, 0], |old| amounts[old]));
            operands[1] = edit.sizes_in(&[dims.len(), 2], amounts.map(Dim::new).collect());
            node.op.clone()
        }
        Op::LiteGather(_) => lite::Gather { axis: axes[0] as i64, batch_dims: 0 }.into(),
        Op::LiteReducer(_) => {
            operands[1] = edit.sizes(axes);
            node.op.clone()
        }
        Op::LiteCumsum(_) => {
            operands[1] = edit.size(axes[0]);
            node.op.clone()
        }
        Op::LiteFullyConnected(op) => lite::FullyConnected { keep_num_dims: dims.len() != 2, ..**op }.into(),
        op => op.clone(),
    };
    edit.kernel(op, &operands, ty)
}
