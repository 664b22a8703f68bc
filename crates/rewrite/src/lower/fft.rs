//! Fourier transforms.

use super::complex::{complex_product, parts};
use crate::prelude::*;
use std::f64::consts::TAU;

pub const RULES: &[Rule] = &[
    rule!(lower_real_fft, Rounding, "A real transform whose lengths are powers of two is an RFFT2D."),
    rule!(
        fft_to_dots,
        Rounding,
        "Any Fourier transform is a product with a matrix of sines and cosines, along each axis."
    ),
];

/// The matrices grow with the square of the length.
const MAX_LENGTH: i64 = 4096;

fn lower_real_fft(_: View, fft: Node<Fft>) -> Outcome {
    (fft.fft_type == FftType::Rfft && fft.fft_length.len() <= 2).matched()?;
    require!(
        fft.fft_length.iter().all(|&length| length > 1 && length.count_ones() == 1),
        "RFFT2D needs lengths that are powers of two"
    );
    let edit = Edit::at(fft);
    let (x, batch) = (edit.of(fft.input()), fft.ty().rank() - fft.fft_length.len());
    let matrices =
        |dims: &[Dim]| [&[product(&dims[..batch])], aligned(&dims[batch..], 2).as_slice()].concat();
    let x = x.reshape(matrices(&x.dims()));
    let operands = [x, edit.sizes([x.dim(1), x.dim(2)])];
    let spectrum = edit.kernel(
        lite::Builtin { kind: Code::Rfft2d },
        &operands,
        fft.ty().with_dims(matrices(fft.ty().dims())),
    );
    edit.replace(spectrum.reshape(fft.ty().dims().to_vec()))
}

fn fft_to_dots(_: View, fft: Node<Fft>) -> Outcome {
    require!(
        fft.fft_length.iter().all(|&length| length <= MAX_LENGTH),
        "it has no kernel, and only lengths up to {MAX_LENGTH} are written out"
    );
    let edit = Edit::at(fft);
    let (rank, is_inverse) = (fft.ty().rank(), matches!(fft.fft_type, FftType::Ifft | FftType::Irfft));
    let mut z = parts(edit.of(fft.input()));
    // The half spectrum is along the last axis, which is transformed first going out and last coming back.
    let mut axes: Vec<(usize, usize)> =
        (rank - fft.fft_length.len()..).zip(fft.fft_length.iter().map(|&n| n as usize)).collect();
    if !is_inverse {
        axes.reverse();
    }
    for (axis, length) in axes {
        let (rows, columns) = (z.0.dim(axis).size().matched()?, fft.ty().dim(axis).size().matched()?);
        let is_mirrored =
            |row: usize| fft.fft_type == FftType::Irfft && axis + 1 == rank && row != 0 && 2 * row != length;
        let scale =
            |row| if is_mirrored(row) { 2.0 } else { 1.0 } / if is_inverse { length as f64 } else { 1.0 };
        let turn = if is_inverse { TAU } else { -TAU } / length as f64;
        let matrix = |wave: fn(f64) -> f64| {
            let table: Vec<f64> = (0..length).map(|step| wave(turn * step as f64)).collect();
            let entries = (0..rows * columns)
                .map(|at| scale(at / columns) * table[at / columns * (at % columns) % length]);
            edit.tensor(Tensor::from_scalars(Elem::F32, [rows, columns], entries))
        };
        let dot = DotGeneral {
            lhs_batching_dimensions: Vec::new(),
            rhs_batching_dimensions: Vec::new(),
            lhs_contracting_dimensions: vec![axis],
            rhs_contracting_dimensions: vec![0],
        };
        z = complex_product(z, (matrix(libm::cos), matrix(libm::sin)), |x, matrix| {
            edit.add(dot.clone(), &[x, matrix]).move_axis(rank - 1, axis)
        });
    }
    edit.replace(if fft.fft_type == FftType::Irfft { z.0 } else { z.0.complex(z.1) })
}
