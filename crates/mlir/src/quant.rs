//! Quantized element types, which both readers deliver in MLIR's spelling.

use stepdown_ir::{Dim, Elem, Error, Grain, Quant, Result, Storage, TensorType};

/// A tensor of `elem`, which is spelled as `!quant.uniform<i8<-127:127>:f32:0, {0.5, 0.25:3}>`.
/// `None` for any other type, and for one that stands for other floats than f32.
pub fn tensor_type(elem: &str, dims: &[Dim]) -> Result<Option<TensorType>> {
    let Some(mut quant) = parse(elem) else { return Ok(None) };
    // As in a .tflite file, a single scale is for every channel.
    if let (Grain::Axis(axis), 1) = (&quant.grain, quant.scales.len())
        && dims.get(*axis).is_some_and(|&dim| dim != 1)
    {
        quant.grain = Grain::Tensor;
    }
    let assumed = |(axis, dim): (usize, &Dim)| {
        dim.size().unwrap_or(if quant.grain == Grain::Axis(axis) { quant.scales.len() } else { 1 })
    };
    quant.verify(&dims.iter().enumerate().map(assumed).collect::<Vec<_>>()).map_err(Error::input)?;
    Ok(Some(TensorType::new(quant.storage.elem, dims.iter().copied()).with_quant(quant)))
}

fn parse(text: &str) -> Option<Quant> {
    let text = text.strip_prefix("!quant.uniform<")?.strip_suffix('>')?.replace(' ', "");
    let (stored, rest) = text.split_once(":f32")?;
    let (name, range) = stored.split_once('<').unwrap_or((stored, ""));
    let mut storage = storage(name)?;
    if let Some((min, max)) = range.trim_end_matches('>').split_once(':') {
        let (min, max) = (min.parse().ok()?, max.parse().ok()?);
        storage = (storage.min <= min && min < max && max <= storage.max).then_some(Storage {
            min,
            max,
            ..storage
        })?;
    }
    let (grain, parameters) = if let Some(rest) = rest.strip_prefix(":{") {
        let (blocks, parameters) = rest.split_once("},")?;
        let block = |pair: &str| {
            let (axis, size) = pair.split_once(':')?;
            axis.parse().ok().zip(size.parse().ok().filter(|&size| size > 0))
        };
        let mut blocks: Vec<_> = blocks.split_terminator(',').map(block).collect::<Option<_>>()?;
        blocks.sort_unstable();
        (Grain::Blocks(blocks), parameters)
    } else if let Some(rest) = rest.strip_prefix(':') {
        let (axis, parameters) = rest.split_once(',')?;
        (Grain::Axis(axis.parse().ok()?), parameters)
    } else {
        (Grain::Tensor, rest.strip_prefix(',')?)
    };
    let pair = |text: &str| {
        let text = text.trim_matches(['{', '}']);
        let (scale, zero_point) = text.split_once(':').unwrap_or((text, "0"));
        scale.parse::<f32>().ok().zip(zero_point.parse::<i64>().ok())
    };
    let (scales, zero_points): (Vec<_>, Vec<_>) = parameters.split(',').map(pair).collect::<Option<_>>()?;
    Some(Quant { storage, grain, scales: scales.into(), zero_points: zero_points.into() })
}

/// From a name such as `i4`, `u8` or `ui8`.
pub fn storage(name: &str) -> Option<Storage> {
    use Elem::*;
    let (sign, bits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let elems = match sign {
        "i" | "si" => [I8, I16, I32, I64],
        "u" | "ui" => [U8, U16, U32, U64],
        _ => return None,
    };
    let bits = bits.parse().ok().filter(|&bits| bits > 1)?;
    elems.into_iter().find(|elem| elem.bits() >= bits).map(|elem| Storage::narrowed(elem, bits))
}
