//! Writing what the GPU delegate rejects with operators that it takes.

use crate::layout::passage::listed_axes;
use crate::prelude::*;
use lite::{ArithmeticKind, ReducerKind};
use stepdown_ir::Recipe;

pub const RULES: &[Rule] = &[
    rule!(broadcast_by_product, Exact, "The GPU has no BROADCAST_TO, but it broadcasts a product with ones."),
    rule!(store_gpu_constants, Rounding, "The GPU takes no operator whose operands are all constant."),
    rule!(
        expand_gpu_operands,
        Exact,
        "The GPU broadcasts neither the choices of a select nor a product's batch."
    ),
    rule!(flatten_gpu_indices, Exact, "The GPU gathers along one axis, at the positions in one vector."),
    rule!(flatten_gather_nd, Exact, "A GATHER_ND is a GATHER of the rows that its indices number."),
    rule!(narrow_long_integers, Exact, "Integers that are known to fit in 32 bits need no 64."),
    rule!(expand_gpu_log_softmax, Rounding, "The GPU has no LOG_SOFTMAX, but it has its parts."),
    rule!(
        fit_gpu_arg_max,
        Exact,
        "The GPU has no ARG_MIN, and its ARG_MAX needs another axis after its own."
    ),
    rule!(sum_gpu_forwards, Exact, "The GPU sums only forwards, so it is the tensor that is reversed."),
    rule!(
        pad_gpu_interior,
        Exact,
        "Padding between elements is padding after each, along an axis of its own."
    ),
    rule!(
        clamp_gpu_update,
        Exact,
        "On the GPU an update needs four axes, and starts that are clamped already."
    ),
];

/// The largest broadcast of a constant that is stored whole, to keep it on the GPU.
const STORED_BYTES: u64 = 16 << 20;

/// Replaces an op on constants by its result, although that is larger.
fn stored(node: Node) -> Outcome {
    let inputs: Option<Vec<Weight>> = node.inputs().map(|input| node.view.constant(input).cloned()).collect();
    let recipe = Recipe::Derived { op: node.op.clone(), inputs: inputs.matched()? };
    let whole = Weight::new(node.ty().elem, node.ty().shape().matched()?, recipe);
    (whole.byte_size() <= STORED_BYTES && whole.cost() <= 2 * crate::edit::MAX_COST).matched()?;
    let edit = Edit::at(node);
    edit.replace(edit.constant(whole))
}

fn store_gpu_constants(_: View, node: Node) -> Outcome {
    is_elementwise(node.op).matched()?;
    stored(node)
}

fn broadcast_by_product(graph: View, broadcast: Node<BroadcastInDim>) -> Outcome {
    let (edit, ty) = (Edit::at(broadcast), broadcast.ty());
    ty.is_static().matched()?;
    if graph.constant(broadcast.input()).is_some() {
        return stored(broadcast.untyped());
    }
    (matches!(ty.elem, Elem::F32 | Elem::I32 | Elem::Bool) && ty.rank() <= 4).matched()?;
    let x = edit.of(broadcast.input()).align(&broadcast.broadcast_dimensions, ty.rank()).with_rank(4);
    let x = if ty.elem == Elem::Bool { x.convert(Elem::F32) } else { x };
    let repeats = aligned(ty.dims(), 4)
        .into_iter()
        .zip(x.dims())
        .map(|(size, own)| if own == size { Dim::ONE } else { size });
    let multiply =
        lite::Arithmetic { kind: ArithmeticKind::Mul, fused_activation_function: lite::Activation::None };
    let ones = edit.filled(&x.ty().with_dims(repeats), 1);
    edit.replace(
        edit.elementwise_kernel(multiply, &[x, ones], Fit::Values)
            .convert(ty.elem)
            .reshape(ty.dims().to_vec()),
    )
}

