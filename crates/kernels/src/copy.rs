//! Copying between any two layouts, with a blocked vector kernel for transposes.

use crate::layout::{Layout, Walk};
use crate::{Array, by_width};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use stepdown_tensor::Tensor;
use wide::f32x4;

/// Writes `source` into the elements of `target` that `layout` names.
pub(crate) fn copy(target: &mut Tensor, layout: &Layout, source: &Array) {
    let walk = Walk::in_order([layout, &source.layout], layout.memory_order());
    by_width!(target.elem(), Word => copy_words::<Word>(target.data_mut(), source.buffer.data(), walk));
}

fn copy_words<T: Pod>(target: &mut [T], source: &[T], mut walk: Walk<2>) {
    let row = walk.pop();
    let along_source = walk.axes.iter().rposition(|axis| axis.steps[1] == 1);
    match (row.steps, along_source) {
        ([1, 1], _) => walk.starts().for_each(|[to, from]| {
            target[to..][..row.size].copy_from_slice(&source[from..][..row.size]);
        }),
        ([1, 0], _) => walk.starts().for_each(|[to, from]| target[to..][..row.size].fill(source[from])),
        ([1, step], Some(index)) => {
            let column = walk.axes.remove(index);
            for [to, from] in walk.starts() {
                let plane = Plane { start: from, step, rows: row.size, columns: column.size };
                transpose(&mut target[to..], column.steps[0] as usize, source, plane);
            }
        }
        _ => walk.starts().for_each(|start| {
            (0..row.size).map(|index| row.at(start, index)).for_each(|[to, from]| target[to] = source[from]);
        }),
    }
}

/// A matrix in a buffer, whose rows are contiguous and `step` apart.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    pub start: usize,
    pub step: isize,
    pub rows: usize,
    pub columns: usize,
}

impl Plane {
    #[inline(always)]
    fn at(&self, row: usize, column: usize) -> usize {
        self.start.wrapping_add_signed(row as isize * self.step) + column
    }
}

/// Writes column `i` of `plane` to `target[i * step..]`.
pub(crate) fn transpose<T: Pod>(target: &mut [T], step: usize, source: &[T], plane: Plane) {
    // Square blocks use whole cache lines on both sides, and few pages.
    const BLOCK: usize = 64;
    for first_column in (0..plane.columns).step_by(BLOCK) {
        for first_row in (0..plane.rows).step_by(BLOCK) {
            let (rows, columns) =
                (BLOCK.min(plane.rows - first_row), BLOCK.min(plane.columns - first_column));
            let block = Plane { start: plane.at(first_row, first_column), rows, columns, ..plane };
            let target = &mut target[first_column * step + first_row..];
            if size_of::<T>() == 4 && rows >= 4 && columns >= 4 {
                transpose_words(cast_slice_mut(target), step, cast_slice(source), block);
                continue;
            }
            for column in 0..columns {
                let line = &mut target[column * step..][..rows];
                line.iter_mut().enumerate().for_each(|(row, to)| *to = source[block.at(row, column)]);
            }
        }
    }
}

/// In tiles of four by four, of which the last on each axis overlaps the one before. It only
/// shuffles, so the bits of any 32-bit type survive.
#[allow(unsafe_code, reason = "bounds checks would take as long as the shuffles")]
fn transpose_words(target: &mut [f32], step: usize, source: &[f32], plane: Plane) {
    let (last_row, last_column) = (plane.rows - 4, plane.columns - 4);
    let fits = |row: usize| source.get(plane.at(row, 0)..).is_some_and(|rest| rest.len() >= plane.columns);
    assert!(fits(0) && fits(plane.rows - 1) && (plane.columns - 1) * step + plane.rows <= target.len());
    for column in (0..plane.columns.div_ceil(4)).map(|tile| last_column.min(4 * tile)) {
        for row in (0..plane.rows.div_ceil(4)).map(|tile| last_row.min(4 * tile)) {
            // SAFETY: the first and last row of the source, and the last line of the target, were checked above.
            unsafe {
                let from = source.as_ptr().add(plane.at(row, column));
                let line = |index: isize| from.offset(index * plane.step).cast::<f32x4>().read_unaligned();
                let (lines, to) = (
                    f32x4::transpose([line(0), line(1), line(2), line(3)]),
                    target.as_mut_ptr().add(column * step + row),
                );
                lines
                    .into_iter()
                    .enumerate()
                    .for_each(|(index, line)| to.add(index * step).cast::<f32x4>().write_unaligned(line));
            }
        }
    }
}
