//! A zip archive of `.npy` files.

use super::npy;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use stepdown_ir::{Elem, Error, Result, Source, Tensor, Weight};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// What the compressed arrays of one file may take in memory.
const MAX_INFLATED: u64 = 1 << 30;

struct Cursor<'s> {
    source: &'s dyn Source,
    position: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.size().saturating_sub(self.position).min(buffer.len() as u64);
        if length > 0 {
            self.source.read_at(self.position, &mut buffer[..length as usize])?;
        }
        self.position += length;
        Ok(length as usize)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.source.size().checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

fn zip_error(error: ZipError) -> Error {
    Error::input(error.to_string())
}

pub fn read(source: Arc<dyn Source>) -> Result<Vec<(String, Weight)>> {
    let cursor = BufReader::with_capacity(1 << 16, Cursor { source: &*source, position: 0 });
    let mut archive = ZipArchive::new(cursor).map_err(zip_error)?;
    let (count, mut inflated) = (archive.len(), 0u64);
    let entry = |index: usize| {
        let entry = archive.by_index(index).map_err(zip_error)?;
        let file = entry.name().map_err(zip_error)?;
        let Some(name) = file.strip_suffix(".npy").map(str::to_owned) else {
            return Err(Error::input(format!("the archive holds `{file}`, which is no NumPy array")));
        };
        let size = entry.size();
        if let (CompressionMethod::Stored, Some(start)) = (entry.compression(), entry.data_start()) {
            return Ok((name, npy::read(source.clone(), start..start.saturating_add(size))?));
        }
        inflated = inflated.saturating_add(size);
        if inflated > MAX_INFLATED {
            return Err(Error::input("its compressed arrays pass the limit of 1 GiB")
                .help("save them with `numpy.savez`, uncompressed"));
        }
        let mut bytes = Vec::new();
        // Reading on to the end is what verifies the checksum.
        let length = entry.take(size + 1).read_to_end(&mut bytes)?;
        Ok((name, npy::read(Arc::new(bytes), 0..length as u64)?))
    };
    (0..count).map(entry).collect()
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