fn expand_gpu_operands(graph: View, node: Node) -> Outcome {
    matches!(node.op, Op::Select(_) | Op::LiteBatchMatmul(_)).matched()?;
    let wanted = |index: usize| {
        let (own, dims) = (graph.ty(node.operand(index)).dims(), node.ty().dims());
        match node.op {
            Op::Select(_) if own.is_empty() && index > 0 => Some(Vec::new()),
            Op::Select(_) => Some(dims.to_vec()),
            Op::LiteBatchMatmul(_) => Some([&dims[..dims.len() - 2], &own[own.len() - 2..]].concat()),
            _ => None,
        }
    };
    let shapes: Vec<Vec<Dim>> = (0..node.inputs().len()).map(wanted).collect::<Option<_>>().matched()?;
    (node.inputs().zip(&shapes).any(|(input, dims)| graph.ty(input).dims() != dims) && node.ty().is_static())
        .matched()?;
    let edit = Edit::at(node);
    let operands: Vec<Val> =
        edit.operands().iter().zip(&shapes).map(|(operand, dims)| operand.expand(dims)).collect();
    edit.replace(edit.add_typed(node.op.clone(), &operands, node.ty().clone()))
}

fn flatten_gpu_indices(graph: View, gather: Node<lite::Gather>) -> Outcome {
    let [axis, batch] = [gather.axis, gather.batch_dims].map(|count| usize::try_from(count).ok().matched());
    let (axis, batch, indices) = (axis?, batch?, graph.ty(gather.indices()));
    ((indices.rank() != 1 || batch > 0) && (batch == 0 || batch == axis) && indices.elem == Elem::I32)
        .matched()?;
    let edit = Edit::at(gather);
    let (mut table, mut indices) = (edit.of(gather.input()), edit.of(gather.indices()));
    if batch > 0 {
        let (dims, rows) = (table.dims(), product(&table.dims()[..batch]));
        let firsts = edit.iota(rows, 0, 2) * edit.size(dims[axis]);
        indices = indices.reshape([rows, product(&indices.dims()[batch..])]) + firsts;
        table = table.reshape([&[rows * dims[axis]], &dims[axis + 1..]].concat());
    }
    edit.replace(table.take(axis - batch, indices.flatten()).reshape(gather.ty().dims().to_vec()))
}

fn flatten_gather_nd(graph: View, op: Node<lite::Builtin>) -> Outcome {
    (op.kind == Code::GatherNd).matched()?;
    let (edit, dims) = (Edit::at(op), graph.ty(op.input()).dims());
    // An index out of range is an error, so every index fits in 32 bits.
    let indices = edit.of(op.operand(1)).convert(Elem::I32);
    let depth =
        indices.dims().last().and_then(|depth| depth.size()).filter(|depth| (1..=dims.len()).contains(depth));
    let (depth, last) = (depth.matched()?, indices.rank() - 1);
    let rows = (1..depth)
        .fold(indices.at(last, 0), |rows, axis| rows * edit.size(dims[axis]) + indices.at(last, axis));
    let table = edit.of(op.input()).reshape([product(&dims[..depth]), product(&dims[depth..])]);
    edit.replace(table.take(0, rows.flatten()).reshape(op.ty().dims().to_vec()))
}

fn narrow_long_integers(graph: View, node: Node) -> Outcome {
    use {BinaryKind::*, OpTag::*};
    let is_plain = match node.op {
        Op::Binary(op) => matches!(op.kind, Add | Subtract | Multiply | Maximum | Minimum),
        op => matches!(
            op.tag(),
            Compare
                | Select
                | Clamp
                | Reshape
                | Transpose
                | BroadcastInDim
                | Slice
                | Concatenate
                | Reverse
                | LiteGather
        ),
    };
    let is_long = |value: &Value| graph.ty(*value).elem == Elem::I64;
    (is_plain && node.inputs().any(|input| is_long(&input))).matched()?;
    let fits = |value: Value| bounds(graph, value).within(i32::MIN.into(), i32::MAX.into());
    node.inputs().chain(node.results()).filter(is_long).all(fits).matched()?;
    let edit = Edit::at(node);
    let narrow = |x| if Val::elem(x) == Elem::I64 { Val::convert(x, Elem::I32) } else { x };
    let operands: Vec<Val> = edit.operands().into_iter().map(narrow).collect();
    let ty = if is_long(&node.result()) { node.ty().with_elem(Elem::I32) } else { node.ty().clone() };
    edit.replace(edit.add_typed(node.op.clone(), &operands, ty).convert(node.ty().elem))
}

