//! Triangular solves and Cholesky factors, as loops over rows.

use crate::prelude::*;

pub const RULES: &[Rule] = &[
    rule!(
        expand_triangular_solve,
        Rounding,
        "A triangular system is solved one row at a time, by substitution."
    ),
    rule!(expand_cholesky, Rounding, "A Cholesky factor is found one row at a time."),
];

/// As [matrices, rows, columns], or its transpose.
fn matrices(x: Val, transposed: bool) -> Val {
    let (batch, rows, columns): (Axes, _, _) = ((0..x.rank() - 2).collect(), [x.rank() - 2], [x.rank() - 1]);
    x.regroup(&if transposed { [&batch, &columns, &rows] } else { [&batch[..], &rows, &columns] })
}

fn restored<'e>(x: Val<'e>, transposed: bool, like: &TensorType) -> Val<'e> {
    matrices(x, transposed).reshape(like.dims().to_vec())
}

fn expand_triangular_solve(_: View, solve: Node<TriangularSolve>) -> Outcome {
    (solve.ty().elem == Elem::F32).matched()?;
    let edit = Edit::at(solve);
    // x A = b is Aᵀ xᵀ = bᵀ, and an upper system is a lower one with its rows and columns reversed.
    let flips = (solve.transpose_a != TransposeA::NoTranspose) == solve.left_side;
    let backwards: &[usize] = if solve.lower == flips { &[1, 2] } else { &[] };
    let rows_backwards = &backwards[..backwards.len() / 2];
    let a = matrices(edit.of(solve.a()), flips).reverse(backwards);
    let b = matrices(edit.of(solve.b()), !solve.left_side).reverse(rows_backwards);

    let size = a.dim(1);
    let below_diagonal = a.except(edit.iota(size, 1, 3).le(edit.iota(size, 2, 3)), 0);
    let solved = edit.repeat(size, &[edit.filled(&b.ty(), 0)], |index, state| {
        let rest = b.row(1, index) - below_diagonal.row(1, index).matmul(state[0]);
        vec![state[0].with_row(
            1,
            index,
            if solve.unit_diagonal { rest } else { rest / a.row(1, index).row(2, index) },
        )]
    });
    edit.replace(restored(solved[0].reverse(rows_backwards), !solve.left_side, solve.ty()))
}

// Builds the upper factor U, with A = Uᵀ U, from the upper triangle of A.
fn expand_cholesky(_: View, cholesky: Node<Cholesky>) -> Outcome {
    (cholesky.ty().elem == Elem::F32).matched()?;
    let edit = Edit::at(cholesky);
    let a = matrices(edit.of(cholesky.a()), cholesky.lower);
    let factor = edit.repeat(a.dim(1), &[edit.filled(&a.ty(), 0)], |index, state| {
        let rest = a.row(1, index) - state[0].row(2, index).transpose(&[0, 2, 1]).matmul(state[0]);
        let row = (rest / rest.row(2, index).sqrt()).except(edit.iota(a.dim(2), 2, 3).lt(index), 0);
        vec![state[0].with_row(1, index, row)]
    });
    edit.replace(restored(factor[0], cholesky.lower, cholesky.ty()))
}
