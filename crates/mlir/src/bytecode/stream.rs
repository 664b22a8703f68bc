//! Bytecode's primitives.

use stepdown_ir::{Error, Place, Result};

#[derive(Clone)]
pub struct Stream<'b> {
    pub bytes: &'b [u8],
    /// Where `bytes` lie in the file.
    pub offset: u64,
}

impl<'b> Stream<'b> {
    pub fn place(&self) -> Place {
        Place::Byte { offset: self.offset }
    }

    pub fn error(&self, what: &str) -> Error {
        Error::input(format!("the bytecode is damaged or cut short: {what}")).at(self.place())
    }

    pub fn take(&mut self, length: u64) -> Result<Stream<'b>> {
        let parts = usize::try_from(length).ok().and_then(|length| self.bytes.split_at_checked(length));
        let (bytes, rest) = parts.ok_or_else(|| self.error("an entry passes the end of its section"))?;
        let taken = Stream { bytes, offset: self.offset };
        *self = Stream { bytes: rest, offset: self.offset + length };
        Ok(taken)
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?.bytes[0])
    }

    pub fn varint(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let rest = self.take(more.into())?.bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        Ok(if first == 0 { rest } else { (rest << 8 | u64::from(first)) >> (more + 1) })
    }

    pub fn signed(&mut self) -> Result<i64> {
        self.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.varint().map(|value| (value >> 1, value & 1 == 1))
    }

    /// A number of items that each take at least a byte.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.varint()?;
        self.check_count(count)
    }

    pub fn check_count(&self, count: u64) -> Result<usize> {
        let fits = count <= self.bytes.len() as u64;
        fits.then_some(count as usize).ok_or_else(|| self.error("a list is longer than its section"))
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    pub fn blob(&mut self) -> Result<Stream<'b>> {
        let length = self.varint()?;
        self.take(length)
    }

    pub fn pick<'t, T>(&self, table: &'t [T], index: u64) -> Result<&'t T> {
        let found = usize::try_from(index).ok().and_then(|index| table.get(index));
        found.ok_or_else(|| self.error("an index is out of range"))
    }

    /// The entry of `table` that the next varint names.
    pub fn entry<'t, T>(&mut self, table: &'t [T]) -> Result<&'t T> {
        let index = self.varint()?;
        self.pick(table, index)
    }

    /// A section's id and length. Also gives the padding before its data, for bytecode that begins at `base`.
    pub fn section_header(&mut self, base: u64) -> Result<(u8, u64, u64)> {
        let (id, length) = (self.byte()?, self.varint()?);
        let padding = if id & 0x80 == 0 { 0 } else { self.varint().and_then(|to| self.padding(to, base))? };
        Ok((id & 0x7f, length, padding))
    }

    pub fn padding(&self, alignment: u64, base: u64) -> Result<u64> {
        let is_valid = alignment.is_power_of_two() && alignment <= u32::MAX.into();
        let position = self.offset - base;
        is_valid
            .then(|| position.next_multiple_of(alignment) - position)
            .ok_or_else(|| self.error("an alignment is not valid"))
    }
}
