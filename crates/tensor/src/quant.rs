//! What the integers of a quantized tensor stand for: `real = scale × (stored − zero point)`.

use crate::Elem;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Which elements share a scale.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Grain {
    Tensor,
    /// Each slice along this axis has its own.
    Axis(usize),
    /// Each block has its own, in row-major order. A block is as long as the tensor on an axis not listed.
    /// The pairs are (axis, block size), by axis.
    Blocks(Vec<(usize, usize)>),
}

/// The integers that a quantized tensor may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Storage {
    /// The type in memory. Values of fewer than 8 bits take a byte each there.
    pub elem: Elem,
    pub bits: u32,
    pub min: i64,
    pub max: i64,
}

/// Cloning is cheap, and equality is by bits.
#[derive(Clone, Debug)]
pub struct Quant {
    pub storage: Storage,
    pub grain: Grain,
    pub scales: Arc<[f32]>,
    /// One for each scale.
    pub zero_points: Arc<[i64]>,
}

impl Storage {
    /// Every value of an integer type.
    pub fn of(elem: Elem) -> Storage {
        Storage::narrowed(elem, elem.bits())
    }

    /// Every value that `bits` of an integer type hold.
    pub fn narrowed(elem: Elem, bits: u32) -> Storage {
        let half = 1i64 << (bits.clamp(1, 63) - 1);
        let (min, max) = if elem.is_signed() { (-half, half - 1) } else { (0, half - 1 + half) };
        Storage { elem, bits, min, max }
    }

    /// Without its least value, as weights are stored.
    pub fn symmetric(self) -> Storage {
        Storage { min: -self.max, ..self }
    }
}

impl Quant {
    pub fn per_tensor(storage: Storage, scale: f32, zero_point: i64) -> Quant {
        Quant { storage, grain: Grain::Tensor, scales: [scale].into(), zero_points: [zero_point].into() }
    }

    /// The scale and zero point, if the whole tensor has one of each.
    pub fn uniform(&self) -> Option<(f32, i64)> {
        (self.scales.len() == 1).then(|| (self.scales[0], self.zero_points[0]))
    }

    /// How many scales lie along each axis of a tensor of this shape.
    pub fn grid(&self, shape: &[usize]) -> Vec<usize> {
        let along = |(axis, &size): (usize, &usize)| match &self.grain {
            Grain::Axis(own) if *own == axis => size,
            Grain::Blocks(blocks) => {
                blocks.iter().find(|block| block.0 == axis).map_or(1, |block| size.div_ceil(block.1.max(1)))
            }
            _ => 1,
        };
        shape.iter().enumerate().map(along).collect()
    }

    /// Some shape that has as many scales, for writing the parameters as a type.
    pub fn least_shape(&self) -> Vec<usize> {
        let blocks = match &self.grain {
            Grain::Tensor => &[][..],
            Grain::Axis(axis) => &[(*axis, 1)],
            Grain::Blocks(blocks) => blocks,
        };
        let mut shape = vec![1; blocks.iter().map(|block| block.0 + 1).max().unwrap_or(0)];
        blocks.iter().take(1).for_each(|&(axis, size)| shape[axis] = size * self.scales.len());
        shape
    }

    /// Why these parameters cannot describe a tensor of this shape. Any size stands in for a symbolic one.
    pub fn verify(&self, shape: &[usize]) -> Result<(), String> {
        let needed = crate::element_count(&self.grid(shape)).unwrap_or(usize::MAX);
        let last_axis = match &self.grain {
            Grain::Tensor => None,
            Grain::Axis(axis) => Some(*axis),
            Grain::Blocks(blocks) => blocks.iter().map(|block| block.0).max(),
        };
        if let Some(axis) = last_axis.filter(|&axis| axis >= shape.len()) {
            return Err(format!("a tensor of rank {} is quantized along axis {axis}", shape.len()));
        }
        if (self.scales.len(), self.zero_points.len()) != (needed, needed) {
            let (scales, zero_points) = (self.scales.len(), self.zero_points.len());
            return Err(format!(
                "a tensor needs {needed} scales and zero points, not {scales} and {zero_points}"
            ));
        }
        Ok(())
    }
}

impl PartialEq for Quant {
    fn eq(&self, other: &Quant) -> bool {
        let bits = |quant| bytemuck::cast_slice::<f32, u32>(quant);
        (self.storage, &self.grain) == (other.storage, &other.grain)
            && self.zero_points == other.zero_points
            && (Arc::ptr_eq(&self.scales, &other.scales) || bits(&self.scales) == bits(&other.scales))
    }
}

impl Eq for Quant {}

impl Hash for Quant {
    /// The first scale tells parameters apart well enough, and there may be millions.
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.storage, self.scales.len(), self.scales.first().map(|scale| scale.to_bits())).hash(state);
    }
}

/// MLIR's spelling, as in `!quant.uniform<i8<-127:127>:f32:0, {1e-1,2e-1:3}>`. The alternate form, `{:#}`,
/// counts the scales instead of listing them.
impl fmt::Display for Quant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Storage { elem, bits, min, max } = self.storage;
        write!(f, "!quant.uniform<{}{bits}", if elem.is_signed() { "i" } else { "u" })?;
        if self.storage != Storage::narrowed(elem, bits) {
            write!(f, "<{min}:{max}>")?;
        }
        match &self.grain {
            Grain::Tensor => f.write_str(":f32, ")?,
            Grain::Axis(axis) => write!(f, ":f32:{axis}, {{")?,
            Grain::Blocks(blocks) => {
                let blocks: Vec<String> =
                    blocks.iter().map(|(axis, size)| format!("{axis}:{size}")).collect();
                write!(f, ":f32:{{{}}}, {{", blocks.join(", "))?;
            }
        }
        if f.alternate() && self.scales.len() > 1 {
            write!(f, "{} scales", self.scales.len())?;
        } else {
            for (index, (scale, &zero_point)) in self.scales.iter().zip(&*self.zero_points).enumerate() {
                let digits = format!("{scale:e}");
                // MLIR takes a number without a point for an integer.
                let digits = if digits.contains('.') { digits } else { digits.replace('e', ".0e") };
                write!(f, "{}{digits}", if index > 0 { "," } else { "" })?;
                if zero_point != 0 {
                    write!(f, ":{zero_point}")?;
                }
            }
        }
        f.write_str(if self.grain == Grain::Tensor { ">" } else { "}>" })
    }
}
