//! LiteRT's convolutions, pools and matrix products.

use super::{limits, no_kernel, numbers, same_elem, shape_of, with_optional};
use crate::datum::{Spec, array_type};
use stepdown_ir::ops::lite::{
    Activation, BatchMatmul, Conv2d, Conv3d, DepthwiseConv2d, FullyConnected, Padding, Pool2d, PoolKind,
    TransposeConv,
};
use stepdown_ir::{Elem, Error, MAX_ELEMENTS, Result, Tensor};
use stepdown_kernels::{self as kernels, Arith, Array, Finish, Kernels, Margin, Step};

/// One spatial axis of a window.
#[derive(Clone, Copy)]
struct Sweep {
    size: i64,
    stride: i64,
    dilation: i64,
}

impl Sweep {
    fn new(size: i64, stride: i64, dilation: i64) -> Result<Sweep> {
        let valid = [size, stride, dilation].iter().all(|n| (1..=MAX_ELEMENTS).contains(n));
        ensure!(valid, "window size {size}, stride {stride} and dilation {dilation} must be positive");
        Ok(Sweep { size, stride, dilation })
    }

    /// SAME gives one output per stride, and puts the odd element of padding at the end.
    fn margin(&self, padding: Padding, input: usize) -> Margin {
        let outputs = input.div_ceil(self.stride as usize) as i64;
        let needed = (outputs - 1) * self.stride + (self.size - 1) * self.dilation + 1;
        let total = if padding == Padding::Same { (needed - input as i64).max(0) } else { 0 };
        Margin { low: total / 2, high: total - total / 2, interior: 0 }
    }

    fn step(&self) -> Step {
        Step { stride: self.stride as usize, dilation: self.dilation as usize }
    }
}

fn check(operand: &Array, rank: usize) -> Result<()> {
    ensure!(operand.rank() == rank, "{} must have rank {rank}", array_type(operand));
    if operand.elem() == Elem::F32 { Ok(()) } else { Err(no_kernel(operand.elem())) }
}

fn padded(input: Array, padding: Padding, sweeps: &[Sweep], filler: f32) -> Result<Array> {
    let mut margins = vec![Margin::default(); input.rank()];
    for (axis, sweep) in (1..).zip(sweeps) {
        margins[axis] = sweep.margin(padding, input.shape()[axis]);
    }
    Spec::new(
        Elem::F32,
        margins.iter().zip(input.shape()).map(|(margin, &size)| margin.around(size)).collect(),
    )?;
    Ok(kernels::pad(input, filler.to_bits().into(), &margins, true))
}

/// Runs `kernel` with the bias and the activation of a layer that has `outputs` channels.
fn finished(
    bias: Option<Array>,
    outputs: usize,
    activation: Activation,
    kernel: impl FnOnce(Finish) -> Array,
) -> Result<Array> {
    let bias = bias.map(Array::dense);
    let fits = bias.as_ref().is_none_or(|bias| (bias.elem(), bias.len()) == (Elem::F32, outputs));
    ensure!(fits, "the bias must hold {outputs} elements of f32");
    Ok(kernel(Finish { bias: bias.as_ref().map(Tensor::data), limits: limits(activation) }))
}

struct Convolution {
    padding: Padding,
    strides: Vec<i64>,
    dilations: Vec<i64>,
    activation: Activation,
}

impl Convolution {
    /// `filter` is `[space.., inputs per group, outputs]`.
    fn run(&self, input: Array, filter: Array, bias: Option<Array>, mode: Kernels) -> Result<Array> {
        let rank = self.strides.len();
        let (channels, depth, outputs) =
            (input.shape()[rank + 1], filter.shape()[rank], filter.shape()[rank + 1]);
        let grouped =
            channels > 0 && channels.is_multiple_of(depth) && outputs.is_multiple_of(channels / depth);
        ensure!(grouped, "a filter from {depth} to {outputs} channels does not fit {}", array_type(&input));
        let sweep =
            |axis: usize| Sweep::new(filter.shape()[axis] as i64, self.strides[axis], self.dilations[axis]);
        let sweeps = (0..rank).map(sweep).collect::<Result<Vec<_>>>()?;
        let (input, steps) =
            (padded(input, self.padding, &sweeps, 0.0)?, sweeps.iter().map(Sweep::step).collect::<Vec<_>>());
        let positions = input.clone().windows(1, &filter.shape()[..rank], &steps);
        Spec::new(Elem::F32, [&positions.shape()[..=rank], &[outputs]].concat())?;
        finished(bias, outputs, self.activation, |finish| {
            kernels::convolve(input, filter, &steps, Elem::F32, finish, mode)
        })
    }
}

