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
    let vectors = size_of::<T>() == 4 && plane.rows >= 4 && plane.columns >= 4;
    for first_column in (0..plane.columns).step_by(BLOCK) {
        let columns = first_column..plane.columns.min(first_column + BLOCK);
        for first_row in (0..plane.rows).step_by(BLOCK) {
            let rows = first_row..plane.rows.min(first_row + BLOCK);
            if vectors {
                let (target, source) = (cast_slice_mut(target), cast_slice(source));
                // The last tile of an axis overlaps the one before it.
                for column in columns.clone().step_by(4).map(|column| column.min(plane.columns - 4)) {
                    for row in rows.clone().step_by(4).map(|row| row.min(plane.rows - 4)) {
                        transpose_tile(
                            target,
                            column * step + row,
                            step,
                            source,
                            plane.at(row, column),
                            plane.step,
                        );
                    }
                }
            } else {
                for column in columns.clone() {
                    let line = &mut target[column * step..][rows.clone()];
                    line.iter_mut()
                        .zip(rows.clone())
                        .for_each(|(to, row)| *to = source[plane.at(row, column)]);
                }
            }
        }
    }
}

/// Shuffles only, so the bits of any 32-bit type survive.
#[inline(always)]
fn transpose_tile(
    target: &mut [f32],
    to: usize,
    to_step: usize,
    source: &[f32],
    from: usize,
    from_step: isize,
) {
    let row = |index: isize| {
        let start = from.wrapping_add_signed(index * from_step);
        f32x4::from_array(source[start..start + 4].try_into().expect("four elements"))
    };
    for (index, column) in f32x4::transpose([row(0), row(1), row(2), row(3)]).into_iter().enumerate() {
        let start = to + index * to_step;
        target[start..start + 4].copy_from_slice(&column.to_array());
    }
}
