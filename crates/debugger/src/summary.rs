//! A tensor in a few thousand numbers.

use serde::Serialize;
use stepdown_eval::{Statistics, statistics};
use stepdown_ir::Tensor;
use stepdown_layout::short_type;

/// The heat map's greatest width and height.
const MAX_CELLS: usize = 96;
const FIRST: usize = 6;

#[derive(Debug, Serialize)]
pub struct Summary {
    #[serde(rename = "type")]
    pub ty: String,
    pub statistics: Statistics,
    pub first: Vec<f64>,
    pub map: Map,
}

/// Two axes of a tensor, at one index of the others. A cell holds the largest of the elements it covers.
#[derive(Debug, Serialize)]
pub struct Map {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<f64>,
    pub slices: usize,
    pub axes: String,
}

impl Summary {
    pub(crate) fn of(tensor: &Tensor, slice: usize) -> Summary {
        Summary {
            ty: short_type(&tensor.ty().into()),
            statistics: statistics(tensor),
            first: tensor.scalars().take(FIRST).map(|value| value.to_f64()).collect(),
            map: Map::of(tensor.shape(), &|index| tensor.get(index).to_f64(), slice),
        }
    }
}

impl Map {
    /// `element` takes a row-major index.
    fn of(shape: &[usize], element: &dyn Fn(usize) -> f64, slice: usize) -> Map {
        let axes: Vec<usize> = (0..shape.len()).filter(|&axis| shape[axis] > 1).collect();
        // Two neighbours of one size are most likely an image or an attention pattern.
        let square = axes.windows(2).rfind(|pair| shape[pair[0]] == shape[pair[1]] && shape[pair[0]] > 5);
        let plane = square.unwrap_or(&axes[axes.len().saturating_sub(2)..]);
        let size = |axis: Option<&usize>| axis.map_or(1, |&axis| shape[axis]);
        let (columns, rows) = (size(plane.last()), size(plane.first().filter(|_| plane.len() == 2)));
        let inner: usize = shape[plane.last().map_or(0, |axis| axis + 1)..].iter().product();
        let slices = shape.iter().product::<usize>() / (rows * columns);
        let (width, height) =
            if slices == 0 { (0, 0) } else { (columns.min(MAX_CELLS), rows.min(MAX_CELLS)) };
        let mut cells = vec![0.0f64; width * height];
        let slice = slice.min(slices.saturating_sub(1));
        for index in (0..rows * columns).filter(|_| slices > 0) {
            let value = element((slice / inner * rows * columns + index) * inner + slice % inner);
            let scale = |at: usize, to: usize, from: usize| (at as u64 * to as u64 / from as u64) as usize;
            let cell = &mut cells
                [scale(index / columns, height, rows) * width + scale(index % columns, width, columns)];
            if value.is_nan() || value.abs() > cell.abs() {
                *cell = value;
            }
        }
        let axes = match plane {
            [down, across] => format!("axes {down} and {across}"),
            _ => format!("axis {}", plane.first().unwrap_or(&0)),
        };
        Map { width, height, cells, slices, axes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_shows_one_channel_of_an_image() {
        let map = Map::of(&[1, 6, 6, 3], &|index| index as f64, 2);
        assert_eq!((map.width, map.height, map.slices), (6, 6, 3));
        assert_eq!(map.cells[..3], [2.0, 5.0, 8.0]);
    }

    #[test]
    fn a_large_map_keeps_its_peaks() {
        let map = Map::of(&[960, 192], &|index| if index == 193 { -7.0 } else { 1.0 }, 0);
        assert_eq!((map.width, map.height, map.cells[0], map.cells[1]), (96, 96, -7.0, 1.0));
    }

    #[test]
    fn an_empty_tensor_has_an_empty_map() {
        assert!(Map::of(&[4, 0], &|_| unreachable!(), 0).cells.is_empty());
    }
}
