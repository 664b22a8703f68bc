//! `dot_general` in all its forms.

use crate::layout::convolution::product_operands;
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        small_integer_product,
        Exact,
        "A product of small integers is exact in f32, if summed in short enough runs."
    ),
    rule!(
        dot_to_multiply,
        Rounding,
        "A product that sums over nothing, or is not of floats, is a multiplication and a sum."
    ),
    rule!(lower_fully_connected, Rounding, "A product with a constant matrix is a FULLY_CONNECTED."),
    rule!(lower_batch_matmul, Rounding, "Any other product is a BATCH_MATMUL of its operands, regrouped."),
];

/// One operand with its axes sorted by their part in the product.
struct Side<'e> {
    value: Val<'e>,
    batch: Axes,
    free: Axes,
    summed: Axes,
}

fn sides<'e>(edit: &'e Edit<'e>, dot: Node<DotGeneral>) -> (Side<'e>, Side<'e>) {
    let side = |value: Val<'e>, batch: &Axes, summed: &Axes| {
        let free = other_axes(value.rank(), &[batch.as_slice(), summed].concat());
        // Summing in the left operand's own order spares it a transpose.
        Side {
            value,
            batch: batch.clone(),
            free,
            summed: permuted(summed, &sorting(&dot.lhs_contracting_dimensions)),
        }
    };
    let (lhs, rhs) = product_operands(edit, dot.ty());
    (
        side(lhs, &dot.lhs_batching_dimensions, &dot.lhs_contracting_dimensions),
        side(rhs, &dot.rhs_batching_dimensions, &dot.rhs_contracting_dimensions),
    )
}

impl Side<'_> {
    fn size(&self, axes: &[usize]) -> Dim {
        product(&permuted(&self.value.dims(), axes))
    }
}

fn small_integer_product(graph: View, node: Node) -> Outcome {
    /// Every integer up to this is an f32.
    const EXACT: f64 = (1 << 24) as f64;
    const MAX_RUNS: usize = 64;
    let (left, right) = match node.op {
        Op::DotGeneral(dot) => {
            (*dot.lhs_contracting_dimensions.first().matched()?, dot.rhs_contracting_dimensions[0])
        }
        Op::Convolution(conv) => (conv.input_feature_dimension, conv.kernel_input_feature_dimension),
        _ => return Err(Skip::NoMatch),
    };
    let ty = node.ty();
    (ty.elem.is_integer() && node.inputs().all(|input| graph.ty(input).elem.is_integer())).matched()?;
    let edit = Edit::at(node);
    let (a, b) = (edit.of(node.operand(0)), edit.of(node.operand(1)));
    let terms = match node.op {
        Op::DotGeneral(dot) => product(&permuted(&b.dims(), &dot.rhs_contracting_dimensions)),
        Op::Convolution(conv) => {
            b.dim(right) * product(&permuted(&b.dims(), &conv.kernel_spatial_dimensions))
        }
        _ => Dim::UNKNOWN,
    };
    let (terms, length) =
        (terms.size().matched()?, b.dim(right).size().filter(|&length| length > 0).matched()?);
    let greatest: f64 =
        node.inputs().map(|input| bounds(graph, input)).map(|known| known.high.max(-known.low)).product();
    let run = ((EXACT / greatest / (terms / length) as f64) as usize).min(length);
    // Slicing the features of a grouped convolution would mix up its groups.
    let can_split = a.dim(left) == b.dim(right) && run > 0 && length.div_ceil(run) <= MAX_RUNS;
    require!(run == length || can_split, "its operands may be too large for f32 to hold their products");

    let part = |start: usize| {
        let cut = |x: Val<'_>, axis| {
            edit.of(if run == length { x } else { x.slice(axis, start, run.min(length - start)) }
                .convert(Elem::F32)
                .id)
        };
        edit.add(node.op.clone(), &[cut(a, left), cut(b, right)]).convert(Elem::I32).convert(ty.elem)
    };
    edit.replace((0..length).step_by(run).map(part).reduce(|a, b| a + b).matched()?)
}

fn dot_to_multiply(_: View, dot: Node<DotGeneral>) -> Outcome {
    let edit = Edit::at(dot);
    let (a, b) = sides(&edit, dot);
    let elem = dot.ty().elem;
    (elem != Elem::C64 && (!elem.is_float() || a.size(&a.summed) == 1)).matched()?;
    let terms = a.value.regroup(&[&a.batch, &a.free, &[], &a.summed])
        * b.value.regroup(&[&b.batch, &[], &b.free, &b.summed]);
    let sums = if terms.dim(3) == 1 {
        terms
    } else {
        terms.reduce(if elem == Elem::Bool { BinaryKind::Or } else { BinaryKind::Add }, &[3])
    };
    edit.replace(sums.reshape(dot.ty().dims().to_vec()))
}

fn lower_fully_connected(graph: View, dot: Node<DotGeneral>) -> Outcome {
    let edit = Edit::at(dot);
    let (a, b) = sides(&edit, dot);
    (dot.ty().elem == Elem::F32 && a.size(&a.batch) == 1).matched()?;
    let swapped = graph.constant(dot.rhs()).is_none();
    (!swapped || graph.constant(dot.lhs()).is_some()).matched()?;
    let (x, w) = if swapped { (b, a) } else { (a, b) };

    let weights = w.value.regroup(&[&[w.batch.as_slice(), &w.free].concat(), &w.summed]);
    let rows = permuted(&x.value.dims(), &x.free);
    // Up to rank 4 the rows keep their axes, which spares two reshapes.
    let leading = if (1..=3).contains(&rows.len()) { rows } else { vec![product(&rows)] };
    let input = x
        .value
        .transpose(&[x.batch, x.free, x.summed].concat())
        .reshape([&leading[..], &[weights.dim(1)]].concat());
    let op = lite::FullyConnected {
        keep_num_dims: leading.len() > 1,
        fused_activation_function: lite::Activation::None,
    };
    let bias = edit.filled(&weights.ty().with_dims([weights.dim(0)]), 0);
    let y = edit.kernel(
        op,
        &[input, weights, bias],
        dot.ty().with_dims([&leading[..], &[weights.dim(0)]].concat()),
    );
    edit.replace(if swapped { y.move_axis(leading.len(), 0) } else { y }.reshape(dot.ty().dims().to_vec()))
}

fn lower_batch_matmul(_: View, dot: Node<DotGeneral>) -> Outcome {
    (dot.ty().elem == Elem::F32).matched()?;
    let edit = Edit::at(dot);
    let (a, b) = sides(&edit, dot);
    let matrices = |side: &Side<'_>, rows: &[usize], columns: &[usize]| {
        let batch: Vec<&[usize]> =
            if side.batch.len() <= 2 { side.batch.chunks(1).collect() } else { vec![&side.batch] };
        side.value.regroup(&[batch.as_slice(), &[rows, columns]].concat()).id
    };
    let operands = edit.all([matrices(&a, &a.free, &a.summed), matrices(&b, &b.summed, &b.free)]);
    let mut dims = operands[0].dims();
    dims[operands[0].rank() - 1] = b.size(&b.free);
    let y =
        edit.kernel(lite::BatchMatmul { adj_x: false, adj_y: false }, &operands, dot.ty().with_dims(dims));
    edit.replace(y.reshape(dot.ty().dims().to_vec()))
}
