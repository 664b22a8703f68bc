//! Fourier transforms, and triangular systems.

use super::complex::Wide;
use crate::datum::Spec;
use stepdown_ir::ops::{Cholesky, Fft, FftType, TransposeA, TriangularSolve};
use stepdown_ir::{Elem, Tensor};
use stepdown_kernels::{Array, concatenate, convert, fourier};

pub fn fft(op: &Fft, input: Array, result: &Spec) -> Array {
    if result.shape.contains(&0) {
        return Tensor::zeros(result.elem, &result.shape[..]).into();
    }
    let (last, backward) = (input.rank() - 1, matches!(op.fft_type, FftType::Ifft | FftType::Irfft));
    let outer = input.rank() - op.fft_length.len()..last;
    let mut values = outer.fold(convert(input, Elem::C64), |values, axis| fourier(values, axis, backward));
    if op.fft_type == FftType::Irfft {
        // The missing half of a real signal's spectrum mirrors the other.
        let mirror =
            values.clone().sliced(last, 1, result.shape[last] - values.shape()[last], 1).reversed(last);
        let conjugates = mirror.scalars().map(|value| Wide::of(value).conj());
        values = concatenate(
            vec![values, Tensor::from_scalars(Elem::C64, mirror.shape(), conjugates).into()],
            last,
        );
    }
    convert(fourier(values, last, backward).sliced(last, 0, result.shape[last], 1), result.elem)
}

fn swapped(array: Array, swap: bool) -> Array {
    let mut order: Vec<usize> = (0..array.rank()).collect();
    if swap {
        order[array.rank() - 2..].reverse();
    }
    array.transposed(&order)
}

fn widened(array: &Array) -> Vec<Wide> {
    array.scalars().map(Wide::of).collect()
}

fn like(array: &Array, values: Vec<Wide>) -> Array {
    Tensor::from_scalars(
        array.elem(),
        array.shape(),
        values.into_iter().map(|value| value.to_scalar(array.elem())),
    )
    .into()
}

/// The other triangle of the result is zero.
pub fn cholesky(op: &Cholesky, input: Array) -> Array {
    let input = swapped(input, !op.lower);
    let (n, mut values) = (input.shape()[input.rank() - 1], widened(&input));
    for matrix in values.chunks_exact_mut((n * n).max(1)) {
        for (i, j) in (0..n).flat_map(|i| (0..n).map(move |j| (i, j))) {
            let rest = || {
                (0..j).fold(matrix[i * n + j], |rest, k| rest - matrix[i * n + k] * matrix[j * n + k].conj())
            };
            matrix[i * n + j] = match j {
                _ if j < i => rest() / matrix[j * n + j],
                _ if j == i => Wide::real(rest().re.sqrt()),
                _ => Wide::default(),
            };
        }
    }
    swapped(like(&input, values), !op.lower)
}

pub fn triangular_solve(op: &TriangularSolve, [a, b]: [Array; 2]) -> Array {
    // `x a = b` is `a' x' = b'`.
    let transposed = (op.transpose_a != TransposeA::NoTranspose) == op.left_side;
    let (a, b, lower) = (swapped(a, transposed), swapped(b, !op.left_side), op.lower != transposed);
    let (n, width) = (b.shape()[b.rank() - 2], b.shape()[b.rank() - 1]);
    let (matrices, mut values) = (widened(&a), widened(&b));
    for (x, matrix) in values.chunks_exact_mut((n * width).max(1)).zip(matrices.chunks_exact((n * n).max(1)))
    {
        let entry = |i: usize, k: usize| match op.transpose_a {
            TransposeA::Adjoint => matrix[i * n + k].conj(),
            _ => matrix[i * n + k],
        };
        for i in (0..n).map(|step| if lower { step } else { n - 1 - step }) {
            for column in 0..width {
                let solved = if lower { 0..i } else { i + 1..n };
                let rest =
                    solved.fold(x[i * width + column], |rest, k| rest - entry(i, k) * x[k * width + column]);
                x[i * width + column] = if op.unit_diagonal { rest } else { rest / entry(i, i) };
            }
        }
    }
    swapped(like(&b, values), !op.left_side)
}
