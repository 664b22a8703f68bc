//! Bytes that are read by range, so that a model need never be in memory whole.

use std::io;

pub trait Source: Send + Sync {
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset`. A range that passes the end is an error.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// The first `most` bytes, or all if there are fewer.
    fn first(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size().min(most) as usize];
        self.read_at(0, &mut bytes).map(|()| bytes)
    }
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let range = usize::try_from(offset).ok().and_then(|start| self.get(start..)?.get(..buffer.len()));
        buffer.copy_from_slice(range.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}