fn fit_gpu_arg_max(graph: View, op: Node<lite::ArgReducer>) -> Outcome {
    let (input, is_min) = (graph.ty(op.input()), op.kind == lite::ArgReducerKind::Min);
    let [axis] = listed_axes(op.untyped(), 1).matched()?[..] else { return Err(Skip::NoMatch) };
    (if is_min { input.elem == Elem::F32 } else { axis + 1 == input.rank() || input.rank() > 4 })
        .matched()?;
    let edit = Edit::at(op);
    let (before, after) = (product(&input.dims()[..axis]), product(&input.dims()[axis + 1..]));
    let x = edit.of(op.input()).reshape([before, input.dim(axis), after]);
    let largest = lite::ArgReducer { kind: lite::ArgReducerKind::Max, ..*op.op };
    let found = edit.kernel(
        largest,
        &[if is_min { -x } else { x }, edit.sizes([1])],
        op.ty().with_dims([before, after]),
    );
    edit.replace(found.reshape(op.ty().dims().to_vec()))
}

fn sum_gpu_forwards(_: View, sum: Node<lite::Cumsum>) -> Outcome {
    let axes = listed_axes(sum.untyped(), 1).filter(|_| sum.reverse).matched()?;
    let edit = Edit::at(sum);
    edit.replace(edit.of(sum.input()).reverse(&axes).cumsum(axes[0], sum.exclusive, false).reverse(&axes))
}

fn expand_gpu_log_softmax(_: View, op: Node<lite::Builtin>) -> Outcome {
    (op.kind == Code::LogSoftmax).matched()?;
    let edit = Edit::at(op);
    let x = edit.of(op.input());
    let last = x.rank().checked_sub(1).matched()?;
    let over_rows = |x, kind| {
        let op = lite::Reducer { kind, keep_dims: true };
        Val::kernel(x, op, &[edit.sizes([last])], Fit::Values, kept_dims(&Val::dims(x), &[last]))
    };
    let shifted = x - over_rows(x, ReducerKind::Max);
    edit.replace(shifted - over_rows(shifted.exp(), ReducerKind::Sum).log())
}

fn pad_gpu_interior(graph: View, pad: Node<Pad>) -> Outcome {
    let axis = pad.interior_padding.iter().position(|&gap| gap > 0).matched()?;
    let (edit, gap) = (Edit::at(pad), pad.interior_padding[axis]);
    let (mut dims, value) = (graph.ty(pad.input()).dims().to_vec(), edit.of(pad.padding_value()));
    let rows = edit.of(pad.input()).reshape([
        product(&dims[..axis]),
        dims[axis],
        Dim::ONE,
        product(&dims[axis + 1..]),
    ]);
    dims[axis] = dims[axis] * (gap + 1);
    let spread = rows.pad(value, &[(0, 0, 0), (0, 0, 0), (0, gap, 0), (0, 0, 0)]).reshape(dims.clone());
    let mut rest = pad.op.clone();
    rest.interior_padding[axis] = 0;
    edit.replace(edit.add(rest, &[spread.slice(axis, 0, dims[axis] - gap), value]))
}

fn clamp_gpu_update(graph: View, op: Node<lite::Builtin>) -> Outcome {
    (op.kind == Code::DynamicUpdateSlice && op.ty().is_static() && op.ty().rank() <= 4).matched()?;
    let edit = Edit::at(op);
    let [whole, part, starts] = edit.operands()[..] else { return Err(Skip::NoMatch) };
    let is_done = whole.rank() == 4 && graph.def::<Clamp>(starts.id).is_some();
    (starts.elem() == Elem::I32 && starts.weight().is_none() && !is_done).matched()?;
    let starts = if whole.rank() == 4 {
        starts
    } else {
        Val::concat(&[edit.sizes(vec![0; 4 - whole.rank()]), starts], 0)
    };
    let (whole, part) = (whole.with_rank(4), part.with_rank(4));
    let room = edit.sizes(whole.dims().into_iter().zip(part.dims()).map(|(whole, part)| whole - part));
    let inside = edit.add(Clamp, &[edit.size(0), starts, room]);
    edit.replace(
        edit.kernel(op.op.clone(), &[whole, part, inside], whole.ty()).reshape(op.ty().dims().to_vec()),
    )
}
