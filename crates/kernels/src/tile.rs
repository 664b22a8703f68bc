//! The inner loops of a matrix product: a few rows by a few vectors, summed in registers.

use crate::product::Run;
use crate::simd::{limit, load, pair_products, store};
use rten_simd::ops::{BitOps, NumOps, ToFloat};
use rten_simd::{Isa, Simd};
use std::ops::Range;

/// The columns of each tile, and the vectors that they take. A narrow last panel takes a narrower tile.
#[inline(always)]
pub(crate) fn strips<const VECTORS: usize>(
    columns: Range<usize>,
    lanes: usize,
) -> impl Iterator<Item = (Range<usize>, usize)> {
    columns.clone().step_by(VECTORS * lanes).map(move |at| {
        let strip = at..columns.end.min(at + VECTORS * lanes);
        let vectors = strip.len().div_ceil(lanes);
        (strip, if vectors <= 2 { vectors } else { VECTORS })
    })
}

/// What a tile's sums are added to.
pub(crate) enum Start<'a> {
    Bias(Option<&'a [f32]>),
    Result,
}

/// A packed block of the right matrix, and what it is multiplied with.
pub(crate) struct Block<'a> {
    /// Every run of every row must lie inside it.
    pub lhs: &'a [f32],
    pub runs: &'a [Run],
    /// The length of the runs together.
    pub depth: usize,
    pub panels: &'a [f32],
    /// The length of a row of the result, and the part of it that this block covers.
    pub total: usize,
    pub columns: Range<usize>,
    pub start: Start<'a>,
    pub limits: Option<(f32, f32)>,
}

impl Block<'_> {
    /// Computes the block's part of `result`, which holds at most `ROWS` rows. A browser optimizes a function
    /// only between its calls, so there this one must be called often.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn band<I: Isa, const ROWS: usize, const VECTORS: usize, const PAIRED: bool>(
        &self,
        isa: I,
        rows: [usize; ROWS],
        result: &mut [f32],
    ) {
        let lanes = isa.f32().len();
        for (columns, vectors) in strips::<VECTORS>(self.columns.clone(), lanes) {
            let first = (columns.start - self.columns.start) * self.depth;
            let panel = &self.panels[first..][..self.depth * vectors * lanes];
            match vectors {
                1 => self.keep(isa, sums::<I, ROWS, 1, PAIRED>(isa, self, &rows, panel), columns, result),
                2 => self.keep(isa, sums::<I, ROWS, 2, PAIRED>(isa, self, &rows, panel), columns, result),
                _ => {
                    self.keep(isa, sums::<I, ROWS, VECTORS, PAIRED>(isa, self, &rows, panel), columns, result)
                }
            }
        }
    }

    #[inline(always)]
    fn keep<I: Isa, const ROWS: usize, const VECTORS: usize>(
        &self,
        isa: I,
        sums: [[I::F32; VECTORS]; ROWS],
        columns: Range<usize>,
        result: &mut [f32],
    ) {
        let (ops, width) = (isa.f32(), VECTORS * isa.f32().len());
        if columns.len() < width || result.len() < ROWS * self.total {
            return self.keep_part(isa, sums.as_flattened(), VECTORS, columns, result);
        }
        let bias = match self.start {
            Start::Bias(Some(bias)) => ops.load_many::<VECTORS>(&bias[columns.start..]),
            _ => [ops.zero(); VECTORS],
        };
        for (row, sums) in sums.into_iter().enumerate() {
            let line = &mut result[row * self.total + columns.start..][..width];
            let before = if let Start::Result = self.start { ops.load_many::<VECTORS>(line) } else { bias };
            for (vector, sum) in sums.into_iter().enumerate() {
                let sum = limit(isa, ops.add(sum, before[vector]), self.limits);
                ops.store(sum, &mut line[vector * ops.len()..]);
            }
        }
    }

    /// For a tile that reaches past the result.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn keep_part<I: Isa>(
        &self,
        isa: I,
        sums: &[I::F32],
        vectors: usize,
        columns: Range<usize>,
        result: &mut [f32],
    ) {
        let ops = isa.f32();
        for (line, sums) in result.chunks_mut(self.total).zip(sums.chunks(vectors)) {
            for (at, &sum) in columns.clone().step_by(ops.len()).zip(sums) {
                let part = &mut line[at..columns.end];
                let before = match self.start {
                    Start::Bias(None) => ops.zero(),
                    Start::Bias(Some(bias)) => load(isa, &bias[at..]),
                    Start::Result => load(isa, part),
                };
                store(isa, limit(isa, ops.add(sum, before), self.limits), part);
            }
        }
    }
}

/// `panel` has `VECTORS` vectors for each element of the block's runs.
#[inline(always)]
#[allow(unsafe_code, reason = "bounds checks would take as long as the arithmetic")]
fn sums<I: Isa, const ROWS: usize, const VECTORS: usize, const PAIRED: bool>(
    isa: I,
    block: &Block,
    rows: &[usize; ROWS],
    panel: &[f32],
) -> [[I::F32; VECTORS]; ROWS] {
    let (ops, integers) = (isa.f32(), isa.i32());
    let mut sums = [[ops.zero(); VECTORS]; ROWS];
    let mut right = panel.as_ptr();
    for run in block.runs {
        for k in run.offset..run.offset + run.length {
            // SAFETY: `band` cut the panel to this length, and the maker of the block asserted that every run
            // of every row lies inside `lhs`.
            unsafe {
                let mut b = [ops.zero(); VECTORS];
                for (vector, b) in b.iter_mut().enumerate() {
                    *b = ops.load_ptr(right.add(vector * ops.len()));
                }
                for (sums, &row) in sums.iter_mut().zip(rows) {
                    let a = ops.splat(*block.lhs.as_ptr().add(row).add(k));
                    for (sum, b) in sums.iter_mut().zip(b) {
                        *sum = match PAIRED {
                            true => I::F32::from_bits(
                                integers
                                    .add(I::I32::from_bits(sum.to_bits()), pair_products(isa, a, b))
                                    .to_bits(),
                            ),
                            false => ops.mul_add(a, b, *sum),
                        };
                    }
                }
                right = right.add(VECTORS * ops.len());
            }
        }
    }
    if PAIRED {
        for sum in sums.as_flattened_mut() {
            *sum = I::F32::from_bits(integers.to_float(I::I32::from_bits(sum.to_bits())).to_bits());
        }
    }
    sums
}
