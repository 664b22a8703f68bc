//! The vector kernel for f32 matrix products.
//!
//! The right matrix is packed block by block into panels a few vectors wide. The left one is read in
//! place, a few rows at a time, so a convolution needs no copy of its windows.

use crate::Finish;
use crate::copy::{Plane, transpose};
use crate::panels::Panels;
use crate::product::{Product, Run};
use crate::tile::{Block, Start, strips};
use rten_simd::ops::BitOps;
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

        for first in (0..total).step_by(WIDTH) {
            let end = total.min(first + WIDTH);
            let mut done = 0;
            for (index, runs) in blocks.iter().enumerate() {
                let depth: usize = runs.iter().map(|run| run.length).sum();
                let (panels, is_packed) = panels.next(depth * (end - first).next_multiple_of(WIDEST));
                for (columns, vectors) in strips::<VECTORS>(first..end, lanes).filter(|_| !is_packed) {
                    let width = vectors * lanes;
                    let panel = &mut panels[(columns.start - first) * depth..][..depth * width];
                    pack(product, done..done + depth, columns, panel, width);
                }
                let block = Block {
                    lhs: product.lhs,
                    runs,
                    depth,
                    panels,
                    total,
                    columns: first..end,
                    start: if done == 0 { Start::Bias(finish.bias) } else { Start::Result },
                    limits: finish.limits.filter(|_| index + 1 == blocks.len()),
                };
                for (rows, result) in product.rows.chunks(ROWS).zip(result.chunks_mut(ROWS * total)) {
                    // A short last tile repeats a row, and stores only its own.
                    let rows: [usize; ROWS] = std::array::from_fn(|row| rows[row.min(rows.len() - 1)]);
                    match product.is_paired {
                        true => block.band::<I, ROWS, VECTORS, true>(isa, rows, result),
                        false => block.band::<I, ROWS, VECTORS, false>(isa, rows, result),
                    }
                }
                done += depth;
            }
        }
    }
}
