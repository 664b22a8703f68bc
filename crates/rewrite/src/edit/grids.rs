//! Rounding to the grid of a quantized type, and back, on plain tensors.

use super::{Edit, Val};
use stepdown_ir::ops::{Grid, GridKind};
use stepdown_ir::{Elem, Error, Grain, Quant, Recipe, Tensor, Weight};

impl<'e> Val<'e> {
    /// The plain integers that store a float.
    pub fn quantize(self, grid: Quant) -> Val<'e> {
        self.convert(Elem::F32).on_grid(Grid { kind: GridKind::Quantize, grid })
    }

    /// The f32 that plain integers stand for.
    pub fn dequantize(self, grid: Quant) -> Val<'e> {
        self.on_grid(Grid { kind: GridKind::Dequantize, grid })
    }

    /// A float rounded to `grid`. Ops between such values become integer operators in the end.
    pub fn fake_quantize(self, grid: Quant) -> Val<'e> {
        self.convert(Elem::F32).on_grid(Grid { kind: GridKind::FakeQuantize, grid }).convert(self.elem())
    }

    /// Its sizes. A symbolic one is 1, unless the scales of `grid` tell it.
    fn shape_under(self, grid: &Quant) -> Vec<usize> {
        let guess = |axis| if grid.grain == Grain::Axis(axis) { grid.scales.len() } else { 1 };
        self.dims().iter().enumerate().map(|(axis, dim)| dim.size().unwrap_or(guess(axis))).collect()
    }

    fn on_grid(self, op: Grid) -> Val<'e> {
        let shape = self.shape_under(&op.grid);
        if let Err(problem) = op.grid.verify(&shape) {
            self.edit.fail(Error::input(problem));
            return self.convert(op.result_elem());
        }
        match self.weight() {
            // It stays a recipe however small it is, which is how the last stage knows a quantized weight.
            Some(weight) => {
                let elem = op.result_elem();
                let recipe = Recipe::Derived { op: op.into(), inputs: vec![weight] };
                self.edit.constant(Weight::new(elem, shape, recipe))
            }
            None if op.grid.uniform().is_some() => {
                let grid = Quant { grain: Grain::Tensor, ..op.grid };
                self.edit.add(Grid { kind: op.kind, grid }, &[self])
            }
            None => self.on_grid_by_arithmetic(&op),
        }
    }

    /// `op` as its definition says.
    pub fn on_grid_by_arithmetic(self, op: &Grid) -> Val<'e> {
        let Quant { storage, scales, zero_points, .. } = &op.grid;
        let zeros = zero_points.iter().map(|&zero| zero as f32).collect();
        let [scale, zero] = [scales.to_vec(), zeros].map(|values| self.edit.spread(&op.grid, values, self));
        // The greatest i32 is no f32, and the next f32 would overflow.
        let greatest = if storage.max as f32 as i64 > storage.max {
            (storage.max as f32).next_down()
        } else {
            storage.max as f32
        };
        let steps = match op.kind {
            GridKind::Dequantize => self.convert(Elem::F32),
            _ => ((self / scale).round() + zero).max(storage.min as f64).min(f64::from(greatest)),
        };
        if op.kind == GridKind::Quantize { steps.convert(storage.elem) } else { (steps - zero) * scale }
    }
}

impl<'e> Edit<'e> {
    /// One of `values` for each scale of `grid`, in a shape that broadcasts to `like`.
    fn spread(&'e self, grid: &Quant, values: Vec<f32>, like: Val<'e>) -> Val<'e> {
        let shape = like.shape_under(grid);
        let table = self.tensor(Tensor::new(Elem::F32, grid.grid(&shape), values));
        let Grain::Blocks(blocks) = &grid.grain else { return table };
        blocks.iter().filter(|block| block.1 > 1).fold(table, |table, &(axis, size)| {
            table.gather(axis, self.iota(like.dim(axis), 0, 1) / size as i64)
        })
    }
}