pub fn conv_2d(op: &Conv2d, [input, filter, bias]: [Array; 3], mode: Kernels) -> Result<Array> {
    check(&input, 4).and(check(&filter, 4))?;
    let convolution = Convolution {
        padding: op.padding,
        strides: vec![op.stride_h, op.stride_w],
        dilations: vec![op.dilation_h_factor, op.dilation_w_factor],
        activation: op.fused_activation_function,
    };
    convolution.run(input, filter.transposed(&[1, 2, 3, 0]), Some(bias), mode)
}

pub fn depthwise_conv_2d(
    op: &DepthwiseConv2d,
    [input, filter, bias]: [Array; 3],
    mode: Kernels,
) -> Result<Array> {
    check(&input, 4).and(check(&filter, 4))?;
    let outputs = (input.shape()[3] as i64).checked_mul(op.depth_multiplier);
    let fits = filter.shape()[0] == 1 && outputs == Some(filter.shape()[3] as i64);
    ensure!(
        fits,
        "{} is no filter for {} times {}",
        array_type(&filter),
        op.depth_multiplier,
        array_type(&input)
    );
    let convolution = Convolution {
        padding: op.padding,
        strides: vec![op.stride_h, op.stride_w],
        dilations: vec![op.dilation_h_factor, op.dilation_w_factor],
        activation: op.fused_activation_function,
    };
    convolution.run(input, filter.transposed(&[1, 2, 0, 3]), Some(bias), mode)
}

pub fn conv_3d(op: &Conv3d, operands: Vec<Array>, mode: Kernels) -> Result<Array> {
    let ([input, filter], bias) = with_optional(operands)?;
    check(&input, 5).and(check(&filter, 5))?;
    ensure!(input.shape()[4] == filter.shape()[3], "LiteRT has no groups in three dimensions");
    let convolution = Convolution {
        padding: op.padding,
        strides: vec![op.stride_d, op.stride_h, op.stride_w],
        dilations: vec![op.dilation_d_factor, op.dilation_h_factor, op.dilation_w_factor],
        activation: op.fused_activation_function,
    };
    convolution.run(input, filter, bias, mode)
}

/// Each input pixel adds a scaled copy of the filter to the output.
pub fn transpose_conv(op: &TransposeConv, operands: Vec<Array>, mode: Kernels) -> Result<Array> {
    let ([shape, filter, input], bias) = with_optional(operands)?;
    check(&input, 4).and(check(&filter, 4))?;
    let shape = shape_of(&numbers(&shape)?, Elem::F32)?;
    let ends = |shape: &[usize]| [shape[0], shape[3]];
    let fits = shape.len() == 4
        && ends(&shape) == [input.shape()[0], filter.shape()[0]]
        && input.shape()[3] == filter.shape()[3];
    ensure!(fits, "{} under {} cannot give shape {shape:?}", array_type(&input), array_type(&filter));
    let (mut canvas, mut corner, mut steps) = (shape.clone(), [0; 4], [1; 4]);
    for (axis, stride) in [(1, op.stride_h), (2, op.stride_w)] {
        let sweep = Sweep::new(filter.shape()[axis] as i64, stride, 1)?;
        let margin = sweep.margin(op.padding, shape[axis]);
        canvas[axis] = margin.around(shape[axis]);
        let positions = (canvas[axis] as i64 - sweep.size + stride) / stride;
        ensure!(
            positions == input.shape()[axis] as i64,
            "no convolution leads from shape {shape:?} to {}",
            array_type(&input)
        );
        (corner[axis], steps[axis]) = (margin.low as usize, stride as usize);
    }
    let mut total = Tensor::zeros(Elem::F32, Spec::new(Elem::F32, canvas)?.shape);
    let (input, [outputs, height, width, depth]) =
        (Array::from(input.dense()), [0, 1, 2, 3].map(|axis| filter.shape()[axis]));
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let tap = filter
            .clone()
            .block(&[0, y, x, 0], &[outputs, 1, 1, depth])
            .reshaped(&[outputs, depth])
            .transposed(&[1, 0]);
        let part = kernels::contract(input.clone(), tap, [0, 1], Elem::F32, Finish::default(), mode);
        kernels::accumulate(&mut total, &part, &[0, y, x, 0], &steps);
    }
    finished(bias, outputs, op.fused_activation_function, |finish| {
        finish.apply(Array::from(total).block(&corner, &shape))
    })
}

