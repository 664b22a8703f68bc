//! Named arrays: `.npz`, `.npy` and safetensors files. Data that is stored plainly stays in the file.

mod npy;
mod npz;
mod safetensors;

pub use npz::write_npz;
pub use safetensors::is_safetensors;

use std::sync::Arc;
use stepdown_ir::ops::Convert;
use stepdown_ir::{
    Elem, Error, MAX_ELEMENTS, MAX_RANK, Recipe, Result, Scalar, Source, Tensor, TensorType, Weight,
};

/// In the order of the file. The one array of an `.npy` is called `input_0`.
#[derive(Clone, Default)]
pub struct Arrays(pub Vec<(String, Weight)>);

impl Arrays {
    pub fn read(source: Arc<dyn Source>) -> Result<Arrays> {
        let start = source.first(16)?;
        let arrays = match () {
            _ if crate::archive::is_zip(&start) => npz::read(source)?,
            _ if start.starts_with(npy::MAGIC) => {
                vec![("input_0".into(), npy::read(source)?)]
            }
            _ if is_safetensors(&start) => safetensors::read(source)?,
            _ => {
                return Err(Error::input("it is not an .npz, .npy or safetensors file")
                    .help("save arrays with `numpy.savez`"));
            }
        };
        Ok(Arrays(arrays))
    }

    pub fn get(&self, name: &str) -> Option<&Weight> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, array)| array)
    }
}

/// The array that fills `bytes` of `source`.
fn stored(
    elem: Elem,
    shape: Vec<usize>,
    source: Arc<dyn Source>,
    bytes: std::ops::Range<u64>,
) -> Result<Weight> {
    let spanned = shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size.max(1)));
    if shape.len() > MAX_RANK || spanned.is_none_or(|count| count > MAX_ELEMENTS as usize) {
        return Err(Error::input(format!(
            "an array passes the limit of {MAX_RANK} axes or {MAX_ELEMENTS} elements"
        )));
    }
    let size = bytes.end.min(source.size()).saturating_sub(bytes.start);
    let needed = shape.iter().product::<usize>() as u64 * elem.size() as u64;
    if needed > size {
        let ty = TensorType::fixed(elem, &shape);
        return Err(Error::input(format!("a {ty} array takes {needed} bytes, but has {size}")));
    }
    Weight::stored(elem, shape, source, bytes.start)
}

/// `array` with elements of type `elem`. Floats may be rounded; any other value must stay as it is.
pub fn fitted(array: &Weight, elem: Elem) -> Result<Weight> {
    if array.elem() == elem {
        return Ok(array.clone());
    }
    if elem.is_float() && array.elem() != Elem::C64 {
        let recipe = Recipe::Derived { op: Convert.into(), inputs: vec![array.clone()] };
        return Ok(Weight::new(elem, array.shape(), recipe));
    }
    let given = stepdown_eval::load(array)?;
    let cast = Tensor::from_scalars(elem, given.shape(), given.scalars());
    let is_kept = |a: Scalar, b: Scalar| match (a, b) {
        (Scalar::Int(a), Scalar::Int(b)) => a == b,
        (Scalar::Complex(_), _) => false,
        _ => elem == Elem::C64 || a.to_f64() == b.to_f64(),
    };
    let lost = given.scalars().zip(cast.scalars()).find(|&(a, b)| !is_kept(a, b));
    match lost {
        Some((value, _)) => Err(Error::input(format!("it holds {value}, which is no {elem}"))),
        None => Ok(Weight::dense(cast)),
    }
}
