//! Grids for constants, and the recipes that round constants to them.

use crate::ranges;
use stepdown_eval::load;
use stepdown_ir::ops::{Binary, BinaryKind, Grid, GridKind};
use stepdown_ir::{Elem, Grain, Op, Quant, Recipe, Result, Storage, Tensor, Weight};
use stepdown_kernels::{dequantize, each_run, extremes, nearest, quantize, vectorized};

/// The weights in a block of 4-bit ones. XNNPACK takes multiples of this.
pub const BLOCK: usize = 32;

fn derived(op: impl Into<Op>, inputs: Vec<Weight>, elem: Elem) -> Weight {
    Weight::new(elem, inputs[0].shape().to_vec(), Recipe::Derived { op: op.into(), inputs })
}

/// The integers that store `weight` on `grid`.
pub fn stored(weight: &Weight, grid: &Quant) -> Weight {
    derived(Grid { kind: GridKind::Quantize, grid: grid.clone() }, vec![weight.clone()], grid.storage.elem)
}

/// `weight` in f16, unless that cannot hold it.
pub fn halved(weight: &Weight) -> Result<Option<Weight>> {
    let (low, high) = extremes(load(weight)?.data());
    // Numbers below 6e-5 lose bits, which matters only if there are no much greater ones.
    let fits = (1e-3..=65504.0).contains(&high.max(-low));
    Ok(fits.then(|| derived(stepdown_ir::ops::Convert, vec![weight.clone()], Elem::F16)))
}

/// `weight` times one of `factors` for each slice along `axis`.
pub fn scaled(weight: &Weight, axis: usize, factors: Vec<f32>) -> Weight {
    let mut shape = vec![1; weight.shape().len()];
    shape[axis] = factors.len();
    let factors = Weight::dense(Tensor::new(Elem::F32, shape, factors));
    derived(Binary { kind: BinaryKind::Multiply }, vec![weight.clone(), factors], Elem::F32)
}

fn symmetric(storage: Storage, grain: Grain, scales: Vec<f32>) -> Quant {
    Quant { storage, grain, zero_points: vec![0; scales.len()].into(), scales: scales.into() }
}

fn peaks(data: &Tensor, grain: &Grain) -> Vec<f32> {
    let count = if let Grain::Axis(axis) = grain { data.shape()[*axis] } else { 1 };
    let mut peaks = vec![0f32; count];
    each_run(grain, data.shape(), |run, index| {
        let (low, high) = extremes(&data.data()[run]);
        peaks[index] = peaks[index].max(high).max(-low);
    });
    peaks
}

/// Symmetric, in 8 bits. None if a weight is infinite.
pub fn in_bytes(data: &Tensor, grain: Grain) -> Option<Quant> {
    let peaks = peaks(data, &grain);
    let greatest = peaks.iter().copied().fold(0.0, f32::max);
    // Kernels take no scale of zero, and no scales that are too far apart.
    let least = if greatest > 1e-25 { greatest * 1e-6 } else { 1e-3 };
    let scales = peaks.iter().map(|peak| peak.max(least) / 127.0).collect();
    (greatest < 1e30).then(|| symmetric(Storage::of(Elem::I8).symmetric(), grain, scales))
}

/// For a matrix whose rows are whole blocks: 4 bits, and for each block the scale that errs least.
pub fn in_nibbles(data: &Tensor) -> Option<Quant> {
    const SHARES: [f32; 8] = [1.0, 0.96, 0.92, 0.88, 0.84, 0.8, 0.76, 1.06];
    let best = |block: &[f32; BLOCK]| {
        let (low, high) = extremes(block);
        // The file holds scales in f16, and XNNPACK in bf16. These are exact in both.
        let exact = |scale: f32| f32::from_bits((scale.max(6.2e-5).to_bits() + 0x8000) & !0xFFFF);
        let scales = SHARES.map(|share| exact((high / 7.0).max(low / -8.0) * share));
        let (inverses, mut errors) = (scales.map(f32::recip), [0f32; SHARES.len()]);
        for value in block {
            for ((error, scale), inverse) in errors.iter_mut().zip(scales).zip(inverses) {
                let off = value - nearest((value * inverse).clamp(-8.0, 7.0)) * scale;
                *error += off * off;
            }
        }
        (0..SHARES.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b])).map_or(1.0, |index| scales[index])
    };
    let blocks = data.data::<f32>().as_chunks::<BLOCK>().0;
    let scales: Vec<f32> = vectorized(
        #[inline(always)]
        || blocks.iter().map(best).collect(),
    );
    let fits = (1e-3..6e4).contains(&extremes(&scales).1);
    fits.then(|| symmetric(Storage::narrowed(Elem::I8, 4), Grain::Blocks(vec![(0, 1), (1, BLOCK)]), scales))
}

