//! Absorbing reshapes and transposes into operators that can do without them.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        fuse_keep_dims,
        Exact,
        "A reducer can keep its axes, which spares the reshape that puts them back."
    ),
    rule!(
        fuse_reshape_into_dense,
        Exact,
        "FULLY_CONNECTED takes rows in any shape, so a reshape before it can go."
    ),
    rule!(
        fuse_reshapes_into_matmul,
        Exact,
        "BATCH_MATMUL takes several batch axes, so they need no merging."
    ),
    rule!(fuse_transpose_into_matmul, Exact, "BATCH_MATMUL can read its right operand transposed."),
];

fn fuse_keep_dims(graph: View, reshape: Node<Reshape>) -> Outcome {
    let reducer =
        graph.private_def::<lite::Reducer>(reshape.input()).filter(|reducer| !reducer.keep_dims).matched()?;
    let axes: Axes =
        graph.data(reducer.axes()).matched()?.scalars().map(|axis| axis.to_i128() as usize).collect();
    let kept = kept_dims(graph.ty(reducer.input()).dims(), &axes);
    (aligned(reshape.ty().dims(), kept.len()) == kept && reshape.ty().rank() == kept.len()).matched()?;
    let edit = Edit::at(reshape);
    edit.locate_at(reducer);
    edit.replace(edit.kernel(
        lite::Reducer { keep_dims: true, ..*reducer.op },
        &edit.all(reducer.inputs()),
        reshape.ty().clone(),
    ))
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

fn fuse_reshapes_into_matmul(graph: View, matmul: Node<lite::BatchMatmul>) -> Outcome {
    let split = |value: Value| graph.ty(value).dims().split_last_chunk::<2>();
    let (lhs, rhs) = (
        graph.def::<Reshape>(matmul.lhs()).matched()?.input(),
        graph.def::<Reshape>(matmul.rhs()).matched()?.input(),
    );
    let ((batch, left), (other_batch, right)) = (split(lhs).matched()?, split(rhs).matched()?);
    let keeps_matrices =
        split(matmul.lhs()).matched()?.1 == left && split(matmul.rhs()).matched()?.1 == right;
    (keeps_matrices && batch == other_batch && batch.len() <= 2).matched()?;
    let edit = Edit::at(matmul);
    let ty = matmul.ty().with_dims([batch, split(matmul.result()).matched()?.1].concat());
    edit.replace(
        edit.kernel(matmul.op.clone(), &edit.all([lhs, rhs]), ty).reshape(matmul.ty().dims().to_vec()),
    )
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
