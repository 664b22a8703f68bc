//! The files in a zip archive. Those that are stored plainly are read in place.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use stepdown_ir::{Error, Result, Source};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

/// What the compressed files of one archive may take in memory.
const MAX_INFLATED: u64 = 1 << 30;

pub struct Archive {
    pub names: Vec<String>,
    zip: ZipArchive<BufReader<Cursor>>,
    source: Arc<dyn Source>,
    inflated: u64,
}

pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

pub fn zip_error(error: ZipError) -> Error {
    Error::input(format!("zip: {error}"))
}

impl Archive {
    pub fn open(source: Arc<dyn Source>) -> Result<Archive> {
        let cursor = BufReader::with_capacity(1 << 16, Cursor { source: source.clone(), position: 0 });
        let zip = ZipArchive::new(cursor).map_err(zip_error)?;
        let names =
            zip.file_names().map(|name| Ok(name.map_err(zip_error)?.into_owned())).collect::<Result<_>>()?;
        Ok(Archive { names, zip, source, inflated: 0 })
    }

    /// The file called `names[index]`.
    pub fn file(&mut self, index: usize) -> Result<Arc<dyn Source>> {
        let entry = self.zip.by_index(index).map_err(zip_error)?;
        let size = entry.size();
        if let (CompressionMethod::Stored, Some(start)) = (entry.compression(), entry.data_start()) {
            let size = size.min(self.source.size().saturating_sub(start));
            return Ok(Arc::new(Part { source: self.source.clone(), start, size }));
        }
        self.inflated = self.inflated.saturating_add(size);
        if self.inflated > MAX_INFLATED {
            return Err(Error::input("the archive's compressed files pass the limit of 1 GiB")
                .help("unpack it, or save it uncompressed"));
        }
        let mut bytes = Vec::new();
        // Reading on to the end is what verifies the checksum.
        entry.take(size + 1).read_to_end(&mut bytes)?;
        Ok(Arc::new(bytes))
    }
}

struct Part {
    source: Arc<dyn Source>,
    start: u64,
    size: u64,
}

impl Source for Part {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.source.read_at(self.start + offset, buffer)
    }
}

struct Cursor {
    source: Arc<dyn Source>,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.size().saturating_sub(self.position).min(buffer.len() as u64);
        if length > 0 {
            self.source.read_at(self.position, &mut buffer[..length as usize])?;
        }
        self.position += length;
        Ok(length as usize)
    }
}

impl Seek for Cursor {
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
