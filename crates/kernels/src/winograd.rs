//! 3×3 convolutions by Winograd's F(2×2, 3×3): 16 multiplications for four outputs instead of 36.
//!
//! Larger tiles would save more, but round ten times worse, which would blunt the check.

use crate::gemm::gemm;
use crate::panels::Panels;
use crate::product::{Product, Run};
use crate::simd::{limit, load, store};
use crate::{Array, Finish};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use stepdown_tensor::{Elem, Tensor};

/// Tiles are transformed this many at a time, so that they stay in cache.
const BLOCK: usize = 200;

/// Whether the transforms cost less than they save, for `[batch, height, width, channels]` under `[3, 3, channels, outputs]`.
pub(crate) fn pays(input: &[usize], outputs: usize) -> bool {
    let tiles = input[0] * (input[1].saturating_sub(1) / 2) * (input[2].saturating_sub(1) / 2);
    // The wider the vectors, the less the products weigh against transforming the filter.
    input[3].min(outputs) >= 32 && tiles >= if cfg!(target_family = "wasm") { 16 } else { 36 }
}

/// None if a result is not finite: differences of infinities would be NaN where the plain sum is not.
pub(crate) fn convolve(input: &Tensor, filter: Array, finish: Finish, panels: &mut Panels) -> Option<Tensor> {
    let ([batch, height, width, _], outputs) = (shape_of(input), filter.shape()[3]);
    let mut result = Tensor::zeros(Elem::F32, [batch, height - 2, width - 2, outputs]);
    // The filter is transformed in the order in which it lies.
    let outputs_last = filter.layout.strides[3] == 1;
    let filter = if outputs_last { filter.dense() } else { filter.transposed(&[3, 0, 1, 2]).dense() };
    Winograd {
        input,
        filter: filter.data(),
        outputs_last,
        outputs,
        finish,
        panels,
        result: result.data_mut(),
    }
    .dispatch()
    .then_some(result)
}

fn shape_of(input: &Tensor) -> [usize; 4] {
    input.shape().try_into().expect("an image has four axes")
}

struct Winograd<'a> {
    input: &'a Tensor,
    filter: &'a [f32],
    outputs_last: bool,
    outputs: usize,
    finish: Finish<'a>,
    panels: &'a mut Panels,
    result: &'a mut [f32],
}

/// Applies `$transform` to the rows of a square of vectors, then to its columns. Gives the columns.
macro_rules! both_ways {
    ($transform:ident, $isa:expr, [$($row:expr),+], [$($column:literal),+]) => {{
        let rows = [$($transform($isa, $row)),+];
        [$($transform($isa, column(&rows, $column))),+]
    }};
}

#[inline(always)]
fn column<T: Copy, const ROWS: usize, const COLUMNS: usize>(
    rows: &[[T; COLUMNS]; ROWS],
    index: usize,
) -> [T; ROWS] {
    std::array::from_fn(|row| rows[row][index])
}

#[inline(always)]
fn spread_filter<I: Isa>(isa: I, [a, b, c]: [I::F32; 3]) -> [I::F32; 4] {
    let ops = isa.f32();
    let (ends, half) = (ops.add(a, c), ops.splat(0.5));
    [a, ops.mul(ops.add(ends, b), half), ops.mul(ops.sub(ends, b), half), c]
}

#[inline(always)]
fn spread_input<I: Isa>(isa: I, [a, b, c, d]: [I::F32; 4]) -> [I::F32; 4] {
    let ops = isa.f32();
    [ops.sub(a, c), ops.add(b, c), ops.sub(c, b), ops.sub(b, d)]
}

#[inline(always)]
fn gather_output<I: Isa>(isa: I, [a, b, c, d]: [I::F32; 4]) -> [I::F32; 2] {
    let ops = isa.f32();
    [ops.add(ops.add(a, b), c), ops.sub(ops.sub(b, c), d)]
}

#[inline(always)]
fn load_each<I: Isa, const N: usize>(
    isa: I,
    values: &[f32],
    first: usize,
    offsets: [usize; N],
) -> [I::F32; N] {
    let mut vectors = [isa.f32().zero(); N];
    for (vector, offset) in vectors.iter_mut().zip(offsets) {
        *vector = load(isa, &values[first + offset..]);
    }
    vectors
}

/// Stores the 16 points of a transformed tile, `length` apart, from `at`.
#[inline(always)]
fn store_points<I: Isa>(isa: I, points: [[I::F32; 4]; 4], target: &mut [f32], at: usize, length: usize) {
    for (index, &point) in points.as_flattened().iter().enumerate() {
        store(isa, point, &mut target[index * length + at..(index + 1) * length]);
    }
}

