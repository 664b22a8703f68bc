//! Functions of 16-bit integers, which LiteRT interpolates in a table of 512 pieces.
//!
//! Near a pole that is far from the function, and quantization must see it.

use crate::datum::Spec;
use stepdown_ir::ops::lite::Code;
use stepdown_ir::{Elem, Node, Op, Result, Tensor};
use stepdown_kernels::{Array, Kernels};

const PIECES: usize = 512;

/// The result of `node`, if it is such a function.
pub fn interpolated(node: Node, input: impl FnOnce() -> Result<Array>) -> Result<Option<Array>> {
    let code = if let Op::LiteBuiltin(op) = node.op { Some(op.kind) } else { None };
    if !matches!(node.op, Op::LiteGelu(_)) && !matches!(code, Some(Code::Exp | Code::Log | Code::Rsqrt)) {
        return Ok(None);
    }
    let scale = |value| node.view.ty(value).quant().filter(|grid| grid.storage.elem == Elem::I16)?.uniform();
    let Some(((from, _), (to, _))) = scale(node.operand(0)).zip(scale(node.result())) else {
        return Ok(None);
    };

    // The ends and the middles of the pieces, in steps of the result.
    let (first, width) = (from * -32768.0, from * 65535.0 / (2 * PIECES) as f32);
    let points: Vec<f32> = (0..=2 * PIECES).map(|index| first + index as f32 * width).collect();
    let spec = Spec { elem: Elem::F32, shape: vec![points.len()] };
    let operand = Tensor::new(Elem::F32, [points.len()], points.clone()).into();
    let values = super::apply(node.op, vec![operand], &spec, Kernels::Plain)?.swap_remove(0).dense();
    let steps = |index: usize| {
        let value = match code {
            Some(Code::Log) if points[index] <= 0.0 => to * -32768.0,
            Some(Code::Rsqrt) if points[index] <= 0.0 => to * 32767.0,
            _ => values.data::<f32>()[index],
        };
        value * (65536.0 / (65535.0 * to))
    };
    // Each entry gives up half of what its piece would miss in the middle.
    let entry = |piece: usize| {
        let start = steps(2 * piece).round();
        let miss = || ((steps(2 * piece + 2) + start) / 2.0).round() - steps(2 * piece + 1).round();
        i32::from((start - if piece < PIECES { (miss() / 2.0).round() } else { 0.0 }) as i16)
    };
    let table: Vec<i32> = (0..=PIECES).map(entry).collect();
    Ok(Some(input()?.map(|mut tensor| {
        for stored in tensor.data_mut::<i16>() {
            let (piece, offset) = ((256 + (*stored >> 7)) as usize, i32::from(*stored & 127));
            let slope = i32::from((table[piece + 1] - table[piece]) as i16);
            *stored = (table[piece] + ((slope * offset + 64) >> 7)) as i16;
        }
        tensor
    })))
}
