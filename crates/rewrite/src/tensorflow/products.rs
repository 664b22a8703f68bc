//! Matrix products and Fourier transforms.

use super::prelude::*;

pub const RULES: &[Rule] = &[
    tf_rule!(
        lower_tf_product,
        "A matrix product or an Einstein sum is a `dot_general`.",
        "BatchMatMul BatchMatMulV2 BatchMatMulV3 Einsum MatMul XlaEinsum"
    ),
    tf_rule!(
        lower_tf_fourier,
        "A Fourier transform is an `fft` of its input, cut or padded to length.",
        "FFT FFT2D FFT3D IFFT IFFT2D IFFT3D IRFFT IRFFT2D IRFFT3D RFFT RFFT2D RFFT3D"
    ),
];

fn lower_tf_product<'e>(op: &Operator<'e>) -> Lowered<'e> {
    if op.kind.ends_with("Einsum") {
        return einsum(op);
    }
    let side = |index, transposed, adjoint| {
        let mut x = op.ranked(index, 2..)?;
        if op.kind == "BatchMatMulV3" {
            x = x.convert(result_elem(op, 0)?);
        }
        if op.flag(adjoint) && x.elem() == Elem::C64 {
            x = x.unary(UnaryKind::Conj);
        }
        Ok::<_, Skip>(if op.flag(transposed) || op.flag(adjoint) {
            x.move_axis(x.rank() - 1, x.rank() - 2)
        } else {
            x
        })
    };
    Ok(vec![matmul(side(0, "transpose_a", "adj_x")?, side(1, "transpose_b", "adj_y")?)?])
}

fn lower_tf_fourier<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let name = op.kind.trim_end_matches(['2', '3', 'D']);
    let (fft_type, count) = (
        FftType::from_name(name).matched()?,
        op.kind[name.len()..].trim_end_matches('D').parse().unwrap_or(1),
    );
    let x = op.ranked(0, count..)?;
    let first = x.rank() - count;
    let lengths = if op.optional(1).is_some() {
        sizes_at(op, 1, "fft_length", count)?
    } else {
        x.dims()[first..].to_vec()
    };
    let fft_length = lengths.iter().map(|length| length.constant()).collect::<Option<Vec<i64>>>();
    let fft_length = fft_length.ok_or_else(|| Skip::symbolic("the length of its transform"))?;
    let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
    for (axis, length) in (first..).zip(lengths) {
        let is_half = fft_type == FftType::Irfft && axis + 1 == x.rank();
        amounts[axis].1 = if is_half { length.floor_div(2.into()) + 1 } else { length } - x.dim(axis);
    }
    Ok(vec![op.edit.add(Fft { fft_type, fft_length }, &[pad_constant(x, x.number(0), &amounts)])])
}
