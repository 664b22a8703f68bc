//! A zip archive of `.npy` files.

use super::npy;
use crate::archive::{Archive, zip_error};
use std::io::Write;
use std::sync::Arc;
use stepdown_ir::{Elem, Error, Result, Source, Tensor, Weight};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub fn read(source: Arc<dyn Source>) -> Result<Vec<(String, Weight)>> {
    let mut archive = Archive::open(source)?;
    let names = archive.names.clone();
    let array = |(index, file): (usize, &String)| {
        let foreign = || Error::input(format!("the archive holds `{file}`, which is no NumPy array"));
        Ok((file.strip_suffix(".npy").ok_or_else(foreign)?.to_owned(), npy::read(archive.file(index)?)?))
    };
    names.iter().enumerate().map(array).collect()
}

/// bf16 is written as f32, because NumPy cannot load it.
pub fn write_npz(arrays: &[(String, Tensor)], out: &mut dyn Write) -> Result<()> {
    let mut archive = ZipWriter::new_stream(out);
    for (name, tensor) in arrays {
        let widened = (tensor.elem() == Elem::BF16)
            .then(|| Tensor::from_scalars(Elem::F32, tensor.shape(), tensor.scalars()));
        let tensor = widened.as_ref().unwrap_or(tensor);
        let is_large = tensor.bytes().len() > i32::MAX as usize;
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(is_large);
        archive.start_file(format!("{name}.npy"), options).map_err(zip_error)?;
        archive.write_all(&npy::header(tensor))?;
        archive.write_all(tensor.bytes())?;
    }
    Ok(archive.finish().map_err(zip_error)?.flush()?)
}
