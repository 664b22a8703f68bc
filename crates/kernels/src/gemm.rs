//! The vector kernel for f32 matrix products.
//!
//! The right matrix is packed block by block into panels a few vectors wide. The left one is read in
//! place, a few rows at a time, so a convolution needs no copy of its windows.

use crate::Finish;
use crate::copy::{Plane, transpose};
use crate::panels::{LINE, Panels};
use crate::product::{Product, Run};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};
use std::ops::Range;

/// A packed block is at most 256 KiB, to stay in the second-level cache.
const DEPTH: usize = 256;
const WIDTH: usize = 256;
/// The most floats in a row of a tile.
const WIDEST: usize = 64;

/// Overwrites `result`.
pub(crate) fn gemm(product: &Product<f32>, finish: Finish, result: &mut [f32], panels: &mut Panels) {
    Gemm { product, finish, result, panels }.dispatch();
}

struct Gemm<'a> {
    product: &'a Product<'a, f32>,
    finish: Finish<'a>,
    result: &'a mut [f32],
    panels: &'a mut Panels,
}

impl SimdOp for Gemm<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        // The largest tiles that stay in registers.
        match isa.f32().len() {
            16 => self.run::<I, 6, 4>(isa),
            8 => self.run::<I, 6, 2>(isa),
            _ if cfg!(target_arch = "aarch64") => self.run::<I, 5, 4>(isa),
            _ => self.run::<I, 4, 2>(isa),
        }
    }
}

/// Splits `runs` into lists that together are at most `DEPTH` long.
fn blocks(runs: &[Run]) -> Vec<Vec<Run>> {
    let total: usize = runs.iter().map(|run| run.length).sum();
    let depth = total.div_ceil(total.div_ceil(DEPTH));
    let (mut blocks, mut room): (Vec<Vec<Run>>, _) = (Vec::new(), 0);
    for &(mut run) in runs {
        while run.length > 0 {
            if room == 0 {
                blocks.push(Vec::new());
                room = depth;
            }
            let length = run.length.min(room);
            blocks.last_mut().expect("one was pushed").push(Run { length, ..run });
            (run, room) = (Run { offset: run.offset + length, length: run.length - length }, room - length);
        }
    }
    blocks
}

/// Copies `rows` by `columns` of the right matrix into `panel`, whose rows are `width` long.
#[inline(always)]
fn pack(product: &Product<f32>, rows: Range<usize>, columns: Range<usize>, panel: &mut [f32], width: usize) {
    let [down, across] = product.steps;
    let start = rows.start * down + columns.start * across;
    if columns.len() < width {
        panel.fill(0.0);
    }
    if across != 1 {
        let plane = Plane { start, step: across as isize, rows: columns.len(), columns: rows.len() };
        return transpose(panel, width, product.rhs, plane);
    }
    for (index, line) in panel.chunks_exact_mut(width).enumerate() {
        let source = &product.rhs[start + index * down..][..columns.len()];
        if source.len() == width {
            let pairs = line.as_chunks_mut::<4>().0.iter_mut().zip(source.as_chunks::<4>().0);
            pairs.for_each(|(to, from)| *to = *from);
        } else {
            line[..source.len()].copy_from_slice(source);
        }
    }
}

impl Gemm<'_> {
    #[inline(always)]
    fn run<I: Isa, const ROWS: usize, const VECTORS: usize>(self, isa: I) {
        let Gemm { product, finish, result, panels } = self;
        let (lanes, total) = (isa.f32().len(), product.columns);
        let blocks = blocks(product.runs);
        let reach = product.runs.iter().map(|run| run.offset + run.length).max().unwrap_or(0);
        assert!(product.rows.iter().all(|row| row + reach <= product.lhs.len()));

        // A narrow last panel takes a narrower tile.
        let width_for = |columns: usize| match columns.div_ceil(lanes) {
            vectors @ (1 | 2) => vectors * lanes,
            _ => VECTORS * lanes,
        };
        for first in (0..total).step_by(WIDTH) {
            let end = total.min(first + WIDTH);
            let strips = || (first..end).step_by(VECTORS * lanes).map(|at| at..end.min(at + VECTORS * lanes));
            let mut done = 0;
            for (index, runs) in blocks.iter().enumerate() {
                let depth: usize = runs.iter().map(|run| run.length).sum();
                let (panels, is_packed) = panels.next(depth * (end - first).next_multiple_of(WIDEST));
                for columns in strips().filter(|_| !is_packed) {
                    let width = width_for(columns.len());
                    let panel = &mut panels[(columns.start - first) * depth..][..depth * width];
                    pack(product, done..done + depth, columns, panel, width);
                }
                let limits = finish.limits.filter(|_| index + 1 == blocks.len());
                for (rows, result) in product.rows.chunks(ROWS).zip(result.chunks_mut(ROWS * total)) {
                    // A short last tile repeats a row, and stores only its own.
                    let rows: [usize; ROWS] = std::array::from_fn(|row| rows[row.min(rows.len() - 1)]);
                    for columns in strips() {
                        let width = width_for(columns.len());
                        let panel = &panels[(columns.start - first) * depth..][..depth * width];
                        let start = if done == 0 { Start::Bias(finish.bias) } else { Start::Result };
                        let tile =
                            Tile { lhs: product.lhs, rows, runs, panel, total, columns, start, limits };
                        match width / lanes {
                            1 => tile.compute::<I, 1>(isa, result),
                            2 => tile.compute::<I, 2>(isa, result),
                            _ => tile.compute::<I, VECTORS>(isa, result),
                        }
                    }
                }
                done += depth;
            }
        }
    }
}

