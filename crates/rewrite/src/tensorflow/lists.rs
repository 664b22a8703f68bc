//! Tensor lists and tensor arrays. One is a tensor of its elements, stacked.
//!
//! Until its first element is written, a list has no shape, and is a tuple of one vector as long as itself. In a
//! loop, that first write reads the state as `shaped`, which then tells the loop what type its state has.

use super::prelude::*;
use stepdown_ir::Attrs;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_list,
        "A tensor list is its elements, stacked.",
        "EmptyTensorList TensorListConcatV2 TensorListElementShape TensorListFromTensor TensorListGather \
         TensorListGetItem TensorListLength TensorListPopBack TensorListPushBack TensorListReserve \
         TensorListScatterIntoExistingList TensorListSetItem TensorListStack"
    ),
    tf_rule!(
        lower_tf_array,
        "A tensor array is a list that travels in place of its flow.",
        "TensorArrayCloseV3 TensorArrayConcatV3 TensorArrayGatherV3 TensorArrayReadV3 TensorArrayScatterV3 \
         TensorArraySizeV3 TensorArrayV3 TensorArrayWriteV3"
    ),
    rule!(settle_tf_list, Exact, "A list to which nothing has been written holds zeros."),
];

const SHAPED: &str = "tf.shaped_list";

/// `list` as a tensor of type `ty`.
pub fn shaped<'e>(list: Val<'e>, ty: &TensorType) -> Val<'e> {
    if list.full_type().as_tensor().is_some() {
        return list;
    }
    let call =
        CustomCall { call_target_name: SHAPED.into(), has_side_effect: false, extra: Attrs::default() };
    list.edit.add_typed(call, &[list], ty.clone())
}

fn settle_tf_list(graph: View, call: Node<CustomCall>) -> Outcome {
    let list = call.inputs().next().filter(|_| &*call.call_target_name == SHAPED).matched()?;
    let ty = call.results().next().and_then(|result| graph.full_type(result).as_tensor()).matched()?;
    let edit = Edit::at(call);
    if let Some(given) = graph.full_type(list).as_tensor() {
        require!(agree(given, ty), "the elements of a list differ in shape");
        return edit.replace(edit.of(list));
    }
    graph.def::<Tuple>(outermost(graph, list)).ok_or(Skip::Waiting)?;
    edit.replace(edit.filled(ty, 0))
}

fn unshaped<'e>(op: &Operator<'e>, length: Dim) -> Val<'e> {
    op.edit.add(Tuple, &[op.edit.iota(length, 0, 1)])
}

fn length(op: &Operator, index: usize) -> Result<Dim, Skip> {
    let ty = match op.optional(index).map(Val::full_type) {
        Some(Type::Tuple(parts)) => parts.first().cloned(),
        other => other,
    };
    ty.and_then(|ty| ty.as_tensor()?.dims().first().copied())
        .ok_or_else(|| Skip::refused("its operand is not a list"))
}

/// The list in input `index`, which is to hold elements of type `item`.
fn holding<'e>(op: &Operator<'e>, index: usize, item: &TensorType) -> Result<Val<'e>, Skip> {
    let ty = item.with_dims([&[length(op, index)?], item.dims()].concat());
    let list = shaped(op.optional(index).matched()?, &ty);
    require!(agree(&list.ty(), &ty), "the elements of its list differ in shape");
    Ok(list)
}

/// The list in input `index`. If nothing was written to it, input `shape` gives that of its elements.
fn to_read<'e>(op: &Operator<'e>, index: usize, shape: usize) -> Result<Val<'e>, Skip> {
    op.ranked(index, 1..).or_else(|_| {
        let dims = op
            .ranked(shape, 1..=1)
            .ok()
            .and_then(Val::sizes)
            .filter(|dims| dims.iter().all(|&dim| dim != -1));
        let dims = dims.ok_or_else(|| {
            Skip::with_remedy(
                "it reads a list whose elements have no known shape yet",
                "give the TensorArray a full element_shape",
            )
        })?;
        holding(op, index, &TensorType::new(result_elem(op, 0)?, dims))
    })
}

fn write<'e>(op: &Operator<'e>, list: usize, index: usize, item: usize) -> Result<Val<'e>, Skip> {
    let item = op.input(item)?;
    Ok(holding(op, list, &item.ty())?.with_row(0, op.input(index)?.reshape([]), item.unsqueeze(0)))
}