/// Padding takes no part: an average is of the real elements alone.
pub fn pool_2d(op: &Pool2d, [input]: [Array; 1]) -> Result<Array> {
    check(&input, 4)?;
    let sweeps =
        [Sweep::new(op.filter_height, op.stride_h, 1)?, Sweep::new(op.filter_width, op.stride_w, 1)?];
    let pool = |input: Array, arith: Arith, neutral: f32| {
        let (sizes, steps) = (sweeps.map(|sweep| sweep.size as usize), sweeps.map(|sweep| sweep.step()));
        let windows = padded(input, op.padding, &sweeps, neutral)?.windows(1, &sizes, &steps);
        Ok::<_, Error>(kernels::reduce(arith, windows, &[4, 5], f64::from(neutral).into()))
    };
    let result = match op.kind {
        PoolKind::Max => pool(input, Arith::Max, f32::NEG_INFINITY)?,
        PoolKind::Average => {
            let ones = Array::scalar(Elem::F32, 1.0.into()).broadcast_to(&[
                1,
                input.shape()[1],
                input.shape()[2],
                1,
            ]);
            kernels::arith(Arith::Div, pool(input, Arith::Add, 0.0)?, pool(ones, Arith::Add, 0.0)?)
        }
    };
    // XNNPACK leaves a pool that skips elements to the built-in kernel, which clamps infinities.
    let skips = sweeps.iter().any(|sweep| sweep.stride > sweep.size);
    let result = if skips { kernels::clamp(result, f32::MIN, f32::MAX) } else { result };
    Ok(Finish { bias: None, limits: limits(op.fused_activation_function) }.apply(result))
}

pub fn fully_connected(op: &FullyConnected, operands: Vec<Array>, mode: Kernels) -> Result<Array> {
    let ([mut input, weights], bias) = with_optional(operands)?;
    check(&weights, 2).and(same_elem(&[&input, &weights]))?;
    let (outputs, depth, count) = (weights.shape()[0], weights.shape()[1], input.count());
    let fits =
        if op.keep_num_dims { input.shape().last() == Some(&depth) } else { count.is_multiple_of(depth) };
    ensure!(depth > 0 && fits, "{} does not fit {}", array_type(&input), array_type(&weights));
    Spec::new(Elem::F32, vec![count / depth, outputs])?;
    if !op.keep_num_dims {
        input = input.reshaped(&[count / depth, depth]);
    }
    finished(bias, outputs, op.fused_activation_function, |finish| {
        kernels::contract(input, weights.transposed(&[1, 0]), [0, 1], Elem::F32, finish, mode)
    })
}

pub fn batch_matmul(
    op: &BatchMatmul,
    [lhs, rhs]: [Array; 2],
    declared: Elem,
    mode: Kernels,
) -> Result<Array> {
    let mismatch = Error::input(format!("{} cannot be multiplied by {}", array_type(&lhs), array_type(&rhs)));
    let elem = match (same_elem(&[&lhs, &rhs])?, declared) {
        (Elem::F32, _) => Elem::F32,
        (Elem::I8, Elem::I32) => declared,
        (elem, _) => return Err(no_kernel(elem)),
    };
    let outer = |side: &Array| side.rank().checked_sub(2).map(|rank| side.shape()[..rank].to_vec());
    let batch =
        outer(&lhs).zip(outer(&rhs)).and_then(|(left, right)| kernels::broadcast_shape([&left[..], &right]));
    let batch = batch.ok_or_else(|| mismatch.clone())?;
    let rank = batch.len();
    let matrices = |side: Array, adjoint: bool| {
        let shape = [&batch, &side.shape()[side.rank() - 2..]].concat();
        let last = if adjoint { [rank + 1, rank] } else { [rank, rank + 1] };
        side.broadcast_to(&shape).transposed(&(0..rank).chain(last).collect::<Vec<_>>())
    };
    let (lhs, rhs) = (matrices(lhs, op.adj_x), matrices(rhs, op.adj_y));
    if lhs.shape()[rank + 1] != rhs.shape()[rank] {
        return Err(mismatch);
    }
    Spec::new(elem, [&lhs.shape()[..=rank], &rhs.shape()[rank + 1..]].concat())?;
    Ok(kernels::contract(lhs, rhs, [rank, 1], elem, Finish::default(), mode))
}
