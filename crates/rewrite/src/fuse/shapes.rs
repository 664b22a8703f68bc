//! Absorbing reshapes and transposes into operators that can do without them.

use super::weights::Layer;
use crate::layout::passage::listed_axes;
use crate::layout::shuffle::Chain;
use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(fuse_keep_dims, Exact, "A reducer can keep its axes or drop them, which spares a reshape."),
    rule!(
        fuse_transpose_into_dense,
        Rounding,
        "A transpose within the rows that a dense layer reads is done once, to its weights."
    ),
    rule!(
        fuse_reshape_into_dense,
        Exact,
        "FULLY_CONNECTED takes rows in any shape, so a reshape before it can go."
    ),
    rule!(fuse_transpose_into_matmul, Exact, "BATCH_MATMUL can read its right operand transposed."),
];

fn fuse_keep_dims(graph: View, reshape: Node<Reshape>) -> Outcome {
    let reducer = graph.private_def::<lite::Reducer>(reshape.input()).matched()?;
    let (axes, dims) = (listed_axes(reducer.untyped(), 1).matched()?, graph.ty(reducer.input()).dims());
    let keep_dims = !reducer.keep_dims;
    let wanted =
        if keep_dims { kept_dims(dims, &axes) } else { permuted(dims, &other_axes(dims.len(), &axes)) };
    (reshape.ty().dims() == wanted).matched()?;
    let edit = Edit::at(reshape);
    edit.locate_at(reducer);
    let op = lite::Reducer { keep_dims, ..*reducer.op };
    edit.replace(edit.kernel(op, &edit.all(reducer.inputs()), reshape.ty().clone()))
}

// As where PyTorch flattens an image with its channels first.
fn fuse_transpose_into_dense(graph: View, dense: Node<lite::FullyConnected>) -> Outcome {
    let chain =
        graph.producer(dense.input()).and_then(Chain::ending_in).filter(|chain| chain.shuffle.transposes());
    let (chain, layer) = (chain.matched()?, Layer::of(dense.untyped()).matched()?);
    let &[outputs, width] = graph.ty(dense.weights()).dims() else { return Err(Skip::NoMatch) };
    let rows = product(&chain.shuffle.to).floor_div(width);
    let [outer, inner] = &chain.shuffle.clone().reshape(&[rows, width]).runs_by_axis().matched()?[..] else {
        return Err(Skip::NoMatch);
    };
    outer.iter().enumerate().all(|(index, run)| run.place == index).matched()?;
    layer.own_weights()?;

    let edit = Edit::at(dense);
    let mut operands = edit.operands();
    let factors: Vec<Dim> = [outputs].into_iter().chain(inner.iter().map(|run| run.size)).collect();
    let places: Axes = [0].into_iter().chain(inner.iter().map(|run| run.place + 1)).collect();
    operands[0] = edit.of(chain.input).reshape(chain.shuffle.to.clone());
    operands[1] = operands[1].reshape(factors).transpose(&sorting(&places)).reshape([outputs, width]);
    operands[1].weight().matched()?;
    edit.replace(layer.with(&operands))
}

fn fuse_reshape_into_dense(graph: View, dense: Node<lite::FullyConnected>) -> Outcome {
    let input = graph.def::<Reshape>(dense.input()).matched()?.input();
    let (mut dims, width) = (graph.ty(input).dims().to_vec(), graph.ty(dense.weights()).dim(1));
    ((2..=4).contains(&dims.len()) && dims.pop() == Some(width)).matched()?;
    // With a result that is a matrix and stays one, the operator flattens the rows itself.
    let is_reshaped =
        graph.use_count(dense.result()) == 1 && graph.users(dense.result())[0].tag() == OpTag::Reshape;
    let dims = if is_reshaped || dense.ty().rank() > 2 { dims } else { vec![product(&dims)] };

    let edit = Edit::at(dense);
    let mut operands = edit.operands();
    operands[0] = edit.of(input);
    let op = lite::FullyConnected { keep_num_dims: dims.len() > 1, ..*dense.op };
    let ty = dense.ty().with_dims([dims, vec![graph.ty(dense.weights()).dim(0)]].concat());
    edit.replace(edit.kernel(op, &operands, ty).reshape(dense.ty().dims().to_vec()))
}

fn fuse_transpose_into_matmul(graph: View, matmul: Node<lite::BatchMatmul>) -> Outcome {
    let transpose = graph.def::<Transpose>(matmul.rhs()).matched()?;
    let mut rest = transpose.permutation.clone();
    let rank = rest.len();
    rest.swap(rank - 2, rank - 1);
    rest.is_sorted().matched()?;
    let edit = Edit::at(matmul);
    let op = lite::BatchMatmul { adj_y: !matmul.adj_y, ..*matmul.op };
    edit.replace(edit.kernel(op, &edit.all([matmul.lhs(), transpose.input()]), matmul.ty().clone()))
}