fn write_all<'e>(op: &Operator<'e>, list: usize, indices: usize, items: usize) -> Result<Val<'e>, Skip> {
    let (indices, items) = (op.ranked(indices, 1..=1)?, op.ranked(items, 1..)?);
    if is_iota(op.node.view, indices.id, 0) && length(op, list)? == items.dim(0) {
        return Ok(items);
    }
    let list = holding(op, list, &items.ty().with_dims(items.dims()[1..].to_vec()))?;
    Ok(scatter_nd(list, indices.unsqueeze(1), 1, items, None))
}

fn read_all<'e>(op: &Operator<'e>, list: Val<'e>, indices: usize) -> Result<Val<'e>, Skip> {
    let indices = op.ranked(indices, 1..=1)?;
    Ok(if is_iota(op.node.view, indices.id, 0) {
        list.slice(0, 0, indices.dim(0))
    } else {
        list.gather(0, indices)
    })
}

/// The elements joined along their first axis, and the length of each.
fn joined(list: Val) -> Lowered {
    valid(list.rank() > 1, "scalars cannot be joined")?;
    let lengths = list.edit.size(list.dim(1)).convert(Elem::I64).expand(&[list.dim(0)]);
    Ok(vec![list.reshape([&[list.dim(0) * list.dim(1)], &list.dims()[2..]].concat()), lengths])
}

fn growing() -> Skip {
    Skip::with_remedy(
        "its list grows while the model runs",
        "give the TensorArray a fixed size, with dynamic_size=False",
    )
}

fn lower_tf_list<'e>(op: &Operator<'e>) -> Lowered<'e> {
    Ok(vec![match op.kind.trim_start_matches("TensorList") {
        "EmptyTensorList" => unshaped(op, Dim::ZERO),
        "Reserve" => unshaped(op, size_at(op, 1, "num_elements")?),
        "FromTensor" => op.ranked(0, 1..)?,
        "Length" => op.edit.size(length(op, 0)?),
        "ElementShape" => op.edit.sizes(op.ranked(0, 1..)?.dims()[1..].to_vec()).convert(result_elem(op, 0)?),
        "GetItem" => to_read(op, 0, 2)?.row(0, op.input(1)?.reshape([])).squeeze(0),
        "Gather" => read_all(op, to_read(op, 0, 2)?, 1)?,
        "Stack" => to_read(op, 0, 1)?,
        "ConcatV2" => return joined(to_read(op, 0, 1)?),
        "SetItem" if op.flag("resize_if_index_out_of_bounds") => return Err(growing()),
        "SetItem" => write(op, 0, 1, 2)?,
        "PushBack" => Val::concat(&[holding(op, 0, &op.input(1)?.ty())?, op.input(1)?.unsqueeze(0)], 0),
        "PopBack" => {
            let list = op.ranked(0, 1..)?;
            return Ok(vec![list.slice(0, 0, list.dim(0) - 1), list.slice(0, list.dim(0) - 1, 1).squeeze(0)]);
        }
        _ => {
            let (length, indices) = (length(op, 0)?, op.ranked(2, 1..=1)?);
            let is_inside = match length.constant() {
                _ if is_iota(op.node.view, indices.id, 0) => length.surely_at_least(indices.dim(0)),
                length => length.is_some_and(|length| bounds(op.node.view, indices.id).high < length as f64),
            };
            if is_inside { write_all(op, 0, 2, 1)? } else { return Err(growing()) }
        }
    }])
}

fn lower_tf_array<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let to_read = |index| to_read(op, index, usize::MAX);
    Ok(vec![match op.kind.trim_start_matches("TensorArray") {
        "V3" if op.flag("dynamic_size") => return Err(growing()),
        "V3" => return Ok(vec![op.edit.size(0), unshaped(op, size_at(op, 0, "size")?)]),
        "CloseV3" => return Ok(Vec::new()),
        "SizeV3" => op.edit.size(length(op, 1)?),
        "ReadV3" => to_read(2)?.row(0, op.input(1)?.reshape([])).squeeze(0),
        "GatherV3" => read_all(op, to_read(2)?, 1)?,
        "ConcatV3" => return joined(to_read(1)?),
        "WriteV3" => write(op, 3, 1, 2)?,
        _ => write_all(op, 3, 1, 2)?,
    }])
}
