//! The quantization parameters of a tensor.

use super::{Reader, entry};
use crate::schema::{self, blockwise_quantization::*, quantization::*, tensor};
use stepdown_flat::Table;
use stepdown_ir::{Error, Grain, Quant, Result, Storage, Tensor};

impl Reader<'_> {
    /// `tensors` are those of its subgraph, among which are the scales of blocks.
    pub fn quant(&self, tensor: Table, storage: Storage, tensors: &[Table]) -> Result<Option<Quant>> {
        let Some(table) = tensor.table(tensor::QUANTIZATION)? else { return Ok(None) };
        let shape: Vec<usize> =
            tensor.values::<u32>(tensor::SHAPE)?.iter().map(|&size| size as usize).collect();
        let is_blockwise = table.scalar_or_zero::<u8>(DETAILS_TYPE)? == schema::BLOCKWISE;
        let (grain, scales, mut zero_points): (_, Vec<f32>, Vec<i64>) = match table.table(DETAILS)? {
            Some(details) if is_blockwise => {
                let scales =
                    self.parameters(entry(tensors, details.scalar_or_zero::<i32>(SCALES)?, "tensor")?)?;
                let zero_points = match details.scalar_or_zero::<i32>(ZERO_POINTS)? {
                    ..0 => Vec::new(),
                    index => {
                        let stored = self.parameters(entry(tensors, index, "tensor")?)?;
                        stored.scalars().map(|value| value.to_i128() as i64).collect()
                    }
                };
                let scales = scales.scalars().map(|value| value.to_f64() as f32).collect();
                (blocks(details, shape.len())?, scales, zero_points)
            }
            _ => {
                let scales = table.values(SCALE)?;
                let grain = match scales[..] {
                    // Some writers give sizes and indices a scale of 0.
                    [0.0] if storage.bits >= 32 => return Ok(None),
                    [] => return Ok(None),
                    [_] => Grain::Tensor,
                    // Old files give a bias the axis of its filter.
                    _ if shape.len() == 1 => Grain::Axis(0),
                    _ => Grain::Axis(table.scalar_or_zero::<u32>(QUANTIZED_DIMENSION)? as usize),
                };
                (grain, scales, table.values(ZERO_POINT)?)
            }
        };
        if zero_points.len() <= 1 {
            zero_points = vec![zero_points.pop().unwrap_or(0); scales.len()];
        }
        let quant = Quant { storage, grain, scales: scales.into(), zero_points: zero_points.into() };
        quant.verify(&shape).map_err(Error::input)?;
        Ok(Some(quant))
    }

    fn parameters(&self, tensor: Table) -> Result<Tensor> {
        let unfit = || Error::input("the scales or zero points of a tensor's blocks are not a constant");
        let ty = super::tensor::unquantized_type(tensor)?.ok_or_else(unfit)?;
        self.weight(&ty, self.data(tensor)?)?.ok_or_else(unfit)?.read()
    }
}

fn blocks(details: Table, rank: usize) -> Result<Grain> {
    let mut sizes = details.values::<u32>(BLOCK_SHAPE)?;
    if sizes.is_empty() {
        sizes = vec![1; rank.saturating_sub(1)];
        sizes.push(details.scalar_or_zero(BLOCK_SIZE)?);
    }
    Ok(Grain::Blocks(sizes.into_iter().map(|size| size as usize).enumerate().collect()))
}