/// The bias of a layer whose sums have these scales, in the type that goes with its activations.
pub fn bias_grid(input: &Quant, weights: &Quant) -> Quant {
    let storage = Storage::of(if input.storage.elem == Elem::I16 { Elem::I64 } else { Elem::I32 });
    let grain = if weights.grain == Grain::Tensor { Grain::Tensor } else { Grain::Axis(0) };
    symmetric(storage, grain, weights.scales.iter().map(|scale| scale * input.scales[0]).collect())
}

/// `grid`, coarser for any channel whose bias would overflow the sum.
pub fn with_room_for(grid: &Quant, bias: &[f32], input: &Quant) -> Quant {
    let least = |bias: f32| bias.abs() / input.scales[0] / (1u32 << 29) as f32;
    let scales = grid.scales.iter().zip(bias).map(|(scale, &bias)| scale.max(least(bias)));
    Quant { scales: scales.collect(), ..grid.clone() }
}

/// What rounding the weights adds to each channel of the result, for an input with these means. The
/// weights' last axis is that of the input's channels.
pub fn drift(data: &Tensor, grid: &Quant, means: &[f32]) -> Vec<f32> {
    let rounded = dequantize(quantize(data.clone().into(), grid), grid).dense();
    let (exact, rounded, mut drifts) =
        (data.data::<f32>(), rounded.data::<f32>(), vec![0.0; grid.scales.len()]);
    each_run(&grid.grain, data.shape(), |run, channel| {
        let means = means.iter().cycle().skip(run.start % means.len());
        let errors = rounded[run.clone()].iter().zip(&exact[run]).map(|(rounded, exact)| rounded - exact);
        drifts[channel] += errors.zip(means).map(|(error, mean)| error * mean).sum::<f32>();
    });
    drifts
}

/// The grid that `weight` was on in the source, before whatever has been folded into it since.
pub fn source_grid(weight: &Weight) -> Option<&Quant> {
    match weight.recipe() {
        Recipe::Derived { op: Op::Grid(op), .. } => Some(&op.grid),
        Recipe::Derived { inputs, .. } => inputs.iter().find_map(source_grid),
        _ => None,
    }
}

fn lies_on(data: &Tensor, grid: &Quant) -> bool {
    let mut holds = grid.verify(data.shape()).is_ok();
    let values = data.data::<f32>();
    each_run(&grid.grain, data.shape(), |run, index| {
        holds = holds && {
            let (zero, storage) = (grid.zero_points[index], grid.storage);
            are_steps(
                &values[run],
                grid.scales[index],
                (storage.min - zero) as f32,
                (storage.max - zero) as f32,
            )
        };
    });
    holds
}

fn are_steps(values: &[f32], scale: f32, low: f32, high: f32) -> bool {
    values.iter().all(|value| (value / scale - nearest((value / scale).clamp(low, high))).abs() < 1e-3)
}

/// A grid of `elem` that holds a weight which arrived quantized exactly: its own, if that still fits.
/// It has one scale, or one for each slice along `axis`.
pub fn recovered(weight: &Weight, axis: Option<usize>, elem: Elem) -> Result<Option<Quant>> {
    let Some(source) = source_grid(weight) else {
        let number = weight.as_splat().map(|value| value.to_f64() as f32).filter(|number| number.is_finite());
        return Ok(number.filter(|_| axis.is_none()).map(|number| ranges::grid((number, number), elem)));
    };
    let data = load(weight)?;
    let grain = axis.filter(|_| source.scales.len() > 1).map_or(Grain::Tensor, Grain::Axis);
    let shift = Storage::of(elem).min - Storage::of(source.storage.elem).min;
    let zero_points = source.zero_points.iter().map(|zero| zero + if elem == Elem::I16 { 0 } else { shift });
    let own = Quant {
        storage: Storage::of(elem),
        grain,
        scales: source.scales.clone(),
        zero_points: zero_points.collect(),
    };
    let has_zeros = own.zero_points.iter().all(|zero| (own.storage.min..=own.storage.max).contains(zero));
    if has_zeros && lies_on(&data, &own) {
        return Ok(Some(own));
    }
    // A factor was folded in, or layers were merged. The greatest weight is a whole number of steps.
    let grain = axis.map_or(Grain::Tensor, Grain::Axis);
    let peaks = peaks(&data, &grain);
    let mut slices = vec![Vec::new(); peaks.len()];
    each_run(&grain, data.shape(), |run, index| slices[index].extend_from_slice(&data.data::<f32>()[run]));
    let scale = |(values, &peak): (&Vec<f32>, &f32)| {
        let mut tried =
            (1..=128).rev().map(|steps| if peak > 0.0 { peak / steps as f32 } else { source.scales[0] });
        tried.find(|&scale| are_steps(values, scale, -128.0, 127.0))
    };
    let scales: Option<Vec<f32>> = slices.iter().zip(&peaks).map(scale).collect();
    Ok(scales.filter(|_| elem != Elem::U8).map(|scales| symmetric(Storage::of(elem), grain, scales)))
}
