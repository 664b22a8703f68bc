//! Fourier transforms. ONNX keeps the parts of a complex number in a last axis of size 2.

use super::prelude::*;

pub const RULES: &[Rule] = &[onnx_rule!(
    lower_onnx_fourier,
    "A DFT is an `fft` along the last axis, and an STFT one of each frame.",
    "DFT STFT"
)];

/// Transforms the axis before the last of `x`, cut or padded to `length`.
fn transform<'e>(op: &Operator<'e>, x: Val<'e>, length: Dim, is_half: bool) -> Result<Val<'e>, Skip> {
    let (last, is_inverse) = (x.rank() - 1, op.flag("inverse"));
    let fft_length = vec![length.constant().ok_or_else(|| Skip::symbolic("the length of its transform"))?];
    let fft = |fft_type, x| op.edit.add(Fft { fft_type, fft_length: fft_length.clone() }, &[x]);
    let mut amounts = vec![(Dim::ZERO, Dim::ZERO); x.rank()];
    amounts[last - 1].1 =
        if is_inverse && is_half { length.floor_div(2.into()) + 1 } else { length } - x.dim(last - 1);
    let sized = pad_constant(x.convert(Elem::F32), op.edit.scalar(Elem::F32, 0), &amounts);
    let (real, is_real) = (sized.at(last, 0), x.dim(last) == 1);
    let complex = || if is_real { real.convert(Elem::C64) } else { real.complex(sized.at(last, 1)) };
    let spectrum = match (is_inverse, is_half) {
        (true, true) => return Ok(fft(FftType::Irfft, complex()).unsqueeze(last).convert(x.elem())),
        (true, false) => fft(FftType::Ifft, complex()),
        (false, true) if is_real => fft(FftType::Rfft, real),
        (false, true) => fft(FftType::Fft, complex()).slice(last - 1, 0, length.floor_div(2.into()) + 1),
        (false, false) => fft(FftType::Fft, complex()),
    };
    Ok(Val::stack(&[spectrum.real(), spectrum.imag()]).convert(x.elem()))
}

fn lower_onnx_fourier<'e>(op: &Operator<'e>) -> Lowered<'e> {
    let x = op.ranked(0, 2..)?;
    let first =
        |index, name| op.sizes(index, name).map(|sizes| sizes.and_then(|sizes| sizes.first().copied()));
    if op.kind == "DFT" {
        let (axis, inner) =
            (op.axis(op.integer(2, "axis", if op.opset < 20 { 1 } else { -2 })?, x.rank())?, x.rank() - 2);
        let whole =
            if op.flag("inverse") && op.flag("onesided") { (x.dim(axis) - 1) * 2 } else { x.dim(axis) };
        let length = first(1, "dft_length")?.unwrap_or(whole);
        return Ok(vec![
            transform(op, x.move_axis(axis, inner), length, op.flag("onesided"))?.move_axis(inner, axis),
        ]);
    }
    let (x, window) =
        (if x.rank() == 2 { x.unsqueeze(2) } else { op.ranked(0, 3..=3)? }, op.optional(2).map(Val::flatten));
    let (step, length) = (
        op.integer(1, "frame_step", 0)?,
        first(3, "frame_length")?.or(window.map(|window| window.dim(0))).unwrap_or(x.dim(1)),
    );
    valid(step > 0, "`frame_step` must be positive")?;
    let starts = op.edit.iota((x.dim(1) - length).floor_div(step.into()) + 1, 0, 2) * step;
    let frames = x.gather(1, starts + op.edit.iota(length, 1, 2));
    Ok(vec![transform(
        op,
        window.map_or(frames, |window| frames * window.unsqueeze(1)),
        length,
        op.int("onesided", 1) != 0,
    )?])
}