/// What a tile's sums are added to.
enum Start<'a> {
    Bias(Option<&'a [f32]>),
    Result,
}

struct Tile<'a, const ROWS: usize> {
    lhs: &'a [f32],
    rows: [usize; ROWS],
    runs: &'a [Run],
    panel: &'a [f32],
    /// The length of a row of the result, and the part of it that this tile covers.
    total: usize,
    columns: Range<usize>,
    start: Start<'a>,
    limits: Option<(f32, f32)>,
}

impl<const ROWS: usize> Tile<'_, ROWS> {
    #[inline(always)]
    #[allow(unsafe_code, reason = "bounds checks would take as long as the arithmetic")]
    fn sums<I: Isa, const VECTORS: usize>(&self, isa: I) -> [[I::F32; VECTORS]; ROWS] {
        let ops = isa.f32();
        let mut sums = [[ops.zero(); VECTORS]; ROWS];
        let mut right = self.panel.as_ptr();
        for run in self.runs {
            for k in run.offset..run.offset + run.length {
                // SAFETY: `run` cut the panel to VECTORS vectors for each element of the runs, and
                // asserted that every run of every row lies inside `lhs`.
                unsafe {
                    let mut b = [ops.zero(); VECTORS];
                    for (vector, b) in b.iter_mut().enumerate() {
                        *b = ops.load_ptr(right.add(vector * ops.len()));
                    }
                    for (sums, row) in sums.iter_mut().zip(self.rows) {
                        let a = ops.splat(*self.lhs.as_ptr().add(row).add(k));
                        for (sum, b) in sums.iter_mut().zip(b) {
                            *sum = ops.mul_add(a, b, *sum);
                        }
                    }
                    right = right.add(VECTORS * ops.len());
                }
            }
        }
        sums
    }

    /// A browser optimizes a function only between its calls, so there this one must be called often.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn compute<I: Isa, const VECTORS: usize>(&self, isa: I, result: &mut [f32]) {
        let (ops, sums) = (isa.f32(), self.sums::<I, VECTORS>(isa));
        for (row, sums) in sums.into_iter().enumerate() {
            let first = row * self.total;
            let Some(line) = result.get_mut(first + self.columns.start..first + self.columns.end) else {
                break;
            };
            for (vector, sum) in sums.into_iter().enumerate() {
                let Some(line) = line.get_mut(vector * ops.len()..) else { break };
                let sum = match self.start {
                    Start::Bias(None) => sum,
                    Start::Bias(Some(bias)) => {
                        ops.add(sum, load(isa, &bias[self.columns.start + vector * ops.len()..]))
                    }
                    Start::Result => ops.add(sum, load(isa, line)),
                };
                store(isa, limit(isa, sum, self.limits), line);
            }
        }
    }
}

/// Up to one vector of `values`.
#[inline(always)]
pub(crate) fn load<I: Isa>(isa: I, values: &[f32]) -> I::F32 {
    let ops = isa.f32();
    if values.len() >= ops.len() { ops.load(values) } else { ops.load_pad(values).0 }
}

/// Stores as much of `vector` as fits.
#[inline(always)]
pub(crate) fn store<I: Isa>(isa: I, vector: I::F32, values: &mut [f32]) {
    let ops = isa.f32();
    if values.len() >= ops.len() {
        ops.store(vector, values);
    } else {
        let mut whole = [0.0; LINE];
        ops.store(vector, &mut whole);
        values.copy_from_slice(&whole[..values.len()]);
    }
}

#[inline(always)]
pub(crate) fn limit<I: Isa>(isa: I, vector: I::F32, limits: Option<(f32, f32)>) -> I::F32 {
    let Some((low, high)) = limits else { return vector };
    let ops = isa.f32();
    let (low, high) = (ops.splat(low), ops.splat(high));
    let vector = ops.select(low, vector, ops.lt(vector, low));
    ops.select(high, vector, ops.gt(vector, high))
}