impl SimdOp for Winograd<'_> {
    /// Whether every sum was finite.
    type Output = bool;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> bool {
        let Winograd { input, filter, outputs_last, outputs, finish, panels, result } = self;
        let ([batch, height, width, channels], input) = (shape_of(input), input.data::<f32>());
        let (ops, lanes) = (isa.f32(), isa.f32().len());

        // `[channels, 16, outputs]` or `[outputs, 16, channels]`.
        let mut weights = vec![0.0; if panels.rewind() { 0 } else { 16 * channels * outputs }];
        let (length, line, tap) = if outputs_last {
            (outputs, outputs, channels * outputs)
        } else {
            (channels, 9 * channels, channels)
        };
        for (index, target) in weights.chunks_exact_mut(16 * length).enumerate() {
            for at in (0..length).step_by(lanes) {
                let (first, taps) = (index * line + at, [0, tap, 2 * tap]);
                let points = both_ways!(
                    spread_filter,
                    isa,
                    [
                        load_each(isa, filter, first, taps),
                        load_each(isa, filter, first + 3 * tap, taps),
                        load_each(isa, filter, first + 6 * tap, taps)
                    ],
                    [0, 1, 2, 3]
                );
                store_points(isa, points, target, at, length);
            }
        }

        let corners = |size: usize| (0..size - 2).step_by(2);
        let tiles: Vec<[usize; 3]> = (0..batch)
            .flat_map(|n| corners(height).flat_map(move |y| corners(width).map(move |x| [n, y, x])))
            .collect();
        let block = tiles.len().div_ceil(tiles.len().div_ceil(BLOCK));
        let (mut spread, mut sums) = (vec![0.0; block * 16 * channels], vec![0.0; 16 * block * outputs]);
        let rows: Vec<usize> = (0..block).map(|tile| tile * 16 * channels).collect();
        let mut poison = ops.zero();
        for tiles in tiles.chunks(block) {
            for (&[n, y, x], target) in tiles.iter().zip(spread.chunks_exact_mut(16 * channels)) {
                // Past the edge it repeats a pixel, which reaches only outputs that are not stored.
                let ys = [0, 1, 2, 3].map(|row| (n * height + (y + row).min(height - 1)) * width * channels);
                let xs = [0, 1, 2, 3].map(|column| (x + column).min(width - 1) * channels);
                for at in (0..channels).step_by(lanes) {
                    let points = both_ways!(
                        spread_input,
                        isa,
                        [
                            load_each(isa, input, ys[0] + at, xs),
                            load_each(isa, input, ys[1] + at, xs),
                            load_each(isa, input, ys[2] + at, xs),
                            load_each(isa, input, ys[3] + at, xs)
                        ],
                        [0, 1, 2, 3]
                    );
                    store_points(isa, points, target, at, channels);
                }
            }

            let plane = tiles.len() * outputs;
            panels.rewind();
            for (point, sums) in sums.chunks_exact_mut(plane).take(16).enumerate() {
                let product = Product {
                    lhs: &spread[point * channels..],
                    rows: &rows[..tiles.len()],
                    runs: &[Run { offset: 0, length: channels }],
                    rhs: weights.get(point * length..).unwrap_or_default(),
                    steps: if outputs_last { [16 * length, 1] } else { [1, 16 * length] },
                    columns: outputs,
                    is_paired: false,
                };
                gemm(&product, Finish::default(), sums, panels);
            }

            for (index, &[n, y, x]) in tiles.iter().enumerate() {
                for at in (0..outputs).step_by(lanes) {
                    // The points were stored by columns, so this gives the rows of the tile.
                    let (first, points) = (index * outputs + at, [0, plane, 2 * plane, 3 * plane]);
                    let square = both_ways!(
                        gather_output,
                        isa,
                        [
                            load_each(isa, &sums, first, points),
                            load_each(isa, &sums, first + 4 * plane, points),
                            load_each(isa, &sums, first + 8 * plane, points),
                            load_each(isa, &sums, first + 12 * plane, points)
                        ],
                        [0, 1]
                    );
                    let bias = if let Some(bias) = finish.bias { load(isa, &bias[at..]) } else { ops.zero() };
                    for (corner, &sum) in square.as_flattened().iter().enumerate() {
                        let (y, x) = (y + corner / 2, x + corner % 2);
                        if y < height - 2 && x < width - 2 {
                            poison = ops.mul_add(sum, ops.zero(), poison);
                            let pixel = ((n * (height - 2) + y) * (width - 2) + x) * outputs;
                            store(
                                isa,
                                limit(isa, ops.add(sum, bias), finish.limits),
                                &mut result[pixel + at..pixel + outputs],
                            );
                        }
                    }
                }
            }
        }
        ops.sum(poison) == 0.0
    }
}
